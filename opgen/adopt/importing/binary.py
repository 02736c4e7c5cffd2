"""One SoC's `binary` section, from its binary.json. Whether the section reproduces the file is proved afterwards."""

from collections import Counter
from collections.abc import Sequence
from typing import Literal

from opgen.adopt.importing.attrs import as_dtypes
from opgen.adopt.importing.entries import filled
from opgen.adopt.readers.records import BinaryEntry, BinaryFile, BinaryTensor
from opgen.cann.binary import DTYPE_MATCH_MODES, FORMAT_MATCH_MODES
from opgen.spec.model import Binary, BinaryPort, Operator, Port, Row, SocSpec
from opgen.spec.model.binary import as_keyed, default_filename, lookup_key
from opgen.spec.write import Document

_FORMAT_MATCH = {mode: name for name, mode in FORMAT_MATCH_MODES.items()}
_DTYPE_MATCH = {mode: name for name, mode in DTYPE_MATCH_MODES.items()}

Tensors = tuple[BinaryTensor | None, ...]


class Disagreement(Exception):
    """The file is at odds with the def. The text says how."""


def _tensors(entry: BinaryEntry, soc: SocSpec) -> Tensors:
    for side, tensors, ports in (("inputs", entry.inputs, soc.inputs), ("outputs", entry.outputs, soc.outputs)):
        if len(tensors) != len(ports):
            raise Disagreement(f"`{entry.bin_filename}` has {len(tensors)} {side}, and the def has {len(ports)}")
    return entry.inputs + entry.outputs


def _port_settings(tensors: Sequence[BinaryTensor | None]) -> Document:
    """How a port is matched, read from its tensor in the first binary: a spec has that once for all binaries."""
    first = next((tensor for tensor in tensors if tensor), None)
    if first is None:
        return {}
    return filled(
        format_match=_FORMAT_MATCH.get(first.format_match_mode or ""),
        dtype_match=_DTYPE_MATCH.get(first.dtype_match_mode or ""),
        shape=first.shape if first.shape != BinaryPort().shape else None,
    )


def _common(maps: Sequence[Document]) -> Document:
    """The keys that all maps have, and for which more than half have one value, with that value."""
    keys = [key for key in next(iter(maps), ()) if all(key in each for each in maps)]
    counts = {key: Counter(each[key] for each in maps).most_common(1)[0] for key in keys}
    return {key: value for key, (value, count) in counts.items() if 2 * count > len(maps)}


def _beyond(own: Document, common: Document) -> Document:
    return {key: value for key, value in own.items() if key not in common or common[key] != value}


def _matching_section(ports: Sequence[Port], settings: Sequence[Document]) -> Document:
    common = _common(settings)
    own = {port.name: _beyond(each, common) for port, each in zip(ports, settings, strict=True)}
    return common | filled(ports=filled(**own))


def _attr_values(entry: BinaryEntry, op: Operator) -> Document:
    types = {attr.name: attr.type for attr in op.attrs}
    values: Document = {}
    for attr in entry.attrs:
        if attr.value is not None and attr.name in types:
            named = as_dtypes(attr.value) if types[attr.name].endswith("dtype") else attr.value
            if named is None:
                raise Disagreement(f"`{entry.bin_filename}` has {attr.value} for `{attr.name}`, which is not a dtype")
            values[attr.name] = named
    return values


class _Rows:
    """Finds the row of each binary, and the fewest values that name it."""

    def __init__(self, op: Operator, soc: SocSpec) -> None:
        self._op = op
        self._rows = soc.rows
        self._ports = soc.ports
        self._by_absence: dict[tuple[bool, ...], tuple[dict[tuple[object, ...], Row], list[str]]] = {}

    def _index(self, absence: tuple[bool, ...]) -> tuple[dict[tuple[object, ...], Row], list[str]]:
        exact = [BinaryPort(absent=is_absent) for is_absent in absence]
        rows = {lookup_key(row, self._ports, exact): row for row in reversed(self._rows)}
        present = [port for port, is_absent in zip(self._ports, absence, strict=True) if not is_absent]
        used = {variable.name for port in present for variable in (port.dtype, port.format)}
        names = [variable.name for variable in self._op.variables if variable.name in used and not variable.fixed]
        for name in reversed(names):
            rest = [other for other in names if other != name]
            if len({tuple(row[other] for other in rest) for row in rows.values()}) == len(rows):
                names = rest
        return rows, names

    def find(self, filename: str, tensors: Tensors) -> tuple[Row, Document]:
        absence = tuple(tensor is None for tensor in tensors)
        if absence not in self._by_absence:
            self._by_absence[absence] = self._index(absence)
        rows, names = self._by_absence[absence]
        row = rows.get(tuple((tensor.dtype, tensor.format) for tensor in tensors if tensor))
        if row is None:
            raise Disagreement(f"`{filename}` is for a row that the def lacks")
        return row, {name: row[name] for name in names}


def _leaves_rows_out(soc: SocSpec, settings: list[BinaryPort], rows: Sequence[Row], whole: Sequence[Row]) -> bool:
    """Whether a row has no binary of its own, which is in order only if another differs just in optional inputs.

    `whole` are those of the binaries' `rows` that are built with all inputs.
    """
    ports = soc.ports
    loose = [
        BinaryPort(absent=True) if port.kind == "optional" else each for port, each in zip(ports, settings, strict=True)
    ]
    loosely_served = {lookup_key(row, ports, loose) for row in rows}
    for number, row in enumerate(soc.rows, 1):
        if lookup_key(row, ports, loose) not in loosely_served:
            raise Disagreement(f"row {number} of the def has no binary")
    served = {lookup_key(row, ports, settings) for row in whole}
    return any(lookup_key(row, ports, settings) not in served for row in soc.rows)


def _own_settings(entry: BinaryEntry, soc: SocSpec, attrs: Document) -> Document:
    absent = [port.name for port, tensor in zip(soc.inputs, entry.inputs, strict=True) if tensor is None]
    return filled(attrs=attrs, absent=absent, simplified_key=entry.simplified_key)


def binary_section(file: BinaryFile, op: Operator, soc: SocSpec, key_mode: int | Literal["none"]) -> Document:
    """The section that yields the file. `key_mode` comes from the SoC's ini. Raises Disagreement."""
    ports = soc.ports
    table = [_tensors(entry, soc) for entry in file.entries]
    if not table:
        raise Disagreement("it lists no binary")
    port_settings = [_port_settings(column) for column in zip(*table, strict=True)]
    keys_optional = Binary((), file.optional_input_mode, simplified_key_mode=key_mode).keys_optional_ports
    keys_optional |= any(entry.simplified_key for entry in file.entries)
    settings = as_keyed(ports, [BinaryPort(**each) for each in port_settings], keys_optional)
    attr_values = [_attr_values(entry, op) for entry in file.entries]
    common_attrs = _common(attr_values)

    finder = _Rows(op, soc)
    files: Document = {}
    rows: dict[str, Row] = {}
    for entry, tensors, attrs in zip(file.entries, table, attr_values, strict=True):
        name = entry.bin_filename or ""
        if name in files:
            raise Disagreement(f"two binaries are named `{name}`")
        rows[name], files[name] = finder.find(name, tensors)
        if own := _own_settings(entry, soc, _beyond(attrs, common_attrs)):
            files[name]["with"] = own

    whole = [row for name, row in rows.items() if "absent" not in files[name].get("with", {})]
    only_listed = _leaves_rows_out(soc, settings, list(rows.values()), whole)
    firsts = {lookup_key(row, ports, settings): row for row in reversed(soc.rows)}
    by_default = {default_filename(op.op, row, op.variables): row for row in firsts.values()}
    is_default = rows == by_default and not any("with" in entry for entry in files.values())
    return _matching_section(ports, port_settings) | filled(
        attrs=common_attrs,
        optional_input_mode=file.optional_input_mode,
        optional_output_mode=file.optional_output_mode,
        only_listed=only_listed,
        files=None if is_default else files,
        simplified_key_mode=key_mode,
    )
