"""Reads `inputs` and `outputs`, and the port settings that a SoC changes."""

from dataclasses import replace
from typing import Any

from opgen.cann.dtypes import DTYPES, find_dtype
from opgen.diagnostics import listing
from opgen.spec import lints
from opgen.spec.model import Follow, InitValue, Port, Variable
from opgen.spec.nodes import YamlNode
from opgen.spec.read.names import read_dtype, read_format, report_unknown
from opgen.spec.read.variables import Sort, Variables
from opgen.spec.report import Report

_WORD_SETTINGS = ("kind", "contiguous", "value_depend", "value_depend_scope", "scalar")
_INIT_DTYPES = ("uint64", "int64", "uint32", "int32", "uint16", "int16", "uint8", "int8", "float32", "float16")


class PortReader:
    def __init__(self, root: YamlNode, variables: Variables, report: Report) -> None:
        self._root = root
        self._variables = variables
        self._report = report
        self._input_names = [name for name, _ in root["inputs"].items()]

    def read(self, section: str) -> tuple[Port, ...]:
        entries = enumerate(self._root[section].items())
        return tuple(self._port(name, index, node, section == "outputs") for index, (name, node) in entries)

    def for_soc(self, ports: tuple[Port, ...], overrides: YamlNode) -> tuple[Port, ...]:
        """The ports with one SoC's `inputs` or `outputs` applied."""
        names = [port.name for port in ports]
        for name, node in overrides.items():
            if name not in names:
                report_unknown(name, node.label, f"one of the {overrides.label.text}", names, self._report)
        return tuple(
            replace(self._with_settings(port, node), position=node.label.position)
            if (node := overrides[port.name])
            else port
            for port in ports
        )

    def _port(self, name: str, index: int, node: YamlNode, is_output: bool) -> Port:
        in_place = is_output and name in self._input_names
        if in_place:
            self._check_shared(name, node, "dtype")
            self._check_shared(name, node, "format")
        elif is_output and node and "dtype" not in node:
            hint = "add `dtype`: a variable, one dtype, or a list"
            self._report.add(lints.MISSING_KEY, node.label, f"`{name}` needs `dtype`", hint)
        port_format = self._variables.of_port(name, "format")
        port = Port(
            name=name,
            is_output=is_output,
            index=index,
            kind="dynamic" if in_place and self._root["inputs"][name].get("kind") == "dynamic" else "required",
            dtype=self._variables.of_port(name, "dtype"),
            format=port_format,
            unknown_shape_format=None if self._root.get("unknown_shape_format") == "unset" else port_format,
            position=node.label.position,
            doc=node["doc"].text.strip(),
            in_place=in_place,
            follow=self._follow(node["follow"]),
            since=node.get("since", 0),
            bin_query_dtype=self._optional_variable(node["bin_query_dtype"], "dtype"),
            bin_query_format=self._optional_variable(node["bin_query_format"], "format"),
        )
        return self._with_settings(port, node)

    def _check_shared(self, name: str, node: YamlNode, sort: Sort) -> None:
        own, shared = node[sort], self._variables.of_port(name, sort)
        if not own or own.text in (shared.name, self._root["inputs"][name][sort].text or None):
            return
        is_other_variable = own.text in self._variables.by_name
        if is_other_variable or set(self._variables.values_of(own, sort)) != set(shared.values):
            message = f"`{name}` is in place, so it has the {sort} of the input `{name}`"
            hint = f"remove `{sort}` here, or rename the output"
            self._report.add(lints.CONFLICTING_SETTINGS, own, message, hint, shared.position)

    def _optional_variable(self, node: YamlNode, sort: Sort) -> Variable | None:
        return self._variables.referred_to(node, sort) if node else None

    def _with_settings(self, port: Port, node: YamlNode) -> Port:
        changes: dict[str, Any] = {
            key: None if node.get(key) == "unset" else node.get(key) for key in _WORD_SETTINGS if node[key]
        }
        if "scalar" in changes and changes["scalar"] is None:
            changes["scalar_to"] = None
        if (setting := node["unknown_shape_format"]).is_list:
            formats = tuple(filter(None, (read_format(item, self._report) for item in setting.each())))
            changes |= {"unknown_shape_format": None, "unknown_shape_list": formats}
        elif setting:
            changes["unknown_shape_list"] = ()
            words, written = {"same": port.format, "unset": None}, setting.text.lower()
            changes["unknown_shape_format"] = (
                words[written] if written in words else self._variables.referred_to(setting, "format")
            )
        if setting := node["scalar_to"]:
            changes["scalar_to"] = self._scalar_target(setting)
        if setting := node["init_value"]:
            changes["init_value"] = self._init_values(setting)
        return replace(port, **changes) if changes else port

    def _scalar_target(self, node: YamlNode) -> str | None:
        target = node.text if node.text in self._input_names else find_dtype(node.text)
        if target is None:
            report_unknown(node.text, node, "an input or a dtype", [*self._input_names, *DTYPES], self._report)
        return target

    def _follow(self, node: YamlNode) -> Follow | None:
        target = node["port"] if node.is_map else node
        if target and target.text in self._input_names:
            return Follow(target.text, node.get("aspect", "all"))
        if target:
            report_unknown(target.text, target, "an input", self._input_names, self._report)
        return None

    def _init_values(self, node: YamlNode) -> InitValue | tuple[InitValue, ...] | None:
        if node.is_list:
            return tuple(self._typed_init_value(item) for item in node.each())
        if node.is_map:
            return self._typed_init_value(node)
        if isinstance(node.value, int):
            return InitValue(node.value)
        if node.text.lower() != "unset":
            hint = f"give its dtype too: `{{dtype: float32, value: {node.text}}}`"
            self._report.add(lints.WRONG_TYPE, node, "a bare `init_value` must be an unsigned integer", hint)
        return None

    def _typed_init_value(self, node: YamlNode) -> InitValue:
        dtype = read_dtype(node["dtype"], self._report) if node["dtype"] else None
        value = node.get("value", 0)
        if dtype is not None and dtype not in _INIT_DTYPES:
            message = f"`InitValue` has no {dtype}"
            self._report.add(lints.INVALID_VALUE, node["dtype"], message, f"use one of: {listing(_INIT_DTYPES)}")
        elif dtype is not None and not DTYPES[dtype].holds(value):
            message = f"`{node['value'].text}` does not fit {dtype}"
            self._report.add(lints.WRONG_TYPE, node["value"], message, "change the value or its dtype")
        return InitValue(value, dtype)
