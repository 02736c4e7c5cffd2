"""What it takes to search C++ with regular expressions. `generate` cannot spare the time to parse it."""

import re

from opgen.diagnostics import Position

_COMMENT_OR_LITERAL = re.compile(r"""//[^\n]*|/\*.*?(?:\*/|\Z)|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])'""", re.DOTALL)


def blanked(text: str) -> str:
    """The text with spaces in place of its comments and its quoted literals, so that all else keeps its position."""
    return _COMMENT_OR_LITERAL.sub(_blank, text)


def _blank(match: re.Match[str]) -> str:
    return "\n".join(" " * len(line) for line in match[0].split("\n"))


def strings_in(text: str) -> list[str]:
    return [token[1:-1] for token in _COMMENT_OR_LITERAL.findall(text) if token.startswith('"')]


def position_in(path: str, code: str, start: int, word: str) -> Position:
    return Position(path, code.count("\n", 0, start) + 1, start - code.rfind("\n", 0, start), len(word))
