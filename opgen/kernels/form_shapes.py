"""The shapes of values in their forms, and which of them are sure to broadcast into others without changing them."""

from collections.abc import Iterator
from typing import Any

from opgen.kernels.facts import KnownDims, conjuncts, shape_if_given
from opgen.kernels.forms import Joined, Moved, Reduced
from opgen.kernels.reading import FormReader
from opgen.kernels.shapes import Shape, Shapes, dims_of, joined
from opgen.rules import build, tree
from opgen.rules.limits import INT_MAX
from opgen.rules.tree import Node, resolved
from opgen.rules.types import BOOL, INTS
from opgen.spec.model import Operator

_KEEP, _DROP = build.constant(True, BOOL), build.constant(False, BOOL)
_ONE = build.constant(1)


def _arguments(term: Node, function: str) -> tuple[Node, ...] | None:
    is_call = isinstance(term, tree.Operation) and term.function == function
    return tuple(map(resolved, term.children())) if is_call else None


def _items(term: Node) -> tuple[Node, ...] | None:
    """The dims of a shape that spells them out, as a reshape's may."""
    listed = (_arguments(term, "reshaped") or (term,))[-1]
    return tuple(map(resolved, listed.items)) if isinstance(listed, tree.TupleOf) else None


def _literals(axes: Node) -> list[int]:
    """Empty unless all of them are."""
    items = _items(axes) or ()
    numbers = [int(item.value) for item in items if isinstance(item, tree.Const)]
    return numbers if len(numbers) == len(items) else []


def _has_items(term: Node, items: tuple[Node, ...]) -> bool:
    """Whether each of these last dims is 1 or the term's own. A literal -1 is another size in each reshape."""
    own = _items(term) or ()
    pairs = zip(reversed(items), reversed(own), strict=False)
    return len(own) >= len(items) and all(item == _ONE or item == other != build.constant(-1) for item, other in pairs)


class FormShapes(Shapes):
    """`x * gamma` has the shape of `x` here, where a check says that `gamma.shape == x.shape[-1:]`."""

    def __init__(self, op: Operator) -> None:
        super().__init__(op)
        self._op, self._known = op, KnownDims(op)
        self._names: dict[Node, Node] = {}
        self._broadcasts: dict[frozenset[Node], Node] = {}
        self.form = FormReader(self).form

    def dims(self, shape: Shape) -> Node:
        """The rule for a shape. One that takes work is a let, so that the rules built on it stay small."""
        if frozenset(shape) not in self._broadcasts:
            self._broadcasts[frozenset(shape)] = self._named(dims_of(tuple(map(self._named, shape))))
        return self._broadcasts[frozenset(shape)]

    def dims_of_value(self, node: Node) -> Node:
        return self.dims(self.of_value(node))

    def canonical(self, rule: Node) -> Node:
        return self.dims(self.of_rule(rule))

    def union(self, *shapes: Shape) -> Shape:
        terms = list(joined(shapes))
        for term in list(terms):
            if self._is_within(term, others := tuple(each for each in terms if each != term), {}):
                terms = list(others)
        return tuple(terms)

    def axes(self, axes: Node, shape: Node, added: int = 0) -> Node:
        """As a tuple. Where the rank is certain, `1` and `-1` may be one axis, so literals count from the end."""
        listed = resolved(build.as_tuple(axes))
        if not isinstance(listed, tree.TupleOf):
            return axes
        items: list[Any] = [resolved(item) if isinstance(resolved(item), tree.Const) else item for item in listed.items]
        from_front = [item for item in items if isinstance(item, tree.Const) and int(item.value) >= 0]
        if from_front and (dims := self._known.of(shape)) is not None:
            rank = len(dims) + added * len(items)
            items = [
                build.constant(item.value - rank) if item in from_front and item.value < rank else item
                for item in items
            ]
        return build.items_of(*items)

    def is_last(self, axis: Node, shape: Node) -> bool:
        """Whether every call has the axis as the shape's last."""
        dims = _items(resolved(shape)) or self._known.of(shape) or ()
        return len(dims) == 1 or self.axes(axis, shape) == build.items_of(build.constant(-1))

    def reduced(self, shape: Node, axes: Node, keep_dims: Node = _KEEP) -> Node:
        inner = _arguments(resolved(shape), "reduce")
        if inner and inner[1:] == (resolved(axes), _KEEP):
            shape = self.canonical(inner[0])
        return self.canonical(build.reduced(shape, axes, keep_dims))

    def expanded(self, shape: Node, axes: Node) -> Node:
        for term in self._equals(resolved(shape)):
            inner = _arguments(term, "reduce")
            if inner and inner[1:] == (resolved(axes), _DROP):
                return self.reduced(self.canonical(inner[0]), axes)
        return self.canonical(build.on_shapes("expanded", shape, axes))

    def is_one_along(self, shape: Shape, axes: Node) -> bool:
        """Whether the dims on these axes are sure to be 1."""
        listed = resolved(axes)
        places, last = _literals(listed), build.items_of(build.constant(-1))
        for term in self._equals(shape[0]) if len(shape) == 1 else ():
            reduced, expanded, tail = (_arguments(term, each) for each in ("reduce", "expanded", "concat"))
            if (reduced and reduced[1:] == (listed, _KEEP)) or (expanded and expanded[1] == listed):
                return True
            if tail and listed == last and tail[1] == build.items_of(_ONE):
                return True
            items = _items(term) or ()
            if places and all(-len(items) <= place < len(items) and items[place] == _ONE for place in places):
                return True
        # Shapes broadcast from the end, so an axis that counts from the front may be another one in each.
        if len(shape) > 1 and places and max(places) < 0 and all(self.is_one_along((term,), axes) for term in shape):
            return True
        if not isinstance(listed, tree.TupleOf):
            return False
        dims = build.items_of(*(build.index(self.dims(shape), axis) for axis in listed.items))
        return self._known.of(dims) == (1,) * len(listed.items) or all(map(self._is_stated_one, _items(dims) or ()))

    def _is_stated_one(self, dim: Node) -> bool:
        return any(build.equal(dim, _ONE) in conjuncts(check.rule.tree) for check in self._op.checks)

    def _named(self, rule: Node) -> Node:
        if not isinstance(rule, tree.Operation | tree.If | tree.Generator):
            return rule
        if rule not in self._names:
            name = f"shape{len(self._names) + 1}"
            while name in self._op.lets or any(attr.name == name for attr in self._op.attrs):
                name += "_"
            self._names[rule] = tree.Let(INTS, name, rule)
        return self._names[rule]

    def _of_value(self, node: Node) -> Shape:
        match form := self.form(node):
            case Moved():
                return self.of_rule(form.move.shape)
            case Reduced():
                kept = self.of_rule(self.reduced(self.dims_of_value(form.operand), form.axes))
                return self.union(kept, self.of_value(form.indices) if form.indices else ())
            case Joined():
                pieces = build.items_of(*map(self.dims_of_value, form.pieces))
                return self.of_rule(build.on_shapes("joined", pieces, form.axis))
        return self.union(super()._of_value(form))

    def _of_input(self, name: str) -> Shape:
        return self.of_rule(shape_if_given(self._op, build.shape_of(build.port("input", name)), name))

    def _equals(self, term: Node) -> Iterator[Node]:
        yield term
        yield from (each for each in self._equal_to if self._representative(each) == term)

    def _is_within(self, term: Node, others: Shape, known: dict[Node, bool]) -> bool:
        if term not in known:
            # A check may lead back to the term.
            known[term] = False
            known[term] = term in others or self._has_form_within(term, others, known)
        return known[term]

    def _has_form_within(self, term: Node, others: Shape, known: dict[Node, bool]) -> bool:
        def all_within(rule: Node) -> bool:
            return all(self._is_within(each, others, known) for each in self.of_rule(rule))

        for each in self._equals(term):
            sliced, reduced, items = _arguments(each, "slice"), _arguments(each, "reduce"), _items(each)
            if sliced and sliced[2:] == (build.constant(INT_MAX), _ONE) and all_within(sliced[0]):
                return True
            if reduced and reduced[2] == _KEEP and all_within(reduced[0]):
                return True
            if isinstance(each, tree.If) and all_within(each.then) and all_within(each.otherwise):
                return True
            if items is not None and (not items or any(_has_items(other, items) for other in others)):
                return True
        return False
