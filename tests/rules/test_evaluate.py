import numpy as np
import pytest

from opgen.rules import EvaluationError, Want
from opgen.rules.evaluate import Evaluator, TensorInfo
from opgen.rules.operations import UNKNOWN

ATTRS = {"n": -1, "dims": (1, 2), "eps": 1e-6, "mode": "SAME", "to": "int8", "from": True}


def evaluator(x=(2, 3, 4), w=(4,), axes=(1,), value=None):
    inputs = {
        "x": TensorInfo(x, "float16", "NCHW"),
        "w": TensorInfo(w, "float32"),
        "axes": TensorInfo(axes, "int64", value=value),
    }
    return Evaluator(inputs, ATTRS, {"y": TensorInfo((6, 7), "int8")})


@pytest.mark.parametrize(
    ("text", "given", "expected"),
    [
        ("x.shape[::-1] + (x.size, -7 // 2 + 9, -7 % 3)", {}, (4, 3, 2, 24, 5, 2)),
        ("(x.shape[0] * 2, x.shape[1] * 2)", {"x": (-1, 3)}, (-1, 6)),
        ("(x.shape[0], 5)", {"x": (-2,)}, (-1, 5)),
        ("x.shape + (5,)", {"x": (-2,)}, (-2,)),
        ("x.shape[:axes.value[0]]", {}, (-2,)),
        ("(x.shape[axes.value[0]],)", {}, (-1,)),
        ("axes.value", {"axes": (3,)}, (-1, -1, -1)),
        ("axes.value", {"axes": (-1,)}, (-2,)),
        ("(axes.value[0] + 3, n + 2)", {"value": (-1,)}, (2, 1)),
        ("(1, 2) if x.size > 0 else (1, 3)", {"x": (-1,)}, (1, -1)),
        ("(1, 2) if x.size > 0 else (1,)", {"x": (-1,)}, (-2,)),
        ("(7,) if x.size > 0 else bias.shape", {"x": (-1,)}, (7,)),
        ("tuple(d for d in x.shape if d != 1)", {"x": (1, -1)}, (-2,)),
        ("broadcast(x.shape, w.shape)", {"x": (5, -1, -1, 1, -1), "w": (1, 3, -1, 0)}, (5, -1, 3, -1, 0)),
        ("broadcast(x.shape, w.shape)", {"w": (-2,)}, (-2,)),
        ("reduce(x.shape, (), False)", {}, (2, 3, 4)),
        ("reduce(x.shape, (1, -2), keep_dims=False)", {}, (2, 4)),
        ("reduce(x.shape, 0, True)", {"x": ()}, ()),
        ("reduce(x.shape, axes.value, True)", {"x": (2, 1, 4)}, (-1, 1, -1)),
        ("reduce(x.shape, axes.value, False)", {"x": (2, 2, 4)}, (2, -1)),
        ("reduce(x.shape, axes.value, False)", {"axes": (2,)}, (-2,)),
        ("(window(224, 7, 2, 1, 3, 3), window(10, 3, 1, 2, 0, 0), ceil_div(7, 2))", {}, (112, 6, 4)),
        ("(unknown, x.rank)", {}, (-1, 3)),
        ("unknown", {}, (-2,)),
    ],
)
def test_shapes(scope, text, given, expected):
    assert evaluator(**given).shape(scope.compile(text, Want.SHAPE)) == expected


@pytest.mark.parametrize(
    ("text", "given", "message"),
    [
        ("(n,)", {}, "negative dim"),
        ("(1,) * 26", {}, "allows 25"),
        ("(x.size,)", {"x": (2**62, 2)}, "overflows"),
        ("(x.size // (n + 1),)", {"x": (-1,)}, "divided by zero"),
        ("(x.shape[3],)", {}, "index 3 is out of range"),
        ("(wrap(-4, x.rank),)", {}, "axis -4 is out of range for rank 3"),
        ("reduce(x.shape, 1, True)", {"x": ()}, "axis 1"),
        ("broadcast(x.shape, w.shape)", {"w": (2,)}, r"\[2, 3, 4\] and \[2\] cannot broadcast"),
        ("bias.shape", {}, "`bias` is absent"),
        ("x.shape", {"x": (2, -2)}, "not a shape"),
        ("tuple(range(1000000000000))", {}, "limit of 4096"),
        ("(1,) * 1000000000000", {}, "limit of 4096"),
        ("(sum(len(range(4096)) for i in range(4096)),)", {}, "steps"),
    ],
)
def test_errors(scope, text, given, message):
    with pytest.raises(EvaluationError, match=message):
        evaluator(**given).shape(scope.compile(text, Want.SHAPE))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("x.shape[0] > 1", UNKNOWN),
        ("x.shape[0] > 1 and x.rank == 5", False),
        ("x.shape[0] > 1 or x.rank == 2", True),
        ("x.shape == (7, 3)", UNKNOWN),
        ("x.shape == (7, 4)", False),
        ("all(d < 3 for d in x.shape)", False),
        ("any(d == 3 for d in x.shape)", True),
        ("any(dims[i] == 2 for i in range(9))", True),
        ("bias is None or bias.rank == 1", True),
        ("eps == 1e-6 and 0 < eps <= 1e-6", True),
        ("mode in ('SAME', 'VALID') and from_", True),
        ("x.dtype in (half, DT_BF16) and x.format == nchw and y.dtype == to", True),
    ],
)
def test_checks_have_three_values(scope, text, expected):
    check = scope.compile(text, Want.CHECK)

    assert evaluator(x=(-1, 3)).result(check) is expected
    assert evaluator(x=(-1, 3)).passes(check) == (expected is not False)


@pytest.mark.parametrize(
    ("want", "text", "expected"),
    [
        ("DTYPE", "27", "bfloat16"),
        ("DTYPE", "x.dtype if n == -1 else n", "float16"),
        ("DTYPES", "(to, w.dtype)", ("int8", "float32")),
        ("INT", "to", 2),
        ("INT", "x.format", 0),
        ("INT", "x.rank > 1", 1),
        ("INT", "y.size", 42),
        ("FLOAT", "1 / x.shape[-1]", 0.25),
        ("FLOAT", "eps", float(np.float32(1e-6))),
    ],
)
def test_results_take_the_wanted_type(scope, want, text, expected):
    result = evaluator().result(scope.compile(text, Want[want]))

    assert (result, type(result)) == (expected, type(expected))


def test_a_let_fails_only_where_it_is_used(scope):
    scope.define("channels", "bias.shape[0]")

    assert evaluator().shape(scope.compile("(1 if bias is None else channels,)", Want.SHAPE)) == (1,)


def test_a_dynamic_output_may_have_an_unknown_number_of_shapes(scope):
    rule = scope.compile("tuple((d,) for d in x.shape)", Want.SHAPES)

    assert evaluator(x=(2, -1)).shapes(rule) == [(2,), (-1,)]
    assert evaluator(x=(-2,)).shapes(rule) is None
