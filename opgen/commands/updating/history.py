"""What the records tell of an operator's files: which have changed, and what each said before."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from opgen.adopt.importing.result import Fate, Verdict
from opgen.adopt.readers.source import open_source
from opgen.adopt.updating.facts import Base, facts_of, fingerprint
from opgen.adopt.updating.reading import Reading
from opgen.codegen.comments import NOTE
from opgen.ownership.outputs import Renderer
from opgen.spec.model import Operator
from opgen.spec.model.kinds import IMPORTED_KINDS
from opgen.workspace.analysis import Analysis
from opgen.workspace.discovery import SpecFile
from opgen.workspace.files import joined
from opgen.workspace.kept import kept_in
from opgen.workspace.record import RECORD_NAME, adopted_path, digest, digest_on_disk, read_record


class History:
    """The folder's record has the base of generated files, and the list of adopted files that of hand-written ones."""

    def __init__(self, spec: SpecFile, op: Operator, files: Reading) -> None:
        """Raises BadInput."""
        self._spec, self._op, self._files = spec, op, files
        self._folder = files.imported.record_folder
        self.record, self.adopted = read_record(self._folder / RECORD_NAME), read_record(adopted_path(spec.path))
        self.kept = replace(kept_in(str(self._folder), self.record), guards=self.record.guards)

    def _is_opgens(self, path: str) -> bool:
        entries = (each.files[path] for each in (self.record, self.adopted) if path in each.files)
        known = {each for entry in entries if not entry.yours for each in (entry.sha256, entry.previous)}
        return digest_on_disk(joined(self._folder, path)) in known

    def changed(self) -> Iterator[Verdict]:
        """On each file that `generate` may not replace as it is."""
        imported = self._files.imported
        judged = {imported.recorded(verdict): verdict for verdict in imported.verdicts if verdict.path}
        for path, entry in {**self.adopted.files, **self.record.files}.items():
            is_declaration = entry.kind.partition("/")[0] in IMPORTED_KINDS
            if is_declaration and not entry.yours and digest_on_disk(place := joined(self._folder, path)):
                verdict = judged.get(path) or Verdict(entry.kind, Fate.UNREAD, self._inside(place), "it was not read")
                judged[path] = replace(verdict, fate=Fate.UNREAD) if verdict.fate is Fate.FOREIGN else verdict
        for path, verdict in judged.items():
            if verdict.fate is not Fate.FOREIGN and not self._is_opgens(path):
                yield verdict

    def _inside(self, place: str) -> str:
        return Path(place).relative_to(self._files.folder).as_posix()

    def is_hand_written(self, kind: str) -> bool:
        """As against generated, and then perhaps edited. JSON has no banner that would tell, so the def's counts."""
        paths = [path for path in self._files.paths(kind) if not kind.startswith("binary/")]
        paths = paths or self._files.paths("def") or self._files.paths("proto")
        return not NOTE.search(open_source(paths[0]).text)

    def bases(self, kind: str, has_def_changed: bool) -> list[Base]:
        """Those that the file may have started from. None where that is not known."""
        imported = [self.adopted.base[kind]] if kind in self.adopted.base else []
        if self.is_hand_written(kind):
            return list(map(Base, imported))
        generated = self._generated_base(kind)
        if generated is None:
            return []
        # By itself, a binary.json may as well be a hand-written one that a merge has brought back.
        may_be_either = kind.startswith("binary/") and not has_def_changed
        return list(map(Base, [generated, *(imported if may_be_either else ())]))

    def _generated_base(self, kind: str) -> str | None:
        """In a record without one, the spec is the base if it still yields what the record has the digests of."""
        if kind in self.record.base:
            return self.record.base[kind]
        source = "proto" if kind == "def" and not self._files.paths(kind) else kind
        written = {path: entry.sha256 for path, entry in self.record.files.items() if entry.kind == source}
        if not written:
            return "" if self.record.files and kind not in ("def", "proto") else None
        is_current = all(digest(self._rendered.get(path, b"")) == sha256 for path, sha256 in written.items())
        return fingerprint(facts_of(self._op)[kind]) if is_current else None

    @cached_property
    def _rendered(self) -> dict[str, bytes]:
        analysis = Analysis(self._spec, None)
        return Renderer(analysis, analysis.summary(), "", self.kept, self.record.licences).contents
