"""Divides a flat run of elements among cores, and each core's share into tiles that fit UB.

The support library has the same arithmetic in C++.
"""

from typing import NamedTuple

from opgen.kernels.tiles import TILE_ALIGN

CORE_ALIGN = 512
"""Each core starts at a multiple of this many elements, so that no two cores write to one 512-byte cache line."""


class Split(NamedTuple):
    """Lengths are in elements. All are 0 for an empty tensor; `per_tile` also where the split has no tiles."""

    total: int = 0
    cores: int = 0
    per_core: int = 0
    last_core: int = 0
    per_tile: int = 0


def _ceil_div(dividend: int, divisor: int) -> int:
    return -(-dividend // divisor)


def split_elements(total: int, cores: int, most_per_tile: int = 0) -> Split:
    if total == 0:
        return Split()
    chunks = _ceil_div(total, CORE_ALIGN)
    chunks_per_core = _ceil_div(chunks, cores)
    used = _ceil_div(chunks, chunks_per_core)
    per_core = total if used == 1 else chunks_per_core * CORE_ALIGN
    per_tile = min(most_per_tile, _ceil_div(per_core, TILE_ALIGN) * TILE_ALIGN)
    return Split(total, used, per_core, total - (used - 1) * per_core, per_tile)
