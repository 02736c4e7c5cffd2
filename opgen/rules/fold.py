"""Simplifies a tree into which arguments were substituted: computes what is constant, and drops the branches not taken.

A let's tree is taken to be folded already. The result means the same in every call that the tree does not refuse.
"""

from dataclasses import dataclass, replace
from typing import Any, Literal

from opgen.rules import build, tree
from opgen.rules.errors import EvaluationError
from opgen.rules.evaluate import Evaluator
from opgen.rules.substitute import free_names, mapped, substitute
from opgen.rules.tree import Node, resolved
from opgen.rules.types import BOOL, INT, PORT, TENSOR, Type, tuple_of

_MOST_ITEMS = 64
"""A longer tuple is left to the rule that computes it."""

TRUE, FALSE = tree.Const(BOOL, True), tree.Const(BOOL, False)


@dataclass(frozen=True)
class Lacking(Node):
    """Stands for something that cannot be known. It is an error unless folding removes it."""

    reason: str
    hint: str


@dataclass(frozen=True)
class Operand(Node):
    """An argument of a call, put in the place of the callee's port.

    It has a tree for each thing that a rule can read of a port. Folding replaces each read by that tree, so no operand
    is left.
    """

    data: Node
    shape: Node
    dtype: Node
    format: Node
    value: Node


def is_literal(node: Node) -> bool:
    return isinstance(node, tree.Const) or (isinstance(node, tree.TupleOf) and all(map(is_literal, node.items)))


def literal_value(node: Node) -> Any:
    """The Python value of a node for which `is_literal` holds."""
    return Evaluator({}, {}).evaluate(node, {})


def fold(node: Node) -> Node:
    match node:
        case tree.Let():
            meaning = resolved(node)
            return meaning if is_literal(meaning) or meaning.type.innermost == PORT else node
        case tree.If():
            condition = fold(node.condition)
            if isinstance(condition, tree.Const):
                return fold(node.then if condition.value else node.otherwise)
            then, otherwise = fold(node.then), fold(node.otherwise)
            return then if then == otherwise else tree.If(node.type, condition, then, otherwise)
        case tree.Logic():
            return _logic(node)
        case tree.Generator() | tree.Quantifier() if node.source.type.innermost == PORT:
            return _over_ports(node, fold(node.source))
        case tree.Field():
            return _read(fold(node.port), node.name)
        case tree.Data():
            return _read(fold(node.port), "data")
    return _computed(_with_folded_operands(node))


def _with_folded_operands(node: Node) -> Node:
    return replace(node, **{name: mapped(value, fold) for name, value in vars(node).items()})


def _logic(node: tree.Logic) -> Node:
    decisive, neutral = (TRUE, FALSE) if node.operator == "or" else (FALSE, TRUE)
    operands = []
    for operand in map(fold, node.operands):
        if operand == decisive:
            return decisive
        operands += [] if operand == neutral else [operand]
    return tree.Logic(BOOL, node.operator, tuple(operands)) if operands[1:] else next(iter(operands), neutral)


def _computed(node: Node) -> Node:
    if not isinstance(node, tree.Operation | tree.Generator | tree.Quantifier):
        return node
    if node.type.innermost not in (PORT, TENSOR) and _is_closed(node):
        try:
            value = literal_value(node)
        except EvaluationError:
            return node
        return node if isinstance(value, tuple) and len(value) > _MOST_ITEMS else build.constant(value, node.type)
    return _on_tuples(node) if isinstance(node, tree.Operation) else node


def _is_closed(node: Node) -> bool:
    return not free_names(node) and not any(
        isinstance(each, tree.Unknown | Lacking | Operand) for each in tree.walk(node)
    )


def _on_tuples(node: tree.Operation) -> Node:
    """A tuple whose items are spelt out can be counted, cut and joined, whatever those items are."""
    first, *others = map(resolved, node.args)
    if node.function == "len" and isinstance(first, tree.Field) and first.name == "shape":
        return replace(first, type=INT, name="rank", text="")
    if node.function == "concat" and any(each == tree.TupleOf(node.type, ()) for each in (first, *others)):
        return node.args[first == tree.TupleOf(node.type, ())]
    match node.function, first, others:
        case "len", tree.TupleOf(items=items), _:
            return build.constant(len(items))
        case "len", _, _ if first.type.item == PORT and _is_spelt_out(first):
            return build.length(_read(first, "rank"))
        case "index", tree.TupleOf(items=items), [tree.Const(value=int(place))] if -len(items) <= place < len(items):
            return items[place]
        case "slice", tree.TupleOf(items=items), bounds if all(map(is_literal, bounds)) and literal_value(bounds[2]):
            return tree.TupleOf(node.type, items[slice(*map(literal_value, bounds))])
        case "concat", tree.TupleOf(items=items), [tree.TupleOf(items=more)]:
            return tree.TupleOf(node.type, items + more)
        case "repeat", tree.TupleOf(items=items), [tree.Const(value=int(count))] if len(items) * count <= _MOST_ITEMS:
            return tree.TupleOf(node.type, items * count)
        case "broadcast", tree.TupleOf(), _:
            return _broadcast(_terms(node))
    return node


def _terms(shape: Node) -> list[Node]:
    """The shapes whose broadcast this shape is, with nested broadcasts flattened. Any other shape is its one term."""
    match resolved(shape):
        case tree.Operation(function="broadcast", args=(tree.TupleOf(items=items),)):
            return list(dict.fromkeys(term for item in items for term in _terms(item)))
        case tree.TupleOf(items=()):
            return []
    return [shape]


def _broadcast(terms: list[Node]) -> Node:
    """The broadcast of some shapes, without those that cannot change it.

    Such a one is a reduction, with its dims kept, of a shape that is among the others.
    """

    def adds_nothing(term: Node) -> bool:
        match resolved(term):
            case tree.Operation(function="reduce", args=(whole, _, tree.Const(value=True))):
                return all(each in terms or adds_nothing(each) for each in _terms(whole))
        return False

    kept = [term for term in terms if not adds_nothing(term)]
    return build.broadcast(*kept) if kept[1:] else next(iter(kept), build.items_of())


def _is_spelt_out(ports: Node) -> bool:
    """Whether the ports come from operands or a list, and not only from a dynamic port."""
    listed = (each for each in tree.own_nodes(ports) if each.type.innermost == PORT)
    return any(isinstance(each, Operand | tree.TupleOf) for each in listed)


def _over_ports(loop: tree.Generator | tree.Quantifier, source: Node) -> Node:
    """Folds a generator, `all` or `any` that runs over ports.

    A loop's variable cannot stand for an `Operand`. So a loop over operands is unrolled or, failing that, runs over
    their indices.
    """
    if not _is_spelt_out(source):
        return _with_folded_operands(loop)
    variable = tree.ItemRef(source.type.item, loop.variable)
    if isinstance(source, tree.TupleOf):
        if isinstance(loop, tree.Quantifier):
            tests = tuple(substitute(loop.test, {variable: item}) for item in source.items)
            return fold(tree.Logic(BOOL, loop.operator, tests))
        if loop.condition is None:
            return fold(
                tree.TupleOf(loop.type, tuple(substitute(loop.element, {variable: each}) for each in source.items))
            )
    place: dict[Node, Node] = {
        variable: tree.Operation(variable.type, "index", (source, tree.ItemRef(INT, loop.variable)))
    }
    body = {name: mapped(value, lambda part: substitute(part, place)) for name, value in vars(loop).items()}
    return fold(type(loop)(**{**body, "source": build.axes_of(_read(source, "rank")), "text": ""}))


def _read(port: Node, name: tree.FieldName | Literal["data"]) -> Node:
    """A field or the data of a port, or a tuple of those for a tuple of ports."""
    wanted = _in_place_of_ports(port.type, TENSOR if name == "data" else tree.FIELD_TYPES[name])
    match port:
        case Operand() if name in ("rank", "size"):
            shape = resolved(port.shape)
            if isinstance(shape, tree.Field) and shape.name == "shape":
                return _read(shape.port, name)
            return _computed((build.length if name == "rank" else build.product)(port.shape))
        case Operand():
            found: Node = getattr(port, name)
            return found
        case tree.TupleOf():
            return tree.TupleOf(wanted, tuple(_read(item, name) for item in port.items))
        case tree.Generator() if _is_spelt_out(port):
            return replace(port, type=wanted, element=_read(port.element, name))
        case tree.Operation() if _is_spelt_out(port):
            args = tuple(_read(arg, name) if arg.type.innermost == PORT else arg for arg in port.args)
            return tree.Operation(wanted, port.function, args)
    if port.type.element:
        return build.generator("each", port, lambda each: _read(each, name))
    return tree.Data(TENSOR, port) if name == "data" else tree.Field(wanted, port, name)


def _in_place_of_ports(ports: Type, item: Type) -> Type:
    return tuple_of(_in_place_of_ports(ports.element, item)) if ports.element else item
