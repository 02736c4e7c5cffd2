"""Reads the file that a spec's `reference` names, without executing it."""

from pathlib import Path

from opgen.diagnostics import Finding
from opgen.diagnostics.source import decode
from opgen.spec.lints import UNREADABLE_REFERENCE
from opgen.spec.model import Operator


def with_references(op: Operator) -> list[Operator]:
    """The operators whose reference runs in a call of this one: itself, or else some that it uses."""
    return [op] if op.reference else [used.op for used in op.composition.references.values()]


def reference_path(op: Operator) -> Path:
    assert op.reference is not None
    return Path(op.position.path).parent / op.reference[0]


def reference_source(op: Operator) -> str | Finding:
    path = reference_path(op)
    try:
        return decode(path.read_bytes())
    except (OSError, UnicodeDecodeError) as error:
        reason = error.strerror if isinstance(error, OSError) else "it is not UTF-8"
        hint = "`reference` is `file.py:function`, with the file in UTF-8 beside the spec"
        return UNREADABLE_REFERENCE.at(op.position, f"cannot read the reference {path}: {reason}", hint)
