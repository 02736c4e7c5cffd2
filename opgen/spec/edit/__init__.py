"""Edits a spec that a person keeps: change its data, and get back its bytes with only that change made."""

from opgen.spec.edit.text import SpecText

__all__ = ["SpecText"]
