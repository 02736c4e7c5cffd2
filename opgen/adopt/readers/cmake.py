"""Reads the SoC list of an operator's CMakeLists.txt: the `COMPUTE_UNIT` of the macro that adds its sources."""

import re
from collections.abc import Iterator
from pathlib import Path

from opgen.adopt.readers.records import CmakeFile, Note, Word
from opgen.adopt.readers.source import Source, open_source

MOST_WORDS = 1_000

_TOKEN = re.compile(r'#\[\[.*?(?:\]\]|\Z)|#[^\n]*|"(?:\\.|[^"\\])*"?|[()]|[^\s()"#]+', re.DOTALL)
_VARIABLE = re.compile(r"\$\{(\w+)\}")
_KEYWORD = re.compile(r"[A-Z]+(?:_[A-Z]+)*")
_BLOCKS = ("if", "foreach", "while", "function", "macro")


def read_cmake(path: Path, text: str | None = None) -> CmakeFile:
    source = open_source(path, text)
    variables: dict[str, list[Word]] = {}
    conditional: set[str] = set()
    socs: list[Word] | None = None
    depth = 0
    for command, arguments in commands_of(source):
        depth += (command in _BLOCKS) - (command.removeprefix("end") in _BLOCKS and command not in _BLOCKS)
        texts = [argument.text for argument in arguments]
        if command == "set" and arguments:
            variables[texts[0]] = _expanded(arguments[1:], variables)
        elif command == "list" and texts[:1] == ["APPEND"] and len(texts) > 1:
            variables[texts[1]] = [*variables.get(texts[1], ()), *_expanded(arguments[2:], variables)][:MOST_WORDS]
        elif command.endswith("modules_sources") and "COMPUTE_UNIT" in texts:
            listed = _until_keyword(arguments[texts.index("COMPUTE_UNIT") + 1 :])
            socs = [*(socs or ()), *_expanded(listed, {k: v for k, v in variables.items() if k not in conditional})]
        if command in ("set", "list") and (depth or (command == "list" and texts[:1] != ["APPEND"])):
            conditional.update(texts[:1] if command == "set" else texts[1:2])
    unknown = [word for word in socs or () if "$" in word.text]
    source.unread += [Note(word.position, f"the value of `{word.text}` depends on the build") for word in unknown]
    return CmakeFile(socs=tuple(socs) if socs and not unknown else None, **source.notes())


def words_in(folder: Path) -> set[str]:
    """The commands, in lower case, and the arguments of all CMakeLists.txt of an operator."""
    sources = (open_source(folder / part / "CMakeLists.txt") for part in ("", "op_host", "op_kernel"))
    calls = (call for source in sources for call in commands_of(source))
    return {word for command, arguments in calls for word in (command, *(each.text for each in arguments))}


def derives_api(folder: Path) -> bool:
    """Whether the build writes the operator's aclnn API from its def."""
    return "aclnn_exclude" not in words_in(folder)


def commands_of(source: Source) -> Iterator[tuple[str, list[Word]]]:
    """Each command's name in lower case, with its arguments as written."""
    name, depth = "", 0
    arguments: list[Word] = []
    for match in _TOKEN.finditer(source.text):
        token = match[0]
        if token == "(":
            depth += 1
        elif token == ")":
            depth = max(depth - 1, 0)
            if depth == 0:
                yield name, arguments
                arguments = []
        elif token[0] != "#" and depth == 0:
            name = token.lower()
        elif token[0] != "#":
            position = source.position(match.start(), len(token))
            arguments += [Word(item, position) for item in token.strip('"').split(";") if item]
    if depth:
        source.unread.append(Note(source.position(len(source.text)), f"`{name}(` has no closing bracket"))


def _until_keyword(arguments: list[Word]) -> list[Word]:
    end = next((index for index, word in enumerate(arguments) if _KEYWORD.fullmatch(word.text)), len(arguments))
    return arguments[:end]


def _expanded(arguments: list[Word], variables: dict[str, list[Word]]) -> list[Word]:
    words: list[Word] = []
    for word in arguments:
        reference = _VARIABLE.fullmatch(word.text)
        words += variables.get(reference[1], [word]) if reference else [word]
        del words[MOST_WORDS:]
    return words
