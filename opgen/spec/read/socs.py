"""Reads `socs` and `config`, and resolves each SoC's settings against the top-level ones."""

import re

from opgen.cann.flags import FLAGS
from opgen.spec import lints
from opgen.spec.model import Config, Port, Row, SocSpec
from opgen.spec.nodes import ABSENT, YamlNode
from opgen.spec.read.binary import read_binary
from opgen.spec.read.declared import Declared
from opgen.spec.read.names import read_soc
from opgen.spec.report import Report

_FLAG_BY_OP_INFO = {flag.op_info: flag.name for flag in FLAGS.values()}
_OP_INFO_KEY = re.compile(r"[\w.]+", re.ASCII)


def soc_nodes(section: YamlNode, report: Report) -> dict[str, tuple[YamlNode, YamlNode]]:
    """For each SoC, the node that names it and the node of its own settings."""
    if section.is_map:
        entries = [(node.label, node) for _, node in section.items()]
    else:
        entries = [(node, ABSENT) for node in section.each()]
    socs: dict[str, tuple[YamlNode, YamlNode]] = {}
    for label, settings in entries:
        name = read_soc(label, report)
        if name in socs:
            report.add(lints.DUPLICATE_NAME, label, f"`{name}` is listed twice", "remove one of them", socs[name][0])
        else:
            socs[name] = (label, settings)
    return socs


def read_op_info(section: YamlNode, report: Report) -> dict[str, str]:
    """Entries that `op_build` writes into an ini file, one line each."""
    for key, node in section.items():
        if not _OP_INFO_KEY.fullmatch(key):
            report.add(lints.INVALID_NAME, node.label, f"`{key}` is not an op-info key", "write it like `opFile.value`")
        elif not node.text.isprintable():
            report.add(lints.INVALID_VALUE, node, f"the value of `{key}` is not one line", "remove the line break")
    return {key: node.text for key, node in section.items()}


def _read_config(node: YamlNode, report: Report) -> Config:
    flags = {name: node.get(name, flag.default) for name, flag in FLAGS.items()}
    for key, entry in node["extend"].items():
        if key in _FLAG_BY_OP_INFO:
            hint = f"set `{_FLAG_BY_OP_INFO[key]}` instead"
            report.add(lints.CONFLICTING_SETTINGS, entry.label, f"`{key}` would overwrite a flag", hint)
    return Config(
        flags={name: value for name, value in flags.items() if isinstance(value, bool)},
        extend=read_op_info(node["extend"], report),
    )


def read_socs(
    socs: dict[str, tuple[YamlNode, YamlNode]],
    ports: dict[str, tuple[tuple[Port, ...], tuple[Port, ...]]],
    declared: Declared,
) -> tuple[tuple[SocSpec, ...], tuple[Row, ...]]:
    """The SoCs, whose inputs and outputs are `ports`, and the rows of them all."""
    root, report = declared.root, declared.report
    uses_shared_rows = not socs or any("rows" not in own for _, own in socs.values())
    is_faulty = "rows" in root and not root["rows"]
    shared_rows: tuple[Row, ...] = ()
    if (uses_shared_rows or root["rows"]) and not is_faulty:
        shared_rows = declared.rows.read(root["rows"], root["op"] or root)
    shared_config = _read_config(root["config"], report)
    uses_shared_binary = any("rows" not in own and "binary" not in own for _, own in socs.values())
    shared_binary = read_binary(root["binary"], shared_rows, declared) if uses_shared_binary else None

    resolved = []
    for name, (label, own) in socs.items():
        rows = shared_rows if "rows" not in own else declared.rows.read(own["rows"], label) if own["rows"] else ()
        binary = shared_binary
        if binary is None or "rows" in own or "binary" in own:
            binary = read_binary(own["binary"] if "binary" in own else root["binary"], rows, declared)
        config = _read_config(own["config"], report) if "config" in own else shared_config
        resolved.append(SocSpec(name, *ports[name], rows, config, binary, label.position))

    every = [row for soc in resolved for row in soc.rows] if resolved else shared_rows
    return tuple(resolved), tuple({tuple(row.values()): row for row in every}.values())
