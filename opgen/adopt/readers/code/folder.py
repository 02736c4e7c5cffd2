"""Finds the code in an operator's folder or a project, and the headers that it includes."""

import os
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path

from opgen.adopt.readers.code.file import CodeFile, open_code
from opgen.diagnostics.walk import walk

MOST_INCLUDED = 300

_SUFFIXES = (".cpp", ".cc", ".h", ".hpp")
_SKIPPED = ("tests", "examples", "build", "build_out", "third_party")
# A repo's include path has its top, which is at most this far above an operator's folder.
_LEVELS_ABOVE = 3


class CodeFolder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._opened: dict[str, CodeFile] = {}
        self._headers: dict[tuple[Path, str], CodeFile | None] = {}

    def _open(self, path: str) -> CodeFile:
        path = os.path.normpath(path)
        if path not in self._opened:
            self._opened[path] = open_code(Path(path))
        return self._opened[path]

    def _below(self, *parts: str) -> list[CodeFile]:
        tops = filter(Path.is_dir, (self.path / part for part in parts))
        listings = (listing for top in tops for listing in walk(top, lambda folder: folder.name not in _SKIPPED))
        entries = (entry for _, entries in listings for entry in entries if entry.name.endswith(_SUFFIXES))
        return [self._open(entry.path) for entry in entries if os.path.isfile(entry)]  # noqa: PTH113

    @cached_property
    def host(self) -> list[CodeFile]:
        """Defs, inference and tiling."""
        apart = set(self.api)
        return [file for file in self._below("op_host", "op_graph") if file not in apart]

    @cached_property
    def api(self) -> list[CodeFile]:
        return self._below("op_api", "op_host/op_api")

    @cached_property
    def kernel(self) -> list[CodeFile]:
        return self._below("op_kernel")

    @property
    def files(self) -> list[CodeFile]:
        return self.host + self.api + self.kernel

    def with_headers(self, files: Iterable[CodeFile]) -> list[CodeFile]:
        """The files, and then what they include, nearest first. A header that is not found is taken to be CANN's."""
        found = list(files)
        seen, most = set(found), len(found) + MOST_INCLUDED
        for file in found:
            for name in file.includes:
                if (header := self.header(file, name)) and header not in seen and len(found) < most:
                    seen.add(header)
                    found.append(header)
        return found

    def header(self, file: CodeFile, name: str) -> CodeFile | None:
        key = (file.path.parent, name)
        if key not in self._headers:
            places = filter(os.path.isfile, self._places(*key))
            self._headers[key] = next(map(self._open, places), None)
        return self._headers[key]

    def _places(self, beside: Path, name: str) -> Iterable[str]:
        if not name.endswith(_SUFFIXES):
            return
        yield f"{beside}/{name}"
        if "op_kernel" in beside.parts:
            yield f"{self.path}/op_kernel/{name}"
            if name.startswith("../"):
                # The build lays the kernels of all operators side by side, each without its `op_kernel`.
                operator, _, rest = name.lstrip("./").partition("/")
                yield f"{self.path}/../{operator}/op_kernel/{rest}"
            return
        yield from (f"{self.path}/{part}/{name}" for part in ("op_host", "op_kernel"))
        if "/op_" in name:
            yield from (f"{self.path}/{'../' * level}{name}" for level in range(1, _LEVELS_ABOVE + 1))
