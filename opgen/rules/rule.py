"""A compiled rule, and what a key of the spec may ask of one."""

from dataclasses import dataclass, field
from enum import Enum
from typing import TYPE_CHECKING

from opgen.rules.tree import Node
from opgen.rules.types import Type

if TYPE_CHECKING:
    from opgen.rules.scope import Scope


class Want(Enum):
    """The result that a key needs, as messages describe it."""

    SHAPE = "a shape"
    SHAPES = "a tuple of shapes, one for each tensor"
    DTYPE = "a dtype"
    DTYPES = "a tuple of dtypes, one for each tensor"
    CHECK = "a condition"
    INT = "an int"
    FLOAT = "a float"
    INTS = "a tuple of ints"
    VALUE = "a tensor"
    VALUES = "a tuple of tensors"


@dataclass(frozen=True)
class Rule:
    """The sets hold the spec's names that the rule reads, directly or through lets."""

    text: str
    tree: Node
    inputs: frozenset[str]
    attrs: frozenset[str]
    lets: frozenset[str]
    input_shapes: frozenset[str]
    """Inputs whose shape, rank, size or value is read."""
    input_values: frozenset[str]
    output_dtypes: frozenset[str]
    output_shapes: frozenset[str]
    """Outputs of which more than the dtype is read. Only tiling and `value` may do so."""
    uses_unknown: bool
    reads_dtype_or_format: bool
    depth: int
    scope: "Scope" = field(compare=False, repr=False)

    def derive(self, text: str, want: Want) -> "Rule":
        """Another rule over the same ports, attrs and lets."""
        return self.scope.compile(text, want)

    @property
    def type(self) -> Type:
        return self.tree.type

    @property
    def one_line(self) -> str:
        """The text as messages and comments quote it."""
        return " ".join(line.strip() for line in self.text.strip().splitlines())
