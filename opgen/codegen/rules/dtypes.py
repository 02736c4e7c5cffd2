"""The statements that infer output dtypes, whatever holds the call.

An output's dtype is, in this order: fixed or bound by an input, its `dtype_from`, the one that the caller gave it, or
that of the first row that matches. GE gives float32 by default, so in a graph that dtype yields to the rows.
"""

from abc import ABC, abstractmethod
from itertools import product

from opgen.codegen.rules.body import RuleBody
from opgen.codegen.rules.expressions import literal
from opgen.codegen.rules.layout import Code, braces, text_literal
from opgen.rules.types import DTYPE, FORMAT
from opgen.spec.model import Operator, Port, Variable


class DtypeInference(ABC):
    """Fills `body`. A subclass says what happens at the outputs; `variable` is the name of a C++ `Variable`."""

    def __init__(self, op: Operator, body: RuleBody) -> None:
        self.op = op
        self.body = body
        self._locals: dict[Variable, str] = {}
        for variable in dict.fromkeys(port.dtype for port in op.ports):
            self._declare(variable)
        for port in op.inputs:
            self.bind(port, self._locals[port.dtype])
        open_outputs = [port for port in op.outputs if not is_settled(op, port.dtype)]
        for port in open_outputs:
            self._bind_output(port)
        ruled = {port.dtype for port in open_outputs if port.dtype_from and port.kind != "dynamic"}
        if any(port.dtype not in ruled and not port.dtype_from for port in open_outputs):
            self._bind_row()
        for port in op.outputs:
            rule = port.dtype_from if port in open_outputs and port.kind == "dynamic" else None
            self.write(port, self._locals[port.dtype], body.expression(rule) if rule else None)

    def bind(self, port: Port, variable: str) -> None:
        self.body.call("Bind", "call", variable, text_literal(port.name), self.body.port(port))

    @abstractmethod
    def bind_given(self, port: Port, variable: str) -> None: ...

    @abstractmethod
    def write(self, port: Port, variable: str, own_dtypes: Code | None) -> None:
        """`own_dtypes` has one for each tensor of a dynamic output."""

    def _literals(self, variable: Variable, values: tuple[str, ...]) -> tuple[Code, ...]:
        return tuple(literal(value, DTYPE if variable.sort == "dtype" else FORMAT) for value in values)

    def _declare(self, variable: Variable) -> None:
        accepted = braces(self._literals(variable, variable.values))
        name = variable.name.replace(".", "_").removesuffix("_format")
        self._locals[variable] = self.body.declare("Variable", f"{name}_{variable.sort}", accepted)

    def _bind_output(self, port: Port) -> None:
        local = self._locals[port.dtype]
        if port.dtype_from is None:
            self.bind_given(port, local)
        elif port.kind != "dynamic":
            self.body.call("BindRule", "call", local, text_literal(port.name), self.body.expression(port.dtype_from))

    def _bind_row(self) -> None:
        for variable in self.op.variables:
            binders = list(self.op.binders(variable)) if variable.sort == "format" and not variable.fixed else []
            if binders:
                self._declare(variable)
            for port in binders:
                self.body.call("BindFormat", self._locals[variable], self.body.port(port))
        columns = [variable for variable in self._locals if not variable.fixed]
        rows: dict[tuple[Code, ...], None] = {}
        for row in self.op.rows:
            # A row's ND also takes the plain formats, which the C++ then finds by equality alone.
            selectors = (tuple(value for value in each.values if each.fits(value, row[each.name])) for each in columns)
            rows |= dict.fromkeys(product(*map(self._literals, columns, selectors)))
        variables = braces(f"&{self._locals[variable]}" for variable in columns)
        self.body.call("BindRow", variables, braces(map(braces, rows)))


def is_settled(op: Operator, variable: Variable) -> bool:
    """Whether every call has bound it before any output is looked at."""
    return bool(variable.fixed) or any(port.kind == "required" for port in op.binders(variable))
