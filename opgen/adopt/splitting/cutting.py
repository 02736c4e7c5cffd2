"""Cuts one operator's class and its `OP_ADD` out of a file. All else in the file stays, character for character.

The functions that the class handed to `OpDef` are registered with `IMPL_OP_*` where the class stood, so their names
mean what they meant. CANN merges those registrations with the ones that the generated def's `OP_ADD` makes.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from opgen.adopt.conditionals import condition_at
from opgen.adopt.readers.code.file import Call, CodeFile, Span
from opgen.adopt.readers.code.registrations import registrations_in
from opgen.adopt.readers.records import Def
from opgen.adopt.splitting import CannotSplit
from opgen.cann.names import CPP_KEYWORDS
from opgen.codegen.comments import WIDTH
from opgen.diagnostics import listing

_MACROS = {
    "IMPL_OP_INFERSHAPE": ("SetInferShape", "SetInferShapeRange", "SetInferDataType"),
    "IMPL_OP_OPTILING": ("SetTiling",),
}
"""Each takes the place of these setters, with a method that is named like the setter without `Set`."""

_SETTER = re.compile(r"(SetInferShape|SetInferShapeRange|SetInferDataType|SetTiling)\s*\(")
_PLAIN_CHAIN = re.compile(r"\s*(?:this\s*->\s*)?(?:AICore|Set\w+)\s*\(")
_UNQUALIFIED = re.compile(r"(?<![\w:.])[A-Za-z_]\w*(?!\w|\s*::)")
_SEMICOLON = re.compile(r"\s*;")
_VARIABLE = re.compile(r"(?:static|const|constexpr)\b[^;{}()=]*?\b(\w+)\s*(?:\[[^\]]*\]\s*)*[={(]")


class Cut(NamedTuple):
    taken: Sequence[Span]
    """The class, what else only it used, and `OP_ADD`."""
    rest: str
    code: str
    """That of the def, without comments, strings and the functions that stay."""
    macros: Sequence[str]
    """Those that the rest now registers the operator's functions with."""


def _with_semicolon(span: Span) -> Span:
    closing = _SEMICOLON.match(span.file.code, span.end)
    return Span(span.file, span.end - len(span.text.lstrip()), closing.end() if closing else span.end)


def _class_of(file: CodeFile, definition: Def) -> list[Span]:
    """The class, and then the members that are defined outside it."""
    op = definition.op
    head = re.compile(rf"\s*(?:class|struct)\s+{op}\b[^:{{]*:\s*(?:public\s+)?(?:\w*::)*OpDef\s*\{{")
    found = [each for each in file.definitions if each.is_type and each.name == op]
    if len(found) != 1 or not head.match(found[0].text):
        message = f"`{op}` is not written out in this file as one class that derives from `OpDef` itself"
        raise CannotSplit(definition.position, message, "move the def by hand to a file that holds nothing else")
    members = (each for each in file.definitions if each.owner == op and not found[0].holds(each))
    return list(map(_with_semicolon, (found[0], *members)))


def _is_unconditional(call: Call, op: str) -> bool:
    """Whether the call is a link of a plain statement in the constructor, which nothing can skip."""
    file = call.file
    function, block = file.function_at(call.start), next(file.blocks_around(call.start))
    if not function or function.name != op or function.end != block.end or re.search(r"\breturn\s*;", function.text):
        return False
    start = max(file.code.rfind(mark, block.start, call.start) for mark in ";{}")
    return bool(_PLAIN_CHAIN.match(file.code, start + 1))


def _functions(file: CodeFile, definition: Def, spans: Sequence[Span]) -> dict[str, Span]:
    """What the class hands to each setter."""
    op, hint = definition.op, "register the function with `IMPL_OP_INFERSHAPE` or `IMPL_OP_OPTILING` instead"
    if others := [name for name in definition.callbacks if not _SETTER.match(f"{name}(")]:
        hint = "name the function in the spec's `opdef.callbacks`, and move the def by hand"
        raise CannotSplit(definition.position, f"the def calls {listing(others)}, which only a def can", hint)
    functions: dict[str, Span] = {}
    for call in (call for call in file.calls(_SETTER) if any(span.holds(call) for span in spans)):
        if call.match[1] in functions or not call.arguments or not _is_unconditional(call, op):
            raise CannotSplit(call.position, f"opgen cannot tell which function `{call.match[1]}` is left with", hint)
        # Commas between template arguments divide nothing.
        functions[call.match[1]] = Span(file, call.arguments[0].start, call.arguments[-1].end)
    if missing := [name for name in definition.callbacks if name not in functions]:
        raise CannotSplit(definition.position, f"the def calls {listing(missing)} from outside its class", hint)
    own = set(_UNQUALIFIED.findall(_outside(file, list(functions.values()), spans))) - CPP_KEYWORDS
    for function in functions.values():
        if names := sorted(own.intersection(_UNQUALIFIED.findall(function.text)) | (function.words & {op})):
            raise CannotSplit(function.position, f"`{names[0]}` may mean something only inside the def's class", hint)
    return functions


def _outside(file: CodeFile, holes: Sequence[Span], within: Sequence[Span] = ()) -> str:
    """The code of the file, or of some spans in it, with spaces in place of the holes."""
    code = file.code
    for hole in holes:
        code = code[: hole.start] + " " * (hole.end - hole.start) + code[hole.end :]
    return " ".join(code[span.start : span.end] for span in within) if within else code


def _local_declarations(file: CodeFile) -> Iterator[tuple[str, Span]]:
    """The constants and `static` functions outside classes. No other file can use them."""
    for each in file.definitions:
        if not each.is_type and not each.owner and re.match(r"\s*static\b[^=]*\)\s*\{", each.text):
            yield each.name, _with_semicolon(each)
    for match in _VARIABLE.finditer(file.code):
        starts = file.code[: match.start()].rstrip()[-1:] in ("", ";", "{", "}")
        scopes = (file.head_of(block) for block in file.blocks_around(match.start()))
        end = file.code.find(";", match.end())
        span = Span(file, match.start(), end + 1)
        # One that is computed by a call may do more than hold a value.
        is_plain = end > 0 and not re.search(r"(?<!\bsize)\(", file.code[match.end() : end])
        is_function = match[0].endswith("(") and "vector" not in match[0]
        if starts and is_plain and not is_function and all(re.search(r"\bnamespace\b", head) for head in scopes):
            yield match[1], span


def _with_helpers(file: CodeFile, spans: list[Span], staying: Sequence[Span]) -> list[Span]:
    """Adds what only those spans use. Left behind, a list of dtypes would look as if it still counted."""
    taken, candidates = list(spans), list(_local_declarations(file))
    while True:
        used = {word for span in taken for word in span.words} - {word for span in staying for word in span.words}
        unused = [
            span
            for name, span in candidates
            if name in used and span not in taken and not re.search(rf"\b{name}\b", _outside(file, [*taken, span]))
        ]
        if not unused:
            return taken
        taken += unused


def _check_directives(file: CodeFile, taken: Sequence[Span]) -> None:
    hint = "make the def the same in every build, or leave it hand-written"
    for span in taken:
        if line := next((line for line in file.directives if span.start <= line.start() < span.end), None):
            position = Span(file, *line.span()).position
            raise CannotSplit(position, f"the def holds `{line[0].strip()}`, which a spec cannot say", hint)
        if condition := condition_at(file, span.start):
            raise CannotSplit(span.position, f"the def stands under {condition}", hint)


def _check_unused(file: CodeFile, op: str, spans: Sequence[Span]) -> None:
    """CANN's macros take an op type as a mere word, and above the class the name cannot mean it."""
    uses = re.compile(rf"\b[A-Z_]{{4,}}\s*\(\s*{op}\b|\b({op})\b").finditer(_outside(file, spans), spans[0].start)
    if use := next((use for use in uses if use[1]), None):
        position = Span(file, *use.span()).position
        raise CannotSplit(position, f"this may use the class `{op}`", "make it do without the def's class")


def _calls_to_add(file: CodeFile, op: str, functions: Mapping[str, Span]) -> dict[str, list[str]]:
    """For each macro. Some files register a function both ways, and need no call for it."""

    def is_registered(method: str, function: Span) -> bool:
        name = function.text.rpartition("::")[2]
        own = (each for each in registrations_in(file) if each.op == op and not condition_at(file, each.start))
        given = {span.text.rpartition("::")[2] for each in own if (span := each.given(method))}
        return given == {name} and sum(each.name == name for each in file.definitions) == 1

    calls: dict[str, list[str]] = {}
    for macro, setters in _MACROS.items():
        for method, function in ((name.removeprefix("Set"), functions[name]) for name in setters if name in functions):
            if not is_registered(method, function):
                calls.setdefault(macro, []).append(f".{method}({function.written})")
    return calls


def _statement(head: str, links: Sequence[str], line_start: str) -> str:
    one_line = "".join((head, *links, ";"))
    return one_line if len(line_start + one_line) <= WIDTH else f"{line_start}    ".join((head, *links)) + ";"


def _replaced(text: str, span: Span, new: str) -> str:
    """Where nothing takes the place of whole lines, they go too, with one blank line beside them."""
    before, after = text[: span.start], text[span.end :]
    line_end = re.match(r"[ \t]*\r?\n", after)
    if new or not line_end or not before.rstrip(" \t").endswith("\n"):
        return before + new + after
    before, after = before.rstrip(" \t"), after[line_end.end() :]
    if re.match(r"\s*\}|[ \t]*\r?\n", after):
        before = re.sub(r"(?<=\n)[ \t]*\r?\n\Z", "", before)
    return before + after


def cut(file: CodeFile, definition: Def) -> Cut:
    """Raises CannotSplit."""
    op, text = definition.op, file.source.text
    spans = _class_of(file, definition)
    adding = [_with_semicolon(each) for each in registrations_in(file) if (each.macro, each.op) == ("OP_ADD", op)]
    _check_directives(file, [*spans, *adding])
    if len(adding) != 1:
        message = f"the file does not have exactly one `OP_ADD({op})`"
        raise CannotSplit(definition.position, message, "write it out once, outside any macro")
    functions = _functions(file, definition, spans)
    _check_unused(file, op, [*spans, *adding])
    taken = _with_helpers(file, [*spans, *adding], list(functions.values()))
    _check_directives(file, taken)
    calls = _calls_to_add(file, op, functions)
    indent = text[: spans[0].start].rpartition("\n")[2]
    separator = ("\r\n" if "\r\n" in text else "\n") + (indent if indent.isspace() else "")
    statements = separator.join(_statement(f"{macro}({op})", links, separator) for macro, links in calls.items())
    for span in sorted(taken, key=lambda span: -span.start):
        text = _replaced(text, span, statements if span is spans[0] else "")
    return Cut(taken, text, _outside(file, list(functions.values()), taken), list(calls))
