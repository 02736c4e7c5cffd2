"""Writes a list of rows as few entries of `rows` that expand to it, in the same order."""

from collections.abc import Mapping, Sequence

from opgen.spec.model import Row

Entry = dict[str, str | list[str]]


def _changed(first: Row, second: Row) -> list[str]:
    return [name for name in first if first[name] != second[name]]


def _axis(rows: Sequence[Row], start: int, size: int, taken: set[str]) -> tuple[list[str], list[str]] | None:
    """The variables that step together from the `size` rows at `start` to copies of them, and their values."""
    if start + 2 * size > len(rows):
        return None
    names = _changed(rows[start], rows[start + size])
    if not names or taken.intersection(names) or len({rows[start][name] for name in names}) > 1:
        return None
    block = rows[start : start + size]
    values = [block[0][names[0]]]
    for at in range(start + size, len(rows) - size + 1, size):
        value = rows[at][names[0]]
        stepped = dict.fromkeys(names, value)
        if value in values or any({**row, **stepped} != rows[at + offset] for offset, row in enumerate(block)):
            break
        values.append(value)
    return (names, values) if len(values) > 1 else None


def _next_entry(rows: Sequence[Row], start: int) -> tuple[Entry, int]:
    """The product that begins at `start`, grown from its fastest axis to its slowest, and its number of rows."""
    axes: list[tuple[list[str], list[str]]] = []
    taken: set[str] = set()
    size = 1
    while axis := _axis(rows, start, size, taken):
        axes.insert(0, axis)
        taken.update(axis[0])
        size *= len(axis[1])
    entry: Entry = {}
    # Only the order of the lists counts, so they take the places of the lists and all else stays as declared.
    slowest_first = iter(axes)
    leaders = {names[0] for names, _ in axes}
    for name, value in rows[start].items():
        if name in leaders:
            names, values = next(slowest_first)
            entry[names[0]] = values
            entry.update(dict.fromkeys(names[1:], names[0]))
        elif name not in taken:
            entry[name] = value
    return entry, size


def compress_rows(rows: Sequence[Row], declared: Mapping[str, Sequence[str]]) -> list[Entry] | None:
    """None where the rows are the whole product. `declared` has the variables' values, in the order declared."""
    free = {name: list(values) for name, values in declared.items() if len(values) > 1}
    narrowed = [{name: row[name] for name in free} for row in rows]
    entries: list[Entry] = []
    start = 0
    while start < len(narrowed):
        entry, size = _next_entry(narrowed, start)
        entries.append(entry)
        start += size
    is_whole_product = len(entries) == 1 and list(entries[0].items()) == list(free.items())
    return None if is_whole_product else entries
