"""A spec's document, as plain data, to YAML text laid out as a person would write it."""

from opgen.spec.write.text import Document, KeyPath, dump_spec

__all__ = ["Document", "KeyPath", "dump_spec"]
