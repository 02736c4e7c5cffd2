"""`op_api/<name>_api_common.h`, which L0 and L2 share: `Resolve`, with the rules and the rows."""

from opgen.cann.socs import SOCS
from opgen.codegen.api.block import Block, wrapped
from opgen.codegen.api.inference import call_arguments, reads_soc, rule_functions
from opgen.codegen.api.signature import ApiParameter, Signature
from opgen.codegen.cpp import ge_dtype, ge_format
from opgen.codegen.job import File, Job
from opgen.codegen.rules.layout import Code, braces, call, text_literal
from opgen.spec.model import Operator, Row, SocSpec


def _socs_told_apart(op: Operator) -> dict[str, SocSpec]:
    """By their enumerators in `op::SocVersion`; none where all have the same rows."""
    if all(row in soc.rows for soc in op.socs for row in op.rows):
        return {}
    enums = ((SOCS[soc.name].aclnn_enum, soc) for soc in op.socs if soc.name in SOCS)
    return {f"op::SocVersion::{enum}": soc for enum, soc in enums if enum}


def _row(signature: Signature, row: Row, socs: dict[str, SocSpec]) -> str:
    ports = signature.op.ports
    has_formats = any(map(signature.names_its_axes, ports))
    fields = [braces(ge_dtype(port.dtype_in(row)) for port in ports)]
    if has_formats or socs:
        fields.append(braces(ge_format(port.format_in(row)) for port in ports if has_formats))
    if socs:
        fields.append(braces(enum for enum, soc in socs.items() if row in soc.rows))
    return wrapped("        ", braces(fields), ",")


def _read(parameter: ApiParameter, *assumed: Code) -> Code:
    return call("ReadTensors", parameter.name, *assumed)


def header(job: Job, signature: Signature) -> File:
    block, rules, socs = Block(), rule_functions(signature), _socs_told_apart(job.op)
    attrs = {attr: parameter.name for attr, parameter in signature.attrs.items()}
    block.call("AclnnCall call", *call_arguments(signature, _read, attrs, has_outputs=True))
    if reads_soc(rules):
        block.add("call.SetSoc(SocNamed(ShortSocVersion().c_str()));")
    block.call("call.Infer", *rules)
    for port, parameter in signature.resized.items():
        block.call("ExpectContiguous", "call", text_literal(port.name), parameter.name)
    rows = [_row(signature, row, socs) for row in signature.rows]
    end = wrapped("    }, ", braces(socs), ");") if socs else "    });"
    return job.file(
        "op_api",
        job.path("api_common"),
        "op_api/common.h.j2",
        uses=["aclnn", *["aclnn_resized"] * bool(signature.resized), *["soc_name"] * reads_soc(rules)],
        rules=rules,
        head=wrapped("", call("inline AclnnCall Resolve", *(each.declaration for each in signature.parameters))),
        resolve="\n".join([block.text(), "    call.Match({", *rows, end]),
    )
