"""Runs a program under a time limit, and says in words how it ended."""

import os
import signal
import subprocess
import tempfile
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

_MOST_OUTPUT_BYTES = 64 * 2**20


@dataclass(frozen=True)
class Finished:
    status: int | None
    """Negative for a signal, and None where the time ran out."""
    output: str
    """Standard output and standard error, in the order written."""
    seconds: float

    @property
    def ok(self) -> bool:
        return self.status == 0

    @property
    def ending(self) -> str:
        """Completes "the program ..."."""
        if self.status is None:
            return f"did not finish in {self.seconds:.0f} s"
        if self.status < 0:
            return f"crashed ({signal.strsignal(-self.status)})"
        return f"ended with status {self.status}"


def run_process(
    command: Sequence[str | Path], folder: Path, seconds: float, environment: Mapping[str, str]
) -> Finished:
    started = time.monotonic()
    status: int | None
    # A file, unlike a pipe, keeps a program that prints without end out of memory.
    with tempfile.TemporaryFile() as output:
        try:
            status = subprocess.run(
                command,
                cwd=folder,
                env={**os.environ, **environment},
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                timeout=seconds,
            ).returncode
        except subprocess.TimeoutExpired:
            status = None
        output.seek(0)
        text = output.read(_MOST_OUTPUT_BYTES).decode(errors="replace")
    return Finished(status, text, time.monotonic() - started)
