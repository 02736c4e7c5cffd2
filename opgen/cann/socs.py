"""The SoCs that CANN's operator repos build for, and the instruction sets of their kernels.

A SoC's record has what every back end needs to know of it. No field has a default: `None` says that a back end lacks
the SoC.
"""

from dataclasses import dataclass
from typing import NamedTuple

from opgen.cann.ascendc import Instructions

_MIB = 1024 * 1024


@dataclass(frozen=True)
class Chip:
    """The figures of the chip that the repos build a SoC for."""

    npu_arch: int
    cores: int
    """The cores that run vector code."""
    cube_cores: int
    """The cores that run matrix code. Where this equals `cores`, the same cores run both kinds."""
    ub_size: int
    """In bytes, as the platform's description states it."""
    kept_back: int
    """The bytes at the end of UB and of L1 that hold messages between cores, and that `GetCoreMemSize` leaves out."""
    system_workspace: int
    """What `PlatformAscendC::GetLibApiWorkSpaceSize` reports."""


class Product(NamedTuple):
    """The name under which the repos' READMEs list a SoC."""

    en: str
    zh: str
    always_listed: bool = True
    """Whether the repos' READMEs list it even for an operator that does not support it."""


class Soc(NamedTuple):
    name: str
    short_name: str
    """`Short_SoC_version`."""
    arch: str
    """The folder that holds this SoC's tiling and kernels, in layouts that have such folders."""
    chip: Chip | str
    """The chip's figures. Where CANN publishes none, the name of the SoC whose figures are assumed."""
    aclnn_enum: str | None
    """Its enumerator in `op::SocVersion`."""
    tiling_enum: str | None
    """What `PlatformAscendC::GetSocVersion` answers."""
    instructions: Instructions | None
    """The calls that generated kernels may use. With None, the SoC gets a starter for a kernel.

    Older SoCs lack DataCopyPad, and CANN's API reference leaves out the others.
    """
    product: Product | None


def _calls(*groups: tuple[str, tuple[str, ...]]) -> dict[str, tuple[str, ...]]:
    return {name: dtypes for names, dtypes in groups for name in names.split()}


def _casts(mode: str, pairs: str) -> set[tuple[str, str, str]]:
    return {(*pair.partition(">")[::2], mode) for pair in pairs.split()}


_FLOAT = ("float32",)
_COMMON = ("int16", "int32", "float16", "float32")
_INTEGERS = ("int8", "uint8", "int16", "uint16", "int32", "uint32", "int64", "uint64")
_COPIED = (*_INTEGERS, "float16", "bfloat16", "float32", "double")
_WIDE = ("int16", "int32", "int64", "uint64", "float16", "float32")

_COMMON_CASTS = {
    *_casts("CAST_NONE", "int8>float16 uint8>float16 int16>float32 int32>int64 float16>float32 bfloat16>float32"),
    *_casts("CAST_RINT", "int32>float32 int64>float32 float32>float16 float32>bfloat16 float32>float32"),
    *_casts("CAST_TRUNC", "float32>int16 float32>int32 float32>int64 float32>float16 float16>int8 float16>uint8"),
    *((*_FLOAT, *_FLOAT, mode) for mode in ("CAST_FLOOR", "CAST_CEIL", "CAST_TRUNC")),
}

_2201 = Instructions(
    npu_arch=2201,
    has_simt=False,
    flushes_subnormals=False,
    is_regbase=False,
    calls=_calls(
        ("DataCopyPad", _COPIED),
        ("Add Sub Mul Max Min Adds Muls Maxs Mins", _COMMON),
        ("Div Exp Ln Sqrt Tanh Erf Sin Cos Power Compare Select", _FLOAT),
        ("Abs", ("float16", "float32")),
        ("Duplicate", (*_COMMON, "uint16", "uint32")),
    ),
    casts=frozenset(_COMMON_CASTS),
)

_3510 = Instructions(
    npu_arch=3510,
    has_simt=True,
    flushes_subnormals=True,
    is_regbase=True,
    calls=_calls(
        ("DataCopyPad", _COPIED),
        ("Add Sub Max Min Duplicate", (*_INTEGERS, "float16", *_FLOAT)),
        ("Compare Select", (*_INTEGERS, *_FLOAT)),
        ("Mul", (*_WIDE, "uint16", "uint32")),
        ("Adds Maxs Mins", (*_WIDE, "int8", "uint8")),
        ("Muls", _WIDE),
        ("Abs", (*_COMMON, "int8", "int64")),
        ("Div Exp Ln Sqrt Tanh Erf Sin Cos Power", _FLOAT),
    ),
    casts=frozenset(
        _COMMON_CASTS | _casts("CAST_NONE", "int8>int16 int8>int32 int16>int32 uint8>uint16 uint8>uint32 uint16>uint32")
    ),
)

# In the order in which READMEs list them.
# fmt: off
_TABLE = (
    Soc("ascend950", "Ascend950", "arch35", Chip(3510, 72, 36, 253952, 0, 16 * _MIB),
        aclnn_enum="ASCEND950", tiling_enum="ASCEND950", instructions=_3510,
        product=Product("Ascend 950PR/Ascend 950DT", "Ascend 950PR/Ascend 950DT")),
    Soc("ascend910_93", "Ascend910_93", "arch22", Chip(2201, 48, 24, 196608, 256, 16 * _MIB),
        aclnn_enum="ASCEND910_93", tiling_enum="ASCEND910B", instructions=_2201,
        product=Product("Atlas A3 training products/Atlas A3 inference products",
                        "Atlas A3 训练系列产品/Atlas A3 推理系列产品")),
    Soc("ascend910b", "Ascend910B", "arch22", Chip(2201, 48, 24, 196608, 256, 16 * _MIB),
        aclnn_enum="ASCEND910B", tiling_enum="ASCEND910B", instructions=_2201,
        product=Product("Atlas A2 training products/Atlas A2 inference products",
                        "Atlas A2 训练系列产品/Atlas A2 推理系列产品")),
    Soc("ascend310b", "Ascend310B", "arch22", Chip(3002, 1, 1, 253952, 0, 2 * _MIB),
        aclnn_enum="ASCEND310B", tiling_enum="ASCEND310B", instructions=None,
        product=Product("Atlas 200I/500 A2 inference products", "Atlas 200I/500 A2 推理产品")),
    Soc("ascend310p", "Ascend310P", "arch22", Chip(2002, 8, 8, 262144, 0, 2 * _MIB),
        aclnn_enum="ASCEND310P", tiling_enum="ASCEND310P", instructions=None,
        product=Product("Atlas inference products", "Atlas 推理系列产品")),
    Soc("ascend910", "Ascend910", "arch22", Chip(1001, 32, 32, 262144, 0, 2 * _MIB),
        aclnn_enum="ASCEND910", tiling_enum="ASCEND910", instructions=None,
        product=Product("Atlas training products", "Atlas 训练系列产品")),
    Soc("kirinx90", "KirinX90", "arch22", Chip(3003, 1, 1, 131072, 0, 2 * _MIB),
        aclnn_enum="KIRINX90", tiling_enum="KIRINX90", instructions=None,
        product=Product("Kirin X90 processors", "Kirin X90 处理器系列产品", always_listed=False)),
    Soc("kirin9030", "Kirin9030", "arch22", Chip(3113, 1, 1, 131072, 0, 2 * _MIB),
        aclnn_enum="KIRIN9030", tiling_enum="KIRIN9030", instructions=None,
        product=Product("Kirin 9030 processors", "Kirin 9030 处理器系列产品", always_listed=False)),
    Soc("ascend031", "Ascend031", "arch22", Chip(3004, 1, 1, 30720, 0, 2 * _MIB),
        aclnn_enum=None, tiling_enum="ASCEND031", instructions=None, product=None),
    Soc("ascend035", "Ascend035", "arch22", Chip(3505, 1, 1, 32768, 0, 2 * _MIB),
        aclnn_enum=None, tiling_enum="ASCEND035", instructions=None, product=None),
    Soc("ascend350", "Ascend350", "arch35", Chip(3510, 32, 16, 253952, 0, 16 * _MIB),
        aclnn_enum="ASCEND350", tiling_enum="ASCEND350", instructions=None, product=None),
    Soc("ascend610lite", "Ascend610Lite", "arch22", "ascend310p",
        aclnn_enum="ASCEND610LITE", tiling_enum="ASCEND610Lite", instructions=None, product=None),
    Soc("ascend910_55", "Ascend910_55", "arch35", "ascend950",
        aclnn_enum=None, tiling_enum=None, instructions=None, product=None),
    Soc("mc62", "MC62", "arch35", "ascend950", aclnn_enum=None, tiling_enum="MC62", instructions=None, product=None),
)
# fmt: on

RENAMED = {"ascend910_95": "ascend950", "mc62cm12a": "mc62"}
"""Earlier names that specs may still use, each with the present name."""

_FOR_UNKNOWN = "ascend950"

CURRENT_SOCS = {soc.name: soc for soc in _TABLE}
_FORMER = {old: CURRENT_SOCS[new]._replace(name=old, aclnn_enum=None) for old, new in RENAMED.items()}
SOCS = dict(sorted((CURRENT_SOCS | _FORMER).items()))

INSTRUCTIONS = {name: soc.instructions for name, soc in sorted(CURRENT_SOCS.items()) if soc.instructions}


def find_soc(spelling: str) -> str | None:
    """The canonical name for a SoC in any letter case."""
    name = spelling.strip().lower()
    return name if name in SOCS else None


def soc_named(name: str) -> Soc:
    """The SoC's record. An unknown one is assumed to have a recent chip's figures, and no support in any back end."""
    if name in SOCS:
        return SOCS[name]
    return Soc(name, name.capitalize(), SOCS[_FOR_UNKNOWN].arch, _FOR_UNKNOWN, None, None, None, None)


def arch_of(soc: str) -> str:
    return soc_named(soc).arch


def instructions_of(soc: str) -> Instructions | None:
    return soc_named(soc).instructions


def current_name(soc: str) -> str:
    """The name that a renamed SoC has now. Any other keeps its own."""
    return RENAMED.get(soc, soc)
