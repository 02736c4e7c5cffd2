"""The operators of TensorFlow and ONNX that GE's parsers turn into this one. CANN calls each an origin."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from opgen.diagnostics import Position
from opgen.spec.model.attrs import Attr, AttrValue
from opgen.spec.model.ports import Port

ONNX_DOMAIN = "ai.onnx"
_USUAL_COUNT = "N"

Defaults = Mapping[str, "AttrValue | None"]
"""Our attrs' values where a node does not give them. None refuses such a node."""


class Taken(NamedTuple):
    attr: Attr
    source: str
    """The name of the node's attr. Empty where ours always gets `default`."""
    required: bool = False
    """Whether a node without it is refused."""
    default: "AttrValue | None" = None
    """The value for a node without it, where that is not left to the prototype."""


@dataclass(frozen=True)
class TensorFlowOrigins:
    ops: tuple[str, ...]
    attrs: Mapping[str, str | None]
    """TensorFlow's name for an attr, or None for one that is not read from the node. For a dynamic port, the name of
    the attr which counts its tensors."""
    position: Position = field(compare=False, repr=False)
    defaults: Defaults = field(default_factory=dict)
    formats: Mapping[str, str] = field(default_factory=dict)
    """By port."""

    def count_of(self, port: Port) -> str:
        return self.attrs.get(port.name) or _USUAL_COUNT

    def sources(self, attrs: Iterable[Attr], ports: Iterable[Port]) -> dict[str, str]:
        """TensorFlow's name for each attr that is read, and for the count of each dynamic port, defaults included."""
        counts = {port.name: self.count_of(port) for port in ports if port.kind == "dynamic"}
        return {attr.name: source for attr in attrs if (source := self.attrs.get(attr.name, attr.name))} | counts

    def taken(self, attrs: Iterable[Attr]) -> Iterator[Taken]:
        """The attrs that a plugin must set itself. GE copies the others from the node, under their own names."""
        for attr in attrs:
            source = self.attrs.get(attr.name, attr.name)
            if source is None:
                yield Taken(attr, "", default=self.defaults.get(attr.name, attr.when_absent))
            elif attr.name in self.defaults:
                yield Taken(attr, source, self.defaults[attr.name] is None, self.defaults[attr.name])
            elif source != attr.name:
                yield Taken(attr, source, attr.required)


@dataclass(frozen=True)
class OnnxOrigin:
    op: str
    domain: str
    opsets: range
    attrs: Mapping[str, str | None]
    """ONNX's name for an attr, or None for one that is not read from the node."""
    position: Position = field(compare=False, repr=False)
    defaults: Defaults = field(default_factory=dict)

    def type_in(self, opset: int) -> str:
        """What GE's parser looks up, letter for letter."""
        return f"{self.domain}::{opset}::{self.op}"

    @property
    def span(self) -> str:
        first, last = self.opsets[0], self.opsets[-1]
        return f"opset {first}" if first == last else f"opsets {first} to {last}"


@dataclass(frozen=True)
class Frameworks:
    tensorflow: TensorFlowOrigins | None = None
    onnx: tuple[OnnxOrigin, ...] = ()
