"""Runs each of an operator's kernels on every row and case, and judges the results by the reference runtime."""

import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from opgen.cann.dtypes import DTYPES
from opgen.cann.platforms import platform_of
from opgen.cases.derive import named_rows
from opgen.cases.integers import integer_ranges
from opgen.cases.samples import Sampler
from opgen.codegen import host_cpu
from opgen.codegen.job import File, Job
from opgen.codegen.kernel import entries
from opgen.infer.binding import bind, matching_rows
from opgen.infer.calls import Call, CallError, CannotCompute, NoResult, TensorDesc, labelled
from opgen.infer.inference import infer
from opgen.kernels.plan import device_plan
from opgen.native.kernels.device import DeviceKernel
from opgen.native.kernels.host import HostKernel
from opgen.native.kernels.programs import KernelFailure
from opgen.native.kernels.runs import Indices, KernelRun, case_runs, row_runs
from opgen.native.toolchain import Toolchain
from opgen.runtime.arrays import Array, Arrays, converted, from_numbers, numpy_dtype, widened
from opgen.runtime.compare import compare_outputs
from opgen.runtime.execution import execute
from opgen.runtime.outcomes import Outcome
from opgen.runtime.random_inputs import case_arrays, random_inputs
from opgen.spec.model import Operator, Row, SocSpec

_FEW_CORES = 2
"""With so few, a modest tensor gives each core several tiles."""

Kernel = Callable[[Call, Arrays], Arrays]


def check_kernels(job: Job, files: Sequence[File], toolchain: Toolchain) -> Iterator[Outcome]:
    """`files` hold each starter as it is on disk. Raises BuildError."""
    op, texts = job.op, {file.path: file.text for file in files}
    owned = {file.path for file in files if not file.starter}
    sampler = Sampler(op)
    for entry in entries(job) if job.wants("kernel") else ():
        for soc in entry.socs:
            if entry.file in owned and device_plan(op, soc.name):
                yield from _check_device(job, soc, DeviceKernel(job, soc.name, texts, toolchain), sampler)
            else:
                yield Outcome(f"kernel/{soc.name}", "skipped", "only generated kernels run here, and this is a starter")
    if job.path("host_cpu") in texts:
        yield from _check_host(job, files, HostKernel(job, texts, toolchain), sampler)


def _runs(
    op: Operator, sampler: Sampler, rows: Iterable[tuple[str, Row]], prefix: str
) -> Iterator[KernelRun | Outcome]:
    for number, (name, row) in enumerate(rows):
        runs = list(row_runs(op, sampler, row, name, is_first=number == 0))
        yield from runs
        if not runs:
            yield Outcome(f"{prefix}/{name}", "skipped", "no valid call was found: add a case with this row")


def _has_row(op: Operator, call: Call, soc: SocSpec | None = None) -> bool:
    try:
        outputs = infer(op, call)
    except CallError:
        return False
    dtypes = {port.dtype.name: desc.dtype for port in op.outputs if isinstance(desc := outputs[port.name], TensorDesc)}
    return any(matching_rows(op, {**bind(op, call).variables, **dtypes}, soc))


def _check_device(job: Job, soc: SocSpec, kernel: DeviceKernel, sampler: Sampler) -> Iterator[Outcome]:
    op = replace(job.op, reference=None)
    few_cores = partial(kernel.run, platform=replace(platform_of(soc.name), cores=_FEW_CORES))
    rows = ((name, row) for name, owner, row in named_rows(op) if owner is soc)
    for run in _runs(op, sampler, rows, "kernel"):
        yield run if isinstance(run, Outcome) else _outcome(f"kernel/{run.name}", op, run, few_cores, refuses=False)
    for run in case_runs(op):
        if _has_row(op, run.call, soc):
            yield _outcome(f"kernel/{soc.name}_{run.name}", op, run, kernel.run, refuses=False)


def _check_host(job: Job, files: Sequence[File], kernel: HostKernel, sampler: Sampler) -> Iterator[Outcome]:
    fresh = [
        file for file in host_cpu.render(job) if isinstance(file, File) and file.starter and file.path.endswith(".h")
    ]
    op = job.op if fresh else replace(job.op, reference=None)
    if any(file in files for file in fresh) or not op.is_executable:
        reason = f"{fresh[0].path} is not filled in" if op.is_executable else "there is no reference to compare with"
        yield Outcome("host_cpu", "skipped", f"it compiles, but {reason}")
        return
    rows = ((f"row_{number}", row) for number, row in enumerate(op.rows, 1))
    cases = (run for run in case_runs(op) if _has_row(op, run.call) or (run.case and run.case.expect is None))
    for run in (*_runs(op, sampler, rows, "host_cpu"), *cases):
        yield run if isinstance(run, Outcome) else _outcome(f"host_cpu/{run.name}", op, run, kernel.run, refuses=True)


def _inputs(op: Operator, run: KernelRun) -> Arrays:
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
            elif gives_unsigned and DTYPES[desc.dtype].family == "float":
                # What a negative float becomes as an unsigned integer differs among machines.
                arrays[name] = converted(np.abs(widened(array)), desc.dtype)
    return arrays


def _as_indices(valid: Array, indices: Indices, last: int) -> Array:
    limits = np.iinfo(valid.dtype)
    if indices == "negative_index":
        return np.asarray(-1 - valid) if limits.min else valid
    numbers = [min(last + 1, limits.max)] if indices == "index_past_end" else [limits.max, limits.min]
    return np.resize(np.array(numbers, valid.dtype), valid.shape)


def _zeros(entry: TensorDesc | tuple[TensorDesc, ...]) -> Array | list[Array]:
    if isinstance(entry, tuple):
        return [np.zeros(desc.shape, numpy_dtype(desc.dtype)) for desc in entry]
    return from_numbers(entry.value or (0,) * entry.size, entry.shape, entry.dtype)


def _outcome(name: str, op: Operator, run: KernelRun, kernel: Kernel, refuses: bool) -> Outcome:
    started = time.perf_counter()
    position = run.case.position if run.case else op.position
    try:
        problem = _problem(op, run, kernel, refuses)
    except CannotCompute as error:
        return Outcome(name, "skipped", error.message, position=position)
    except KernelFailure as error:
        problem = str(error)
    return Outcome(name, "failed" if problem else "passed", problem, time.perf_counter() - started, position)


def _problem(op: Operator, run: KernelRun, kernel: Kernel, refuses: bool) -> str:
    """A kernel that `refuses` must do so where the reference does. Any other must only stay within its tensors."""
    arrays = _inputs(op, run)
    expected = refusal = None
    try:
        expected = execute(op, run.call, arrays, Path(op.position.path).parent)
    except CannotCompute:
        raise
    except NoResult as error:
        if not (run.indices or run.case):
            raise CannotCompute(f"the reference has no result for random data: {error.message}") from None
        refusal = error.message
    except CallError as error:
        refusal = error.message
    try:
        actual = kernel(run.call, arrays)
    except CallError as error:
        return "" if refusal else f"it refuses a call that the reference accepts: {error.message}"
    if expected is None:
        return f"it accepts a call that the reference refuses: {refusal}" if refuses else ""
    comparisons = compare_outputs(op, actual, expected)
    return "\n".join(f"`{label}` {comparison.describe()}" for label, comparison in comparisons if not comparison.passed)
