"""Finds the declarations that stayed hand-written. A change to one can break callers, and no spec shows it."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from opgen.adopt.folders import find_folders
from opgen.commands.breaking import lints
from opgen.commands.breaking.history import git
from opgen.diagnostics import Finding, Position
from opgen.workspace.analysis import Analysis, settings_key
from opgen.workspace.discovery import Project
from opgen.workspace.files import shown
from opgen.workspace.record import RECORD_NAME, adopted_path, digest_on_disk, read_record

_API_HEADERS = ("op_api/aclnn*.h", "op_host/op_api/aclnn*.h")


class Unseen(NamedTuple):
    findings: list[Finding]
    """For those that differ from the earlier version."""
    others: list[str]


def unseen_files(projects: Sequence[Project], against: str) -> Unseen:
    """Raises BadInput for a damaged record."""
    unseen = Unseen([], [])
    for project in projects:
        kept = _kept_in(project)
        changed = _changed(kept, project, against) if kept else set()
        for path in kept:
            if path in changed and lints.KEPT_FILE_CHANGED.name not in project.settings.ignore:
                message = (
                    f"this hand-written file differs from {against}, and no spec shows whether that breaks anything"
                )
                hint = "review the change yourself, or let opgen generate the file"
                unseen.findings.append(lints.KEPT_FILE_CHANGED.at(Position(shown(path)), message, hint))
            else:
                unseen.others.append(shown(path))
    return unseen


def _kept_in(project: Project) -> list[Path]:
    key, folders = settings_key(project.settings), []
    generated: set[Path] = set()
    for spec in project.specs:
        claim = Analysis(spec, key).summary().claim
        if claim:
            folders.append(project.settings.out / claim.folder)
            entries = {**read_record(adopted_path(spec.path)).files, **read_record(folders[-1] / RECORD_NAME).files}
            generated.update((folders[-1] / path).resolve() for path, entry in entries.items() if not entry.yours)
    return sorted({path.resolve() for path in _declarations(folders)} - generated)


def _declarations(folders: Sequence[Path]) -> Iterator[Path]:
    for folder in find_folders(folders):
        yield from (*folder.defs, *folder.aicpu_defs, *folder.protos, *folder.plugins)
        yield from (path for paths in folder.binaries.values() for path in paths)
        yield from (path for pattern in _API_HEADERS for path in folder.path.glob(pattern))


def _changed(kept: Sequence[Path], project: Project, against: str) -> set[Path]:
    """A file that the earlier version lacks does not count. A folder has them only if it is the whole project."""
    out, root = project.settings.out.resolve(), project.settings.root.resolve()
    options = ("--name-only", "--relative", "--no-renames", "--diff-filter=M", "-z", "--end-of-options")
    names = git(out, "diff", *options, f"{against}^{{tree}}", "--") if out.is_dir() else None
    if names is not None:
        return {out / os.fsdecode(name) for name in names.split(b"\0") if name}
    earlier = {path: digest_on_disk(f"{against}/{os.path.relpath(path, root)}") for path in kept}
    return {path for path, found in earlier.items() if found not in (None, digest_on_disk(str(path)))}
