"""Reads `binary`: the listed files, and then a binary for each row that none of them serves."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import count
from typing import Any

from opgen.diagnostics import listing
from opgen.spec import lints
from opgen.spec.model import Binary, BinaryPort, BinaryRow, Port, Row
from opgen.spec.model.binary import default_filename, lookup_key
from opgen.spec.nodes import Node
from opgen.spec.read.declared import Declared
from opgen.spec.read.names import read_dtype, read_format, report_unknown
from opgen.spec.read.rows import describe

_FILENAME = re.compile(r"\w[\w.-]{0,199}", re.ASCII)


def _port_settings(port: Port, section: Node) -> BinaryPort:
    settings: dict[str, Any] = {}
    for node in (section, section["ports"][port.name]):
        settings |= {key: node.get(key) for key in ("format_match", "dtype_match") if node[key]}
        if node["shape"]:
            settings["shape"] = tuple(dim.value for dim in node["shape"].each())
    return BinaryPort(**settings)


class _Reader:
    def __init__(self, section: Node, rows: Sequence[Row], declared: Declared) -> None:
        self._rows = rows
        self._declared = declared
        self._report = declared.report
        self._ports = declared.inputs + declared.outputs
        self._variables = {variable.name: variable for variable in declared.rows.variables}
        self._indexes: dict[tuple[str, ...], dict[tuple[str, ...], list[Row]]] = {}
        names = [port.name for port in self._ports]
        for name, node in section["ports"].items():
            if name not in names:
                report_unknown(name, node.label, "a port", names, self._report)
        self._plain = BinaryRow(
            row={},
            filename="",
            inputs=tuple(_port_settings(port, section) for port in declared.inputs),
            outputs=tuple(_port_settings(port, section) for port in declared.outputs),
            attrs=declared.attr_values(section["attrs"]),
        )

    def listed(self, name: str, node: Node) -> BinaryRow | None:
        if not _FILENAME.fullmatch(name):
            hint = "use ASCII letters, digits, `_`, `-` and `.`"
            self._report.add(lints.INVALID_NAME, node.label, f"`{name}` cannot name a binary", hint)
        own = node["with"]
        absent = self._absent(own["absent"])
        binary = replace(
            self._plain,
            filename=name,
            inputs=tuple(
                replace(settings, absent=True) if port.name in absent else settings
                for port, settings in zip(self._declared.inputs, self._plain.inputs, strict=True)
            ),
            attrs={**self._plain.attrs, **self._declared.attr_values(own["attrs"])},
            simplified_key=own.get("simplified_key"),
        )
        row = self._select(node, binary) if node else None
        return None if row is None else replace(binary, row=row)

    def unserved(self, listed: Sequence[BinaryRow]) -> Iterator[BinaryRow]:
        """A binary for each row that has none yet. One that is built without an input serves only calls without it."""
        settings = self._plain.inputs + self._plain.outputs
        served = {lookup_key(binary.row, self._ports, settings) for binary in listed if not _lacks_input(binary)}
        taken = {binary.filename for binary in listed}
        for row in self._rows:
            key = lookup_key(row, self._ports, settings)
            if key not in served:
                served.add(key)
                name = _free_name(default_filename(self._declared.op, row, self._declared.rows.variables), taken)
                taken.add(name)
                yield replace(self._plain, row=row, filename=name)

    def _absent(self, node: Node) -> set[str]:
        optional = [port.name for port in self._declared.inputs if port.kind == "optional"]
        for item in node.each():
            if item.text not in optional:
                report_unknown(item.text, item, "an optional input", optional, self._report)
        return {item.text for item in node.each()}

    def _value(self, name: str, node: Node) -> str | None:
        if name not in self._variables:
            report_unknown(name, node.label, "a variable that a port uses", self._variables, self._report)
            return None
        read = read_dtype if self._variables[name].sort == "dtype" else read_format
        return read(node, self._report) if node else None

    def _rows_with(self, values: dict[str, str]) -> list[Row]:
        names = tuple(values)
        if names not in self._indexes:
            index = self._indexes[names] = defaultdict(list)
            for row in self._rows:
                index[tuple(row[name] for name in names)].append(row)
        return self._indexes[names].get(tuple(values.values()), [])

    def _select(self, node: Node, binary: BinaryRow) -> Row | None:
        """The one row that has the values given. Rows that differ only in the absent inputs count as one."""
        given = {name: self._value(name, item) for name, item in node.items() if name != "with"}
        values = {name: value for name, value in given.items() if value is not None}
        # Without rows, they were refused, and that has been reported.
        if len(values) < len(given) or not self._rows:
            return None
        rows = self._rows_with(values)
        exact = [BinaryPort(absent=settings.absent) for settings in binary.inputs + binary.outputs]
        other = next(
            (row for row in rows if lookup_key(row, self._ports, exact) != lookup_key(rows[0], self._ports, exact)),
            None,
        )
        if not rows:
            message = f"`{binary.filename}` is for a combination that is not among the SoC's rows"
            hint = "add it to `rows`, or list this binary only under the SoCs that have the row"
        elif other is not None:
            message = (
                f"`{binary.filename}` fits several rows, such as {{{describe(other, self._declared.rows.variables)}}}"
            )
            hint = f"also give {listing(f'`{name}`' for name in other if other[name] != rows[0][name])}"
        else:
            return rows[0]
        self._report.add(lints.CONFLICTING_SETTINGS, node.label, message, hint)
        return None


def _lacks_input(binary: BinaryRow) -> bool:
    return any(settings.absent for settings in binary.inputs)


def _free_name(name: str, taken: set[str]) -> str:
    if name not in taken:
        return name
    return next(numbered for number in count(2) if (numbered := f"{name}_{number}") not in taken)


def read_binary(node: Node, soc_rows: Sequence[Row], declared: Declared) -> Binary:
    reader = _Reader(node, soc_rows, declared)
    binaries = [binary for name, entry in node["files"].items() if (binary := reader.listed(name, entry))]
    if not node.get("only_listed"):
        binaries += reader.unserved(tuple(binaries))
    elif "files" not in node:
        hint = "add `files`, or leave `binary` out of `generate`"
        declared.report.add(lints.CONFLICTING_SETTINGS, node["only_listed"].label, "no binary is listed", hint)
    return Binary(
        rows=tuple(binaries),
        optional_input_mode=node.get("optional_input_mode"),
        optional_output_mode=node.get("optional_output_mode"),
        simplified_key_mode=node.get("simplified_key_mode", 0),
    )
