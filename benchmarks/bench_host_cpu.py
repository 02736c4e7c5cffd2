"""Times the generated Host CPU `Execute` of AddCustom and of a norm, built with -O2, against NumPy on 16M float32s.

Both write into memory that they have used before. They alternate, and the best of each is compared, so that other work
on the machine counts against neither.
"""

import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np

from opgen.codegen.job import Job
from opgen.codegen.layouts import LAYOUTS
from opgen.codegen.render import render
from opgen.native.kernels.programs import stand_in_folders
from opgen.native.toolchain import Program, open_toolchain
from opgen.spec.loader import load_spec
from opgen.spec.model.settings import Settings

SPEC = Path(__file__).parent.parent / "specs/add_custom.yaml"
NORM = b"""
op: Norm
inputs: {x: {dtype: float32}, y: {dtype: float32}}
checks: [x.shape == y.shape]
outputs: {z: {dtype: float32, shape: x.shape, value: 'x * rsqrt(mean(x * x, axis=-1, keepdims=True)) + y'}}
host_cpu: true
"""
SIDE = 4096
MOST_RATIO = 1.2
ROUNDS = 5
RUNS = 10

MAIN = """
#include <algorithm>
#include <cstdio>
#include <ctime>
#include <sys/mman.h>

#include "standin/node.h"

constexpr size_t COUNT = size_t{SIDE} * SIDE;

float* Filled(float value)
{
    auto* data = static_cast<float*>(std::aligned_alloc(1 << 21, COUNT * sizeof(float)));
#ifdef MADV_HUGEPAGE
    madvise(data, COUNT * sizeof(float), MADV_HUGEPAGE); // as NumPy does for its large arrays
#endif
    std::fill_n(data, COUNT, value);
    return data;
}

int main()
{
    static float* const sum = Filled(0);
    standin::Node node;
    node.AddInput(1);
    node.AddInput(1);
    node.AddOutput(1);
    const gert::StorageShape shape({SIDE, SIDE}, {SIDE, SIDE});
    const gert::StorageFormat format(ge::FORMAT_ND, ge::FORMAT_ND, {});
    node.inputs.emplace_back(shape, format, gert::kOnHost, ge::DT_FLOAT, Filled(1));
    node.inputs.emplace_back(shape, format, gert::kOnHost, ge::DT_FLOAT, Filled(2));
    node.outputs.resize(1);
    gert::HostCpuOpExecutionContext context(node);
    context.allocate = [](size_t) -> void* { return sum; };
    auto& op = dynamic_cast<ge::HostCpuExecuteOp&>(*standin::customOp.create());
    for (int run = 0; run < RUNS; ++run) {
        const std::clock_t started = std::clock();
        if (op.Execute(&context) != ge::GRAPH_SUCCESS) {
            return 1;
        }
        std::printf("%f\\n", static_cast<double>(std::clock() - started) / CLOCKS_PER_SEC);
    }
    return std::count(sum, sum + COUNT, 3.0f) == COUNT ? 0 : 1;
}
"""


def program(spec: bytes) -> Program:
    op = load_spec(spec, SPEC.name).op
    assert op is not None
    job = Job(op, LAYOUTS["ops-math"], Settings(), SPEC.name)
    files = {file.path: file.text for file in render(job).files}
    source = job.path("host_cpu")
    files["main.cpp"] = f'#include "{source}"\n{MAIN}'
    flags = ["-O2", "-falign-loops=64", f"-DSIDE={SIDE}", f"-DRUNS={RUNS}"]
    return Program(files, ["main.cpp"], flags, stand_in_folders("host"), sanitize=False)


def best_times(spec: bytes, in_numpy: Callable[[], object]) -> tuple[float, float]:
    ours: list[float] = []
    numpy: list[float] = []
    with tempfile.TemporaryDirectory() as cache, open_toolchain(Path(cache)) as toolchain:
        executable = toolchain.build(program(spec))
        for _ in range(ROUNDS):
            finished = toolchain.run(executable)
            if not finished.ok:
                sys.exit(f"the generated code gave a wrong sum\n{finished.output}")
            ours += map(float, finished.output.split())
            for _ in range(RUNS):
                started = time.process_time()
                in_numpy()
                numpy.append(time.process_time() - started)
    return min(ours), min(numpy)


def main() -> None:
    x, y, z = (np.full((SIDE, SIDE), value, np.float32) for value in (1, 2, 0))

    def norm() -> None:
        scale = 1 / np.sqrt(np.multiply(x, x, out=z).mean(-1, keepdims=True))
        np.add(np.multiply(x, scale, out=z), y, out=z)

    times = {"Add": best_times(SPEC.read_bytes(), lambda: np.add(x, y, out=z)), "Norm": best_times(NORM, norm)}
    print(f"| | Host CPU, ms | NumPy, ms | Ratio (for Add, at most {MOST_RATIO}) |\n|---|---|---|---|")
    for name, (ours, numpy) in times.items():
        print(f"| {name} | {ours * 1e3:.1f} | {numpy * 1e3:.1f} | {ours / numpy:.2f} |")
    sys.exit(times["Add"][0] > MOST_RATIO * times["Add"][1])


if __name__ == "__main__":
    main()
