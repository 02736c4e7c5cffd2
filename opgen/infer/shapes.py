"""Runs a call's checks and shape rules, and words the refusal where one fails. Dims may be numbers, ranges or names."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TypeVar

from opgen.diagnostics import Position, listing
from opgen.infer.binding import Bound
from opgen.infer.calls import CallError, TensorDesc, labelled, tensors_of
from opgen.rules import EvaluationError, Rule, build, tree
from opgen.rules.dims import UNKNOWN, Dim, Opaque
from opgen.rules.evaluate import UNKNOWN_RANK, Evaluator, Ports, TensorInfo
from opgen.rules.types import BOOL
from opgen.spec.derived import once_per_operator
from opgen.spec.dims import Range, Shape
from opgen.spec.model import Operator, Port

_Result = TypeVar("_Result")

Shapes = dict[str, list[Shape]]
"""By output, the shape of each of its tensors. A dynamic output has none while their number is unknown."""
Extents = dict[str, list[tuple[Shape, tuple[Range, ...] | None]]]
"""Like `Shapes`, but each shape comes with the ranges of its dims, if it has any."""


def rule_view(entry: TensorDesc | tuple[TensorDesc, ...]) -> TensorInfo | list[TensorInfo]:
    """A port as the evaluator of rules takes it."""
    infos = [TensorInfo(desc.unnamed_shape, desc.dtype, desc.format, desc.value) for desc in tensors_of(entry)]
    return infos if isinstance(entry, tuple) else infos[0]


def facts(bound: Bound, rule: Rule) -> str:
    """The end of a refusal's message: what the call gave to the ports and attrs that the rule reads."""
    found = []
    for port in bound.op.inputs:
        if port.name in rule.inputs and port.name not in bound.inputs:
            found.append(f"{port.name} is absent")
        elif port.name in rule.inputs:
            for label, desc in labelled({port.name: bound.inputs[port.name]}):
                holding = "" if desc.value is None else f" holding [{listing(desc.value)}]"
                found.append(f"{label} is {desc}{holding}")
    found += [f"{name} is {value!r}" for name, value in bound.attrs.items() if name in rule.attrs]
    return f" ({listing(found)})" if found else ""


def evaluated(step: Callable[[Rule], _Result], rule: Rule, bound: Bound, what: str, position: Position) -> _Result:
    """Runs `step` on the rule, and turns a failure into a CallError whose message starts with `what`."""
    try:
        return step(rule)
    except EvaluationError as error:
        raise CallError(f"{what}: {error}{facts(bound, rule)}", position) from None


def shapes_by(rule: Rule, port: Port, what: str, bound: Bound, scope: Evaluator) -> list[Shape]:
    if port.kind == "dynamic":
        return evaluated(scope.shapes, rule, bound, what, port.position) or []
    return [evaluated(scope.shape, rule, bound, what, port.position)]


def _shape_rule(op: Operator, port: Port) -> Rule | None:
    if port.shape is not None:
        return Rule.of(build.bounded(port.shape.tree, port.max_shape.tree)) if port.max_shape else port.shape
    if not port.in_place:
        return None
    shape = build.shape_of(build.port("input", port.name, port.kind == "dynamic"))
    if op.input(port.name).may_be_absent:
        shape = build.conditional(tree.IsAbsent(BOOL, port.name), tree.Unknown(shape.type), shape)
    return Rule.of(shape)


@once_per_operator
def shape_rules(op: Operator) -> dict[str, Rule]:
    """What inference evaluates for each output that has a shape: its rule within its `max_shape`, or its input's."""
    return {port.name: rule for port in op.outputs if (rule := _shape_rule(op, port))}


@dataclass(frozen=True)
class CallRules:
    """The spec's rules as they apply to one call, whose shapes may be swapped for others to try them."""

    bound: Bound
    soc: str | None
    outputs: dict[str, TensorInfo | list[TensorInfo]] = field(default_factory=dict)
    """What rules may read of the outputs. It is filled in as that is inferred."""

    @cached_property
    def tensors(self) -> list[TensorDesc]:
        """The tensors of all inputs, in the prototype's order."""
        return [desc for name in self._inputs for desc in tensors_of(self.bound.inputs[name])]

    @cached_property
    def _inputs(self) -> dict[str, TensorInfo | list[TensorInfo]]:
        given = self.bound.inputs
        return {port.name: rule_view(given[port.name]) for port in self.bound.op.inputs if port.name in given}

    def inputs_with(self, shapes: Sequence[Shape]) -> Ports:
        """The inputs, with another shape for each of `tensors`."""
        waiting = iter(shapes)

        def reshaped(info: TensorInfo) -> TensorInfo:
            return TensorInfo(next(waiting), info.dtype, info.format, info.value)

        return {
            name: list(map(reshaped, view)) if isinstance(view, list) else reshaped(view)
            for name, view in self._inputs.items()
        }

    def scope(self, shapes: Sequence[Shape] | None = None, domain: type[Dim] = Opaque) -> Evaluator:
        inputs = self._inputs if shapes is None else self.inputs_with(shapes)
        return Evaluator(inputs, self.bound.attrs, self.outputs, domain, self.soc)

    def check(self, scope: Evaluator) -> bool:
        """Runs the checks, and returns whether all could be decided. Raises CallError where one fails."""
        answers = []
        for check in self.bound.op.checks:
            what = check.message or f"the check `{check.rule.one_line}` fails"
            answers.append(evaluated(scope.holds, check.rule, self.bound, what, check.position))
            if answers[-1] is False:
                raise CallError(what + facts(self.bound, check.rule), check.position)
        return UNKNOWN not in answers

    def shapes(self, scope: Evaluator) -> Shapes:
        rules = shape_rules(self.bound.op)
        shapes: Shapes = {port.name: [] if port.kind == "dynamic" else [UNKNOWN_RANK] for port in self.bound.op.outputs}
        for port in self.bound.op.outputs:
            if port.name in rules:
                shapes[port.name] = shapes_by(rules[port.name], port, f"the shape of `{port.name}`", self.bound, scope)
        return shapes
