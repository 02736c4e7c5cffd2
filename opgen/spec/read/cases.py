"""Reads `cases`, and gives each input the dtype and format that the case leaves out."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from opgen.cann.dtypes import DTYPES
from opgen.cann.socs import SOCS, current_name, find_soc
from opgen.diagnostics import listing
from opgen.spec import lints
from opgen.spec.model import Case, CaseTensor, Port, Row, Variable
from opgen.spec.nodes import YamlNode
from opgen.spec.read.attrs import outside_choices
from opgen.spec.read.case_tensors import read_tensors
from opgen.spec.read.declared import Declared
from opgen.spec.read.names import read_dtype, report_unknown
from opgen.spec.report import Report

_IF_REFUSED = "or write `expect: error`"


class _Given(NamedTuple):
    """What a case says about one port."""

    port: Port
    tensors: list[tuple[CaseTensor, YamlNode]]

    def bindings(self) -> Iterator[tuple[Variable, str, YamlNode]]:
        for tensor, node in self.tensors:
            if tensor.dtype:
                yield self.port.dtype, tensor.dtype, node["dtype"] or node
            if tensor.format:
                yield self.port.format, tensor.format, node["format"] or node

    def packed(self, tensors: Sequence[CaseTensor]) -> CaseTensor | tuple[CaseTensor, ...]:
        return tuple(tensors) if self.port.kind == "dynamic" else tensors[0]


def _entries(section: YamlNode, ports: Sequence[Port], what: str, report: Report) -> Iterator[tuple[Port, YamlNode]]:
    by_name = {port.name: port for port in ports}
    for name, node in section.items():
        if name not in by_name:
            report_unknown(name, node.label, what, by_name, report)
        elif node:
            yield by_name[name], node


def _read_tensors(node: YamlNode, declared: Declared) -> tuple[list[_Given], list[_Given]]:
    """The inputs, and what is expected of the outputs."""
    report = declared.report
    entries = _entries(node["inputs"], declared.inputs, "an input", report)
    inputs = [_Given(port, read_tensors(entry, port, None, report)) for port, entry in entries]
    dims = (dim for given in inputs for tensor, _ in given.tensors for dim in tensor.shape or ())
    names = list(dict.fromkeys(dim for dim in dims if isinstance(dim, str)))
    entries = _entries(node["expect"], declared.outputs, "an output", report)
    return inputs, [_Given(port, read_tensors(entry, port, names, report)) for port, entry in entries]


def _read_soc(node: YamlNode, report: Report) -> str | None:
    name = find_soc(node.text) if node else None
    if node and name is None:
        report_unknown(node.text, node, "a SoC", SOCS, report)
    return name and current_name(name)


def _first_fit(rows: Sequence[Row], *attempts: Sequence[tuple[Variable, str, YamlNode]]) -> Row:
    """The first row that fits a list of bindings. The lists are tried in order, until some row fits one."""
    for bindings in attempts:
        for row in rows:
            if all(variable.fits(given, row.get(variable.name, "")) for variable, given, _ in bindings):
                return row
    return {}


def _completed(given: _Given, values: Row, report: Report) -> list[CaseTensor]:
    tensors = []
    for tensor, node in given.tensors:
        dtype = tensor.dtype or values.get(given.port.dtype.name)
        if tensor.shape is None and "shape" not in node and "data" not in node:
            hint = "add `shape` or `data`; a scalar's shape is `[]`"
            report.add(lints.INVALID_CASE, node.label, f"`{given.port.name}` has no shape", hint)
        misfits = [number for number in tensor.data or () if dtype and not DTYPES[dtype].holds(number)]
        if misfits:
            message = f"{dtype} cannot hold {listing(misfits, most=3)}"
            report.add(lints.INVALID_CASE, node["data"].label, message, "change the data, or give another `dtype`")
        tensors.append(replace(tensor, dtype=dtype, format=tensor.format or values.get(given.port.format.name)))
    return tensors


def _check_accepted(
    node: YamlNode, case: Case, bindings: Sequence[tuple[Variable, str, YamlNode]], declared: Declared
) -> None:
    """Reports what makes a call fail whatever its shapes are."""
    report = declared.report
    needed = {
        "inputs": [port.name for port in declared.inputs if port.kind == "required"],
        "attrs": [attr.name for attr in declared.attrs if attr.required and attr.type != "tensor"],
    }
    for section, names in needed.items():
        missing = [f"`{name}`" for name in names if name not in node[section]]
        if missing and (node[section] or section not in node):
            message = f"the case `{case.name}` leaves out {listing(missing)}"
            report.add(lints.INVALID_CASE, node.label, message, f"add it under `{section}`, {_IF_REFUSED}")
    for variable, given, where in bindings:
        if variable.values and not variable.accepts(given):
            message = f"the prototype does not accept {given} for `{variable.name}`"
            report.add(lints.INVALID_CASE, where, message, f"use one of {listing(variable.values)}, {_IF_REFUSED}")
    for attr in declared.attrs:
        if attr.name in case.attrs and (outside := outside_choices(case.attrs[attr.name], attr.choices)):
            message = f"`{outside[0]}` is not among the choices of `{attr.name}`"
            hint = f"use one of {listing(attr.choices)}, {_IF_REFUSED}"
            report.add(lints.INVALID_CASE, node["attrs"][attr.name], message, hint)


def _expects_error(node: YamlNode, report: Report) -> bool:
    if not node or node.is_map:
        return False
    if node.text.strip().lower() != "error":
        hint = "write `error`, or a map of outputs such as `{y: [2, 3]}`"
        report.add(lints.INVALID_CASE, node, f"`expect` cannot be `{node.text}`", hint)
    return True


def _read_case(name: str, node: YamlNode, rows: Sequence[Row], declared: Declared) -> Case:
    report = declared.report
    inputs, expected = _read_tensors(node, declared)
    chosen = [
        _Given(port, [(CaseTensor(dtype=read_dtype(entry, report)), entry)])
        for port, entry in _entries(node["output_dtypes"], declared.outputs, "an output", report)
    ]
    stated = [binding for given in inputs + chosen for binding in given.bindings()]
    hoped = [binding for given in expected for binding in given.bindings()]
    # The prototype may accept a call that no row fits; what it leaves open then comes from the first row.
    values = (
        {variable.name: variable.values[0] for variable in declared.rows.variables if variable.values}
        | dict(_first_fit(rows, stated + hoped, stated, []))
        | {variable.name: given for variable, given, _ in reversed(stated) if variable.sort == "dtype"}
    )
    for variable, given, _ in reversed(stated):
        if not variable.fits(given, values.get(variable.name, "")):
            values[variable.name] = given
    outputs = {given.port.name: given.packed([tensor for tensor, _ in given.tensors]) for given in expected}
    case = Case(
        name=name,
        inputs={given.port.name: given.packed(_completed(given, values, report)) for given in inputs},
        attrs=declared.attr_values(node["attrs"]),
        output_dtypes={given.port.name: dtype for given in chosen for _, dtype, _ in given.bindings()},
        expect=None if _expects_error(node["expect"], report) else outputs,
        position=node.label.position,
        soc=_read_soc(node["soc"], report),
    )
    if case.expect is not None:
        _check_accepted(node, case, stated + hoped, declared)
    return case


def read_cases(section: YamlNode, rows: Sequence[Row], declared: Declared) -> tuple[Case, ...]:
    return tuple(_read_case(name, node, rows, declared) for name, node in section.items() if node)
