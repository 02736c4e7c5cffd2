"""The tables of the checks header: the ports, and the rows of each SoC that shares the tiling function."""

from typing import NamedTuple

from opgen.cann.platforms import platform_of
from opgen.codegen.comments import WIDTH
from opgen.codegen.cpp import bool_literal, fill, ge_dtype, ge_format, string_literal
from opgen.spec.model import Port
from opgen.tiling.plan import SocPlan, TilingPlan, has_fixed_shape, is_measured

_KINDS = {"required": "REQUIRED", "optional": "OPTIONAL", "virtual": "OPTIONAL", "dynamic": "DYNAMIC"}


class _RowTable(NamedTuple):
    name: str
    rows: tuple[str, ...]


def _port_entry(plan: TilingPlan, port: Port) -> str:
    flags = [has_fixed_shape(port), is_measured(plan.op, port)]
    if plan.read_inputs:
        flags.append(not port.is_output and port.name in plan.read_inputs)
    place = [bool_literal(port.is_output), str(port.index), f"PortKind::{_KINDS[port.kind]}"]
    return fill("    {", [string_literal(port.name), *place, *map(bool_literal, flags)], "},")


def _row_entry(columns: list[list[str]], tail: list[str]) -> str:
    one_line = "    {" + ", ".join([*("{" + ", ".join(column) + "}" for column in columns), *tail]) + "}"
    if len(one_line) < WIDTH:
        return one_line
    parts = [fill("     {", column, "}  ").strip() for column in columns]
    return "    {" + ",\n     ".join([*parts, *tail]) + "}"


def _row_entries(plan: SocPlan, has_formats: bool, has_tiles: bool) -> tuple[str, ...]:
    ports = plan.soc.ports
    entries = []
    for row, ub_bytes in zip(plan.soc.rows, plan.ub_bytes, strict=True):
        columns = [[ge_dtype(port.dtype_in(row)) for port in ports]]
        if has_formats:
            columns.append([ge_format(port.format_in(row)) for port in ports])
        entries.append(_row_entry(columns, [str(ub_bytes)] if has_tiles else []))
    return tuple(entries)


def _has_formats(plan: SocPlan) -> bool:
    return any(port.format_in(row) != "ND" for port in plan.soc.ports for row in plan.soc.rows)


def table_values(whole: TilingPlan, plans: list[SocPlan]) -> dict[str, object]:
    """What tables.h.j2 lays out. SoCs that differ in nothing become one entry, which needs no look-up."""
    has_formats = any(map(_has_formats, plans))
    has_tiles = any(plan.style == "elementwise" for plan in plans)
    has_simt = any(plan.style == "simt" for plan in plans)
    tables: dict[tuple[str, ...], _RowTable] = {}
    socs: dict[str, tuple[str, ...]] = {}
    for plan in plans:
        rows = _row_entries(plan, has_formats, has_tiles)
        table = tables.setdefault(rows, _RowTable(f"{plan.soc.name.upper()}_ROWS", rows))
        simt = [bool_literal(plan.style == "simt")] if has_simt else []
        socs[platform_of(plan.soc.name).short_name] = (table.name, str(len(rows)), str(plan.ub_reserved), *simt)
    if len(set(socs.values())) == 1:
        socs = {"this SoC" if len(socs) > 1 else next(iter(socs)): next(iter(socs.values()))}
    return {
        "ports": [_port_entry(whole, port) for port in whole.op.ports],
        "reads_data": bool(whole.read_inputs),
        "row_tables": list(tables.values()),
        "socs": [fill("    {", [string_literal(name), *facts], "}") for name, facts in socs.items()],
        "has_formats": has_formats,
        "has_tiles": has_tiles,
        "has_simt": has_simt,
        "has_untiled_socs": any(plan.style != "elementwise" for plan in plans),
    }
