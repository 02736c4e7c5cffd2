"""Cuts an operator's inference out of a file, so that the rest stays as it was written: its dtype inference, or the
inference of other operators.

The cut goes by names and brackets. Whoever uses it must compile the rest, and compare it with the whole.
"""

import re
from collections.abc import Iterator

from opgen.adopt.readers.code.file import CodeFile, Span
from opgen.adopt.readers.code.registrations import registrations_in

_DTYPE_METHODS = ("InferDataType", "InferOutDataTypeSameWithFirstInput")
_CONSTANT = re.compile(r"(?m)^[ \t]*(?:static\s+)?const(?:expr)?\s[^;=(){}]*?(\w+)\s*=[^;{},]*;")
_REST_OF_LINE = re.compile(r";?[ \t]*(?=\n)")


def without_inference(file: CodeFile, op_type: str, keeps_dtypes: bool) -> str:
    """The functions and constants go that nothing else uses, with their comments."""
    cut, renamed = [], []
    for registration in (each for each in registrations_in(file) if each.op == op_type):
        links = [link for link in registration.links if not (keeps_dtypes and link.match[1] in _DTYPE_METHODS)]
        if len(links) == len(registration.links):
            cut.append(_with_line_end(file, registration.start, registration.end))
        else:
            cut += [Span(file, link.match.start(), link.end) for link in links]
            # IMPL_OP_INFERSHAPE defines a variable, which the generated file does too.
            renamed.append(Span(file, registration.start, registration.start + len(registration.macro)))
    named = list(_named_parts(file))
    while True:
        gone = {word for span in cut for word in span.words}
        unused = (name for name, _ in named if name in gone and not _is_used(file, name, cut, named))
        if (name := next(unused, None)) is None:
            break
        cut += [span for each, span in named if each == name]
        named = [(each, span) for each, span in named if each != name]
    pieces, kept_from = [], 0
    for span in sorted([*cut, *renamed], key=lambda span: span.start):
        pieces += [file.source.text[kept_from : span.start], "IMPL_OP" if span in renamed else ""]
        kept_from = max(kept_from, span.end)
    return re.sub(r"\n{3,}", "\n\n", "".join(pieces) + file.source.text[kept_from:])


def _with_line_end(file: CodeFile, start: int, end: int) -> Span:
    rest = _REST_OF_LINE.match(file.code, end)
    return Span(file, start, rest.end() if rest else end + file.code.startswith(";", end))


def _named_parts(file: CodeFile) -> Iterator[tuple[str, Span]]:
    """Each from the end of the line above it."""
    for each in file.definitions:
        if not (each.is_type or each.owner or each.text.startswith("#")):
            rest = _REST_OF_LINE.match(file.code, each.start)
            yield each.name, _with_line_end(file, rest.end() if rest else each.start, each.end)
    for match in _CONSTANT.finditer(file.code):
        if all("namespace" in file.head_of(block) for block in file.blocks_around(match.start(1))):
            start = match.start() - (file.source.text[match.start() - 1 : match.start()] == "\n")
            yield match[1], _with_line_end(file, start, match.end())


def _is_used(file: CodeFile, name: str, cut: list[Span], named: list[tuple[str, Span]]) -> bool:
    passed_over = [*cut, *(span for each, span in named if each == name)]
    places = (match.start() for match in re.finditer(rf"\b{name}\b", file.code))
    return any(not any(span.start <= place < span.end for span in passed_over) for place in places)
