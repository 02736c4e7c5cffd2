"""Reads a node of ONNX as a call of an operator, as the generated plugin would convert it."""

from collections.abc import Sequence
from typing import Any

from opgen.diagnostics.wording import counted
from opgen.spec.model import AttrValue, Port
from opgen.spec.onnx.mapping import Conversion, as_stored, converted


class OutsideSpec(Exception):
    """A node that the spec does not claim to take."""


def _plain(value: Any) -> Any:
    if isinstance(value, list):
        return tuple(map(_plain, value))
    return value.decode(errors="replace") if isinstance(value, bytes) else value


def _is_plain(value: Any) -> bool:
    return all(isinstance(item, int | float | str) for item in (value if isinstance(value, tuple) else (value,)))


def attrs_of(node: Any, how: Conversion) -> dict[str, AttrValue]:
    """The operator's attrs for a node. Raises OutsideSpec."""
    from onnx.helper import get_attribute_value

    given = {attr.name: _plain(get_attribute_value(attr)) for attr in node.attribute}
    read = {taken.source for taken in how.taken}
    for name, value in given.items():
        if name not in read and as_stored(value) != as_stored(how.fixed.get(name)):
            raise OutsideSpec(f"the node sets `{name}`, which the spec has no attr for")
    attrs = {}
    for attr, source, required, default in how.taken:
        if source in given and not _is_plain(given[source]):
            raise OutsideSpec(f"`{source}` is a tensor or a graph, which no attr of a spec can be")
        value = converted(attr.type, given[source]) if source in given else default
        if value is not None:
            attrs[attr.name] = value
        elif source in given:
            raise OutsideSpec(f"`{source}` is a dtype that CANN lacks")
        elif required and not attr.required:
            raise OutsideSpec(f"the node lacks `{source}`, which the spec's `frameworks` asks for")
    return attrs


def places_by_port(ports: Sequence[Port], names: Sequence[str], side: str) -> dict[str, int | tuple[int, ...]]:
    """Where each port's tensors stand among a node's inputs or outputs. An empty name leaves one out.

    They are matched by position, so a dynamic port gets all the rest if it is the last, and otherwise one.
    Raises OutsideSpec.
    """
    present = [place for place, name in enumerate(names) if name]
    places: dict[str, int | tuple[int, ...]] = {}
    for index, port in enumerate(ports):
        if port.kind == "dynamic":
            places[port.name] = tuple(each for each in present if each == index or each > index == len(ports) - 1)
        elif index in present:
            places[port.name] = index
    if present and present[-1] >= len(ports) and not (ports and ports[-1].kind == "dynamic"):
        raise OutsideSpec(f"the node has {counted(len(names), side)}, and the spec {len(ports)}")
    return places
