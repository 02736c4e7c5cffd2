"""GE's dtypes and their groups. Everywhere else a dtype is its canonical name, as CANN's op-info files spell it.

A dtype's record has what every back end needs to know of it. No field has a default: `None` says that a back end lacks
the dtype.
"""

from collections.abc import Iterable
from typing import Literal, NamedTuple

Family = Literal["float", "int", "uint", "bool", "complex", "quantized", "opaque"]

Stage = Literal["op_info", "binary", "key"]
"""How far CANN's build takes a dtype: into the op-info file, then into a binary, then into a tiling key as well."""


class Torch(NamedTuple):
    scalar_type: str
    """The enumerator of `at::ScalarType`."""
    meta_only: bool = False
    """`ACLNN_CMD`'s table of dtypes ends before this one, and would read it as float32."""


class Dtype(NamedTuple):
    name: str
    enum: str
    """The enumerator of `ge::DataType`."""
    value: int
    bits: int | None
    """None where GE gives the dtype no fixed size."""
    family: Family
    aliases: tuple[str, ...]
    """Further spellings that specs, msopgen's JSON and READMEs may use, in lower case."""
    build: Stage | None
    by_width: bool
    """Whether a binary with `DtypeByte` that was built for it serves the other such dtypes of its width."""
    device: str | None
    """What the kernel build defines `DTYPE_<PORT>` as. None where a kernel cannot address single elements."""
    simt: str | None
    """The type that a SIMT kernel holds it in, which is another one where SIMT can only move it."""
    host: str | None
    """The type in a Host CPU operator. A dtype that is only ever copied there has an integer of its size."""
    numpy: str | None
    """The module that has its NumPy form, and the name there."""
    torch: Torch | None
    tolerance: tuple[float, float]
    """The relative and the absolute tolerance.

    For a narrow float it is one step of that float: a tiny error in float32 can make a result round the other way.
    """
    largest: float | None
    """The largest finite number of a float, or of the parts of a complex dtype."""

    @property
    def is_integer(self) -> bool:
        return self.family in ("int", "uint")

    @property
    def limits(self) -> tuple[int, int]:
        """The lowest and the highest number of an integer dtype, or of bool."""
        count = 2 if self.family == "bool" else 1 << (self.bits or 0)
        lowest = -count // 2 if self.family == "int" else 0
        return lowest, lowest + count - 1

    @property
    def is_discrete(self) -> bool:
        return self.is_integer or self.family == "bool"

    @property
    def extremes(self) -> tuple[float, float]:
        """The lowest and the highest finite number. Infinite for a dtype that opgen does not compute in."""
        if self.is_discrete:
            return self.limits
        largest = self.largest or float("inf")
        # float8_e8m0 is an exponent without a sign.
        return 1 / largest if self.name == "float8_e8m0" else -largest, largest

    def wrapped(self, number: int) -> int:
        """`number` as an integer dtype stores it."""
        lowest, highest = self.limits
        return (number - lowest) % (highest - lowest + 1) + lowest

    def holds(self, value: complex) -> bool:
        """Whether a number can be stored without wrapping or losing a part. Floats may round."""
        if self.is_discrete:
            lowest, highest = self.limits
            return value.imag == 0 and value.real % 1 == 0 and lowest <= value.real < highest + 1
        return (self.family == "complex" or value.imag == 0) and not (isinstance(value, int) and abs(value) >= 2**1023)


_EXACT = (0.0, 0.0)
_FLOAT32_MAX = 2.0**128 - 2.0**104
_DOUBLE_MAX = float(2**1024 - 2**971)


def _never_computed(
    name: str, enum: str, value: int, bits: int | None, family: Family, *, build: Stage | None, host: str | None
) -> Dtype:
    """A dtype that kernels, NumPy and PyTorch all lack."""
    return Dtype(name, enum, value, bits, family, (), build, False, None, None, host, None, None, _EXACT, None)


# fmt: off
_TABLE = (
    Dtype("float32", "DT_FLOAT", 0, 32, "float", ("fp32", "f32", "dt_float32"), build="key", by_width=True,
          device="float", simt="float", host="float", numpy="numpy.float32", torch=Torch("Float"),
          tolerance=(1e-5, 1e-5), largest=_FLOAT32_MAX),
    Dtype("float16", "DT_FLOAT16", 1, 16, "float", ("fp16", "f16", "half"), build="key", by_width=True, device="half",
          simt="half", host="Float16", numpy="numpy.float16", torch=Torch("Half"), tolerance=(2**-10, 1e-4),
          largest=65504),
    Dtype("int8", "DT_INT8", 2, 8, "int", ("int8_t",), build="key", by_width=True, device="int8_t", simt="int8_t",
          host="int8_t", numpy="numpy.int8", torch=Torch("Char"), tolerance=_EXACT, largest=None),
    Dtype("int32", "DT_INT32", 3, 32, "int", ("int32_t",), build="key", by_width=True, device="int32_t", simt="int32_t",
          host="int32_t", numpy="numpy.int32", torch=Torch("Int"), tolerance=_EXACT, largest=None),
    Dtype("uint8", "DT_UINT8", 4, 8, "uint", ("uint8_t",), build="key", by_width=True, device="uint8_t", simt="uint8_t",
          host="uint8_t", numpy="numpy.uint8", torch=Torch("Byte"), tolerance=_EXACT, largest=None),
    Dtype("int16", "DT_INT16", 6, 16, "int", ("int16_t",), build="key", by_width=True, device="int16_t", simt="int16_t",
          host="int16_t", numpy="numpy.int16", torch=Torch("Short"), tolerance=_EXACT, largest=None),
    Dtype("uint16", "DT_UINT16", 7, 16, "uint", ("uint16_t",), build="key", by_width=True, device="uint16_t",
          simt="uint16_t", host="uint16_t", numpy="numpy.uint16", torch=Torch("UInt16", meta_only=True),
          tolerance=_EXACT, largest=None),
    Dtype("uint32", "DT_UINT32", 8, 32, "uint", ("uint32_t",), build="key", by_width=True, device="uint32_t",
          simt="uint32_t", host="uint32_t", numpy="numpy.uint32", torch=Torch("UInt32", meta_only=True),
          tolerance=_EXACT, largest=None),
    Dtype("int64", "DT_INT64", 9, 64, "int", ("int64_t",), build="key", by_width=True, device="int64_t", simt="int64_t",
          host="int64_t", numpy="numpy.int64", torch=Torch("Long"), tolerance=_EXACT, largest=None),
    Dtype("uint64", "DT_UINT64", 10, 64, "uint", ("uint64_t",), build="key", by_width=True, device="uint64_t",
          simt="uint64_t", host="uint64_t", numpy="numpy.uint64", torch=Torch("UInt64", meta_only=True),
          tolerance=_EXACT, largest=None),
    Dtype("double", "DT_DOUBLE", 11, 64, "float", ("float64", "fp64", "f64"), build="key", by_width=True,
          device="double", simt="uint64_t", host="double", numpy="numpy.float64", torch=Torch("Double"),
          tolerance=(1e-12, 1e-12), largest=_DOUBLE_MAX),
    Dtype("bool", "DT_BOOL", 12, 8, "bool", (), build="key", by_width=True, device="bool", simt="bool", host="bool",
          numpy="numpy.bool_", torch=Torch("Bool"), tolerance=_EXACT, largest=None),
    _never_computed("string", "DT_STRING", 13, None, "opaque", build="op_info", host=None),
    _never_computed("dual_sub_int8", "DT_DUAL_SUB_INT8", 14, 8, "opaque", build="op_info", host=None),
    _never_computed("dual_sub_uint8", "DT_DUAL_SUB_UINT8", 15, 8, "opaque", build="op_info", host=None),
    Dtype("complex64", "DT_COMPLEX64", 16, 64, "complex", (), build="key", by_width=True, device="complex64",
          simt="float2", host="std::complex<float>", numpy="numpy.complex64", torch=Torch("ComplexFloat"),
          tolerance=(1e-5, 1e-5), largest=_FLOAT32_MAX),
    Dtype("complex128", "DT_COMPLEX128", 17, 128, "complex", (), build="binary", by_width=False, device=None, simt=None,
          host="std::complex<double>", numpy="numpy.complex128", torch=Torch("ComplexDouble"),
          tolerance=(1e-12, 1e-12), largest=_DOUBLE_MAX),
    _never_computed("qint8", "DT_QINT8", 18, 8, "quantized", build="op_info", host="uint8_t"),
    _never_computed("qint16", "DT_QINT16", 19, 16, "quantized", build="op_info", host="uint16_t"),
    _never_computed("qint32", "DT_QINT32", 20, 32, "quantized", build="op_info", host="uint32_t"),
    _never_computed("quint8", "DT_QUINT8", 21, 8, "quantized", build="op_info", host="uint8_t"),
    _never_computed("quint16", "DT_QUINT16", 22, 16, "quantized", build="op_info", host="uint16_t"),
    _never_computed("resource", "DT_RESOURCE", 23, 64, "opaque", build="op_info", host=None),
    _never_computed("string_ref", "DT_STRING_REF", 24, None, "opaque", build="op_info", host=None),
    _never_computed("dual", "DT_DUAL", 25, 40, "opaque", build="op_info", host=None),
    _never_computed("variant", "DT_VARIANT", 26, 64, "opaque", build=None, host=None),
    Dtype("bfloat16", "DT_BF16", 27, 16, "float", ("bfloat16_t", "dt_bfloat16"), build="key", by_width=True,
          device="bfloat16_t", simt="bfloat16_t", host="BFloat16", numpy="ml_dtypes.bfloat16", torch=Torch("BFloat16"),
          tolerance=(2**-7, 1e-3), largest=2.0**128 - 2.0**120),
    _never_computed("undefined", "DT_UNDEFINED", 28, None, "opaque", build=None, host=None),
    Dtype("int4", "DT_INT4", 29, 4, "int", (), build="key", by_width=False, device=None, simt=None, host=None,
          numpy="ml_dtypes.int4", torch=None, tolerance=_EXACT, largest=None),
    Dtype("uint1", "DT_UINT1", 30, 1, "uint", (), build="key", by_width=False, device=None, simt=None, host=None,
          numpy="ml_dtypes.uint1", torch=None, tolerance=_EXACT, largest=None),
    Dtype("int2", "DT_INT2", 31, 2, "int", (), build="key", by_width=False, device=None, simt=None, host=None,
          numpy="ml_dtypes.int2", torch=None, tolerance=_EXACT, largest=None),
    Dtype("uint2", "DT_UINT2", 32, 2, "uint", (), build=None, by_width=False, device=None, simt=None, host=None,
          numpy="ml_dtypes.uint2", torch=None, tolerance=_EXACT, largest=None),
    Dtype("complex32", "DT_COMPLEX32", 33, 32, "complex", (), build="key", by_width=True, device="complex32",
          simt="uint32_t", host="uint32_t", numpy="ml_dtypes.complex32", torch=Torch("ComplexHalf"),
          tolerance=(2**-10, 1e-4), largest=65504),
    Dtype("hifloat8", "DT_HIFLOAT8", 34, 8, "float", ("hif8",), build="key", by_width=True, device="hifloat8_t",
          simt="uint8_t", host="uint8_t", numpy="en_dtypes.hifloat8", torch=None, tolerance=(2**-3, 2**-9),
          largest=32768),
    Dtype("float8_e5m2", "DT_FLOAT8_E5M2", 35, 8, "float", ("fp8_e5m2",), build="key", by_width=True,
          device="fp8_e5m2_t", simt="uint8_t", host="uint8_t", numpy="ml_dtypes.float8_e5m2",
          torch=Torch("Float8_e5m2", meta_only=True), tolerance=(2**-2, 2**-16), largest=57344),
    Dtype("float8_e4m3fn", "DT_FLOAT8_E4M3FN", 36, 8, "float", ("fp8_e4m3fn",), build="key", by_width=True,
          device="fp8_e4m3fn_t", simt="uint8_t", host="uint8_t", numpy="ml_dtypes.float8_e4m3fn",
          torch=Torch("Float8_e4m3fn", meta_only=True), tolerance=(2**-3, 2**-9), largest=448),
    Dtype("float8_e8m0", "DT_FLOAT8_E8M0", 37, 8, "float", ("fp8_e8m0", "float8_e8m0fnu"), build="binary",
          by_width=True, device="fp8_e8m0_t", simt="uint8_t", host="uint8_t", numpy="ml_dtypes.float8_e8m0fnu",
          torch=None, tolerance=_EXACT, largest=2.0**127),
    Dtype("float6_e3m2", "DT_FLOAT6_E3M2", 38, 6, "float", ("fp6_e3m2", "float6_e3m2fn"), build=None, by_width=True,
          device=None, simt=None, host=None, numpy="ml_dtypes.float6_e3m2fn", torch=None, tolerance=_EXACT, largest=28),
    Dtype("float6_e2m3", "DT_FLOAT6_E2M3", 39, 6, "float", ("fp6_e2m3", "float6_e2m3fn"), build=None, by_width=True,
          device=None, simt=None, host=None, numpy="ml_dtypes.float6_e2m3fn", torch=None, tolerance=_EXACT,
          largest=7.5),
    Dtype("float4_e2m1", "DT_FLOAT4_E2M1", 40, 4, "float", ("fp4_e2m1", "float4_e2m1fn"), build="key", by_width=True,
          device=None, simt=None, host=None, numpy="ml_dtypes.float4_e2m1fn", torch=None, tolerance=_EXACT, largest=6),
    Dtype("float4_e1m2", "DT_FLOAT4_E1M2", 41, 4, "float", ("fp4_e1m2",), build="key", by_width=True, device=None,
          simt=None, host=None, numpy="en_dtypes.float4_e1m2", torch=None, tolerance=_EXACT, largest=1.75),
    _never_computed("hifloat4", "DT_HIFLOAT4", 42, 4, "float", build=None, host=None),
)
# fmt: on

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


def as_spelt_in_specs(written: Iterable[str]) -> list[str]:
    """Spells GE's group `FLOAT` as `FLOAT()`, since a spec reads the bare word as float32."""
    return [f"{word}()" if word == "FLOAT" else word for word in written]


def expand_groups(names: Iterable[str]) -> tuple[str, ...]:
    """The names with each key of GROUPS replaced by its members, each once and in order."""
    return tuple(dict.fromkeys(member for name in names for member in GROUPS.get(name, (name,))))
