"""The implicit conversions between types. Each one becomes a node, so that back ends never convert by themselves."""

from collections.abc import Sequence
from dataclasses import replace

from opgen.rules import tree
from opgen.rules.tree import Node
from opgen.rules.types import BOOL, DTYPE, FLOAT, FORMAT, INT, INTS, NUMBERS, PORT, TENSOR, Type, tuple_of

_ITEM = "item"
_ENUM_CONVERSIONS = {(INT, DTYPE): "int_to_dtype", (DTYPE, INT): "dtype_to_int", (FORMAT, INT): "format_to_int"}


def convert(node: Node, wanted: Type, enums: bool = False) -> Node | None:
    """The node as a `wanted`, or None. With `enums`, dtypes and formats also stand for their integers and back."""
    if node.type == wanted:
        return node
    if wanted == TENSOR:
        return _as_tensor(node)
    if wanted.element is not None:
        return _convert_tuple(node, wanted, enums)
    if enums and (node.type, wanted) in _ENUM_CONVERSIONS:
        return tree.Operation(wanted, _ENUM_CONVERSIONS[node.type, wanted], (node,))
    if node.type == BOOL and wanted in (INT, FLOAT):
        return convert(tree.Operation(INT, "bool_to_int", (node,)), wanted)
    if node.type == INT and wanted == FLOAT:
        if isinstance(node, tree.Const):
            return tree.Const(FLOAT, float(node.value))
        return tree.Operation(FLOAT, "int_to_float", (node,))
    return None


def _as_tensor(node: Node) -> Node | None:
    if node.type == PORT and all(side == "input" for side, _ in node.type.ports):
        return tree.Data(TENSOR, node)
    return node if node.type.innermost in NUMBERS else None


def _convert_tuple(node: Node, wanted: Type, enums: bool) -> Node | None:
    if isinstance(node, tree.Unknown):
        return tree.Unknown(wanted) if wanted.innermost == INT else None
    if isinstance(node, tree.TupleOf):
        items = convert_all(node.items, wanted.item, enums)
        return None if items is None else tree.TupleOf(wanted, items)
    if node.type.element is None:
        return None
    if not isinstance(node, tree.Generator):
        node = tree.Generator(node.type, _ITEM, node, None, tree.ItemRef(node.type.element, _ITEM))
    element = convert(node.element, wanted.item, enums)
    return element and replace(node, type=wanted, element=element)


def convert_all(nodes: Sequence[Node], wanted: Type, enums: bool = False) -> tuple[Node, ...] | None:
    converted = [convert(node, wanted, enums) for node in nodes]
    found = tuple(node for node in converted if node is not None)
    return found if len(found) == len(nodes) else None


def unify(nodes: Sequence[Node]) -> tuple[Type, tuple[Node, ...]] | None:
    """The one type that all the nodes can take, and the nodes as that type."""
    types = [node.type for node in nodes if not _is_flexible(node)] or [node.type for node in nodes]
    candidates = [_with_all_ports(candidate, types) for candidate in types]
    if any(candidate.innermost in (PORT, TENSOR) for candidate in types):
        candidates.append(as_data(min(types, key=lambda candidate: candidate.nesting)))
    # Many operators keep a dtype in an int attr.
    enums = any(may_hold_enum(node) for node in nodes)
    for candidate in (*dict.fromkeys(candidates), INTS):
        converted = convert_all(nodes, candidate, enums and candidate.innermost == INT)
        if converted is not None:
            return candidate, converted
    return None


def may_hold_enum(node: Node) -> bool:
    """Whether it is an int attr or an item of one, which may be GE's number for a dtype or a format."""
    if isinstance(node, tree.Let):
        return may_hold_enum(node.tree)
    if isinstance(node, tree.Operation) and node.function == "index":
        return may_hold_enum(node.args[0])
    return isinstance(node, tree.AttrRef) and node.type.innermost == INT


def _is_flexible(node: Node) -> bool:
    """`()` and `unknown` take their type from their neighbours."""
    return isinstance(node, tree.Unknown) or (isinstance(node, tree.TupleOf) and not node.items)


def _with_all_ports(candidate: Type, types: Sequence[Type]) -> Type:
    if candidate.element is not None:
        return tuple_of(_with_all_ports(candidate.element, types))
    if candidate != PORT:
        return candidate
    return replace(candidate, ports=frozenset().union(*(other.innermost.ports for other in types)))


def as_data(described: Type) -> Type:
    """The type with tensors in place of its innermost items."""
    return TENSOR if described.element is None else tuple_of(as_data(described.element))
