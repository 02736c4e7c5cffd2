"""The kind `onnx_plugin`: tells GE's ONNX parser which nodes become this operator, and converts their attrs.

GE matches `domain::opset::Type` exactly, so every opset of a span is listed. The operator repos compile ONNX's protobuf
classes, and a plugin there reads the node itself. Elsewhere it gets GE's JSON of the node, whose lone floats have six
digits.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field

from opgen.codegen.attr_values import cpp_value
from opgen.codegen.cpp import string_literal, unique
from opgen.codegen.job import File, Job
from opgen.codegen.plugin_attrs import take_statement
from opgen.spec.model import AttrValue
from opgen.spec.onnx.mapping import Conversion, conversions

_ONNX_TYPES = {int: "int", float: "float", str: "string"}
_FIXED_AS = {"int": "int64_t", "float": "float", "string": "std::string"}


@dataclass
class _Parser:
    name: str
    statements: tuple[str, ...]
    origins: list[str] = field(default_factory=list)


def _fix(name: str, default: "AttrValue | None") -> str:
    if default is None:
        return f"node.Forbid({string_literal(name)});"
    if isinstance(default, tuple):
        item = _ONNX_TYPES[type(default[0])]
        cpp_type, value = f"std::vector<{_FIXED_AS[item]}>", cpp_value(f"list_{item}", default)
    else:
        item = _ONNX_TYPES[type(default)]
        cpp_type, value = _FIXED_AS[item], cpp_value(item, default)
    return f"node.Expect<{cpp_type}>({string_literal(name)}, {value});"


def _statements(job: Job, conversion: Conversion) -> Iterator[str]:
    for port in job.op.ports:
        if port.kind == "dynamic":
            yield f"node.Count{port.side.title()}s({string_literal(port.name)}, {port.index});"
    yield from (take_statement(job, taken) for taken in conversion.taken)
    yield from (_fix(name, default) for name, default in conversion.fixed.items())


def render(job: Job) -> Iterator[File]:
    op = job.op
    parsers: dict[tuple[str, ...], _Parser] = {}
    names: set[str] = set()
    for origin in op.frameworks.onnx:
        for opsets, conversion in conversions(op, origin):
            statements = tuple(_statements(job, conversion))
            if statements not in parsers:
                parsers[statements] = _Parser(unique(f"{op.op}FromOnnx", names), statements)
            parsers[statements].origins += (string_literal(origin.type_in(opset)) for opset in opsets)
    if parsers:
        has_protobuf = job.layout.is_repo
        yield job.file(
            "onnx_plugin",
            job.path("onnx_plugin"),
            "frameworks/onnx_plugin.cpp.j2",
            uses=["onnx_protobuf" if has_protobuf else "onnx_json"],
            has_protobuf=has_protobuf,
            parsers=parsers.values(),
        )
