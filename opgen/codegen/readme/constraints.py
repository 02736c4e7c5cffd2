"""The constraints of an operator in Markdown: what ports share, the rules, and the rows that each product has."""

import json
import math
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from opgen.cann.socs import current_name
from opgen.cases.emptiness import Emptiness, emptiness
from opgen.codegen import markdown
from opgen.codegen.job import Job
from opgen.codegen.words import Words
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


def products(socs: Iterable[str], words: Words) -> str:
    return words["comma"].join(markdown.inline(words.product(current_name(soc))) for soc in socs)


def _names(names: Iterable[str], words: Words) -> str:
    return words["comma"].join(map(markdown.code, names))


def definitions(op: Operator, rules: Sequence[Rule], words: Words) -> list[str]:
    """The names in those rules that are no parameters: lets, private attrs and `soc`."""
    # A value is shown as it was written, with its calls, and so names none of the lets that those brought in.
    lets = (rule.lets - op.composition.lets if rule.type.holds_tensor else rule.lets for rule in rules)
    used = frozenset[str]().union(*lets, *(rule.attrs for rule in rules))
    lines = [markdown.code(f"{name} = {rule.one_line}") for name, rule in op.lets.items() if name in used]
    for attr in (attr for attr in op.attrs if attr.private and attr.name in used):
        default = markdown.inline(json.dumps(attr.default, ensure_ascii=False))
        sentences = (words["private attr"].format(markdown.code(attr.name), default), markdown.inline(attr.doc))
        lines.append(words["space"].join(filter(None, sentences)))
    if any(rule.reads_soc for rule in rules):
        socs = [current_name(soc.name) for soc in op.socs]
        named = (words["soc on"].format(markdown.code(soc), products([soc], words)) for soc in socs)
        lines.append(words["soc is"].format(words["comma"].join(named)) if socs else words["any soc"])
    return lines


def constraining_rules(op: Operator) -> list[Rule]:
    of_outputs = [rule for port in op.outputs for rule in (port.shape, port.dtype_from) if rule]
    return [*(check.rule for check in op.checks), *of_outputs]


def statements(op: Operator, words: Words) -> Iterator[str]:
    for variable in op.variables:
        ports = _ports_of(op, variable)
        if len(ports) > 1 and not variable.fixed:
            yield words[f"same {variable.sort}"].format(_names(ports, words))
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


def on_empty_tensors(job: Job, words: Words) -> Iterator[str]:
    """Sentences on which inputs may be empty. There are none beside hand-written tiling, which may do anything."""
    op = job.op
    if op.socs and not job.wants("tiling"):
        return
    socs: dict[Emptiness, list[str]] = {} if op.socs else {emptiness(op, None): []}
    for soc in op.socs:
        socs.setdefault(emptiness(op, soc), []).append(soc.name)
    for (allowed, refused), names in socs.items():
        sentences = [words["empty allowed"].format(_names(allowed, words))] if allowed else []
        if refused:
            is_all = len(refused) == len(op.inputs)
            sentences.append(words["no empty"] if is_all else words["empty refused"].format(_names(refused, words)))
        if text := words["space"].join(sentences):
            yield words["on products"].format(products(names, words), text) if len(socs) > 1 else text


def _merged(rows: Sequence[tuple[str, ...]], width: int) -> list[tuple[tuple[str, ...], ...]]:
    """Shortens a table by joining lines that differ in one cell. A line stands for every combination of its cells."""
    lines: list[tuple[tuple[str, ...], ...]] = [tuple((value,) for value in row) for row in rows]
    for column in reversed(range(width)):
        cells: dict[tuple[tuple[str, ...], ...], tuple[str, ...]] = {}
        for line in lines:
            rest = line[:column] + line[column + 1 :]
            cells[rest] = cells.get(rest, ()) + line[column]
        lines = [(*rest[:column], cell, *rest[column:]) for rest, cell in cells.items()]
    return lines


def combinations(op: Operator, unwritten: Sequence[str], words: Words) -> Iterator[Combinations]:
    """A table of the rows for each group of products that have the same.

    Products get none if they have every combination of the dtypes and formats that the table of parameters lists.
    """
    counts = {variable.name: len({row[variable.name] for row in op.rows}) for variable in op.variables}
    varying = [variable for variable in op.variables if counts[variable.name] > 1 and _ports_of(op, variable)]

    def table(rows: Sequence[Row]) -> tuple[tuple[str, ...], ...]:
        return tuple(dict.fromkeys(tuple(row[variable.name] for variable in varying) for row in rows))

    socs: dict[tuple[str, tuple[tuple[str, ...], ...]], list[str]]
    socs = {} if op.socs else {("any combinations", table(op.rows)): []}
    for soc in op.socs:
        caption = "planned combinations" if soc.name in unwritten else "combinations"
        socs.setdefault((caption, table(soc.rows)), []).append(soc.name)
    for (caption, rows), names in socs.items():
        if len(rows) < math.prod(counts[variable.name] for variable in varying):
            ports = [words["comma"].join(map(markdown.inline, _ports_of(op, variable))) for variable in varying]
            yield Combinations(
                words[caption].format(products(names, words)),
                [words[f"{variable.sort} of"].format(text) for variable, text in zip(varying, ports, strict=True)],
                [
                    [spelt(variable, cell, words) for variable, cell in zip(varying, line, strict=True)]
                    for line in _merged(rows, len(varying))
                ],
            )
