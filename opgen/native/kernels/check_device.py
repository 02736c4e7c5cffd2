"""Launches one SoC's kernel on every row and case."""

import re
import shlex
from collections.abc import Iterator, Sequence
from dataclasses import replace

from opgen.cann.socs import current_name
from opgen.cases.derive import named_rows
from opgen.codegen.job import Job
from opgen.diagnostics.wording import counted, listing
from opgen.infer.calls import Call, labelled
from opgen.infer.inference import infer
from opgen.native.kernels.device import DeviceKernel
from opgen.native.kernels.judging import gap, given_inputs, has_row, judged, runs_of_rows, unbuilt
from opgen.native.kernels.programs import KernelFailure, NotRunnable
from opgen.native.kernels.repeat import run_arguments
from opgen.native.kernels.runs import KernelRun, case_runs, spread_runs
from opgen.native.messages import first_error
from opgen.native.sources import Sources, is_of_kernel
from opgen.native.toolchain import BuildError, Toolchain
from opgen.runtime.arrays import Arrays
from opgen.runtime.compare import compare_outputs
from opgen.runtime.outcomes import Outcome
from opgen.spec.model import Operator, SocSpec

_MOST_HANGS = 2
_HANG_SECONDS = 10
_NAMES_SHOWN = 4


def check_device(
    job: Job, soc: SocSpec, sources: Sources, command: Sequence[str], toolchain: Toolchain
) -> Iterator[Outcome]:
    """`command` is how `opgen run` is started on the spec."""
    name, op = f"kernel/{soc.name}", job.op
    if not (job.wants("kernel") or any(map(is_of_kernel, sources.on_disk))):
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
        if not kernel.is_hand_written:
            op = replace(op, reference=None)
        found = list(_device_runs(op, soc, kernel.is_hand_written))
        runs = [each for each in found if isinstance(each, KernelRun) and _is_fair(job, each, kernel.is_hand_written)]
        yield from (each for each in found if isinstance(each, Outcome))
        on_soc = [replace(run, call=replace(run.call, soc=current_name(soc.name))) for run in runs]
        outcomes = list(_launched(op, soc, kernel, on_soc, command))
        is_untested = all(each.status == "skipped" for each in outcomes)
        yield from (replace(each, is_gap=True) if is_untested else each for each in outcomes)


def _device_runs(op: Operator, soc: SocSpec, is_hand_written: bool) -> Iterator[KernelRun | Outcome]:
    """A person's kernel may have a path of its own for each dtype, so all its rows get every size."""
    rows = {name: row for name, owner, row in named_rows(op) if owner is soc}
    for run in runs_of_rows(op, rows.items(), "kernel", soc.name):
        yield run
        if isinstance(run, KernelRun) and run.name in (rows if is_hand_written else list(rows)[:1]):
            yield from spread_runs(op, run)
    for run in case_runs(op):
        if current_name(run.call.soc or soc.name) == current_name(soc.name) and has_row(op, run.call, soc):
            yield replace(run, name=f"{soc.name}_{run.name}")


def _is_fair(job: Job, run: KernelRun, is_hand_written: bool) -> bool:
    """Whether a sound kernel must cope with the call. Only opgen's own promise to survive an index out of range."""
    if is_hand_written and run.indices:
        return run.indices == "negative_index" and not any(port.sample for port in job.op.inputs)
    # A tiling that opgen started promises the kernel an idle block for an empty call.
    return job.wants("tiling") or _is_launched(job.op, run.call)


def _is_launched(op: Operator, call: Call) -> bool:
    """Where all outputs are empty, aclnn and GE call neither tiling nor the kernel, unless the def asks them to."""
    outputs = [desc for _, desc in labelled(infer(op, call))]
    return op.opdef.launch_when_empty or not outputs or not all(desc.is_concrete and desc.size == 0 for desc in outputs)


def _launched(
    op: Operator, soc: SocSpec, kernel: DeviceKernel, runs: Sequence[KernelRun], command: Sequence[str]
) -> Iterator[Outcome]:
    """The calls that meet the same fault or obstacle, or get the same outputs of one row wrong, give one outcome."""
    kernel.prepare((run.call, run.cores) for run in runs)
    by_cause: dict[str, list[Outcome]] = {}
    causes: dict[str, str] = {}
    hung: set[str] = set()
    hangs = 0

    def launch(run: KernelRun, arrays: Arrays, expected: Arrays | None) -> Arrays:
        try:
            outputs = kernel.launch(run.call, arrays, expected, run.cores).outputs
        except KernelFailure as error:
            verdict = _despite_fault(op, error.outputs, expected)
            causes[run.name] = (error.cause or str(error)) + verdict
            hung.update([run.name] * error.hangs)
            raise KernelFailure(f"{error}{verdict}") from None
        if wrong := _wrong_outputs(op, outputs, expected):
            causes[run.name] = f"{wrong} for {[desc.dtype for _, desc in labelled(run.call.inputs)]}"
        return outputs

    for number, run in enumerate(runs):
        name = f"kernel/{run.name}"
        if hangs == _MOST_HANGS:
            left = counted(len(runs) - number, "more call")
            by_cause[name] = [Outcome(name, "skipped", f"{left} did not run, after so many did not finish")]
            break
        try:
            outcome = judged(name, op, run, launch, refuses=False)
        except BuildError as error:
            outcome = unbuilt(name, op, error, kernel.is_hand_written)
            causes[run.name] = first_error(error)
        else:
            # Tiling refuses calls of several sizes for one reason.
            if outcome.status == "failed" and (
                causes.setdefault(run.name, re.sub(r"\d+", "", outcome.message)) not in by_cause
            ):
                again = shlex.join(
                    [*command, "--native", "--soc", soc.name, *run_arguments(run, given_inputs(op, run))]
                )
                outcome = replace(outcome, message=f"{outcome.message}\nrepeat it with: {again}")
            hangs += run.name in hung and outcome.seconds > _HANG_SECONDS
        by_cause.setdefault(causes.get(run.name) or outcome.message or name, []).append(outcome)
    for first, *others in by_cause.values():
        names = listing([each.name.removeprefix("kernel/") for each in others], _NAMES_SHOWN)
        yield replace(first, message=f"{first.message}\nthe same holds for {names}") if others else first


def _wrong_outputs(op: Operator, actual: Arrays, expected: Arrays | None) -> list[str]:
    """Each with its dtype."""
    comparisons = compare_outputs(op, actual, expected) if expected else ()
    dtypes = {label: array.dtype for label, array in labelled(actual)}
    return [f"{label} {dtypes.get(label)}" for label, comparison in comparisons if not comparison.passed]


def _despite_fault(op: Operator, actual: Arrays | None, expected: Arrays | None) -> str:
    """A line that tells a fault which a chip may hide from one that spoils the result."""
    if actual is None or expected is None:
        return ""
    if _wrong_outputs(op, actual, expected):
        return "\nthe outputs differ from the reference too"
    return "\nthe outputs match the reference all the same"
