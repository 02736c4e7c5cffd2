"""GE's dtypes and their groups. Everywhere else a dtype is its canonical name, as CANN's op-info files spell it."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

Family = Literal["float", "int", "uint", "bool", "complex", "quantized", "opaque"]


class Dtype(NamedTuple):
    name: str
    enum: str
    """The enumerator of `ge::DataType`."""
    value: int
    bits: int | None
    """None where GE gives the dtype no fixed size."""
    family: Family
    aliases: tuple[str, ...] = ()

    @property
    def is_integer(self) -> bool:
        return self.family in ("int", "uint")

    @property
    def limits(self) -> tuple[int, int]:
        """The lowest and the highest number of an integer dtype, or of bool."""
        count = 2 if self.family == "bool" else 1 << (self.bits or 0)
        lowest = -count // 2 if self.family == "int" else 0
        return lowest, lowest + count - 1

    def wrapped(self, number: int) -> int:
        """`number` as an integer dtype stores it."""
        lowest, highest = self.limits
        return (number - lowest) % (highest - lowest + 1) + lowest

    def holds(self, value: complex) -> bool:
        """Whether a number can be stored without wrapping or losing a part. Floats may round."""
        if self.is_integer or self.family == "bool":
            lowest, highest = self.limits
            return value.imag == 0 and value.real % 1 == 0 and lowest <= value.real < highest + 1
        return (self.family == "complex" or value.imag == 0) and not (isinstance(value, int) and abs(value) >= 2**1023)


_TABLE = (
    Dtype("float32", "DT_FLOAT", 0, 32, "float", ("fp32", "f32", "dt_float32")),
    Dtype("float16", "DT_FLOAT16", 1, 16, "float", ("fp16", "f16", "half")),
    Dtype("int8", "DT_INT8", 2, 8, "int", ("int8_t",)),
    Dtype("int32", "DT_INT32", 3, 32, "int", ("int32_t",)),
    Dtype("uint8", "DT_UINT8", 4, 8, "uint", ("uint8_t",)),
    Dtype("int16", "DT_INT16", 6, 16, "int", ("int16_t",)),
    Dtype("uint16", "DT_UINT16", 7, 16, "uint", ("uint16_t",)),
    Dtype("uint32", "DT_UINT32", 8, 32, "uint", ("uint32_t",)),
    Dtype("int64", "DT_INT64", 9, 64, "int", ("int64_t",)),
    Dtype("uint64", "DT_UINT64", 10, 64, "uint", ("uint64_t",)),
    Dtype("double", "DT_DOUBLE", 11, 64, "float", ("float64", "fp64", "f64")),
    Dtype("bool", "DT_BOOL", 12, 8, "bool"),
    Dtype("string", "DT_STRING", 13, None, "opaque"),
    Dtype("dual_sub_int8", "DT_DUAL_SUB_INT8", 14, 8, "opaque"),
    Dtype("dual_sub_uint8", "DT_DUAL_SUB_UINT8", 15, 8, "opaque"),
    Dtype("complex64", "DT_COMPLEX64", 16, 64, "complex"),
    Dtype("complex128", "DT_COMPLEX128", 17, 128, "complex"),
    Dtype("qint8", "DT_QINT8", 18, 8, "quantized"),
    Dtype("qint16", "DT_QINT16", 19, 16, "quantized"),
    Dtype("qint32", "DT_QINT32", 20, 32, "quantized"),
    Dtype("quint8", "DT_QUINT8", 21, 8, "quantized"),
    Dtype("quint16", "DT_QUINT16", 22, 16, "quantized"),
    Dtype("resource", "DT_RESOURCE", 23, 64, "opaque"),
    Dtype("string_ref", "DT_STRING_REF", 24, None, "opaque"),
    Dtype("dual", "DT_DUAL", 25, 40, "opaque"),
    Dtype("variant", "DT_VARIANT", 26, 64, "opaque"),
    Dtype("bfloat16", "DT_BF16", 27, 16, "float", ("bfloat16_t", "dt_bfloat16")),
    Dtype("undefined", "DT_UNDEFINED", 28, None, "opaque"),
    Dtype("int4", "DT_INT4", 29, 4, "int"),
    Dtype("uint1", "DT_UINT1", 30, 1, "uint"),
    Dtype("int2", "DT_INT2", 31, 2, "int"),
    Dtype("uint2", "DT_UINT2", 32, 2, "uint"),
    Dtype("complex32", "DT_COMPLEX32", 33, 32, "complex"),
    Dtype("hifloat8", "DT_HIFLOAT8", 34, 8, "float", ("hif8",)),
    Dtype("float8_e5m2", "DT_FLOAT8_E5M2", 35, 8, "float", ("fp8_e5m2",)),
    Dtype("float8_e4m3fn", "DT_FLOAT8_E4M3FN", 36, 8, "float", ("fp8_e4m3fn",)),
    Dtype("float8_e8m0", "DT_FLOAT8_E8M0", 37, 8, "float", ("fp8_e8m0", "float8_e8m0fnu")),
    Dtype("float6_e3m2", "DT_FLOAT6_E3M2", 38, 6, "float", ("fp6_e3m2", "float6_e3m2fn")),
    Dtype("float6_e2m3", "DT_FLOAT6_E2M3", 39, 6, "float", ("fp6_e2m3", "float6_e2m3fn")),
    Dtype("float4_e2m1", "DT_FLOAT4_E2M1", 40, 4, "float", ("fp4_e2m1", "float4_e2m1fn")),
    Dtype("float4_e1m2", "DT_FLOAT4_E1M2", 41, 4, "float", ("fp4_e1m2",)),
    Dtype("hifloat4", "DT_HIFLOAT4", 42, 4, "float"),
)

DTYPES = {dtype.name: dtype for dtype in _TABLE}
DTYPE_BY_ENUM = {dtype.enum: dtype for dtype in _TABLE}
DTYPE_BY_VALUE = {dtype.value: dtype for dtype in _TABLE}

_SPELLINGS = {
    spelling: dtype.name
    for dtype in _TABLE
    for spelling in (dtype.name, dtype.enum.lower(), dtype.enum.lower().removeprefix("dt_"), *dtype.aliases)
}

_SIGNED = ("int16", "int32", "int64", "int8")
_UNSIGNED = ("uint16", "uint32", "uint64", "uint8")
_FLOATING = ("double", "float32", "float16")
_COMPLEX = ("complex128", "complex64", "complex32")
_QUANTIZED = ("qint16", "qint32", "qint8", "quint16", "quint8")
_REAL = (*_FLOATING, *_SIGNED, *_UNSIGNED, "bfloat16")

GROUPS: dict[str, tuple[str, ...]] = {
    "ALL": ("bool", *_COMPLEX, *_REAL, *_QUANTIZED, "resource", "string"),
    "QuantifiedType": _QUANTIZED,
    "OrdinaryType": ("bool", *_COMPLEX, *_REAL),
    "BasicType": (*_COMPLEX, *_REAL, *_QUANTIZED),
    "NumberType": (*_COMPLEX, *_REAL, "qint32", "qint8", "quint8"),
    "RealNumberType": _REAL,
    "ComplexDataType": _COMPLEX,
    "IntegerDataType": (*_SIGNED, *_UNSIGNED),
    "SignedDataType": _SIGNED,
    "UnsignedDataType": _UNSIGNED,
    "FloatingDataType": _FLOATING,
    "IndexNumberType": ("int32", "int64"),
    "UnaryDataType": (*_COMPLEX, *_FLOATING, "bfloat16"),
    "FLOAT": ("float32", "float16", "bfloat16"),
}
"""The static members of `ge::TensorType`."""

# A bare FLOAT is float32 in CANN's READMEs, so that group must be written as `FLOAT()` or `TensorType::FLOAT`.
_GROUP_SPELLINGS = {
    f"{prefix}{name.lower()}{call}": name
    for name in GROUPS
    for prefix in ("", "tensortype::")
    for call in ("", "()")
    if f"{prefix}{name.lower()}{call}" not in _SPELLINGS
}


def find_dtype(spelling: str) -> str | None:
    """The canonical name for a spelling such as `DT_FLOAT`, `ge::DT_BF16` or `fp16`, in any letter case."""
    return _SPELLINGS.get(spelling.strip().lower().removeprefix("ge::"))


def find_group(spelling: str) -> str | None:
    """The key of GROUPS for a spelling such as `NumberType` or `TensorType::NumberType()`, in any letter case."""
    return _GROUP_SPELLINGS.get(spelling.strip().lower().removeprefix("ge::"))


def expand_groups(names: Iterable[str]) -> tuple[str, ...]:
    """The names with each key of GROUPS replaced by its members, each once and in order."""
    return tuple(dict.fromkeys(member for name in names for member in GROUPS.get(name, (name,))))
