"""The support library: whole C++ headers that hold what the generated files of all operators share.

A header is known by its short name, such as `tiling`. It is the file `opgen_v<VERSION>_<name>.h` in templates/support,
or a template of that name where it spells out one of opgen's tables.
"""

import posixpath
import re
from collections.abc import Iterable
from functools import cache

from opgen.cann.ascendc import SUBNORMAL_ALGORITHMS
from opgen.cann.dtypes import DTYPES
from opgen.cann.formats import FORMATS, PLAIN_FORMATS
from opgen.cann.socs import INSTRUCTIONS, RENAMED, SOCS
from opgen.codegen.layouts import Layout
from opgen.codegen.templates import BUILT_IN, environment

VERSION = 1
"""Rises when files that an earlier release generated would no longer compile with the headers, or mean the same."""

NAMESPACE = f"opgen_v{VERSION}"

KIND = "support"
"""Stands where other files have their kind. Nobody chooses it: a header is written wherever a file includes it."""

OWN_FOLDER = "support"
"""Where an operator's folder has its own copy."""

_INCLUDE = re.compile(rf'^#include "{NAMESPACE}_(\w+)\.h"$', re.MULTILINE)


def usual_folder(layout: Layout) -> str:
    """Where a layout has all operators in one folder, its build adds each folder there that starts with no `_`."""
    operators = posixpath.dirname(layout.folder_pattern)
    return f"{operators}/_{OWN_FOLDER}" if operators else OWN_FOLDER


def file_name(header: str) -> str:
    return f"{NAMESPACE}_{header}.h"


def is_header(path: str) -> bool:
    """Of any version. A kernel's support headers lie beside it, and have its kind."""
    return bool(re.fullmatch(r"opgen_v\d+_\w+\.h", posixpath.basename(path)))


def all_headers() -> list[str]:
    names = (path.name.partition(".")[0] for path in (BUILT_IN / "support").glob(f"{NAMESPACE}_*"))
    return sorted(name.removeprefix(f"{NAMESPACE}_") for name in names)


@cache
def header_text(header: str) -> str:
    path = BUILT_IN / "support" / file_name(header)
    if path.exists():
        return path.read_text("utf-8")
    # A run that finds the library in its cache does without these.
    from opgen.rules import limits
    from opgen.spec.onnx.operators import DTYPE_BY_NUMBER

    template = environment(None).get_template(f"support/{path.name}.j2")
    flushing = sorted({each.npu_arch for each in INSTRUCTIONS.values() if each.flushes_subnormals})
    return template.render(
        flushing=" || ".join(f"__NPU_ARCH__ == {number}" for number in flushing),
        subnormal_algorithms=SUBNORMAL_ALGORITHMS,
        socs=SOCS,
        dtypes=DTYPES,
        formats=FORMATS,
        plain_formats=PLAIN_FORMATS,
        renamed_socs=RENAMED,
        limits=limits,
        onnx_dtypes=DTYPE_BY_NUMBER,
    )


def includes_of(header: str) -> tuple[str, ...]:
    return tuple(_INCLUDE.findall(header_text(header)))


@cache
def _with_includes(header: str) -> frozenset[str]:
    return frozenset([header]).union(*map(_with_includes, includes_of(header)))


def with_includes(headers: Iterable[str]) -> list[str]:
    """The headers, and those that they include."""
    return sorted({needed for header in headers for needed in _with_includes(header)})
