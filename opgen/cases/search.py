"""Searches for a call that the rules accept, choosing its inputs and attrs one at a time.

What is not chosen yet is unknown to the rules. As evaluation is sound, a rule that fails then fails for every way to
go on, and the search returns at once to the last choice which that rule reads.
"""

from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import Any, NamedTuple

from opgen.cases.candidates import Candidates
from opgen.infer.calls import Call, TensorDesc, tensors_of
from opgen.infer.shapes import rule_view
from opgen.rules import EvaluationError, Rule, tree
from opgen.rules.evaluate import UNKNOWN_RANK, Evaluator, TensorInfo, Variables
from opgen.rules.operations import UNKNOWN, Value
from opgen.spec.model import Attr, Operator, Port, Row

_MOST_OUTPUT_DIM = 1 << 16


class _PartialEvaluator(Evaluator):
    def __init__(self, op: Operator, chosen: Mapping[str, Any], outputs: Mapping[str, TensorInfo]) -> None:
        inputs = {port.name: rule_view(chosen[port.name]) for port in op.inputs if chosen.get(port.name) is not None}
        super().__init__(inputs, chosen, outputs)
        self._chosen = chosen

    def evaluate(self, node: tree.Node, variables: Variables) -> Value:
        names_a_choice = isinstance(node, tree.AttrRef | tree.IsAbsent) or (
            isinstance(node, tree.PortRef) and node.side == "input"
        )
        if names_a_choice and getattr(node, "name", None) not in self._chosen:
            return UNKNOWN
        return super().evaluate(node, variables)


class _Condition(NamedTuple):
    rule: Rule
    test: Callable[[Evaluator], bool]

    @property
    def reads(self) -> frozenset[str]:
        return self.rule.inputs | self.rule.attrs

    def holds(self, scope: Evaluator) -> bool:
        try:
            return self.test(scope)
        except EvaluationError:
            return False


def _gives_dtype(rule: Rule, dtype: str, scope: Evaluator) -> bool:
    return all(each in (dtype, UNKNOWN) for each in tensors_of(scope.result(rule)))


def _gives_elements(rule: Rule, port: Port, scope: Evaluator) -> bool:
    """An empty or huge output would make a poor sample."""
    shapes = scope.shapes(rule) if port.kind == "dynamic" else [scope.shape(rule)]
    return shapes is None or (bool(shapes) and all(0 != dim <= _MOST_OUTPUT_DIM for shape in shapes for dim in shape))


def _conditions(op: Operator, row: Row) -> Iterator[_Condition]:
    for port in op.outputs:
        if rule := op.dtype_rule(port):
            yield _Condition(rule, partial(_gives_dtype, rule, port.dtype_in(row)))
    yield from (_Condition(check.rule, partial(Evaluator.passes, check=check.rule)) for check in op.checks)
    for port in op.outputs:
        if port.shape:
            yield _Condition(port.shape, partial(_gives_elements, port.shape, port))


def refuses_every_call(op: Operator, name: str, desc: TensorDesc) -> bool:
    """Whether a check or a shape rule fails with that input, whatever the other inputs and the attrs are."""
    scope = _PartialEvaluator(op, {name: desc}, {})
    try:
        for port in op.outputs:
            if port.shape:
                scope.result(port.shape)
        return not all(scope.passes(check.rule) for check in op.checks)
    except EvaluationError:
        return True


def _order(op: Operator) -> list[Port | Attr]:
    """Optional inputs come last, so that they are present unless no attr allows it."""
    optional = [port for port in op.inputs if port.may_be_absent]
    required = [port for port in op.inputs if not port.may_be_absent]
    return [*required, *op.attrs, *optional]


class Search:
    """One search, for the dtypes and formats of one row. `steps` counts down with each choice that is tried."""

    def __init__(self, op: Operator, row: Row, candidates: Candidates, steps: int) -> None:
        self.steps = steps
        self._op = op
        self._row = row
        self._candidates = candidates
        self._slots: list[Port | Attr] = []
        self._conditions = list(_conditions(op, row))
        self._outputs = {
            port.name: TensorInfo(UNKNOWN_RANK, port.dtype_in(row), port.format_in(row))
            for port in op.outputs
            if port.kind != "dynamic"
        }
        self._chosen: dict[str, Any] = {}

    def find(self) -> Call | None:
        self._chosen, self._slots = {}, _order(self._op)
        return self._complete()

    def repair(self, call: Call) -> Call | None:
        """Keeps the inputs of a call, and chooses anew only the attrs that its failing rules read."""
        op = self._op
        self._chosen = {port.name: call.inputs.get(port.name) for port in op.inputs}
        self._chosen |= {attr.name: call.attrs.get(attr.name, attr.when_absent) for attr in op.attrs}
        scope = _PartialEvaluator(op, self._chosen, self._outputs)
        blamed = {name for each in self._conditions if not each.holds(scope) for name in each.rule.attrs}
        self._slots = [attr for attr in op.attrs if attr.name in blamed]
        self._chosen = {name: choice for name, choice in self._chosen.items() if name not in blamed}
        return self._complete() if blamed else None

    def _complete(self) -> Call | None:
        if self._choose(0) is not None:
            return None
        chosen = self._chosen
        return Call(
            inputs={port.name: chosen[port.name] for port in self._op.inputs if chosen[port.name] is not None},
            attrs={attr.name: chosen[attr.name] for attr in self._op.attrs if chosen[attr.name] != attr.when_absent},
        )

    def _options(self, slot: Port | Attr) -> Iterator[Any]:
        if isinstance(slot, Port):
            return self._candidates.for_input(slot, self._row, dict(self._chosen))
        return self._candidates.for_attr(slot, self._row)

    def _objection(self, name: str) -> frozenset[str] | None:
        """What a rule that fails after this choice reads."""
        scope = _PartialEvaluator(self._op, self._chosen, self._outputs)
        return next((each.reads for each in self._conditions if name in each.reads and not each.holds(scope)), None)

    def _choose(self, index: int) -> frozenset[str] | None:
        """Makes the choices from `index` on. Gives None on success, or else the names of the choices to blame."""
        if index == len(self._slots):
            return None
        slot = self._slots[index]
        blamed: frozenset[str] = frozenset()
        tried = set()
        for option in self._options(slot):
            if option in tried:
                continue
            tried.add(option)
            self.steps -= 1
            if self.steps < 0:
                return frozenset()
            self._chosen[slot.name] = option
            objection = self._objection(slot.name) or self._choose(index + 1)
            if objection is None:
                return None
            del self._chosen[slot.name]
            if slot.name not in objection:
                return objection
            blamed |= objection
        return blamed
