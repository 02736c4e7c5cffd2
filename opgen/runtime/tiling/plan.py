"""What tiling must do for one SoC: which split it makes, and which fields it hands to the kernel."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from opgen.spec.model import Row

if TYPE_CHECKING:
    from opgen.rules import Rule


@dataclass(frozen=True)
class KernelField:
    """A field of the tiling data that a generated kernel reads. It stays zero when the output is empty."""

    name: str
    dtype: str
    value: "Rule"
    length: int | None = None
    doc: str = ""


@dataclass(frozen=True)
class KernelNeeds:
    """What a generated device kernel asks of tiling."""

    fields: tuple[KernelField, ...] = ()
    threads: int = 0
    """The threads in a block of a SIMT kernel; 0 for a vector kernel."""
    ub_bits: Callable[[Row], int] | None = None
    """For a vector kernel, the UB that one element of a tile takes in all its buffers."""
    ub_reserved: int = 0
    """Bytes of UB that tiling leaves alone: scratch for a vector kernel, the data cache for a SIMT kernel."""
