"""Times `opgen test --native` after an edit to a hand-written kernel, and the stand-in on a simple kernel.

The stand-in's speed is the CPU time of the whole launch, with every check on: its start, its files and its sanitizers.
"""

import os
import resource
import shutil
import statistics
import sys
import tempfile
from pathlib import Path

import numpy as np
from measure import OPGEN, measure

from opgen.codegen.job import Job
from opgen.codegen.layouts import LAYOUTS
from opgen.codegen.render import render
from opgen.infer.calls import Call, TensorDesc
from opgen.native.kernels.device import DeviceKernel
from opgen.native.sources import Sources
from opgen.native.toolchain import open_toolchain
from opgen.spec.loader import load_spec
from opgen.spec.model.settings import Settings

EXAMPLE = Path(__file__).parent.parent / "examples/clip_by_norm"
KERNEL = "ops/optim/clip_by_norm/op_kernel/clip_by_norm.cpp"
TILING = "ops/optim/clip_by_norm/op_host/arch22/clip_by_norm_tiling_arch22.cpp"
MOST_SECONDS = 15
LEAST_ELEMENTS_PER_SECOND = 20e6
ELEMENTS = 1 << 24
RUNS = 3

ADD = b"""
op: Sum2
inputs: {a: {dtype: float32}, b: {dtype: float32}}
checks: [a.shape == b.shape]
outputs: {y: {dtype: float32, shape: a.shape, value: a + b}}
socs: [ascend910b]
"""


def after_edits(project: Path, path: str) -> tuple[float, float]:
    """The medians of the wall time and of the CPU time."""
    results = []
    for number in range(RUNS):
        with (project / path).open("a") as file:
            file.write(f"int edit{number} = {number};\n")
        results.append(measure([*OPGEN, "test", "--native", "--strict"], project))
    return statistics.median(each.seconds for each in results), statistics.median(each.cpu_seconds for each in results)


def elements_per_second(cache: Path) -> float:
    op = load_spec(ADD, "sum2.yaml").op
    assert op is not None
    job = Job(op, LAYOUTS["ops-math"], Settings(), "sum2.yaml")
    a, b = np.random.default_rng(0).standard_normal((2, ELEMENTS), np.float32)
    call = Call(dict.fromkeys("ab", TensorDesc((ELEMENTS,), "float32")))
    seconds = []
    with open_toolchain(cache) as toolchain:
        kernel = DeviceKernel(job, "ascend910b", Sources(render(job).files), toolchain)
        kernel.prepare([(call, None)])
        for _ in range(RUNS):
            before = resource.getrusage(resource.RUSAGE_CHILDREN)
            launched = kernel.launch(call, {"a": a, "b": b})
            after = resource.getrusage(resource.RUSAGE_CHILDREN)
            seconds.append(after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime)
            np.testing.assert_array_equal(launched.outputs["y"], a + b)
    return ELEMENTS / statistics.median(seconds)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        cache, project = Path(folder, "cache"), shutil.copytree(EXAMPLE, Path(folder, "project"))
        os.environ["OPGEN_CACHE_DIR"] = str(cache)
        cold = measure([*OPGEN, "test", "--native", "--strict"], project)
        kernel, tiling = after_edits(project, KERNEL), after_edits(project, TILING)
        speed = elements_per_second(cache / "native")
    print("| `test --native` of ClipByNorm | Seconds | CPU seconds |\n|---|---|---|")
    print(f"| with an empty cache | {cold.seconds:.1f} | {cold.cpu_seconds:.1f} |")
    print(f"| after an edit to the kernel (at most {MOST_SECONDS} s) | {kernel[0]:.1f} | {kernel[1]:.1f} |")
    print(f"| after an edit to the tiling | {tiling[0]:.1f} | {tiling[1]:.1f} |")
    least = LEAST_ELEMENTS_PER_SECOND / 1e6
    print(f"\nA float32 add on the stand-in: {speed / 1e6:.0f} million elements a second (at least {least:.0f}).")
    sys.exit(kernel[0] > MOST_SECONDS or speed < LEAST_ELEMENTS_PER_SECOND)


if __name__ == "__main__":
    main()
