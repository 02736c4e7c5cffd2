"""Runs each of an operator's kernels on every row and case, and judges the results by the reference runtime."""

import shlex
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from opgen.cann.dtypes import DTYPES
from opgen.cann.socs import current_name
from opgen.cases.derive import named_rows
from opgen.cases.integers import integer_ranges
from opgen.cases.samples import Sampler
from opgen.codegen import host_cpu
from opgen.codegen.job import File, Job
from opgen.diagnostics.wording import counted, listing
from opgen.infer.calls import Call, CallError, CannotCompute, NoResult, TensorDesc, labelled
from opgen.infer.inference import infer, infer_call
from opgen.native.kernels.device import DeviceKernel, row_of
from opgen.native.kernels.host import HostKernel
from opgen.native.kernels.programs import KernelFailure, NotRunnable
from opgen.native.kernels.repeat import run_arguments
from opgen.native.kernels.runs import Indices, KernelRun, case_runs, row_runs, spread_runs
from opgen.native.messages import explain_build, explain_lack, first_error
from opgen.native.sources import Sources
from opgen.native.toolchain import BuildError, Toolchain
from opgen.runtime.arrays import Array, Arrays, converted, from_numbers, numpy_dtype, widened
from opgen.runtime.compare import compare_outputs
from opgen.runtime.execution import execute
from opgen.runtime.outcomes import Outcome
from opgen.runtime.random_inputs import case_arrays, random_inputs
from opgen.spec.model import Operator, Row, SocSpec

_MOST_HANGS = 2
_HANG_SECONDS = 10
_NAMES_SHOWN = 4

Kernel = Callable[[KernelRun, Arrays, Arrays | None], Arrays]
"""It takes the inputs and, where there are any, the expected outputs."""


def gap(name: str, op: Operator, reason: str) -> Outcome:
    return Outcome(name, "skipped", reason, position=op.position, is_gap=True)


def unbuilt(name: str, op: Operator, error: BuildError, has_own_code: bool) -> Outcome:
    lack = explain_lack(error) if has_own_code else None
    return gap(name, op, lack) if lack else Outcome(name, "failed", explain_build(error), position=op.position)


def check_device(
    job: Job, soc: SocSpec, sources: Sources, command: Sequence[str], toolchain: Toolchain
) -> Iterator[Outcome]:
    """`command` is how `opgen run` is started on the spec."""
    name, op = f"kernel/{soc.name}", job.op
    if not (job.wants("kernel") or any(path.startswith("op_kernel/") for path in sources.on_disk)):
        return
    try:
        kernel = DeviceKernel(job, soc.name, sources, toolchain)
    except NotRunnable as error:
        yield gap(name, op, str(error))
    except KernelFailure as error:
        yield Outcome(name, "failed", str(error), position=op.position)
    except BuildError as error:
        yield unbuilt(name, op, error, has_own_code=bool(sources.on_disk))
    else:
        op = replace(op, reference=None) if all(port.value for port in op.outputs) else op
        found = list(_device_runs(op, soc, kernel.is_hand_written, has_own_tiling=not job.wants("tiling")))
        yield from (each for each in found if isinstance(each, Outcome))
        runs = [
            replace(run, call=replace(run.call, soc=current_name(soc.name)))
            for run in found
            if isinstance(run, KernelRun)
        ]
        yield from _launched(op, soc, kernel, runs, command)


def _device_runs(
    op: Operator, soc: SocSpec, is_hand_written: bool, has_own_tiling: bool
) -> Iterator[KernelRun | Outcome]:
    """A person's kernel may have a path of its own for each dtype, so all its rows get every size."""
    rows = {name: row for name, owner, row in named_rows(op) if owner is soc}
    for run in _runs(op, rows.items(), "kernel"):
        # A tiling that opgen started promises the kernel an idle block for such a call.
        if has_own_tiling and isinstance(run, KernelRun) and not _is_launched(op, run.call):
            continue
        yield run
        if isinstance(run, KernelRun) and run.name in (rows if is_hand_written else list(rows)[:1]):
            yield from spread_runs(op, run)
    yield from (replace(run, name=f"{soc.name}_{run.name}") for run in case_runs(op) if _has_row(op, run.call, soc))


def _is_launched(op: Operator, call: Call) -> bool:
    """Where all outputs are empty, aclnn and GE call neither tiling nor the kernel, unless the def asks them to."""
    outputs = [desc for _, desc in labelled(infer(op, call))]
    return op.opdef.launch_when_empty or not outputs or not all(desc.is_concrete and desc.size == 0 for desc in outputs)


def _launched(
    op: Operator, soc: SocSpec, kernel: DeviceKernel, runs: Sequence[KernelRun], command: Sequence[str]
) -> Iterator[Outcome]:
    """The calls that meet the same fault, or the same obstacle, give one outcome."""
    kernel.prepare((run.call, run.cores) for run in runs)
    by_cause: dict[str, list[Outcome]] = {}
    causes: dict[str, str] = {}
    hangs = 0

    def launch(run: KernelRun, arrays: Arrays, expected: Arrays | None) -> Arrays:
        try:
            return kernel.launch(run.call, arrays, expected, run.cores).outputs
        except KernelFailure as error:
            verdict = _despite_fault(op, error.outputs, expected)
            causes[run.name] = (error.cause or str(error)) + verdict
            raise KernelFailure(f"{error}{verdict}") from None

    for number, run in enumerate(runs):
        name = f"kernel/{run.name}"
        if hangs == _MOST_HANGS:
            left = counted(len(runs) - number, "more call")
            by_cause[name] = [Outcome(name, "skipped", f"{left} did not run, after so many did not finish")]
            break
        try:
            outcome = _outcome(name, op, run, launch, refuses=False)
        except BuildError as error:
            outcome = unbuilt(name, op, error, kernel.is_hand_written)
            causes[run.name] = first_error(error)
        else:
            if outcome.status == "failed" and causes.get(run.name) not in by_cause:
                again = shlex.join([*command, "--native", "--soc", soc.name, *run_arguments(run, _given(op, run))])
                outcome = replace(outcome, message=f"{outcome.message}\nrepeat it with: {again}")
            hangs += outcome.status == "failed" and outcome.seconds > _HANG_SECONDS
        by_cause.setdefault(causes.get(run.name) or outcome.message or name, []).append(outcome)
    for first, *others in by_cause.values():
        names = listing([each.name.removeprefix("kernel/") for each in others], _NAMES_SHOWN)
        yield replace(first, message=f"{first.message}\nthe same holds for {names}") if others else first


def _despite_fault(op: Operator, actual: Arrays | None, expected: Arrays | None) -> str:
    """A line that tells a fault which a chip may hide from one that spoils the result."""
    if actual is None or expected is None:
        return ""
    matches = all(comparison.passed for _, comparison in compare_outputs(op, actual, expected))
    return (
        "\nthe outputs match the reference all the same" if matches else "\nthe outputs differ from the reference too"
    )


def _runs(op: Operator, rows: Iterable[tuple[str, Row]], prefix: str) -> Iterator[KernelRun | Outcome]:
    sampler = Sampler(op)
    for number, (name, row) in enumerate(rows):
        runs = list(row_runs(op, sampler, row, name, is_first=number == 0))
        yield from runs
        if not runs:
            yield gap(f"{prefix}/{name}", op, "no valid call was found: add a case with this row")


def _has_row(op: Operator, call: Call, soc: SocSpec | None = None) -> bool:
    try:
        return row_of(soc, infer_call(op, replace(call, soc=current_name(soc.name) if soc else None))) is not None
    except CallError:
        return False


def check_host(job: Job, sources: Sources, toolchain: Toolchain) -> Iterator[Outcome]:
    files = sources.files
    if not any(file.path == job.path("host_cpu") for file in files):
        return
    try:
        kernel = HostKernel(job, {file.path: file.text for file in files}, toolchain)
    except BuildError as error:
        yield unbuilt("host_cpu", job.op, error, has_own_code=bool(sources.on_disk))
        return
    fresh = [
        file for file in host_cpu.render(job) if isinstance(file, File) and file.starter and file.path.endswith(".h")
    ]
    op = job.op if fresh else replace(job.op, reference=None)
    if any(file in files for file in fresh) or not op.is_executable:
        reason = f"{fresh[0].path} is not filled in" if op.is_executable else "there is no reference to compare with"
        yield gap("host_cpu", op, f"it compiles, but {reason}")
        return
    rows = ((f"row_{number}", row) for number, row in enumerate(op.rows, 1))
    cases = (run for run in case_runs(op) if _has_row(op, run.call) or (run.case and run.case.expect is None))

    def executed(run: KernelRun, arrays: Arrays, _: Arrays | None) -> Arrays:
        return kernel.run(run.call, arrays)

    for run in (*_runs(op, rows, "host_cpu"), *cases):
        yield run if isinstance(run, Outcome) else _outcome(f"host_cpu/{run.name}", op, run, executed, refuses=True)


def _given(op: Operator, run: KernelRun) -> Arrays:
    """The inputs that `opgen run` would not draw the same."""
    if run.case:
        return {}
    drawn = random_inputs(op, run.call)
    pairs = ((name, entry, drawn[name]) for name, entry in _inputs(op, run).items())
    return {name: a for name, a, b in pairs if isinstance(a, np.ndarray) and a.tobytes() != np.asarray(b).tobytes()}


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
            elif gives_unsigned and not op.input(name).sample and DTYPES[desc.dtype].family == "float":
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
    except NotRunnable as error:
        return gap(name, op, str(error))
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
        expected = execute(op, run.call, arrays, Path(op.position.path).parent) if op.is_executable else None
    except CannotCompute:
        raise
    except NoResult as error:
        if not (run.indices or run.case):
            raise CannotCompute(f"the reference has no result for random data: {error.message}") from None
        refusal = error.message
    except CallError as error:
        refusal = error.message
    try:
        actual = kernel(run, arrays, expected)
    except CallError as error:
        return "" if refusal else f"it refuses a call that the reference accepts: {error.message}"
    if not op.is_executable:
        raise NotRunnable("it runs without a fault, but the spec has no `value` or `reference` to compare with")
    if expected is None:
        return f"it accepts a call that the reference refuses: {refusal}" if refuses else ""
    comparisons = compare_outputs(op, actual, expected)
    return "\n".join(f"`{label}` {comparison.describe()}" for label, comparison in comparisons if not comparison.passed)
