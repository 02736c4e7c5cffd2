"""Evaluates what the spec's rules say of a call at tiling: its checks, key, workspace and fields."""

from typing import Any, NamedTuple

from opgen.cann.dtypes import DTYPES
from opgen.cann.floats import to_float32
from opgen.cann.socs import current_name
from opgen.diagnostics import Position
from opgen.infer.attr_values import read_attrs
from opgen.infer.calls import Call, CallError, Descs, tensors_of
from opgen.infer.shapes import rule_view
from opgen.kernels.dividers import DividerField, divider
from opgen.rules import EvaluationError, Rule
from opgen.rules.evaluate import Evaluator, Ports
from opgen.rules.operations import UNKNOWN
from opgen.spec.derived import once_per_operator
from opgen.spec.model import Check, Operator, TilingField
from opgen.spec.model.tiling import KeyValue
from opgen.tiling.checks import check_outputs
from opgen.tiling.key import encode_key, has_kernel, is_left_to_starter, key_arguments
from opgen.tiling.plan import TilingPlan

FieldValue = int | float | tuple[int, ...] | None
"""The value of a field of the tiling data. It is None where the starter sets the field."""


class Ruled(NamedTuple):
    """What the rules give for one call. The key is None where the starter picks one of its arguments."""

    key: int | None
    key_values: dict[str, KeyValue]
    workspace: int
    fields: dict[str, FieldValue]


def _infos(descs: Descs) -> Ports:
    return {name: rule_view(entry) for name, entry in descs.items()}


def _run_checks(checks: tuple[Check, ...], rules: Evaluator) -> None:
    for check in checks:
        message = check.failure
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
    if not DTYPES[field.dtype].holds(value):
        raise CallError(f"the tiling field `{field.name}` is {field.dtype}, and cannot hold {value}", field.position)
    return int(value)


def _field_value(field: TilingField, rules: Evaluator, is_empty: bool) -> FieldValue:
    if field.value is None:
        return None
    zero = () if field.length else 0
    what = f"the tiling field `{field.name}`"
    value: Any = zero if is_empty else _concrete(field.value, rules, what, field.position)
    if isinstance(field, DividerField):
        value = [part for divisor in (value if isinstance(value, tuple) else [value]) for part in divider(divisor)]
    if field.length is None:
        return to_float32(float(value)) if field.dtype == "float32" else _held(field, value)
    if len(value) > field.length:
        raise CallError(f"{what} holds {field.length} items, not {len(value)}", field.position)
    return tuple(_held(field, item) for item in value) + (0,) * (field.length - len(value))


@once_per_operator
def _ruled_by_shapes(_: Operator) -> dict[str, Ruled]:
    """The operator's store of results, for `apply_rules` to fill."""
    return {}


def apply_rules(plan: TilingPlan, soc: str, call: Call, outputs: Descs, is_empty: bool) -> Ruled:
    """Runs the checks, and evaluates the key, the workspace and the fields. Raises CallError for a refused call.

    The calls that test the rows mostly differ only in dtypes. Where no rule reads those, they share one result.
    """
    if not plan.ignores_dtypes:
        return _applied(plan, soc, call, outputs, is_empty)
    ports = (*call.inputs.items(), *outputs.items())
    shapes = [(name, [(desc.shape, desc.value) for desc in tensors_of(entry)]) for name, entry in ports]
    # As text, in which 0.0 does not equal -0.0.
    known, key = _ruled_by_shapes(plan.op), repr((soc, read_attrs(plan.op, call.attrs), shapes))
    if key not in known:
        known[key] = _applied(plan, soc, call, outputs, is_empty)
    return known[key]


def _applied(plan: TilingPlan, soc: str, call: Call, outputs: Descs, is_empty: bool) -> Ruled:
    op = plan.op
    rules = Evaluator(_infos(call.inputs), read_attrs(op, call.attrs), _infos(outputs), soc=current_name(soc))
    _run_checks(op.checks, rules)
    check_outputs(op, outputs, rules)
    _run_checks(plan.kernel_checks, rules)
    arguments, key_values = key_arguments(op), _key_values(op, rules)
    key = encode_key(arguments, list(key_values.values())) if len(key_values) == len(arguments) else None
    workspace = _workspace(op, rules)
    fields = {field.name: _field_value(field, rules, is_empty) for field in plan.fields}
    for rule in plan.loop_rules if plan.socs[soc].loops and not is_empty else ():
        _concrete(rule, rules, "the shape of a value", op.outputs[0].position)
    return Ruled(key, key_values, workspace, fields)
