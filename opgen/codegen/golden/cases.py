"""TTK's kernel CSV, one for each arch folder: the cases that its SoCs' kernels must compute.

Each cell is a Python literal with one item for each port. A dynamic port has a tuple, and an absent input None.
"""

import csv
import io
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from opgen.cann.dtypes import DTYPES
from opgen.cann.platforms import platform_of
from opgen.cann.socs import arch_of
from opgen.cases.derive import ResolvedCase, all_cases
from opgen.cases.draws import data_ranges
from opgen.codegen.job import File, Job
from opgen.infer.calls import CallError, Descs, TensorDesc, map_tensors
from opgen.spec.model import Attr, AttrValue, Operator, OutputTolerance, Port, SocSpec

_COLUMNS = (
    "testcase_name",
    "op_name",
    "input_shapes",
    "input_dtypes",
    "input_formats",
    "output_shapes",
    "output_dtypes",
    "output_formats",
    "attributes",
    "input_data_ranges",
    "soc_series",
)
_TOLERANCE_COLUMNS = ("precision_tolerances", "absolute_precision")
_FLOAT_RANGE = (-1, 1)


def _cell(
    ports: Sequence[Port], descs: Descs, fact: Callable[[TensorDesc], object], absent: Callable[[Port], object]
) -> str:
    def of_port(port: Port) -> object:
        entry = descs.get(port.name)
        if entry is None:
            return absent(port)
        return map_tensors(fact, entry)

    return repr(tuple(map(of_port, ports)))


def _port_cells(ports: Sequence[Port], descs: Descs) -> list[str]:
    """TTK wants a dtype and a format even for an absent input."""
    return [
        _cell(ports, descs, lambda desc: desc.shape, lambda _: None),
        _cell(ports, descs, lambda desc: desc.dtype, lambda port: port.dtype.values[0]),
        _cell(ports, descs, lambda desc: desc.format, lambda port: port.format.values[0]),
    ]


def _attr_item(attr: Attr, value: AttrValue) -> object:
    if isinstance(value, tuple):
        return [_attr_item(attr, item) for item in value]
    return DTYPES[str(value)].value if attr.type in ("dtype", "list_dtype") else value


def _attributes(op: Operator, case: ResolvedCase) -> str:
    """A constant input's integers go here too, under its name."""
    attrs = {
        attr.name: _attr_item(attr, case.call.attrs[attr.name])
        for attr in op.public_attrs
        if attr.name in case.call.attrs
    }
    constants = {
        name: list(entry.value)
        for name, entry in case.call.inputs.items()
        if isinstance(entry, TensorDesc) and entry.value is not None
    }
    # Python has no literal for infinity, but reads a number that is too large as one.
    return re.sub(
        r"""('(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*")|\binf\b""", lambda found: found[1] or "1e999", repr(attrs | constants)
    )


def _data_ranges(op: Operator, case: ResolvedCase) -> str:
    ranges = data_ranges(op, case.call)
    return repr(tuple(ranges.get(port.name) or _FLOAT_RANGE for port in op.inputs))


def _states_tolerance(op: Operator) -> bool:
    return any(port.tolerance for port in op.outputs)


def _tolerance_cells(op: Operator, case: ResolvedCase) -> list[str]:
    """Beside each rtol, TTK takes the share of elements that may miss it, which is none."""

    def cell(item: Callable[[float, float], object]) -> str:
        def of_port(port: Port) -> object:
            stated, entry = port.tolerance or OutputTolerance(), case.given_outputs[port.name]
            return map_tensors(lambda desc: item(*stated.over(*DTYPES[desc.dtype].tolerance)), entry)

        return repr(tuple(map(of_port, op.outputs)))

    return [cell(lambda rtol, _: (rtol, 0)), cell(lambda _, atol: atol)]


def _sets_private_attr(op: Operator, case: ResolvedCase) -> bool:
    """TTK goes by the def, so neither the kernel nor the golden would see it."""
    return any(attr.private and case.call.attrs.get(attr.name, attr.default) != attr.default for attr in op.attrs)


def _computed(op: Operator, socs: Sequence[SocSpec]) -> Iterator[tuple[ResolvedCase, list[SocSpec]]]:
    """Each case with the SoCs that must compute it. Where they get different results, each has its own line."""
    for case in all_cases(op):
        if (case.written and case.written.expect is None) or _sets_private_attr(op, case):
            continue
        able = [(seen, soc) for soc in socs if (seen := case.on(op, soc)) and (seen.row or seen.tiles_on(op, soc))]
        if len(able) > 1 and able[0][0] is not case:
            yield from ((replace(seen, name=f"{soc.name}_{seen.name}"), [soc]) for seen, soc in able)
        elif able:
            yield able[0][0], [soc for _, soc in able]


def _lines(op: Operator, socs: Sequence[SocSpec]) -> Iterator[list[str]]:
    for case, able in _computed(op, socs):
        try:
            ranges = _data_ranges(op, case)
        except CallError:
            # A refused call, or data that cannot be drawn, is for `opgen test` to report.
            continue
        yield [
            f"{op.name}_{case.name}",
            op.name,
            *_port_cells(op.inputs, case.call.inputs),
            *_port_cells(op.outputs, case.given_outputs),
            _attributes(op, case),
            ranges,
            repr(tuple(platform_of(soc.name).short_name for soc in able)),
            *(_tolerance_cells(op, case) if _states_tolerance(op) else ()),
        ]


def _csv_line(cells: Sequence[str]) -> str:
    """The writer quotes only the line breaks that its own terminator holds, and older readers refuse a NUL."""
    text = io.StringIO()
    csv.writer(text, lineterminator="\r\n").writerow(cell.replace("\0", "\\0") for cell in cells)
    return text.getvalue().removesuffix("\r\n") + "\n"


def case_files(job: Job) -> Iterator[File]:
    op = job.op
    by_path: dict[str, list[SocSpec]] = {}
    for soc in op.socs:
        by_path.setdefault(job.path("golden_cases", arch_of(soc.name)), []).append(soc)
    for path, socs in by_path.items():
        if lines := list(_lines(op, socs)):
            columns = (*_COLUMNS, *(_TOLERANCE_COLUMNS if _states_tolerance(op) else ()))
            text = "".join(map(_csv_line, (columns, *lines)))
            yield File("golden", path, text)
