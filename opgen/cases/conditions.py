"""What a made-up call must meet, cut into parts as small as the rules allow.

A small part reads few choices, so when it fails the search knows better which choice to change.
"""

import math
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from opgen.diagnostics import Position
from opgen.infer.calls import tensors_of
from opgen.rules import EvaluationError, Rule, build, tree
from opgen.rules.dims import UNKNOWN, Dim
from opgen.rules.evaluate import UNKNOWN_DIM, UNKNOWN_RANK, Evaluator
from opgen.rules.limits import INT_MAX
from opgen.rules.types import BOOL
from opgen.spec.derived import once_per_operator
from opgen.spec.model import Operator, Port, Row, Sample
from opgen.spec.model.testing import most_distinct, range_held

MOST_DIM = 1 << 16


class Condition(NamedTuple):
    subject: str
    """What messages call it."""
    position: Position
    reads: frozenset[str]
    """The names of the inputs and attrs that it depends on."""
    test: Callable[[Evaluator], bool]
    """False only if no way to complete the call meets it."""
    is_wish: bool = False
    """Whether a call that misses it is valid, and merely a poor test."""

    def holds(self, scope: Evaluator) -> bool:
        try:
            return self.test(scope)
        except EvaluationError:
            return False


def _reads(*rules: Rule) -> frozenset[str]:
    return frozenset[str]().union(*(rule.inputs | rule.attrs for rule in rules))


def _conjuncts(node: tree.Node) -> Iterator[tree.Node]:
    """Cuts a check at each `and`, into parts that must all hold.

    Lets are left whole, since they share subtrees and the parts could be exponentially many.
    """
    if isinstance(node, tree.Logic) and node.operator == "and":
        for operand in node.operands:
            yield from _conjuncts(operand)
    elif isinstance(node, tree.Logic):
        # As in `bias is None or (a and b)`.
        *guards, last = node.operands
        yield from (tree.Logic(node.type, "or", (*guards, part)) for part in _conjuncts(last))
    else:
        yield node


def _passes(check: Rule, scope: Evaluator) -> bool:
    return scope.passes(check)


def _gives_dtype(rule: Rule, dtype: str, scope: Evaluator) -> bool:
    return all(each in (dtype, UNKNOWN) for each in tensors_of(scope.result(rule)))


def _gives_shapes(rule: Rule, port: Port, least: int, most: int, scope: Evaluator) -> bool:
    shapes = scope.shapes(rule) if port.kind == "dynamic" else [scope.shape(rule)]
    dims = [dim for shape in shapes or () for dim in shape if shape != UNKNOWN_RANK and dim != UNKNOWN_DIM]
    is_outside = any((dim < least) is True or (dim > most) is True for dim in dims)
    return (shapes is None or len(shapes) >= least) and not is_outside


def _meets_sample(port: Port, sample: Sample, dtype: str, scope: Evaluator) -> bool:
    """Whether data could still be drawn for the input as its `sample` asks."""
    if port.may_be_absent and scope.evaluate(tree.IsAbsent(BOOL, port.name), {}) is not False:
        return True
    low, high = map(scope.result, sample.range) if sample.range else (-math.inf, math.inf)
    tensors = scope.evaluate(build.port("input", port.name, port.kind == "dynamic"), {})
    if isinstance(low, Dim) or isinstance(high, Dim) or tensors is UNKNOWN:
        return True
    if (held := range_held(dtype, low, high)) is None:
        return False
    for tensor in tensors_of(tensors):
        size = math.prod(dim for dim in tensor.shape if isinstance(dim, int) and dim >= 0)
        items = [item for item in tensor.value or () if not isinstance(item, Dim)]
        if sample.distinct and (size > most_distinct(dtype, *held) or len(set(items)) < len(items)):
            return False
        if not all(low <= item <= high for item in items):
            return False
    return True


@once_per_operator
def _for_every_row(op: Operator) -> list[Condition]:
    conditions = []
    for check in op.checks:
        parts = list(_conjuncts(check.rule.tree))
        for rule in map(Rule.of, parts) if len(parts) > 1 else (check.rule,):
            subject = f"the check `{rule.one_line}`"
            conditions.append(Condition(subject, check.position, _reads(rule), partial(_passes, rule)))
    for port in op.outputs:
        if port.shape:
            shape = partial(Condition, f"the shape of `{port.name}`", port.position, _reads(port.shape))
            # An empty or huge output would make a poor sample.
            conditions.append(shape(partial(_gives_shapes, port.shape, port, 1, MOST_DIM), is_wish=True))
            conditions.append(shape(partial(_gives_shapes, port.shape, port, 0, INT_MAX)))
    return conditions


def conditions_of(op: Operator, row: Row) -> Iterator[Condition]:
    for port in op.outputs:
        if rule := op.dtype_rule(port):
            subject = f"the `dtype_from` of `{port.name}`"
            yield Condition(subject, port.position, _reads(rule), partial(_gives_dtype, rule, port.dtype_in(row)))
    yield from _for_every_row(op)
    for port in op.inputs:
        if sample := port.sample:
            reads = _reads(*sample.range or ()) | {port.name}
            test = partial(_meets_sample, port, sample, port.dtype_in(row))
            yield Condition(f"the `sample` of `{port.name}`", sample.position, reads, test, is_wish=True)
