"""Calls as entries of constant C++ tables, which compile far faster than a test function for each."""

import re
from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from opgen.cases.derive import ResolvedCase
from opgen.codegen.attr_values import cpp_value
from opgen.codegen.cpp import fill, ge_dtype, ge_format, int_literal, string_literal
from opgen.codegen.job import File, Job
from opgen.codegen.rules.layout import Brackets, Code, flat, statement, text_literal
from opgen.infer.binding import bind
from opgen.infer.calls import Call, CallError, Descs, TensorDesc, tensors_of
from opgen.rules.limits import INT_MAX
from opgen.spec.derived import once_per_operator
from opgen.spec.model import Attr, AttrValue, Operator, Port

_UNBROKEN = 96

_INTS = ("std::initializer_list<int64_t>", "std::vector<int64_t>")
_ATTR_TYPES = {
    "int": ("int64_t", "int64_t"),
    "dtype": ("int64_t", "int64_t"),
    "float": ("float", "float"),
    "bool": ("bool", "bool"),
    "string": ("const char*", "std::string"),
    "list_int": _INTS,
    "list_dtype": _INTS,
    "list_float": ("std::initializer_list<float>", "std::vector<float>"),
    "list_bool": ("std::initializer_list<bool>", "std::vector<bool>"),
    "list_list_int": ("std::initializer_list<std::initializer_list<int64_t>>", "std::vector<std::vector<int64_t>>"),
}
"""An attr's type in the table, and as the harnesses take it. They take no others: those are passed as empty lists."""


class _AttrMember(NamedTuple):
    name: str
    stored: str
    passed: str

    @property
    def expression(self) -> str:
        """The member of `attrs` as the harnesses take it."""
        member = f"attrs.{self.name}"
        if self.passed == self.stored:
            return member
        return f"{self.passed}({member})" if self.stored == "const char*" else f"ToVector({member})"

    @property
    def for_builder(self) -> str:
        """The member of `attrs` as GE's context builders take it."""
        return f"ge::AscendString(attrs.{self.name})" if self.passed == "std::string" else self.expression


def calls_header(op: Operator) -> str:
    return f"tests/ut/op_host/{op.name}_spec_calls.h"


def attr_members(op: Operator) -> list[_AttrMember]:
    return [_AttrMember(attr.name, *_ATTR_TYPES.get(attr.type, _INTS)) for attr in op.attrs]


def render_calls_header(job: Job) -> File:
    op = job.op
    return job.file(
        "ut",
        calls_header(op),
        "ut/calls.h.j2",
        attrs=attr_members(op),
        has_lists=any(member.passed.startswith("std::vector") for member in attr_members(op)),
        input_names=_names("INPUT_NAMES", op.inputs),
        output_names=_names("OUTPUT_NAMES", op.outputs),
    )


def _names(constant: str, ports: Iterable[Port]) -> str:
    names = braced(string_literal(port.name) for port in ports)
    return "\n".join(statement(f"constexpr std::initializer_list<const char*> {constant} = ", names))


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


@once_per_operator
def without_choices(op: Operator) -> Operator:
    return replace(op, attrs=tuple(replace(attr, choices=()) for attr in op.attrs))


def _is_read_as_graphs_store_it(op: Operator, attr: Attr) -> bool:
    """The harnesses pass a list of dtypes only as aclnn does, in 64-bit items."""
    rules = (port.dtype_from for port in op.outputs)
    return attr.type == "list_dtype" and any(rule and attr.name in rule.attrs for rule in rules)


def is_expressible(op: Operator, case: ResolvedCase) -> bool:
    """Whether the harnesses can make the call. One that lacks a required port or attr never gets past GE itself."""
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
    """Plain text where it is short, as that is far quicker to lay out."""
    parts = tuple(items)
    text = "{" + ", ".join(map(flat, parts)) + "}"
    return text if len(text) <= _UNBROKEN and text.isascii() else Brackets("{", parts, "}")


def _wrapped(value: int) -> str:
    """An unsigned value by its bits."""
    return int_literal(value - 2**64 if value > INT_MAX else value)


@lru_cache(maxsize=256)
def _port_and_shape(port: str, shape: tuple[int, ...]) -> tuple[Code, Code]:
    return string_literal(port), braced(map(str, shape))


def _tensor(port: str, desc: TensorDesc) -> Code:
    parts = [*_port_and_shape(port, desc.shape), ge_dtype(desc.dtype)]
    if desc.format != "ND" or desc.value is not None:
        parts.append(ge_format(desc.format))
    if desc.value is not None:
        parts += ["CONSTANT", braced(map(_wrapped, desc.value))]
    return braced(parts)


@lru_cache(maxsize=256)
def _tensor_list(*entries: tuple[str, TensorDesc | tuple[TensorDesc, ...]]) -> Code:
    """The tests of inference and of tiling make the same calls."""
    return braced(_tensor(port, desc) for port, entry in entries for desc in tensors_of(entry))


def _tensors(ports: Iterable[Port], descs: Descs) -> Code:
    return _tensor_list(*[(port.name, descs.get(port.name, ())) for port in ports])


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
