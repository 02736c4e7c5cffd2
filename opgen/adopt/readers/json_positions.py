"""Positions in a JSON file. The standard parser gives none, so they are found afterwards, only where one is needed."""

import json
import re
from typing import Any

from opgen.adopt.readers.records import JsonPath
from opgen.adopt.readers.source import Source
from opgen.diagnostics import Position

_SEPARATORS = re.compile(r"[\s,:]*")
_DECODER = json.JSONDecoder()


class RepeatedKeys(dict[str, Any]):
    """An object that has a key twice."""

    overwritten: dict[str, Any]
    """The first value of each such key."""


def keep_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """An `object_pairs_hook`."""
    plain = dict(pairs)
    if len(plain) == len(pairs):
        return plain
    marked, firsts = RepeatedKeys(plain), dict[str, Any]()
    marked.overwritten = {}
    for key, value in pairs:
        if key in firsts:
            marked.overwritten[key] = firsts[key]
        firsts.setdefault(key, value)
    return marked


class Locator:
    """Finds a value in valid JSON. Where a path leads nowhere, it gives the last value on the way."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self.members: dict[int, dict[str | int, list[tuple[int, int]]]] = {}

    def __call__(self, path: JsonPath, first: bool = False) -> Position:
        """`first` picks the first of a repeated key at the end of the path, and not the one that counts."""
        start, length = self._skip(0), 1
        for depth, step in enumerate(path, 1):
            spans = self._members(start).get(step)
            if spans is None:
                break
            start, end = spans[0 if first and depth == len(path) else -1]
            length = 1 if self.source.text[start] in "{[" else end - start
        return self.source.position(start, length)

    def _skip(self, offset: int) -> int:
        separators = _SEPARATORS.match(self.source.text, offset)
        return separators.end() if separators else offset

    def _members(self, start: int) -> dict[str | int, list[tuple[int, int]]]:
        text = self.source.text
        if start not in self.members and text[start] in "{[":
            members = self.members[start] = {}
            offset = self._skip(start + 1)
            while text[offset] not in "}]":
                key: str | int = len(members)
                if text[start] == "{":
                    key, end = _DECODER.raw_decode(text, offset)
                    offset = self._skip(end)
                _, end = _DECODER.raw_decode(text, offset)
                members.setdefault(key, []).append((offset, end))
                offset = self._skip(end)
        return self.members.get(start, {})
