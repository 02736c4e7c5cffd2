"""Floats as CANN stores them in attrs and tiling data, which is in 32 bits."""

import math
from array import array

_MOST_DIGITS = 9


def to_float32(number: float) -> float:
    return array("f", [number])[0]


def to_narrow_float(number: float, dtype: str) -> float:
    """The float32 of the number, rounded to float16 or bfloat16 with ties to even."""
    digits, least, most = (11, -13, 16) if dtype == "float16" else (8, -125, 128)
    if not math.isfinite(number := to_float32(number)):
        return number
    step = 2.0 ** (max(math.frexp(number)[1], least) - digits)
    rounded = abs(round(number / step) * step)
    return math.copysign(math.inf if rounded >= 2.0**most else rounded, number)


def shortest_float32(number: float) -> float:
    """The number with the fewest digits that gives the same float32. `number` must not be NaN."""
    rounded = (float(f"{number:.{digits}g}") for digits in range(1, _MOST_DIGITS + 1))
    return next(each for each in rounded if to_float32(each) == to_float32(number))
