"""Decides, file by file, what `generate` may do in a folder that has a record. It writes nothing.

A file that equals the new output is not touched. One that equals what opgen last wrote or adopted is replaced, or
removed. Any other is a person's: that is an error, unless the run is forced.
"""

import os
from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from pathlib import Path

from opgen.codegen import support
from opgen.diagnostics import Finding, Position, Related
from opgen.ownership.basis import Basis
from opgen.ownership.changes import Change, ChangePlan
from opgen.ownership.headers import Header, included_on_disk, with_includes
from opgen.ownership.outputs import Output, Outputs, Renderer
from opgen.spec.model.kinds import IMPORTED_KINDS
from opgen.workspace.lints import EDITED_FILE, LEFT_BEHIND, SECOND_REGISTRATION
from opgen.workspace.record import RECORD_NAME, Record, RecordEntry, digest, digest_on_disk, licence_key
from opgen.workspace.registrations import Registration, ScannedSources, scanned_parts


class FolderPlanner:
    def __init__(
        self,
        plan: ChangePlan,
        record: Record,
        adopted: Record,
        origin: Position | None,
        force: bool,
        reopened: Collection[str] = (),
    ) -> None:
        """`origin` is the spec's position, for findings to point back to. In the files that are `reopened`, only the
        opening comments were edited, and the new output has those.
        """
        self._reopened = reopened
        self._plan = plan
        self._record = record
        self._adopted = adopted.files
        self._related = [Related(origin, "its spec")] if origin else []
        self._force = force
        self._entries: dict[str, RecordEntry] = {}
        self._in_between: dict[str, RecordEntry] = {}
        self._changes: list[Change] = []
        self._removed: set[str] = set()
        self._found: dict[str, str | None] = {}

    def found(self, path: str) -> str | None:
        """The digest of the file on disk."""
        if path not in self._found:
            self._found[path] = digest_on_disk(self._plan.path_of(path))
        return self._found[path]

    def plan(self, spec_name: str, outputs: Outputs, renderer: Renderer, library: Mapping[str, Header]) -> Basis:
        """Adds the changes and findings for one spec's outputs to the plan, and returns what it saw in the folder."""
        yielded = {file.path for file in outputs.files}
        learnt = {file.kind for file in outputs.files if not file.starter and file.path not in self._record.files}
        relied_on = self._relied_on(renderer.kept.ejected)
        # Removals come first, so that a file which moves is never registered twice.
        for path, entry in {**self._adopted, **self._record.files}.items():
            if path not in yielded and path in relied_on and self.found(path):
                self._entries[path] = entry
            elif path not in yielded and entry.kind != support.KIND:
                if entry.is_starter and not entry.ejected and entry.kind in learnt and self._is_as_recorded(path):
                    # An untouched starter gives way to generated code, even where that has another name.
                    entry = entry._replace(yours=False)
                self._plan_leftover(path, entry, entry.kind in outputs.wanted)
        written = [file for file in outputs.files if not file.starter or self._may_start(file)]
        paths = {file.path for file in written}
        sources = self._users_sources(written)
        rivals = sources.registrations()
        for file in outputs.files:
            clashes = [rival for rival in rivals if any(map(rival.clashes_with, file.registers))]
            if file.kind == "def" and file.path in self._adopted:
                # A hand-written build may choose between the defs of several folders, as it did before the adoption.
                clashes = [rival for rival in clashes if Path(rival.position.path).parent == Path(file.path).parent]
            if file.path not in paths or (clashes and self._was_moved(file)):
                self._keep_starter(file)
            else:
                self._plan.findings += [self._second_registration(file, rival) for rival in clashes]
                self._plan_output(file, renderer)
        changed = {change.path for change in self._changes}
        self.plan_headers(f"{support.OWN_FOLDER}/", self.uses, library, self._plan.path_of(""), changed)
        kept_split = renderer.kept.split if set(outputs.kept) - set(renderer.kept.ejected) else None
        heading = Record(spec_name, kept_split=kept_split or "", kernel_needs=renderer.kept.kernel_needs)
        self.plan_record(replace(heading, base=self._base(renderer, written)))
        return Basis({self._plan.path_of(path): found for path, found in self._found.items()}, sources, rivals)

    def _base(self, renderer: Renderer, written: list[Output]) -> dict[str, str]:
        """The fingerprints that `import --update` merges from.

        A record first gets them when it takes over an adopted file, and they are kept up to date from then on.
        """
        is_adopting = any(self._is_opgens(path) and not self._is_as_recorded(path) for path in self._adopted)
        if not (self._record.base or is_adopting) or renderer.analysis.loaded.op is None:
            return {}
        from opgen.adopt.updating.facts import base_of

        return base_of(renderer.analysis.loaded.op, {file.kind for file in written if not file.starter})

    @property
    def uses(self) -> frozenset[str]:
        """The support headers that the files planned so far include."""
        return frozenset(use for entry in self._entries.values() for use in entry.uses)

    def plan_headers(
        self, prefix: str, used: Iterable[str], library: Mapping[str, Header], top: str, changed: Collection[str]
    ) -> None:
        """Writes the support headers under `prefix` that are `used`, and removes the rest.

        A used header of another release is kept as it is. Before a header is removed, the C++ files below `top` are
        searched for an include of it, except those that this run has `changed`.
        """
        recorded = {path: entry for path, entry in self._record.files.items() if entry.kind == support.KIND}
        known = {prefix + name: header for name, header in library.items()}
        fresh = {
            path: RecordEntry(support.KIND, header.sha256, uses=tuple(prefix + use for use in header.uses))
            for path, header in known.items()
        }
        needed = with_includes(used, recorded | fresh)
        if unused := {self._plan.path_of(path): path for path in recorded.keys() - needed if self.found(path)}:
            for user, header in included_on_disk(top, unused.keys(), changed):
                self.found(os.path.relpath(user, self._plan.path_of("")))
                needed |= with_includes([unused[header]], recorded | fresh)
        for path in sorted(recorded.keys() | (needed & known.keys())):
            if path in needed and path in known:
                self._plan_file(path, fresh[path], known[path].data)
            elif path in needed and self.found(path):
                self._entries[path] = recorded[path]
            else:
                self._plan_leftover(path, recorded[path]._replace(yours=False, left_out=False), wanted=True)

    def _relied_on(self, ejected: Collection[str]) -> set[str]:
        """The headers that ejected files may include, whether or not the spec still yields them."""
        files = self._record.files
        kinds = {files[path].kind for path in ejected if path.endswith(".cpp")}
        own = {path for path, entry in files.items() if entry.is_starter and entry.kind in kinds}
        used = {use for path in ejected for use in files[path].uses if use in files and files[use].kind != support.KIND}
        return {path for path in own | used if path.endswith(".h")}

    def _is_as_recorded(self, path: str) -> bool:
        entry = self._record.files.get(path)
        return entry is not None and self.found(path) in entry.digests

    def _is_opgens(self, path: str) -> bool:
        """Whether the file holds nothing of a person's that would be lost if it were replaced."""
        adopted = self._adopted.get(path)
        is_as_adopted = adopted is not None and self.found(path) == adopted.sha256
        return self._is_as_recorded(path) or is_as_adopted or path in self._reopened

    def _may_start(self, file: Output) -> bool:
        """Whether a starter may be written: where there is no file, or over an untouched one that was generated."""
        entry = self._record.files.get(file.path)
        if self.found(file.path) is None:
            return True
        if entry and entry.ejected:
            return False
        if self.found(file.path) == file.sha256:
            return True
        if entry is None or self.found(file.path) == entry.previous:
            return entry is not None
        return not entry.yours and self._is_as_recorded(file.path)

    def _was_moved(self, file: Output) -> bool:
        """Whether the user has renamed a starter, so that another file of theirs does its job."""
        entry = self._record.files.get(file.path)
        return file.starter and entry is not None and entry.yours and self.found(file.path) is None

    def _keep_starter(self, file: Output) -> None:
        """A file that the user wrote before opgen could start it is recorded too, as an edited starter."""
        entry = self._record.files.get(file.path) or RecordEntry(file.kind, file.sha256)
        self._entries[file.path] = entry._replace(yours=True, previous="", left_out=False)

    def _plan_output(self, file: Output, renderer: Renderer) -> None:
        licence = renderer.licences.get(licence_key(file.kind, file.path), "") if renderer.licences else ""
        entry = RecordEntry(file.kind, file.sha256, yours=file.starter, license=licence, uses=file.uses)
        if guard := renderer.kept.guards.get(file.path):
            entry = entry._replace(guard=guard.macro, guard_label=guard.label)
        # A spec is rendered only for a file that differs.
        self._plan_file(file.path, entry, b"" if self.found(file.path) == file.sha256 else renderer.contents[file.path])

    def _plan_file(self, path: str, entry: RecordEntry, contents: bytes) -> None:
        found = self.found(path)
        self._entries[path] = entry
        if found == entry.sha256:
            return
        if found and self._is_opgens(path):
            self._in_between[path] = entry._replace(previous=found)
        elif found and not self._force:
            self._plan.findings.append(self._edited(path, entry.kind, "overwrite"))
        self._changes.append(Change(self._plan.path_of(path), found, contents, entry.yours))

    def _plan_leftover(self, path: str, entry: RecordEntry, wanted: bool) -> None:
        """Plans for a file that opgen once wrote or adopted, and that the spec does not yield now.

        If its kind is no longer `wanted`, the file stays and becomes the user's. Otherwise it is removed, unless it was
        the user's already.
        """
        found = self.found(path)
        recorded = path in self._record.files
        if found is None and recorded:
            # A killed run may have left its folder empty.
            self._changes.append(Change(self._plan.path_of(path), None, None))
        if found is None or not (recorded or self._is_opgens(path)):
            return
        if not wanted:
            if recorded:
                last_written = found if self._is_as_recorded(path) else entry.sha256
                left_out = not entry.is_starter
                self._entries[path] = entry._replace(sha256=last_written, previous="", yours=True, left_out=left_out)
        elif entry.yours:
            self._plan.findings.append(left_behind(self._plan.position_of(path)))
        else:
            if not self._is_opgens(path) and not self._force:
                self._plan.findings.append(self._edited(path, entry.kind, "remove"))
            self._in_between[path] = entry
            self._removed.add(path)
            self._changes.append(Change(self._plan.path_of(path), found, None))

    def plan_record(self, heading: Record) -> None:
        """The record is written before the files, and names their old contents too until all are replaced."""
        final = replace(heading, folder=self._plan.folder, files=self._entries)
        in_between = replace(final, files={**final.files, **self._in_between})
        if not in_between.files and not self._record.files:
            return
        if final == self._record and not self._in_between:
            self._plan.changes += self._changes
            return
        path, found, first = self._plan.path_of(RECORD_NAME), self.found(RECORD_NAME), in_between.encode()
        self._plan.changes += [Change(path, found, first), *self._changes]
        if not final.files:
            self._plan.changes.append(Change(path, digest(first), None))
        elif self._in_between:
            self._plan.changes.append(Change(path, digest(first), final.encode()))

    def _users_sources(self, written: list[Output]) -> ScannedSources:
        """The user's files in the libraries that opgen's files go into."""
        parts = scanned_parts(file.path for file in written if file.registers)
        passed_over = frozenset(self._removed | {file.path for file in written})
        return ScannedSources(f"{self._plan.out}/{self._plan.folder}", parts, passed_over)

    def _edited(self, path: str, kind: str, verb: str) -> Finding:
        entry = self._record.files.get(path) or self._adopted.get(path)
        if entry is None:
            message = "opgen did not write this file, and would overwrite it"
        elif entry.yours:
            message = "this file was yours to edit, but the spec now defines all of it"
        else:
            since = "wrote" if path in self._record.files else "adopted"
            message = f"this file was edited since opgen {since} it, and opgen would {verb} it"
        remedy = f"put the edit in the spec and {verb} the file with --force, or keep the file {_by_leaving_out(kind)}"
        if path in self._record.files:
            remedy += f"; `opgen eject {kind} SPEC` makes it yours"
        if entry and not entry.yours and kind.partition("/")[0] in IMPORTED_KINDS:
            remedy = f"merge it into the spec with `opgen import --update FOLDER`, or {remedy}"
        if kind == support.KIND:
            remedy = f"move the edit to a file of your own, and {verb} this one with --force"
        hint = f"see the difference with --diff; then {remedy}"
        return EDITED_FILE.at(self._plan.position_of(path), message, hint, self._related)

    def _second_registration(self, file: Output, rival: Registration) -> Finding:
        shared = (origin for own in file.registers for origin in own.origins & rival.origins)
        op = min(shared, default=rival.op)
        return SECOND_REGISTRATION.at(
            replace(rival.position, path=self._plan.position_of(rival.position.path).path),
            f"this already registers the {rival.what} of `{op}`, which {Path(file.path).name} would do again",
            f"remove this registration, or keep it {_by_leaving_out(file.kind)}",
            self._related,
        )


def _by_leaving_out(kind: str) -> str:
    # An imported spec has `only`, beside which `except` is an error.
    return f"with `generate: {{except: [{kind}]}}` in the spec, or by taking that kind off its `generate.only`"


def left_behind(position: Position) -> Finding:
    message = "no spec yields this file any longer; it is yours, so opgen leaves it"
    hint = "move what you still need out of it, and then delete it: the build may still compile it"
    return LEFT_BEHIND.at(position, message, hint)
