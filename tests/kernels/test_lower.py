"""The lowered form means what NumPy does. A small interpreter runs it, one element at a time."""

import math

import numpy as np
import pytest

from opgen.kernels.expr import ELEMENT, INDEX, Unsupported
from opgen.kernels.lower import LoweredValues
from opgen.rules.evaluate import Evaluator, TensorInfo

SPEC = """
op: Sample
inputs: {{a: {{dtype: {dtype}}}, b: {{dtype: {dtype}}}, at: {{dtype: int32}}}}
attrs: {{axes: {{type: list_int}}, axis: {{type: int}}, keep: {{type: bool}}}}
outputs:
  y: {{dtype: {result}, shape: '{shape}', value: '{value}'}}
"""
ATTRS = {"axes": (-1, 0), "axis": -2, "keep": True}


class Interpreter:
    def __init__(self, program, arrays):
        infos = {name: TensorInfo(array.shape, array.dtype.name) for name, array in arrays.items()}
        self.rules = Evaluator(infos, ATTRS, {})
        self.arrays = arrays
        self.parameters = {each.name: self.rules.result(each.rule) for each in program.parameters}

    def run(self, expr, ranges):
        value = self._computed(expr, ranges)
        return value if expr.dtype == INDEX else np.asarray(value).astype(expr.dtype)[()]

    def _computed(self, expr, ranges):
        if expr.op == "choice":
            return self.run(expr.args[1 if self.run(expr.args[0], ranges) else 2], ranges)
        args = [self.run(arg, ranges) for arg in expr.args]
        match expr.op:
            case "range":
                return ranges[expr.value]
            case "parameter" | "dims":
                return self.parameters[expr.value]
            case "literal":
                return expr.value
            case "strides":
                return [math.prod(args[0][axis + 1 :]) * (dim != 1) for axis, dim in enumerate(args[0])]
            case "offset":
                coordinates = np.unravel_index(args[0], args[1])
                return sum(at * stride for at, stride in zip(coordinates[::-1], args[2][::-1], strict=False))
            case "position":
                return int(args[0]) % args[1]
            case "load":
                return self.arrays[expr.value].flat[args[0]]
            case "cast" | "guarded":
                return args[-1]
        return getattr(np, expr.op)(*args)


def assert_as_numpy(load, value, dtype="float32", shape=(2, 3, 4)):
    rng = np.random.default_rng(7)
    arrays = {
        "a": (rng.uniform(0, 4, shape) - (dtype == "float32")).astype(dtype),
        "b": rng.uniform(1, 4, (3, 1)).astype(dtype),
        "at": np.array([[-1, 0], [1, 1]], "int32"),
    }
    expected = np.asarray(eval(value, {**vars(np), **arrays, **ATTRS}))
    result = expected.dtype.name.replace("float64", "double")
    op = load(SPEC.format(dtype=dtype, result=result, shape=expected.shape, value=value))
    program = LoweredValues(op, "double")
    interpreter, [element] = Interpreter(program, arrays), program.results(op.rows[0])

    assert all(interpreter.rules.result(check.rule) for check in program.checks)
    found = [interpreter.run(element, {ELEMENT: place}) for place in range(expected.size)]
    np.testing.assert_allclose(np.array(found, float), expected.ravel().astype(float), rtol=1e-5, atol=1e-6)


@pytest.mark.parametrize(
    "value",
    [
        "a * b",
        "take(a, at)",
        "take(a + b, at, axis=axis) * 2",
        "take(take(a, at, axis=0), at, axis=-1)",
        *("a[at]", "(a + b)[:, at] * 2", "a[..., at - 1]"),
        "take(a, at, axis=7) if not keep else a + b",
    ],
)
def test_places_compose(load, value):
    assert_as_numpy(load, value)


@pytest.mark.parametrize("name", ["mean", "softmax"])
def test_a_back_end_without_loops_is_told_which_function_reduces(load, name):
    op = load(SPEC.format(dtype="float32", result="float32", shape="a.shape", value=f"a - {name}(a)"))
    with pytest.raises(Unsupported, match=f"`{name}` is not element-wise"):
        LoweredValues(op, "double")
