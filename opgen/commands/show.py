"""`opgen show`: operators with every default and per-SoC setting resolved, as JSON records or as tables."""

import json
import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial

from opgen.cann.attrs import ATTR_TYPES
from opgen.cann.flags import FLAGS
from opgen.cann.floats import to_float32
from opgen.codegen import support
from opgen.codegen.attr_values import plain_value
from opgen.codegen.build import build_findings
from opgen.codegen.build.entry import with_entry_names
from opgen.codegen.job import File
from opgen.diagnostics import Finding
from opgen.diagnostics.wording import counted
from opgen.spec.model import Attr, AttrValue, Operator, Port, Row, SocSpec, Variable
from opgen.spec.model.frameworks import Defaults
from opgen.spec.onnx.mapping import sources
from opgen.workspace.discovery import SpecFile
from opgen.workspace.errors import BadInput
from opgen.workspace.parallel import map_items
from opgen.workspace.rendering import render_spec

_Cells = tuple[tuple[str, ...], ...]


@dataclass(frozen=True)
class Shown:
    text: str
    """Empty where the spec has errors."""
    findings: tuple[Finding, ...]


def show(specs: Sequence[SpecFile], as_json: bool) -> tuple[str, list[Finding]]:
    """The text for the specs that load, and the errors of the others. JSON has one record a line."""
    results = list(map_items(partial(_show_one, as_json), specs, "Resolving"))
    texts = [result.text for result in results if result.text]
    findings = [finding for result in results for finding in result.findings]
    if as_json:
        return "[\n" + ",\n".join(texts) + "\n]\n" if texts else "[]\n", findings
    return "\n".join(texts), findings


def _show_one(as_json: bool, spec: SpecFile) -> Shown:
    try:
        loaded = spec.load()
    except BadInput as error:
        return Shown("", error.findings)
    if loaded.op is None:
        return Shown("", loaded.findings)
    rendered = render_spec(spec, loaded.op)
    job = spec.job(loaded.op)
    # What the build makes of the files does not change what is shown.
    faults = sorted(set(rendered.findings).difference(build_findings(job)))
    errors = tuple(finding for finding in faults if finding.severity == "error" and loaded.keeps(finding))
    op = with_entry_names(job)
    if as_json:
        return Shown(json.dumps(_record(op, rendered.files)), errors)
    return Shown("".join(f"{line}\n" for line in _description(spec, op, rendered.files)), errors)


def _record(op: Operator, files: Sequence[File]) -> dict[str, object]:
    """What CANN's `OpDef` library resolves the generated def to, and the kinds of file that opgen writes."""
    private = [_attr_record(attr) for attr in op.attrs if attr.private]
    return {
        "folder": op.folder,
        "op": op.op,
        "attrs": [_attr_record(attr) for attr in op.public_attrs if ATTR_TYPES[attr.type].op_info],
        **({"private_attrs": private} if private else {}),
        "socs": {
            soc.name: {
                "config": _config(soc),
                "inputs": [_port_record(port, soc.rows) for port in soc.inputs],
                "outputs": [_port_record(port, soc.rows) for port in soc.outputs],
            }
            for soc in op.socs
        },
        **({"frameworks": frameworks} if (frameworks := _frameworks_record(op)) else {}),
        "generate": _kinds(op, files),
    }


def _origin_settings(op: Operator, defaults: Defaults, formats: Mapping[str, str]) -> dict[str, dict[str, object]]:
    """`defaults` and `formats`, where the spec has them."""
    types = {attr.name: attr.type for attr in op.attrs}
    values = {
        name: None if value is None else _stored(value, "float" in types[name]) for name, value in defaults.items()
    }
    return {key: dict(section) for key, section in (("defaults", values), ("formats", formats)) if section}


def _frameworks_record(op: Operator) -> dict[str, object]:
    """In the spec's own keys, with every default."""
    record: dict[str, object] = {}
    if tensorflow := op.frameworks.tensorflow:
        names = {"op": tensorflow.ops, "attrs": tensorflow.sources(op.public_attrs, op.ports)}
        record["tensorflow"] = names | _origin_settings(op, tensorflow.defaults, tensorflow.formats)
    if op.frameworks.onnx:
        record["onnx"] = [
            {
                "op": origin.op,
                "domain": origin.domain,
                "opsets": (origin.opsets[0], origin.opsets[-1]),
                "attrs": {attr.name: source for attr, source in sources(op, origin)},
                **_origin_settings(op, origin.defaults, {}),
            }
            for origin in op.frameworks.onnx
        ]
    return record


def _origin_cells(op: Operator) -> Iterator[tuple[str, ...]]:
    def read(names: Iterable[tuple[str, str]], defaults: Defaults, formats: Mapping[str, str]) -> str:
        attrs = ", ".join(ours if ours == theirs else f"{ours}: {theirs}" for ours, theirs in names)
        settings = (f"{key} {json.dumps(each)}" for key, each in _origin_settings(op, defaults, formats).items())
        return "; ".join(filter(None, (attrs, *settings)))

    if tf := op.frameworks.tensorflow:
        taken = tf.sources(op.public_attrs, op.ports).items()
        yield "tensorflow", ", ".join(tf.ops), "", read(taken, tf.defaults, tf.formats)
    for origin in op.frameworks.onnx:
        names = ((attr.name, source) for attr, source in sources(op, origin))
        yield "onnx", origin.op, f"{origin.domain}, {origin.span}", read(names, origin.defaults, {})


def _attr_record(attr: Attr) -> dict[str, object]:
    record: dict[str, object] = {"name": attr.name, "type": ATTR_TYPES[attr.type].op_info, "required": attr.required}
    if attr.when_absent is not None:
        record["default"] = _stored(plain_value(attr.type, attr.when_absent), "float" in attr.type)
    return record


def _stored(value: AttrValue, is_float: bool) -> object:
    """CANN keeps floats as float32. JSON has no number for infinity or NaN, so those are text."""
    if isinstance(value, tuple):
        return [_stored(item, is_float) for item in value]
    if not is_float:
        return value
    rounded = to_float32(float(value))
    return rounded if math.isfinite(rounded) else str(rounded)


def _config(soc: SocSpec) -> dict[str, str]:
    flags = soc.config.flags
    known = {flag.op_info: str(flags[name]).lower() for name, flag in FLAGS.items() if name in flags}
    return {**known, **soc.config.extend}


def _port_record(port: Port, rows: Sequence[Row]) -> dict[str, object]:
    def column(variable: Variable | None) -> list[str]:
        return [row[variable.name] for row in rows] if variable else []

    return {
        "name": port.name,
        "kind": port.kind,
        "dtypes": column(port.dtype),
        "formats": column(port.format),
        "unknown_shape_formats": column(port.unknown_shape_format) or list(port.unknown_shape_list),
        "contiguous": port.contiguous,
        "value_depend": port.declared_value_depend,
    }


def _kinds(op: Operator, files: Sequence[File]) -> list[str]:
    """`binary` stands for every SoC's."""
    kinds = [file.kind for file in files if file.kind != support.KIND]
    if all(f"binary/{soc.name}" in kinds for soc in op.socs):
        kinds = [kind.partition("/")[0] for kind in kinds]
    return list(dict.fromkeys(kinds))


def _description(spec: SpecFile, op: Operator, files: Sequence[File]) -> Iterator[str]:
    yield f"{op.op}  {spec.folder_of(op)}  ({spec.path})"
    if op.summary:
        yield " ".join(op.summary.split())
    yield from _table("Ports", ("", "name", "kind", "dtype", "format", "shape"), list(map(_port_cells, op.ports)))
    variables = [(each.name, ", ".join(each.written)) for each in op.variables if not each.fixed]
    yield from _table("Prototype", ("variable", "accepts"), variables)
    yield from _table("Attrs", ("name", "type", "default", "choices"), list(map(_attr_cells, op.attrs)))
    yield from _table(
        "Uses", ("op", "spec"), [(name, each.op.position.path) for name, each in op.composition.uses.items()]
    )
    yield from _table("Frameworks", ("", "op", "versions", "attrs"), list(_origin_cells(op)))
    for socs, rows in _shared_tables(op, _rows_cells):
        yield from _table(f"{socs}: {counted(len(rows), 'row')}", [port.name for port in op.ports], rows)
    for socs, config in _shared_tables(op, lambda soc: tuple(_config(soc).items())):
        yield from _table(f"{socs}: config", ("key", "value"), config)
    owners = [(file.kind, "starter" if file.starter else "opgen", file.path) for file in files]
    yield from _table("Files", ("kind", "owner", "path"), owners)


def _shared_tables(op: Operator, cells_of: Callable[[SocSpec], _Cells]) -> list[tuple[str, _Cells]]:
    """Each distinct table once, with the SoCs that have it."""
    socs: dict[_Cells, list[str]] = {}
    for soc in op.socs:
        socs.setdefault(cells_of(soc), []).append(soc.name)
    return [(", ".join(names), cells) for cells, names in socs.items()]


def _rows_cells(soc: SocSpec) -> _Cells:
    return tuple(tuple(_row_cell(port, row) for port in soc.ports) for row in soc.rows)


def _port_cells(port: Port) -> tuple[str, ...]:
    dtype, layout = (variable.fixed or variable.name for variable in (port.dtype, port.format))
    return port.side, port.name, port.kind, dtype, layout, port.shape.one_line if port.shape else ""


def _attr_cells(attr: Attr) -> tuple[str, ...]:
    default = "required" if attr.required else json.dumps(attr.when_absent, ensure_ascii=False)
    choices = ", ".join(json.dumps(choice, ensure_ascii=False) for choice in attr.choices)
    return attr.name, f"private {attr.type}" if attr.private else attr.type, default, choices


def _row_cell(port: Port, row: Row) -> str:
    layout = port.format_in(row)
    return port.dtype_in(row) if layout == "ND" else f"{port.dtype_in(row)} {layout}"


def _table(title: str, heading: Sequence[str], rows: Sequence[Sequence[str]]) -> Iterator[str]:
    if not rows:
        return
    yield from ("", title)
    widths = [max(map(len, column)) for column in zip(heading, *rows, strict=True)]
    for cells in (heading, *rows):
        yield ("  " + "  ".join(map(str.ljust, cells, widths))).rstrip()
