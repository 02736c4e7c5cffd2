"""Works out the update of one operator's spec. It writes nothing."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

from opgen.adopt.importing.adoption import files_of
from opgen.adopt.importing.corrections import corrections
from opgen.adopt.importing.lints import CannotImport
from opgen.adopt.importing.result import Fate, Verdict
from opgen.adopt.importing.summary import remarks
from opgen.adopt.readers.opdef import read_def
from opgen.adopt.readers.records import BinaryFile
from opgen.adopt.updating import selecting
from opgen.adopt.updating.applying import Applier, lost_rules, unmet
from opgen.adopt.updating.documents import Unsayable, got
from opgen.adopt.updating.echo import Echo, echo_of
from opgen.adopt.updating.facts import PLUGINS, Base, facts_of, fingerprint
from opgen.adopt.updating.merging import Merge, Sides
from opgen.adopt.updating.reading import Reading, comment_key, without_added_prose
from opgen.adopt.updating.recovered import follow_inference
from opgen.adopt.updating.reporting import Reporter
from opgen.codegen.build.entry import with_entry_names
from opgen.commands.updating.history import History
from opgen.commands.updating.naming import Naming
from opgen.diagnostics import Finding
from opgen.spec.edit import SpecText
from opgen.spec.lints import DUPLICATE_ROW, UNKNOWN_SOC
from opgen.spec.model import Operator, Selection
from opgen.spec.write import Document, KeyPath
from opgen.workspace.discovery import SpecFile
from opgen.workspace.errors import BadInput
from opgen.workspace.files import shown
from opgen.workspace.record import Record, adopted_entry
from opgen.workspace.rendering import render_job


@dataclass
class Update:
    spec: Path
    old: bytes
    new: bytes
    adopted: Record | None = None
    """The new list of adopted files, where it differs."""
    changes: list[str] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)
    """On what regenerating the changed files will correct, and on what is left to the user."""


def _stop_at(findings: Iterable[Finding]) -> None:
    if found := list(findings):
        raise BadInput(found)


class Updater:
    def __init__(self, spec: SpecFile, data: bytes, op: Operator, files: Reading, force: bool) -> None:
        """Raises BadInput."""
        self._spec, self._data, self._files = spec, data, files
        self._history = History(spec, op, files)
        self._changed = list(self._history.changed())
        self._kinds = {verdict.kind for verdict in self._changed}
        self._naming = Naming(spec, data, op)
        if self._has_def_changed():
            self._naming.follow(files, self._history.bases("def", True), force)
        self._op = op = self._naming.op
        self._job = spec.job(op, self._history.kept)
        self._ours = facts_of(op)
        self._merge = Merge({key: value for facts in self._ours.values() for key, value in facts.items()}, force)
        self._text, self._report = (
            SpecText(self._naming.data),
            Reporter(data, self._naming.data, op, files, self._merge),
        )

    def update(self) -> Update:
        """Raises BadInput."""
        if not self._changed:
            return Update(self._spec.path, self._data, self._data)
        refused = [each for each in self._changed if each.is_refusal and self._owns(each)]
        _stop_at(map(self._report.refusal, (each for each in refused if not self._history.is_hand_written(each.kind))))
        kinds = self._merged_kinds()
        present = [kind for kind in ("def", "proto", *PLUGINS) if self._files.paths(kind)]
        echo = echo_of(with_entry_names(self._job), [*present, "binary"]) if kinds else Echo()
        for kind in kinds:
            self._add(kind, echo)
        self._merge.finish()
        document = self._text.document()
        last_import = self._last_import(kinds)
        _stop_at(self._obstacles(document, last_import))
        self._apply(document, echo)
        has_new_rules = last_import and follow_inference(document, self._files.text.document(), last_import)
        self._select(document, refused)
        comments = self._comments(document)
        new = self._allowing(self._text.holding(document, comments))
        merged = self._checked(new)
        adopted = self._adopted(merged, kinds)
        changes = [*self._naming.changes, *self._report.changes()]
        changes += [what for what, is_new in (("recovered rules", has_new_rules), ("comments", comments)) if is_new]
        warnings = [*map(self._report.given_back, refused), *(self._files.imported.warnings if "def" in kinds else ())]
        notes = self._corrections(merged)
        if self._naming.changes and merged.reference:
            notes.append(f"{shown(self._spec.path)}: its `reference` takes arguments by name, so rename them there too")
        return Update(self._spec.path, self._data, new, adopted, changes, warnings, notes)

    def _has_def_changed(self) -> bool:
        """Without a def, the prototype states the ports and attrs."""
        return "def" in self._kinds or ("proto" in self._kinds and not self._files.paths("def"))

    def _allowing(self, new: bytes) -> bytes:
        """Switches off what a spec would refuse of the def. In an edited file, an unknown SoC is likelier a typo."""
        is_upstreams = self._has_def_changed() and self._history.is_hand_written("def")
        rules = [DUPLICATE_ROW.name, *([UNKNOWN_SOC.name] if is_upstreams else ())]
        found = [each for each in self._spec.load(new).findings if each.rule in rules]
        return SpecText(new).ignoring(found) if found else new

    def _corrections(self, merged: Operator) -> list[str]:
        """What regenerating the changed files will mend. The def keeps repeated rows, which `import` would drop."""

        def current(verdict: Verdict) -> Verdict:
            if verdict.kind != "def" or not verdict.reason:
                return verdict
            [file] = files_of(replace(merged, generate=Selection(only=("def",))), "spec")
            return replace(verdict, reason=corrections(read_def(self._files.folder / verdict.path), file.text))

        taken_over = (each for each in self._changed if not each.is_refusal and self._job.wants(each.kind))
        return list(remarks([replace(self._files.imported, verdicts=tuple(map(current, taken_over)))]))

    def _last_import(self, kinds: list[str]) -> Base | None:
        """The base of recovered rules, if they are to follow the inference. Once opgen generates that, they lead."""
        base = self._history.adopted.base.get("def")
        is_following = "def" in kinds and not self._job.wants("infershape")
        return self._naming.translated(Base(base)) if base and is_following else None

    def _obstacles(self, document: Document, last_import: Base | None) -> Iterator[Finding]:
        yield from self._report.conflicts()
        for key in () if self._merge.prefers_files else lost_rules(document, self._merge):
            if not (last_import and last_import.has(key, got(document, key))):
                yield self._report.lost_rule(key)
        if "def" in self._merge.taken.values():
            # What seems to be gone from a def that was half read may be in the other half.
            unread = (each for each in self._changed if (each.kind, each.fate) == ("def", Fate.UNREAD))
            yield from map(self._report.refusal, unread)

    def _owns(self, verdict: Verdict) -> bool:
        """Whether `generate` would write the file."""
        entry = self._history.record.files.get(self._files.imported.recorded(verdict))
        is_elsewhere = entry is None and verdict.fate is Fate.MISNAMED
        return self._job.wants(verdict.kind) and not is_elsewhere and not (entry and entry.ejected)

    def _is_new(self, kind: str) -> bool:
        """Whether the file came with this change."""
        base = self._history.adopted.base
        return kind in self._files.facts and (kind not in self._ours or (bool(base) and kind not in base))

    def _merged_kinds(self) -> list[str]:
        """A def or a prototype that is the user's still says what the operator is. Such a binary.json does not."""
        kinds = self._kinds | ({"def"} if self._has_def_changed() else set())
        if "proto" in kinds and self._history.bases("def", False):
            # Only the prototype tells an attr that is a dtype from an integer.
            kinds.add("def")
        return [
            kind
            for kind in self._files.facts
            if kind in kinds and (not kind.startswith("binary/") or self._job.wants(kind) or self._is_new(kind))
        ]

    def _add(self, kind: str, echoes: Echo) -> None:
        ours, theirs = self._ours.get(kind, {}), self._files.facts[kind]
        echo = echoes.facts.get(kind, ours)
        if kind == "proto" and not self._history.is_hand_written(kind):
            theirs = without_added_prose(theirs, echo)
        if kind == "def" and not self._files.paths(kind):
            # A prototype knows neither rows nor SoCs, nor most settings of a port.
            theirs = theirs | {key: value for key, value in ours.items() if key[0] in ("rows", "socs")}
        if self._is_new(kind) and not (ours and self._job.wants(kind)):
            # Of a file that was not there, a spec says nothing but its prose and its `frameworks`.
            implied = {key: value for key, value in ours.items() if key[0] == "socs" or key[-1] == "dtype"}
            bases = [Base(fingerprint(implied))]
        else:
            bases = list(map(self._naming.translated, self._history.bases(kind, "def" in self._kinds)))
        self._merge.add(kind, Sides(ours, theirs, echo, bases))

    def _apply(self, document: Document, echo: Echo) -> None:
        files = self._files
        socs = {kind.partition("/")[2] for kind in self._merge.taken.values() if kind.startswith("binary/")}
        pairs = {soc: (echo.binaries.get(soc, BinaryFile()), files.binary(soc)) for soc in socs}
        applier = Applier(document, self._merge, self._op, files.op)
        try:
            applier.apply(files.text.document(), pairs, bool(files.paths("proto")), bool(files.paths("def")))
        except Unsayable as error:
            raise BadInput([self._report.cannot_take(error.key, str(error))]) from None
        except CannotImport as error:
            raise BadInput(self._report.cannot_take(("rows",), each.message) for each in error.findings) from None

    def _select(self, document: Document, refused: list[Verdict]) -> None:
        """Keeps `generate` to the files that the spec can regenerate."""
        socs = [key[1] for key in self._merge.facts if key[0] == "socs" and len(key) == 2]
        for soc in self._op.socs:
            if soc.name not in socs:
                selecting.forget(document, f"binary/{soc.name}")
        left_out = [verdict.kind for verdict in refused]
        if "def" in self._kinds and self._history.is_hand_written("def"):
            # Generating a file that hand-written code does without would change what CANN sees.
            kinds = ["proto", *(f"binary/{soc}" for soc in socs), *(kind for kind in PLUGINS if self._ours[kind])]
            known = [kind for kind in kinds if kind in self._history.adopted.base or kind not in self._ours]
            left_out += [kind for kind in known if self._job.wants(kind) and not self._files.paths(kind)]
        for kind in dict.fromkeys(left_out):
            selecting.leave_out(document, kind, socs)
        for kind in dict.fromkeys(verdict.kind for verdict in self._changed if not verdict.is_refusal):
            is_listed = got(document, ("generate", "only")) is not None and self._job.wants("def")
            if is_listed and self._is_new(kind) and not self._job.wants(kind):
                selecting.add(document, "only", kind)

    def _comments(self, document: Document) -> dict[KeyPath, list[str]]:
        """Those that are new in the files, each above the nearest thing that the spec has."""
        held = "".join(comment_key(line)[1] for line in self._text.comments())
        base = Base(self._history.adopted.base.get("def", ""))
        added: dict[KeyPath, list[str]] = {}
        for path, lines in self._files.text.comments_above().items():
            while path and path[-1] not in (holder if isinstance(holder := got(document, path[:-1]), dict) else ()):
                path = path[:-1]
            for line in lines:
                if comment_key(line)[1] not in held and not base.has(comment_key(line), True):
                    added.setdefault(path or ("op",), []).append(line)
        return added

    def _checked(self, new: bytes) -> Operator:
        loaded = self._spec.load(new)
        rendered = render_job(self._spec.job(loaded.op, self._history.kept)).findings if loaded.op else ()
        errors = [each for each in (*loaded.findings, *filter(loaded.keeps, rendered)) if each.severity == "error"]
        _stop_at(self._report.broken(error, new) for error in errors)
        assert loaded.op
        reason = "a rule or another setting of the spec decides otherwise"
        _stop_at([self._report.cannot_take(key, reason) for key in unmet(self._merge, loaded.op)])
        return loaded.op

    def _adopted(self, merged: Operator, kinds: list[str]) -> Record | None:
        """Lists the changed files as replaceable, and keeps what the hand-written ones say as the next base."""
        old, job, files = self._history.adopted, self._spec.job(merged, self._history.kept), self._files
        entries = {path: entry for path, entry in old.files.items() if job.wants(entry.kind)}
        for verdict in self._changed:
            if not verdict.is_refusal and job.wants(verdict.kind):
                data = (files.folder / verdict.path).read_bytes()
                entries[files.imported.recorded(verdict)] = adopted_entry(verdict.kind, data, verdict.licence)
        read = [kind for kind in files.facts if kind in kinds or kind not in old.base]
        base = {
            kind: text for kind, text in files.base().items() if kind in read and self._history.is_hand_written(kind)
        }
        new = Record(files=entries, base={**old.base, **base})
        return None if new == old else new
