"""What the records tell of an operator's files: which have changed, and what each said before."""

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
    """The base of a generated file is in the folder's `record`, and that of a hand-written one in `adopted`."""

    def __init__(self, spec: SpecFile, op: Operator, files: Reading) -> None:
        """Raises BadInput."""
        self._spec, self._op, self._files = spec, op, files
        self._folder = files.imported.record_folder
        self.record, self.adopted = read_record(self._folder / RECORD_NAME), read_record(adopted_path(spec.path))
        self.kept = replace(kept_in(str(self._folder), self.record), guards=self.record.guards)
        self.changed = [verdict for path, verdict in self._verdicts().items() if not self._is_as_recorded(path)]
        """The import's verdict on each file that is new or differs from both records."""
        self.changed_kinds = {verdict.kind for verdict in self.changed}
        self.has_def_changed = not self.changed_kinds.isdisjoint(("def", files.source_of("def")))

    def _verdicts(self) -> dict[str, Verdict]:
        """The import's verdicts on the operator's files, by their paths in the records.

        A recorded file in which the import did not find the operator counts as not understood.
        """
        imported = self._files.imported
        verdicts = {imported.recorded(verdict): verdict for verdict in imported.verdicts if verdict.path}
        for path, entry in {**self.adopted.files, **self.record.files}.items():
            place = joined(self._folder, path)
            if entry.kind.partition("/")[0] in IMPORTED_KINDS and not entry.yours and digest_on_disk(place):
                if path not in verdicts:
                    inside = Path(place).relative_to(self._files.folder).as_posix()
                    verdicts[path] = Verdict(entry.kind, Fate.UNREAD, inside, "it was not read")
                elif verdicts[path].fate is Fate.FOREIGN:
                    verdicts[path] = replace(verdicts[path], fate=Fate.UNREAD)
        return {path: verdict for path, verdict in verdicts.items() if verdict.fate is not Fate.FOREIGN}

    def _is_as_recorded(self, path: str) -> bool:
        entries = (each.files[path] for each in (self.record, self.adopted) if path in each.files)
        known = {each for entry in entries if not entry.yours for each in entry.digests}
        return digest_on_disk(joined(self._folder, path)) in known

    def is_recorded(self, verdict: Verdict) -> bool:
        """Whether opgen has generated or adopted a file at that path."""
        path = self._files.imported.recorded(verdict)
        return path in self.record.files or path in self.adopted.files

    def is_hand_written(self, kind: str) -> bool:
        """Whether the file lacks opgen's banner. A binary.json cannot have one, so the def's counts for it."""
        paths = [] if kind.startswith("binary/") else self._files.paths(kind)
        paths = paths or self._files.paths(self._files.source_of("def"))
        return not NOTE.search(open_source(paths[0]).text)

    def bases(self, kind: str) -> list[Base]:
        """Each version that the file of that kind may have started from. Empty where the records do not tell."""
        imported = [self.adopted.base[kind]] if kind in self.adopted.base else []
        if self.is_hand_written(kind):
            return list(map(Base, imported))
        generated = self._generated_base(kind)
        if generated is None:
            return []
        # A binary.json that changes alone may be an edit, or a hand-written one that a merge has brought back.
        may_be_either = kind.startswith("binary/") and "def" not in self.changed_kinds
        return list(map(Base, [generated, *(imported if may_be_either else ())]))

    def _generated_base(self, kind: str) -> str | None:
        """The fingerprint of what `generate` last wrote, or None if that is not known.

        Not every record has one. The spec's own facts then serve, if it still yields the files that were written.
        """
        if kind in self.record.base:
            return self.record.base[kind]
        source = self._files.source_of(kind)
        written = {path: entry.sha256 for path, entry in self.record.files.items() if entry.kind == source}
        if not written:
            # A binary.json or a plugin that `generate` did not write started from nothing.
            return "" if self.record.files and kind not in ("def", "proto") else None
        is_current = all(digest(self._rendered.get(path, b"")) == sha256 for path, sha256 in written.items())
        return fingerprint(facts_of(self._op)[kind]) if is_current else None

    @cached_property
    def _rendered(self) -> dict[str, bytes]:
        analysis = Analysis(self._spec, None)
        return Renderer(analysis, analysis.summary(), "", self.kept, self.record.licences).contents
