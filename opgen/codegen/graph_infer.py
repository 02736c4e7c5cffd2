"""The kind `graph_infer`: GE's InferDataType function."""

from collections.abc import Iterator

from opgen.codegen.job import File, Job
from opgen.codegen.rules import ContextReader, RuleBody
from opgen.codegen.rules.dtypes import DtypeInference
from opgen.codegen.rules.layout import Code, text_literal
from opgen.spec.model import Operator, Port


def render(job: Job) -> Iterator[File]:
    op = job.op
    if op.outputs:
        path, body = job.path("graph_infer"), dtype_body(op)
        uses = ["infer_dtype", *body.headers]
        yield job.file("graph_infer", path, "graph_infer/graph_infer.cpp.j2", uses=uses, body=body)


def dtype_body(op: Operator) -> RuleBody:
    """Sets the dtype of every output of a `DtypeCall`."""
    return _ContextDtypes(op, RuleBody(op, ContextReader(op))).body


class _ContextDtypes(DtypeInference):
    def bind_given(self, port: Port, variable: str) -> None:
        self.body.call("BindGiven", variable, f"call.Output({ContextReader(self.op).slots(port)})")

    def write(self, port: Port, variable: str, own_dtypes: Code | None) -> None:
        target = (ContextReader(self.op).slots(port), text_literal(port.name), variable)
        if own_dtypes is None:
            self.body.call("call.SetDtype", *target)
        else:
            self.body.call("call.SetDtypes", *target, own_dtypes)
