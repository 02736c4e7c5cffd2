"""The spec's rules as the statements of tiling's `ApplyRules`, which has a `TilingCall` and the `plan`."""

from opgen.codegen.cpp import string_literal
from opgen.codegen.rules import ContextReader, RuleBody
from opgen.codegen.rules.readers import SocRead
from opgen.codegen.tiling.key import key_literal, matches_choice
from opgen.codegen.tiling.loops import plan_loops
from opgen.kernels.dividers import DividerField
from opgen.spec.model import Operator, Port
from opgen.tiling.key import is_left_to_starter, key_arguments, key_choices
from opgen.tiling.plan import TilingPlan, has_fixed_shape


class _TilingReader(ContextReader):
    def slots(self, output: Port) -> str:
        """Tiling's context always records the instances of outputs, and may have none for an absent one."""
        is_fixed = all(port.kind == "required" for port in self.op.outputs[: output.index + 1])
        return str(output.index) if is_fixed else f"call.OutputSlots({output.index})"

    def soc(self) -> SocRead:
        """There is no SoC where `Match` has refused the platform."""
        return SocRead('SocNamed(plan.platform.soc == nullptr ? "" : plan.platform.soc->name)', ("soc_name",))


def _expect_outputs(op: Operator, body: RuleBody) -> None:
    reader = _TilingReader(op)
    dtypes = [(port, "Dtype", op.dtype_rule(port)) for port in op.outputs]
    shapes = [(port, "Shape", port.shape) for port in op.outputs if has_fixed_shape(port)]
    for port, aspect, rule in (*dtypes, *shapes):
        if rule:
            expected = body.named_result(rule, f"{port.name}_{aspect.lower()}")
            method = f"call.Expect{aspect}{'s' if port.kind == 'dynamic' else ''}"
            body.call(method, reader.slots(port), string_literal(port.name), expected)


def _start_from_a_selected_key(op: Operator, body: RuleBody) -> None:
    """Gives the arguments that the starter picks a first value that has a kernel."""
    left = list(filter(is_left_to_starter, key_arguments(op)))
    given = [argument for argument in key_arguments(op) if argument.value]
    if not (left and given and op.tiling.select):
        return
    for number, choice in enumerate(key_choices(op)):
        opening = "} else if (" if number else "if ("
        body.add(f"{opening}{matches_choice('plan.key', given, choice, len(opening) + 4)}) {{")
        body.add(*(f"    plan.key.{each.name} = {key_literal(each, choice[each.name][0])};" for each in left))
    body.add("}")


def _choose_key(op: Operator, body: RuleBody) -> None:
    for argument in op.tiling.key:
        if argument.value:
            target = f"plan.key.{argument.name}"
            body.call("call.SetKey", target, string_literal(argument.name), body.expression(argument.value))
    _start_from_a_selected_key(op, body)


def _fill_data(plan: TilingPlan, body: RuleBody) -> None:
    if any(field.value for field in plan.fields) or plan.loops:
        body.add("if (plan.isEmpty) {", "    return;", "}")
    for field in plan.fields:
        target = f"plan.data.{field.name}"
        if isinstance(field, DividerField):
            body.call("SetDivider", target, f"plan.data.{field.divisors}")
        elif field.value:
            body.call("call.Store", target, string_literal(field.name), body.expression(field.value))


def rules_body(plan: TilingPlan, has_loops: bool) -> RuleBody:
    op = plan.op
    body = RuleBody(op, _TilingReader(op), reserved=["plan", *(["loops"] if has_loops else [])])
    body.spec_checks()
    _expect_outputs(op, body)
    for check in plan.kernel_checks:
        body.check(check.rule, check.message or check.rule.one_line)
    _choose_key(op, body)
    if op.tiling.workspace:
        body.call("call.Store", "plan.workspace", '"workspace"', body.expression(op.tiling.workspace))
    if op.tiling.schedule == "batch":
        body.add("plan.isBatch = true;")
    _fill_data(plan, body)
    if plan.loops and has_loops:
        plan_loops(plan.loops, body)
    return body
