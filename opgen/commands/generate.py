"""`opgen generate`: plans every change, and makes them only if nothing in the whole run is an error."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from opgen.commands.baseline import BaselineChoice
from opgen.commands.lint import duplicate_folder, duplicate_folders, duplicate_origins
from opgen.commands.surroundings import surroundings, without_unfit_advice
from opgen.commands.touched import Touched, concerns
from opgen.diagnostics import Finding, Related
from opgen.ownership.changes import Change, ChangePlan, apply, net_changes
from opgen.ownership.locking import locked
from opgen.ownership.operator_list import list_plan
from opgen.ownership.orphans import orphan_plans
from opgen.ownership.planning import Planned, Task, plan_spec
from opgen.ownership.python_package import package_plans
from opgen.ownership.shared import Users, shared_plans
from opgen.ownership.spool import Spool
from opgen.workspace.analysis import Analysis, Claim, settings_key
from opgen.workspace.cache import built_in_templates, digest_of_folder
from opgen.workspace.discovery import Project, SpecFile
from opgen.workspace.errors import CannotRun
from opgen.workspace.files import shown
from opgen.workspace.lints import DUPLICATE_FOLDER, ORPHANED_FOLDER
from opgen.workspace.parallel import map_items, results_of
from opgen.workspace.progress import track

_PLANS_IN_MEMORY = 1000


class Options(NamedTuple):
    write: bool = True
    force: bool = False
    prune: bool = False
    strict: bool = False
    use_cache: bool = True
    touched: Touched = None


class Generation(NamedTuple):
    findings: list[Finding]
    changes: list[Change]
    refused: bool
    """Whether findings stand in the way of the changes."""
    kept: list[str]
    """In the folders that change, the edited starters that stand where opgen would otherwise generate something."""
    advice: list[str]

    @property
    def failed(self) -> bool:
        return self.refused or any(finding.severity == "error" for finding in self.findings)

    @property
    def has_orphans(self) -> bool:
        return any(finding.rule == ORPHANED_FOLDER.name for finding in self.findings)


def generate(projects: Sequence[Project], options: Options) -> Generation:
    outs = {project.settings.out for project in projects}
    for out in outs:
        if out.exists() and not out.is_dir():
            raise CannotRun(f"{out}: the output folder is a file", "choose another with --out")
    while True:
        # A missing folder cannot be locked, and must not be made for a run that writes nothing.
        missing = [out for out in outs if not out.exists()]
        with locked(outs, exclusive=options.write):
            plans, findings = _plan(projects, options)
            findings = _worth_printing(findings, plans, projects, options)
            refused = any(options.strict or finding.severity == "error" for finding in findings)
            pending = [plan for plan in plans if plan.changes and options.write and not refused]
            if any(out.exists() for out in missing):
                continue
            failures = _apply(pending, missing) if pending else []
            if failures is not None:
                kept = [path for plan in plans if plan.changes for path in plan.kept]
                advice = [plan.advice for plan in pending if plan.advice and not failures]
                return Generation(findings + failures, net_changes(plans), refused, kept, advice)


def _worth_printing(
    findings: Sequence[Finding], plans: Sequence[ChangePlan], projects: Sequence[Project], options: Options
) -> list[Finding]:
    """Leaves out the warnings that `lint`'s baseline accepts, and those that neither fail a hook nor concern it."""
    specs = [spec for project in projects for spec in project.specs]
    findings = without_unfit_advice(findings, specs)
    if any(finding.severity == "warning" for finding in findings):
        findings = BaselineChoice().open_for_specs("lint", specs).sift_warnings(findings, ()).new
    in_changed_folders = {finding for plan in plans if plan.changes for finding in plan.findings}
    return [
        finding
        for finding in findings
        if options.strict
        or finding.severity == "error"
        or finding.rule == ORPHANED_FOLDER.name
        or finding in in_changed_folders
        or concerns(finding, options.touched)
    ]


def _apply(plans: Sequence[ChangePlan], missing: Sequence[Path]) -> list[Finding] | None:
    """None where another run has filled a new output folder first, so that the plans are out of date."""
    for out in missing:
        out.mkdir(parents=True, exist_ok=True)
    with locked(missing, exclusive=True):
        if any(any(out.iterdir()) for out in missing):
            return None
        return [finding for findings in track(_applied(plans), len(plans), "Writing") for finding in findings]


def _applied(plans: Sequence[ChangePlan]) -> Iterator[list[Finding]]:
    for start in range(0, len(plans), _PLANS_IN_MEMORY):
        yield from results_of(apply, [plan.in_memory() for plan in plans[start : start + _PLANS_IN_MEMORY]])


def _tasks(projects: Sequence[Project], options: Options) -> Iterator[Task]:
    built_in = built_in_templates() if options.use_cache else ""
    for project in projects:
        settings = project.settings
        if settings.templates and not settings.templates.is_dir():
            raise CannotRun(f"{settings.templates}: the folder of templates does not exist", "correct `templates`")
        key = settings_key(settings) if options.use_cache else None
        templates_key = built_in + (digest_of_folder(settings.templates) if settings.templates else "")
        yield from (Task(spec, key, templates_key, options.force) for spec in project.specs)


def _plan_specs(tasks: Sequence[Task]) -> Iterator[tuple[SpecFile, Planned]]:
    spool = Spool()
    for task, planned in zip(tasks, map_items(plan_spec, tasks, "Generating"), strict=True):
        planned.plan.move_contents_to(spool)
        yield task.spec, planned


def _plan(projects: Sequence[Project], options: Options) -> tuple[list[ChangePlan], list[Finding]]:
    results = list(_plan_specs(list(_tasks(projects, options))))
    plans = [planned.plan for _, planned in results]
    claims = [(spec, planned.claim) for spec, planned in results]
    findings = [
        *duplicate_folders(claims),
        *duplicate_origins(claims),
        *_claims_from_outside(results),
        *_files_claimed_twice([planned for _, planned in results]),
        *surroundings(claims),
    ]
    # While a spec has errors its folder is not known, and would be taken for an orphan.
    if all(planned.listed_as for _, planned in results):
        by_out: dict[Path, list[Project]] = {}
        for project in projects:
            by_out.setdefault(project.settings.out.resolve(), []).append(project)
        for sharing in by_out.values():
            outs = {str(project.settings.out) for project in sharing}
            plans += _plans_for_out(sharing, [result for result in results if result[1].plan.out in outs], options)
    return plans, findings + [finding for plan in plans for finding in plan.findings]


def _plans_for_out(
    projects: Sequence[Project], by_spec: Sequence[tuple[SpecFile, Planned]], options: Options
) -> Iterator[ChangePlan]:
    """What concerns an output folder as a whole."""
    settings, results = projects[0].settings, [planned for _, planned in by_spec]
    # A run on named specs stays quick in a large repo: it looks around only when one of them has a new folder.
    is_wide = options.prune or any(project.folders for project in projects)
    orphans = []
    if is_wide or not all(each.last_spec for each in results):
        orphans = list(orphan_plans(settings.out, projects, by_spec, options.prune))
    for plan in orphans:
        yield replace(plan, findings=[finding for finding in plan.findings if finding.rule not in settings.ignore])
    changed = {change.path for plan in (*orphans, *(each.plan for each in results)) for change in plan.changes}
    users = Users(settings.out, results, changed, look_around=is_wide or bool(changed))
    yield from shared_plans([project.settings for project in projects], users, options.force, options.use_cache)
    if all(project.is_whole for project in projects):
        entries = [planned.listed_as for planned in results if planned.listed_as]
        yield list_plan(entries, settings, options.force)
        functions = [entry.function for entry in entries if entry.function]
        yield from package_plans(functions, settings, changed, options.force)


def _files_claimed_twice(results: Sequence[Planned]) -> Iterator[Finding]:
    """Operators with folders of their own may still meet in the folders that a project shares."""
    first: dict[str, Claim] = {}
    for plan, claim in ((planned.plan, planned.claim) for planned in results if planned.claim):
        for path in dict.fromkeys(change.path for change in plan.changes if change.contents is not None):
            if (other := first.setdefault(path, claim)).folder.casefold() != claim.folder.casefold():
                related = [Related(other.position, "the other spec")]
                hint = "give one of them another `op`, or another `opFile.value`"
                yield DUPLICATE_FOLDER.at(claim.position, f"two specs yield the file {shown(path)}", hint, related)


def _claims_from_outside(results: Sequence[tuple[SpecFile, Planned]]) -> Iterator[Finding]:
    """A folder's record may name a spec that is not part of this run, and that still claims the folder."""
    names = {spec.name for spec, _ in results}
    for spec, planned in results:
        if planned.claim and planned.last_spec and planned.last_spec not in names:
            path = spec.anchor / planned.last_spec
            other = replace(spec, path=Path(shown(path)), name=planned.last_spec)
            claim = Analysis(other, None).summary().claim if path.is_file() else None
            if claim and claim.folder == planned.claim.folder:
                yield duplicate_folder(planned.claim, claim)
