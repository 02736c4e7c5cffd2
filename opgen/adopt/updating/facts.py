"""What an operator's def, prototype, binary.json and plugins say, as single facts that can be compared and merged.

A fact is a key and a value, such as `("attrs", "axis", "default")` and 1. Most have the path and the value that they
would have in a spec, and one that has its default is left out. No fact depends on how a spec is spelt: rows are columns
by port and not by variable, and each SoC has its settings whether it states or inherits them.
"""

import hashlib
from collections.abc import Collection, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict
from typing import Any, NamedTuple

from opgen.adopt.importing.attrs import shortest
from opgen.adopt.importing.result import PLUGINS
from opgen.cann.attrs import ATTR_TYPES
from opgen.cann.flags import FLAGS
from opgen.spec.model import Attr, BinaryRow, InitValue, Operator, Port, Row, SocSpec, Variable

Key = tuple[str, ...]
Facts = dict[Key, Any]

SIDES = ("inputs", "outputs")
NAMED = (*SIDES, "attrs")
FIRST_SOC = ("socs",)
"""The key of the first SoC's name. A def's ports, outside any SoC's config, have that SoC's rows."""
OWN_PORTS = ("opdef", "own_ports")
"""The key for a def whose ports outside the configs have other rows. Its value is a word, or those rows."""
REPEATS = "repeats"
"""The last part of the key under which a SoC's repeated rows are kept, as `repeats_in` gives them."""
_PORT_DEFAULTS = {"kind": "required", "value_depend_scope": "all", "unknown_shape_format": "same"}
SLOT_KEYS = ("dtype", "format", "unknown_shape_format", "bin_query_dtype", "bin_query_format")
BINARY_MODES = ("optional_input_mode", "optional_output_mode", "simplified_key_mode")


class Slot(NamedTuple):
    """A place where a port names a variable, such as the `dtype` of the input `x`."""

    side: str
    port: str
    key: str


Columns = Mapping[Slot, tuple[str, ...]]
"""One SoC's rows, as the values that each slot has in them."""


def slots_of(ports: Sequence[Port]) -> dict[Slot, Variable]:
    """The variable in each slot of the ports. An in-place output has its input's dtype and format, and no slot for
    them.
    """
    return {
        Slot(f"{port.side}s", port.name, key): variable
        for port in ports
        for key in SLOT_KEYS[2 if port.in_place else 0 :]
        if (variable := getattr(port, key)) and (key != "unknown_shape_format" or variable != port.format)
    }


def repeats_in(rows: Iterable[Hashable]) -> tuple[int, ...] | None:
    """Numbers the distinct rows, and lists each row by its number: a, b, a gives 0, 1, 0. None if none repeats."""
    numbers: dict[Hashable, int] = {}
    order = tuple(numbers.setdefault(row, len(numbers)) for row in rows)
    return order if len(order) > len(numbers) else None


def _columns(ports: Sequence[Port], rows: Sequence[Row]) -> Columns:
    """The rows as columns, with each row once."""
    rows = list({tuple(row.values()): row for row in rows}.values())
    columns = {slot: tuple(row[variable.name] for row in rows) for slot, variable in sorted(slots_of(ports).items())}
    return {
        slot: column
        for slot, column in columns.items()
        if slot.key != "unknown_shape_format" or column != columns.get(slot._replace(key="format"))
    }


def _init_value(init: InitValue | tuple[InitValue, ...] | None) -> object:
    if isinstance(init, tuple):
        return list(map(_init_value, init))
    return init and ({"dtype": init.dtype, "value": init.value} if init.dtype else init.value)


def _settings(port: Port) -> dict[str, object]:
    """The port's settings that a SoC can override."""
    settings = {
        "kind": port.kind,
        "unknown_shape_format": list(port.unknown_shape_list) or (port.unknown_shape_format and "same"),
        "contiguous": port.contiguous,
        "init_value": _init_value(port.init_value),
        "value_depend": port.declared_value_depend,
        "value_depend_scope": port.value_depend_scope,
        "scalar": port.scalar,
        "scalar_to": port.scalar_to,
    }
    return {key: "unset" if value is None else value for key, value in settings.items()}


def _port_facts(port: Port) -> Iterator[tuple[str, object]]:
    yield from ((key, value) for key, value in _settings(port).items() if value != _PORT_DEFAULTS.get(key, "unset"))
    if follow := port.follow:
        yield "follow", follow.port if follow.aspect == "all" else asdict(follow)
    yield "since", port.since or None
    yield "shape", "unknown" if port.depends_on_compute else None


def _attr_facts(attr: Attr) -> Iterator[tuple[str, object]]:
    yield "type", attr.type
    yield "default", None if attr.default is None else shortest(attr.default)
    yield "required", None if attr.required == (attr.default is None) else attr.required
    yield "since", attr.since or None


def _soc_facts(op: Operator, soc: SocSpec) -> Iterator[tuple[Key, object]]:
    yield (), True
    yield ("rows",), _columns(soc.ports, soc.rows)
    yield (REPEATS,), repeats_in(tuple(row.values()) for row in soc.rows)
    for name, flag in FLAGS.items():
        if (value := soc.config.flags.get(name, "unset")) != flag.default:
            yield ("config", name), value
    yield from ((("config", "extend", key), text) for key, text in soc.config.extend.items())
    for port in op.ports:
        own, inherited = _settings(soc.own(port)), _settings(port)
        yield from (((f"{port.side}s", port.name, key), own[key]) for key in own if own[key] != inherited[key])


def _def_attrs(op: Operator) -> list[Attr]:
    return [attr for attr in op.public_attrs if ATTR_TYPES[attr.type].opdef]


def _def_facts(op: Operator) -> Iterator[tuple[Key, object]]:
    for side, named in (("inputs", op.inputs), ("outputs", op.outputs), ("attrs", _def_attrs(op))):
        yield (side,), tuple(each.name for each in named)
    for port in op.ports:
        yield from (((f"{port.side}s", port.name, key), value) for key, value in _port_facts(port))
    for attr in _def_attrs(op):
        yield from ((("attrs", attr.name, key), value) for key, value in _attr_facts(attr))
    yield (FIRST_SOC, op.socs[0].name) if op.socs else (("rows",), _columns(op.ports, op.rows))
    for soc in op.socs:
        yield from ((("socs", soc.name, *key), value) for key, value in _soc_facts(op, soc))
    extras = vars(op.opdef) | {"callbacks": None}
    if isinstance(own_rows := op.opdef.own_ports, tuple):
        extras["own_ports"] = _columns(op.ports, own_rows)
    yield from ((("opdef", key), value or None) for key, value in extras.items())


def _proto_facts(op: Operator) -> Iterator[tuple[Key, object]]:
    yield ("summary",), op.summary or None
    yield ("description",), op.description or None
    yield from (((f"{port.side}s", port.name, "doc"), port.doc or None) for port in op.ports)
    yield from ((("attrs", attr.name, "doc"), attr.doc or None) for attr in _def_attrs(op))
    for slot, variable in slots_of(op.ports).items():
        if slot.key == "dtype":
            yield tuple(slot), tuple(sorted(variable.values))
            yield (slot.side, slot.port, "symbol"), variable.name if variable.name in op.proto.symbols else None
    yield ("proto", "promote"), dict(op.proto.promote) or None
    yield ("proto", "guard"), op.proto.guard or None


def _binary(soc: SocSpec, binary: BinaryRow) -> object:
    tensors = [
        None if each.absent else (port.dtype_in(binary.row), port.format_in(binary.row), *asdict(each).values())
        for port, each in zip(soc.ports, binary.ports, strict=True)
    ]
    return tensors, sorted(binary.attrs.items()), binary.simplified_key


def _binary_facts(soc: SocSpec) -> Iterator[tuple[Key, object]]:
    section = ("socs", soc.name, "binary")
    yield from (((*section, mode), getattr(soc.binary, mode) or None) for mode in BINARY_MODES)
    yield from (((*section, "files", each.filename), _binary(soc, each)) for each in soc.binary.rows)


def facts_of(op: Operator) -> dict[str, Facts]:
    """The operator's facts, by the kind of file that states them. What both def and prototype state is the def's."""
    frameworks = {kind: getattr(op.frameworks, key) for kind, key in PLUGINS.items()}
    kinds = {
        "def": _def_facts(op),
        "proto": _proto_facts(op),
        **{f"binary/{soc.name}": _binary_facts(soc) for soc in op.socs},
        **{kind: [(("frameworks", PLUGINS[kind]), origins or None)] for kind, origins in frameworks.items()},
    }
    return {kind: {key: value for key, value in facts if value is not None} for kind, facts in kinds.items()}


def all_facts_of(op: Operator) -> Facts:
    return {key: value for facts in facts_of(op).values() for key, value in facts.items()}


def socs_in(facts: Facts) -> list[str]:
    return [key[1] for key in facts if key[0] == "socs" and len(key) == 2]


def is_same(one: object, other: object) -> bool:
    """Unlike `==`, it tells 0 from false, and takes one NaN for another."""
    return repr(one) == repr(other)


def _hashed(value: object) -> str:
    return hashlib.sha256(ascii(value).encode()).hexdigest()[:8]


def fingerprint(facts: Facts) -> str:
    """Enough to tell later whether any one fact is still the same: short digests of each key and of its value."""
    return " ".join(sorted(_hashed(key) + _hashed(value) for key, value in facts.items()))


def base_of(op: Operator, kinds: Collection[str]) -> dict[str, str]:
    """The fingerprints of the files of those kinds that the spec yields. A prototype states ports and attrs too."""
    stated = {*kinds, "def"} if "proto" in kinds else kinds
    return {kind: fingerprint(facts) for kind, facts in facts_of(op).items() if kind in stated}


class Base:
    """What a file said when the spec and it last agreed, as far as its fingerprint tells."""

    def __init__(self, text: str) -> None:
        self._values = {word[:8]: word[8:] for word in text.split()}

    def has(self, key: Key, value: object) -> bool:
        """Whether the fact had that value. None asks whether it was left out."""
        return self._values.get(_hashed(key)) == (None if value is None else _hashed(value))

    def translated(self, sides: Iterable[tuple[Facts, Facts]]) -> "Base":
        """The base as it would be if the ports and attrs had had their new names.

        Digests cannot be renamed, so each of the `sides` gives the same facts twice, in one order: under the old names
        and under the new. A fact of the base moves to its new key, and takes its new value if it has the side's old
        one.
        """
        base = Base("")
        base._values = dict(self._values)
        for before, after in sides:
            for (key, value), (new_key, new_value) in zip(before.items(), after.items(), strict=True):
                if digest := self._values.get(_hashed(key)):
                    other = base._values.get(_hashed(new_key), digest)
                    base._values[_hashed(new_key)] = _hashed(new_value) if digest == _hashed(value) else other
        return base
