"""Calls as entries of constant C++ tables, which compile far faster than a test function for each."""

import re
from collections.abc import Iterable
from dataclasses import replace

from opgen.cann.dtypes import DTYPES
from opgen.cases.derive import ResolvedCase
from opgen.codegen.attr_values import cpp_value
from opgen.codegen.cpp import fill, ge_dtype, ge_format, int_literal, string_literal
from opgen.codegen.job import File, Job
from opgen.codegen.rules.layout import Code, braces, flat, statement, text_literal
from opgen.infer.binding import bind, without_choices
from opgen.infer.calls import Call, CallError, Descs, TensorDesc, labelled, tensors_of
from opgen.rules.evaluate import UNKNOWN_DIM
from opgen.spec.model import Attr, AttrValue, Operator, Port

_UNBROKEN = 96

_INTS = "std::initializer_list<int64_t>"
_ATTR_TYPES = {
    "int": "int64_t",
    "dtype": "int64_t",
    "float": "float",
    "bool": "bool",
    "string": "const char*",
    "list_int": _INTS,
    "list_dtype": _INTS,
    "list_float": "std::initializer_list<float>",
    "list_bool": "std::initializer_list<bool>",
    "list_list_int": f"std::initializer_list<{_INTS}>",
}
"""An attr's type in the table. The harnesses take no others: those are passed as empty lists."""


def gtest_file(job: Job, path: str, template: str, uses: list[str], **values: object) -> File:
    """With what the tests of inference and of tiling both say: the ports, the attrs and the harness."""
    op, harness = job.op, job.layout.harness
    ports = (braced(string_literal(port.name) for port in side) for side in (op.inputs, op.outputs))
    return job.file(
        "ut",
        path,
        template,
        starter=False,
        uses=[*uses, f"test_{harness.replace('-', '_')}"],
        signature="\n".join(statement("const Signature OP = ", braced([string_literal(op.op), *ports]))),
        attrs={attr.name: _ATTR_TYPES.get(attr.type, _INTS) for attr in op.attrs},
        harness=harness.title().replace("-", ""),
        **values,
    )


def _attr_value(attr: Attr, call: Call) -> AttrValue | None:
    return call.attrs.get(attr.name, attr.when_absent)


def has_foreign_dtypes(op: Operator, call: Call) -> bool:
    """Whether an input has a dtype that the prototype lacks, or differs from another that shares its variable."""
    seen: dict[str, str] = {}
    return any(
        not port.dtype.accepts(desc.dtype) or seen.setdefault(port.dtype.name, desc.dtype) != desc.dtype
        for port in op.inputs
        for desc in tensors_of(call.inputs.get(port.name))
    )


def _is_read_as_graphs_store_it(op: Operator, attr: Attr) -> bool:
    """Whether the attr is a list of dtypes that a `dtype_from` reads, which no harness can test.

    That rule expects the list as a graph stores it. The harnesses pass it only as aclnn does, in 64-bit items.
    """
    rules = (port.dtype_from for port in op.outputs)
    return attr.type == "list_dtype" and any(rule and attr.name in rule.attrs for rule in rules)


def is_expressible(op: Operator, case: ResolvedCase) -> bool:
    """Whether the harnesses can make the call. One that lacks a required port or attr never gets past GE itself."""
    if any(desc.has_names for _, desc in labelled(case.call.inputs)):
        return False
    for attr in op.attrs:
        value = _attr_value(attr, case.call)
        if value is None or (value and (attr.type not in _ATTR_TYPES or _is_read_as_graphs_store_it(op, attr))):
            return False
    if case.outputs is not None or has_foreign_dtypes(op, case.call):
        return True
    try:
        bind(without_choices(op), case.call)
    except CallError:
        return False
    return True


def braced(items: Iterable[Code]) -> Code:
    """Like `braces`, but a short list becomes plain text at once, which is far quicker to lay out."""
    parts = tuple(items)
    text = "{" + ", ".join(map(flat, parts)) + "}"
    return text if len(text) <= _UNBROKEN and text.isascii() else braces(parts)


def _wrapped(value: int) -> str:
    """The tables hold int64, so a uint64 is written as the int64 with the same bits."""
    return int_literal(DTYPES["int64"].wrapped(value))


def _dims(desc: TensorDesc) -> Code:
    return braced(
        braced(map(str, desc.ranges[axis])) if desc.ranges and dim == UNKNOWN_DIM else str(dim)
        for axis, dim in enumerate(desc.shape)
    )


def _tensor(port: str, desc: TensorDesc) -> Code:
    parts = [string_literal(port), _dims(desc), ge_dtype(desc.dtype)]
    if desc.format != "ND" or desc.value is not None:
        parts.append(ge_format(desc.format))
    if desc.value is not None:
        parts += ["CONSTANT", braced(map(_wrapped, desc.value))]
    return braced(parts)


def _tensors(ports: Iterable[Port], descs: Descs) -> Code:
    return braced(_tensor(port.name, desc) for port in ports for desc in tensors_of(descs.get(port.name)))


def _attr(attr_type: str, value: AttrValue | None) -> Code:
    if attr_type not in _ATTR_TYPES or value is None:
        return "{}"
    if isinstance(value, tuple):
        return braced(_attr(attr_type.removeprefix("list_"), item) for item in value)
    return (
        text_literal(value) if isinstance(value, str) and attr_type == "string" else cpp_value(attr_type, value, "ge::")
    )


def call_members(op: Operator, call: Call, outputs: Descs) -> list[Code]:
    """The inputs, outputs and attrs of a table entry."""
    members = [_tensors(op.inputs, call.inputs), _tensors(op.outputs, outputs)]
    if op.attrs:
        members.append(braced(_attr(attr.type, _attr_value(attr, call)) for attr in op.attrs))
    return members


def _entry(members: list[Code]) -> str:
    texts = [member for member in members if isinstance(member, str)]
    if len(texts) == len(members):
        return fill("    {", texts, "},", indent=8)
    return "\n".join(statement("    ", braced(members), end=","))


def with_plain_name(case: ResolvedCase, number: int) -> ResolvedCase:
    """gtest takes only ASCII letters, digits and `_` in a name. Where nothing else is left, a case has its number."""
    plain = re.sub(r"[^A-Za-z0-9_]+", "_", case.name)
    if plain == case.name:
        return case
    return replace(case, name=plain.strip("_") or f"case_{number}")


def table_entries(cases: Iterable[tuple[str, list[Code]]]) -> list[str]:
    """Each case after its name. gtest takes no name twice."""
    entries = []
    taken = set()
    for number, (name, parts) in enumerate(cases, 1):
        plain = name
        while plain in taken:
            plain += f"_{number}"
        taken.add(plain)
        entries.append(_entry([f'"{plain}"', *parts]))
    return entries
