"""Wall time, CPU time and memory of a whole process, with its workers."""

import re
import resource
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path

OPGEN = (sys.executable, "-m", "opgen")
_SAMPLE_SECONDS = 0.2
_MEGABYTES_AT_FULL_RATE = 200


@dataclass(frozen=True)
class Measured:
    seconds: float
    megabytes: float
    """The highest sampled total over the process and its workers. Linux only."""
    cpu_seconds: float = 0


def _megabytes(pid: int) -> float:
    """Proportional set size, in which a page that forked workers share counts once."""
    try:
        size = re.search(r"^Pss:\s+(\d+)", Path(f"/proc/{pid}/smaps_rollup").read_text(), re.MULTILINE)
        workers = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
    except OSError:
        return 0
    return (int(size[1]) * 1024 / 1e6 if size else 0) + sum(_megabytes(int(worker)) for worker in workers)


def _cpu_of_children() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def measure(command: Sequence[str | Path], cwd: Path | None = None, statuses: Collection[int] = (0,)) -> Measured:
    """Ends the benchmark unless the command exits with one of `statuses`."""
    samples, finished = [0.0], threading.Event()

    def sample(pid: int) -> None:
        # A sample costs time in proportion to the memory, which it must not take from a large run.
        while not finished.wait(_SAMPLE_SECONDS * max(1, samples[-1] / _MEGABYTES_AT_FULL_RATE)):
            samples.append(_megabytes(pid))

    with tempfile.TemporaryFile() as output:
        started, cpu_before = time.perf_counter(), _cpu_of_children()
        with subprocess.Popen(command, cwd=cwd, stdin=subprocess.DEVNULL, stdout=output, stderr=output) as process:
            threading.Thread(target=sample, args=(process.pid,), daemon=True).start()
        seconds = time.perf_counter() - started
        finished.set()
        if process.returncode not in statuses:
            output.seek(0)
            sys.exit(f"{' '.join(map(str, command))} failed:\n{output.read()[-2000:].decode(errors='replace')}")
    return Measured(seconds, max(samples), _cpu_of_children() - cpu_before)
