"""The findings of an update. Each points at the spec as it stands, and at the file."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from difflib import SequenceMatcher
from pathlib import Path

from opgen.adopt.importing.result import Fate, Verdict
from opgen.adopt.updating.facts import NAMED, Key, facts_of
from opgen.adopt.updating.lints import CANNOT_UPDATE, GIVEN_BACK, MERGE_CONFLICT
from opgen.adopt.updating.merging import Merge
from opgen.adopt.updating.reading import Reading
from opgen.adopt.updating.wording import SpecPlaces, contrast, subject
from opgen.diagnostics import Finding, Position, Related
from opgen.diagnostics.source import decode
from opgen.spec.lints import UNKNOWN_SOC
from opgen.spec.model import Operator

_FORCE = "or take the file's side with --force"


def _position_before(position: Position, old: bytes, new: bytes) -> Position:
    """Where a place in the new text is in the old one."""
    before, after = (decode(data).split("\n") for data in (old, new))
    line = position.line - 1
    for tag, start, end, first, last in SequenceMatcher(None, before, after, autojunk=False).get_opcodes():
        if first <= line < last:
            number = start + line - first + 1
            return (
                replace(position, line=number) if tag == "equal" else Position(position.path, max(1, min(number, end)))
            )
    return Position(position.path)


def breakage(error: Finding, old: bytes, new: bytes, causes: Sequence[Related] = ()) -> Finding:
    """Reports an error in the spec's `new` text at its place in the `old` one, which is what the user has."""
    message = f"with the files' changes, {error.message} [{error.rule}]"
    hint = "change this in the spec, or comment it out for now, and update again"
    if error.rule == UNKNOWN_SOC.name:
        hint = f"correct the file; for a new chip, add it to the spec with `# opgen: ignore[{error.rule}]`"
    return CANNOT_UPDATE.at(_position_before(error.position, old, new), message, hint, causes)


class Reporter:
    def __init__(self, data: bytes, renamed: bytes, op: Operator, files: Reading, merge: Merge) -> None:
        """`renamed` is the spec with the files' names for its ports and attrs, and `op` what that loads as."""
        self._data, self._renamed, self._op, self._files, self._merge = data, renamed, op, files, merge
        self._ours = facts_of(op)
        self._places = SpecPlaces(renamed, op)

    def _position(self, key: Key) -> Position:
        return _position_before(self._places.position(key), self._data, self._renamed)

    def _files_side(self, key: Key, kind: str = "") -> list[Related]:
        return [Related(self._files.position(kind or self._merge.taken.get(key, "def"), key), "the file's side")]

    def refusal(self, verdict: Verdict) -> Finding:
        message = f"this file has changed, and a spec cannot regenerate it: {verdict.reason}"
        hint = f"correct the file, or keep it by leaving `{verdict.kind}` out of the spec's `generate`"
        if (verdict.kind, verdict.fate) == ("def", Fate.UNREAD):
            hint = "simplify the def, or make its change in the spec yourself"
        position = Position(str(self._files.folder / verdict.path))
        return CANNOT_UPDATE.at(position, message, hint, [Related(self._op.position, "its spec")])

    def given_back(self, verdict: Verdict, was_opgens: bool) -> Finding:
        hint = f"to adopt it, correct it, add `{verdict.kind}` to the spec's `generate`, and update once more"
        fate = "this file is no longer generated" if was_opgens else "this new file is not adopted"
        if verdict.kind == "def" and not was_opgens:
            fate = "this def takes the place of the generated one"
            hint = "hand it over again with `opgen adopt def`, or delete the generated def: both register the operator"
        return GIVEN_BACK.at(Position(str(self._files.folder / verdict.path)), f"{fate}: {verdict.reason}", hint)

    def conflicts(self) -> Iterator[Finding]:
        """A finding for each conflict. Those in the binaries of one SoC make a single finding."""
        by_subject = {subject(conflict.key): (conflict, kind) for conflict, kind in self._merge.conflicts.items()}
        for about, ((key, is_on_both_sides), kind) in by_subject.items():
            how = "both changed" if is_on_both_sides else "differ, and opgen cannot tell which changed, in"
            values = contrast(key, self._ours.get(kind, {}).get(key), self._files.facts[kind].get(key))
            related = self._files_side(key, kind)
            message = f"the spec and {Path(related[0].position.path).name} {how} {about}{values}"
            yield MERGE_CONFLICT.at(self._position(key), message, f"make the two agree, {_FORCE}", related)

    def lost_rule(self, key: Key) -> Finding:
        message = f"the files no longer have `{key[1]}`, and its `{key[2]}` would be lost"
        hint = f"if it was renamed, rename it in the spec too; {_FORCE}"
        return MERGE_CONFLICT.at(self._position(key), message, hint, self._files_side(key))

    def cannot_take(self, key: Key, reason: str) -> Finding:
        message = f"the spec cannot take the change to {subject(key)}: {reason}"
        hint = "make this change in the spec yourself, and update again"
        return CANNOT_UPDATE.at(self._position(key), message, hint, self._files_side(key))

    def broken(self, error: Finding, new: bytes) -> Finding:
        """Reports an error in the merged spec, and points at the file's change to a port or attr that it names."""
        taken, named = self._merge.taken, re.findall(r"`(\w+)`", error.message)
        causes = [key for key in taken if key[0] in NAMED and key[1:] and key[1] in named]
        lists = [(section, self._merge.facts[section,]) for section in NAMED if (section,) in taken]
        causes += [(section, name) for section, names in lists for name in named if name in names]
        causes += taken
        return breakage(error, self._data, new, self._files_side(causes[0]) if causes else [])

    def changes(self) -> list[str]:
        """What the spec took, in words. The settings of a port, attr or SoC that came or went are not listed."""
        taken, sides = self._merge.taken, (self._ours["def"], self._merge.facts)

        def is_news(key: Key) -> bool:
            if key[0] == "socs":
                return len(key) <= 2 or key[:2] not in taken
            return len(key) < 3 or key[0] not in NAMED or all(key[1] in facts[key[:1]] for facts in sides)

        return list(dict.fromkeys(map(subject, filter(is_news, taken))))
