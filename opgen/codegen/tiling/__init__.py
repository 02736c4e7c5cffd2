"""The `tiling` kind: the data and key headers, and for each arch folder a checks header and the tiling function.

`opgen.tiling` computes the same results in Python.
"""

from collections.abc import Iterator

from opgen.codegen.comments import WIDTH, cpp_comment_lines
from opgen.codegen.job import File, Job
from opgen.codegen.kernel_support import LOOP_PLAN, kernel_support_file
from opgen.codegen.layouts import relative
from opgen.codegen.tiling.checks import render_checks_header
from opgen.codegen.tiling.data import render_data_header
from opgen.codegen.tiling.key import render_key_header
from opgen.codegen.tiling.paths import Target, targets
from opgen.codegen.tiling.rules import rules_body
from opgen.diagnostics import listing
from opgen.kernels.plan import device_plan
from opgen.tiling.key import is_left_to_starter, key_arguments
from opgen.tiling.plan import TilingPlan, plan_tiling


def _todo(plan: TilingPlan, target: Target) -> list[str]:
    """What the starter's comment asks of its owner."""
    notes = []
    if any(plan.socs[soc.name].style == "plain" for soc in target.socs):
        notes.append(
            "TODO: the elements are now shared evenly among the cores. If the kernel works otherwise, set "
            "plan.blockDim and plan.data here, from plan.inputs, plan.outputs, plan.attrs and plan.platform. Declare "
            "more fields under `tiling.data` in the spec."
        )
        if generated := [soc.name for soc in target.socs if device_plan(plan.op, soc.name)]:
            notes.append(f"The kernel for {listing(generated)} is generated, and needs the plan as it is here.")
    unset = [f"plan.data.{field.name}" for field in plan.fields if field.value is None]
    unset += [f"plan.key.{argument.name}" for argument in key_arguments(plan.op) if is_left_to_starter(argument)]
    if unset:
        notes.append(f"TODO: set {', '.join(unset)}.")
    if any(field.is_struct for field in plan.fields):
        notes.append('The functions that fill in CANN\'s structs are in "tiling/tiling_api.h".')
    if any(field.dtype == "TCubeTiling" for field in plan.fields):
        notes.append("A kernel with a matmul takes at most plan.platform.cubeCoreNum blocks at once.")
    return cpp_comment_lines("\n".join(notes), WIDTH - 7)


def _render_source(job: Job, plan: TilingPlan, target: Target) -> File:
    is_starter = not all(plan.is_complete(soc.name) for soc in target.socs)
    path = job.path("tiling_starter", target.arch)
    if not is_starter and path not in job.kept.edited:
        path = target.source
    return job.file(
        "tiling",
        path,
        "tiling/starter.cpp.j2" if is_starter else "tiling/tiling.cpp.j2",
        starter=is_starter,
        checks_header=relative(target.checks_header, path),
        todo=_todo(plan, target),
    )


def render(job: Job) -> Iterator[File]:
    if not (job.op.socs and job.op.ports):
        return
    plan = plan_tiling(job.op)
    yield render_data_header(job, plan)
    yield render_key_header(job)
    if plan.loops:
        yield kernel_support_file(job, "tiling", LOOP_PLAN)
    for target in targets(job):
        rules = rules_body(plan, has_loops=any(plan.socs[soc.name].loops for soc in target.socs))
        yield render_checks_header(job, plan, target, rules)
        yield _render_source(job, plan, target)
