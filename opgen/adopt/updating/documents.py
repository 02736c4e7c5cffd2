"""Reads and changes a spec's document by path. A new key goes where a person would write it."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from opgen.adopt.updating.facts import Key, is_same
from opgen.spec.schema import SPEC_SCHEMA
from opgen.spec.write import Document

_FIRST_KEYS = ("type", "default", "dtype", "format", "kind")


class Unsayable(Exception):
    """The spec cannot take the change to a fact. The text says why."""

    def __init__(self, key: Key, reason: str) -> None:
        super().__init__(reason)
        self.key = key


def as_list(value: Any) -> list[Any]:
    """The value as a list. In a spec, a lone value stands for a list of one."""
    return [] if value is None else list(value) if isinstance(value, list | tuple) else [value]


def got(data: Any, path: Key) -> Any:
    """The value at that path, or None if there is none."""
    for key in path:
        data = data.get(key) if isinstance(data, dict) else None
    return data


def rearrange(entries: Document, order: Sequence[str]) -> None:
    """Gives the map just the keys of `order`, in that order. A new key has the value None."""
    arranged = {key: entries.get(key) for key in order}
    entries.clear()
    entries.update(arranged)


def _add(entries: Document, key: str) -> None:
    """Adds a key in its usual place.

    A top-level section goes where the schema lists it, and a key of a port or an attr where `import` would put it.
    """
    keys, sections = list(entries), list(SPEC_SCHEMA["properties"])
    if "op" in entries and key in sections:
        before = (place + 1 for place, each in enumerate(keys) if each in sections[: sections.index(key)])
        keys.insert(max(before, default=0), key)
    elif key in _FIRST_KEYS:
        keys.insert(sum(each in _FIRST_KEYS[: _FIRST_KEYS.index(key)] for each in keys), key)
    else:
        keys.insert(len(keys) - (keys[-1:] == ["doc"]), key)
    rearrange(entries, keys)


def put(entries: Document, path: Key, value: Any, kept: int = 0) -> None:
    """Sets the value at that path, creating maps on the way.

    None removes the entry, and with it each map that this leaves empty. The first `kept` maps of the path stay even
    then, as a port must when it loses its last key.
    """
    key, rest = path[0], path[1:]
    if rest:
        inner = entries.get(key) or {}
        if value is None and got(inner, rest) is None:
            return
        put(inner, rest, value, kept - 1)
        value = inner if inner or kept > 0 else None
    if value is None:
        entries.pop(key, None)
        return
    if key not in entries:
        _add(entries, key)
    entries[key] = value


def in_order_of(model: Any, data: Any) -> Any:
    """The data with its keys, at every depth, in the order of `model`. Keys that `model` lacks come last."""
    if not (isinstance(model, dict) and isinstance(data, dict)):
        return data
    return {key: in_order_of(model.get(key), data[key]) for key in (*model, *data) if key in data}


def rewrite_per_soc(document: Document, key: str, default: Any, rewritten: Callable[[str, Any], Any]) -> None:
    """Rewrites the `rows`, `config` or `binary` of every SoC. `rewritten` gets a SoC's name and its present value.

    A SoC without a value of its own inherits the top-level one. That stays if some SoC still inherits it unchanged, and
    otherwise becomes the commonest of their new values. A SoC that then differs from it gets its own.
    """
    socs: Mapping[str, Any] = document.get("socs") or {"": None}
    shared = document.get(key) or default
    own = {soc: settings[key] or default for soc, settings in socs.items() if key in (settings or {})}
    values = {soc: rewritten(soc, own.get(soc, shared)) for soc in socs}
    inherited = [value for soc, value in values.items() if soc not in own]
    texts = list(map(repr, inherited))
    if repr(shared) not in texts:
        shared = inherited[texts.index(max(texts, key=texts.count))] if inherited else default
        put(document, (key,), None if shared == default else shared)
    for soc, value in values.items():
        if soc and not is_same(value, own.get(soc, shared)):
            put(document, ("socs", soc, key), None if is_same(value, shared) else value, kept=2)
