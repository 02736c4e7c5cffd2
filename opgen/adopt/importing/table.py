"""A def as one table: its ports, and every SoC's rows one after the other. What a spec cannot hold is dropped here."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from opgen.adopt.importing.lints import CANNOT_IMPORT, CannotImport
from opgen.adopt.readers.records import Def, DefPort
from opgen.cann.dtypes import DTYPES
from opgen.cann.formats import FORMATS

NO_SOC = ""
OWN_ROWS = "own"
"""Used in place of a SoC's name, for the def's ports outside the configs, where no SoC has their rows."""
_COLUMNS = ("dtypes", "formats", "unknown_shape_formats", "dtypes_for_bin", "formats_for_bin")


@dataclass(frozen=True)
class Table:
    ports: tuple[DefPort, ...]
    """The operator's own inputs and then outputs, with the columns of the first SoC."""
    input_count: int
    socs: dict[str, tuple[DefPort, ...]]
    """The same ports on each SoC. A def without SoCs has the one entry `NO_SOC`."""
    own_ports: Literal["none", "placeholders"] | None = None
    """Set where the def's ports outside the configs have no rows: they are absent, or hold `DT_MAX`."""

    def is_output(self, place: int) -> bool:
        return place >= self.input_count

    def input_place(self, name: str) -> int | None:
        return next((place for place in range(self.input_count) if self.ports[place].name == name), None)

    def row_count(self, soc: str) -> int:
        return len(self.socs[soc][0].dtypes) if self.ports else 1

    def column(self, place: int, field: str, otherwise: str) -> tuple[str, ...]:
        """One port's values over the rows of all SoCs. Where a SoC has none, those of the field `otherwise`."""
        own = (ports[place] for ports in self.socs.values())
        return tuple(value for port in own for value in getattr(port, field) or getattr(port, otherwise))


def _names(ports: Sequence[DefPort]) -> list[str]:
    return [port.name for port in ports]


def _has_rows(ports: Sequence[DefPort]) -> bool:
    lengths = {len(column) for port in ports for column in (port.dtypes, port.formats)}
    return len(lengths) <= 1 and 0 not in lengths


def _are_known(ports: Sequence[DefPort]) -> bool:
    return all(DTYPES.keys() >= set(port.dtypes) and FORMATS.keys() >= set(port.formats) for port in ports)


def _regular(port: DefPort) -> DefPort:
    """The port without its columns that are not as long as its dtypes.

    CANN does not check the length of `UnknownShapeFormat`, so such a list is kept aside, in `unknown_shape_list`.
    """
    ragged = [field for field in _COLUMNS if len(getattr(port, field)) != len(port.dtypes)]
    aside = port.unknown_shape_formats if "unknown_shape_formats" in ragged else ()
    return replace(port, unknown_shape_list=aside, **dict.fromkeys(ragged, ()))  # type: ignore[arg-type]


def regular_ports(ports: Sequence[DefPort]) -> tuple[DefPort, ...]:
    """With columns of one length, and each row once. Ports without rows stay as they are."""
    return _without_repeats([_regular(port) for port in ports]) if _has_rows(ports) else tuple(ports)


def rows_of(ports: Sequence[DefPort]) -> list[tuple[str, ...]]:
    """The ports' rows as the def lists them, with any repeats."""
    columns = [column for port in map(_regular, ports) for field in _COLUMNS if (column := getattr(port, field))]
    return list(zip(*columns, strict=True)) if _has_rows(ports) else []


def _without_repeats(ports: Sequence[DefPort]) -> tuple[DefPort, ...]:
    first_places: dict[tuple[str, ...], int] = {}
    for place, row in enumerate(rows_of(ports)):
        first_places.setdefault(row, place)

    def thinned(port: DefPort) -> DefPort:
        filled = {field: column for field in _COLUMNS if (column := getattr(port, field))}
        kept = {field: tuple(column[place] for place in first_places.values()) for field, column in filled.items()}
        return replace(port, **kept)  # type: ignore[arg-type]

    return tuple(map(thinned, ports))


def tabulate(definition: Def) -> Table:
    """The def as a table. Raises CannotImport if it has no rows.

    A generated def gives its ports outside the configs the first SoC's rows, so a SoC that has those rows is put first.
    """
    own = definition.inputs + definition.outputs
    sides = {soc: (entry.inputs, entry.outputs) for soc, entry in definition.socs.items()}
    sides = sides or {NO_SOC: (definition.inputs, definition.outputs)}
    usable = {soc: pair for soc, pair in sides.items() if _has_rows(pair[0] + pair[1])}
    if not usable:
        message = f"`{definition.op}` has no rows: its dtype and format lists are empty or differ in length"
        raise CannotImport(CANNOT_IMPORT.at(definition.position, message, "correct the def; `opgen audit` says where"))

    def has_own_rows(soc: str) -> bool:
        ports = usable[soc][0] + usable[soc][1]
        return [(port.dtypes, port.formats) for port in ports] == [(port.dtypes, port.formats) for port in own]

    first = next(filter(has_own_rows, usable), next(iter(usable)))
    inputs, outputs = usable[first]
    is_alike = _names(own) == _names(inputs + outputs)
    if is_alike and not has_own_rows(first) and _has_rows(own) and _are_known(own):
        first, usable[OWN_ROWS] = OWN_ROWS, (definition.inputs, definition.outputs)
    socs = {
        soc: regular_ports(usable[soc][0] + usable[soc][1])
        for soc in dict.fromkeys([first, *usable])
        if (_names(usable[soc][0]), _names(usable[soc][1])) == (_names(inputs), _names(outputs))
    }
    if not is_alike:
        return Table(socs[first], len(inputs), socs, None if own else "none")
    ports = tuple(
        replace(port, **{field: getattr(resolved, field) for field in (*_COLUMNS, "unknown_shape_list")})
        for port, resolved in zip(own, socs[first], strict=True)
    )
    has_placeholders = bool(own) and all(port.dtypes == ("DT_MAX",) for port in own)
    return Table(ports, len(inputs), socs, "placeholders" if has_placeholders else None)
