"""Plans `opgen eject`: the generated files of one kind become edited starters, with only their banners changed."""

from collections.abc import Iterator
from dataclasses import replace

from opgen.codegen import support
from opgen.codegen.build.entry import forwarder
from opgen.codegen.comments import banner
from opgen.codegen.job import Job
from opgen.codegen.kept import Kept, kernel_needs_of
from opgen.diagnostics import Finding, Related
from opgen.ownership.changes import Change, ChangePlan
from opgen.ownership.outputs import Outputs, Renderer
from opgen.workspace.analysis import Analysis
from opgen.workspace.discovery import SpecFile
from opgen.workspace.errors import BadInput
from opgen.workspace.files import read_file
from opgen.workspace.kept import kept_in
from opgen.workspace.lints import CANNOT_EJECT
from opgen.workspace.record import RECORD_NAME, Record, digest, digest_on_disk, read_record


def eject_plan(spec: SpecFile, kind: str) -> ChangePlan:
    """The plan's `kept` names all ejected files of the kind, also those of an earlier run. Raises BadInput."""
    analysis = Analysis(spec, None)
    summary, op = analysis.summary(), analysis.loaded.op
    if op is None:
        raise BadInput(summary.findings)
    plan = ChangePlan(str(spec.settings.out), spec.folder_of(op))
    record = read_record(plan.path_of(RECORD_NAME))
    kept = kept_in(plan.path_of(""), record)
    job, outputs = spec.job(op, kept), Renderer(analysis, summary, "", kept, record.licences).outputs()
    if outputs.failed:
        raise BadInput(outputs.findings)
    if not spec.job(op, Kept()).wants(kind):
        message = f"opgen writes no `{kind}` files for this operator: the spec, the settings or the layout omit them"
        raise BadInput([CANNOT_EJECT.at(op.position, message, "`opgen show` lists the files that it does write")])
    paths = _ejectable(plan, record, job, kind)
    is_new = not set(paths) <= set(kept.ejected)
    if (is_new or not paths) and (behind := list(_not_up_to_date(plan, record, outputs, job, kind))):
        raise BadInput(behind)
    if not paths:
        has_starter = any(_is_of(file.kind, kind) for file in outputs.files)
        reason = "it is a starter, and so yours already" if has_starter else "the spec yields no such file"
        hint = "`opgen show` lists the files with their owners"
        raise BadInput([CANNOT_EJECT.at(op.position, f"there is no generated `{kind}` to eject: {reason}", hint)])
    _add_changes(plan, record, job, kind, paths)
    return plan


def _is_of(kind: str, chosen: str) -> bool:
    return chosen in (kind, kind.partition("/")[0])


def _ejectable(plan: ChangePlan, record: Record, job: Job, kind: str) -> list[str]:
    """The paths of the files of that kind that become the user's.

    Support headers stay opgen's. So does a file that only leads the build to the kernel, since it follows the def.
    """
    passed_over = {file.path for file in forwarder(job)}
    return [
        path
        for path, entry in record.files.items()
        if _is_of(entry.kind, kind) and (entry.ejected or not entry.is_starter)
        if path not in passed_over and not support.is_header(path) and digest_on_disk(plan.path_of(path))
    ]


def _not_up_to_date(plan: ChangePlan, record: Record, outputs: Outputs, job: Job, kind: str) -> Iterator[Finding]:
    """A finding for each file of the kind that `generate` has yet to write. For a kernel, its tiling counts too.

    An edited file of the kind is taken as it is, since `generate` would refuse to update it.
    """
    kinds = (kind, "tiling") if kind == "kernel" else (kind,)
    wanted = {file.path: file for file in outputs.files if any(_is_of(file.kind, each) for each in kinds)}
    owned = (path for path, entry in record.files.items() if _is_of(entry.kind, kind) and not entry.yours)
    hint, related = "run `opgen generate` first", [Related(job.op.position, "its spec")]
    missing = []
    for path in sorted({*wanted, *owned}):
        file, entry, found = wanted.get(path), record.files.get(path), digest_on_disk(plan.path_of(path))
        if entry is None or found is None:
            missing += [path] if file and not file.starter else []
        elif not entry.is_starter or (file and not file.starter):
            is_edited = found not in entry.digests
            is_current = file is not None and file.sha256 == (entry.sha256 if is_edited else found)
            if not is_current and not (is_edited and _is_of(entry.kind, kind)):
                yield CANNOT_EJECT.at(plan.position_of(path), "this file is out of date", hint, related)
    for path in missing:
        yield CANNOT_EJECT.at(job.op.position, f"{plan.position_of(path).path} has not been generated", hint)


def _add_changes(plan: ChangePlan, record: Record, job: Job, kind: str, paths: list[str]) -> None:
    """The record comes first: if the run is killed the files are the user's, and another run mends their banners."""
    beside = tuple(path for path, entry in record.files.items() if entry.kind == kind and support.is_header(path))
    entries = dict(record.files)
    for path in paths:
        entry = entries[path]
        uses = tuple(dict.fromkeys((*entry.uses, *beside)))
        entries[path] = entry._replace(yours=True, ejected=True, left_out=False, previous="", uses=uses)
    needs = kernel_needs_of(job.op) if kind == "kernel" else record.kernel_needs
    if (new := replace(record, files=entries, kernel_needs=needs)) != record:
        plan.changes.append(Change(plan.path_of(RECORD_NAME), record.sha256, new.encode()))
    for path in paths:
        data = read_file(plan.path_of(path)) or b""
        if (owned := _with_users_banner(data, path, record.spec)) != data:
            plan.changes.append(Change(plan.path_of(path), digest(data), owned))
        plan.kept.append(plan.path_of(path))
    plan.finish()


def _with_users_banner(data: bytes, path: str, spec: str) -> bytes:
    """All else stays byte for byte: the licence, a BOM, the line ends and the user's edits."""
    generated, started = (banner(path, "", spec, starter) for starter in (False, True))
    line_end = "\r\n" if b"\r\n" in data else "\n"
    old, new = (
        text.replace("\n", line_end).encode(errors="backslashreplace")
        for text in (generated.rstrip(), started.rstrip().replace("Started", "Ejected", 1))
    )
    return data.replace(old, new, 1)
