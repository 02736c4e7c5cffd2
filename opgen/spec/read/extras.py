"""Reads `proto`, `opdef` and `reference`."""

import re
from collections.abc import Sequence
from typing import Literal

from opgen.spec import lints
from opgen.spec.model import OpDefExtras, ProtoExtras, Row, Variable
from opgen.spec.nodes import YamlNode
from opgen.spec.read.declared import Declared
from opgen.spec.read.names import check_identifier, read_soc, report_unknown
from opgen.spec.read.socs import read_op_info
from opgen.spec.report import Report

_OWN_PORTS: dict[str, Literal["none", "placeholders"]] = {"none": "none", "placeholders": "placeholders"}
_REFERENCE = re.compile(r"([^:\\\0\n/][^:\\\0\n]*\.py) *: *([A-Za-z_]\w*)")


def read_proto(root: YamlNode, variables: Sequence[Variable], report: Report) -> ProtoExtras:
    node = root["proto"]
    names = [variable.name for variable in variables if variable.sort == "dtype" and variable.name.isidentifier()]

    def checked(item: YamlNode) -> str:
        if item.text not in names:
            report_unknown(item.text, item, "a dtype variable that a port uses", names, report)
        return item.text

    promote = {checked(entry.label): tuple(map(checked, entry.each())) for _, entry in node["promote"].items()}
    if node["symbols"].is_list:
        chosen = {checked(item) for item in node["symbols"].each()}
    else:
        chosen = {name for name, _ in root["types"].items()} if node.get("symbols") else set()
    chosen.update(promote, *promote.values())
    return ProtoExtras(tuple(name for name in names if name in chosen), promote, node.get("guard", False))


def _own_ports(node: YamlNode, declared: Declared) -> Literal["none", "placeholders"] | tuple[Row, ...] | None:
    if node and not declared.root["socs"].value:
        message = "`own_ports` leaves the rows to the SoCs' configs, and there is no SoC"
        declared.report.add(lints.CONFLICTING_SETTINGS, node.label, message, "add `socs`, or remove `own_ports`")
    if node.is_list:
        return declared.rows.read(node, node)
    if node and node.text.lower() not in _OWN_PORTS:
        report_unknown(node.text, node, "`none`, `placeholders` or a list of rows", _OWN_PORTS, declared.report)
    return _OWN_PORTS.get(node.text.lower())


def read_opdef(node: YamlNode, declared: Declared) -> OpDefExtras:
    attrs, report = declared.attrs, declared.report
    strings = [attr.name for attr in attrs if attr.type == "string" and not attr.private]
    for group in node["hccl_groups"].each():
        if group.text not in strings:
            report_unknown(group.text, group, "a string attr of the def", strings, report)
    for _, function in node["callbacks"].items():
        if function:
            check_identifier(function.text, function, report)
    return OpDefExtras(
        strict_formats=node.get("strict_formats", False),
        fallback=node.get("fallback", False),
        launch_when_empty=node.get("launch_when_empty", False),
        hccl_groups=tuple(group.text for group in node["hccl_groups"].each()),
        hccl_servers={
            "default" if soc.lower() == "default" else read_soc(server.label, report): server.value
            for soc, server in node["hccl_servers"].items()
        },
        callbacks={hook: function.text for hook, function in node["callbacks"].items()},
        aicpu=read_op_info(node["aicpu"], report),
        own_ports=_own_ports(node["own_ports"], declared),
    )


def read_reference(node: YamlNode, report: Report) -> tuple[str, str] | None:
    match = _REFERENCE.fullmatch(node.text)
    if node and (match is None or ".." in match[1].split("/")):
        hint = "write `file.py:function`, with the file beside the spec or in a folder below it"
        report.add(lints.INVALID_VALUE, node, f"`{node.text}` does not name a Python function", hint)
    return (match[1], match[2]) if match else None
