"""Each value runs through `op.run` and through the generated golden.py, against NumPy written by hand."""

import json
import math
import random
from statistics import NormalDist

import ml_dtypes
import numpy as np
import pytest

import opgen
from opgen.codegen.golden.support import support_for
from opgen.rules import EvaluationError
from opgen.rules.value_functions import VALUE_FUNCTIONS
from opgen.runtime.values import support
from opgen.runtime.values.functions import function_source
from tests.support import random_rules
from tests.support.arrays import assert_same_bits, write_spec

X = np.float32([[0.25, -0.5, 0.75], [0.1, 0.9, -0.3]])
N = np.int32([[2, 0, 1], [1, 1, 2]])
DTYPES = "[float32, float16, bfloat16, double, int8, int32, int64, uint64, bool, int4, float8_e4m3fn, complex64]"


@pytest.fixture(params=["run", "golden"])
def value(request, tmp_path, render):
    def value(text, dtype="float32", lets="{}", x=X, n=N, bias=None):
        spec = f"""
            op: V
            inputs:
              x: {{dtype: {DTYPES}}}
              n: {{dtype: {DTYPES}}}
              bias: {{dtype: float32, kind: optional}}
            attrs: {{alpha: {{type: float, default: 0.1}}, k: {{type: int, default: 1}}}}
            let: {lets}
            outputs: {{y: {{dtype: {dtype}, shape: unknown, value: {json.dumps(text)}}}}}
            rows: [{{x: float32, n: int32}}]
            generate: {{only: [golden]}}
        """
        if request.param == "run":
            return opgen.load(write_spec(tmp_path, spec)).run({"x": x, "n": n, "bias": bias})["y"]
        golden = {}
        exec(render(spec)["tests/assets/golden.py"], golden)
        return golden["v_golden"](x, n, bias)

    value.refusals = opgen.CallError if request.param == "run" else (IndexError, OverflowError, TypeError, ValueError)
    return value


SPECIAL = {
    "rsqrt": ("rsqrt(abs(x))", 1 / np.sqrt(np.abs(X))),
    "sigmoid": ("sigmoid(x)", np.exp(X) / (1 + np.exp(X))),
    "erf": ("erf(x)", np.vectorize(math.erf)(X)),
    "relu": ("relu(x)", [[0.25, 0, 0.75], [0.1, 0.9, 0]]),
    "silu": ("silu(x)", X * np.exp(X) / (1 + np.exp(X))),
    "gelu": ("gelu(x)", X * np.vectorize(NormalDist().cdf)(X)),
    "gelu_tanh": ("gelu_tanh(x)", X / (1 + np.exp(-math.sqrt(8 / math.pi) * (X + 0.044715 * X**3)))),
    "softmax": ("softmax(x)", np.exp(X) / np.exp(X).sum(1, keepdims=True)),
    "log_softmax": ("log_softmax(x, 0)", X - np.log(np.exp(X).sum(0))),
    "topk": ("topk(x, 2)[0]", [[0.75, 0.25], [0.9, 0.1]]),
    "nonzero": ("nonzero(x < 0)", [[0, 1], [1, 2]]),
    "scatter": ("scatter(zeros(x.shape), n, x, 1, 'add')", [[-0.5, 0.75, 0.25], [0, 1, -0.3]]),
    "astype": ("astype(x, float16)", X.astype(np.float16)),
    "zeros": ("zeros(x.shape, bfloat16)", np.zeros((2, 3))),
    "ones": ("ones(2)", np.ones(2)),
    "full": ("full((2,), 2.5, int32)", [2, 2]),
}
ARGUMENTS = {
    "invert": "n",
    **dict.fromkeys(("bitwise_and", "bitwise_or", "bitwise_xor", "left_shift", "right_shift"), "n, n[0]"),
    "where": "x > 0, x, n",
    "clip": "x, -0.4, 0.5",
    "full_like": "x, 3",
    **dict.fromkeys(("sum", "prod", "mean", "var", "std", "max", "min", "all", "any"), "x, axis=(-1,), keepdims=True"),
    **dict.fromkeys(("argmax", "argmin", "cumsum", "cumprod", "flip", "expand_dims"), "x, axis=1"),
    "matmul": "x, x[0]",
    "take": "x, n, 1",
    "take_along_axis": "x, n, 1",
    "swapaxes": "x, 0, 1",
    "reshape": "x, (-1, 2)",
    "broadcast_to": "x, (2, 2, 3)",
    **dict.fromkeys(("roll", "tile", "repeat"), "x, 2"),
    "pad": "x, ((1, 0), (0, 2)), constant_values=1.5",
    **dict.fromkeys(("concatenate", "stack"), "(x, n), axis=1"),
    "split": "x, 3, 1",
    "arange": "4",
}


@pytest.mark.parametrize("name", VALUE_FUNCTIONS)
def test_every_function_computes_what_numpy_does(value, name):
    if name in SPECIAL:
        text, expected = SPECIAL[name]
    else:
        required = sum(parameter.default is None for parameter in VALUE_FUNCTIONS[name].parameters)
        arguments = ARGUMENTS.get(name) or ", ".join(["x", "n + 1"][:required])
        text = f"{name}({arguments})" + ("[1]" if name == "split" else "")
        with np.errstate(all="ignore"):
            expected = eval(f"np.{text}", {"np": np, "x": X, "n": N})
    np.testing.assert_allclose(value(text), np.float32(expected), rtol=1e-6, strict=True)


SCALARS = {
    "k + 2 * 3 - (4 - 1) - -k": 5,
    "-7 // 2 * 10 + -7 % 2 + abs(-k)": -38,
    "7 / 2 + (k < 2) + (k <= 0) + (k > 0) + (k >= 2) + (k != 1)": 5.5,
    "(k == 1) == (not k in (2, 3))": 1,
    "alpha == 0.1 and (k < 0 or alpha in (0.1,))": 1,
    "(1 if k > 5 else 2) if k > 0 else 3": 2,
    "x.shape[::-1] + (k,) * 2 + x.shape[:1] + x.shape[1:]": [3, 2, 1, 1, 2, 3],
    "(len(x.shape), min(x.shape), max(k, 9), sum(n.value), prod(x.shape), x.rank, x.size)": [2, 2, 9, 7, 6, 2, 6],
    "tuple(i * i for i in range(5, 0, -1) if i % 2 == 1)": [25, 9, 1],
    "(all(d > 2 for d in x.shape), any(d > 2 for d in x.shape))": [0, 1],
    "broadcast(x.shape, (4, 1, 1)) + reduce((2, 3, 4), (0, -3), True) + reduce((), 0, False)": [4, 2, 3, 1, 3, 4],
    "(wrap(-1, 3), ceil_div(7, 2), window(10, 3, 2, 2, 1, 0))": [2, 4, 4],
    "(x.dtype == float32, x.dtype == k, x.format == ND)": [1, 0, 1],
    "2 ** k + sqrt(4)": 4,
}


@pytest.mark.parametrize("text", SCALARS)
def test_rules_inside_a_value(value, text):
    assert value(text).tolist() == SCALARS[text]


def test_operators_keep_their_grouping(value):
    expected = -((X - (X - 1)) ** 2) / (X * 2 / (X + 3)) + (-X) ** 2 + ((X > 0) == (N > 0))
    assert_same_bits(value("-(x - (x - 1)) ** 2 / (x * 2 / (x + 3)) + (-x) ** 2 + ((x > 0) == (n > 0))"), expected)


def test_indexing(value):
    assert_same_bits(value("x[..., None, ::-1][k, :, 1:]"), X[..., None, ::-1][1, :, 1:])


def test_dot_t_reverses_the_axes(value):
    assert_same_bits(value("x.T"), np.float32([[0.25, 0.1], [-0.5, 0.9], [0.75, -0.3]]))
    assert value("(x[None] + 1).T").shape == (3, 2, 1)


@pytest.mark.parametrize("dtype", [np.float16, ml_dtypes.bfloat16, ml_dtypes.float8_e4m3fn])
def test_narrow_floats_are_rounded_once(value, dtype):
    x = np.array([256], dtype)
    assert value("x + 0.0625 - x", np.dtype(dtype).name, x=x).tolist() == [0.0625]
    assert value("where(x < 0, x, 0.1)", x=x).tolist() == [np.float32(0.1)]


def test_astype_rounds_where_it_stands(value):
    assert value("astype(x, bfloat16) * 1", x=np.float32([257])).tolist() == [256]


def test_numbers_do_not_widen_arrays(value):
    assert_same_bits(value("x * sqrt(alpha)", "double"), np.float64(X * math.sqrt(np.float32(0.1))))


def test_small_integers_are_not_computed_in_float16(value):
    assert_same_bits(value("sqrt(x)", x=np.int8([2])), np.sqrt(np.float32([2])))


def test_integers_wrap(value):
    assert value("x * x", "int8", x=np.int8([12, -128])).tolist() == [-112, 0]
    assert value("x + x", "int4", x=np.array([7, -8], ml_dtypes.int4)).tolist() == [-2, 0]


@pytest.mark.parametrize(("dtype", "item"), [(np.int8, -127), (ml_dtypes.int4, 7)])
def test_a_product_of_small_integer_matrices_adds_up_in_32_bits(value, dtype, item):
    x = np.full(300, item, dtype)
    assert value("x @ x", "int32", x=x).tolist() == 300 * item * item
    assert value("x @ x", "int8", x=x).tolist() == (300 * item * item + 128) % 256 - 128


@pytest.mark.parametrize("function", ["sum", "mean", "var", "std"])
@pytest.mark.parametrize("dtype", [np.float32, np.complex64])
def test_a_long_sum_across_rows_does_not_drift(value, function, dtype):
    x = np.resize(np.array([0.1, 0.1, 0.3, 0.3], dtype), (100_000, 2))
    expected = getattr(np, function)(x.real.astype(np.float64), axis=0)
    np.testing.assert_allclose(value(f"{function}(x, axis=0)", x=x), expected, rtol=2e-7)
    np.testing.assert_allclose(value(f"{function}(transpose(x), axis=1)", x=x), expected, rtol=2e-7)


def test_argsort_keeps_equal_elements_in_order(value):
    assert value("argsort(x)", x=np.float32([1, 0] * 40)).tolist() == [*range(1, 80, 2), *range(0, 80, 2)]


def test_complex_numbers(value):
    assert value("x * conj(x)", x=np.complex64([3 + 4j])).tolist() == [25]


@pytest.mark.parametrize(
    "text", ["x", "flip(flip(x))", "take(x, arange(3))", "concatenate((x[:1], x[1:]))", "where(n[0] >= 0, x, x)"]
)
@pytest.mark.parametrize("dtype", [np.float16, ml_dtypes.bfloat16])
def test_copies_keep_every_bit(value, text, dtype):
    x = np.uint16([0x7D01 if dtype is np.float16 else 0x7F81, 0xFFFF, 0x8000]).view(dtype)
    assert_same_bits(value(text, x.dtype.name, x=x), x)


def test_a_let_is_computed_only_where_it_is_reached(value):
    lets = "{shifted: x + bias, width: 'bias.shape[0]'}"
    assert_same_bits(value("x if bias is None else shifted * width", lets=lets), X)
    assert_same_bits(value("x if bias is None else shifted * width", lets=lets, bias=X[0]), (X + X[0]) * 3)


def test_a_scalar_and_a_repeated_axis_reduce_as_shapes_do(value):
    assert value("sum(x, axis=(0,))", x=np.float32(5)).tolist() == 5
    assert value("sum(n, axis=(1, -1))").tolist() == [3, 4]


@pytest.mark.parametrize(
    ("text", "n", "message"),
    [
        ("take(x, n, 0)", N, "index 2 is out of range for an axis of size 2"),
        ("take(x, n, 0)", np.int32([-3]), "index -3 is out of range"),
        ("take(x, n, 0)", np.uint64([2**64 - 1]), "index 18446744073709551615 is out of range"),
        ("where(n > 0, n, 300)", np.int8([0]), "300 out of bounds for int8"),
        ("where(n > 0, -1, n)", np.uint64([0]), "-1 out of bounds for uint64"),
        ("pad(n, 1, constant_values=-1)", np.uint64([0]), "-1 out of bounds for uint64"),
        ("x * 10 ** 30", N, "write the base as a float, 10.0"),
        ("x * 2 ** -k", N, "write the base as a float, 2.0"),
        ("erf(n)", np.complex64([1j]), "no complex numbers"),
        ("take(x, x)", N, "indices must be integers"),
        ("x + bias", N, "the optional input `bias` is absent"),
        ("matmul(x, x)", N, "matmul: "),
    ],
)
def test_a_value_without_a_result_is_refused(value, text, n, message):
    with pytest.raises(value.refusals, match=message):
        value(text, n=n)


@pytest.mark.parametrize("value", ["run"], indirect=True)
def test_a_refusal_names_the_output_and_the_inputs(value):
    with pytest.raises(opgen.CallError, match=r"the value of `y`: matmul.*x is float32\[2, 3\]"):
        value("matmul(x, x)")


def _tensor(info):
    """No array can have the largest dims, so the fields are set apart from the data."""
    tensor = support._Tensor(np.zeros((), info.dtype) if info.value is None else np.int64(info.value), info.format)
    tensor.shape, tensor.rank = info.shape, len(info.shape)
    return tensor


def _printed(op, rule):
    """The rule as a generated file has it, with nothing but the definitions that are copied there."""
    function, namespace = function_source(op, "subject", [rule.tree]), {"np": np}
    imports, definitions = support_for(function.needs)
    exec("\n".join(["from __future__ import annotations", *imports, *definitions, function.text]), namespace)

    def result(call):
        entries = (call.inputs.get(port.name) for port in op.inputs)
        inputs = [tuple(map(_tensor, each)) if isinstance(each, list) else each and _tensor(each) for each in entries]
        attrs = call.attrs | {"eps": float(np.float32(call.attrs["eps"]))}
        return namespace["subject"](*inputs, *attrs.values())[0]

    return result


def _outcome(refusals, function, argument):
    try:
        return repr(function(argument))
    except refusals:
        return "refused"


def test_printed_rules_give_and_refuse_what_the_evaluator_does(load):
    op, writer, rng = load(random_rules.SPEC), random_rules.RuleWriter(5), random.Random(5)
    outcomes = []
    for index in range(600):
        text = writer.expression(rng.choice(("int", "bool", "ints", "shapes", "float", "dtype")), 1 + index % 3)
        rule = random_rules.scope_of(op).define("subject", text)
        printed = _printed(op, rule)
        for call in (random_rules.random_call(rng) for _ in range(4)):
            outcomes.append(_outcome(EvaluationError, call.evaluator().result, rule))
            assert _outcome((ValueError, IndexError), printed, call) == outcomes[-1], (text, call)
    assert 200 < outcomes.count("refused") < 1200
