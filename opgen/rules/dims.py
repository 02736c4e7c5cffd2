"""The integers of rules, which are mostly dims. templates/support/opgen_v1_dims.h is the same interface in C++.

An integer that is exactly one number is an `int`. Any other is a `Dim`, whose class is a domain: it says how much is
known of an integer. Operations use Python's operators on both, so a domain copies none of them. A comparison gives
True, False or UNKNOWN, and is therefore tested with `is`.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any

from opgen.rules.errors import EvaluationError

Value = Any
"""An int, float, bool or str, a Dim, a tuple of values, or UNKNOWN. Trees are typed, so each operation knows which."""


def _operator(method: str, swapped: bool = False) -> Callable[["Dim", Value], Value]:
    def apply(dim: "Dim", other: Value) -> Value:
        if dim is UNKNOWN or other is UNKNOWN:
            return UNKNOWN
        other = other if isinstance(other, Dim) else dim.of(other)
        return getattr(other, method)(dim) if swapped else getattr(dim, method)(other)

    return apply


class Dim(ABC):
    """A domain supplies arithmetic, comparison and join, for two operands of its own class.

    A result that is exactly one number is given as an int. No divisor is exactly zero.
    """

    @classmethod
    @abstractmethod
    def of(cls, number: int) -> "Dim":
        """A number as an operand."""

    @classmethod
    def anything(cls) -> "Dim":
        """An integer of which nothing is known."""
        return UNKNOWN

    @abstractmethod
    def add(self, other: Value) -> Value: ...

    @abstractmethod
    def subtract(self, other: Value) -> Value: ...

    @abstractmethod
    def multiply(self, other: Value) -> Value: ...

    @abstractmethod
    def floor_divide(self, other: Value) -> Value: ...

    @abstractmethod
    def remainder(self, other: Value) -> Value: ...

    @abstractmethod
    def less(self, other: Value) -> Value: ...

    @abstractmethod
    def equal(self, other: Value) -> Value: ...

    @abstractmethod
    def join(self, other: Value) -> Value:
        """The integer that covers both operands, for a result that may be either."""

    # These follow from the rest, but a domain may know better.

    def meet(self, other: Value) -> Value:
        """What is known of both operands together, given that they are equal."""
        return self

    def smaller(self, other: Value) -> Value:
        return choose(other < self, other, self)

    def larger(self, other: Value) -> Value:
        return choose(self < other, other, self)

    __add__, __radd__ = _operator("add"), _operator("add", swapped=True)
    __sub__, __rsub__ = _operator("subtract"), _operator("subtract", swapped=True)
    __mul__, __rmul__ = _operator("multiply"), _operator("multiply", swapped=True)
    __floordiv__, __rfloordiv__ = _operator("floor_divide"), _operator("floor_divide", swapped=True)
    __mod__, __rmod__ = _operator("remainder"), _operator("remainder", swapped=True)
    __lt__, __gt__ = _operator("less"), _operator("less", swapped=True)
    is_equal_to = _operator("equal")
    """`==` keeps its usual meaning, so that dims can stand in tuples and sets."""
    joined_with = _operator("join")
    at_most, at_least = _operator("smaller"), _operator("larger")

    def __le__(self, other: Value) -> Value:
        return negated(self > other)

    def __ge__(self, other: Value) -> Value:
        return negated(self < other)

    def __neg__(self) -> Value:
        return 0 - self

    def __abs__(self) -> Value:
        return choose(self < 0, -self, self)


class Opaque(Dim):
    """The domain of GE's shapes: an integer is one number, or else nothing is known of it."""

    @classmethod
    def of(cls, number: int) -> Dim:
        return UNKNOWN

    def join(self, other: Value) -> Value:
        return self

    add = subtract = multiply = floor_divide = remainder = less = equal = join

    def __repr__(self) -> str:
        return "unknown"


UNKNOWN = Opaque()
"""A value of any type, in any domain, of which nothing is known. As a tuple, it has an unknown length."""


def negated(answer: Value) -> Value:
    return answer if answer is UNKNOWN else not answer


def are_equal(a: Value, b: Value) -> Value:
    if isinstance(a, Dim):
        return a.is_equal_to(b)
    return b.is_equal_to(a) if isinstance(b, Dim) else a == b


def join(a: Value, b: Value, domain: type[Dim] | None = None) -> Value:
    """What holds for either of two results. Two numbers that differ are joined in `domain`."""
    if isinstance(a, tuple) and isinstance(b, tuple):
        return tuple(join(item, b[i], domain) for i, item in enumerate(a)) if len(a) == len(b) else UNKNOWN
    if a == b:
        return a
    if isinstance(a, Dim) or isinstance(b, Dim):
        return a.joined_with(b) if isinstance(a, Dim) else b.joined_with(a)
    return domain.of(a).joined_with(b) if domain and type(a) is int else UNKNOWN


def meet(a: Value, b: Value) -> Value:
    """Merges what is known of two integers, given that they are equal. The caller has checked that they can be."""
    if not isinstance(a, Dim) or b is UNKNOWN:
        return a
    return a.meet(b) if isinstance(b, Dim) and a is not UNKNOWN else b


def smaller(a: Value, b: Value) -> Value:
    if isinstance(a, Dim):
        return a.at_most(b)
    return b.at_most(a) if isinstance(b, Dim) else min(a, b)


def larger(a: Value, b: Value) -> Value:
    if isinstance(a, Dim):
        return a.at_least(b)
    return b.at_least(a) if isinstance(b, Dim) else max(a, b)


def choose(condition: Value, then: Value, otherwise: Value, domain: type[Dim] | None = None) -> Value:
    if condition is UNKNOWN:
        return join(then, otherwise, domain)
    return then if condition else otherwise


def _wrap(axis: Value, rank: Value) -> Value:
    """An axis as a place from the front. Generated Python gets a copy of this, hence the underscore."""
    if isinstance(axis, Dim) or isinstance(rank, Dim):
        return axis if isinstance(axis, int) and axis >= 0 else UNKNOWN
    if not -rank <= axis < rank:
        raise EvaluationError(f"axis {axis} is out of range for rank {rank}")
    return axis + rank if axis < 0 else axis
