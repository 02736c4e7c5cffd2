"""Every element-wise value function on plain numbers, and the numbers at which its back ends could differ."""

import itertools
import math

from opgen.cann.floats import to_float32
from opgen.rules.value_functions import VALUE_FUNCTIONS

SPEC = """
op: Numbers
inputs: {x: {dtype: float32}}
attrs: {a: {type: float}, b: {type: float}, n: {type: int}, m: {type: int}, flag: {type: bool}, other: {type: bool}}
outputs: {y: {dtype: float32, shape: x.shape}}
"""

_FLOATS = tuple(map(to_float32, (0.0, 1, -1, 0.1, -0.5, 2.5, 3, -7.25, 800, -1e30, math.inf, -math.inf, math.nan)))
_INTS = (0, 1, -1, 2, -2, 3, -7, 63, 64, 65, 2**62, 2**63 - 1, -(2**63) + 1)
_VALUES = {"a": _FLOATS, "b": _FLOATS, "n": _INTS, "m": _INTS, "flag": (False, True), "other": (False, True)}


def texts_on_numbers():
    texts = ["where(a, n, b)", "where(n, flag, other)", "clip(a, -1, b)", "clip(n, -1, m)", "reciprocal(a)"]
    for name, function in VALUE_FUNCTIONS.items():
        element, count = function.element, len(function.parameters)
        if element is None or name in ("where", "clip", "reciprocal", "astype") or name.endswith("_like"):
            continue
        takes_floats = element.floats or not element.integers
        takes_bools = element.bools and element.bools.form in ("as", "operator")
        for operands, taken in ((("a", "b"), takes_floats), (("n", "m"), True), (("flag", "other"), takes_bools)):
            texts += [f"{name}({', '.join(operands[:count])})"] if taken else []
    return texts


def calls_of(rule):
    """Attrs, with every combination for those that the rule reads."""
    choices = [values if name in rule.attrs else values[:1] for name, values in _VALUES.items()]
    return [dict(zip(_VALUES, values, strict=True)) for values in itertools.product(*choices)]
