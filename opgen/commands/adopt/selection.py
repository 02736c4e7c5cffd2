"""Makes a spec's `generate` want another kind, by the smallest edit of its text: all else stays byte for byte."""

import re
from typing import NamedTuple

import yaml


class _Edit(NamedTuple):
    start: int
    end: int
    text: str = ""


def with_kind(text: str, kind: str, key: str) -> str:
    """Adds the kind to the list `generate.<key>`, which is made if need be. `text` is a valid spec."""
    root = _root(text)
    line_end = line_end_of(text)
    if (generate := _entry(root, "generate")) is None:
        edit = _new_entry(text, root, f"generate: {{{key}: [{kind}]}}")
    elif (entry := _entry(generate[1], key)) is None:
        edit = _new_entry(text, generate[1], f"{key}: [{kind}]")
    elif isinstance(kinds := entry[1], yaml.ScalarNode):
        start, end = kinds.start_mark.index, kinds.end_mark.index
        edit = _Edit(start, end, f"[{text[start:end]}, {kind}]")
    elif isinstance(kinds, yaml.SequenceNode) and kinds.flow_style:
        edit = _new_entry(text, kinds, kind)
    else:
        edit = _new_entry(text, kinds, f"- {kind}")
    return text[: edit.start] + edit.text.replace("\n", line_end) + text[edit.end :]


def without_exception(text: str, kind: str) -> str:
    """Takes the kind off `generate.except`. A comment beside it stays."""
    while True:
        generate = _entry(_root(text), "generate")
        entry = _entry(generate[1], "except") if generate else None
        if entry is None:
            return text
        name, kinds = entry
        items = [kinds] if isinstance(kinds, yaml.ScalarNode) else kinds.value
        item = next((each for each in items if each.value.strip().lower().replace("-", "_") == kind), None)
        if item is None:
            return text
        for edit in _removal(text, name, kinds, item):
            text = text[: edit.start] + edit.text + text[edit.end :]


def without_remark(text: str, start: str) -> str:
    """Removes the comment that begins so, with the indented lines over which `import` wraps it."""
    opening = r"(?: |\r?\n#   )".join(map(re.escape, start.split()))
    return re.sub(rf"^# {opening}.*(?:\n#   .*)*\n?", "", text, flags=re.MULTILINE)


def line_end_of(text: str) -> str:
    return "\r\n" if "\r\n" in text else "\n"


def _root(text: str) -> yaml.Node:
    """A stray `---` opens an empty document."""
    return next(node for node in yaml.compose_all(text, yaml.SafeLoader) if isinstance(node, yaml.MappingNode))


def _entry(mapping: yaml.Node, key: str) -> tuple[yaml.Node, yaml.Node] | None:
    return next(((name, value) for name, value in mapping.value if name.value == key), None)


def _end_of(node: yaml.Node) -> int:
    """A block's own mark lies behind the comments that follow it."""
    if isinstance(node, yaml.CollectionNode) and not node.flow_style:
        last = node.value[-1]
        return _end_of(last[1] if isinstance(node, yaml.MappingNode) else last)
    return int(node.end_mark.index)


def _new_entry(text: str, parent: yaml.Node, entry: str) -> _Edit:
    """After the last one of a map or a list."""
    assert isinstance(parent, yaml.CollectionNode)
    if parent.flow_style and not parent.value:
        return _Edit(parent.end_mark.index - 1, parent.end_mark.index - 1, entry)
    last = parent.value[-1]
    end = _end_of(last[1] if isinstance(parent, yaml.MappingNode) else last)
    if parent.flow_style:
        return _Edit(end, end, f", {entry}")
    line = text[text.rfind("\n", 0, (last[0] if isinstance(last, tuple) else last).start_mark.index) + 1 :]
    indent = " " * (len(line) - len(line.lstrip(" ")))
    if (end := text.find("\n", end - 1) + 1) == 0:
        return _Edit(len(text), len(text), f"\n{indent}{entry}\n")
    return _Edit(end, end, f"{indent}{entry}\n")


def _removal(text: str, name: yaml.Node, kinds: yaml.Node, item: yaml.Node) -> list[_Edit]:
    """From the end of the text to its start."""
    start, end = item.start_mark.index, item.end_mark.index
    if not isinstance(kinds, yaml.SequenceNode):
        return [_Edit(start, end, "[]")]
    if kinds.flow_style:
        following, preceding = text[end:].lstrip(" "), text[:start].rstrip(" ")
        if following.startswith(","):
            return [_Edit(start, len(text) - len(following[1:].lstrip(" ")))]
        return [_Edit(len(preceding) - 1 if preceding.endswith(",") else start, end)]
    line_start, line_end = text.rfind("\n", 0, start) + 1, text.find("\n", end) + 1 or len(text)
    comment = text[end:line_end].lstrip(" ")
    edits = [_Edit(text.rfind("-", 0, start), line_end, comment) if "#" in comment else _Edit(line_start, line_end)]
    colon = text.index(":", name.end_mark.index) + 1
    return edits if len(kinds.value) > 1 else [*edits, _Edit(colon, colon, " []")]
