"""Builds the program of the kind `example` on the stand-ins for both sides, and runs it as its user would."""

import re
import time
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from opgen.cann.platforms import Platform, platform_of
from opgen.codegen.example import launched_call
from opgen.codegen.job import Job
from opgen.kernels.expr import Unsupported
from opgen.native import stand_in
from opgen.native.kernels.programs import device_program
from opgen.native.kernels.tiling import platform_words
from opgen.native.messages import explain_crash
from opgen.native.outcomes import gap, unbuilt
from opgen.native.processes import Finished
from opgen.native.sources import Sources
from opgen.native.toolchain import BuildError, Program, Toolchain
from opgen.runtime.outcomes import Outcome
from opgen.tiling.plan import plan_tiling

_FOLDER = Path(__file__).parent / "direct"
_LAUNCH = re.compile(r"(\w+)<<<([^;]+?)>>>")
_UNIT = "direct_launch.cpp"
_RUNTIME = "standin_acl.cpp"


def check_example(job: Job, sources: Sources, toolchain: Toolchain) -> Iterator[Outcome]:
    op = job.op
    if not job.wants("example"):
        return
    try:
        socs = launched_call(job).socs if sources.paths("example", ".asc") else []
    except Unsupported:
        socs = []
    if not socs:
        yield gap("example", op, "there is none to run: `opgen generate` says why")
    for soc in socs:
        name, started = f"example/{soc.name}", time.perf_counter()
        try:
            finished = run_example(job, sources, soc.name, platform_of(soc.name), toolchain)
        except BuildError as error:
            yield unbuilt(name, op, error, sources, is_hand_written=bool(sources.on_disk))
            continue
        said = toolchain.without_scratch(finished.output).strip()
        said = explain_crash(said) if "Sanitizer" in said else said
        problem = "" if finished.ok else f"the program {finished.ending}\n{said}"
        yield Outcome(name, "failed" if problem else "passed", problem, time.perf_counter() - started, op.position)


def run_example(job: Job, sources: Sources, soc: str, chip: Platform, toolchain: Toolchain) -> Finished:
    """Builds the example for the SoC and runs it on `chip`, which need not be the usual one. Raises BuildError."""
    executable = toolchain.build(_program(job, sources, platform_of(soc).npu_arch))
    folder, has_threads = toolchain.folder(), plan_tiling(job.op).socs[soc].has_threads
    (folder / "chip").write_text(" ".join([chip.short_name, str(int(has_threads)), *platform_words(chip)]))
    return toolchain.run(executable, [], folder)


def _program(job: Job, sources: Sources, npu_arch: int) -> Program:
    path = job.path("example")
    files = {file.path: file.text for file in sources.files}
    files[path] = _LAUNCH.sub(r"standin::Direct<\1>{\2}", files[path])
    files[_UNIT] = stand_in.includes(["standin/direct.h", path])
    program = device_program(files, [_UNIT], npu_arch, [f"-DEXAMPLE_ARCH={npu_arch}"], [_FOLDER])
    runtime_text = stand_in.includes(["src/harness/builders.cpp", "src/acl.cpp"])
    runtime = Program({_RUNTIME: runtime_text}, [_RUNTIME], include=[*program.include, Path(stand_in.__file__).parent])
    home = sources.home if sources.on_disk else None
    return replace(program, libraries=("cann",), linked=[*program.linked, runtime], home=home)
