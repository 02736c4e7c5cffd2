"""Warns where the calls and random data of a test would let a fault pass."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import numpy as np

from opgen.cases.draws import CannotDraw
from opgen.cases.integers import integer_uses
from opgen.cases.samples import lacks_values
from opgen.cases.sizes import free_shapes, in_ranks, in_rows
from opgen.infer.calls import Call, CallError, CannotCompute, NoResult, labelled, tensors_of
from opgen.runtime.arrays import Array, Arrays, widened
from opgen.runtime.execution import execute
from opgen.runtime.random_inputs import random_inputs
from opgen.spec.model import Operator
from opgen.spec.reference import with_references

_ENOUGH_ELEMENTS = 32
_SMALL_INPUTS = 4096
_SHARE_NOT_FINITE = 0.25
"""A root or a logarithm of normal data is NaN in half of its elements, give or take chance."""


def _indices(op: Operator, call: Call, drawn: list[str]) -> Iterator[str]:
    """Warns of random indices that cover too little of their axis."""
    longest = max((dim for _, desc in labelled(call.inputs) for dim in desc.shape), default=0)
    for name, use in integer_uses(op, call).items():
        sample = op.input(name).sample
        if name not in drawn or (sample and sample.range):
            continue
        hint = "give it a `sample` with its range"
        if use.role == "index" and use.low == use.high:
            yield f"the index `{name}` can take only one value here; test with a longer axis too"
        elif use.role == "guess" and use.low == use.high:
            yield f"`{name}` may be an index, so it is drawn within the shortest axis and takes only one value; {hint}"
        elif use.role == "guess" and use.high + 1 < longest:
            yield f"`{name}` may be an index, so it is drawn within the shortest axis, from 0 to {use.high}; {hint}"


def _not_finite(op: Operator, call: Call, given: Arrays, outputs: Arrays) -> Iterator[str]:
    """Warns of outputs that are largely NaN or infinite. One of few elements is computed for more seeds."""
    results: dict[str, list[Array]] = {label: [array] for label, array in labelled(outputs)}
    floats = [label for label, (array,) in results.items() if array.size and widened(array).dtype.kind in "fc"]
    fewest = min((results[label][0].size for label in floats), default=_ENOUGH_ELEMENTS)
    if not with_references(op) and sum(desc.size for _, desc in labelled(call.inputs)) <= _SMALL_INPUTS:
        for seed in range(1, _ENOUGH_ELEMENTS // fewest):
            with suppress(NoResult):
                for label, array in labelled(execute(op, call, random_inputs(op, call, seed, given), Path())):
                    results.setdefault(label, []).append(array)
    for label in floats:
        count = sum(np.count_nonzero(~np.isfinite(widened(array))) for array in results[label])
        if count >= _SHARE_NOT_FINITE * sum(array.size for array in results[label]):
            yield (
                f"random data makes much of `{label}` NaN or infinite, where a wrong kernel may match too; "
                "give the inputs a `sample` with the range that they really have"
            )


def data_warnings(op: Operator, call: Call, given: Arrays, outputs: Arrays) -> list[str]:
    """The warnings for a call that gave `outputs`, and had random data in the inputs that are not `given`."""
    drawn = [
        name
        for name, entry in call.inputs.items()
        if name not in given and any(desc.size and desc.value is None for desc in tensors_of(entry))
    ]
    return [*_indices(op, call, drawn), *_not_finite(op, call, given, outputs)] if drawn else []


def _failure(op: Operator, call: Call | None, spec_dir: Path) -> str:
    """Why a call that the rules accept has no result, or an empty text."""
    if call is None or lacks_values(op, call):
        return ""
    try:
        execute(op, call, random_inputs(op, call), spec_dir)
    except (CannotCompute, CannotDraw):
        return ""
    except CallError as error:
        return error.message
    return ""


def unequal_dims_warnings(op: Operator, sample: Call, spec_dir: Path) -> list[str]:
    """Executes calls like `sample` whose dims or ranks differ, and warns if the rules accept one that has no result.

    A derived call has equal shapes and dims where the rules allow. That hides a forgotten `keepdims`, one axis for
    another, and an input that the output's `shape` leaves out of its broadcast.
    """
    if failure := _failure(op, in_rows(op, sample, 3, 5), spec_dir):
        hint = "correct the value (a reduction may need keepdims=True), or add a check that refuses such a call"
        return [f"the rules accept a call with unequal dims, but it has no result: {failure}\n{hint}"]
    if len(free_shapes(sample)) > 1 and (failure := _failure(op, in_ranks(op, sample), spec_dir)):
        hint = "add a check on the inputs' shapes, or take each of them into `shape`, as `broadcast` does"
        return [f"the rules accept inputs of unequal shapes, but the call has no result: {failure}\n{hint}"]
    return []
