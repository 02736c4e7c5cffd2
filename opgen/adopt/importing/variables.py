"""Finds a table's variables: ports share one where they agree in every row and the prototype lets them."""

import re
from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass, field
from itertools import chain, count

from opgen.adopt.importing.table import NO_SOC, Table
from opgen.adopt.readers.records import DefPort, Proto, ProtoPort
from opgen.cann.dtypes import DTYPES, GROUPS, as_spelt_in_specs, expand_groups, find_dtype, find_group
from opgen.cann.formats import find_format
from opgen.cann.names import pascal_case
from opgen.spec.model import Row

Slot = tuple[int, str]
"""A port's place in the table, and the key of the spec that holds the variable, such as `dtype`."""

_SAME_DTYPE = re.compile(
    r"(?:\bsame\b[^.]{0,40}?types?\b|types?\b[^.]{0,40}?\b(?:same|consistent)\b)[^.]{0,40}?\b(?:as|with)\b([^.]{0,40})",
    re.IGNORECASE,
)
"""Finds what follows `the same type as`, and its usual variants."""
_FIELDS = {
    "dtype": ("dtypes", "dtypes"),
    "format": ("formats", "formats"),
    "unknown_shape_format": ("unknown_shape_formats", "formats"),
    "bin_query_dtype": ("dtypes_for_bin", "dtypes"),
    "bin_query_format": ("formats_for_bin", "formats"),
}


@dataclass
class Draft:
    """A variable of the spec in the making."""

    is_dtype: bool
    column: tuple[str, ...]
    written: tuple[str, ...]
    """The dtypes, groups or formats to declare."""
    symbol: str | None = None
    slots: list[Slot] = field(default_factory=list)
    name: str = ""
    is_declared: bool = False
    """Whether it stands in `types` or `formats`, and not in its port."""

    @property
    def values(self) -> tuple[str, ...]:
        return expand_groups(self.written) if self.is_dtype else self.written

    @property
    def spelling(self) -> str | list[str]:
        words = as_spelt_in_specs(self.written)
        return words[0] if len(self.values) == 1 else words


def new_variable_name(is_dtype: bool, port: str, taken: Set[str]) -> str:
    """The first name that is free of `T`, `TBias`, `TBias2` and so on, for the port `bias`. For a format, it is `F`."""
    letter = "T" if is_dtype else "F"
    stem = letter + pascal_case(port)
    names = chain([letter, stem], (f"{stem}{number}" for number in count(2)))
    return next(name for name in names if name not in taken)


def twin_in(proto: Proto | None, table: Table, place: int) -> ProtoPort | None:
    """The prototype's port of the same name, or else the one in the same place, if the def has no other for it."""
    is_output = table.is_output(place)
    ports = () if proto is None else proto.outputs if is_output else proto.inputs
    names = [
        port.name for port in (table.ports[table.input_count :] if is_output else table.ports[: table.input_count])
    ]
    index = place - table.input_count if is_output else place
    in_place = ports[index] if len(ports) == len(names) and ports[index].name not in names else None
    return next((port for port in ports if port.name == names[index]), in_place)


def _distinct(values: Sequence[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(values))


def _accepted(column: tuple[str, ...], written: Sequence[str]) -> tuple[str, ...]:
    """The prototype's dtypes and the column's. Where the column has them all, its order saves writing `rows`."""
    known = _distinct([entry for entry in written if entry in DTYPES or entry in GROUPS])
    values = set(expand_groups(known))
    has_group = any(entry in GROUPS for entry in known)
    if values - set(column) or (has_group and values == set(column)):
        return (*known, *(dtype for dtype in _distinct(column) if dtype not in values))
    return _distinct(column)


def _usable_symbols(table: Table, proto: Proto | None) -> dict[int, str]:
    """The symbol of each port that has one. None at all, unless the ports of each symbol agree in every row."""
    if proto is None:
        return {}
    twins = {place: twin_in(proto, table, place) for place in range(len(table.ports))}
    symbols = {place: twin.symbol for place, twin in twins.items() if twin and twin.symbol}
    columns = {(symbol, table.column(place, "dtypes", "dtypes")) for place, symbol in symbols.items()}
    promoted = {source for symbol in proto.symbols.values() for source in symbol.promotes}
    is_usable = promoted <= set(symbols.values()) == set(proto.symbols) and len(columns) == len(proto.symbols)
    return symbols if is_usable else {}


def _needs_variable(key: str, port: DefPort) -> bool:
    column = getattr(port, _FIELDS[key][0])
    return bool(column) and (key != "unknown_shape_format" or column != port.formats)


def _drafts(table: Table, proto: Proto | None) -> Iterator[Draft]:
    """A variable for each slot, before any are joined. An in-place output has none for its dtype and format."""
    symbols = _usable_symbols(table, proto)
    for key, fields in _FIELDS.items():
        for place, port in enumerate(table.ports):
            in_place = table.is_output(place) and table.input_place(port.name) is not None
            if in_place and key in ("dtype", "format"):
                continue
            if not any(_needs_variable(key, ports[place]) for ports in table.socs.values()):
                continue
            column = table.column(place, *fields)
            twin = twin_in(proto, table, place) if key == "dtype" else None
            symbol = symbols.get(place) if twin else None
            declared = proto.symbols.get(twin.symbol or "", twin) if proto and twin else None
            written = _accepted(column, declared.written) if declared else _distinct(column)
            yield Draft(key.endswith("dtype"), column, written, symbol, [(place, key)])


def _may_join(draft: Draft, other: Draft, table: Table, proto: Proto | None) -> bool:
    """Whether two slots that agree in every row may share a variable.

    Two inputs may only if the prototype ties them, by a symbol or in the words of its comment. Otherwise it accepts any
    mix of their dtypes, for GE to cast, and one variable would refuse that.
    """
    place, key = draft.slots[0]
    twin = twin_in(proto, table, place)
    if key != "dtype" or table.is_output(place) or len(draft.values) == 1 or twin is None or draft.symbol:
        return True
    twins = [each for other_place, _ in other.slots if (each := twin_in(proto, table, other_place))]
    named = {name for clause in _SAME_DTYPE.findall(twin.doc) for name in re.findall(r"\w+", clause, re.ASCII)}
    return any(each.name in named or (twin.symbol and each.symbol == twin.symbol) for each in twins)


def reads_as_value(name: str) -> bool:
    """Whether a spec would take the name for a dtype, a group or a format, as with a port called `bool` or `nd`."""
    return bool(find_dtype(name) or find_group(name) or find_format(name))


class ImportedVariables:
    def __init__(self, table: Table, proto: Proto | None) -> None:
        # Without SoCs there may be no rows to tie separate variables, whose product would be too large.
        has_rows = NO_SOC not in table.socs
        self._table = table
        alike: dict[object, list[Draft]] = {}
        merged: list[Draft] = []
        for draft in _drafts(table, proto):
            others = alike.setdefault((draft.column, frozenset(draft.values), draft.symbol), [])
            if joined := next((each for each in others if not has_rows or _may_join(draft, each, table, proto)), None):
                joined.slots += draft.slots
            else:
                others.append(draft)
                merged.append(draft)
        self._by_slot = {slot: draft for draft in merged for slot in draft.slots}
        taken = {port.name for port in table.ports} | {draft.symbol for draft in merged if draft.symbol}
        for draft in merged:
            self._name(draft, taken)
            taken.add(draft.name)
        # The order in which a spec declares them: `types`, `formats`, and then port by port.
        declared = sorted((draft for draft in merged if draft.is_declared), key=lambda each: not each.is_dtype)
        inline = sorted((draft for draft in merged if not draft.is_declared), key=lambda each: each.slots[0])
        self.drafts = [*declared, *(draft for draft in inline if len(draft.values) > 1)]

    def _name(self, draft: Draft, taken: set[str]) -> None:
        place, key = draft.slots[0]
        port = self._table.ports[place].name
        fits_in_port = len(draft.slots) == 1 and key in ("dtype", "format") and not reads_as_value(port)
        draft.is_declared = bool(draft.symbol) or (len(draft.values) > 1 and not fits_in_port)
        if draft.is_declared:
            draft.name = draft.symbol or new_variable_name(draft.is_dtype, port, taken)
        else:
            draft.name = port if draft.is_dtype else f"{port}.format"

    def section(self, is_dtype: bool) -> dict[str, str | list[str]]:
        """`types` or `formats`."""
        return {draft.name: draft.spelling for draft in self.drafts if draft.is_declared and draft.is_dtype == is_dtype}

    def reference(self, place: int, key: str) -> str | list[str] | None:
        """What a port says under `key`."""
        draft = self._by_slot.get((place, key))
        if draft is None:
            return None
        return draft.name if draft.is_declared else draft.spelling

    def rows(self) -> dict[str, list[Row]]:
        """Each SoC's rows, with a value for each variable."""
        rows: dict[str, list[Row]] = {}
        start = 0
        for soc in self._table.socs:
            places = range(start, start + self._table.row_count(soc))
            every = ({draft.name: draft.column[place] for draft in self.drafts} for place in places)
            # Rows that differ only in an in-place output have become the same.
            rows[soc] = list({tuple(row.values()): row for row in every}.values())
            start = places.stop
        return rows
