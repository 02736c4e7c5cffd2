"""The scalars of a `value` are the same, and are refused alike, wherever they are computed."""

import numpy as np
import pytest

import opgen
from opgen.infer.calls import Call, TensorDesc
from opgen.tiling.compute import tile
from tests.support.arrays import write_spec
from tests.support.ge_python import PythonOp

SPEC = """
op: Scaled
inputs: {x: {dtype: float32}}
attrs: {n: {type: int, default: 1}, ratio: {type: float, default: 0.1}}
outputs: {y: {dtype: float32, shape: x.shape, value: "%s"}}
socs: [ascend950]
host_cpu: {languages: [python]}
"""
X = np.float32([1, 2])


@pytest.fixture(params=["run", "golden", "host_cpu"])
def compute(request, render, tmp_path, monkeypatch):
    def compute(value, **attrs):
        if request.param == "run":
            return opgen.load(write_spec(tmp_path, SPEC % value)).run({"x": X}, attrs)["y"]
        files, golden = render(SPEC % value), {}
        if request.param == "host_cpu":
            return PythonOp(files["host_cpu/scaled_op.py"], monkeypatch)(X, **{"n": 1, "ratio": 0.1} | attrs)[0]
        exec(files["tests/assets/golden.py"], golden)
        return golden["scaled_golden"](X, **attrs)

    return compute


@pytest.mark.parametrize(
    ("value", "n", "message"),
    [
        ("x * (n * n)", 2**32, "overflows a 64-bit integer"),
        ("x * window(8, 3, n, 1, 0, 0)", -1, "the stride of a window must be positive"),
        ("x * len(x.shape * n)", 5000, "longer than the limit"),
        ("x * (2 ** n * 4)", 62, "overflows a 64-bit integer"),
    ],
)
def test_what_tiling_refuses_has_no_result(compute, value, n, message):
    with pytest.raises((opgen.CallError, ValueError), match=message):
        compute(value, n=n)


# As a float32, 0.1 is a little more than a tenth, which only a double shows once it is multiplied by ten.
IN_DOUBLE = [
    ("x * ceil(ratio * 10)", {}, 2, [2, 4]),
    ("x / (1 - ratio ** n)", {"ratio": 0.9999, "n": 3}, (small := 1 - float(np.float32(0.9999)) ** 3), X / small),
]


@pytest.mark.parametrize(("value", "attrs", "scalar", "expected"), IN_DOUBLE)
def test_what_depends_on_no_tensor_is_computed_in_double(compute, value, attrs, scalar, expected):
    np.testing.assert_array_equal(compute(value, **attrs), expected)


@pytest.mark.parametrize(("value", "attrs", "scalar", "expected"), IN_DOUBLE)
def test_tiling_hands_the_kernel_that_number(load, value, attrs, scalar, expected):
    tiled = tile(load(SPEC % value), "ascend950", Call({"x": TensorDesc((2,), "float32")}, attrs))
    assert [each for each in tiled.data.values() if isinstance(each, float)][-1] == np.float32(scalar)
