"""Tiles one call for one SoC, as the generated tiling function or a fresh starter does."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from opgen.cann.dtypes import DTYPES
from opgen.cann.platforms import Platform, is_described, platform_of
from opgen.cann.socs import find_soc
from opgen.diagnostics import Position, did_you_mean
from opgen.rules import EvaluationError, Rule
from opgen.rules.evaluate import Evaluator, Ports
from opgen.rules.operations import UNKNOWN, to_float32
from opgen.runtime.binding import bind
from opgen.runtime.calls import Call, CallError, Descs
from opgen.runtime.inference import infer, rule_view
from opgen.runtime.tiling.checks import Operand, check_concrete, check_outputs, find_row, operands
from opgen.runtime.tiling.key import encode_key, has_kernel, is_left_to_starter, key_arguments
from opgen.runtime.tiling.plan import Plan, SocPlan, measured_ports, plan_tiling
from opgen.runtime.tiling.split import Split, largest_tile, split_elements
from opgen.spec.model import Check, Operator, TilingField
from opgen.spec.model.tiling import SPLIT_FIELDS, TILE_FIELD, KeyValue

FieldValue = int | float | tuple[int, ...] | None
"""None is left to the starter."""


@dataclass(frozen=True)
class Tiled:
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

    @property
    def blocks(self) -> int:
        """The runtime cannot launch none."""
        return max(self.split.cores, 1)

    def describe(self) -> str:
        chip = f"{self.platform.cores} cores, {self.platform.usable_ub} bytes of UB"
        arguments = ", ".join(f"{name} = {value}" for name, value in self.key_values.items())
        facts = {
            "key": "set by the starter" if self.key is None else f"{self.key} ({arguments})",
            "blocks": self.blocks,
            "workspace": f"{self.workspace} bytes",
        }
        fields = {name: _field_text(value) for name, value in self.data.items()}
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


def _infos(descs: Descs) -> Ports:
    return {name: rule_view(entry) for name, entry in descs.items()}


def _run_checks(checks: tuple[Check, ...], rules: Evaluator) -> None:
    for check in checks:
        message = check.message or f"the check `{check.rule.one_line}` failed"
        try:
            if not rules.passes(check.rule):
                raise CallError(message, check.position)
        except EvaluationError as error:
            raise CallError(f"{message}: {error}", check.position) from None


def _concrete(rule: Rule, rules: Evaluator, what: str, position: Position) -> Any:
    try:
        value = rules.result(rule)
    except EvaluationError as error:
        raise CallError(f"{what}: {error}", position) from None
    if value is UNKNOWN or (isinstance(value, tuple) and UNKNOWN in value):
        raise CallError(f"{what} is unknown: it reads an input that is not constant", position)
    return value


def _key_values(op: Operator, rules: Evaluator) -> dict[str, KeyValue]:
    values = {}
    for argument in key_arguments(op):
        if argument.value:
            number = _concrete(argument.value, rules, f"the key argument `{argument.name}`", argument.position)
            values[argument.name] = next((each for each in argument.values if argument.number(each) == number), number)
        elif not is_left_to_starter(argument):
            values[argument.name] = argument.values[0]
    if not has_kernel(op, values):
        given = ", ".join(f"{name} = {value}" for name, value in values.items())
        raise CallError(f"no kernel has the tiling key {given}", op.tiling.key[0].position)
    return values


def _workspace(op: Operator, rules: Evaluator) -> int:
    size: int = _concrete(op.tiling.workspace, rules, "the workspace", op.position) if op.tiling.workspace else 0
    if size < 0:
        raise CallError(f"the workspace cannot be {size} bytes", op.position)
    return size


def _held(field: TilingField, value: int) -> int:
    dtype = DTYPES[field.dtype]
    assert dtype.bits
    lowest = 0 if dtype.family == "uint" else -(2 ** (dtype.bits - 1))
    if not lowest <= value < lowest + 2**dtype.bits:
        raise CallError(f"the tiling field `{field.name}` is {field.dtype}, and cannot hold {value}", field.position)
    return int(value)


def _field_value(field: TilingField, rules: Evaluator, is_empty: bool) -> FieldValue:
    if field.value is None:
        return None
    zero = () if field.length else 0
    what = f"the tiling field `{field.name}`"
    value: Any = zero if is_empty else _concrete(field.value, rules, what, field.position)
    if field.length is None:
        return to_float32(float(value)) if field.dtype == "float32" else _held(field, value)
    if len(value) > field.length:
        raise CallError(f"{what} holds {field.length} items, not {len(value)}", field.position)
    return tuple(_held(field, item) for item in value) + (0,) * (field.length - len(value))


def _split(op: Operator, soc: SocPlan, platform: Platform, row: int, given: list[Operand]) -> Split:
    measured = {(port.is_output, port.name) for port in measured_ports(op)}
    total = max((desc.size for port, _, desc in given if (port.is_output, port.name) in measured), default=0)
    if total == 0 or soc.style != "elementwise":
        return split_elements(total, platform.cores)
    most_per_tile = largest_tile(platform.usable_ub - soc.ub_reserved, soc.ub_bytes[row])
    if most_per_tile == 0:
        raise CallError(f"the smallest tile does not fit {platform.usable_ub} bytes of UB", soc.soc.position)
    return split_elements(total, platform.cores, most_per_tile)


def _split_fields(plan: Plan, split: Split) -> dict[str, FieldValue]:
    values = (split.total, split.cores, split.per_core, split.last_core, split.per_tile)
    fields: dict[str, FieldValue] = dict(zip(SPLIT_FIELDS, values, strict=True))
    if not plan.has_tiles:
        del fields[TILE_FIELD]
    return fields


def tile_planned(plan: Plan, soc_name: str, call: Call, outputs: Descs, platform: Platform) -> Tiled:
    """`tile`, for many calls of one operator."""
    op, soc = plan.op, plan.socs[soc_name]
    bound = bind(op, call)
    given = [*operands(soc.soc.inputs, call.inputs), *operands(soc.soc.outputs, outputs)]
    for operand in given:
        check_concrete(operand)
    row = find_row(soc.soc, given)
    rules = Evaluator(_infos(call.inputs), bound.attrs, _infos(outputs))
    _run_checks(op.checks, rules)
    check_outputs(op, outputs, rules)
    _run_checks(plan.kernel_checks, rules)

    split = _split(op, soc, platform, row, given)
    arguments, key_values = key_arguments(op), _key_values(op, rules)
    key = encode_key(arguments, list(key_values.values())) if len(key_values) == len(arguments) else None
    workspace = platform.system_workspace + _workspace(op, rules)
    data = _split_fields(plan, split) | {each.name: _field_value(each, rules, split.total == 0) for each in plan.fields}
    return Tiled(soc_name, platform, row, key, key_values, split, workspace, data, plan.is_complete(soc_name))


def tile(op: Operator, soc: str, call: Call, outputs: Descs | None = None, platform: Platform | None = None) -> Tiled:
    """Raises CallError where tiling refuses the call. Without `outputs`, they are inferred."""
    plan = plan_tiling(op)
    name = find_soc(soc) or soc
    if name not in plan.socs:
        hint = did_you_mean(soc, plan.socs) if plan.socs else "its spec lists no `socs`"
        raise CallError(f"{op.op} has no kernel for the SoC `{soc}`; {hint}", op.position)
    outputs = infer(op, call) if outputs is None else outputs
    return tile_planned(plan, name, call, outputs, platform or platform_of(name))
