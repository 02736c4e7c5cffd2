"""`op_api`: the L0 function, which infers, allocates and queues the kernel, and the two-phase L2 API around it."""

from collections.abc import Iterator

from opgen.cann.socs import SOCS
from opgen.codegen.api.inference import CallReader, inference_bodies, is_told_by_caller
from opgen.codegen.api.signature import (
    ACLNN_TYPES,
    Parameter,
    Signature,
    assumed_format,
    explain,
    integer_dtype,
    obstacles,
)
from opgen.codegen.attr_values import cpp_call, needs_cmath
from opgen.codegen.comments import WIDTH, cpp_comment_lines
from opgen.codegen.cpp import fill, ge_dtype, ge_format
from opgen.codegen.job import File, Job
from opgen.codegen.rules import helpers
from opgen.codegen.rules.layout import Brackets, call, statement
from opgen.diagnostics import Finding
from opgen.spec.model import Attr, Operator, Port

_MARGIN = "    "
_LIST_ITEMS = {
    "list_int": ("Int", "int64_t"),
    "list_dtype": ("Int", "int64_t"),
    "list_float": ("Float", "float"),
    "list_bool": ("Bool", "bool"),
}


def _declared(parameters: list[Parameter]) -> list[str]:
    return [f"{ACLNN_TYPES[parameter.form]} {parameter.name}" for parameter in parameters]


def _function(opening: str, parameters: list[str]) -> str:
    return fill(f"{opening}(", parameters, ") ", indent=4).rstrip()


def _soc_bits(op: Operator) -> dict[str, int]:
    """A bit for each SoC that the API can recognise; none where all have the same rows."""
    if all(soc.rows == op.rows for soc in op.socs):
        return {}
    known = [soc.name for soc in op.socs if soc.name in SOCS and SOCS[soc.name].aclnn_enum]
    return {name: 1 << place for place, name in enumerate(known)}


def _row_table(op: Operator, bits: dict[str, int]) -> list[str]:
    owned = {name: {tuple(row.values()) for row in op.soc(name).rows} for name in bits}
    entries = []
    for row in op.rows:
        slots = [f"{{{ge_dtype(port.dtype_in(row))}, {ge_format(port.format_in(row))}}}" for port in op.ports]
        socs = sum(bit for name, bit in bits.items() if tuple(row.values()) in owned[name])
        entries.append(fill(_MARGIN + "{{", slots, f"}}, {socs:#x}}}," if bits else "}},"))
    return entries


def _checks_header(job: Job, signature: Signature) -> File:
    op, reader = job.op, CallReader(signature, ge_enums=True, has_outputs=True)
    dtypes, shapes = inference_bodies(reader)
    parameters = [*signature.inputs.values(), *signature.attrs.values(), *signature.outputs.values()]
    bits = _soc_bits(op)
    code = job.text(
        "op_api/checks_code.j2",
        fields=_declared(parameters),
        forms={parameter.form for parameter in parameters},
        dtypes=dtypes.text(),
        shapes=shapes.text(),
        dynamic_outputs=" || ".join(
            f"i == INPUT_COUNT + {port.index}" for port in op.outputs if port.kind == "dynamic"
        ),
        rows=_row_table(op, bits),
        socs={SOCS[name].aclnn_enum: f"{bit:#x}" for name, bit in bits.items()},
        ports=statement(f"{_MARGIN}return ", Brackets("{", tuple(map(reader.tensors, op.ports)), "}")),
        names=fill(
            "constexpr const char* PORT_NAMES[PORT_COUNT] = {", (f'"{port.name}"' for port in op.ports), "};", 4
        ),
    )
    support = helpers(dtypes, shapes, code=code)
    return job.file("op_api", f"op_api/{op.name}_api_checks.h", "op_api/checks.h.j2", support=support, code=code)


def _l0_parameters(signature: Signature) -> list[Parameter]:
    told = [parameter for port, parameter in signature.outputs.items() if is_told_by_caller(signature.op, port)]
    return [*signature.inputs.values(), *signature.attrs.values(), *told]


def _l0_type(signature: Signature) -> str:
    types = [ACLNN_TYPES[signature.of_output(port).form] for port in signature.op.outputs]
    if len(types) > 1:
        return fill("std::tuple<", types, ">")
    return types[0] if types else "bool"


def _l0_input(signature: Signature, port: Port, steps: list[dict[str, str]]) -> str:
    """The argument for the kernel. Adds to `steps` the local that holds it, if it needs one."""
    op, parameter = signature.op, signature.inputs.get(port)
    if parameter is None:
        return "static_cast<const aclTensor*>(nullptr)"
    if parameter.form == "integers":
        code = f"executor->ConvertToTensor({parameter.name}, {ge_dtype(integer_dtype(op, port))})"
    elif assumed_format(op, port) != "ND":
        code = f"{op.op}Api::WithFormat({parameter.name}, row->slots[{port.index}].format, executor)"
    else:
        return parameter.name
    local = signature.claim(f"{parameter.name}_input")
    steps.append(_step(local, code, parameter.name if parameter.may_be_absent else ""))
    return local


def _l0_files(job: Job, signature: Signature) -> Iterator[File]:
    op, parameters = job.op, _l0_parameters(signature)
    steps: list[dict[str, str]] = []
    inputs = [_l0_input(signature, port, steps) for port in op.inputs]
    outputs = []
    for port in op.outputs:
        local = inputs[op.input(port.name).index] if port.in_place else signature.claim(f"{port.name}_result")
        if not port.in_place:
            allocate = "AllocateAll" if port.kind == "dynamic" else "Allocate"
            slot = f"row->slots[{len(op.inputs) + port.index}]"
            steps.append(_step(local, f"{op.op}Api::{allocate}(outputs[{port.index}], {slot}.format, executor)"))
        outputs.append(local)
    attrs = [
        f"static_cast<float>({each.name})" if each.form == "float" else each.name for each in signature.attrs.values()
    ]
    groups = {"OP_INPUT": inputs, "OP_OUTPUT": outputs, "OP_ATTR": attrs}
    launch = call(
        "ADD_TO_LAUNCHER_LIST_AICORE", op.op, *(call(macro, *names) for macro, names in groups.items() if names)
    )
    fields = [*signature.inputs.values(), *signature.attrs.values(), *signature.outputs.values()]
    result_type = _l0_type(signature)
    opening = f"{result_type}\n{op.op}" if len(op.outputs) > 1 else f"{result_type} {op.op}"
    *type_lines, last = opening.split("\n")
    head = "\n".join([*type_lines, _function(last, [*_declared(parameters), "aclOpExecutor* executor"])])
    yield job.file("op_api", f"op_api/{op.name}.h", "op_api/l0.h.j2", head=head)
    yield job.file(
        "op_api",
        f"op_api/{op.name}.cpp",
        "op_api/l0.cpp.j2",
        head=head,
        trace=fill(f"{_MARGIN}L0_DFX(", [op.op, *(each.name for each in parameters)], ");") if parameters else "",
        call=_call_statement(op, [each.name if each in parameters else "nullptr" for each in fields]),
        steps=steps,
        launch="\n".join(statement(f"{_MARGIN}const aclnnStatus status = ", launch)),
        result=fill(f"{_MARGIN}return {{", outputs, "};")
        if len(outputs) > 1
        else f"{_MARGIN}return {[*outputs, 'true'][0]};",
    )


def _step(local: str, code: str, unless_absent: str = "") -> dict[str, str]:
    """A local that must not be null, unless the parameter that it is made from is."""
    value = f"{unless_absent} == nullptr ? nullptr :\n{_MARGIN * 2}{code}" if unless_absent else code
    statement = f"{_MARGIN}const auto* {local} = {value};"
    if len(statement) > WIDTH and not unless_absent:
        statement = f"{_MARGIN}const auto* {local} =\n{_MARGIN * 2}{code};"
    holds = f"{unless_absent} == nullptr || {local} != nullptr" if unless_absent else f"{local} != nullptr"
    return {"statement": statement, "holds": holds}


def _call_statement(op: Operator, fields: list[str]) -> str:
    return fill(f"{_MARGIN}const {op.op}Api::Call call{{", fields, "};", indent=8)


def _default(attr: Attr, name: str) -> str | None:
    """The statement that gives a null attr its default, and makes a list outlive the caller's."""
    default = attr.when_absent
    if attr.type == "string" and default is not None:
        return cpp_call(f"{_MARGIN}{name} = {name} != nullptr ? {name} : ", attr.type, default, ";")
    if attr.type.startswith("list_"):
        return cpp_call(
            f"{_MARGIN}{name} = Keep({name}, ", attr.type, default or (), ", uniqueExecutor.get());", "ge::"
        )
    return None


def _documentation(signature: Signature) -> list[str]:
    lines = [
        f"Checks a call to {signature.op.op}, and gives its executor and workspace size.",
        signature.op.summary,
        "",
    ]
    for direction, group in (("in", signature.inputs), ("in", signature.attrs), ("out", signature.outputs)):
        for subject, parameter in group.items():
            may_be_null = parameter.may_be_absent and "*" in ACLNN_TYPES[parameter.form]
            lines.append(f"@param [{direction}] {parameter.name} {subject.doc}{' May be null.' * may_be_null}")
    return [f" * {line}".rstrip() for line in cpp_comment_lines("\n".join(lines), WIDTH - 3)]


def _l2_files(job: Job, signature: Signature) -> Iterator[File]:
    op = job.op
    given, results = [*signature.inputs.values(), *signature.attrs.values()], list(signature.outputs.values())
    parameters = [*_declared(given + results), "uint64_t* workspaceSize", "aclOpExecutor** executor"]
    name = f"aclnn{op.op}GetWorkspaceSize"
    yield job.file(
        "op_api",
        f"op_api/aclnn_{op.name}.h",
        "op_api/l2.h.j2",
        head=_function(f"ACLNN_API aclnnStatus {name}", parameters),
        documentation=_documentation(signature),
    )
    written = [signature.of_output(port) for port in op.outputs]
    trace = [call(macro, *(each.name for each in group)) for macro, group in (("DFX_IN", given), ("DFX_OUT", written))]
    arguments = [*(each.name for each in _l0_parameters(signature)), "uniqueExecutor.get()"]
    yield job.file(
        "op_api",
        f"op_api/aclnn_{op.name}.cpp",
        "op_api/l2.cpp.j2",
        head=_function(f"aclnnStatus {name}", parameters),
        forms={each.form for each in given + results},
        needs_cmath=any(needs_cmath(attr.default) for attr in op.attrs),
        trace="\n".join(statement(_MARGIN, call("L2_DFX_PHASE_1", f"aclnn{op.op}", *trace))),
        needed=[each.name for each in given + results if "*" in ACLNN_TYPES[each.form] and not each.may_be_absent],
        defaults={each: text for attr, each in signature.attrs.items() if (text := _default(attr, each.name))},
        kept={name: item for form, (name, item) in _LIST_ITEMS.items() if any(attr.type == form for attr in op.attrs)},
        call=_call_statement(op, [each.name for each in given + results]),
        packed=[
            each for port, each in signature.inputs.items() if each.form != "integers" and port.contiguous != "ignore"
        ],
        launch=fill(f"{_MARGIN}const auto results = l0op::{op.op}(", arguments, ");", indent=8),
        copies={
            "results" if len(written) == 1 else f"std::get<{place}>(results)": each.name
            for place, each in enumerate(written)
        },
    )


def render(job: Job) -> Iterator[File | Finding]:
    if not job.op.socs or not job.op.ports:
        return
    if reasons := obstacles(job.op):
        yield from explain("op_api", reasons)
        return
    signature = Signature(job.op)
    yield _checks_header(job, signature)
    yield from _l0_files(job, signature)
    yield from _l2_files(job, signature)
