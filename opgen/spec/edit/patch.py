"""Rewrites YAML text so that it holds other data. What needs no change is copied, and no comment is dropped."""

from collections.abc import Iterator, Mapping, Sequence
from difflib import SequenceMatcher
from itertools import zip_longest
from typing import Any, NamedTuple

from opgen.spec.edit.spans import MERGE_KEY, Entry, Span, Spans, merged_in
from opgen.spec.write import KeyPath
from opgen.spec.write.scalars import scalar
from opgen.spec.write.text import WIDTH, dump_spec, entry_lines, in_brackets

_STEP = "  "


class _Wanted(NamedTuple):
    key: str | None
    data: Any
    entry: Entry | None
    """The entry of the text that is to hold it, if there is one."""


def _same(one: Any, other: Any) -> bool:
    """Unlike `==`, it minds the order of keys, and tells 1 from true."""
    return in_brackets(one) == in_brackets(other)


def _width(text: str) -> int:
    return max(map(len, text.split("\n")))


def _aligned(entries: Sequence[Entry], items: Sequence[Any]) -> Iterator[_Wanted]:
    old, new = [in_brackets(entry.value.data) for entry in entries], list(map(in_brackets, items))
    for _, start, end, first, last in SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
        for item, entry in zip_longest(items[first:last], entries[start:end][: last - first]):
            yield _Wanted(None, item, entry)


class Patch:
    def __init__(self, spans: Spans, above: Mapping[KeyPath, Sequence[str]], renames: Mapping[str, str]) -> None:
        """`above` has the comment lines to add above entries. With `renames`, an entry lives on under a new key."""
        self._renames = renames
        self._spans = spans
        self._text = spans.text
        self._above = above
        self._comments = list(spans.comments())
        self._anchors: dict[str | None, Any] = {}
        """What each anchor holds in the new text, as far as that has been written."""

    def whole(self, data: Mapping[str, Any]) -> str:
        root = self._spans.root
        return f"{self._text[: root.start]}{self._value(root, data, ())}{self._text[root.end :]}"

    def _value(self, span: Span, data: Any, path: KeyPath) -> str | None:
        """The span's text, changed to hold `data`. None where the value must be written anew."""
        if span.form == "alias":
            holds = span.anchor in self._anchors and _same(self._anchors[span.anchor], data)
            return self._text[span.start : span.end] if holds else None
        if span.form == "scalar":
            text = self._text[span.start : span.end] if _same(span.data, data) else None
        elif not isinstance(data, Mapping if isinstance(span.data, dict) else list | tuple):
            text = None
        elif span.form == "flow":
            text = self._flow(span, data, path)
        else:
            text = self._block(span, data, path) if data else None
        if text is not None and span.anchor:
            self._anchors[span.anchor] = data
        return text

    def _wanted(self, span: Span, data: Any) -> list[_Wanted]:
        if isinstance(span.data, list):
            return list(_aligned(span.entries, data))
        entries = {self._renames.get(entry.key or ""): entry for entry in span.entries if entry.key not in data}
        entries |= {entry.key: entry for entry in span.entries}
        wanted = [_Wanted(key, item, entries.get(key)) for key, item in data.items()]
        if merge := entries.get(MERGE_KEY):
            sources = self._now(merge.value)
            inherited = merged_in(sources)
            if inherited.keys() <= data.keys() and self._value(merge.value, sources, ()) is not None:
                wanted = [each for each in wanted if each.entry or not _same(inherited.get(each.key or ""), each.data)]
                wanted.append(_Wanted(MERGE_KEY, sources, merge))
                wanted.sort(key=lambda each: each.entry.start if each.entry else span.end)
        return wanted

    def _now(self, span: Span) -> Any:
        """What a merge key's value stands for in the new text."""
        if span.form == "alias":
            return self._anchors.get(span.anchor, span.data)
        return [self._now(entry.value) for entry in span.entries] if isinstance(span.data, list) else span.data

    def _kept(self, each: _Wanted, path: KeyPath) -> str | None:
        """The entry's own text, with the changes inside it made."""
        if each.entry is None or (value := self._value(each.entry.value, each.data, path)) is None:
            return None
        entry = each.entry
        head = self._text[entry.start : entry.value.start]
        if each.key != entry.key:
            head = scalar(each.key, True) + self._text[entry.key_end : entry.value.start]
        return head + value + self._text[entry.value.end : entry.end]

    def _flow(self, span: Span, data: Any, path: KeyPath) -> str | None:
        if any(len(other) > len(path) and other[: len(path)] == path for other in self._above) and path:
            return None
        ends = [span.start + 1, *(entry.end for entry in span.entries)]
        gaps = {entry.start: self._text[end : entry.start] for end, entry in zip(ends, span.entries, strict=False)}
        first = next(iter(gaps), None)
        line_break = next(("\n" + gap.rpartition("\n")[2] for gap in gaps.values() if "\n" in gap), None)
        text = self._text[span.start]
        for place, each in enumerate(self._wanted(span, data)):
            head = "" if each.key is None else f"{scalar(each.key, True)}: "
            item = self._kept(each, (*path, each.key or "")) or head + in_brackets(each.data)
            if not place:
                text += gaps[first] if first else ""
            elif each.entry and each.entry.start != first:
                text += gaps[each.entry.start]
            else:
                is_full = line_break and len(text.rpartition("\n")[2]) + len(item) + 3 > WIDTH
                text += f",{line_break}" if is_full else ", "
            text += item
        return text + (self._text[ends[-1] : span.end] if data or not gaps else self._text[span.end - 1])

    def _block(self, span: Span, data: Any, path: KeyPath) -> str:
        margin = " " * self._spans.column(span.entries[0].start)
        wanted = self._wanted(span, data)
        staying = {each.entry.start for each in wanted if each.entry}
        leads: dict[int, str] = {}
        left, end = "", span.start
        for entry in span.entries:
            # The comments of an entry that goes stay where they were: above the next, or at the end.
            if entry.start in staying:
                leads[entry.start] = left + self._text[end : entry.start].rpartition("\n")[0]
                left = ""
            else:
                left += self._rescued(end, entry.end, "", margin)
            end = entry.end
        text = ""
        for each in wanted:
            inner = (*path, each.key or "")
            body = self._block_entry(each, inner, margin)
            if each.entry:
                text += leads[each.entry.start] + self._rescued(each.entry.start, each.entry.end, body, margin)
            text += "".join(f"\n{margin}{line}" for line in self._above.get(inner, ())) + f"\n{margin}{body}"
        # A map may start on the line of its dash.
        return (text.lstrip() if span.start == span.entries[0].start else text) + left

    def _rescued(self, start: int, end: int, new: str, margin: str) -> str:
        """The comments in that part of the old text that the `new` text lacks, each on a line of its own."""
        lost = (comment for place, comment in self._comments if start <= place < end and comment not in new)
        return "".join(f"\n{margin}{comment}" for comment in lost)

    def _block_entry(self, each: _Wanted, path: KeyPath, margin: str) -> str:
        anchors, entry = dict(self._anchors), each.entry
        if entry and (kept := self._kept(each, path)) is not None:
            old = self._text[entry.start : entry.end]
            has_outgrown = _width(margin + old) <= WIDTH < _width(margin + kept)
            if not has_outgrown or "#" in old or entry.value.form == "block":
                return kept
        self._anchors = anchors
        lines = self._anew(each, path, margin)
        if entry and entry.value.form != "block":
            lines[0] += self._text[entry.value.end : entry.end]
        return "\n".join(lines).lstrip()

    def _anew(self, each: _Wanted, path: KeyPath, margin: str) -> list[str]:
        head = f"{margin}-" if each.key is None else f"{margin}{scalar(each.key, False)}:"
        if isinstance(each.data, Mapping) and any(other[:-1] == path for other in self._above):
            lines, margin = [head], margin + _STEP
            for key, item in each.data.items():
                lines += [margin + line for line in self._above.get((*path, key), ())]
                lines += self._anew(_Wanted(key, item, None), (*path, key), margin)
            return lines
        if len(path) == 1 and each.data and not (isinstance(each.data, Mapping) and None in each.data.values()):
            return [margin + line if line else "" for line in dump_spec({path[0]: each.data}).splitlines()]
        return entry_lines(head, each.data, margin + _STEP, as_block=each.key == "rows" and len(each.data) > 1)
