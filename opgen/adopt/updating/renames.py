"""Finds the ports and attrs that the files have renamed.

CANN matches both by position. So one that has the same place and kind under a new name is the same one.
"""

from collections.abc import Iterator

from opgen.adopt.updating.facts import NAMED, Facts
from opgen.cann.attrs import ATTR_TYPES
from opgen.cann.dtypes import find_dtype
from opgen.cann.formats import find_format
from opgen.spec.model import Operator
from opgen.spec.write import Document


def _kind(facts: Facts, section: str, name: str) -> str:
    """A def declares a dtype as an integer."""
    if section == "attrs":
        return str(ATTR_TYPES[facts[section, name, "type"]].opdef)
    return str(facts.get((section, name, "kind")))


def _names(op: Operator, document: Document) -> tuple[set[str], set[str]]:
    """Those of the ports and attrs, and those of all else that rules and rows can name."""
    others = {name for section in ("types", "formats", "let") for name in document.get(section) or ()}
    return {port.name for port in op.ports} | {attr.name for attr in op.attrs}, others


def _places(facts: Facts, name: str) -> list[tuple[str, int]]:
    """An in-place output shares its name with an input."""
    return [(section, facts[section,].index(name)) for section in NAMED if name in facts[section,]]


def renames(
    ours: Facts, theirs: Facts, spec: tuple[Operator, Document], files: tuple[Operator, Document]
) -> Iterator[tuple[str, str, str]]:
    """Each with its section, the spec's name and the files'. A name that means something else too is never one."""
    (our_names, our_others), (their_names, their_others) = _names(*spec), _names(*files)
    for section in NAMED:
        for old, new in zip(ours[section,], theirs[section,], strict=False):
            is_free = old not in their_names and new not in our_names and _places(ours, old) == _places(theirs, new)
            is_plain = not any(
                name in our_others | their_others or find_dtype(name) or find_format(name) for name in (old, new)
            )
            kinds = ((_kind(ours, each, old), _kind(theirs, each, new)) for each, _ in _places(ours, old))
            if is_free and is_plain and all(one == other for one, other in kinds):
                yield section, old, new
