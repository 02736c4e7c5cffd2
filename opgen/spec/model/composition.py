"""The graph of calls that a composed operator is made of. Its rules already hold all that the callees compute."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

from opgen.diagnostics import Position

if TYPE_CHECKING:
    from opgen.rules.tree import Node
    from opgen.spec.model.operator import Operator

PASSES = ("fuse", "decompose")


class Used(NamedTuple):
    op: "Operator"
    folder: Path
    """The folder of its spec, as an absolute path."""


@dataclass(frozen=True)
class FromInput:
    name: str


@dataclass(frozen=True)
class FromCall:
    call: int
    """The place in `Composition.calls`."""
    output: int


@dataclass(frozen=True)
class FromNumbers:
    """A number or a tuple of numbers in place of a tensor. The rule may read attrs and shapes."""

    rule: "Node"


@dataclass(frozen=True)
class FromFormula:
    """A tensor that is computed by something other than an operator."""

    rule: "Node"


Source: TypeAlias = FromInput | FromCall | FromNumbers | FromFormula


@dataclass(frozen=True)
class Argument:
    """One tensor that a call is given, with the rules for its dtype and its format."""

    source: Source
    dtype: "Node"
    format: "Node"


@dataclass(frozen=True)
class OperatorCall:
    callee: "Operator"
    inputs: tuple[tuple[Argument, ...], ...]
    """For each input of the callee: nothing where it is absent, and for a dynamic one any number."""
    attrs: Mapping[str, "Node"]
    """A rule for every attr of the callee. One that the call leaves out has its default."""
    output_dtypes: tuple["Node", ...]
    output_formats: tuple["Node", ...]
    guard: "Node | None"
    """The condition under which the call is made, if it is not always made."""
    position: Position = field(compare=False, repr=False)


@dataclass(frozen=True)
class Composition:
    uses: Mapping[str, Used] = field(default_factory=dict)
    """By op type, with those that the used operators use."""
    calls: tuple[OperatorCall, ...] = ()
    """Each comes after those whose results it takes."""
    outputs: tuple[Source | None, ...] = ()
    """Where each output comes from. None for one without a `value`."""
    lets: frozenset[str] = frozenset()
    """Those of `Operator.lets` that the calls brought in."""
    references: Mapping[str, Used] = field(default_factory=dict)
    """By op type: the operators whose Python reference the values run."""
    checks: int = 0
    """How many of `Operator.checks` the calls brought in. They come last."""
    passes: tuple[str, ...] = ()
    """Those of `PASSES` that are written. It is empty where passes cannot express the graph."""
