"""Works out the update of one operator's spec. It writes nothing.

The spec first takes the files' new names (`naming`). Its facts are then merged with theirs (`comparing`), and the
result is written into its text. That text must load, render and have the merged facts, or the update stops.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

from opgen.adopt.importing.adoption import files_of
from opgen.adopt.importing.corrections import corrections
from opgen.adopt.importing.lints import CannotImport
from opgen.adopt.importing.result import PLUGINS, Fate, Verdict
from opgen.adopt.importing.summary import remarks
from opgen.adopt.readers.opdef import read_def
from opgen.adopt.updating import selecting
from opgen.adopt.updating.applying import Applier, lost_rules, unmet, with_renamed_ports
from opgen.adopt.updating.comments import comment_key, missing_comments
from opgen.adopt.updating.documents import Unsayable, got
from opgen.adopt.updating.facts import SIDES, Base, socs_in
from opgen.adopt.updating.reading import Reading
from opgen.adopt.updating.recovered import follow_inference, rules_in
from opgen.adopt.updating.renames import Rename, renames
from opgen.adopt.updating.reporting import Reporter
from opgen.commands.updating.comparing import Comparison
from opgen.commands.updating.history import History
from opgen.commands.updating.naming import RenamedSpec, with_new_names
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
    """What the spec took, in words."""
    findings: list[Finding] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)
    """On what regenerating the changed files will correct, and on what is left to the user."""


def update_of(spec: SpecFile, data: bytes, op: Operator, files: Reading, force: bool) -> Update:
    """`data` is the spec's text, and `op` what that loads as. Raises BadInput."""
    history = History(spec, op, files)
    if not history.changed:
        return Update(spec.path, data, data)
    renamed = RenamedSpec(data, op)
    if history.has_def_changed:
        renamed = with_new_names(spec, data, op, files, history.bases("def"), force)
    return _Updater(spec, data, renamed, files, history, force).update()


def _stop_at(findings: Iterable[Finding]) -> None:
    if found := list(findings):
        raise BadInput(found)


class _Updater:
    def __init__(
        self, spec: SpecFile, data: bytes, renamed: RenamedSpec, files: Reading, history: History, force: bool
    ) -> None:
        self._spec, self._data, self._renamed, self._files, self._history = spec, data, renamed, files, history
        self._job = spec.job(renamed.op, history.kept)
        self._comparison = Comparison(renamed, self._job, files, history, force)
        self._merge = self._comparison.merge
        self._text = SpecText(renamed.data)
        self._report = Reporter(data, renamed.data, renamed.op, files, self._merge)

    def update(self) -> Update:
        """Raises BadInput."""
        # Of the files that the spec can no longer regenerate, a hand-written one is given back. In a generated one,
        # the edit would be lost.
        refused = [each for each in self._history.changed if each.is_refusal and self._would_generate(each)]
        _stop_at(self._report.refusal(each) for each in refused if not self._history.is_hand_written(each.kind))

        ports = [each for each in renames(self._comparison.ours["def"], self._merge.facts) if each.section in SIDES]
        document = with_renamed_ports(self._text.document(), ports)
        rules_base = self._base_of_recovered_rules(document)
        _stop_at(self._obstacles(document, rules_base))
        self._apply(document, ports)
        has_new_rules = rules_base and follow_inference(document, self._files.text.document(), rules_base)
        self._select(document, refused)

        comments = self._new_comments(document)
        new = self._ignoring_what_cann_accepts(
            self._text.holding(document, comments, {each.old: each.new for each in ports})
        )
        merged = self._checked(new)

        new_names = [*self._renamed.renames, *ports]
        changes = [*map(str, new_names), *self._report.changes()]
        changes += [what for what, is_new in (("recovered rules", has_new_rules), ("comments", comments)) if is_new]
        warnings = [self._report.given_back(each, self._history.is_recorded(each)) for each in refused]
        if "def" in self._comparison.kinds:
            warnings += self._files.imported.warnings
        notes = list(self._remarks(merged, new_names))
        return Update(self._spec.path, self._data, new, self._adopted(merged), changes, warnings, notes)

    def _would_generate(self, verdict: Verdict) -> bool:
        entry = self._history.record.files.get(self._files.imported.recorded(verdict))
        # A file of another name can stand beside opgen's, unless it is a def: both would register the operator.
        has_another_name = entry is None and verdict.fate is Fate.MISNAMED and verdict.kind != "def"
        return self._job.wants(verdict.kind) and not has_another_name and not (entry and entry.ejected)

    def _base_of_recovered_rules(self, document: Document) -> Base | None:
        """Tells which of the document's rules the last import recovered, as against those that the user wrote.

        None where the rules are not to follow the inference. Once opgen generates that, the rules are its source.
        """
        base = self._history.adopted.base.get("def")
        if not base or "def" not in self._comparison.kinds or self._job.wants("infershape"):
            return None
        renamed_ports = rules_in(self._text.document()), rules_in(document)
        return Base(base).translated(self._renamed.translations).translated([renamed_ports])

    def _obstacles(self, document: Document, rules_base: Base | None) -> Iterator[Finding]:
        yield from self._report.conflicts()
        if not self._merge.prefers_files:
            for key in lost_rules(document, self._merge):
                is_recovered = rules_base and rules_base.has(key, got(document, key))
                if not is_recovered:
                    yield self._report.lost_rule(key)
        if "def" in self._merge.taken.values():
            # What seems to be gone from a def that was half read may be in the other half.
            unread = (each for each in self._history.changed if (each.kind, each.fate) == ("def", Fate.UNREAD))
            yield from map(self._report.refusal, unread)

    def _apply(self, document: Document, ports: list[Rename]) -> None:
        try:
            Applier(document, self._merge, self._renamed.op, self._files, ports).apply(self._comparison.echo)
        except Unsayable as error:
            raise BadInput([self._report.cannot_take(error.key, str(error))]) from None
        except CannotImport as error:
            raise BadInput(self._report.cannot_take(("rows",), each.message) for each in error.findings) from None

    def _select(self, document: Document, refused: list[Verdict]) -> None:
        """Brings the spec's `generate` into line with the files that came, went or can no longer be regenerated."""
        socs = socs_in(self._merge.facts)
        for soc in self._renamed.op.socs:
            if soc.name not in socs:
                selecting.forget(document, f"binary/{soc.name}")
        for kind in dict.fromkeys((*(verdict.kind for verdict in refused), *self._kinds_that_upstream_lacks(socs))):
            selecting.leave_out(document, kind, socs)
        if got(document, ("generate", "only")) is not None and self._job.wants("def"):
            for kind in dict.fromkeys(verdict.kind for verdict in self._history.changed if not verdict.is_refusal):
                if self._comparison.is_new(kind) and not self._job.wants(kind):
                    selecting.add(document, "only", kind)

    def _kinds_that_upstream_lacks(self, socs: list[str]) -> list[str]:
        """Files that went with a hand-written def, or that a new SoC came without. Generating one would add to CANN."""
        if "def" not in self._history.changed_kinds or not self._history.is_hand_written("def"):
            return []
        ours = self._comparison.ours
        kinds = ["proto", *(f"binary/{soc}" for soc in socs), *(kind for kind in PLUGINS if ours[kind])]
        upstreams = [kind for kind in kinds if kind in self._history.adopted.base or kind not in ours]
        # Beside a file of another name, a generated one would be a second.
        verdicts = self._files.imported.verdicts
        present = {each.kind for each in verdicts if each.path and each.fate not in (Fate.FOREIGN, Fate.MISNAMED)}
        return [kind for kind in upstreams if self._job.wants(kind) and kind not in present]

    def _new_comments(self, document: Document) -> dict[KeyPath, list[str]]:
        """One that the files already had at the last import is not new: the user has deleted it from the spec."""
        base = Base(self._history.adopted.base.get("def", ""))
        new = {
            path: [line for line in lines if not base.has(comment_key(line), True)]
            for path, lines in self._files.text.comments_above().items()
        }
        return missing_comments(new, self._text.comments(), document)

    def _ignoring_what_cann_accepts(self, new: bytes) -> bytes:
        """Adds `# opgen: ignore[...]` for a repeated row, and for a SoC that opgen does not know.

        The SoC must come from a hand-written def. In an edit to a generated one, it is likelier a typo.
        """
        rules = [DUPLICATE_ROW.name]
        if self._history.has_def_changed and self._history.is_hand_written("def"):
            rules.append(UNKNOWN_SOC.name)
        found = [each for each in self._spec.load(new).findings if each.rule in rules]
        return SpecText(new).ignoring(found) if found else new

    def _checked(self, new: bytes) -> Operator:
        """What the new text loads as, if it renders without an error and has the merged facts. Raises BadInput."""
        loaded = self._spec.load(new)
        rendered = render_job(self._spec.job(loaded.op, self._history.kept)).findings if loaded.op else ()
        errors = [each for each in (*loaded.findings, *filter(loaded.keeps, rendered)) if each.severity == "error"]
        _stop_at(self._report.broken(error, new) for error in errors)
        assert loaded.op
        reason = "a rule or another setting of the spec decides otherwise"
        _stop_at(self._report.cannot_take(key, reason) for key in unmet(self._merge, loaded.op))
        return loaded.op

    def _remarks(self, merged: Operator, new_names: list[Rename]) -> Iterator[str]:
        def as_updated(verdict: Verdict) -> Verdict:
            """`import` announces that it drops a def's repeated rows, and an update keeps them."""
            if verdict.kind != "def" or not verdict.reason:
                return verdict
            [file] = files_of(replace(merged, generate=Selection(only=("def",))), "spec")
            return replace(verdict, reason=corrections(read_def(self._files.folder / verdict.path), file.text))

        taken_over = (each for each in self._history.changed if not each.is_refusal and self._job.wants(each.kind))
        yield from remarks([replace(self._files.imported, verdicts=tuple(map(as_updated, taken_over)))])
        if new_names and merged.reference:
            yield f"{shown(self._spec.path)}: its `reference` takes arguments by name, so rename them there too"

    def _adopted(self, merged: Operator) -> Record | None:
        """The new list of adopted files, or None if it stays as it is.

        It lets `generate` replace the changed files, and keeps what the hand-written ones say as the next base.
        """
        old, job, files = self._history.adopted, self._spec.job(merged, self._history.kept), self._files
        entries = {path: entry for path, entry in old.files.items() if job.wants(entry.kind)}
        for verdict in self._history.changed:
            if not verdict.is_refusal and job.wants(verdict.kind):
                data = (files.folder / verdict.path).read_bytes()
                entries[files.imported.recorded(verdict)] = adopted_entry(verdict.kind, data, verdict.licence)
        base = dict(old.base)
        for kind, text in files.base().items():
            if (kind in self._comparison.kinds or kind not in base) and self._history.is_hand_written(kind):
                base[kind] = text
        new = Record(files=entries, base=base)
        return None if new == old else new
