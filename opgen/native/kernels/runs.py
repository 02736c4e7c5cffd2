"""The calls that kernels are run on: the spec's cases, and for each row a few that reach every path of a kernel."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import cycle
from typing import Literal, get_args

from opgen.cases.samples import Sampler, call_of, lacks_values
from opgen.infer.calls import Call, CallError, TensorDesc, labelled
from opgen.infer.inference import infer
from opgen.rules import tree
from opgen.spec.model import Case, Operator, Row

_LARGE = 30_011
"""Several tiles on each of a few cores, with a tail that is no multiple of anything."""
_MOST_ELEMENTS = 1 << 24
_MOST_LARGE = 4 * _LARGE
_BROADCAST_SHAPES = ((4, 1, 37), (3, 1), (37,), ())

Indices = Literal["negative_index", "index_past_end", "bad_index"]
"""What becomes of a run's integers: they count from the end, are just too large, or are their dtypes' extremes."""

Shapes = Mapping[str, tuple[int, ...]]


@dataclass(frozen=True)
class KernelRun:
    name: str
    call: Call
    case: Case | None = None
    """Where it has data, that data is used."""
    indices: Indices | None = None


def case_runs(op: Operator) -> Iterator[KernelRun]:
    """Those that data can be made for."""
    for case in op.cases:
        with suppress(CallError):
            call = call_of(op, case)
            descs = [desc for _, desc in labelled(call.inputs)]
            has_data = all(desc.is_concrete for desc in descs) and not lacks_values(op, call)
            if has_data and max([_output_size(op, call) or 0, *(desc.size for desc in descs)]) <= _MOST_ELEMENTS:
                yield KernelRun(case.name, call, case)


def row_runs(op: Operator, sampler: Sampler, row: Row, name: str, is_first: bool) -> Iterator[KernelRun]:
    """What does not depend on dtypes is tried on the first row only."""
    sample = sampler.for_row(row)
    if sample is None:
        return
    call = sample.call
    yield KernelRun(name, call)
    variants = {"large": _resized(op, call, _LARGE), "broadcast": _broadcast(op, call)}
    if is_first:
        variants |= {"empty": _resized(op, call, 0), **dict(_other_branches(op, call))}
    yield from (KernelRun(f"{name}_{suffix}", variant) for suffix, variant in variants.items() if variant)
    nodes = (node for port in op.outputs if port.value for node in tree.walk(port.value.tree))
    if any(isinstance(node, tree.ValueCall) and node.function == "take" for node in nodes):
        yield from (KernelRun(f"{name}_{indices}", call, indices=indices) for indices in get_args(Indices))


def _output_size(op: Operator, call: Call) -> int | None:
    """None for a call that is refused."""
    try:
        return max((desc.size for _, desc in labelled(infer(op, call)) if desc.is_concrete), default=0)
    except CallError:
        return None


def _free_shapes(call: Call) -> Shapes:
    return {name: desc.shape for name, desc in call.inputs.items() if isinstance(desc, TensorDesc) and not desc.value}


def _with_shapes(call: Call, shapes: Shapes) -> Call:
    changed = {
        name: replace(desc, shape=shapes[name])
        for name, desc in call.inputs.items()
        if name in shapes and isinstance(desc, TensorDesc)
    }
    return replace(call, inputs={**call.inputs, **changed})


def _resized(op: Operator, call: Call, size: int) -> Call | None:
    """A valid call whose output has about this many elements, or none at all."""
    shapes = _free_shapes(call)
    flat: list[Shapes] = [dict.fromkeys(shapes, (size,)), *({name: (size,)} for name in reversed(list(shapes)))]
    dims = sorted({dim for shape in shapes.values() for dim in shape})
    stretched: list[Shapes] = [
        {name: tuple(length if dim == old else dim for dim in shape) for name, shape in shapes.items()}
        for length in (size, size // 10, size // 100)
        for old in dims
    ]
    for candidate in (_with_shapes(call, each) for each in (*flat, *stretched)):
        found = _output_size(op, candidate)
        if found is not None and (size <= found <= _MOST_LARGE if size else found == 0):
            return candidate
    return None


def _broadcast(op: Operator, call: Call) -> Call | None:
    shapes = _free_shapes(call)
    candidate = _with_shapes(call, dict(zip(shapes, cycle(_BROADCAST_SHAPES))))
    return candidate if _output_size(op, candidate) else None


def _other_branches(op: Operator, call: Call) -> Iterator[tuple[str, Call]]:
    """The call without each optional input, and with each other value of a bool attr or one that has choices."""
    variants = {
        f"without_{port.name}": replace(call, inputs={k: v for k, v in call.inputs.items() if k != port.name})
        for port in op.inputs
        if port.kind == "optional" and port.name in call.inputs
    }
    for attr in op.attrs:
        values = (False, True) if attr.type == "bool" else () if attr.type.startswith("list_") else attr.choices
        for number, value in enumerate(values, 1):
            if value != call.attrs.get(attr.name, attr.when_absent):
                variants[f"{attr.name}_{number}"] = replace(call, attrs={**call.attrs, attr.name: value})
    return ((name, variant) for name, variant in variants.items() if _output_size(op, variant))
