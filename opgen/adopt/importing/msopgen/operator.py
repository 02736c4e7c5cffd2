"""Reads one operator of msopgen's JSON as a def. `type` and `format` are columns, and a single value stretches."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TypeVar

from opgen.adopt.importing.lints import CANNOT_IMPORT, CannotImport
from opgen.adopt.importing.msopgen.defaults import read_default
from opgen.adopt.importing.msopgen.dtypes import GROUP_NAMES, read_type
from opgen.adopt.importing.msopgen.nodes import JsonNode
from opgen.adopt.readers.records import Def, DefAttr, DefPort, PortKind
from opgen.adopt.readers.source import excerpt
from opgen.cann.attrs import ATTR_TYPES, find_attr_type
from opgen.cann.dtypes import DTYPES
from opgen.cann.formats import FORMATS, find_format
from opgen.diagnostics import Finding, did_you_mean
from opgen.spec.read.rows import MAX_ROWS
from opgen.spec.schema.parts import MAX_NAMES

Item = TypeVar("Item")

_PORT_KINDS: tuple[PortKind, ...] = ("required", "optional", "dynamic")


def _stretched(column: Sequence[Item], length: int) -> tuple[Item, ...]:
    return tuple(column) * length if len(column) == 1 else tuple(column)


class _MsopgenReader:
    def __init__(self) -> None:
        self.findings: list[Finding] = []

    def _refuse(self, node: JsonNode, message: str, hint: str) -> None:
        self.findings.append(node.finding(message, hint))

    def is_object(self, node: JsonNode, keys: Sequence[str]) -> bool:
        if not isinstance(node.value, dict):
            self._refuse(node, "an object is expected here", f"write one with `{keys[0]}`")
            return False
        self.findings += node.key_faults(keys)
        return True

    def text(self, node: JsonNode, key: str) -> str:
        """Empty after a finding."""
        if isinstance(node.value, str) and node.value.strip():
            return node.value.strip()
        self._refuse(node, f"`{key}` is missing or is not text", f'write "{key}": "..."')
        return ""

    def _kind(self, owner: JsonNode, kinds: Sequence[PortKind]) -> PortKind:
        node = owner["param_type"]
        word = "required" if node.value in (None, "") else self.text(node, "param_type").lower()
        if word and word not in kinds:
            self._refuse(node, f"`{excerpt(word)}` is not a `param_type` here", did_you_mean(word, kinds))
        return next((kind for kind in kinds if kind == word), "required")

    def _type(self, node: JsonNode) -> tuple[list[str], str | None]:
        word = self.text(node, "type")
        meaning = read_type(word)
        if word and meaning is None:
            self._refuse(node, f"`{excerpt(word)}` is not a dtype", did_you_mean(word, [*DTYPES, *GROUP_NAMES]))
        return meaning or ([word], None)

    def _format(self, node: JsonNode) -> str:
        word = self.text(node, "format")
        if word and find_format(word) is None:
            self._refuse(node, f"`{excerpt(word)}` is not a format", did_you_mean(word, FORMATS))
        return find_format(word) or word

    def _column_nodes(self, node: JsonNode) -> list[JsonNode]:
        if len(node.items()) > MAX_ROWS:
            self._refuse(node, f"the list has more than {MAX_ROWS:,} entries", "list what the kernel implements")
            return [node]
        return node.items()

    def port(self, node: JsonNode) -> DefPort | None:
        if not self.is_object(node, ("name", "param_type", "type", "format")):
            return None
        name, kind = self.text(node["name"], "name"), self._kind(node, _PORT_KINDS)
        types = [self._type(item) for item in self._column_nodes(node["type"]) or [node["type"]]]
        formats = [self._format(item) for item in self._column_nodes(node["format"])] or ["ND"]
        length = max(len(types), len(formats))
        if {len(types), len(formats)} - {1, length}:
            message = f"`{name}` has {len(types)} types and {len(formats)} formats"
            self._refuse(node["format"], message, "give as many of each, or just one")
            return None
        pairs = zip(_stretched(types, length), _stretched(formats, length), strict=True)
        rows = [(dtype, own_format or each) for (dtypes, own_format), each in pairs for dtype in dtypes]
        dtypes, row_formats = zip(*rows, strict=True)
        return DefPort(name, kind, dtypes, row_formats, row_formats, position=node["name"].position)

    def attr(self, node: JsonNode) -> DefAttr | None:
        if not self.is_object(node, ("name", "param_type", "type", "default_value")):
            return None
        name, kind = self.text(node["name"], "name"), self._kind(node, _PORT_KINDS[:2])
        spelling = self.text(node["type"], "type")
        attr_type = find_attr_type(spelling)
        if attr_type is None:
            if spelling:
                self._refuse(
                    node["type"], f"`{excerpt(spelling)}` is not an attr type", did_you_mean(spelling, ATTR_TYPES)
                )
            return None
        written = node["default_value"]
        is_given = written.value is not None and (written.value != "" or attr_type == "string")
        default = read_default(attr_type, written.value) if is_given else None
        if is_given and default is None:
            self._refuse(written, f"the default of `{name}` is not of type {attr_type}", "correct it, or the `type`")
        position = node["name"].position
        return DefAttr(name, attr_type, kind == "required", default, default_written=is_given, position=position)

    def section(self, node: JsonNode) -> list[JsonNode]:
        if len(node.items()) > MAX_NAMES:
            self._refuse(node, f"the list has more than {MAX_NAMES} entries", "an operator cannot have so many")
            return []
        return node.items()

    def check_names(self, declared: Sequence[DefPort | DefAttr]) -> None:
        names = [each.name for each in declared]
        for place, each in enumerate(declared):
            if each.name and each.name in names[:place]:
                self.findings.append(CANNOT_IMPORT.at(each.position, f"`{each.name}` is declared twice", "rename one"))

    def aligned(self, ports: Sequence[DefPort]) -> list[DefPort]:
        """The ports with columns of one length."""
        longest = max(ports, key=lambda port: len(port.dtypes), default=DefPort(""))
        length = len(longest.dtypes)
        result: list[DefPort] = []
        for port in ports:
            dtypes, formats = _stretched(port.dtypes, length), _stretched(port.formats, length)
            twin = next((other for other in result if other.name == port.name), None)
            if len(dtypes) != length:
                message = f"`{port.name}` has {len(dtypes)} types, and `{longest.name}` has {length}"
                hint = "the same position in every list is one combination: give as many, or just one"
                self.findings.append(CANNOT_IMPORT.at(port.position, message, hint))
            elif twin and (twin.dtypes, twin.formats) != (dtypes, formats):
                message = f"`{port.name}` is named like an earlier port, but has other types or formats"
                self.findings.append(CANNOT_IMPORT.at(port.position, message, "make them the same, or rename one"))
            result.append(replace(port, dtypes=dtypes, formats=formats, unknown_shape_formats=formats))
        return result


def read_operator(node: JsonNode) -> Def:
    """Raises CannotImport, with every fault."""
    reader = _MsopgenReader()
    if not reader.is_object(node, ("op", "input_desc", "output_desc", "attr")):
        raise CannotImport(*reader.findings)
    op_type = reader.text(node["op"], "op")
    inputs = [port for item in reader.section(node["input_desc"]) if (port := reader.port(item))]
    outputs = [port for item in reader.section(node["output_desc"]) if (port := reader.port(item))]
    attrs = [attr for item in reader.section(node["attr"]) if (attr := reader.attr(item))]
    for declared in (inputs, outputs, attrs):
        reader.check_names(declared)
    ports = reader.aligned(inputs + outputs)
    if reader.findings:
        raise CannotImport(*reader.findings)
    count = len(inputs)
    return Def(op_type, tuple(ports[:count]), tuple(ports[count:]), tuple(attrs), position=node["op"].position)
