"""Says whether an operator needs an InferShapeRange function.

Without one, GE runs InferShape on the inputs' minima and then on their maxima. That is right where rules only move dims
from inputs to outputs. Once they compute with dims or compare them, those two calls may be refused or bound nothing.
"""

from opgen.infer.shapes import shape_rules
from opgen.rules import tree
from opgen.spec.model import Operator

_MOVED_OPERANDS = {"index": 1, "slice": 1, "repeat": 1, "reduce": 1, "concat": 2, "len": 1}
"""How many leading operands an operation rearranges or counts, without looking at their items."""


class _DimFlow:
    def __init__(self) -> None:
        self.only_moves = True
        self._lets: dict[str, bool] = {}

    def holds_dims(self, node: tree.Node, variables: frozenset[str] = frozenset()) -> bool:
        """`variables` are the generators' variables that hold dims."""
        match node:
            case tree.Unknown() | tree.Field(name="size" | "value"):
                self.only_moves = False
            case tree.ItemRef():
                return node.name in variables
            case tree.Let():
                if node.name not in self._lets:
                    self._lets[node.name] = self.holds_dims(node.tree)
                return self._lets[node.name]
            case tree.Generator() | tree.Quantifier():
                inner = variables - {node.variable}
                inner |= {node.variable} if self.holds_dims(node.source, variables) else set()
                return True in [self.holds_dims(part, inner) for part in node.children() if part is not node.source]
        operands = [self.holds_dims(child, variables) for child in node.children()]
        if isinstance(node, tree.Operation):
            self.only_moves &= not any(operands[_MOVED_OPERANDS.get(node.function, 0) :])
            return node.function != "len" and any(operands)
        return node.name == "shape" if isinstance(node, tree.Field) else any(operands)


def needs_range_function(op: Operator) -> bool:
    flow = _DimFlow()
    for rule in (*(check.rule for check in op.checks), *shape_rules(op).values()):
        flow.holds_dims(rule.tree)
    return not flow.only_moves
