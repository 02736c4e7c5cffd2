"""NumPy's promotion rules, for the dtypes that kernels compute in, without importing NumPy."""

from opgen.cann.dtypes import DTYPES

NARROW_FLOATS = ("float16", "bfloat16")
"""Computed in float32."""

_INTEGERS = tuple(f"{sign}int{bits}" for sign in ("", "u") for bits in (8, 16, 32, 64))
COMPUTED = ("bool", *_INTEGERS, "float32", "double", "complex64", "complex128")

_RANKS = {"bool": 0, "uint": 1, "int": 1, "float": 2, "complex": 3}


def bits(dtype: str) -> int:
    return DTYPES[dtype].bits or 0


def rank(dtype: str) -> int:
    """Orders bools, integers, floats and complex numbers."""
    return _RANKS[DTYPES[dtype].family]


def inexact(dtype: str) -> str:
    """The float, or complex, dtype that holds every value of `dtype`, as far as one can."""
    if rank(dtype) >= _RANKS["float"]:
        return dtype
    return "float32" if bits(dtype) <= 16 else "double"


def promote(first: str, second: str) -> str:
    low, high = sorted((first, second), key=lambda dtype: (rank(dtype), bits(dtype)))
    if low == "bool" or DTYPES[low].family == DTYPES[high].family:
        return high
    if DTYPES[high].family == "complex":
        return "complex128" if inexact(low) == "double" else high
    if DTYPES[high].family == "float":
        return promote(inexact(low), high)
    signed, unsigned = (low, high) if DTYPES[low].family == "int" else (high, low)
    needed = max(bits(signed), 2 * bits(unsigned))
    return f"int{needed}" if needed <= 64 else "double"


def limits(dtype: str) -> tuple[int, int]:
    """The lowest and the highest number of an integer dtype."""
    size = 1 << bits(dtype)
    lowest = -size // 2 if DTYPES[dtype].family == "int" else 0
    return lowest, lowest + size - 1


def wrapped(number: int, dtype: str) -> int:
    """`number` as the integer dtype stores it."""
    lowest, highest = limits(dtype)
    return (number - lowest) % (highest - lowest + 1) + lowest
