"""Specs and helpers for the tests of kernels that are compiled from `value`."""

import textwrap
from pathlib import Path

import numpy as np

from opgen.cases.samples import Sampler
from opgen.codegen.job import Job
from opgen.codegen.layouts import LAYOUTS
from opgen.codegen.render import render
from opgen.native.kernels.device import DeviceKernel
from opgen.native.kernels.host import HostKernel
from opgen.native.sources import Sources
from opgen.runtime.describing import describe_call
from opgen.runtime.execution import execute
from opgen.spec.loader import load_spec
from opgen.spec.model import Selection
from opgen.spec.model.settings import Settings

SWISH = """
op: Swish
types: {T: [float32, float16, bfloat16]}
inputs: {x: {dtype: T}}
attrs: {alpha: {type: float, default: 1.0}}
outputs:
  y:
    dtype: T
    shape: x.shape
    value: x * sigmoid(alpha * x)
socs: [ascend910b, ascend950]
kernel: simt
host_cpu: true
"""


def spec_of(values, dtypes="float32", inputs="a b", socs="ascend950", extra="", same_shape=True):
    """An operator with an output for each value: a rule, or a rule and its output's dtype."""
    names = inputs.split()
    lines = ["op: Sample", f"types: {{T: [{dtypes}]}}", "inputs:", *(f"  {name}: {{dtype: T}}" for name in names)]
    shape = f"{names[0]}.shape"
    if not same_shape:
        shape = f"broadcast({', '.join(f'{name}.shape' for name in names)})"
    elif names[1:]:
        lines.append(f"checks: [{' == '.join(f'{name}.shape' for name in names)}]")
    lines.append("outputs:")
    for number, entry in enumerate([values] if isinstance(values, str) else values):
        value, dtype = (entry, "T") if isinstance(entry, str) else entry
        lines.append(f"  y{number}: {{dtype: {dtype}, shape: '{shape}', value: '{value}'}}")
    return "\n".join([*lines, *[f"socs: [{socs}]"] * bool(socs), textwrap.dedent(extra)])


def job_of(text, layout="ops-math", kinds=("proto", "tiling", "kernel", "host_cpu")):
    loaded = load_spec(textwrap.dedent(text).encode(), "spec.yaml")
    assert loaded.op is not None, "\n".join(map(str, loaded.findings))
    return Job(loaded.op, LAYOUTS[layout], Settings(generate=Selection(only=kinds)), "spec.yaml")


class Built:
    """One back end of an operator: "host", or a SoC. Calling it runs the kernel."""

    def __init__(self, text, target, toolchain):
        job = job_of(text)
        self.op = job.op
        files = render(job).files
        self.files = {file.path: file.text for file in files}
        if target == "host":
            self.kernel = HostKernel(job, self.files, toolchain)
        else:
            self.kernel = DeviceKernel(job, target, Sources(files), toolchain)
            samples = filter(None, map(Sampler(job.op).for_row, job.op.soc(target).rows))
            self.kernel.prepare((sample.call, None) for sample in samples)

    def _call(self, arrays, attrs):
        return describe_call(self.op, arrays, attrs or {}, {}, {})

    def __call__(self, attrs=None, **arrays):
        if isinstance(self.kernel, HostKernel):
            return self.kernel.run(self._call(arrays, attrs), arrays)
        return self.launch(attrs, **arrays).outputs

    def launch(self, attrs=None, cores=None, **arrays):
        """On a device. The result also has the costs and the tiling."""
        return self.kernel.launch(self._call(arrays, attrs), arrays, cores=cores)

    def reference(self, attrs=None, **arrays):
        with np.errstate(all="ignore"):
            return execute(self.op, self._call(arrays, attrs), arrays, Path())
