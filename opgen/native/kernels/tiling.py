"""Builds an operator's tiling function on the stand-in for CANN's host, and asks it how to launch a call."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from opgen.cann.platforms import Platform
from opgen.infer.calls import Call, CallError, Descs, tensors_of
from opgen.native.gtest import CASE_SECONDS
from opgen.native.kernels.call_file import Files, call_files, constants_of, write_files
from opgen.native.kernels.errors import REFUSED, KernelFailure, crash
from opgen.native.messages import shortened
from opgen.native.toolchain import Program, Toolchain
from opgen.runtime.arrays import Arrays
from opgen.spec.model import Operator

_NOT_SET = 2**64 - 1


@dataclass(frozen=True)
class Tiling:
    key: int
    blocks: int
    is_batch: bool
    workspace: int
    local_memory: int
    """On a SoC with SIMT, the most UB that the kernel may use. The rest is its threads' data cache."""
    data: bytes
    structs: str
    """C++ for the kernel: the plain struct of each `BEGIN_TILING_DATA_DEF`."""
    classes: Mapping[str, str]
    """The names of those structs, by what `REGISTER_TILING_DATA_CLASS` registers them for."""


class HostTiling:
    def __init__(self, op: Operator, program: Program, toolchain: Toolchain) -> None:
        """Raises BuildError."""
        self._op, self._toolchain = op, toolchain
        self._executable = toolchain.build(program)
        self._known: dict[tuple[Files, Platform], Tiling] = {}

    def tile(self, call: Call, outputs: Descs, arrays: Arrays, platform: Platform) -> Tiling:
        """Raises CallError where tiling refuses the call, and KernelFailure where it does not finish."""
        key = call_files(self._op, call, outputs, self._constants(call, arrays)), platform
        if key not in self._known:
            self._known[key] = self._run(*key)
        return self._known[key]

    def _constants(self, call: Call, arrays: Arrays) -> Arrays:
        """The data that GE would have on the host."""
        constants = constants_of(call)
        for port in self._op.inputs:
            if port.value_depend and port.name in arrays and port.name not in constants:
                constants[port.name] = list(tensors_of(arrays[port.name]))
        return constants

    def _run(self, files: Files, platform: Platform) -> Tiling:
        folder = self._toolchain.folder()
        write_files(folder, files)
        # One bit of a 64-bit word for each input whose data the def's `ValueDepend` shows to tiling.
        inputs = self._op.inputs[:64]
        depended = sum(1 << port.index for port in inputs if port.value_depend in ("optional", "required"))
        arguments = [self._op.op, str(depended), *platform_words(platform)]
        finished = self._toolchain.run(self._executable, arguments, folder, CASE_SECONDS)
        if finished.status == REFUSED:
            raise CallError(shortened(finished.output.splitlines()) or "tiling fails, and logs nothing")
        if not finished.ok:
            raise crash("tiling", self._toolchain, finished)
        numbers, *classes = (folder / "launch").read_text().splitlines()
        key, blocks, schedule, workspace, local_memory = map(int, numbers.split())
        if not blocks:
            raise KernelFailure("tiling sets 0 blocks, and a launch needs at least one")
        return Tiling(
            0 if key == _NOT_SET else key,
            blocks,
            is_batch=schedule == 1,
            workspace=workspace,
            local_memory=local_memory,
            data=(folder / "tiling").read_bytes(),
            structs=(folder / "structs").read_text(),
            classes={line.split()[0]: line.split()[1] for line in classes},
        )


def platform_words(platform: Platform) -> Iterator[str]:
    """A chip as section, key and value, by the names in CANN's platform files.

    opgen records no sizes for the memories that only the cube unit uses, so those are ascend910b's.
    """
    sections: dict[str, dict[str, object]] = {
        "version": {"Short_SoC_version": platform.short_name, "NpuArch": platform.npu_arch},
        "SoCInfo": {
            "core_type_list": "CubeCore,VectorCore" if platform.cube_cores != platform.cores else "AICore",
            "ai_core_cnt": platform.cube_cores,
            "cube_core_cnt": platform.cube_cores,
            "vector_core_cnt": platform.cores,
            "l2_size": 192 << 20,
        },
        "AICoreSpec": {
            "ub_size": platform.ub_size,
            "l1_size": 512 << 10,
            "l0_a_size": 64 << 10,
            "l0_b_size": 64 << 10,
            "l0_c_size": 128 << 10,
        },
    }
    for label, section in sections.items():
        for key, value in section.items():
            yield from (label, key, str(value))
