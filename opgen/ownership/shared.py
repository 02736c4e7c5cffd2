"""Plans the folders of support headers that operators share, both those that `support` names and those it once did.

Such a folder has a record like an operator's, but with no spec.
"""

import posixpath
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path, PurePosixPath

from opgen.codegen.layouts import LAYOUTS
from opgen.codegen.support import KIND, usual_folder
from opgen.diagnostics import Finding, Position
from opgen.ownership.changes import ChangePlan
from opgen.ownership.folder import FolderPlanner
from opgen.ownership.headers import library
from opgen.ownership.orphans import unclaimed_records
from opgen.ownership.planning import Planned
from opgen.spec.model.settings import Settings
from opgen.workspace.errors import BadInput
from opgen.workspace.files import joined, shown
from opgen.workspace.lints import BLOCKED_PATH
from opgen.workspace.record import RECORD_NAME, Record, read_record
from opgen.workspace.settings import SETTINGS_NAME


@dataclass(frozen=True)
class Users:
    """The operators in one output folder, as users of shared headers. Some of them may not be part of this run."""

    out: Path
    planned: Sequence[Planned]
    changed: Collection[str]
    """The paths that this run writes or removes."""
    look_around: bool
    """Whether the records outside the run are read. If not, every shared header counts as used."""

    @cached_property
    def records(self) -> dict[str, Record]:
        """The records of the folders that are not part of this run, by folder."""
        claimed = {each.plan.folder for each in self.planned}
        return dict(unclaimed_records(self.out, claimed, [])) if self.look_around else {}

    def inside(self, folder: str) -> set[str]:
        """The headers in `folder` that the run's operators include."""
        return {name for each in self.planned for name in _names_in(folder, each.plan.folder, each.uses)}

    def outside(self, folder: str) -> set[str]:
        """The headers in `folder` that the other operators include."""
        return {
            name
            for home, record in self.records.items()
            for path, entry in record.files.items()
            if record.spec and entry.uses and f"{self.out}/{joined(home, path)}" not in self.changed
            if (self.out / joined(home, path)).is_file()
            for name in _names_in(folder, home, entry.uses)
        }


def _holds_headers(record: Record) -> bool:
    return not record.spec and all(entry.kind == KIND for entry in record.files.values())


def _names_in(folder: str, home: str, uses: Collection[str]) -> Iterator[str]:
    """The file names of those `uses`, which are relative to `home`, that lie in `folder`."""
    paths = (posixpath.split(posixpath.normpath(f"{home}/{use}")) for use in uses)
    return (name for parent, name in paths if parent == folder)


def shared_plans(projects: Sequence[Settings], users: Users, force: bool, use_cache: bool) -> Iterator[ChangePlan]:
    former = {folder for folder, record in users.records.items() if _holds_headers(record)}
    for folder in sorted(former.union(settings.support for settings in projects if settings.support)):
        plan = ChangePlan(str(users.out), folder)
        naming = [settings for settings in projects if settings.support == folder]
        try:
            record = read_record(plan.path_of(RECORD_NAME))
            plan.findings += (finding for settings in naming for finding in _misplaced(settings))
        except BadInput as error:
            plan.findings += error.findings
        if not plan.findings:
            others = users.outside(folder) if users.look_around else set(record.files)
            # Projects with different licences may share the folder, and must not rewrite it in turn.
            licences = sorted(settings.license_header for settings in naming or projects)
            licence = record.license if record.files and (others or record.license in licences) else licences[-1]
            planner = FolderPlanner(plan, record, Record(), None, force)
            used = users.inside(folder) | others
            planner.plan_headers("", used, library(licence, use_cache), plan.out, users.changed)
            planner.plan_record(Record(license=licence))
            plan.finish()
        yield plan


def _misplaced(settings: Settings) -> Iterator[Finding]:
    folder, usual = PurePosixPath(settings.support), PurePosixPath(usual_folder(LAYOUTS[settings.layout]))
    position, hint = Position(shown(settings.root / SETTINGS_NAME)), f"choose another `support`, such as `{usual}`"
    for part in (folder, *folder.parents[:-1]):
        if spec := read_record(settings.out / part / RECORD_NAME).spec:
            yield BLOCKED_PATH.at(position, f"`support` leads into `{part}`, which was generated from {spec}", hint)
        elif usual.parent.name and part.parent == usual.parent and not part.name.startswith("_"):
            yield BLOCKED_PATH.at(position, f"the build would take `{part}` for an operator's folder, and fail", hint)
