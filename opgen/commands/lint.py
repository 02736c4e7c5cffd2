"""`opgen lint`: each spec's own findings, and those that need all specs."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from pathlib import Path

from opgen.commands.surroundings import surroundings, without_unfit_advice
from opgen.diagnostics import Finding, Position, Related
from opgen.workspace.analysis import Analysis, Claim, Origin, Summary, settings_key
from opgen.workspace.discovery import Project, SpecFile
from opgen.workspace.lints import DUPLICATE_FOLDER, DUPLICATE_ORIGIN
from opgen.workspace.parallel import map_items
from opgen.workspace.settings import SETTINGS_NAME

_RENAME = "give one of the specs another `name` or `category`"


def lint(projects: Sequence[Project], use_cache: bool = True) -> list[Finding]:
    tasks = []
    for project in projects:
        key = settings_key(project.settings) if use_cache else None
        tasks += [(spec, key) for spec in project.specs]
    summaries = list(map_items(_summarise, tasks, "Linting"))
    claims = [(spec, summary.claim) for (spec, _), summary in zip(tasks, summaries, strict=True)]
    findings = [
        *(finding for summary in summaries for finding in (*summary.findings, *summary.build_findings)),
        *duplicate_folders(claims),
        *duplicate_origins(claims),
        *surroundings(claims),
    ]
    return without_unfit_advice(findings, [spec for spec, _ in tasks])


def _summarise(task: tuple[SpecFile, str | None]) -> Summary:
    return Analysis(*task).summary()


def duplicate_folders(claims: Iterable[tuple[SpecFile, Claim | None]]) -> Iterator[Finding]:
    resolved = cache(Path.resolve)
    first: dict[str, Claim] = {}
    shared: dict[str, str] = {}
    for spec, claim in claims:
        if spec.settings.support:
            shared[f"{resolved(spec.settings.out)}/{spec.settings.support}/".casefold()] = spec.settings.support
        if claim:
            earlier = first.setdefault(f"{resolved(spec.settings.out)}/{claim.folder}".casefold(), claim)
            if earlier is not claim:
                yield duplicate_folder(claim, earlier)
    for folder, claim in first.items():
        for path, support in shared.items():
            if path.startswith(f"{folder}/") or folder.startswith(path):
                message = f"the folder `{claim.folder}` overlaps `{support}`, which holds the support headers"
                yield DUPLICATE_FOLDER.at(claim.position, message, f"choose another `support` in {SETTINGS_NAME}")
        # Operators with a `host_folder` keep their records in `ops`, inside the folder that they share.
        shared_folder = folder.rpartition("/")[0].removesuffix("/ops") if folder.split("/")[-2] == "ops" else ""
        while folder := folder.rpartition("/")[0]:
            if folder != shared_folder and (outer := first.get(folder)):
                message = f"the folder `{claim.folder}` lies inside `{outer.folder}`, which another spec claims"
                yield DUPLICATE_FOLDER.at(claim.position, message, _RENAME, [Related(outer.position, "the other spec")])


def duplicate_folder(claim: Claim, earlier: Claim) -> Finding:
    message = f"two specs claim the folder `{claim.folder}`"
    if claim.folder != earlier.folder:
        message = f"the folders `{claim.folder}` and `{earlier.folder}` are one where letter case does not count"
    return DUPLICATE_FOLDER.at(claim.position, message, _RENAME, [Related(earlier.position, "the other spec")])


def duplicate_origins(claims: Iterable[tuple[SpecFile, Claim | None]]) -> Iterator[Finding]:
    """Warns once for each pair of entries under `frameworks`, however many opsets they share."""
    resolved = cache(Path.resolve)
    first: dict[tuple[Path, str, str], Origin] = {}
    clashes: dict[tuple[Position, Position], Origin] = {}
    for spec, claim in claims:
        for origin in claim.origins if claim else ():
            earlier = first.setdefault((resolved(spec.settings.out), origin.framework, origin.name), origin)
            if earlier.position.path != origin.position.path:
                clashes.setdefault((origin.position, earlier.position), origin)
    for (position, other), origin in clashes.items():
        message = f"two specs have a plugin for {origin.framework}'s `{origin.name}`, and GE uses only one"
        hint = "take it out of one spec" + (", or give them different `opsets`" if origin.framework == "ONNX" else "")
        yield DUPLICATE_ORIGIN.at(position, message, hint, [Related(other, "the other spec")])
