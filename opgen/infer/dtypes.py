"""Gives each output of a call its dtype, and the outputs' variables their values."""

from opgen.diagnostics import listing
from opgen.infer.binding import Bound, complete_variables, matching_rows, port_named, refusal
from opgen.infer.calls import Call, CallError, dtype_named, labelled, tensors_of
from opgen.infer.shapes import evaluated, facts
from opgen.rules import Rule
from opgen.rules.evaluate import Evaluator
from opgen.spec.model import Operator, Port

Dtypes = str | tuple[str, ...]
"""One dtype for all of a port's tensors, or one for each."""


def _dtypes_from_rule(port: Port, rule: Rule, bound: Bound, scope: Evaluator) -> Dtypes:
    dtypes: Dtypes = evaluated(scope.result, rule, bound, f"the dtype of `{port.name}`", port.position)
    for dtype in tensors_of(dtypes):
        if not port.dtype.accepts(dtype):
            error = refusal(port, port.name, port.dtype, dtype)
            raise CallError(error.message + facts(bound, rule), port.position)
    return dtypes


def _given_dtypes(op: Operator, call: Call) -> dict[str, str]:
    given = {}
    for name, spelling in call.output_dtypes.items():
        port = port_named(op, op.outputs, name)
        given[name] = dtype_named(spelling)
        if not port.dtype.accepts(given[name]):
            raise refusal(port, name, port.dtype, given[name])
    return given


def _from_first_row(bound: Bound, variables: dict[str, str], undecided: list[Port]) -> dict[str, str]:
    """Gives the outputs' variables that nothing has decided their values in the first row that fits."""
    op = bound.op
    if undecided and not any(matching_rows(op, variables)):
        given = listing(f"{label} is {desc.dtype}" for label, desc in labelled(bound.inputs))
        message = f"no row gives output `{undecided[0].name}` a dtype where {given}; give that output its dtype"
        raise CallError(message, undecided[0].position)
    unbound = [each for port in op.outputs for each in (port.dtype, port.format) if each.name not in variables]
    row = {} if all(variable.fixed for variable in unbound) else complete_variables(op, variables)
    return {variable.name: variable.fixed or row[variable.name] for variable in unbound}


def bind_outputs(bound: Bound, call: Call, scope: Evaluator) -> tuple[dict[str, Dtypes], dict[str, str]]:
    """The dtypes of each output, and the variables with those of the outputs added."""
    op = bound.op
    given = _given_dtypes(op, call)
    variables = dict(bound.variables)
    dtypes: dict[str, Dtypes] = {}
    for port in op.outputs:
        decided: Dtypes | None = variables.get(port.dtype.name) or port.dtype.fixed
        if decided is None:
            decided = (
                _dtypes_from_rule(port, port.dtype_from, bound, scope) if port.dtype_from else given.get(port.name)
            )
        if decided is not None:
            dtypes[port.name] = decided
        # The tensors of a dynamic output may each have their own dtype, so they bind nothing.
        if isinstance(decided, str):
            variables[port.dtype.name] = decided
    undecided = [port for port in op.outputs if port.name not in dtypes and port.dtype.name not in variables]
    variables |= _from_first_row(bound, variables, undecided)
    for port in op.outputs:
        for dtype in tensors_of(dtypes.setdefault(port.name, variables[port.dtype.name])):
            if given.get(port.name, dtype) != dtype:
                message = f"output `{port.name}` was given dtype {given[port.name]}, but this call makes it {dtype}"
                raise CallError(message, port.position)
    return dtypes, variables
