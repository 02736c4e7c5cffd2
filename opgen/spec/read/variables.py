"""Reads `types`, `formats` and the variables that ports declare."""

from collections.abc import Iterable
from itertools import chain
from typing import Literal

from opgen.cann.dtypes import GROUPS, expand_groups, find_dtype, find_group
from opgen.cann.formats import find_format
from opgen.spec import lints
from opgen.spec.model import Variable
from opgen.spec.nodes import YamlNode
from opgen.spec.read.names import check_identifier, read_dtype, read_format
from opgen.spec.report import Report

Sort = Literal["dtype", "format"]

_SECTIONS: dict[str, Sort] = {"types": "dtype", "formats": "format"}


def read_value(node: YamlNode, sort: Sort, report: Report, also: Iterable[str] = ()) -> str | None:
    """A format, a dtype or the name of a group."""
    if sort == "format":
        return read_format(node, report, also)
    return find_group(node.text) or read_dtype(node, report, chain(GROUPS, also))


def expand(value: str, sort: Sort) -> tuple[str, ...]:
    return expand_groups([value]) if sort == "dtype" else (value,)


class Variables:
    """The spec's variables, in the order declared. One whose declaration is faulty is `doubtful`."""

    def __init__(self, root: YamlNode, report: Report) -> None:
        self._root = root
        self._report = report
        self._explicit = {name for section in _SECTIONS for name, _ in root[section].items()}
        self._ports = dict(root["outputs"].items()) | dict(root["inputs"].items())
        self._of_port: dict[tuple[str, Sort], Variable] = {}
        self.by_name: dict[str, Variable] = {}
        self.doubtful: set[str] = set()
        for section, entries in root.items():
            for name, node in entries.items():
                if section in _SECTIONS:
                    check_identifier(name, node.label, report)
                    self._declare(name, _SECTIONS[section], node, node.label)
                elif section in ("inputs", "outputs") and self._ports[name] is node:
                    self._declare_for_port(name, node)

    def of_port(self, port: str, sort: Sort) -> Variable:
        """The port's variable, through references to other ports."""
        name, seen = port, {port}
        while (name, sort) not in self._of_port:
            node = self._ports[name][sort]
            if node.text in self._explicit:
                return self.referred_to(node, sort)
            name = node.text.removesuffix(".format")
            if name in seen:
                message = f"the {sort} of `{port}` refers to itself"
                self._report.add(lints.INVALID_VALUE, node, message, f"give one of the ports a {sort}")
                return self._unknown(port, sort, node)
            seen.add(name)
        return self._of_port[name, sort]

    def referred_to(self, node: YamlNode, sort: Sort) -> Variable:
        """The variable that a scalar names, or else a fixed one with that value."""
        variable = self.by_name.get(node.text)
        if variable is not None and variable.sort != sort:
            hint = f"use a variable from `{'types' if sort == 'dtype' else 'formats'}`"
            self._report.add(lints.WRONG_TYPE, node, f"`{node.text}` holds {variable.sort}s, not {sort}s", hint)
            return self._unknown(node.text, sort, node)
        if variable is not None:
            return variable
        read = read_dtype if sort == "dtype" else read_format
        value = read(node, self._report, self._explicit)
        if value is None:
            return self._unknown(node.text, sort, node)
        return self.by_name.setdefault(f"={value}", Variable(f"={value}", sort, (value,), (value,), node.position))

    def values_of(self, node: YamlNode, sort: Sort) -> tuple[str, ...]:
        """What a port's `dtype` or `format` stands for, without declaring anything."""
        if node.text in self.by_name:
            return self.by_name[node.text].values
        written = [read_value(item, sort, self._report, self._explicit) for item in node.each()]
        return tuple(value for entry in written if entry for value in expand(entry, sort))

    def report_unused(self, used: set[str]) -> None:
        for section in _SECTIONS:
            for name, node in self._root[section].items():
                if name not in used and not self.doubtful:
                    self._report.add(lints.UNUSED_NAME, node.label, f"no port uses `{name}`", "use it or remove it")

    def _unknown(self, name: str, sort: Sort, node: YamlNode) -> Variable:
        self.doubtful.add(name)
        return Variable(name, sort, (), (), node.position)

    def _is_reference(self, node: YamlNode, sort: Sort) -> bool:
        if node.text in self._explicit:
            return True
        is_value = find_dtype(node.text) if sort == "dtype" else find_format(node.text)
        return not is_value and node.text.removesuffix(".format") in self._ports

    def _declare_for_port(self, port: str, node: YamlNode) -> None:
        for sort in _SECTIONS.values():
            slot, name = node[sort], port if sort == "dtype" else f"{port}.format"
            if slot and self._is_reference(slot, sort):
                continue
            if sort == "format" and sort not in node:
                variable = self.by_name[name] = Variable(name, sort, ("ND",), ("ND",), node.label.position)
            else:
                # A port with one dtype needs no name in rows, so it leaves its name to a variable in `types`.
                is_spare = name in self._explicit and not slot.is_list
                variable = self._declare(f"{port}.dtype" if is_spare else name, sort, slot, node.label)
            self._of_port[port, sort] = variable

    def _read_item(self, item: YamlNode, sort: Sort, in_list: bool) -> str | None:
        is_variable = in_list and item.text in self._explicit
        if is_variable and not (find_group(item.text) or find_dtype(item.text) or find_format(item.text)):
            message = f"the variable `{item.text}` cannot stand in a list"
            self._report.add(lints.WRONG_TYPE, item, message, f"write `{item.text}` without brackets, or list {sort}s")
            return None
        return read_value(item, sort, self._report, () if in_list else self._explicit)

    def _declare(self, name: str, sort: Sort, node: YamlNode, label: YamlNode) -> Variable:
        items = node.each()
        written: dict[str, YamlNode] = {}
        for item in items:
            value = self._read_item(item, sort, node.is_list)
            if value is None:
                self.doubtful.add(name)
            elif written.setdefault(value, item) is not item:
                message = f"`{value}` is listed twice"
                hint = "remove one: unlike an OpDef's, this list is a set, and combinations go in `rows`"
                self._report.add(lints.DUPLICATE_VALUE, item, message, hint, written[value])
        if not items or (node.is_list and len(items) < len(node.value)):
            self.doubtful.add(name)
        values = tuple(dict.fromkeys(value for entry in written for value in expand(entry, sort)))
        variable = Variable(name, sort, values, tuple(written), label.position)
        first = self.by_name.setdefault(name, variable)
        if first is not variable:
            message = f"the variable `{name}` is already declared"
            self._report.add(lints.DUPLICATE_NAME, label, message, "rename one of them", first.position)
            self.doubtful.add(name)
        return variable
