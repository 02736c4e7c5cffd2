"""The calls that test one SoC's tiling: the operator's trials, and a few more that only tiling can tell apart."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from opgen.cann.platforms import platform_of
from opgen.runtime.calls import Call, CallError, Descs, TensorDesc, tensors_of
from opgen.runtime.inference import infer
from opgen.runtime.tiling.compute import Tiled, tile_planned
from opgen.runtime.tiling.plan import Plan, has_fixed_shape
from opgen.runtime.trials import Trial

_GROWTH = 1_000_003
"""A prime, so that the last core and the last tile are both short."""


@dataclass(frozen=True)
class TilingTrial:
    name: str
    call: Call
    outputs: Descs
    is_accepted: bool
    """Whether tiling must accept the call."""
    tiled: Tiled | None = None
    """What Python makes of an accepted call. None is a fault of the spec, which a test should show."""


def _tried(plan: Plan, soc: str, name: str, call: Call, outputs: Descs) -> TilingTrial:
    try:
        return TilingTrial(name, call, outputs, True, tile_planned(plan, soc, call, outputs, platform_of(soc)))
    except CallError:
        return TilingTrial(name, call, outputs, False)


def _grown(entry: TensorDesc | tuple[TensorDesc, ...]) -> TensorDesc | tuple[TensorDesc, ...]:
    descs = tuple(
        desc if desc.value is not None or not desc.shape else replace(desc, shape=(_GROWTH, *desc.shape[1:]))
        for desc in tensors_of(entry)
    )
    return descs if isinstance(entry, tuple) else descs[0]


def _large(plan: Plan, soc: str, small: TilingTrial) -> Iterator[TilingTrial]:
    """The call with a long first dim in all its inputs or else in one, if that gives work to several cores."""
    inputs = small.call.inputs
    for names in (list(inputs), *([name] for name in inputs)):
        call = replace(small.call, inputs={**inputs, **{name: _grown(inputs[name]) for name in names}})
        try:
            trial = _tried(plan, soc, f"{small.name}_large", call, infer(plan.op, call))
        except CallError:
            continue
        if trial.tiled and trial.tiled.split.total >= _GROWTH:
            yield trial
            return


def _wrong_shapes(plan: Plan, soc: str, valid: TilingTrial) -> Iterator[TilingTrial]:
    for port in plan.op.outputs:
        descs = tensors_of(valid.outputs.get(port.name))
        if descs and port.shape and has_fixed_shape(port):
            wrong = replace(descs[0], shape=(*descs[0].shape, 2))
            outputs = {**valid.outputs, port.name: (wrong, *descs[1:]) if port.kind == "dynamic" else wrong}
            yield _tried(plan, soc, f"wrong_shape_of_{port.name}", valid.call, outputs)


def tiling_trials(plan: Plan, soc: str, trials: list[Trial]) -> list[TilingTrial]:
    results = []
    by_ub_bytes: dict[int, TilingTrial] = {}
    for trial in trials:
        if trial.soc not in (None, soc):
            continue
        result = _tried(plan, soc, trial.name, trial.call, trial.given_outputs)
        if trial.case and trial.case.expect is None:
            result = replace(result, is_accepted=False, tiled=None)
        elif trial.purpose == "row" and trial.tiles_on(plan.op, plan.socs[soc].soc):
            result = replace(result, is_accepted=True)
        if trial.purpose == "row" and result.tiled:
            by_ub_bytes.setdefault(plan.socs[soc].ub_bytes[result.tiled.row], result)
        results.append(result)
    valid = list(by_ub_bytes.values())
    results += [trial for small in valid for trial in _large(plan, soc, small)]
    return results + [trial for first in valid[:1] for trial in _wrong_shapes(plan, soc, first)]
