"""Whole operators on the stand-ins, against results worked out here."""

import ml_dtypes
import numpy as np
import pytest

from opgen.infer.calls import Call, CallError, TensorDesc
from opgen.runtime.compare import compare
from tests.support.checkout import SPECS
from tests.support.kernels import SWISH, Built, spec_of

NARROW = [np.float16, ml_dtypes.bfloat16]
EVERY_BIT_PATTERN = np.arange(2**16, dtype=np.uint16)


@pytest.fixture(scope="module")
def add_custom(toolchain):
    return Built((SPECS / "add_custom.yaml").read_text(), "host", toolchain)


@pytest.fixture(scope="module")
def gather(toolchain):
    return Built((SPECS / "gather.yaml").read_text(), "ascend950", toolchain)


def test_add_custom_adds(add_custom):
    result = add_custom(x=np.float32([1, 2, 3, 4]), y=np.float32([5, 6, 7, 8]))
    assert result["z"].tolist() == [6, 8, 10, 12]


@pytest.mark.parametrize(
    ("left", "right"),
    [
        ((2, 1), (3,)),
        ((), (4, 5)),
        ((4, 1, 6), (1, 5, 1)),
        ((2, 3, 1, 1, 4), (3, 1, 5, 4)),
        ((0, 3), (1,)),
        ((1,) * 9, (2,)),
    ],
)
def test_add_custom_broadcasts(add_custom, left, right):
    x, y = (np.random.default_rng(1).integers(-99, 99, shape, np.int32) for shape in (left, right))
    np.testing.assert_array_equal(add_custom(x=np.asarray(x), y=np.asarray(y))["z"], x + y, strict=True)


@pytest.mark.parametrize(
    ("x", "y", "reason"),
    [
        (np.uint16([1]), np.uint16([2]), "no row has these dtypes"),
        (np.float32([1]), np.int32([2]), "no row has these dtypes"),
        (np.float32([1, 2]), np.float32([1, 2, 3]), "the shapes cannot broadcast"),
    ],
)
def test_add_custom_refuses(add_custom, x, y, reason):
    call = Call({name: TensorDesc(array.shape, array.dtype.name) for name, array in {"x": x, "y": y}.items()})
    with pytest.raises(CallError, match=reason):
        add_custom.kernel.run(call, {"x": x, "y": y})


def test_gather_picks_rows_of_an_embedding_table(gather):
    generator = np.random.default_rng(2)
    table = generator.random((100_000, 128), np.float32)
    indices = generator.integers(0, 100_000, 12_288, np.int32)
    np.testing.assert_array_equal(gather(x=table, indices=indices)["y"], table[indices])


@pytest.mark.parametrize("dtype", [np.int32, np.int64])
def test_gather_takes_zero_for_a_bad_index_and_stays_in_bounds(gather, dtype):
    table = np.arange(1, 13, dtype=np.float32).reshape(4, 3)
    indices = np.array([4, -5, np.iinfo(dtype).max, np.iinfo(dtype).min, -4, 3], dtype)
    assert gather(x=table, indices=indices)["y"].tolist() == [[0, 0, 0]] * 4 + [[1, 2, 3], [10, 11, 12]]
    assert gather(x=table[:0], indices=indices[4:])["y"].tolist() == [[0, 0, 0]] * 2


def test_gather_along_an_inner_axis(gather):
    table = np.arange(60, dtype=np.int32).reshape(3, 4, 5)
    indices = np.int64([[3, 0], [-1, 2]])
    np.testing.assert_array_equal(gather({"axis": -2}, x=table, indices=indices)["y"], table[:, indices])


@pytest.mark.parametrize(("target", "header"), [("host", "compute"), ("ascend950", "simt"), ("ascend910b", "vector")])
def test_swish_gets_all_three_kernels(target, header, toolchain):
    swish = Built(SWISH, target, toolchain)
    assert any(path.endswith(f"swish_{header}.h") for path in swish.files)
    for dtype in (np.float32, *NARROW):
        for size in (0, 1, 33, 1_000_003):
            x = np.random.default_rng(size).normal(0, 3, size).astype(dtype)
            exact = x.astype(np.float64)
            expected = (exact / (1 + np.exp(-1.75 * exact))).astype(dtype)
            comparison = compare(swish({"alpha": 1.75}, x=x)["y"], expected)
            assert comparison.passed, f"{dtype} of size {size} {comparison.describe()}"


@pytest.mark.parametrize(("target", "style"), [("host", "simt"), ("ascend950", "simt"), ("ascend910b", "vector")])
def test_narrow_floats_are_copied_bit_for_bit_and_rounded_once(target, style, toolchain):
    values = ["a", ("a", "float32"), "a * 1.0009765625 + a / 3"]
    spec = spec_of(values, "float16, bfloat16", "a", "ascend910b, ascend950", f"kernel: {style}\nhost_cpu: true")
    built = Built(spec, target, toolchain)
    for dtype in NARROW:
        a = EVERY_BIT_PATTERN.view(dtype)
        copied, wide, computed = built(a=a).values()
        with np.errstate(all="ignore"):
            exact = a.astype(np.float32)
            rounded = (exact * np.float32(1.0009765625) + exact / np.float32(3)).astype(dtype)
        is_number = ~np.isnan(exact)
        assert copied.tobytes() == a.tobytes()
        assert wide[is_number].tobytes() == exact[is_number].tobytes()
        assert computed[is_number].tobytes() == rounded[is_number].tobytes()
        assert np.isnan(computed[~is_number].astype(np.float32)).all()


AWKWARD = """
op: Awkward
types: {T: [float32, float16]}
inputs:
  bias: {dtype: T, kind: optional}
  from: {dtype: T}
  half: {dtype: T}
  max: {dtype: int32}
  i: {dtype: int64}
  unread: {dtype: int8}
attrs:
  mode: {type: string, default: plain, choices: [plain, halved]}
  totalNum: {type: int, default: 2}
  default_: {type: float, default: 0}
  errno_: {type: int, default: 0}
let:
  picked: take(take(half * from_.size + take(half, 0, 0), max, 1), i % 3, -3)
  biased: picked + bias if bias is not None else picked + default_ - errno_
outputs:
  y:
    dtype: T
    shape: i.shape + max.shape + half.shape[2:]
    value: biased / totalNum if mode == "halved" else biased
socs: [ascend950]
host_cpu: true
"""


@pytest.mark.parametrize("target", ["host", "ascend950"])
def test_nested_takes_optional_inputs_and_conditionals(target, toolchain):
    built = Built(AWKWARD, target, toolchain)
    table = np.arange(60, dtype=np.float32).reshape(3, 4, 5)
    columns, rows, bias = np.int32([3, -4]), np.int64([[7, 2, -3]]), np.float32([[10], [20]])
    inputs = {"from": np.float32([0, 0]), "half": table, "max": columns, "i": rows, "unread": np.int8([1])}
    picked = (table * 2 + table[0])[:, columns][rows % 3]
    np.testing.assert_array_equal(built(**inputs)["y"], picked)
    np.testing.assert_array_equal(
        built({"mode": "halved", "totalNum": 4}, bias=bias, **inputs)["y"], (picked + bias) / 4
    )
    with pytest.raises(CallError, match="the value of y"):
        built(bias=np.float32([1, 2, 3]), **inputs)
    if target == "host":
        with pytest.raises(CallError, match="an index is out of range"):
            built(**inputs | {"max": np.int32([4, 0])})


IN_PLACE = """
op: Step
inputs:
  weight: {dtype: float32}
  grad: {dtype: float32}
  skip: {dtype: bool}
checks: [weight.shape == grad.shape, grad.shape == skip.shape]
outputs:
  weight: {dtype: float32, value: 'where(skip, weight, weight - grad)'}
  before: {dtype: float32, shape: weight.shape, value: weight}
socs: [ascend910b, ascend950]
kernel: simt
host_cpu: true
"""


@pytest.mark.parametrize("target", ["host", "ascend950", "ascend910b"])
def test_an_input_is_read_before_it_is_written_in_place(target, toolchain):
    weight, grad, skip = np.float32([5, 6, 7]), np.float32([1, 2, 3]), np.array([False, True, False])
    result = Built(IN_PLACE, target, toolchain)(weight=weight, grad=grad, skip=skip)
    assert {name: array.tolist() for name, array in result.items()} == {"weight": [4, 6, 4], "before": [5, 6, 7]}


@pytest.mark.parametrize("target", ["host", "ascend950"])
def test_complex_numbers(target, toolchain):
    built = Built(spec_of("-a * b + 2 - a", "complex64", extra="host_cpu: true", same_shape=False), target, toolchain)
    result = built(a=np.complex64([[1 + 2j], [3j]]), b=np.complex64([2 - 1j, 1]))
    assert result["y0"].tolist() == [[-3 - 5j, -4j], [-1 - 9j, 2 - 6j]]


@pytest.mark.parametrize("target", ["ascend910b", "host"])
def test_what_depends_on_no_tensor_is_computed_in_double(toolchain, target):
    attrs = "attrs: {ratio: {type: float}, beta: {type: float}, step: {type: int}}\nhost_cpu: true"
    spec = spec_of(["a * ceil(ratio * 10)", "a / (1 - beta ** step)"], inputs="a", socs="ascend910b", extra=attrs)
    a = np.float32([1, 2])
    result = Built(spec, target, toolchain)({"ratio": 0.1, "beta": 0.9999, "step": 3}, a=a)
    # As a float32, 0.1 is a little more than a tenth.
    assert result["y0"].tolist() == [2, 4]
    np.testing.assert_array_equal(result["y1"], a / (1 - float(np.float32(0.9999)) ** 3))
