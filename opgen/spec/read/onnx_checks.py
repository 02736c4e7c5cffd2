"""Checks that nodes of an ONNX operator can become calls of the spec's, by what ONNX defines for that operator."""

from opgen.diagnostics import did_you_mean, listing
from opgen.diagnostics.wording import closest, counted
from opgen.spec.frameworks_lints import FRAMEWORK_ATTR_TYPE, UNCONVERTIBLE_NODE, UNKNOWN_TO_FRAMEWORK
from opgen.spec.model import Operator
from opgen.spec.model.frameworks import ONNX_DOMAIN, OnnxOrigin
from opgen.spec.nodes import YamlNode
from opgen.spec.onnx.mapping import GIVEN_BY, sources
from opgen.spec.onnx.operators import Signature, operator_names, signatures
from opgen.spec.report import Report


class OnnxChecks:
    """`node` is the entry of `frameworks.onnx` from which `origin` was read."""

    def __init__(self, op: Operator, origin: OnnxOrigin, node: YamlNode, report: Report) -> None:
        self._op = op
        self._origin = origin
        self._node = node
        self._report = report
        self._known = signatures(origin)
        self._sources = {attr.name: source for attr, source in sources(op, origin)}

    def run(self, has_sound_attrs: bool) -> None:
        """`has_sound_attrs` is false where an entry under the origin's `attrs` already has a finding."""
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
