"""Gives one call its data, runs a kernel on it, and judges the result by the reference runtime."""

import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from opgen.cann.dtypes import DTYPES
from opgen.cann.socs import current_name
from opgen.cases.integers import integer_ranges
from opgen.cases.samples import Sampler
from opgen.infer.calls import Call, CallError, CannotCompute, NoResult, TensorDesc, labelled
from opgen.infer.inference import infer, infer_call, row_of
from opgen.native.kernels.errors import KernelFailure, NotRunnable
from opgen.native.kernels.runs import Indices, KernelRun, row_runs
from opgen.native.outcomes import gap
from opgen.runtime.arrays import Array, Arrays, converted, from_numbers, numpy_dtype, widened
from opgen.runtime.compare import compare_outputs
from opgen.runtime.execution import execute
from opgen.runtime.outcomes import Outcome
from opgen.runtime.random_inputs import case_arrays, random_inputs
from opgen.spec.model import Operator, Row, SocSpec

Kernel = Callable[[KernelRun, Arrays, Arrays | None], Arrays]
"""Runs a kernel on a call's inputs. It also gets the expected outputs, if any, for shapes that no rule gives."""

_ROUNDING_HINT = (
    "each call of a composition rounds its result, and later calls can magnify a last bit that falls the other way: "
    "if an error of this size is acceptable, give the output a `tolerance`"
)


def runs_of_rows(
    op: Operator, rows: Iterable[tuple[str, Row]], prefix: str, soc: str | None = None
) -> Iterator[KernelRun | Outcome]:
    """The runs for each named row, or a gap where no valid call with that row is found."""
    sampler = Sampler(op)
    for number, (name, row) in enumerate(rows):
        sample = sampler.for_row(row, soc)
        runs = list(row_runs(op, sample.call, name, is_first=number == 0)) if sample else []
        yield from runs
        if not runs:
            yield gap(f"{prefix}/{name}", op, "no valid call was found: add a case with this row")


def has_row(op: Operator, call: Call, soc: SocSpec | None = None) -> bool:
    try:
        return row_of(soc, infer_call(op, replace(call, soc=current_name(soc.name) if soc else None))) is not None
    except CallError:
        return False


def given_inputs(op: Operator, run: KernelRun) -> Arrays:
    """The run's inputs whose data `opgen run` would not draw by itself, so that a command must spell it out."""
    if run.case:
        return {}
    drawn = random_inputs(op, run.call)
    return {
        name: array
        for name, array in _inputs(op, run).items()
        if isinstance(array, np.ndarray) and array.tobytes() != np.asarray(drawn[name]).tobytes()
    }


def _inputs(op: Operator, run: KernelRun) -> Arrays:
    """The data of a run: its case's own, else random. A call that the spec refuses gets zeros."""
    given = case_arrays(run.case) if run.case else {}
    try:
        outputs = infer(op, run.call)
    except CallError:
        return {name: _zeros(entry) for name, entry in run.call.inputs.items()} | given
    arrays = random_inputs(op, run.call, given=given)
    gives_unsigned = any(DTYPES[desc.dtype].family == "uint" for _, desc in labelled(outputs))
    for name, desc in run.call.inputs.items():
        array = arrays[name]
        if isinstance(desc, TensorDesc) and isinstance(array, np.ndarray) and name not in given and desc.value is None:
            if run.indices and array.dtype.kind in "iu":
                _, last = integer_ranges(op, run.call)[name]
                arrays[name] = _as_indices(array, run.indices, last)
            elif gives_unsigned and not op.input(name).sample and DTYPES[desc.dtype].family == "float":
                # What a negative float becomes as an unsigned integer differs among machines.
                arrays[name] = converted(np.abs(widened(array)), desc.dtype)
    return arrays


def _as_indices(valid: Array, indices: Indices, last: int) -> Array:
    """Replaces valid indices, of which `last` is the greatest possible, by the unusual ones that a run asks for."""
    limits = np.iinfo(valid.dtype)
    if indices == "negative_index":
        return np.asarray(-1 - valid) if limits.min else valid
    numbers = [min(last + 1, limits.max)] if indices == "index_past_end" else [limits.max, limits.min]
    return np.resize(np.array(numbers, valid.dtype), valid.shape)


def _zeros(entry: TensorDesc | tuple[TensorDesc, ...]) -> Array | list[Array]:
    if isinstance(entry, tuple):
        return [np.zeros(desc.shape, numpy_dtype(desc.dtype)) for desc in entry]
    return from_numbers(entry.value or (0,) * entry.size, entry.shape, entry.dtype)


def judged(name: str, op: Operator, run: KernelRun, kernel: Kernel, must_refuse: bool) -> Outcome:
    """Runs the kernel on one call, and compares its outputs with the reference's.

    With `must_refuse`, as for Host CPU code, it must refuse each call that the reference refuses. A device kernel
    cannot refuse, so on such a call it only has to stay within its tensors.
    """
    started = time.perf_counter()
    position = run.case.position if run.case else op.position
    try:
        problem = _problem(op, run, kernel, must_refuse)
    except NotRunnable as error:
        return gap(name, op, str(error))
    except CannotCompute as error:
        return Outcome(name, "skipped", error.message, position=position)
    except KernelFailure as error:
        problem = str(error)
    return Outcome(name, "failed" if problem else "passed", problem, time.perf_counter() - started, position)


def _problem(op: Operator, run: KernelRun, kernel: Kernel, must_refuse: bool) -> str:
    """What is wrong with the kernel's answer to the call, or an empty text."""
    arrays = _inputs(op, run)
    expected = refusal = None
    try:
        expected = execute(op, run.call, arrays, Path(op.position.path).parent) if op.is_executable else None
    except CannotCompute:
        raise
    except NoResult as error:
        if not (run.indices or run.case):
            raise CannotCompute(f"the reference has no result for random data: {error.message}") from None
        refusal = error.message
    except CallError as error:
        if not (must_refuse or run.case):
            raise NotRunnable(f"the reference fails, so nothing can be compared: {error.message}") from None
        refusal = error.message
    try:
        actual = kernel(run, arrays, expected)
    except CallError as error:
        refuser = "it" if must_refuse else "tiling"
        return "" if refusal else f"{refuser} refuses a call that the spec accepts: {error.message}"
    if not op.is_executable:
        raise NotRunnable("it runs without a fault, but the spec has no `value` or `reference` to compare with")
    if expected is None:
        return f"it accepts a call that the reference refuses: {refusal}" if must_refuse else ""
    wrong = {label: each for label, each in compare_outputs(op, actual, expected) if not each.passed}
    lines = [f"`{label}` {comparison.describe()}" for label, comparison in wrong.items()]
    if wrong and len(op.composition.calls) > 1 and all(each.may_be_rounding for each in wrong.values()):
        lines.append(_ROUNDING_HINT)
    return "\n".join(lines)
