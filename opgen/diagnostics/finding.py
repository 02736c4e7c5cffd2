"""The one record that every check produces, and the named lint rules that produce it."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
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
    """A second place that a finding points to, such as the other side of a disagreement."""

    position: Position
    message: str


class Cause(NamedTuple):
    """What several findings have in common. Those with one `summary` become one finding, which lists each `item`."""

    summary: str
    item: str


@dataclass(frozen=True, order=True)
class Finding:
    position: Position
    rule: str
    severity: Severity
    message: str
    hint: str = ""
    related: tuple[Related, ...] = ()
    cause: Cause | None = field(default=None, compare=False, repr=False)
    known_as: str = field(default="", compare=False, repr=False)
    """What baselines hold in place of the message. Set it when you reword a message that has been released."""

    def among(self, summary: str, item: str) -> "Finding":
        """Marks the finding as one of several with a common cause, which `grouped` joins."""
        return replace(self, cause=Cause(summary, item))

    def within(self, owner: str) -> "Finding":
        """Adds to the message which port or attr it is about, such as "input `x`". An empty `owner` adds nothing."""
        if not owner:
            return self
        named = replace(self, message=f"{self.message}, in {owner}", known_as=self.known_as or self.message)
        return named.among(f"{self.message}, in", owner)

    def error_if(self, does_harm: bool) -> "Finding":
        return replace(self, severity="error" if does_harm else "warning")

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
