"""The values of the evaluator. Numbers and strings are Python's; vectors, arrays, pairs and tuples are lists."""

from dataclasses import dataclass
from typing import Any

from opgen.diagnostics import Position

MOST_STEPS = 200_000
ITEMS_PER_STEP = 10


class NotUnderstood(Exception):
    """Code that the evaluator does not understand. The innermost expression fills in the position."""

    def __init__(self, message: str, position: Position | None = None) -> None:
        super().__init__(message)
        self.position = position


class Budget:
    """Bounds the time and memory that one file can take."""

    def __init__(self) -> None:
        self.left = MOST_STEPS

    def spend(self, steps: int = 1) -> None:
        self.left -= steps
        if self.left < 0:
            raise NotUnderstood(f"evaluation takes more than {MOST_STEPS:,} steps")

    def spend_on_items(self, count: int) -> None:
        self.spend(1 + max(count, 0) // ITEMS_PER_STEP)


class Enumerator(int):
    """An integer that remembers the enumerator it was written as."""

    name: str

    def __new__(cls, value: int, name: str) -> "Enumerator":
        enumerator = super().__new__(cls, value)
        enumerator.name = name
        return enumerator


class UnknownEnumerator(str):
    """A name such as `DT_IN16`, which is reported once and then carried along."""


class Braced(list[Any]):
    """A `{...}` that has not met its type yet."""


class Detached(list[Any]):
    """Holds what C++ may have reached by reference and the evaluator by value, so assigning to it would be lost."""


class CppMap(dict[Any, Any]):
    """A map, or a set, whose values are its keys."""

    def __init__(self, item_type: "CppType | None", ordered: bool) -> None:
        super().__init__()
        self.item_type = item_type
        """None for a set."""
        self.ordered = ordered


@dataclass(frozen=True)
class CppType:
    """A type without its namespace. An argument is a Type, or the node of a constant expression."""

    name: str
    arguments: tuple[Any, ...] = ()

    def argument(self, index: int) -> "CppType":
        found = self.arguments[index] if index < len(self.arguments) else None
        return found if isinstance(found, CppType) else AUTO


AUTO = CppType("auto")


@dataclass(slots=True)
class Place:
    """Something that can be assigned to: `holder[key]`. A reference shares the Place of what it refers to."""

    holder: Any
    key: Any
    type: CppType = AUTO

    @staticmethod
    def of(value: Any, value_type: CppType = AUTO) -> "Place":
        return Place([value], 0, value_type)

    @staticmethod
    def detached(value: Any) -> "Place":
        return Place(Detached([value]), 0)

    def get(self) -> Any:
        return self.holder[self.key]


@dataclass(frozen=True, eq=False)
class Cursor:
    """An iterator: an index into a list, or a key of a Table, where None is the end."""

    holder: Any
    key: Any

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Cursor) and self.holder is other.holder and self.key == other.key

    def __add__(self, offset: int) -> "Cursor":
        return Cursor(self.holder, self.key + offset)

    def __sub__(self, other: "int | Cursor") -> Any:
        return self.key - other.key if isinstance(other, Cursor) else self + -other


class Native:
    """An object of the library that the code calls, modelled in Python."""

    assignable = False

    def has(self, method: str) -> bool:
        return False

    def takes_callback(self, method: str) -> bool:
        """Whether the method only stores a function, which then need not be understood or even found."""
        return False

    def call(self, method: str, arguments: list[Any], position: Position) -> Any:
        raise NotUnderstood(f"`{method}` is not a method that opgen knows, with these arguments")

    def copy(self) -> "Native":
        raise NotUnderstood("this object is copied, where a reference is usual")
