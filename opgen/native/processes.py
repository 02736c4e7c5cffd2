"""Runs a program under a time limit, and says in words how it ended."""

import os
import signal
import subprocess
import tempfile
import threading
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

_MOST_OUTPUT_BYTES = 64 * 2**20
# A new process briefly holds every file that any thread has open, and Linux runs no program that is open for writing.
# So no process starts while a program is being written.
_STARTING = threading.Lock()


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


def write_program(path: Path, contents: bytes) -> None:
    with _STARTING:
        path.write_bytes(contents)
    path.chmod(0o700)


def run_process(
    command: Sequence[str | Path], folder: Path, seconds: float, environment: Mapping[str, str]
) -> Finished:
    started = time.monotonic()
    status: int | None
    # A file, unlike a pipe, keeps a program that prints without end out of memory.
    with tempfile.TemporaryFile() as output:
        with _STARTING:
            process = subprocess.Popen(
                command,
                cwd=folder,
                env={**os.environ, **environment},
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
            )
        with process:
            try:
                status = process.wait(seconds)
            except subprocess.TimeoutExpired:
                status = None
            finally:
                process.kill()
        output.seek(0)
        text = output.read(_MOST_OUTPUT_BYTES).decode(errors="replace")
    return Finished(status, text, time.monotonic() - started)
