"""Makes one finding of those that have one cause. The others become its notes, so nothing is lost."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import PurePath

from opgen.diagnostics.finding import Finding, Related
from opgen.diagnostics.wording import listing

_LONG_ITEM = 40


def grouped(findings: Iterable[Finding]) -> list[Finding]:
    """Joins the findings of one operator that have the same `cause`.

    Findings without one are joined only where they have the same message, in different files of the same name.
    """
    groups: dict[tuple[object, ...], list[Finding]] = {}
    for finding in sorted(findings):
        # Each SoC has its own copy of a config file.
        same = finding.cause.summary if finding.cause else (finding.message, PurePath(finding.path).name)
        groups.setdefault((finding.rule, finding.severity, same), []).append(finding)
    result = []
    for group in groups.values():
        is_one = group[0].cause or len({finding.path for finding in group}) > 1
        result += [_joined(group)] if is_one else group
    return sorted(result)


def _joined(group: Sequence[Finding]) -> Finding:
    first, *others = group
    message = first.message
    items = list(dict.fromkeys(finding.cause.item for finding in group if finding.cause))
    if first.cause and len(items) > 1:
        message = f"{first.cause.summary} {listing(items, 2 if len(items[0]) > _LONG_ITEM else 12)}"
    if (files := len({finding.path for finding in group})) > 1:
        message += f" (in {files} files)"
    notes = [Related(each.position, "likewise" if each.message == first.message else each.message) for each in others]
    return replace(first, message=message, related=(*first.related, *notes))
