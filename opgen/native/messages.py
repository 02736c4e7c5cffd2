"""Cuts what compilers and sanitizers say down to the cause."""

import re
from collections.abc import Mapping
from posixpath import normpath

from opgen.native import stand_in
from opgen.native.toolchain import BuildError

_MOST_LINES = 12
_MOST_COLUMNS = 400
_MOST_FRAMES = 4

_CANN_SCOPE = r"(?:class |struct )?(?:const )?(?:gert|ge|fe|ops|platform_ascendc|Ops)\b[\w: ]*"
_CANN_NAME = (
    r"gert|ge|fe|Ops|platform_ascendc|matmul_tiling|AscendC|mem\w+_s|(?:OP|OPS|ASCENDC|IMPL|REGISTER|BEGIN)_\w+"
)
# Each as g++ and as clang++ say it.
_LACKS = (
    (r"fatal error: (?P<name>[^':\n]+): No such file", "the header"),
    (r"fatal error: '(?P<name>[^'\n]+)' file not found", "the header"),
    (rf"'(?:const )?{_CANN_SCOPE}' has no member named '(?P<name>\w+)'", "the method"),
    (rf"'(?P<name>\w+)' is not a member of '{_CANN_SCOPE}'", "the name"),
    (rf"'(?P<name>\w+)' in namespace '{_CANN_SCOPE}' does not name", "the type"),
    (r"'(?P<name>(?:gert|ge|fe|platform_ascendc|Ops)::[\w:]+)' has not been declared", "the name"),
    (rf"no (?:member|type|template) named '(?P<name>\w+)' in (?:namespace )?'{_CANN_SCOPE}'", "the name"),
    (rf"'(?P<name>{_CANN_NAME})' (?:was not declared|has not been declared|does not name)", "the name"),
    (rf"(?:undeclared identifier|unknown type name) '(?P<name>{_CANN_NAME})'", "the name"),
)
_ERROR_LINE = re.compile(r"\berror\b|undefined reference|multiple definition|Undefined symbols|duplicate symbol")
_FRAME = re.compile(r"\s*#\d+ 0x\w+ +(?:in )?(?P<function>.*?) (?P<place>\S+:\d+)(?::\d+)?$")
_NOT_THE_OPERATORS = ("/", "<stand-in>", "../", "standin")


def shortened(lines: list[str]) -> str:
    kept = [line if len(line) <= _MOST_COLUMNS else f"{line[:_MOST_COLUMNS]} ..." for line in lines[:_MOST_LINES]]
    rest = [f"... and {len(lines) - _MOST_LINES} more lines"] if len(lines) > _MOST_LINES else []
    return "\n".join([*kept, *rest])


def with_real_paths(text: str, on_disk: Mapping[str, str]) -> str:
    """Names the user's files as they lie on disk, so that an editor can open them."""
    return re.sub(
        r"(?<![^\s(])(?:\./)?([\w./-]+)(?=:\d)", lambda match: on_disk.get(normpath(match[1]), match[0]), text
    )


def _first_lack(output: str) -> str | None:
    first = next(filter(_ERROR_LINE.search, output.splitlines()), "")
    for pattern, noun in _LACKS:
        if match := re.search(pattern, first):
            return f"{noun} `{match['name']}`"
    return None


def explain_build(error: BuildError, has_own_code: bool) -> str:
    lines = error.output.splitlines()
    start = next((number for number, line in enumerate(lines) if _ERROR_LINE.search(line)), 0)
    said = shortened(lines[start:])
    if has_own_code and (lack := _first_lack(error.output)):
        return (
            f"your code needs {lack}, which opgen's stand-in for CANN does not have\n{said}\n"
            f"hint: if the name is right, put that code inside `#ifndef {stand_in.MACRO}`, "
            "and test it in CANN's own harness"
        )
    return f"{'linking fails' if error.unit is None else 'it does not compile'}\n{said}"


def explain_crash(output: str) -> str:
    """What the program said, and of a sanitizer's report the verdict and the operator's own frames."""
    said: list[str] = []
    frames: list[str] = []
    in_report = False
    for line in output.splitlines():
        frame = _FRAME.match(line)
        if frame and not frame["place"].startswith(_NOT_THE_OPERATORS):
            frames.append(f"  at {frame['place']}")
        elif frames and not line.strip():
            break
        elif "ERROR: " in line and "Sanitizer" in line:
            said.append(re.sub(r"^.*?ERROR: | (?:on (?:unknown )?address|\(pc|at pc) .*", "", line))
            in_report = True
        elif not in_report and line.strip("= ") and not re.match(r"\s*#\d+ 0x|SUMMARY: |\w+:DEADLYSIGNAL", line):
            said.append(line)
    return shortened([*said[-(_MOST_LINES - _MOST_FRAMES) :], *frames[:_MOST_FRAMES]])
