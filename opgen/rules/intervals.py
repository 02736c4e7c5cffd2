"""The domain of ranges: an integer lies between two bounds. templates/support/opgen_v1_intervals.h is the same in C++.

Each operation gives the least and the greatest result that its operands allow.
"""

import itertools
import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from opgen.rules.dims import UNKNOWN, Dim, Value
from opgen.rules.limits import INT_MAX, INT_MIN

Bound = int | float
"""An int, or an infinity where there is no bound."""


def between(low: Bound, high: Bound) -> Value:
    """The integer that lies between two bounds. A bound beyond 64 bits becomes an infinity."""
    if low == high:
        return int(low)
    return Interval(
        -math.inf if low < INT_MIN else min(low, INT_MAX), math.inf if high > INT_MAX else max(high, INT_MIN)
    )


def bounds_of(number: Value) -> tuple[Bound, Bound]:
    return (number.low, number.high) if isinstance(number, Interval) else (number, number)


def _times(a: Bound, b: Bound) -> Bound:
    return a * b if a and b else 0


def _floored(dividend: Bound, divisor: Bound) -> Bound:
    if math.isinf(divisor):
        return -1 if _times(dividend, divisor) < 0 else 0
    return dividend * divisor if math.isinf(dividend) else dividend // divisor


@dataclass(frozen=True)
class Interval(Dim):
    low: Bound
    high: Bound

    def __repr__(self) -> str:
        return f"{self.low}~{self.high}"

    @classmethod
    def of(cls, number: int) -> "Interval":
        return cls(number, number)

    @classmethod
    def anything(cls) -> "Interval":
        return cls(-math.inf, math.inf)

    def _at_corners(self, other: "Interval", function: Callable[[Bound, Bound], Bound]) -> Iterator[Bound]:
        return itertools.starmap(function, itertools.product((self.low, self.high), (other.low, other.high)))

    def _quotients(self, divisor: "Interval") -> tuple[Bound, Bound]:
        """The least and the greatest quotient. The divisor's range is split at zero, by which no valid call divides."""
        sides = (Interval(divisor.low, min(divisor.high, -1)), Interval(max(divisor.low, 1), divisor.high))
        quotients = [each for side in sides if side.low <= side.high for each in self._at_corners(side, _floored)]
        return min(quotients), max(quotients)

    def add(self, other: "Interval") -> Value:
        return between(self.low + other.low, self.high + other.high)

    def subtract(self, other: "Interval") -> Value:
        return between(self.low - other.high, self.high - other.low)

    def multiply(self, other: "Interval") -> Value:
        products = list(self._at_corners(other, _times))
        return between(min(products), max(products))

    def floor_divide(self, other: "Interval") -> Value:
        return between(*self._quotients(other))

    def remainder(self, other: "Interval") -> Value:
        low, high = min(other.low + 1, 0), max(other.high - 1, 0)
        least, most = self._quotients(other)
        if least == most:
            taken = (_times(least, other.low), _times(least, other.high))
            return between(max(low, self.low - max(taken)), min(high, self.high - min(taken)))
        return between(low, min(high, self.high) if self.low >= 0 else high)

    def less(self, other: "Interval") -> Value:
        return self.high < other.low or (self.low < other.high and UNKNOWN)

    def equal(self, other: "Interval") -> Value:
        return self.low <= other.high and other.low <= self.high and UNKNOWN

    def join(self, other: "Interval") -> Value:
        return between(min(self.low, other.low), max(self.high, other.high))

    def meet(self, other: "Interval") -> Value:
        return between(max(self.low, other.low), min(self.high, other.high))

    def smaller(self, other: "Interval") -> Value:
        return between(min(self.low, other.low), min(self.high, other.high))

    def larger(self, other: "Interval") -> Value:
        return between(max(self.low, other.low), max(self.high, other.high))

    def __abs__(self) -> Value:
        return between(max(self.low, -self.high, 0), max(-self.low, self.high))
