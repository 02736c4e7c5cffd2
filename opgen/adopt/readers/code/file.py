"""One C++ file: its calls, its blocks and its definitions. Nothing is worked out until it is asked for."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path

from opgen.adopt.readers.cpp import tokens
from opgen.adopt.readers.source import Source, open_source
from opgen.diagnostics import Position

MOST_CALL_LENGTH = 10_000
"""In characters. A bracket that stays open for longer is taken to be never closed."""
MOST_NESTING = 30

_PROSE = re.compile(rf"""(?=[/"'R])(?:{tokens.COMMENT}|{tokens.STRING})""", tokens.FLAGS)
_DIRECTIVE = re.compile(r"#[ \t]*(\w*)[ \t]*((?:\\\n|[^\n])*)")
# Only the builds that test a kernel on the CPU define these macros.
_CPU_TEST = r"(?:__CCE_[KU]T_TEST__|ASCENDC_CPU_DEBUG)"
_NEVER = re.compile(rf"#[ \t]*(?:if[ \t]+0|ifdef[ \t]+{_CPU_TEST}|if[ \t]+defined[ \t(]*{_CPU_TEST}\)?)[ \t]*$", re.M)
_INCLUDE = re.compile(r'#[ \t]*include[ \t]*["<]([^">\n]+)[">]')
_BRACKET = re.compile(r"[(\[{,}\])]")
_MARK = re.compile(r"[{};]|#(?:\\\n|[^\n])*")
_NAMESPACE = re.compile(r"\bnamespace\b\s*([\w:]*)\s*$|\bextern\s*\"[^\"]*\"\s*$")
_TYPE = re.compile(r"\b(?:class|struct|union|enum)\s+(?:class\s+|struct\s+)?(\w+)\s*(?:final\s*)?(?::[^()]*|<[^()]*)?$")
_TEMPLATE_ARGUMENTS = re.compile(r"<[^<>]*>")
_FUNCTION = re.compile(r"\b(?:(\w+)\s*::\s*)?(?!__|LAUNCH_BOUND)(\w+)\s*\(")
_WORD = re.compile(tokens.WORD)


@dataclass(frozen=True, eq=False)
class Span:
    file: "CodeFile"
    start: int
    end: int

    @property
    def text(self) -> str:
        return self.file.code[self.start : self.end]

    @property
    def written(self) -> str:
        """With its strings and comments."""
        return self.file.source.text[self.start : self.end]

    @property
    def position(self) -> Position:
        return self.file.source.position(self.start, len(self.text.partition("\n")[0]))

    @cached_property
    def words(self) -> frozenset[str]:
        return frozenset(_WORD.findall(self.text))

    def holds(self, other: "Span") -> bool:
        return self.file is other.file and self.start <= other.start < self.end


@dataclass(frozen=True, eq=False)
class Call(Span):
    """From a name to its closing bracket. A function's declaration looks the same, with parameters for arguments."""

    match: re.Match[str]
    arguments: tuple[Span, ...]

    @property
    def before(self) -> str:
        """The code just before the name."""
        return self.file.code[max(self.start - 120, 0) : self.start].rstrip()


@dataclass(frozen=True, eq=False)
class Definition(Span):
    """A function, type, table or macro, with its head. The methods in a class are definitions too."""

    name: str
    owner: str = ""
    """The class of a method."""
    is_type: bool = False


@dataclass(eq=False)
class Block:
    """A pair of braces. `head` is where the statement that opens it starts."""

    head: int
    start: int
    end: int
    outer: "Block | None"


class CodeFile:
    def __init__(self, source: Source) -> None:
        self.source = source
        self.path = Path(source.path)

    def mentions(self, *words: str) -> bool:
        """A quick test, which counts comments and parts of words too."""
        return any(word in self.source.text for word in words)

    @cached_property
    def code(self) -> str:
        """The text, with spaces for comments, for what strings hold and for code that is never built for a device."""
        code = _PROSE.sub(_blank, self.source.text)
        return _without_dead_branches(code) if _NEVER.search(code) else code

    @cached_property
    def includes(self) -> list[str]:
        text = self.source.text
        lines = ((text[text.rfind("\n", 0, m.start()) + 1 : m.start()], m[1]) for m in _INCLUDE.finditer(text))
        return [name for before, name in lines if not before.strip()]

    @cached_property
    def directives(self) -> list[re.Match[str]]:
        """Each has the directive's name and the rest of its line as groups."""
        return list(_DIRECTIVE.finditer(self.code))

    def calls(self, pattern: re.Pattern[str]) -> Iterator[Call]:
        """`pattern` matches from the start of a word up to and including an opening bracket."""
        for match in pattern.finditer(self.code):
            start = match.start()
            if not _WORD.match(self.code[start - 1 : start]) and (found := self.listed(match.end())):
                yield Call(self, start, found[1], match, found[0])

    def listed(self, start: int) -> tuple[tuple[Span, ...], int] | None:
        """What commas separate in the bracket that opens just before `start`, and where the bracket ends."""
        items, depth = [], 0
        for mark in _BRACKET.finditer(self.code, start, start + MOST_CALL_LENGTH):
            if depth == 0 and mark[0] in ",)]}":
                text = self.code[start : mark.start()]
                if text.strip():
                    items.append(Span(self, mark.start() - len(text.lstrip()), start + len(text.rstrip())))
                if mark[0] != ",":
                    return tuple(items), mark.end()
                start = mark.end()
            else:
                depth += (mark[0] in "([{") - (mark[0] in ")]}")
                if depth > MOST_NESTING:
                    break
        return None

    @cached_property
    def blocks(self) -> list[Block]:
        blocks: list[Block] = []
        inner, head = None, 0
        for mark in _MARK.finditer(self.code):
            if mark[0] == "{":
                blocks.append(inner := Block(head, mark.start(), len(self.code), inner))
            elif mark[0] == "}" and inner:
                inner.end, inner = mark.end(), inner.outer
            head = mark.end()
        return blocks

    def blocks_around(self, offset: int) -> Iterator[Block]:
        """The innermost first."""
        index = bisect_right(self.blocks, offset, key=lambda block: block.start)
        block = self.blocks[index - 1] if index else None
        while block:
            if offset < block.end:
                yield block
            block = block.outer

    def head_of(self, block: Block) -> str:
        return self.code[max(block.head, block.start - MOST_CALL_LENGTH) : block.start]

    def scope_name(self, block: Block) -> str | None:
        """That of a namespace or type, empty if it has none. None for any other block."""
        head = self.head_of(block)
        match = _NAMESPACE.search(head) or _TYPE.search(head)
        return (match[1] or "") if match else None

    @cached_property
    def definitions(self) -> list[Definition]:
        found = [
            Definition(self, line.start(), line.end(), name[0])
            for line in self.directives
            if line[1] == "define" and (name := _WORD.match(line[2]))
        ]
        owners: dict[Block | None, str] = {None: ""}
        for block in self.blocks:
            if block.outer not in owners:
                continue
            head = self.head_of(block)
            if _NAMESPACE.search(head):
                owners[block] = ""
            elif named := _TYPE.search(head):
                owners[block] = named[1]
                found.append(Definition(self, block.head, block.end, named[1], is_type=True))
            elif function := _FUNCTION.search(_TEMPLATE_ARGUMENTS.sub("", _TEMPLATE_ARGUMENTS.sub("", head))):
                found.append(Definition(self, block.head, block.end, function[2], function[1] or owners[block.outer]))
            elif words := _WORD.findall(head.partition("[")[0]):
                found.append(Definition(self, block.head, block.end, words[-1]))
        return sorted(found, key=lambda definition: definition.start)

    def function_at(self, offset: int) -> Definition | None:
        """The function or macro that holds the offset."""
        index = bisect_right(self.definitions, offset, key=lambda definition: definition.start)
        last = self.definitions[index - 1] if index else None
        return last if last and offset < last.end and not last.is_type else None


def open_code(path: Path, text: str | None = None) -> CodeFile:
    """A file that cannot be read is empty, and has the reason in `source.unread`."""
    source = open_source(path, text)
    return CodeFile(source) if source.unread else _known(source.path, source.text)


@lru_cache(maxsize=256)
def _known(path: str, text: str) -> CodeFile:
    """The operators of a project share their folders, and each asks for the same files."""
    return CodeFile(Source(path, text))


def _blank(match: re.Match[str]) -> str:
    text = match[0]
    return " " * len(text) if text[0] == "/" or len(text) < 2 else f'"{" " * (len(text) - 2)}"'


def _without_dead_branches(code: str) -> str:
    pieces, kept, depth = [], 0, 0
    for line in _DIRECTIVE.finditer(code):
        if depth == 0:
            if _NEVER.match(line[0]):
                pieces.append(code[kept : line.end()])
                kept, depth = line.end(), 1
        elif depth == 1 and line[1] in ("else", "elif", "endif"):
            pieces.append(" " * (line.start() - kept))
            kept, depth = line.start(), 0
        else:
            depth += line[1].startswith("if") - (line[1] == "endif")
    return "".join(pieces) + code[kept:]
