"""A file's text, with positions in it, and the notes that a reader takes while it reads."""

from bisect import bisect_right
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate
from pathlib import Path
from typing import TypedDict

from opgen.adopt.readers.records import Note
from opgen.diagnostics import Finding, Position
from opgen.diagnostics.source import decode

MOST_BYTES = 1_000_000
MOST_NAMES = 500
"""Ports, attrs or SoCs of one operator."""


class Notes(TypedDict):
    """The fields that all file records share."""

    path: str
    unread: tuple[Note, ...]
    extras: tuple[Note, ...]
    faults: tuple[Finding, ...]


@dataclass
class Source:
    path: str
    text: str = ""
    unread: list[Note] = field(default_factory=list)
    extras: list[Note] = field(default_factory=list)
    faults: list[Finding] = field(default_factory=list)

    @cached_property
    def _line_starts(self) -> list[int]:
        return list(accumulate((len(line) + 1 for line in self.text.split("\n")), initial=0))

    def position(self, offset: int, length: int = 1) -> Position:
        line = bisect_right(self._line_starts, offset)
        return Position(self.path, line, offset - self._line_starts[line - 1] + 1, max(length, 1))

    def notes(self) -> Notes:
        return Notes(
            path=self.path,
            unread=tuple(dict.fromkeys(self.unread)),
            extras=tuple(dict.fromkeys(self.extras)),
            faults=tuple(dict.fromkeys(self.faults)),
        )


def open_source(path: Path, text: str | None = None, most_bytes: int = MOST_BYTES) -> Source:
    """The file, or `text` under its name. One that cannot be read is empty and has the reason in `unread`."""
    try:
        if text is None:
            with path.open("rb") as file:
                data = file.read(most_bytes + 1)
        else:
            data = text.encode(errors="replace")
        if len(data) > most_bytes:
            return _refused(path, f"the file is larger than {most_bytes:,} bytes")
        return Source(str(path), decode(data))
    except OSError as error:
        return _refused(path, f"cannot read the file: {error.strerror}")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        return _refused(path, f"the file is not valid {error.encoding.upper()}; save it as UTF-8", line)


def _refused(path: Path, reason: str, line: int = 1) -> Source:
    return Source(str(path), unread=[Note(Position(str(path), line), reason)])


def excerpt(text: str, most: int = 50) -> str:
    """Source text on one line, short enough for a message."""
    line = " ".join(text[: 10 * most].split())
    return line if len(line) <= most else f"{line[:most]}..."
