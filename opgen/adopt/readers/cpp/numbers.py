"""C++'s arithmetic types. A plain `int` is C++'s `int` and a plain `float` is its `double`; subclasses are the rest."""

import operator
import re
from collections.abc import Callable
from typing import Any

from opgen.adopt.readers.cpp.values import Enumerator, NotUnderstood
from opgen.cann.floats import to_float32


class Single(float):
    """A `float`."""


class UInt32(int):
    pass


class Int64(int):
    pass


class UInt64(int):
    pass


INTEGERS = {f"int{bits}_t": range(-(2 ** (bits - 1)), 2 ** (bits - 1)) for bits in (8, 16, 32, 64)}
INTEGERS |= {f"uint{bits}_t": range(2**bits) for bits in (8, 16, 32, 64)}
INTEGERS |= {"int": INTEGERS["int32_t"], "size_t": INTEGERS["uint64_t"]}
ENUMS = ("DataType", "Format")

# What two operands are converted to is the later of their types.
_RANKS = ("int", "uint32_t", "int64_t", "uint64_t", "float", "double")
_CLASSES: dict[str, type[int]] = {"uint32_t": UInt32, "int64_t": Int64, "uint64_t": UInt64, "size_t": UInt64}
_NAMES: dict[type, str] = {UInt32: "uint32_t", Int64: "int64_t", UInt64: "uint64_t", Single: "float", float: "double"}
_INTEGER = re.compile(r"(0x[0-9a-f]+|0b[01]+|\d+)([ulz]*)")


def number_as(type_name: str, number: int | float) -> int | float:
    """What a variable of that type holds. A type that is not arithmetic changes nothing."""
    if limits := INTEGERS.get(type_name):
        return _CLASSES.get(type_name, int)((int(number) - limits.start) % (limits.stop - limits.start) + limits.start)
    if type_name in ENUMS and not isinstance(number, Enumerator):
        return Enumerator(int(number), "")
    if type_name == "float":
        return Single(to_float32(number))
    if type_name == "double":
        return float(number)
    return bool(number) if type_name == "bool" else number


def common_type(*numbers: int | float) -> str:
    return max((_NAMES.get(type(number), "int") for number in numbers), key=_RANKS.index)


def number_like(model: Any, value: Any) -> Any:
    """`value`, as a variable of unknown type holds it that held `model` until now."""
    if isinstance(model, Enumerator) or not isinstance(model, int | float) or not isinstance(value, int | float):
        return value
    return number_as("bool" if isinstance(model, bool) else common_type(model), value)


def literal(written: str) -> int | float:
    """The parser takes a sign to be part of the literal, which C++ does not: `-1u` is unsigned."""
    text = written.lower().replace("'", "")
    if text[0] in "+-":
        return unary(text[0], literal(text[1:].strip()))
    integer = _INTEGER.fullmatch(text)
    if integer is None:
        number = float.fromhex(text.rstrip("fl")) if "x" in text else float(text.rstrip("fl"))
        return number_as("float", number) if text.endswith("f") else number
    digits, suffix = integer.groups()
    value = int(digits, 8 if digits[0] == "0" and digits.isdigit() else 0)
    for name in _RANKS[2 if suffix.strip("u") else 0 : 4]:
        if name.startswith("u"):
            may_be = "u" in suffix or digits.startswith("0") or name == "uint64_t"
        else:
            may_be = "u" not in suffix
        if may_be and value in INTEGERS[name]:
            return number_as(name, value)
    raise NotUnderstood("this number does not fit 64 bits")


def _divide(left: Any, right: Any) -> Any:
    if isinstance(left, float):
        return left / right
    return abs(left) // abs(right) * (-1 if (left < 0) != (right < 0) else 1)


COMPARISONS: dict[str, Callable[[Any, Any], Any]] = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
ARITHMETIC: dict[str, Callable[[Any, Any], Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": _divide,
    "%": lambda left, right: left - _divide(left, right) * right,
    "&": operator.and_,
    "|": operator.or_,
    "^": operator.xor,
}
_SHIFTS: dict[str, Callable[[Any, Any], Any]] = {"<<": operator.lshift, ">>": operator.rshift}
_UNARY: dict[str, Callable[[Any], Any]] = {"-": operator.neg, "+": operator.pos, "~": operator.inv}


def unary(symbol: str, number: int | float) -> int | float:
    name = common_type(number)
    return number_as(name, _UNARY[symbol](number_as(name, number)))


def binary(symbol: str, left: int | float, right: int | float) -> int | float:
    if symbol in _SHIFTS:
        name = common_type(left)
        if right not in range(64 if "64" in name else 32):
            raise NotUnderstood("the shift is wider than its operand")
        return number_as(name, _SHIFTS[symbol](left, right))
    name = common_type(left, right)
    left, right = number_as(name, left), number_as(name, right)
    if symbol in COMPARISONS:
        return bool(COMPARISONS[symbol](left, right))
    result = ARITHMETIC[symbol](left, right)
    if name.startswith("int") and result not in INTEGERS[name]:
        raise NotUnderstood(f"the result does not fit {64 if name == 'int64_t' else 32} bits")
    return number_as(name, result)
