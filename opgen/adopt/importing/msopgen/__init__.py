"""Imports the JSON that describes operators to msopgen, Huawei's project generator."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from opgen.adopt.importing.document import SpecDraft
from opgen.adopt.importing.lints import CannotImport
from opgen.adopt.importing.msopgen.nodes import JsonNode, open_json
from opgen.adopt.importing.msopgen.operator import read_operator
from opgen.adopt.importing.result import Imported, checked
from opgen.adopt.importing.table import tabulate
from opgen.adopt.readers.records import DefSoc
from opgen.cann.flags import DEFAULT_OP_INFO
from opgen.cann.names import snake_case
from opgen.diagnostics import Finding
from opgen.spec.write import dump_spec


def _import_operator(node: JsonNode, socs: Sequence[str]) -> Imported:
    definition = read_operator(node)
    definition = replace(
        definition, socs=dict.fromkeys(socs, DefSoc(DEFAULT_OP_INFO, definition.inputs, definition.outputs))
    )
    name = snake_case(definition.op)
    document = SpecDraft(definition, tabulate(definition), None, name).document()
    checked(document, definition.position)
    return Imported(definition.position, name, dump_spec(document))


def _is_atc_call(node: JsonNode) -> bool:
    """ATC, CANN's model compiler, takes the same keys. But its tensors have one shape each, and need no name."""
    if not isinstance(node.value, dict):
        return False
    sides = (*node["input_desc"].items(), *node["output_desc"].items())
    tensors = [tensor for tensor in sides if isinstance(tensor.value, dict)]
    has_shapes = any(tensor["shape"].value is not None for tensor in tensors)
    attrs = [attr for attr in node["attr"].items() if isinstance(attr.value, dict)]
    is_given_values = any(attr["value"].value is not None for attr in attrs)
    is_declared = any(each["param_type"].value is not None for each in (*tensors, *attrs))
    return has_shapes and not is_declared and (is_given_values or any(not tensor["name"].value for tensor in tensors))


def import_msopgen(path: Path, socs: Sequence[str]) -> Iterator[Imported | Finding]:
    """A spec for each operator of the file, or its errors. The JSON names no SoC: msopgen takes that as an option."""
    try:
        root = open_json(path)
    except CannotImport as refusal:
        yield from refusal.findings
        return
    operators = root.items() if isinstance(root.value, list) else [root]
    if not operators:
        yield root.finding("the file describes no operator", "add an object with `op`, `input_desc` and `output_desc`")
    if call := next(filter(_is_atc_call, operators), None):
        message = "this is a single-operator file for ATC, which describes one call, and not msopgen's JSON"
        yield call.finding(message, "import the operator's project, or the JSON that msopgen made it from")
        return
    for node in operators:
        try:
            yield _import_operator(node, socs)
        except CannotImport as refusal:
            yield from refusal.findings
