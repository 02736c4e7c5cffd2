"""The first step of an update: the spec takes the files' new names for its ports and attrs, so that facts line up."""

from opgen.adopt.updating.facts import NAMED, Base, Facts, facts_of
from opgen.adopt.updating.reading import Reading
from opgen.adopt.updating.recovered import rules_in
from opgen.adopt.updating.renames import renames
from opgen.adopt.updating.reporting import breakage
from opgen.spec.edit import SpecText
from opgen.spec.loader import load_spec
from opgen.spec.model import Operator
from opgen.workspace.discovery import SpecFile
from opgen.workspace.errors import BadInput


def _all_facts(op: Operator, data: bytes) -> Facts:
    """Of all kinds, with the rules that the base knows."""
    stated = {key: value for facts in facts_of(op).values() for key, value in facts.items()}
    return stated | rules_in(SpecText(data).document())


class Naming:
    """`data` and `op` are the spec's, with the new names. Until `follow` has found any, those are the old ones."""

    def __init__(self, spec: SpecFile, data: bytes, op: Operator) -> None:
        self._spec, self.data, self.op = spec, data, op
        self.changes: list[str] = []
        self._sides: list[tuple[Facts, Facts]] = []

    def follow(self, files: Reading, bases: list[Base], force: bool) -> None:
        """`bases` are the def's. Only a list that the spec has left as it was takes new names. Raises BadInput."""
        text, ours, theirs = SpecText(self.data), facts_of(self.op)["def"], files.facts["def"]
        found = list(renames(ours, theirs, (self.op, text.document()), (files.op, files.text.document())))
        is_ours = {
            section: not (bases and all(base.has((section,), ours[section,]) for base in bases)) for section in NAMED
        }
        held = {old for section, old, _ in found if is_ours[section] and not force}
        names = {old: new for _, old, new in found if old not in held}
        if not names:
            return
        data = text.renaming(self.op, names)
        loaded = self._spec.load(data)
        if loaded.op is None:
            raise BadInput(breakage(each, self.data, data) for each in loaded.findings if each.severity == "error")
        self._sides.append((_all_facts(self.op, self.data), _all_facts(loaded.op, data)))
        former = files.text.renaming(files.op, {new: old for old, new in names.items()})
        if former_op := load_spec(former, "").op:
            self._sides.append((_all_facts(former_op, former), _all_facts(files.op, files.imported.text.encode())))
        self.data, self.op = data, loaded.op
        self.changes = [
            f"the name `{new}` for the {section[:-1]} `{old}`" for section, old, new in found if old in names
        ]

    def translated(self, base: Base) -> Base:
        return base.translated(self._sides)
