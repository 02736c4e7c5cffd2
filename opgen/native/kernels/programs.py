"""Puts a kernel and the stand-in for its side, device or host, together as a program."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Literal

from opgen.native.stand_in import includes
from opgen.native.toolchain import Program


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
    """A device kernel's program, linked with the stand-in's library.

    The library is optimised, and shared by all kernels of an NPU architecture. Each of its folders is compiled as one
    unit, which is several times as fast as its files apart.
    """
    folders = stand_in_folders("device")
    common = [f"-D__NPU_ARCH__={npu_arch}", "-ffp-contract=off", "-pthread"]
    sources = {
        f"standin_{group.name}.cpp": includes(f"src/{group.name}/{path.name}" for path in sorted(group.glob("*.cpp")))
        for group in sorted((folders[0] / "src").iterdir())
    }
    library = Program(sources, list(sources), [*common, "-O2", "-fno-strict-aliasing"], folders, sanitize=False)
    return Program(files, units, [*common, *flags], [*include, *folders], sanitize, libraries=(), linked=[library])
