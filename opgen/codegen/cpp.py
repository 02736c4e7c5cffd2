"""C++ spellings that every kind of file shares: literals, enumerators, names and wrapped lists."""

import math
from collections.abc import Iterable

from opgen.cann.dtypes import DTYPES
from opgen.cann.formats import format_enum
from opgen.codegen.comments import WIDTH

_ESCAPES = str.maketrans({"\\": "\\\\", '"': '\\"', "\n": "\\n", "\t": "\\t", "\r": "\\r"})
_INT64_MIN = -(2**63)


def _octal(char: str) -> str:
    """A hex escape would swallow the digits after it."""
    return "".join(f"\\{byte:03o}" for byte in char.encode())


def string_literal(text: str) -> str:
    escaped = text.translate(_ESCAPES)
    if not escaped.isprintable():
        escaped = "".join(char if char.isprintable() else _octal(char) for char in escaped)
    return '"' + escaped.replace("??", "?\\?").replace("??", "?\\?") + '"'


def bool_literal(value: bool) -> str:
    return "true" if value else "false"


def int_literal(value: int) -> str:
    # The digits of the lowest int64 do not fit an int64 before the minus is applied.
    return f"({_INT64_MIN + 1} - 1)" if value == _INT64_MIN else str(value)


def float_literal(value: float) -> str:
    """A `float`. Infinity and NaN need <cmath>."""
    if math.isnan(value):
        return "NAN"
    if math.isinf(value):
        return "INFINITY" if value > 0 else "-INFINITY"
    return f"{float(value)!r}f"


def ge_dtype(name: str) -> str:
    return f"ge::{DTYPES[name].enum}"


def ge_format(name: str) -> str:
    return f"ge::{format_enum(name)}"


def fill(opening: str, items: Iterable[str], closing: str, indent: int | None = None) -> str:
    """`opening`, the items with commas and `closing`, wrapped to the width.

    `opening` includes its own indentation. Later lines align under the first item, or start at `indent`.
    """
    words = [f"{item}," for item in items]
    if not words:
        return opening + closing
    words[-1] = words[-1][:-1] + closing
    margin = " " * (len(opening) if indent is None else indent)
    lines, line, separator = [], opening, ""
    for word in words:
        if len(line) + len(separator) + len(word) > WIDTH and len(line) > len(margin):
            lines.append(line.rstrip())
            line, separator = margin, ""
        line += separator + word
        separator = " "
    return "\n".join([*lines, line])


def unique(name: str, taken: set[str]) -> str:
    """Claims `name`, or the first free one with a number after it."""
    free, number = name, 1
    while free in taken:
        number += 1
        free = f"{name}{number}"
    taken.add(free)
    return free
