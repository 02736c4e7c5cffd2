"""The key header: the kernel's template arguments, in the macros of CANN's template_argument.h.

The kernel compiler reads these macros as text. It accepts only numbers and the `C_` enumerators, and every
`ASCENDC_TPL_ARGS_SEL` must name every argument.
"""

from collections.abc import Iterable

from opgen.cann.dtypes import DTYPES
from opgen.cann.formats import format_enum
from opgen.codegen.comments import WIDTH, cpp_comment_lines
from opgen.codegen.cpp import fill
from opgen.codegen.job import File, Job
from opgen.spec.model import KeyArgument, Operator
from opgen.spec.model.tiling import KeyChoice, KeyValue
from opgen.tiling.key import key_arguments, key_choices

_MACROS = {"uint": "UINT", "bool": "BOOL", "dtype": "DATATYPE", "format": "FORMAT"}
_PARAMETER_TYPES = {"uint": "uint64_t", "bool": "bool", "dtype": "typename", "format": "int"}


def template_parameters(op: Operator) -> list[str]:
    """The parameters that the kernel's entry function must declare."""
    return [f"{_PARAMETER_TYPES[argument.type]} {argument.name}" for argument in key_arguments(op)]


def key_literal(argument: KeyArgument, value: KeyValue) -> str:
    if isinstance(value, int):
        return str(int(value))
    return f"C_{DTYPES[value].enum if argument.type == 'dtype' else format_enum(value)}"


def matches_choice(key: str, arguments: Iterable[KeyArgument], choice: KeyChoice, column: int) -> str:
    """A C++ condition on the `Key` named `key`, laid out to start at `column`."""
    margin = " " * column
    tests = []
    for argument in arguments:
        literals = [key_literal(argument, value) for value in choice[argument.name]]
        tests.append(fill(f"{margin}IsOneOf({key}.{argument.name}, {{", literals, "})    ").strip())
    return f" &&\n{margin}".join(tests)


def _source_port(op: Operator, argument: KeyArgument) -> list[str]:
    """Names the port whose dtype the argument is, so that each binary is compiled only for its row's dtype.

    The compiler refuses a port that is named twice.
    """
    port = argument.port_among(op.ports)
    # The compiler counts tensors, so only a place that no optional or dynamic port can shift is safe.
    side = op.outputs if port and port.is_output else op.inputs
    if port is None or any(other.kind != "required" for other in side[: port.index + 1]):
        return []
    if argument != next(each for each in key_arguments(op) if each.dtype_of == argument.dtype_of):
        return []
    return [f"ASCENDC_TPL_{'OUTPUT' if port.is_output else 'INPUT'}({port.index})"]


def _macro(indent: int, argument: KeyArgument, role: str, values: Iterable[KeyValue], tail: list[str]) -> str:
    head = [argument.name]
    if argument.type == "uint":
        head += [str(argument.bits), "ASCENDC_TPL_UI_LIST"] if role == "DECL" else ["ASCENDC_TPL_UI_LIST"]
    items = [*head, *(key_literal(argument, value) for value in values), *tail]
    opening = f"{' ' * indent}ASCENDC_TPL_{_MACROS[argument.type]}_{role}("
    # The closing leaves room for what the template puts after the macro.
    return fill(opening, items, ")   ", indent + 4).rstrip()


def _declaration(op: Operator, argument: KeyArgument) -> str:
    comment = [f"    // {line}" for line in cpp_comment_lines(argument.doc, WIDTH - 7)]
    return "\n".join([*comment, _macro(4, argument, "DECL", argument.values, _source_port(op, argument))])


def render_key_header(job: Job) -> File:
    arguments = key_arguments(job.op)
    return job.file(
        "tiling",
        job.path("tiling_key"),
        "tiling/key.h.j2",
        declarations=[_declaration(job.op, argument) for argument in arguments],
        selections=[
            [_macro(8, argument, "SEL", choice[argument.name], []) for argument in arguments]
            for choice in key_choices(job.op)
        ],
    )
