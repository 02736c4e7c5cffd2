"""Expands `rows` into the combinations that they stand for."""

import math
from collections.abc import Iterator, Sequence
from itertools import product

from opgen.diagnostics import did_you_mean, listing
from opgen.spec import lints
from opgen.spec.model import Port, Row, Variable
from opgen.spec.nodes import YamlNode
from opgen.spec.read.variables import expand, read_value
from opgen.spec.report import Report

MAX_ROWS = 10_000
MAX_CELLS = 500_000
"""Rows times variables, over all of a spec's lists of rows."""


def describe(row: Row, variables: Sequence[Variable]) -> str:
    varying = [variable for variable in variables if not variable.fixed] or variables[:1]
    return listing(f"{variable.name}: {row[variable.name]}" for variable in varying)


class RowReader:
    def __init__(self, variables: Sequence[Variable], ports: Sequence[Port], doubtful: set[str], report: Report):
        self.variables = variables
        self._by_name = {variable.name: variable for variable in variables}
        self._ports = ports
        self._doubtful = doubtful
        self._report = report
        self._cells = 0

    def read(self, node: YamlNode, fallback: YamlNode) -> tuple[Row, ...]:
        """The rows of a `rows` list. Where it is absent, the whole product, with findings placed at `fallback`."""
        entries = (
            node.each() if node else [YamlNode({}, fallback.path, fallback.line, fallback.column, fallback.length)]
        )
        first_entry: dict[tuple[str, ...], YamlNode] = {}
        rows: list[Row] = []
        for entry in entries:
            is_reported = False
            for row in self.expand(entry, len(rows)):
                values = tuple(row.values())
                if values in first_entry and not is_reported and not self._doubtful:
                    message = f"the row {{{describe(row, self.variables)}}} is given twice"
                    other = first_entry[values]
                    hint = "remove it from one of them; a variable that an entry leaves out takes all its values"
                    self._report.add(lints.DUPLICATE_ROW, entry, message, hint, None if other is entry else other)
                    is_reported = True
                first_entry.setdefault(values, entry)
                rows.append(row)
        return tuple(rows)

    def expand(self, entry: YamlNode, count_so_far: int) -> Iterator[Row]:
        """The rows of one entry. A faulty entry has none."""
        choices: dict[str, Sequence[str]] = {}
        ties: dict[str, YamlNode] = {}
        is_sound = True
        for name, node in entry.items():
            if name not in self._by_name:
                self._report_unknown_variable(name, node)
                is_sound = False
            elif node.text != name and node.text in self._by_name:
                ties[name] = node
            else:
                choices[name] = self._read_values(self._by_name[name], node)
        for variable in self.variables:
            if variable.name not in ties:
                choices.setdefault(variable.name, variable.values)
        sources = {name: self._source_of(name, ties, choices) for name in ties}
        if not is_sound or not all(sources.values()) or not self._fits_limits(entry, choices, count_so_far):
            return
        places = {name: place for place, name in enumerate(choices)}
        columns = [(name, places[sources.get(name, name)]) for name in self._by_name]
        for values in product(*choices.values()):
            yield {name: values[place] for name, place in columns}

    def _fits_limits(self, entry: YamlNode, choices: dict[str, Sequence[str]], count_so_far: int) -> bool:
        count = math.prod(map(len, choices.values()))
        cells = count * len(self.variables)
        if count_so_far + count <= MAX_ROWS and self._cells + cells <= MAX_CELLS:
            self._cells += cells
            return True
        if count_so_far + count > MAX_ROWS:
            message = f"this makes more than {MAX_ROWS:,} rows"
        else:
            message = f"the spec's rows hold more than {MAX_CELLS:,} dtypes and formats"
        hint = "list in `rows` what the kernels implement: a variable that is left out takes all its values"
        self._report.add(lints.LIMIT_EXCEEDED, entry, message, hint)
        return False

    def _report_unknown_variable(self, name: str, node: YamlNode) -> None:
        if self._doubtful:
            return
        hint = did_you_mean(name, [variable.name for variable in self.variables if not variable.fixed])
        for port in self._ports:
            if name in (port.name, f"{port.name}.format"):
                variable = port.dtype if name == port.name else port.format
                hint = f"the {variable.sort} of `{port.name}` is the variable `{variable.name}`: bind that"
        self._report.add(lints.UNKNOWN_NAME, node.label, f"`{name}` is not a variable that a port uses", hint)

    def _read_values(self, variable: Variable, node: YamlNode) -> list[str]:
        values: list[str] = []
        for item in node.each():
            written = read_value(item, variable.sort, self._report, () if node.is_list else self._by_name)
            if written is not None:
                values += (expanded := expand(written, variable.sort))
                self._check_in_prototype(variable, expanded, item)
        return values

    def _check_in_prototype(self, variable: Variable, values: Sequence[str], where: YamlNode) -> None:
        outside = [f"`{value}`" for value in values if value not in variable.values]
        if outside and variable.name not in self._doubtful:
            message = f"the prototype does not accept {listing(outside)} for `{variable.name}`"
            hint = f"add it where `{variable.name}` is declared, or use one of: {listing(variable.values)}"
            self._report.add(lints.ROW_OUTSIDE_PROTOTYPE, where, message, hint, variable.position)

    def _source_of(self, name: str, ties: dict[str, YamlNode], choices: dict[str, Sequence[str]]) -> str:
        """The variable at the end of a chain of ties; empty if there is none."""
        source, seen = name, set()
        while source in ties and source not in seen:
            seen.add(source)
            source = ties[source].text
        if source in ties:
            self._report.add(lints.INVALID_VALUE, ties[name], f"`{name}` is tied in a circle", "give one a value")
            return ""
        if self._by_name[source].sort != self._by_name[name].sort:
            message = f"`{name}` and `{source}` cannot be tied: one holds dtypes and the other formats"
            self._report.add(lints.WRONG_TYPE, ties[name], message, "tie it to a variable of its own sort")
            return ""
        self._check_in_prototype(self._by_name[name], choices[source], ties[name])
        return source
