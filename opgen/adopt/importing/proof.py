"""Compares a hand-written file with what opgen would write in its place, read back by the same reader."""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import fields, is_dataclass, replace
from typing import Any

from opgen.adopt.importing.spelling import respelt
from opgen.adopt.readers.records import BinaryFile, Def, DefAttr, Proto
from opgen.diagnostics import listing

_GREPPED_SOC = re.compile(r'.AddConfig\([^\S\n]*"(\w+)"')


def _shown(value: object) -> str:
    if isinstance(value, frozenset):
        value = tuple(sorted(value))
    if isinstance(value, tuple):
        return f"[{listing(map(_shown, value), most=6)}]"
    return "none" if value is None else str(getattr(value, "name", value))


def _parts(old: Any, new: Any) -> list[tuple[str, Any, Any]]:
    """The pieces in which two values of one shape can be compared, each with a name."""
    if is_dataclass(old) and type(old) is type(new):
        names = [field.name for field in fields(old) if field.compare]
        return [(name.replace("_", " "), getattr(old, name), getattr(new, name)) for name in names]
    if isinstance(old, Mapping) and isinstance(new, Mapping):
        return [(f"`{key}`", old.get(key), new.get(key)) for key in {**old, **new}]
    if isinstance(old, tuple) and isinstance(new, tuple) and len(old) == len(new) and any(map(is_dataclass, old)):
        return [(f"`{_shown(one)}`", one, other) for one, other in zip(old, new, strict=True)]
    return []


def difference(old: Any, new: Any, where: tuple[str, ...] = ()) -> str | None:
    """The first way in which two records differ, in words."""
    if old == new:
        return None
    for name, one, other in _parts(old, new):
        if found := difference(one, other, (*where, name)):
            return found
    if isinstance(old, frozenset) and isinstance(new, frozenset):
        change = f"gain {listing(sorted(new - old))}" if new - old else f"lose {listing(sorted(old - new))}"
        return f"{' '.join(where[:-1])} would {change}"
    return f"{' '.join(where)}: {_shown(old)} would become {_shown(new)}"


def _as_stored(attr: DefAttr) -> DefAttr:
    """The library holds the type's zero where a def states no default."""
    return attr if attr.default else replace(attr, default=None)


def _flaw(definition: Def) -> str | None:
    """What CANN tolerates in a def, and a spec refuses."""
    for soc, entry in definition.socs.items():
        for port in entry.ports:
            if len(port.unknown_shape_formats) not in (0, len(port.formats)):
                return f"`UnknownShapeFormat` of `{port.name}` is not as long as its `Format`"
        rows = list(zip(*(column for port in entry.ports for column in (port.dtypes, port.formats)), strict=False))
        if len(set(rows)) < len(rows):
            return f"{soc} has a row twice"
    return None


def def_difference(old: Def, new: Def) -> str | None:
    old, new = (replace(each, attrs=tuple(map(_as_stored, each.attrs))) for each in (old, new))
    found = difference(old, new)
    if found and old.socs == new.socs and (old.inputs, old.outputs) != (new.inputs, new.outputs):
        return f"its own ports, which `op_build` reads, are not those of any SoC: {found}"
    return found and (_flaw(old) or found)


def proto_difference(old: Proto, new: Proto | None) -> str | None:
    if new is None:
        return "opgen cannot read back what it would write"
    if old.symbols and not new.symbols:
        return f"the def's rows do not keep to its dtype symbols ({listing(old.symbols)})"
    return difference(respelt(old), new)


def grep_difference(old_text: str, new_text: str) -> str | None:
    """The build takes an operator's SoCs from a grep of its def, which sees comments and misses what is computed."""
    old, new = (frozenset(_GREPPED_SOC.findall(text)) for text in (old_text, new_text))
    return difference(old, new, ("the SoCs that the build finds by searching for `AddConfig`", ""))


def binary_difference(old: BinaryFile, new: BinaryFile) -> str | None:
    """The order of the binaries does not count."""
    if found := difference(replace(old, entries=()), replace(new, entries=())):
        return found
    if Counter(old.entries) == Counter(new.entries):
        return None
    old_entries, new_entries = ({entry.bin_filename: entry for entry in each.entries} for each in (old, new))
    return difference(old_entries, new_entries) or "it lists a binary twice"
