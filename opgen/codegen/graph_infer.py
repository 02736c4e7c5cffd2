"""`op_graph/<name>_graph_infer.cpp`: GE's InferDataType function."""

from collections.abc import Iterator

from opgen.codegen.job import File, Job
from opgen.codegen.rules import ContextReader, RuleBody, helpers, output_slots
from opgen.codegen.rules.dtypes import DtypeInference, port_label
from opgen.codegen.rules.layout import Code
from opgen.spec.model import Operator, Port


def render(job: Job) -> Iterator[File]:
    op = job.op
    if op.outputs:
        body = dtype_body(op)
        path = f"op_graph/{op.name}_graph_infer.cpp"
        yield job.file("graph_infer", path, "graph_infer/graph_infer.cpp.j2", body=body.text(), support=helpers(body))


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
