"""Brings the comments of one spec into another, each beside the same port, attr or setting."""

from collections.abc import Iterable, Mapping, Sequence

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


def missing_comments(
    wanted: Mapping[KeyPath, Sequence[str]], present: Iterable[str], document: Document
) -> dict[KeyPath, list[str]]:
    """The `wanted` lines that a spec lacks, by the entry of its `document` that they go above.

    `present` are the spec's comments. Spaces and line breaks do not count, since someone may have wrapped them anew.
    """
    held = "".join(map(_squeezed, present))
    missing: dict[KeyPath, list[str]] = {}
    for path, lines in wanted.items():
        if any(_squeezed(line) not in held for line in lines):
            new = (line for line in lines if _squeezed(line) not in held or not _squeezed(line))
            missing.setdefault(_nearest(document, path), []).extend(new)
    return missing
