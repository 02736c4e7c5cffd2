"""The calls that kernels are run on: the spec's cases, and for each row a few that reach every path of a kernel."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Literal, get_args

from opgen.cases.samples import call_of, lacks_values
from opgen.cases.sizes import first_valid, free_shapes, in_ranks, in_rows, output_size, resized, stretched, with_shapes
from opgen.infer.calls import Call, CallError, labelled
from opgen.rules import tree
from opgen.spec.model import Case, Operator

_LARGE = 30_011
"""A number of elements that gives each of a few cores several tiles. It is prime, so there is always a tail."""
_FEW_CORES = 2
_MOST_ELEMENTS = 1 << 24
_SPREADS = (("tail", 1_003, None), ("one_core", 100_003, 1), ("all_cores", 400_009, None))
"""Further sizes for a device: a name, the elements, and the cores that tiling is told of (None for all)."""
_ROWS = (("short_rows", 1_009, 3), ("long_rows", 3, 40_009), ("uneven_rows", 67, 301))
"""Further shapes for kernels that work along the last axis: a name, the number of rows and their length."""

Indices = Literal["negative_index", "index_past_end", "bad_index"]
"""What becomes of a run's integers: they count from the end, are just too large, or are their dtypes' extremes."""


@dataclass(frozen=True)
class KernelRun:
    name: str
    call: Call
    case: Case | None = None
    """The spec's case that the run comes from, whose data is used where it has any."""
    indices: Indices | None = None
    cores: int | None = None
    """How many cores tiling is told that the chip has. None for the real number."""


def case_runs(op: Operator) -> Iterator[KernelRun]:
    """A run for each of the spec's cases that has known shapes and is not too large for real data."""
    for case in op.cases:
        with suppress(CallError):
            call = call_of(op, case)
            descs = [desc for _, desc in labelled(call.inputs)]
            has_data = all(desc.is_concrete for desc in descs) and not lacks_values(op, call)
            if has_data and max([output_size(op, call) or 0, *(desc.size for desc in descs)]) <= _MOST_ELEMENTS:
                yield KernelRun(case.name, call, case)


def row_runs(op: Operator, call: Call, name: str, is_first: bool) -> Iterator[KernelRun]:
    """The runs of one row, made from its sample `call`. What does not depend on dtypes is tried on the first only."""
    yield KernelRun(name, call)
    if large := resized(op, call, _LARGE):
        yield KernelRun(f"{name}_large", large, cores=_FEW_CORES)
    variants = {"broadcast": in_ranks(op, call)}
    if is_first:
        variants |= {"empty": _emptied(op, call), **dict(_other_branches(op, call))}
    yield from (KernelRun(f"{name}_{suffix}", variant) for suffix, variant in variants.items() if variant)
    nodes = (node for port in op.outputs if port.value for node in tree.walk(port.value.tree))
    if any(isinstance(node, tree.ValueCall) and node.function == "take" for node in nodes):
        yield from (KernelRun(f"{name}_{indices}", call, indices=indices) for indices in get_args(Indices))


def spread_runs(op: Operator, sample: KernelRun) -> Iterator[KernelRun]:
    """The sample in sizes that a device shares among its cores and tiles in different ways."""
    call = sample.call
    single = first_valid(
        op, call, [{label: (1,) * len(shape) for label, shape in free_shapes(call).items()}], 0, _LARGE
    )
    variants = [("single", single, None), *((name, resized(op, call, size), cores) for name, size, cores in _SPREADS)]
    variants += [(name, in_rows(op, call, rows, length), None) for name, rows, length in _ROWS]
    seen: list[tuple[Call | None, int | None]] = [(call, None)]
    for suffix, variant, cores in variants:
        if variant and (variant, cores) not in seen:
            seen.append((variant, cores))
            yield KernelRun(f"{sample.name}_{suffix}", variant, cores=cores)


def _emptied(op: Operator, call: Call) -> Call | None:
    """A valid call with empty outputs or, failing that, with an empty input."""
    candidates = (with_shapes(call, shapes) for shapes in stretched(free_shapes(call), 0) if shapes)
    sizes = [(size, candidate) for candidate in candidates if (size := output_size(op, candidate)) is not None]
    return min(sizes, key=lambda pair: pair[0] > 0)[1] if sizes else None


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
    return ((name, variant) for name, variant in variants.items() if output_size(op, variant))
