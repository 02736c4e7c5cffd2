"""The operators and functions of rules: what each computes, and one record with its signature and its spellings.

Every result holds for each concrete call that fits and succeeds, and an error means that all of them fail.
Generated Python gets copies of the functions that it calls. So their names keep clear of a spec's by an underscore, and
they keep to what older Pythons run.
"""

import functools
import importlib
import math
import operator
from collections.abc import Callable, Iterable
from functools import partial
from typing import NamedTuple

from opgen.cann.dtypes import DTYPES
from opgen.cann.floats import to_float32
from opgen.cann.formats import FORMATS
from opgen.rules import moves
from opgen.rules.dims import UNKNOWN, Dim, Value, _wrap, are_equal, choose, join, larger, meet, negated, smaller
from opgen.rules.errors import EvaluationError
from opgen.rules.limits import INT_MAX, INT_MIN, MAX_LENGTH
from opgen.rules.types import INT, INTS, Type
from opgen.rules.value_functions import VALUE_FUNCTIONS, Element, Parameter

__all__ = ["OPERATIONS", "TABLES", "UNKNOWN", "RuleFunction", "Value", "_integers_of", "check_length", "on_numbers"]

_DTYPE_NAMES = {dtype.value: dtype.name for dtype in DTYPES.values()}
_DTYPE_NUMBERS = {dtype.name: dtype.value for dtype in DTYPES.values()}
_EXTRA_DTYPES = {name: each.numpy for name, each in DTYPES.items() if each.numpy and not each.numpy.startswith("numpy")}
_FORMAT_NUMBERS = FORMATS

TABLES: dict[str, dict[Value, Value]] = {
    "_DTYPE_NAMES": _DTYPE_NAMES,
    "_DTYPE_NUMBERS": _DTYPE_NUMBERS,
    "_EXTRA_DTYPES": _EXTRA_DTYPES,
    "_FORMAT_NUMBERS": _FORMAT_NUMBERS,
}
"""Generated Python spells these out."""


class RuleFunction(NamedTuple):
    evaluate: Callable[..., Value]
    cpp: str
    """An operator, or a function of the support library. Empty where the operand already is the result."""
    python: str | None = None
    """Python's own operator or built-in, if that gives the same results and errors. None prints a call of `evaluate`.
    """
    signature: tuple[tuple[Parameter, ...], Type] | None = None
    """The parameters and the result type, for a function that the type checker needs no case of its own for."""
    takes_unknowns: bool = False
    """Whether `evaluate` takes operands that are UNKNOWN or another Dim. If not, such an operand makes the result
    UNKNOWN.

    The items of a tuple may always be unknown.
    """
    takes_domain: bool = False
    """Whether it joins numbers, and so has the keyword `domain`."""
    cpp_defaults: tuple[int, ...] = ()
    """The last arguments that C++ may leave out."""

    def apply(self, domain: type[Dim], *operands: Value) -> Value:
        if not self.takes_unknowns and any(isinstance(operand, Dim) for operand in operands):
            return UNKNOWN
        return self.evaluate(*operands, domain=domain) if self.takes_domain else self.evaluate(*operands)


def _checked(number: Value) -> Value:
    if isinstance(number, int) and not INT_MIN <= number <= INT_MAX:
        raise EvaluationError(f"{number} overflows a 64-bit integer")
    return number


def check_length(length: int) -> None:
    if length > MAX_LENGTH:
        raise EvaluationError(f"a tuple of {length} items is longer than the limit of {MAX_LENGTH}")


def _add(a: Value, b: Value) -> Value:
    return _checked(a + b)


def _subtract(a: Value, b: Value) -> Value:
    return _checked(a - b)


def _multiply(a: Value, b: Value) -> Value:
    return _checked(a * b)


def _negative(a: Value) -> Value:
    return _checked(-a)


def _abs(a: Value) -> Value:
    return _checked(abs(a))


def _check_divisor(dividend: Value, divisor: Value) -> None:
    if divisor == 0:
        raise EvaluationError(f"{dividend} is divided by zero")


def _divide(a: Value, b: Value) -> Value:
    _check_divisor(a, b)
    return UNKNOWN if UNKNOWN in (a, b) else a / b


def _floor_divide(a: Value, b: Value) -> Value:
    _check_divisor(a, b)
    return _checked(a // b)


def _ceil_div(a: Value, b: Value) -> Value:
    _check_divisor(a, b)
    return _checked(-(-a // b))


def _remainder(a: Value, b: Value) -> Value:
    _check_divisor(a, b)
    return a % b


def _as_stored(value: Value) -> Value:
    """CANN stores a float attr in 32 bits, and `epsilon >= 1e-6` must hold for an epsilon of 1e-6."""
    if isinstance(value, tuple):
        return tuple(map(_as_stored, value))
    return to_float32(value) if isinstance(value, float) else value


def _ordering(compare: Callable[[Value, Value], Value], symbol: str) -> RuleFunction:
    return RuleFunction(lambda a, b: compare(_as_stored(a), _as_stored(b)), symbol, symbol, takes_unknowns=True)


def _decide(answers: Iterable[Value], decisive: bool) -> Value:
    result: Value = not decisive
    for answer in answers:
        if answer is decisive:
            return decisive
        result = answer if answer is UNKNOWN else result
    return result


def _equal(a: Value, b: Value) -> Value:
    if isinstance(a, tuple) and isinstance(b, tuple):
        return len(a) == len(b) and _decide(map(_equal, a, b), decisive=False)
    return are_equal(_as_stored(a), _as_stored(b))


def _contains(item: Value, items: Value) -> Value:
    return UNKNOWN if items is UNKNOWN else _decide((_equal(item, other) for other in items), decisive=True)


def _concat(a: Value, b: Value) -> Value:
    check_length(len(a) + len(b))
    return a + b


def _repeat(items: Value, count: int) -> Value:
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


def _extreme(name: str, pick: Callable[[Value, Value], Value], items: Value) -> Value:
    if not items:
        raise EvaluationError(f"{name} of an empty tuple")
    return functools.reduce(pick, items)


def _sum(items: Value) -> Value:
    return functools.reduce(_add, items, 0)


def _prod(items: Value) -> Value:
    return functools.reduce(_multiply, items, 1)


def _integers_of(data: Value) -> tuple[int, ...]:
    """The `.value` of an input."""
    check_length(len(data))
    return tuple(_checked(int(item)) for item in data)


def _to_dtype(number: int) -> str:
    if number not in _DTYPE_NAMES:
        raise EvaluationError(f"{number} is not the value of a dtype in ge::DataType")
    return _DTYPE_NAMES[number]


def _dtype_number(name: str) -> int:
    return _DTYPE_NUMBERS[name]


def _format_number(name: str) -> int:
    return _FORMAT_NUMBERS[name]


def _window(size: Value, kernel: Value, stride: Value, dilation: Value, pad_before: Value, pad_after: Value) -> Value:
    if (stride <= 0) is True:
        raise EvaluationError(f"the stride of a window must be positive, not {stride}")
    span = _add(_multiply(dilation, _subtract(kernel, 1)), 1)
    padded = _add(_add(size, pad_before), pad_after)
    return _add(_floor_divide(_subtract(padded, span), stride), 1)


def _broadcast_dims(a: Value, b: Value) -> Value:
    """None where they cannot broadcast. An unknown dim beside any dim but 1 gives that dim, as in CANN's own helper."""
    if a == 1 or b == 1:
        return b if a == 1 else a
    equal = are_equal(a, b)
    if equal is True:
        return a
    results = [] if equal is False else [meet(a, b)]
    for one, other in ((b, a), (a, b)):
        is_one = are_equal(one, 1)
        if is_one is True:
            return other
        results += [] if is_one is False else [other]
    return functools.reduce(join, results) if results else None


def _broadcast_pair(left: Value, right: Value) -> Value:
    if left is UNKNOWN or right is UNKNOWN:
        return UNKNOWN
    dims = []
    for axis in range(-max(len(left), len(right)), 0):
        dims.append(_broadcast_dims(*(shape[axis] if -axis <= len(shape) else 1 for shape in (left, right))))
        if dims[-1] is None:
            raise EvaluationError(f"shapes {list(left)} and {list(right)} cannot broadcast")
    return tuple(dims)


def _broadcast(shapes: Value) -> Value:
    return functools.reduce(_broadcast_pair, shapes, ())


def _reduce(shape: Value, axes: Value, keep_dims: Value, domain: type[Dim] | None = None) -> Value:
    if shape is UNKNOWN:
        return UNKNOWN
    if keep_dims is UNKNOWN:
        return join(_reduce(shape, axes, True, domain), _reduce(shape, axes, False, domain), domain)
    known = [] if axes is UNKNOWN else [axis for axis in axes if not isinstance(axis, Dim)]
    certain = axes is not UNKNOWN and len(known) == len(axes)
    reduced = {_wrap(axis, len(shape)) for axis in known if shape or axis != 0}
    if keep_dims:
        return tuple(1 if i in reduced else dim if certain else join(dim, 1, domain) for i, dim in enumerate(shape))
    kept = tuple(dim for axis, dim in enumerate(shape) if axis not in reduced)
    if certain or not kept:
        return kept
    # An unknown axis may repeat another, so the rank is known only where exactly one dim must go.
    if axes is not UNKNOWN and (len(axes) == 1 or len(shape) == 1):
        return join(kept[:-1], kept[1:], domain)
    return UNKNOWN


def _bounded(shape: Value, most: Value, domain: type[Dim] | None = None) -> Value:
    """A dim, a shape or a tuple of shapes, where `most` is its `max_shape`."""
    if not isinstance(most, tuple):
        if isinstance(shape, tuple) or most is UNKNOWN:
            return shape
        if (most < shape) is True or (most < 0) is True:
            raise EvaluationError(f"its `max_shape` has the dim {most}, which is too small")
        return meet(shape, join(0, most, domain))
    shape = (UNKNOWN,) * len(most) if shape is UNKNOWN else shape
    if len(shape) != len(most):
        raise EvaluationError(f"it has {len(shape)} items, but its `max_shape` has {len(most)}")
    return tuple(_bounded(item, most[i], domain) for i, item in enumerate(shape))


def _in_numpy(name: str, *numbers: Value) -> Value:
    numpy = importlib.import_module("numpy")
    with numpy.errstate(all="ignore"):
        return getattr(numpy, name)(*numbers).item()


def _in_c(c_name: str, name: str, *numbers: float) -> Value:
    """By C's library, as in tiling. Python lacks some of its functions, and raises for NaN and infinity."""
    try:
        return getattr(math, c_name)(*numbers)
    except (AttributeError, OverflowError, ValueError):
        return _in_numpy(name, *numbers)


def _number_power(base: Value, exponent: Value) -> Value:
    """NumPy would wrap 10 ** 30 to an int64."""
    if isinstance(base, float) or isinstance(exponent, float):
        return _in_c("pow", "power", base, exponent)
    if exponent < 0 or not INT_MIN <= base ** min(exponent, 64) <= INT_MAX:
        raise EvaluationError(f"{base} ** {exponent} is no 64-bit integer; write the base as a float, {base}.0")
    return base**exponent


def _of_ints(*names: str) -> tuple[tuple[Parameter, ...], Type]:
    return tuple(Parameter(name, "int") for name in names), INT


_on_unknowns = partial(RuleFunction, takes_unknowns=True)
_REDUCED = (Parameter("shape", "ints"), Parameter("axes", "int or ints"), Parameter("keep_dims", "bool"))

_OF_RULES = {
    "add": _on_unknowns(_add, "+"),
    "subtract": _on_unknowns(_subtract, "-"),
    "multiply": _on_unknowns(_multiply, "*"),
    "divide": _on_unknowns(_divide, "/"),
    "floor_divide": _on_unknowns(_floor_divide, "FloorDiv"),
    "remainder": _on_unknowns(_remainder, "Mod"),
    "negative": _on_unknowns(_negative, "-"),
    "abs": _on_unknowns(_abs, "Abs"),
    "equal": _on_unknowns(_equal, "==", "=="),
    "not_equal": _on_unknowns(lambda a, b: negated(_equal(a, b)), "!=", "!="),
    "less": _ordering(operator.lt, "<"),
    "less_equal": _ordering(operator.le, "<="),
    "greater": _ordering(operator.gt, ">"),
    "greater_equal": _ordering(operator.ge, ">="),
    "not": RuleFunction(operator.not_, "!", "not"),
    "in": _on_unknowns(_contains, "In", "in"),
    "concat": RuleFunction(_concat, "+"),
    "repeat": RuleFunction(_repeat, "Repeat"),
    "index": RuleFunction(_index, "At", "[]"),
    "slice": RuleFunction(_slice, "Slice", "[:]", cpp_defaults=(INT_MAX, 1)),
    "len": RuleFunction(len, "Len<Int>", "len"),
    "min": RuleFunction(partial(_extreme, "min", smaller), "Min", "min"),
    "max": RuleFunction(partial(_extreme, "max", larger), "Max", "max"),
    "sum": RuleFunction(_sum, "Sum"),
    "prod": RuleFunction(_prod, "Prod"),
    "range": RuleFunction(_range, "Range<Int>", cpp_defaults=(1,)),
    "broadcast": RuleFunction(_broadcast, "Broadcast"),
    "reduce": _on_unknowns(_reduce, "Reduce", signature=(_REDUCED, INTS), takes_domain=True),
    "cut": _on_unknowns(moves.cut, "CutShape"),
    "reshaped": RuleFunction(moves.reshaped, "ReshapedShape"),
    "expanded": RuleFunction(moves.expanded, "ExpandedShape"),
    "joined": RuleFunction(moves.joined, "JoinedShape"),
    "bounded": _on_unknowns(_bounded, "Bounded", takes_domain=True),
    "wrap": _on_unknowns(_wrap, "Wrap<Int>", signature=_of_ints("axis", "rank")),
    "ceil_div": _on_unknowns(_ceil_div, "CeilDiv", signature=_of_ints("a", "b")),
    "window": _on_unknowns(
        _window, "Window<Int>", signature=_of_ints("size", "kernel", "stride", "dilation", "pad_before", "pad_after")
    ),
    "bool_to_int": _on_unknowns(lambda a, domain: choose(a, 1, 0, domain), "ToInt<Int>", "int", takes_domain=True),
    "int_to_float": RuleFunction(float, "ToFloat", "float"),
    "int_to_dtype": RuleFunction(_to_dtype, "ToDtype"),
    "dtype_to_int": RuleFunction(_dtype_number, ""),
    "format_to_int": RuleFunction(_format_number, ""),
}


def on_numbers(name: str) -> str:
    """The operation that computes a value function of plain numbers as NumPy does."""
    return f"np.{name}" if name in _OF_RULES else name


def _of_value_function(name: str, element: Element) -> RuleFunction | None:
    if isinstance(element.on_numbers, str):
        return RuleFunction(_number_power if name == "power" else partial(_in_numpy, name), element.on_numbers)
    if element.floats is None or element.floats.form != "math" or name in _OF_RULES:
        return None
    in_c = element.floats.text
    # Python's own roundings give ints.
    evaluate = partial(_in_c, in_c, name) if element.promotion == "float" else partial(_in_numpy, name)
    return RuleFunction(evaluate, f"Math<std::{in_c}>")


OPERATIONS: dict[str, RuleFunction] = _OF_RULES | {
    on_numbers(name): found
    for name, function in VALUE_FUNCTIONS.items()
    if function.element and (found := _of_value_function(name, function.element))
}
"""By `Operation.function`. `slice` always has its start, stop and step; `broadcast`, `min` and `max` take one tuple."""
