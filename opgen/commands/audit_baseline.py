"""The baseline of `opgen audit`: the findings that a repo has accepted for now.

A finding is known by its file, rule and message, none of which holds a line number, so edits around it do not make it
new. Nor does moving its file. Paths are relative to the baseline's folder. The file has one finding a line, sorted, to
merge well.
"""

import json
import os
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from opgen.adopt.audit.lints import BAD_BASELINE
from opgen.diagnostics import Finding, Position
from opgen.diagnostics.source import decode
from opgen.workspace.errors import BadInput
from opgen.workspace.files import write_atomically

VERSION = 1

_FIELDS = ("path", "rule", "message")

Key = tuple[str, ...]


def _without_folder(key: Key) -> Key:
    return key[0].rpartition("/")[2], *key[1:]


@dataclass(frozen=True)
class Baseline:
    path: Path
    accepted: Counter[Key]

    def relative(self, path: str | Path) -> str:
        return Path(os.path.relpath(Path(path).resolve(), self.path.resolve().parent)).as_posix()

    def key(self, finding: Finding) -> Key:
        return self.relative(finding.path), finding.rule, finding.message

    def within(self, folders: Iterable[Path]) -> Counter[Key]:
        """What is accepted in these folders."""
        names = {Path(self.relative(folder)) for folder in folders}
        return Counter(
            {key: count for key, count in self.accepted.items() if not names.isdisjoint(Path(key[0]).parents)}
        )

    def _is_gone(self, key: Key) -> bool:
        return not os.path.lexists(self.path.parent / key[0])

    def new_among(self, findings: Iterable[Finding]) -> list[Finding]:
        """An entry whose file is gone accepts its finding in any file of that name."""
        left = self.accepted.copy()
        moved = Counter(_without_folder(key) for key in left.elements() if self._is_gone(key))
        new = []
        for finding in findings:
            key = self.key(finding)
            if left[key]:
                left[key] -= 1
            elif moved[_without_folder(key)]:
                moved[_without_folder(key)] -= 1
            else:
                new.append(finding)
        return new

    def update(self, findings: Iterable[Finding], folders: Iterable[Path]) -> None:
        """Replaces what is accepted in the folders. The rest stays, as long as its file does."""
        others = self.accepted - self.within(folders)
        kept = Counter({key: count for key, count in others.items() if not self._is_gone(key)})
        keys = sorted((kept | Counter(map(self.key, findings))).elements())
        lines = [f"\n    {json.dumps(dict(zip(_FIELDS, key, strict=True)), ensure_ascii=False)}" for key in keys]
        text = f'{{\n  "version": {VERSION},\n  "findings": [{",".join(lines)}\n  ]\n}}\n'
        write_atomically(self.path, text.encode(errors="backslashreplace"))


def read_baseline(path: Path) -> Baseline:
    """Raises BadInput."""
    line, hint = 1, "repair it, or delete it and run `opgen audit --update-baseline`"
    try:
        stored = json.loads(decode(path.read_bytes()))
        if stored["version"] == VERSION:
            keys = (tuple(str(item[name]) for name in _FIELDS) for item in stored["findings"])
            return Baseline(path, Counter(keys))
        reason, hint = f"it has version {stored['version']}, and this opgen reads {VERSION}", "upgrade opgen"
    except json.JSONDecodeError as error:
        reason, line = f"it is not JSON: {error.msg}", error.lineno
    except (ValueError, LookupError, TypeError, RecursionError):
        reason = "it is not a baseline of `opgen audit`"
    raise BadInput([BAD_BASELINE.at(Position(str(path), line), f"cannot use the baseline: {reason}", hint)])
