"""Reads the file `report`, in which the device's stand-in leaves the faults and the counts of a launch."""

from pathlib import Path
from typing import NamedTuple

from opgen.native.kernels.errors import KernelFailure, NotRunnable, crash
from opgen.native.messages import explain_crash
from opgen.native.processes import Finished
from opgen.native.toolchain import Toolchain

_ABRUPT = ("crash", "limit")
"""The kinds of fault after which the program's own output may tell more than the report does."""


class _Fault(NamedTuple):
    kind: str
    file: str
    line: str
    block: str
    message: str

    @property
    def heading(self) -> str:
        return f"{self.file.removeprefix('./')}:{self.line}: {self.kind}" if self.file else self.kind

    def __str__(self) -> str:
        return f"{self.heading}{'' if self.block == '-1' else f' in block {self.block}'}: {self.message}"


def read_report(folder: Path, toolchain: Toolchain, finished: Finished) -> dict[str, int]:
    """The counts of a launch without faults.

    Raises KernelFailure for faults, and NotRunnable where the stand-in lacks a form of a call.
    """
    path = folder / "report"
    text = toolchain.without_scratch(path.read_text(errors="replace")) if path.exists() else ""
    lines = [line.split("\t") for line in text.splitlines()]
    faults = [_Fault(*line[1:6]) for line in lines if line[0] == "fault"]
    counts = {line[1]: int(line[2]) for line in lines if line[0] == "count"}
    if faults and all(fault.kind == "unsupported" for fault in faults):
        raise NotRunnable(f"the kernel needs what opgen's stand-in for CANN does not have\n{faults[0]}")
    if faults:
        said = [str(fault) for fault in faults]
        if faults[-1].kind in _ABRUPT:
            printed = toolchain.without_scratch(finished.output).splitlines()
            own = (line for line in printed if not any(fault.message in line for fault in faults))
            said += explain_crash("\n".join(own)).splitlines()
        raise KernelFailure(
            "\n".join(said), faults[0].heading, ran_to_end=bool(counts), hangs=faults[-1].kind == "hang"
        )
    if not finished.ok:
        raise crash("the kernel", toolchain, finished)
    return counts
