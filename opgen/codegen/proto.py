"""The `REG_OP` prototype, with the doc comment that CANN's operator reference is built from.

`REG_OP` has no optional output and no formats. The repos' build cuts the doc comment, the guard and the `REG_OP` out
of the header with a pattern, so nothing may stand between them.
"""

import re
from collections.abc import Iterator

from opgen.cann.attrs import ATTR_TYPES
from opgen.cann.dtypes import DTYPES, GROUPS
from opgen.codegen.attr_values import cpp_call, cpp_value, needs_cmath
from opgen.codegen.comments import WIDTH, cpp_comment_lines
from opgen.codegen.cpp import fill, string_literal
from opgen.codegen.job import File, Job
from opgen.codegen.kept import IncludeGuard
from opgen.spec.model import Attr, Operator, Port, Variable

_INPUT_CLAUSES = {"optional": "OPTIONAL_INPUT", "virtual": "OPTIONAL_INPUT", "dynamic": "DYNAMIC_INPUT"}
_SECTION = re.compile(r"^(?=@(?:par|attention|see)\b)", re.MULTILINE)
_BARE_HEADING = re.compile(r"^(?:(Constraints:)|Restrictions:|Third-party framework compatibility:?)$", re.MULTILINE)
_TEXT_WIDTH = WIDTH - len(" * ")


def guard_macro(op_type: str) -> str:
    """Keeps a second copy of the prototype, in another header, from being compiled."""
    return f"OPS_PROTO_DEF_{op_type.upper()}"


def _with_dtypes(opening: str, variable: Variable) -> str:
    if len(variable.written) == 1 and variable.written[0] in GROUPS:
        return f"{opening}TensorType::{variable.written[0]}())"
    # TensorType has no constructor that takes a group beside a dtype.
    return fill(f"{opening}TensorType({{", (DTYPES[name].enum for name in variable.values), "}))")


def _port_clause(op: Operator, port: Port) -> str:
    if port.is_output:
        clause = "DYNAMIC_OUTPUT" if port.kind == "dynamic" else "OUTPUT"
    else:
        clause = _INPUT_CLAUSES.get(port.kind, "INPUT")
    opening = f"    .{clause}({port.name}, "
    if port.dtype.name in op.proto.symbols or port.dtype.name in op.proto.promote:
        return f"{opening}{string_literal(port.dtype.name)})"
    return _with_dtypes(opening, port.dtype)


def _attr_clause(attr: Attr) -> str:
    declared = f"{attr.name}, {ATTR_TYPES[attr.type].proto}"
    if attr.when_absent is None:
        return f"    .REQUIRED_ATTR({declared})"
    if attr.type == "tensor":
        return f"    .ATTR({declared}, Tensor())"
    return cpp_call(f"    .ATTR({declared}, ", attr.type, attr.when_absent, ")")


def _symbol_clauses(op: Operator) -> Iterator[str]:
    variables = {variable.name: variable for variable in op.variables}
    for name in op.proto.symbols:
        if name not in op.proto.promote:
            yield _with_dtypes(f"    .DATATYPE({name}, ", variables[name])
    for name, sources in op.proto.promote.items():
        yield fill(f"    .DATATYPE({name}, Promote({{", map(string_literal, sources), "}))")


def _with_facts(doc: str, facts: list[str]) -> str:
    """The author's words, then each sentence that they do not hold already, as an imported comment may."""
    said = "".join(doc.split())
    return " ".join(filter(None, (doc.strip(), *(fact for fact in facts if "".join(fact.split()) not in said))))


def _port_prose(op: Operator, port: Port) -> str:
    noun = {"optional": "An optional tensor.", "dynamic": "A list of tensors."}.get(port.kind, "A tensor.")
    first = next(other for other in op.ports if other.dtype == port.dtype)
    if port.dtype.fixed:
        fact = f"Must be of type {port.dtype.fixed}."
    elif first is port:
        fact = f"Must be one of the following types: {', '.join(port.dtype.values)}."
    else:
        fact = f'Has the same type as "{first.name}".'
    return _with_facts(port.doc.strip() or noun, [fact])


def _attr_prose(attr: Attr) -> str:
    sentences = []
    if attr.choices:
        choice_type = ATTR_TYPES[attr.type].element or attr.type
        sentences.append(f"One of {', '.join(cpp_value(choice_type, choice) for choice in attr.choices)}.")
    if attr.when_absent is None:
        sentences.append("Required.")
    elif attr.type == "tensor":
        sentences.append("Defaults to an empty tensor.")
    else:
        sentences.append(f"Defaults to {cpp_value(attr.type, attr.when_absent)}.")
    return _with_facts(attr.doc, sentences)


def _item_list(title: str, items: list[tuple[str, str]]) -> list[str]:
    lines = [f"@par {title}:"] if items else []
    for name, prose in items:
        first, *rest = cpp_comment_lines(f"@li {name}: {prose}", _TEXT_WIDTH - 4)
        lines += [first, *(f"    {line}" for line in rest)]
    return lines


def _doc_comment(op: Operator) -> list[str]:
    """The comment's lines. The description's sections, under CANN's usual headings, follow the ports."""
    tagged = _BARE_HEADING.sub(lambda heading: f"@{'attention' if heading[1] else 'par'} {heading[0]}", op.description)
    introduction, *sections = _SECTION.split(tagged, maxsplit=1)
    blocks = [
        cpp_comment_lines(f"@brief {op.summary.strip() or op.op}", _TEXT_WIDTH),
        cpp_comment_lines(introduction.strip(), _TEXT_WIDTH),
        _item_list("Inputs", [(port.name, _port_prose(op, port)) for port in op.inputs]),
        _item_list("Attributes", [(attr.name, _attr_prose(attr)) for attr in op.public_attrs]),
        _item_list("Outputs", [(port.name, _port_prose(op, port)) for port in op.outputs]),
        cpp_comment_lines("".join(sections).strip(), _TEXT_WIDTH),
    ]
    lines = [line for block in blocks if block for line in ("", *block)]
    return [f" * {line}".rstrip() for line in lines[1:]]


def render(job: Job) -> Iterator[File]:
    op = job.op
    if op.host_cpu and op.host_cpu.builtin:
        return
    path = job.path("proto")
    include_guard = job.kept.guards.get(
        path, IncludeGuard(f"OPS_{re.sub('[^A-Za-z0-9]', '_', op.name).upper()}_PROTO_H_")
    )
    yield job.file(
        "proto",
        path,
        "proto/proto.h.j2",
        include_guard=include_guard.macro,
        guard_label=include_guard.label or f"// {include_guard.macro}",
        guard=guard_macro(op.op) if op.proto.guard else None,
        needs_cmath=any(needs_cmath(attr.when_absent) for attr in op.public_attrs),
        doc_comment=_doc_comment(op),
        clauses=[
            *(_port_clause(op, port) for port in op.ports),
            *map(_attr_clause, op.public_attrs),
            *_symbol_clauses(op),
        ],
    )
