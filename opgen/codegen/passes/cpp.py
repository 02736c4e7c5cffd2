"""The C++ form of the passes. The structs that it fills are those of opgen_v1_pass_tables.h."""

import math
from collections.abc import Iterable

from opgen.cann.attrs import ATTR_TYPES
from opgen.cann.floats import shortest_float32
from opgen.codegen.attr_values import cpp_value
from opgen.codegen.cpp import bool_literal, float_literal, ge_dtype, ge_format, string_literal
from opgen.codegen.job import File, Job
from opgen.codegen.passes.tables import Constant, Edge, FormatSource, PassRow, Step, StepAttr, Tables, usual_value
from opgen.codegen.rules import RuleBody
from opgen.codegen.rules.layout import Brackets, Code, braces, call, statement
from opgen.codegen.rules.readers import SocRead
from opgen.spec.model import Attr, AttrValue, Port

_STORED = {"int": "int64_t", "float": "float", "bool": "bool", "string": "ge::AscendString", "dtype": "ge::DataType"}


class _PassReader:
    """Reads from a `PassCall`."""

    def port(self, port: Port, reads_value: bool) -> Code:
        return call(f"call.{port.side.title()}", str(port.index))

    def attr(self, attr: Attr) -> Code:
        return call(f"call.Attr<{_stored(attr.type)}>", str(attr.index))

    def soc(self) -> SocRead:
        return SocRead("CurrentSoc()")


def cpp_file(job: Job, tables: Tables) -> File:
    op = job.op
    body = RuleBody(op, _PassReader())
    body.spec_checks(tables.checks)
    members: dict[str, Iterable[Code]] = {
        "optional": (bool_literal(port.may_be_absent) for port in op.inputs),
        "attrs": map(_declared, op.attrs),
        "constants": map(_constant, tables.constants),
        "steps": map(_step, tables.steps),
        "outputs": map(_edge, tables.outputs),
        "rows": map(_row, tables.rows),
    }
    lines = [line for name, items in members.items() for line in _assignment(name, list(items))]
    passes = op.composition.passes
    return job.file(
        "passes", job.path("passes"), "passes/pass.cpp.j2", uses=passes, passes=passes, body=body, lines=lines
    )


def _assignment(member: str, items: list[Code]) -> list[str]:
    if not items or all(isinstance(item, str) for item in items):
        return statement(f"    graph.{member} = ", braces(items)) if items else []
    return [f"    graph.{member} = {{", *(line for item in items for line in statement(" " * 8, item, ",")), "    };"]


def _stored(attr_type: str) -> str:
    element = ATTR_TYPES[attr_type].element
    return f"std::vector<{_stored(element)}>" if element else _STORED[attr_type]


def _value(attr_type: str, value: AttrValue, is_item: bool = False) -> Code:
    """With its type, which picks the alternative of an `AttrData`."""
    if isinstance(value, tuple):
        items = (_value(ATTR_TYPES[attr_type].element or attr_type, item, is_item=True) for item in value)
        return Brackets(f"{_stored(attr_type)}{{", tuple(items), "}")
    if attr_type == "float" and math.isfinite(float(value)):
        value = shortest_float32(float(value))
    literal = cpp_value(attr_type, value, "ge::")
    return (
        f"{_stored(attr_type)}{{{literal}}}"
        if attr_type == "string" or (attr_type == "int" and not is_item)
        else literal
    )


def _declared(attr: Attr) -> Code:
    return braces((string_literal(attr.name), _value(attr.type, usual_value(attr)), *["REQUIRED"] * attr.required))


def _step_attr(given: StepAttr) -> Code:
    if given.value is None:
        return call("Passed", _declared(given.attr), str(given.passed))
    return call("Fixed", _declared(given.attr), _value(given.attr.type, given.value))


def _edge(edge: Edge | None) -> str:
    if edge is None:
        return "ABSENT"
    return f"Result({edge.number}, {edge.output})" if edge.kind == "result" else f"{edge.kind.title()}({edge.number})"


def _format(source: FormatSource) -> str:
    return ge_format(source) if isinstance(source, str) else f"FormatOfInput({source})"


def _step(step: Step) -> Code:
    parts: tuple[Iterable[Code], ...] = map(_edge, step.inputs), map(_format, step.formats), map(_step_attr, step.attrs)
    return braces((string_literal(step.callee.op), *map(braces, parts)))


def _number(number: float) -> str:
    """A long double holds every 64-bit integer. A float is a double first, as it is in the reference."""
    if not isinstance(number, float):
        return f"{int(number)}.0L"
    return repr(number) if math.isfinite(number) else float_literal(number)


def _constant(constant: Constant) -> Code:
    if constant.passed is not None:
        return call("ConstantOfAttr", _format(constant.format), str(constant.passed))
    return braces((_format(constant.format), braces(map(str, constant.shape)), braces(map(_number, constant.numbers))))


def _row(row: PassRow) -> Code:
    results = (ge_dtype(dtype) if dtype else "ge::DT_UNDEFINED" for dtype in row.results)
    parts = map(ge_dtype, row.dtypes), map(ge_format, row.formats), map(ge_dtype, row.constants), results
    return braces((string_literal(row.soc) if row.soc else "ANY_SOC", *map(braces, parts)))
