"""Refuses a def that may differ from build to build, since a spec holds only the one that opgen read."""

import re
from collections.abc import Iterator

from opgen.adopt.conditionals import condition_at
from opgen.adopt.readers.code.file import CodeFile, Span, open_code
from opgen.adopt.readers.cpp.tokens import WORD
from opgen.adopt.splitting import CannotSplit
from opgen.cann.names import CPP_KEYWORDS

_VALUE = re.compile(r"\b(\w+)\s*(?:\[[^\]]*\]\s*)*=[^=;][^;]*")


def _with_headers(file: CodeFile) -> list[CodeFile]:
    """Those that the reader of defs follows: the ones beside the file that includes them."""
    found = {file.path.resolve(): file}
    pending = [file]
    while pending:
        including = pending.pop()
        for path in (including.path.parent / name for name in including.includes):
            if path.is_file() and path.resolve() not in found:
                pending.append(found.setdefault(path.resolve(), open_code(path)))
    return list(found.values())


def _declarations(file: CodeFile) -> Iterator[tuple[str, Span]]:
    yield from ((each.name, each) for each in file.definitions if not each.owner)
    values = (match for match in _VALUE.finditer(file.code) if not file.function_at(match.start()))
    yield from ((match[1], Span(file, *match.span())) for match in values)


def check_same_in_every_build(file: CodeFile, op: str, code: str) -> None:
    """Raises CannotSplit if the def's `code` leads to a name that is defined under an `#if`, or holds one."""
    declared = [each for source in _with_headers(file) for each in _declarations(source)]
    fresh, seen = set(re.findall(WORD, code)), {op, *CPP_KEYWORDS}
    while fresh := fresh - seen:
        seen |= fresh
        reached = [(name, span) for name, span in declared if name in fresh]
        for name, span in reached:
            inside = (line.end() for line in span.file.directives if span.start < line.start() < span.end)
            for offset in (span.end - 1, *inside):
                if condition := condition_at(span.file, offset):
                    position = Span(span.file, span.end - len(span.text.lstrip()), span.end).position
                    hint = "make the def the same in every build, or leave it hand-written"
                    raise CannotSplit(position, f"the def uses `{name}`, which depends on {condition}", hint)
        fresh = {word for _, span in reached for word in span.words}
