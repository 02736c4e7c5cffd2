"""YAML text to nodes, from the parser's events: scalars stay text, and limits hold before anything is expanded."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import yaml

from opgen.diagnostics import LintRule, Position
from opgen.spec import lints
from opgen.spec.nodes import YamlNode
from opgen.spec.report import Report

MAX_DEPTH = 32
MAX_VALUES = 100_000
_CHARS_PER_VALUE = 32
_STANDARD_TAGS = "tag:yaml.org,2002:"
_BAD_COLON = re.compile(r"[ -]*\w+(?:：|:[^ ])")
_TOO_DEEP = (f"values are nested more than {MAX_DEPTH} deep", "look for a bracket that is never closed")


class _Refused(Exception):
    def __init__(self, rule: LintRule, where: YamlNode, message: str, hint: str) -> None:
        self.finding = (rule, where, message, hint)


class _Composer:
    def __init__(self, events: Iterator[Any], report: Report) -> None:
        self._events = events
        self._report = report
        self._anchors: dict[str, tuple[YamlNode, int, int]] = {}
        self._size = 0
        self._deepest = 0

    def document(self) -> YamlNode:
        documents = [
            self._node(next(self._events), 0, in_flow=False)
            for event in self._events
            if isinstance(event, yaml.DocumentStartEvent)
        ]
        # A stray `---` at either end opens an empty document.
        filled = [node for node in documents if node.value != ""]
        if len(filled) > 1:
            hint = "remove the `---` above it, or give each operator a file of its own"
            raise _Refused(lints.YAML_SYNTAX, filled[1], "the file holds more than one YAML document", hint)
        return filled[0] if filled else YamlNode({}, self._report.path, 1, 1)

    def _node(self, event: Any, depth: int, in_flow: bool) -> YamlNode:
        start, end = event.start_mark, event.end_mark
        length = end.column - start.column if end.line == start.line else 1
        node = YamlNode(None, self._report.path, start.line + 1, start.column + 1, max(length, 1), in_flow=in_flow)
        kind = type(event)
        if kind is yaml.AliasEvent:
            return self._alias(event.anchor, node, depth)
        if event.tag and not event.tag.startswith(_STANDARD_TAGS):
            # YAML takes the `!` of `! keep_dims` for a tag, which would drop the negation without a word.
            hint = "in a rule, write `not`; quote other text that starts with `!`"
            self._report.add(lints.YAML_SYNTAX, node, "a value cannot start with `!`", hint)
            node.broken = True
        size_before, deepest_before = self._size, self._deepest
        self._deepest = depth
        if kind is yaml.ScalarEvent:
            node.value = node.text = event.value
            node.style = event.style or ""
            self._grow(node, 1 + len(event.value) // _CHARS_PER_VALUE, depth)
        else:
            self._grow(node, 1, depth)
            children = self._children(depth + 1, bool(event.flow_style))
            node.value = self._map(children) if kind is yaml.MappingStartEvent else children
        if event.anchor:
            self._anchors[event.anchor] = (node, self._size - size_before, self._deepest - depth)
        self._deepest = max(self._deepest, deepest_before)
        return node

    def _children(self, depth: int, in_flow: bool) -> list[YamlNode]:
        children = []
        for event in self._events:
            if isinstance(event, yaml.CollectionEndEvent):
                break
            children.append(self._node(event, depth, in_flow))
        return children

    def _alias(self, anchor: str, where: YamlNode, depth: int) -> YamlNode:
        if anchor not in self._anchors:
            hint = f"define `&{anchor}` above it, or quote text that starts with `*`"
            raise _Refused(lints.YAML_SYNTAX, where, f"`*{anchor}` refers to no finished anchor", hint)
        node, size, height = self._anchors[anchor]
        self._grow(where, size, depth + height)
        self._deepest = max(self._deepest, depth + height)
        return replace(node, key=None)

    def _grow(self, where: YamlNode, size: int, depth: int) -> None:
        self._size += size
        if depth > MAX_DEPTH:
            raise _Refused(lints.LIMIT_EXCEEDED, where, *_TOO_DEEP)
        if self._size > MAX_VALUES:
            message = f"the file holds more than {MAX_VALUES:,} values once aliases are expanded"
            raise _Refused(lints.LIMIT_EXCEEDED, where, message, "use fewer aliases of aliases, or less case data")

    def _map(self, children: list[YamlNode]) -> dict[str, YamlNode]:
        entries: dict[str, YamlNode] = {}
        own: dict[str, YamlNode] = {}
        for key, value in zip(children[::2], children[1::2], strict=True):
            if not isinstance(key.value, str):
                self._report.add(lints.WRONG_TYPE, key, "a key must be a name", "quote text that holds brackets")
            elif key.text == "<<" and not key.style:
                self._merge(value, entries)
            elif key.text in own:
                message = f"`{key.text}` is given twice"
                self._report.add(lints.DUPLICATE_KEY, key, message, "remove or rename one of them", own[key.text])
            else:
                own[key.text] = value.key = key
                entries[key.text] = value
        return entries

    def _merge(self, sources: YamlNode, entries: dict[str, YamlNode]) -> None:
        for source in sources.each():
            if not source.is_map:
                self._report.add(lints.WRONG_TYPE, source, "`<<` can only merge maps", "give it an alias of a map")
            for name, value in source.items():
                entries.setdefault(name, value)


def _syntax_hint(above: str, line: str, problem: str, context: str) -> str:
    """The parser often notices a faulty key only on the next line."""
    if line.startswith(("<<<<<<<", "=======", ">>>>>>>")):
        return "resolve the merge conflict"
    if line.startswith("```"):
        return "remove the Markdown fence"
    if "\t" in line:
        return "indent with spaces, not tabs"
    if any(_BAD_COLON.match(each) for each in (above, line)):
        return "after a key, here or on the line above, write an ASCII `:` and a plain space, not `：`"
    if "flow" in context:
        return (
            "quote a rule that stands inside `{...}` or `[...]`, write a shape rule as `(a, b)`, and close each bracket"
        )
    if "mapping values" in problem:
        return "quote text that holds `: `, and check the indentation of this line and the one above"
    return "check the indentation, and quote text that starts with a bracket, a quote or another symbol"


def _report_syntax(error: yaml.MarkedYAMLError, report: Report) -> None:
    problem, context = error.problem or "", error.context or ""
    mark = error.context_mark if "simple key" in context else error.problem_mark
    line, column = (min(mark.line, len(report.lines) - 1), mark.column) if mark else (0, 0)
    position = Position(report.path, line + 1, column + 1)
    if "nesting depth" in problem:
        # The scanner looks ahead, so it can meet its own limit before the composer meets ours.
        report.add(lints.LIMIT_EXCEEDED, position, *_TOO_DEEP)
    else:
        hint = _syntax_hint(report.lines[line - 1] if line else "", report.lines[line], problem, context)
        report.add(lints.YAML_SYNTAX, position, f"{problem} {context}".strip(), hint)


def parse(text: str, report: Report) -> YamlNode | None:
    """The document's root, or None after reporting why there is none."""
    if control := yaml.reader.Reader.NON_PRINTABLE.search(text):
        before = text[: control.start()].split("\n")
        position = Position(report.path, len(before), len(before[-1]) + 1)
        report.add(lints.YAML_SYNTAX, position, f"the character U+{ord(control[0]):04X} is not allowed", "remove it")
        return None
    try:
        return _Composer(yaml.parse(text, Loader=yaml.CSafeLoader), report).document()
    except _Refused as refused:
        report.add(*refused.finding)
    except yaml.MarkedYAMLError as error:
        _report_syntax(error, report)
    return None
