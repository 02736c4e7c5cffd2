"""`op_plugin/<name>_plugin.cpp`: the PyTorch operator. Its Meta function infers; its NPU function calls aclnn."""

from collections.abc import Iterator

from opgen.cann.dtypes import DTYPES
from opgen.codegen.api.block import wrapped
from opgen.codegen.api.inference import reads_soc, rule_functions
from opgen.codegen.api.obstacles import Obstacle, explain, obstacles
from opgen.codegen.api.signature import Signature, is_read_on_host
from opgen.codegen.job import File, Job
from opgen.codegen.layouts import relative
from opgen.codegen.op_plugin.functions import Functions
from opgen.codegen.op_plugin.launch import Launch, launch_of, unlike_derived_api
from opgen.codegen.op_plugin.schema import bounds_name, bounds_schema, schema, torch_name
from opgen.codegen.rules import shape_rule
from opgen.codegen.rules.layout import braces, call, text_literal
from opgen.codegen.support import NAMESPACE
from opgen.diagnostics import Finding
from opgen.spec.model import Operator


def _missing_shapes(op: Operator) -> list[Obstacle]:
    return [(port.position, f"`{port.name}` has no `shape` rule") for port in op.outputs if shape_rule(port) is None]


def _obstacles(op: Operator) -> list[Obstacle]:
    found = obstacles(op) + _missing_shapes(op)
    for port in op.ports:
        is_needed = port.is_output or (port.kind != "optional" and not is_read_on_host(op, port))
        if is_needed and not any(DTYPES[name].torch for name in port.dtype.values):
            found.append((port.position, f"PyTorch has none of the dtypes of `{port.name}`"))
    if all(port.kind == "optional" or is_read_on_host(op, port) for port in op.inputs):
        found.append((op.position, "PyTorch needs a required input tensor to dispatch on"))
    return found


def has_plugin(job: Job) -> bool:
    return job.wants("op_plugin") and bool(job.op.socs) and not _obstacles(job.op) and not unlike_derived_api(job)


def _operator(op: Operator) -> str:
    """Declares `OP`, with those of its dtypes that the support library leaves out for the sake of older PyTorch."""
    named = {name for port in op.ports for name in port.dtype.values}
    later = [
        braces([f"at::ScalarType::{dtype.torch.scalar_type}", f"ge::{dtype.enum}"])
        for dtype in DTYPES.values()
        if dtype.name in named and dtype.torch and dtype.torch.meta_only
    ]
    name = text_literal(torch_name(op.name))
    return wrapped("", call("const TorchOperator OP", name, *([braces(later)] if later else [])), ";")


def render(job: Job) -> Iterator[File | Finding]:
    op = job.op
    if not op.socs:
        return
    if found := _obstacles(op):
        remedy = "give it one, or write the plugin by hand and add `generate: {except: [op_plugin]}`"
        yield from explain("op_plugin", found, remedy if found == _missing_shapes(op) else "")
        return
    if found := unlike_derived_api(job):
        yield from explain("op_plugin", found, "add `generate: {also: [op_api]}`")
        return
    signature = Signature(op)
    path, namespace = job.path("op_plugin"), job.settings.torch_namespace
    rules, name = rule_functions(signature, any_domain=True), text_literal(torch_name(op.name))
    launch = launch_of(job)
    functions = Functions(signature, rules, launch)
    names = {"Meta": text_literal(bounds_name(op))} if signature.resized else {}
    schemas = [schema(signature), *([bounds_schema(signature)] if signature.resized else [])]
    writes_in_place = any(port.in_place for port in op.outputs)
    kernel = [f"{NAMESPACE}::NoFormula()"] if writes_in_place else []
    yield job.file(
        "op_plugin",
        path,
        "op_plugin/plugin.cpp.j2",
        uses=[
            *["torch_launch"] * (launch is not Launch.PROJECT),
            "torch_meta",
            *["torch_in_place"] * writes_in_place,
            *["torch_resized"] * bool(signature.resized),
            *["torch_soc"] * reads_soc(rules),
        ],
        aclnn_common=relative(job.path("launch_header"), path) if launch is Launch.PROJECT else "",
        operator=_operator(op),
        rules=rules,
        functions=functions.bodies,
        namespace=namespace,
        definition="\n".join(wrapped("    ", call("m.def", text_literal(each)), ";") for each in schemas),
        no_formula=wrapped(
            "    ", call(f"{op.op}Plugin::OP.RefuseBackward", "m", text_literal(namespace), *kernel), ";"
        ),
        implementations={
            key: wrapped("    ", call("m.impl", names.get(key, name), f"{op.op}Plugin::{function}"), ";")
            for key, function in functions.by_key.items()
        },
    )
