"""What one call demands of its arguments, as conditions in the caller's terms."""

from collections.abc import Iterator
from typing import NamedTuple

from opgen.diagnostics import listing
from opgen.rules import build, tree
from opgen.rules.fold import TRUE, Lacking, fold
from opgen.rules.tree import Node, resolved
from opgen.rules.types import BOOL, DTYPE, INTS, tuple_of, type_of_attr
from opgen.spec.compose.inline import Inlined


class Demand(NamedTuple):
    condition: Node
    message: str
    shape: Node | None = None
    """Set where all that is demanded is that this rule for a result's shape has a result."""


def demands_of(call: Inlined) -> Iterator[Demand]:
    for demand in (*_choices(call), *_dtypes(call), *_checks(call), *_shapes(call)):
        if (condition := fold(demand.condition)) != TRUE:
            yield demand._replace(condition=condition, message=f"{call.op.op}: {demand.message}")


def _choices(call: Inlined) -> Iterator[Demand]:
    for attr in call.op.attrs:
        if attr.choices and (attr_type := type_of_attr(attr.type)):
            condition = call.rule(build.within_choices(tree.AttrRef(attr_type, attr.name), attr.choices))
            yield Demand(condition, f"{attr.name} must be among: {listing(attr.choices)}")


def _dtypes(call: Inlined) -> Iterator[Demand]:
    """Those that an attr chooses. The others are the same in all calls of a row, and `lint` checks each row."""
    ports = [(port, each.dtype) for port in call.op.inputs for each in call.inputs[port.index].arguments]
    ports += [(port, dtype) for port, dtype in zip(call.op.outputs, call.dtypes, strict=True) if dtype.type == DTYPE]
    first: dict[str, tuple[str, Node]] = {}
    for port, dtype in ports:
        other, shared = first.setdefault(port.dtype.name, (port.name, dtype))
        is_absent = tree.Const(BOOL, False) if port.is_output else call.inputs[port.index].is_absent
        if dtype != shared and (_reads_attrs(dtype) or _reads_attrs(shared)):
            condition, message = build.equal(dtype, shared), f"{port.name} must have the dtype of {other}"
        elif other == port.name and _reads_attrs(dtype):
            condition = build.among(dtype, build.constant(port.dtype.values, tuple_of(DTYPE)))
            message = f"the dtype of {port.name} must be among: {listing(port.dtype.values)}"
        else:
            continue
        yield Demand(tree.Logic(BOOL, "or", (is_absent, condition)), message)


def _reads_attrs(rule: Node) -> bool:
    return any(isinstance(node, tree.AttrRef) for node in tree.walk(rule))


def _checks(call: Inlined) -> Iterator[Demand]:
    return (Demand(call.rule(check.rule), check.failure) for check in call.op.checks)


def _shapes(call: Inlined) -> Iterator[Demand]:
    """A shape rule refuses calls too, as `broadcast` does, though nothing may read an inner result's shape."""
    for port, shape in zip(call.op.outputs, call.shapes, strict=True):
        meaning = resolved(shape)
        if isinstance(meaning, tree.Field) and meaning.name == "shape":
            continue
        if not any(isinstance(node, tree.Unknown | Lacking) for node in tree.walk(shape)):
            yield Demand(_is_shape(shape), f"its inputs must give {port.name} a shape", shape)


def _is_shape(shape: Node) -> Node:
    def at_least_zero(number: Node) -> Node:
        return tree.Operation(BOOL, "greater_equal", (number, build.constant(0)))

    if shape.type != INTS:
        return build.for_all("shape_", shape, _is_shape)
    match resolved(shape):
        case tree.Operation(function="broadcast" | "reduce"):
            # These give no negative dim, and a test of each dim would stay open while one is unknown.
            return at_least_zero(build.length(shape))
    return build.for_all("dim_", shape, at_least_zero)
