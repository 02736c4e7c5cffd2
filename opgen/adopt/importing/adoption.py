"""Decides, file by file, whether opgen may replace a hand-written file: only if CANN would see no change."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from opgen.adopt.importing.corrections import corrections
from opgen.adopt.importing.proof import binary_difference, def_difference, difference, grep_difference, proto_difference
from opgen.adopt.importing.result import Fate, Verdict
from opgen.adopt.importing.words import Words, words_of
from opgen.adopt.readers.binary import read_binary
from opgen.adopt.readers.ini import read_ini
from opgen.adopt.readers.opdef import read_def
from opgen.adopt.readers.proto import read_proto
from opgen.adopt.readers.records import BinaryFile, DefFile, FileRecord, IniFile, ProtoFile
from opgen.adopt.readers.source import open_source
from opgen.codegen.job import File, Job
from opgen.codegen.layouts import LAYOUTS, PROJECT
from opgen.codegen.render import render
from opgen.spec.model import Operator
from opgen.spec.model.settings import Settings


def path_in(folder: Path, record: FileRecord) -> str:
    return Path(record.path).relative_to(folder).as_posix()


def obstacle(kind: str, path: str, record: FileRecord) -> Verdict | None:
    """The refusal of a file that no spec could reproduce: one that was not read whole, or that holds other code."""
    for notes, fate in ((record.unread, Fate.UNREAD), (record.extras, Fate.SAYS_MORE)):
        if notes:
            header = "" if notes[0].position.path == record.path else f"{Path(notes[0].position.path).name}, "
            return Verdict(kind, fate, path, f"{header}{notes[0]}")
    return None


def _change(old: FileRecord, new: File, path: Path) -> str | None:
    """How the meaning of the file at `path` would change if it held the new text."""
    if isinstance(old, DefFile):
        defs = read_def(path, new.text)
        if defs.unread or len(defs.defs) != len(old.defs):
            return "opgen cannot read back what it would write"
        with_binaries = {each.parent.name for each in path.parent.glob("config/*/*_binary.json")}
        grepped = grep_difference(open_source(path).text, new.text, with_binaries)
        return def_difference(old.defs[0], defs.defs[0]) or grepped
    if isinstance(old, ProtoFile):
        return proto_difference(old.protos[0], next(iter(read_proto(path, new.text).protos), None))
    if isinstance(old, BinaryFile):
        return binary_difference(old, read_binary(path, new.text))
    assert isinstance(old, IniFile)
    return difference(old, read_ini(path, new.text))


def _declared_in(record: FileRecord) -> list[str]:
    if isinstance(record, DefFile):
        return [each.op for each in record.defs]
    return [each.op for each in record.protos] if isinstance(record, ProtoFile) else []


def files_of(op: Operator, spec: str) -> tuple[File, ...]:
    """What the spec of that name yields with the default settings, with paths from the folder that holds `op_host`."""
    settings = Settings()
    files = render(Job(op, LAYOUTS[settings.layout], settings, spec)).files
    return tuple(replace(file, path=file.path.removeprefix(PROJECT)) for file in files)


class Judge:
    """Compares hand-written files with those that the spec yields, and gives a verdict on each."""

    def __init__(self, op: Operator, folder: Path) -> None:
        self._op = op.op
        self._folder = folder
        self._files = files_of(op, "spec")

    def verdict(self, kind: str, record: FileRecord) -> Verdict:
        path = path_in(self._folder, record)
        if refusal := obstacle(kind, path, record):
            return refusal
        # Other files include it, and the build looks for it, by its name.
        new = next(file for file in self._files if file.kind == kind and file.path.endswith(Path(path).suffix))
        if new.path != path:
            return Verdict(kind, Fate.MISNAMED, path, f"opgen would write {new.path}")
        if change := _change(record, new, Path(record.path)):
            return Verdict(kind, Fate.DISAGREES, path, change)
        words = Words() if isinstance(record, BinaryFile) else words_of(record, new.text)
        return Verdict(kind, Fate.ADOPTED, path, corrections(record, new.text), words)

    def verdicts(self, kind: str, chosen: FileRecord | None, records: Sequence[FileRecord]) -> Iterator[Verdict]:
        """A verdict on each file of a kind. `chosen` is the one that the spec was made from."""
        if not records:
            yield Verdict(kind, Fate.ABSENT)
        twin = next((other for other in records if other is not chosen and self._op in _declared_in(other)), None)
        for record in records:
            path = path_in(self._folder, record)
            if record is chosen and twin:
                # `generate` refuses to write one of two registrations.
                reason = f"{path_in(self._folder, twin)} declares this operator too"
                yield Verdict(kind, Fate.DISAGREES, path, reason)
            elif record is chosen:
                yield self.verdict(kind, record)
            else:
                reason = "it does not declare this operator, or another file does"
                yield obstacle(kind, path, record) or Verdict(kind, Fate.FOREIGN, path, reason)
