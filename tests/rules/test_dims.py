"""A domain of dims supplies arithmetic, comparison and join. The evaluator and every operation then run on it."""

import itertools
import operator
import random
from dataclasses import dataclass, replace

import pytest

from opgen.rules import EvaluationError
from opgen.rules.dims import UNKNOWN, Dim
from opgen.rules.evaluate import Evaluator, TensorInfo
from tests.support import random_rules


def between(*numbers):
    return min(numbers) if min(numbers) == max(numbers) else Interval(min(numbers), max(numbers))


@dataclass(frozen=True)
class Interval(Dim):
    low: int
    high: int

    @classmethod
    def of(cls, number):
        return cls(number, number)

    def _at_corners(self, other, function):
        return between(*itertools.starmap(function, itertools.product((self.low, self.high), (other.low, other.high))))

    def add(self, other):
        return self._at_corners(other, operator.add)

    def subtract(self, other):
        return self._at_corners(other, operator.sub)

    def multiply(self, other):
        return self._at_corners(other, operator.mul)

    def floor_divide(self, other):
        return UNKNOWN if other.low <= 0 <= other.high else self._at_corners(other, operator.floordiv)

    def remainder(self, other):
        return between(min(other.low + 1, 0), max(other.high - 1, 0))

    def less(self, other):
        return self.high < other.low or (self.low < other.high and UNKNOWN)

    def equal(self, other):
        return False if self.high < other.low or other.high < self.low else UNKNOWN

    def join(self, other):
        return between(self.low, self.high, other.low, other.high)


@pytest.fixture(scope="module")
def scope(load):
    return random_rules.scope_of(load(random_rules.SPEC))


# x has the shape [8~16, 3].
EXPECTED = {
    "(window(x.shape[0], 3, 2, 1, 1, 1), x.size)": (Interval(4, 8), Interval(24, 48)),
    "broadcast(x.shape, (5, 1, 1))": (5, Interval(8, 16), 3),
    "broadcast(x.shape, (10, 3))": (10, 3),
    "reduce(x.shape, -1, True) + x.shape[::-1]": (Interval(8, 16), 1, 3, Interval(8, 16)),
    "reduce(x.shape, x.shape[0] % 2, True)": (Interval(1, 16), Interval(1, 3)),
    "tuple(d + 1 for d in x.shape if d > 4)": (Interval(9, 17),),
    "(2 if x.shape[0] > 10 else 4, max(x.shape))": (Interval(2, 4), Interval(8, 16)),
    "(ceil_div(x.shape[0], 5), abs(1 - x.shape[0]))": (Interval(2, 4), Interval(7, 15)),
    "(sum(d == 9 for d in x.shape), sum(x.shape) - x.rank)": (Interval(0, 1), Interval(9, 17)),
    "(x.shape[0] >= 8, x.shape[0] in (1, 2), x.shape[0] != 9)": (True, False, UNKNOWN),
}
EVALUATOR = Evaluator({"x": TensorInfo((Interval(8, 16), 3), "float32")}, {}, domain=Interval)


@pytest.mark.parametrize("text", EXPECTED)
def test_rules_run_on_a_domain_that_the_evaluator_does_not_know(scope, text):
    assert EVALUATOR.result(scope.define("subject", text)) == EXPECTED[text]


@pytest.mark.parametrize("text", ["broadcast(x.shape, (20, 3))", "(window(9, 3, -x.shape[0], 1, 0, 0),)", "(-x.size,)"])
def test_what_fails_for_every_number_of_an_interval_is_refused(scope, text):
    with pytest.raises(EvaluationError):
        EVALUATOR.shape(scope.define("subject", text))


def covers(result, exact):
    if isinstance(result, tuple):
        return len(result) == len(exact) and all(map(covers, result, exact))
    return result.low <= exact <= result.high if isinstance(result, Interval) else result in (UNKNOWN, exact)


def test_a_result_on_intervals_holds_for_a_call_within_them(scope):
    writer, rng, with_intervals = random_rules.RuleWriter(3), random.Random(3), 0

    def widened(tensor):
        dims = tuple(between(max(dim - rng.randint(0, 2), 0), dim + rng.randint(0, 2)) for dim in tensor.shape)
        return tensor if tensor.value is not None else replace(tensor, shape=dims)

    for index in range(600):
        text = writer.expression(rng.choice(("int", "bool", "ints", "shapes")), 1 + index % 3)
        rule, call = scope.define("subject", text), random_rules.random_call(rng)
        try:
            exact = call.evaluator().result(rule)
        except EvaluationError:
            continue
        result = Evaluator(call.with_tensors(widened).inputs, call.attrs, domain=Interval).result(rule)
        assert covers(result, exact), (text, call)
        with_intervals += "Interval" in repr(result)
    assert with_intervals > 50
