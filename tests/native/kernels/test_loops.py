"""Vector kernels that broadcast, slice, gather and reduce, against NumPy."""

import math

import numpy as np
import pytest

from opgen.infer.calls import CallError
from opgen.kernels.plan import device_plan
from tests.support.kernels import Built

pytestmark = pytest.mark.slow

AXES = "attrs: {axes: {type: list_int}, axis: {type: int, default: 0}, flag: {type: bool, default: false}}"
SIZES = [
    *(((1009, 3), (1,)), ((67, 301), (-1,)), ((3, 40_009), (1,)), ((150_001,), (0,)), ((1, 1), (0, 1))),
    *(((700, 5), (0,)), ((30_011, 3), (0,)), ((5, 9, 2_050), (1,)), ((6, 5, 7, 9), (0, 2)), ((4, 33), ())),
]


def spec(inputs, outputs, extra=AXES):
    lines = ["op: Sample", "inputs:", *(f"  {name}: {{dtype: {dtype}}}" for name, dtype in inputs.items()), "outputs:"]
    lines += [
        f"  {name}: {{dtype: {dtype}, shape: '{shape}', value: '{value}'}}"
        for name, (dtype, shape, value) in outputs.items()
    ]
    return "\n".join([*lines, "socs: [ascend910b]", extra])


def loops_of(built):
    return device_plan(built.op, "ascend910b").program.loops


def normal(*shape):
    return np.random.default_rng(shape).normal(size=shape).astype(np.float32)


def reductions(dtype, results, toolchain):
    left = "reduce(x.shape, axes, False)"
    outputs = {f"y_{name}": (result, left, f"{name}(x, axis=axes)") for name, result in results.items()}
    return Built(spec({"x": dtype}, outputs), "ascend910b", toolchain)


@pytest.fixture(scope="module")
def of_floats(toolchain):
    results = dict.fromkeys(("sum", "mean", "var", "std", "max", "min", "prod"), "float32")
    return reductions("float32", results | {"all": "bool", "any": "bool"}, toolchain)


@pytest.mark.parametrize(("shape", "axes"), SIZES)
def test_reductions_of_floats(of_floats, shape, axes):
    x = 1 + normal(*shape) / 1000
    x.flat[::1013] = 0
    assert len(loops_of(of_floats)) == 1
    for name, actual in of_floats({"axes": axes}, x=x).items():
        expected = getattr(np, name.removeprefix("y_"))(x.astype(float), axis=axes)
        np.testing.assert_allclose(
            actual, expected, rtol=2e-4 if name in ("y_var", "y_std", "y_prod") else 2e-6, err_msg=name
        )


def test_a_long_sum_keeps_its_accuracy(toolchain):
    built = reductions("float32", {"sum": "float32"}, toolchain)
    x = np.full(4_000_000, 0.1, np.float32)
    for shape in ((-1,), (-1, 8)):
        total = built.launch({"axes": (0,)}, 1, x=x.reshape(shape)).outputs["y_sum"]
        np.testing.assert_allclose(total, float(x[0]) * len(x.reshape(shape)), rtol=1e-6)
    assert built({"axes": (1,)}, x=np.ones((3, 0), np.float32))["y_sum"].tolist() == [0, 0, 0]
    assert built({"axes": (1,)}, x=np.ones((0, 3), np.float32))["y_sum"].shape == (0,)
    assert built({"axes": (0,)}, x=np.float32([np.inf, *x[:30_000]]))["y_sum"] == np.inf


def test_reductions_of_integers(toolchain):
    built = reductions("uint8", {"sum": "uint64", "prod": "uint64", "max": "uint8", "min": "uint8"}, toolchain)
    for shape, axes in SIZES:
        x = np.random.default_rng(shape).integers(0, 128, shape, np.uint8) * 2 + 1
        for name, actual in built({"axes": axes}, x=x).items():
            np.testing.assert_array_equal(actual, getattr(np, name.removeprefix("y_"))(x, axis=axes), strict=True)


@pytest.mark.parametrize("dtype", ["float16", "int64"])
def test_an_extreme_is_the_first_of_equals_or_a_nan(dtype, toolchain):
    left = "reduce(x.shape, axis, False)"
    outputs = {"high": ("int64", left, "argmax(x, axis)"), "low": ("int32", left, "argmin(x, axis)")}
    built = Built(spec({"x": dtype}, outputs | {"flat": ("int64", "()", "argmax(x)")}), "ascend910b", toolchain)
    for shape, (axis, *_) in SIZES[:-1]:
        x = np.rint(normal(*shape) * 2).astype(dtype)
        x.flat[x.size // 2 :: 5003] = np.nan if dtype == "float16" else 2**40
        actual = built({"axis": axis, "axes": ()}, x=x)
        np.testing.assert_array_equal(actual["high"], x.argmax(axis))
        np.testing.assert_array_equal(actual["low"], x.argmin(axis))
        assert actual["flat"] == x.argmax()


@pytest.mark.parametrize("dtype", ["int8", "float16", "int64", "complex64"])
def test_any_operand_is_broadcast(dtype, toolchain):
    built = Built(
        spec({"a": dtype, "b": dtype}, {"y": (dtype, "broadcast(a.shape, b.shape)", "a + b")}, ""),
        "ascend910b",
        toolchain,
    )
    pairs = [((2, 1), (3,)), ((), (4, 5)), ((4, 1, 67), (1, 50, 1)), ((2, 3, 1, 1, 4), (3, 1, 5, 4)), ((0, 3), (1,))]
    for left, right in [*pairs, ((1,) * 9, (2,)), ((3, 30_011), (3, 1)), ((3_000, 2), (2,)), ((7, 1, 1), (40, 33))]:
        a, b = (np.asarray(normal(*shape) * 40).clip(-120, 120).astype(dtype) for shape in (left, right))
        np.testing.assert_array_equal(built(a=np.asarray(a), b=np.asarray(b))["y"], a + b, strict=True)
    with pytest.raises(CallError, match="more than 8 axes"):
        built(a=np.zeros((2, 1) * 5, dtype), b=np.zeros((1, 2) * 5, dtype))


NORM = """
op: Norm
inputs: {x: {dtype: float16}, gamma: {dtype: float16}}
checks: ['gamma.shape == x.shape[-1:]']
let: {scale: 'rsqrt(mean(x * x, axis=-1, keepdims=True) + 1e-6)'}
outputs:
  y: {dtype: float16, shape: x.shape, value: x * scale * gamma}
  rstd: {dtype: float32, shape: 'x.shape[:-1]', value: 'squeeze(scale, -1)'}
socs: [ascend910b]
"""


def test_a_row_that_fits_is_read_once_and_all_cores_work(toolchain):
    built = Built(NORM, "ascend910b", toolchain)
    for rows, length, reads in [(4_000, 100, 1), (96, 8_192, 1), (2, 1_000_003, 2)]:
        x, gamma = normal(rows, length).astype(np.float16), normal(length).astype(np.float16)
        launched = built.launch(x=x, gamma=gamma)
        scale = 1 / np.sqrt(np.mean(x.astype(float) ** 2, -1, keepdims=True) + 1e-6)
        np.testing.assert_allclose(launched.outputs["y"], x * scale * gamma, rtol=1e-3, atol=1e-6)
        np.testing.assert_allclose(launched.outputs["rstd"], scale[:, 0], rtol=1e-6)
        assert launched.costs["cores"] == 48
        # Each core needs gamma, and may read it again for its last tile.
        assert launched.costs["gm_read_bytes"] <= reads * x.nbytes + min(2 * 48, rows + 1) * gamma.nbytes
        assert launched.tiling.is_batch == (reads > 1)


ADD_NORM = """
op: AddNorm
inputs: {a: {dtype: float32}, b: {dtype: float32}, gamma: {dtype: float32}}
checks: [a.shape == b.shape, 'broadcast(a.shape, gamma.shape) == a.shape']
let: {total: a + b, scale: 'rsqrt(mean(total * total, axis=-1, keepdims=True))'}
outputs:
  y: {dtype: float32, shape: a.shape, value: total * scale * gamma}
  x: {dtype: float32, shape: a.shape, value: total}
  rstd: {dtype: float32, shape: 'a.shape[:-1] + (1,)', value: scale}
socs: [ascend910b]
"""


def test_outputs_lend_their_buffers_so_that_a_row_fits(toolchain):
    built = Built(ADD_NORM, "ascend910b", toolchain)
    # The last tile has fewer rows; gamma differs from row to row; five tensors fill UB; a row takes several tiles.
    for shape, small in [((23, 900), (900,)), ((23, 900), (23, 1)), ((5, 8_192), (8_192,)), ((3, 20_001), (20_001,))]:
        a, b, gamma = normal(*shape), normal(1, *shape)[0], normal(*small)
        launched = built.launch(cores=1, a=a, b=b, gamma=gamma)
        scale = 1 / np.sqrt(np.mean((a + b).astype(float) ** 2, -1, keepdims=True))
        np.testing.assert_array_equal(launched.outputs["x"], a + b)
        np.testing.assert_allclose(launched.outputs["rstd"], scale, rtol=1e-6)
        np.testing.assert_allclose(launched.outputs["y"], (a + b) * scale * gamma, rtol=1e-6)
        assert (launched.costs["gm_read_bytes"] <= 2 * a.nbytes + 2 * gamma.nbytes) == (shape[1] <= 8_192)


def test_rows_are_taken_and_an_index_out_of_range_gives_zeros(toolchain):
    outputs = {
        "rows": ("float32", "ids.shape + table.shape[1:]", "take(table, ids, 0) + 1"),
        "columns": ("float32", "table.shape[:1] + ids.shape", "table[:, ids]"),
        "picked": ("float32", "(table.shape[0], 1)", "take_along_axis(table, ids[:table.shape[0], None], -1)"),
    }
    checks = "checks: [table.rank == 2, ids.rank == 1]"
    built = Built(spec({"table": "float32", "ids": "int64"}, outputs, checks), "ascend910b", toolchain)
    table, ids = normal(4, 5), np.int64([3, -4, 9, -(2**63), 0])
    is_good = np.array([1, 1, 0, 0, 1])
    actual = built(table=table, ids=ids)
    np.testing.assert_array_equal(actual["rows"], np.float32(table[ids * is_good] * is_good[:, None]) + 1)
    np.testing.assert_array_equal(actual["columns"], table[:, ids * is_good] * is_good)
    assert actual["picked"].ravel().tolist() == [table[0, 3], table[1, -4], 0, 0]


def test_a_branch_that_is_not_taken_need_not_fit_the_call(toolchain):
    value = "x[..., 5] - sum(x, axis=7) if flag else min(x, axis=-1)"
    built = Built(spec({"x": "float32"}, {"y": ("float32", "x.shape[:-1]", value)}), "ascend910b", toolchain)
    x = normal(3, 4)
    np.testing.assert_array_equal(built({"axes": ()}, x=x)["y"], x.min(-1))
    with pytest.raises(CallError, match="out of range"):
        built({"axes": (), "flag": True}, x=x)


def test_a_wrong_axis_is_refused_where_the_declared_shape_does_not_read_it(toolchain):
    outputs = {
        "y": ("float32", "(2 * a.size,)", "concatenate([reshape(a, -1), reshape(a, -1)], axis=axis)"),
        "z": ("float32", "(2, 4)", "squeeze(sum(a, 1, keepdims=True) + sum(b, 1, keepdims=True), 1)"),
    }
    built = Built(spec({"a": "float32", "b": "float32"}, outputs), "ascend910b", toolchain)
    a, b = normal(1, 5), normal(2, 3, 4)
    results = built({"axes": ()}, a=a, b=b)
    np.testing.assert_array_equal(results["y"], np.tile(a[0], 2))
    np.testing.assert_allclose(results["z"], a.sum() + b.sum(1), atol=1e-5)
    for axis in (1, 10**9, -(2**63)):
        with pytest.raises(CallError, match="out of range"):
            built({"axes": (), "axis": axis}, a=a, b=b)
    # The two sums broadcast to (2, 7, 4).
    with pytest.raises(CallError, match="changes the size"):
        built({"axes": ()}, a=normal(7, 5), b=b)


def test_a_default_stands_in_for_an_absent_operand(toolchain):
    text = spec(
        {"x": "float16", "g": "float16"}, {"y": ("float16", "x.shape", "x * ((2 if g is None else g * 3) + 1)")}, ""
    )
    built = Built(text.replace("g: {dtype", "g: {kind: optional, dtype"), "ascend910b", toolchain)
    x = np.float16([[1, 2], [3, 4]])
    assert built(x=x)["y"].tolist() == [[3, 6], [9, 12]]
    assert built(x=x, g=np.float16([1, 2]))["y"].tolist() == [[4, 14], [12, 28]]


@pytest.mark.parametrize(
    ("value", "expected", "loops"),
    [
        ("x - mean(x, axis=-1, keepdims=True)", lambda x: x - x.mean(-1, keepdims=True), 1),
        ("concatenate([x[1:], x[:1]]) * 2", lambda x: np.roll(x, -1, 0) * 2, 4),
    ],
)
def test_an_input_is_read_before_it_is_written_in_place(value, expected, loops, toolchain):
    built = Built(spec({"x": "float32"}, {"x": ("float32", "x.shape", value)}, ""), "ascend910b", toolchain)
    assert len(loops_of(built)) <= loops
    for shape in ((50, 301), (3, 40_009)):
        np.testing.assert_allclose(built(x=normal(*shape))["x"], expected(normal(*shape)), atol=1e-6)


def test_the_softmax_of_integers_does_not_wrap(toolchain):
    built = Built(spec({"x": "uint8"}, {"y": ("float32", "x.shape", "softmax(x)")}, ""), "ascend910b", toolchain)
    np.testing.assert_allclose(built(x=np.uint8([0, 1]))["y"], [1 / (1 + math.e), 1 / (1 + 1 / math.e)], rtol=1e-6)
