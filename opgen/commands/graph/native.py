"""`--native`: computes a model's nodes by their compiled code, each judged against its spec on the same inputs."""

from collections import Counter
from collections.abc import Callable, Sequence

from opgen.cann.socs import current_name
from opgen.commands.native_sources import sources_of
from opgen.graph.lints import NATIVE_DIFFERS
from opgen.graph.steps import Graph, Step
from opgen.infer.calls import Call, CallError
from opgen.native.kernels.device import DeviceKernel
from opgen.native.kernels.errors import KernelFailure, NotRunnable
from opgen.native.kernels.host import HostKernel
from opgen.native.messages import explain_build, explain_lack
from opgen.native.toolchain import BuildError, Toolchain
from opgen.runtime.arrays import Arrays
from opgen.runtime.compare import compare_outputs
from opgen.spec.model import Operator
from opgen.workspace.discovery import SpecFile

_Code = Callable[[Call, Arrays, Arrays], Arrays]


class NativeNodes:
    """Takes the place of a spec's `value` while a model runs. A node without code to run keeps the spec's result."""

    def __init__(self, graph: Graph, specs: Sequence[tuple[SpecFile, Operator]], toolchain: Toolchain) -> None:
        self._graph, self._toolchain = graph, toolchain
        self._specs = {op.position.path: spec for spec, op in specs}
        self._built: dict[tuple[str, str | None], _Code | None] = {}
        self.counts: Counter[str] = Counter()
        """The nodes that ran, by what ran them."""

    def __call__(self, step: Step, call: Call, arrays: Arrays, expected: Arrays) -> Arrays:
        op = step.op
        assert op is not None
        soc = None if step.place in ("host", "folded") or not op.socs else self._soc_of(step, op)
        what = f"kernel on {soc}" if soc else "Host CPU code"
        try:
            code = self._code(op, soc) if soc or (op.host_cpu and step.place != "device") else None
            if code is None:
                return expected
            outputs = code(call, arrays, expected)
        except (BuildError, KernelFailure, NotRunnable, CallError) as error:
            reason = (explain_lack(error) or explain_build(error)) if isinstance(error, BuildError) else str(error)
            self._report(step, op, f"its {what} fails: {reason}")
            return expected
        self.counts[what] += 1
        for label, comparison in compare_outputs(op, outputs, expected):
            if not comparison.passed:
                self._report(step, op, f"`{label}` of its {what} {comparison.describe()}")
        return outputs

    def _soc_of(self, step: Step, op: Operator) -> str | None:
        """The SoC to run the node on: that of `--soc`, or else the first with a row for it."""
        socs = (soc.name for soc in op.socs if self._graph.soc in (None, current_name(soc.name)))
        return next((soc for soc in socs if step.verdict.rows.get(soc)), None)

    def _report(self, step: Step, op: Operator, message: str) -> None:
        hint = f"`opgen test --native {op.position.path}` tries more calls"
        self._graph.report(NATIVE_DIFFERS, step.node, message, hint, op.position)

    def _code(self, op: Operator, soc: str | None) -> _Code | None:
        """The compiled kernel, or without a SoC the Host CPU code. None for a starter that nobody has filled in."""
        key = (op.position.path, soc)
        if key not in self._built:
            # This stays if the build raises, so that later nodes neither build nor report it again.
            self._built[key] = None
            self._built[key] = self._build(op, soc)
        return self._built[key]

    def _build(self, op: Operator, soc: str | None) -> _Code | None:
        job, sources = sources_of(self._specs[op.position.path], op)
        if soc is None:
            files = [file for file in sources.files if file.kind == "host_cpu"]
            if not files or any(file.starter and file.path not in sources.changed for file in files):
                return None
            host = HostKernel(job, {file.path: file.text for file in sources.files}, self._toolchain)
            return lambda call, arrays, _: host.run(call, arrays)
        try:
            kernel = DeviceKernel(job, soc, sources, self._toolchain)
        except NotRunnable:
            return None
        return lambda call, arrays, expected: kernel.launch(call, arrays, expected).outputs
