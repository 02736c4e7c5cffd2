"""The shapes of element-wise values and of outputs, as trees of rules, and which of them the spec proves equal."""

from collections.abc import Iterable
from typing import NamedTuple

from opgen.kernels.expr import Unsupported
from opgen.kernels.facts import equalities
from opgen.rules import Rule, build, tree
from opgen.rules.printer import rule_text
from opgen.rules.tree import Node, resolved
from opgen.rules.types import TENSOR
from opgen.rules.value_functions import VALUE_FUNCTIONS
from opgen.spec.model import Check, Operator, Port

MAX_SHAPE_NODES = 1000
"""The most nodes in the rule for one shape. Their number may double with each conditional and `take`."""

Shape = tuple[Node, ...]
"""A shape, held as the rules whose results broadcast to it, each once. A plain number has the empty tuple."""


class Cut(NamedTuple):
    """Rules for the dims of a table before the axis of a `take`, on it and after it; None for no dims."""

    before: Node | None
    on: Node
    after: Node | None


def dims_of(shape: Shape) -> Node:
    """One rule that gives the whole shape."""
    if len(shape) > 1:
        return build.broadcast(*shape)
    return shape[0] if shape else build.items_of()


def same(first: Shape, second: Shape) -> bool:
    return set(first) == set(second)


def input_read_by(node: tree.Data) -> str:
    if not isinstance(port := resolved(node.port), tree.PortRef):
        if any(isinstance(each, tree.PortRef) and each.type.element for each in tree.walk(port)):
            raise Unsupported("it reads the tensors of a dynamic input")
        remedy = "name the input, or choose it with `a if condition else b`"
        raise Unsupported(f"`{rule_text(port)}` takes an input out of a list", remedy=remedy)
    return port.name


def tensor_operands(call: tree.ValueCall) -> list[Node]:
    parameters = VALUE_FUNCTIONS[call.function].parameters
    return [arg for arg, parameter in zip(call.args, parameters, strict=False) if parameter.kind == "tensor"]


def joined(shapes: Iterable[Shape]) -> Shape:
    return tuple(dict.fromkeys(term for shape in shapes for term in shape))


def shape_check(port: Port, value: Node, declared: Node) -> Check:
    """A check for tiling that the value has the output's declared shape, where the spec does not prove it.

    Without it, the kernel could read or write outside a tensor.
    """
    return Check(Rule.of(build.equal(value, declared)), f"the value of {port.name} must have its shape", port.position)


def _size(node: Node) -> int:
    return 1 + sum(map(_size, node.children()))


class Shapes:
    """Shapes that the spec's checks declare equal, such as `x1.shape == x2.shape`, come out as one."""

    def __init__(self, op: Operator) -> None:
        self._of_values: dict[int, tuple[Node, Shape]] = {}
        """By the node's id, which stays its own because the node is kept."""
        self._equal_to: dict[Node, Node] = {}
        for check in op.checks:
            for sides in equalities(check.rule.tree):
                kept, dropped = map(self._representative, sides)
                if kept != dropped:
                    self._equal_to[dropped] = kept

    def dims(self, shape: Shape) -> Node:
        return dims_of(shape)

    def of_output(self, port: Port) -> Shape:
        if port.shape is None and port.in_place:
            return self._of_input(port.name)
        if port.shape is None or port.depends_on_compute:
            raise Unsupported(f"no rule gives the whole shape of `{port.name}`")
        return self.of_rule(port.shape.tree)

    def of_value(self, node: Node) -> Shape:
        node = resolved(node)
        if id(node) not in self._of_values:
            _, shape = self._of_values[id(node)] = node, self._of_value(node)
            if sum(map(_size, shape)) > MAX_SHAPE_NODES:
                raise Unsupported(f"the rule for one of its shapes passes the limit of {MAX_SHAPE_NODES} operations")
        return self._of_values[id(node)][1]

    def cut_by(self, take: tree.ValueCall) -> Cut | None:
        """None for a `take` without an axis, which reads its table as flat."""
        axis = dict(take.keywords).get("axis")
        if axis is None:
            return None
        table = self.of_value(take.args[0])
        dims, meaning = dims_of(table), resolved(axis)
        if isinstance(meaning, tree.Const):
            axis = meaning
        elif not self._is_wrapped(meaning, table):
            axis = build.wrap(axis, build.length(dims))
        before = None if axis == build.constant(0) else build.sliced(dims, stop=axis)
        after = None if axis == build.constant(-1) else build.sliced(dims, start=build.add(axis, 1))
        return Cut(before, build.index(dims, axis), after)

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
                return self.of_rule(build.conditional(node.condition, self.dims(then), self.dims(otherwise)))
            case tree.ValueCall(function="take"):
                _, indices = (self.of_value(arg) for arg in node.args)
                if (cut := self.cut_by(node)) is None:
                    return indices
                return self.of_rule(build.concat(*filter(None, (cut.before, dims_of(indices), cut.after))))
            case tree.ValueCall() if VALUE_FUNCTIONS[node.function].elementwise:
                return joined(map(self.of_value, tensor_operands(node)))
            case tree.ValueCall():
                raise Unsupported(f"`{node.function}` is not element-wise")
        if node.type.holds_tensor:
            raise Unsupported(f"`{rule_text(node)}` is not element-wise")
        if node.type.element:
            reason = f"`{rule_text(node)}` is a list, which a kernel cannot read as a tensor"
            raise Unsupported(reason, remedy="make it an input")
        return ()

    def _of_input(self, name: str) -> Shape:
        return self.of_rule(build.shape_of(build.port("input", name)))

    def of_rule(self, node: Node) -> Shape:
        node = self._representative(resolved(node))
        if isinstance(node, tree.Operation) and node.function == "broadcast" and isinstance(node.args[0], tree.TupleOf):
            return joined((self._representative(resolved(item)),) for item in node.args[0].items)
        return (node,)

    def _representative(self, shape: Node) -> Node:
        while shape in self._equal_to:
            shape = self._equal_to[shape]
        return shape
