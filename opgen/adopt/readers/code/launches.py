"""Finds where an L0 function launches a kernel on the AI Core, and how many attrs it passes."""

import re

from opgen.adopt.readers.code.file import Call, CodeFile

_MACRO = "ADD_TO_LAUNCHER_LIST_AICORE"
_LAUNCH = re.compile(rf"{_MACRO}\s*\(")
_ATTRS = re.compile(r"OP_ATTR\s*\(")


def launches_in(file: CodeFile) -> list[Call]:
    """The first argument of each is the op type."""
    return [call for call in file.calls(_LAUNCH) if call.arguments] if file.mentions(_MACRO) else []


def count_attrs(launch: Call) -> int:
    return sum(len(attrs.arguments) for attrs in launch.file.calls(_ATTRS) if launch.holds(attrs))
