"""Evaluates integer expressions that use named constants: `const` variables, enumerators and macros."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

from opgen.adopt.readers.code.file import CodeFile, Span
from opgen.adopt.readers.code.folder import CodeFolder
from opgen.adopt.readers.cpp.evaluator import evaluate_constant
from opgen.adopt.readers.cpp.numbers import INTEGERS
from opgen.adopt.readers.cpp.objects import Library
from opgen.adopt.readers.cpp.values import NotUnderstood

MOST_DEPTH = 20
"""Of constants that are defined by other constants."""

NAME = re.compile(r"\b[A-Za-z_]\w*(?:::\w+)*")

_CONST = re.compile(r"const(?:expr)?\s+(?:[\w:]+\s+){1,4}?(?=\w+\s*[={])([^;]{1,500});")
_INITIALIZED = re.compile(r"(?:^|,)\s*(\w+)\s*(?:=\s*\{?|\{)([^,{}]+)")
_ENUM = re.compile(r"enum\b[\w\s:]{0,200}\{")
_ENUMERATOR = re.compile(r"(\w+)\s*(=\s*)?")
_MACRO = re.compile(r"(\w+)[ \t]+(?=\S)")
_PLAIN = re.compile(r"(0|[1-9]\d{0,19})[uUlL]*")
_ARITHMETIC = re.compile(r"[\w\s:()<>+\-*/%|&~']{1,500}")
_OPERAND = re.compile(r"\s*(?:-?[\w:]+|\([^()]*\))\s*")
_TYPE_AT_END = re.compile(r"\b(?!return\b|case\b)\w+(?:\s+|&\s*|\s+&)$")
_AFTER_VARIABLE = re.compile(r"\s*[=,;:){]")
_KEYWORDS = {"static_cast", "unsigned", "long", "true", "false", *INTEGERS}


@dataclass(frozen=True)
class _Constant:
    name: Span
    value: Span | None
    offset: int = 0
    """An enumerator is this far past `value`, the last one written in its enum."""
    is_macro: bool = False

    @property
    def is_operand(self) -> bool:
        """False for a macro such as `1 + 2`, whose value depends on the operators around it."""
        return not self.is_macro or bool(self.value and _OPERAND.fullmatch(self.value.text))


class Constants:
    """A name has a value only if all the declarations that it may mean agree."""

    def __init__(self, folder: CodeFolder) -> None:
        self.folder = folder
        self._values: dict[_Constant, int | None] = {}

    def value(self, expression: Span, depth: int = 0) -> int | None:
        text = expression.text.strip()
        if plain := _PLAIN.fullmatch(text):
            return int(plain[1])
        if depth > MOST_DEPTH or not _ARITHMETIC.fullmatch(text):
            return None
        known = {}
        for name in NAME.findall(text):
            if name.removeprefix("std::") not in _KEYWORDS:
                meant = self._meant(name, expression)
                values = {self._value_of(each, depth) if name == text or each.is_operand else None for each in meant}
                if len(values) != 1 or (value := values.pop()) is None:
                    return None
                known[name] = value
        return known[text] if text in known else _evaluated(text, tuple(known.items()))

    def declaration(self, expression: Span) -> Span | None:
        """Where the constant is declared, if the expression names exactly one."""
        names = [name for name in NAME.findall(expression.text) if name.removeprefix("std::") not in _KEYWORDS]
        meant = self._meant(names[0], expression) if len(names) == 1 else []
        return meant[0].name if meant else None

    def _value_of(self, constant: _Constant, depth: int) -> int | None:
        if constant not in self._values:
            self._values[constant] = None  # What a constant that is defined by itself finds.
            base = self.value(constant.value, depth + 1) if constant.value else 0
            self._values[constant] = None if base is None else base + constant.offset
        return self._values[constant]

    def _meant(self, name: str, use: Span) -> list[_Constant]:
        *qualifiers, last = name.split("::")
        file = use.file
        if not qualifiers and (function := file.function_at(use.start)):
            around = set(file.blocks_around(use.start))
            for constant in reversed(_declared_in(file).get(last, ())):
                start = constant.name.start
                if function.start < start < use.start and next(file.blocks_around(start), None) in around:
                    return [constant]
            if _is_variable(last, function):
                return []
        return _visible([file], last, qualifiers) or _visible(self.folder.with_headers([file]), last, qualifiers)


@lru_cache(maxsize=64)
def _is_variable(name: str, function: Span) -> bool:
    """Whether the function declares a parameter or variable of that name, which hides any constant."""
    pieces = pairwise(function.text.split(name))
    return any(_AFTER_VARIABLE.match(after) and _TYPE_AT_END.search(before[-40:]) for before, after in pieces)


def _visible(files: list[CodeFile], name: str, qualifiers: list[str]) -> list[_Constant]:
    found = []
    for file in files:
        for constant in _declared_in(file).get(name, ()) if file.mentions(name) else ():
            blocks = [] if constant.is_macro else list(file.blocks_around(constant.name.start))
            scopes = [file.scope_name(block) for block in blocks]
            if None in scopes and not file.head_of(blocks[0]).strip().endswith("enum"):
                continue
            if qualifiers:
                if any(scope and scope.endswith(qualifiers[-1]) for scope in scopes):
                    found.append(constant)
            elif not (blocks and re.search(r"\benum\s+(class|struct)\b", file.head_of(blocks[0]))):
                found.append(constant)
    return found


@lru_cache(maxsize=256)
def _declared_in(file: CodeFile) -> dict[str, list[_Constant]]:
    declared = defaultdict(list)
    for constant in (*_variables(file), *_enumerators(file), *_macros(file)):
        declared[constant.name.text].append(constant)
    return declared


def _variables(file: CodeFile) -> Iterator[_Constant]:
    for statement in _CONST.finditer(file.code):
        if file.code[max(statement.start() - 80, 0) : statement.start()].rstrip().endswith(("(", ",", "<")):
            continue  # A parameter, with a default.
        start = statement.start(1)
        for item in _INITIALIZED.finditer(statement[1]):
            name, value = (Span(file, start + item.start(group), start + item.end(group)) for group in (1, 2))
            yield _Constant(name, value)


def _enumerators(file: CodeFile) -> Iterator[_Constant]:
    for enum in _ENUM.finditer(file.code):
        base, offset = None, 0
        for item in (file.listed(enum.end()) or [()])[0]:
            if not (parts := _ENUMERATOR.match(item.text)):
                break
            if parts[2]:
                base, offset = Span(file, item.start + parts.end(), item.end), 0
            yield _Constant(Span(file, item.start, item.start + parts.end(1)), base, offset)
            offset += 1


def _macros(file: CodeFile) -> Iterator[_Constant]:
    for line in file.directives:
        if line[1] == "define" and (macro := _MACRO.match(line[2])):
            start = line.start(2)
            name, value = Span(file, start, start + macro.end(1)), Span(file, start + macro.end(), line.end())
            yield _Constant(name, value, is_macro=True)


@lru_cache(maxsize=1024)
def _evaluated(text: str, known: tuple[tuple[str, int], ...]) -> int | None:
    try:
        value = evaluate_constant(text, Library({"::".join(name.split("::")[-2:]): value for name, value in known}))
    except NotUnderstood:
        return None
    return int(value) if isinstance(value, int) else None
