"""What an operator's checks prove of its inputs' shapes, in every call that they accept."""

from collections.abc import Iterator
from functools import cached_property

from opgen.infer.refining import refined
from opgen.rules import EvaluationError, tree
from opgen.rules.dims import Value
from opgen.rules.evaluate import UNKNOWN_RANK, Evaluator, TensorInfo
from opgen.rules.intervals import Interval
from opgen.rules.tree import Node, resolved
from opgen.rules.types import INTS
from opgen.spec.dims import Shape
from opgen.spec.model import Operator


def conjuncts(check: Node) -> Iterator[Node]:
    check = resolved(check)
    if isinstance(check, tree.Logic) and check.operator == "and":
        for operand in check.operands:
            yield from conjuncts(operand)
    else:
        yield check


def equalities(check: Node) -> Iterator[list[Node]]:
    """The two sides of each equality of shapes."""
    for part in conjuncts(check):
        if isinstance(part, tree.Operation) and part.function == "equal" and part.args[0].type == INTS:
            yield [resolved(arg) for arg in part.args]


def shape_if_given(op: Operator, shape: Node, name: str) -> Node:
    """What a check such as `b is None or b.shape == a.shape` says of that input's shape, or else the shape itself."""
    for part in (part for check in op.checks for part in conjuncts(check.rule.tree)):
        match part:
            case tree.Logic(operator="or", operands=(tree.IsAbsent(name=absent), rest)) if absent == name:
                for first, second in equalities(rest):
                    if shape in (first, second):
                        return second if first == shape else first
    return shape


class KnownDims:
    """Ranks and dims, as far as the checks that read nothing but the shapes of required inputs decide them."""

    def __init__(self, op: Operator) -> None:
        self._op = op
        self._names = [port.name for port in op.inputs if port.kind == "required"]

    def of(self, shape: Node) -> tuple[Value, ...] | None:
        """The dims that a shape rule gives, as numbers or ranges. None where not even the rank is certain."""
        try:
            dims = self._scope(self._inputs).evaluate(shape, {}) if self._is_plain(shape) else None
        except EvaluationError:
            return None
        return dims if isinstance(dims, tuple) else None

    def _is_plain(self, rule: Node) -> bool:
        """Whether the rule reads nothing but the shapes of required inputs."""
        return not any(
            isinstance(node, tree.AttrRef | tree.IsAbsent)
            or (isinstance(node, tree.PortRef) and (node.side == "output" or node.name not in self._names))
            or (isinstance(node, tree.Field) and node.name not in ("shape", "rank", "size"))
            for node in tree.walk(rule)
        )

    def _scope(self, shapes: list[Shape]) -> Evaluator:
        inputs = {name: TensorInfo(shape, "float32") for name, shape in zip(self._names, shapes, strict=True)}
        return Evaluator(inputs, {}, domain=Interval)

    @cached_property
    def _inputs(self) -> list[Shape]:
        parts = [part for check in self._op.checks for part in conjuncts(check.rule.tree) if self._is_plain(part)]

        def accepts(shapes: list[Shape]) -> bool:
            scope = self._scope(shapes)
            try:
                return all(scope.evaluate(part, {}) is not False for part in parts)
            except EvaluationError:
                return False

        return refined([UNKNOWN_RANK] * len(self._names), accepts)
