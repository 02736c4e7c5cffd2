"""Turns what a case expects of an output into what inference must give.

The two may be spelt differently and still agree, as `2 * N` and `N + N` do.
"""

from opgen.infer.calls import Expression, TensorDesc, shape_fits
from opgen.infer.inference import Inferred
from opgen.rules.evaluate import UNKNOWN_DIM, UNKNOWN_RANK
from opgen.spec.dims import Shape, shape_text
from opgen.spec.model import CaseTensor, Port


def _is_within(tight: Shape, loose: Shape) -> bool:
    return tight == loose if tight == UNKNOWN_RANK else shape_fits(tight, loose)


def _as_inferred(written: int | str, dim: int | str, inferred: Inferred) -> int | str:
    """The inferred dim, where the written one is another way to say it."""
    is_named = isinstance(written, str) or isinstance(dim, str)
    if (
        is_named
        and inferred.symbols
        and UNKNOWN_DIM not in (written, dim)
        and inferred.symbols.is_value_of(dim, written)
    ):
        return dim
    return written


def as_expected(
    port: Port, expected: CaseTensor, desc: TensorDesc, unrefined: TensorDesc, inferred: Inferred | None
) -> TensorDesc:
    """`desc` is what is inferred, and `unrefined` what would be if the checks told nothing about unknown dims."""
    shape = desc.shape if expected.shape is None else expected.shape
    if inferred and len(shape) == len(desc.shape):
        shape = tuple(_as_inferred(written, desc.shape[axis], inferred) for axis, written in enumerate(shape))
    # Where the kernel decides a dim, a concrete expectation is about the result and not about inference.
    is_of_result = port.depends_on_compute and all(isinstance(dim, int) and dim >= 0 for dim in shape)
    is_looser = expected.ranges is None and _is_within(desc.shape, shape) and _is_within(shape, unrefined.shape)
    if is_looser or (is_of_result and expected.ranges is None and shape_fits(shape, desc.shape)):
        shape = desc.shape
    ranges = expected.ranges
    # Only the ranges of dims that are -1 show in a case.
    if shape == desc.shape and (ranges is None or shape_text(shape, ranges) == shape_text(shape, desc.ranges)):
        ranges = desc.ranges
    dims = tuple(Expression(dim) if type(dim) is str else dim for dim in shape)
    return TensorDesc(dims, expected.dtype or desc.dtype, expected.format or desc.format, ranges=ranges)
