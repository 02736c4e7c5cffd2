"""Changes to the output folder: planned first for every operator, and made only if no plan has an error."""

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from difflib import unified_diff
from pathlib import Path
from typing import NamedTuple

from opgen.diagnostics import Finding, Position
from opgen.diagnostics.walk import entries_of
from opgen.ownership.spool import Spool, Spooled
from opgen.workspace.files import TEMPORARY_SUFFIX, joined, read_file, shown, stays_inside, write_atomically
from opgen.workspace.lints import BLOCKED_PATH, EDITED_FILE
from opgen.workspace.record import digest_on_disk


class Change(NamedTuple):
    path: str
    """With the output folder in front."""
    found: str | None
    """The digest of what was there at planning; None for a new file."""
    contents: bytes | Spooled | None
    """What is to be there. None removes the file."""
    starter: bool = False

    @property
    def data(self) -> bytes | None:
        """The new contents, wherever they are kept."""
        return self.contents.read() if isinstance(self.contents, Spooled) else self.contents

    def diff(self) -> Iterator[str]:
        name = shown(self.path)
        before, after = (_lines(data or b"") for data in (read_file(self.path), self.data))
        old_name, new_name = (os.devnull if side is None else name for side in (self.found, self.contents))
        for line in unified_diff(before, after, old_name, new_name):
            yield line if line.endswith("\n") else f"{line}\n\\ No newline at end of file\n"


def _lines(data: bytes) -> list[str]:
    return [line.decode("utf-8-sig", "replace") for line in data.replace(b"\r\n", b"\n").splitlines(keepends=True)]


@dataclass
class ChangePlan:
    """The changes to one folder, and the findings about it.

    The changes are in an order that leaves every file's owner known if the run ends midway.
    """

    out: str
    folder: str
    """Relative to `out`."""
    changes: list[Change] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)
    kept: list[str] = field(default_factory=list)
    """The paths of the edited starters that stand where opgen would otherwise generate something."""
    advice: str = ""
    """What the user may do once the changes are made. Nothing is wrong without it, so it is no finding."""

    def path_of(self, relative: str) -> str:
        inside = joined(self.folder, relative) if self.folder else relative
        return f"{self.out}/{inside}"

    def position_of(self, relative: str) -> Position:
        return Position(shown(self.path_of(relative)))

    def move_contents_to(self, spool: Spool) -> None:
        self.changes = [
            Change(path, found, spool.add(contents) if isinstance(contents, bytes) else contents, starter)
            for path, found, contents, starter in self.changes
        ]

    def in_memory(self) -> "ChangePlan":
        """A copy that needs no spool, and so can go to another process."""
        return replace(self, changes=[Change(each.path, each.found, each.data, each.starter) for each in self.changes])

    def temporaries(self) -> list[str]:
        """The paths of the temporary files that a killed run has left in the folder."""
        names = [entry.name for entry in entries_of(self.path_of(""))]
        return [self.path_of(name) for name in names if name.endswith(TEMPORARY_SUFFIX)]

    def finish(self) -> None:
        """The last step of planning. It adds the removal of leftover temporary files, and checks every path.

        If a change could land somewhere else than its path says, as through a symbolic link, all changes are dropped.
        """
        self.changes[:0] = [Change(path, digest_on_disk(path), None) for path in self.temporaries()]
        checked: set[str] = set()
        blocked = [finding for change in self.changes for finding in self._obstacles(change, checked)]
        if blocked:
            self.findings = [finding for finding in self.findings if finding.rule != EDITED_FILE.name] + blocked
            self.changes.clear()

    def _obstacles(self, change: Change, checked: set[str]) -> Iterator[Finding]:
        relative = change.path.removeprefix(f"{self.out}/")
        if not stays_inside(relative):
            yield _blocked(change.path, "the path leads out of the output folder", "use plain names in the spec")
            return
        path = self.out
        for part in relative.split("/"):
            path = f"{path}/{part}"
            if not os.path.lexists(path):
                return
            if path not in checked:
                checked.add(path)
                yield from _obstacle(Path(path), is_folder=path != change.path)


def _obstacle(path: Path, is_folder: bool) -> Iterator[Finding]:
    if path.is_symlink():
        yield _blocked(path, "opgen does not write through a symbolic link", "remove the link, or choose another --out")
    elif is_folder and not path.is_dir():
        yield _blocked(path, "this must be a folder, but is a file", "move it away")
    elif not is_folder and not path.is_file():
        yield _blocked(path, "this must be a file, but is not", "move it away")


def _blocked(path: Path | str, message: str, hint: str) -> Finding:
    return BLOCKED_PATH.at(Position(shown(path)), message, hint)


def apply(plan: ChangePlan) -> list[Finding]:
    """Makes the changes, and returns a finding if it had to stop.

    It stops at a file that has changed since the plan was made: a person may be typing while a long run goes on.
    """
    for change in plan.changes:
        if digest_on_disk(change.path) != change.found:
            position = Position(shown(change.path))
            return [EDITED_FILE.at(position, "the file changed while opgen was running", "run `opgen generate` again")]
        if (data := change.data) is None:
            Path(change.path).unlink(missing_ok=True)
            _remove_empty_folders(Path(change.path).parent, Path(plan.out))
        else:
            write_atomically(change.path, data, staging=plan.path_of(""))
    return []


def _remove_empty_folders(folder: Path, out: Path) -> None:
    """Removes `folder` and its parents while they are empty. The build takes an empty `config/<soc>` for a SoC."""
    with suppress(OSError):
        while folder != out:
            with suppress(FileNotFoundError):
                folder.rmdir()
            folder = folder.parent


def net_changes(plans: Sequence[ChangePlan]) -> list[Change]:
    """The changes as the user is told of them, with one for each file. A plan may write a record twice."""
    first: dict[str, Change] = {}
    for change in (change for plan in plans for change in plan.changes):
        earlier = first.get(change.path)
        first[change.path] = change._replace(found=earlier.found) if earlier else change
    return [change for change in first.values() if change.found or change.contents is not None]
