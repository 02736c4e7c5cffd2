"""A kernel as loops over views of tensors. It is the same for every row, as it has no dtypes yet.

A loop runs over the elements of one shape, its *frame*, and may reduce some axes. A *row* of the frame is the elements
that one result of a reduction combines. A value in a loop is at one of two levels: it has an element for each of a
tile's, or one for each row. It is a tree of element-wise calls and conditionals, over the leaves below.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from opgen.kernels.elements import Guards, guarded
from opgen.kernels.forms import Move
from opgen.kernels.shapes import Shape
from opgen.rules.tree import Node
from opgen.spec.model import Port

Level = Literal["tile", "rows"]


class Temporary(NamedTuple):
    """A tensor in the workspace, which the loops of one stage write and later ones read."""

    number: int
    shape: Node
    guards: Guards


class View(NamedTuple):
    """How a loop sees a tensor: all of it, taken to have `shape`, and then changed by each move in turn.

    The loop broadcasts the result to its frame.
    """

    tensor: Port | Temporary
    shape: Node
    moves: tuple[Move, ...] = ()

    def moved(self, *moves: Move) -> "View":
        """The view after further moves.

        A reshape is possible only before any other move, and just gives the whole tensor another `shape`.
        """
        view = self
        for move in moves:
            if move.kind == "reshape" or (move.kind == "realign" and not view.moves):
                assert not view.moves
                view = view._replace(shape=move.shape)
            else:
                view = view._replace(moves=(*view.moves, move))
        return view

    @property
    def taken_axis(self) -> tuple[Node, Node]:
        """For a view with a `take`: its axis, and the shape of its table."""
        shapes = (self.shape, *(move.shape for move in self.moves))
        return next(
            (move.args[0], shape) for move, shape in zip(self.moves, shapes, strict=False) if move.kind == "take"
        )

    @property
    def rules(self) -> Iterator[Node]:
        yield self.shape
        for move in self.moves:
            yield from (move.shape, *move.args)


@dataclass(frozen=True)
class Read(Node):
    """A leaf that stands for the elements of a view."""

    view: View
    level: Level
    guards: Guards
    """The conditions under which it is read, besides those of its loop."""
    indices: View | None = None
    """Where the view has a `take`, the view of its indices."""
    shape: Shape = field(default=(), compare=False)
    """Its shape before the loop broadcasts it."""

    @property
    def views(self) -> tuple[View, ...]:
        return (self.view, self.indices) if self.indices else (self.view,)


@dataclass(frozen=True, eq=False)
class Number(Node):
    """A rule that reads no tensor's elements."""

    rule: Node
    guards: Guards


@dataclass(frozen=True, eq=False)
class OfRows(Node):
    """A reduction along the loop's own axes."""

    function: str
    operand: Node
    count: Number
    indices: Node | None


class Store(NamedTuple):
    view: View
    level: Level
    value: Node


class Loop(NamedTuple):
    stage: int
    """Loops of one stage do not depend on each other. All cores wait for each other before the next stage."""
    frame: Node
    kept: Node | None
    """The frame with 1 for each dim that is reduced. None for a loop that reduces nothing."""
    guards: Guards
    reads: tuple[Read, ...]
    stores: tuple[Store, ...]
    small: frozenset[Read]
    """The reads that are broadcast to the shape of another, such as a bias. They seldom change from tile to tile."""

    @property
    def views(self) -> list[View]:
        """All that it reads and writes, in the order in which tiling and the kernel number them."""
        read = [view for each in self.reads for view in each.views]
        return [*read, *(store.view for store in self.stores)]

    def number_of(self, access: Read | Store) -> int:
        before = self.reads[: self.reads.index(access)] if isinstance(access, Read) else self.reads
        stores = next(n for n, each in enumerate(self.stores) if each is access) if isinstance(access, Store) else 0
        return sum(len(each.views) for each in before) + stores

    @property
    def rules(self) -> Iterator[Node]:
        """All that tiling evaluates for it."""
        own = [self.frame, self.kept or self.frame, *(rule for store in self.stores for rule in store.view.rules)]
        yield from (guarded(rule, self.guards) for rule in own)
        for read in self.reads:
            rules = (rule for view in read.views for rule in view.rules)
            yield from (guarded(rule, (*self.guards, *read.guards)) for rule in rules)
