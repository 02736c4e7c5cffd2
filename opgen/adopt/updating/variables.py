"""Fits a spec's variables to merged rows. A variable keeps its name and its ports for as long as they agree."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import Any, NamedTuple

from opgen.adopt.importing.variables import new_variable_name, reads_as_value
from opgen.adopt.updating.documents import Unsayable, as_list, got, put
from opgen.adopt.updating.facts import SIDES, Columns, Facts, Slot, slots_of
from opgen.cann.dtypes import GROUPS, as_spelt_in_specs, expand_groups, find_dtype, find_group
from opgen.cann.formats import find_format
from opgen.spec.model import Operator, Variable
from opgen.spec.write import Document

_SECTIONS = {"dtype": "types", "format": "formats"}


class _Needs(NamedTuple):
    """What a slot needs of its variable. Slots with equal needs can share one."""

    sort: str
    column: tuple[str, ...]
    """The slot's values in the rows of all SoCs, one SoC after the other."""
    values: frozenset[str]
    symbol: str | None


@dataclass
class _Group:
    """Slots that share a variable. One with a single value and no symbol needs no `name` and no `home`."""

    needs: _Needs
    slots: list[Slot] = field(default_factory=list)
    name: str = ""
    home: tuple[str, ...] = ()
    """The path in the document at which the variable is declared."""


def _sort(slot: Slot) -> str:
    return "dtype" if slot.key.endswith("dtype") else "format"


def values_meant(word: Any, sort: str) -> tuple[str, ...]:
    """The values that a word of a spec stands for."""
    found = find_format(str(word)) if sort == "format" else find_group(str(word)) or find_dtype(str(word))
    return () if found is None else (found,) if sort == "format" else expand_groups([found])


def variables_by_slot(op: Operator) -> dict[Slot, Variable]:
    by_soc = (slots_of(soc.ports) for soc in op.socs)
    return {slot: variable for slots in (*by_soc, slots_of(op.ports)) for slot, variable in slots.items()}


def _inline_name(slot: Slot) -> str:
    return slot.port if slot.key == "dtype" else f"{slot.port}.{slot.key}"


class Variables:
    def __init__(self, document: Document, facts: Facts, old: Mapping[Slot, Variable], files: Operator) -> None:
        """`document` has the merged ports already, and `old` the variables that its ports had before the merge."""
        self._document = document
        self._facts = facts
        self._old, self._theirs = old, variables_by_slot(files)

    def fit(self, tables: Mapping[str, Columns], follows_rows: bool) -> dict[str, Columns]:
        """Writes the variables for the rows in `tables`, and returns those with a column for every slot.

        With `follows_rows`, a port accepts just the dtypes of its rows, as no prototype says otherwise.
        """
        slots = list(self._slots(tables))
        filled = {soc: {slot: self._column(soc, table, slot) for slot in slots} for soc, table in tables.items()}
        columns = {slot: tuple(chain.from_iterable(table[slot] for table in filled.values())) for slot in slots}
        groups = self._groups({slot: self._needs(slot, columns, follows_rows) for slot in slots})
        self._drop_unused(slots, groups)
        for group in groups:
            self._write(group)
        self._write_symbols(groups)
        return dict(filled)

    def _slots(self, tables: Mapping[str, Columns]) -> Iterator[Slot]:
        rare = dict.fromkeys(slot for table in tables.values() for slot in table if slot.key not in _SECTIONS)
        for side in SIDES:
            for port in self._facts[side,]:
                if side == "inputs" or port not in self._facts["inputs",]:
                    yield from (Slot(side, port, key) for key in _SECTIONS)
                yield from (slot for slot in rare if slot[:2] == (side, port))

    def _column(self, soc: str, table: Columns, slot: Slot) -> tuple[str, ...]:
        """The slot's values in the SoC's rows. Raises Unsayable.

        The rows may come from the side of the merge that lacks the port. Its values are then known only if it has a
        single one, or shares its variable with a port that the rows do have.
        """
        if slot in table:
            return table[slot]
        if slot.key not in _SECTIONS:
            side = "inputs" if slot.port in self._facts["inputs",] else slot.side
            return self._column(soc, table, Slot(side, slot.port, _sort(slot)))
        known = self._old if slot in self._old else self._theirs
        if value := known[slot].fixed:
            return (value,) * len(next(iter(table.values())))
        if twin := next((other for other in table if known.get(other) == known[slot]), None):
            return table[twin]
        key = ("socs", soc, "rows") if soc else ("rows",)
        raise Unsayable(key, f"they do not say which {slot.key} `{slot.port}` has in each")

    def _needs(self, slot: Slot, columns: Columns, follows_rows: bool) -> _Needs:
        column, sort = columns[slot], _sort(slot)
        if slot not in self._old and tuple(slot) not in self._facts and len(set(column)) > 1:
            # The prototype has not heard of this port, so it accepts what a port with the same rows does.
            twin = next((other for other in self._old if columns.get(other) == column), None)
            if twin:
                return self._needs(twin, columns, follows_rows)
        accepted = self._facts.get(tuple(slot), ()) if slot.key == "dtype" and not follows_rows else ()
        known = self._old.get(slot) or self._theirs[slot]
        symbol = self._facts.get((slot.side, slot.port, "symbol")) if slot.key == "dtype" else None
        return _Needs(sort, column, frozenset((*accepted, *column) or known.values), symbol)

    def _home(self, slot: Slot, needs: Mapping[Slot, _Needs]) -> tuple[str, ...]:
        """The path at which the slot's old variable is declared. Empty if the slot cannot keep that variable."""
        old = self._old.get(slot)
        if old is None or needs[slot].symbol not in (None, old.name):
            return ()
        if needs[slot].symbol is None and any(each.symbol == old.name for each in needs.values()):
            return ()
        if got(self._document, (_SECTIONS[old.sort], old.name)):
            return _SECTIONS[old.sort], old.name
        is_inline = old.name == _inline_name(slot) and not old.fixed and not needs[slot].symbol
        return tuple(slot) if is_inline else ()

    def _groups(self, needs: Mapping[Slot, _Needs]) -> list[_Group]:
        kept: dict[str, _Group] = {}
        for slot in needs:
            if home := self._home(slot, needs):
                kept.setdefault(self._old[slot].name, _Group(needs[slot], [], self._old[slot].name, home))
        new: dict[_Needs, _Group] = {}
        for slot, own in needs.items():
            choices = [kept[old.name]] if (old := self._old.get(slot)) and old.name in kept else []
            choices += kept.values() if len(own.values) > 1 or own.symbol else ()
            group = next((each for each in choices if each.needs == own), None) or new.setdefault(own, _Group(own))
            group.slots.append(slot)
        groups = [*kept.values(), *new.values()]
        for group in new.values():
            self._name(group, {each.name for each in groups})
        return groups

    def _name(self, group: _Group, taken: set[str]) -> None:
        first, needs = group.slots[0], group.needs
        if needs.symbol in taken:
            reason = f"the ports of the prototype's symbol `{needs.symbol}` no longer agree in every row"
            raise Unsayable(tuple(first), reason)
        if len(needs.values) == 1 and not needs.symbol:
            return
        if group.slots == [first] and first.key in _SECTIONS and not (needs.symbol or reads_as_value(first.port)):
            group.name, group.home = _inline_name(first), tuple(first)
            return
        taken = taken.union(
            *(self._facts[side,] for side in SIDES), *(self._document.get(each) or () for each in _SECTIONS.values())
        )
        group.name = needs.symbol or new_variable_name(needs.sort == "dtype", first.port, taken)
        group.home = _SECTIONS[needs.sort], group.name

    def _drop_unused(self, slots: Sequence[Slot], groups: Sequence[_Group]) -> None:
        used = {group.name for group in groups}
        for slot, variable in self._old.items():
            if variable.name not in used:
                put(self._document, (_SECTIONS[variable.sort], variable.name), None)
            if slot not in slots and slot.key == "unknown_shape_format":
                self._refer(slot, "same")
            elif slot not in slots:
                put(self._document, tuple(slot), None, kept=2)

    def _spelling(self, group: _Group) -> Any:
        """The list that declares the group's variable. The user's words, such as `fp16`, stay where they still hold."""
        sort, column, values, _ = group.needs
        present = got(self._document, group.home)
        words = [word for word in as_list(present) if values.issuperset(values_meant(word, sort) or [""])]
        said = {value for word in words for value in values_meant(word, sort)}
        if said == values and words == as_list(present):
            return present
        theirs = self._theirs.get(group.slots[0])
        if theirs and set(theirs.values) == values and any(word in GROUPS for word in theirs.written):
            return as_spelt_in_specs(theirs.written)
        order = list(dict.fromkeys((*column, *(theirs.values if theirs else ()), *sorted(values))))
        words += [value for value in order if value in values - said]
        # In the order of the rows, the list may save writing them out.
        return (
            sorted(words, key=lambda word: order.index(values_meant(word, sort)[0])) if values == set(column) else words
        )

    def _write(self, group: _Group) -> None:
        if group.home:
            put(self._document, group.home, self._spelling(group))
        sort, ports = group.needs.sort, {slot.port for slot in group.slots if slot.key in _SECTIONS}
        for slot in group.slots:
            word = got(self._document, tuple(slot)) or ("ND" if slot.key == "format" else None)
            is_right = isinstance(word, str) and word.removesuffix(".format") in ports - {slot.port}
            if not group.home:
                is_right |= {
                    value for each in as_list(word) for value in values_meant(each, sort)
                } == group.needs.values
            if tuple(slot) != group.home and not is_right:
                self._refer(slot, group.name or min(group.needs.values))

    def _refer(self, slot: Slot, name: str) -> None:
        """Makes the slot name that variable or value, and so each SoC's override of it.

        An `unknown_shape_format` that is `unset` or a list of its own stays as it is.
        """
        if slot.port not in self._facts[slot.side,]:
            return
        if slot.key != "unknown_shape_format" or tuple(slot) not in self._facts:
            put(self._document, tuple(slot), None if (slot.key, name) == ("format", "ND") else name, kept=2)
        for settings in (self._document.get("socs") or {}).values():
            if isinstance(own := got(settings, tuple(slot)), str) and own != "unset":
                put(settings, tuple(slot), name)

    def _write_symbols(self, groups: Sequence[_Group]) -> None:
        symbols = [group.name for group in groups if group.needs.symbol]
        present, types = got(self._document, ("proto", "symbols")), self._document.get("types") or {}
        if set(symbols) != set(present if isinstance(present, list) else types if present else ()):
            put(self._document, ("proto", "symbols"), symbols or None)
