"""Infers over ranges of shapes: what holds for every call in the ranges that the rules accept."""

import math
from typing import NamedTuple

from opgen.infer.calls import CallError, TensorDesc
from opgen.infer.refining import refined
from opgen.infer.shapes import CallRules, Shapes
from opgen.rules.dims import Value
from opgen.rules.evaluate import UNKNOWN_DIM, UNKNOWN_RANK
from opgen.rules.intervals import Interval, between, bounds_of
from opgen.rules.limits import MAX_STEPS
from opgen.spec.dims import UNBOUNDED, Range, Shape, range_of


class OverRanges(NamedTuple):
    """The narrowed shapes of the inputs, and those of the outputs. Each dim is an int or an Interval."""

    inputs: list[Shape]
    outputs: Shapes


def interval_of(bounds: Range) -> Value:
    """GE's range of one dim, in which a maximum of -1 means that there is none, as the evaluator takes it."""
    low, high = bounds
    return between(low, math.inf if high == UNBOUNDED else high)


def as_intervals(desc: TensorDesc) -> Shape:
    if desc.shape == UNKNOWN_RANK:
        return UNKNOWN_RANK
    ranges = desc.ranges or map(range_of, desc.shape)
    return tuple(map(interval_of, ranges))


def as_ranges(shape: Shape) -> tuple[Shape, tuple[Range, ...] | None]:
    """A shape of intervals as GE holds it. No call that succeeds has a negative dim."""
    if shape == UNKNOWN_RANK:
        return shape, None
    ranges = tuple(
        (int(max(low, 0)), UNBOUNDED if high == math.inf else int(high)) for low, high in map(bounds_of, shape)
    )
    return tuple(low if low == high else UNKNOWN_DIM for low, high in ranges), ranges


def infer_ranges(rules: CallRules) -> OverRanges:
    """Raises CallError only where no call in the ranges is accepted."""
    steps = 0

    def outputs(inputs: list[Shape]) -> Shapes:
        nonlocal steps
        scope = rules.scope(inputs, Interval)
        try:
            rules.check(scope)
            return rules.shapes(scope)
        finally:
            steps += scope.steps

    def accepts(inputs: list[Shape]) -> bool:
        # The trials share one call's limit of work. Past it, nothing more is cut off.
        try:
            if steps <= MAX_STEPS:
                outputs(inputs)
        except CallError:
            return steps > MAX_STEPS
        return True

    given = list(map(as_intervals, rules.tensors))
    found = outputs(given)
    inputs = refined(given, accepts)
    return OverRanges(inputs, found if inputs == given else outputs(inputs))
