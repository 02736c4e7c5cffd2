"""Plans `generate` for one spec. This is the part of the work that runs in worker processes."""

from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

from opgen.codegen.operator_list import ListEntry
from opgen.ownership.basis import Basis
from opgen.ownership.changes import ChangePlan
from opgen.ownership.folder import FolderPlanner
from opgen.ownership.hand_written import check_hand_written
from opgen.ownership.headers import library
from opgen.ownership.openings import openings_in
from opgen.ownership.outputs import Outputs, Renderer
from opgen.ownership.starters import kernel_of_other_tiling, stale_starter
from opgen.workspace.analysis import Analysis, Claim, Summary
from opgen.workspace.cache import Slot
from opgen.workspace.discovery import SpecFile
from opgen.workspace.errors import BadInput
from opgen.workspace.kept import is_written, kept_in, present_name
from opgen.workspace.record import RECORD_NAME, Record, adopted_path, read_record


class Task(NamedTuple):
    spec: SpecFile
    cache_key: str | None
    templates_key: str
    force: bool


class Planned(NamedTuple):
    """The plan for one spec, and what the steps that look at all specs together need to know of it."""

    plan: ChangePlan
    claim: Claim | None
    last_spec: str | None = None
    """The spec that the folder's record names: empty for a new folder, None where the record was not read."""
    listed_as: ListEntry | None = None
    starters: tuple[str, ...] = ()
    kinds: Mapping[str, str] = {}
    """The kind of each file that the spec yields, by its path."""
    uses: frozenset[str] = frozenset()
    """The support headers that the folder's files include once the plan is carried out, relative to the folder."""


class _Settled(NamedTuple):
    """What the cache keeps of a plan with nothing to change and nothing to report, which most plans are."""

    planned: Planned
    basis: Basis


def plan_spec(task: Task) -> Planned:
    analysis = Analysis(task.spec, task.cache_key)
    out = str(task.spec.settings.out)
    try:
        slot = analysis.slot("plans", task.templates_key, out)
    except BadInput as error:
        return Planned(ChangePlan(out, "", [], list(error.findings)), None)
    known = slot.read()
    if isinstance(known, _Settled) and known.basis.still_holds() and not known.planned.plan.temporaries():
        return known.planned
    return _plan_afresh(task, analysis, slot)


def _plan_afresh(task: Task, analysis: Analysis, slot: Slot) -> Planned:
    spec, summary = task.spec, analysis.summary()
    plan = ChangePlan(str(spec.settings.out), summary.claim.folder if summary.claim else "", [], list(summary.findings))
    if summary.claim is None:
        return Planned(plan, None)
    record_file, adopted_file = plan.path_of(RECORD_NAME), str(adopted_path(spec.path))
    try:
        record, adopted = read_record(record_file), read_record(adopted_file)
    except BadInput as error:
        plan.findings += error.findings
        return Planned(plan, summary.claim)
    openings = openings_in(plan, record, adopted, spec.settings.license_header)
    planner = FolderPlanner(plan, record, adopted, summary.claim.position, task.force, openings.edited)
    kept = replace(kept_in(plan.path_of(""), record), guards=openings.guards)
    renderer = Renderer(analysis, summary, task.templates_key, kept, openings.licences)
    renderer, outputs = _with_unrecorded_kernels(renderer, plan, record)
    plan.findings += outputs.findings
    plan.kept += (plan.path_of(present_name(plan.path_of(""), record, path) or path) for path in outputs.kept)
    last_spec = record.spec if record.folder == plan.folder else ""
    starters = tuple(file.path for file in outputs.files if file.starter)
    kinds = {file.path: file.kind for file in outputs.files}
    planned = Planned(plan, summary.claim, last_spec, outputs.listed_as, starters, kinds)
    if not outputs.failed:
        basis = planner.plan(spec.name, outputs, renderer, library(spec.settings.license_header, bool(task.cache_key)))
        planned = planned._replace(uses=planner.uses)
        plan.finish()
        for file in outputs.files:
            if file.starter and planner.found(file.path) not in (None, file.sha256):
                plan.findings += stale_starter(plan, file, outputs, summary.claim.position)
        plan.findings += kernel_of_other_tiling(plan, record, outputs, summary.claim.position)
        hand_written = check_hand_written(plan, outputs, renderer)
        if not plan.changes and not plan.findings:
            read = {record_file: record.sha256, adopted_file: adopted.sha256, **_read_beside(spec, summary)}
            slot.write(_Settled(planned, basis._replace(digests={**basis.digests, **hand_written, **read})))
    plan.findings = [finding for finding in plan.findings if finding.rule not in spec.settings.ignore]
    return planned


def _with_unrecorded_kernels(renderer: Renderer, plan: ChangePlan, record: Record) -> tuple[Renderer, Outputs]:
    """The outputs, rendered again if the folder has a kernel of the user's that the record does not know yet.

    The user may have written one before opgen could start it. The README that this run writes must know of it.
    """
    outputs = renderer.outputs()
    unrecorded = (file for file in outputs.files if file.kind == "kernel" and file.path not in record.files)
    own = {file.path for file in unrecorded if file.starter and is_written(plan.path_of(file.path), file.sha256)}
    if not own:
        return renderer, outputs
    written = tuple(sorted(own.union(renderer.kept.written_kernels)))
    renderer = replace(renderer, kept=replace(renderer.kept, written_kernels=written))
    return renderer, renderer.outputs()


def _read_beside(spec: SpecFile, summary: Summary) -> dict[str, str | None]:
    return {str(spec.path.parent / name): found for name, found in summary.read}
