"""A compiled rule, and what a key of the spec may ask of one."""

import re
from collections import defaultdict
from dataclasses import dataclass
from enum import Enum
from functools import cached_property

from opgen.rules import tree
from opgen.rules.printer import rule_text
from opgen.rules.tree import Node
from opgen.rules.types import Type

_STRING_OR_COMMENT = re.compile(r"""(?P<string>(['"])(?:\\.|.)*?\2)|#.*""")
_NAME_SETS = ("inputs", "attrs", "lets", "input_shapes", "input_values", "output_dtypes", "output_shapes")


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
    reads_soc: bool
    as_written: Node | None
    """For a `value` with functions of plain numbers: its tree before those became operations on numbers."""

    @staticmethod
    def of(root: Node, text: str | None = None) -> "Rule":
        """The rule that a tree is. Without the text that it was compiled from, the tree is printed."""
        nodes = list(tree.walk(root))
        reads: defaultdict[str, set[str]] = defaultdict(set)
        for node in nodes:
            _note_reads(node, reads)
        fields = {node.name for node in nodes if isinstance(node, tree.Field)}
        return Rule(
            text or rule_text(root),
            root,
            uses_unknown=any(isinstance(node, tree.Unknown) for node in nodes),
            reads_dtype_or_format=not fields.isdisjoint(("dtype", "format")),
            reads_soc=any(isinstance(node, tree.Soc) for node in nodes),
            as_written=None,
            **{names: frozenset(reads[names]) for names in _NAME_SETS},
        )

    @property
    def type(self) -> Type:
        return self.tree.type

    @cached_property
    def one_line(self) -> str:
        """The text as messages and comments quote it. On one line, a comment in it would hide the rest."""
        code = _STRING_OR_COMMENT.sub(lambda found: found["string"] or "", self.text)
        return " ".join(line.strip() for line in code.splitlines() if line.strip())


def _note_reads(node: Node, reads: defaultdict[str, set[str]]) -> None:
    match node:
        case tree.PortRef(side="input") | tree.IsAbsent():
            reads["inputs"].add(node.name)
        case tree.PortRef(type=port_type) if port_type.element:
            # The number of a dynamic output's tensors comes with their shapes, and their dtypes are read through it.
            reads["output_dtypes"].add(node.name)
        case tree.AttrRef() if not isinstance(node, tree.Soc):
            reads["attrs"].add(node.name)
        case tree.Let():
            reads["lets"].add(node.name)
        case tree.Field():
            for side, name in node.port.type.ports:
                if side == "output":
                    reads["output_dtypes" if node.name == "dtype" else "output_shapes"].add(name)
                elif node.name not in ("dtype", "format"):
                    reads["input_shapes"].add(name)
                if node.name == "value":
                    reads["input_values"].add(name)
