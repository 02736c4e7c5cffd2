"""The one record that every check produces, and the named lint rules that produce it."""

from collections.abc import Iterable
from dataclasses import dataclass
from types import ModuleType
from typing import Literal, NamedTuple

Severity = Literal["error", "warning"]


@dataclass(frozen=True, order=True)
class Position:
    """A place in a file. Lines and columns count from 1; `length` is the number of characters to underline."""

    path: str
    line: int = 1
    column: int = 1
    length: int = 1


@dataclass(frozen=True, order=True)
class Related:
    """The other side of a disagreement."""

    position: Position
    message: str


@dataclass(frozen=True, order=True)
class Finding:
    position: Position
    rule: str
    severity: Severity
    message: str
    hint: str = ""
    related: tuple[Related, ...] = ()

    @property
    def path(self) -> str:
        return self.position.path

    @property
    def line(self) -> int:
        return self.position.line

    @property
    def column(self) -> int:
        return self.position.column

    def __str__(self) -> str:
        return f"{self.path}:{self.line}:{self.column}: {self.severity}[{self.rule}]: {self.message}"


class LintRule(NamedTuple):
    """A kind of defect. The first sentence of `explanation` is its summary; `opgen explain` prints all of it.

    A `fatal` rule leaves nothing that later steps could work with, so it cannot be switched off.
    """

    name: str
    severity: Severity
    explanation: str
    fatal: bool = False

    def at(self, position: Position, message: str, hint: str, related: Iterable[Related] = ()) -> Finding:
        return Finding(position, self.name, self.severity, message, hint, tuple(related))


def lint_rules_of(*modules: ModuleType) -> dict[str, LintRule]:
    """The lint rules that the modules hold as constants, by name."""
    return {rule.name: rule for module in modules for rule in vars(module).values() if isinstance(rule, LintRule)}
