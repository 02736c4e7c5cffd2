"""The `attrs` of a spec, from a def's attrs and what the prototype adds: prose, and which integers are dtypes."""

import math

from opgen.adopt.readers.private_attrs import PrivateAttr
from opgen.adopt.readers.records import DefAttr, Proto, ProtoAttr, Value
from opgen.cann.attrs import ATTR_TYPES
from opgen.cann.dtypes import DTYPE_BY_VALUE
from opgen.cann.floats import shortest_float32
from opgen.spec.model.attrs import zero_of
from opgen.spec.write import Document


def shortest(value: Value) -> Value:
    if isinstance(value, tuple):
        return tuple(map(shortest, value))
    return shortest_float32(value) if isinstance(value, float) and math.isfinite(value) else value


def as_dtypes(value: Value) -> "Value | None":
    """GE's enum values as names; None if one is not a dtype."""
    if isinstance(value, tuple):
        names = tuple(name for item in value if (name := as_dtypes(item)) is not None)
        return names if len(names) == len(value) else None
    return DTYPE_BY_VALUE[value].name if type(value) is int and value in DTYPE_BY_VALUE else None


def _typed(attr: DefAttr, twin: ProtoAttr | None) -> "tuple[str, Value | None]":
    """The attr's type and default. A def declares a dtype as an integer, so the prototype's `twin` decides."""
    default = attr.default if attr.default_written else None
    # A required attr that states no default holds the zero all the same.
    if attr.required and default == zero_of(attr.type):
        default = None
    if twin and twin.type != attr.type == ATTR_TYPES[twin.type].op_info:
        named = None if default is None else as_dtypes(default)
        if default is None or named is not None:
            return twin.type, named
    return attr.type, default


def _twins(attrs: tuple[DefAttr, ...], declared: tuple[ProtoAttr, ...]) -> dict[str, ProtoAttr]:
    """The prototype's attr of the same name, or else the one in the same place, if it is of the same type."""
    names = {attr.name for attr in attrs}
    by_place = {
        attr.name: twin
        for attr, twin in zip(attrs, declared, strict=False)
        if twin.name not in names and twin.type in ATTR_TYPES and ATTR_TYPES[twin.type].op_info == attr.type
    }
    return by_place | {twin.name: twin for twin in declared if twin.type in ATTR_TYPES}


def attrs_section(attrs: tuple[DefAttr, ...], proto: Proto | None) -> Document:
    twins = _twins(attrs, proto.attrs) if proto else {}
    section: Document = {}
    for attr in attrs:
        twin = twins.get(attr.name)
        attr_type, default = _typed(attr, twin)
        entry: Document = {"type": attr_type}
        if default is not None:
            entry["default"] = shortest(default)
        if attr.required != (default is None):
            entry["required"] = attr.required
        if attr.version:
            entry["since"] = attr.version
        if doc := (twin.doc if twin else "") or attr.comment:
            entry["doc"] = doc
        section[attr.name] = entry
    return section


def private_attr_entry(attr: PrivateAttr) -> Document:
    return {"type": attr.type, "default": shortest(attr.default), "private": True}
