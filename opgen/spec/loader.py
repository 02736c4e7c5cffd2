"""A spec's bytes to a checked `Operator`, or to every finding that stands in the way. Used specs are loaded too."""

import os
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from types import MappingProxyType
from typing import NamedTuple

from opgen.diagnostics import Finding
from opgen.spec.compose import lints
from opgen.spec.compose.uses import MAX_USES_DEPTH, Unusable
from opgen.spec.document import MAX_BYTES, read_document
from opgen.spec.model import Operator
from opgen.spec.read.operator import read_operator
from opgen.spec.report import Ignores
from opgen.spec.schema import SPEC_SCHEMA

ReadUsed = Callable[[Path], bytes]
"""Gives a used spec's bytes by its path from the folder of the spec that is being loaded, or raises OSError."""


class Loaded(NamedTuple):
    op: Operator | None
    """None where there is an error."""
    findings: tuple[Finding, ...]
    ignores: Ignores
    used: Mapping[Path, bytes] = MappingProxyType({})
    """Every spec that it uses, directly or not, by its path from this one's folder."""

    def keeps(self, finding: Finding) -> bool:
        """Whether a later finding in this spec is still switched on."""
        return not self.ignores.covers(finding.rule, finding.line)


def load_spec(data: bytes, path: str, ignore: frozenset[str] = frozenset(), read: ReadUsed | None = None) -> Loaded:
    """Without `read`, used specs come from the disk."""
    loader = _Loader(Path(path).parent, ignore, read or partial(read_from_disk, Path(path).parent))
    return loader.load(data, path, Path())._replace(used=loader.used)


def read_from_disk(folder: Path, relative: Path) -> bytes:
    path = folder / relative
    if path.exists() and not path.is_file():
        raise OSError(None, "it is not a file")
    with path.open("rb") as file:
        return file.read(MAX_BYTES + 1)


class _Loader:
    """Loads each spec once, however many others use it."""

    def __init__(self, folder: Path, ignore: frozenset[str], read: ReadUsed) -> None:
        self._folder, self._ignore, self._read = folder, ignore, read
        self._open: list[str] = []
        self._done: dict[Path, Loaded] = {}
        self.used: dict[Path, bytes] = {}

    def load(self, data: bytes, path: str, folder: Path) -> Loaded:
        """`folder` is the folder of this spec, relative to that of the first spec."""
        root, report = read_document(data, path, SPEC_SCHEMA, self._ignore)
        self._open.append(path)
        op = read_operator(root, report, lambda written: self._use(folder / written)) if root else None
        self._open.pop()
        return Loaded(None if report.failed else op, report.findings, report.ignores)

    def _use(self, relative: Path) -> Operator:
        real = _real(self._folder / relative)
        # `..` cannot be taken out of a path where it leaves a linked folder.
        short = os.path.normpath(self._folder / relative)
        path = short if _real(short) == real else str(self._folder / relative)
        if real in (opened := [_real(each) for each in self._open]):
            circle = " -> ".join(Path(each).name for each in (*self._open[opened.index(real) :], path))
            raise Unusable(lints.CYCLIC_USES, f"the specs use each other in a cycle: {circle}", "remove one of them")
        if len(self._open) > MAX_USES_DEPTH:
            message = f"specs use each other deeper than the limit of {MAX_USES_DEPTH} levels"
            raise Unusable(lints.UNUSABLE_SPEC, message, "call the inner operators directly")
        if real not in self._done:
            try:
                self.used[relative] = self._read(relative)
            except OSError as error:
                hint = "write the path of a spec's file from the folder of this one, as in `uses: [my_op.yaml]`"
                raise Unusable(lints.UNUSABLE_SPEC, f"cannot read {path}: {error.strerror}", hint) from None
            self._done[real] = self.load(self.used[relative], path, relative.parent)
        loaded = self._done[real]
        if loaded.op is None:
            raise Unusable.because_of(path, loaded.findings)
        return loaded.op


def _real(path: str | Path) -> Path:
    """Unlike `Path.resolve`, this does not fail on links in a loop."""
    return Path(os.path.realpath(path))
