"""Warns where a file that opgen leaves alone, as its kind is left out or ejected, has fallen behind the spec."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from opgen.diagnostics import Finding, Related
from opgen.ownership.changes import ChangePlan
from opgen.ownership.outputs import Outputs, Renderer
from opgen.ownership.starters import unlisted_socs
from opgen.spec.model import Operator
from opgen.workspace.files import shown
from opgen.workspace.lints import STALE_DEF
from opgen.workspace.record import digest_on_disk
from opgen.workspace.registrations import ScannedSources, scanned_parts

if TYPE_CHECKING:
    from opgen.codegen.job import Job

_CMAKE_FILES = ("CMakeLists.txt", "op_host/CMakeLists.txt")


def check_hand_written(plan: ChangePlan, outputs: Outputs, renderer: Renderer) -> Mapping[str, str | None]:
    """Adds findings to the plan, and gives the digest of each file that they depend on."""
    read = []
    if outputs.socs and "cmake" not in outputs.wanted:
        for path in map(plan.path_of, _CMAKE_FILES):
            read.append(path)
            plan.findings += unlisted_socs(Path(path), outputs) if Path(path).is_file() else ()
    is_ejected = any(file.kind == "def" and file.path in renderer.kept.ejected for file in outputs.files)
    if outputs.socs and ("def" not in outputs.wanted or is_ejected):
        op = renderer.analysis.loaded.op
        assert op
        read.append(_own_def(plan, renderer.analysis.spec.job(op)))
        plan.findings += _stale_def(read[-1], op)
    return {path: digest_on_disk(path) for path in read}


def _own_def(plan: ChangePlan, job: "Job") -> str:
    """The path of the user's def: the one file that registers the operator, or else the usual path, even if missing."""
    usual = job.path("def")
    found = ScannedSources(plan.path_of(""), scanned_parts([usual])).registrations()
    paths = {each.position.path for each in found if (each.what, each.op) == ("def", job.op.op)}
    return plan.path_of(paths.pop() if len(paths) == 1 else usual)


def _stale_def(path: str, op: Operator) -> Iterator[Finding]:
    """A def that opgen cannot read whole gets the benefit of the doubt."""
    from opgen.adopt.importing.adoption import files_of
    from opgen.adopt.importing.proof import interface_difference
    from opgen.adopt.readers.opdef import read_def
    from opgen.spec.model.kinds import Selection

    file = read_def(Path(shown(path)))
    kept = next((each for each in file.defs if each.op == op.op), None)
    if kept is None or file.unread:
        return
    files = files_of(replace(op, generate=Selection(only=("def",))), "spec")
    for said in (each for new in files if new.kind == "def" for each in read_def(Path(), new.text).defs):
        if change := interface_difference(kept, said):
            message = f"this def is yours, and disagrees with the spec: {change}"
            hint = "CANN reads the def: make the spec's change there, or take the def's with `opgen import --update`"
            yield STALE_DEF.at(kept.position, message, hint, [Related(op.position, "the spec")])
