"""Describes what a call is given as the callee's rules see a port: with data, a shape, a dtype and a format."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from opgen.cann.dtypes import DTYPES
from opgen.rules import build, tree
from opgen.rules.convert import convert
from opgen.rules.described import ND, Describer, first_dtype, first_format, stated_dtype
from opgen.rules.fold import FALSE, TRUE, Lacking, Operand, fold
from opgen.rules.printer import rule_text
from opgen.rules.tree import Node, resolved
from opgen.rules.types import BOOL, DTYPE, FLOAT, FORMAT, INT, INTS, PORT, TENSOR, tuple_of
from opgen.spec.model import Operator, Port
from opgen.spec.model.composition import Argument, FromCall, FromFormula, FromInput, FromNumbers, Source

_OF_NUMBERS = {BOOL: "bool", INT: "int64", FLOAT: "float32"}


@dataclass(frozen=True)
class Bound:
    """One input of the callee."""

    port: Node
    """What takes the place of the callee's port: an `Operand`, or a tuple of them."""
    is_absent: Node
    arguments: tuple[Argument, ...]


def source_of(value: Node) -> Source:
    if result := tree.as_result(value):
        return FromCall(result.call, result.output)
    match resolved(value):
        case tree.Data(port=port) if isinstance(named := resolved(port), tree.PortRef):
            return FromInput(named.name)
    return FromFormula(value) if value.type.holds_tensor else FromNumbers(fold(value))


def rounded(value: Node, dtype: Node, text: str = "") -> Node:
    return tree.ValueCall(TENSOR, "astype", (value, dtype), text=text)


def absent(op: Operator, port: Port) -> Operand:
    reason = f"`{op.op}` reads its input `{port.name}`, which this call leaves out"
    fields = (Lacking(each, reason, "give it that input") for each in (TENSOR, INTS, DTYPE, FORMAT, INTS))
    return Operand(PORT, *fields)


class Binder:
    """`optional` are the caller's optional inputs, and `named` turns a rule into a let."""

    def __init__(self, op: Operator, describer: Describer, named: Callable[[str, Node], Node], optional: set[str]):
        self._op, self._describer, self._named, self._optional = op, describer, named, optional
        self._dtypes: dict[str, Node] = {}

    def bind(self, given: Sequence[Node | None]) -> list[Bound]:
        """Numbers and formulas have no dtype of their own, so the other inputs bind the callee's variables first."""
        tensors = [(port, each) for port, node in zip(self._op.inputs, given, strict=True) for each in _items(node)]
        for dtype_of in (stated_dtype, first_dtype):
            for port, node in tensors:
                if not self._may_be_absent(node) and (dtype := dtype_of(node)) and dtype.type == DTYPE:
                    self._dtypes.setdefault(port.dtype.name, dtype)
        return [self._bound(port, node) for port, node in zip(self._op.inputs, given, strict=True)]

    def _may_be_absent(self, node: Node) -> bool:
        source = source_of(node)
        return isinstance(source, FromInput) and source.name in self._optional

    def _bound(self, port: Port, node: Node | None) -> Bound:
        if node is None:
            return Bound(absent(self._op, port), TRUE, ())
        if isinstance(node, tree.PortRef):
            first = build.index(node, 0)
            fields = tree.Field(DTYPE, first, "dtype"), tree.Field(FORMAT, first, "format")
            return Bound(node, FALSE, (Argument(FromInput(node.name), *fields),))
        if port.kind == "dynamic" and not isinstance(resolved(node), tree.TupleOf):
            return self._of_unknown_number(port, node)
        items = _items(node) if port.kind == "dynamic" else [node]
        operands = tuple(self._operand(port, item) for item in items)
        arguments = tuple(
            Argument(source_of(item), each.dtype, each.format) for item, each in zip(items, operands, strict=True)
        )
        if port.kind == "dynamic":
            return Bound(tree.TupleOf(tuple_of(PORT), operands), FALSE, arguments)
        source = arguments[0].source
        is_open = isinstance(source, FromInput) and source.name in self._optional
        return Bound(operands[0], tree.IsAbsent(BOOL, source.name) if is_open else FALSE, arguments)  # type: ignore[union-attr]

    def _of_unknown_number(self, port: Port, tensors: Node) -> Bound:
        tensors = self._named(port.name, tensors)
        shapes = self._named(f"{port.name}_shapes", self._describer.shape(tensors))
        dtype, tensor_format = self._dtype(port, tensors), first_format(tensors)

        def operand(place: Node) -> Node:
            data = rounded(build.index(tensors, place), dtype)
            return Operand(PORT, data, build.index(shapes, place), dtype, tensor_format, self._no_value(port))

        ports = build.generator("place_", build.axes_of(shapes), operand)
        return Bound(ports, FALSE, (Argument(source_of(tensors), dtype, tensor_format),))

    def _operand(self, port: Port, node: Node) -> Operand:
        source, meaning = source_of(node), resolved(node)
        shape = self._named(f"{port.name}_shape", self._describer.shape(node))
        dtype = stated_dtype(node) or self._dtype(port, node)
        tensor_format = first_format(node)
        if isinstance(source, FromNumbers) or tensor_format == ND:
            tensor_format = tree.Const(FORMAT, port.format.values[0]) if "ND" not in port.format.values else ND
        if isinstance(meaning, tree.Data):
            return Operand(PORT, meaning, shape, dtype, tensor_format, tree.Field(INTS, meaning.port, "value"))
        data = node if isinstance(source, FromCall) else self._named(port.name, _as_tensor(node, dtype))
        return Operand(PORT, data, shape, dtype, tensor_format, _integers(node) or self._no_value(port))

    def _dtype(self, port: Port, node: Node) -> Node:
        """Of a number or a formula."""
        if port.dtype.name in self._dtypes and not port.dtype.fixed:
            return self._dtypes[port.dtype.name]
        usual = _OF_NUMBERS.get(resolved(node).type.innermost, "float32")
        values = port.dtype.values
        alike = (each for each in values if DTYPES[each].is_integer == DTYPES[usual].is_integer)
        chosen = tree.Const(DTYPE, usual if usual in values else next(alike, values[0]))
        return self._dtypes.setdefault(port.dtype.name, chosen) if not port.dtype.fixed else chosen

    def _no_value(self, port: Port) -> Node:
        reason = (
            f"`{self._op.op}` reads the integers of `{port.name}` before any kernel runs, and these are not known then"
        )
        return Lacking(INTS, reason, "pass an input, or integers from attrs and shapes")


def _items(node: Node | None) -> list[Node]:
    if node is None or isinstance(node, tree.PortRef):
        return [] if node is None else [tree.Data(TENSOR, build.index(node, 0))]
    meaning = resolved(node)
    return list(meaning.items) if isinstance(meaning, tree.TupleOf) and node.type.holds_tensor else [node]


def _as_tensor(node: Node, dtype: Node) -> Node:
    """A kernel cannot read a tuple, so one of a single number is that number with a shape."""
    numbers = fold(node) if not node.type.holds_tensor else None
    if isinstance(numbers, tree.TupleOf) and len(numbers.items) == 1 and numbers.type.nesting == 1:
        return tree.ValueCall(TENSOR, "broadcast_to", (rounded(numbers.items[0], dtype), build.constant((1,), INTS)))
    return rounded(numbers or node, dtype, node.text or rule_text(node))


def _integers(node: Node) -> Node | None:
    """The `.value` of numbers, also of those that a call gives, as one that reads only shapes does."""
    meaning = resolved(node)
    while isinstance(meaning, tree.ValueCall) and meaning.function == "astype":
        dtype = resolved(meaning.args[1])
        if not (isinstance(dtype, tree.Const) and dtype.value in ("int32", "int64")):
            return None
        meaning = resolved(meaning.args[0])
    if meaning.type.innermost not in (BOOL, INT) or meaning.type.nesting > 1:
        return None
    return convert(fold(build.as_tuple(meaning)), INTS)
