"""YAML text as a tree in which each value and each entry knows its place in the text."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, Literal

import yaml

from opgen.spec import scalars
from opgen.spec.schema.parts import Schema
from opgen.spec.write.scalars import scalar

MERGE_KEY = "<<"
_BLANK = re.compile(r"(?:\s|#.*)*")


@dataclass
class Span:
    """A value. A collection starts after its anchor, so that the anchor outlasts a change of its entries."""

    form: Literal["scalar", "alias", "flow", "block"]
    start: int
    end: int
    anchor: str | None
    """The one that it defines or, for an alias, names."""
    data: Any = None
    entries: list["Entry"] = field(default_factory=list)


@dataclass
class Entry:
    key: str | None
    """None for a list's item."""
    start: int
    """Of its key, or its dash. An item in brackets starts with its value."""
    value: Span
    end: int
    """In a block, that of its last line, past any comment."""
    key_end: int = 0


def _scalar_data(event: Any) -> Any:
    """A number or a truth value only where the writer would spell it as it stands. Anything else stays text."""
    if event.style:
        return event.value
    readings = (scalars.to_bool(event.value), scalars.to_number(event.value), None)
    return next((each for each in readings if scalar(each, False) == event.value), event.value or None)


def merged_in(sources: Any) -> dict[str, Any]:
    """What a merge key with that value brings."""
    entries: dict[str, Any] = {}
    for source in sources if isinstance(sources, list) else [sources]:
        entries |= {key: value for key, value in source.items() if key not in entries}
    return entries


class Spans:
    """The tree of a spec's text, which must open with a line break and must have been accepted by the loader."""

    def __init__(self, text: str, schema: Schema) -> None:
        self.text = text
        self._events: Iterator[Any] = yaml.parse(text, Loader=yaml.CSafeLoader)
        self._anchors: dict[str, Any] = {}
        self._scalars: list[tuple[int, int]] = []
        opening = next(event for event in self._events if isinstance(event, yaml.MappingStartEvent))
        self.root = self._span(opening, 0, schema)

    def comments(self) -> Iterator[tuple[int, str]]:
        """Each comment, with its index in the text."""
        ends = [0, *(end for _, end in self._scalars)]
        starts = [*(start for start, _ in self._scalars), len(self.text)]
        for end, start in zip(ends, starts, strict=True):
            yield from ((end + found.start(), found[0]) for found in re.finditer("#.*", self.text[end:start]))

    def line_end(self, place: int) -> int:
        found = self.text.find("\n", place)
        return len(self.text) if found < 0 else found

    def column(self, place: int) -> int:
        return place - self.text.rfind("\n", 0, place) - 1

    def _span(self, event: Any, after: int, schema: Schema) -> Span:
        """`after` is where the value's key or dash ends."""
        start, end = event.start_mark.index, event.end_mark.index
        if isinstance(event, yaml.AliasEvent):
            return Span("alias", start, end, event.anchor, self._anchors[event.anchor or ""])
        if isinstance(event, yaml.ScalarEvent):
            # A `|` or `>` scalar takes in the blank lines that follow it.
            span = Span("scalar", start, start + len(self.text[start:end].rstrip()), event.anchor, _scalar_data(event))
            self._scalars.append((span.start, span.end))
        else:
            span = self._collection(event, after, schema)
        if event.anchor:
            self._anchors[event.anchor] = span.data
        return span

    def _collection(self, opening: Any, after: int, schema: Schema) -> Span:
        is_map = isinstance(opening, yaml.MappingStartEvent)
        inside = opening.end_mark.index
        span = Span("flow" if opening.flow_style else "block", inside - 1, inside, opening.anchor)
        if span.form == "block":
            # The event of a list that is not indented ends after its first dash.
            inside -= not is_map and self.text[inside - 1] == "-"
            span.start, span.end = min(self.line_end(after), inside), inside
        for event in self._events:
            if isinstance(event, yaml.CollectionEndEvent):
                span.end = event.end_mark.index if span.form == "flow" and event.end_mark else span.end
                break
            entry = self._pair(event, schema) if is_map else self._item(event, span, schema)
            entry.end = self.line_end(entry.end) if span.form == "block" else entry.end
            span.entries.append(entry)
            span.end = entry.end
        span.data = {} if is_map else [entry.value.data for entry in span.entries]
        for entry in span.entries if is_map else ():
            if entry.key == MERGE_KEY:
                span.data = merged_in(entry.value.data) | span.data
            else:
                span.data[entry.key] = entry.value.data
        return span

    def _pair(self, event: Any, schema: Schema) -> Entry:
        label = self._span(event, 0, {})
        key = str(getattr(event, "value", label.data))
        known, others = schema.get("properties", {}), schema.get("additionalProperties", {})
        if (folded := key.strip().lower().replace("-", "_")) in known and others is False:
            key = folded
        value = self._span(next(self._events), label.end, known.get(key, others or {}))
        return Entry(key, label.start, value, value.end, label.end)

    def _item(self, event: Any, items: Span, schema: Schema) -> Entry:
        blank = _BLANK.match(self.text, items.end)
        start = blank.end() if blank and items.form == "block" else event.start_mark.index
        value = self._span(event, start + 1, schema.get("items", {}))
        return Entry(None, start, value, value.end)
