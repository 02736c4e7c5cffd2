"""Replaces parts of a tree by other trees."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

from opgen.rules import tree
from opgen.rules.tree import Node
from opgen.rules.types import Type, tuple_of


def substitute(root: Node, replacements: Mapping[Node, Node]) -> Node:
    """The tree with each part that is a key of `replacements` replaced, all at once, by a tree of the same type.

    A generator's variable hides an outer one of its name, and is renamed where a replacement uses that name. A let
    in which something is replaced no longer is what its name says, so its new tree takes its place.
    """
    for old, new in replacements.items():
        if old.type != new.type:
            raise TypeError(f"{old.type} is replaced by {new.type}")
    return _Substitution(replacements).apply(root, replacements)


def free_names(node: Node) -> set[str]:
    """The names that the node uses, apart from the variables of its own generators."""
    match node:
        case tree.PortRef() | tree.AttrRef() | tree.Let() | tree.ItemRef() | tree.IsAbsent():
            return {node.name}
        case tree.Generator() | tree.Quantifier():
            source, *body = map(free_names, node.children())
            return source | (set().union(*body) - {node.variable})
    return set().union(*map(free_names, node.children()))


def mapped(value: Any, change: Callable[[Node], Node]) -> Any:
    """A field of a node, with the nodes in it changed. It is the same object if none of them has."""
    if not isinstance(value, tuple):
        return change(value) if isinstance(value, Node) else value
    items = tuple(mapped(item, change) for item in value)
    return value if all(new is old for new, old in zip(items, value, strict=True)) else items


class _Substitution:
    def __init__(self, replacements: Mapping[Node, Node]) -> None:
        self._outermost = replacements
        self._lets: dict[str, Node] = {}
        self._ports: dict[tuple[str, str], frozenset[tuple[str, str]]] = {
            (old.side, old.name): new.type.innermost.ports
            for old, new in replacements.items()
            if isinstance(old, tree.PortRef)
        }

    def apply(self, node: Node, replacements: Mapping[Node, Node]) -> Node:
        if node in replacements:
            return replacements[node]
        if isinstance(node, tree.Let):
            if node.name not in self._lets:
                meaning = self.apply(node.tree, self._outermost)
                self._lets[node.name] = node if meaning is node.tree else meaning
            return self._lets[node.name]
        fields = {**vars(node), "type": self._retyped(node.type)}
        inner = replacements
        if isinstance(node, tree.Generator | tree.Quantifier):
            fields["variable"], inner = self._inside(node, replacements)
        for name, value in fields.items():
            visible = replacements if name == "source" else inner
            fields[name] = mapped(value, lambda child: self.apply(child, visible))  # noqa: B023
        is_unchanged = all(value is getattr(node, name) for name, value in fields.items())
        return node if is_unchanged else type(node)(**{**fields, "text": ""})

    def _inside(
        self, loop: tree.Generator | tree.Quantifier, replacements: Mapping[Node, Node]
    ) -> tuple[str, Mapping[Node, Node]]:
        """The loop's variable, and the replacements in its body."""
        variable, item = loop.variable, loop.source.type.item
        bound = tree.ItemRef(item, variable)
        inner = {old: new for old, new in replacements.items() if bound not in tree.own_nodes(old)}
        brought_in = set().union(*map(free_names, inner.values()))
        if variable in brought_in:
            taken = brought_in.union(*map(free_names, loop.children()))
            variable = next(name for n in range(1, len(taken) + 2) if (name := f"{variable}{n}") not in taken)
            inner[bound] = tree.ItemRef(self._retyped(item), variable)
        return variable, inner

    def _retyped(self, old: Type) -> Type:
        """The type of a port lists the ports that it may stand for. This updates that list for the replaced ports."""
        if self._ports.keys().isdisjoint(old.innermost.ports):
            return old
        if old.element:
            return tuple_of(self._retyped(old.element))
        return replace(old, ports=frozenset().union(*(self._ports.get(port, {port}) for port in old.ports)))
