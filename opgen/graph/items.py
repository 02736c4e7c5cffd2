"""Carries the elements of small tensors of integers through a model, also where they are dims that are no numbers.

Exporters compute a shape as such a tensor: they take it from another tensor, pick and join its dims, and reshape by it.
The nodes that do so are ONNX's own, so they are known here by their names in ONNX.
"""

import math
import operator
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
import sympy

from opgen.graph import standard
from opgen.graph.model import Model, Node
from opgen.graph.tensors import Dim, Item, Tensor, has_items
from opgen.infer.calls import CannotCompute, Expression
from opgen.rules.intervals import between, bounds_of
from opgen.rules.symbols.algebra import FloorDiv, source, symbol
from opgen.spec.dims import ANY_SIZE, UNBOUNDED

_MOVES = ("Gather", "Slice", "Split", "Concat", "Squeeze", "Unsqueeze", "Reshape", "Flatten", "Expand", "Identity")
_ARITHMETIC = {"Add": operator.add, "Sub": operator.sub, "Mul": operator.mul, "Div": operator.floordiv}
_WIDE_INTEGERS = ("int32", "int64")


def _algebra(item: Any) -> Any:
    return item.algebra if isinstance(item, Expression) else symbol(item) if isinstance(item, str) else item


def _interval(item: Any) -> Any:
    if isinstance(item, int):
        return item
    low, high = item if isinstance(item, tuple) else ANY_SIZE
    return between(low, math.inf if high == UNBOUNDED else high)


def _on_ranges(function: Callable[[Any, Any], Any], a: Item, b: Item) -> Item:
    low, high = bounds_of(function(_interval(a), _interval(b)))
    if low == high:
        return int(low)
    return None if low < 0 else (int(low), UNBOUNDED if high == math.inf else int(high))


def _may_be_negative(item: Item) -> bool:
    return "-" in item if isinstance(item, str) else isinstance(item, int) and item < 0


def computed(function: Callable[[Any, Any], Any], a: Item, b: Item) -> Item:
    is_quotient, is_signed = function is operator.floordiv, _may_be_negative(a) or _may_be_negative(b)
    # ONNX rounds a quotient towards 0, which is the floor only while neither operand is negative.
    if a is None or b is None or (is_quotient and (b == 0 or is_signed)):
        return None
    if isinstance(a, tuple) or isinstance(b, tuple):
        return None if is_signed else _on_ranges(function, a, b)
    result = (FloorDiv if is_quotient else function)(sympy.sympify(_algebra(a)), _algebra(b))
    if result.is_Integer:
        return int(result)
    text = Expression(source(result))
    text.algebra = result
    return text


def _product(items: Sequence[Item]) -> Item:
    product: Item = 1
    for item in items:
        product = computed(operator.mul, product, item)
    return product


def _int_attr(node: Node, name: str) -> int | None:
    return next((attr.i for attr in node.proto.attribute if attr.name == name), None)


def _grid(tensor: Tensor) -> Any:
    return np.fromiter(tensor.items or (), object).reshape(tensor.sizes)


def _moved(model: Model, node: Node, reads: Mapping[str, Tensor]) -> list[Sequence[Item]] | None:
    """Runs the node on the places of the items, and looks up what stands there."""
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


def items_after(
    model: Model, node: Node, reads: Mapping[str, Tensor], results: Sequence[Tensor]
) -> list[Sequence[Item]] | None:
    """Those of each result, for a node that could not simply be computed."""
    if not (node.reads and all(tensor.dtype in _WIDE_INTEGERS and has_items(tensor) for tensor in results)):
        return None
    inputs = [reads[name] for name in node.reads]
    first = inputs[0]
    if node.is_onnx("Shape") and first.shape is not None:
        return [first.shape[_int_attr(node, "start") : _int_attr(node, "end")]]
    if node.is_onnx("Size") and first.shape is not None:
        return [[_product(first.shape)]]
    if not all(tensor.dtype in _WIDE_INTEGERS and has_items(tensor) for tensor in inputs):
        return None
    if node.is_onnx(*_MOVES) and any(tensor.items for tensor in inputs):
        return _moved(model, node, reads)
    if any(tensor.items is None for tensor in inputs):
        return None
    if node.is_onnx("Cast"):
        return [first.items or ()]
    if node.is_onnx("ReduceProd") and results[0].size == 1 != first.size:
        return [[_product(first.items or ())]]
    if node.is_onnx(*_ARITHMETIC):
        return [[computed(_ARITHMETIC[node.op], a, b) for a, b in np.broadcast(*map(_grid, inputs))]]
    return None


def _dim(item: Item) -> Dim:
    return ANY_SIZE if item is None or isinstance(item, float) or (isinstance(item, int) and item < 0) else item


def _reshaped(node: Node, tensor: Tensor, wanted: Sequence[Item]) -> list[Item]:
    keeps = not _int_attr(node, "allowzero")
    dims = [
        (tensor.dims[axis] if axis < len(tensor.dims) else None) if keeps and item == 0 else item
        for axis, item in enumerate(wanted)
    ]
    others = _product([dim for dim in dims if dim != -1])
    left = None if tensor.shape is None else computed(operator.floordiv, _product(tensor.shape), others)
    return [left if dim == -1 else dim for dim in dims]


def _stretched(a: Item, b: Item) -> Item:
    """Where two names meet, either may be 1."""
    if a in (1, b) or (isinstance(b, int) and b != 1):
        return b
    return a if b == 1 or isinstance(a, int) else None


def shape_from_items(node: Node, reads: Mapping[str, Tensor]) -> tuple[Dim, ...] | None:
    """That of the first result, for a node that takes its shape from a small tensor."""
    inputs = [reads[name] for name in node.reads]
    given = inputs[-1].items if inputs else None
    if given is None:
        return None
    if node.is_onnx("ConstantOfShape"):
        return tuple(map(_dim, given))
    if node.is_onnx("Reshape"):
        return tuple(map(_dim, _reshaped(node, inputs[0], given)))
    if node.is_onnx("Expand") and (shape := inputs[0].shape) is not None:
        padded = ((1,) * (len(other) - len(dims)) + dims for dims, other in ((shape, given), (given, shape)))
        return tuple(map(_dim, map(_stretched, *padded)))
    if node.is_onnx("Range") and given == (1,) and inputs[0].items == (0,) and inputs[1].items:
        return (_dim(inputs[1].items[0]),)
    return None
