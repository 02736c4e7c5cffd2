"""Pairs the ports or attrs of the def with those of another file, and reports the ones that do not pair up."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from difflib import SequenceMatcher

from opgen.adopt.audit import lints
from opgen.diagnostics import Finding, Position, Related, listing


@dataclass(frozen=True)
class Listing:
    """One file's inputs, outputs or attrs."""

    label: str
    """How messages name the file."""
    names: Sequence[str]
    locate: Callable[[int], Position]
    """Gives the position of the name at an index."""
    whole: Callable[[], Position]
    """Gives the position of the list, for a name that it lacks."""


@dataclass
class Pairing:
    pairs: list[tuple[int, int]] = field(default_factory=list)
    """Indices into the def's list and the other's."""
    mismatches: list[Finding] = field(default_factory=list)
    renames: list[Finding] = field(default_factory=list)
    renamed: list[tuple[int, int]] = field(default_factory=list)
    """The pair of each finding in `renames`."""


def pair_up(role: str, ours: Listing, theirs: Listing) -> Pairing:
    """`role` is `input`, `output` or `attr`. Findings point into `theirs`, and relate to `ours`."""
    pairing = Pairing()
    rule = lints.ATTR_MISMATCH if role == "attr" else lints.PORT_MISMATCH
    plural = "attrs" if role == "attr" else "ports"
    index_of = {name: index for index, name in enumerate(theirs.names)}
    shared = [(index, index_of[name]) for index, name in enumerate(ours.names) if name in index_of]
    pairing.renamed = _renamed(ours.names, theirs.names)
    pairing.pairs = sorted(shared + pairing.renamed)

    for mine, other in pairing.renamed:
        rename = lints.ATTR_NAME_MISMATCH if role == "attr" else lints.PORT_NAME_MISMATCH
        message = f"{role} `{ours.names[mine]}` of {ours.label} is `{theirs.names[other]}` in {theirs.label}"
        related = [Related(ours.locate(mine), f"{ours.label} has `{ours.names[mine]}`")]
        finding = rename.at(theirs.locate(other), message, "use one name in both", related)
        summary = f"{plural} of {ours.label} have other names in {theirs.label}:"
        pairing.renames.append(finding.among(summary, f"`{ours.names[mine]}` is `{theirs.names[other]}`"))

    hint = f"give both the same {role}s, in the same order"
    has = f"{ours.label} has {listing(ours.names) or f'no {role}s'}"
    lacking = sorted(set(range(len(ours.names))) - {mine for mine, _ in pairing.pairs})
    if lacking:
        message = f"{theirs.label} lacks {_named(role, ours.names, lacking)} of {ours.label}"
        pairing.mismatches.append(rule.at(theirs.whole(), message, hint, [Related(ours.locate(lacking[0]), has)]))
    surplus = sorted(set(range(len(theirs.names))) - {other for _, other in pairing.pairs})
    if surplus:
        message = f"{ours.label} lacks {_named(role, theirs.names, surplus)} of {theirs.label}"
        pairing.mismatches.append(rule.at(theirs.locate(surplus[0]), message, hint, [Related(ours.whole(), has)]))
    for (mine, other), (next_mine, next_other) in zip(pairing.pairs, pairing.pairs[1:], strict=False):
        if next_other < other:
            first, second = ours.names[mine], ours.names[next_mine]
            message = f"{role} `{first}` comes before `{second}` in {ours.label}, and after it in {theirs.label}"
            pairing.mismatches.append(rule.at(theirs.locate(other), message, hint, [Related(ours.locate(mine), has)]))
            break
    summary = f"{ours.label} and {theirs.label} differ in their {plural}:"
    pairing.mismatches = [finding.among(summary, finding.message) for finding in pairing.mismatches]
    return pairing


def _renamed(ours: Sequence[str], theirs: Sequence[str]) -> list[tuple[int, int]]:
    """Names that only one side has, standing in the same place."""
    if len(ours) == len(theirs):
        candidates = [(index, index) for index in range(len(ours))]
    else:
        candidates = [
            pair
            for kind, start, end, other_start, other_end in SequenceMatcher(None, ours, theirs).get_opcodes()
            if kind == "replace" and end - start == other_end - other_start
            for pair in zip(range(start, end), range(other_start, other_end), strict=True)
        ]
    return [(mine, other) for mine, other in candidates if ours[mine] not in theirs and theirs[other] not in ours]


def _named(role: str, names: Sequence[str], indices: list[int]) -> str:
    return f"{role}{'s' if len(indices) > 1 else ''} {listing(f'`{names[index]}`' for index in indices)}"
