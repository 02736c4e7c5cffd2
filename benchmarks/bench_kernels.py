"""Counts what generated vector kernels ask of ascend910b at the sizes of language models, on the stand-in.

The least possible traffic reads each input once and writes each output once. Cores share no memory but GM, so every
core that works must read an operand that all rows need, such as `gamma`.
"""

import sys
import tempfile
from collections.abc import Iterator, Mapping
from pathlib import Path

import numpy as np

from opgen.cann.platforms import platform_of
from opgen.codegen.job import Job
from opgen.codegen.layouts import LAYOUTS
from opgen.codegen.render import render
from opgen.native.kernels.device import DeviceKernel
from opgen.native.sources import Sources
from opgen.native.toolchain import Toolchain, open_toolchain
from opgen.runtime.describing import describe_call
from opgen.spec.loader import load_spec
from opgen.spec.model.settings import Settings

SOC = "ascend910b"
ROWS = 768
LENGTHS = (4096, 8192)
DTYPES = ("float16", "float32")
PER_COLUMN = ("gamma", "beta", "smooth")
MOST_TRAFFIC = 1.05

HEAD = f"types: {{T: [{', '.join(DTYPES)}]}}\nsocs: [{SOC}]\n"
SPECS = (
    (Path(__file__).parent.parent / "specs/rms_norm.yaml").read_text(),
    f"""{HEAD}op: SwiGlu
inputs: {{x: {{dtype: T}}}}
let: {{h: 'x.shape[-1] // 2'}}
checks: ['x.shape[-1] % 2 == 0']
outputs: {{y: {{dtype: T, shape: 'x.shape[:-1] + (h,)', value: 'silu(x[..., :h]) * x[..., h:]'}}}}
""",
    f"""{HEAD}op: AddRmsNorm
inputs: {{x1: {{dtype: T}}, x2: {{dtype: T}}, gamma: {{dtype: T}}}}
let: {{s: x1 + x2, r: 'rsqrt(mean(s * s, axis=-1, keepdims=True) + 1e-6)'}}
checks: [x1.shape == x2.shape, 'gamma.shape == x1.shape[-1:]']
outputs:
  y: {{dtype: T, shape: x1.shape, value: s * r * gamma}}
  rstd: {{dtype: float32, shape: 'x1.shape[:-1] + (1,)', value: r}}
  x: {{dtype: T, shape: x1.shape, value: s}}
""",
    f"""{HEAD}op: DynamicQuant
inputs: {{x: {{dtype: T}}, smooth: {{dtype: T}}}}
let: {{z: x * smooth, s: 'max(abs(z), axis=-1, keepdims=True) / 127'}}
checks: ['smooth.shape == x.shape[-1:]']
outputs:
  y: {{dtype: int8, shape: x.shape, value: 'clip(round(z / s), -128, 127)'}}
  scale: {{dtype: float32, shape: 'x.shape[:-1]', value: 'squeeze(s, -1)'}}
""",
    f"""{HEAD}op: LayerNorm
inputs: {{x: {{dtype: T}}, gamma: {{dtype: T}}, beta: {{dtype: T}}}}
let: {{m: 'mean(x, axis=-1, keepdims=True)', r: 'rsqrt(var(x, axis=-1, keepdims=True) + 1e-5)'}}
checks: ['gamma.shape == x.shape[-1:]', 'beta.shape == x.shape[-1:]']
outputs:
  y: {{dtype: T, shape: x.shape, value: (x - m) * r * gamma + beta}}
  mean: {{dtype: float32, shape: 'x.shape[:-1] + (1,)', value: m}}
  rstd: {{dtype: float32, shape: 'x.shape[:-1] + (1,)', value: r}}
""",
)


def counted(spec: str, toolchain: Toolchain) -> Iterator[tuple[str, int, float, Mapping[str, int]]]:
    """For each call: its name, its length of row, its traffic over the least possible, and its counts."""
    op = load_spec(spec.encode(), "spec.yaml").op
    assert op is not None
    job = Job(op, LAYOUTS["ops-math"], Settings(), "spec.yaml")
    kernel = DeviceKernel(job, SOC, Sources(render(job).files), toolchain)
    numbers = np.random.default_rng(0)
    for dtype in DTYPES:
        for length in LENGTHS:
            shapes = {port.name: (length,) if port.name in PER_COLUMN else (ROWS, length) for port in op.inputs}
            arrays = {name: numbers.standard_normal(shape, np.float32).astype(dtype) for name, shape in shapes.items()}
            launched = kernel.launch(describe_call(op, arrays, {}, {}, {}), arrays)
            costs = launched.costs
            least = sum(array.nbytes * (costs["cores"] if name in PER_COLUMN else 1) for name, array in arrays.items())
            least += sum(np.asarray(array).nbytes for array in launched.outputs.values())
            yield f"{op.op}, {dtype}", length, (costs["gm_read_bytes"] + costs["gm_written_bytes"]) / least, costs


def main() -> None:
    print(f"| {ROWS} rows | Length | Traffic over the least | Calls a row | Vector elements an element | Cores |")
    print("|---|---|---|---|---|---|")
    misses = 0
    with tempfile.TemporaryDirectory() as folder, open_toolchain(Path(folder)) as toolchain:
        for name, length, traffic, costs in (each for spec in SPECS for each in counted(spec, toolchain)):
            calls, elements = costs["vector_calls"] / ROWS, costs["vector_elements"] / (ROWS * length)
            print(f"| {name} | {length} | {traffic:.3f} | {calls:.1f} | {elements:.2f} | {costs['cores']} |")
            misses += traffic > MOST_TRAFFIC or costs["cores"] < platform_of(SOC).cores
    print(f"\nTraffic may be {MOST_TRAFFIC} times the least, and all cores must work.")
    sys.exit(misses > 0)


if __name__ == "__main__":
    main()
