"""Reads `generate`."""

from collections.abc import Collection

from opgen.spec import lints, scalars
from opgen.spec.model import KINDS, Selection
from opgen.spec.nodes import YamlNode
from opgen.spec.read.names import read_soc, report_unknown
from opgen.spec.report import Report


def _read_kind(node: YamlNode, socs: Collection[str] | None, report: Report) -> str:
    kind = scalars.to_word(node.text)
    family, _, soc = kind.partition("/")
    if family != "binary" or not soc:
        if kind not in KINDS:
            report_unknown(node.text, node, "a kind of file", KINDS, report)
    elif socs is None:
        read_soc(YamlNode(soc, node.path, node.line, node.column, node.length, soc), report)
    elif soc not in socs:
        report_unknown(soc, node, "one of this operator's SoCs", socs, report)
    return kind


def read_selection(node: YamlNode, socs: Collection[str] | None, report: Report) -> Selection:
    """`socs` are the operator's; None allows any."""

    def kinds(key: str) -> tuple[str, ...]:
        return tuple(_read_kind(item, socs, report) for item in node[key].each())

    if node["only"] and node["except"]:
        message = "`only` and `except` cannot be combined"
        report.add(lints.CONFLICTING_SETTINGS, node["except"].label, message, "keep one", node["only"].label)
    only = kinds("only") if node["only"] else None
    return Selection(only, kinds("except"), kinds("also"), node.get("graph_infer_in", ""))


def check_asked_kinds(root: YamlNode, report: Report) -> None:
    """Warns where `generate.also` asks for a kind that needs a key which the spec lacks.

    Only a spec's `also` is a request for a file. The settings and `only` merely allow a kind.
    """
    made_from = {
        "host_cpu": (root, "host_cpu", "host_cpu: true"),
        "passes": (root, "passes", "passes: [fuse]"),
        "tf_plugin": (root["frameworks"], "tensorflow", "frameworks: {tensorflow: ...}"),
        "onnx_plugin": (root["frameworks"], "onnx", "frameworks: {onnx: ...}"),
    }
    for item in root["generate"]["also"].each():
        if (kind := scalars.to_word(item.text)) in made_from:
            parent, key, example = made_from[kind]
            if key not in parent or parent[key].value is False:
                message = f"the kind `{kind}` yields no file for this spec"
                report.add(lints.KIND_WITHOUT_KEY, item, message, f"add `{example}`")
