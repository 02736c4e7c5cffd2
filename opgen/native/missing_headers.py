"""Tells a header that the rest of an operator's repo would supply from one whose name is misspelt.

An imported operator often includes headers of other operators, or the repo's common ones. Where it is tested without
them, as in a sparse checkout, its code is not at fault.
"""

import re
from pathlib import PurePosixPath

from opgen.diagnostics.wording import closest
from opgen.native import stand_in
from opgen.native.sources import Sources
from opgen.native.toolchain import FOLDERS_ABOVE

# As g++ and as clang++ say it.
_NOT_FOUND = re.compile(r"fatal error: '?([^':\n]+)(?:: No such file|' file not found)")
_COMMON_FOLDERS = ("op_api", "op_graph", "op_host", "op_kernel")
"""An #include that starts with one of these means the repo's `common/inc`, and not the operator's own folder."""
_MISSPELT_FROM = 0.9
"""How similar, from 0 to 1, a path must be to one of the stand-in's to count as a misspelling of it."""


def missing_repo_header(error: str, sources: Sources) -> str | None:
    """The header that a line of the compiler's reports as missing, if it belongs to a part of the repo that is absent.

    That is so where its path names a folder that is not there. A wrong name in a folder that is there is a mistake, and
    so is a wrong path to a file that the operator has.
    """
    match = _NOT_FOUND.search(error)
    if match is None or sources.home is None:
        return None
    header = PurePosixPath(match[1])
    folder = "/".join(part for part in header.parent.parts if part != "..")
    known = [PurePosixPath(file.path) for file in sources.files]
    if not folder or any(path.name == header.name for path in known):
        return None
    if closest(str(header), stand_in.headers(), _MISSPELT_FROM):
        return None
    is_own = any(f"/{path.parent}".endswith(f"/{folder}") for path in known)
    is_nearby = any((above / folder).is_dir() for above in sources.home.parents[:FOLDERS_ABOVE])
    return str(header) if str(header.parent) in _COMMON_FOLDERS or not (is_own or is_nearby) else None
