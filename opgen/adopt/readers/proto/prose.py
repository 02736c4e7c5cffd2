"""Splits the Doxygen comment above a `REG_OP` into its summary, the docs of ports and attrs, and the rest."""

import re
from dataclasses import replace

from opgen.adopt.readers.records import Proto

_MARGIN = re.compile(r"^[ \t]*(?:/\*+!?|//+|\*+(?!/))?|\*+/\s*$|\\n[ \t]*$", re.MULTILINE)
_SECTION = re.compile(r"[@\\](?:(brief)|par\b|attention\b)[ \t]*")
_LISTED = re.compile(r"(Inputs?|Outputs?|Attributes?)\b[ \t]*:?", re.IGNORECASE)
_ITEM = re.compile(r"(?:@li\b[ \t]*|^[ \t]*(?:- )?)(\w+)[ \t]*(\([^)\n]{0,40}\)[ \t]*)?[:：]", re.MULTILINE)
_COUNT = re.compile(
    r"(?:\w+ )?(?:(?:required |optional )?(?:input|output|attribute)s?\W*)?(?:includ\w+\W*)?", re.IGNORECASE
)


def with_prose(proto: Proto, comment: str) -> Proto:
    pieces = _SECTION.split(_MARGIN.sub("", comment))
    summary = ""
    rest = [pieces[0]]
    docs: dict[str, dict[str, str]] = {"i": {}, "o": {}, "a": {}}
    names = {
        "i": {port.name for port in proto.inputs},
        "o": {port.name for port in proto.outputs},
        "a": {attr.name for attr in proto.attrs},
    }
    for brief, text in zip(pieces[1::2], pieces[2::2], strict=True):
        if brief and not summary:
            summary, _, more = text.strip().partition("\n\n")
            rest.append(more)
        elif heading := _LISTED.match(text):
            role = heading[1][0].lower()
            rest.append(_take_items(text[heading.end() :], names[role], docs[role]))
        else:
            rest.append(text)
    return replace(
        proto,
        comment=comment,
        summary=_one_line(summary),
        description="\n\n".join(filter(None, map(_tidy, rest))),
        inputs=tuple(replace(port, doc=docs["i"].get(port.name, "")) for port in proto.inputs),
        outputs=tuple(replace(port, doc=docs["o"].get(port.name, "")) for port in proto.outputs),
        attrs=tuple(replace(attr, doc=docs["a"].get(attr.name, "")) for attr in proto.attrs),
    )


def _take_items(text: str, names: set[str], docs: dict[str, str]) -> str:
    """Fills `docs`, and returns what describes none of `names`, but for an opening such as "Two inputs:"."""
    items = [item for item in _ITEM.finditer(text) if item[1] in names or item[0].startswith("@li")]
    if not any(item[1] in names for item in items):
        return text
    left = []
    for item, end in zip(items, [*(item.start() for item in items[1:]), len(text)], strict=True):
        if item[1] in names and item[1] not in docs:
            docs[item[1]] = _one_line(f"{item[2] or ''} {text[item.end() : end]}")
        else:
            left.append(text[item.start() : end])
    opening = text[: items[0].start()].strip()
    return "".join(left if _COUNT.fullmatch(_one_line(opening)) else [f"{opening}\n", *left])


def _one_line(text: str) -> str:
    return " ".join(text.replace("@li", "-").split())


def _tidy(text: str) -> str:
    return "\n".join(filter(None, map(_one_line, text.split("\n"))))
