"""Helps to write the maps of an imported spec as a person would: with no entry that says nothing."""

from opgen.spec.write import Document


def filled(**entries: object) -> Document:
    """The entries whose value is not empty, zero, false or None."""
    return {key: value for key, value in entries.items() if value}
