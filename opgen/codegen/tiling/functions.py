"""The spec's rules as the C++ functions of tiling. Each gives its first reason to refuse the call, or nothing."""

from dataclasses import dataclass
from functools import cached_property

from opgen.codegen.cpp import fill, string_literal
from opgen.codegen.rules import ContextReader, RuleBody
from opgen.codegen.tiling.key import key_literal, matches_choice
from opgen.rules import Rule
from opgen.spec.model import Operator, Port
from opgen.tiling.key import is_left_to_starter, key_arguments, key_choices
from opgen.tiling.plan import TilingPlan, has_fixed_shape

_CONTEXT = "[[maybe_unused]] gert::TilingContext* context"
_PARAMETERS = {"operands": "[[maybe_unused]] const std::vector<Operand>& operands", "plan": "Plan& plan"}


@dataclass(frozen=True)
class Function:
    name: str
    argument: str
    body: RuleBody
    needs_elements: bool = False
    """It is not called when the output is empty."""

    @cached_property
    def text(self) -> str:
        """The statements. The first only declares `problem`."""
        return self.body.text()

    @property
    def signature(self) -> str:
        return fill(f"inline std::string {self.name}(", [_CONTEXT, _PARAMETERS[self.argument]], ")")


def _new_body(op: Operator) -> RuleBody:
    return RuleBody(op, ContextReader(op, "tiling"), reserved=_PARAMETERS)


def shaped_outputs(op: Operator) -> list[Port]:
    return [port for port in op.outputs if port.shape and has_fixed_shape(port)]


def typed_outputs(op: Operator) -> list[Port]:
    return [port for port in op.outputs if op.dtype_rule(port)]


def _column(op: Operator, port: Port) -> str:
    return str(len(op.inputs) + port.index)


def _check_dtype(op: Operator, body: RuleBody, port: Port) -> None:
    assert port.dtype_from
    dtypes = body.concrete(port.dtype_from, f"{port.name}_dtype", f"the dtype of {port.name}")
    body.call("CheckDtypes", "problem", "operands", _column(op, port), _listed(port, dtypes))


def _check_shape(op: Operator, body: RuleBody, port: Port) -> None:
    assert port.shape
    dims = body.dims(port.shape, f"{port.name}_dims", f"the shape of {port.name}")
    body.call("CheckShapes", "problem", "operands", _column(op, port), _listed(port, dims))


def _listed(port: Port, local: str) -> str:
    return local if port.kind == "dynamic" else f"{{{local}}}"


def _check_rules(plan: TilingPlan) -> Function:
    op = plan.op
    body = _new_body(op)
    body.spec_checks()
    for port in typed_outputs(op):
        _check_dtype(op, body, port)
    for port in shaped_outputs(op):
        _check_shape(op, body, port)
    for check in plan.kernel_checks:
        body.check(check.rule, check.message or check.rule.one_line)
    return Function("CheckRules", "operands", body)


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


def _choose_key(op: Operator) -> Function:
    body = _new_body(op)
    for argument in op.tiling.key:
        if argument.value:
            value = body.concrete(argument.value, argument.name, f"the key argument {argument.name}")
            body.add(f"plan.key.{argument.name} = static_cast<uint64_t>({value});")
    _start_from_a_selected_key(op, body)
    return Function("ChooseKey", "plan", body)


def _store(body: RuleBody, name: str, rule: Rule, target: str) -> None:
    body.call("Store", "problem", string_literal(name), target, body.expression(rule))


def _size_workspace(op: Operator) -> Function:
    body = _new_body(op)
    if op.tiling.workspace:
        _store(body, "workspace", op.tiling.workspace, "plan.workspace")
    return Function("SizeWorkspace", "plan", body)


def _fill_data(plan: TilingPlan) -> Function:
    body = _new_body(plan.op)
    for field in plan.fields:
        if field.value:
            _store(body, field.name, field.value, f"plan.data.{field.name}")
    return Function("FillData", "plan", body, needs_elements=True)


def rule_functions(plan: TilingPlan) -> list[Function]:
    """In the order of their calls, and only those that have something to do."""
    functions = (_check_rules(plan), _choose_key(plan.op), _size_workspace(plan.op), _fill_data(plan))
    return [function for function in functions if "\n" in function.text]
