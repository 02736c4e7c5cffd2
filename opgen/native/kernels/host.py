"""Builds an operator's Host CPU form, and executes calls with it."""

from collections.abc import Mapping
from contextlib import suppress
from itertools import islice
from pathlib import Path

import numpy as np

from opgen.cann.dtypes import DTYPE_BY_VALUE
from opgen.codegen.job import Job
from opgen.infer.calls import Call, CallError, TensorDesc, shape_fits, tensors_of
from opgen.infer.inference import infer
from opgen.native.kernels.call_file import call_files, write_files
from opgen.native.kernels.errors import REFUSED, crash
from opgen.native.kernels.programs import stand_in_folders
from opgen.native.toolchain import Program, Toolchain
from opgen.runtime.arrays import Array, Arrays, numpy_dtype
from opgen.runtime.values.functions import first_soc


class HostKernel:
    def __init__(self, job: Job, files: Mapping[str, str], toolchain: Toolchain) -> None:
        op, source = job.op, job.path("host_cpu")
        self._op, self._toolchain = op, toolchain
        sources = {path: text for path, text in files.items() if path == source or path.endswith(".h")}
        main = [
            f'#include "{source}"',
            '#include "standin/host_main.h"',
            f'int main(int, char** argv) {{ return standin::Main("{op.op}", argv[1]); }}',
        ]
        files = {**sources, "main.cpp": "\n".join(main) + "\n"}
        self._executable = toolchain.build(
            Program(files, ["main.cpp"], ["-ffp-contract=off"], stand_in_folders("host"))
        )

    def run(self, call: Call, arrays: Arrays) -> Arrays:
        """Raises CallError where Execute refuses the call, and KernelFailure where the program does not finish."""
        op, folder = self._op, self._toolchain.folder()
        counts = dict.fromkeys((port.name for port in op.outputs), 1)
        with suppress(CallError):
            counts = {name: len(tensors_of(entry)) for name, entry in infer(op, call).items()}
        given = {name: TensorDesc((), call.output_dtypes.get(name, "undefined")) for name in counts}
        write_files(folder, call_files(op, call, {name: (given[name],) * counts[name] for name in counts}, arrays))
        finished = self._toolchain.run(self._executable, [call.soc or first_soc(op) or ""], folder)
        if finished.status == REFUSED:
            raise CallError(finished.output.strip().removeprefix(f"[{op.op}] "))
        if not finished.ok:
            raise crash("the kernel", self._toolchain, finished)
        return self._results(folder, counts)

    def _results(self, folder: Path, counts: Mapping[str, int]) -> Arrays:
        lines = [list(map(int, line.split())) for line in (folder / "result").read_text().splitlines()]
        descs = [TensorDesc(tuple(dims), DTYPE_BY_VALUE[dtype].name) for dtype, *dims in lines]
        executed, inferred = descs[: sum(counts.values())], descs[sum(counts.values()) :]
        for made, stated in zip(executed, inferred, strict=False):
            if made.dtype != stated.dtype or not shape_fits(made.shape, stated.shape):
                raise CallError(f"Execute gives {made}, but the class infers {stated}")
        tensors = (_taken_tensor(folder / f"out{number}", desc) for number, desc in enumerate(executed))
        return {
            port.name: list(islice(tensors, counts[port.name])) if port.kind == "dynamic" else next(tensors)
            for port in self._op.outputs
        }


def _taken_tensor(path: Path, desc: TensorDesc) -> Array:
    """Reads a tensor and removes its file, which may be large."""
    array = np.frombuffer(path.read_bytes(), numpy_dtype(desc.dtype)).reshape(desc.shape)
    path.unlink()
    return array
