"""The changes to `frameworks` that break models which GE's parsers used to take."""

from collections.abc import Iterator

from opgen.commands.breaking import lints
from opgen.commands.breaking.support import was_here
from opgen.diagnostics import Finding, Position, listing
from opgen.spec.model import Operator
from opgen.spec.onnx.mapping import sources

_Sources = dict[str, str]
"""The node's attr that gives each of ours, or that counts a dynamic port."""


def _origins(op: Operator) -> dict[tuple[str, int | None], tuple[_Sources, Position]]:
    """By the framework's operator, in words, and the opset."""
    found: dict[tuple[str, int | None], tuple[_Sources, Position]] = {}
    if tensorflow := op.frameworks.tensorflow:
        read = tensorflow.sources(op.public_attrs, op.ports)
        found |= {(f"TensorFlow's `{name}`", None): (read, tensorflow.position) for name in tensorflow.ops}
    for origin in op.frameworks.onnx:
        read = {attr.name: source for attr, source in sources(op, origin)}
        found |= {(f"`{origin.op}` of `{origin.domain}`", opset): (read, origin.position) for opset in origin.opsets}
    return found


def framework_changes(old: Operator, new: Operator) -> Iterator[Finding]:
    before, after = _origins(old), _origins(new)
    kept = {attr.name for attr in new.public_attrs} | {port.name for port in new.ports}
    dropped: dict[tuple[str, Position], list[int | None]] = {}
    changed: dict[str, Finding] = {}
    for (origin, opset), (read, position) in before.items():
        if (origin, opset) not in after:
            dropped.setdefault((origin, position), []).append(opset)
            continue
        now, place = after[origin, opset]
        for name in (name for name in read if name in kept and now.get(name) != read[name]):
            message = f"`{name}` no longer comes from the attr `{read[name]}` of {origin}, which breaks models with it"
            hint = "keep the earlier entry of `attrs`"
            changed.setdefault(message, lints.REMAPPED_ATTR.at(place, message, hint, was_here(position)))
    for (origin, position), opsets in dropped.items():
        which = f" in opset {listing(opsets)}" if any(opsets) else ""
        place = next((place for (other, _), (_, place) in after.items() if other == origin), new.position)
        message = f"{origin} no longer becomes this operator{which}, which breaks models with it"
        yield lints.DROPPED_ORIGIN.at(place, message, "keep it in `frameworks`", was_here(position))
    yield from changed.values()
