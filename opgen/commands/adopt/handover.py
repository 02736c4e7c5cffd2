"""Asks a kind's module what a handover takes, and carries it out: wholly, or not at all."""

import json
from collections.abc import Sequence
from dataclasses import replace
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

from opgen.commands.adopt.proposal import Proposal, Request
from opgen.commands.adopt.selection import line_end_of, with_kind, without_exception, without_remark
from opgen.commands.generate import Options, generate
from opgen.diagnostics import Finding, did_you_mean, listing
from opgen.ownership.changes import Change, ChangePlan, net_changes
from opgen.spec.model import KINDS
from opgen.workspace.discovery import Project, SpecFile
from opgen.workspace.errors import BadInput, CannotRun
from opgen.workspace.files import joined, read_file, write_atomically
from opgen.workspace.lints import CANNOT_ADOPT
from opgen.workspace.record import Record, adopted_path, digest, read_record

# The module of each kind, in this package.
MODULES: dict[str, str] = {"def": "definition"}


class Handover(NamedTuple):
    proposal: Proposal
    changes: Sequence[Change] = ()


def kind_named(spelling: str) -> str:
    kind = spelling.strip().lower().replace("-", "_")
    if kind in MODULES:
        return kind
    hint = "the kind comes before the paths" if Path(spelling).exists() else did_you_mean(spelling, MODULES)
    if kind in KINDS:
        hint = f"`opgen adopt` takes {listing(MODULES)}; `opgen import` adopts declarations"
    raise CannotRun(f"`{spelling}` is not a kind of file that can be adopted", hint)


def propose(spec: SpecFile, kind: str) -> Proposal:
    """Writes nothing."""
    try:
        loaded = spec.load()
        if loaded.op is None:
            return Proposal(loaded.findings)
        request = Request(spec, loaded.op, kind)
        proposal: Proposal = import_module(f"{__package__}.{MODULES[kind]}").propose(request)
    except BadInput as error:
        return Proposal(error.findings)
    return proposal


def carry_out(spec: SpecFile, proposal: Proposal) -> Handover:
    """Edits the spec and runs `generate` on it. If that refuses, every file is put back."""
    if proposal.is_refused or not proposal.kinds:
        return Handover(proposal)
    before: dict[str, bytes | None] = {}
    findings: Sequence[Finding] = ()
    is_done = False
    try:
        edits = _edits(spec, proposal)
        before = {path: read_file(path) for path in edits}
        _write(edits)
        result = generate([Project(spec.settings, has_settings_file=False, specs=[spec])], Options())
        findings, is_done = result.findings, not result.refused
    except BadInput as error:
        findings = error.findings
    finally:
        if not is_done:
            _write(before)
    proposal = replace(proposal, findings=(*proposal.findings, *findings))
    if not is_done:
        return Handover(proposal)
    own = [Change(path, None if old is None else digest(old), edits[path]) for path, old in before.items()]
    return Handover(proposal, net_changes([ChangePlan("", "", [*own, *result.changes])]))


def _write(files: dict[str, bytes | None]) -> None:
    for path, data in files.items():
        if data is None:
            Path(path).unlink(missing_ok=True)
        elif data != read_file(path):
            write_atomically(path, data)


def _edits(spec: SpecFile, proposal: Proposal) -> dict[str, bytes | None]:
    """What must change before `generate` runs. Raises BadInput."""
    op = spec.load().op
    assert op
    folder, adopted = spec.settings.out / spec.folder_of(op), adopted_path(spec.path)
    edits = {joined(folder, path): data for path, data in proposal.written.items()}
    if proposal.replaced:
        edits[str(adopted)] = Record(files={**read_record(adopted).files, **proposal.replaced}).encode()
    # A link to the spec stays a link.
    path = spec.path.resolve() if spec.path.is_symlink() else spec.path
    return {**edits, str(path): edited_spec(spec, proposal.kinds, proposal.spec_comments, proposal.outdated_comments)}


def edited_spec(
    spec: SpecFile, kinds: Sequence[str], comments: Sequence[str] = (), outdated: Sequence[str] = ()
) -> bytes:
    """The spec as it is once it generates these kinds too. Raises BadInput."""
    data = spec.read()
    encoding = json.detect_encoding(data)
    text, op = data.decode(encoding), spec.load(data).op
    assert op
    for start in outdated:
        text = without_remark(text, start)
    for kind in kinds:
        text = without_exception(text, kind)
        edited = spec.load(text.encode()).op
        if edited and not spec.job(edited).wants(kind):
            text = with_kind(text, kind, "also" if edited.generate.only is None else "only")
    if comments:
        lines = ["", *(f"# {line}".rstrip() for line in comments), ""]
        text += ("" if text.endswith("\n") else line_end_of(text)) + line_end_of(text).join(lines)
    edited = spec.load(text.encode()).op
    if missing := [kind for kind in kinds if not (edited and spec.job(edited).wants(kind))]:
        message = f"opgen cannot make this spec generate {listing(missing)}"
        hint = "check that `generate` in the settings allows it, and that the layout has such a file"
        raise BadInput([CANNOT_ADOPT.at(op.position, message, hint)])
    return text.encode(encoding)
