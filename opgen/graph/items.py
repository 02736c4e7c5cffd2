"""Follows the elements of small integer tensors, their items, through a model. An item may be a dim that is no number.

Exporters compute a shape as such a tensor: they take it from another tensor, pick and join its dims, and reshape by it.
The nodes that do so are ONNX's own, so they are known here by their names in ONNX.
"""

import math
import operator
from collections.abc import Callable, Mapping, Sequence
from functools import partial, reduce
from itertools import repeat, starmap
from typing import Any

import numpy as np

from opgen.cann.dtypes import DTYPES
from opgen.graph import standard
from opgen.graph.model import Model, Node
from opgen.graph.tensors import Dim, Item, Tensor, can_have_items
from opgen.infer.calls import CannotCompute, Expression
from opgen.infer.ranges import interval_of
from opgen.infer.symbols import algebra_of, dim_of
from opgen.rules.dims import larger, smaller
from opgen.rules.intervals import bounds_of
from opgen.rules.symbols.algebra import FloorDiv, Max, Min
from opgen.rules.symbols.facts import Facts
from opgen.spec.dims import ANY_SIZE, UNBOUNDED

_MOVES = ("Gather", "Slice", "Split", "Concat", "Squeeze", "Unsqueeze", "Reshape", "Flatten", "Expand", "Identity")
_IN_ALGEBRA = {operator.floordiv: FloorDiv, smaller: Min, larger: Max}
_WIDE_INTEGERS = ("int32", "int64")
_LONGEST_EXPRESSION = 500
"""The most characters in an item. In a chain of products, the length can double at each node."""
_FAR_END = 2**31 - 1
"""Exporters write at least this as the end of a slice that has none."""


def _interval(item: Any) -> Any:
    if isinstance(item, int):
        return item
    return interval_of(item if isinstance(item, tuple) else ANY_SIZE)


def _on_ranges(function: Callable[[Any, Any], Any], a: Item, b: Item) -> Item:
    low, high = bounds_of(function(_interval(a), _interval(b)))
    if low == high:
        return int(low)
    return None if low < 0 else (int(low), UNBOUNDED if high == math.inf else int(high))


def _may_be_negative(item: Item) -> bool:
    if not isinstance(item, Expression):
        return isinstance(item, int) and item < 0
    sizes = dict.fromkeys(item.algebra.free_symbols, _interval(ANY_SIZE))
    return "-" in item and bool(bounds_of(Facts(tuple(sizes), sizes).range_of(item.algebra))[0] < 0)


def _computed(function: Callable[[Any, Any], Any], a: Item, b: Item) -> Item:
    """Arithmetic on two items, each a number, an expression over names or a range. None where it is unknown."""
    is_quotient, is_signed = function is operator.floordiv, _may_be_negative(a) or _may_be_negative(b)
    # ONNX rounds a quotient towards 0, which is the floor only while neither operand is negative.
    if a is None or b is None or (is_quotient and (b == 0 or is_signed)):
        return None
    if isinstance(a, tuple) or isinstance(b, tuple):
        return None if is_signed else _on_ranges(function, a, b)
    result = dim_of(_IN_ALGEBRA.get(function, function)(algebra_of(a), algebra_of(b)))
    return result if isinstance(result, int) or len(result) <= _LONGEST_EXPRESSION else None


def _fitting(item: Item, dtype: str) -> Item:
    """The item, or None for a number that would wrap around in the dtype."""
    low, high = DTYPES[dtype].limits
    return None if isinstance(item, int) and not low <= item <= high else item


def _equal(a: Item, b: Item) -> Item:
    """Whether two items are equal, if that is known. No dim equals -1, which PyTorch's `expand` asks of each."""
    if a is None or b is None:
        return None
    if isinstance(a, int) and isinstance(b, int):
        return a == b
    for number, dim in ((a, b), (b, a)):
        if isinstance(number, int) and number < 0 and not _may_be_negative(dim):
            return False
    return True if a == b and isinstance(a, str) else None


def _chosen(condition: Item, a: Item, b: Item) -> Item:
    return None if condition is None else a if condition else b


_ELEMENTWISE: dict[str, Callable[..., Item]] = {
    "Add": partial(_computed, operator.add),
    "Sub": partial(_computed, operator.sub),
    "Mul": partial(_computed, operator.mul),
    "Div": partial(_computed, operator.floordiv),
    "Equal": _equal,
    "Where": _chosen,
}


def _product(items: Sequence[Item]) -> Item:
    one: Item = 1
    return reduce(_ELEMENTWISE["Mul"], items, one)


def _int_attr(node: Node, name: str) -> int | None:
    return next((attr.i for attr in node.proto.attribute if attr.name == name), None)


def _grid(tensor: Tensor) -> Any:
    return np.fromiter(tensor.items or (), object).reshape(tensor.sizes)


def _is_broadcast(inputs: Sequence[Tensor], results: Sequence[Tensor], count: int) -> bool:
    """A spec may accept a node that ONNX would refuse, or give it other results."""
    try:
        shape = np.broadcast_shapes(*(tensor.sizes or () for tensor in inputs))
    except ValueError:
        return False
    return len(inputs) == count and [tensor.sizes for tensor in results] == [shape]


def _moved(model: Model, node: Node, reads: Mapping[str, Tensor]) -> list[Sequence[Item]] | None:
    """The items after a node that only moves them. It is run on their positions, which are then looked up."""
    moved = node.reads if node.op == "Concat" else node.reads[:1]
    if not all(reads[name].has_all_items for name in node.reads[len(moved) :]):
        return None
    items: list[Item] = []
    arrays = {name: standard.array_of_items(tensor) for name, tensor in reads.items() if name not in moved}
    for name in moved:
        own = reads[name].items or (None,) * (reads[name].size or 0)
        arrays[name] = np.arange(len(items), len(items) + len(own)).reshape(reads[name].sizes or ())
        items += own
    try:
        return [[items[place] for place in places.flat] for places in standard.execute(model, node, arrays)]
    except CannotCompute:
        return None


def _may_hold_dims(tensor: Tensor) -> bool:
    """Whether it is a small tensor of the dtypes in which exporters compute and compare dims."""
    return tensor.dtype in (*_WIDE_INTEGERS, "bool") and can_have_items(tensor)


def items_after(
    model: Model, node: Node, reads: Mapping[str, Tensor], results: Sequence[Tensor]
) -> list[Sequence[Item]] | None:
    """The items of each of the node's results, or None where they do not follow from those of its inputs."""
    inputs = [reads[name] for name in node.reads]
    if not (inputs and all(map(_may_hold_dims, results))):
        return None
    first = inputs[0]
    if node.is_onnx("Shape") and first.shape is not None:
        return [first.shape[_int_attr(node, "start") : _int_attr(node, "end")]]
    if node.is_onnx("Size") and first.shape is not None:
        return [[_fitting(_product(first.shape), "int64")]]
    if not all(map(_may_hold_dims, inputs)):
        return None
    if node.is_onnx(*_MOVES) and any(tensor.items for tensor in inputs):
        return _moved(model, node, reads)
    if any(tensor.items is None for tensor in inputs):
        return None
    dtype = str(results[0].dtype)
    if node.is_onnx("Cast") and {first.dtype, dtype} <= {*_WIDE_INTEGERS}:
        items = first.items or ()
    elif node.is_onnx("ReduceProd") and results[0].size == 1 != first.size:
        items = (_product(first.items or ()),)
    elif node.is_onnx(*_ELEMENTWISE) and _is_broadcast(inputs, results, 3 if node.op == "Where" else 2):
        items = tuple(starmap(_ELEMENTWISE[node.op], np.broadcast(*map(_grid, inputs))))
    else:
        return None
    return [[_fitting(item, dtype) for item in items]]


def _dim(item: Item) -> Dim:
    return ANY_SIZE if item is None or isinstance(item, float) or (isinstance(item, int) and item < 0) else item


def _reshaped(node: Node, tensor: Tensor, wanted: Sequence[Item]) -> list[Item]:
    keeps = not _int_attr(node, "allowzero")
    dims = [
        (tensor.dims[axis] if axis < len(tensor.dims) else None) if keeps and item == 0 else item
        for axis, item in enumerate(wanted)
    ]
    others = _product([dim for dim in dims if dim != -1])
    left = None if tensor.shape is None else _computed(operator.floordiv, _product(tensor.shape), others)
    return [left if dim == -1 else dim for dim in dims]


def _stretched(a: Item, b: Item) -> Item:
    """Two dims broadcast together. Two different names give None, as either may be 1."""
    if a in (1, b) or (isinstance(b, int) and b != 1):
        return b
    return a if b == 1 or isinstance(a, int) else None


def _count(start: Item, end: Item) -> Item:
    """How many numbers lie from `start` up to `end`."""
    if start == 0 and not _may_be_negative(end):
        return end
    count = _computed(operator.sub, end, start)
    return _computed(larger, count, 0) if _may_be_negative(count) else count


def _slice_size(dim: Item, start: Item, end: Item) -> Item:
    def place(index: Item) -> Item:
        if isinstance(index, int) and index < 0:
            return _count(-index, dim)
        return None if _may_be_negative(index) else index

    stop = dim if isinstance(end, int) and end >= _FAR_END else place(end)
    return _count(place(start), stop if _may_be_negative(end) else _computed(smaller, stop, dim))


def _sliced(node: Node, reads: Mapping[str, Tensor]) -> list[Item] | None:
    """The dims after a Slice, for steps of 1. One whose bounds are attrs, as before opset 10, is left to ONNX."""
    tensor = reads[node.reads[0]]
    starts, ends, axes, steps = (reads[name].items if name else () for name in (*node.inputs, *[""] * 4)[1:5])
    if tensor.shape is None or not starts or not ends or axes is None or steps is None:
        return None
    dims: list[Item] = list(tensor.shape)
    for axis, start, end, step in zip(axes or range(len(starts)), starts, ends, steps or repeat(1), strict=False):
        if not isinstance(axis, int) or not -len(dims) <= axis < len(dims):
            return None
        dims[axis] = _slice_size(dims[axis], start, end) if step == 1 else None
    return dims


def shape_from_items(node: Node, reads: Mapping[str, Tensor]) -> tuple[Dim, ...] | None:
    """The shape of the first result, for a node that takes it from the items of an input."""
    inputs = [reads[name] for name in node.reads]
    given = inputs[-1].items if inputs else None
    if given is None or inputs[-1].dtype not in _WIDE_INTEGERS:
        return None
    if node.is_onnx("ConstantOfShape"):
        return tuple(map(_dim, given))
    if node.is_onnx("Reshape"):
        return tuple(map(_dim, _reshaped(node, inputs[0], given)))
    if node.is_onnx("Expand") and (shape := inputs[0].shape) is not None:
        padded = ((1,) * (len(other) - len(dims)) + dims for dims, other in ((shape, given), (given, shape)))
        return tuple(map(_dim, map(_stretched, *padded)))
    if node.is_onnx("Tile") and len(inputs[0].dims) == len(given):
        return tuple(map(_dim, map(_ELEMENTWISE["Mul"], inputs[0].dims, given)))
    if node.is_onnx("Slice") and (dims := _sliced(node, reads)) is not None:
        return tuple(map(_dim, dims))
    if node.is_onnx("Range") and given == (1,) and inputs[0].items and inputs[1].items:
        return (_dim(_count(inputs[0].items[0], inputs[1].items[0])),)
    return None
