"""A composition as the tables that a pass works from, in either language."""

from typing import Literal, NamedTuple

from opgen.rules import tree
from opgen.rules.fold import literal_value
from opgen.rules.tree import Node
from opgen.spec.compose.passes import format_source, passed_attr
from opgen.spec.compose.rows import known_in, row_scopes
from opgen.spec.model import Attr, AttrValue, Check, Operator
from opgen.spec.model.attrs import zero_of
from opgen.spec.model.composition import Argument, FromCall, FromInput, FromNumbers, OperatorCall

FormatSource = str | int
"""A format, or the index of the operator's input that has it."""


class Edge(NamedTuple):
    kind: Literal["input", "constant", "result"]
    number: int
    """Of the input, the constant or the step."""
    output: int = 0


class StepAttr(NamedTuple):
    attr: Attr
    value: "AttrValue | None"
    passed: int | None
    """In place of a value: the index of the operator's attr that it is."""


class Step(NamedTuple):
    callee: Operator
    inputs: tuple[Edge | None, ...]
    attrs: tuple[StepAttr, ...]
    formats: tuple[FormatSource, ...]
    """Of its outputs."""


class Constant(NamedTuple):
    format: FormatSource
    shape: tuple[int, ...] = ()
    numbers: tuple[float, ...] = ()
    passed: int | None = None


class PassRow(NamedTuple):
    soc: str | None
    dtypes: tuple[str, ...]
    """Of the inputs, then of the outputs."""
    formats: tuple[str, ...]
    constants: tuple[str, ...]
    """Their dtypes."""
    results: tuple[str | None, ...]
    """The dtypes of every step's outputs. None for one that an attr chooses."""


class Tables(NamedTuple):
    steps: tuple[Step, ...]
    constants: tuple[Constant, ...]
    outputs: tuple[Edge, ...]
    rows: tuple[PassRow, ...]
    checks: tuple[Check, ...]
    """The spec's own. Those of the callees hold for the graph whenever they hold for the operator."""


def usual_value(attr: Attr) -> AttrValue:
    """What a node that lacks the attr has. For a required one it only shows the type."""
    return zero_of(attr.type) if attr.when_absent is None else attr.when_absent


def tables_of(op: Operator) -> Tables:
    calls = op.composition.calls
    numbers = [each for call in calls for port in call.inputs for each in port if isinstance(each.source, FromNumbers)]
    places = {id(each): place for place, each in enumerate(numbers)}

    def edge(argument: Argument) -> Edge:
        if isinstance(source := argument.source, FromInput):
            return Edge("input", op.input(source.name).index)
        return _result(source) if isinstance(source, FromCall) else Edge("constant", places[id(argument)])

    def step(call: OperatorCall) -> Step:
        inputs = tuple(edge(port[0]) if port else None for port in call.inputs)
        attrs = tuple(_step_attr(op, attr, call.attrs[attr.name]) for attr in call.callee.attrs)
        return Step(call.callee, inputs, attrs, tuple(_format(op, each) for each in call.output_formats))

    rows = (
        PassRow(
            soc,
            op.dtypes_in(row),
            tuple(port.format_in(row) for port in op.ports),
            tuple(str(known_in(scope, each.dtype)) for each in numbers),
            tuple(_text(known_in(scope, dtype)) for call in calls for dtype in call.output_dtypes),
        )
        for soc, row, scope in row_scopes(op)
    )
    return Tables(
        tuple(map(step, calls)),
        tuple(_constant(op, each) for each in numbers),
        tuple(_result(each) for each in op.composition.outputs if isinstance(each, FromCall)),
        tuple(dict.fromkeys(rows)),
        op.checks[: len(op.checks) - op.composition.checks],
    )


def _text(known: object) -> str | None:
    return known if isinstance(known, str) else None


def _result(source: FromCall) -> Edge:
    return Edge("result", source.call, source.output)


def _attr_index(op: Operator, rule: Node) -> int | None:
    return next((attr.index for attr in op.attrs if attr.name == passed_attr(rule)), None)


def _step_attr(op: Operator, attr: Attr, rule: Node) -> StepAttr:
    passed = _attr_index(op, rule)
    return StepAttr(attr, literal_value(rule) if passed is None else None, passed)


def _format(op: Operator, rule: Node) -> FormatSource:
    source = format_source(rule)
    assert source is not None
    return str(source.value) if isinstance(source, tree.Const) else op.input(source.name).index


def _constant(op: Operator, argument: Argument) -> Constant:
    assert isinstance(argument.source, FromNumbers)
    rule, tensor_format = argument.source.rule, _format(op, argument.format)
    if (passed := _attr_index(op, rule)) is not None:
        return Constant(tensor_format, passed=passed)
    shape, numbers = [], [literal_value(rule)]
    for _ in range(rule.type.nesting):
        shape.append(len(numbers[0]))
        numbers = [item for row in numbers for item in row]
    return Constant(tensor_format, tuple(shape), tuple(numbers))
