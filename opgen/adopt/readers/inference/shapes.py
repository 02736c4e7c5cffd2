"""`gert::Shape`, and the state of one evaluation that shapes and the context share."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Any

from opgen.adopt.readers.cpp.values import CppType, Native, NotUnderstood, Place
from opgen.adopt.readers.inference import terms
from opgen.adopt.readers.inference.paths import Paths
from opgen.adopt.readers.inference.scalars import Pointer, node_of, value_of
from opgen.adopt.readers.inference.tuples import Filled, Write
from opgen.diagnostics import Position
from opgen.rules import build, tree
from opgen.rules.tree import Node
from opgen.rules.types import INT

UNKNOWN_RANK = terms.tuple_node([build.constant(-2)])

Effect = tuple[Filled, Node | None, Node]
"""A tuple, an index or None to append, and the item."""


@dataclass
class Turn:
    """One turn of a loop whose count depends on the call. It stands for all, so it may change little outside itself."""

    own: list[object] = field(default_factory=list)
    """The variables and tuples that it made."""
    effects: list[Effect] = field(default_factory=list)
    read: list[Filled] = field(default_factory=list)


class State(Paths):
    turn: Turn | None = None

    @contextmanager
    def watching(self, turn: Turn) -> Iterator[None]:
        outer, self.turn = self.turn, turn
        try:
            yield
        finally:
            self.turn = outer

    def made(self, thing: object) -> None:
        if self.turn:
            self.turn.own.append(thing)

    def is_outside(self, thing: object) -> bool:
        return self.turn is not None and not any(thing is each for each in self.turn.own)

    def change(self, thing: object) -> None:
        self.require_certainty()
        if self.is_outside(thing):
            raise NotUnderstood("a loop whose count depends on the call carries a value from turn to turn")

    def put(self, filled: Filled, index: Node | None, element: Node) -> None:
        self.require_certainty()
        if self.turn and self.is_outside(filled):
            self.turn.effects.append((filled, index, element))
        elif self.turn:
            raise NotUnderstood("a shape is built inside a loop whose count depends on the call")
        else:
            self.put_all(filled, index, terms.ONE, element)

    def put_all(self, filled: Filled, start: Node | None, count: Node, element: Node) -> None:
        first = start or filled.count()
        filled.write(Write(first, terms.plus(first, count), element))
        if start is None:
            filled.resize(terms.plus(first, count))

    def pointer(self, value: Any, is_null: Node = terms.FALSE) -> Pointer:
        return Pointer(Place.of(value, CppType("Shape" if isinstance(value, Shape) else "auto")), self, is_null)


class Shape(Native):
    assignable = True

    def __init__(self, state: State, whole: Node | None = None) -> None:
        self._state = state
        self._dims = Filled()
        self.outlives_the_call = False
        """An input's, a global or a static one. A change to it would show where this evaluation does not look."""
        state.made(self._dims)
        if whole:
            self._dims.assign(whole)

    @property
    def is_untouched(self) -> bool:
        return self._dims.size is None and not self._dims.writes

    def _read(self) -> Filled:
        if self._state.turn:
            self._state.turn.read.append(self._dims)
        return self._dims

    def _written(self) -> Filled:
        if self.outlives_the_call:
            raise NotUnderstood("a shape is changed that outlives the call")
        return self._dims

    def rule(self) -> Node:
        return self._read().rule(self._state.facts)

    def rank(self) -> Node:
        return self._read().count()

    def copy(self) -> "Shape":
        twin = Shape(self._state)
        twin.assign(self, is_new=True)
        return twin

    def assign(self, other: "Shape", is_new: bool = False) -> None:
        if not is_new:
            self._state.change(self._written())
        vars(self._dims).update(vars(replace(other._read())))

    def __getitem__(self, index: Any) -> Any:
        dims, at = self._read(), node_of(index)
        is_plain = dims.whole and not isinstance(dims.whole, tree.TupleOf)
        dim = terms.item(dims.whole, at) if dims.whole and is_plain else dims.item(at, self._state.facts)
        return value_of(dim, self._state)

    def __setitem__(self, index: Any, value: Any) -> None:
        at, dims = node_of(index), self._written()
        # `SetDim` beyond the end raises the rank to the index, which is one short of what its author meant.
        if dims.size and self._state.facts.is_at_most(terms.plus(dims.size, terms.ONE), at):
            raise NotUnderstood("a dim is set beyond the shape's rank")
        self._state.put(dims, at, node_of(value))

    def call(self, method: str, arguments: list[Any], position: Position) -> Any:
        state = self._state
        match method, arguments:
            case "GetDimNum", []:
                return value_of(self.rank(), state, "uint64_t")
            case "IsScalar", []:
                return value_of(state.facts.simplified(terms.comparison("equal", self.rank(), terms.ZERO)), state)
            case "GetDim", [index]:
                return self[index]
            case "GetShapeSize", []:
                whole = self.rule()
                size = tree.Field(INT, whole.port, "size") if isinstance(whole, tree.Field) else build.product(whole)
                return value_of(size, state)
            case ("SetDimNum", [_]) | ("SetScalar", []):
                state.change(self._written())
                rank = node_of(arguments[0]) if arguments else terms.ZERO
                if isinstance(rank, tree.Field) and rank.name == "size":
                    raise NotUnderstood("a number of elements is used as a rank")
                self._dims.resize(rank)
                return None
            case "SetDim", [index, value]:
                self[index] = value
                return None
            case "AppendDim", [value]:
                state.put(self._written(), None, node_of(value))
                return self
        return super().call(method, arguments, position)
