"""What an adopted file keeps when it is regenerated: the comments that open it, and its include guard.

The records hold both. The opening comments stay the user's, who may edit or delete them in the generated file.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from opgen.codegen.comments import NOTE, kept_opening
from opgen.codegen.kept import IncludeGuard
from opgen.ownership.changes import ChangePlan
from opgen.workspace.files import read_file
from opgen.workspace.record import Record, RecordEntry, digest, digest_on_disk, licence_key

_CPP_COMMENT = re.compile(r"//[^\n]*|/\*.*?\*/", re.DOTALL)
_INI_COMMENT = re.compile(r"[;#].*")


@dataclass(frozen=True)
class Openings:
    licences: Mapping[str, str]
    """By `licence_key`."""
    guards: Mapping[str, IncludeGuard]
    """By path."""
    edited: frozenset[str]
    """The files that differ from what opgen wrote in nothing but their opening comments."""


def _edited_opening(path: str, entry: RecordEntry, license_header: str) -> str | None:
    """The comments that the file now opens with, if they are all that was edited."""
    data = read_file(path)
    if data is None or digest(data) in entry.digests:
        return None
    text = data.decode("utf-8-sig", "replace").replace("\r\n", "\n")
    note = NOTE.search(text)
    if note is None or "\ufffd" in text:
        return None
    opening, rest = text[: note.start()], text[note.start() :]
    is_comments = not (_INI_COMMENT if path.endswith(".ini") else _CPP_COMMENT).sub("", opening).strip()
    as_written = kept_opening(path, license_header, entry.license) + rest
    return opening.strip() if is_comments and digest(as_written.encode()) == entry.sha256 else None


def openings_in(plan: ChangePlan, record: Record, adopted: Record, license_header: str) -> Openings:
    """Gathers the openings from both records, and from the files in which the user has edited them.

    What `import` noted of a file holds until that file is first replaced. From then on, the folder's record does.
    """
    pending = {
        path: entry
        for path, entry in adopted.files.items()
        if entry.license or entry.guard
        if path not in record.files or digest_on_disk(plan.path_of(path)) == entry.sha256
    }
    noted = Record(files=pending)
    licences, edited = record.licences | noted.licences, set()
    for path, entry in record.files.items():
        if entry.license and not entry.yours and path not in pending:
            opening = _edited_opening(plan.path_of(path), entry, license_header)
            if opening is not None:
                licences[licence_key(entry.kind, path)] = opening
                edited.add(path)
    return Openings(licences, record.guards | noted.guards, frozenset(edited))
