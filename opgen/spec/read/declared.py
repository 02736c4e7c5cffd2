"""What the later sections of a spec refer to."""

from typing import NamedTuple

from opgen.spec.model import Attr, AttrValue, Port
from opgen.spec.nodes import YamlNode
from opgen.spec.read.attrs import read_attr_value
from opgen.spec.read.names import report_unknown
from opgen.spec.read.rows import RowReader
from opgen.spec.report import Report


class Declared(NamedTuple):
    root: YamlNode
    op: str
    inputs: tuple[Port, ...]
    outputs: tuple[Port, ...]
    attrs: tuple[Attr, ...]
    rows: RowReader
    report: Report

    def attr_values(self, section: YamlNode) -> dict[str, AttrValue]:
        """Reads a map from attr names to values."""
        types = {attr.name: attr.type for attr in self.attrs}
        values = {}
        for name, node in section.items():
            if name not in self.root["attrs"]:
                report_unknown(name, node.label, "an attr", types, self.report)
            elif node and name in types and (value := read_attr_value(node, types[name], self.report)) is not None:
                values[name] = value
        return values
