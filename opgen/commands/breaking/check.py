"""Pairs each operator with its earlier version, and gathers the findings."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from operator import attrgetter

from opgen.commands.breaking import lints
from opgen.commands.breaking.compare import breaking_changes
from opgen.commands.breaking.history import Earlier, earlier_specs
from opgen.diagnostics import Finding, Position, Related
from opgen.spec.document import read_document
from opgen.spec.loader import Loaded, load_spec
from opgen.spec.model import Operator
from opgen.spec.schema import SPEC_SCHEMA
from opgen.workspace.catalogue import all_lint_rules
from opgen.workspace.discovery import Project
from opgen.workspace.progress import track

# The folder identifies an operator, but one that has only moved is still the same to graphs and callers.
_IDENTITIES: tuple[Callable[[Operator], Hashable], ...] = (
    attrgetter("folder", "op"),
    attrgetter("op"),
    attrgetter("folder"),
)


def breaking(projects: Sequence[Project], against: str) -> list[Finding]:
    return [
        finding
        for project in projects
        for finding in _findings(project, earlier_specs(project, against, len(projects) == 1))
        if finding.rule not in project.settings.ignore
    ]


def _findings(project: Project, earlier: Sequence[Earlier]) -> Iterator[Finding]:
    if project.folders and project.specs and not earlier:
        message = "the earlier version has no specs in this place, so nothing was compared"
        hint = "if they have moved, check that version out elsewhere, and give its folder to --against"
        yield lints.NOT_COMPARED.at(Position(str(project.specs[0].path)), message, hint)
    current = [(spec, spec.read()) for spec in project.specs]
    unchanged = {data for _, data in current} & {old.data for old in earlier if not _uses_others(old)}
    changed = [(spec, data) for spec, data in current if data not in unchanged]
    loaded = [spec.load(data) for spec, data in track(changed, len(changed), "Comparing")]
    yield from (finding for new in loaded if new.op is None for finding in new.findings)
    unpaired: list[tuple[Earlier, Operator]] = []
    # What was merged once is not judged again.
    lenient = frozenset(name for name, rule in all_lint_rules().items() if not rule.fatal)
    for old in earlier:
        if old.data not in unchanged:
            before = load_spec(old.data, old.label, lenient, old.read)
            if before.op:
                unpaired.append((old, before.op))
            elif old.searched:
                yield _not_compared(old, before)
    yield from _compare(unpaired, loaded)
    # A spec with errors may well be one of these.
    if all(new.op for new in loaded):
        yield from (_removed(op) for old, op in unpaired if old.searched)


def _uses_others(old: Earlier) -> bool:
    """Such a spec may have changed though its own text has not."""
    may_hold_key = b"uses" in old.data.lower().replace(b"\0", b"")
    return may_hold_key and "uses" in read_document(old.data, old.label, SPEC_SCHEMA, frozenset())[0]


def _compare(unpaired: list[tuple[Earlier, Operator]], loaded: Sequence[Loaded]) -> Iterator[Finding]:
    """Takes the operators that it pairs out of `unpaired`."""
    waiting = {index: new.op for index, new in enumerate(loaded) if new.op}
    for identity in _IDENTITIES:
        candidates = {identity(op): index for index, op in waiting.items()}
        remaining = []
        for old, op in unpaired:
            index = candidates.pop(identity(op), None)
            if index is None:
                remaining.append((old, op))
            else:
                yield from filter(loaded[index].keeps, breaking_changes(op, waiting.pop(index)))
        unpaired[:] = remaining


def _removed(op: Operator) -> Finding:
    message = f"the operator `{op.op}` in `{op.folder}` was removed, which breaks saved graphs and aclnn callers"
    return lints.REMOVED_OPERATOR.at(op.position, message, "keep its spec")


def _not_compared(old: Earlier, before: Loaded) -> Finding:
    cause = next(finding for finding in before.findings if finding.severity == "error")
    message = "the earlier version of this spec has errors, so it was not compared"
    related = [Related(cause.position, cause.message)]
    return lints.NOT_COMPARED.at(Position(old.label), message, "review its changes yourself", related)
