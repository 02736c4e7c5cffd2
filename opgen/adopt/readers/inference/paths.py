"""Follows every path through a function whose conditions depend on the call.

The function is evaluated once for each path. A condition that the path has not settled yet is a fork: this evaluation
takes one side, and a later one the other.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Generic, TypeVar

from opgen.adopt.readers.cpp.values import NotUnderstood
from opgen.adopt.readers.inference import terms
from opgen.rules import tree
from opgen.rules.tree import Node
from opgen.rules.types import INT

MOST_PATHS = 300
MOST_FORKS = 60
MOST_UNKNOWNS = 2
"""How many ranks and dims one path takes to be unknown at once, unless it takes all to be that it has asked about."""

T = TypeVar("T")
Bounds = tuple[float, float]
_ANY: Bounds = (-math.inf, math.inf)
_DIFFERENCES: dict[str, Bounds] = {
    "equal": (0, 0),
    "less": (-math.inf, -1),
    "less_equal": (-math.inf, 0),
    "greater": (1, math.inf),
    "greater_equal": (0, math.inf),
}


def is_extent(node: Node) -> bool:
    """Whether it is a dim or a number of elements, which is negative only while it is unknown."""
    if pair := terms.operands(node, "index"):
        return node.type == INT and not isinstance(pair[0], tree.AttrRef)
    return bool(terms.operands(node, "prod")) or (isinstance(node, tree.Field) and node.name == "size")


def _key(total: dict[Node, int], sign: int = 1) -> frozenset[tuple[Node, int]]:
    return frozenset((term, factor * sign) for term, factor in total.items() if term != terms.ONE)


@dataclass
class Facts:
    """What holds on one path, for a call whose shapes are known."""

    settled: dict[Node, bool] = field(default_factory=dict)
    limits: dict[frozenset[tuple[Node, int]], Bounds] = field(default_factory=dict)
    """Of sums without their constant."""
    equals: dict[Node, Node] = field(default_factory=dict)

    def copy(self) -> "Facts":
        return Facts(dict(self.settled), dict(self.limits), dict(self.equals))

    def _of_term(self, term: Node) -> Bounds:
        low, high = self.limits.get(frozenset({(term, 1)}), _ANY)
        counts = is_extent(term) or terms.operands(term, "len") or isinstance(term, tree.Field)
        parts = terms.operands(term, "multiply", "floor_divide", "remainder")
        return (max(low, 0) if counts or (parts and all(self.bounds(each)[0] >= 0 for each in parts)) else low), high

    def bounds(self, node: Node) -> Bounds:
        total = terms.linear(node)
        constant = total.pop(terms.ONE, 0)
        ends = [sorted(end * factor for end in self._of_term(term)) for term, factor in total.items()]
        low, high = self.limits.get(_key(total), _ANY)
        return max(low, sum(end[0] for end in ends)) + constant, min(high, sum(end[1] for end in ends)) + constant

    def pinned(self, node: Node) -> int | None:
        low, high = self.bounds(node)
        return int(low) if low == high else None

    def is_at_most(self, left: Node, right: Node) -> bool:
        return self.bounds(terms.minus(right, left))[0] >= 0

    def simplified(self, condition: Node) -> Node:
        """TRUE or FALSE where the facts settle it."""
        if isinstance(condition, tree.Logic) and condition not in self.settled:
            return terms.logic(condition.operator, map(self.simplified, condition.operands))
        if terms.operands(condition, "not_equal") and condition not in self.settled:
            opposite = self.simplified(terms.comparison("equal", *terms.operands(condition, "not_equal")))
            return terms.negation(opposite) if isinstance(opposite, tree.Const) else condition
        holds = self.settled.get(condition)
        if holds is None and isinstance(condition, tree.Operation) and condition.function in _DIFFERENCES:
            holds = self._compare(condition.function, *condition.args)
        return condition if holds is None else terms.TRUE if holds else terms.FALSE

    def _compare(self, function: str, left: Node, right: Node) -> bool | None:
        if left.type == right.type == INT:
            (low, high), (first, last) = self.bounds(terms.minus(left, right)), _DIFFERENCES[function]
            return True if first <= low and high <= last else False if high < first or last < low else None
        left = self.equals.get(left, left)
        is_plain = isinstance(left, tree.Const) and isinstance(right, tree.Const)
        return left == right if function == "equal" and (is_plain or left == right) else None

    def learn(self, condition: Node) -> None:
        self.settled |= {condition: True, terms.negation(condition): False}
        if isinstance(condition, tree.Logic) and condition.operator == "and":
            for each in condition.operands:
                self.learn(each)
        elif isinstance(condition, tree.Operation) and condition.function in (*_DIFFERENCES, "not_equal"):
            left, right = condition.args
            if left.type == right.type == INT:
                self._limit(terms.minus(left, right), condition.function)
            elif condition.function == "equal" and isinstance(right, tree.Const):
                self.equals[left] = right

    def _limit(self, difference: Node, function: str) -> None:
        low, high = self.bounds(difference)
        first, last = _DIFFERENCES.get(function) or (low + (low == 0), high - (high == 0))
        total = terms.linear(difference)
        low, high = (end - total.get(terms.ONE, 0) for end in (max(low, first), min(high, last)))
        self.limits |= {_key(total): (low, high), _key(total, -1): (-high, -low)}


@dataclass(frozen=True)
class Route(Generic[T]):
    """One path, and what it ends in."""

    forks: tuple[tuple[Node, bool], ...]
    unknowns: tuple[Node, ...]
    """The ranks and dims that it takes to be unknown. Rules come from the routes that have none."""
    end: T


def folded(routes: Sequence[Route[T]], join: Callable[[Node, T, T], T], depth: int = 0) -> T:
    """Joins the ends of both sides of each fork. The routes are all those without unknowns."""
    if len(routes[0].forks) == depth:
        return routes[0].end
    then, otherwise = ([route for route in routes if route.forks[depth][1] is side] for side in (True, False))
    return join(routes[0].forks[depth][0], folded(then, join, depth + 1), folded(otherwise, join, depth + 1))


def chosen(condition: Node, then: Node | None, otherwise: Node | None) -> Node | None:
    """Joins values. A side on which the call is refused has none."""
    return terms.choice(condition, then, otherwise) if then and otherwise else then or otherwise


class NeedsFork(Exception):
    """Code that was evaluated under an assumption forks, or changes something."""


@dataclass
class _Run:
    script: list[bool]
    facts: Facts
    unknown: dict[Node, bool]
    answers: list[bool] = field(default_factory=list)
    forks: list[tuple[Node, bool]] = field(default_factory=list)

    def answer(self) -> bool:
        self.answers.append(len(self.answers) < len(self.script) and self.script[len(self.answers)])
        return self.answers[-1]


class Paths:
    def __init__(self) -> None:
        self._run = _Run([], Facts(), {})
        self.is_assuming = False

    @property
    def facts(self) -> Facts:
        return self._run.facts

    @property
    def depth(self) -> int:
        """How many forks the present path has passed."""
        return len(self._run.forks)

    def explore(self, evaluate: Callable[[], T]) -> list[Route[T]]:
        """All routes through `evaluate`, from what the present path knows."""
        self.require_certainty()
        outer = self._run
        routes: list[Route[T]] = []
        scripts: list[list[bool]] = [[]]
        try:
            while scripts:
                if len(routes) == MOST_PATHS:
                    raise NotUnderstood(f"there are more than {MOST_PATHS} ways through the function")
                run = self._run = _Run(scripts.pop(), outer.facts.copy(), dict(outer.unknown))
                end = evaluate()
                unknowns = tuple(node for node, holds in run.unknown.items() if holds and node not in outer.unknown)
                routes.append(Route(tuple(run.forks), unknowns, end))
                scripts += ([*run.answers[:at], True] for at in range(len(run.script), len(run.answers)))
        finally:
            self._run = outer
        return routes

    def decide(self, condition: Node) -> bool:
        condition = self.facts.simplified(condition)
        if isinstance(condition, tree.Const):
            return bool(condition.value)
        self.require_certainty()
        if self.depth == MOST_FORKS:
            raise NotUnderstood(f"one way through the function has more than {MOST_FORKS} conditions")
        holds = self._run.answer()
        self._run.forks.append((condition, holds))
        self.facts.learn(condition if holds else terms.negation(condition))
        return holds

    def is_unknown(self, subject: Node) -> bool:
        """Forks on whether a rank or a dim is unknown, or for a shape whether any of its dims is."""
        unknown = self._run.unknown
        if subject not in unknown:
            may_be = sum(unknown.values()) < MOST_UNKNOWNS or all(unknown.values())
            unknown[subject] = may_be and self._run.answer()
        return unknown[subject]

    @contextmanager
    def assuming(self, condition: Node) -> Iterator[None]:
        """For the right side of `&&`, which then joins the condition and needs no fork."""
        before = self.facts, self.is_assuming
        self._run.facts, self.is_assuming = self.facts.copy(), True
        try:
            self.facts.learn(condition)
            yield
        finally:
            self._run.facts, self.is_assuming = before

    def require_certainty(self) -> None:
        if self.is_assuming:
            raise NeedsFork
