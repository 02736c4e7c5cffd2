"""What the programs that run kernels share: their stand-ins, and tensors as files."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Literal

import numpy as np

from opgen.infer.calls import TensorDesc
from opgen.native.messages import explain_crash
from opgen.native.processes import Finished
from opgen.native.stand_in import includes
from opgen.native.toolchain import Program, Toolchain
from opgen.runtime.arrays import Array, Arrays, numpy_dtype


class NotRunnable(Exception):
    """The stand-in cannot run this kernel. That is no fault of the kernel's."""


class KernelFailure(Exception):
    """A kernel or its tiling has a fault. `cause` is the same wherever the same fault shows."""

    def __init__(self, message: str, cause: str = "", ran_to_end: bool = False, hangs: bool = False) -> None:
        super().__init__(message)
        self.cause, self.ran_to_end, self.hangs = cause, ran_to_end, hangs
        self.outputs: Arrays | None = None
        """What the kernel gave in spite of the fault."""


def crash(subject: str, toolchain: Toolchain, finished: Finished) -> KernelFailure:
    """For a program that has not finished: what it, or a sanitizer, said."""
    said = explain_crash(toolchain.without_scratch(finished.output))
    message = f"{subject} {'crashed' if 'Sanitizer' in said else finished.ending}\n{said}".strip()
    return KernelFailure(message, hangs=finished.status is None)


def stand_in_folders(side: Literal["device", "host"]) -> list[Path]:
    return [Path(__file__).parent / side, Path(__file__).parent / "common"]


def device_program(
    files: Mapping[str, str],
    units: Sequence[str],
    npu_arch: int,
    flags: Sequence[str] = (),
    include: Sequence[Path] = (),
    sanitize: bool = True,
) -> Program:
    """A kernel, with the device stand-in's library. That is optimised, and the same for all kernels of an architecture.

    Each folder of the library is one unit, which compiles several times as fast as its files do apart.
    """
    folders = stand_in_folders("device")
    common = [f"-D__NPU_ARCH__={npu_arch}", "-ffp-contract=off", "-pthread"]
    sources = {
        f"standin_{group.name}.cpp": includes(f"src/{group.name}/{path.name}" for path in sorted(group.glob("*.cpp")))
        for group in sorted((folders[0] / "src").iterdir())
    }
    library = Program(sources, list(sources), [*common, "-O2", "-fno-strict-aliasing"], folders, sanitize=False)
    return Program(files, units, [*common, *flags], [*include, *folders], sanitize, libraries=(), linked=[library])


def read_tensor(path: Path, desc: object) -> Array:
    """Removes the file, which may be large."""
    assert isinstance(desc, TensorDesc)
    array = np.frombuffer(path.read_bytes(), numpy_dtype(desc.dtype)).reshape(desc.shape)
    path.unlink()
    return array
