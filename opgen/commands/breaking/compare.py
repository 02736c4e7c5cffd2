"""The differences between two versions of one operator that break those who used the earlier one.

Ports and attrs follow GE's `ir_definitions_recover.cc`: what a saved node has must be a prefix of what the prototype
has, by name and kind, and an attr that the node lacks takes the installed default.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from opgen.cann.floats import to_float32
from opgen.commands.breaking import lints
from opgen.commands.breaking.composition import callee_changes
from opgen.commands.breaking.frameworks import framework_changes
from opgen.commands.breaking.support import support_changes, was_here
from opgen.diagnostics import Finding, LintRule, Position, Related, listing
from opgen.spec.model import Attr, AttrValue, Operator, Port

_BY_POSITION = "saved graphs, aclnn callers and installed binaries"


@dataclass(frozen=True)
class _Side:
    noun: str
    removed: LintRule
    renamed: LintRule
    moved: LintRule


_INPUTS = _Side("input", lints.REMOVED_PORT, lints.RENAMED_PORT, lints.MOVED_PORT)
_OUTPUTS = _Side("output", lints.REMOVED_PORT, lints.RENAMED_PORT, lints.MOVED_PORT)
_ATTRS = _Side("attr", lints.REMOVED_ATTR, lints.RENAMED_ATTR, lints.MOVED_ATTR)


def breaking_changes(old: Operator, new: Operator) -> Iterator[Finding]:
    if old.op != new.op:
        message = f"the op type `{old.op}` became `{new.op}`, which breaks saved graphs and aclnn callers"
        hint = f"keep `{old.op}`, and give `{new.op}` a spec of its own"
        yield lints.REMOVED_OPERATOR.at(new.position, message, hint, was_here(old.position))
    yield from _list_changes(_INPUTS, old.inputs, new.inputs, new.position)
    yield from _list_changes(_OUTPUTS, old.outputs, new.outputs, new.position)
    yield from _list_changes(_ATTRS, _still_public(old, new), new.public_attrs, new.position)
    yield from _private_changes(old, new)
    yield from support_changes(old, new)
    yield from framework_changes(old, new)
    yield from callee_changes(old, new)


def _still_public(old: Operator, new: Operator) -> list[Attr]:
    hidden = {attr.name for attr in new.attrs if attr.private}
    return [attr for attr in old.public_attrs if attr.name not in hidden]


def _private_changes(old: Operator, new: Operator) -> Iterator[Finding]:
    """GE finds a private attr on a node by its name. Only code that ships with it reads it by position."""
    after = {attr.name: attr for attr in new.attrs}
    for attr in old.attrs:
        now, before = after.get(attr.name), was_here(attr.position)
        if attr.private and now:
            # One that has become required is reported as a new attr of the prototype.
            yield from () if now.required else _attr_changes(attr, now)
        elif attr.private:
            message = f"private attr `{attr.name}` was removed, so saved graphs that set it are run as if they did not"
            yield lints.REMOVED_ATTR.at(new.position, message, "keep it, even if it is unused", before)
        elif now and now.private:
            message = f"attr `{attr.name}` has become private, which breaks {_BY_POSITION}"
            yield lints.REMOVED_ATTR.at(now.position, message, "remove `private`", before)


def _list_changes(
    side: _Side, old: Sequence[Port | Attr], new: Sequence[Port | Attr], operator: Position
) -> Iterator[Finding]:
    """Each cause is reported once, and not again for every entry that it shifts."""
    before, after = {entry.name: entry for entry in old}, {entry.name: entry for entry in new}
    added = {entry.index: entry for entry in new if entry.name not in before}
    for entry in old:
        if entry.name in after:
            yield from _entry_changes(side, entry, after[entry.name])
        elif successor := added.pop(entry.index, None):
            message = f"{side.noun} `{entry.name}` was renamed to `{successor.name}`, which breaks saved graphs"
            yield side.renamed.at(successor.position, message, "keep the old name", was_here(entry.position))
        else:
            message = f"{side.noun} `{entry.name}` was removed, which breaks {_BY_POSITION}"
            yield side.removed.at(operator, message, "keep it, even if it is unused", was_here(entry.position))
    kept = [entry for entry in new if entry.name in before]
    yield from _reordering(side, [entry for entry in old if entry.name in after], kept)
    for entry in added.values():
        if follower := next((other for other in kept if other.index > entry.index), None):
            message = f"the new {side.noun} `{entry.name}` stands before `{follower.name}`, which breaks {_BY_POSITION}"
            yield side.moved.at(entry.position, message, f"add new {side.noun}s at the end")
        yield from _addition(side, entry)


def _reordering(side: _Side, old: Sequence[Port | Attr], new: Sequence[Port | Attr]) -> Iterator[Finding]:
    for earlier, later in zip(old, new, strict=True):
        if earlier.name != later.name:
            message = f"{side.noun} `{later.name}` now stands before `{earlier.name}`, which breaks {_BY_POSITION}"
            hint = f"restore the order: {listing(entry.name for entry in old)}"
            yield side.moved.at(later.position, message, hint, [Related(earlier.position, "this one came first")])
            return


def _addition(side: _Side, entry: Port | Attr) -> Iterator[Finding]:
    broken = "which breaks saved graphs and aclnn callers"
    if isinstance(entry, Attr):
        if entry.required:
            message = f"the new attr `{entry.name}` is required, {broken}"
            yield lints.ADDED_REQUIRED_ATTR.at(entry.position, message, "give it a default")
    elif entry.kind != "optional":
        message = f"the new {side.noun} `{entry.name}` is {entry.kind}, {broken}"
        yield lints.ADDED_REQUIRED_PORT.at(entry.position, message, "make it `kind: optional`")
    elif entry.is_output:
        message = f"with the new output `{entry.name}`, newly saved graphs no longer load on earlier installs"
        yield lints.ADDED_OPTIONAL_OUTPUT.at(entry.position, message, "upgrade the installs first")


def _entry_changes(side: _Side, old: Port | Attr, new: Port | Attr) -> Iterator[Finding]:
    if isinstance(old, Attr) and isinstance(new, Attr):
        yield from _attr_changes(old, new)
    elif isinstance(old, Port) and isinstance(new, Port):
        for change, broken in _port_changes(old, new):
            message = f"{side.noun} `{new.name}` {change}, which breaks {broken}"
            hint = "keep it as it was, and add another port or operator for the new form"
            yield lints.RETYPED_PORT.at(new.position, message, hint, was_here(old.position))


def _port_changes(old: Port, new: Port) -> Iterator[tuple[str, str]]:
    change = f"was {old.kind} and is now {new.kind}"
    if old.is_output and {old.kind, new.kind} == {"required", "optional"}:
        # To GE, both are required outputs.
        if new.kind == "required":
            yield change, "aclnn callers that leave it out"
    elif old.kind != new.kind:
        yield change, "saved graphs" if new.kind == "optional" and old.kind == "required" else _BY_POSITION
    if old.scalar != new.scalar:
        yield f"changed `scalar` from {old.scalar or 'unset'} to {new.scalar or 'unset'}", "aclnn callers"
    if bool(old.value_depend) != bool(new.value_depend):
        yield f"is {'now' if new.value_depend else 'no longer'} value-dependent", "aclnn callers"
    elif old.value_depend != "required" == new.value_depend:
        yield "must now be a constant", "saved graphs that compute it"


def _attr_changes(old: Attr, new: Attr) -> Iterator[Finding]:
    def finding(rule: LintRule, change: str, broken: str, hint: str) -> Finding:
        return rule.at(new.position, f"attr `{new.name}` {change}, which breaks {broken}", hint, was_here(old.position))

    users = "saved graphs" if old.private else "saved graphs and aclnn callers"
    if old.type != new.type:
        change = f"was {old.type} and is now {new.type}"
        yield finding(lints.RETYPED_ATTR, change, users, "append a new attr instead")
        return
    relying = "saved graphs that leave it out"
    if new.required and not old.required:
        yield finding(lints.ADDED_REQUIRED_ATTR, "has become required", relying, "keep its default")
    elif not old.required and _as_stored(old.when_absent) != _as_stored(new.when_absent):
        change = f"changed its default from {_spelt(old.when_absent)} to {_spelt(new.when_absent)}"
        yield finding(lints.CHANGED_DEFAULT, change, relying, "keep the default, and set the attr in new graphs")
    allowed = set(map(_as_stored, new.choices))
    dropped = [_spelt(choice) for choice in old.choices if _as_stored(choice) not in allowed]
    only_bools = "bool" in new.type and len(allowed) == 2
    if allowed and not only_bools and (dropped or not old.choices):
        change = f"no longer accepts {listing(dropped) or 'every value'}"
        yield finding(lints.DROPPED_CHOICE, change, users, "keep the earlier choices")


def _as_stored(value: "AttrValue | None") -> object:
    """Floats compare as the float32 that CANN keeps, and a NaN equals itself."""
    if isinstance(value, tuple):
        return tuple(map(_as_stored, value))
    return to_float32(value).hex() if isinstance(value, float) else value


def _spelt(value: "AttrValue | None") -> str:
    if isinstance(value, tuple):
        return f"`[{', '.join(_spelt(item).strip('`') for item in value)}]`"
    return f"`{str(value).lower() if isinstance(value, bool) else value}`"
