"""Which inputs may be empty on a SoC, as far as the spec shows it.

An input may be empty if inference and tiling accept a call in which it is. It may not if the rules refuse every shape
that holds a 0, whatever the rest of the call is. Of some inputs neither can be shown.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from opgen.cann.platforms import platform_of
from opgen.cann.socs import current_name
from opgen.cases.derive import all_cases
from opgen.cases.refusals import refuses_every_call
from opgen.infer.calls import Call, CallError, TensorDesc, labelled, map_tensors, tensors_of
from opgen.infer.inference import infer
from opgen.rules import Rule, build, tree
from opgen.rules.evaluate import UNKNOWN_DIM
from opgen.rules.limits import MAX_RANK
from opgen.rules.substitute import substitute
from opgen.rules.types import INT, STRING
from opgen.spec.model import Operator, Port, SocSpec
from opgen.tiling.compute import tile_planned
from opgen.tiling.plan import plan_tiling


class Emptiness(NamedTuple):
    allowed: tuple[str, ...]
    """Without the optional inputs, which a caller would leave out instead."""
    refused: tuple[str, ...]


def _without_dim(dim: int, axis: int | None, desc: TensorDesc) -> TensorDesc:
    """With 0 for `dim`, on that axis or on all. A constant keeps its shape."""
    shape = tuple(0 if old == dim and axis in (None, place) else old for place, old in enumerate(desc.shape))
    return desc if desc.value is not None else replace(desc, shape=shape)


def _emptied(call: Call, name: str) -> Iterator[Call]:
    """Variants of the call in which that input is empty.

    Each of its dims becomes 0 in turn: in that input alone, then on the same axis of the others, and then wherever a
    dim has that size.
    """

    def changed(names: Iterable[str], change: Callable[[TensorDesc], TensorDesc]) -> Call:
        return replace(call, inputs={**call.inputs, **{each: map_tensors(change, call.inputs[each]) for each in names}})

    for first in tensors_of(call.inputs.get(name))[:1]:
        for axis, dim in enumerate(first.shape if first.value is None else ()):
            for names, where in (([name], axis), (call.inputs, axis), (call.inputs, None)):
                yield changed(names, partial(_without_dim, dim, where))
        yield changed([name], partial(replace, shape=(0,), value=None if first.value is None else ()))


def _is_accepted(op: Operator, soc: SocSpec | None, call: Call) -> bool:
    try:
        outputs = infer(op, call)
        # What the rules leave open of an output, tiling cannot refuse.
        if soc and all(desc.is_concrete for _, desc in labelled(outputs)):
            tile_planned(plan_tiling(op), soc.name, call, outputs, platform_of(soc.name))
    except CallError:
        return False
    return True


def _given_empty(op: Operator, port: Port, soc: str | None) -> Operator:
    """The operator with 0 in place of the port's `.size` in its checks, and the SoC's name in place of `soc`.

    The evaluator cannot find that size itself: to it, 0 times an unknown dim is unknown.
    """
    known: dict[tree.Node, tree.Node] = {tree.Field(INT, build.port("input", port.name), "size"): tree.Const(INT, 0)}
    if soc:
        known[tree.Soc(STRING, "soc")] = tree.Const(STRING, soc)
    checks = (replace(check, rule=Rule.of(substitute(check.rule.tree, known), check.rule.text)) for check in op.checks)
    return replace(op, checks=tuple(checks))


def _is_never_empty(op: Operator, port: Port, soc: str | None) -> bool:
    given_empty = _given_empty(op, port, soc)

    def refuses(dtype: str, layout: str, shape: tuple[int, ...]) -> bool:
        return refuses_every_call(given_empty, port.name, TensorDesc(shape, dtype, layout))

    def refuses_rank(dtype: str, layout: str, rank: int) -> bool:
        unknown = (UNKNOWN_DIM,) * rank
        shapes = ((*unknown[:axis], 0, *unknown[axis + 1 :]) for axis in range(rank))
        return refuses(dtype, layout, unknown) or all(refuses(dtype, layout, shape) for shape in shapes)

    kinds = dict.fromkeys((port.dtype_in(row), port.format_in(row)) for row in op.rows)
    ranks = range(1, MAX_RANK + 1)
    return port.kind != "dynamic" and all(refuses_rank(*kind, rank) for kind in kinds for rank in ranks)


def emptiness(op: Operator, soc: SocSpec | None) -> Emptiness:
    """Sorts the inputs by whether they may be empty. `soc` is None for an operator that lists no SoCs.

    Where no valid call was found at all, nothing can be shown, and both lists are empty.
    """
    name = current_name(soc.name) if soc else None
    valid = (case.call for case in all_cases(op) if case.purpose == "row" and case.soc == (soc and soc.name))
    call = next((replace(call, soc=name) for call in valid), None)
    if call is None:
        return Emptiness((), ())
    allowed = [port for port in op.inputs if any(_is_accepted(op, soc, each) for each in _emptied(call, port.name))]
    refused = [port for port in op.inputs if port not in allowed and _is_never_empty(op, port, name)]
    return Emptiness(
        tuple(port.name for port in allowed if not port.may_be_absent), tuple(port.name for port in refused)
    )
