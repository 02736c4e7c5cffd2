"""Expands macros and follows `#include` within the repo, keeping every line where it was."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from opgen.adopt.readers.cpp import tokens
from opgen.adopt.readers.cpp.values import Budget, NotUnderstood
from opgen.adopt.readers.records import Note
from opgen.adopt.readers.source import Source, excerpt, open_source
from opgen.diagnostics import Position

MOST_HEADERS = 50

_DIRECTIVES = re.compile(rf"(?P<directive>{tokens.DIRECTIVE})|{tokens.COMMENT}|{tokens.STRING}", tokens.FLAGS)
_DEFINITION = re.compile(r"(\w+)(?:\(([^)]*)\))?(.*)", re.DOTALL)
_DEFINED = re.compile(r"\bdefined\s*(?:\(\s*(\w+)\s*\)|(\w+))")
_NAME = re.compile(rf"\b{tokens.WORD}")


@dataclass(frozen=True)
class _Macro:
    parameters: tuple[str, ...] | None
    body: tuple[str, ...]


@dataclass
class _IfBlock:
    active: bool
    settled: bool
    """An earlier branch was taken, or the whole conditional is skipped."""


@dataclass
class Preprocessor:
    """Notes go to `main`. A macro that no file defines counts as undefined, and the conditional is noted."""

    main: Source
    budget: Budget
    evaluate: Callable[[str], object]
    macros: dict[str, _Macro] = field(default_factory=dict)
    units: list[tuple[str, str]] = field(default_factory=list)
    """Path and expanded text of each file, headers before the file that includes them."""
    seen: set[Path] = field(default_factory=set)
    includes: list[Position] = field(default_factory=list)

    def run(self, source: Source) -> None:
        pieces: list[str] = []
        branches: list[_IfBlock] = []
        start = 0
        for match in _DIRECTIVES.finditer(source.text):
            if match["directive"] is None:
                continue
            pieces += [self._code(source, start, match.start(), branches), "\n" * match[0].count("\n")]
            start = match.end()
            position = source.position(match.start())
            try:
                self._obey(source, match, branches, position)
            except NotUnderstood as error:
                if self.budget.left < 0:
                    raise
                self.main.unread.append(Note(position, str(error)))
        pieces.append(self._code(source, start, len(source.text), branches))
        if branches:
            self.main.unread.append(Note(source.position(len(source.text)), "an `#if` has no `#endif`"))
        self.units.append((source.path, "".join(pieces)))

    def _code(self, source: Source, start: int, end: int, branches: list[_IfBlock]) -> str:
        text = source.text[start:end]
        if branches and not branches[-1].active:
            return "\n" * text.count("\n")
        if not self.macros or self.macros.keys().isdisjoint(_NAME.findall(text)):
            return text
        try:
            return "".join(self._expand(tokens.tokenize(text), frozenset()))
        except (NotUnderstood, RecursionError) as error:
            self.main.unread.append(Note(source.position(start), f"cannot expand the macros below: {error}"))
            return text

    def _obey(self, source: Source, match: re.Match[str], branches: list[_IfBlock], position: Position) -> None:
        name, rest = tokens.split_directive(match[0])
        active = not branches or branches[-1].active
        if name in ("if", "ifdef", "ifndef"):
            branches.append(_IfBlock(active=False, settled=not active))
        if name in ("if", "ifdef", "ifndef", "elif") and branches and not branches[-1].settled:
            # A guard's macro has no value. One with a value is a default that the build may override.
            bare = re.compile(rf"\s*#\s*define\s+{re.escape(rest)}[ \t]*(?:$|/[/*])", re.MULTILINE)
            is_guard = name == "ifndef" and bare.match(source.text, match.end())
            if not is_guard and rest not in ("0", "1"):
                self.main.extras.append(Note(position, f"`#{name} {excerpt(rest)}` depends on how the file is built"))
        if name in ("if", "ifdef", "ifndef", "elif", "else", "endif"):
            self._branch(name, rest, branches)
        elif not active:
            return
        elif name == "define" and (definition := _DEFINITION.fullmatch(rest)):
            parameters = definition[2] and [parameter.strip() for parameter in definition[2].split(",")]
            body = tuple(tokens.tokenize(definition[3].strip()))
            self.macros[definition[1]] = _Macro(None if parameters is None else tuple(parameters), body)
        elif name == "undef":
            self.macros.pop(rest, None)
        elif name == "include":
            self.includes.append(position)
            self._include(Path(source.path).parent / rest[1:-1], position)
        elif name != "pragma":
            raise NotUnderstood(f"`{excerpt(match[0])}` is not understood")

    def _branch(self, name: str, condition: str, branches: list[_IfBlock]) -> None:
        if not branches:
            raise NotUnderstood(f"`#{name}` has no `#if`")
        if name == "endif":
            branches.pop()
            return
        branch = branches[-1]
        branch.active = not branch.settled and self._holds(name, condition)
        branch.settled |= branch.active

    def _holds(self, name: str, condition: str) -> bool:
        if name == "else":
            return True
        if name in ("ifdef", "ifndef"):
            return (condition in self.macros) == (name == "ifdef")
        self.budget.spend(100)
        condition = _DEFINED.sub(lambda match: str(int((match[1] or match[2]) in self.macros)), condition)
        expanded = "".join(self._expand(tokens.tokenize(condition), frozenset()))
        return bool(self.evaluate(_NAME.sub(lambda match: "1" if match[0] == "true" else "0", expanded)))

    def _include(self, path: Path, position: Position) -> None:
        """A header that is not beside the file is CANN's or the system's, and what it declares is modelled."""
        try:
            if path.resolve() in self.seen:
                return
            is_found = path.is_file()
        except (OSError, ValueError):
            is_found = False
        if not is_found:
            if path.suffix not in ("", ".h", ".hpp"):
                self.main.extras.append(Note(position, f"the file includes `{path.name}`, which is not beside it"))
            return
        if len(self.seen) >= MOST_HEADERS:
            raise NotUnderstood(f"the file includes more than {MOST_HEADERS} of the repo's headers")
        self.seen.add(path.resolve())
        header = open_source(path)
        self.main.unread += header.unread
        self.run(header)

    def _expand(self, text: list[str], expanding: frozenset[str]) -> list[str]:
        self.budget.spend(3 + len(text) // 5)
        result: list[str] = []
        index = 0
        while index < len(text):
            name = text[index]
            macro = None if name in expanding else self.macros.get(name)
            if macro and macro.parameters is None and len(macro.body) == 1 and macro.body[0] not in expanding:
                # Another name for a macro with parameters takes the arguments that follow it.
                meant = self.macros.get(macro.body[0])
                macro = meant if meant and meant.parameters is not None else macro
            arguments, end = _arguments(text, index + 1) if macro and macro.parameters is not None else ([], index + 1)
            if macro is None or arguments is None:
                result.append(name)
                index += 1
                continue
            body = self._substitute(macro, arguments, expanding)
            result += [" " if token.isspace() else token for token in self._expand(body, expanding | {name})]
            result.append(" " + "\n" * sum(token.count("\n") for token in text[index:end]))
            index = end
        return result

    def _substitute(self, macro: _Macro, arguments: list[str], expanding: frozenset[str]) -> list[str]:
        parameters = macro.parameters or ()
        given = dict(zip(parameters, arguments, strict=False))
        if "..." in parameters:
            given["__VA_ARGS__"] = ",".join(arguments[len(parameters) - 1 :])
        words = [index for index, token in enumerate(macro.body) if not token.isspace()]
        pieces: list[str] = []
        for order, index in enumerate(words):
            token = macro.body[index]
            before = macro.body[words[order - 1]] if order else ""
            after = macro.body[words[order + 1]] if order + 1 < len(words) else ""
            if token in ("#", "##"):
                continue
            if index and macro.body[index - 1].isspace() and before != "##":
                pieces.append(" ")
            if token not in given:
                pieces.append(token)
            elif before == "#":
                pieces.append('"' + given[token].replace("\\", "\\\\").replace('"', '\\"') + '"')
            elif (before, token, given[token]) == ("##", "__VA_ARGS__", "") and pieces[-1:] == [","]:
                pieces.pop()
            elif "##" in (before, after):
                pieces.append(given[token])
            else:
                pieces += self._expand(tokens.tokenize(given[token]), expanding)
        self.budget.spend_on_items(sum(map(len, pieces)))
        return tokens.tokenize("".join(pieces))


def _arguments(text: list[str], start: int) -> tuple[list[str] | None, int]:
    """The arguments of a macro call whose name ends at `start`, and where the call ends. None if it is no call."""
    while start < len(text) and text[start].isspace():
        start += 1
    if start == len(text) or text[start] != "(":
        return None, start
    arguments: list[list[str]] = [[]]
    depth = 0
    for index in range(start + 1, len(text)):
        token = text[index]
        if token == ")" and depth == 0:
            return ["".join(argument).strip() for argument in arguments], index + 1
        depth += (token == "(") - (token == ")")
        if token == "," and depth == 0:
            arguments.append([])
        else:
            arguments[-1].append(" " if token.isspace() else token)
    raise NotUnderstood("a macro call has no closing bracket")
