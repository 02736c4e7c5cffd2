"""The calls that an example makes: one row in a few sizes, each as the C++ that draws its tensors."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from opgen.cann.dtypes import DTYPES
from opgen.cases.draws import can_draw, data_ranges
from opgen.cases.samples import Sampler
from opgen.cases.sizes import in_rows, resized
from opgen.codegen.attr_values import cpp_value
from opgen.codegen.cpp import fill, ge_dtype, ge_format, int_literal, string_literal
from opgen.infer.calls import Call, TensorDesc, labelled
from opgen.infer.inference import infer
from opgen.spec.model import Operator, Port, Row, SocSpec

_LARGE = 100_003
"""Enough for every core, with a tail that is no multiple of anything."""
_LONG_ROWS = (3, 40_009)
"""So few that cores share each, through the workspace, where a kernel reduces them."""
_MOST_ELEMENTS = 1 << 24
_EXACT_IN_DOUBLE = 2.0**53
_FLOATS = ("float32", "float16", "bfloat16")

_ITEM_TYPES = {"int": "int64_t", "dtype": "int64_t", "float": "float", "bool": "bool", "string": "ge::AscendString"}
_ATTR_TYPES = {
    **_ITEM_TYPES,
    **{f"list_{name}": f"std::vector<{cpp}>" for name, cpp in _ITEM_TYPES.items() if name != "dtype"},
    "list_list_int": "std::vector<std::vector<int64_t>>",
}
"""All that CANN's builder of contexts takes."""


class Choice(NamedTuple):
    row: Row
    socs: list[SocSpec]
    """Those that have the row."""
    call: Call


def chosen_call(op: Operator, socs: Sequence[SocSpec]) -> Choice | None:
    """Of the rows that a call is found for, the first that most SoCs have."""
    rows = [row for soc in socs for row in soc.rows if _is_plain(op, row)]
    sampler = Sampler(op)
    for row in sorted(rows, key=lambda row: -sum(row in soc.rows for soc in socs)):
        sample = sampler.for_row(row)
        if sample and _can_make(op, sample.call):
            return Choice(row, [soc for soc in socs if row in soc.rows], sample.call)
    return None


def _is_plain(op: Operator, row: Row) -> bool:
    dtypes = (DTYPES[port.dtype_in(row)] for port in op.ports)
    return all(dtype.host and (dtype.is_discrete or dtype.name in _FLOATS) for dtype in dtypes)


def _can_make(op: Operator, call: Call) -> bool:
    descs = [desc for side in (call.inputs, infer(op, call)) for _, desc in labelled(side)]
    has_attrs = all(call.attrs.get(attr.name, attr.when_absent) is not None for attr in op.attrs)
    return has_attrs and all(desc.is_concrete and desc.size <= _MOST_ELEMENTS for desc in descs) and can_draw(op, call)


def attr_type_beyond(op: Operator) -> str | None:
    return next((attr.type for attr in op.attrs if attr.type not in _ATTR_TYPES), None)


def attr_values(op: Operator, call: Call) -> Iterator[str]:
    """Attrs are read by position, so all are given."""
    for attr in op.attrs:
        value = call.attrs.get(attr.name, attr.when_absent)
        assert value is not None
        code = cpp_value(attr.type, value, "ge::")
        yield _ATTR_TYPES[attr.type] + (code if isinstance(value, tuple) else f"({code})")


def call_entries(op: Operator, choice: Choice) -> Iterator[tuple[list[str], list[str]]]:
    """The inputs and the outputs of each."""
    calls: list[Call] = []
    for call in (choice.call, resized(op, choice.call, _LARGE), in_rows(op, choice.call, *_LONG_ROWS)):
        if call and call not in calls and _can_make(op, call):
            calls.append(call)
    # What a negative float becomes as an unsigned integer differs among machines.
    gives_unsigned = any(DTYPES[port.dtype_in(choice.row)].family == "uint" for port in op.outputs)
    usual = (0.0 if gives_unsigned else -2.0, 2.0)
    for call in calls:
        ranges, outputs = data_ranges(op, call), infer(op, call)
        yield (
            [_input(port, call.inputs.get(port.name), ranges.get(port.name) or usual) for port in op.inputs],
            [_output(op, port, outputs[port.name], choice.row) for port in op.outputs],
        )


def _operand(function: str, port: Port, desc: TensorDesc, tensor_format: str, *more: str) -> str:
    dims = "{" + ", ".join(map(str, desc.shape)) + "}"
    described = [string_literal(port.name), ge_dtype(desc.dtype), ge_format(tensor_format), dims]
    return fill(f"        {function}<{DTYPES[desc.dtype].host}>(", [*described, *more], "),", 12)


def _input(port: Port, desc: object, bounds: tuple[float, float]) -> str:
    if not isinstance(desc, TensorDesc):
        return "        Absent(),"
    if desc.value is not None:
        items = [int_literal(DTYPES["int64"].wrapped(item)) for item in desc.value]
        return _operand("Given", port, desc, desc.format, *f"{{{', '.join(items)}}}".split(", "))
    if DTYPES[desc.dtype].is_discrete:
        bounds = max(bounds[0], -_EXACT_IN_DOUBLE), min(bounds[1], _EXACT_IN_DOUBLE)
    return _operand("Drawn", port, desc, desc.format, *(repr(float(bound)) for bound in bounds))


def _output(op: Operator, port: Port, desc: object, row: Row) -> str:
    assert isinstance(desc, TensorDesc)
    figures = DTYPES[desc.dtype].tolerance
    tolerance = port.tolerance.over(*figures) if port.tolerance else figures
    in_place = [str(op.input(port.name).index)] if port.in_place else []
    return _operand("Checked", port, desc, port.format_in(row), *(repr(float(each)) for each in tolerance), *in_place)
