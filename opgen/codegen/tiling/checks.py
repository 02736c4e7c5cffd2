"""The checks header: all that the spec says about one arch folder's tiling, as steps that the tiling function calls."""

import posixpath

from opgen.cann.formats import PLAIN_FORMATS
from opgen.codegen.cpp import fill, ge_format
from opgen.codegen.job import File, Job
from opgen.codegen.rules import helpers
from opgen.codegen.tiling.functions import Function, shaped_outputs, typed_outputs
from opgen.codegen.tiling.key import key_literal, matches_choice
from opgen.codegen.tiling.paths import Target, data_header, data_struct, key_header
from opgen.codegen.tiling.tables import table_values
from opgen.kernels.tiles import TILE_ALIGN
from opgen.spec.model import Operator
from opgen.tiling.key import key_arguments, key_choices
from opgen.tiling.plan import TilingPlan
from opgen.tiling.split import CORE_ALIGN

_STANDARD_HEADERS = (
    "algorithm",
    "cstddef",
    "cstdint",
    "initializer_list",
    "iterator",
    "string",
    "type_traits",
    "vector",
)


def _key_values(op: Operator) -> dict[str, object]:
    arguments = key_arguments(op)
    choices = key_choices(op)
    conditions = [matches_choice("key", arguments, choice, 11 + (len(choices) > 1)) for choice in choices]
    members = [f"plan.key.{argument.name}" for argument in arguments]
    return {
        "key_defaults": [(each.name, key_literal(each, choices[0][each.name][0])) for each in arguments],
        "has_kernel": " ||\n           ".join(f"({each})" if len(choices) > 1 else each for each in conditions),
        "encode_key": fill("    const uint64_t key = GET_TPL_TILING_KEY(", members, ");"),
    }


def _stores(job: Job, plan: TilingPlan) -> str:
    """The overloads of `Store` that the fields and the workspace need."""
    stored = [field for field in plan.fields if field.value]
    has_ints = bool(job.op.tiling.workspace) or any(field.dtype != "float32" for field in stored)
    has_floats = any(field.dtype == "float32" for field in stored)
    if not (has_ints or has_floats):
        return ""
    has_arrays = any(field.length for field in stored)
    return job.text("tiling/stores.h.j2", has_ints=has_ints, has_floats=has_floats, has_arrays=has_arrays)


def _code(job: Job, plan: TilingPlan, target: Target, functions: list[Function], stores: str) -> str:
    op = job.op
    data_inputs = dict.fromkeys(str(port.index) for soc in target.socs for port in soc.inputs if port.value_depend)
    return job.text(
        "tiling/code.h.j2",
        struct=data_struct(op),
        functions=functions,
        checks_shapes=bool(shaped_outputs(op)),
        checks_dtypes=bool(typed_outputs(op)),
        stores=stores,
        core_align=CORE_ALIGN,
        tile_align=TILE_ALIGN,
        plain_formats=fill("constexpr ge::Format PLAIN_FORMATS[] = {", map(ge_format, PLAIN_FORMATS), "};", 4),
        data_inputs=fill("constexpr std::initializer_list<int32_t> DATA_INPUTS = {", data_inputs, "};"),
        **table_values(plan, [plan.socs[soc.name] for soc in target.socs]),
        **_key_values(op),
    )


def render_checks_header(job: Job, plan: TilingPlan, target: Target, functions: list[Function]) -> File:
    stores = _stores(job, plan)
    support = helpers(*(function.body for function in functions), code=stores)
    folder = posixpath.dirname(target.checks_header)
    up = "../" * len(folder.split("/"))
    return job.file(
        "tiling",
        target.checks_header,
        "tiling/checks.h.j2",
        guard=f"{job.op.name}_tiling_checks{'_' + target.arch if target.arch else ''}_h_".upper(),
        standard_headers=sorted({*_STANDARD_HEADERS, *support.includes}),
        log_header="log/log.h" if job.layout.has_opbase else "op_common/log/log.h",
        own_headers=[up + data_header(job.op), up + key_header(job.op)],
        rule_helpers=support.text,
        code=_code(job, plan, target, functions, stores),
    )
