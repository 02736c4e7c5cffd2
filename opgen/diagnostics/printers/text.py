"""Findings for a terminal: the message, the source line with carets, the other sides and the hint."""

import unicodedata
from collections.abc import Iterator, Sequence
from functools import lru_cache
from pathlib import Path

from opgen.diagnostics.finding import Finding, Position
from opgen.diagnostics.source import decode

_WIDEST_EXCERPT = 140
_CONTEXT = 40
_MOST_NOTES = 6
_LARGEST_SOURCE = 16 * 2**20
_STYLES = {"error": "1;31", "warning": "1;33", "note": "1;36"}


def as_text(findings: Sequence[Finding], colour: bool) -> str:
    printer = _Printer(colour)
    return "\n".join("".join(f"{line}\n" for line in printer.lines(finding)) for finding in findings)


class _Printer:
    def __init__(self, colour: bool) -> None:
        self._colour = colour
        self._source = lru_cache(maxsize=16)(_source_lines)

    def lines(self, finding: Finding) -> Iterator[str]:
        positions = [finding.position, *(related.position for related in finding.related)]
        margin = " " * max(len(str(position.line)) for position in positions)
        label = self._paint(f"{finding.severity}[{finding.rule}]", finding.severity)
        yield f"{_place(finding.position)}: {label}: {visible(finding.message)}"
        yield from self._excerpt(finding.position, margin, "^", finding.severity)
        for index, related in enumerate(finding.related[:_MOST_NOTES]):
            yield f"{margin} = {self._paint('note', 'note')}: {_place(related.position)}: {visible(related.message)}"
            if related.position not in positions[: index + 1]:
                yield from self._excerpt(related.position, margin, "-", "note")
        if (more := len(finding.related) - _MOST_NOTES) > 0:
            yield f"{margin} = {self._paint('note', 'note')}: and {more} more, which `--format json` lists"
        if finding.hint:
            yield f"{margin} = {self._paint('hint', 'note')}: {visible(finding.hint)}"

    def _excerpt(self, position: Position, margin: str, mark: str, style: str) -> Iterator[str]:
        if position == Position(position.path):
            # About the file as a whole, so its first line would only mislead.
            return
        source = self._source(position.path)
        if not 0 < position.line <= len(source) or not source[position.line - 1].strip():
            return
        # Only a run with findings pays for this import.
        from rich.cells import cell_len

        before, marked, after = _split(source[position.line - 1], position)
        yield f"{margin} |"
        yield f"{position.line:>{len(margin)}} | {before}{marked}{after}".rstrip()
        yield f"{margin} | {' ' * cell_len(before)}{self._paint(mark * max(cell_len(marked), 1), style)}"

    def _paint(self, text: str, style: str) -> str:
        return f"\x1b[{_STYLES[style]}m{text}\x1b[0m" if self._colour else text


def _source_lines(name: str) -> list[str]:
    """A file's lines, or none where it is missing, unreadable or too large, which a finding may well be about."""
    path = Path(name)
    try:
        if not path.is_file() or path.stat().st_size > _LARGEST_SOURCE:
            return []
        return decode(path.read_bytes()).split("\n")
    except (OSError, ValueError):
        return []


def _place(position: Position) -> str:
    return f"{visible(position.path)}:{position.line}:{position.column}"


def _split(line: str, position: Position) -> tuple[str, str, str]:
    """The text before, under and after the carets. A long line is cut to the part around them."""
    start = max(position.column - 1, 0)
    end = start + min(position.length, _WIDEST_EXCERPT)
    before, marked, after = line[:start], line[start:end], line[end:]
    if len(line) > _WIDEST_EXCERPT:
        before = before if len(before) <= _CONTEXT else f"...{before[-_CONTEXT:]}"
        after = after if len(after) <= _CONTEXT else f"{after[:_CONTEXT]}..."
    return visible(before), visible(marked), visible(after)


def visible(text: str) -> str:
    """The text with its control characters escaped, as those of a user's file must not reach the terminal."""
    return "".join(_visible_character(char) for char in text.replace("\t", "    "))


def _visible_character(char: str) -> str:
    return char if char.isprintable() or unicodedata.category(char) == "Zs" else ascii(char)[1:-1]
