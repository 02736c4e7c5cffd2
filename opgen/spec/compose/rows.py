"""Checks each row of a composed operator against the prototype and the rows of every operator that it calls."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from opgen.cann.socs import current_name
from opgen.diagnostics import LintRule, listing
from opgen.rules import EvaluationError
from opgen.rules.evaluate import UNKNOWN_RANK, Evaluator, TensorInfo
from opgen.rules.tree import Node
from opgen.spec.compose import lints
from opgen.spec.model import Operator, Port, Row, Variable
from opgen.spec.model.composition import FromNumbers, OperatorCall
from opgen.spec.read.rows import describe
from opgen.spec.report import Report


class _Fact(NamedTuple):
    """A dtype or a format that a call gives to a port of the callee."""

    port: Port
    variable: Variable
    value: str


def row_scopes(op: Operator) -> list[tuple[str | None, Row, Evaluator]]:
    """Each SoC's rows, with an evaluator for a call that has every input, but no shapes and no attrs."""

    def scope(row: Row, soc: str | None) -> Evaluator:
        inputs, outputs = ({port.name: _described(port, row) for port in ports} for ports in (op.inputs, op.outputs))
        return Evaluator(inputs, {}, outputs, soc=soc)

    tables = {current_name(soc.name): soc.rows for soc in op.socs}
    return [(soc, row, scope(row, soc)) for soc, rows in tables.items() or [(None, op.rows)] for row in rows]


def _described(port: Port, row: Row) -> TensorInfo | list[TensorInfo]:
    info = TensorInfo(UNKNOWN_RANK, port.dtype_in(row), port.format_in(row))
    return [info] if port.kind == "dynamic" else info


def known_in(scope: Evaluator, rule: Node) -> str | bool | None:
    """A dtype, a format or a condition. None where the row does not decide it."""
    try:
        result = scope.evaluate(rule, {})
    except EvaluationError:
        return None
    return result if isinstance(result, str | bool) else None


def _facts(call: OperatorCall, scope: Evaluator) -> Iterator[_Fact]:
    rules = [(port, port.dtype, dtype) for port, dtype in zip(call.callee.outputs, call.output_dtypes, strict=True)]
    for port, arguments in reversed(list(zip(call.callee.inputs, call.inputs, strict=True))):
        for each in reversed(arguments):
            # A constant can be made in whatever format its port needs.
            formats = [] if isinstance(each.source, FromNumbers) else [(port, port.format, each.format)]
            rules[:0] = [(port, port.dtype, each.dtype), *formats]
    return (_Fact(port, each, value) for port, each, rule in rules if isinstance(value := known_in(scope, rule), str))


def _fault(callee: Operator, facts: Sequence[_Fact], soc: str | None) -> tuple[LintRule, str] | None:
    first: dict[str, _Fact] = {}
    for fact in facts:
        port, variable, value = fact
        if not variable.accepts(value):
            return lints.INVALID_CALL, f"`{port.name}` of `{callee.op}` cannot be {value}"
        other = first.setdefault(variable.name, fact)
        if variable.sort == "dtype" and other.value != value:
            ports = f"`{other.port.name}` and `{port.name}` of `{callee.op}`"
            return lints.INVALID_CALL, f"{ports} must have one dtype, but get {other.value} and {value}"
    own = next((each for each in callee.socs if current_name(each.name) == soc), None)
    if any(
        all(each.variable.fits(each.value, row[each.variable.name]) for each in facts) for row in (own or callee).rows
    ):
        return None
    wanted = listing(f"{name}: {fact.value}" for name, fact in first.items() if not fact.variable.fixed)
    return lints.CALLEE_WITHOUT_ROW, f"`{callee.op}` has no row {{{wanted}}}" + (f" on {own.name}" if own else "")


def check_rows(op: Operator, report: Report) -> None:
    """One finding for each call, which names the first row at fault and counts the others."""
    scopes = row_scopes(op)
    for call in op.composition.calls:
        verdicts: dict[object, tuple[LintRule, str] | None] = {}
        faults: dict[LintRule, dict[str, str]] = {}
        for soc, row, scope in scopes:
            if call.guard is not None and known_in(scope, call.guard) is False:
                continue
            facts = list(_facts(call, scope))
            if (key := (soc, *((each.port.name, each.value) for each in facts))) not in verdicts:
                verdicts[key] = _fault(call.callee, facts, soc)
            if fault := verdicts[key]:
                faults.setdefault(fault[0], {}).setdefault(describe(row, op.variables), fault[1])
        for rule, by_row in faults.items():
            (row_text, message), *others = by_row.items()
            more = f" and {len(others)} more" if others else ""
            hint = "leave out such rows, convert the argument with `astype`, or add to the spec of the callee"
            report.add(rule, call.position, f"{message}, in the row {{{row_text}}}{more}", hint)
