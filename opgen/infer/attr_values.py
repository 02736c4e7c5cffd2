"""Reads the attrs of a call as the types that the spec declares."""

from collections.abc import Mapping
from typing import Any

from opgen.cann.attrs import ATTR_TYPES
from opgen.cann.dtypes import DTYPE_BY_VALUE
from opgen.cann.floats import to_float32
from opgen.diagnostics import did_you_mean, listing
from opgen.infer.calls import CallError, dtype_named
from opgen.rules.limits import INT_MAX, INT_MIN
from opgen.spec.model import Attr, AttrValue, Operator


class _WrongType(Exception):
    pass


def _is_int64(given: Any) -> bool:
    return type(given) is int and INT_MIN <= given <= INT_MAX


def _as_dtype(given: Any) -> str:
    if type(given) is int and given in DTYPE_BY_VALUE:
        return DTYPE_BY_VALUE[given].name
    try:
        return dtype_named(given)
    except CallError:
        raise _WrongType from None


def _read(type_name: str, given: Any) -> AttrValue:
    # NumPy's scalars and arrays become Python's. Its scalar classes, which name dtypes, have the method too.
    plain = given.tolist() if hasattr(given, "tolist") and not isinstance(given, type) else given
    element = ATTR_TYPES[type_name].element
    if element and isinstance(plain, list | tuple):
        return tuple(_read(element, item) for item in plain)
    if type_name == "int" and _is_int64(plain):
        return int(plain)
    if type_name == "float" and (type(plain) is float or _is_int64(plain)):
        return to_float32(plain)
    if (type_name == "bool" and isinstance(plain, bool)) or (type_name == "string" and isinstance(plain, str)):
        return plain
    if type_name == "dtype":
        return _as_dtype(plain)
    if type_name == "tensor":
        # No rule can read one, so only a reference ever sees it.
        return tuple(plain) if isinstance(plain, list) else plain
    raise _WrongType


_WANTED = {"int": "a 64-bit int", "dtype": "a dtype's name or GE's number for it"}


def _value_of(attr: Attr, given: Any) -> AttrValue:
    try:
        value = _read(attr.type, given)
    except _WrongType:
        wanted = _WANTED.get(attr.type, f"a {attr.type}")
        raise CallError(f"attr `{attr.name}` is {given!r}, but must be {wanted}", attr.position) from None
    if attr.choices:
        allowed = [_read(ATTR_TYPES[attr.type].element or attr.type, choice) for choice in attr.choices]
        if not all(item in allowed for item in (value if isinstance(value, tuple) else (value,))):
            choices = listing(map(repr, attr.choices))
            raise CallError(f"attr `{attr.name}` is {given!r}, but allows only {choices}", attr.position)
    return value


def attr_named(op: Operator, name: str) -> Attr:
    for attr in op.attrs:
        if attr.name == name:
            return attr
    hint = did_you_mean(str(name), [attr.name for attr in op.attrs])
    raise CallError(f"{op.op} has no attr `{name}`; {hint}", op.position)


def read_attrs(op: Operator, given: Mapping[str, Any]) -> dict[str, AttrValue]:
    """Every attr's value: floats rounded to float32, as CANN holds them, and dtypes by name."""
    stated = {name: _value_of(attr_named(op, name), value) for name, value in given.items()}
    values = {}
    for attr in op.attrs:
        if attr.name in stated:
            values[attr.name] = stated[attr.name]
        elif attr.when_absent is None:
            raise CallError(f"attr `{attr.name}` ({attr.type}) is required, but was not given", attr.position)
        else:
            values[attr.name] = attr.when_absent if attr.type == "tensor" else _read(attr.type, attr.when_absent)
    return values
