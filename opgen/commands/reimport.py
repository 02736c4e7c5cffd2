"""Importing an operator whose files opgen already writes, without losing an edit or a comment."""

import re
from collections import Counter
from dataclasses import replace
from itertools import takewhile
from pathlib import Path

from opgen.adopt.importing.adoption import files_of
from opgen.adopt.importing.lints import CANNOT_IMPORT, SPEC_EXISTS, CannotImport
from opgen.adopt.importing.result import Fate, Imported, Verdict
from opgen.adopt.readers.source import open_source
from opgen.adopt.updating.comments import missing_comments
from opgen.codegen.comments import NOTE
from opgen.diagnostics import Position, Related, listing
from opgen.diagnostics.source import decode
from opgen.spec.document import read_document
from opgen.spec.edit import SpecText
from opgen.spec.loader import load_spec
from opgen.spec.schema import SPEC_SCHEMA
from opgen.workspace.files import joined, shown
from opgen.workspace.record import RECORD_NAME, Record, digest_on_disk, read_record

_WORD = re.compile(r"\w+|//|/\*")
"""A comment without words counts by its opening."""


def without_lost_edits(imported: Imported) -> Imported:
    """Refuses to adopt a generated file that someone has edited, unless the new spec holds all of the edit.

    The spec still generates its kind, so `generate` goes on reporting the file as edited. Raises BadInput, or
    CannotImport where the new spec would leave generated files behind, still saying "Do not edit".
    """
    folder = imported.source_folder
    assert folder
    record = read_record(imported.record_folder / RECORD_NAME)
    generated = [each for each in imported.verdicts if _is_recorded(imported, each, record)]
    edited = [each for each in generated if not _is_untouched(imported, each, record)]

    # The files that opgen wrote for the old def are at odds with the edited one.
    given_up = [each for each in generated if each.fate is Fate.DISAGREES and each not in edited]
    if given_up and any(each.kind == "def" for each in edited):
        message = f"a new spec would give up {listing(each.path for each in given_up)}, which opgen generated"
        hint = "`opgen import --update` merges what has changed into the existing spec, and keeps these files adopted"
        related = [Related(Position(str(folder / each.path)), each.reason) for each in given_up]
        raise CannotImport(CANNOT_IMPORT.at(imported.origin, message, hint, related))

    def judged(verdict: Verdict) -> Verdict:
        if verdict.fate is not Fate.ADOPTED or verdict not in edited:
            return verdict
        lost = _lost_words(imported, verdict, folder / verdict.path, record.spec)
        reason = f"it was edited since opgen wrote it, and the spec lacks the words {listing(lost)}"
        return replace(verdict, fate=Fate.SAYS_MORE, reason=reason) if lost else verdict

    return replace(imported, verdicts=tuple(map(judged, imported.verdicts)))


def _is_recorded(imported: Imported, verdict: Verdict, record: Record) -> bool:
    entry = record.files.get(imported.recorded(verdict))
    return entry is not None and not entry.yours


def _is_untouched(imported: Imported, verdict: Verdict, record: Record) -> bool:
    path = imported.recorded(verdict)
    entry = record.files[path]
    return digest_on_disk(joined(imported.record_folder, path)) in entry.digests


def _lost_words(imported: Imported, verdict: Verdict, file: Path, spec_name: str) -> list[str]:
    """The words of the file that would be neither in it nor among the spec's comments, once it is regenerated."""
    op = load_spec(imported.text.encode(), spec_name).op
    assert op
    regenerated = next(each.text for each in files_of(op, spec_name) if each.path == verdict.path)
    moved = " ".join(f"// /* {line}" for line in imported.text.splitlines() if line.lstrip().startswith("#"))
    held = f"{verdict.licence} {regenerated} {moved}"
    return list(Counter(_WORD.findall(decode(file.read_bytes()))) - Counter(_WORD.findall(held)))


def with_moved_comments(imported: Imported, spec: Path, existing: bytes) -> bytes:
    """The new text for a spec that exists, with the comments that an earlier import may have moved into it.

    A generated file no longer has them, so the spec is their only copy. Nothing tells them from the user's own, and
    every comment above a key is kept. Raises CannotImport if the spec is too damaged to find them.
    """
    new = imported.text.encode()
    folder = imported.source_folder
    files = (folder / each.path for each in imported.verdicts if folder and each.path)
    if b"#" not in existing or not any(NOTE.search(open_source(file).text) for file in files):
        return new
    root, report = read_document(existing, shown(spec), SPEC_SCHEMA, frozenset())
    errors = [Related(each.position, each.message) for each in report.findings if each.severity == "error"]
    if errors or not root:
        message = "this spec cannot be read, and may hold the only copy of the comments of the generated files"
        hint = "repair it, or save its comments and delete it"
        raise CannotImport(SPEC_EXISTS.at(Position(shown(spec)), message, hint, errors[:1]))
    old, fresh = SpecText(existing), SpecText(new)
    # `import` writes `generate` last. What follows is its remarks, which it now makes anew, and the user's additions.
    sections = {*takewhile(lambda key: key != "generate", old.document()), "generate"}
    wanted = {path: lines for path, lines in old.comments_above().items() if path[0] in sections}
    present = (line for lines in fresh.comments_above().values() for line in lines)
    return fresh.holding(fresh.document(), missing_comments(wanted, present, fresh.document()))
