"""Times generated shape inference and tiling at -O2 on the stand-in, and counts their heap allocations.

The calls are the accepted cases of each spec's generated tests. Arguments name specs; without any, all are measured.
"""

import re
import statistics
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from opgen.codegen.job import Job
from opgen.codegen.layouts import LAYOUTS
from opgen.codegen.render import render
from opgen.codegen.tiling.paths import targets
from opgen.native import stand_in
from opgen.native.sources import Sources
from opgen.native.toolchain import Program, Toolchain, open_toolchain
from opgen.spec.loader import load_spec
from opgen.spec.model.settings import Settings

HERE = Path(__file__).parent
REPEATS = 20_000
STAGES = {
    "inference": "Shape inference",
    "unknown": "Shape inference with unknowns",
    "tiling": "Tiling",
    "unparsed": "Tiling without TilingParse",
}


class Measured(NamedTuple):
    case: str
    stage: str
    allocations: int
    nanoseconds: float


def programs(spec: Path, repeats: int) -> Iterator[Program]:
    """One for each arch folder, of which the first has inference too."""
    op = load_spec(spec.read_bytes(), spec.name).op
    assert op is not None
    job = Job(op, LAYOUTS["ops-math"], Settings(), spec.name)
    sources = Sources(render(job).files)
    groups = [[target.source, target.test] for target in targets(job)] or [[]]
    groups[0] += [job.path("infershape"), job.path("ut_infershape")]
    probe = f'#define OPERATOR "{op.op}"\n#define REPEATS {repeats}\n' + (HERE / "host_probe.cpp").read_text("utf-8")
    for units in groups:
        program = sources.program([*units, "probe.cpp"], [job.path("graph_infer")], "harness", {"probe.cpp": probe})
        yield replace(program, sanitize=False, prelude=())


def optimised(program: Program) -> Program:
    """With the stand-in among its units, since the toolchain's own copy is never optimised."""
    libraries = {f"{library}.cpp": stand_in.source(library) for library in program.libraries}
    units = [*libraries, *program.units]
    return replace(program, files={**program.files, **libraries}, units=units, libraries=(), flags=["-O2"])


def measure(toolchain: Toolchain, program: Program) -> Iterator[Measured]:
    finished = toolchain.run(toolchain.build(program), ["0", "60"])
    assert finished.ok and "@opgen failed" not in finished.output, finished.output
    for test in finished.output.split("@opgen begin ")[1:]:
        for stage, allocations, time in re.findall(r"^@probe (\w+) (\d+) (\S+)$", test, re.MULTILINE):
            yield Measured(test.partition("\n")[0], stage, int(allocations), float(time))


def main() -> None:
    specs = list(map(Path, sys.argv[1:])) or sorted((HERE.parent / "specs").glob("*.yaml"))
    specs = [spec for spec in specs if spec.name != "opgen.yaml"]
    print("| Spec | Function | Calls | Median, ns | Slowest, ns | Most allocations |\n|---|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as cache, open_toolchain(Path(cache)) as toolchain:
        for spec in specs:
            calls = [call for program in programs(spec, REPEATS) for call in measure(toolchain, optimised(program))]
            for stage, title in STAGES.items():
                if times := [call.nanoseconds for call in calls if call.stage == stage]:
                    most = max(call.allocations for call in calls if call.stage == stage)
                    figures = f"{len(times)} | {statistics.median(times):.0f} | {max(times):.0f} | {most}"
                    print(f"| {spec.stem} | {title} | {figures} |", flush=True)


if __name__ == "__main__":
    main()
