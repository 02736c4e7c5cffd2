"""`op_plugin/<name>_plugin.cpp`: the PyTorch operator. Its Meta function infers; its NPU function calls aclnn."""

import re
from collections.abc import Iterator

from opgen.cann.dtypes import DTYPES
from opgen.cann.formats import FORMATS, format_enum
from opgen.codegen.api.block import wrapped
from opgen.codegen.api.inference import CallReader, Inference
from opgen.codegen.api.obstacles import Obstacle, explain, obstacles
from opgen.codegen.api.signature import Signature, is_read_on_host
from opgen.codegen.job import File, Job
from opgen.codegen.op_plugin.functions import Functions
from opgen.codegen.op_plugin.schema import schema, torch_name
from opgen.codegen.op_plugin.types import SCALAR_TYPES, scalar_types
from opgen.codegen.pasted_rules import shape_rule
from opgen.codegen.rules.layout import call, text_literal
from opgen.diagnostics import Finding
from opgen.spec.model import Operator

_HEADER_MARKS = {"memory": "std::shared_ptr", "tuple": "std::tuple"}
_GE_VALUES = {dtype.enum: dtype.value for dtype in DTYPES.values()} | {
    format_enum(name): value for name, value in FORMATS.items()
}


def _obstacles(op: Operator) -> list[Obstacle]:
    found = obstacles(op)
    found += [(port.position, f"`{port.name}` has no `shape` rule") for port in op.outputs if shape_rule(port) is None]
    for port in op.ports:
        is_needed = port.is_output or (port.kind != "optional" and not is_read_on_host(op, port))
        if is_needed and SCALAR_TYPES.keys().isdisjoint(port.dtype.values):
            found.append((port.position, f"PyTorch has none of the dtypes of `{port.name}`"))
    if all(port.kind == "optional" or is_read_on_host(op, port) for port in op.inputs):
        found.append((op.position, "PyTorch needs a required input tensor to dispatch on"))
    return found


def _ge_constants(code: str) -> dict[str, int]:
    """The enumerators of GE that the code names. A plugin is built without GE's headers."""
    named = set(re.findall(r"\bge::(\w+)", code))
    return {name: value for name, value in _GE_VALUES.items() if name in named}


def render(job: Job) -> Iterator[File | Finding]:
    op = job.op
    if not op.socs:
        return
    if found := _obstacles(op):
        yield from explain("op_plugin", found)
        return
    signature = Signature(op)
    inference = Inference(job, CallReader(signature, has_outputs=False, optional="Present"))
    code = job.text(
        "op_plugin/code.j2",
        name=torch_name(op.name),
        scalar_types=scalar_types(op),
        forms={parameter.form for parameter in signature.given},
        inference=inference,
        functions=Functions(signature),
    )
    support = inference.support(code)
    needed = {"array", "utility", *(header for header, mark in _HEADER_MARKS.items() if mark in code)}
    name = text_literal(torch_name(op.name))
    qualified = text_literal(f"{job.settings.torch_namespace}::{torch_name(op.name)}")
    writes_in_place = any(port.in_place for port in op.outputs)
    kernel = (
        call(f"{op.op}Plugin::NoFormula")
        if writes_in_place
        else call("torch::autograd::autogradNotImplementedFallback")
    )
    yield job.file(
        "op_plugin",
        f"op_plugin/{op.name}_plugin.cpp",
        "op_plugin/plugin.cpp.j2",
        includes=sorted({*support.includes, *needed}),
        constants=_ge_constants(support.text + code),
        support=support.text,
        code=code,
        namespace=job.settings.torch_namespace,
        definition=wrapped("    ", call("m.def", text_literal(schema(signature))), ";"),
        writes_in_place=writes_in_place,
        lookup=wrapped(
            "    const auto op = ", call("c10::Dispatcher::singleton().findSchemaOrThrow", qualified, '""'), ";"
        ),
        no_formula=wrapped("        ", call("m.impl", name, "c10::DispatchKey::Autograd", kernel), ";"),
        implementations={
            key: wrapped("    ", call("m.impl", name, f"{op.op}Plugin::{function}"), ";")
            for key, function in (("Meta", "Meta"), ("PrivateUse1", "Npu"))
        },
    )
