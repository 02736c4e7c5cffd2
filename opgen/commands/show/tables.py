"""An operator as the tables that `opgen show` prints for people."""

import json
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence

from opgen.codegen.job import File
from opgen.commands.show.records import origin_settings, soc_config
from opgen.diagnostics.wording import counted
from opgen.spec.model import Attr, Operator, Port, Row, SocSpec
from opgen.spec.model.frameworks import Defaults
from opgen.spec.onnx.mapping import sources
from opgen.workspace.discovery import SpecFile

_Cells = tuple[tuple[str, ...], ...]


def table_lines(spec: SpecFile, op: Operator, files: Sequence[File]) -> Iterator[str]:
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
    for socs, config in _shared_tables(op, lambda soc: tuple(soc_config(soc).items())):
        yield from _table(f"{socs}: config", ("key", "value"), config)
    owners = [(file.kind, "starter" if file.starter else "opgen", file.path) for file in files]
    yield from _table("Files", ("kind", "owner", "path"), owners)


def _origin_cells(op: Operator) -> Iterator[tuple[str, ...]]:
    def read(names: Iterable[tuple[str, str]], defaults: Defaults, formats: Mapping[str, str]) -> str:
        attrs = ", ".join(ours if ours == theirs else f"{ours}: {theirs}" for ours, theirs in names)
        settings = (f"{key} {json.dumps(each)}" for key, each in origin_settings(op, defaults, formats).items())
        return "; ".join(filter(None, (attrs, *settings)))

    if tf := op.frameworks.tensorflow:
        taken = tf.sources(op.public_attrs, op.ports).items()
        yield "tensorflow", ", ".join(tf.ops), "", read(taken, tf.defaults, tf.formats)
    for origin in op.frameworks.onnx:
        names = ((attr.name, source) for attr, source in sources(op, origin))
        yield "onnx", origin.op, f"{origin.domain}, {origin.span}", read(names, origin.defaults, {})


def _shared_tables(op: Operator, cells_of: Callable[[SocSpec], _Cells]) -> list[tuple[str, _Cells]]:
    """Each distinct table once, with the SoCs that have it."""
    socs: dict[_Cells, list[str]] = {}
    for soc in op.socs:
        socs.setdefault(cells_of(soc), []).append(soc.name)
    return [(", ".join(names), cells) for cells, names in socs.items()]


def _rows_cells(soc: SocSpec) -> _Cells:
    return tuple(tuple(_row_cell(port, row) for port in soc.ports) for row in soc.rows)


def _port_cells(port: Port) -> tuple[str, ...]:
    dtype, tensor_format = (variable.fixed or variable.name for variable in (port.dtype, port.format))
    return port.side, port.name, port.kind, dtype, tensor_format, port.shape.one_line if port.shape else ""


def _attr_cells(attr: Attr) -> tuple[str, ...]:
    default = "required" if attr.required else json.dumps(attr.when_absent, ensure_ascii=False)
    choices = ", ".join(json.dumps(choice, ensure_ascii=False) for choice in attr.choices)
    return attr.name, f"private {attr.type}" if attr.private else attr.type, default, choices


def _row_cell(port: Port, row: Row) -> str:
    dtype, tensor_format = port.dtype_in(row), port.format_in(row)
    return dtype if tensor_format == "ND" else f"{dtype} {tensor_format}"


def _table(title: str, heading: Sequence[str], rows: Sequence[Sequence[str]]) -> Iterator[str]:
    if not rows:
        return
    yield from ("", title)
    widths = [max(map(len, column)) for column in zip(heading, *rows, strict=True)]
    for cells in (heading, *rows):
        yield ("  " + "  ".join(map(str.ljust, cells, widths))).rstrip()
