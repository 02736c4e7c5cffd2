"""Phrases that many messages and hints share."""

from collections.abc import Iterable

_LONGEST_SUGGESTED = 100


def listing(items: Iterable[object], most: int = 12) -> str:
    """`a, b, c`, cut short after `most` items."""
    texts = [str(item) for item in items]
    if len(texts) > most:
        return f"{', '.join(texts[:most])} and {len(texts) - most} more"
    return ", ".join(texts)


def did_you_mean(word: str, known: Iterable[str], otherwise: str = "") -> str:
    """A hint that names the closest known word. Failing that, `otherwise`, or a list of the known words."""
    import difflib

    by_lower = {name.lower(): name for name in known}
    close = difflib.get_close_matches(word[:_LONGEST_SUGGESTED].lower(), by_lower, n=1)
    if close:
        return f"did you mean `{by_lower[close[0]]}`?"
    if otherwise:
        return otherwise
    return f"use one of: {listing(by_lower.values())}" if by_lower else "remove it"


def counted(number: int, noun: str) -> str:
    """`1 spec`, `2 specs`."""
    return f"{number} {noun}" if number == 1 else f"{number} {noun}s"
