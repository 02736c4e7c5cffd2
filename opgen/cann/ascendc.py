"""The Ascend C calls that generated kernels make, and the dtypes that CANN's API reference gives them on each SoC.

A dtype is listed only where opgen has a use for it. A SoC that is missing here gets a starter: the older ones have no
DataCopyPad, and the reference does not cover the rest.
"""

from collections.abc import Mapping
from typing import NamedTuple

from opgen.cann.socs import current_name

DEVICE_TYPES = {
    "bool": "bool",
    "float16": "half",
    "bfloat16": "bfloat16_t",
    "float32": "float",
    "double": "double",
    "complex32": "complex32",
    "complex64": "complex64",
    "hifloat8": "hifloat8_t",
    "float8_e5m2": "fp8_e5m2_t",
    "float8_e4m3fn": "fp8_e4m3fn_t",
    "float8_e8m0": "fp8_e8m0_t",
    **{f"{sign}int{bits}": f"{sign}int{bits}_t" for sign in ("", "u") for bits in (8, 16, 32, 64)},
}
"""What the build defines `DTYPE_<PORT>` as, for the dtypes that take whole bytes."""

BYTE_FLOATS = ("hifloat8", "float8_e5m2", "float8_e4m3fn", "float8_e8m0")

KEY_DTYPES = (frozenset(DEVICE_TYPES) - {"float8_e8m0"}) | {"int4", "int2", "uint1", "float4_e2m1", "float4_e1m2"}
"""The dtypes that the kernel compiler can turn into a template argument."""

SELECT_RESERVE = 8 * 1024
"""Bytes of UB that Select uses on its own account on NPU architecture 2201."""

SUBNORMAL_ALGORITHMS = {
    "Div": "PRECISION_0ULP_FTZ_FALSE",
    "Exp": "PRECISION_1ULP_FTZ_FALSE",
    "Ln": "PRECISION_1ULP_FTZ_FALSE",
    "Sqrt": "PRECISION_1ULP_FTZ_FALSE",
}
"""On NPU architecture 3510 these calls take a subnormal number for zero, unless they are given this algorithm.

Sqrt has a more exact one, which gives 0 for the largest floats.
"""

WORK_BYTES = {"Tanh": 4, "Erf": 12}
"""The temporary bytes per float32 element with which a high-level call needs only one pass."""


class Instructions(NamedTuple):
    npu_arch: int
    """The value of `__NPU_ARCH__`."""
    has_simt: bool
    calls: Mapping[str, tuple[str, ...]]
    """The dtypes of each vector call, in its form that takes a count."""
    casts: frozenset[tuple[str, str, str]]
    """Source, destination and `RoundMode`. Casts that narrow an integer saturate, so they are left out."""


def _calls(*groups: tuple[str, tuple[str, ...]]) -> dict[str, tuple[str, ...]]:
    return {name: dtypes for names, dtypes in groups for name in names.split()}


def _casts(mode: str, pairs: str) -> set[tuple[str, str, str]]:
    return {(*pair.partition(">")[::2], mode) for pair in pairs.split()}


_FLOAT = ("float32",)
_COMMON = ("int16", "int32", "float32")
_INTEGERS = ("int8", "uint8", "int16", "uint16", "int32", "uint32", "int64", "uint64")
_COPIED = (*_INTEGERS, "float16", "bfloat16", "float32", "double")
_WIDE = ("int16", "int32", "int64", "uint64", "float32")

_COMMON_CASTS = {
    *_casts("CAST_NONE", "int8>float16 uint8>float16 int16>float32 int32>int64 float16>float32 bfloat16>float32"),
    *_casts("CAST_RINT", "int32>float32 int64>float32 float32>float16 float32>bfloat16 float32>float32"),
    *_casts("CAST_TRUNC", "float32>int16 float32>int32 float32>int64 float32>float16 float16>int8 float16>uint8"),
    *((*_FLOAT, *_FLOAT, mode) for mode in ("CAST_FLOOR", "CAST_CEIL", "CAST_TRUNC")),
}

_2201 = Instructions(
    npu_arch=2201,
    has_simt=False,
    calls=_calls(
        ("DataCopyPad DataCopy", _COPIED),
        ("Add Sub Mul Max Min Adds Muls Maxs Mins", _COMMON),
        ("Div Exp Ln Sqrt Abs Tanh Erf Compare Select", _FLOAT),
        ("And Or Not", ("uint16",)),
        ("Duplicate", (*_COMMON, "uint16", "uint32")),
    ),
    casts=frozenset(_COMMON_CASTS),
)

_3510 = Instructions(
    npu_arch=3510,
    has_simt=True,
    calls=_calls(
        ("DataCopyPad", (*_COPIED, "complex32", "complex64")),
        ("DataCopy", (*_COPIED, "complex32", "complex64", *BYTE_FLOATS)),
        ("Add Sub Max Min Compare Select Duplicate", (*_INTEGERS, *_FLOAT)),
        ("Mul", (*_WIDE, "uint16", "uint32")),
        ("Adds Maxs Mins", (*_WIDE, "int8", "uint8")),
        ("Muls", _WIDE),
        ("Abs", (*_COMMON, "int8", "int64")),
        ("Div Exp Ln Sqrt Tanh Erf", _FLOAT),
        ("And Or Not", _INTEGERS),
    ),
    casts=frozenset(
        _COMMON_CASTS | _casts("CAST_NONE", "int8>int16 int8>int32 int16>int32 uint8>uint16 uint8>uint32 uint16>uint32")
    ),
)

INSTRUCTIONS = {"ascend910b": _2201, "ascend910_93": _2201, "ascend950": _3510}


def instructions_of(soc: str) -> Instructions | None:
    return INSTRUCTIONS.get(current_name(soc))
