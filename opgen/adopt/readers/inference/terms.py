"""Builds the rule trees that C++ expressions amount to, in a form in which equal values mostly have equal trees."""

from collections.abc import Iterable, Sequence
from typing import Literal

from opgen.rules import build, tree
from opgen.rules.substitute import substitute
from opgen.rules.tree import Node
from opgen.rules.types import BOOL, FLOAT, INT, tuple_of

TRUE, FALSE = build.constant(True, BOOL), build.constant(False, BOOL)
ZERO, ONE = build.constant(0), build.constant(1)
PLACE = tree.ItemRef(INT, "i")
"""The counter of a loop, and the place of an item in a tuple."""

_OPPOSITES = {"equal": "not_equal", "less": "greater_equal", "greater": "less_equal"}
_OPPOSITES |= {second: first for first, second in _OPPOSITES.items()}


def number(node: Node) -> int | None:
    return int(node.value) if isinstance(node, tree.Const) and node.type == INT else None


def operands(node: Node, *functions: str) -> tuple[Node, ...]:
    """Empty unless the node is one of these operations."""
    return node.args if isinstance(node, tree.Operation) and node.function in functions else ()


def mentions(node: Node, part: Node) -> bool:
    return any(each == part for each in tree.walk(node))


def linear(node: Node) -> dict[Node, int]:
    """An integer as a sum: the factor of each term. The constant is the factor of `ONE`."""
    if (value := number(node)) is not None:
        return {ONE: value} if value else {}
    if isinstance(node, tree.Operation) and node.function in ("add", "subtract"):
        total = linear(node.args[0])
        for term, factor in linear(node.args[1]).items():
            total[term] = total.get(term, 0) + (factor if node.function == "add" else -factor)
        return {term: factor for term, factor in total.items() if factor}
    if (pair := operands(node, "multiply")) and (scale := number(pair[1])) is not None:
        return {term: factor * scale for term, factor in linear(pair[0]).items() if scale}
    return {node: 1}


def arithmetic(function: str, left: Node, right: Node) -> Node:
    """Sums are sorted and their constants are folded."""
    if function == "multiply" and number(left) is not None:
        left, right = right, left
    terms = linear(tree.Operation(INT, function, (left, right)))
    total = None
    for term, factor in sorted(terms.items(), key=lambda item: (item[1] < 0, item[0] == ONE)):
        size = build.constant(factor if total is None else abs(factor))
        part = size if term == ONE else term if size == ONE else tree.Operation(INT, "multiply", (term, size))
        total = part if total is None else tree.Operation(INT, "add" if factor > 0 else "subtract", (total, part))
    return total or ZERO


def plus(left: Node, right: Node) -> Node:
    return arithmetic("add", left, right)


def minus(left: Node, right: Node) -> Node:
    return arithmetic("subtract", left, right)


def comparison(function: str, left: Node, right: Node) -> Node:
    return tree.Operation(BOOL, function, (left, right))


def negation(node: Node) -> Node:
    match node:
        case tree.Const():
            return FALSE if node.value else TRUE
        case tree.Operation(function="not"):
            return node.args[0]
        # A float may be NaN, which is neither below a number nor above it.
        case tree.Operation() if node.function in (
            _OPPOSITES if node.args[0].type != FLOAT else ("equal", "not_equal")
        ):
            return comparison(_OPPOSITES[node.function], *node.args)
        case tree.Logic():
            return logic("or" if node.operator == "and" else "and", map(negation, node.operands))
        case tree.Quantifier():
            other: Literal["and", "or"] = "or" if node.operator == "and" else "and"
            return tree.Quantifier(BOOL, other, node.variable, node.source, negation(node.test))
    return build.negated(node)


def parts_of(operator: str, node: Node) -> tuple[Node, ...]:
    return node.operands if isinstance(node, tree.Logic) and node.operator == operator else (node,)


def logic(operator: Literal["and", "or"], conditions: Iterable[Node]) -> Node:
    neutral, deciding = (TRUE, FALSE) if operator == "and" else (FALSE, TRUE)
    parts = list(dict.fromkeys(part for each in conditions for part in parts_of(operator, each) if part != neutral))
    if deciding in parts:
        return deciding
    return tree.Logic(BOOL, operator, tuple(parts)) if parts[1:] else next(iter(parts), neutral)


def with_memberships(node: Node) -> Node:
    """`a == 1 or a == 2` as `a in (1, 2)`."""
    if not isinstance(node, tree.Logic):
        return node
    pairs = [operands(each, "equal") for each in node.operands]
    is_list = all(pair and pair[0] == pairs[0][0] and isinstance(pair[1], tree.Const) for pair in pairs)
    if node.operator == "or" and is_list:
        choices = tuple(pair[1] for pair in pairs)
        return comparison("in", pairs[0][0], tree.TupleOf(tuple_of(choices[0].type), choices))
    return logic(node.operator, map(with_memberships, node.operands))


def choice(condition: Node, then: Node, otherwise: Node) -> Node:
    if then == otherwise:
        return then
    if isinstance(then, tree.If) and then.otherwise == otherwise:
        return choice(logic("and", (condition, then.condition)), then.then, otherwise)
    if isinstance(otherwise, tree.If) and otherwise.then == then:
        return choice(logic("or", (condition, otherwise.condition)), then, otherwise.otherwise)
    return tree.If(then.type, condition, then, otherwise)


def length(items: Node) -> Node:
    if isinstance(items, tree.TupleOf):
        return build.constant(len(items.items))
    if isinstance(items, tree.Field):
        return tree.Field(INT, items.port, "rank")
    return build.length(items)


def item(items: Node, index: Node) -> Node:
    at = number(index)
    if isinstance(items, tree.TupleOf) and at is not None and 0 <= at < len(items.items):
        return items.items[at]
    from_end = number(minus(index, length(items)))
    is_from_end = at is None and from_end is not None and from_end < 0
    return tree.Operation(items.type.item, "index", (items, build.constant(from_end) if is_from_end else index))


def at_place(node: Node, place: Node) -> Node:
    """What an expression over `PLACE` is at one place."""
    if pair := operands(node, "index"):
        index = plus(substitute(pair[1], {PLACE: place}), ZERO)
        return item(substitute(pair[0], {PLACE: place}), index)
    return substitute(node, {PLACE: place})


def places(start: Node, stop: Node) -> Node:
    return tree.Operation(tuple_of(INT), "range", (start, stop, ONE))


def over(element: Node, start: Node, stop: Node) -> tuple[str, Node, Node]:
    """A generator's variable, source and element. It visits a tuple's items where it reads nothing but those."""
    for node in tree.walk(element):
        pair = operands(node, "index")
        if pair and pair[1] == PLACE and (start, stop) == (ZERO, length(pair[0])):
            each = tree.ItemRef(node.type, "each")
            if not mentions(direct := substitute(element, {node: each}), PLACE):
                return each.name, pair[0], direct
    return PLACE.name, places(start, stop), element


def span(element: Node, start: Node, stop: Node, most: Node | None = None) -> Node:
    """The tuple of `element` at each place from `start` up to `stop`: a slice, where it is one.

    `most` is known to be at least `stop`, which is then known to be at least `start`.
    """
    if minus(stop, start) == ONE:
        return tuple_node([at_place(element, start)])
    if (pair := operands(element, "index")) and not mentions(offset := minus(pair[1], PLACE), PLACE):
        source, size = pair[0], length(pair[0])
        first, last = plus(start, offset), number(minus(plus(stop, offset), size))
        if not mentions(source, PLACE) and last is not None and last <= 0 and (number(first) or 0) >= 0:
            if last:
                return build.sliced(source, first, last)
            return source if first == ZERO else build.sliced(source, first)
        if not mentions(source, PLACE) and offset == ZERO and most == size:
            return build.sliced(source, start, stop)
    variable, source, body = over(element, start, stop)
    return tree.Generator(tuple_of(element.type), variable, source, None, body)


def tuple_node(items: Sequence[Node]) -> Node:
    return tree.TupleOf(tuple_of(items[0].type if items else INT), tuple(items))


def joined(tuples: Sequence[Node]) -> Node:
    merged: list[Node] = []
    for each in tuples:
        if merged and isinstance(each, tree.TupleOf) and isinstance(last := merged[-1], tree.TupleOf):
            merged[-1] = tuple_node(last.items + each.items)
        else:
            merged.append(each)
    return build.concat(*merged) if merged else tuple_node([])


def fits(broadcast: Node) -> Node:
    """Whether shapes can be broadcast. Rules have no such function, so it must end as a check or not at all."""
    return tree.Operation(BOOL, "fits", (broadcast,)) if operands(broadcast, "broadcast") else TRUE


def either(condition: Node, then: Node, otherwise: Node) -> Node:
    """`then if condition else otherwise`, of conditions."""
    if then == otherwise:
        return then
    if TRUE in (then, otherwise):
        return logic("or", (condition, otherwise) if then == TRUE else (negation(condition), then))
    return logic("or", (logic("and", (condition, then)), logic("and", (negation(condition), otherwise))))
