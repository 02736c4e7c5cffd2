"""Inference on GE's contexts, for Host CPU operators."""

from opgen.codegen.pasted_rules import ContextReader, RuleBody, output_slots, shape_rule
from opgen.codegen.pasted_rules.dtypes import DtypeInference, port_label
from opgen.codegen.rules.layout import Code, call, text_literal
from opgen.rules import tree
from opgen.rules.types import BOOL
from opgen.spec.model import Operator, Port


def shape_body(op: Operator) -> RuleBody:
    """Runs the checks on an InferShapeContext, and writes each output that has a `shape_rule`."""
    body = RuleBody(op, ContextReader(op, "infershape"))
    body.spec_checks()
    for port in op.outputs:
        rule = shape_rule(port)
        if rule is None:
            continue
        if port.shape is None and op.input(port.name).kind == "optional":
            rule = tree.If(rule.type, tree.IsAbsent(BOOL, port.name), tree.Unknown(rule.type), rule)
        first, count = output_slots(op, port)
        shape = body.expression(rule)
        what = text_literal(f"the shape of {port.name}")
        if port.kind == "dynamic":
            body.call("WriteShapes", "problem", "context", first, call("Counted", shape, count), what)
        else:
            write = "WriteShape" if port.kind == "required" else "WriteOptionalShape"
            body.call(write, "problem", f"context->GetOutputShape({first})", shape, what)
    return body


def dtype_body(op: Operator) -> RuleBody:
    """Writes the dtype of every output to an InferDataTypeContext."""
    return _ContextDtypes(op, RuleBody(op, ContextReader(op, "dtype"))).body


class _ContextDtypes(DtypeInference):
    def bind_input(self, port: Port, variable: str) -> None:
        self.body.call("BindInput", "problem", variable, "context", str(port.index), port_label(port))

    def bind_format(self, port: Port, variable: str) -> None:
        self.body.call("BindFormat", variable, "context", str(port.index))

    def bind_given(self, port: Port, variable: str) -> None:
        self.body.call("BindGiven", variable, "context", output_slots(self.op, port)[0])

    def write(self, port: Port, variable: str, own_dtypes: Code | None) -> None:
        target = ("problem", "context", *output_slots(self.op, port), variable)
        if own_dtypes is None:
            self.body.call("WriteDtype", *target, port_label(port))
        else:
            self.body.call("WriteDtypes", *target, own_dtypes, port_label(port))
