"""A spec's bytes, which keep their encoding and their line ends through an edit."""

import codecs
import json
import re
from collections.abc import Iterable, Mapping, Sequence
from difflib import SequenceMatcher
from typing import Any

from opgen.diagnostics import Finding
from opgen.diagnostics.source import decode
from opgen.spec.edit.patch import Patch
from opgen.spec.edit.renaming import Renames, renamed, with_formats
from opgen.spec.edit.spans import Span, Spans
from opgen.spec.model import Operator
from opgen.spec.schema import SPEC_SCHEMA
from opgen.spec.write import Document, KeyPath

_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")


def _copied(data: Any) -> Any:
    """Unlike `deepcopy`, it gives each alias a copy of its own."""
    if isinstance(data, dict):
        return {key: _copied(item) for key, item in data.items()}
    return list(map(_copied, data)) if isinstance(data, list) else data


class SpecText:
    """A spec's text, to be read as data and written back with changes. The loader must accept its YAML and keys."""

    def __init__(self, data: bytes) -> None:
        self._data = data
        # With a line break in front, the first entry is like all others.
        self._spans = Spans("\n" + decode(data), SPEC_SCHEMA)

    def document(self) -> Document:
        """A copy of the data, to be changed. Aliases are expanded, and the schema's keys are in lower case.

        A scalar is text, unless it is a number, `true`, `false` or nothing, spelt as opgen would spell it.
        """
        document: Document = _copied(self._spans.root.data)
        return document

    def comments(self) -> list[str]:
        return [comment for _, comment in self._spans.comments()]

    def comments_above(self) -> dict[KeyPath, list[str]]:
        """The comment lines that precede the entries of maps."""
        found: dict[KeyPath, list[str]] = {}

        def collect(span: Span, path: KeyPath) -> None:
            end = span.start
            for entry in span.entries if span.form == "block" else ():
                if entry.key and (lines := re.findall("#.*", self._spans.text[end : entry.start])):
                    found[(*path, entry.key)] = lines
                collect(entry.value, (*path, entry.key or ""))
                end = entry.end

        collect(self._spans.root, ())
        return found

    def holding(
        self,
        document: Document,
        comments: Mapping[KeyPath, Sequence[str]] | None = None,
        renames: Renames | None = None,
    ) -> bytes:
        """The spec with that data. Lines that need no change keep their bytes, and no comment is dropped.

        `comments` are lines, each with its `#`, to add above the entries of maps. An entry whose key is among the
        `renames` keeps its place and its comments under the new key. An alias stays for as long as its anchor holds
        what is wanted.
        """
        patch = Patch(self._spans, comments or {}, with_formats(renames or {}))
        return self._encoded(patch.whole(document).removeprefix("\n"))

    def renaming(self, op: Operator, renames: Renames) -> bytes:
        """The spec, which loads as `op`, with other names for those ports and attrs."""
        return self.holding(renamed(self.document(), op, renames), renames=renames)

    def ignoring(self, findings: Iterable[Finding]) -> bytes:
        """The spec with a comment on the line of each finding that switches its rule off there."""
        lines = self._spans.text.split("\n")
        for number, rule in sorted({(finding.line, finding.rule) for finding in findings}):
            lines[number] += f"  # opgen: ignore[{rule}]"
        return self._encoded("\n".join(lines[1:]))

    def _encoded(self, text: str) -> bytes:
        encoding = json.detect_encoding(self._data)
        if self._data.startswith(codecs.BOM_UTF16_BE):
            encoding = "utf-16-be"
        raw = self._data.decode(encoding)
        mark = "\ufeff" if raw.startswith("\ufeff") else ""
        as_saved = _LINE.findall(raw.removeprefix(mark))
        old, new = _LINE.findall(self._spans.text[1:]), _LINE.findall(text)
        line_end = "\r\n" if 2 * raw.count("\r\n") > len(old) else "\n"
        lines = [line.replace("\n", line_end) for line in new]
        for start, first, size in SequenceMatcher(None, old, new).get_matching_blocks():
            lines[first : first + size] = as_saved[start : start + size]
        return (mark + "".join(lines)).encode(encoding)
