"""How the attrs of an ONNX node become those of the operator. The plugin, `import` and ONNX's cases all follow this."""

from collections.abc import Iterator, Mapping
from itertools import groupby
from typing import NamedTuple

from opgen.cann.attrs import ATTR_TYPES
from opgen.cann.floats import to_float32
from opgen.spec.model import Attr, AttrValue, Operator
from opgen.spec.model.frameworks import Defaults, OnnxOrigin, Taken
from opgen.spec.onnx.operators import DTYPE_BY_NUMBER, OnnxAttr, signature, signatures

GIVEN_BY = {
    "int": ("int",),
    "bool": ("int",),
    "dtype": ("int",),
    "float": ("float",),
    "string": ("string",),
    "list_int": ("ints", "int"),
    "list_bool": ("ints",),
    "list_float": ("floats", "float"),
    "list_string": ("strings",),
}
"""For each attr type that ONNX can give, the types of ONNX that do. A lone number is a list of one."""


class Conversion(NamedTuple):
    taken: tuple[Taken, ...]
    fixed: Mapping[str, "AttrValue | None"]
    """ONNX's attrs that the operator lacks, with their defaults. A node that gives one another value is refused."""


def converted(attr_type: str, value: AttrValue) -> "AttrValue | None":
    """An ONNX attr's value as one of that type. None for a dtype that CANN lacks."""
    if element := ATTR_TYPES[attr_type].element:
        items = (converted(element, item) for item in (value if isinstance(value, tuple) else (value,)))
        return tuple(item for item in items if item is not None)
    if attr_type == "dtype":
        return DTYPE_BY_NUMBER.get(value) if isinstance(value, int) else None
    return bool(value) if attr_type == "bool" else value


def as_stored(value: "AttrValue | None") -> "AttrValue | None":
    """The value with its floats rounded to 32 bits, as both ONNX and CANN store them."""
    if isinstance(value, tuple):
        return tuple(to_float32(item) if isinstance(item, float) else item for item in value)
    return to_float32(value) if isinstance(value, float) else value


def sources(op: Operator, origin: OnnxOrigin) -> Iterator[tuple[Attr, str]]:
    """Each attr that is read from a node, with its name there."""
    known = signatures(origin)
    for attr in op.public_attrs:
        if attr.name in origin.attrs:
            if source := origin.attrs[attr.name]:
                yield attr, source
        elif any(attr.name in each.attrs for each in known) if known else attr.type in GIVEN_BY:
            yield attr, attr.name


def _taken(attr: Attr, source: str, theirs: OnnxAttr | None, defaults: Defaults) -> Taken:
    if attr.name in defaults:
        return Taken(attr, source, defaults[attr.name] is None, defaults[attr.name])
    if theirs is None or theirs.default is None:
        return Taken(attr, source, attr.required or bool(theirs and theirs.required))
    default = converted(attr.type, theirs.default)
    return Taken(attr, source, default=None if as_stored(default) == as_stored(attr.when_absent) else default)


def conversion(op: Operator, origin: OnnxOrigin, opset: int) -> Conversion:
    known = signature(origin, opset)
    theirs = known.attrs if known else {}
    constants = {attr: "" for attr in op.public_attrs if attr.name in origin.defaults}
    named = constants | dict(sources(op, origin))
    taken = tuple(
        _taken(attr, named[attr], theirs.get(named[attr]), origin.defaults) for attr in op.public_attrs if attr in named
    )
    read = {each.source for each in taken}
    return Conversion(taken, {name: attr.default for name, attr in theirs.items() if name not in read})


def conversions(op: Operator, origin: OnnxOrigin) -> list[tuple[list[int], Conversion]]:
    """The origin's opsets in runs that share one conversion, each with that conversion."""
    runs = groupby(origin.opsets, lambda opset: conversion(op, origin, opset))
    return [(list(opsets), shared) for shared, opsets in runs]
