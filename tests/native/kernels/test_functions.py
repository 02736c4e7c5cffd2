"""Every element-wise function, on every back end that has it, against NumPy on awkward numbers."""

from itertools import cycle

import numpy as np
import pytest

from opgen.kernels.plan import device_plan
from opgen.rules.value_functions import VALUE_FUNCTIONS
from opgen.runtime.arrays import converted
from opgen.runtime.compare import compare
from opgen.runtime.describing import describe_call
from tests.support.kernels import Built, spec_of

pytestmark = pytest.mark.slow

ATTRS = "attrs: {scale: {type: float, default: 0.3}, step: {type: int, default: 3}}\n"

VECTOR_TARGETS = [("ascend910b", "vector"), ("ascend950", "vector")]

VECTOR_FLOATS = [
    "(a - 1.5) * scale + (2 - b) / (scale * 2) - step",
    "negative(abs(a)) + square(b)",
    "reciprocal(a)",
    "sqrt(a) + rsqrt(b)",
    "exp(a)",
    "log(a) + log2(a) + log10(b)",
    "sigmoid(a)",
    "0.5 * a * (1 + tanh(sqrt(2 / pi) * (a + 0.044715 * a ** 3)))",
    "erf(a / sqrt(2.0))",
    *("relu(a - b)", "silu(a)", "gelu(a)", "gelu_tanh(a)"),
    "floor(a) + ceil(b)",
    "trunc(a) * 8 + rint(b)",
    *(f"1 / {name}(a)" for name in ("floor", "ceil", "trunc", "rint")),
    "maximum(a, b)",
    "clip(minimum(a, b), -1, scale)",
    "1 / sign(a)",
    "where(a > b, a, b)",
    "where((a <= 0) | (b >= 1) & ~(a == b), 0, a * scale)",
    "astype(a, float16) + zeros_like(b) + ones_like(a) + full_like(a, 2)",
    "a * (b < 0)",
    "a / 2**15",
    *(f"{name}(a)" for name in ("exp2", "expm1", "log1p", "sin", "cos")),
    "power(a, b)",
    "a * sigmoid(scale * b)",
    ("clip(rint(where(isnan(a), 0, a)), -128, 127)", "int8"),
    ("clip(floor(where(isnan(a), 0, a)), 3, 300)", "int16"),
    "where(b > 0, 1, where(b < 0, -1, 0))",
    ("where(a > b, 1, -3)", "int32"),
    "a",
    "where(isnan(a), 0, a)",
    *(("a != b", "bool"), ("a", "bool"), ("isnan(a) ^ isinf(b)", "bool")),
    ("logical_and(isfinite(a), logical_not(b))", "bool"),
    ("logical_xor(a != b, logical_or(a, b))", "bool"),
    ("where(abs(a) < 100, a, 0)", "int32"),
    ("where(abs(a) < 100, a, 0)", "int8"),
]
SCALAR_FLOATS = [
    *(f"{name}(a)" for name in ("tan", "arcsin", "arccos", "arctan")),
    *("sinh(a)", "cosh(a)", "arctan2(a, b)", "a // b", "a % b", "fmod(a, b)", "real(a) + imag(conj(b))"),
    *("a - (b - a)", "a / (b * a)", "-(-a)", "where(a > 0, inf, where(b > 0, nan, -inf))"),
]
VECTOR_INTEGERS = [
    *("a + b", "a - b", "a * b", "-a", "abs(a)", "a * step + 7", "maximum(a, b)", "clip(a, -5, 100)", "square(a)"),
    ("a", "float32"),
]
SCALAR_INTEGERS = [
    *("a // b", "a % b", "fmod(a, b)", "a ** (b & 7)", "a << b", "a >> b", "(a & b) | (a ^ ~b)", "sign(a)", "floor(a)"),
    *("where(a > b, a, 1)", ("a < b", "bool"), ("a / b", "float32"), ("a * scale", "float16"), ("a", "int16")),
]
FLOAT_NUMBERS = [0.0, -0.0, 1, -1, 0.5, 1.5, 2.5, -2.5, -0.1, 3, -7.25, 20, 1e-7, 6e-5, 65504, np.inf, -np.inf, np.nan]


def numbers(dtype):
    if np.dtype(converted(0, dtype).dtype).kind not in "iu":
        return converted(np.array(FLOAT_NUMBERS, np.float32), dtype)
    limits = np.iinfo(dtype)
    chosen = [0, 1, 2, 3, 7, 31, 64, 100, -1, -2, -7, limits.max, limits.max - 1, limits.min, limits.min + 1]
    return np.array([number for number in chosen if number >= limits.min], dtype)


def check_all(values, dtypes, target, style, toolchain):
    extra = ATTRS + ("host_cpu: true" if target == "host" else f"kernel: {style}")
    built = Built(
        spec_of(values, ", ".join(dtypes), socs="" if target == "host" else target, extra=extra), target, toolchain
    )
    assert target == "host" or device_plan(built.op, target).style == style
    wrong = []
    for dtype in dtypes:
        a, b = (grid.copy() for grid in np.meshgrid(numbers(dtype), numbers(dtype)))
        results = zip(values, built(a=a, b=b).values(), built.reference(a=a, b=b).values(), strict=True)
        comparisons = ((value, compare(actual, expected)) for value, actual, expected in results)
        wrong += [f"{value} on {dtype} {each.describe()}" for value, each in comparisons if not each.passed]
    assert not wrong, "\n".join(wrong)


@pytest.mark.parametrize(("target", "style"), [("host", ""), ("ascend950", "simt"), *VECTOR_TARGETS])
def test_floats(target, style, toolchain):
    values = VECTOR_FLOATS + SCALAR_FLOATS * (style != "vector")
    check_all(values, ["float32", "float16", "bfloat16"] + ["double"] * (target == "host"), target, style, toolchain)


@pytest.mark.parametrize(("target", "style"), [("host", ""), ("ascend950", "simt"), ("ascend910b", "vector")])
def test_integers_wrap_without_undefined_behaviour(target, style, toolchain):
    values = [value for value in VECTOR_INTEGERS + SCALAR_INTEGERS if value != "clip(a, -5, 100)"]
    if style:
        # NumPy computes these in double. The device refuses that where any output is not a float.
        values = [value for value in values if value[0] not in ("a / b", "a * scale")]
    if style == "vector":
        # The scalar unit does not turn uint64 into a float.
        values.remove(("a", "float32"))
    check_all(values, ["int8", "uint16", "int32", "int64", "uint64"], target, style, toolchain)


@pytest.mark.parametrize(("target", "style"), [("host", ""), ("ascend950", "simt")])
def test_a_number_need_not_fit_the_integers_beside_it(target, style, toolchain):
    values = ["a / 256", "2**15 / a", "a / (step * 100)", "arctan2(a, 300)", "clip(a, -300, 300)"]
    values += ["clip(a, -step * 100, step * 100)", "clip(a, -abs(step) * 100, 9)", "where(step > 0, 1, 2) + a"]
    values += ["a * (step**2 if step > 0 else 1)"]
    check_all([(value, "float32") for value in values], ["int8", "uint8"], target, style, toolchain)


def test_ascend950_keeps_subnormal_numbers(toolchain):
    values = ["log(a)", "rsqrt(a)", "a / b", "exp(-b * 1e30 * 1e10 * 30) * 1e30 * 1e10"]
    built = Built(spec_of(values), "ascend950", toolchain)
    a, b = np.float32([1e-40]), np.float32([3e-40])
    actual = np.concatenate(list(built(a=a, b=b).values()))
    np.testing.assert_allclose(actual, [np.log(1e-40), 1e20, 1 / 3, np.exp(-90) * 1e40], rtol=1e-3)


@pytest.mark.parametrize(("soc", "count"), [("ascend910b", 5), ("ascend910_93", 9), ("ascend950", 15)])
def test_more_ports_than_the_chip_has_sync_ids(soc, count, toolchain):
    names = [f"x{number}" for number in range(count)]
    dtypes = cycle(["int8", "float32", "int64", "float16"])
    values = [(f"{name} + {names[0]}", dtype) for name, dtype in zip(names, dtypes, strict=False)]
    built = Built(spec_of(values, "float16", " ".join(names), soc), soc, toolchain)
    assert device_plan(built.op, soc).style == "vector"
    arrays = {name: (np.arange(9001) % (7 + number)).astype(np.float16) for number, name in enumerate(names)}
    outputs = built.kernel.launch(describe_call(built.op, arrays, {}, {}, {}), arrays, cores=1).outputs
    for name, output in zip(names, outputs.values(), strict=True):
        np.testing.assert_array_equal(output, arrays[name] + arrays["x0"])


def test_extremes_of_bytes(toolchain):
    values = ["maximum(a, b)", "minimum(a, b)", "clip(a, 3, 100)", "minimum(a, abs(step))"]
    check_all(values, ["int8", "uint8"], "ascend910b", "vector", toolchain)


def test_one_plus_tanh_keeps_its_digits(toolchain):
    a = np.linspace(-40, 40, 801, dtype=np.float32)
    built = Built(spec_of(["1 + tanh(a)", "tanh(a) + 1"], inputs="a", socs="ascend910b"), "ascend910b", toolchain)
    for actual in built(a=a).values():
        np.testing.assert_allclose(actual, np.exp(a.astype(float)) / np.cosh(a.astype(float)), rtol=1e-6)


def test_vector_integers(toolchain):
    check_all([*VECTOR_INTEGERS, "clip(a, -step, step * 20000)"], ["int16", "int32"], "ascend910b", "vector", toolchain)


def test_vector_selects_among_integers_on_950(toolchain):
    values = ["where(a > b, a, 1)", "sign(a)", "(a & b) | ~a", ("a >= 5", "bool")]
    check_all(values, ["int8", "uint32", "int64"], "ascend950", "vector", toolchain)


@pytest.mark.parametrize(("target", "expected"), [("host", [0, 6]), ("ascend950", [3, -6])])
def test_a_value_reads_the_soc_and_a_private_attr(toolchain, target, expected):
    value = '(relu(a) if soc == "ascend910b" else -a) * _gain'
    attrs = "attrs: {_gain: {type: float, default: 3, private: true}}\nhost_cpu: true"
    built = Built(spec_of(value, inputs="a", socs="ascend910b, ascend950", extra=attrs), target, toolchain)
    assert built(a=np.float32([-1, 2]))["y0"].tolist() == expected


def test_no_elementwise_function_is_left_out():
    text = str([*VECTOR_FLOATS, *SCALAR_FLOATS, *VECTOR_INTEGERS, *SCALAR_INTEGERS])
    operators = {"add", "subtract", "multiply", "divide", "floor_divide", "remainder", "invert"}
    operators |= {"equal", "not_equal", "less", "less_equal", "greater", "greater_equal"}
    operators |= {"bitwise_and", "bitwise_or", "bitwise_xor", "left_shift", "right_shift"}
    named = [name for name, function in VALUE_FUNCTIONS.items() if function.elementwise and name not in operators]
    assert [name for name in named if f"{name}(" not in text] == []
