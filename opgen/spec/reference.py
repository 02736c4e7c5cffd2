"""Reads the file that a spec's `reference` names, without executing it."""

from pathlib import Path

from opgen.diagnostics import Finding
from opgen.diagnostics.source import decode
from opgen.spec.lints import UNREADABLE_REFERENCE
from opgen.spec.model import Operator


def reference_source(op: Operator) -> str | Finding:
    assert op.reference is not None
    path = Path(op.position.path).parent / op.reference[0]
    try:
        return decode(path.read_bytes())
    except (OSError, UnicodeDecodeError) as error:
        reason = error.strerror if isinstance(error, OSError) else "it is not UTF-8"
        hint = "`reference` is `file.py:function`, with the file in UTF-8 beside the spec"
        return UNREADABLE_REFERENCE.at(op.position, f"cannot read the reference {path}: {reason}", hint)
