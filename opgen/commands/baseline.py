"""The baseline: what a repo has accepted for now of what `audit`, `lint` and `test` report.

A finding is known by its file, rule and message, none of which holds a line number, so edits around it do not make it
new. Nor does moving its file. It is held as the check gave it, before findings with one cause are joined, so that a
further case of an accepted cause is new. Paths are relative to the baseline's folder. The file has one finding a line,
sorted, to merge well.
"""

import json
import os
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from opgen.adopt.audit.lints import BAD_BASELINE
from opgen.diagnostics import Finding, Position
from opgen.diagnostics.source import decode
from opgen.diagnostics.wording import counted
from opgen.workspace.discovery import SpecFile
from opgen.workspace.errors import BadInput, CannotRun
from opgen.workspace.files import shown, write_atomically
from opgen.workspace.settings import settings_files_above

BASELINE_NAME = "opgen-baseline.json"
VERSION = 1

_USUAL_COMMAND = "audit"
"""An entry without a `command` field belongs to this one."""


class Key(NamedTuple):
    """An entry of the baseline."""

    path: str
    rule: str
    message: str
    command: str = _USUAL_COMMAND

    def without_folder(self) -> "Key":
        return self._replace(path=self.path.rpartition("/")[2])

    def as_json(self) -> str:
        fields = {name: value for name, value in self._asdict().items() if (name, value) != ("command", _USUAL_COMMAND)}
        return json.dumps(fields, ensure_ascii=False)


class Sifted(NamedTuple):
    """What is left of a command's findings once the baseline has been applied."""

    new: list[Finding]
    """Those that the baseline does not hold."""
    accepted: int = 0
    fixed: int = 0
    """Entries of the baseline, in the places that were checked, that no longer occur."""

    def summary(self, done: str) -> str:
        """`done` says what the command did, as in `Checked 3 specs`."""
        fixed = f"The baseline has {counted(self.fixed, 'fixed finding')}; --update-baseline removes them.\n"
        accepted = f" ({counted(self.accepted, 'finding')} in the baseline)"
        return f"{fixed if self.fixed else ''}{done}{accepted if self.accepted else ''}"


@dataclass(frozen=True)
class Baseline:
    """The baseline file as one command sees it. Each command reads and replaces only its own entries."""

    path: Path
    command: str
    entries: Counter[Key]
    update: bool

    def sift(self, findings: Sequence[Finding], places: Iterable[Path]) -> Sifted:
        """`places` are the files or folders that were checked. With `update`, it accepts all and writes the file."""
        if not self.entries and not self.update:
            return Sifted(list(findings))
        keys = [
            Key(self._relative(each.path), each.rule, each.known_as or each.message, self.command) for each in findings
        ]
        checked = self._within(places)
        if self.update:
            others = (key for key in (self.entries - checked).elements() if not self._is_gone(key))
            self._write(Counter(others) | Counter(keys))
            return Sifted([], len(findings))
        new = self._new_among(findings, keys)
        return Sifted(new, len(findings) - len(new), (checked - Counter(keys)).total())

    def sift_warnings(self, findings: Iterable[Finding], specs: Iterable[SpecFile]) -> Sifted:
        """A spec's errors are never accepted, since nothing can be generated while they last."""
        distinct = sorted(set(findings))
        errors = [finding for finding in distinct if finding.severity == "error"]
        # A spec with errors has not been through all checks, so what is accepted in it stays.
        broken = {finding.path for finding in errors}
        checked = (spec.path for spec in specs if str(spec.path) not in broken)
        sifted = self.sift([finding for finding in distinct if finding.severity == "warning"], checked)
        return sifted._replace(new=errors + sifted.new)

    def _relative(self, path: str | Path) -> str:
        return Path(os.path.relpath(Path(path).resolve(), self.path.resolve().parent)).as_posix()

    def _own(self) -> Iterable[Key]:
        return (key for key in self.entries.elements() if key.command == self.command)

    def _within(self, places: Iterable[Path]) -> Counter[Key]:
        names = {Path(self._relative(place)) for place in places}
        return Counter(key for key in self._own() if not names.isdisjoint((Path(key.path), *Path(key.path).parents)))

    def _is_gone(self, key: Key) -> bool:
        return key.command == self.command and not os.path.lexists(self.path.parent / key.path)

    def _new_among(self, findings: Sequence[Finding], keys: Sequence[Key]) -> list[Finding]:
        """An entry whose file is gone accepts its finding in any file of that name."""
        left = Counter(self._own())
        moved = Counter(key.without_folder() for key in left.elements() if self._is_gone(key))
        new = []
        for finding, key in zip(findings, keys, strict=True):
            if left[key]:
                left[key] -= 1
            elif moved[key.without_folder()]:
                moved[key.without_folder()] -= 1
            else:
                new.append(finding)
        return new

    def _write(self, entries: Counter[Key]) -> None:
        lines = ",".join(f"\n    {key.as_json()}" for key in sorted(entries.elements()))
        text = f'{{\n  "version": {VERSION},\n  "findings": [{lines}\n  ]\n}}\n'
        write_atomically(self.path, text.encode(errors="backslashreplace"))


class BaselineChoice(NamedTuple):
    """What `--baseline` and `--update-baseline` say."""

    given: Path | None = None
    update: bool = False

    def open(self, command: str, start: Path, new_in: Path = Path()) -> Baseline:
        """The given one, or the nearest to `start`, or an empty one in `new_in`. Raises CannotRun or BadInput."""
        nearest = settings_files_above(start if start.is_dir() else start.parent, BASELINE_NAME)
        path = self.given or (Path(shown(nearest[0])) if nearest else new_in / BASELINE_NAME)
        if not path.exists() and self.given and not self.update:
            raise CannotRun(f"{path}: no such baseline", "write it with --update-baseline")
        has_file = bool(nearest or self.given or self.update) and path.exists()
        return Baseline(path, command, _read(path) if has_file else Counter(), self.update)

    def open_for_specs(self, command: str, specs: Sequence[SpecFile]) -> Baseline:
        """A new one goes to the top of the first spec's project."""
        return self.open(command, specs[0].path, specs[0].settings.root) if specs else self.open(command, Path())


def _read(path: Path) -> Counter[Key]:
    line, hint = 1, "repair it, or delete it and write it again with --update-baseline"
    try:
        stored = json.loads(decode(path.read_bytes()))
        if stored["version"] == VERSION:
            items = ({"command": _USUAL_COMMAND, **item} for item in stored["findings"])
            return Counter(Key(*(str(item[name]) for name in Key._fields)) for item in items)
        reason, hint = f"it has version {stored['version']!r}, and this opgen reads {VERSION}", "upgrade opgen"
    except json.JSONDecodeError as error:
        reason, line = f"it is not JSON: {error.msg}", error.lineno
    except (ValueError, LookupError, TypeError, RecursionError):
        reason = "it is not one of opgen's"
    raise BadInput([BAD_BASELINE.at(Position(str(path), line), f"cannot use the baseline: {reason}", hint)])
