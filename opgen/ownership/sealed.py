"""Plans a file that belongs to the whole project, and so to no operator's record.

Its last line, the seal, holds the digest of the rest, and shows whether a person has edited it.
"""

import re

from opgen.ownership.changes import Change, ChangePlan
from opgen.workspace.files import read_file
from opgen.workspace.lints import EDITED_FILE
from opgen.workspace.record import digest

_SEAL = re.compile(rb"(?:<!--|#) opgen sha256 ([0-9a-f]{64})(?: -->)?\s*\Z")


def is_sealed(data: bytes) -> bool:
    seal = _SEAL.search(data)
    return seal is not None and seal[1].decode() == digest(data[: seal.start()])


def plan_sealed(plan: ChangePlan, name: str, text: str | None, what: str, force: bool) -> None:
    """Without a text, the file is removed if it is as opgen wrote it."""
    path = plan.path_of(name)
    present = read_file(path)
    found = None if present is None else digest(present)
    if text is None:
        plan.changes += [Change(path, found, None)] if present and is_sealed(present) else []
        return
    body = text.encode(errors="backslashreplace")
    seal = f"opgen sha256 {digest(body)}"
    data = body + (f"<!-- {seal} -->\n" if name.endswith(".md") else f"# {seal}\n").encode()
    if found == digest(data):
        return
    plan.changes.append(Change(path, found, data))
    if present is not None and not is_sealed(present) and not force:
        message = f"{what} was written, edited or merged by a person, and opgen would overwrite it"
        hint = "see the difference with --diff; then move the file away or delete it, and opgen writes a new one"
        plan.findings.append(EDITED_FILE.at(plan.position_of(name), message, hint))
