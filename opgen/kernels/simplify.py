"""Rewrites expressions so that they take fewer vector calls. No result changes by more than its rounding."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence

from opgen.cann.dtypes import DTYPES
from opgen.kernels.builder import Builder
from opgen.kernels.elements import Origin
from opgen.kernels.expr import Expr, use_counts, walk
from opgen.kernels.extents import Extents

ANY_ZERO = "any zero"
"""The `value` of a rounding whose result may be 0 in place of -0."""

ROUNDINGS = ("floor", "ceil", "trunc", "rint")
_EXACT = ("maximum", "minimum", "abs", "negative")
_ROUNDED_ONCE = ("add", "subtract", "multiply")
"""float32 has more than twice float16's digits, so to round one of these to it first changes nothing."""
_HALF_INTEGERS = 2048
_SATURATED = ("int8", "uint8", "int16")


def _is_literal(expr: Expr, value: float) -> bool:
    return expr.op == "literal" and expr.value == value


class Simplifier:
    """Each new expression gets the entry in `origins` of the one that it replaces."""

    def __init__(self, builder: Builder, extents: Extents, origins: dict[Expr, Origin]) -> None:
        self._build, self._extents, self._origins = builder, extents, origins
        self._uses: Counter[Expr] = Counter()

    def simplified(self, results: Sequence[Expr]) -> list[Expr]:
        self._uses.update(use_counts(results))
        new: dict[Expr, Expr] = {}
        for expr in walk(results):
            same = self._made(expr, (new[arg] for arg in expr.args))
            new[expr] = self._rewritten(same) or same
            self._uses[new[expr]] += self._uses[expr] if new[expr] is not expr else 0
            if expr in self._origins:
                self._origins.setdefault(new[expr], self._origins[expr])
        return [new[result] for result in results]

    def _made(self, like: Expr, args: Iterable[Expr]) -> Expr:
        return self._build.make(like.op, like.dtype, *args, value=like.value, weak=like.weak)

    def _rewritten(self, expr: Expr) -> Expr | None:
        if expr.op == "cast" and expr.args[0].dtype == "float32":
            if expr.is_integer:
                return self._made(expr, [self._for_integer(expr.args[0], expr.dtype)])
            return self._in_half(expr.args[0], (*_EXACT, *_ROUNDED_ONCE)) if expr.dtype == "float16" else None
        if expr.dtype != "float32":
            return None
        if expr.element.vector_formula:
            result: Expr = expr.element.vector_formula(self._build.apply, *expr.args)
            return result
        if expr.op == "add":
            return self._gate(*expr.args) or self._gate(*expr.args[::-1])
        if expr.op == "multiply":
            return self._product(*expr.args) or self._product(*expr.args[::-1])
        if expr.op == "negative" and expr.args[0].op == "multiply" and self._uses[expr.args[0]] == 1:
            factor, other = sorted(expr.args[0].args, key=lambda arg: arg.op not in ("literal", "parameter"))
            if factor.op in ("literal", "parameter"):
                return self._made(expr.args[0], (negated(factor), other))
        return None

    def _gate(self, left: Expr, right: Expr) -> Expr | None:
        """Rewrites `tanh(a) + 1` as `2 / (exp(-2 * a) + 1)`, which does not lose its digits where `a` is negative.

        It costs nothing, since Ascend C's Tanh is made of these same calls.
        """
        if left.op != "tanh" or not _is_literal(right, 1):
            return None
        apply = self._build.apply
        power = apply("exp", apply("multiply", left.args[0], -2))
        return apply("divide", 1, apply("multiply", apply("add", power, 1), 0.5))

    def _product(self, left: Expr, right: Expr) -> Expr | None:
        """Rewrites `a * 1` as `a`, and `a * (1 / b)` as `a / b`."""
        if _is_literal(right, 1):
            return left
        is_reciprocal = right.op == "divide" and _is_literal(right.args[0], 1) and self._uses[right] == 1
        if is_reciprocal and self._extents(right) == "tile":
            return self._made(right, (left, right.args[1]))
        return None

    def _for_integer(self, number: Expr, dtype: str) -> Expr:
        """Drops work from a float that is about to become an integer.

        Cast saturates, so a clip to the dtype's limits is needless. An integer has no -0, so a rounding need not keep
        it.
        """
        if number.op in ("minimum", "maximum") and self._uses[number] <= 1:
            operand, bound = number.args
            lowest, highest = DTYPES[dtype].limits
            limit = bound.value if isinstance(bound.value, float) else math.nan
            is_idle = limit >= highest if number.op == "minimum" else limit <= lowest
            inner = self._for_integer(operand, dtype)
            return inner if is_idle and dtype in _SATURATED else self._made(number, (inner, bound))
        if number.op in ROUNDINGS and self._uses[number] == 1:
            return self._build.make(number.op, number.dtype, *number.args, value=ANY_ZERO)
        return number

    def _in_half(self, number: Expr, functions: tuple[str, ...]) -> Expr | None:
        """The float32 number rounded to float16, computed without widening, where that gives the same."""
        if number.op == "cast" and number.args[0].dtype == "float16":
            return number.args[0]
        if isinstance(number.value, float) and number.value.is_integer() and abs(number.value) <= _HALF_INTEGERS:
            return self._build.make("literal", "float16", value=number.value)
        if number.op not in functions or self._uses[number] > 1:
            return None
        args = [half for arg in number.args if (half := self._in_half(arg, _EXACT))]
        return self._build.make(number.op, "float16", *args) if len(args) == len(number.args) else None


def negated(scalar: Expr) -> Expr:
    """A float scalar with the other sign."""
    if isinstance(scalar.value, float):
        return Expr("literal", scalar.dtype, value=-scalar.value)
    return Expr("negative", scalar.dtype, (scalar,))
