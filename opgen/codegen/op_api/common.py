"""`op_api/<name>_api_common.h`, which L0 and L2 share: inference, the table of rows, and making views and lists."""

from collections.abc import Callable

from opgen.cann.socs import SOCS
from opgen.codegen.api.block import braces, wrapped
from opgen.codegen.api.inference import CallReader, Inference
from opgen.codegen.api.signature import ApiParameter, Signature
from opgen.codegen.cpp import ge_dtype, ge_format
from opgen.codegen.job import File, Job
from opgen.codegen.rules.layout import Chain, Code, Lambda, call, text_literal
from opgen.spec.model import Operator, Row, SocSpec


def for_each_tensor(parameter: ApiParameter, executor: str, make: Callable[[str], Code]) -> Code:
    """What `make` gives for a tensor or, for a list, the list of what it gives for each."""
    if parameter.form != "tensors":
        return make(parameter.name)
    return list_of(f"{parameter.name}->Size()", executor, make(f"(*{parameter.name})[i]"))


def list_of(count: str, executor: str, item: Code) -> Code:
    """`item` is the tensor at `i`."""
    return call("api::MakeList", count, executor, Lambda("[&](size_t i)", item))


def has_formats(signature: Signature) -> bool:
    """Whether rows have formats. Most operators are ND throughout, and their table has dtypes alone."""
    return any(map(signature.names_its_axes, signature.op.ports))


def _socs_told_apart(op: Operator) -> dict[str, SocSpec]:
    """By their enumerators in `op::SocVersion`; none where all have the same rows."""
    if all(row in soc.rows for soc in op.socs for row in op.rows):
        return {}
    return {enum: soc for soc in op.socs if soc.name in SOCS and (enum := SOCS[soc.name].aclnn_enum)}


def _row(signature: Signature, row: Row, socs: dict[str, SocSpec]) -> str:
    ports = signature.op.ports
    fields: list[Code] = [braces(ge_dtype(port.dtype_in(row)) for port in ports)]
    if has_formats(signature):
        fields.append(braces(ge_format(port.format_in(row)) for port in ports))
    if socs:
        fields.append(Chain("|", tuple(f"ON_{enum}" for enum, soc in socs.items() if row in soc.rows) or ("0",)))
    return wrapped("    ", braces(fields), ",")


def header(job: Job, signature: Signature) -> File:
    op, reader = job.op, CallReader(signature, has_outputs=True)
    inference, socs = Inference(job, reader), _socs_told_apart(op)
    names = braces(text_literal(port.name) for port in op.ports)
    ports = {port: signature.of_port(port) for port in op.ports}
    code = job.text(
        "op_api/common_code.j2",
        fields=[parameter.declaration for parameter in signature.parameters],
        forms={parameter.form for parameter in ports.values()},
        has_formats=has_formats(signature),
        inference=inference,
        names=wrapped("constexpr const char* PORT_NAMES[PORT_COUNT] = ", names, ";"),
        ports=wrapped("    return ", braces(map(reader.tensors, ports)), ";"),
        rows=[_row(signature, row, socs) for row in signature.rows],
        socs=list(socs),
    )
    support = inference.support(code)
    return job.file(
        "op_api",
        f"op_api/{op.name}_api_common.h",
        "op_api/common.h.j2",
        includes=sorted({*support.includes, "array"}),
        support=support.text,
        code=code,
        tells_socs_apart=bool(socs),
    )
