"""Names the operators and SoCs that stand under an `#if` which the reader of defs takes to be false."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from opgen.adopt.readers.code.file import CodeFile, open_code
from opgen.adopt.readers.code.registrations import registrations_in
from opgen.adopt.readers.lints import CONDITIONAL_SOC
from opgen.adopt.readers.records import Def, DefFile, Note
from opgen.adopt.readers.source import excerpt
from opgen.diagnostics import Finding

_ADD_CONFIG = re.compile(r"AddConfig\s*\(")


def condition_at(file: CodeFile, offset: int) -> str:
    """The innermost conditional around the offset as it is written, or nothing. An include guard is none."""
    opened: list[str] = []
    for line in (line for line in file.directives if line.start() < offset):
        if line[1].startswith("if"):
            guard = re.compile(rf"\s*#\s*define\s+{re.escape(line[2].strip())}[ \t\r]*$", re.MULTILINE)
            opened.append("" if line[1] == "ifndef" and guard.match(file.code, line.end()) else f"`{excerpt(line[0])}`")
        elif opened and line[1] in ("elif", "else"):
            opened[-1] = f"`{excerpt(line[0])}`" if line[1] == "elif" else f"the `#else` of {opened[-1]}"
        elif opened and line[1] == "endif":
            opened.pop()
    return next(filter(None, reversed(opened)), "")


def _conditional_calls(file: CodeFile) -> Iterator[tuple[str, int, str]]:
    for call in file.calls(_ADD_CONFIG) if file.mentions("#if", "# if") else ():
        if call.arguments and call.arguments[0].text[0] == '"' and (condition := condition_at(file, call.start)):
            yield call.arguments[0].written.strip('"'), call.arguments[0].start, condition


def conditional_socs(definition: Def) -> Iterator[Finding]:
    """Those that the def lacks as it was read. A call in another operator's class does not count."""
    file = open_code(Path(definition.position.path))
    for soc, offset, condition in _conditional_calls(file):
        classes = [each.name for each in file.definitions if each.is_type and each.start <= offset < each.end]
        if soc not in definition.socs and definition.op in (classes or [definition.op]):
            message = f"`{definition.op}` has the SoC `{soc}` only under {condition}, so opgen leaves it out"
            hint = "add the SoC without a condition, and let the build choose its SoCs"
            yield CONDITIONAL_SOC.at(file.source.position(offset, len(soc) + 2), message, hint)


def notes_on_absent_def(op: str, files: Sequence[DefFile]) -> list[Note]:
    """Why reading the files gave no def of an op type that they hand to `OP_ADD`."""
    unread = [note for file in files for note in file.unread]
    for code in (open_code(Path(file.path)) for file in files):
        for each in (each for each in registrations_in(code) if (each.macro, each.op) == ("OP_ADD", op)):
            if condition := condition_at(code, each.start):
                message = f"`{op}` is registered only under {condition}, which depends on how the file is built"
                return [Note(each.position, message)]
            unread = unread or [Note(each.position, f"this registration of `{op}` is not understood")]
    return unread
