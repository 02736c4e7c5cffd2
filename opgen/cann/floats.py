"""Floats as CANN stores them in attrs and tiling data, which is in 32 bits."""

from array import array

_MOST_DIGITS = 9


def to_float32(number: float) -> float:
    return array("f", [number])[0]


def shortest_float32(number: float) -> float:
    """The number with the fewest digits that gives the same float32. `number` must not be NaN."""
    rounded = (float(f"{number:.{digits}g}") for digits in range(1, _MOST_DIGITS + 1))
    return next(each for each in rounded if to_float32(each) == to_float32(number))
