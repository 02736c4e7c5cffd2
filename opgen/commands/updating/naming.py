"""The first step of an update: the spec takes the files' new names for its ports and attrs, so that facts line up."""

from dataclasses import dataclass, field

from opgen.adopt.updating.facts import NAMED, Base, Facts, all_facts_of, facts_of
from opgen.adopt.updating.reading import Reading
from opgen.adopt.updating.recovered import rules_in
from opgen.adopt.updating.renames import Names, Rename, renames_throughout
from opgen.adopt.updating.reporting import breakage
from opgen.spec.edit import SpecText
from opgen.spec.loader import load_spec
from opgen.spec.model import Operator
from opgen.workspace.discovery import SpecFile
from opgen.workspace.errors import BadInput


@dataclass(frozen=True)
class RenamedSpec:
    data: bytes
    op: Operator
    renames: list[Rename] = field(default_factory=list)
    translations: list[tuple[Facts, Facts]] = field(default_factory=list)
    """For `Base.translated`, since the records know facts by the old names."""


def _facts_and_rules(op: Operator, data: bytes) -> Facts:
    return all_facts_of(op) | rules_in(SpecText(data).document())


def with_new_names(
    spec: SpecFile, data: bytes, op: Operator, files: Reading, def_bases: list[Base], force: bool
) -> RenamedSpec:
    """Without `force`, a list of inputs, outputs or attrs that the spec has changed too keeps its names.

    The merge then reports the conflict. Raises BadInput.
    """
    text, ours = SpecText(data), facts_of(op)["def"]

    def is_unchanged(section: str) -> bool:
        return bool(def_bases) and all(base.has((section,), ours[section,]) for base in def_bases)

    found = renames_throughout(
        Names.of(ours, op, text.document()),
        Names.of(files.facts["def"], files.op, files.text.document()),
        NAMED if force else list(filter(is_unchanged, NAMED)),
    )
    if not found:
        return RenamedSpec(data, op)
    renamed = text.renaming(op, {each.old: each.new for each in found})
    loaded = spec.load(renamed)
    if loaded.op is None:
        raise BadInput(breakage(each, data, renamed) for each in loaded.findings if each.severity == "error")
    translations = [(_facts_and_rules(op, data), _facts_and_rules(loaded.op, renamed))]
    # A fact that only the spec has changed matches the base as the files would state it under the old names.
    former = files.text.renaming(files.op, {each.new: each.old for each in found})
    if former_op := load_spec(former, "").op:
        theirs = _facts_and_rules(files.op, files.imported.text.encode())
        translations.append((_facts_and_rules(former_op, former), theirs))
    return RenamedSpec(renamed, loaded.op, found, translations)
