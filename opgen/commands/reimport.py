"""Importing an operator whose files opgen already writes. An edit to one is adopted only if the spec now holds it."""

import re
from collections import Counter
from dataclasses import replace

from opgen.adopt.importing.adoption import files_of
from opgen.adopt.importing.lints import CANNOT_IMPORT, CannotImport
from opgen.adopt.importing.result import Fate, Imported, Verdict
from opgen.adopt.updating.reading import Reading
from opgen.diagnostics import Position, Related, listing
from opgen.diagnostics.source import decode
from opgen.spec.loader import load_spec
from opgen.workspace.files import joined
from opgen.workspace.record import RECORD_NAME, Record, digest, digest_on_disk, read_record

_WORD = re.compile(r"\w+|//|/\*")
"""A comment without words counts by its opening."""


def with_base(imported: Imported) -> Imported:
    return replace(imported, base=Reading(imported, with_repeats=False).base())


def _is_as_generated(imported: Imported, verdict: Verdict, record: Record) -> bool:
    """Whether the file is untouched, and refused only because the def was edited."""

    def is_untouched(each: Verdict) -> bool | None:
        path = imported.recorded(each)
        entry = record.files.get(path)
        if entry is None or entry.yours:
            return None
        return digest_on_disk(joined(imported.record_folder, path)) in (entry.sha256, entry.previous)

    is_def_edited = any(each.kind == "def" and is_untouched(each) is False for each in imported.verdicts)
    return is_def_edited and verdict.fate is Fate.DISAGREES and bool(is_untouched(verdict))


def without_lost_edits(imported: Imported) -> Imported:
    """A file that is taken out keeps its kind in the spec, so `generate` reports it as edited.

    Raises BadInput, or CannotImport where generated files would be left behind, still saying "Do not edit".
    """
    folder = imported.source_folder
    assert folder
    record = read_record(imported.record_folder / RECORD_NAME)

    given_up = [each for each in imported.verdicts if each.is_refusal and _is_as_generated(imported, each, record)]
    if given_up:
        message = f"a new spec would give up {listing(each.path for each in given_up)}, which opgen generated"
        hint = "`opgen import --update` merges what has changed into the existing spec, and keeps these files adopted"
        related = [Related(Position(str(folder / each.path)), each.reason) for each in given_up]
        raise CannotImport(CANNOT_IMPORT.at(imported.origin, message, hint, related))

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
