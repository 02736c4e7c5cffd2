"""The changes to `frameworks` that break models which GE's parsers used to take."""

from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from opgen.commands.breaking import lints
from opgen.commands.breaking.support import was_here
from opgen.diagnostics import Finding, Position, listing
from opgen.spec.model import Operator
from opgen.spec.model.frameworks import Taken
from opgen.spec.onnx.mapping import as_stored, conversion, sources

_REFUSED = object()


class _Origin(NamedTuple):
    sources: dict[str, str]
    """The node's attr that gives each of ours, or that counts a dynamic port."""
    defaults: dict[str, object]
    """Each attr's value for a node that does not give it."""
    stated: Iterable[str]
    """The attrs in its `defaults`. The others follow the prototype, whose changes are reported elsewhere."""
    formats: Mapping[str, str]
    position: Position


def _defaults(op: Operator, taken: Iterable[Taken]) -> dict[str, object]:
    defaults: dict[str, object] = {attr.name: as_stored(attr.when_absent) for attr in op.public_attrs}
    for attr, _, required, default in taken:
        if required or default is not None:
            defaults[attr.name] = _REFUSED if required else as_stored(default)
    return defaults


def _origins(op: Operator) -> dict[tuple[str, int | None], _Origin]:
    """By the framework's operator, in words, and the opset."""
    found: dict[tuple[str, int | None], _Origin] = {}
    if tf := op.frameworks.tensorflow:
        read, defaults = tf.sources(op.public_attrs, op.ports), _defaults(op, tf.taken(op.public_attrs))
        for name in tf.ops:
            found[f"TensorFlow's `{name}`", None] = _Origin(read, defaults, tf.defaults, tf.formats, tf.position)
    for onnx in op.frameworks.onnx:
        read = {attr.name: source for attr, source in sources(op, onnx)}
        for opset in onnx.opsets:
            defaults = _defaults(op, conversion(op, onnx, opset).taken)
            found[f"`{onnx.op}` of `{onnx.domain}`", opset] = _Origin(read, defaults, onnx.defaults, {}, onnx.position)
    return found


def _remapped(origin: str, old: _Origin, new: _Origin, kept: set[str]) -> Iterator[tuple[str, str]]:
    """Each change in words, with the key that makes it."""
    for name, source in old.sources.items():
        if name in kept and new.sources.get(name) != source:
            yield f"`{name}` no longer comes from the attr `{source}` of {origin}", "attrs"
    for name in (*old.stated, *new.stated):
        before = old.defaults.get(name)
        if before not in (None, _REFUSED) and new.defaults.get(name, before) != before:
            yield f"`{name}` has another default for {origin}", "defaults"
    for name in {**old.formats, **new.formats}:
        if name in kept and old.formats.get(name) != new.formats.get(name):
            yield f"`{name}` gets another format from {origin}", "formats"


def framework_changes(old: Operator, new: Operator) -> Iterator[Finding]:
    before, after = _origins(old), _origins(new)
    kept = {attr.name for attr in new.public_attrs} | {port.name for port in new.ports}
    dropped: dict[tuple[str, Position], list[int | None]] = {}
    changed: dict[str, Finding] = {}
    for (origin, opset), earlier in before.items():
        if (origin, opset) not in after:
            dropped.setdefault((origin, earlier.position), []).append(opset)
            continue
        now = after[origin, opset]
        for change, key in _remapped(origin, earlier, now, kept):
            message, hint = f"{change}, which breaks models with it", f"keep the earlier entry of `{key}`"
            changed.setdefault(message, lints.REMAPPED_ATTR.at(now.position, message, hint, was_here(earlier.position)))
    for (origin, position), opsets in dropped.items():
        which = f" in opset {listing(opsets)}" if any(opsets) else ""
        place = next((now.position for (other, _), now in after.items() if other == origin), new.position)
        message = f"{origin} no longer becomes this operator{which}, which breaks models with it"
        yield lints.DROPPED_ORIGIN.at(place, message, "keep it in `frameworks`", was_here(position))
    yield from changed.values()
