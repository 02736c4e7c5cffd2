"""What a spec says about tiling: the data handed to the kernel, the key that selects it, and the workspace."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal

from opgen.cann.dtypes import DTYPES
from opgen.cann.formats import FORMATS
from opgen.cann.tiling_structs import TILING_STRUCTS
from opgen.diagnostics import Position

if TYPE_CHECKING:
    from opgen.rules import Rule
    from opgen.spec.model.ports import Port

KeyValue = int | str
"""An integer for a uint or a bool, a name for a dtype or a format."""

FIELD_DTYPES = ("int64", "uint64", "int32", "uint32", "int16", "uint16", "int8", "uint8", "float32")

TILE_FIELD = "ubFactor"
SPLIT_FIELDS = {
    "totalNum": "The elements that the cores share.",
    "usedCoreNum": "The cores that get any.",
    "blockFactor": "The elements of each core but the last. Core i starts at i * blockFactor.",
    "tailBlockFactor": "The elements of the last core.",
    TILE_FIELD: "The elements that each UB buffer holds. A core's last tile may have fewer.",
}
"""The int64 fields that open every tiling struct, with their meaning."""


@dataclass(frozen=True)
class TilingField:
    name: str
    dtype: str
    """One of `FIELD_DTYPES`, or a key of `TILING_STRUCTS`."""
    length: int | None
    """For an array."""
    value: "Rule | None"
    """None leaves the field to the starter."""
    doc: str
    position: Position = field(compare=False, repr=False)

    @property
    def is_struct(self) -> bool:
        return self.dtype in TILING_STRUCTS


@dataclass(frozen=True)
class KeyArgument:
    """One template argument of the kernel."""

    name: str
    type: Literal["uint", "bool", "dtype", "format"]
    bits: int
    values: tuple[KeyValue, ...]
    """Empty for a port's dtype that the spec leaves to the rows."""
    value: "Rule | None"
    """It gives an integer, for a dtype or format GE's. None leaves the choice to the starter."""
    doc: str
    position: Position = field(compare=False, repr=False)
    dtype_of: tuple[str, str] | None = None
    """The side and name of a port, where this is a dtype argument whose rule is just that port's dtype."""

    def port_among(self, ports: "Iterable[Port]") -> "Port | None":
        """The one that `dtype_of` names."""
        return next((port for port in ports if self.dtype_of == (port.side, port.name)), None)

    def number(self, value: KeyValue) -> int:
        """What the argument's rule gives for one of its values."""
        if isinstance(value, int):
            return value
        return DTYPES[value].value if self.type == "dtype" else FORMATS[value]


KeyChoice = Mapping[str, tuple[KeyValue, ...]]
"""Values by the name of their key argument. It stands for their product, with all the values of those left out."""


@dataclass(frozen=True)
class Tiling:
    data: tuple[TilingField, ...] = ()
    key: tuple[KeyArgument, ...] = ()
    workspace: "Rule | None" = None
    """Bytes that the kernel needs beyond the system's own workspace."""
    select: tuple[KeyChoice, ...] = ()
    """The keys that a kernel is compiled for. Empty selects every one."""
    split: Literal["elementwise", "custom"] | None = None
    """None leaves it to what the spec's values show."""
    ub_scratch: int = 0
    """Bytes of UB that one element of a tile takes beyond the buffers that opgen counts."""
    schedule: Literal["normal", "batch"] = "normal"
    """With `batch` the runtime starts all blocks together, which `SyncAll` needs."""
