"""Tiles one call for one SoC, as the generated tiling function or a fresh starter does."""

from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

from opgen.cann.platforms import Platform, is_described, platform_of
from opgen.cann.socs import current_name, find_soc
from opgen.diagnostics import did_you_mean
from opgen.infer.binding import bind
from opgen.infer.calls import Call, CallError, Descs
from opgen.infer.inference import infer
from opgen.kernels.tiles import largest_tile
from opgen.spec.model import Operator
from opgen.spec.model.tiling import SPLIT_FIELDS, TILE_FIELD, KeyValue
from opgen.tiling.checks import check_concrete, check_data, find_row, operands
from opgen.tiling.plan import SocPlan, TilingPlan, is_measured, plan_tiling
from opgen.tiling.rules import FieldValue, apply_rules
from opgen.tiling.split import Split, split_elements


class Tiled(NamedTuple):
    soc: str
    platform: Platform
    row: int
    """The call's place among the SoC's rows."""
    key: int | None
    """None where the starter picks an argument."""
    key_values: Mapping[str, KeyValue]
    split: Split
    workspace: int
    """In bytes, with the system's own."""
    data: Mapping[str, FieldValue]
    """Every field of the struct, in order."""
    is_complete: bool
    """False where the tiling function is a starter, whose owner may do otherwise."""
    is_batch: bool
    has_loops: bool
    """Whether the kernel runs loops over views.

    Only the generated C++ plans those, so `split`, `workspace` and `is_batch` do not account for them.
    """

    @property
    def blocks(self) -> int:
        """The number of blocks to launch. It is 1 for an empty call, since the runtime cannot launch 0."""
        return max(self.split.cores, 1)

    def describe(self) -> str:
        chip = f"{self.platform.cores} cores, {self.platform.usable_ub} bytes of UB"
        arguments = ", ".join(f"{name} = {value}" for name, value in self.key_values.items())
        facts = {
            "key": "set by the starter" if self.key is None else f"{self.key} ({arguments})",
            "blocks": self.blocks,
            "workspace": f"{self.workspace} bytes",
            **({"schedule": "batch"} if self.is_batch else {}),
        }
        fields = {name: _field_text(value) for name, value in self.data.items()}
        if self.has_loops:
            facts = {"key": facts["key"], "loops": "planned by the generated tiling, which `--native` runs"}
            fields = {name: text for name, text in fields.items() if name not in SPLIT_FIELDS}
        width = max(map(len, (*facts, *fields)))
        return "\n".join(
            [
                f"tiling on {self.soc} ({chip}{'' if is_described(self.soc) else ', both assumed'})"
                + ("" if self.is_complete else ", as the starter is first written"),
                *(f"  {name:<{width}}  {text}" for name, text in (*facts.items(), *fields.items())),
            ]
        )


def _field_text(value: FieldValue) -> str:
    if value is None:
        return "set by the starter"
    return f"{value:.9g}" if isinstance(value, float) else str(list(value) if isinstance(value, tuple) else value)


def _split(soc: SocPlan, platform: Platform, row: int, total: int) -> Split:
    if total == 0 or soc.style != "elementwise":
        return split_elements(total, platform.cores)
    most_per_tile = largest_tile(platform.usable_ub - soc.ub_reserved, soc.ub_bytes[row])
    if most_per_tile == 0:
        raise CallError(f"the smallest tile does not fit {platform.usable_ub} bytes of UB", soc.soc.position)
    return split_elements(total, platform.cores, most_per_tile)


def _split_fields(plan: TilingPlan, split: Split) -> dict[str, FieldValue]:
    values = (split.total, split.cores, split.per_core, split.last_core, split.per_tile)
    fields: dict[str, FieldValue] = dict(zip(SPLIT_FIELDS, values, strict=True))
    if not plan.has_tiles:
        del fields[TILE_FIELD]
    return fields


def tile_planned(plan: TilingPlan, soc_name: str, call: Call, outputs: Descs, platform: Platform) -> Tiled:
    """`tile`, for a call whose SoC and outputs are settled."""
    soc = plan.socs[soc_name]
    given = [*operands(soc.soc.inputs, call.inputs), *operands(soc.soc.outputs, outputs)]
    for operand in given:
        check_concrete(operand)
        check_data(plan, operand)
    row = find_row(plan.op, soc.soc, given)
    total = max((desc.size for port, _, desc in given if is_measured(plan.op, port)), default=0)
    ruled = apply_rules(plan, soc_name, call, outputs, is_empty=total == 0)
    split = _split(soc, platform, row, total)
    return Tiled(
        soc_name,
        platform,
        row,
        ruled.key,
        ruled.key_values,
        split,
        workspace=platform.system_workspace + ruled.workspace,
        data=_split_fields(plan, split) | ruled.fields,
        is_complete=plan.is_complete(soc_name),
        is_batch=plan.op.tiling.schedule == "batch",
        has_loops=soc.style == "loops",
    )


def tile(op: Operator, soc: str, call: Call, outputs: Descs | None = None, platform: Platform | None = None) -> Tiled:
    """Raises CallError where tiling refuses the call. Without `outputs`, they are inferred."""
    plan = plan_tiling(op)
    name = find_soc(soc) or soc
    if name not in plan.socs:
        hint = did_you_mean(soc, plan.socs) if plan.socs else "its spec lists no `socs`"
        raise CallError(f"{op.op} has no kernel for the SoC `{soc}`; {hint}", op.position)
    bind(op, call)
    outputs = infer(op, replace(call, soc=current_name(name))) if outputs is None else outputs
    return tile_planned(plan, name, call, outputs, platform or platform_of(name))
