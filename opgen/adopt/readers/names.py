"""GE's enumerators as C++ values, and the findings for names that GE does not have."""

from opgen.adopt.readers import lints
from opgen.adopt.readers.cpp.values import Enumerator
from opgen.cann.dtypes import DTYPE_BY_ENUM, DTYPES, find_dtype
from opgen.cann.formats import FORMATS, format_enum
from opgen.diagnostics import Finding, Position, did_you_mean
from opgen.diagnostics.wording import closest

DTYPE_ENUMERATORS = {dtype.enum: Enumerator(dtype.value, dtype.name) for dtype in DTYPES.values()}
FORMAT_ENUMERATORS = {format_enum(name): Enumerator(value, name) for name, value in FORMATS.items()}


def dtype_meant(name: str) -> str | None:
    """The dtype behind another spelling, such as `DT_FP8_E5M2`, or behind a typo."""
    bare = name.lower().removeprefix("dt_")
    return find_dtype(bare) or find_dtype(closest(f"DT_{bare}", DTYPE_BY_ENUM, cutoff=0.75) or "")


def no_such_dtype(name: str, position: Position, in_cpp: bool) -> Finding:
    if meant := dtype_meant(name):
        hint = f"did you mean `{DTYPES[meant].enum if in_cpp else meant}`?"
    else:
        hint = did_you_mean(name, DTYPE_BY_ENUM if in_cpp else DTYPES)
    return lints.NO_SUCH_DTYPE.at(position, f"`{name}` is not a dtype", hint)


def no_such_format(name: str, position: Position, in_cpp: bool) -> Finding:
    known = FORMAT_ENUMERATORS if in_cpp else FORMATS
    return lints.NO_SUCH_FORMAT.at(position, f"`{name}` is not a format", did_you_mean(name, known))
