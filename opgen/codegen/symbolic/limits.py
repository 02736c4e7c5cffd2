"""The parts of shape rules that GE's symbols cannot express."""

from collections.abc import Iterator

from opgen.codegen.rules import shape_rule
from opgen.codegen.symbolic.lints import SYMBOLS_DECLINED
from opgen.diagnostics import Finding
from opgen.rules import tree
from opgen.rules.printer import rule_text
from opgen.spec.model import Operator, Port


def why_always_declined(port: Port) -> str | None:
    """For an output whose shape the spec leaves to someone else."""
    if shape_rule(port) is None:
        return f"`{port.name}` has no shape rule"
    return f"the kernel decides the shape of `{port.name}`" if port.depends_on_compute else None


class _Floats:
    """Finds the integers that a rule turns into floats, and that may be symbols."""

    def __init__(self) -> None:
        self.found: list[tree.Node] = []
        self._lets: dict[str, bool] = {}

    def may_be_symbolic(self, node: tree.Node, variables: dict[str, bool]) -> bool:
        match node:
            case tree.Let():
                if node.name not in self._lets:
                    self._lets[node.name] = self.may_be_symbolic(node.tree, {})
                return self._lets[node.name]
            case tree.ItemRef():
                return variables[node.name]
            case tree.Generator() | tree.Quantifier():
                variables = {**variables, node.variable: self.may_be_symbolic(node.source, variables)}
        parts = [child for child in node.children() if child is not getattr(node, "source", None)]
        symbolic = [part for part in parts if self.may_be_symbolic(part, variables)]
        if isinstance(node, tree.Field):
            return node.name in ("shape", "size", "value")
        function = node.function if isinstance(node, tree.Operation) else None
        if function == "int_to_float":
            self.found += symbolic
        # A guard settles every condition, position and length.
        return bool(symbolic) and node.type.innermost.kind == "int" and function not in ("len", "range", "wrap")


def findings(op: Operator) -> Iterator[Finding]:
    for port in op.outputs:
        if reason := why_always_declined(port):
            hint = "give the whole shape as a rule, or leave `symbolic` out of `generate`"
            yield SYMBOLS_DECLINED.at(port.position, f"symbolic inference declines every call: {reason}", hint)
        elif port.shape is not None:
            floats = _Floats()
            floats.may_be_symbolic(port.shape.tree, {})
            for part in dict.fromkeys(map(rule_text, floats.found)):
                message = f"symbolic inference declines where `{part}` is a symbol: `{port.name}` needs it as a float"
                yield SYMBOLS_DECLINED.at(port.position, message, "compute in integers, with `//` or `ceil_div`")
