"""`standin/tables.h`: what the stand-in's C++ takes from the records in `opgen.cann`.

A table is a macro that calls its argument once for each row.
"""

from collections.abc import Iterator

from opgen.cann.ascendc import BYTE_FLOATS, DEVICE_TYPES
from opgen.cann.dtypes import DTYPE_BY_VALUE, DTYPES, GROUPS
from opgen.cann.flags import FLAGS
from opgen.cann.formats import FORMATS
from opgen.cann.platforms import platform_of
from opgen.cann.socs import CURRENT_SOCS, INSTRUCTIONS
from opgen.cann.tiling_structs import TILING_STRUCTS

_PACKED_SIZE_OFFSET = 1000


def _size(bits: int | None) -> int:
    """As GetSizeByDataType encodes it."""
    if bits is None:
        return -1
    return _PACKED_SIZE_OFFSET + bits if bits % 8 else bits // 8


def _lines() -> Iterator[str]:
    socs = [(soc, platform_of(name)) for name, soc in CURRENT_SOCS.items()]
    tables = {
        "DTYPES": [f"{dtype.enum}, {value}, {_size(dtype.bits)}" for value, dtype in sorted(DTYPE_BY_VALUE.items())],
        "BYTE_FLOATS": [f"{DEVICE_TYPES[name]}, {DTYPES[name].value}" for name in BYTE_FLOATS],
        "FORMATS": [f"FORMAT_{name}, {value}" for name, value in FORMATS.items()],
        "GROUPS": [", ".join([name, *(DTYPES[each].enum for each in group)]) for name, group in GROUPS.items()],
        "FLAGS": [flag.method for flag in FLAGS.values()],
        "NPU_ARCHS": [f"{chip.npu_arch}, {chip.system_workspace}" for _, chip in socs],
        "SOC_VERSIONS": [soc.tiling_enum for soc, _ in socs if soc.tiling_enum],
        "SOCS": [f"{soc.short_name}, {soc.tiling_enum or 'RESERVED_VERSION'}, {chip.kept_back}" for soc, chip in socs],
    }
    for name, rows in tables.items():
        yield f"#define STANDIN_{name}(X) {' '.join(f'X({row})' for row in dict.fromkeys(rows))}"
    # On the device these are macros, so that `#if ORIG_DTYPE_X == DT_FLOAT` works. Not so in a file for both sides.
    yield "#if defined(__NPU_ARCH__) && !defined(STANDIN_IS_DIRECT)"
    yield from (f"#define {dtype.enum} {value}" for value, dtype in sorted(DTYPE_BY_VALUE.items()))
    yield from (f"#define FORMAT_{name} {value}" for name, value in FORMATS.items())
    yield "#endif"
    for npu_arch, instructions in {each.npu_arch: each for each in INSTRUCTIONS.values()}.items():
        yield f"#if __NPU_ARCH__ == {npu_arch}"
        for fact in ("has_simt", "flushes_subnormals", "is_regbase"):
            yield f"#define STANDIN_{fact.upper()} {getattr(instructions, fact):d}"
        yield "#endif"


def tables_header() -> str:
    return "".join(f"{line}\n" for line in _lines())


def tiling_structs_header() -> str:
    """Each has the size of CANN's. One whose members only CANN's own calls use is plain words."""
    lines = ["#ifndef STANDIN_KERNEL_TILING_H", "#define STANDIN_KERNEL_TILING_H", "#include <cstdint>"]
    for name, struct in TILING_STRUCTS.items():
        members = ", ".join(f"{each} = 0" for each in struct.members) or f"standinWords[{struct.length}] = {{}}"
        declaration = f"struct {name} {{ {DEVICE_TYPES[struct.word]} {members}; }};"
        lines += [f"namespace AscendC {{ namespace tiling {{ {declaration} }} }}", f"using AscendC::tiling::{name};"]
    return "".join(f"{line}\n" for line in (*lines, "#endif"))
