"""The C++ form of a Host CPU operator.

The class, with its checks, inference and registration, is always opgen's. What it computes is a header of its own:
compiled from `value`, or else a starter.
"""

from collections.abc import Iterator
from typing import Any

from opgen.codegen.comments import WIDTH, cpp_comment_lines
from opgen.codegen.cpp import bool_literal, fill, ge_dtype
from opgen.codegen.graph_infer import dtype_body
from opgen.codegen.host_cpu.computations import HOST_TYPES, Computation, computation_of
from opgen.codegen.infershape import shape_body
from opgen.codegen.job import File, Job
from opgen.codegen.kernel_lints import KERNEL_NOT_GENERATED, starter_hint
from opgen.codegen.layouts import relative
from opgen.codegen.rules import ContextReader, RuleBody, shape_rule
from opgen.codegen.rules.dtypes import is_settled
from opgen.codegen.rules.layout import Brackets, Code, call, text_literal
from opgen.codegen.values.names import KernelNames, formulas
from opgen.diagnostics import Finding
from opgen.kernels.elements import has_plain_values
from opgen.kernels.expr import Unsupported
from opgen.spec.model import Operator, Port, Row


def render_cpp(job: Job) -> Iterator[File | Finding]:
    op, computation = job.op, None
    if job.path("host_cpu_starter") in job.kept.edited:
        header = _starter(job, "its starter has been edited")
    else:
        try:
            computation = computation_of(op)
        except Unsupported as error:
            yield from _findings(op, error)
            header = _starter(job, error.reason)
        else:
            header = _compute_header(job, computation)
    yield header
    yield (source := _source(job, header, computation))
    path = job.path("host_cpu_cmake")
    yield job.file(
        "host_cpu",
        path,
        "host_cpu/CMakeLists.txt.j2",
        source=relative(source.path, path),
        proto=_proto(job, path),
        reads_soc="soc" in source.support,
    )


def _findings(op: Operator, obstacle: Unsupported) -> Iterator[Finding]:
    if has_plain_values(op):
        hint = obstacle.hint or starter_hint(obstacle.remedy)
        message = f"the Host CPU computation is a starter: {obstacle.reason}"
        yield KERNEL_NOT_GENERATED.at(op.host_cpu.position if op.host_cpu else op.position, message, hint)


def _proto(job: Job, path: str) -> str | None:
    """How the file at `path` names the prototype, where there is one."""
    has_proto = job.wants("proto") and not (job.op.host_cpu and job.op.host_cpu.builtin)
    return relative(job.path("proto"), path) if has_proto else None


def _allocates(op: Operator) -> bool:
    """Whether the spec says enough for the class to allocate every output."""
    return all(port.kind == "required" and shape_rule(port) and not port.depends_on_compute for port in op.outputs)


def _starter(job: Job, reason: str) -> File:
    path = job.path("host_cpu_starter")
    return job.file(
        "host_cpu",
        path,
        "host_cpu/starter.h.j2",
        starter=True,
        comment=cpp_comment_lines(f"opgen could not write this function: {reason}.", WIDTH - 3),
        allocates=_allocates(job.op),
        where=f"fill in {path}",
    )


def computation_values(op: Operator, computation: Computation) -> dict[str, Any]:
    """What computation.j2 lays out."""
    names = computation.names
    pointers = [f"{'' if each.is_output else 'const '}{each.type}* {each.stem}Data" for each in names.ports]
    parameters = [*pointers, *computation.extras, "[[maybe_unused]] const Parameters& parameters"]
    return {
        "names": names,
        "formulas": formulas(op),
        "fields": computation.fields,
        "signature": fill("inline bool Compute(", parameters, ")", 4),
        **computation.statements(),
    }


def compute_arguments(computation: Computation) -> list[str]:
    """How a function that has a `call` and its `parameters` calls the computation."""
    tensors = (
        f"call.{'Output' if each.is_output else 'Input'}Data<{each.type}>({each.port.index})"
        for each in computation.names.ports
    )
    return [*tensors, *computation.extras.values(), "parameters"]


def _compute_header(job: Job, computation: Computation) -> File:
    path, values = job.path("host_cpu_compute"), computation_values(job.op, computation)
    return job.file("host_cpu", path, "host_cpu/compute.h.j2", uses=[computation.header], **values)


class _RowReader(ContextReader):
    """Reads from a `HostCall`, and outputs' dtypes from the `row` of the call."""

    def port(self, port: Port, reads_value: bool) -> Code:
        if not port.is_output:
            return super().port(port, reads_value)
        return "Tuple<Tensor<Int>>(UNKNOWN)" if port.kind == "dynamic" else call("OutputOf", _in_row(self.op, port))


def _in_row(op: Operator, output: Port) -> str:
    return f"row.dtypes[{len(op.inputs) + output.index}]"


def _match_body(op: Operator) -> RuleBody:
    """Finds the call's row. An output whose dtype follows from the inputs' leaves the choice to the row."""
    body = RuleBody(op, ContextReader(op))

    def dtype(port: Port) -> Code:
        if not port.is_output:
            return call("call.Admit", str(port.index), text_literal(port.name), bool_literal(port.kind == "required"))
        if port.kind == "dynamic" or is_settled(op, port.dtype):
            return "UNKNOWN"
        return body.expression(port.dtype_from) if port.dtype_from else f"call.Output({port.index}).dtype"

    names = text_literal(", ".join(port.name for port in op.ports))
    body.call("return call.FindRow", "ROWS", names, Brackets("Tuple<Int>{", tuple(map(dtype, op.ports)), "}"))
    return body


def _execute_body(op: Operator, computation: Computation | None) -> RuleBody:
    body = RuleBody(op, _RowReader(op), reserved=["row", "parameters"])
    body.spec_checks()
    for check in computation.checks if computation else ():
        body.check(check.rule, check.message or "")
    shapes = {
        port: body.named_result(rule, f"{port.name}_shape")
        for port in op.outputs
        if _allocates(op) and (rule := shape_rule(port))
    }
    if computation:
        body.add("Parameters parameters;")
        computation.fill_in(body)
    for port, shape in shapes.items():
        if port.in_place:
            body.call("call.Reuse", text_literal(port.name), shape, str(op.input(port.name).index))
        else:
            body.call("call.Allocate", text_literal(port.name), shape, _in_row(op, port))
    if computation:
        body.call(f"call.{computation.method}", "row", "parameters")
    else:
        body.call("call.Compute", f"::{op.op}HostCpu::Compute")
    return body


def _row_entry(op: Operator, row: Row, names: KernelNames | None) -> str:
    dtypes = [ge_dtype(port.dtype_in(row)) for port in op.ports]
    if names is None:
        return fill("    {{", dtypes, "}, nullptr},", 6)
    types = names.arguments(lambda variable: HOST_TYPES[row[variable.name]])
    return fill("    {{", [*dtypes[:-1], f"{dtypes[-1]}}}", *f"ComputeRow{types}".split(", ")], "},", 6)


def _source(job: Job, header: File, computation: Computation | None) -> File:
    op, path = job.op, job.path("host_cpu")
    names = computation.names if computation else None
    infers = bool(op.outputs) and all(shape_rule(port) for port in op.outputs)
    match, execute = _match_body(op), _execute_body(op, computation)
    inference = [shape_body(op), dtype_body(op)] if infers else []
    return job.file(
        "host_cpu",
        path,
        "host_cpu/host_cpu.cpp.j2",
        proto=_proto(job, path),
        header=relative(header.path, path),
        uses=["host_cpu", *dict.fromkeys(header for body in (match, execute, *inference) for header in body.headers)],
        names=names,
        launch=fill("    return Compute(", compute_arguments(computation) if computation else [], ");", 8),
        rows=list(dict.fromkeys(_row_entry(op, row, names) for row in op.rows)),
        match=match,
        execute=execute,
        inference=inference,
    )
