"""Reads a scalar's text as the type that its key expects. Each reader gives None for text that is not of its type."""

import re

_BOOLS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
_SPECIAL_FLOAT = re.compile(r"([+-]?)\.(inf|nan)", re.IGNORECASE)

NULLS = ("", "~", "null", "Null", "NULL")


def to_word(text: str) -> str:
    """A key or one of opgen's own words, in its usual spelling: `Op-API` is `op_api`."""
    return text.strip().lower().replace("-", "_")


def to_bool(text: str) -> bool | None:
    return _BOOLS.get(text.strip().lower())


def to_int(text: str) -> int | None:
    # Decimal, as `010` is ten to anyone who writes it in a spec.
    try:
        return int(text, 16 if "x" in text.lower() else 10)
    except ValueError:
        return None


def to_float(text: str) -> float | None:
    try:
        return float(_SPECIAL_FLOAT.sub(r"\1\2", text))
    except ValueError:
        return None


def to_number(text: str) -> int | float | None:
    whole = to_int(text)
    return to_float(text) if whole is None else whole


def to_element(text: str) -> bool | int | float | complex | None:
    """One element of a tensor's data."""
    readings = (read(text) for read in (to_number, to_bool, to_complex))
    return next((number for number in readings if number is not None), None)


def to_complex(text: str) -> complex | None:
    # Spaces may stand around a sign only: `1 2 3` is a list without its commas, not 123.
    try:
        return complex(re.sub(r" *([+-]) *", r"\1", text))
    except ValueError:
        return None
