"""The ways in which running a kernel or its tiling can end without a result."""

from opgen.native.messages import explain_crash
from opgen.native.processes import Finished
from opgen.native.toolchain import Toolchain
from opgen.runtime.arrays import Arrays

REFUSED = 3
"""The exit status of a stand-in's program whose tiling function or Host CPU code has refused the call."""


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
    """The failure of a program that crashed or hung, with what it or a sanitizer said."""
    said = explain_crash(toolchain.without_scratch(finished.output))
    message = f"{subject} {'crashed' if 'Sanitizer' in said else finished.ending}\n{said}".strip()
    return KernelFailure(message, hangs=finished.status is None)
