"""Reads `passes`, and finds what keeps a composition from being a graph of GE's nodes, edges and constants."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from opgen.diagnostics import Position
from opgen.rules import tree
from opgen.rules.fold import is_literal
from opgen.rules.printer import rule_text
from opgen.rules.tree import Node
from opgen.spec.compose.lints import PASS_NOT_GENERATED
from opgen.spec.compose.rows import known_in, row_scopes
from opgen.spec.model import Operator
from opgen.spec.model.composition import PASSES, FromCall, FromFormula, FromInput, FromNumbers, OperatorCall
from opgen.spec.nodes import YamlNode
from opgen.spec.report import Report

MAX_OPTIONAL_INPUTS = 6
"""A fusion has a pattern for each choice of them."""

CONSTANT_DTYPES = (
    "bool",
    "float16",
    "bfloat16",
    "float32",
    "double",
    *(f"{u}int{n}" for u in ("", "u") for n in (8, 16, 32, 64)),
)
"""Those that a pass can read and write."""

_AS_CALL = "write that step as a call of an operator"


class _Obstacle(NamedTuple):
    position: Position
    reason: str
    hint: str


def passed_attr(rule: Node) -> str | None:
    """The name of the composition's attr that a rule is."""
    meaning = tree.resolved(rule)
    return meaning.name if type(meaning) is tree.AttrRef else None


def format_source(rule: Node) -> tree.Const | tree.PortRef | None:
    """The format that a rule is, or the input whose format it is."""
    match rule:
        case tree.Const():
            return rule
        case tree.Field(port=tree.PortRef(side="input") as port):
            return port
    return None


def with_passes(op: Operator, node: YamlNode, report: Report) -> Operator:
    wanted = tuple(name for name in PASSES if any(item.value == name for item in node.each()))
    if not wanted or report.failed:
        return op
    obstacles = list(_obstacles(op, node.label.position, "fuse" in wanted))
    for position, reason, hint in obstacles:
        report.add(PASS_NOT_GENERATED, position, f"no pass is written: {reason}", hint)
    return op if obstacles else replace(op, composition=replace(op.composition, passes=wanted))


def _obstacles(op: Operator, key: Position, fuses: bool) -> Iterator[_Obstacle]:
    calls = op.composition.calls
    if not calls:
        yield _Obstacle(key, "no `value` calls an operator", "name specs under `uses`, and call their operators")
        return
    of_structure = [*_of_ports(op), *(each for call in calls for each in _of_call(call))]
    yield from of_structure or _of_dtypes(op)
    if not of_structure:
        yield from _of_unused(op, fuses)
    if sum(port.may_be_absent for port in op.inputs) > MAX_OPTIONAL_INPUTS and fuses:
        reason = f"the operator has more optional inputs than the limit of {MAX_OPTIONAL_INPUTS}"
        yield _Obstacle(key, reason, "each choice of them takes a pattern: make some required")


def _of_ports(op: Operator) -> Iterator[_Obstacle]:
    for port in op.inputs:
        if port.kind == "dynamic":
            yield _Obstacle(port.position, f"`{port.name}` is dynamic", "give the operator an input for each tensor")
    sources = op.composition.outputs
    for port, source in zip(op.outputs, sources, strict=True):
        if port.kind != "required" or port.in_place:
            what = "in place" if port.in_place else port.kind
            yield _Obstacle(port.position, f"the output `{port.name}` is {what}", "make it a plain output")
        elif not isinstance(source, FromCall):
            yield _Obstacle(port.position, f"the value of `{port.name}` is not the result of a call", _AS_CALL)
        elif sources.index(source) < port.index:
            reason = f"`{port.name}` is the same result as `{op.outputs[sources.index(source)].name}`"
            yield _Obstacle(port.position, reason, "keep one of the two outputs")


def _of_call(call: OperatorCall) -> Iterator[_Obstacle]:
    callee = call.callee

    def obstacle(reason: str, hint: str) -> _Obstacle:
        return _Obstacle(call.position, reason, hint)

    if dynamic := next((port for port in callee.ports if port.kind == "dynamic"), None):
        yield obstacle(f"`{dynamic.name}` of `{callee.op}` is dynamic", "GE's patterns allow no such operator")
        return
    if call.guard is not None:
        yield obstacle(f"`{callee.op}` is called only under a condition", "write a spec for each branch")
    for port, arguments in zip(callee.inputs, call.inputs, strict=True):
        for source in (each.source for each in arguments):
            if isinstance(source, FromFormula):
                yield obstacle(f"`{port.name}` of `{callee.op}` is a formula", _AS_CALL)
            elif isinstance(source, FromNumbers) and not _is_constant(source.rule):
                reason = f"`{port.name}` of `{callee.op}` is `{rule_text(source.rule)}`, and not a constant"
                yield obstacle(reason, "write numbers, or the name of an attr")
    for attr in callee.attrs:
        rule = call.attrs.get(attr.name)
        if rule is None:
            yield obstacle(f"a pass cannot compare `{attr.name}` of `{callee.op}`, a tensor", "make it an input")
        elif not (is_literal(rule) or passed_attr(rule)):
            reason = f"`{attr.name}` of `{callee.op}` is computed, as `{rule_text(rule)}`"
            yield obstacle(reason, "write a constant, or the name of an attr of the same type")
    formats = (*call.output_formats, *(each.format for arguments in call.inputs for each in arguments))
    if not all(map(format_source, formats)):
        yield obstacle(f"a format in this call of `{callee.op}` depends on an optional input", "make that required")


def _is_constant(rule: Node) -> bool:
    return is_literal(rule) or (rule.type.nesting < 2 and bool(passed_attr(rule)))


def _of_dtypes(op: Operator) -> Iterator[_Obstacle]:
    scopes = row_scopes(op)
    for port, source in zip(op.outputs, op.composition.outputs, strict=True):
        assert isinstance(source, FromCall)
        call = op.composition.calls[source.call]
        dtypes = ((port.dtype_in(row), known_in(scope, call.output_dtypes[source.output])) for _, row, scope in scopes)
        if differing := next(((own, given) for own, given in dtypes if given not in (own, None)), None):
            reason = f"`{port.name}` is {differing[0]} in a row where `{call.callee.op}` gives {differing[1]}"
            yield _Obstacle(port.position, reason, "convert it with a call, or leave out such rows")
    for call in op.composition.calls:
        for argument in (each for arguments in call.inputs for each in arguments):
            dtypes_of_rows = (known_in(scope, argument.dtype) for _, _, scope in scopes)
            if isinstance(argument.source, FromNumbers) and not set(dtypes_of_rows) <= set(CONSTANT_DTYPES):
                reason = f"a constant of `{call.callee.op}` has a dtype that an attr chooses, or that no pass can read"
                yield _Obstacle(call.position, reason, "make it an input")


def _of_unused(op: Operator, fuses: bool) -> Iterator[_Obstacle]:
    sources = [each.source for call in op.composition.calls for arguments in call.inputs for each in arguments]
    for port in op.inputs:
        if FromInput(port.name) not in sources:
            yield _Obstacle(port.position, f"no call takes the input `{port.name}`", "remove it")
    rules = [rule for call in op.composition.calls for rule in call.attrs.values()]
    passed = {*map(passed_attr, rules), *(passed_attr(each.rule) for each in sources if isinstance(each, FromNumbers))}
    for attr in op.attrs:
        if attr.type == "tensor":
            yield _Obstacle(attr.position, f"a pass cannot read `{attr.name}`, a tensor", "make it an input")
        elif fuses and attr.required and attr.name not in passed:
            yield _Obstacle(
                attr.position, f"no call takes the attr `{attr.name}`, which is required", "give it a default"
            )
