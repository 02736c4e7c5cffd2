"""What a def's resolved table shows to be wrong, with no other file."""

from collections.abc import Iterator

from opgen.adopt.audit import lints
from opgen.adopt.audit.common import SIDES, row_text
from opgen.adopt.readers.records import Def, DefSoc
from opgen.diagnostics import Finding, Related, did_you_mean


def check_def(opdef: Def) -> Iterator[Finding]:
    for soc in opdef.socs.values():
        yield from _added_ports(opdef, soc)
        yield from _ragged(soc)
        yield from _repeated_rows(soc)


def _added_ports(opdef: Def, soc: DefSoc) -> Iterator[Finding]:
    for side in SIDES:
        names = [port.name for port in getattr(opdef, side)]
        # Some defs declare their ports only in their configs.
        for port in getattr(soc, side)[len(names) :] if opdef.inputs or opdef.outputs else ():
            message = f"this override adds the {side[:-1]} `{port.name}`, which the def does not declare"
            related = [Related(opdef.position, f"the def has {', '.join(names) or f'no {side}'}")]
            yield lints.PORT_MISMATCH.at(port.position, message, did_you_mean(port.name, names), related)


def _ragged(soc: DefSoc) -> Iterator[Finding]:
    for port in soc.ports:
        listed, rows = len(port.unknown_shape_formats), len(port.dtypes)
        if listed and rows and listed != rows:
            yield lints.RAGGED_UNKNOWN_SHAPE_FORMAT.at(
                port.unknown_shape_formats_position,
                f"`{port.name}` has {rows} rows, but its `UnknownShapeFormat` lists {listed}",
                "list one format for each row, or remove the call",
                [Related(port.dtypes_position, f"{rows} rows")],
            ).among("`UnknownShapeFormat` does not list a format for each row of", f"`{port.name}`")


def _repeated_rows(soc: DefSoc) -> Iterator[Finding]:
    columns = [
        column
        for port in soc.ports
        for column in (port.dtypes, port.formats, port.unknown_shape_formats, port.dtypes_for_bin, port.formats_for_bin)
        if len(column) == len(soc.ports[0].dtypes)
    ]
    if not all(port.dtypes and port.formats for port in soc.ports):
        return
    seen = set()
    for index, row in enumerate(zip(*columns, strict=True)):
        if row in seen:
            text = row_text([(port.name, port.dtypes[index], port.formats[index]) for port in soc.ports])
            hint = "remove the later one from every list, or correct it"
            finding = lints.REPEATED_ROW.at(soc.ports[0].dtypes_position, f"the def repeats the row {text}", hint)
            yield finding.among("the def repeats the rows", f"({text})")
        seen.add(row)
