"""Reads `frameworks`, and checks it against the operator's ports and attrs."""

import re
from collections.abc import Container, Iterator, Sequence
from dataclasses import replace

from opgen.diagnostics import listing
from opgen.spec import lints
from opgen.spec.frameworks_lints import FRAMEWORK_ATTR_TYPE, UNKNOWN_TO_FRAMEWORK
from opgen.spec.model import AttrValue, Operator
from opgen.spec.model.frameworks import ONNX_DOMAIN, Defaults, Frameworks, OnnxOrigin, TensorFlowOrigins
from opgen.spec.nodes import YamlNode
from opgen.spec.onnx.mapping import sources
from opgen.spec.read.attrs import outside_choices, read_attr_value
from opgen.spec.read.names import MAX_NAME_LENGTH, read_format, report_unknown
from opgen.spec.read.onnx_checks import OnnxChecks
from opgen.spec.report import Report

_NAME = re.compile(rf"[^\s:]{{1,{MAX_NAME_LENGTH}}}")
_UNSET_BY_PLUGINS = ("tensor", "list_list_int")


def _is_name(node: YamlNode, report: Report) -> bool:
    """Checks a name from a framework. It need not be an identifier, but GE joins such names with `::`."""
    if node and not (_NAME.fullmatch(node.text) and node.text.isprintable()):
        hint = f"write the name alone, in up to {MAX_NAME_LENGTH} characters without spaces or `:`"
        report.add(lints.INVALID_NAME, node, f"`{node.text}` is not a name", hint)
        return False
    return bool(node)


class _Reader:
    def __init__(self, root: YamlNode, op: Operator, report: Report) -> None:
        self._root = root
        self._op = op
        self._report = report

    def _entries(self, section: YamlNode, ports: Sequence[str] = ()) -> Iterator[tuple[str, YamlNode]]:
        """The sound entries of a map whose keys must be the operator's attrs or `ports`. Reports other keys."""
        known = [*(attr.name for attr in self._op.public_attrs), *ports]
        for name, node in section.items():
            if name in known:
                if node:
                    yield name, node
            elif any(attr.name == name for attr in self._op.attrs):
                message = f"`{name}` is private, so no framework sets it"
                self._report.add(lints.INVALID_PRIVATE_ATTR, node.label, message, "remove this entry")
            elif name not in self._root["attrs"]:
                what = "an attr or a dynamic port" if ports else "an attr"
                report_unknown(name, node.label, f"{what} of this operator", known, self._report)

    def _renames(self, section: YamlNode, ports: Sequence[str] = ()) -> Iterator[tuple[str, YamlNode]]:
        for name, node in self._entries(section, ports):
            if node.value is None or _is_name(node, self._report):
                yield name, node

    def _defaults(self, section: YamlNode, read: Container[str]) -> Defaults:
        """`read` has the attrs that a node can give."""
        attrs = {attr.name: attr for attr in self._op.attrs}
        defaults: dict[str, AttrValue | None] = {}
        for name, node in self._entries(section):
            attr = attrs[name]
            if attr.type in _UNSET_BY_PLUGINS:
                message = f"a plugin cannot set the {attr.type} attr `{name}`"
                self._report.add(FRAMEWORK_ATTR_TYPE, node.label, message, "remove this entry")
            elif node.value is None and name not in read:
                message = f"`{name}` is not read from the node and has no default, so every node would be refused"
                self._report.add(lints.CONFLICTING_SETTINGS, node.label, message, "give a value, or remove this entry")
            elif node.value is None:
                defaults[name] = None
            elif (value := read_attr_value(node, attr.type, self._report)) is not None:
                defaults[name] = value
                if outside := outside_choices(value, attr.choices):
                    message = f"the default `{outside[0]}` is not among the choices of `{name}`"
                    hint = f"add it, or use one of: {listing(attr.choices)}"
                    self._report.add(lints.DEFAULT_OUTSIDE_CHOICES, node, message, hint)
        return defaults

    def _formats(self, section: YamlNode) -> Iterator[tuple[str, str]]:
        for name, node in section.items():
            kinds = {port.kind for port in self._op.ports if port.name == name}
            found = read_format(node, self._report) if node else None
            if unfit := sorted(kinds - {"required"}):
                message = f"`{name}` is {unfit[0]}, and a plugin sets the format of a required port only"
                self._report.add(lints.CONFLICTING_SETTINGS, node.label, message, "remove this entry")
            elif kinds and found:
                yield name, found
            elif not kinds and name not in self._root["inputs"] and name not in self._root["outputs"]:
                names = [port.name for port in self._op.ports]
                report_unknown(name, node.label, "a port of this operator", names, self._report)

    def _check_tensorflow_attrs(self, node: YamlNode, origins: TensorFlowOrigins) -> None:
        for attr in (attr for attr in self._op.attrs if attr.name in origins.attrs):
            label = node["attrs"][attr.name].label
            if attr.type in _UNSET_BY_PLUGINS:
                message = f"the {attr.type} attr `{attr.name}` cannot be renamed"
                self._report.add(FRAMEWORK_ATTR_TYPE, label, message, "give it TensorFlow's name")
            elif origins.attrs[attr.name] is None and attr.when_absent is None and attr.name not in node["defaults"]:
                message = f"`{attr.name}` is not read from the node, and has no default"
                self._report.add(lints.MISSING_KEY, label, message, f"add `defaults: {{{attr.name}: <value>}}`")

    def tensorflow(self, node: YamlNode) -> TensorFlowOrigins | None:
        ops: dict[str, YamlNode] = {}
        for item in (node["op"] if node.is_map else node).each():
            if _is_name(item, self._report) and ops.setdefault(item.text, item) is not item:
                self._report.add(lints.DUPLICATE_VALUE, item, f"`{item.text}` is listed twice", "remove one")
        dynamic = [port for port in self._op.ports if port.kind == "dynamic"]
        renames = {name: each.value for name, each in self._renames(node["attrs"], [port.name for port in dynamic])}
        read = [attr.name for attr in self._op.attrs if renames.get(attr.name, attr.name)]
        defaults, formats = self._defaults(node["defaults"], read), dict(self._formats(node["formats"]))
        if not ops:
            return None
        origins = TensorFlowOrigins(tuple(ops), renames, node.label.position, defaults, formats)
        self._check_tensorflow_attrs(node, origins)
        for port in dynamic:
            if port.name in renames and renames[port.name] is None:
                message = f"GE needs an attr that counts the tensors of `{port.name}`"
                self._report.add(
                    lints.WRONG_TYPE, node["attrs"][port.name].label, message, "name it, in place of `null`"
                )
            count = origins.count_of(port)
            is_named = port.name in node["attrs"] or count in self._root["attrs"] or count in origins.attrs.values()
            if not is_named:
                message = f"nothing names the attr of TensorFlow that counts `{port.name}`, so `{count}` is assumed"
                hint = f"write `{{op: {origins.ops[0]}, attrs: {{{port.name}: <that attr>}}}}`"
                self._report.add(UNKNOWN_TO_FRAMEWORK, node.label, message, hint)
        return origins

    def _opsets(self, node: YamlNode) -> range | None:
        if not node or len(node.each()) < len(node.value):
            return None
        bounds = [item.value for item in node.each()]
        if len(bounds) == 2 and bounds[0] <= bounds[1]:
            return range(bounds[0], bounds[1] + 1)
        message = "`opsets` is the first opset and the last, in that order"
        self._report.add(lints.INVALID_VALUE, node, message, f"write `[{min(bounds)}, {max(bounds)}]`")
        return None

    def _onnx_origin(self, node: YamlNode) -> OnnxOrigin | None:
        # ONNX itself writes its own domain as an empty string.
        names = [node["op"], *([node["domain"]] if node.get("domain") else [])]
        are_names = [_is_name(name, self._report) for name in names]
        opsets = self._opsets(node["opsets"])
        attrs = {name: each.value for name, each in self._renames(node["attrs"])}
        if opsets is None or not all(are_names):
            self._defaults(node["defaults"], [attr.name for attr in self._op.attrs])
            return None
        origin = OnnxOrigin(node["op"].text, node.get("domain") or ONNX_DOMAIN, opsets, attrs, node["op"].position)
        read = [attr.name for attr, _ in sources(self._op, origin)]
        origin = replace(origin, defaults=self._defaults(node["defaults"], read))
        OnnxChecks(self._op, origin, node, self._report).run(len(attrs) == len(list(node["attrs"].items())))
        return origin

    def onnx(self, section: YamlNode) -> tuple[OnnxOrigin, ...]:
        origins = tuple(filter(None, map(self._onnx_origin, section.each())))
        first: dict[str, OnnxOrigin] = {}
        for origin in origins:
            for opset in origin.opsets:
                if (other := first.setdefault(origin.type_in(opset), origin)) is not origin:
                    message = f"`{origin.op}` is named twice for opset {opset}"
                    hint = "let the spans not overlap"
                    self._report.add(lints.CONFLICTING_SETTINGS, origin.position, message, hint, other.position)
                    break
        return origins


def with_frameworks(op: Operator, root: YamlNode, report: Report) -> Operator:
    section = root["frameworks"]
    reader = _Reader(root, op, report)
    return replace(op, frameworks=Frameworks(reader.tensorflow(section["tensorflow"]), reader.onnx(section["onnx"])))
