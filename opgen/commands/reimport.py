"""Importing an operator whose files opgen already writes. An edit to one is adopted only if the spec now holds it."""

import re
from collections import Counter
from dataclasses import replace

from opgen.adopt.importing.adoption import files_of
from opgen.adopt.importing.result import Fate, Imported, Verdict
from opgen.diagnostics import listing
from opgen.diagnostics.source import decode
from opgen.spec.loader import load_spec
from opgen.workspace.record import RECORD_NAME, digest, read_record

_WORD = re.compile(r"\w+|//|/\*")
"""A comment without words counts by its opening."""


def without_lost_edits(imported: Imported) -> Imported:
    """A file that is taken out keeps its kind in the spec, so `generate` reports it as edited. Raises BadInput."""
    folder = imported.source_folder
    assert folder
    record = read_record(imported.record_folder / RECORD_NAME)

    def judged(verdict: Verdict) -> Verdict:
        entry = record.files.get(imported.recorded(verdict))
        if verdict.fate is not Fate.ADOPTED or entry is None or entry.yours:
            return verdict
        data = (folder / verdict.path).read_bytes()
        if digest(data) in (entry.sha256, entry.previous):
            return verdict
        op = load_spec(imported.text.encode(), record.spec).op
        assert op
        regenerated = next(file.text for file in files_of(op, record.spec) if file.path == verdict.path)
        moved = " ".join(f"// /* {line}" for line in imported.text.splitlines() if line.lstrip().startswith("#"))
        held = f"{verdict.licence} {regenerated} {moved}"
        lost = Counter(_WORD.findall(decode(data))) - Counter(_WORD.findall(held))
        reason = f"it was edited since opgen wrote it, and the spec lacks the words {listing(lost)}"
        return replace(verdict, fate=Fate.SAYS_MORE, reason=reason) if lost else verdict

    return replace(imported, verdicts=tuple(map(judged, imported.verdicts)))
