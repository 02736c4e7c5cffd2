"""`op_graph/<name>_graph_infer.cpp`: GE's InferDataType function.

An output's dtype is, in this order: fixed or bound by an input, its `dtype_from`, the one that the caller gave it, or
that of the first row that matches.
"""

from collections.abc import Iterator
from itertools import product

from opgen.codegen import cpp
from opgen.codegen.job import File, Job
from opgen.codegen.rules import ContextReader, RuleBody, helpers, output_slots
from opgen.codegen.rules.layout import Brackets, Code, text_literal
from opgen.spec.model import Operator, Port, Variable


def render(job: Job) -> Iterator[File]:
    op = job.op
    if op.outputs:
        body = dtype_body(op)
        path = f"op_graph/{op.name}_graph_infer.cpp"
        yield job.file("graph_infer", path, "graph_infer/graph_infer.cpp.j2", body=body.text(), support=helpers(body))


def dtype_body(op: Operator) -> RuleBody:
    """Writes the dtype of every output to an InferDataTypeContext."""
    return _Inference(op).body


def _enumerators(variable: Variable, values: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(map(cpp.ge_dtype if variable.sort == "dtype" else cpp.ge_format, values))


def _label(port: Port) -> Code:
    return text_literal(f"{'output' if port.is_output else 'input'} {port.name}")


class _Inference:
    def __init__(self, op: Operator) -> None:
        self._op = op
        self._locals: dict[Variable, str] = {}
        self.body = RuleBody(op, ContextReader(op, "dtype"))
        for variable in dict.fromkeys(port.dtype for port in op.ports):
            self._declare(variable)
        for port in op.inputs:
            self.body.call("BindInput", "problem", self._locals[port.dtype], "context", str(port.index), _label(port))
        open_outputs = [port for port in op.outputs if not self._is_settled(port.dtype)]
        for port in open_outputs:
            self._bind_output(port)
        ruled = {port.dtype for port in open_outputs if port.dtype_from and port.kind != "dynamic"}
        if any(port.dtype not in ruled and not port.dtype_from for port in open_outputs):
            self._bind_row()
        for port in op.outputs:
            self._write(port, has_own_dtypes=port in open_outputs and port.kind == "dynamic")

    def _declare(self, variable: Variable) -> None:
        accepted = _enumerators(variable, variable.values)
        fields: tuple[Code, ...] = (Brackets("{", accepted, "}"), *(accepted if variable.fixed else ()))
        name = variable.name.replace(".", "_").removesuffix("_format")
        local = f"{name}_{variable.sort}"
        self._locals[variable] = self.body.declare("Variable", local, Brackets("{", fields, "}"), const=False)

    def _is_settled(self, variable: Variable) -> bool:
        """Whether every call has bound it before any output is looked at."""
        return bool(variable.fixed) or any(port.kind == "required" for port in self._op.binders(variable))

    def _bind_output(self, port: Port) -> None:
        local = self._locals[port.dtype]
        if port.dtype_from is None:
            self.body.call("BindGiven", local, "context", output_slots(self._op, port)[0])
        elif port.kind != "dynamic":
            self.body.call("BindRule", "problem", local, self.body.expression(port.dtype_from), _label(port))

    def _bind_row(self) -> None:
        for variable in self._op.variables:
            binders = list(self._op.binders(variable)) if variable.sort == "format" and not variable.fixed else []
            if binders:
                self._declare(variable)
            for port in binders:
                self.body.call("BindFormat", self._locals[variable], "context", str(port.index))
        columns = [variable for variable in self._locals if not variable.fixed]
        rows: dict[tuple[str, ...], None] = {}
        for row in self._op.rows:
            # A row's ND also takes the plain formats, which the C++ then finds by equality alone.
            selectors = (tuple(value for value in each.values if each.fits(value, row[each.name])) for each in columns)
            rows |= dict.fromkeys(product(*map(_enumerators, columns, selectors)))
        variables = Brackets("{", tuple(f"&{self._locals[variable]}" for variable in columns), "}")
        self.body.call("BindRow", variables, Brackets("{", tuple(Brackets("{", row, "}") for row in rows), "}"))

    def _write(self, port: Port, has_own_dtypes: bool) -> None:
        target = ("problem", "context", *output_slots(self._op, port), self._locals[port.dtype])
        if has_own_dtypes and port.dtype_from:
            self.body.call("WriteDtypes", *target, self.body.expression(port.dtype_from), _label(port))
        else:
            self.body.call("WriteDtype", *target, _label(port))
