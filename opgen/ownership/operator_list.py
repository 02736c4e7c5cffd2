"""Plans the list of all operators. It belongs to no operator's record, so its last line holds its own digest."""

import re
from collections.abc import Sequence

from opgen.codegen.readme.operator_list import OPERATOR_LIST, ListEntry, operator_list
from opgen.ownership.changes import Change, ChangePlan
from opgen.spec.model.settings import Settings
from opgen.workspace.files import read_file
from opgen.workspace.lints import EDITED_FILE
from opgen.workspace.record import digest

_SEAL = re.compile(rb"<!-- opgen sha256 ([0-9a-f]{64}) -->\s*\Z")


def _is_sealed(data: bytes) -> bool:
    seal = _SEAL.search(data)
    return seal is not None and seal[1].decode() == digest(data[: seal.start()])


def _sealed_list(entries: Sequence[ListEntry], settings: Settings) -> bytes:
    body = f"{operator_list(entries, settings)}\n".encode(errors="backslashreplace")
    return body + f"<!-- opgen sha256 {digest(body)} -->\n".encode()


def list_plan(entries: Sequence[ListEntry], settings: Settings, force: bool) -> ChangePlan:
    plan = ChangePlan(str(settings.out), "")
    path = plan.path_of(OPERATOR_LIST)
    present = read_file(path)
    found = None if present is None else digest(present)
    if any(entry.has_readme for entry in entries):
        data = _sealed_list(entries, settings)
        if found != digest(data):
            plan.changes.append(Change(path, found, data))
    elif present and not entries and _is_sealed(present):
        plan.changes.append(Change(path, found, None))
    if plan.changes and present is not None and not _is_sealed(present) and not force:
        message = "the operator list was written, edited or merged by a person, and opgen would overwrite it"
        hint = "see the difference with --diff; then move the file away or delete it, and opgen writes a new one"
        plan.findings.append(EDITED_FILE.at(plan.position_of(OPERATOR_LIST), message, hint))
    plan.finish()
    return plan
