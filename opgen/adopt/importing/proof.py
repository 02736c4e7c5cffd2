"""Compares a hand-written file with what opgen would write in its place, read back by the same reader."""

import re
from collections import Counter
from collections.abc import Mapping, Set
from dataclasses import fields, is_dataclass, replace
from typing import Any, TypeVar

from opgen.adopt.importing.spelling import respelt
from opgen.adopt.importing.table import regular_ports
from opgen.adopt.readers.records import BinaryFile, Def, DefAttr, DefSoc, Proto
from opgen.diagnostics import listing

Ported = TypeVar("Ported", Def, DefSoc)

_GREPPED_SOC = re.compile(r'.AddConfig\([^\S\n]*"(\w+)"')


def _shown(value: object) -> str:
    if isinstance(value, frozenset):
        value = tuple(sorted(value))
    if isinstance(value, tuple):
        return f"[{listing(map(_shown, value), most=6)}]"
    return "none" if value in (None, "") else str(getattr(value, "name", value))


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
    if None in (old, new) and is_dataclass(old or new):
        return f"{' '.join(where)} would be {'lost' if old else 'added'}"
    return f"{' '.join(where)}: {_shown(old)} would become {_shown(new)}"


def _as_stored(attr: DefAttr) -> DefAttr:
    """The library holds the type's zero where a def states no default."""
    return attr if attr.default else replace(attr, default=None)


def _regular(holder: Ported) -> Ported:
    ports = regular_ports(holder.inputs + holder.outputs)
    return replace(holder, inputs=ports[: len(holder.inputs)], outputs=ports[len(holder.inputs) :])


def _comparable(definition: Def) -> Def:
    """A row that is repeated adds nothing to what the operator accepts, and a spec has each row once."""
    socs = {soc: _regular(entry) for soc, entry in definition.socs.items()}
    return replace(_regular(definition), socs=socs, attrs=tuple(map(_as_stored, definition.attrs)))


def def_difference(old: Def, new: Def) -> str | None:
    old, new = _comparable(old), _comparable(new)
    found = difference(old, new)
    if found and old.socs == new.socs and (old.inputs, old.outputs) != (new.inputs, new.outputs):
        return f"its own ports, which `op_build` reads, are not those of any SoC: {found}"
    return found


def interface_difference(kept: Def, said: Def) -> str | None:
    """How a hand-written def's SoCs, ports, attrs or rows differ from its spec's. The order of rows is free."""

    def facts(definition: Def) -> list[str]:
        attrs = [
            f"{'required' if attr.required else 'optional'} {attr.type} attr {index}, `{attr.name}`"
            + (f" = {_shown(attr.default)}" if attr.default else "")
            for index, attr in enumerate(definition.attrs)
        ]
        ports = [
            f"{port.kind} {side} {index}, `{port.name}`"
            for entry in definition.socs.values()
            for side, own in (("input", entry.inputs), ("output", entry.outputs))
            for index, port in enumerate(own)
        ]
        rows = [
            f"row {_shown(row[::2])} in {_shown(row[1::2])} for {soc}"
            for soc, entry in definition.socs.items()
            for row in zip(*(column for port in entry.ports for column in (port.dtypes, port.formats)), strict=False)
        ]
        return [*(f"config for {soc}" for soc in definition.socs), *ports, *attrs, *rows]

    ours, theirs = dict.fromkeys(facts(kept)), dict.fromkeys(facts(said))
    lacking = (f"it has no {fact}" for fact in theirs if fact not in ours)
    return next(lacking, None) or next((f"the spec has no {fact}" for fact in ours if fact not in theirs), None)


def proto_difference(old: Proto, new: Proto | None) -> str | None:
    if new is None:
        return "opgen cannot read back what it would write"
    if old.symbols and not new.symbols:
        return f"the def's rows do not keep to its dtype symbols ({listing(old.symbols)})"
    return difference(respelt(old), new)


def grepped_socs(text: str) -> frozenset[str]:
    """The build takes an operator's SoCs from a grep of its def, which sees comments and misses what is computed."""
    return frozenset(_GREPPED_SOC.findall(text))


def grep_difference(old_text: str, new_text: str, with_binaries: Set[str] = frozenset()) -> str | None:
    """How regenerating would change the SoCs that the build finds by searching the def's text.

    Finding one of the SoCs `with_binaries` in addition is no difference: its binary.json asks for it already, and the
    build of ops-nn goes by that alone.
    """
    old, new = grepped_socs(old_text), grepped_socs(new_text)
    where = ("the SoCs that the build finds by searching for `AddConfig`", "")
    return difference(old, new - (with_binaries - old), where)


def binary_difference(old: BinaryFile, new: BinaryFile) -> str | None:
    """The order of the binaries does not count."""
    if found := difference(replace(old, entries=()), replace(new, entries=())):
        return found
    if Counter(old.entries) == Counter(new.entries):
        return None
    old_entries, new_entries = ({entry.bin_filename: entry for entry in each.entries} for each in (old, new))
    return difference(old_entries, new_entries) or "it lists a binary twice"
