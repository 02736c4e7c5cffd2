"""Shows that the rules refuse an input, whatever the rest of a call is."""

from opgen.infer.calls import TensorDesc
from opgen.infer.shapes import rule_view
from opgen.rules import EvaluationError, tree
from opgen.rules.dims import UNKNOWN, Value
from opgen.rules.evaluate import Evaluator, Variables
from opgen.spec.model import Operator


class _OneInputEvaluator(Evaluator):
    def __init__(self, name: str, desc: TensorDesc | tuple[TensorDesc, ...]) -> None:
        super().__init__({name: rule_view(desc)}, {})
        self._name = name

    def evaluate(self, node: tree.Node, variables: Variables) -> Value:
        match node:
            case tree.AttrRef(name=name) | tree.IsAbsent(name=name) | tree.PortRef(side="input", name=name):
                if name != self._name:
                    return UNKNOWN
        return super().evaluate(node, variables)


def refuses_every_call(op: Operator, name: str, desc: TensorDesc | tuple[TensorDesc, ...]) -> bool:
    """Whether a check or a shape rule fails with that input, whatever the other inputs and the attrs are."""
    scope = _OneInputEvaluator(name, desc)
    try:
        for port in op.outputs:
            if port.shape:
                scope.result(port.shape)
        return not all(scope.passes(check.rule) for check in op.checks)
    except EvaluationError:
        return True
