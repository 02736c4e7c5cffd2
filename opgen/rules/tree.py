"""The typed tree of a rule, which every back end reads.

Conversions are explicit nodes, so operands have exactly the types that their operation takes. There is one exception,
as in NumPy: where a tensor is expected, a number or a tuple of numbers may stand.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Literal

from opgen.rules.types import BOOL, DTYPE, FLOAT, FORMAT, INT, INTS, Type

FieldName = Literal["shape", "rank", "size", "dtype", "format", "value"]

FIELD_TYPES: dict[FieldName, Type] = {
    "shape": INTS,
    "rank": INT,
    "size": INT,
    "dtype": DTYPE,
    "format": FORMAT,
    "value": INTS,
}


@dataclass(frozen=True)
class Node:
    type: Type
    text: str = field(default="", compare=False, repr=False, kw_only=True)
    """The source of this expression, which compiles by itself outside generators. Empty for an implied node."""

    def children(self) -> Iterator["Node"]:
        """The operands. A let's tree is not a child of the references to it."""
        return _nodes_in(vars(self).values())


def _nodes_in(values: Iterable[object]) -> Iterator[Node]:
    for value in values:
        if isinstance(value, Node):
            yield value
        elif isinstance(value, tuple):
            yield from _nodes_in(value)


@dataclass(frozen=True)
class Const(Node):
    """A literal. Dtypes and formats are their canonical names."""

    value: bool | int | float | str


@dataclass(frozen=True)
class Unknown(Node):
    """`unknown`, as a dim or as a whole shape."""


@dataclass(frozen=True)
class PortRef(Node):
    """An input or output by name. A dynamic one is a tuple of ports."""

    side: Literal["input", "output"]
    name: str


@dataclass(frozen=True)
class AttrRef(Node):
    name: str


@dataclass(frozen=True)
class Soc(AttrRef):
    """`soc`. Like an attr, it is a plain value that comes with the call. It is unknown where the call names none."""


@dataclass(frozen=True)
class Let(Node):
    name: str
    # Lets share subtrees, so following them in `==` or `repr` could take exponential time.
    tree: Node = field(compare=False, repr=False)

    def children(self) -> Iterator[Node]:
        return iter(())


@dataclass(frozen=True)
class Result(Let):
    """An output of a call of another operator: a let that holds its data, with rules for what else is known of it.

    Of a dynamic output, `shape` and `dtype` are tuples with an item for each tensor.
    """

    call: int = field(compare=False)
    output: int = field(compare=False)
    shape: Node = field(compare=False, repr=False)
    dtype: Node = field(compare=False, repr=False)
    format: Node = field(compare=False, repr=False)


@dataclass(frozen=True)
class ItemRef(Node):
    """The variable of the nearest enclosing generator with this name."""

    name: str


@dataclass(frozen=True)
class Field(Node):
    port: Node
    name: FieldName


@dataclass(frozen=True)
class IsAbsent(Node):
    """`name is None`, for an optional input."""

    name: str


@dataclass(frozen=True)
class TupleOf(Node):
    items: tuple[Node, ...]


@dataclass(frozen=True)
class Operation(Node):
    """An operator, built-in or conversion that needs all its operands. `function` is a key of `OPERATIONS`."""

    function: str
    args: tuple[Node, ...]


@dataclass(frozen=True)
class Logic(Node):
    operator: Literal["and", "or"]
    operands: tuple[Node, ...]


@dataclass(frozen=True)
class If(Node):
    condition: Node
    then: Node
    otherwise: Node


@dataclass(frozen=True)
class Generator(Node):
    """The tuple of `element` for each `variable` in `source` that meets `condition`."""

    variable: str
    source: Node
    condition: Node | None
    element: Node


@dataclass(frozen=True)
class Quantifier(Node):
    """`all` (with "and") or `any` (with "or"), which stop at the first item that decides them."""

    operator: Literal["and", "or"]
    variable: str
    source: Node
    test: Node


@dataclass(frozen=True)
class Data(Node):
    """The elements of the input that `port` describes."""

    port: Node


@dataclass(frozen=True)
class ValueCall(Node):
    """A key of `VALUE_FUNCTIONS`: its required parameters in order, and the optional ones that were given by name."""

    function: str
    args: tuple[Node, ...]
    keywords: tuple[tuple[str, Node], ...] = ()
    looks_built_in: bool = field(default=False, compare=False, repr=False)
    """Whether it was written like Python's `max(a, b)` or `min(a, b)`, where `b` is in fact an axis."""


@dataclass(frozen=True)
class Invocation(Node):
    """The outputs of another operator that has no `value`, as its Python reference computes them."""

    op: str
    inputs: tuple[tuple[str, Node, Node | None], ...]
    """For each input: its name, a rule for whether it is absent, and its data."""
    attrs: tuple[tuple[str, Node], ...]
    formats: tuple[Node, ...]
    """Of the inputs."""
    dtypes: tuple[Node, ...]
    """Of the outputs."""


Span = tuple[Node | None, Node | None, Node | None]


@dataclass(frozen=True)
class Subscript(Node):
    """NumPy's indexing. An index is an int, a tensor, a slice as (start, stop, step), "..." or None for a new axis."""

    tensor: Node
    indices: tuple[Node | Span | Literal["..."] | None, ...]


def number(value: float) -> Const:
    """The literal for one of Python's bools, ints or floats."""
    return Const({bool: BOOL, int: INT, float: FLOAT}[type(value)], value)


def walk(tree: Node) -> Iterator[Node]:
    """Every node of a tree, operands first, and the tree of each let once, before the first reference to it."""
    nodes: list[Node] = []
    _collect(tree, nodes, set())
    return iter(nodes)


def _collect(node: Node, nodes: list[Node], lets: set[str]) -> None:
    if isinstance(node, Let) and node.name not in lets:
        lets.add(node.name)
        _collect(node.tree, nodes, lets)
    for child in node.children():
        _collect(child, nodes, lets)
    nodes.append(node)


def own_nodes(node: Node) -> Iterator[Node]:
    """Every node of a tree, without those in the trees of its lets."""
    yield node
    for child in node.children():
        yield from own_nodes(child)


def sure_operands(node: Node) -> Iterable[Node]:
    """The operands that are evaluated whenever the node is, unlike the branches of an `If`. For a let, its tree."""
    if isinstance(node, Let):
        return (node.tree,)
    if isinstance(node, If):
        return (node.condition,)
    if isinstance(node, Logic):
        return node.operands[:1]
    if isinstance(node, Invocation):
        open_inputs = [data for _, absent, data in node.inputs if not isinstance(absent, Const)]
        return [child for child in node.children() if child not in open_inputs]
    return (node.source,) if isinstance(node, Generator | Quantifier) else node.children()


def as_result(node: Node) -> Result | None:
    """The output of a call that a node is, directly or through lets."""
    while isinstance(node, Let) and not isinstance(node, Result):
        node = node.tree
    return node if isinstance(node, Result) else None


def resolved(node: Node) -> Node:
    """What a reference to a let stands for. Any other node stands for itself."""
    return resolved(node.tree) if isinstance(node, Let) else node
