"""Parses C++ with tree-sitter, and reads names, types, declarators and literals off its nodes."""

import re
from dataclasses import dataclass
from functools import cache

import tree_sitter_cpp
from tree_sitter import Language, Node, Parser

from opgen.adopt.readers.cpp.values import AUTO, CppType, NotUnderstood
from opgen.adopt.readers.source import excerpt
from opgen.diagnostics import Position

_ESCAPE = re.compile(rb"\\(x[0-9a-fA-F]+|[0-7]{1,3}|u[0-9a-fA-F]{4}|U[0-9a-fA-F]{8}|.)", re.DOTALL)
_ESCAPED = {b"n": b"\n", b"t": b"\t", b"r": b"\r", b"a": b"\a", b"b": b"\b", b"f": b"\f", b"v": b"\v", b"\n": b""}
_ESCAPED |= {mark: mark for mark in (b"\\", b'"', b"'", b"?")}
_BITS = {"char": 8, "short": 16, "long": 64}


@cache
def _parser() -> Parser:
    return Parser(Language(tree_sitter_cpp.language()))


class Unit:
    """One parsed file."""

    def __init__(self, path: str, text: str) -> None:
        self.path = path
        self.data = text.encode(errors="replace")
        self.root = _parser().parse(self.data).root_node

    def position(self, node: Node) -> Position:
        row, byte_column = node.start_point
        start = node.start_byte
        column = len(self.data[start - byte_column : start].decode(errors="replace"))
        first_line = self.data[start : min(node.end_byte, start + 120)].partition(b"\n")[0]
        return Position(self.path, row + 1, column + 1, max(len(first_line), 1))


@dataclass(frozen=True)
class Declarator:
    """What a declarator says of one name."""

    name: Node | None
    reference: bool = False
    pointer: bool = False
    sizes: tuple[Node | None, ...] = ()
    """One for each `[]`."""
    parameters: Node | None = None
    value: Node | None = None

    def full_type(self, base: CppType) -> CppType:
        if self.pointer:
            base = AUTO
        for size in self.sizes:
            base = CppType("array", (base, size))
        return base


def text_of(node: Node) -> str:
    return (node.text or b"").decode(errors="replace")


def children(node: Node) -> list[Node]:
    return [child for child in node.named_children if child.type != "comment"]


def part(node: Node, name: str) -> Node:
    found = node.child_by_field_name(name)
    if found is None:
        raise not_understood(node)
    return found


def not_understood(node: Node) -> NotUnderstood:
    return NotUnderstood(f"`{excerpt(text_of(node))}` is not understood")


def require_valid(node: Node, unit: Unit, but_for_bodies: bool = False) -> None:
    """Raises at the first syntax error. CANN's logging macros do not parse, so bodies are checked only if they run."""
    pending = [node]
    while pending:
        node = pending.pop()
        if node.is_error or node.is_missing:
            raise NotUnderstood("this is not valid C++, or uses a macro that opgen cannot find", unit.position(node))
        body = node.child_by_field_name("body") if but_for_bodies and node.type == "function_definition" else None
        pending += [child for child in reversed(node.children) if child.has_error and child != body]


def as_arguments(parameter_list: Node, unit: Unit) -> tuple[Unit, Node]:
    """`T name(a, f(b));` parses as a function's declaration. This parses its brackets again, as a call's."""
    again = Unit(unit.path, "\n" * parameter_list.start_point[0] + f"auto v = f{text_of(parameter_list)};")
    require_valid(again.root, again)
    return again, part(part(part(children(again.root)[0], "declarator"), "value"), "arguments")


def split_name(node: Node) -> tuple[tuple[str, ...], Node | None]:
    """The parts of a name such as `std::get<0>`, and the template arguments of its last part."""
    parts: list[str] = []
    while node.type == "qualified_identifier":
        if scope := node.child_by_field_name("scope"):
            parts.append(text_of(scope.child_by_field_name("name") or scope))
        node = part(node, "name")
    if node.type in ("template_type", "template_function", "template_method"):
        return (*parts, text_of(part(node, "name"))), node.child_by_field_name("arguments")
    return (*parts, text_of(node)), None


def type_of(node: Node | None) -> CppType:
    if node is None:
        return AUTO
    if node.type == "type_descriptor":
        modifier = node.child_by_field_name("declarator")
        return AUTO if modifier and "pointer" in modifier.type else type_of(node.child_by_field_name("type"))
    if node.type == "sized_type_specifier":
        words = text_of(node).split()
        bits = next((_BITS[word] for word in words if word in _BITS), 32)
        return CppType("double" if "double" in words else f"{'u' if 'unsigned' in words else ''}int{bits}_t")
    names, arguments = split_name(node)
    written = children(arguments) if arguments else []
    return CppType(names[-1], tuple(type_of(item) if item.type == "type_descriptor" else item for item in written))


def declarator_of(node: Node | None) -> Declarator:
    reference = pointer = False
    sizes: list[Node | None] = []
    parameters = value = None
    while node is not None and node.type.endswith("declarator") and node.type != "structured_binding_declarator":
        reference |= "reference" in node.type
        pointer |= "pointer" in node.type
        if "array" in node.type:
            sizes.append(node.child_by_field_name("size"))
        parameters = parameters or node.child_by_field_name("parameters")
        value = value or node.child_by_field_name("value")
        inner = node.child_by_field_name("declarator")
        if inner is None and node.type in ("reference_declarator", "parenthesized_declarator"):
            inner = next(iter(children(node)), None)
        node = inner
    return Declarator(node, reference, pointer, tuple(sizes), parameters, value)


def string_of(node: Node) -> str:
    if node.type == "raw_string_literal":
        return "".join(text_of(child) for child in node.children if child.type == "raw_string_content")
    if node.type == "concatenated_string":
        return "".join(string_of(child) for child in children(node))
    if node.type != "string_literal":
        raise not_understood(node)
    content = (node.text or b"").partition(b'"')[2][:-1]
    text = _ESCAPE.sub(_unescape, content).decode()
    if "\0" in text:
        raise NotUnderstood("the string holds a null character")
    return text


def _unescape(match: re.Match[bytes]) -> bytes:
    code = match[1]
    if code[:1] in (b"u", b"U") and len(code) > 1:
        return chr(int(code[1:], 16)).encode()
    if code[:1] == b"x" and len(code) > 1:
        return bytes([int(code[1:], 16)])
    if code.isdigit():
        return bytes([int(code, 8) % 256])
    return _ESCAPED[code]
