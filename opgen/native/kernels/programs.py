"""What the programs that run kernels share: their stand-ins, and tensors as files."""

from pathlib import Path
from typing import Literal

import numpy as np

from opgen.infer.calls import TensorDesc
from opgen.native.processes import Finished
from opgen.native.toolchain import Toolchain
from opgen.runtime.arrays import Array, numpy_dtype

_LINES_SHOWN = 8


class KernelFailure(Exception):
    """A kernel crashed, or broke a limit. The text is the start of what it, or a sanitizer, said."""

    def __init__(self, toolchain: Toolchain, finished: Finished) -> None:
        said = [line for line in toolchain.without_scratch(finished.output).splitlines() if line.strip("= ")]
        super().__init__("\n".join(said[:_LINES_SHOWN]) or f"the kernel {finished.ending}")


def stand_in_folders(side: Literal["device", "host"]) -> list[Path]:
    return [Path(__file__).parent / side, Path(__file__).parent / "common"]


def write_tensor(path: Path, array: Array) -> None:
    path.write_bytes(array.tobytes())


def read_tensor(path: Path, desc: object) -> Array:
    """Removes the file, which may be large."""
    assert isinstance(desc, TensorDesc)
    array = np.frombuffer(path.read_bytes(), numpy_dtype(desc.dtype)).reshape(desc.shape)
    path.unlink()
    return array
