"""Builds typed trees in code: the same ones that the checker makes of the rule text in each docstring.

Wherever an int is expected, a Python int may stand.
"""

from collections.abc import Callable, Sequence
from functools import reduce
from typing import Any, Literal

from opgen.rules import tree
from opgen.rules.convert import convert
from opgen.rules.limits import INT_MAX, INT_MIN
from opgen.rules.tree import Node
from opgen.rules.types import BOOL, INT, INTS, PORT, Type, tuple_of


def constant(value: Any, wanted: Type = INT) -> Node:
    """A literal, or a tuple of them."""
    if wanted.element is None:
        return tree.Const(wanted, value)
    return tree.TupleOf(wanted, tuple(constant(each, wanted.element) for each in value))


def converted(node: Node | int, wanted: Type) -> Node:
    """With the conversions that a rule implies, such as that of a bool to an int. Raises TypeError if there is none."""
    node = node if isinstance(node, Node) else constant(node)
    if (result := convert(node, wanted)) is None:
        raise TypeError(f"{node.type} is given where {wanted} is needed")
    return result


def port(side: Literal["input", "output"], name: str, is_dynamic: bool = False) -> tree.PortRef:
    described = Type("port", ports=frozenset({(side, name)}))
    return tree.PortRef(tuple_of(described) if is_dynamic else described, side, name)


def shape_of(owner: Node) -> Node:
    """`owner.shape`, or for a dynamic port `tuple(each.shape for each in owner)`."""
    if owner.type.element:
        return generator("each", owner, shape_of)
    return tree.Field(INTS, converted(owner, PORT), "shape")


def _operation(function: str, result: Type, *operands: tuple[Node | int, Type]) -> Node:
    return tree.Operation(result, function, tuple(converted(*operand) for operand in operands))


def add(left: Node | int, right: Node | int) -> Node:
    """`left + right`, of ints."""
    if isinstance(left, tree.Const) and isinstance(right, int) and int(left.value) + right <= INT_MAX:
        return constant(int(left.value) + right)
    return converted(right, INT) if left == constant(0) else _operation("add", INT, (left, INT), (right, INT))


def multiply(left: Node, right: Node) -> Node:
    """`left * right`, of ints."""
    return _operation("multiply", INT, (left, INT), (right, INT))


def extreme(function: Literal["min", "max"], *numbers: Node | int) -> Node:
    """`min(a, b)` or `max(a, b)`, of ints."""
    return _operation(function, INT, (tree.TupleOf(INTS, tuple(converted(each, INT) for each in numbers)), INTS))


def wrap(axis: Node | int, rank: Node | int) -> Node:
    return _operation("wrap", INT, (axis, INT), (rank, INT))


def length(items: Node) -> Node:
    return _operation("len", INT, (items, tuple_of(items.type.item)))


def product(items: Node) -> Node:
    return _operation("prod", INT, (items, INTS))


def axes_of(shape: Node) -> Node:
    """`range(len(shape))`."""
    return _operation("range", INTS, (0, INT), (length(shape), INT), (1, INT))


def items_of(*items: Node) -> Node:
    """`(a, b)`. Without items it is a scalar's shape."""
    item = items[0].type if items else INT
    return tree.TupleOf(tuple_of(item), tuple(converted(each, item) for each in items))


def as_tuple(items: Node) -> Node:
    """A tuple as it is, and anything else as `(items,)`."""
    return items if items.type.element else items_of(items)


def index(items: Node, at: Node | int) -> Node:
    return _operation("index", items.type.item, (items, items.type), (at, INT))


def sliced(items: Node, start: Node | int = 0, stop: Node | int = INT_MAX, step: int = 1) -> Node:
    """`items[start:stop:step]`. The extreme integers stand for the two ends."""
    return _operation("slice", items.type, (items, items.type), (start, INT), (stop, INT), (step, INT))


def backwards(items: Node) -> Node:
    """`items[::-1]`."""
    return sliced(items, INT_MAX, INT_MIN, -1)


def concat(*tuples: Node) -> Node:
    """`a + b`, of tuples."""
    return reduce(lambda left, right: _operation("concat", left.type, (left, left.type), (right, left.type)), tuples)


def broadcast(*shapes: Node) -> Node:
    return _operation("broadcast", INTS, (items_of(*shapes), tuple_of(INTS)))


def reduced(shape: Node, axes: Node, keep_dims: Node) -> Node:
    """`reduce(shape, axes, keep_dims)`, with one axis or a tuple of them."""
    return _operation("reduce", INTS, (shape, INTS), (as_tuple(axes), INTS), (keep_dims, BOOL))


def without(items: Node, unwanted: int) -> Node:
    """`tuple(item for item in items if item != unwanted)`."""
    item = tree.ItemRef(INT, "item")
    return tree.Generator(INTS, "item", items, negated(equal(item, constant(unwanted))), item)


def on_shapes(function: Literal["cut", "reshaped", "expanded", "joined"], *operands: Node) -> Node:
    """One of the functions in `rules.moves`."""
    return tree.Operation(INTS, function, operands)


def bounded(shape: Node, max_shape: Node) -> Node:
    return tree.Operation(shape.type, "bounded", (shape, max_shape))


def equal(left: Node, right: Node) -> Node:
    return _operation("equal", BOOL, (left, left.type), (right, left.type))


def among(item: Node, items: Node) -> Node:
    """`item in items`."""
    return _operation("in", BOOL, (item, item.type), (items, tuple_of(item.type)))


def negated(condition: Node) -> Node:
    return _operation("not", BOOL, (condition, BOOL))


def conjunction(conditions: Sequence[Node]) -> Node:
    """`a and b`, of one condition or more."""
    operands = tuple(converted(condition, BOOL) for condition in conditions)
    return tree.Logic(BOOL, "and", operands) if operands[1:] else operands[0]


def conditional(condition: Node, then: Node, otherwise: Node | int) -> Node:
    """`then if condition else otherwise`."""
    return tree.If(then.type, converted(condition, BOOL), then, converted(otherwise, then.type))


def generator(variable: str, source: Node, element: Callable[[Node], Node]) -> Node:
    """`tuple(element(variable) for variable in source)`."""
    body = element(tree.ItemRef(source.type.item, variable))
    return tree.Generator(tuple_of(body.type), variable, source, None, body)


def for_all(variable: str, source: Node, test: Callable[[Node], Node]) -> Node:
    """`all(test(variable) for variable in source)`."""
    holds = converted(test(tree.ItemRef(source.type.item, variable)), BOOL)
    return tree.Quantifier(BOOL, "and", variable, source, holds)


def within_choices(value: Node, choices: Sequence[Any]) -> Node:
    """`value in choices`, or for a list that each of its items is."""
    if value.type.nesting == int(isinstance(choices[0], tuple)):
        return among(value, constant(choices, tuple_of(value.type)))
    return for_all("item", value, lambda item: within_choices(item, choices))
