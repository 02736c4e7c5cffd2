"""Divides an operator's values into as few loops as it can. Values that run over the same space share one."""

from collections.abc import Iterator
from typing import NamedTuple

from opgen.kernels.elements import Guards, values_of
from opgen.kernels.expr import Unsupported
from opgen.kernels.form_shapes import FormShapes
from opgen.kernels.forms import Joined, Move, Moved, Reduced
from opgen.kernels.loops import Loop, Read, Store, Temporary, View
from opgen.kernels.placing import Place, Placer, Space, SureParts, space_of
from opgen.kernels.shapes import Shape, same, shape_check
from opgen.rules import build, tree
from opgen.rules.tree import Node
from opgen.rules.types import TENSOR
from opgen.spec.model import Operator, Port

MAX_VIEWS = 32
"""The most views in all loops together. Each takes about 100 bytes of tiling data."""


class _Placed(NamedTuple):
    """A store, before it has a loop."""

    store: Store
    space: Space
    guards: Guards
    stage: int
    reads: tuple[Read, ...]
    frames: tuple[Shape, ...]
    """The shapes that are known to be its frame's."""


def _check_views(count: int) -> None:
    if count > MAX_VIEWS:
        raise Unsupported(f"its loops read and write more than the limit of {MAX_VIEWS} views of tensors")


class Staging:
    """An operator's loops, and the temporaries between them. Raises Unsupported if loops cannot compute a value."""

    def __init__(self, op: Operator) -> None:
        self.op, self.shapes = op, FormShapes(op)
        values = [value.tree for value in values_of(op)]
        value_shapes = list(map(self.shapes.of_value, values))
        for port in op.outputs:
            if port.shape is None and not port.in_place:
                raise Unsupported(f"`{port.name}` has no `shape`", f"give `{port.name}` a `shape`")
        self.checks = tuple(
            shape_check(port, self.shapes.dims(shape), self.shapes.dims(self.shapes.of_output(port)))
            for port, shape in zip(op.outputs, value_shapes, strict=True)
            if not same(shape, self.shapes.of_output(port))
        )
        self._sure = SureParts(self.shapes)
        self._holds: dict[int, frozenset[int]] = {}
        self.loops = self._arranged(values, copies_in_place=False)
        if any(map(self._is_overwritten_early, op.outputs)):
            self.loops = self._arranged(values, copies_in_place=True)
        _check_views(sum(len(loop.views) for loop in self.loops))

    def _arranged(self, values: list[Node], copies_in_place: bool) -> tuple[Loop, ...]:
        """The loops, in the order of their stages.

        With `copies_in_place`, an output that is written in place is computed into a temporary, and copied in a last
        stage.
        """
        self.temporaries: list[Temporary] = []
        self.lets: dict[int, str] = {}
        """The names of placed values, by their ids."""
        self._placers: list[Placer] = []
        self._held: dict[int, list[Temporary]] = {}
        self._placed: list[_Placed] = []
        copies = []
        for port, value in zip(self.op.outputs, values, strict=True):
            shape = self.shapes.of_output(port)
            view = View(port, self.shapes.dims(shape))
            if copies_in_place and port.in_place:
                copies.append((view, shape, self._stage(value, ())))
            else:
                self._store(value, view, (), (shape,))
        last = max(each.stage for each in self._placed) + 1
        for view, shape, held in copies:
            read = Read(TENSOR, View(held, held.shape), "tile", (), shape=shape)
            self._placed.append(_Placed(Store(view, "tile", read), Space(shape), (), last, (read,), (shape,)))
        return tuple(sorted(map(self._loop, self._groups()), key=lambda loop: loop.stage))

    def _stage(self, node: Node, guards: Guards) -> Temporary:
        """The temporary that holds the value. The first request for it also adds the store that writes it."""
        known = self._held.setdefault(id(self.shapes.form(node)), [])
        held = next((each for each in known if set(each.guards) <= set(guards)), None)
        if held is None:
            _check_views(len(self.temporaries))
            held = Temporary(len(self.temporaries), self.shapes.dims_of_value(node), guards)
            self.temporaries.append(held)
            known.append(held)
            self._store(node, View(held, held.shape), guards)
        return held

    def _store(self, node: Node, view: View, guards: Guards, declared: tuple[Shape, ...] = ()) -> None:
        """Adds the stores that write the value to the view.

        A reshape or a concatenation at the top of a value needs no computing. It only changes the view that is written.
        """
        match form := self.shapes.form(node):
            case tree.If() if form.type == TENSOR and self._loops_in(form.then) != self._loops_in(form.otherwise):
                self._store(form.then, view, (*guards, form.condition), declared)
                self._store(form.otherwise, view, (*guards, build.negated(form.condition)), declared)
            case Moved() if form.move.kind == "realign" or (form.move.kind == "reshape" and not view.moves):
                back = Move(form.move.kind, self.shapes.dims_of_value(form.operand))
                self._store(form.operand, view.moved(back), guards)
            case Joined():
                start = build.constant(0)
                for piece in form.pieces:
                    dims = self.shapes.dims_of_value(piece)
                    self._store(piece, view.moved(Move("cut", dims, (form.axis, start, build.constant(1)))), guards)
                    start = build.add(start, build.index(dims, form.axis))
            case _:
                self._place(node, view, guards, (*declared, self.shapes.of_value(node)))

    def _loops_in(self, node: Node) -> frozenset[int]:
        """The ids of its reductions and concatenations, each of which may need a loop."""
        form = self.shapes.form(node)
        if id(form) not in self._holds:
            inner = (self._loops_in(child) for child in form.children() if child.type == TENSOR)
            self._holds[id(form)] = frozenset([id(form)] if isinstance(form, Reduced | Joined) else []).union(*inner)
        return self._holds[id(form)]

    def _place(self, node: Node, view: View, guards: Guards, shapes: tuple[Shape, ...]) -> None:
        _check_views(len(self._placed))
        space, place = next(self._spaces(node, guards, shapes), (Space(shapes[0]), Place("tile", guards)))
        placer = Placer(self.op, self.shapes, space, guards, self._stage)
        store = Store(view.moved(*place.moves), place.level, placer.place(node, place))
        # The ids of placed values stay their own while the placer keeps them.
        self._placers.append(placer)
        self.lets |= placer.lets
        read = {view.tensor for each in placer.reads for view in each.views}
        writers = (each for each in self._placed if each.store.view.tensor in read)
        stage = max((each.stage + 1 for each in writers), default=0)
        frames = (space.shape, *(shapes if place.level == "tile" else ()))
        self._placed.append(_Placed(store, space, guards, stage, tuple(placer.reads), frames))

    def _spaces(self, node: Node, guards: Guards, shapes: tuple[Shape, ...]) -> Iterator[tuple[Space, Place]]:
        """The loops of the value's own reductions that could also compute the value, each with its place there.

        That is so if the value has an element for each of the loop's, as a softmax does, or one for each row, as a norm
        does.
        """

        def is_its_shape(shape: Shape) -> bool:
            return any(same(shape, each) for each in shapes)

        for form in map(self.shapes.form, self._sure.of(node).values()):
            is_realigned = isinstance(form, Moved) and form.move.kind == "realign"
            reduced = self.shapes.form(form.operand) if isinstance(form, Moved) and is_realigned else form
            if isinstance(reduced, Reduced):
                space = space_of(reduced, self.shapes)
                if is_its_shape(self.shapes.union(space.shape, space.indices)):
                    yield space, Place("tile", guards)
                if is_its_shape(self.shapes.of_value(form)):
                    moves = (Move("realign", self.shapes.dims_of_value(reduced)),) if is_realigned else ()
                    yield space, Place("rows", guards, moves)

    def _groups(self) -> list[list[_Placed]]:
        """The stores, grouped by the loop that they share. One that reduces nothing may join any loop of its shape."""
        groups: list[list[_Placed]] = []

        def fits(placed: _Placed, first: _Placed) -> bool:
            if (placed.stage, placed.guards) != (first.stage, first.guards):
                return False
            if placed.space.axes or first.space.indices:
                return placed.space.is_like(first.space)
            return any(same(own, other) for own in placed.frames for other in first.frames)

        for placed in sorted(self._placed, key=lambda each: each.space.axes is None):
            group = next((group for group in groups if fits(placed, group[0])), None)
            if group is None:
                groups.append([placed])
            else:
                group.append(placed)
        return groups

    def _loop(self, group: list[_Placed]) -> Loop:
        shapes, (_, space, guards, stage, *_) = self.shapes, group[0]
        kept = None
        if space.axes:
            reduced = shapes.of_rule(shapes.reduced(shapes.dims(space.shape), space.axes))
            kept = shapes.dims(shapes.union(reduced, space.indices))
        reads = tuple(dict.fromkeys(read for placed in group for read in placed.reads))
        tiles = [read for read in reads if read.level == "tile"]
        full = [read for read in tiles if any(same(read.shape, frame) for placed in group for frame in placed.frames)]
        small = frozenset(tiles).difference(full) if full else frozenset()
        frame = shapes.dims(shapes.union(space.shape, space.indices))
        return Loop(stage, frame, kept, guards, reads, tuple(placed.store for placed in group), small)

    def _is_overwritten_early(self, port: Port) -> bool:
        """Whether the loops could write an in-place output before they have read all of its input.

        It is safe to write it in a later stage than the reads, or in the loop that reads it, each element at its own
        place.
        """
        if not port.in_place:
            return False
        own = self.op.input(port.name)
        writes = [(loop, store) for loop in self.loops for store in loop.stores if store.view.tensor == port]
        for writer, store in writes:
            for loop in (loop for loop in self.loops if loop.stage >= writer.stage):
                for read in loop.reads:
                    is_same_place = (self.shapes.canonical(read.view.shape), read.view.moves, read.level) == (
                        store.view.shape,
                        store.view.moves,
                        store.level,
                    )
                    if (read.indices and read.indices.tensor == own) or (
                        read.view.tensor == own and not (loop is writer and is_same_place)
                    ):
                        return True
        return False
