"""Rewrites one value so that a loop can compute it. This is called placing it.

A loop cannot slice or reshape what it has computed, but it can read a tensor through a view. So moves are pushed down
to the tensors: `(a + b)[1:]` becomes `a[1:] + b[1:]`. A reduction along the loop's own axes stays in the loop. Any
other part is *staged*: an earlier loop writes it to a temporary tensor, which this one reads.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import NamedTuple

from opgen.kernels.elements import MAX_OPERATIONS, Guards
from opgen.kernels.expr import Unsupported
from opgen.kernels.form_shapes import FormShapes
from opgen.kernels.forms import Joined, Move, Moved, Reduced
from opgen.kernels.loops import Level, Number, OfRows, Read, Temporary, View
from opgen.kernels.shapes import Shape, input_read_by, same, tensor_operands
from opgen.rules import build, tree
from opgen.rules.tree import Node, resolved
from opgen.rules.types import INT, TENSOR
from opgen.spec.model import Operator


class Space(NamedTuple):
    """What a loop runs over. Its frame is the broadcast of `shape` and `indices`."""

    shape: Shape
    axes: Node | None = None
    """The axes that it reduces."""
    indices: Shape = ()
    """The shape of the indices, where it picks one element of each row."""

    def is_like(self, other: "Space") -> bool:
        return same(self.shape, other.shape) and self.axes == other.axes and same(self.indices, other.indices)


class Place(NamedTuple):
    """How a part of a value is needed: at which level, under which conditions, and after which moves.

    The moves are those that lie between the part and the loop's frame. `shape` is the part's shape after them, and
    `indices` the view of the indices, if one of the moves is a `take`.
    """

    level: Level
    guards: Guards
    moves: tuple[Move, ...] = ()
    shape: Shape | None = None
    indices: View | None = None

    def after(self, move: Move, shape: Shape) -> "Place":
        """The place of the operand of `move`, whose result has `shape` and is needed in this place.

        Two moves need not be noted. One is a realign or a stretch that another of its kind follows. The other is a last
        stretch, since the loop broadcasts anyway.
        """
        is_implied = move.kind in ("realign", "stretch") and self.moves[:1] and self.moves[0].kind == move.kind
        is_left_to_loop = move.kind == "stretch" and not self.moves
        moves = self.moves if is_implied or is_left_to_loop else (move, *self.moves)
        return self._replace(moves=moves, shape=shape if self.shape is None and moves else self.shape)


def space_of(reduced: Reduced, shapes: FormShapes) -> Space:
    indices = shapes.of_value(reduced.indices) if reduced.indices else ()
    return Space(shapes.of_value(reduced.operand), resolved(reduced.axes), indices)


class SureParts:
    """Finds the parts of a value that every call computes, whichever branches it takes.

    It looks through element-wise calls, and through moves that only add or drop dims of 1.
    """

    def __init__(self, shapes: FormShapes) -> None:
        self._form = shapes.form
        self._found: dict[int, dict[int, Node]] = {}

    def of(self, node: Node) -> dict[int, Node]:
        """The parts, outermost first, by the ids of their forms.

        Two reads of one input are two parts, unless both come from one let.
        """
        form = self._form(node)
        if form.type != TENSOR:
            return {}
        if id(form) not in self._found:
            parts = {id(form): node}
            if isinstance(form, tree.If):
                parts |= self.shared(form)
            elif isinstance(form, Moved) and form.move.kind == "realign":
                parts |= self.of(form.operand)
            for operand in tensor_operands(form) if isinstance(form, tree.ValueCall) else ():
                parts |= self.of(operand)
            self._found[id(form)] = parts
        return self._found[id(form)]

    def shared(self, conditional: tree.If) -> dict[int, Node]:
        """The parts that both branches are sure to compute."""
        others = self.of(conditional.otherwise)
        inputs = {form for part in others.values() if isinstance(form := self._form(part), tree.Data)}
        own = self.of(conditional.then).items()
        return {
            key: part
            for key, part in own
            if key in others or (isinstance(self._form(part), tree.Data) and self._form(part) in inputs)
        }


class Placer:
    """Places values in one loop, which runs over `space` in the calls that meet `guards`.

    It calls `stage` for a part that the loop cannot compute, and gets the temporary that will hold it.
    """

    def __init__(
        self, op: Operator, shapes: FormShapes, space: Space, guards: Guards, stage: Callable[[Node, Guards], Temporary]
    ) -> None:
        self._op, self._shapes, self._space, self._guards, self._stage = op, shapes, space, guards, stage
        self._sure = SureParts(shapes)
        self._placed: dict[object, list[tuple[Guards, Node]]] = {}
        self.reads: dict[Read, None] = {}
        self.lets: dict[int, str] = {}
        """The names of placed values, by their ids."""

    def place(self, node: Node, place: Place) -> Node:
        """The value as a tree over the leaves of `loops`. A part that is needed twice in one way is placed once."""
        form = self._shapes.form(node)
        if form.type != TENSOR:
            return Number(node.type, node, place.guards)
        first = place.moves[0] if place.moves else None
        if first and first.kind in ("realign", "stretch") and first.shape == self._shapes.dims_of_value(form):
            place = place._replace(moves=place.moves[1:])
        key = (form if isinstance(form, tree.Data) else id(form), place.level, place.moves, place.indices)
        if len(self._placed) > MAX_OPERATIONS:
            raise Unsupported(f"it takes more than the limit of {MAX_OPERATIONS} operations")
        known = self._placed.setdefault(key, [])
        placed = next((each for guards, each in known if set(guards) <= set(place.guards)), None)
        if placed is None:
            known.append((place.guards, placed := self._placed_form(form, place)))
        if isinstance(node, tree.Let):
            self.lets.setdefault(id(placed), node.name)
        return placed

    def _placed_form(self, form: Node, place: Place) -> Node:
        match form:
            case tree.Data():
                return self._read(self._input(form), form, place)
            case tree.If():
                return self._conditional(form, self._of_operands(form, place))
            case tree.ValueCall():
                inner = self._of_operands(form, place)
                count = 1 if form.function == "astype" else len(form.args)
                return replace(form, args=(*(self.place(arg, inner) for arg in form.args[:count]), *form.args[count:]))
            case Moved():
                return self._moved(form, place)
            case Reduced() if self._is_own(form, place):
                return self._of_rows(form)
        assert isinstance(form, Reduced | Joined), "the shapes refuse everything else"
        return self._staged(form, place)

    def _of_operands(self, form: Node, place: Place) -> Place:
        """The place of an element-wise call's operands, which must first be stretched to the call's shape.

        `place` drops that move again for an operand that has the shape already.
        """
        return place.after(Move("stretch", self._shapes.dims_of_value(form)), self._shapes.of_value(form))

    def _conditional(self, form: tree.If, place: Place) -> Node:
        # What both branches need is placed first, and so is not under the guard of either.
        for part in self._sure.shared(form).values():
            if self._is_beside(part, form):
                self.place(part, place)
        then, otherwise = (
            self.place(branch, place._replace(guards=(*place.guards, guard)))
            for branch, guard in ((form.then, form.condition), (form.otherwise, build.negated(form.condition)))
        )
        return tree.If(TENSOR, self.place(form.condition, place), then, otherwise)

    def _is_beside(self, part: Node, conditional: tree.If) -> bool:
        """Whether no move lies between the two, so that the part is needed in the conditional's own place."""
        forms = map(self._shapes.form, self._sure.of(conditional.then).values())
        key = id(self._shapes.form(part))
        return not any(key in self._sure.of(form.operand) for form in forms if isinstance(form, Moved))

    def _moved(self, form: Moved, place: Place) -> Node:
        inner = place.after(form.move, self._shapes.of_value(form))
        if form.indices:
            if place.indices:
                return self._staged(form, place)
            inner = inner._replace(indices=self._view_of(form.indices, place))
        if form.move.kind == "reshape" and not self._is_whole(form.operand):
            return self._staged(form.operand, inner)
        if form.indices and not self._is_view(form.operand):
            return self._staged(form.operand, inner)
        return self.place(form.operand, inner)

    def _view_of(self, node: Node, place: Place) -> View:
        """The view of a `take`'s indices. The kernel reads them straight from a tensor, so computed ones are staged."""
        moves = place.moves
        while isinstance(form := self._shapes.form(node), Moved) and not form.indices:
            moves, node = (form.move, *moves), form.operand
            if form.move.kind == "reshape" and not self._is_view(node, whole=True):
                return self._temporary(node, place).moved(*moves)
        if isinstance(form, tree.Data):
            return self._input(form).moved(*moves)
        return self._temporary(node, place).moved(*moves)

    def _is_view(self, node: Node, whole: bool = False) -> bool:
        """Whether the value is only an input that is moved. With `whole`, the moves must keep all its elements."""
        form = self._shapes.form(node)
        if isinstance(form, Moved) and not form.indices and (not whole or form.move.kind in ("realign", "reshape")):
            return self._is_view(form.operand, whole)
        return isinstance(form, tree.Data)

    def _is_whole(self, node: Node) -> bool:
        """Whether a reshape of the value can be pushed down: it reads only whole tensors, and broadcasts none."""
        return all(self._whole_parts(node, set()))

    def _whole_parts(self, node: Node, seen: set[int]) -> Iterator[bool]:
        form = self._shapes.form(node)
        if id(form) in seen:
            return
        seen.add(id(form))
        if isinstance(form, Moved):
            yield form.move.kind in ("realign", "reshape")
            yield from self._whole_parts(form.operand, seen) if form.move.kind == "realign" else ()
        elif isinstance(form, tree.If | tree.ValueCall) and form.type == TENSOR:
            operands = (form.then, form.otherwise) if isinstance(form, tree.If) else tensor_operands(form)
            for operand in (each for each in operands if each.type == TENSOR):
                yield same(self._shapes.of_value(operand), self._shapes.of_value(form))
                yield from self._whole_parts(operand, seen)

    def _is_own(self, form: Reduced, place: Place) -> bool:
        """Whether the loop can compute this reduction itself, in the place where it is needed."""
        space = space_of(form, self._shapes)
        is_alike = self._space.is_like(space if form.indices else space._replace(indices=self._space.indices))
        return is_alike and not place.moves and set(place.guards) == set(self._guards)

    def _of_rows(self, form: Reduced) -> Node:
        dims = self._shapes.dims_of_value(form.operand)
        kept = self._shapes.reduced(dims, form.axes)

        def reduced_dim(axis: Node) -> Node:
            return build.conditional(
                build.equal(build.index(kept, axis), build.constant(1)), build.index(dims, axis), 1
            )

        axes = resolved(form.axes)
        is_single = isinstance(axes, tree.TupleOf) and axes.items == (build.constant(-1),)
        count = (
            build.index(dims, -1)
            if is_single
            else build.product(build.generator("axis_", build.axes_of(dims), reduced_dim))
        )
        operand = self.place(form.operand, Place("tile", self._guards))
        indices = self.place(form.indices, Place("rows", self._guards)) if form.indices else None
        return OfRows(TENSOR, form.function, operand, Number(INT, count, self._guards), indices, text=form.text)

    def _input(self, data: tree.Data) -> View:
        port = self._op.input(input_read_by(data))
        return View(port, build.shape_of(build.port("input", port.name)))

    def _temporary(self, node: Node, place: Place) -> View:
        temporary = self._stage(node, place.guards)
        return View(temporary, temporary.shape)

    def _staged(self, node: Node, place: Place) -> Node:
        return self._read(self._temporary(node, place), node, place)

    def _read(self, whole: View, node: Node, place: Place) -> Node:
        guards = tuple(guard for guard in place.guards if guard not in self._guards)
        shape = self._shapes.of_value(node) if place.shape is None else place.shape
        read = Read(TENSOR, whole.moved(*place.moves), place.level, guards, place.indices, shape)
        self.reads[read] = None
        return read
