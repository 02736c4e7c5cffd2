"""The few forms to which every slice, reshape, lookup, concatenation and reduction of a value comes down."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from opgen.rules import build
from opgen.rules.tree import Node
from opgen.rules.types import BOOL

REDUCTIONS = ("sum", "prod", "mean", "var", "std", "max", "min", "all", "any", "argmax", "argmin")

KEEP_DIMS, DROP_DIMS = build.constant(True, BOOL), build.constant(False, BOOL)
"""The two values of a reduction's `keepdims`."""


class Move(NamedTuple):
    """Gives a tensor's elements other places. `shape` is the rule for the result's, and the arguments are rules too.

    | kind    | The result                                                     | args              |
    |---------|----------------------------------------------------------------|-------------------|
    | stretch | The operand, broadcast                                         |                   |
    | realign | The operand, with dims of 1 added or dropped                   |                   |
    | reshape | The operand's elements in their order                          |                   |
    | cut     | A slice along one axis                                         | axis, start, step |
    | take    | Has the axes of some indices in place of one of the operand's  | axis              |
    """

    kind: Literal["stretch", "realign", "reshape", "cut", "take"]
    shape: Node
    args: tuple[Node, ...] = ()


@dataclass(frozen=True, eq=False)
class Moved(Node):
    operand: Node
    move: Move
    indices: Node | None = None
    """For a `take`, stretched to the result's shape."""


@dataclass(frozen=True, eq=False)
class Reduced(Node):
    """A reduction that keeps each reduced axis as a dim of 1.

    `function` is the name of NumPy's reduction, or `pick`, which takes from each row the element that `indices` names.
    """

    function: str
    operand: Node
    axes: Node
    indices: Node | None = None


@dataclass(frozen=True, eq=False)
class Joined(Node):
    """A concatenation."""

    pieces: tuple[Node, ...]
    axis: Node
