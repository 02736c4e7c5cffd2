"""Checks a call against the prototype, and finds the values that its inputs give to the variables."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from opgen.diagnostics import did_you_mean, listing
from opgen.infer.attr_values import read_attrs
from opgen.infer.calls import Call, CallError, Descs, TensorDesc, labelled
from opgen.infer.rows import rows_with
from opgen.spec.derived import once_per_operator
from opgen.spec.model import AttrValue, Operator, Port, Row, SocSpec, Variable


class Bound(NamedTuple):
    """A call that fits the prototype."""

    op: Operator
    inputs: Descs
    attrs: Mapping[str, AttrValue]
    """Every attr, with defaults filled in."""
    variables: Mapping[str, str]
    """The dtype or format of each variable that a present input has."""


def port_named(op: Operator, ports: Sequence[Port], name: str) -> Port:
    """One of the operator's inputs, or one of its outputs."""
    for port in ports:
        if port.name == name:
            return port
    side = "input" if ports is op.inputs else "output"
    hint = did_you_mean(str(name), [port.name for port in ports])
    raise CallError(f"{op.op} has no {side} `{name}`; {hint}", op.position)


def refusal(port: Port, label: str, variable: Variable, given: str) -> CallError:
    """For a dtype or format that the prototype does not accept."""
    allowed = listing(variable.values, most=32)
    return CallError(f"{port.side} `{label}` has {variable.sort} {given}, but allows only {allowed}", port.position)


def _check_presence(port: Port, entry: TensorDesc | tuple[TensorDesc, ...] | None) -> None:
    if entry is None and not port.may_be_absent:
        raise CallError(f"input `{port.name}` is required, but was not given", port.position)
    if entry is not None and isinstance(entry, tuple) != (port.kind == "dynamic"):
        wanted = (
            "is dynamic, so it takes a list of tensors" if port.kind == "dynamic" else "takes one tensor, not a list"
        )
        raise CallError(f"input `{port.name}` {wanted}", port.position)


def _check_value(port: Port, label: str, desc: TensorDesc) -> None:
    if desc.value is not None and not (desc.is_concrete and desc.size == len(desc.value)):
        message = f"input `{label}` has {len(desc.value)} integers as its value, but shape {list(desc.shape)}"
        raise CallError(message, port.position)


def bind(op: Operator, call: Call) -> Bound:
    """Raises CallError for an input or an attr that is missing, unknown, or not of a type that the spec allows."""
    for name in call.inputs:
        port_named(op, op.inputs, name)
    variables: dict[str, str] = {}
    bound_by: dict[str, str] = {}
    for port in op.inputs:
        entry = call.inputs.get(port.name)
        _check_presence(port, entry)
        for label, desc in labelled({} if entry is None else {port.name: entry}):
            _check_value(port, label, desc)
            for variable, given in ((port.dtype, desc.dtype), (port.format, desc.format)):
                if not variable.accepts(given):
                    raise refusal(port, label, variable, given)
                # What is accepted without being listed is a plain format standing in for ND.
                value = given if given in variable.values else "ND"
                first = bound_by.setdefault(variable.name, label)
                if variables.setdefault(variable.name, value) != value:
                    message = f"input `{label}` has {variable.sort} {given}, but must have that of `{first}`"
                    raise CallError(f"{message}, {variables[variable.name]}", port.position)
    return Bound(op, call.inputs, read_attrs(op, call.attrs), variables)


@once_per_operator
def without_choices(op: Operator) -> Operator:
    """The operator as far as CANN's prototype can say it, which has no place for the `choices` of an attr."""
    return replace(op, attrs=tuple(replace(attr, choices=()) for attr in op.attrs))


def matching_rows(op: Operator, variables: Mapping[str, str], soc: SocSpec | None = None) -> Iterator[Row]:
    """The rows that those dtypes and formats select: the SoC's, or else the operator's."""
    bound = [(variable, variables[variable.name]) for variable in op.variables if variable.name in variables]
    dtypes = ((variable.name, given) for variable, given in bound if variable.sort == "dtype")
    of_dtypes = ((soc or op).rows[place] for place in rows_with(op, soc, dtypes))
    return (row for row in of_dtypes if all(variable.fits(given, row[variable.name]) for variable, given in bound))


def complete_variables(op: Operator, variables: Mapping[str, str]) -> dict[str, str]:
    """Gives every other variable its value in the first row that fits or, where none does, its first value."""
    row = next(matching_rows(op, variables), None)
    return {**(row or {variable.name: variable.values[0] for variable in op.variables}), **variables}
