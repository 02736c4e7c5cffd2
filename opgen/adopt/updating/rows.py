"""Writes merged rows into a spec. An entry of `rows` that still stands for a run of them stays as it is."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from opgen.adopt.importing.result import checked
from opgen.adopt.updating.documents import as_list, got, put, rewrite_per_soc
from opgen.adopt.updating.facts import OWN_PORTS, SIDES, SLOT_KEYS, Columns, is_same, repeats_in
from opgen.adopt.updating.variables import values_meant, variables_by_slot
from opgen.diagnostics import Position
from opgen.spec.model import Operator, Row
from opgen.spec.parse import parse
from opgen.spec.read.rows import RowReader
from opgen.spec.report import Report
from opgen.spec.write import Document, dump_spec
from opgen.spec.write.rows import compress_rows

OWN_TABLE = "opdef"
"""Used in place of a SoC's name, for the rows that the def's ports have outside the SoCs' configs."""


def _bare_ports(holder: Document | None) -> Document:
    sides = {side: (holder or {}).get(side) or {} for side in SIDES}
    return {
        side: {
            name: {key: value for key, value in (entry or {}).items() if key in (*SLOT_KEYS, "kind")}
            for name, entry in ports.items()
        }
        for side, ports in sides.items()
        if ports
    }


def _any_row(document: Document) -> Document:
    """A row that is valid for the document: the first value of each variable."""
    ports = {**document.get("outputs", {}), **document.get("inputs", {})}
    row = {}
    for sort, section, ending in (("dtype", "types", ""), ("format", "formats", ".format")):
        inline = {name + ending: entry[sort] for name, entry in ports.items() if isinstance(entry.get(sort), list)}
        for variable, words in {**(document.get(section) or {}), **inline}.items():
            row[variable] = values_meant(as_list(words)[0], sort)[0]
    return row


def outline(document: Document, tables: Mapping[str, Columns], origin: Position) -> Operator:
    """The document's variables, ports and attrs, with the rows of `tables`. Raises CannotImport.

    It is read without the rest of the document, which may not fit them yet.
    """
    bare = {key: value for key, value in document.items() if key in ("op", "types", "formats", *SIDES)}
    attrs = {name: {"type": entry["type"]} for name, entry in (document.get("attrs") or {}).items()}
    socs = {soc: _bare_ports(settings) for soc, settings in (document.get("socs") or {}).items()}
    bare |= {**_bare_ports(document), "attrs": attrs, **({"socs": socs} if socs else {})}
    # The whole product may be past the limit on rows.
    op = checked(bare | {"rows": [_any_row(bare)]}, origin)
    names = {slot: variable.name for slot, variable in variables_by_slot(op).items()}

    def rows_of(table: Columns) -> tuple[Row, ...]:
        columns = {names[slot]: column for slot, column in table.items() if slot in names}
        order = [variable.name for variable in op.variables]
        # An operator without ports has one row, which is empty.
        every = dict.fromkeys(zip(*(columns[name] for name in order), strict=True) if order else [()])
        return tuple(dict(zip(order, row, strict=True)) for row in every)

    resolved = tuple(replace(soc, rows=rows_of(tables[soc.name])) for soc in op.socs)
    opdef = replace(op.opdef, own_ports=rows_of(tables[OWN_TABLE]) if OWN_TABLE in tables else None)
    return replace(op, socs=resolved, rows=rows_of(tables[""]) if "" in tables else (), opdef=opdef)


def _expanded(op: Operator, entry: Document) -> list[Row]:
    """The rows that one entry of `rows` stands for."""
    report = Report("", "", frozenset())
    root = parse(dump_spec({"entry": entry}), report)
    return list(RowReader(op.variables, op.ports, set(), report).expand(root["entry"], 0)) if root else []


def _entries(op: Operator, rows: Sequence[Row], present: Any) -> Any:
    """The value of a `rows` key that gives those rows, made of the `present` entries wherever they still fit."""
    declared = {variable.name: variable.values for variable in op.variables}
    entries = [{name: words for name, words in entry.items() if name in declared} for entry in as_list(present)]
    runs = [(entry, run) for entry in entries if (run := _expanded(op, entry))]
    written: list[Any] = []
    start = place = 0
    has_repeats = repeats_in(tuple(row.values()) for row in rows) is not None

    def compressed(run: Sequence[Row]) -> list[Any]:
        """The fewest entries for the run. A row that repeats starts a new entry, as none can give a row twice."""
        end = next((place for place, row in enumerate(run) if has_repeats and row in run[:place]), len(run))
        return [*(compress_rows(run[:end], declared) or [{}]), *compressed(run[end:])] if run else []

    while place < len(rows):
        fits = (
            each for each in runs if each[1][0] == rows[place] and each[1] == list(rows[place : place + len(each[1])])
        )
        if found := next(fits, None):
            written += [*compressed(rows[start:place]), found[0]]
            start = place + len(found[1])
        place = max(start, place + (not found))
    written += compressed(rows[start:])
    if is_same(written, as_list(present)):
        return present
    # Entries that were as few as can be stay so. Any others are laid out as their author wants them.
    was_short = len(runs) <= len(compressed([row for _, run in runs for row in run]))
    afresh = compressed(rows)
    return afresh if was_short and len(afresh) < len(written) else written


def write_rows(document: Document, op: Operator, repeats: Mapping[str, Sequence[int] | None]) -> None:
    """Writes the rows of `op`, an `outline`, into the document. `repeats` has each SoC's `repeats_in`."""

    def rows_of(soc: str) -> Sequence[Row]:
        rows, order = op.soc(soc).rows if soc else op.rows, repeats.get(soc)
        return [rows[number] for number in order] if order and max(order) + 1 == len(rows) else rows

    if isinstance(own_rows := op.opdef.own_ports, tuple):
        present = got(document, OWN_PORTS)
        put(document, OWN_PORTS, _entries(op, own_rows, present if isinstance(present, list) else []))
    rewrite_per_soc(document, "rows", [{}], lambda soc, present: _entries(op, rows_of(soc), present))
