"""What depends on no tensor is a number, which the evaluator computes as NumPy does."""

import math

import numpy as np
import pytest

from opgen.rules import EvaluationError, RuleError, Want
from opgen.rules.evaluate import Evaluator
from opgen.rules.types import NUMBERS
from tests.support.plain_numbers import SPEC, calls_of, texts_on_numbers
from tests.support.random_rules import scope_of

NUMPY = vars(np) | {
    "rsqrt": lambda a: 1 / np.sqrt(a),
    "sigmoid": lambda a: 1 / (1 + np.exp(-np.float64(a))),
    "erf": math.erf,
    "relu": lambda a: np.maximum(a, 0),
    "silu": lambda a: a / (1 + np.exp(-np.float64(a))),
    "gelu": lambda a: a / 2 * (1 + math.erf(a / math.sqrt(2))),
    "gelu_tanh": lambda a: a / 2 * (1 + np.tanh(math.sqrt(2 / math.pi) * (a + 0.044715 * np.float64(a) ** 3))),
}


@pytest.fixture
def scope(load):
    return scope_of(load(SPEC))


def by_numpy(text, attrs):
    with np.errstate(all="ignore"):
        return np.asarray(eval(text, NUMPY, attrs)).item()


def wraps_or_divides_by_zero(text, attrs):
    """Where NumPy's integer is not the true one, as Python's unbounded integers show."""
    exact = {name: np.array(min(value, 99) if "power" in text else value, object) for name, value in attrs.items()}
    try:
        return not -(2**63) <= eval(text, NUMPY, exact | {"n": np.array(attrs["n"], object)}) < 2**63
    except ZeroDivisionError:
        return True


@pytest.mark.parametrize("text", texts_on_numbers())
def test_a_function_of_numbers_gives_what_numpy_does(scope, text):
    rule = scope.compile(text, Want.VALUE)
    assert rule.type in NUMBERS
    for attrs in calls_of(rule):
        try:
            result = Evaluator({}, attrs).result(rule)
        except EvaluationError:
            assert (text == "power(n, m)" and attrs["m"] < 0) or wraps_or_divides_by_zero(text, attrs), attrs
            continue
        expected = by_numpy(text, attrs)
        assert type(result) is type(expected), attrs
        assert result == pytest.approx(expected, rel=1e-14 * (type(result) is float), abs=0, nan_ok=True), attrs


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("1 / sqrt(a - a)", math.inf),
        ("sqrt(1 + a * 1e-9) > 1", True),
        ("(2 ** n > 1) + (2 ** n > 2)", True),
        ("(1 << n) - 1", 7),
        ("3 / (sqrt(a) if flag else 2)", 1.5),
        ("root * 4", 2.0),
    ],
)
def test_arithmetic_on_such_a_number_keeps_numpys_meaning(scope, text, expected):
    scope.define("root", "sqrt(a)")
    result = Evaluator({}, {"a": 0.25, "n": 3, "flag": False}).result(scope.compile(text, Want.VALUE))
    assert repr(result) == repr(expected)


def test_only_a_value_may_use_it(scope):
    with pytest.raises(RuleError, match="gives a tensor"):
        scope.compile("2 ** n", Want.INT)


def test_a_long_chain_of_choices_between_tensors_compiles(scope):
    scope.define("t0", "x + 1")
    for index in range(40):
        scope.define(f"t{index + 1}", f"t{index} if flag else t{index}")
    assert scope.compile("t40 * sqrt(a)", Want.VALUE).tree.args[1].type in NUMBERS
