"""Gives each form of a value its shape, as a rule, and proves what it can about those shapes.

Above all it proves that one shape broadcasts into another without changing it, so that both can share a loop. A *term*
is one of the rules whose broadcast a `Shape` is. A proof must hold for every call, but need not find every case: where
it fails, the kernel only takes more loops.
"""

from collections.abc import Iterator
from typing import Any

from opgen.kernels.facts import KnownDims, conjuncts, shape_if_given
from opgen.kernels.forms import DROP_DIMS, KEEP_DIMS, Joined, Moved, Reduced
from opgen.kernels.reading import FormReader
from opgen.kernels.shapes import Shape, Shapes, dims_of, joined
from opgen.rules import build, tree
from opgen.rules.limits import INT_MAX
from opgen.rules.tree import Node, resolved
from opgen.rules.types import INTS
from opgen.spec.model import Operator

_ONE = build.constant(1)


def _arguments(term: Node, function: str) -> tuple[Node, ...] | None:
    """The arguments of the term if it is a call of that function, or else None."""
    is_call = isinstance(term, tree.Operation) and term.function == function
    return tuple(map(resolved, term.children())) if is_call else None


def _items(term: Node) -> tuple[Node, ...] | None:
    """The dims of a shape that spells them out, as a reshape's may."""
    listed = (_arguments(term, "reshaped") or (term,))[-1]
    return tuple(map(resolved, listed.items)) if isinstance(listed, tree.TupleOf) else None


def _literals(axes: Node) -> list[int]:
    """The axes as numbers. Empty unless all of them are literals."""
    items = _items(axes) or ()
    numbers = [int(item.value) for item in items if isinstance(item, tree.Const)]
    return numbers if len(numbers) == len(items) else []


def _has_items(term: Node, items: tuple[Node, ...]) -> bool:
    """Whether a shape with these dims broadcasts into the term: each is 1, or the term's dim at that place.

    A literal -1 never matches, since it stands for another size in each reshape.
    """
    own = _items(term) or ()
    pairs = zip(reversed(items), reversed(own), strict=False)
    return len(own) >= len(items) and all(item == _ONE or item == other != build.constant(-1) for item, other in pairs)


class FormShapes(Shapes):
    """Shapes in which a term is dropped where it is sure to broadcast into the others.

    If a check says that `gamma.shape == x.shape[-1:]`, then `x * gamma` simply has the shape of `x`.
    """

    def __init__(self, op: Operator) -> None:
        super().__init__(op)
        self._op, self._known = op, KnownDims(op)
        self._names: dict[Node, Node] = {}
        self._broadcasts: dict[frozenset[Node], Node] = {}
        self.form = FormReader(self).form

    def dims(self, shape: Shape) -> Node:
        """One rule for the whole shape. A rule that takes work becomes a let, so that those built on it stay small."""
        if frozenset(shape) not in self._broadcasts:
            self._broadcasts[frozenset(shape)] = self._named(dims_of(tuple(map(self._named, shape))))
        return self._broadcasts[frozenset(shape)]

    def dims_of_value(self, node: Node) -> Node:
        return self.dims(self.of_value(node))

    def canonical(self, rule: Node) -> Node:
        """The one rule that stands for this one and for all that the checks declare equal to it."""
        return self.dims(self.of_rule(rule))

    def union(self, *shapes: Shape) -> Shape:
        """The broadcast of the shapes, without the terms that are sure to make no difference to it."""
        terms = list(joined(shapes))
        for term in list(terms):
            if self._is_within(term, others := tuple(each for each in terms if each != term), {}):
                terms = list(others)
        return tuple(terms)

    def axes(self, axes: Node, shape: Node, added: int = 0) -> Node:
        """The axes as a tuple, in a form in which equal axes compare equal.

        Where the rank is certain, literals are made to count from the end: at rank 2, `1` becomes `-1`. With `added` at
        1 they are new axes, as in `expand_dims`, and so count in a rank that is higher by their number.
        """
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

    def reduced(self, shape: Node, axes: Node, keep_dims: Node = KEEP_DIMS) -> Node:
        inner = _arguments(resolved(shape), "reduce")
        if inner and inner[1:] == (resolved(axes), KEEP_DIMS):
            shape = self.canonical(inner[0])
        return self.canonical(build.reduced(shape, axes, keep_dims))

    def expanded(self, shape: Node, axes: Node) -> Node:
        for term in self._equals(resolved(shape)):
            inner = _arguments(term, "reduce")
            if inner and inner[1:] == (resolved(axes), DROP_DIMS):
                return self.reduced(self.canonical(inner[0]), axes)
        return self.canonical(build.on_shapes("expanded", shape, axes))

    def is_one_along(self, shape: Shape, axes: Node) -> bool:
        """Whether the dims on these axes are sure to be 1."""
        listed = resolved(axes)
        places, last = _literals(listed), build.items_of(build.constant(-1))
        for term in self._equals(shape[0]) if len(shape) == 1 else ():
            reduced, expanded, tail = (_arguments(term, each) for each in ("reduce", "expanded", "concat"))
            if (reduced and reduced[1:] == (listed, KEEP_DIMS)) or (expanded and expanded[1] == listed):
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
        """The term, and those that the checks declare equal to it."""
        yield term
        yield from (each for each in self._equal_to if self._representative(each) == term)

    def _is_within(self, term: Node, others: Shape, known: dict[Node, bool]) -> bool:
        """Whether the term is sure to broadcast into `others` without changing them. `known` keeps the answers."""
        if term not in known:
            # A check may lead back to the term.
            known[term] = False
            known[term] = term in others or self._has_form_within(term, others, known)
        return known[term]

    def _has_form_within(self, term: Node, others: Shape, known: dict[Node, bool]) -> bool:
        """Whether the term is made from shapes that are within `others`, in a way that keeps it so.

        That holds for their last dims, for a reduction that keeps its axes, and for a choice between two of them.
        """

        def all_within(rule: Node) -> bool:
            return all(self._is_within(each, others, known) for each in self.of_rule(rule))

        for each in self._equals(term):
            sliced, reduced, items = _arguments(each, "slice"), _arguments(each, "reduce"), _items(each)
            if sliced and sliced[2:] == (build.constant(INT_MAX), _ONE) and all_within(sliced[0]):
                return True
            if reduced and reduced[2] == KEEP_DIMS and all_within(reduced[0]):
                return True
            if isinstance(each, tree.If) and all_within(each.then) and all_within(each.otherwise):
                return True
            if items is not None and (not items or any(_has_items(other, items) for other in others)):
                return True
        return False
