"""Makes larger or smaller calls out of a valid one, by trying other shapes until the spec accepts some."""

import math
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import cycle

from opgen.cases.draws import can_draw
from opgen.infer.calls import Call, CallError, labelled, map_tensors
from opgen.infer.inference import infer
from opgen.spec.model import Operator

_ALIGNED = 64
"""Lengths are also tried as multiples of this, for an operator that takes no others."""
_BROADCAST_SHAPES = ((4, 1, 37), (3, 1), (37,), ())

Shape = tuple[int, ...]
Shapes = Mapping[str, Shape]
"""By label, so that each tensor of a dynamic port has its own."""


def output_size(op: Operator, call: Call) -> int | None:
    """The number of elements of the call's largest output. None for a call that is refused."""
    try:
        return max((desc.size for _, desc in labelled(infer(op, call)) if desc.is_concrete), default=0)
    except CallError:
        return None


def free_shapes(call: Call) -> Shapes:
    """The shapes that may be changed, which are those of the inputs that are not constants."""
    return {label: desc.shape for label, desc in labelled(call.inputs) if desc.value is None}


def with_shapes(call: Call, shapes: Shapes) -> Call:
    descs = (replace(desc, shape=shapes.get(label, desc.shape)) for label, desc in labelled(call.inputs))
    return replace(
        call, inputs={name: map_tensors(lambda _: next(descs), entry) for name, entry in call.inputs.items()}
    )


def first_valid(op: Operator, call: Call, candidates: Iterable[Shapes], least: int, most: int) -> Call | None:
    """The first call that the spec accepts, and whose largest tensor has from `least` to `most` elements."""
    for candidate in (with_shapes(call, shapes) for shapes in candidates):
        inputs = max((desc.size for _, desc in labelled(candidate.inputs)), default=0)
        outputs = output_size(op, candidate) if inputs <= most else None
        if outputs is not None and least <= max(inputs, outputs) <= most and can_draw(op, candidate):
            return candidate
    return None


def stretched(shapes: Shapes, length: int) -> Iterator[Shapes]:
    """Ways to bring a dim of that length into the shapes.

    All inputs become flat, or one does; all dims of one size take the length; or one axis takes it in all inputs of the
    highest rank.
    """
    yield dict.fromkeys(shapes, (length,))
    yield from ({label: (length,)} for label in reversed(list(shapes)))
    for old in sorted({dim for shape in shapes.values() for dim in shape}):
        yield {label: tuple(length if dim == old else dim for dim in shape) for label, shape in shapes.items()}
    rank = max(map(len, shapes.values()), default=0)
    for axis in range(rank):
        yield {label: (*s[:axis], length, *s[axis + 1 :]) for label, s in shapes.items() if len(s) == rank}


def _lengths(wanted: int) -> Iterator[int]:
    """That length and ever shorter ones, each also rounded up to a multiple of `_ALIGNED`."""
    for length in filter(None, (wanted, wanted // 3, wanted // 10, wanted // 30, wanted // 100, wanted // 1000)):
        yield from (length, -(-length // _ALIGNED) * _ALIGNED)


def resized(op: Operator, call: Call, size: int) -> Call | None:
    """A valid call whose largest tensor has about this many elements."""
    candidates = (each for length in _lengths(size) for each in stretched(free_shapes(call), length))
    return first_valid(op, call, candidates, size, 4 * size)


def in_rows(op: Operator, call: Call, rows: int, length: int) -> Call | None:
    """A valid call whose largest input has this many rows, each of this length or as near as the checks allow."""
    shapes = free_shapes(call)
    main = max(shapes.values(), key=lambda shape: (len(shape), math.prod(shape)), default=())

    def candidates() -> Iterator[Shapes]:
        for each in _lengths(length):
            for grown in ((rows, each), (rows, *main[1:-1], each)):
                like = {main[:-1]: grown[:-1], (*main[:-1], 1): (*grown[:-1], 1), main[-1:]: (each,), main: grown}
                yield {label: like.get(shape, shape) if shape or not main else () for label, shape in shapes.items()}

    return first_valid(op, call, candidates(), 0, 16 * rows * max(length, _ALIGNED)) if shapes else None


def in_ranks(op: Operator, call: Call) -> Call | None:
    """A valid call whose inputs have different ranks, and broadcast to a shape that none of them has."""
    candidate = with_shapes(call, dict(zip(free_shapes(call), cycle(_BROADCAST_SHAPES))))
    return candidate if output_size(op, candidate) else None
