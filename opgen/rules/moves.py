"""The shapes of slices, reshapes and concatenations in a `value`. opgen_v1_moves.h does the same in C++.

No rule can call these by name. Tiling uses them, where every dim is known. Before that, they keep at least the rank.
"""

import math

from opgen.rules.dims import UNKNOWN, Dim, Value, _wrap
from opgen.rules.errors import EvaluationError


def _with_dim(shape: Value, axis: int, dim: Value) -> Value:
    place = _wrap(axis, len(shape))
    return (*shape[:place], dim, *shape[place + 1 :])


def _any_unknown(*items: Value) -> bool:
    return any(isinstance(item, Dim) for item in items)


def cut(shape: Value, axis: Value, start: Value, stop: Value, step: Value) -> Value:
    if _any_unknown(shape, axis):
        return UNKNOWN
    size = shape[_wrap(axis, len(shape))]
    return _with_dim(shape, axis, UNKNOWN if _any_unknown(size, start, stop) else len(range(size)[start:stop:step]))


def reshaped(shape: Value, dims: Value) -> Value:
    if _any_unknown(*shape, *dims):
        return tuple(UNKNOWN if _any_unknown(dim) or dim < 0 else dim for dim in dims)
    size, given = math.prod(shape), math.prod(dim for dim in dims if dim >= 0)
    result = tuple(size // given if dim < 0 < given else dim for dim in dims)
    if sum(dim < 0 for dim in dims) > (given > 0) or math.prod(result) != size:
        raise EvaluationError(f"shape {list(shape)} cannot be reshaped to {list(dims)}")
    return result


def expanded(shape: Value, axes: Value) -> Value:
    if _any_unknown(*axes):
        return UNKNOWN
    rank = len(shape) + len(axes)
    added, dims = {_wrap(axis, rank) for axis in axes}, iter(shape)
    if len(added) < len(axes):
        raise EvaluationError(f"the axes {list(axes)} repeat one")
    return tuple(1 if axis in added else next(dims) for axis in range(rank))


def joined(shapes: Value, axis: int) -> Value:
    if _any_unknown(*shapes):
        return UNKNOWN
    if _any_unknown(*(dim for shape in shapes for dim in shape)):
        return _with_dim(shapes[0], axis, UNKNOWN)
    length = sum(shape[_wrap(axis, len(shape))] for shape in shapes)
    if len({_with_dim(shape, axis, length) for shape in shapes}) != 1:
        raise EvaluationError(f"the shapes {[list(shape) for shape in shapes]} cannot be concatenated")
    return _with_dim(shapes[0], axis, length)
