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
from opgen.native.kernels.errors import KernelFailure, NotRunnable
from opgen.native.kernels.judging import given_inputs, has_row, judged, runs_of_rows
from opgen.native.kernels.repeat import run_arguments
from opgen.native.kernels.runs import KernelRun, case_runs, spread_runs
from opgen.native.messages import first_error
from opgen.native.outcomes import failed, gap, unbuilt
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
    """The outcomes of one SoC's kernel. `command` starts `opgen run` on the spec, to repeat a failure."""
    name, op = f"kernel/{soc.name}", job.op
    if not (job.wants("kernel") or any(map(is_of_kernel, sources.on_disk))):
        return
    try:
        kernel = DeviceKernel(job, soc.name, sources, toolchain)
    except NotRunnable as error:
        yield gap(name, op, str(error))
    except KernelFailure as error:
        yield failed(name, op, str(error))
    except BuildError as error:
        yield unbuilt(name, op, error, sources, is_hand_written=bool(sources.on_disk))
    else:
        if not kernel.is_hand_written:
            # A generated kernel computes `value`, so a `reference` must not judge it.
            op = replace(op, reference=None)
        found = list(_device_runs(op, soc, kernel.is_hand_written))
        runs = [each for each in found if isinstance(each, KernelRun) and _is_fair(job, each, kernel.is_hand_written)]
        yield from (each for each in found if isinstance(each, Outcome))
        on_soc = [replace(run, call=replace(run.call, soc=current_name(soc.name))) for run in runs]
        outcomes = list(_Launches(op, soc, sources, kernel, command).outcomes(on_soc))
        is_untested = all(each.status == "skipped" for each in outcomes)
        yield from (replace(each, is_gap=True) if is_untested else each for each in outcomes)


def _device_runs(op: Operator, soc: SocSpec, is_hand_written: bool) -> Iterator[KernelRun | Outcome]:
    """The calls to launch, and a gap for each row that has none.

    A generated kernel gets the further sizes on its first row only. A hand-written one may have other code for each
    dtype, so it gets them on every row.
    """
    rows = {name: row for name, owner, row in named_rows(op) if owner is soc}
    for run in runs_of_rows(op, rows.items(), "kernel", soc.name):
        yield run
        if isinstance(run, KernelRun) and run.name in (rows if is_hand_written else list(rows)[:1]):
            yield from spread_runs(op, run)
    for run in case_runs(op):
        if current_name(run.call.soc or soc.name) == current_name(soc.name) and has_row(op, run.call, soc):
            yield replace(run, name=f"{soc.name}_{run.name}")


def _is_fair(job: Job, run: KernelRun, is_hand_written: bool) -> bool:
    """Whether a sound kernel must cope with the call. Only generated ones must survive an index out of range."""
    if is_hand_written and run.indices:
        return run.indices == "negative_index" and not any(port.sample for port in job.op.inputs)
    # A tiling that opgen started promises the kernel an idle block for an empty call.
    return job.wants("tiling") or _reaches_kernel(job.op, run.call)


def _reaches_kernel(op: Operator, call: Call) -> bool:
    """False where all outputs are empty: aclnn and GE then call neither tiling nor kernel, unless the def asks it."""
    outputs = [desc for _, desc in labelled(infer(op, call))]
    return op.opdef.launch_when_empty or not outputs or not all(desc.is_concrete and desc.size == 0 for desc in outputs)


class _Launches:
    """Launches a kernel on many calls, and gives one outcome for all those that end for the same cause.

    A cause is a fault at one line, a compiler's first error, the wrong outputs of one row, or else the message itself.
    """

    def __init__(
        self, op: Operator, soc: SocSpec, sources: Sources, kernel: DeviceKernel, command: Sequence[str]
    ) -> None:
        self._op, self._sources, self._kernel = op, sources, kernel
        self._command = [*command, "--native", "--soc", soc.name]
        self._by_cause: dict[str, list[Outcome]] = {}
        self._causes: dict[str, str] = {}
        """By the name of the run."""
        self._hung: set[str] = set()

    def outcomes(self, runs: Sequence[KernelRun]) -> Iterator[Outcome]:
        self._kernel.prepare((run.call, run.cores) for run in runs)
        slow_hangs = 0
        for number, run in enumerate(runs):
            name = f"kernel/{run.name}"
            if slow_hangs == _MOST_HANGS:
                left = counted(len(runs) - number, "more call")
                self._by_cause[name] = [Outcome(name, "skipped", f"{left} did not run, after so many did not finish")]
                break
            outcome = self._outcome(name, run)
            # A hang that the stand-in sees at once, such as a missing event, costs no time.
            slow_hangs += run.name in self._hung and outcome.seconds > _HANG_SECONDS
            self._by_cause.setdefault(self._causes.get(run.name) or outcome.message or name, []).append(outcome)
        for first, *others in self._by_cause.values():
            names = listing([each.name.removeprefix("kernel/") for each in others], _NAMES_SHOWN)
            yield replace(first, message=f"{first.message}\nthe same holds for {names}") if others else first

    def _outcome(self, name: str, run: KernelRun) -> Outcome:
        """The first failure of each cause also gets the command that repeats it."""
        try:
            outcome = judged(name, self._op, run, self._launch, must_refuse=False)
        except BuildError as error:
            self._causes[run.name] = first_error(error)
            return unbuilt(name, self._op, error, self._sources, self._kernel.is_hand_written)
        if outcome.status != "failed":
            return outcome
        # Where tiling refuses calls of several sizes for one reason, its messages differ only in their numbers.
        cause = self._causes.setdefault(run.name, re.sub(r"\d+", "", outcome.message))
        if cause in self._by_cause:
            return outcome
        again = shlex.join([*self._command, *run_arguments(run, given_inputs(self._op, run))])
        return replace(outcome, message=f"{outcome.message}\nrepeat it with: {again}")

    def _launch(self, run: KernelRun, arrays: Arrays, expected: Arrays | None) -> Arrays:
        try:
            outputs = self._kernel.launch(run.call, arrays, expected, run.cores).outputs
        except KernelFailure as error:
            verdict = _despite_fault(self._op, error.outputs, expected)
            self._causes[run.name] = (error.cause or str(error)) + verdict
            if error.hangs:
                self._hung.add(run.name)
            raise KernelFailure(f"{error}{verdict}") from None
        if wrong := _wrong_outputs(self._op, outputs, expected):
            self._causes[run.name] = f"{wrong} for {[desc.dtype for _, desc in labelled(run.call.inputs)]}"
        return outputs


def _wrong_outputs(op: Operator, actual: Arrays, expected: Arrays | None) -> list[str]:
    """The label and dtype of each output that differs from the expected one."""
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
