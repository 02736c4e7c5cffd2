"""How each random input of a call is drawn: as its `sample` says, and else so that the call has a result.

Needs no NumPy, since `generate` writes these ranges into TTK's cases.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from graphlib import CycleError, TopologicalSorter
from typing import NamedTuple

from opgen.cann.dtypes import DTYPES
from opgen.cases.integers import IntegerUse, integer_uses
from opgen.diagnostics.wording import counted
from opgen.infer.calls import Call, CallError, CannotCompute, TensorDesc, tensors_of
from opgen.infer.inference import infer_call
from opgen.rules import EvaluationError
from opgen.spec.derived import once_per_operator
from opgen.spec.model import Operator, Port, Sample
from opgen.spec.model.testing import most_distinct, range_held

_IntegersOf = Callable[[str], Sequence[Sequence[int]]]


class CannotDraw(CannotCompute):
    """An input's `sample` cannot be met in this call."""

    def __init__(self, port: Port, reason: str) -> None:
        super().__init__(f"the `sample` of `{port.name}` cannot be met: {reason}", (port.sample or port).position)


class Draw(NamedTuple):
    range: tuple[float, float] | None = None
    """Both ends are included. None stands for the normal distribution."""
    distinct: bool = False


@once_per_operator
def _drawing_order(op: Operator) -> list[Port]:
    """An input comes after those whose integers its bounds read."""
    needs = {port.name: sorted(port.sample.input_values) if port.sample else [] for port in op.inputs}
    try:
        return [op.input(name) for name in TopologicalSorter(needs).static_order()]
    except CycleError as error:
        raise CannotDraw(op.input(error.args[1][0]), "its range depends on its own data") from None


def _stated_range(op: Operator, call: Call, port: Port, sample: Sample) -> tuple[float, float]:
    try:
        low, high = map(infer_call(op, call).scope.result, sample.range or ())
    except (EvaluationError, CallError) as error:
        raise CannotDraw(port, str(error)) from None
    if not (isinstance(low, int | float) and isinstance(high, int | float)):
        raise CannotDraw(port, "a bound reads what this call leaves unknown")
    if math.isinf(high - low):
        raise CannotDraw(port, f"the range {low:g} to {high:g} has no end")
    return low, high


def _draw(op: Operator, call: Call, port: Port, desc: TensorDesc, use: IntegerUse | None) -> Draw:
    sample = port.sample
    held: tuple[float, float] | None = use.held_by(desc.dtype) if use else None
    if sample is None or desc.value is not None or not desc.size:
        return Draw(held)
    if sample.range:
        low, high = _stated_range(op, call, port, sample)
        if (held := range_held(desc.dtype, low, high)) is None:
            raise CannotDraw(port, f"no {desc.dtype} lies in the range {low:g} to {high:g}")
    elif held and use and use.role == "data" and sample.distinct:
        held = range_held(desc.dtype, min(held[0], -desc.size), max(held[1], desc.size))
    if sample.distinct and (most := most_distinct(desc.dtype, *held or DTYPES[desc.dtype].extremes)) < desc.size:
        raise CannotDraw(port, f"{desc} has {counted(desc.size, 'element')}, and at most {most} can be distinct")
    return Draw(held, sample.distinct)


def _with_integers(call: Call, names: frozenset[str], integers_of: _IntegersOf) -> Call:
    """The call with those inputs as constants."""
    inputs = dict(call.inputs)
    for name in names & inputs.keys():
        pairs = zip(tensors_of(inputs[name]), integers_of(name), strict=True)
        known = tuple(replace(desc, value=tuple(integers)) for desc, integers in pairs)
        inputs[name] = known if isinstance(inputs[name], tuple) else known[0]
    return replace(call, inputs=inputs)


def draws(
    op: Operator, call: Call, integers_of: _IntegersOf, skipped: Sequence[str] = ()
) -> Iterator[tuple[str, list[Draw]]]:
    """Each input but those `skipped`, with a draw for each of its tensors. Raises CannotDraw.

    Where a bound reads another input's `.value`, `integers_of` is asked for the flat data of that input's tensors.
    By then, that input has been yielded or skipped.
    """
    uses = integer_uses(op, call)
    for port in _drawing_order(op):
        if port.name not in call.inputs or port.name in skipped:
            continue
        seen = _with_integers(call, port.sample.input_values, integers_of) if port.sample else call
        use = uses.get(port.name)
        yield port.name, [_draw(op, seen, port, desc, use) for desc in tensors_of(call.inputs[port.name])]


def data_ranges(op: Operator, call: Call) -> dict[str, tuple[float, float] | None]:
    """One range for each input, for a tool that draws each by itself. Raises CannotDraw.

    An input whose integers a bound reads is held at its highest, so that the bound is true of the data.
    """
    read = {name for port in op.inputs if port.sample for name in port.sample.input_values}
    ranges: dict[str, tuple[float, float] | None] = {}

    def integers_of(name: str) -> list[Sequence[int]]:
        _, high = ranges[name] or (0, 0)
        return [desc.value or (int(high),) * desc.size for desc in tensors_of(call.inputs[name])]

    for name, each in draws(op, call, integers_of):
        entry = call.inputs[name]
        stated = [draw.range for draw in each if draw.range]
        if isinstance(entry, TensorDesc) and entry.value:
            ranges[name] = (min(entry.value), max(entry.value))
        elif stated:
            high = min(high for _, high in stated)
            ranges[name] = (high if name in read else max(low for low, _ in stated), high)
        else:
            ranges[name] = None
    return ranges


def can_draw(op: Operator, call: Call) -> bool:
    """Whether every `sample` can be met in a valid call, as far as that shows without drawing."""
    if not any(port.sample for port in op.inputs):
        return True
    with suppress(CannotDraw):
        data_ranges(op, call)
        return True
    return False
