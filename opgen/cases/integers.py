"""The integers that random inputs may hold, so that a call on them has a result. Needs no NumPy."""

import math
from collections.abc import Iterator
from contextlib import suppress

from opgen.cann.dtypes import DTYPES
from opgen.infer.calls import Call, TensorDesc, labelled, tensors_of
from opgen.infer.inference import infer_call
from opgen.rules import EvaluationError, build, tree
from opgen.spec.derived import once_per_operator
from opgen.spec.model import Operator

_LARGEST = 127
_LARGEST_EXPONENT = 4
_DIVISIONS = ("divide", "floor_divide", "remainder", "fmod")
_POWERS = ("power", "left_shift", "right_shift")

Range = tuple[int, int]
"""Both ends are included."""


def _inputs_under(node: tree.Node) -> set[str]:
    return {name for each in tree.walk(node) if isinstance(each, tree.Data) for _, name in each.port.type.ports}


def _shortest_axis(descs: list[TensorDesc]) -> int:
    return min((dim for desc in descs for dim in desc.shape), default=1)


def _table_length(take: tree.ValueCall, op: Operator, call: Call) -> int:
    table = take.args[0]
    descs = [desc for name in _inputs_under(table) for desc in tensors_of(call.inputs.get(name))]
    axis = take.args[2] if len(take.args) > 2 else dict(take.keywords).get("axis")
    axis = axis or (build.constant(0) if take.function == "scatter" else None)
    if isinstance(table, tree.Data) and len(descs) == 1:
        # Inside a generator, the axis is a variable that has no value here.
        with suppress(EvaluationError, LookupError):
            return descs[0].size if axis is None else int(descs[0].shape[infer_call(op, call).scope.evaluate(axis, {})])
    return _shortest_axis(descs)


@once_per_operator
def _value_calls(op: Operator) -> list[tree.ValueCall]:
    nodes = [node for port in op.outputs if port.value for node in tree.walk(port.value.tree)]
    # A tensor in a subscript may index any axis, as that of `take_along_axis` on a computed table may.
    lookups = [
        tree.ValueCall(node.type, "take_along_axis", (node, index))
        for node in nodes
        if isinstance(node, tree.Subscript)
        for index in node.indices
        if isinstance(index, tree.Node) and index.type.holds_tensor
    ]
    return [node for node in nodes if isinstance(node, tree.ValueCall)] + lookups


@once_per_operator
def _shown_ranges(op: Operator) -> dict[str, Range]:
    """For each input to which a case gives integers that are too large for indices or plain data, their range."""
    ranges: dict[str, Range] = {}
    for case in (case for case in op.cases if case.expect is not None):
        largest = max([_LARGEST + 1, *(math.prod(tensor.shape or ()) for _, tensor in labelled(case.inputs))])
        for name, entry in case.inputs.items():
            data = [number for tensor in tensors_of(entry) for number in tensor.data or ()]
            integers = [number for number in data if isinstance(number, int)]
            if max(integers, default=0) > largest:
                ranges.setdefault(name, (min(integers), max(integers)))
    return ranges


def _limits(op: Operator, call: Call) -> Iterator[tuple[set[str], Range]]:
    inputs = call.inputs
    if op.reference:
        # Any integer that a reference reads may be an index, unless a case shows otherwise.
        axes = [desc for _, desc in labelled(inputs) if desc.size > 1]
        indices = {
            name for name in inputs if set(op.input(name).dtype.values) <= {"int32", "int64", "uint32", "uint64"}
        }
        index_range = (0, max(_shortest_axis(axes) - 1, 0))
        yield from (({name}, _shown_ranges(op).get(name, index_range)) for name in indices)
    for node in _value_calls(op):
        if node.function in ("take", "take_along_axis", "scatter"):
            yield _inputs_under(node.args[1]), (0, max(_table_length(node, op, call) - 1, 0))
        elif node.function in _DIVISIONS:
            yield _inputs_under(node.args[1]), (1, _LARGEST)
        elif node.function in _POWERS:
            yield _inputs_under(node.args[1]), (0, _LARGEST_EXPONENT)


def integer_ranges(op: Operator, call: Call) -> dict[str, Range]:
    """For each input that holds integers or bools in this call."""
    limits = list(_limits(op, call))
    ranges = {}
    for name, entry in call.inputs.items():
        for dtype in {DTYPES[desc.dtype] for desc in tensors_of(entry)}:
            if dtype.is_integer or dtype.family == "bool":
                lowest, highest = dtype.limits
                own = [limit for names, limit in limits if name in names]
                lows, highs = zip(*own or [(-_LARGEST - 1, _LARGEST)], strict=True)
                high = min(*highs, highest)
                low = max(*lows, lowest)
                ranges[name] = (min(low, high), high)
    return ranges
