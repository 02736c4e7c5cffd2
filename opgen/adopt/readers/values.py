"""Turns what a C++ expression gave into the value that CANN stores for an attr of some type."""

from typing import Any

from opgen.adopt.readers.cpp.values import Braced, NotUnderstood, UnknownEnumerator
from opgen.adopt.readers.records import Value
from opgen.cann.attrs import ATTR_TYPES
from opgen.cann.dtypes import DTYPE_BY_VALUE, DTYPES
from opgen.cann.floats import to_float32
from opgen.spec.model.attrs import zero_of


def attr_value(attr_type: str, value: Any) -> Value:
    """Converts as C++ does. Raises Unsupported where it would not compile."""
    element = ATTR_TYPES[attr_type].element
    match attr_type, value:
        case _, Braced([list() as only]) if element and not isinstance(only, Braced) and element != "list_int":
            return attr_value(attr_type, only)
        case _, list() if element:
            return tuple(attr_value(element, item) for item in value)
        case _, Braced([]):
            return zero_of(attr_type)
        case _, Braced([only]):
            return attr_value(attr_type, only)
        case "int", int() | float() if abs(value) < 2**64:
            return DTYPES["int64"].wrapped(int(value))
        case "float", int() | float():
            return to_float32(value)
        case "bool", int() | float():
            return bool(value)
        case ("string", str()) | ("dtype", UnknownEnumerator()):
            return str(value)
        case "dtype", int() if value in DTYPE_BY_VALUE:
            return DTYPE_BY_VALUE[value].name
    raise NotUnderstood(f"the default is not of type {attr_type}")
