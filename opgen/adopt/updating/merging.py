"""The three-way merge of facts: the spec's, the files', and the base that both started from."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from opgen.adopt.updating.facts import NAMED, REPEATS, Base, Facts, Key, is_same


class Sides(NamedTuple):
    """What is compared for one kind of file."""

    spec: Facts
    files: Facts
    echo: Facts
    """What `import` reads in the file that the spec yields now."""
    bases: Sequence[Base]
    """What the file said when it last agreed with the spec. There are several bases if it is unclear which version was
    edited, and a change is attributed to a side only if all of them agree.
    """


class Conflict(NamedTuple):
    key: Key
    is_on_both_sides: bool
    """False where the bases do not tell which side changed."""


@dataclass
class Merge:
    facts: Facts
    """The spec's facts at first, and the merged ones after `finish`."""
    prefers_files: bool = False
    taken: dict[Key, str] = field(default_factory=dict)
    """The facts that the files changed, each with the kind of its file."""
    conflicts: dict[Conflict, str] = field(default_factory=dict)
    _own: dict[Key, str] = field(default_factory=dict)
    """The facts that only the spec changed."""

    def add(self, kind: str, sides: Sides) -> None:
        """Merges the facts of one kind of file: each is taken, kept or recorded as a conflict."""
        for key in {**sides.spec, **sides.files}:
            ours, theirs = sides.spec.get(key), sides.files.get(key)
            if is_same(ours, theirs) or is_same(sides.echo.get(key), theirs):
                continue
            # For each base: whether the spec still has its value, and whether the files do.
            stayed = {(base.has(key, ours), base.has(key, theirs)) for base in sides.bases}
            if key[0] == "socs" and key[2:] == (REPEATS,):
                # They mean something only beside the same rows, and are not worth a conflict.
                rows = (*key[:2], "rows")
                is_news = rows in self.taken or not all(theirs_stayed for _, theirs_stayed in stayed)
                if is_news and is_same(self.facts.get(rows), sides.files.get(rows)):
                    self._take(kind, key, theirs)
            elif stayed == {(False, True)}:
                self._own[key] = kind
            elif stayed == {(True, False)} or self.prefers_files:
                self._take(kind, key, theirs)
            else:
                self.conflicts[Conflict(key, stayed == {(False, False)})] = kind

    def finish(self) -> None:
        """Drops the facts of ports, attrs and SoCs that are gone. One that the other side changed is a conflict."""
        unsettled = {conflict.key for conflict in self.conflicts}
        for key in [key for key in self.facts if not _has_owner(key, self.facts)]:
            del self.facts[key]
            kind = self.taken.pop(key, None) or self._own.get(key)
            is_reported = any(owner in unsettled for owner, _ in _owners(key))
            if kind and not is_reported and not self.prefers_files:
                self.conflicts[Conflict(key, True)] = kind

    def _take(self, kind: str, key: Key, value: object) -> None:
        self.taken[key] = kind
        if value is None:
            self.facts.pop(key, None)
        else:
            self.facts[key] = value


def _owners(key: Key) -> Iterator[tuple[Key, str | None]]:
    """The facts without which this one means nothing: its SoC, and the list that must name its port or attr."""
    if key[0] == "socs" and len(key) > 2:
        yield key[:2], None
        key = key[2:]
    if key[0] in NAMED and len(key) > 1:
        yield key[:1], key[1]


def _has_owner(key: Key, facts: Facts) -> bool:
    return all(owner in facts and (name is None or name in facts[owner]) for owner, name in _owners(key))
