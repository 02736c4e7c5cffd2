"""An attr's value as the declarations spell it. Only `REG_OP` has a dtype type: the others hold GE's enum value."""

import math

from opgen.cann.attrs import ATTR_TYPES, PRIVATE_TYPES
from opgen.cann.dtypes import DTYPES
from opgen.codegen.comments import WIDTH
from opgen.codegen.cpp import bool_literal, fill, float_literal, int_literal, string_literal
from opgen.spec.model import AttrValue, Operator

_NARROWEST_STRING = 20


def cpp_value(attr_type: str, value: AttrValue, namespace: str = "") -> str:
    """An initialiser. `namespace` goes before a dtype's enumerator."""
    if isinstance(value, tuple):
        return "{" + ", ".join(_cpp_items(attr_type, value, namespace)) + "}"
    if attr_type == "dtype":
        return namespace + DTYPES[str(value)].enum
    if attr_type == "float":
        return float_literal(float(value))
    if attr_type == "bool":
        return bool_literal(bool(value))
    if attr_type == "int":
        return int_literal(int(value))
    return string_literal(str(value))


def _cpp_items(attr_type: str, values: tuple[AttrValue, ...], namespace: str) -> list[str]:
    element = ATTR_TYPES[attr_type].element
    assert element is not None
    return [cpp_value(element, item, namespace) for item in values]


def _wrapped_string(opening: str, text: str, closing: str) -> str:
    room = max(WIDTH - len(opening) - len(closing), _NARROWEST_STRING)
    pieces = [""]
    for char in text:
        if len(string_literal(pieces[-1] + char)) > room:
            pieces.append("")
        pieces[-1] += char
    return opening + f"\n{' ' * len(opening)}".join(map(string_literal, pieces)) + closing


def cpp_call(opening: str, attr_type: str, value: AttrValue, closing: str, namespace: str = "") -> str:
    """The value between `opening` and `closing`, with a long list or string wrapped."""
    if attr_type == "string":
        return _wrapped_string(opening, str(value), closing)
    if isinstance(value, tuple):
        return fill(opening + "{", _cpp_items(attr_type, value, namespace), "}" + closing)
    return opening + cpp_value(attr_type, value, namespace) + closing


def private_attr_lines(op: Operator) -> list[str]:
    """For the registration of inference. The type of a default picks the overload, and a plain `0` would fit three."""
    lines = []
    for attr in (attr for attr in op.attrs if attr.private):
        assert attr.default is not None
        opening, closing = f"    .PrivateAttr({string_literal(attr.name)}, ", ")"
        if attr.type == "int":
            opening, closing = f"{opening}int64_t{{", "})"
        elif isinstance(attr.default, tuple):
            opening += PRIVATE_TYPES[attr.type]
        lines += cpp_call(opening, attr.type, attr.default, closing).split("\n")
    return lines


def needs_cmath(value: "AttrValue | None") -> bool:
    if isinstance(value, tuple):
        return any(map(needs_cmath, value))
    return isinstance(value, float) and not math.isfinite(value)


def plain_value(attr_type: str, value: AttrValue) -> AttrValue:
    """The value with each dtype as its number."""
    if isinstance(value, tuple):
        return tuple(plain_value(ATTR_TYPES[attr_type].element or attr_type, item) for item in value)
    return DTYPES[str(value)].value if attr_type == "dtype" else value
