"""The operators of TensorFlow and ONNX that GE's parsers turn into this one. CANN calls each an origin."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from opgen.diagnostics import Position
from opgen.spec.model.attrs import Attr
from opgen.spec.model.ports import Port

ONNX_DOMAIN = "ai.onnx"
_USUAL_COUNT = "N"


@dataclass(frozen=True)
class TensorFlowOrigins:
    ops: tuple[str, ...]
    attrs: Mapping[str, str]
    """TensorFlow's name for an attr or, for a dynamic port, that of the attr which counts its tensors."""
    position: Position = field(compare=False, repr=False)

    def count_of(self, port: Port) -> str:
        return self.attrs.get(port.name, _USUAL_COUNT)

    def sources(self, attrs: Iterable[Attr], ports: Iterable[Port]) -> dict[str, str]:
        """`attrs`, with the entries that go without saying."""
        counts = {port.name: self.count_of(port) for port in ports if port.kind == "dynamic"}
        return {attr.name: self.attrs.get(attr.name, attr.name) for attr in attrs} | counts


@dataclass(frozen=True)
class OnnxOrigin:
    op: str
    domain: str
    opsets: range
    attrs: Mapping[str, str | None]
    """ONNX's name for an attr, or None for one that is not read from the node."""
    position: Position = field(compare=False, repr=False)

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
