"""Cuts what compilers and sanitizers say down to the cause."""

import re
from collections.abc import Iterable, Iterator, Mapping
from posixpath import normpath

from opgen.codegen.layouts import PROJECT, PROJECT_PARTS
from opgen.native.lacks import lack_in
from opgen.native.missing_headers import missing_repo_header
from opgen.native.sources import Sources
from opgen.native.toolchain import BuildError

KERNEL_UNIT = "standin.kernel.cpp"
"""The file that includes a device kernel's entry."""

_MOST_LINES = 12
_MOST_COLUMNS = 400
_MOST_FRAMES = 4

_ERROR_LINE = re.compile(r"\berror\b|undefined reference|multiple definition|Undefined symbols|duplicate symbol")
_FRAME = re.compile(r"\s*#\d+ 0x\w+ +(?:in )?(?P<function>.*?) (?P<place>\S+:\d+)(?::\d+)?$")
_MEMORY_LIMIT = re.compile(r"hard rss limit exhausted \((\d+)Mb")
_INCLUDE_CHAIN = re.compile(r"(?:In file included| +) from \S")
_FOREIGN_NOTE = re.compile(r"(?:/|<stand-in>).*?:\d+:\d+: note: ")
_NOT_THE_OPERATORS = ("/", "<stand-in>", "../", "standin", "./standin")


def _in_project(place: str) -> str:
    return place.removeprefix(PROJECT) if place.startswith(PROJECT_PARTS) else place


def shortened(lines: list[str]) -> str:
    """The lines as one text, cut to a length and width that a reader can take in."""
    kept = [line if len(line) <= _MOST_COLUMNS else f"{line[:_MOST_COLUMNS]} ..." for line in lines[:_MOST_LINES]]
    rest = [f"... and {len(lines) - _MOST_LINES} more lines"] if len(lines) > _MOST_LINES else []
    return "\n".join([*kept, *rest])


def with_real_paths(text: str, on_disk: Mapping[str, str]) -> str:
    """Names the user's files as they lie on disk, so that an editor can open them."""
    return re.sub(
        r"(?<![^\s(])(?:\./)?([\w./-]+)(?=:\d)", lambda match: on_disk.get(normpath(match[1]), match[0]), text
    )


def _from_first_error(error: BuildError) -> list[str]:
    lines = error.output.splitlines()
    return lines[next((number for number, line in enumerate(lines) if _ERROR_LINE.search(line)), 0) :]


def first_error(error: BuildError) -> str:
    return "".join(_from_first_error(error)[:1])


def explain_lack(error: BuildError) -> str | None:
    """Names the part of CANN that the code needs and the stand-in lacks. None if the error has another cause."""
    first, code, *_ = *_from_first_error(error), "", ""
    lack = lack_in(first, code, is_kernel=error.unit == KERNEL_UNIT)
    return lack and f"the code needs {lack}, which opgen's stand-in for CANN does not have\n{shortened([first])}"


def explain_absence(error: BuildError, sources: Sources) -> str | None:
    """Says what the build needs that is not here: a part of CANN, or of the repo. None where the code is at fault."""
    if lack := explain_lack(error):
        return lack
    first = first_error(error)
    if header := missing_repo_header(first, sources):
        return f"the code needs the header `{header}`, from a part of its repo that was not found\n{shortened([first])}"
    return None


def explain_build(error: BuildError) -> str:
    lines = [line for line in _from_first_error(error) if not _INCLUDE_CHAIN.match(line)]
    # A note may list the overloads that a call misses. That helps with one error, but would crowd out a second.
    if sum(": error: " in line for line in lines) > 1:
        lines = list(_without_foreign_notes(lines))
    return f"{'linking fails' if error.unit is None else 'it does not compile'}\n{shortened(lines)}"


def _without_foreign_notes(lines: Iterable[str]) -> Iterator[str]:
    """Drops the notes on headers outside the operator, each with the indented lines of code below it."""
    is_foreign = False
    for line in lines:
        if not line.startswith(" "):
            is_foreign = bool(_FOREIGN_NOTE.match(line))
        if not is_foreign:
            yield line


def explain_crash(output: str) -> str:
    """What the program said, and of a sanitizer's report the verdict and the operator's own frames."""
    if limit := _MEMORY_LIMIT.search(output):
        return f"it takes more than the limit of {limit[1]} MiB of memory"
    said: list[str] = []
    frames: list[str] = []
    in_report = False
    for line in output.splitlines():
        frame = _FRAME.match(line)
        # The frames from the unit that enters a kernel onwards are the stand-in's and the C library's.
        if (frame and KERNEL_UNIT in frame["place"]) or (frames and not line.strip()):
            break
        if frame and not _in_project(frame["place"]).startswith(_NOT_THE_OPERATORS):
            frames.append(f"  at {frame['place']}")
        elif "ERROR: " in line and "Sanitizer" in line:
            said.append(re.sub(r"^.*?ERROR: | (?:on (?:unknown )?address|\(pc|at pc) .*", "", line))
            in_report = True
        elif not in_report and line.strip("= ") and not re.match(r"\s*#\d+ 0x|SUMMARY: |\w+:DEADLYSIGNAL", line):
            said.append(line)
    return shortened([*said[-(_MOST_LINES - _MOST_FRAMES) :], *frames[:_MOST_FRAMES]])
