"""Finds each operator's spec, and writes the updates. An operator with an error is left wholly as it was."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

from opgen.adopt.def_files import written_op_types
from opgen.adopt.importing.lints import CannotImport
from opgen.adopt.importing.operators import files_beside_def
from opgen.adopt.importing.roots import absolute
from opgen.adopt.readers.source import open_source
from opgen.adopt.updating.lints import CANNOT_UPDATE
from opgen.adopt.updating.reading import Reading
from opgen.commands.importing import Item, import_item, operator_items, require_existing, spec_name
from opgen.commands.updating.operator import Update, update_of
from opgen.diagnostics import Finding, Related
from opgen.workspace.discovery import SpecFile, find_projects
from opgen.workspace.errors import BadInput, CannotRun
from opgen.workspace.files import joined, read_file, shown, write_atomically
from opgen.workspace.lints import lost_folder
from opgen.workspace.parallel import map_items
from opgen.workspace.record import RECORD_NAME, adopted_path, digest_on_disk, read_record

_CONFLICT_MARKER = re.compile(r"^(?:<{7}|>{7})(?= |$)", re.MULTILINE)
_MOST_BYTES = 64 * 2**20


@dataclass
class UpdateResult:
    updates: list[Update] = field(default_factory=list)
    """One for each operator whose files had changed."""
    unchanged: int = 0
    without_spec: int = 0
    findings: list[Finding] = field(default_factory=list)


class _Task(NamedTuple):
    item: Item
    spec: SpecFile
    force: bool


def _record_path(item: Item) -> Path:
    folder = item.folder
    is_shared = folder.is_project or folder.host_folder
    return (folder.path / "ops" / Path(spec_name(item)).name if is_shared else folder.path) / RECORD_NAME


def _conflict_markers(task: _Task) -> Iterator[Finding]:
    files = (*task.item.folder.defs, *files_beside_def(task.item.folder))
    hints = {
        **dict.fromkeys(files, "take the incoming file whole, as `git checkout --theirs` does in a merge"),
        **dict.fromkeys((_record_path(task.item), adopted_path(task.spec.path)), "keep your own side of this record"),
        task.spec.path: "resolve the conflict",
    }
    for path, hint in hints.items():
        source = open_source(path, most_bytes=_MOST_BYTES)
        if marker := _CONFLICT_MARKER.search(source.text):
            position = source.position(marker.start(), len(marker[0]))
            yield CANNOT_UPDATE.at(
                position, "this file holds the conflict markers of a merge", f"{hint}; then update again"
            )


def _without_superseded_def(item: Item) -> Item:
    """Leaves out an untouched generated def if a merge has brought the hand-written one back under another name."""
    folder = item.folder
    if len(folder.defs) < 2:
        return item
    record = _record_path(item)
    generated = {
        absolute(joined(record.parent, path)): entry.sha256
        for path, entry in read_record(record).files.items()
        if not entry.yours
    }
    others = tuple(path for path in folder.defs if generated.get(absolute(path)) != digest_on_disk(str(path)))
    is_back = any(folder.op in written_op_types(path) for path in others)
    return item._replace(folder=replace(folder, defs=others)) if is_back else item


def _update(task: _Task) -> Update | list[Finding]:
    if markers := list(_conflict_markers(task)):
        return markers
    spec = task.spec
    try:
        data = spec.read()
        loaded = spec.load(data)
        if loaded.op is None:
            return list(loaded.findings)
        imported = import_item(_without_superseded_def(task.item))
        if imported is None or imported.op != loaded.op.op:
            message = (
                f"{shown(task.item.folder.path)} holds no def or prototype of `{loaded.op.op}` that opgen can read"
            )
            related = [Related(imported.origin, f"it declares `{imported.op}`")] if imported else []
            hint = "if the operator was renamed, change `op` in the spec; `opgen audit` names a file's faults"
            return [CANNOT_UPDATE.at(loaded.op.position, message, hint, related)]
        if task.item.folder.is_project and not loaded.op.host_folder:
            spec = replace(spec, settings=replace(spec.settings, layout="msopgen"))
        return update_of(spec, data, loaded.op, Reading(imported), task.force)
    except (CannotImport, BadInput) as refusal:
        return list(refusal.findings)


def _write(update: Update) -> None:
    """The spec comes first. If the run is killed in between, `generate` still refuses to replace the changed files."""
    if read_file(update.spec) != update.old:
        raise CannotRun(f"{shown(update.spec)} changed while opgen was running", "update again")
    if update.new != update.old:
        # A link to the spec stays a link.
        write_atomically(update.spec.resolve(), update.new)
    if update.adopted:
        write_atomically(adopted_path(update.spec), update.adopted.encode())


def _tasks(items: Sequence[Item], out: Path | None, force: bool) -> Iterator[_Task]:
    """An operator's spec is the one that its record names, or else the one that `import` would write."""
    projects = find_projects([out] if out else None)
    specs = [spec for project in projects for spec in project.specs]
    by_name, by_path = {spec.name: spec for spec in specs}, {spec.path.resolve(): spec for spec in specs}
    folders = [folder for project in projects for folder in project.folders]
    for item in items:
        try:
            named = by_name.get(read_record(_record_path(item)).spec)
        except BadInput:
            # The update reports a damaged record.
            named = None
        usual = (by_path.get((folder / f"{spec_name(item)}.yaml").resolve()) for folder in folders)
        if spec := named or next(filter(None, usual), None):
            yield _Task(item, spec, force)


def update_specs(paths: Sequence[Path], out: Path | None, force: bool) -> UpdateResult:
    """Raises CannotRun."""
    require_existing(paths)
    result = UpdateResult()
    items = operator_items(paths, lambda link: result.findings.append(lost_folder(link)))
    tasks = list(_tasks(items, out, force))
    if not tasks:
        hint = "name operators that were imported or generated, and give the folder of their specs with --out"
        raise CannotRun("found no operator that has a spec", hint)
    result.without_spec = len(items) - len(tasks)
    for outcome in list(map_items(_update, tasks, "Updating")):
        if isinstance(outcome, list):
            result.findings += outcome
        elif outcome.new == outcome.old and not outcome.adopted:
            result.unchanged += 1
        else:
            _write(outcome)
            result.updates.append(outcome)
            result.findings += outcome.findings
    return result
