"""The dtypes, formats, rows and SoCs that an operator has lost. Variables may be renamed freely: ports are compared."""

from collections.abc import Iterator, Sequence
from itertools import combinations

from opgen.cann.formats import format_fits
from opgen.cann.socs import current_name
from opgen.commands.breaking import lints
from opgen.diagnostics import Finding, LintRule, Position, Related, listing
from opgen.diagnostics.wording import counted
from opgen.spec.model import Operator, Port, Row, Variable

_Pair = tuple[Port, Port]
"""One port, before and after."""

_MOST_ROWS_NAMED = 4


def was_here(position: Position) -> list[Related]:
    return [Related(position, "the earlier version")]


def support_changes(old: Operator, new: Operator) -> Iterator[Finding]:
    pairs = _paired(old.ports, new.ports)
    yield from _narrowed(lints.DROPPED_DTYPE, [(after.name, before.dtype, after.dtype) for before, after in pairs])
    yield from _narrowed(lints.DROPPED_FORMAT, [(after.name, before.format, after.format) for before, after in pairs])
    socs = {current_name(soc.name): soc for soc in new.socs}
    for before in old.socs:
        if after := socs.get(current_name(before.name)):
            ports = _paired(before.ports, after.ports)
            if lost := _lost_rows(ports, before.rows, after.rows):
                yield _dropped_rows(after.name, lost, after.position, before.position)
        else:
            message = f"{before.name} was dropped, which breaks saved graphs and aclnn callers on that SoC"
            yield lints.DROPPED_SOC.at(new.position, message, "keep it in `socs`", was_here(before.position))


def _paired(old: Sequence[Port], new: Sequence[Port]) -> list[_Pair]:
    after = {(port.is_output, port.name): port for port in new}
    return [(port, after[port.is_output, port.name]) for port in old if (port.is_output, port.name) in after]


def _narrowed(rule: LintRule, ports: Sequence[tuple[str, Variable, Variable]]) -> Iterator[Finding]:
    """`ports` are names with their variable before and after. Ports that share both get one finding."""
    sharing: dict[tuple[Variable, Variable], list[str]] = {}
    for name, before, after in ports:
        sharing.setdefault((before, after), []).append(f"`{name}`")
    broken = "which breaks saved graphs and aclnn callers"
    for (before, after), names in sharing.items():
        if lost := [value for value in before.values if not after.accepts(value)]:
            message = f"{listing(lost)} can no longer be the {after.sort} of {listing(dict.fromkeys(names))}, {broken}"
            yield rule.at(after.position, message, "keep it in the list", was_here(before.position))
    for (first, tied), (second, other) in combinations(sharing, 2):
        if tied == other and not tied.fixed and not (first.fixed and first.fixed == second.fixed):
            message = (
                f"{sharing[first, tied][0]} and {sharing[second, tied][0]} must now agree in {tied.sort}, {broken}"
            )
            yield rule.at(tied.position, message, "give each its own variable", was_here(second.position))


def _lost_rows(pairs: Sequence[_Pair], old: Sequence[Row], new: Sequence[Row]) -> list[str]:
    formats_by_dtypes: dict[tuple[str, ...], set[tuple[str, ...]]] = {}
    for row in new:
        dtypes = tuple(port.dtype_in(row) for _, port in pairs)
        formats_by_dtypes.setdefault(dtypes, set()).add(tuple(port.format_in(row) for _, port in pairs))
    lost = []
    for row in old:
        formats = tuple(port.format_in(row) for port, _ in pairs)
        offered = formats_by_dtypes.get(tuple(port.dtype_in(row) for port, _ in pairs), set())
        if formats not in offered and not any(all(map(format_fits, formats, other)) for other in offered):
            lost.append(f"({', '.join(dict.fromkeys(_cell(port, row) for port, _ in pairs))})")
    return list(dict.fromkeys(lost))


def _cell(port: Port, row: Row) -> str:
    return f"{port.name} {port.dtype_in(row)} {port.format_in(row)}".removesuffix(" ND")


def _dropped_rows(soc: str, lost: Sequence[str], position: Position, earlier: Position) -> Finding:
    message = (
        f"{soc} lost {counted(len(lost), 'row')}, which breaks the saved graphs and aclnn callers that need those "
        f"installed binaries: {listing(lost, _MOST_ROWS_NAMED)}"
    )
    return lints.DROPPED_ROW.at(position, message, "keep the rows", was_here(earlier))
