"""Comparisons of expressions in one normal form, and what follows from those that are known to hold."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple

import sympy

from opgen.rules.dims import UNKNOWN, Value, are_equal, meet
from opgen.rules.intervals import Interval, between, bounds_of
from opgen.rules.symbols.algebra import Expr, FloorDiv, computed, source

Sign = Literal["<", ">=", "==", "!="]

_OPPOSITE: dict[Sign, Sign] = {"<": ">=", ">=": "<", "==": "!=", "!=": "=="}


class Relation(NamedTuple):
    """`subject` has no constant term, no common factor and no leading minus, so equal relations look the same."""

    subject: Expr
    sign: Sign
    number: int

    @property
    def opposite(self) -> "Relation":
        return self._replace(sign=_OPPOSITE[self.sign])

    @property
    def pins(self) -> bool:
        """Whether it makes a special case of the call, by giving a dim one size."""
        return self.sign == "==" and not self.subject.is_Add

    def __str__(self) -> str:
        sign, number = str(self.sign), self.number
        if self.subject.is_Add and number == 1 and sign in ("<", ">="):
            sign, number = "<=" if sign == "<" else ">", 0
        moved = -sympy.Add(*(term for term in sympy.Add.make_args(self.subject) if term.could_extract_minus_sign()))
        return f"{source(self.subject + moved)} {sign} {source(moved + number)}"


def relation(difference: Expr, sign: Sign) -> Relation | bool:
    """How an expanded expression compares with zero."""
    constant, rest = difference.as_coeff_Add()
    number = -int(constant)
    if rest == 0:
        return {"<": number > 0, ">=": number <= 0, "==": number == 0, "!=": number != 0}[sign]
    is_order = sign in ("<", ">=")
    if rest.could_extract_minus_sign():
        return relation(-difference - 1, _OPPOSITE[sign]) if is_order else relation(-difference, sign)
    factor, subject = rest.primitive()
    if not is_order and number % factor:
        return sign == "!="
    number = -(-number // int(factor))
    if is_order and isinstance(subject, FloorDiv) and subject.args[1].is_Integer:
        return relation(sympy.expand(subject.args[0] - number * subject.args[1]), sign)
    return Relation(subject, sign, number)


@dataclass(frozen=True)
class Facts:
    names: tuple[Expr, ...]
    """The symbols. Of two that are equal, the earlier stands for both."""
    ranges: Mapping[Expr, Value]
    """An int or an interval, for each symbol and for the subjects of relations."""
    replaced: Mapping[Expr, Expr] = field(default_factory=dict)
    relations: frozenset[Relation] = frozenset()

    def simplified(self, expr: Expr) -> Expr:
        return expr.xreplace(self.replaced)

    def range_of(self, expr: Expr) -> Value:
        if expr.is_Atom:
            return int(expr) if expr.is_Integer else self.ranges[expr]
        try:
            found = computed(expr, self.range_of)
        except ZeroDivisionError:
            found = Interval.anything()
        known = self.ranges.get(expr, found)
        return known if are_equal(found, known) is False else meet(found, known)

    def holds(self, wanted: Relation) -> Value:
        """True, False or UNKNOWN."""
        if wanted in self.relations or wanted.opposite in self.relations:
            return wanted in self.relations
        subject = self.range_of(wanted.subject)
        answer = subject < wanted.number if wanted.sign in ("<", ">=") else are_equal(subject, wanted.number)
        return answer if answer is UNKNOWN or wanted.sign in ("<", "==") else not answer

    def _solved(self, equality: Relation) -> dict[Expr, Expr]:
        """Solves an equality for its latest symbol. Empty unless that gives a number or another symbol."""
        last = max(equality.subject.free_symbols, key=self.names.index)
        for factor in (1, -1):
            other = last - factor * (equality.subject - equality.number)
            if other.is_Atom and other != last:
                return {last: other}
        return {}

    def assuming(self, fact: Relation) -> "Facts":
        """These facts and one more, which must not contradict them."""
        low, high = bounds_of(self.range_of(fact.subject))
        if fact.sign == "!=":
            low, high = low + (low == fact.number), high - (high == fact.number)
        else:
            low = low if fact.sign == "<" else max(low, fact.number)
            high = min(high, {"<": fact.number - 1, "==": fact.number, ">=": math.inf}[fact.sign])
        solved = self._solved(Relation(fact.subject, "==", int(low))) if low == high else {}
        return replace(
            self,
            ranges={**self.ranges, fact.subject: between(low, high)},
            replaced={name: expr.xreplace(solved) for name, expr in self.replaced.items()} | solved,
            relations=self.relations | {fact},
        )
