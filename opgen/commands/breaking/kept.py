"""Finds the declarations that stayed hand-written. Changing or deleting one can break callers, and no spec shows it."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from fnmatch import fnmatch
from functools import partial
from pathlib import Path
from typing import NamedTuple

from opgen.adopt.folders import OperatorFolder, find_folders, is_declaration
from opgen.commands.breaking import lints
from opgen.commands.breaking.history import git
from opgen.diagnostics import Finding, Position
from opgen.workspace.analysis import Analysis, settings_key
from opgen.workspace.discovery import Project
from opgen.workspace.errors import BadInput
from opgen.workspace.files import read_file, shown
from opgen.workspace.record import RECORD_NAME, Record, adopted_path, digest_on_disk, read_record, record_in

_API_HEADERS = ("op_api/aclnn*.h", "op_host/op_api/aclnn*.h")


class Unseen(NamedTuple):
    findings: list[Finding]
    """For the hand-written files that differ from the earlier version, or are gone."""
    others: list[str]


class _Changes(NamedTuple):
    """How the files differ from the earlier version. A file that it lacks does not count."""

    modified: set[Path]
    deleted: set[Path]
    earlier: Callable[[Path], bytes | None]
    """Gives a file as it was then."""


def unseen_files(projects: Sequence[Project], against: str) -> Unseen:
    """Raises BadInput for a damaged record."""
    unseen = Unseen([], [])
    for project in projects:
        own_folders, generated = _claimed(project)
        found = find_folders(own_folders)
        kept = sorted({path.resolve() for folder in found for path in _declarations(folder)} - generated)
        if lints.KEPT_FILE_CHANGED.name in project.settings.ignore:
            unseen.others.extend(map(shown, kept))
            continue
        # The operators of a project like msopgen's keep their files at its top.
        folders = {path.resolve() for path in (*own_folders, *(folder.path for folder in found))}
        changes = _from_git(project, against) or _from_folder(project, against, folders, kept)
        for path in kept:
            if path in changes.modified:
                unseen.findings.append(_finding(path, f"differs from {against}", "or let opgen generate the file"))
            else:
                unseen.others.append(shown(path))
        for path in _deleted_declarations(changes, folders):
            unseen.findings.append(_finding(path, f"was deleted since {against}", "or restore the file"))
    return unseen


def _finding(path: Path, change: str, remedy: str) -> Finding:
    message = f"this hand-written file {change}, and no spec shows whether that breaks anything"
    return lints.KEPT_FILE_CHANGED.at(Position(shown(path)), message, f"review the change yourself, {remedy}")


def _opgens(folder: Path, record: Record) -> set[Path]:
    return {(folder / path).resolve() for path, entry in record.files.items() if not entry.yours}


def _claimed(project: Project) -> tuple[list[Path], set[Path]]:
    """The folder of each spec's operator, and the files that opgen has generated or adopted."""
    key, folders = settings_key(project.settings), []
    generated: set[Path] = set()
    for spec in project.specs:
        if claim := Analysis(spec, key).summary().claim:
            folder = project.settings.out / claim.folder
            entries = {**read_record(adopted_path(spec.path)).files, **read_record(folder / RECORD_NAME).files}
            folders.append(folder)
            generated |= _opgens(folder, Record(files=entries))
    return folders, generated


def _declarations(folder: OperatorFolder) -> Iterator[Path]:
    yield from (*folder.defs, *folder.aicpu_defs, *folder.protos, *folder.plugins)
    yield from (path for paths in folder.binaries.values() for path in paths)
    yield from (path for pattern in _API_HEADERS for path in folder.path.glob(pattern))


def _deleted_declarations(changes: _Changes, folders: set[Path]) -> list[Path]:
    """Those that were hand-written. A generated file goes because its spec has changed, and specs are compared."""

    def declared(path: Path, folder: Path) -> bool:
        inside = path.relative_to(folder)
        is_header = any(fnmatch(inside.as_posix(), pattern) for pattern in _API_HEADERS)
        return is_header or is_declaration(inside, partial(changes.earlier, path))

    gone, holders = set(), set()
    for path in changes.deleted:
        for folder in folders.intersection(path.parents):
            if declared(path, folder):
                gone.add(path)
                holders.add(folder)
    # A project has its operators' records in folders below its top. That of a removed operator has been deleted.
    records = {folder / RECORD_NAME for folder in folders if any(map(folder.is_relative_to, holders))}
    records |= {path for path in changes.deleted if path.name == RECORD_NAME and not holders.isdisjoint(path.parents)}
    for path in records:
        # Nobody can repair a record of the earlier version.
        with suppress(BadInput):
            gone -= _opgens(path.parent, record_in(changes.earlier(path) or b"", path))
    return sorted(gone)


def _from_git(project: Project, ref: str) -> _Changes | None:
    """None where `ref` is no git ref."""
    out, tree = project.settings.out.resolve(), f"{ref}^{{tree}}"
    options = ("--name-only", "--relative", "--no-renames", "--diff-filter=MD", "-z", "--end-of-options")
    names = git(out, "diff", *options, tree, "--") if out.is_dir() else None
    if names is None:
        return None

    def earlier(path: Path) -> bytes | None:
        return git(out, "cat-file", "blob", "--end-of-options", f"{tree}:./{path.relative_to(out).as_posix()}")

    paths = {out / os.fsdecode(name) for name in names.split(b"\0") if name}
    deleted = {path for path in paths if not path.exists()}
    return _Changes(paths - deleted, deleted, earlier)


def _from_folder(project: Project, against: str, folders: set[Path], kept: Iterable[Path]) -> _Changes:
    """The folder has the operators' files only if it holds the whole earlier project."""
    root = project.settings.root.resolve()

    def then(path: Path) -> Path:
        return Path(against, os.path.relpath(path, root))

    def is_modified(path: Path) -> bool:
        return digest_on_disk(str(then(path))) not in (None, digest_on_disk(str(path)))

    files = (folder / path.relative_to(then(folder)) for folder in folders for path in then(folder).rglob("*"))
    deleted = {path for path in files if not path.exists() and then(path).is_file()}
    return _Changes(set(filter(is_modified, kept)), deleted, lambda path: read_file(then(path)))
