"""How many elements a vector kernel works on at a time."""

TILE_ALIGN = 256
"""A tile is a multiple of this many elements: whole 256-byte vectors in any dtype, and whole 32-byte blocks of mask."""


def largest_tile(ub_size: int, bytes_per_element: int) -> int:
    """0 where not even the smallest tile fits."""
    return max(ub_size, 0) // bytes_per_element // TILE_ALIGN * TILE_ALIGN
