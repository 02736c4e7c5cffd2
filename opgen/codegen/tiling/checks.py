"""The checks header: all that the spec says about one arch folder's tiling, which the library's steps then apply."""

from typing import Any

from opgen.codegen.cpp import fill
from opgen.codegen.job import File, Job
from opgen.codegen.layouts import relative
from opgen.codegen.rules import RuleBody
from opgen.codegen.rules.layout import Chain, braces, call, statement, text_literal
from opgen.codegen.tiling.key import key_literal, matches_choice
from opgen.codegen.tiling.paths import Target, data_struct
from opgen.codegen.tiling.tables import table_values
from opgen.codegen.tiling.views import plan_views
from opgen.kernels.dividers import DividerField
from opgen.spec.model import Operator
from opgen.tiling.key import key_arguments, key_choices
from opgen.tiling.plan import TilingPlan

_CONDITION_COLUMN = len("    const bool hasKernel = ")


def _key_values(op: Operator) -> dict[str, Any]:
    arguments, choices = key_arguments(op), key_choices(op)
    has_several = len(choices) > 1
    conditions = [matches_choice("key", arguments, choice, _CONDITION_COLUMN + has_several) for choice in choices]
    members = tuple(f"key.{argument.name}" for argument in arguments)
    names = text_literal(", ".join(argument.name for argument in arguments))
    check = call("call.CheckKey", "hasKernel", names, braces(members))
    key = Chain("?", (check, Chain(":", (call("GET_TPL_TILING_KEY", *members), "0"))))
    return {
        "key_defaults": [(each.name, key_literal(each, choices[0][each.name][0])) for each in arguments],
        "has_kernel": f" ||\n{' ' * _CONDITION_COLUMN}".join(
            f"({each})" if has_several else each for each in conditions
        ),
        "encode_key": "\n".join(statement("    return ", key)),
    }


def render_checks_header(job: Job, plan: TilingPlan, target: Target, rules: RuleBody) -> File:
    op = job.op
    data_inputs = dict.fromkeys(str(port.index) for soc in target.socs for port in soc.inputs if port.value_depend)
    divides = any(isinstance(field, DividerField) for field in plan.fields)
    return job.file(
        "tiling",
        target.checks_header,
        "tiling/checks.h.j2",
        uses=["tiling", *(["loop_tiling"] if plan.loops else []), *(["dividers"] if divides else []), *rules.headers],
        guard=f"{op.name}_tiling_checks{'_' + target.arch if target.arch else ''}_h_".upper(),
        log_header="log/log.h" if job.layout.has_opbase else "op_common/log/log.h",
        has_example=job.wants("example"),
        own_headers=[relative(job.path(role), target.checks_header) for role in ("tiling_data", "tiling_key")],
        struct=data_struct(op),
        data_inputs=fill("constexpr std::initializer_list<int32_t> DATA_INPUTS = {", data_inputs, "};"),
        rules=rules,
        views=plan_views(op),
        **table_values(plan, [plan.socs[soc.name] for soc in target.socs]),
        **_key_values(op),
    )
