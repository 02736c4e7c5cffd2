"""The data header: the plain struct that host and kernel share."""

from typing import NamedTuple

from opgen.cann import tiling_structs
from opgen.cann.ascendc import DEVICE_TYPES
from opgen.codegen.comments import WIDTH, cpp_comment_lines
from opgen.codegen.job import File, Job
from opgen.codegen.kernel_support import LOOP_PLAN, kernel_support_path
from opgen.codegen.layouts import relative
from opgen.codegen.support import NAMESPACE
from opgen.codegen.tiling.paths import data_struct
from opgen.spec.model import TilingField
from opgen.spec.model.tiling import SPLIT_FIELDS, TILE_FIELD
from opgen.tiling.plan import TilingPlan


class _Member(NamedTuple):
    declaration: str
    comment: list[str]


def field_type(field: TilingField) -> str:
    """`optiling` has a class named like each of CANN's structs."""
    return f"::{field.dtype}" if field.is_struct else DEVICE_TYPES[field.dtype]


def split_fields(plan: TilingPlan) -> list[str]:
    return [name for name in SPLIT_FIELDS if name != TILE_FIELD or plan.has_tiles]


def _member(declaration: str, doc: str) -> _Member:
    return _Member(declaration, cpp_comment_lines(doc, WIDTH - 7))


def _declared(field: TilingField) -> _Member:
    if field.length is not None:
        return _member(f"{field_type(field)} {field.name}[{field.length}] = {{}}", field.doc)
    return _member(f"{field_type(field)} {field.name} = {'{}' if field.is_struct else 0}", field.doc)


def render_data_header(job: Job, plan: TilingPlan) -> File:
    members = [_member(f"int64_t {name} = 0", SPLIT_FIELDS[name]) for name in split_fields(plan)]
    members += map(_declared, plan.fields)
    path = job.path("tiling_data")
    headers = [tiling_structs.HEADER] if any(field.is_struct for field in plan.fields) else []
    if plan.loops:
        program = plan.loops.program
        counts = [len(program.loops), sum(len(loop.views) for loop in program.loops), len(program.staging.temporaries)]
        declaration = f"{NAMESPACE}::LoopPlan<{', '.join(map(str, filter(None, counts)))}> {plan.loops.member} = {{}}"
        members.append(_member(declaration, "The generated kernel's loops, which take the place of the split above."))
        headers.append(relative(kernel_support_path(job, LOOP_PLAN), path))
    return job.file("tiling", path, "tiling/data.h.j2", struct=data_struct(job.op), members=members, headers=headers)
