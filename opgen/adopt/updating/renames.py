"""Finds the ports and attrs that the files have renamed.

CANN matches both by position. So one that has the same place and kind under a new name is the same one.
"""

from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import NamedTuple

from opgen.adopt.updating.facts import NAMED, Facts, Slot
from opgen.cann.attrs import ATTR_TYPES
from opgen.cann.dtypes import find_dtype
from opgen.cann.formats import find_format
from opgen.spec.model import Operator, Variable
from opgen.spec.write import Document


class Rename(NamedTuple):
    section: str
    old: str
    new: str

    def __str__(self) -> str:
        return f"the name `{self.new}` for the {self.section[:-1]} `{self.old}`"


def _kind(facts: Facts, section: str, name: str) -> str:
    """A port's kind, or an attr's type as a def declares it: there, a dtype is an integer."""
    if section == "attrs":
        return str(ATTR_TYPES[facts[section, name, "type"]].opdef)
    return str(facts.get((section, name, "kind")))


def renames(ours: Facts, theirs: Facts) -> Iterator[Rename]:
    """The ports and attrs that have a new name in their place. A name that both sides have has only moved."""
    for section in NAMED:
        for old, new in zip(ours[section,], theirs[section,], strict=False):
            is_replaced = old not in theirs[section,] and new not in ours[section,]
            if is_replaced and _kind(ours, section, old) == _kind(theirs, section, new):
                yield Rename(section, old, new)


def under_new_names(slots: Mapping[Slot, Variable], ports: Sequence[Rename]) -> dict[Slot, Variable]:
    names = {(each.section, each.old): each.new for each in ports}
    return {slot._replace(port=names.get(slot[:2], slot.port)): variable for slot, variable in slots.items()}


class Names(NamedTuple):
    """What one side of the merge calls things."""

    facts: Facts
    ports_and_attrs: set[str]
    others: set[str]
    """Its variables and lets, which rules and rows name too."""

    @classmethod
    def of(cls, facts: Facts, op: Operator, document: Document) -> "Names":
        others = {name for section in ("types", "formats", "let") for name in document.get(section) or ()}
        return cls(facts, {port.name for port in op.ports} | {attr.name for attr in op.attrs}, others)

    def sections_with(self, name: str) -> list[str]:
        """Which of `inputs`, `outputs` and `attrs` have the name. An in-place output shares it with an input."""
        return [section for section in NAMED if name in self.facts[section,]]


def renames_throughout(ours: Names, theirs: Names, sections: Collection[str]) -> list[Rename]:
    """The renames in those sections that can be made by replacing the name wherever a spec has it.

    That rules out a name that is also a variable, a dtype or a format, and a port that becomes or stops being in place.
    """
    found = [each for each in renames(ours.facts, theirs.facts) if each.section in sections]

    def is_unambiguous(name: str) -> bool:
        return name not in ours.others | theirs.others and not find_dtype(name) and not find_format(name)

    def can_replace(old: str, new: str) -> bool:
        renamed_in = [each.section for each in found if (each.old, each.new) == (old, new)]
        # One port may take the name that another gives up, as when `x, y -> z` becomes `x1, x2 -> y`.
        is_new_free = new not in ours.ports_and_attrs or any(each.old == new for each in found)
        is_old_free = old not in theirs.ports_and_attrs or any(each.new == old for each in found)
        is_everywhere = ours.sections_with(old) == renamed_in == theirs.sections_with(new)
        return is_everywhere and is_new_free and is_old_free and is_unambiguous(old) and is_unambiguous(new)

    while (possible := [each for each in found if can_replace(each.old, each.new)]) != found:
        found = possible
    return found
