"""YAML values with their positions. Readers walk these, so that every finding can point at its cause."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from opgen.diagnostics import Position


@dataclass(slots=True, eq=False)
class YamlNode:
    """A map (a dict of nodes), a list of nodes, or a scalar.

    A node is false where its key is absent or its structure was refused, and then reads as empty.
    """

    value: Any
    path: str
    line: int
    column: int
    length: int = 1
    text: str = ""
    """A scalar as it was written, before its type was applied."""
    style: str = ""
    """Empty for a plain scalar, else its opening character."""
    in_flow: bool = False
    key: "YamlNode | None" = None
    broken: bool = False

    def __bool__(self) -> bool:
        return not self.broken

    @property
    def position(self) -> Position:
        return Position(self.path, self.line, self.column, self.length)

    @property
    def label(self) -> "YamlNode":
        """The node's key, if it has one: the better thing to point at for a whole map or list."""
        return self.key or self

    @property
    def is_map(self) -> bool:
        return not self.broken and isinstance(self.value, dict)

    @property
    def is_list(self) -> bool:
        return not self.broken and isinstance(self.value, list)

    def __contains__(self, key: str) -> bool:
        """Whether the key was written, even with a value that was refused."""
        return isinstance(self.value, dict) and key in self.value

    def __getitem__(self, key: str) -> "YamlNode":
        if self.broken or not isinstance(self.value, dict):
            return ABSENT
        found: YamlNode = self.value.get(key, ABSENT)
        return found

    def get(self, key: str, default: Any = None) -> Any:
        """The value of a scalar key."""
        node = self[key]
        return default if node.broken else node.value

    def items(self) -> Iterator[tuple[str, "YamlNode"]]:
        """A map's entries, refused ones included: their names still count."""
        return iter(self.value.items() if self.is_map else ())

    def each(self) -> list["YamlNode"]:
        """A list's sound items; a lone value stands for a list of one."""
        if self.is_list:
            return [item for item in self.value if item]
        return [self] if self else []


ABSENT = YamlNode(None, "", 1, 1, broken=True)
