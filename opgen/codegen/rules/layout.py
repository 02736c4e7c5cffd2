"""Breaks a C++ expression into lines that fit the width."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import TypeAlias

from opgen.codegen.comments import WIDTH
from opgen.codegen.cpp import string_literal

INDENT = 4
# Deeper levels are indented no further, so that there is always room left on the line.
_DEEPEST_INDENT = 48
_LITERAL_PIECE = 60


@dataclass(frozen=True)
class Brackets:
    """`opening`, items with commas, `closing`."""

    opening: str
    items: "tuple[Code, ...]"
    closing: str


@dataclass(frozen=True)
class Chain:
    """Operands with one operator between them. Without an operator, string literals that the compiler joins."""

    operator: str
    operands: "tuple[Code, ...]"
    precedence: int = 0


@dataclass(frozen=True)
class Lambda:
    head: str
    result: "Code"


Code: TypeAlias = str | Brackets | Chain | Lambda


def flat(code: Code) -> str:
    if isinstance(code, str):
        return code
    if isinstance(code, Brackets):
        return code.opening + ", ".join(map(flat, code.items)) + code.closing
    if isinstance(code, Lambda):
        return f"{code.head} {{ return {flat(code.result)}; }}"
    if code.operator:
        return f" {code.operator} ".join(map(flat, code.operands))
    return '"' + "".join(flat(piece)[1:-1] for piece in code.operands) + '"'


def braces(items: Iterable[Code]) -> Brackets:
    return Brackets("{", tuple(items), "}")


def call(function: str, *args: Code) -> Brackets:
    return Brackets(f"{function}(", args, ")")


def text_literal(text: str) -> Code:
    """A string literal that can be broken across lines, at spaces where it has them."""
    pieces = [""]
    for word in text.replace(" ", " \0").split("\0") if "\0" not in text else [text]:
        if pieces[-1] and _width(string_literal(pieces[-1] + word)) > _LITERAL_PIECE // 2:
            pieces.append("")
        if _width(string_literal(pieces[-1] + word)) <= _LITERAL_PIECE:
            pieces[-1] += word
            continue
        for char in word:
            if _width(string_literal(pieces[-1] + char)) > _LITERAL_PIECE and not pieces[-1].endswith("?"):
                pieces.append("")
            pieces[-1] += char
    return Chain("", tuple(map(string_literal, pieces)))


def _width(text: str) -> int:
    """Columns, counting generously: a character outside ASCII may be a wide one."""
    return len(text) if text.isascii() else sum(1 if char.isascii() else 2 for char in text)


class _Writer:
    def __init__(self, start: str) -> None:
        self.lines = [start]

    def fits(self, text: str, tail: int) -> bool:
        return _width(self.lines[-1]) + _width(text) + tail <= WIDTH

    def add(self, text: str) -> None:
        self.lines[-1] += text

    def new_line(self, indent: int) -> None:
        self.lines[-1] = self.lines[-1].rstrip()
        self.lines.append(" " * min(indent, _DEEPEST_INDENT))

    def indent(self) -> int:
        return len(self.lines[-1]) - len(self.lines[-1].lstrip())

    def _continuation(self) -> int:
        """The indentation for the rest of something that starts here: one more level, unless it opens its line."""
        return self.indent() + (INDENT if self.lines[-1].strip() else 0)

    def add_fitting(self, text: str, tail: int, indent: int) -> None:
        if not self.fits(text, tail) and self.lines[-1].strip():
            self.new_line(indent)
        self.add(text)

    def write(self, code: Code, tail: int) -> None:
        """`tail` is the number of characters that must follow on the same line."""
        indent = self.indent()
        if isinstance(code, str) or self.fits(flat(code), tail):
            self.add_fitting(flat(code), min(tail, 2), indent + INDENT)
        elif isinstance(code, Lambda):
            self.add_fitting(f"{code.head} {{", 0, indent + INDENT)
            indent = self.indent()
            self.new_line(indent + INDENT)
            self.add("return ")
            self.write(code.result, 1)
            self.add(";")
            self.new_line(indent)
            self.add("}")
        elif isinstance(code, Brackets):
            self.add_fitting(code.opening, 0, indent + INDENT)
            self._sequence(code.items, ",", len(code.closing) + tail, self.indent() + INDENT)
            self.add_fitting(code.closing, min(tail, 2), indent + INDENT)
        elif code.operator:
            self._chain(code, tail)
        else:
            self._literal(code, tail)

    def _sequence(self, items: tuple[Code, ...], separator: str, tail: int, indent: int) -> None:
        was_broken = False
        for index, item in enumerate(items):
            is_last = index == len(items) - 1
            after = tail if is_last else len(separator)
            hangs = is_last and isinstance(item, Lambda) and self.fits(f"{item.head} {{", 0)
            if was_broken or not (hangs or self.fits(flat(item), after)):
                self.new_line(indent)
            line_count = len(self.lines)
            self.write(item, after)
            was_broken = len(self.lines) > line_count
            if not is_last:
                self.add_fitting(separator, 0, indent)
                self.add(" ")

    def _chain(self, chain: Chain, tail: int) -> None:
        indent = self._continuation()
        separator = f" {chain.operator}"
        self.write(chain.operands[0], len(separator))
        self.add_fitting(separator, 0, indent)
        self.add(" ")
        self._sequence(chain.operands[1:], separator, tail, indent)

    def _literal(self, literal: Chain, tail: int) -> None:
        indent = self._continuation()
        first, *others = map(flat, literal.operands)
        self.add_fitting(first, tail, indent)
        for piece in others:
            if self.fits(piece[2:], tail):
                self.lines[-1] = self.lines[-1][:-1] + piece[1:]
            else:
                self.new_line(indent)
                self.add(piece)


def statement(start: str, code: Code, end: str = ";") -> list[str]:
    """The lines of `start`, which holds its own indentation, `code` and `end`."""
    if _width(line := start + flat(code) + end) <= WIDTH:
        return [line]
    writer = _Writer(start)
    indent = writer.indent() + INDENT
    if start.strip() and not writer.fits(flat(code), len(end)) and indent + _width(flat(code) + end) <= WIDTH:
        writer.new_line(indent)
    writer.write(code, len(end))
    writer.add(end)
    return writer.lines
