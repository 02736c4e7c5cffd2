"""The constraints of an operator in Markdown: what ports share, the rules, and the rows that each product has."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from opgen.cann.socs import current_name
from opgen.codegen.readme import markdown
from opgen.codegen.readme.words import Words
from opgen.rules import Rule
from opgen.spec.model import Operator, Row, Variable


class Combinations(NamedTuple):
    caption: str
    headings: list[str]
    lines: list[list[str]]


def spelt(variable: Variable, values: Sequence[str], words: Words) -> str:
    return words["comma"].join(value.upper() if variable.sort == "dtype" else value for value in values)


def _ports_of(op: Operator, variable: Variable) -> list[str]:
    return list(dict.fromkeys(port.name for port in op.ports if variable in (port.dtype, port.format)))


def definitions(op: Operator, rules: Sequence[Rule]) -> list[str]:
    """The lets that those rules use."""
    used = frozenset[str]().union(*(rule.lets for rule in rules))
    return [markdown.code(f"{name} = {rule.one_line}") for name, rule in op.lets.items() if name in used]


def constraining_rules(op: Operator) -> list[Rule]:
    of_outputs = [rule for port in op.outputs for rule in (port.shape, port.dtype_from) if rule]
    return [*(check.rule for check in op.checks), *of_outputs]


def statements(op: Operator, words: Words) -> Iterator[str]:
    for variable in op.variables:
        ports = _ports_of(op, variable)
        if len(ports) > 1 and not variable.fixed:
            yield words[f"same {variable.sort}"].format(words["comma"].join(map(markdown.code, ports)))
    for check in op.checks:
        rule = markdown.code(check.rule.one_line)
        if check.message:
            yield words["explained check"].format(markdown.line(check.message.rstrip(".。")), rule)
        else:
            yield words["check"].format(rule)
    for port in op.outputs:
        for key, each in (("shape", port.shape), ("dtype from", port.dtype_from)):
            if each:
                yield words[key].format(markdown.code(port.name), markdown.code(each.one_line))


def _merged(rows: Sequence[tuple[str, ...]], width: int) -> list[tuple[tuple[str, ...], ...]]:
    """Lines that each stand for the product of their cells. Lines that differ in one cell become one."""
    lines: list[tuple[tuple[str, ...], ...]] = [tuple((value,) for value in row) for row in rows]
    for column in reversed(range(width)):
        cells: dict[tuple[tuple[str, ...], ...], tuple[str, ...]] = {}
        for line in lines:
            rest = line[:column] + line[column + 1 :]
            cells[rest] = cells.get(rest, ()) + line[column]
        lines = [(*rest[:column], cell, *rest[column:]) for rest, cell in cells.items()]
    return lines


def combinations(op: Operator, words: Words) -> Iterator[Combinations]:
    """Nothing for the products that have every combination which the table of parameters suggests."""
    counts = {variable.name: len({row[variable.name] for row in op.rows}) for variable in op.variables}
    varying = [variable for variable in op.variables if counts[variable.name] > 1 and _ports_of(op, variable)]

    def table(rows: Sequence[Row]) -> tuple[tuple[str, ...], ...]:
        return tuple(dict.fromkeys(tuple(row[variable.name] for variable in varying) for row in rows))

    products: dict[tuple[tuple[str, ...], ...], list[str]] = {} if op.socs else {table(op.rows): []}
    for soc in op.socs:
        products.setdefault(table(soc.rows), []).append(markdown.inline(words.product(current_name(soc.name))))
    for rows, names in products.items():
        if len(rows) < math.prod(counts[variable.name] for variable in varying):
            ports = [words["comma"].join(map(markdown.inline, _ports_of(op, variable))) for variable in varying]
            yield Combinations(
                words["combinations"].format(words["comma"].join(names)) if names else words["any combinations"],
                [words[f"{variable.sort} of"].format(text) for variable, text in zip(varying, ports, strict=True)],
                [
                    [spelt(variable, cell, words) for variable, cell in zip(varying, line, strict=True)]
                    for line in _merged(rows, len(varying))
                ],
            )
