"""Executes an operator's Host CPU form on every row and case."""

from collections.abc import Iterator
from dataclasses import replace

from opgen.codegen import host_cpu
from opgen.codegen.job import File, Job
from opgen.native.kernels.host import HostKernel
from opgen.native.kernels.judging import has_row, judged, runs_of_rows
from opgen.native.kernels.runs import KernelRun, case_runs
from opgen.native.outcomes import gap, unbuilt
from opgen.native.sources import Sources
from opgen.native.toolchain import BuildError, Toolchain
from opgen.runtime.arrays import Arrays
from opgen.runtime.outcomes import Outcome


def check_host(job: Job, sources: Sources, toolchain: Toolchain) -> Iterator[Outcome]:
    files = sources.files
    if not any(file.path == job.path("host_cpu") for file in files):
        return
    try:
        kernel = HostKernel(job, {file.path: file.text for file in files}, toolchain)
    except BuildError as error:
        yield unbuilt("host_cpu", job.op, error, sources, is_hand_written=bool(sources.on_disk))
        return
    rendered = (file for file in host_cpu.render(job) if isinstance(file, File))
    starters = [file for file in rendered if file.starter and file.path.endswith(".h")]
    # Without a starter the code is generated from `value`, so a `reference` must not judge it.
    op = job.op if starters else replace(job.op, reference=None)
    if any(file in files for file in starters) or not op.is_executable:
        reason = f"{starters[0].path} is not filled in" if op.is_executable else "there is no reference to compare with"
        yield gap("host_cpu", op, f"it compiles, but {reason}")
        return
    rows = ((f"row_{number}", row) for number, row in enumerate(op.rows, 1))
    cases = (run for run in case_runs(op) if has_row(op, run.call) or (run.case and run.case.expect is None))

    def executed(run: KernelRun, arrays: Arrays, _: Arrays | None) -> Arrays:
        return kernel.run(run.call, arrays)

    for run in (*runs_of_rows(op, rows, "host_cpu"), *cases):
        yield run if isinstance(run, Outcome) else judged(f"host_cpu/{run.name}", op, run, executed, must_refuse=True)
