"""The C++ values that depend on the call, and C++'s operators on them. A dim is taken to fit 32 bits."""

from dataclasses import dataclass
from typing import Any

from opgen.adopt.readers.cpp import numbers
from opgen.adopt.readers.cpp.values import NotUnderstood, Place
from opgen.adopt.readers.inference import terms
from opgen.adopt.readers.inference.paths import Paths, is_extent
from opgen.cann.dtypes import DTYPE_BY_ENUM, DTYPE_BY_VALUE
from opgen.cann.floats import to_float32
from opgen.cann.formats import FORMATS
from opgen.rules import build, tree
from opgen.rules.tree import Node
from opgen.rules.types import BOOL, DTYPE, FLOAT, FORMAT, INT, STRING, Type

MOST_NODES = 400

_COMPARISONS = {"==": "equal", "!=": "not_equal", "<": "less", "<=": "less_equal", ">": "greater"}
_COMPARISONS[">="] = "greater_equal"
_MIRRORED = {"<": ">", ">": "<", "<=": ">=", ">=": "<="}
_ARITHMETIC = {"+": "add", "-": "subtract", "*": "multiply", "/": "floor_divide", "%": "remainder"}
_INTEGERS = {"int32_t": "int", "size_t": "uint64_t", "DataType": "int", "Format": "int"}
_INTEGERS |= {name: name for name in ("int", "uint32_t", "int64_t", "uint64_t")}
_FORMAT_BY_VALUE = {value: name for name, value in FORMATS.items()}


@dataclass(frozen=True, eq=False)
class Term:
    """A number, bool, string, dtype or format. Asking for its truth forks the path."""

    node: Node
    paths: Paths
    cpp_type: str = "int64_t"
    """An unsigned term that has wrapped around keeps its negative number."""

    def __post_init__(self) -> None:
        # `n = n * n` doubles a tree, so a few lines could make one that takes for ever to compare.
        nodes = [self.node]
        for node in nodes:
            nodes += node.children()
            if len(nodes) > MOST_NODES:
                raise NotUnderstood("this value is too involved for a rule")

    def __bool__(self) -> bool:
        return self.paths.decide(self.condition())

    def __eq__(self, other: object) -> bool:
        return bool(operate("==", self, other, self.paths))

    def condition(self) -> Node:
        if self.node.type not in (BOOL, INT):
            raise NotUnderstood(f"{self.node.type} is used as a condition")
        return self.node if self.node.type == BOOL else terms.comparison("not_equal", self.node, terms.ZERO)

    def converted(self, type_name: str) -> "Term":
        if type_name == "bool":
            return Term(self.condition(), self.paths, "int")
        is_float = self.node.type == FLOAT
        if type_name in _INTEGERS and not is_float:
            if self.cpp_type == "uint32_t" and "64" in _INTEGERS[type_name] and self.may_be_negative():
                raise NotUnderstood("a 32-bit unsigned number may have wrapped around")
            return Term(self.node, self.paths, _INTEGERS[type_name])
        if type_name in numbers.INTEGERS or (type_name in ("float", "double") and not is_float):
            raise NotUnderstood(f"a conversion to `{type_name}` may round")
        return self

    def may_be_negative(self) -> bool:
        return self.node.type == INT and self.paths.facts.bounds(self.node)[0] < 0


@dataclass(frozen=True, eq=False)
class Pointer:
    target: Place
    paths: Paths
    is_null: Node = terms.FALSE

    def __bool__(self) -> bool:
        return not self.paths.decide(self.is_null)


class Text:
    """A string that is built for a message. Nothing may depend on it."""

    def __bool__(self) -> bool:
        raise NotUnderstood("a condition depends on the text of a message")

    def __eq__(self, other: object) -> bool:
        return bool(self)


def value_of(node: Node, paths: Paths, cpp_type: str = "int64_t") -> Any:
    """A plain number where the node is one."""
    if isinstance(node, tree.Const) and node.type in (INT, BOOL):
        return node.value if node.type == BOOL else numbers.number_as(cpp_type, int(node.value))
    return Term(node, paths, "int" if node.type == BOOL else cpp_type)


def node_of(value: Any, wanted: Type = INT) -> Node:
    """A value where a rule has this type."""
    if isinstance(value, Term) and value.node.type == wanted:
        return value.node
    if isinstance(value, Term) and (value.node.type, wanted) == (INT, DTYPE):
        return tree.Operation(DTYPE, "int_to_dtype", (value.node,))
    if isinstance(value, int) and wanted == INT:
        return build.constant(int(numbers.number_as("int64_t", value)))
    if isinstance(value, int) and wanted == DTYPE and value in DTYPE_BY_VALUE:
        return build.constant(DTYPE_BY_VALUE[value].name, DTYPE)
    if isinstance(value, int) and wanted == FORMAT and value in _FORMAT_BY_VALUE:
        return build.constant(_FORMAT_BY_VALUE[value], FORMAT)
    # Rules compare floats in 32 bits, and C++ in the 64 of a literal without a suffix.
    if isinstance(value, int | float) and wanted == FLOAT and to_float32(value) == value:
        return build.constant(float(value), FLOAT)
    if isinstance(value, str) and wanted == STRING:
        return build.constant(value, STRING)
    raise NotUnderstood(f"this is not {wanted} that a rule can hold")


def condition_of(value: Any) -> Node:
    if isinstance(value, Pointer):
        return terms.negation(value.is_null)
    return value.condition() if isinstance(value, Term) else terms.TRUE if value else terms.FALSE


def _common_type(*values: Any) -> str:
    samples = (numbers.number_as(each.cpp_type, 0) if isinstance(each, Term) else each for each in values)
    return numbers.common_type(*samples)


def operate(symbol: str, left: Any, right: Any, paths: Paths) -> Any:
    """A binary operator of which an operand is a term or a pointer."""
    if symbol in _COMPARISONS:
        if not isinstance(left, Term | Pointer):
            symbol, left, right = _MIRRORED.get(symbol, symbol), right, left
        return value_of(paths.facts.simplified(_compare(symbol, left, right, paths)), paths)
    if symbol not in _ARITHMETIC or any(isinstance(each, Term) and each.node.type != INT for each in (left, right)):
        raise NotUnderstood(f"rules have no `{symbol}` for these operands")
    pair = node_of(left), node_of(right)
    # C++ rounds a quotient towards zero, and rules round it down.
    if symbol in "/%" and any(paths.facts.bounds(each)[0] < 0 for each in pair):
        raise NotUnderstood(f"an operand of `{symbol}` may be negative")
    return value_of(terms.arithmetic(_ARITHMETIC[symbol], *pair), paths, _common_type(left, right))


def _compare(symbol: str, left: Term | Pointer, right: Any, paths: Paths) -> Node:
    is_equality = symbol in ("==", "!=")
    if isinstance(left, Pointer) or left.node.type == BOOL:
        # What `strcmp` gives is such a bool, so only a comparison with 0 is safe.
        if not is_equality or not (right is None or right is True or (isinstance(right, int) and right == 0)):
            raise NotUnderstood(f"`{symbol}` is not understood for these operands")
        return condition_of(left) if (symbol == "==") == bool(right) else terms.negation(condition_of(left))
    if left.node.type == STRING and right is None and is_equality:
        return terms.FALSE if symbol == "==" else terms.TRUE
    is_dtype = right.node.type == DTYPE if isinstance(right, Term) else getattr(right, "name", "") in DTYPE_BY_ENUM
    other = node_of(right, DTYPE if is_dtype and is_equality else left.node.type)
    if not is_equality and other.type not in (INT, FLOAT):
        raise NotUnderstood(f"rules have no `{symbol}` for these operands")
    if other.type != INT or left.node.type != INT:
        return terms.comparison(_COMPARISONS[symbol], node_of(left, other.type), other)
    if not is_equality and _common_type(left, right).startswith("u"):
        return _unsigned_order(symbol, left.node, other, paths)
    known = paths.facts.simplified(terms.comparison(_COMPARISONS[symbol], left.node, other))
    limit = terms.number(other)
    if is_extent(left.node) and isinstance(known, tree.Const) and limit is not None and limit <= 0:
        # Every known dim gives the same answer, so this may be a test for an unknown dim or rank.
        marks = [mark for mark in (-1, -2) if numbers.COMPARISONS[symbol](mark, limit) != known.value]
        dim = terms.operands(left.node, "index")
        if marks and paths.is_unknown(terms.length(dim[0]) if dim and marks == [-2] else left.node):
            return terms.negation(known)
    return known


def _unsigned_order(symbol: str, left: Node, right: Node, paths: Paths) -> Node:
    """A negative number is above all others."""
    if symbol in (">", ">="):
        return terms.negation(_unsigned_order("<=" if symbol == ">" else "<", left, right, paths))
    first, second = (paths.facts.simplified(terms.comparison("less", each, terms.ZERO)) for each in (left, right))
    if terms.FALSE not in (first, second):
        raise NotUnderstood("both sides of an unsigned comparison may have wrapped around")
    plain = terms.comparison(_COMPARISONS[symbol], left, right)
    return terms.logic("or", (second, terms.logic("and", (terms.negation(first), plain))))
