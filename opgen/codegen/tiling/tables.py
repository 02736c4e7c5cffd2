"""The tables of the checks header: the ports, and the rows of each SoC that shares the tiling function."""

from typing import Any, NamedTuple

from opgen.cann.platforms import platform_of
from opgen.codegen.comments import WIDTH
from opgen.codegen.cpp import bool_literal, fill, ge_dtype, ge_format, string_literal
from opgen.codegen.tiling.loops import costs_text
from opgen.spec.model import Port
from opgen.tiling.plan import SocPlan, TilingPlan, has_fixed_shape, is_measured


class _RowTable(NamedTuple):
    name: str
    text: str


def _port_entry(plan: TilingPlan, port: Port) -> str:
    traits = {
        "IS_OUTPUT" if port.is_output else "IS_INPUT": True,
        "MAY_BE_ABSENT": port.kind != "required",
        "IS_SPLIT": is_measured(plan.op, port),
        "NEEDS_DATA": not port.is_output and port.name in plan.read_inputs,
        "KERNEL_DECIDES": not has_fixed_shape(port),
    }
    held = " | ".join(trait for trait, holds in traits.items() if holds)
    return fill("    {", [string_literal(port.name), str(port.index), held], "},")


def _row_entry(columns: list[list[str]], ub_bytes: int) -> str:
    one_line = "{" + "".join("{" + ", ".join(column) + "}, " for column in columns) + f"{ub_bytes}}}"
    if len(one_line) + len("    ,") <= WIDTH:
        return one_line
    parts = [fill("     {", column, "}  ").strip() for column in columns]
    return "{" + ",\n     ".join([*parts, str(ub_bytes)]) + "}"


def _rows_text(plan: SocPlan, has_formats: bool) -> str:
    """A long table has as many rows on a line as fit."""
    ports = plan.soc.ports
    entries = []
    for row, ub_bytes in zip(plan.soc.rows, plan.ub_bytes, strict=True):
        columns = [[ge_dtype(port.dtype_in(row)) for port in ports]]
        if has_formats:
            columns.append([ge_format(port.format_in(row)) for port in ports])
        entries.append(_row_entry(columns, ub_bytes))
    return fill("    ", entries, ",")


def _has_formats(plan: SocPlan) -> bool:
    return any(port.format_in(row) != "ND" for port in plan.soc.ports for row in plan.soc.rows)


def table_values(whole: TilingPlan, plans: list[SocPlan]) -> dict[str, Any]:
    """What checks.h.j2 lays out. SoCs that differ in nothing become one entry, which needs no look-up."""
    has_formats = any(map(_has_formats, plans))
    tables: dict[str, _RowTable] = {}
    cost_tables: dict[str, _RowTable] = {}
    socs: dict[str, tuple[str, ...]] = {}
    for plan in plans:
        text = _rows_text(plan, has_formats)
        table = tables.setdefault(text, _RowTable(f"{plan.soc.name.upper()}_ROWS", text))
        facts = (table.name, str(len(plan.soc.rows)), str(plan.ub_reserved), bool_literal(plan.has_threads))
        costs = "nullptr"
        if plan.loops:
            text = costs_text(plan.loops, plan.soc.rows)
            costs = cost_tables.setdefault(text, _RowTable(f"{plan.soc.name.upper()}_COSTS", text)).name
        socs[platform_of(plan.soc.name).short_name] = (*facts, costs)
    if len(set(socs.values())) == 1 and not whole.reads_soc:
        socs = {"this SoC" if len(socs) > 1 else next(iter(socs)): next(iter(socs.values()))}
    entries = ["{" + ", ".join([string_literal(name), *facts]) + "}" for name, (*facts, _) in socs.items()]
    return {
        "ports": [_port_entry(whole, port) for port in whole.op.ports],
        "row_tables": list(tables.values()),
        "socs": fill("constexpr SocOf<Row> SOCS[] = {", entries, "};"),
        "cost_tables": list(cost_tables.values()),
        "costs": fill("constexpr const LoopCost* COSTS[] = {", [facts[-1] for facts in socs.values()], "};"),
        "has_formats": has_formats,
    }
