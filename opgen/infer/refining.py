"""Narrows the ranges of a call's inputs to what its rules may accept. opgen_v1_refine.h does the same in C++.

No rule is solved for its inputs. The rules are tried on a part of a range, and a part that they refuse is cut off. In
this way `x.rank == 2` settles an unknown rank, `x.shape == y.shape` settles an unknown dim of one by the other's, and
any other check tells what it can.
"""

import itertools
import math
from collections.abc import Callable

from opgen.rules.evaluate import UNKNOWN_RANK
from opgen.rules.intervals import Interval, between, bounds_of
from opgen.rules.limits import INT_MAX, MAX_RANK, MAX_TRIED_TENSORS
from opgen.spec.dims import Shape

ANY_DIM = Interval(0, math.inf)

_HUGE = 1 << 62
"""A dim has a maximum if the rules refuse every size from here on."""


def _first(low: int, high: int, holds: Callable[[int], bool]) -> int:
    """The least number from `low` on for which `holds` is true, or else `high`.

    The test must stay true once it is. The answer is mostly near `low`, so the search starts there with growing steps.
    """
    step = 1
    while step <= high - low and not holds(low + step - 1):
        low, step = low + step, 2 * step
    high = min(high, low + step - 1)
    while low < high:
        middle = (low + high) // 2
        low, high = (low, middle) if holds(middle) else (middle + 1, high)
    return low


class _Refiner:
    def __init__(self, shapes: list[Shape], accepts: Callable[[list[Shape]], bool]) -> None:
        self.shapes = list(shapes)
        self._accepts = accepts
        self._trials_left = MAX_TRIED_TENSORS // max(len(shapes), 1)

    def _may_be(self, index: int, shape: Shape) -> bool:
        self._trials_left -= 1
        return self._trials_left < 0 or self._accepts([*self.shapes[:index], shape, *self.shapes[index + 1 :]])

    def _refine_rank(self, index: int) -> None:
        shapes = ((ANY_DIM,) * rank for rank in range(MAX_RANK + 1))
        possible = list(itertools.islice((shape for shape in shapes if self._may_be(index, shape)), 2))
        if len(possible) == 1 and self._trials_left >= 0:
            self.shapes[index] = possible[0]

    def _refine_dim(self, index: int, axis: int) -> None:
        shape = self.shapes[index]
        low, high = bounds_of(shape[axis])

        def within(least: float, most: float) -> Shape:
            return (*shape[:axis], between(least, most), *shape[axis + 1 :])

        least = _first(int(low), int(min(high, INT_MAX)), lambda most: self._may_be(index, within(low, most)))
        # These trials are open at the top, so that a maximum which overflows in a rule gives no bound, not a huge one.
        top, most = int(min(high, _HUGE)), high
        if least < top and not self._may_be(index, within(top, math.inf)):
            most = _first(least, top - 1, lambda last: not self._may_be(index, within(last + 1, math.inf)))
        self.shapes[index] = within(least, most)

    def refine_each(self) -> None:
        for index in range(len(self.shapes)):
            if self.shapes[index] == UNKNOWN_RANK:
                self._refine_rank(index)
            for axis, dim in enumerate(self.shapes[index]):
                if isinstance(dim, Interval):
                    self._refine_dim(index, axis)


def refined(shapes: list[Shape], accepts: Callable[[list[Shape]], bool]) -> list[Shape]:
    """The shapes with narrower ranges. `accepts` may be false only if the rules refuse every call in its ranges."""
    refiner = _Refiner(shapes, accepts)
    # What is learnt of one tensor may tell more of an earlier one.
    for _ in range(len(shapes) + 1):
        before = list(refiner.shapes)
        refiner.refine_each()
        if refiner.shapes == before:
            break
    return refiner.shapes
