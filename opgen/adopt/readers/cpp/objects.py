"""The lowest layer of the evaluator: scopes, and how values of each type are made, converted and copied."""

from abc import ABC, abstractmethod
from collections import ChainMap
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from tree_sitter import Node

from opgen.adopt.readers.cpp import standard
from opgen.adopt.readers.cpp.numbers import ENUMS, number_as
from opgen.adopt.readers.cpp.program import Alias, Class, Constant, CppProgram, CppVariable, Namespace
from opgen.adopt.readers.cpp.syntax import Unit
from opgen.adopt.readers.cpp.values import Braced, Budget, CppMap, CppType, Enumerator, Native, NotUnderstood, Place
from opgen.diagnostics import Position


@dataclass(frozen=True)
class Library:
    """What the headers outside the repo declare."""

    constants: Mapping[str, Any]
    """By name, with the enum's name before it where that is needed: `FollowType::ALL`."""
    classes: Mapping[str, Callable[[list[Any]], Any]] = field(default_factory=dict)
    unknown_name: Callable[[str, Position], Any] = lambda name, position: None
    """A value for a name that nothing declares, or None."""


@dataclass(eq=False)
class Instance:
    """An object of one of the code's own classes. `base` is its part that a library class holds."""

    of: Class
    fields: dict[str, Place] = field(default_factory=dict)
    base: Native | None = None


@dataclass(frozen=True)
class Frame:
    unit: Unit
    namespace: Namespace = ()
    this: Instance | None = None
    names: ChainMap[str, Place] = field(default_factory=ChainMap)
    types: dict[str, CppType] = field(default_factory=dict)
    """What the running function's template parameters were given."""

    def inner(self) -> "Frame":
        return replace(self, names=self.names.new_child())


@dataclass(frozen=True)
class Closure:
    node: Node
    frame: Frame


class Objects(ABC):
    def __init__(self, program: CppProgram, library: Library, budget: Budget) -> None:
        self.program = program
        self.library = library
        self.budget = budget

    @abstractmethod
    def evaluate(self, node: Node, frame: Frame) -> Any: ...

    @abstractmethod
    def variable(self, entity: CppVariable | Constant) -> Place: ...

    @abstractmethod
    def instantiate(self, of: Class, arguments: list[Any]) -> Instance: ...

    def copy(self, value: Any) -> Any:
        if isinstance(value, list):
            self.budget.spend_on_items(len(value))
            return [item if isinstance(item, int | str) else self.copy(item) for item in value]
        if isinstance(value, CppMap):
            self.budget.spend_on_items(len(value))
            table = CppMap(value.item_type, value.ordered)
            table.update((key, self.copy(item)) for key, item in value.items())
            return table
        if isinstance(value, Instance):
            self.budget.spend(1 + len(value.fields))
            fields = {name: Place.of(self.copy(place.get()), place.type) for name, place in value.fields.items()}
            return Instance(value.of, fields, value.base and value.base.copy())
        return value.copy() if isinstance(value, Native) else value

    def resolve(self, written: CppType, frame: Frame) -> CppType:
        written = frame.types.get(written.name, written)
        while alias := self.program.find_one(Alias, (written.name,), frame.namespace):
            self.budget.spend(100)
            if alias.type.name == written.name:
                return alias.type
            written = alias.type
        return written

    def construct(self, written: CppType, arguments: list[Any], frame: Frame) -> Any:
        """`T(arguments)`. A type that opgen does not know, such as an enum, keeps its one argument as it is."""
        made = self.resolve(written, frame)
        if len(arguments) == 1 and isinstance(arguments[0], Instance | Native):
            return self.copy(arguments[0])
        if own := self.program.find_one(Class, (made.name,), frame.namespace):
            return self.instantiate(own, arguments)
        if made.name in self.library.classes:
            return self.library.classes[made.name](arguments)
        if made.name in standard.SEQUENCES and arguments:
            if len(arguments) == 1 and isinstance(arguments[0], int):
                self.budget.spend(max(arguments[0], 0))
                return [self.construct(made.argument(0), [], frame) for _ in range(arguments[0])]
            if not isinstance(arguments[0], Braced):
                return self.convert(made, standard.spelled_out(arguments, self.budget), frame)
        return self.convert(made, arguments[0] if len(arguments) == 1 else Braced(arguments), frame)

    def convert(self, written: CppType, value: Any, frame: Frame) -> Any:
        """The value that a variable of this type gets from `= value`: always a copy."""
        made = self.resolve(written, frame)
        if isinstance(value, Braced):
            return self._from_braces(made, value, frame)
        if isinstance(value, int | float):
            return number_as(made.name, value)
        if isinstance(value, str) and made.name in self.library.classes:
            return self.construct(made, [value], frame)
        return self.copy(value)

    def _from_braces(self, made: CppType, items: Braced, frame: Frame) -> Any:
        self.budget.spend_on_items(len(items))
        name = made.name
        if name in standard.SEQUENCES:
            return self._sequence(made, items, frame)
        if name in standard.TUPLES:
            items = items or Braced(Braced() for _ in made.arguments)
            return [self.convert(made.argument(index), item, frame) for index, item in enumerate(items)]
        if name in standard.MAPS or name in standard.SETS:
            table = CppMap(made.argument(1) if name in standard.MAPS else None, ordered="unordered" not in name)
            for item in items:
                key, value = (item, item) if table.item_type is None else item
                table.setdefault(key, self.convert(made.argument(1), value, frame))
            return table
        if name in self.library.classes or self.program.find_one(Class, (name,), frame.namespace):
            return self.construct(made, list(items), frame)
        if name == "auto" or len(items) > 1:
            return self.copy(items)
        if not items:
            return "" if name in standard.STRINGS else number_as(name, 0)
        return self.convert(made, items[0], frame)

    def _sequence(self, made: CppType, items: Braced, frame: Frame) -> list[Any]:
        item_type = self.resolve(made.argument(0), frame)
        if len(items) == 1 and isinstance(items[0], list) and not self._holds_lists(item_type, frame):
            return list(self.convert(made, items[0], frame))
        if made.name == "vector" and item_type.name in ENUMS and len(items) == 2 and _is_count(items[0]):
            # An integer does not convert to an enum, so `{n, value}` calls the constructor that fills.
            return standard.spelled_out(items, self.budget)
        if made.name == "array" and len(items) == 1 and isinstance(items[0], Braced):
            # `std::array` wraps a plain array, whose braces may be written too.
            items = items[0] if all(isinstance(item, list) for item in items[0]) else items
        values = [item if type(item) is Enumerator else self.convert(item_type, item, frame) for item in items]
        if made.name == "array" and len(made.arguments) > 1 and made.arguments[1] is not None:
            missing = self.constant(made.arguments[1], frame) - len(values)
            if missing < 0:
                raise NotUnderstood("the array has more items than its size: write the braces of each row")
            self.budget.spend(missing)
            values += [self.convert(item_type, Braced(), frame) for _ in range(missing)]
        return values

    def _holds_lists(self, item_type: CppType, frame: Frame) -> bool:
        name = item_type.name
        containers = (standard.SEQUENCES, standard.TUPLES, standard.MAPS, standard.SETS)
        return any(name in kinds for kinds in containers) or bool(self.program.find(Class, (name,), frame.namespace))

    def constant(self, argument: CppType | Node, frame: Frame) -> int:
        """A template's argument. A lone name parses as a type."""
        if not isinstance(argument, CppType):
            return int(self.evaluate(argument, frame))
        if argument.name in frame.names:
            return int(frame.names[argument.name].get())
        if entity := self.program.find_one(CppVariable, (argument.name,), frame.namespace):
            return int(self.variable(entity).get())
        raise NotUnderstood(f"the size `{argument.name}` is not a constant that opgen can find")


def _is_count(value: Any) -> bool:
    return isinstance(value, int) and not isinstance(value, Enumerator)
