"""Lays a document out: one port, attr or row to a line, and short collections in flow style."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from opgen.spec.write.scalars import is_plain, scalar

Document = dict[str, Any]
KeyPath = tuple[str, ...]
"""The keys that lead to an entry, such as `("inputs", "x")`. Empty for the whole spec."""

WIDTH = 120
_STEP = "  "
_LONGEST_REPEATED = 60
_ONE_ENTRY_A_LINE = frozenset(
    {"types", "formats", "inputs", "outputs", "attrs", "let", "checks", "rows", "cases", "frameworks"}
)
_OPENS_PARAGRAPH = (("types", "formats", "inputs", "attrs", "outputs"), ("socs", "rows", "config", "binary"))
_PROSE = ("summary", "description")
# A line break stands for one space, so text breaks only at a single space.
_BREAK = re.compile(r"(?<=[^\s\\]) (?=[^\s#])")


def in_brackets(value: object) -> str:
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{scalar(key, True)}: {in_brackets(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list | tuple):
        return "[" + ", ".join(map(in_brackets, value)) + "]"
    return scalar(value, True)


def _fill(opening: str, words: Iterable[str], margin: str) -> list[str]:
    """`opening`, then the words with a space before each, continued at `margin`."""
    lines = [opening]
    for index, word in enumerate(words):
        if index and len(lines[-1]) + 1 + len(word) > WIDTH:
            lines.append(margin + word)
        else:
            lines[-1] += f" {word}" if lines[-1].strip() else word
    return lines


def _flow_words(value: object) -> list[str]:
    """The flow form in pieces between which a line may break: between a map's entries, and within a long list."""
    text = in_brackets(value)
    if len(text) <= WIDTH - 20 or not isinstance(value, Mapping | list | tuple):
        return [text]
    words: list[str] = []
    keys = [f"{scalar(key, True)}: " for key in value] if isinstance(value, Mapping) else [""] * len(value)
    for key, item in zip(keys, value.values() if isinstance(value, Mapping) else value, strict=True):
        pieces = _flow_words(item)
        pieces[0] = key + pieces[0]
        pieces[-1] += ","
        words += pieces
    words[0] = text[0] + words[0]
    words[-1] = words[-1][:-1] + text[-1]
    return words


def _prose(head: str, text: str, margin: str) -> list[str]:
    lines = text.split("\n")
    is_tidy = text == text.strip() and all(line.isprintable() and line == line.rstrip() for line in lines)
    if len(lines) > 1 and is_tidy:
        return [f"{head} |-", *(margin + line if line else "" for line in lines)]
    if is_tidy and not is_plain(text, False) and len(head) + len(text) + 3 > WIDTH:
        return [f"{head} >-", *_fill(margin, _BREAK.split(text), margin)]
    return _fill(head, _BREAK.split(scalar(text, False)), margin)


def _documented(head: str, entry: Mapping[str, Any], margin: str) -> list[str]:
    """A port or attr whose `doc` is too long for its line: the facts stay together, and the prose follows them."""
    facts = _flow_words({key: value for key, value in entry.items() if key != "doc"})
    facts[-1] = facts[-1][:-1] + ","
    doc = _BREAK.split(scalar(entry["doc"], True) + "}")
    return [*_fill(head, facts, margin), *_fill(f"{margin}doc:", doc, margin + _STEP)]


def _is_table(value: Mapping[str, Any] | list[Any] | tuple[Any, ...]) -> bool:
    items = value.values() if isinstance(value, Mapping) else value
    return any(isinstance(item, Mapping) or _holds_maps(item) for item in items)


def _holds_maps(value: object) -> bool:
    return isinstance(value, list | tuple) and any(isinstance(item, Mapping) for item in value)


def entry_lines(head: str, value: object, margin: str, as_block: bool = False) -> list[str]:
    """`head` is an indented `key:` or `-`; what continues it is indented to `margin`."""
    if not isinstance(value, Mapping | list | tuple):
        return [f"{head} {scalar(value, False)}"]
    one_line = f"{head} {in_brackets(value)}"
    if not value or (len(one_line) <= WIDTH and not as_block):
        return [one_line]
    if not as_block and isinstance(value, Mapping) and "doc" in value and len(value) > 1:
        return _documented(head, value, margin)
    if not as_block and not _is_table(value):
        return _fill(head, _flow_words(value), margin)
    if isinstance(value, Mapping):
        children = [(f"{margin}{scalar(key, False)}:", item) for key, item in value.items()]
    else:
        children = [(f"{margin}-", item) for item in value]
    return [head, *(line for child, item in children for line in entry_lines(child, item, margin + _STEP))]


class _Comments:
    """Whole lines above an entry. Where that has no line of its own, they go above its section, and name it."""

    def __init__(self, document: Mapping[str, Any], comments: Mapping[KeyPath, Sequence[str]]) -> None:
        self._lines: dict[KeyPath, list[str]] = {}
        for path, lines in comments.items():
            if not path or path[0] not in document:
                path = tuple(document)[:1]
            elif len(path) > 1 and not (_has_lines(path[0], document[path[0]]) and path[1] in document[path[0]]):
                if lines and list(document[path[0]]) != [path[1]]:
                    lines = [f"{path[1]}: {lines[0]}", *lines[1:]]
                path = path[:1]
            self._lines.setdefault(path[:2], []).extend(lines)

    def above(self, *path: str) -> list[str]:
        return [f"{_STEP * (len(path) - 1)}# {_printable(line)}".rstrip() for line in self._lines.get(path, ())]


def _printable(text: str) -> str:
    return "".join(char if char.isprintable() else " " for char in text)


def _has_lines(key: str, value: object) -> bool:
    """Whether each entry of a top-level section starts a line."""
    return isinstance(value, Mapping) and bool(value) and (key in _ONE_ENTRY_A_LINE or key == "socs")


def _soc_lines(socs: Mapping[str, Mapping[str, Any]], comments: _Comments) -> list[str]:
    """The settings of each SoC. Long ones that an earlier SoC has too are written once, and then as an alias."""
    texts = [(key, in_brackets(value)) for settings in socs.values() for key, value in settings.items()]
    anchors: dict[tuple[str, str], str] = {}
    lines = ["socs:"]
    for soc, settings in socs.items():
        lines += comments.above("socs", soc)
        if len(in_brackets(settings)) <= _LONGEST_REPEATED:
            lines.append(f"{_STEP}{scalar(soc, False)}: {in_brackets(settings)}")
            continue
        lines.append(f"{_STEP}{scalar(soc, False)}:")
        for key, value in settings.items():
            head, text = f"{_STEP * 2}{key}:", (key, in_brackets(value))
            if text in anchors:
                lines.append(f"{head} *{anchors[text]}")
                continue
            if texts.count(text) > 1 and len(text[1]) > _LONGEST_REPEATED:
                anchors[text] = f"{key}{len(anchors) + 1}"
                head += f" &{anchors[text]}"
            lines += entry_lines(head, value, _STEP * 3, as_block=key == "rows" and len(value) > 1)
    return lines


def dump_spec(
    document: Mapping[str, Any],
    closing_comments: Iterable[str] = (),
    comments: Mapping[KeyPath, Sequence[str]] | None = None,
) -> str:
    """YAML that any reader loads back as `document`, with tuples as lists. `comments` are lines to put above keys."""
    placed = _Comments(document, comments or {})
    openers = {next((key for key in document if key in group), None) for group in _OPENS_PARAGRAPH}
    lines: list[str] = []
    for key, value in document.items():
        if key in openers and lines:
            lines.append("")
        lines += placed.above(key)
        if key in _PROSE:
            lines += _prose(f"{key}:", value, _STEP)
        elif key == "socs" and isinstance(value, Mapping):
            lines += _soc_lines(value, placed)
        elif _has_lines(key, value):
            lines.append(f"{key}:")
            for name, item in value.items():
                lines += placed.above(key, name) + entry_lines(f"{_STEP}{scalar(name, False)}:", item, _STEP * 2)
        else:
            lines += entry_lines(f"{key}:", value, _STEP, as_block=key in _ONE_ENTRY_A_LINE)
    for comment in closing_comments:
        lines += _fill("#", _printable(comment).split(), "#   ")
    return "\n".join(lines) + "\n"
