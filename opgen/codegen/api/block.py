"""Collects the statements of a C++ function, each wrapped to the width."""

from collections.abc import Iterator
from contextlib import contextmanager

from opgen.codegen.rules.layout import INDENT, Brackets, Chain, Code, call, statement


def is_null(name: str) -> Code:
    return Chain("==", (name, "nullptr"))


def not_null(code: Code) -> Code:
    return Chain("!=", (code, "nullptr"))


def wrapped(start: str, code: Code, end: str = "") -> str:
    return "\n".join(statement(start, code, end))


class Block:
    def __init__(self) -> None:
        self._lines: list[str] = []
        self._margin = " " * INDENT

    def add(self, *lines: str) -> None:
        self._lines += [f"{self._margin}{line}".rstrip() for line in lines]

    def extend(self, other: "Block") -> None:
        self._lines += other._lines

    def statement(self, start: str, code: Code, end: str = ";") -> None:
        self._lines += statement(self._margin + start, code, end)

    def call(self, function: str, *args: Code) -> None:
        self.statement("", call(function, *args))

    @contextmanager
    def when(self, condition: Code | None) -> Iterator[None]:
        """What is added inside runs only if the condition holds. Without one, it always runs."""
        if condition is None:
            yield
            return
        self.statement("", Brackets("if (", (condition,), ")"), " {")
        self._margin += " " * INDENT
        yield
        self._margin = self._margin[:-INDENT]
        self.add("}")

    def text(self) -> str:
        return "\n".join(self._lines)
