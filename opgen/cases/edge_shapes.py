"""Variants of a valid call with the shapes that hand-written operators most often get wrong.

Each function gives its variants best first. An input with a constant value keeps its shape.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace

from opgen.infer.calls import Call, TensorDesc, labelled, map_tensors
from opgen.rules.evaluate import UNKNOWN_DIM, UNKNOWN_RANK
from opgen.spec.dims import UNBOUNDED, Range, shape_and_ranges

_Shape = tuple[int, ...]
_HUGE = 2**32
"""Two such dims overflow an int64, and a product that wraps around comes out as 0: an empty tensor."""


def _changed(call: Call, change: Callable[[TensorDesc], TensorDesc]) -> Call:
    return replace(call, inputs={name: map_tensors(change, entry) for name, entry in call.inputs.items()})


def _reshaped(call: Call, reshape: Callable[[_Shape], _Shape]) -> Call:
    return _changed(call, lambda desc: replace(desc, shape=reshape(desc.shape)) if desc.value is None else desc)


def _first_shape(call: Call) -> _Shape | None:
    return next((desc.shape for _, desc in labelled(call.inputs) if desc.value is None), None)


def _with_dims(call: Call, first: _Shape, axes: tuple[int, ...], dim: int) -> Iterator[Call]:
    """Sets those axes of the first input to `dim`, in three ways that differ in which other inputs follow.

    They are those of the same shape, then those of the same rank, and then every dim of the same size.
    """

    def changed(shape: _Shape) -> _Shape:
        return tuple(dim if axis in axes else old for axis, old in enumerate(shape))

    old_dims = {first[axis] for axis in axes}
    yield _reshaped(call, lambda shape: changed(shape) if shape == first else shape)
    yield _reshaped(call, lambda shape: changed(shape) if len(shape) == len(first) else shape)
    yield _reshaped(call, lambda shape: tuple(dim if old in old_dims else old for old in shape))


def scalar(call: Call) -> Iterator[Call]:
    if _first_shape(call) is not None:
        yield _reshaped(call, lambda _: ())


def empty(call: Call) -> Iterator[Call]:
    first = _first_shape(call)
    if first is None:
        return
    for axis in range(len(first)):
        yield from _with_dims(call, first, (axis,), 0)
    yield _reshaped(call, lambda _: (0,))


def unknown_dims(call: Call) -> Iterator[Call]:
    if _first_shape(call) is not None:
        yield _reshaped(call, lambda shape: (UNKNOWN_DIM,) * len(shape))


def unknown_rank(call: Call) -> Iterator[Call]:
    if _first_shape(call) is not None:
        yield _reshaped(call, lambda _: UNKNOWN_RANK)


def _with_ranges(call: Call, range_at: Callable[[int, int], Range]) -> Iterator[Call]:
    """`range_at` takes an axis and its dim."""

    def ranged(desc: TensorDesc) -> TensorDesc:
        shape, ranges = shape_and_ranges([range_at(axis, dim) for axis, dim in enumerate(desc.shape)])
        return replace(desc, shape=shape, ranges=ranges) if desc.value is None else desc

    changed = _changed(call, ranged)
    if any(desc.ranges for _, desc in labelled(changed.inputs)):
        yield changed


def ranges(call: Call) -> Iterator[Call]:
    """The maxima differ from axis to axis, so that a dim which is taken for another shows."""
    return _with_ranges(call, lambda axis, dim: (1, (axis + 2) * dim))


def unbounded_ranges(call: Call) -> Iterator[Call]:
    """The first dim of each input may grow without bound, as the batch of a model does."""
    return _with_ranges(call, lambda axis, dim: (dim, dim if axis else UNBOUNDED))


def unknown_values(call: Call) -> Iterator[Call]:
    if any(desc.value for _, desc in labelled(call.inputs)):
        yield _changed(call, lambda desc: replace(desc, value=None))


def overflow(call: Call) -> Iterator[Call]:
    first = _first_shape(call)
    if first is None:
        return
    for axis in range(len(first) - 1):
        yield from _with_dims(call, first, (axis, axis + 1), _HUGE)
    yield _reshaped(call, lambda shape: (_HUGE, _HUGE, *shape) if shape == first else shape)
    yield _reshaped(call, lambda _: (_HUGE, _HUGE))
