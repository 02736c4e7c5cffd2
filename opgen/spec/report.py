"""Collects the findings for one file, minus those that are switched off."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from opgen.diagnostics import Finding, LintRule, Position, Related
from opgen.spec.nodes import YamlNode

_IGNORE_COMMENT = re.compile(r"#\s*opgen:\s*ignore\s*\[([^\]\[]*)\]", re.IGNORECASE)


class Ignores(NamedTuple):
    everywhere: frozenset[str] = frozenset()
    by_line: frozenset[tuple[int, str]] = frozenset()

    def covers(self, rule: str, line: int) -> bool:
        return rule in self.everywhere or (line, rule) in self.by_line


def _ignore_comments(lines: list[str]) -> Iterator[tuple[int, str]]:
    for number, line in enumerate(lines, 1):
        for match in _IGNORE_COMMENT.finditer(line) if "#" in line else ():
            yield from ((number, name.strip().lower()) for name in match[1].split(","))


class Report:
    def __init__(self, path: str, text: str, ignore: frozenset[str]) -> None:
        self.path = path
        self.lines = text.split("\n")
        self.ignores = Ignores(ignore, frozenset(_ignore_comments(self.lines)))
        self._findings: set[Finding] = set()

    @property
    def findings(self) -> tuple[Finding, ...]:
        return tuple(sorted(self._findings))

    @property
    def failed(self) -> bool:
        return any(finding.severity == "error" for finding in self._findings)

    def add(
        self,
        rule: LintRule,
        where: YamlNode | Position,
        message: str,
        hint: str,
        first: YamlNode | Position | None = None,
    ) -> bool:
        """Adds a finding unless its rule is switched off there, and returns whether it did.

        `first` is the other side of a clash.
        """
        position = _position(where)
        if self.ignores.covers(rule.name, position.line):
            if not rule.fatal:
                return False
            hint += f" (`{rule.name}` cannot be switched off)"
        related = [] if first is None else [Related(_position(first), "the other one is here")]
        self._findings.add(rule.at(position, message, hint, related))
        return True

    def within(self, node: YamlNode, start: int, end: int) -> Position:
        """The place in the file of `node.text[start:end]`, past quotes, escapes and folded lines."""
        wanted = [char for char in node.text[: start + 1] if not char.isspace()]
        matched = 0
        for line, column, char in self._source_of(node):
            if matched < len(wanted) and char == wanted[matched]:
                matched += 1
                if matched == len(wanted):
                    room = len(self.lines[line - 1]) - column + 1
                    return replace(node.position, line=line, column=column, length=max(1, min(end - start, room)))
        return node.position

    def _source_of(self, node: YamlNode) -> Iterator[tuple[int, int, str]]:
        line, column = (node.line + 1, 1) if node.style in ("|", ">") else (node.line, node.column + len(node.style))
        for number in range(line, len(self.lines) + 1):
            for index, char in enumerate(self.lines[number - 1][column - 1 :], column):
                yield number, index, char
            column = 1


def _position(where: YamlNode | Position) -> Position:
    return where.position if isinstance(where, YamlNode) else where
