"""Reads a `*_simplified_key.ini`: a section for the operator, with the kernel compiler's mode by SoC."""

import re
from pathlib import Path

from opgen.adopt.readers.records import IniFile, IniSection, Note
from opgen.adopt.readers.source import excerpt, open_source
from opgen.diagnostics import Position

_COMMENT = re.compile(r"[;#].*")
_SETTING = re.compile(r"[a-z0-9_]+\s*=\s*(?:\d+|None)")


def read_ini(path: Path, text: str | None = None) -> IniFile:
    source = open_source(path, text)
    sections: list[IniSection] = []
    values: dict[str, str] = {}
    for number, whole_line in enumerate(source.text.split("\n"), 1):
        line = _COMMENT.sub("", whole_line).strip()
        position = Position(source.path, number, whole_line.find(line) + 1, max(len(line), 1))
        key, equals, value = line.partition("=")
        if line.startswith("[") and line.endswith("]"):
            values = {}
            sections.append(IniSection(line[1:-1].strip(), values, position))
        elif equals and sections and not _SETTING.fullmatch(line):
            source.unread.append(Note(position, f"`{excerpt(line)}` is not a lower-case key with a number or `None`"))
        elif equals and sections:
            values[key.strip()] = value.strip()
        elif line:
            source.unread.append(Note(position, f"`{excerpt(line)}` is not a `[section]` or a `key=value` below one"))
    return IniFile(sections=tuple(sections), **source.notes())
