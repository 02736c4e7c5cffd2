"""`op_plugin/<name>_plugin.cpp`: the PyTorch operator. Its Meta function infers; its NPU function calls aclnn.

The ACLNN project's `ACLNN_CMD` converts each argument by its exact type and passes any other as it is, so every
argument is a local of one of those types.
"""

import keyword
import math
import re
from collections.abc import Iterator
from dataclasses import dataclass

from opgen.cann.dtypes import DTYPES
from opgen.codegen.api.inference import CallReader, inference_bodies
from opgen.codegen.api.signature import Parameter, Signature, explain, obstacles
from opgen.codegen.attr_values import cpp_call, needs_cmath, plain_value
from opgen.codegen.cpp import fill
from opgen.codegen.job import File, Job
from opgen.codegen.rules import helpers, shape_rule
from opgen.codegen.rules.layout import call, statement, text_literal
from opgen.diagnostics import Finding, Position
from opgen.spec.model import Attr, AttrValue, Operator, Port

_MARGIN = "    "

_SCALAR_TYPES = {
    **{"float32": "Float", "float16": "Half", "bfloat16": "BFloat16", "double": "Double", "bool": "Bool"},
    **{"int8": "Char", "uint8": "Byte", "int16": "Short", "int32": "Int", "int64": "Long"},
    **{"complex32": "ComplexHalf", "complex64": "ComplexFloat", "complex128": "ComplexDouble"},
}
# The project's table of dtypes ends before these, and reads them as float32.
_META_ONLY_SCALAR_TYPES = {
    **{"uint16": "UInt16", "uint32": "UInt32", "uint64": "UInt64"},
    **{"float8_e5m2": "Float8_e5m2", "float8_e4m3fn": "Float8_e4m3fn"},
}


@dataclass(frozen=True)
class _Form:
    schema: str
    given: str
    """The C++ type that PyTorch passes."""
    passed: str
    """The type in `Call`, which goes to `ACLNN_CMD`."""
    conversion: str = "{}"
    storage: str = ""
    """What must hold the items while `passed` points at them."""


_FORMS = {
    "tensor": _Form("Tensor", "at::Tensor", "at::Tensor"),
    "tensors": _Form("Tensor[]", "at::TensorList", "at::TensorList"),
    "integers": _Form("int[]", "at::IntArrayRef", "at::IntArrayRef"),
    "int": _Form("int", "int64_t", "int64_t"),
    "float": _Form("float", "double", "double"),
    "bool": _Form("bool", "bool", "bool"),
    "dtype": _Form("ScalarType", "at::ScalarType", "int64_t", "GeDtype({})"),
    "string": _Form("str", "std::string", "const char*", "{}.c_str()"),
    "list_int": _Form("int[]", "std::vector<int64_t>", "at::IntArrayRef"),
    "list_dtype": _Form("int[]", "std::vector<int64_t>", "at::IntArrayRef"),
    "list_float": _Form("float[]", "std::vector<double>", "at::ArrayRef<float>", storage="std::vector<float>"),
    "list_bool": _Form("bool[]", "c10::List<bool>", "at::ArrayRef<bool>", storage="c10::SmallVector<bool>"),
}


def _schema_value(value: AttrValue) -> str | None:
    """None for what PyTorch's schema parser cannot read."""
    if isinstance(value, tuple):
        items = [_schema_value(item) for item in value]
        return None if None in items else f"[{', '.join(map(str, items))}]"
    if isinstance(value, str):
        return f"'{value}'" if re.fullmatch(r"[\w .+-]*", value, re.ASCII) else None
    return repr(value) if math.isfinite(value) and value != -(2**63) else None


def _schema_default(attr: Attr) -> str | None:
    """`None` also stands for a default that a schema cannot spell: the C++ then applies it."""
    if attr.when_absent is None:
        return None
    return "None" if attr.type == "dtype" else _schema_value(plain_value(attr.type, attr.when_absent)) or "None"


def _is_nullable(subject: Port | Attr) -> bool:
    return subject.kind == "optional" if isinstance(subject, Port) else _schema_default(subject) == "None"


def _schema(signature: Signature) -> str:
    op = signature.op
    written = {port.name for port in op.outputs if port.in_place}

    def argument(subject: Port | Attr, parameter: Parameter, default: str | None) -> str:
        kind = _FORMS[parameter.form].schema + "?" * _is_nullable(subject)
        if subject.name in written:
            kind = kind.replace("Tensor", f"Tensor(a{subject.index}!)")
        name = f"{subject.name}_" if keyword.iskeyword(subject.name) else subject.name
        return f"{kind} {name}" + (f"={default}" if default else "")

    last_needed = max(port.index for port in signature.inputs if port.kind != "optional")
    inputs = [
        argument(port, each, "None" if port.index > last_needed else None) for port, each in signature.inputs.items()
    ]
    attrs = [argument(attr, each, _schema_default(attr)) for attr, each in signature.attrs.items()]
    # Only keyword arguments may be required after one that has a default.
    has_default = ["=" in text for text in inputs + attrs]
    arguments = inputs + ["*"] * (has_default != sorted(has_default)) + attrs
    results = [_FORMS[each.form].schema for each in signature.outputs.values()]
    return f"{op.name}({', '.join(arguments)}) -> " + (results[0] if len(results) == 1 else f"({', '.join(results)})")


def _declaration(subject: Port | Attr, parameter: Parameter) -> str:
    given = _FORMS[parameter.form].given
    cpp_type = f"c10::optional<{given}>" if _is_nullable(subject) else given
    is_heavy = given in ("at::Tensor", "std::string") or "<" in given
    return f"const {cpp_type}& {parameter.name}" if is_heavy else f"{cpp_type} {parameter.name}"


def _attr_value(signature: Signature, attr: Attr, lines: list[str]) -> str:
    """The attr as `Call` holds it. Adds the locals that this takes to `lines`."""
    name, form = signature.attrs[attr].name, _FORMS[attr.type]
    if attr.when_absent is not None and _is_nullable(attr):
        default = plain_value(attr.type, attr.when_absent)
        if attr.type == "dtype":
            return f"{name} ? GeDtype(*{name}) : {default}"
        local = signature.claim(f"{name}_or_default")
        value_type = "list_int" if attr.type == "list_dtype" else attr.type
        opening = f"{_MARGIN}const auto {local} = {name}.value_or(" + form.given * isinstance(default, tuple)
        lines.append(cpp_call(opening, value_type, default, ");"))
        name = local
    if form.storage:
        local = signature.claim(f"{name}_items")
        lines.append(fill(f"{_MARGIN}const {form.storage} {local}(", [f"{name}.begin()", f"{name}.end()"], ");"))
        name = local
    return form.conversion.format(name)


def _anchor(signature: Signature) -> Parameter | None:
    """The tensor whose device the outputs go on. PyTorch dispatches on tensors, so there must be one."""
    tensors = [each for each in signature.inputs.values() if each.form != "integers" and not each.may_be_absent]
    return min(tensors, key=lambda each: each.form, default=None)


def _obstacles(op: Operator, signature: Signature) -> list[tuple[Position, str]]:
    found = [(port.position, f"`{port.name}` has no `shape` rule") for port in op.outputs if shape_rule(port) is None]
    if _anchor(signature) is None:
        found.append((op.position, "PyTorch needs a required input tensor to dispatch on"))
    return obstacles(op) + found


def _scalar_types(op: Operator, table: dict[str, str]) -> dict[str, int]:
    used = {dtype for port in op.ports for dtype in port.dtype.values}
    return {scalar: DTYPES[name].value for name, scalar in table.items() if table is _SCALAR_TYPES or name in used}


def _launch_values(signature: Signature) -> dict[str, object]:
    op = signature.op
    floats = {
        each.name: signature.claim(f"{each.name}_array")
        for each in signature.attrs.values()
        if each.form == "list_float"
    }
    given = [
        floats.get(each.name, f"call.{each.name}") for each in (*signature.inputs.values(), *signature.attrs.values())
    ]
    lists = {
        each.name: signature.claim(f"{each.name}_list") for each in signature.outputs.values() if each.form == "tensors"
    }
    results = [lists.get(each.name, each.name) for each in signature.outputs.values()]
    return {
        "float_arrays": floats,
        "result_lists": lists,
        "launch": "\n".join(statement(_MARGIN, call("ACLNN_CMD", f"aclnn{op.op}", *given, *results))),
        "checked": [f"call.{each.name}" for each in signature.inputs.values() if each.form != "integers"],
    }


def render(job: Job) -> Iterator[File | Finding]:
    op, signature = job.op, Signature(job.op)
    if not op.socs:
        return
    if reasons := _obstacles(op, signature):
        yield from explain("op_plugin", reasons)
        return
    given: dict[Port | Attr, Parameter] = dict([*signature.inputs.items(), *signature.attrs.items()])
    setup: list[str] = []
    values = [each.name for each in signature.inputs.values()] + [
        _attr_value(signature, attr, setup) for attr in op.attrs
    ]
    setup.append(fill(f"{_MARGIN}const Call call{{", values, "};", indent=8))
    fields = {
        each.name: f"c10::optional<{passed}>" if isinstance(subject, Port) and each.may_be_absent else passed
        for subject, each in given.items()
        for passed in [_FORMS[each.form].passed]
    }
    types = [
        "at::Tensor" if each.form == "tensor" else "std::vector<at::Tensor>" for each in signature.outputs.values()
    ]
    names = [each.name for each in signature.outputs.values()]
    dtypes, shapes = inference_bodies(CallReader(signature, ge_enums=False, has_outputs=False))
    declarations = [_declaration(subject, each) for subject, each in given.items()]
    code = job.text(
        "op_plugin/code.j2",
        scalar_types=_scalar_types(op, _SCALAR_TYPES),
        meta_only=_scalar_types(op, _META_ONLY_SCALAR_TYPES),
        fields=fields,
        forms={each.form for each in given.values()},
        dtypes=dtypes.text(),
        shapes=shapes.text(),
        result_type=fill("using Result = std::tuple<", types, ">;")
        if len(types) > 1
        else f"using Result = {[*types, 'void'][0]};",
        heads={name: fill(f"Result {name}(", declarations, ")", indent=4) for name in ("Meta", "Npu")},
        setup=setup,
        anchor=_anchor(signature),
        results={port.index: each for port, each in signature.outputs.items()},
        result=fill(f"{_MARGIN}return {{", names, "};")
        if len(names) > 1
        else "".join(f"{_MARGIN}return {name};" for name in names),
        **_launch_values(signature),
    )
    yield job.file(
        "op_plugin",
        f"op_plugin/{op.name}_plugin.cpp",
        "op_plugin/plugin.cpp.j2",
        support=helpers(dtypes, shapes, code=code),
        needs_cmath=any(needs_cmath(attr.default) for attr in op.attrs),
        code=code,
        namespace=job.settings.torch_namespace,
        definition="\n".join(statement(_MARGIN, call("m.def", text_literal(_schema(signature))))),
    )
