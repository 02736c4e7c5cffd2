"""Chooses what to keep of a recovered `InferDataType`: nothing that refuses what the def or the prototype declares."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import product
from math import prod
from typing import Any, NamedTuple

from opgen.adopt.readers.cpp.values import NotUnderstood
from opgen.adopt.readers.inference.read import Check, Inference
from opgen.adopt.readers.source import excerpt
from opgen.cann.dtypes import DTYPES
from opgen.rules import tree
from opgen.rules.errors import EvaluationError
from opgen.rules.evaluate import Evaluator, TensorInfo
from opgen.rules.printer import rule_text
from opgen.rules.tree import Node
from opgen.spec.model import Attr, Operator, Port, Variable

MOST_TRIALS = 20_000


class KeptDtypes(NamedTuple):
    rules: dict[str, Node]
    checks: list[Check]
    problems: list[str]
    """Why a rule is left out."""


class _Trials:
    """Evaluates the function for each combination of the dtypes that it reads, with attrs of every telling value."""

    def __init__(self, op: Operator, inference: Inference) -> None:
        self._op, self._inference = op, inference
        roots = (*inference.rules.values(), *(check.rule for check in inference.checks))
        nodes = [node for root in roots for node in tree.walk(root)]
        if any(isinstance(node, tree.Field) and node.name == "format" for node in nodes):
            raise NotUnderstood("dtypes depend on a format")
        names = {node.name for node in nodes if isinstance(node, tree.PortRef | tree.IsAbsent | tree.AttrRef)}
        self._inputs = [port for port in op.inputs if port.name in names]
        self.variables = list(dict.fromkeys(port.dtype for port in self._inputs))
        constants = [node for node in nodes if isinstance(node, tree.Const)]
        self._attrs = {attr.name: self._choices(attr, constants) for attr in op.attrs if attr.name in names}
        sizes = (*(each.values for each in self.variables), *self._attrs.values())
        if prod(map(len, sizes)) << sum(port.may_be_absent for port in self._inputs) > MOST_TRIALS:
            raise NotUnderstood("there are too many combinations of dtypes to compare with the def")
        self.failed: set[Check] = set()
        self.results = {each: list(self._accepted(each)) for each in product(*(v.values for v in self.variables))}

    def _choices(self, attr: Attr, constants: Sequence[tree.Const]) -> list[Any]:
        if attr.type == "bool":
            return [False, True]
        if attr.type == "string":
            return ["", *{each.value for each in constants if each.type.kind == "string"}]
        if attr.type not in ("int", "dtype"):
            raise NotUnderstood(f"dtypes depend on the {attr.type} attr `{attr.name}`")
        dtypes = {value for port in self._op.outputs for value in port.dtype.values} | {"undefined"}
        dtypes |= {str(each.value) for each in constants if each.type.kind == "dtype"}
        numbers = {DTYPES[name].value for name in dtypes}
        return list(numbers | {each.value for each in constants if each.type.kind == "int" and attr.type == "int"})

    def _accepted(self, dtypes: tuple[str, ...]) -> Iterator[dict[str, str]]:
        given = dict(zip(self.variables, dtypes, strict=True))
        options: list[list[Any]] = []
        for port in self._inputs:
            tensor = TensorInfo((), given[port.dtype])
            options.append([[tensor]] if port.kind == "dynamic" else [tensor, None] if port.may_be_absent else [tensor])
        for tensors, attrs in product(product(*options), product(*self._attrs.values())):
            inputs = {port.name: each for port, each in zip(self._inputs, tensors, strict=True) if each}
            evaluator = Evaluator(inputs, dict(zip(self._attrs, attrs, strict=True)))
            try:
                failed = [each for each in self._inference.checks if not evaluator.evaluate(each.rule, {})]
                self.failed.update(failed)
                if not failed:
                    found = ((name, evaluator.evaluate(rule, {})) for name, rule in self._inference.rules.items())
                    yield {name: dtype[0] if isinstance(dtype, tuple) else dtype for name, dtype in found}
            except EvaluationError:
                continue

    def of_row(self, row: Mapping[str, str]) -> list[dict[str, str]]:
        return self.results.get(tuple(row[each.name] for each in self.variables), [])

    def described(self, dtypes: Sequence[str]) -> str:
        given = dict(zip(self.variables, dtypes, strict=True))
        return " with " + ", ".join(f"`{port.name}` {given[port.dtype]}" for port in self._inputs) if given else ""


def _is_open(op: Operator, port: Port) -> bool:
    """Whether a `dtype_from` would decide the dtype."""
    return not port.dtype.fixed and not any(op.binders(port.dtype))


def _narrowing(op: Operator, port: Port, trials: _Trials) -> str | None:
    rows = (row for soc in op.socs for row in soc.rows)
    for row in rows:
        if all(each[port.name] != row[port.dtype.name] for each in trials.of_row(row)):
            given = trials.described([row[each.name] for each in trials.variables])
            return f"the def has `{port.name}` {row[port.dtype.name]}{given}"
    if not _is_open(op, port):
        return None
    for dtypes, results in trials.results.items():
        if not any(each[port.name] in port.dtype.values for each in results):
            return f"the declaration has a dtype for `{port.name}`{trials.described(dtypes)}"
    reached = {each[port.name] for results in trials.results.values() for each in results}
    missed = next((dtype for dtype in port.dtype.values if dtype not in reached), None)
    return missed and f"the declaration allows `{port.name}` {missed}"


def kept_dtypes(op: Operator, inference: Inference) -> KeptDtypes:
    """No rule is written for an output whose dtype the spec says already. Raises NotUnderstood."""
    trials = _Trials(op, inference)
    if refused := next((dtypes for dtypes, results in trials.results.items() if not results), None):
        return KeptDtypes({}, [], [f"it refuses the call{trials.described(refused)}, which the declaration allows"])
    rules: dict[str, Node] = {}
    problems: list[str] = []
    ruled: dict[Variable, Node] = {}
    for port in (port for port in op.outputs if port.name in inference.rules):
        rule = inference.rules[port.name]
        if narrowing := _narrowing(op, port, trials):
            problems.append(f"it gives `{excerpt(rule_text(rule))}`, but {narrowing}")
        elif _is_open(op, port) and (port.kind == "dynamic" or port.dtype not in ruled):
            rules[port.name] = ruled[port.dtype] = rule
        elif ruled.get(port.dtype, rule) != rule:
            problems.append(
                f"it gives `{excerpt(rule_text(rule))}`, but `{port.name}` shares its dtype with an earlier output"
            )
    reading_attrs = (
        each for each in inference.checks if any(isinstance(n, tree.AttrRef) for n in tree.walk(each.rule))
    )
    telling = trials.failed.union(reading_attrs)
    return KeptDtypes(rules, [] if problems else [each for each in inference.checks if each in telling], problems)
