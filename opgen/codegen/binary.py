"""Each SoC's binary.json, which lists the kernels to build ahead of time, and its simplified_key.ini.

The build counts `bin_filename` lines and greps `op_type`, so the JSON has one key per line.
"""

import json
from collections.abc import Iterator

from opgen.cann.attrs import ATTR_TYPES
from opgen.cann.binary import DTYPE_MATCH_MODES, FORMAT_MATCH_MODES
from opgen.codegen.attr_values import plain_value
from opgen.codegen.build.binaries import binary_findings
from opgen.codegen.job import File, Job
from opgen.diagnostics import Finding
from opgen.spec.model import Attr, BinaryPort, BinaryRow, Operator, Port, SocSpec


def _tensor(port: Port, details: BinaryPort, binary: BinaryRow) -> object:
    if details.absent:
        return None
    row = binary.row
    tensor: dict[str, object] = {
        "name": port.name,
        "index": port.index,
        "dtype": port.dtype_in(row),
        "format": port.format_in(row),
        # To op-info files, a virtual port is an optional one.
        "paramType": "optional" if port.kind == "virtual" else port.kind,
        "shape": details.shape,
    }
    if binary.also_serves:
        # One position in these lists, across all ports, is one row that leads to this binary.
        tensor["dtypeForBinQuery"] = [port.dtype_in(each) for each in (row, *binary.also_serves)]
        tensor["formatForBinQuery"] = [port.format_in(each) for each in (row, *binary.also_serves)]
    if details.format_match:
        tensor["format_match_mode"] = FORMAT_MATCH_MODES[details.format_match]
    if details.dtype_match:
        tensor["dtype_match_mode"] = DTYPE_MATCH_MODES[details.dtype_match]
    return [tensor] if port.kind == "dynamic" else tensor


def _attr(attr: Attr, binary: BinaryRow) -> dict[str, object]:
    value = plain_value(attr.type, binary.attrs[attr.name]) if attr.name in binary.attrs else None
    return {"name": attr.name, "dtype": ATTR_TYPES[attr.type].op_info, "value": value}


def _entry(op: Operator, soc: SocSpec, binary: BinaryRow) -> dict[str, object]:
    entry: dict[str, object] = {"bin_filename": binary.filename}
    if binary.simplified_key is not None:
        entry["simplified_key"] = binary.simplified_key
    entry["inputs"] = [_tensor(port, binary.inputs[port.index], binary) for port in soc.inputs]
    entry["outputs"] = [_tensor(port, binary.outputs[port.index], binary) for port in soc.outputs]
    if attrs := [_attr(attr, binary) for attr in op.public_attrs if ATTR_TYPES[attr.type].op_info]:
        entry["attrs"] = attrs
    return entry


def _document(op: Operator, soc: SocSpec) -> str:
    document = {
        "op_type": op.op,
        "optional_input_mode": soc.binary.optional_input_mode,
        "optional_output_mode": soc.binary.optional_output_mode,
        "op_list": [_entry(op, soc, binary) for binary in soc.binary.rows],
    }
    return json.dumps({key: value for key, value in document.items() if value is not None}, indent=2) + "\n"


def render(job: Job) -> Iterator[File | Finding]:
    op = job.op
    yield from binary_findings(job)
    for soc in op.socs:
        kind = f"binary/{soc.name}"
        if not job.wants(kind):
            continue
        yield File(kind, job.path("binary", soc=soc.name), _document(op, soc))
        mode = soc.binary.simplified_key_mode
        # Without an ini, the build uses mode 0.
        if mode:
            path = job.path("simplified_key", soc=soc.name)
            yield job.file(kind, path, "binary/simplified_key.ini.j2", mode=str(mode).title())
