"""What each operation of the rule language computes, with unknowns. The C++ helpers mirror this file.

A value is an int, float, bool or str, a tuple of values, or UNKNOWN; as a tuple, UNKNOWN has an unknown length.
Every result holds for each concrete call that fits and succeeds, and an error means that all of them fail.
"""

import functools
import operator
from collections.abc import Callable, Iterable
from enum import Enum
from typing import Any

from opgen.cann.dtypes import DTYPE_BY_VALUE, DTYPES
from opgen.cann.floats import to_float32
from opgen.cann.formats import FORMATS
from opgen.rules.errors import EvaluationError
from opgen.rules.limits import INT_MAX, INT_MIN, MAX_LENGTH

Value = Any
"""Trees are type-checked, so each operation knows what it gets."""


class _Unknown(Enum):
    UNKNOWN = "unknown"

    def __repr__(self) -> str:
        return "unknown"

    __str__ = __repr__


UNKNOWN = _Unknown.UNKNOWN


def checked(number: Value) -> Value:
    if isinstance(number, int) and not INT_MIN <= number <= INT_MAX:
        raise EvaluationError(f"{number} overflows a 64-bit integer")
    return number


def check_length(length: int) -> None:
    if length > MAX_LENGTH:
        raise EvaluationError(f"a tuple of {length} items is longer than the limit of {MAX_LENGTH}")


def join(first: Value, second: Value) -> Value:
    """What two possible results agree on."""
    if isinstance(first, tuple) and isinstance(second, tuple):
        return tuple(map(join, first, second)) if len(first) == len(second) else UNKNOWN
    return first if first == second else UNKNOWN


def _spreading(function: Callable[..., Value]) -> Callable[..., Value]:
    """The operation that is unknown as soon as an operand is."""

    def spread(*operands: Value) -> Value:
        if UNKNOWN in operands:
            return UNKNOWN
        return checked(function(*operands))

    return spread


def _dividing(function: Callable[[Value, Value], Value]) -> Callable[[Value, Value], Value]:
    spread = _spreading(function)

    def divide(dividend: Value, divisor: Value) -> Value:
        if divisor == 0:
            raise EvaluationError(f"{dividend} is divided by zero")
        return spread(dividend, divisor)

    return divide


def _comparing(function: Callable[[Value, Value], bool]) -> Callable[..., Value]:
    def compare(left: Value, right: Value) -> bool:
        # CANN stores a float attr in 32 bits, and `epsilon >= 1e-6` must hold for an epsilon of 1e-6.
        if isinstance(left, float):
            return function(to_float32(left), to_float32(right))
        return function(left, right)

    return _spreading(compare)


_add = _spreading(operator.add)
_subtract = _spreading(operator.sub)
_multiply = _spreading(operator.mul)
_floor_divide = _dividing(operator.floordiv)
_negate = _spreading(operator.not_)
_equal_scalars = _comparing(operator.eq)


def _decide(answers: Iterable[Value], decisive: bool) -> Value:
    seen = set(answers)
    if decisive in seen:
        return decisive
    return UNKNOWN if UNKNOWN in seen else not decisive


def _equal(left: Value, right: Value) -> Value:
    if isinstance(left, tuple) and isinstance(right, tuple):
        return len(left) == len(right) and _decide(map(_equal, left, right), decisive=False)
    return _equal_scalars(left, right)


def _contains(item: Value, items: Value) -> Value:
    if items is UNKNOWN:
        return UNKNOWN
    return _decide((_equal(item, other) for other in items), decisive=True)


def _concat(left: Value, right: Value) -> Value:
    check_length(len(left) + len(right))
    return left + right


def _repeat(items: Value, count: Value) -> Value:
    check_length(len(items) * count)
    return items * count


def _index(items: Value, index: int) -> Value:
    if not -len(items) <= index < len(items):
        raise EvaluationError(f"index {index} is out of range for a tuple of length {len(items)}")
    return items[index]


def _slice(items: Value, start: int, stop: int, step: int) -> Value:
    if step == 0:
        raise EvaluationError("the step of a slice is zero")
    return items[start:stop:step]


def _range(start: int, stop: int, step: int) -> Value:
    if step == 0:
        raise EvaluationError("the step of a range is zero")
    check_length(-((start - stop) // step))
    return tuple(range(start, stop, step))


def _extreme(pick: Callable[[Value, Value], Value]) -> Callable[..., Value]:
    def extreme(items: Value) -> Value:
        if not items:
            raise EvaluationError(f"{pick.__name__} of an empty tuple")
        return functools.reduce(_spreading(pick), items)

    return _spreading(extreme)


product = _spreading(lambda items: functools.reduce(_multiply, items, 1))


def _to_dtype(number: int) -> str:
    if number not in DTYPE_BY_VALUE:
        raise EvaluationError(f"{number} is not the value of a dtype in ge::DataType")
    return DTYPE_BY_VALUE[number].name


def _wrap(axis: Value, rank: Value) -> Value:
    if axis is UNKNOWN:
        return UNKNOWN
    if rank is UNKNOWN:
        return axis if axis >= 0 else UNKNOWN
    if not -rank <= axis < rank:
        raise EvaluationError(f"axis {axis} is out of range for rank {rank}")
    return axis + rank if axis < 0 else axis


def _window(size: Value, kernel: Value, stride: Value, dilation: Value, before: Value, after: Value) -> Value:
    if stride is not UNKNOWN and stride <= 0:
        raise EvaluationError(f"the stride of a window must be positive, not {stride}")
    span = _add(_multiply(dilation, _subtract(kernel, 1)), 1)
    padded = _add(_add(size, before), after)
    return _add(_floor_divide(_subtract(padded, span), stride), 1)


def _broadcast_pair(left: Value, right: Value) -> Value:
    rank = max(len(left), len(right))
    dims = []
    for first, second in zip((1,) * (rank - len(left)) + left, (1,) * (rank - len(right)) + right, strict=True):
        if first == 1 or (first is UNKNOWN and second != 1):
            dims.append(second)
        elif second in (1, first, UNKNOWN):
            dims.append(first)
        else:
            raise EvaluationError(f"shapes {list(left)} and {list(right)} cannot broadcast")
    return tuple(dims)


def _broadcast(shapes: Value) -> Value:
    return functools.reduce(_spreading(_broadcast_pair), shapes, ())


def _reduce(shape: Value, axes: Value, keep_dims: Value) -> Value:
    if shape is UNKNOWN:
        return UNKNOWN
    if keep_dims is UNKNOWN:
        return join(_reduce(shape, axes, True), _reduce(shape, axes, False))
    known = [] if axes is UNKNOWN else [axis for axis in axes if axis is not UNKNOWN]
    certain = axes is not UNKNOWN and len(known) == len(axes)
    reduced = {_wrap(axis, len(shape)) for axis in known if shape or axis != 0}
    if keep_dims:
        return tuple(1 if axis in reduced else dim if certain else join(dim, 1) for axis, dim in enumerate(shape))
    kept = tuple(dim for axis, dim in enumerate(shape) if axis not in reduced)
    if certain or not kept:
        return kept
    # An unknown axis may repeat another, so the rank is known only where exactly one dim must go.
    if axes is not UNKNOWN and (len(axes) == 1 or len(shape) == 1):
        return join(kept[:-1], kept[1:])
    return UNKNOWN


OPERATIONS: dict[str, Callable[..., Value]] = {
    "add": _add,
    "subtract": _subtract,
    "multiply": _multiply,
    "divide": _dividing(operator.truediv),
    "floor_divide": _floor_divide,
    "remainder": _dividing(operator.mod),
    "negative": _spreading(operator.neg),
    "abs": _spreading(abs),
    "equal": _equal,
    "not_equal": lambda left, right: _negate(_equal(left, right)),
    "less": _comparing(operator.lt),
    "less_equal": _comparing(operator.le),
    "greater": _comparing(operator.gt),
    "greater_equal": _comparing(operator.ge),
    "not": _negate,
    "in": _contains,
    "concat": _spreading(_concat),
    "repeat": _spreading(_repeat),
    "index": _spreading(_index),
    "slice": _spreading(_slice),
    "len": _spreading(len),
    "min": _extreme(min),
    "max": _extreme(max),
    "sum": _spreading(lambda items: functools.reduce(_add, items, 0)),
    "prod": product,
    "range": _spreading(_range),
    "broadcast": _spreading(_broadcast),
    "reduce": _reduce,
    "wrap": _wrap,
    "ceil_div": _dividing(lambda dividend, divisor: -(-dividend // divisor)),
    "window": _window,
    "bool_to_int": _spreading(int),
    "int_to_float": _spreading(float),
    "int_to_dtype": _spreading(_to_dtype),
    "dtype_to_int": _spreading(lambda name: DTYPES[name].value),
    "format_to_int": _spreading(FORMATS.__getitem__),
}
"""By `Call.function`. `slice` always has its start, stop and step; `broadcast`, `min` and `max` take one tuple."""
