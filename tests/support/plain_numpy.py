"""A `value` computed by NumPy 2 itself, with the few departures from it that docs/rules.md names."""

import math

import numpy as np

_GIVING_FLOATS = "sqrt exp exp2 expm1 log log2 log10 log1p sin cos tan arcsin arccos arctan sinh cosh tanh arctan2 rint"


def _floats(a):
    return a.astype(np.promote_types(a.dtype, np.float32)) if hasattr(a, "dtype") else a


def _on_floats(function):
    return lambda *args: function(*map(_floats, args))


def _fitting(number, array):
    """Raises OverflowError for an integer that the array's dtype cannot hold."""
    return np.array(number, array.dtype) if type(number) is int and array.dtype.kind in "iu" else number


def _erf(a):
    if np.iscomplexobj(a):
        raise TypeError("erf takes no complex numbers")
    return np.vectorize(math.erf, [_floats(a).dtype])(a)


def _matmul(a, b):
    dtype = np.result_type(a, b)
    return np.matmul(a, b, dtype=np.int32 if dtype.kind in "iu" and dtype.itemsize < 4 else dtype)


def _number_if_all_are(function):
    def call(*args, **keywords):
        result = function(*args, **keywords)
        return result if any(hasattr(arg, "dtype") for arg in args) else np.asarray(result).item()

    return call


_FUNCTIONS = {
    **{name: _on_floats(getattr(np, name)) for name in _GIVING_FLOATS.split()},
    "rsqrt": lambda a: 1 / np.sqrt(_floats(a)),
    "sigmoid": lambda a: 1 / (1 + np.exp(-_floats(a))),
    "erf": _erf,
    "relu": lambda a: np.maximum(a, 0),
    "silu": _on_floats(lambda a: a * (1 / (1 + np.exp(-a)))),
    "gelu": _on_floats(lambda a: 0.5 * a * (1 + _erf(a * math.sqrt(0.5)))),
    "gelu_tanh": _on_floats(lambda a: 0.5 * a * (1 + np.tanh(math.sqrt(2 / math.pi) * (a + 0.044715 * (a * a * a))))),
    "floor": np.floor,
    "sign": np.sign,
    "power": lambda a, b: a**b,
    "where": lambda condition, a, b: np.where(condition, a, _fitting(b, a)),
    "full_like": lambda a, fill: np.full_like(a, _fitting(fill, a)),
    "pad": lambda a, width, constant_values: np.pad(a, width, constant_values=_fitting(constant_values, a)),
    "matmul": _matmul,
}
_NAMES = vars(np) | {name: _number_if_all_are(function) for name, function in _FUNCTIONS.items()}


def in_numpy(value, a, b):
    """Narrow floats are computed in float32."""
    a, b = (each.astype(np.float32) if each.dtype.name == "bfloat16" else each for each in (a, b))
    names = _NAMES | {"astype": lambda number, dtype: np.array(number, dtype), "a": a, "b": b}
    in_python = {
        "(1, 2, 3) * a": "array([1, 2, 3]) * a",
        "reshape(a, -1) @ reshape(b, -1)": "matmul(reshape(a, -1), reshape(b, -1))",
    }
    return [np.asarray(eval(in_python.get(value, value).replace(".rank", ".ndim"), names))]
