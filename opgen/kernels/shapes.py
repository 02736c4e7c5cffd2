"""The shapes of values and outputs, as rules, and what the spec proves about their being equal."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from opgen.kernels.expr import Unsupported
from opgen.rules import Rule, RuleError, Want, tree
from opgen.rules.syntax import spelt_in_rules
from opgen.rules.tree import Node, resolved
from opgen.rules.types import INTS, TENSOR
from opgen.rules.value_functions import VALUE_FUNCTIONS
from opgen.spec.model import Operator, Port

Shape = tuple[str, ...]
"""The broadcast of the shapes that these rules give, each of which is there once. A number has none."""


class Cut(NamedTuple):
    """Rules for the dims of a table before the axis of a `take`, on it and after it; empty for no dims."""

    before: str
    on: str
    after: str


def grouped(node: Node) -> str:
    """The node's text, safe as an operand."""
    text = " ".join(node.text.split("\n"))
    is_atom = isinstance(node, tree.Field | tree.Let | tree.AttrRef) or text.isdigit()
    return text if is_atom else f"({text})"


def text_of(shape: Shape) -> str:
    if len(shape) > 1:
        return f"broadcast({', '.join(shape)})"
    return shape[0] if shape else "()"


def same(first: Shape, second: Shape) -> bool:
    return set(first) == set(second)


def input_read_by(node: tree.Data) -> str:
    if not isinstance(node.port, tree.PortRef):
        raise Unsupported("it reads the tensors of a dynamic input")
    return node.port.name


def tensor_operands(call: tree.ValueCall) -> list[Node]:
    parameters = VALUE_FUNCTIONS[call.function].parameters
    return [arg for arg, parameter in zip(call.args, parameters, strict=False) if parameter.kind == "tensor"]


def _joined(shapes: Iterable[Shape]) -> Shape:
    return tuple(dict.fromkeys(term for shape in shapes for term in shape))


def _equalities(check: Node) -> Iterator[list[Node]]:
    check = resolved(check)
    if isinstance(check, tree.Logic) and check.operator == "and":
        for operand in check.operands:
            yield from _equalities(operand)
    elif isinstance(check, tree.Operation) and check.function == "equal" and check.args[0].type == INTS:
        yield [resolved(arg) for arg in check.args]


class Shapes:
    """Shapes that the spec's checks declare equal, such as `x1.shape == x2.shape`, come out as one."""

    def __init__(self, op: Operator, any_rule: Rule) -> None:
        self._scope = any_rule
        self._derived: dict[tuple[str, Want], Rule] = {}
        self._of_values: dict[int, Shape] = {}
        self._terms: dict[Node, str] = {}
        self._equal_to: dict[Node, Node] = {}
        for check in op.checks:
            for sides in _equalities(check.rule.tree):
                kept, dropped = map(self._representative, sides)
                if kept != dropped:
                    self._equal_to[dropped] = kept

    def derive(self, text: str, want: Want) -> Rule:
        if (text, want) not in self._derived:
            try:
                self._derived[text, want] = self._scope.derive(text, want)
            except RuleError as error:
                raise Unsupported(f"a rule for its shapes is refused: {error.problems[0].message}") from None
        return self._derived[text, want]

    def of_output(self, port: Port) -> Shape:
        if port.shape is None and port.in_place:
            return self._of_input(port.name)
        if port.shape is None or port.depends_on_compute:
            raise Unsupported(f"no rule gives the whole shape of `{port.name}`")
        return self._of_rule(port.shape.tree)

    def of_value(self, node: Node) -> Shape:
        node = resolved(node)
        if id(node) not in self._of_values:
            self._of_values[id(node)] = self._of_value(node)
        return self._of_values[id(node)]

    def cut_by(self, take: tree.ValueCall) -> Cut | None:
        """None for a `take` without an axis, which reads its table as flat."""
        axis = dict(take.keywords).get("axis")
        if axis is None:
            return None
        table = self.of_value(take.args[0])
        dims, meaning = text_of(table), resolved(axis)
        if isinstance(meaning, tree.Const) and isinstance(number := meaning.value, int):
            before = "" if number == 0 else f"{dims}[:{number}]"
            after = "" if number == -1 else f"{dims}[{number + 1}:]"
            return Cut(before, f"{dims}[{number}]", after)
        at = grouped(axis) if self._is_wrapped(meaning, table) else f"wrap({grouped(axis)}, len({dims}))"
        return Cut(f"{dims}[:{at}]", f"{dims}[{at}]", f"{dims}[{at} + 1:]")

    def _is_wrapped(self, axis: Node, table: Shape) -> bool:
        if not (isinstance(axis, tree.Operation) and axis.function == "wrap"):
            return False
        match resolved(axis.args[1]):
            case tree.Field(name="rank", port=tree.PortRef(side="input", name=name)):
                return same(table, self._of_input(name))
        return False

    def _of_value(self, node: Node) -> Shape:
        match node:
            case tree.Data():
                return self._of_input(input_read_by(node))
            case tree.If() if node.type == TENSOR:
                then, otherwise = self.of_value(node.then), self.of_value(node.otherwise)
                if same(then, otherwise):
                    return then
                return self._of_text(f"{text_of(then)} if {grouped(node.condition)} else {text_of(otherwise)}")
            case tree.ValueCall(function="take"):
                _, indices = (self.of_value(arg) for arg in node.args)
                if (cut := self.cut_by(node)) is None:
                    return indices
                return self._of_text(" + ".join(filter(None, (cut.before, text_of(indices), cut.after))))
            case tree.ValueCall() if VALUE_FUNCTIONS[node.function].elementwise:
                return _joined(map(self.of_value, tensor_operands(node)))
            case tree.ValueCall():
                raise Unsupported(f"`{node.function}` is not element-wise")
        if node.type.holds_tensor or node.type.element:
            raise Unsupported(f"`{' '.join(node.text.split())}` is not element-wise")
        return ()

    def _of_input(self, name: str) -> Shape:
        return self._of_text(f"{spelt_in_rules(name)}.shape")

    def _of_text(self, text: str) -> Shape:
        return self._of_rule(self.derive(text, Want.INTS).tree)

    def _of_rule(self, node: Node) -> Shape:
        node = self._representative(resolved(node))
        if isinstance(node, tree.Operation) and node.function == "broadcast" and isinstance(node.args[0], tree.TupleOf):
            return _joined((self._term(self._representative(resolved(item))),) for item in node.args[0].items)
        return (self._term(node),)

    def _term(self, shape: Node) -> str:
        """Equal trees get one text, however each was written."""
        return self._terms.setdefault(shape, grouped(shape))

    def _representative(self, shape: Node) -> Node:
        while shape in self._equal_to:
            shape = self._equal_to[shape]
        return shape
