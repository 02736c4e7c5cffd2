"""What changes in a composed operator because a spec that it uses has changed, though its own text may not have."""

from collections.abc import Iterator

from opgen.commands.breaking import lints
from opgen.commands.breaking.support import was_here
from opgen.diagnostics import Finding, listing
from opgen.rules import tree
from opgen.spec.model import Operator
from opgen.spec.model.composition import OperatorCall


def callee_changes(old: Operator, new: Operator) -> Iterator[Finding]:
    """Calls are compared only while the graph has the same operators in the same order."""
    before, after = old.composition.calls, new.composition.calls
    if [call.callee.op for call in before] == [call.callee.op for call in after]:
        for was, now in zip(before, after, strict=True):
            yield from _attr_changes(new, was, now)


def _attr_changes(op: Operator, was: OperatorCall, now: OperatorCall) -> Iterator[Finding]:
    earlier = {attr.name: attr for attr in was.callee.attrs}
    for attr in now.callee.attrs:
        if attr.name not in earlier or attr.name not in now.attrs:
            continue
        old, given = earlier[attr.name], now.attrs[attr.name]
        if attr.when_absent != old.when_absent and given != was.attrs.get(attr.name):
            message = f"the default of `{attr.name}` of `{now.callee.op}` has changed, and so what `{op.op}` computes"
            hint = f"pass `{attr.name}={old.when_absent!r}` in this call"
            yield lints.CHANGED_DEFAULT.at(now.position, message, hint, was_here(old.position))
        if type(given) is tree.AttrRef and attr.choices:
            own = next(each.choices for each in op.attrs if each.name == given.name)
            lost = [each for each in old.choices or own if each not in attr.choices and (each in own or not own)]
            if lost or not (old.choices or own):
                message = f"attr `{given.name}` is passed to `{now.callee.op}`, which no longer accepts"
                message += f" {listing(map(repr, lost))}" if lost else " every value"
                hint = f"keep the `choices` of `{attr.name}` there"
                yield lints.DROPPED_CHOICE.at(now.position, message, hint, was_here(old.position))
