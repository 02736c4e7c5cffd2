"""Phrases that many messages and hints share."""

import difflib
import shlex
import sys
from collections.abc import Iterable

_LONGEST_SUGGESTED = 100
_MOST_OFFERED = 30


def listing(items: Iterable[object], most: int = 12) -> str:
    """`a, b, c`, cut short after `most` items."""
    texts = [str(item) for item in items]
    if len(texts) > most:
        return f"{', '.join(texts[:most])} and {len(texts) - most} more"
    return ", ".join(texts)


def closest(word: str, known: Iterable[str], cutoff: float = 0.6) -> str | None:
    """The known word that `word` is most likely a misspelling of."""
    by_lower = {name.lower(): name for name in known}
    close = difflib.get_close_matches(word[:_LONGEST_SUGGESTED].lower(), by_lower, n=1, cutoff=cutoff)
    return by_lower[close[0]] if close else None


def did_you_mean(word: str, known: Iterable[str], otherwise: str = "") -> str:
    """A hint that names the closest known word. Failing that, `otherwise`, or a list of the known words."""
    words = list(known)
    if (meant := closest(word, words)) is not None:
        return f"did you mean `{meant}`?"
    return otherwise or (f"use one of: {listing(words, _MOST_OFFERED)}" if words else "remove it")


def counted(number: int, noun: str) -> str:
    """`1 spec`, `2 specs`."""
    return f"{number} {noun}" if number == 1 else f"{number} {noun}s"


def install_command(package: str) -> str:
    """Names opgen's own Python, since the `pip` on a user's PATH is mostly that of the CANN toolkit."""
    return f"{shlex.quote(sys.executable)} -m pip install {package}"
