"""The calls that test one SoC's tiling: the operator's cases, and a few more that only tiling can tell apart."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from opgen.cann.platforms import platform_of
from opgen.cases.derive import ResolvedCase
from opgen.infer.calls import Call, CallError, Descs, TensorDesc, map_tensors, tensors_of
from opgen.infer.inference import infer
from opgen.tiling.compute import Tiled, tile_planned
from opgen.tiling.plan import TilingPlan, has_fixed_shape

_GROWTH = 1_000_003
"""A prime, so that the last core and the last tile are both short."""


class TilingCase(NamedTuple):
    name: str
    call: Call
    outputs: Descs
    is_accepted: bool
    """Whether tiling must accept the call."""
    tiled: Tiled | None = None
    """What tiling in Python gives.

    Where a call must be accepted and this is None, the spec has a fault, which the generated test then shows.
    """


def _grown(desc: TensorDesc) -> TensorDesc:
    if desc.value is not None or not desc.shape:
        return desc
    return replace(desc, shape=(_GROWTH, *desc.shape[1:]))


class _TilingCases:
    def __init__(self, plan: TilingPlan, soc: str) -> None:
        self._plan = plan
        self._soc = soc
        self._platform = platform_of(soc)

    def tried(self, name: str, call: Call, outputs: Descs) -> TilingCase:
        try:
            tiled = tile_planned(self._plan, self._soc, call, outputs, self._platform)
        except CallError:
            return TilingCase(name, call, outputs, is_accepted=False)
        return TilingCase(name, call, outputs, is_accepted=True, tiled=tiled)

    def of(self, case: ResolvedCase) -> TilingCase:
        """Tiling in Python decides whether the call must be accepted, with two exceptions.

        A case whose author expects an error must be refused, and the valid call of a row must be accepted.
        """
        if case.written and case.outputs is None:
            return TilingCase(case.name, case.call, case.given_outputs, is_accepted=False)
        result = self.tried(case.name, case.call, case.given_outputs)
        if case.purpose == "row" and not result.is_accepted:
            return result._replace(is_accepted=case.tiles_on(self._plan.op, self._plan.socs[self._soc].soc))
        return result

    def large(self, small: TilingCase) -> Iterator[TilingCase]:
        """The call with a long first dim in all its inputs or else in one, if that gives work to several cores."""
        inputs = small.call.inputs
        for names in (list(inputs), *([name] for name in inputs)):
            grown = {name: map_tensors(_grown, inputs[name]) for name in names}
            call = replace(small.call, inputs={**inputs, **grown})
            try:
                case = self.tried(f"{small.name}_large", call, infer(self._plan.op, call))
            except CallError:
                continue
            if case.tiled and case.tiled.split.total >= _GROWTH:
                yield case
                return

    def wrong_shapes(self, valid: TilingCase) -> Iterator[TilingCase]:
        for port in self._plan.op.outputs:
            descs = tensors_of(valid.outputs.get(port.name))
            if descs and port.shape and has_fixed_shape(port):
                wrong = replace(descs[0], shape=(*descs[0].shape, 2))
                outputs = {**valid.outputs, port.name: (wrong, *descs[1:]) if port.kind == "dynamic" else wrong}
                yield self.tried(f"wrong_shape_of_{port.name}", valid.call, outputs)


def tiling_cases(plan: TilingPlan, soc: str, cases: list[ResolvedCase]) -> list[TilingCase]:
    maker = _TilingCases(plan, soc)
    results = []
    by_ub_bytes: dict[int, TilingCase] = {}
    for case in filter(None, (each.on(plan.op, plan.socs[soc].soc) for each in cases)):
        result = maker.of(case)
        results.append(result)
        if case.purpose == "row" and result.tiled:
            by_ub_bytes.setdefault(plan.socs[soc].ub_bytes[result.tiled.row], result)
    valid = list(by_ub_bytes.values())
    results += [case for small in valid for case in maker.large(small)]
    return results + [case for first in valid[:1] for case in maker.wrong_shapes(first)]
