"""`import` over many operators. It writes specs, each with a record of the files that it adopts, and nothing else."""

import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

from opgen.adopt.folders import OperatorFolder, find_folders, folderless_operators, is_repo
from opgen.adopt.importing.folder import import_folder, import_without_def
from opgen.adopt.importing.lints import SPEC_EXISTS, CannotImport
from opgen.adopt.importing.msopgen import import_msopgen
from opgen.adopt.importing.result import Fate, Imported
from opgen.adopt.importing.roots import absolute, with_roots
from opgen.adopt.updating.reading import Reading
from opgen.cann.socs import SOCS, find_soc
from opgen.codegen.layouts import own_folder_name
from opgen.commands.reimport import with_moved_comments, without_lost_edits
from opgen.diagnostics import Finding, Position, Related, did_you_mean
from opgen.workspace.errors import BadInput, CannotRun
from opgen.workspace.files import read_file, shown, write_atomically
from opgen.workspace.lints import lost_folder
from opgen.workspace.parallel import map_items
from opgen.workspace.record import adopted_entry, digest, write_adopted
from opgen.workspace.settings import settings_for


class Item(NamedTuple):
    """One operator to import."""

    folder: OperatorFolder
    """Its files. Where several operators share a folder, this has only its own."""
    root: Path
    """The folder that its category starts from."""


@dataclass
class ImportResult:
    out: Path
    imported: list[Imported] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)
    passed_over: list[Path] = field(default_factory=list)
    """Operator folders with neither an AI Core def nor a prototype of which a spec can be made."""
    roots: list[Path] = field(default_factory=list)
    """The folders that the specs' categories start from."""
    layout: str = ""
    """The one that the specs need, if any."""


def importable_folders(
    paths: Sequence[Path], on_lost: Callable[[Path], object] = lambda _: None
) -> list[OperatorFolder]:
    """A repo's `scripts` hold the model that its own tool copies to start an operator, which must stay hand-written."""
    given = list(map(absolute, paths))

    def is_model(folder: Path) -> bool:
        scripts = (above for above in folder.parents if above.name == "scripts" and is_repo(above.parent))
        return any(path in above.parents for above in scripts for path in given)

    return [folder for folder in find_folders(paths, on_lost, with_plugins=True) if not is_model(absolute(folder.path))]


def operator_items(paths: Sequence[Path], on_lost: Callable[[Path], object]) -> list[Item]:
    return [Item(*each) for each in with_roots(importable_folders(paths, on_lost), list(map(absolute, paths)))]


def require_existing(paths: Sequence[Path]) -> None:
    """Raises CannotRun."""
    for path in paths:
        if not path.exists():
            raise CannotRun(f"{path}: no such file or folder")


def spec_name(item: Item) -> str:
    """The path of the operator's spec in the folder of specs, without its ending."""
    folder, root = item
    return (absolute(folder.path).relative_to(root) / own_folder_name(folder.name, folder.host_folder)).as_posix()


def import_item(item: Item) -> Imported | None:
    """None where no spec can be made of a folder without a def. Raises CannotImport."""
    folder, root = item
    name = (absolute(folder.path).relative_to(root) / folder.name).as_posix()
    imported = import_folder(folder, name) if folder.defs else import_without_def(folder, name)
    return imported and replace(imported, folder=spec_name(item))


def _import_folder(item: Item) -> list[Imported | Finding]:
    try:
        imported = import_item(item)
        if imported is None:
            return []
        imported = without_lost_edits(imported)
        return [replace(imported, base=Reading(imported, with_repeats=False).base()), *imported.warnings]
    except (CannotImport, BadInput) as refusal:
        return list(refusal.findings)


def _is_msopgen_json(path: Path) -> bool:
    return path.is_file() and path.suffix.lower() == ".json" and "op_host" not in path.parts[-4:]


def _soc_named(spelling: str) -> str:
    soc = find_soc(spelling.lower().removeprefix("ai_core-"))
    if soc is None:
        raise CannotRun(f"`{spelling}` is not a SoC", did_you_mean(spelling, SOCS))
    return soc


def _outcomes(paths: Sequence[Path], socs: Sequence[str], result: ImportResult) -> Iterator[Imported | Finding]:
    json_files = [path for path in dict.fromkeys(paths) if _is_msopgen_json(path)]
    others = [path for path in paths if path not in json_files]
    items = operator_items(others, lambda link: result.findings.append(lost_folder(link)))
    if socs and not json_files:
        raise CannotRun("--soc is for msopgen JSON", "an operator folder's SoCs come from its def")
    outcomes = list(map_items(_import_folder, items, "Importing"))
    if not any(outcomes) and not json_files:
        hint = "name a repo, a folder with a source that calls OP_ADD or with op_graph/*_proto.h, or msopgen JSON"
        raise CannotRun("found no operator with a def, or with a prototype that a spec can hold", hint)
    result.passed_over = [folder.path for (folder, _), each in zip(items, outcomes, strict=True) if not each]
    result.layout = "msopgen" if any(folder.is_project and not folder.host_folder for folder, _ in items) else ""
    result.roots = list(dict.fromkeys(root for (_, root), each in zip(items, outcomes, strict=True) if each))
    for path in json_files:
        yield from import_msopgen(path, socs)
    for each in outcomes:
        yield from each
    # Only the import of a whole repo shows which operators have no folder.
    for repo in filter(is_repo, dict.fromkeys(others)):
        root = absolute(repo)
        own = (each for (_, top), outcome in zip(items, outcomes, strict=True) if top == root for each in outcome)
        taken = {each.op for each in own if isinstance(each, Imported)}
        for folder in folderless_operators(repo):
            yield from () if folder.folderless_op in taken else _import_folder(Item(folder, root))


def _write(imported: Imported, spec: Path, force: bool) -> None:
    """Raises CannotImport."""
    existing = read_file(spec)
    data = imported.text.encode() if existing is None else with_moved_comments(imported, spec, existing)
    is_same = existing is not None and digest(existing) == digest(data)
    if os.path.lexists(spec) and not is_same and not force:
        hint = "merge what has changed with --update, import into another folder to compare, or replace it with --force"
        raise CannotImport(
            SPEC_EXISTS.at(Position(shown(spec)), "this spec exists, and importing would change it", hint)
        )
    entries = {
        imported.recorded(verdict): adopted_entry(
            verdict.kind, (imported.source_folder / verdict.path).read_bytes(), verdict.licence
        )
        for verdict in imported.verdicts
        if verdict.fate is Fate.ADOPTED and imported.source_folder
    }
    # The record comes first, so that a run that is killed leaves no spec without it.
    write_adopted(spec, entries, imported.base)
    if not is_same:
        write_atomically(spec, data)


def import_operators(paths: Sequence[Path], out: Path | None, socs: Sequence[str], force: bool) -> ImportResult:
    """Raises CannotRun."""
    require_existing(paths)
    result = ImportResult(out or settings_for(Path()).specs[0])
    origins: dict[str, Position] = {}
    for outcome in _outcomes(paths, [_soc_named(soc) for soc in socs], result):
        if isinstance(outcome, Finding):
            result.findings.append(outcome)
        elif outcome.folder in origins:
            other = Related(origins[outcome.folder], "this one came first")
            message = f"another operator of this run also gives {outcome.folder}.yaml"
            result.findings.append(SPEC_EXISTS.at(outcome.origin, message, "import it into another folder", [other]))
        else:
            origins[outcome.folder] = outcome.origin
            try:
                _write(outcome, result.out / f"{outcome.folder}.yaml", force)
                result.imported.append(outcome)
            except CannotImport as refusal:
                result.findings += refusal.findings
    return result
