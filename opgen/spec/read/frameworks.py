"""Reads `frameworks`, and holds it against the operator and against what ONNX defines."""

import re
from collections.abc import Container, Iterator, Sequence
from dataclasses import replace

from opgen.diagnostics import did_you_mean, listing
from opgen.diagnostics.wording import closest, counted
from opgen.spec import lints
from opgen.spec.frameworks_lints import FRAMEWORK_ATTR_TYPE, UNCONVERTIBLE_NODE, UNKNOWN_TO_FRAMEWORK
from opgen.spec.model import AttrValue, Operator
from opgen.spec.model.frameworks import ONNX_DOMAIN, Defaults, Frameworks, OnnxOrigin, TensorFlowOrigins
from opgen.spec.nodes import YamlNode
from opgen.spec.onnx.mapping import GIVEN_BY, sources
from opgen.spec.onnx.operators import Signature, operator_names, signatures
from opgen.spec.read.attrs import outside_choices, read_attr_value
from opgen.spec.read.names import MAX_NAME_LENGTH, read_format, report_unknown
from opgen.spec.report import Report

_NAME = re.compile(rf"[^\s:]{{1,{MAX_NAME_LENGTH}}}")
_UNSET_BY_PLUGINS = ("tensor", "list_list_int")


def _is_name(node: YamlNode, report: Report) -> bool:
    """A framework's names need be no identifiers. GE joins them with `::`."""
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
        """Those of a map whose keys are our attrs, or these ports."""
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
        _OnnxChecks(self._op, origin, node, self._report).run(len(attrs) == len(list(node["attrs"].items())))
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


class _OnnxChecks:
    def __init__(self, op: Operator, origin: OnnxOrigin, node: YamlNode, report: Report) -> None:
        self._op = op
        self._origin = origin
        self._node = node
        self._report = report
        self._known = signatures(origin)
        self._sources = {attr.name: source for attr, source in sources(op, origin)}

    def run(self, has_sound_attrs: bool) -> None:
        self._check_operator()
        self._check_ports()
        has_known_sources = self._check_sources()
        # After a misspelling on either side, the attr that was meant would be reported as well.
        if has_sound_attrs and has_known_sources:
            self._check_required()

    def _refuse(self, message: str, hint: str) -> None:
        self._report.add(UNCONVERTIBLE_NODE, self._origin.position, message, hint)

    def _theirs(self, known: Signature) -> str:
        opset = max(known.since, self._origin.opsets[0])
        return f"ONNX's {self._origin.op}" + (f" of opset {opset}" if len(self._known) > 1 else "")

    def _check_operator(self) -> None:
        origin = self._origin
        if self._known and (since := self._known[0].since) > origin.opsets[0]:
            message = f"ONNX has no {origin.op} before opset {since}"
            self._report.add(UNKNOWN_TO_FRAMEWORK, self._node["opsets"], message, f"start the span at {since}")
        # Models also put their own operators into ONNX's domain, so only a near miss is reported.
        is_foreign = not self._known and origin.domain == ONNX_DOMAIN
        if is_foreign and (meant := closest(origin.op, operator_names(), cutoff=0.85)):
            message = f"`{origin.op}` is not one of ONNX's operators"
            self._report.add(UNKNOWN_TO_FRAMEWORK, origin.position, message, f"did you mean `{meant}`?")

    def _check_ports(self) -> None:
        inputs = self._op.inputs
        for port in (*inputs[:-1], *self._op.outputs[:-1]):
            if port.kind == "dynamic":
                message = f"the dynamic `{port.name}` is not the last {port.side}, and a node's are matched by position"
                self._refuse(message, "move it to the end, or write this plugin by hand")
        if any(port.kind == "dynamic" for port in inputs):
            return
        least = max((port.index + 1 for port in inputs if not port.may_be_absent), default=0)
        hint = "change the span or the inputs"
        for known in self._known:
            if known.least_inputs > len(inputs):
                theirs = f"{self._theirs(known)} needs {counted(known.least_inputs, 'input')}"
                self._refuse(f"{theirs}, but this operator has {len(inputs)}", hint)
            elif known.most_inputs < least:
                theirs = f"{self._theirs(known)} has {counted(known.most_inputs, 'input')} at most"
                self._refuse(f"{theirs}, but this operator needs {least}", hint)

    def _check_sources(self) -> bool:
        """Says whether ONNX has all the attrs that are named."""
        defined = {name for known in self._known for name in known.attrs}
        are_known = True
        for attr in (attr for attr in self._op.attrs if attr.name in self._sources):
            source, written = self._sources[attr.name], self._node["attrs"][attr.name]
            where = written or attr.position
            hint = f"change its type, or leave it at its default with `attrs: {{{attr.name}: null}}`"
            given = {known.attrs[source].type for known in self._known if source in known.attrs}
            if attr.type not in GIVEN_BY:
                self._report.add(FRAMEWORK_ATTR_TYPE, where, f"ONNX cannot give the {attr.type} `{attr.name}`", hint)
            elif unfit := sorted(given.difference(GIVEN_BY[attr.type])):
                theirs = f"`{source}` of ONNX's {self._origin.op} has type {listing(unfit)}"
                self._report.add(
                    FRAMEWORK_ATTR_TYPE, where, f"{theirs}, which gives no {attr.type} `{attr.name}`", hint
                )
            elif self._known and not given:
                message = f"ONNX's {self._origin.op} has no attr `{source}` in {self._origin.span}"
                are_known &= not self._report.add(
                    UNKNOWN_TO_FRAMEWORK, where, message, did_you_mean(source, sorted(defined))
                )
        return are_known

    def _check_required(self) -> None:
        for attr in self._op.public_attrs:
            source = self._sources.get(attr.name)
            lacking = [known for known in self._known if source not in known.attrs]
            is_custom = source and len(lacking) == len(self._known)
            if attr.required and not is_custom and (lacking or not source) and attr.name not in self._node["defaults"]:
                theirs = self._theirs(lacking[0]) if lacking else f"ONNX's {self._origin.op}"
                hint = f"give it a default, or name its source: `attrs: {{{attr.name}: <theirs>}}`"
                self._refuse(f"`{attr.name}` is required, but {theirs} does not give it", hint)
        read = set(self._sources.values())
        unread = (name for known in self._known for name, attr in known.attrs.items() if attr.required)
        for name in dict.fromkeys(name for name in unread if name not in read):
            hint = f"add the attr `{name}`, or name the one that holds it: `attrs: {{<ours>: {name}}}`"
            self._refuse(f"ONNX's {self._origin.op} requires `{name}`, which no attr of this operator takes", hint)


def with_frameworks(op: Operator, root: YamlNode, report: Report) -> Operator:
    section = root["frameworks"]
    if not section:
        return op
    reader = _Reader(root, op, report)
    return replace(op, frameworks=Frameworks(reader.tensorflow(section["tensorflow"]), reader.onnx(section["onnx"])))
