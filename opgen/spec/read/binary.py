"""Reads `binary`: the listed files, and then the binaries of each row that none of them serves."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import count
from typing import Any

from opgen.cann.dtypes import DTYPES
from opgen.cann.formats import FORMATS
from opgen.diagnostics import listing
from opgen.spec import lints
from opgen.spec.model import AttrValue, Binary, BinaryPort, BinaryRow, Port, Row
from opgen.spec.model.binary import as_keyed, default_filename, exact_key, lookup_key, lookup_keys, queried_key
from opgen.spec.nodes import YamlNode
from opgen.spec.read.declared import Declared
from opgen.spec.read.names import read_dtype, read_format, report_unknown
from opgen.spec.read.rows import describe

_FILENAME = re.compile(r"\w[\w.-]{0,199}", re.ASCII)
_PLACEHOLDER = re.compile(r"\{([^{}]*)\}")


def _port_settings(port: Port, section: YamlNode) -> BinaryPort:
    settings: dict[str, Any] = {}
    for node in (section, section["ports"][port.name]):
        settings |= {key: node.get(key) for key in ("format_match", "dtype_match") if node[key]}
        if node["shape"]:
            settings["shape"] = tuple(dim.value for dim in node["shape"].each())
    return BinaryPort(**settings)


def _fixed_attrs(section: YamlNode, declared: Declared) -> dict[str, AttrValue]:
    for attr in declared.attrs:
        if attr.private and attr.name in section:
            message = f"no binary can be built for one value of the private attr `{attr.name}`"
            hint = "pass it to the kernel in `tiling.data` or `tiling.key`"
            declared.report.add(lints.INVALID_PRIVATE_ATTR, section[attr.name].label, message, hint)
    return declared.attr_values(section)


class _SectionReader:
    def __init__(self, section: YamlNode, rows: Sequence[Row], declared: Declared) -> None:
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
        self._sent_to: dict[tuple[object, ...], list[Row]] = defaultdict(list)
        """The rows that are looked up as another, by that one's dtypes and formats."""
        self._direct_first = rows
        if any(port.bin_query_dtype or port.bin_query_format for port in self._ports):
            for row in filter(self._is_sent_on, rows):
                self._sent_to[queried_key(row, self._ports)].append(row)
            # A row that is looked up as another comes last, when that one's binary is there to serve it.
            self._direct_first = sorted(rows, key=self._is_sent_on)
        self.plain = BinaryRow(
            row={},
            filename="",
            inputs=tuple(_port_settings(port, section) for port in declared.inputs),
            outputs=tuple(_port_settings(port, section) for port in declared.outputs),
            attrs=_fixed_attrs(section["attrs"], declared),
        )

    def variant(self, label: YamlNode, own: YamlNode) -> BinaryRow:
        """A binary with the settings of a file's `with` or of a variant, and as yet no row."""
        if not _FILENAME.fullmatch(label.text):
            hint = "use ASCII letters, digits and `_`"
            self._report.add(lints.INVALID_NAME, label, f"`{label.text}` cannot name a binary", hint)
        absent = self._absent(own["absent"])
        return replace(
            self.plain,
            filename=label.text,
            inputs=tuple(
                replace(settings, absent=True) if port.name in absent else settings
                for port, settings in zip(self._declared.inputs, self.plain.inputs, strict=True)
            ),
            attrs={**self.plain.attrs, **_fixed_attrs(own["attrs"], self._declared)},
            simplified_key=own.get("simplified_key"),
            position=label.position,
        )

    def listed(self, node: YamlNode) -> BinaryRow | None:
        binary = self.variant(node.label, node["with"])
        row = self._select(node, binary) if node else None
        return None if row is None else self._for_row(binary, row)

    def check_key_pattern(self, node: YamlNode) -> None:
        for name in _PLACEHOLDER.findall(node.text):
            if name not in self._variables:
                report_unknown(name, node, "a variable that a port uses", self._variables, self._report)

    def unserved(
        self, listed: Sequence[BinaryRow], variants: Sequence[BinaryRow], keys_optional: bool
    ) -> list[BinaryRow]:
        """For each variant, a binary for each row that has none yet."""
        added = []
        taken = {binary.filename for binary in listed}
        for variant in variants or [self.plain]:
            settings = as_keyed(self._ports, variant.ports, keys_optional)
            # Without variants, a listed file serves its row whatever its attrs are.
            alike = (each for each in listed if each.ports == variant.ports)
            alike = (each for each in alike if not variants or each.attrs == variant.attrs)
            served = {key for each in alike for key in lookup_keys(each, self._ports, settings)}
            for row in self._direct_first:
                if lookup_key(row, self._ports, settings) not in served:
                    stem = default_filename(self._declared.op, row, self._declared.rows.variables)
                    name = _free_name(f"{stem}_{variant.filename}" if variants else stem, taken)
                    key = variant.simplified_key and self._key_for(variant.simplified_key, row)
                    added.append(self._for_row(variant, row, filename=name, simplified_key=key))
                    taken.add(name)
                    served |= lookup_keys(added[-1], self._ports, settings)
        return added

    def _is_sent_on(self, row: Row) -> bool:
        return queried_key(row, self._ports) != exact_key(row, self._ports)

    def _for_row(self, binary: BinaryRow, row: Row, **changes: Any) -> BinaryRow:
        served = self._sent_to.get(exact_key(row, self._ports), ()) if self._sent_to else ()
        return replace(binary, row=row, also_serves=tuple(served), **changes)

    def _key_for(self, pattern: str, row: Row) -> str:
        def number(match: re.Match[str]) -> str:
            value = row.get(match[1], "")
            return str(DTYPES[value].value if value in DTYPES else FORMATS.get(value, ""))

        return _PLACEHOLDER.sub(number, pattern)

    def _absent(self, node: YamlNode) -> set[str]:
        optional = [port.name for port in self._declared.inputs if port.kind == "optional"]
        for item in node.each():
            if item.text not in optional:
                report_unknown(item.text, item, "an optional input", optional, self._report)
        return {item.text for item in node.each()}

    def _value(self, name: str, node: YamlNode) -> str | None:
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

    def _select(self, node: YamlNode, binary: BinaryRow) -> Row | None:
        """The one row that has the values given. Rows that differ only in the absent inputs count as one."""
        given = {name: self._value(name, item) for name, item in node.items() if name != "with"}
        values = {name: value for name, value in given.items() if value is not None}
        # Without rows, they were refused, and that has been reported.
        if len(values) < len(given) or not self._rows:
            return None
        rows = self._rows_with(values)
        exact = [BinaryPort(absent=settings.absent) for settings in binary.ports]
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


def _free_name(name: str, taken: set[str]) -> str:
    if name not in taken:
        return name
    return next(numbered for number in count(2) if (numbered := f"{name}_{number}") not in taken)


def read_binary(node: YamlNode, soc_rows: Sequence[Row], declared: Declared) -> Binary:
    reader = _SectionReader(node, soc_rows, declared)
    listed = tuple(binary for _, entry in node["files"].items() if (binary := reader.listed(entry)))
    variants = [reader.variant(entry.label, entry) for _, entry in node["variants"].items()]
    for _, entry in node["variants"].items():
        reader.check_key_pattern(entry["simplified_key"])
    section = Binary(
        rows=(*listed, *variants),
        optional_input_mode=node.get("optional_input_mode"),
        optional_output_mode=node.get("optional_output_mode"),
        simplified_key_mode=node.get("simplified_key_mode", 0),
        position=node.label.position if node else None,
    )
    if not node.get("only_listed"):
        return replace(section, rows=(*listed, *reader.unserved(listed, variants, section.keys_optional_ports)))
    if "files" not in node:
        hint = "add `files`, or leave `binary` out of `generate`"
        declared.report.add(lints.CONFLICTING_SETTINGS, node["only_listed"].label, "no binary is listed", hint)
    elif variants:
        message = "`only_listed` leaves out every binary of `variants`"
        declared.report.add(lints.CONFLICTING_SETTINGS, node["only_listed"].label, message, "keep one of them")
    return replace(section, rows=listed)
