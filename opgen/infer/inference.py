"""Infers the outputs of a call: their dtypes, then the checks in order, then their shapes."""

from collections.abc import Callable, Mapping
from typing import NamedTuple, TypeVar

from opgen.diagnostics import Position, listing
from opgen.infer.binding import Bound, bind, complete_variables, matching_rows, port_named, refusal
from opgen.infer.calls import Call, CallError, Descs, TensorDesc, dtype_named, labelled, tensors_of
from opgen.rules import EvaluationError, Rule
from opgen.rules.evaluate import UNKNOWN_RANK, Evaluator, TensorInfo
from opgen.spec.model import Operator, Port

_Result = TypeVar("_Result")
_Dtypes = str | tuple[str, ...]
"""One dtype for all of a port's tensors, or one for each."""


class Inferred(NamedTuple):
    bound: Bound
    outputs: dict[str, TensorDesc | tuple[TensorDesc, ...]]
    """An output with no shape rule has an unknown rank. A dynamic one has no tensors while their number is unknown."""
    variables: Mapping[str, str]
    """Those that the inputs bind, and those of the outputs."""
    scope: Evaluator
    """Evaluates further rules on this call."""

    def max_shapes(self, output: Port) -> list[tuple[int, ...]] | None:
        """For each of its tensors, the bound of the shape that the kernel decides. None without `max_shape`."""
        if output.max_shape is None:
            return None
        return _shapes_by(output.max_shape, output, f"the `max_shape` of `{output.name}`", self.bound, self.scope)

    @property
    def input_formats(self) -> list[str]:
        """One for each input, ND for an absent one."""
        entries = (tensors_of(self.bound.inputs.get(port.name)) for port in self.bound.op.inputs)
        return [descs[0].format if descs else "ND" for descs in entries]

    def dtype_of(self, output: Port) -> str:
        """That of its first tensor."""
        return next((desc.dtype for desc in tensors_of(self.outputs[output.name])), output.dtype_in(self.variables))


def rule_view(entry: TensorDesc | tuple[TensorDesc, ...]) -> TensorInfo | list[TensorInfo]:
    """A port as the evaluator of rules takes it."""
    infos = [TensorInfo(desc.shape, desc.dtype, desc.format, desc.value) for desc in tensors_of(entry)]
    return infos if isinstance(entry, tuple) else infos[0]


def _facts(bound: Bound, rule: Rule) -> str:
    """What the call gave to the ports and attrs that a rule reads."""
    facts = []
    for port in bound.op.inputs:
        if port.name in rule.inputs and port.name not in bound.inputs:
            facts.append(f"{port.name} is absent")
        elif port.name in rule.inputs:
            for label, desc in labelled({port.name: bound.inputs[port.name]}):
                holding = "" if desc.value is None else f" holding [{listing(desc.value)}]"
                facts.append(f"{label} is {desc}{holding}")
    facts += [f"{name} is {value!r}" for name, value in bound.attrs.items() if name in rule.attrs]
    return f" ({listing(facts)})" if facts else ""


def _evaluated(step: Callable[[Rule], _Result], rule: Rule, bound: Bound, what: str, position: Position) -> _Result:
    try:
        return step(rule)
    except EvaluationError as error:
        raise CallError(f"{what}: {error}{_facts(bound, rule)}", position) from None


def _dtypes_from_rule(port: Port, rule: Rule, bound: Bound, scope: Evaluator) -> _Dtypes:
    dtypes: _Dtypes = _evaluated(scope.result, rule, bound, f"the dtype of `{port.name}`", port.position)
    for dtype in tensors_of(dtypes):
        if not port.dtype.accepts(dtype):
            error = refusal(port, port.name, port.dtype, dtype)
            raise CallError(error.message + _facts(bound, rule), port.position)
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
    """The outputs' variables that are still open."""
    op = bound.op
    if undecided and not any(matching_rows(op, variables)):
        given = listing(f"{label} is {desc.dtype}" for label, desc in labelled(bound.inputs))
        message = f"no row gives output `{undecided[0].name}` a dtype where {given}; give that output its dtype"
        raise CallError(message, undecided[0].position)
    unbound = [each for port in op.outputs for each in (port.dtype, port.format) if each.name not in variables]
    row = {} if all(variable.fixed for variable in unbound) else complete_variables(op, variables)
    return {variable.name: variable.fixed or row[variable.name] for variable in unbound}


def _bind_outputs(bound: Bound, call: Call, scope: Evaluator) -> tuple[dict[str, _Dtypes], dict[str, str]]:
    """The dtypes of each output, and the variables with those of the outputs added."""
    op = bound.op
    given = _given_dtypes(op, call)
    variables = dict(bound.variables)
    dtypes: dict[str, _Dtypes] = {}
    for port in op.outputs:
        decided: _Dtypes | None = variables.get(port.dtype.name) or port.dtype.fixed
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


def _shapes_by(rule: Rule, port: Port, what: str, bound: Bound, scope: Evaluator) -> list[tuple[int, ...]]:
    if port.kind == "dynamic":
        return _evaluated(scope.shapes, rule, bound, what, port.position) or []
    return [_evaluated(scope.shape, rule, bound, what, port.position)]


def _shapes(port: Port, bound: Bound, scope: Evaluator) -> list[tuple[int, ...]]:
    if port.shape:
        return _shapes_by(port.shape, port, f"the shape of `{port.name}`", bound, scope)
    if port.in_place and port.name in bound.inputs:
        return [desc.shape for desc in tensors_of(bound.inputs[port.name])]
    return [] if port.kind == "dynamic" else [UNKNOWN_RANK]


def _described(
    port: Port, shapes: list[tuple[int, ...]], dtypes: _Dtypes, tensor_format: str
) -> TensorDesc | tuple[TensorDesc, ...]:
    if isinstance(dtypes, str):
        dtypes = (dtypes,) * len(shapes)
    shapes = shapes or [UNKNOWN_RANK] * len(dtypes)
    if len(dtypes) != len(shapes):
        raise CallError(f"output `{port.name}` gets {len(shapes)} shapes but {len(dtypes)} dtypes", port.position)
    descs = tuple(TensorDesc(shape, dtype, tensor_format) for shape, dtype in zip(shapes, dtypes, strict=True))
    return descs if port.kind == "dynamic" else descs[0]


def _run_checks(bound: Bound, scope: Evaluator) -> None:
    for check in bound.op.checks:
        what = check.message or f"the check `{check.rule.one_line}` fails"
        if not _evaluated(scope.passes, check.rule, bound, what, check.position):
            raise CallError(what + _facts(bound, check.rule), check.position)


def infer_call(op: Operator, call: Call) -> Inferred:
    bound = bind(op, call)
    seen: dict[str, TensorInfo | list[TensorInfo]] = {}
    inputs = {name: rule_view(entry) for name, entry in bound.inputs.items()}
    scope = Evaluator(inputs, bound.attrs, seen, soc=call.soc)
    dtypes, variables = _bind_outputs(bound, call, scope)
    for port in op.outputs:
        # All that a check may read of an output is its dtype. A dynamic output's tensors come with its shapes.
        if port.kind != "dynamic":
            seen[port.name] = TensorInfo(UNKNOWN_RANK, str(dtypes[port.name]), variables[port.format.name])
    _run_checks(bound, scope)
    outputs = {
        port.name: _described(port, _shapes(port, bound, scope), dtypes[port.name], variables[port.format.name])
        for port in op.outputs
    }
    seen.update((name, rule_view(entry)) for name, entry in outputs.items())
    if any(check.rule.output_dtypes for check in op.checks) and any(port.kind == "dynamic" for port in op.outputs):
        _run_checks(bound, scope)
    return Inferred(bound, outputs, variables, scope)


def infer(op: Operator, call: Call) -> Descs:
    return infer_call(op, call).outputs
