"""The integers that random inputs may hold, so that a call on them has a result. Needs no NumPy."""

import math
from collections.abc import Iterator
from contextlib import suppress
from typing import Literal, NamedTuple

from opgen.cann.dtypes import DTYPES
from opgen.infer.calls import Call, TensorDesc, labelled, tensors_of
from opgen.infer.inference import infer_call
from opgen.kernels.expr import Unsupported
from opgen.kernels.form_shapes import FormShapes
from opgen.rules import EvaluationError, build, tree
from opgen.rules.evaluate import Evaluator
from opgen.rules.moves import reshaped
from opgen.spec.derived import once_per_operator
from opgen.spec.model import Operator

_LARGEST = 127
_LARGEST_EXPONENT = 4
_DIVISIONS = ("divide", "floor_divide", "remainder", "fmod")
_INDEX_DTYPES = frozenset(("int32", "int64", "uint32", "uint64"))
_POWERS = ("power", "left_shift", "right_shift")

Range = tuple[int, int]
"""Both ends are included."""
Role = Literal["index", "guess", "operand", "data"]
"""What limits the integers of an input.

An `index` is one that a `value` indexes with. A `guess` may be an index, but the spec does not show it, or not the
length of its table. An `operand` is a divisor, an exponent or the like. Nothing limits `data`.
"""


class IntegerUse(NamedTuple):
    role: Role
    low: int
    high: int

    def held_by(self, dtype: str) -> Range | None:
        """The range, cut down to what the dtype holds.

        None if the dtype holds no integers, as may happen to one tensor of a dynamic port.
        """
        if not DTYPES[dtype].is_discrete:
            return None
        lowest, highest = DTYPES[dtype].limits
        high = min(self.high, highest)
        return min(max(self.low, lowest), high), high


def _inputs_under(node: tree.Node) -> set[str]:
    return {name for each in tree.walk(node) if isinstance(each, tree.Data) for _, name in each.port.type.ports}


def _shortest_axis(descs: list[TensorDesc]) -> int:
    return min((dim for desc in descs for dim in desc.shape), default=1)


_shapes = once_per_operator(FormShapes)


def _dims(value: tree.Node, op: Operator, scope: Evaluator) -> tuple[int, ...]:
    """The shape of a value in this call. Raises Unsupported where only computing the value would show it."""
    node = tree.resolved(value)
    if isinstance(node, tree.ValueCall) and node.function == "reshape":
        return tuple(reshaped(_dims(node.args[0], op, scope), tensors_of(scope.evaluate(node.args[1], {}))))
    if isinstance(node, tree.ValueCall) and node.function == "transpose":
        dims, axes = _dims(node.args[0], op, scope), dict(node.keywords).get("axes")
        return tuple(dims[axis] for axis in scope.evaluate(axes, {})) if axes else dims[::-1]
    return tuple(scope.evaluate(_shapes(op).dims_of_value(node), {}))


def _table_length(take: tree.ValueCall, op: Operator, call: Call) -> tuple[Role, int]:
    """The length of the axis that a `take` or the like indexes, or else a guess that is on the safe side."""
    table = take.args[0]
    axis = take.args[2] if len(take.args) > 2 else dict(take.keywords).get("axis")
    axis = axis or (build.constant(0) if take.function == "scatter" else None)
    # Inside a generator, the axis is a variable that has no value here.
    with suppress(EvaluationError, LookupError, Unsupported):
        scope = infer_call(op, call).scope
        dims = _dims(table, op, scope)
        return "index", math.prod(dims) if axis is None else dims[scope.evaluate(axis, {})]
    return "guess", _shortest_axis(
        [desc for name in _inputs_under(table) for desc in tensors_of(call.inputs.get(name))]
    )


def _as_takes(node: tree.Subscript) -> Iterator[tree.ValueCall]:
    """For each tensor among the indices, a `take` along the axis that it indexes."""
    indices = [index for index in node.indices if index is not None]
    for place, index in enumerate(indices):
        if isinstance(index, tree.Node) and index.type.holds_tensor:
            axis = place - len(indices) if "..." in indices[:place] else place
            yield tree.ValueCall(node.type, "take", (node.tensor, index, build.constant(axis)))


@once_per_operator
def _value_calls(op: Operator) -> list[tree.ValueCall]:
    nodes = [node for port in op.outputs if port.value for node in tree.walk(port.value.tree)]
    lookups = [take for node in nodes if isinstance(node, tree.Subscript) for take in _as_takes(node)]
    return [node for node in nodes if isinstance(node, tree.ValueCall)] + lookups


@once_per_operator
def _shown_ranges(op: Operator) -> dict[str, Range]:
    """For each input to which a case gives integers that are too large for indices or plain data, their range."""
    ranges: dict[str, Range] = {}
    for case in (case for case in op.cases if case.expect is not None):
        largest = max([_LARGEST + 1, *(tensor.known_size for _, tensor in labelled(case.inputs))])
        for name, entry in case.inputs.items():
            data = [number for tensor in tensors_of(entry) for number in tensor.data or ()]
            integers = [number for number in data if isinstance(number, int)]
            if max(integers, default=0) > largest:
                ranges.setdefault(name, (min(integers), max(integers)))
    return ranges


def _limits(op: Operator, call: Call) -> Iterator[tuple[set[str], IntegerUse]]:
    """Each limit on integers that the spec implies, with the inputs that it applies to."""
    inputs = call.inputs
    if op.reference or op.composition.references:
        # Any integer that a reference reads may be an index, unless a case shows otherwise.
        shortest = _shortest_axis([desc for _, desc in labelled(inputs) if desc.size > 1])
        for name in inputs:
            if name in _shown_ranges(op) and set(op.input(name).dtype.values) <= _INDEX_DTYPES:
                yield {name}, IntegerUse("operand", *_shown_ranges(op)[name])
            elif set(op.input(name).dtype.values) <= _INDEX_DTYPES:
                yield {name}, IntegerUse("guess", 0, max(shortest - 1, 0))
    for node in _value_calls(op):
        if node.function in ("take", "take_along_axis", "scatter"):
            role, length = _table_length(node, op, call)
            yield _inputs_under(node.args[1]), IntegerUse(role, 0, max(length - 1, 0))
        elif node.function in _DIVISIONS:
            yield _inputs_under(node.args[1]), IntegerUse("operand", 1, _LARGEST)
        elif node.function in _POWERS:
            yield _inputs_under(node.args[1]), IntegerUse("operand", 0, _LARGEST_EXPONENT)


def integer_uses(op: Operator, call: Call) -> dict[str, IntegerUse]:
    """The tightest limits of each input that holds integers or bools in this call, whatever its `sample` says."""
    limits = list(_limits(op, call))
    uses = {}
    for name, entry in call.inputs.items():
        if any(DTYPES[desc.dtype].is_discrete for desc in tensors_of(entry)):
            own = [use for names, use in limits if name in names] or [IntegerUse("data", -_LARGEST - 1, _LARGEST)]
            tightest = min(own, key=lambda use: use.high)
            uses[name] = tightest._replace(low=min(max(use.low for use in own), tightest.high))
    return uses


def integer_ranges(op: Operator, call: Call) -> dict[str, Range]:
    """The ranges of those uses, as far as the inputs' dtypes hold them."""
    uses = integer_uses(op, call).items()
    return {name: held for name, use in uses for d in tensors_of(call.inputs[name]) if (held := use.held_by(d.dtype))}
