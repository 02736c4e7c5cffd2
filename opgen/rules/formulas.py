"""The value functions that are formulas in other ones. Each is defined here once, and no back end spells it.

A formula takes a function that applies a value function by name, and then its operand. So it builds whatever its caller
works with: a rule's tree, a kernel's expression, or an operation on plain numbers.
"""

import math
from collections.abc import Callable
from typing import Any

from opgen.rules import tree
from opgen.rules.tree import Node
from opgen.rules.types import TENSOR

Formula = Callable[..., Any]


def relu(apply: Formula, a: Any) -> Any:
    return apply("maximum", a, 0)


def silu(apply: Formula, a: Any) -> Any:
    return apply("multiply", a, apply("sigmoid", a))


def _gated(apply: Formula, a: Any, gate: Any) -> Any:
    return apply("multiply", apply("multiply", a, 0.5), apply("add", gate, 1))


def gelu(apply: Formula, a: Any) -> Any:
    return _gated(apply, a, apply("erf", apply("multiply", a, math.sqrt(0.5))))


def gelu_tanh(apply: Formula, a: Any) -> Any:
    cubic = apply("add", a, apply("multiply", apply("multiply", apply("square", a), a), 0.044715))
    return _gated(apply, a, apply("tanh", apply("multiply", cubic, math.sqrt(2 / math.pi))))


def log1p(apply: Formula, a: Any) -> Any:
    """Computes log(1 + a). Rounding `1 + a` loses digits of a small `a`, and the factor a / ((1 + a) - 1) corrects
    that.
    """
    whole = apply("add", a, 1)
    left = apply("subtract", whole, 1)
    logarithm = apply("log", whole)
    mended = apply("where", apply("equal", left, a), logarithm, apply("multiply", logarithm, apply("divide", a, left)))
    return apply("where", apply("equal", left, 0), a, mended)


def expm1(apply: Formula, a: Any) -> Any:
    """Computes exp(a) - 1. Near zero, the factor a / log(exp(a)) corrects the rounding of `exp(a)`."""
    power = apply("exp", a)
    left = apply("subtract", power, 1)
    mended = apply("multiply", left, apply("divide", a, apply("log", power)))
    return apply("where", apply("equal", left, 0), a, apply("where", apply("less", apply("abs", a), 1), mended, left))


def _shifted(apply: Formula, a: Any, axis: Any) -> Any:
    """`a` minus its maximum, so that `exp` of it cannot overflow.

    The factor 1.0 turns integers into floats, whose difference cannot wrap around.
    """
    return apply("subtract", a, apply("multiply", apply("max", a, axis=axis, keepdims=True), 1.0))


def softmax(apply: Formula, a: Any, axis: Any = -1) -> Any:
    weights = apply("exp", _shifted(apply, a, axis))
    return apply("divide", weights, apply("sum", weights, axis=axis, keepdims=True))


def log_softmax(apply: Formula, a: Any, axis: Any = -1) -> Any:
    shifted = _shifted(apply, a, axis)
    return apply("subtract", shifted, apply("log", apply("sum", apply("exp", shifted), axis=axis, keepdims=True)))


def as_tree(formula: Formula, call: tree.ValueCall) -> Node:
    """What a call of the formula's function stands for. The operand is in it as often as the formula reads it."""
    result: Node = formula(_call, *call.args, **dict(call.keywords))
    return result


def _call(function: str, *args: Node | float, **keywords: Node | float) -> Node:
    named = tuple((name, _node(value)) for name, value in keywords.items())
    return tree.ValueCall(TENSOR, function, tuple(map(_node, args)), named)


def _node(operand: Node | float) -> Node:
    return operand if isinstance(operand, Node) else tree.number(operand)
