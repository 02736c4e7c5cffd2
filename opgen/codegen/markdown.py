"""Users' text in Markdown, so that it stays text."""

import re

_MARKUP = re.compile(r"[\\`*\[\]|~$#]|(?<![^\W_])_|_(?![^\W_])")
_OPENS_A_BLOCK = re.compile(r"^(?:\d+(?=[.)])|(?=[-+=]))")


def _printable(text: str) -> str:
    if not text.isprintable():
        text = "".join(char if char.isprintable() else " " for char in text)
    return " ".join(text.split())


def inline(text: str) -> str:
    """On one line, also safe in a table's cell."""
    escaped = _MARKUP.sub(r"\\\g<0>", _printable(text))
    return escaped.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


def line(text: str) -> str:
    """For the start of a line or of a list's item."""
    return _OPENS_A_BLOCK.sub(r"\g<0>\\", inline(text))


def paragraphs(text: str) -> list[str]:
    """Blank lines part paragraphs, and other line breaks are kept."""
    blocks = ([line(each) for each in block.splitlines() if each.strip()] for block in re.split(r"\n\s*\n", text))
    return ["<br>\n".join(lines) for lines in blocks if lines]


def code(text: str) -> str:
    """A code span, for use outside tables."""
    text = _printable(text)
    fence = "`" * (max(map(len, re.findall("`+", text)), default=0) + 1)
    return f"{fence} {text} {fence}" if "`" in text else f"{fence}{text}{fence}"
