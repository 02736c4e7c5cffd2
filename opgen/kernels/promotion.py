"""NumPy's promotion rules, for the dtypes that kernels compute in, without importing NumPy."""

from opgen.cann.dtypes import DTYPES, GROUPS

NARROW_FLOATS = ("float16", "bfloat16")
"""Computed in float32."""

COMPUTED = ("bool", *GROUPS["IntegerDataType"], "float32", "double", "complex64", "complex128")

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
