"""Reads `uses`: the operators that a spec's values may call."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from pathlib import Path

from opgen.diagnostics import Finding, LintRule
from opgen.spec.compose import lints
from opgen.spec.model import Operator
from opgen.spec.model.composition import Used
from opgen.spec.nodes import YamlNode
from opgen.spec.report import Report

MAX_USES_DEPTH = 16
"""Specs below one another."""

LoadUsed = Callable[[str], Operator]
"""Loads a spec by its path from this one's folder, or raises Unusable."""


class Unusable(Exception):
    def __init__(self, rule: LintRule, message: str, hint: str) -> None:
        super().__init__(message)
        self.rule, self.message, self.hint = rule, message, hint

    @staticmethod
    def because_of(path: str, findings: Iterable[Finding]) -> "Unusable":
        """A fault further down is passed on as it is, so that the first spec names the cause."""
        first = next(finding for finding in findings if finding.severity == "error")
        for rule in (lints.CYCLIC_USES, lints.UNUSABLE_SPEC):
            if first.rule == rule.name:
                return Unusable(rule, first.message, first.hint)
        message = f"{path} has an error in line {first.line}: {first.message}"
        return Unusable(lints.UNUSABLE_SPEC, message, f"`opgen lint {path}` shows all its findings")


@dataclass
class Uses:
    entries: dict[str, YamlNode] = field(default_factory=dict)
    """By op type."""
    reached: dict[str, Used] = field(default_factory=dict)
    """Those, and all that they use."""
    is_whole: bool = True
    """False where an entry has a finding, so that a call of an unknown operator needs none."""


def read_uses(root: YamlNode, load: LoadUsed, report: Report) -> Uses:
    uses = Uses(is_whole=bool(root["uses"]) or "uses" not in root)
    for entry in root["uses"].each():
        try:
            if not entry.text.isprintable():
                raise Unusable(lints.UNUSABLE_SPEC, "the path holds a character that is not text", "remove it")
            op = load(entry.text.strip().replace("\\", "/"))
            reached = {op.op: Used(op, Path(op.position.path).parent.absolute()), **op.composition.uses}
            _check_one_spec_each(op, reached, uses.reached)
        except Unusable as error:
            report.add(error.rule, entry, error.message, error.hint)
            uses.is_whole = False
        else:
            uses.entries.setdefault(op.op, entry)
            uses.reached |= reached
    return uses


def _check_one_spec_each(op: Operator, new: dict[str, Used], known: dict[str, Used]) -> None:
    for used in (op, *(each.op for each in new.values())):
        other = known.get(used.op, new[used.op]).op
        if other is not used:
            message = f"both {other.position.path} and {used.position.path} describe `{used.op}`"
            raise Unusable(lints.UNUSABLE_SPEC, message, "use one spec for each op type")
