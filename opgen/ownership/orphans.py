"""Finds the operator folders that a renamed or deleted spec has left, and plans their removal when asked to."""

import os
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path

from opgen.codegen.layouts import PROJECT
from opgen.diagnostics import Finding, Position
from opgen.ownership.changes import Change, ChangePlan
from opgen.ownership.folder import left_behind
from opgen.ownership.headers import with_includes
from opgen.ownership.planning import Planned
from opgen.workspace.discovery import Project, SpecFile, anchor_of
from opgen.workspace.errors import BadInput
from opgen.workspace.files import shown
from opgen.workspace.lints import LEFT_BEHIND, ORPHANED_FOLDER, UNSEARCHED_FOLDER
from opgen.workspace.record import RECORD_NAME, Record, digest_on_disk, read_record

# A folder that holds one of these is an operator's, so only those that share it lie further down, in `ops`.
_OPERATOR_PARTS = frozenset(("op_host", "op_graph", "op_kernel"))


def orphan_plans(
    out: Path, projects: Sequence[Project], results: Sequence[tuple[SpecFile, Planned]], prune: bool
) -> Iterator[ChangePlan]:
    """`projects` are those of this run that write to `out`, and `results` the plans of their specs."""
    by_spec = {spec.name: planned for spec, planned in results}
    searched = [folder for project in projects for folder in project.folders]
    anchors = {spec.anchor for spec, _ in results} | set(map(anchor_of, searched))
    # A spec's file often moves along with its category.
    by_name = {Path(planned.plan.folder).name: planned for _, planned in results}
    unread = ChangePlan(str(out), "")
    for folder, record in unclaimed_records(out, {planned.plan.folder for _, planned in results}, unread.findings):
        if record.spec in by_spec:
            reason = "which now claims another folder"
        elif searched and record.spec and not any((anchor / record.spec).is_file() for anchor in anchors):
            reason = "which is gone"
        else:
            continue
        plan = ChangePlan(str(out), folder)
        successor = by_spec.get(record.spec) or by_name.get(Path(folder).name)
        to_move = dict(_work_to_move(plan, record, successor)) if successor else {}
        plan.findings += to_move.values()
        if prune:
            _plan_removal(plan, record, to_move)
        else:
            message = f"the folder `{folder}` was generated from {record.spec}, {reason}"
            hint = f"`opgen generate --prune` removes opgen's files there; to keep them as yours, delete {RECORD_NAME}"
            if to_move:
                hint = "move your files to the new folder; then `opgen generate --prune` removes opgen's"
            plan.findings.append(ORPHANED_FOLDER.at(plan.position_of(RECORD_NAME), message, hint))
        yield plan
    yield unread


def _work_to_move(plan: ChangePlan, record: Record, successor: Planned) -> Iterator[tuple[str, Finding]]:
    """A finding, with the file's path, for each of the user's files whose work the operator's new folder lacks."""
    new = successor.plan
    # A folder does not take along what lies in the folders that a project shares.
    can_move = not any(path.startswith(PROJECT) for path in (*record.files, *successor.kinds))
    for relative, entry in record.files.items():
        found = digest_on_disk(plan.path_of(relative))
        is_untouched = found == entry.sha256 and not entry.left_out
        is_there = relative in successor.kinds or can_move
        moved = digest_on_disk(new.path_of(relative)) if is_there else None
        if entry.yours and not is_untouched and found not in (None, moved):
            message = f"this file is yours, and its operator is now in `{new.folder}`, without your work"
            hint = f"move its code into {shown(new.path_of(''))}"
            if relative in successor.starters:
                hint = f"move it to {shown(new.path_of(relative))}, in place of the fresh starter"
            elif not can_move:
                alike = (path for path, kind in successor.kinds.items() if kind == entry.kind)
                if places := [shown(new.path_of(path)) for path in alike if Path(path).suffix == Path(relative).suffix]:
                    hint = f"move its code into {' or '.join(places)}"
            elif entry.is_starter and Path(plan.folder).name == Path(new.folder).name:
                # Only beside its record does a starter keep opgen from generating in its place.
                hint = f"delete {shown(new.path_of(''))}, move this whole folder there, and run `opgen generate`"
            yield relative, LEFT_BEHIND.at(plan.position_of(relative), message, hint)


def unclaimed_records(out: Path, claimed: Collection[str], unread: list[Finding]) -> Iterator[tuple[str, Record]]:
    """The folders below `out` that have a record but are not `claimed`, each with its record.

    A folder that cannot be searched adds a finding to `unread`.
    """
    by_lower = {folder.casefold(): folder for folder in claimed}
    for folder in _recorded_folders(out, "", set(claimed), unread):
        twin = out / by_lower.get(folder.casefold(), folder)
        if folder.casefold() in by_lower and twin.is_dir() and twin.samefile(out / folder):
            continue
        try:
            record = read_record(out / folder / RECORD_NAME)
        except BadInput:
            # Reported by the run that has its spec.
            continue
        # Where they differ, this is another project's output folder inside ours, or a copy.
        if record.folder == folder:
            yield folder, record


def _recorded_folders(out: Path, prefix: str, claimed: Collection[str], unread: list[Finding]) -> Iterator[str]:
    """Links are not followed, since opgen never writes through one."""
    try:
        entries = {entry.name: entry for entry in os.scandir(out / prefix)}
    except FileNotFoundError:
        return
    except OSError as error:
        message = f"cannot look for operator folders that have lost their spec here: {error.strerror}"
        unread.append(UNSEARCHED_FOLDER.at(Position(shown(out / prefix)), message, "check the folder's permissions"))
        return
    if prefix and RECORD_NAME in entries and prefix[:-1] not in claimed:
        yield prefix.removesuffix("/")
    if prefix and not _OPERATOR_PARTS.isdisjoint(entries):
        entries = {name: entry for name, entry in entries.items() if name == "ops"}
    for name, entry in sorted(entries.items()):
        may_hold_more = prefix + name not in claimed or os.path.lexists(f"{entry.path}/ops")
        if may_hold_more and not name.startswith(".") and entry.is_dir(follow_symlinks=False):
            yield from _recorded_folders(out, f"{prefix}{name}/", claimed, unread)


def _plan_removal(plan: ChangePlan, record: Record, named: Collection[str]) -> None:
    """Removes the files that are still as opgen wrote them, and then the record. `--force` removes no more.

    Each file that stays gets a warning, unless it is `named` in one already.
    """
    on_disk = {relative: found for relative in record.files if (found := digest_on_disk(plan.path_of(relative)))}
    staying = {
        relative
        for relative, entry in record.files.items()
        if relative in on_disk and (entry.yours or on_disk[relative] not in entry.digests)
    }
    if any(record.files[relative].ejected and record.files[relative].kind == "kernel" for relative in staying):
        staying.update(relative for relative, entry in record.files.items() if entry.kind == "tiling")
    staying = with_includes(staying, record.files)
    for relative, found in on_disk.items():
        if relative not in staying:
            plan.changes.append(Change(plan.path_of(relative), found, None))
        elif relative not in named:
            plan.findings.append(left_behind(plan.position_of(relative)))
    plan.changes.append(Change(plan.path_of(RECORD_NAME), digest_on_disk(plan.path_of(RECORD_NAME)), None))
    plan.finish()
