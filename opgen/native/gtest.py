"""Runs a program built on the gtest stand-in. A test that crashes or hangs is named, and the others still run."""

import re
import signal
from collections.abc import Iterator
from pathlib import Path

from opgen.diagnostics.wording import counted
from opgen.native.messages import explain_crash, shortened
from opgen.native.processes import Finished
from opgen.native.toolchain import RUN_SECONDS, Toolchain
from opgen.runtime.outcomes import Outcome

CASE_SECONDS = 10

# One fault tends to end every case in the same way, and each costs a new process or the whole time limit.
_MOST_CRASHES = 5
_MOST_HANGS = 2
_HANGS = (None, -signal.SIGALRM, -signal.SIGXFSZ)

_TOTAL = re.compile(r"^@opgen total (\d+)$", re.MULTILINE)
_BEGIN = re.compile(r"^@opgen begin (\w+)$", re.MULTILINE)
_END = re.compile(r"^@opgen (passed|failed) ([\d.]+)$", re.MULTILINE)
_REASON = "@opgen reason "


def run_gtest(toolchain: Toolchain, executable: Path) -> Iterator[Outcome]:
    """One outcome for each test. After a crash, the program is started again at the next test."""
    done = crashes = hangs = 0
    while True:
        finished = toolchain.run(executable, [str(done), str(CASE_SECONDS)], seconds=RUN_SECONDS)
        opening, *parts = _BEGIN.split(toolchain.without_scratch(finished.output))
        total = _TOTAL.search(opening)
        tests = list(zip(parts[::2], parts[1::2], strict=True))
        yield from (_outcome(name, output, finished) for name, output in tests)
        done += len(tests)
        if not tests or _END.search(tests[-1][1]):
            if not (total and finished.ok):
                output = _END.split(tests[-1][1])[-1] if tests else _TOTAL.sub("", opening)
                yield Outcome("program", "failed", f"outside any case, {_ending(output, finished)}")
            return
        crashes += 1
        hangs += finished.status in _HANGS
        left = int(total[1]) - done if total else 0
        if not left:
            return
        if crashes == _MOST_CRASHES or hangs == _MOST_HANGS:
            yield Outcome("rest", "skipped", f"{counted(left, 'more case')} did not run, after so many did not finish")
            return


def _outcome(name: str, output: str, finished: Finished) -> Outcome:
    end = _END.search(output)
    if end is None:
        return Outcome(name, "failed", _ending(output.replace(_REASON, ""), finished))
    if end[1] == "passed":
        return Outcome(name, "passed", seconds=float(end[2]))
    lines = [line for line in output[: end.start()].splitlines() if line]
    reasons = [line.removeprefix(_REASON) for line in lines if line.startswith(_REASON)]
    logged = [line for line in lines if not line.startswith((_REASON, "@symbols "))]
    return Outcome(name, "failed", shortened([*reasons, *logged]), float(end[2]))


def _ending(output: str, finished: Finished) -> str:
    if finished.status == -signal.SIGALRM:
        ending = f"it did not finish in {CASE_SECONDS} s"
    elif finished.status == -signal.SIGXFSZ:
        ending = "it printed without end"
    elif re.search(r"Sanitizer|: runtime error: ", output):
        ending = "it crashed"
    else:
        ending = f"it {finished.ending}"
    return f"{ending}\n{explain_crash(output)}".strip()
