"""Evaluates the rules of one call whose dims are symbols, and gathers the guards under which the results hold.

A rule is run once for each way in which its open comparisons can go. Its result is that of the way with the fewest
special cases, such as a dim of 1. Its guard allows every way that gives this same result.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

from opgen.rules import tree
from opgen.rules.dims import UNKNOWN, Value
from opgen.rules.errors import EvaluationError
from opgen.rules.evaluate import Evaluator, Ports
from opgen.rules.limits import MAX_PATHS, MAX_STEPS
from opgen.rules.printer import rule_text
from opgen.rules.rule import Rule
from opgen.rules.symbols.domain import Inexpressible, Path, Symbolic, as_expr
from opgen.rules.symbols.facts import Facts, Relation
from opgen.rules.symbols.guards import Guard, guards_for


def _leaves(value: Value) -> Iterator[Value]:
    if isinstance(value, tuple | list):
        yield from (leaf for item in value for leaf in _leaves(item))
    else:
        yield value


class _OnOnePath(Evaluator):
    def apply(self, node: tree.Operation, operands: list[Value]) -> Value:
        result = super().apply(node, operands)
        if UNKNOWN in _leaves(result) and UNKNOWN not in _leaves(operands) and node.function != "bounded":
            raise Inexpressible(f"`{node.text or rule_text(node)}` needs a number where it gets a named dim")
        return result


class _Outcome(NamedTuple):
    path: Path
    result: Value


def _are_same(a: Value, b: Value, path: Path) -> bool:
    if isinstance(a, tuple | list) and isinstance(b, tuple | list):
        return len(a) == len(b) and all(_are_same(item, b[i], path) for i, item in enumerate(a))
    if isinstance(a, int | Symbolic) and isinstance(b, int | Symbolic):
        return path.knows(as_expr(a) - as_expr(b), "==")
    return bool(a == b)


class SymbolicEvaluator(Evaluator):
    """`inputs` gives the call's inputs with dims that belong to a path. Each rule may count on the guards so far."""

    def __init__(
        self,
        inputs: Callable[[Path], Ports],
        attrs: Mapping[str, object],
        outputs: Ports,
        soc: str | None,
        facts: Facts,
    ) -> None:
        super().__init__({}, attrs, outputs, soc=soc)
        self._on: Callable[[Path], Evaluator] = lambda path: _OnOnePath(inputs(path), attrs, outputs, Symbolic, soc)
        self.facts = facts
        self.guards: list[Guard] = []
        self.has_exceptions = False
        """Whether the guards leave out calls that may be valid too, with other results."""

    def _outcomes(self, step: Callable[[Evaluator], Value]) -> tuple[list[_Outcome], bool]:
        """Those with the fewest special cases come first. The flag says whether these are all."""
        outcomes: list[_Outcome] = []
        plans: list[Sequence[Relation]] = [()]
        while plans and len(outcomes) < MAX_PATHS and (not outcomes or self.steps <= MAX_STEPS):
            plans.sort(key=lambda plan: -sum(each.pins for each in plan))
            plan = plans.pop()
            path = Path(self.facts, plan)
            scope = self._on(path)
            try:
                outcomes.append(_Outcome(path, step(scope)))
            except EvaluationError as error:
                outcomes.append(_Outcome(path, error))
            self.steps += scope.steps
            taken = path.assumed
            plans += [(*taken[:fork], taken[fork].opposite) for fork in range(len(plan), len(taken))]
        return outcomes, not plans

    def _guarded(self, step: Callable[[Evaluator], Value]) -> Value:
        outcomes, are_all = self._outcomes(step)
        accepted = [each for each in outcomes if each.result is not False and not isinstance(each.result, Exception)]
        if not accepted and not are_all:
            raise Inexpressible(f"its comparisons of named dims can go more than {MAX_PATHS} ways")
        result = (accepted or outcomes)[0].result
        if isinstance(result, Exception):
            raise result
        # Where there are too many ways, the guard allows only the first, and so asks more than the rule does.
        allowed = accepted if are_all else accepted[:1]
        agreeing = [each.path.assumed for each in allowed if _are_same(result, each.result, each.path)]
        self.has_exceptions |= len(agreeing) < len(accepted) or not are_all
        for guard in guards_for(agreeing) if agreeing else ():
            self.guards.append(guard)
            if isinstance(guard, Relation) and are_all:
                self.facts = self.facts.assuming(guard)
        return result

    def holds(self, check: Rule) -> Value:
        return self._guarded(lambda scope: scope.passes(check))

    def shape(self, rule: Rule) -> tuple[int, ...]:
        return tuple(self._guarded(lambda scope: scope.shape(rule)))

    def shapes(self, rule: Rule) -> list[tuple[int, ...]] | None:
        shapes: list[tuple[int, ...]] | None = self._guarded(lambda scope: scope.shapes(rule))
        return shapes
