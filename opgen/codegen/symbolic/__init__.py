"""The kind `symbolic`: the spec's checks and shape rules as GE's InferSymbol function.

They are the rules of `infershape`, on the domain of GE's expressions. That function never refuses a call, so its checks
need no messages. GE's registry joins it with what `infershape` declares about data.
"""

from collections.abc import Iterator

from opgen.codegen.job import File, Job
from opgen.codegen.rules import ContextReader, RuleBody, shape_rule
from opgen.codegen.rules.layout import Code, call
from opgen.codegen.rules.readers import SocRead
from opgen.codegen.symbolic.limits import findings, why_always_declined
from opgen.diagnostics import Finding
from opgen.rules import Rule, tree
from opgen.spec.model import Port


class _Reader(ContextReader):
    def port(self, port: Port, reads_value: bool) -> Code:
        """An input comes with whatever values GE has for it."""
        return super().port(port, False)

    def soc(self) -> SocRead:
        read = super().soc()
        return read._replace(code=call("Told", read.code))


class _Body(RuleBody):
    def check(self, rule: Rule | tree.Node, message: str) -> None:
        self.call("call.Check", self.expression(rule))


def render(job: Job) -> Iterator[File | Finding]:
    op = job.op
    reader = _Reader(op)
    body = _Body(op, reader)
    declines = any(map(why_always_declined, op.outputs))
    if not declines:
        body.spec_checks()
        for port in op.outputs:
            rule = shape_rule(port)
            assert rule is not None
            setter = "call.SetShapes" if port.kind == "dynamic" else "call.SetShape"
            body.call(setter, reader.slots(port), body.expression(rule))
    path, uses = job.path("symbolic"), ["infer_symbol", *body.headers]
    yield job.file("symbolic", path, "symbolic/symbolic.cpp.j2", uses=uses, body=body, declines=declines)
    yield from findings(op)
