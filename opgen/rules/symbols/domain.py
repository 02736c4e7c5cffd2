"""Symbols as a domain of dims. A comparison that the facts leave open is assumed one way, on a path that records it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import sympy

from opgen.rules.dims import UNKNOWN, Dim, Value
from opgen.rules.errors import EvaluationError
from opgen.rules.limits import MAX_ASSUMPTIONS, MAX_NODES
from opgen.rules.symbols.algebra import Expr, FloorDiv, Max, Min, Mod, source
from opgen.rules.symbols.facts import Facts, Relation, Sign, relation


class Inexpressible(Exception):
    """A part of a rule has no expression over the names. It is no EvaluationError, as concrete calls may succeed."""


class Path:
    """One way through a rule: the outcomes that it assumes for the comparisons that the facts leave open.

    The first outcomes are those `planned`. After them it assumes the usual case, in which dims are large and differ
    from each other.
    """

    def __init__(self, facts: Facts, planned: Sequence[Relation] = ()) -> None:
        self.facts = facts
        self.assumed: list[Relation] = []
        self._planned = planned

    def _relation(self, difference: Expr, sign: Sign) -> Relation | bool:
        return relation(sympy.expand(self.facts.simplified(difference)), sign)

    def knows(self, difference: Expr, sign: Sign) -> bool:
        """Whether the facts already say that the difference compares so with zero."""
        wanted = self._relation(difference, sign)
        return wanted if isinstance(wanted, bool) else self.facts.holds(wanted) is True

    def decide(self, difference: Expr, sign: Sign) -> bool:
        wanted = self._relation(difference, sign)
        answer = wanted if isinstance(wanted, bool) else self.facts.holds(wanted)
        if answer is not UNKNOWN:
            return bool(answer)
        assert isinstance(wanted, Relation)
        if len(self.assumed) == MAX_ASSUMPTIONS:
            raise Inexpressible(f"it compares named dims more than {MAX_ASSUMPTIONS} times")
        usual = wanted if wanted.sign in (">=", "!=") else wanted.opposite
        taken = self._planned[len(self.assumed)] if len(self.assumed) < len(self._planned) else usual
        self.assumed.append(taken)
        self.facts = self.facts.assuming(taken)
        return taken == wanted

    def is_less(self, a: Expr, b: Expr) -> bool:
        if isinstance(a, Min | Max):
            return (any if isinstance(a, Min) else all)(self.is_less(each, b) for each in a.args)
        if isinstance(b, Min | Max):
            return (any if isinstance(b, Max) else all)(self.is_less(a, each) for each in b.args)
        return self.decide(a - b, "<")


@dataclass(frozen=True)
class Symbolic(Dim):
    expr: Expr
    path: Path | None = field(default=None, compare=False)
    """None for a number."""
    terms: int = field(default=1, compare=False)
    """At least the size of the expression once it is multiplied out."""

    def __repr__(self) -> str:
        return source(self.expr)

    @classmethod
    def of(cls, number: int) -> "Symbolic":
        return cls(sympy.Integer(number))

    def _shared_path(self, other: "Symbolic") -> Path:
        # Two numbers meet only where a condition on unknown data picks one of them, and are then joined.
        path = self.path or other.path
        assert path is not None
        return path

    def _combined(self, other: "Symbolic", function: Callable[[Expr, Expr], Expr], terms: int = 0) -> Value:
        terms = max(terms, self.terms + other.terms)
        if terms > MAX_NODES:
            raise Inexpressible(f"it makes an expression of more than {MAX_NODES} terms")
        path = self._shared_path(other)
        expr = path.facts.simplified(function(self.expr, other.expr))
        return int(expr) if expr.is_Integer else Symbolic(expr, path, terms)

    def _divided(self, other: "Symbolic", function: Callable[[Expr, Expr], Expr]) -> Value:
        if other.equal(Symbolic(sympy.S.Zero, self._shared_path(other))):
            raise EvaluationError(f"{self} is divided by zero")
        return self._combined(other, function)

    def _picked(self, other: "Symbolic", function: Callable[[Expr, Expr], Expr]) -> Value:
        def picked(a: Expr, b: Expr) -> Expr:
            for low, high in ((a, b), (b, a)):
                if self._shared_path(other).knows(high - low, ">="):
                    return low if function is Min else high
            return function(a, b)

        return self._combined(other, picked)

    def add(self, other: "Symbolic") -> Value:
        return self._combined(other, lambda a, b: a + b)

    def subtract(self, other: "Symbolic") -> Value:
        return self._combined(other, lambda a, b: a - b)

    def multiply(self, other: "Symbolic") -> Value:
        return self._combined(other, lambda a, b: a * b, self.terms * other.terms)

    def floor_divide(self, other: "Symbolic") -> Value:
        return self._divided(other, FloorDiv)

    def remainder(self, other: "Symbolic") -> Value:
        return self._divided(other, Mod)

    def smaller(self, other: "Symbolic") -> Value:
        return self._picked(other, Min)

    def larger(self, other: "Symbolic") -> Value:
        return self._picked(other, Max)

    def __abs__(self) -> Value:
        return self.at_least(-self)

    def less(self, other: "Symbolic") -> Value:
        return self._shared_path(other).is_less(self.expr, other.expr)

    def equal(self, other: "Symbolic") -> Value:
        return self._shared_path(other).decide(self.expr - other.expr, "==")

    def join(self, other: "Symbolic") -> Value:
        return self if sympy.expand(self.expr - other.expr) == 0 else UNKNOWN


def as_expr(dim: int | Symbolic) -> Expr:
    return dim.expr if isinstance(dim, Symbolic) else sympy.Integer(dim)
