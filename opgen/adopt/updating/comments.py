"""Brings the comments of one spec into another, each beside the same port, attr or setting."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import accumulate

from opgen.adopt.updating.documents import got
from opgen.adopt.updating.facts import Key
from opgen.spec.write import Document, KeyPath


def _squeezed(line: str) -> str:
    return "".join(line.strip("# ").split())


def comment_key(line: str) -> Key:
    """How a base records that the files had this line of comment."""
    return "#", _squeezed(line)


def _nearest(document: Document, path: KeyPath) -> KeyPath:
    """The entry at that path, or else the nearest that would hold it, or else the spec's first."""
    while path and not (isinstance(holder := got(document, path[:-1]), dict) and path[-1] in holder):
        path = path[:-1]
    return path or ("op",)


class _Comments:
    """A spec's comments, in which whole lines can be found even if someone has wrapped them anew."""

    def __init__(self, lines: Iterable[str]) -> None:
        squeezed = list(map(_squeezed, lines))
        self._text = "".join(squeezed)
        self._breaks = {0, *accumulate(map(len, squeezed))}

    def _run_lengths(self, lines: Sequence[str], place: int) -> Iterator[int]:
        """How many of the first `lines` can stand at that place in the text, and end where one of its lines does."""
        for count, line in enumerate(lines, 1):
            if not self._text.startswith(line, place):
                return
            place += len(line)
            if place in self._breaks:
                yield count

    def lacking(self, lines: Sequence[str]) -> list[str]:
        """Those of the lines that the spec does not have, with the empty ones that part them."""
        squeezed, held = list(map(_squeezed, lines)), set[int]()
        for first in range(len(lines)):
            rest = squeezed[first:]
            if first not in held and rest[0]:
                counts = (count for place in self._breaks for count in self._run_lengths(rest, place))
                held.update(range(first, first + max(counts, default=0)))
        lacking = [line for number, line in enumerate(lines) if number not in held or not squeezed[number]]
        return lacking if any(map(_squeezed, lacking)) else []


def missing_comments(
    wanted: Mapping[KeyPath, Sequence[str]], present: Iterable[str], document: Document
) -> dict[KeyPath, list[str]]:
    """The `wanted` lines that a spec lacks, by the entry of its `document` that they go above.

    `present` are the spec's comments.
    """
    comments = _Comments(present)
    missing: dict[KeyPath, list[str]] = {}
    for path, lines in wanted.items():
        if new := comments.lacking(lines):
            missing.setdefault(_nearest(document, path), []).extend(new)
    return missing
