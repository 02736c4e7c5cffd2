"""Decides which of an operator's files take part in the merge, and what each is compared with."""

from collections.abc import Set

from opgen.adopt.importing.result import PLUGINS
from opgen.adopt.updating.echo import Echo, echo_of
from opgen.adopt.updating.facts import Base, Facts, all_facts_of, facts_of, fingerprint
from opgen.adopt.updating.merging import Merge, Sides
from opgen.adopt.updating.reading import Reading, without_added_prose
from opgen.codegen.build.entry import with_entry_names
from opgen.codegen.job import Job
from opgen.commands.updating.history import History
from opgen.commands.updating.naming import RenamedSpec


class Comparison:
    """Merges the facts of the files that have changed with the spec's."""

    def __init__(self, spec: RenamedSpec, job: Job, files: Reading, history: History, force: bool) -> None:
        self._spec, self._job, self._files, self._history = spec, job, files, history
        self.ours = facts_of(spec.op)
        """The spec's facts, by kind of file."""
        self.kinds = self._kinds_to_merge(history.changed_kinds)
        files.keep_dtype_attrs(self.ours["def"], self._recorded_bases("def"))
        present = [kind for kind in ("def", "proto", *PLUGINS) if files.paths(kind)]
        self.echo = echo_of(with_entry_names(job), [*present, "binary"]) if self.kinds else Echo()
        self.merge = Merge(all_facts_of(spec.op), force)
        for kind in self.kinds:
            self.merge.add(kind, self._sides(kind))
        self.merge.finish()

    def is_new(self, kind: str) -> bool:
        """Whether the operator had no such file before this change."""
        base = self._history.adopted.base
        return kind in self._files.facts and (kind not in self.ours or (bool(base) and kind not in base))

    def _kinds_to_merge(self, changed: Set[str]) -> list[str]:
        """The kinds of changed file that take part.

        A def or a prototype does even if it stayed the user's, since it still says what the operator is. A binary.json
        that stayed the user's does not.
        """
        # Only the prototype tells an attr that is a dtype from an integer, so it can change the def's facts.
        if self._history.has_def_changed or ("proto" in changed and self._history.bases("def")):
            changed = changed | {"def"}
        return [
            kind
            for kind in self._files.facts
            if kind in changed and (not kind.startswith("binary/") or self._job.wants(kind) or self.is_new(kind))
        ]

    def _sides(self, kind: str) -> Sides:
        ours, theirs = self.ours.get(kind, {}), self._files.facts[kind]
        echo = self.echo.facts.get(kind, ours)
        if kind == "proto" and not self._history.is_hand_written(kind):
            theirs = without_added_prose(theirs, echo)
        if kind == "def" and not self._files.paths(kind):
            # The prototype stands in for the def, and knows neither rows nor SoCs.
            theirs = theirs | {key: value for key, value in ours.items() if key[0] in ("rows", "socs")}
        return Sides(ours, theirs, echo, self._bases(kind, ours))

    def _bases(self, kind: str, ours: Facts) -> list[Base]:
        if self.is_new(kind) and not (ours and self._job.wants(kind)):
            # A new file has no base. The dtypes and binaries that the spec has for it merely follow from the rows, so
            # they count as unchanged and the file wins. Prose and `frameworks` in the spec are the user's own.
            implied = {key: value for key, value in ours.items() if key[0] == "socs" or key[-1] == "dtype"}
            return [Base(fingerprint(implied))]
        return self._recorded_bases(kind)

    def _recorded_bases(self, kind: str) -> list[Base]:
        return [base.translated(self._spec.translations) for base in self._history.bases(kind)]
