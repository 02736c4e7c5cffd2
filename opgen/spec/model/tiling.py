"""What a spec says about tiling: the data handed to the kernel, the key that selects it, and the workspace."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal

from opgen.diagnostics import Position

if TYPE_CHECKING:
    from opgen.rules import Rule


@dataclass(frozen=True)
class TilingField:
    name: str
    dtype: str
    length: int | None
    """For an array."""
    value: "Rule | None"
    """None leaves the field to the starter."""
    doc: str
    position: Position = field(compare=False, repr=False)


@dataclass(frozen=True)
class KeyArgument:
    """One template argument of the kernel."""

    name: str
    type: Literal["uint", "bool", "dtype", "format"]
    bits: int
    values: tuple[int, ...] | tuple[str, ...]
    """Integers for `uint` and `bool`, names for `dtype` and `format`."""
    value: "Rule | None"
    """None leaves the choice to the starter."""
    doc: str
    position: Position = field(compare=False, repr=False)


@dataclass(frozen=True)
class Tiling:
    data: tuple[TilingField, ...] = ()
    key: tuple[KeyArgument, ...] = ()
    workspace: "Rule | None" = None
    """Bytes that the kernel needs beyond the system's own workspace."""
