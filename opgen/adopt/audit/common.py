"""Views of a def that several checks share."""

from collections.abc import Sequence
from typing import Literal

from opgen.adopt.audit.pairing import Listing
from opgen.adopt.readers.records import Def, DefAttr, DefPort, ProtoAttr, ProtoPort
from opgen.diagnostics import Position

Side = Literal["inputs", "outputs"]
SIDES: tuple[Side, ...] = ("inputs", "outputs")


def listing_of(label: str, items: Sequence[DefPort | DefAttr | ProtoPort | ProtoAttr], whole: Position) -> Listing:
    return Listing(label, [item.name for item in items], lambda index: items[index].position, lambda: whole)


def variants_of(opdef: Def, side: Side, name: str) -> list[DefPort]:
    """A port as each SoC has it. A def without SoCs has it once."""
    return [port for owner in opdef.socs.values() or [opdef] for port in getattr(owner, side) if port.name == name]


def row_text(ports: Sequence[tuple[str, str | None, str | None]]) -> str:
    """Name, dtype and format of each port, with ND left out."""
    return ", ".join(
        f"{name}: {dtype}" + ("" if tensor_format in ("ND", None) else f" {tensor_format}")
        for name, dtype, tensor_format in ports
    )
