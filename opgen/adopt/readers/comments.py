"""The comments of a C++ file, each with the code that it stands beside."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from opgen.adopt.readers.cpp import tokens
from opgen.adopt.readers.proto.scan import Token, scan

_COMMENT = re.compile(rf"(?P<comment>{tokens.COMMENT})|{tokens.STRING}", tokens.FLAGS)
_MARGIN = re.compile(r"^[ \t]*(?:/\*+!?|//+!?|\*+(?!/))? ?", re.MULTILINE)
_OPENS_BLOCK = frozenset({"namespace", "class", "struct", "extern"})
_CLOSES = re.compile(r"\s*(?:[};\s]+|#\s*endif\s*)")


@dataclass(frozen=True)
class Comment:
    text: str
    """As written. Line comments that follow each other are one."""
    start: int
    statement: Sequence[Token] = ()
    """The statement that it is in, or ends the line of, or else stands above."""
    call: Sequence[Token] = ()
    """The outermost call of that statement that it belongs to in the same way, from its name on."""
    item: int | None = None
    """Its place in a list in braces."""
    closes: bool = False
    """It follows nothing but a closing brace or an `#endif`, which it labels."""

    @property
    def lines(self) -> list[str]:
        """Without the comment's marks, and without empty lines at either end."""
        text = self.text[:-1].rstrip("*") if self.text.startswith("/*") and self.text.endswith("*/") else self.text
        return [line.rstrip() for line in _MARGIN.sub("", text).strip().splitlines()] if text != "/" else []


@dataclass
class _Statement:
    tokens: list[Token] = field(default_factory=list)
    calls: list[int] = field(default_factory=list)
    """Where each outermost call begins."""
    items: list[int | None] = field(default_factory=list)
    """For each token, the number of the item that it is part of, if it is in a list in braces."""


def _statements(code: list[Token]) -> Iterator[_Statement]:
    """The head of a block counts as one. So does a whole `REG_OP` chain, although no semicolon ends it."""
    statement = _Statement()
    brackets: list[str] = []
    item = 0
    for token in code:
        text, seen = token.text, statement.tokens
        is_block = text == "{" and not brackets
        is_block = is_block and (not seen or seen[-1].text in (")", "else") or seen[0].text in _OPENS_BLOCK)
        ends = is_block or (text in (";", "}") and not brackets)
        if text == "(" and not brackets and seen and seen[-1].kind == "word":
            statement.calls.append(len(seen) - 1)
        if text in ("(", "{") and not is_block:
            item = item if "{" in brackets else 0
            brackets.append(text)
        seen.append(token)
        statement.items.append(item if "{" in brackets else None)
        if text == "," and brackets[-1:] == ["{"] and brackets.count("{") == 1:
            item += 1
        elif text in (")", "}") and brackets:
            brackets.pop()
        if ends:
            yield statement
            statement = _Statement()
    if statement.tokens:
        yield statement


def _spans(text: str) -> list[tuple[int, int, int]]:
    """Where each comment's line starts, and where the comment starts and ends."""
    spans: list[tuple[int, int, int]] = []
    for match in _COMMENT.finditer(text):
        if not match["comment"]:
            continue
        start, end = match.span()
        line = text.rfind("\n", 0, start) + 1
        if spans and text.startswith("//", start) and text.startswith("//", spans[-1][1]):
            first_line, first, last = spans[-1]
            # Below a comment that ends a line of code, only one in the same column continues it.
            is_alike = not text[first_line:first].strip() or start - line == first - first_line
            if is_alike and last == line - 1 and not text[line:start].strip():
                spans[-1] = (first_line, first, end)
                continue
        spans.append((line, start, end))
    return spans


class Commented:
    """A file's statements and comments."""

    def __init__(self, text: str) -> None:
        scanned = scan(text)
        self._text = text
        statements = list(_statements([each for each in scanned if each.kind not in ("comment", "directive")]))
        self._places = [(each, index) for each in statements for index in range(len(each.tokens))]
        self._starts = [each.tokens[index].start for each, index in self._places]
        self.statements = [each.tokens for each in statements]
        self.code_start = self._starts[0] if self._starts else len(text)
        self.head_end = next((each.start for each in scanned if each.kind != "comment"), len(text))
        """Where the first directive or code is."""
        self.comments = [self._comment(*span) for span in _spans(text)]

    def _comment(self, line: int, start: int, end: int) -> Comment:
        text, before = self._text[start:end].rstrip(), self._text[max(line, start - 200) : start]
        following = bisect_left(self._starts, start)
        first_on_line = bisect_left(self._starts, line)
        ends_line = first_on_line < following
        at = following - 1 if ends_line else following
        closes = bool(before.strip() and _CLOSES.fullmatch(before))
        if at == len(self._places) or (before.strip() and not ends_line):
            return Comment(text, start, closes=closes)
        statement, index = self._places[at]
        code = statement.tokens
        line_start = max(index - (at - min(at, first_on_line)), 0)
        # The first call of the line counts. If the line has none, the one that is still open does.
        called = bisect_right(statement.calls, index + (code[index].text == ".")) - 1
        called = min(called, bisect_left(statement.calls, line_start))
        call = code[statement.calls[called] : statement.calls[called] + 4] if called >= 0 else []
        listed = (statement.items[each] for each in range(line_start, index + 1))
        item = next((each for each in listed if each is not None), None) if statement.items[index] is not None else None
        return Comment(text, start, code, call, item, closes)
