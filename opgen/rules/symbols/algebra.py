"""Expressions over named integers. SymPy does the sums and products; this adds what rules have besides, and prints.

SymPy's own `floor` and `Mod` go through fractions, which give no integer source text back.
"""

import functools
from collections.abc import Callable
from typing import Any

import sympy

from opgen.rules.dims import Value, larger, smaller

Expr = Any


def symbol(name: str) -> Expr:
    return sympy.Symbol(name, integer=True)


def _is_whole(quotient: Expr) -> bool:
    return all(sympy.fraction(term)[1] == 1 for term in sympy.Add.make_args(quotient))


def _multiples_of(divisor: Expr, dividend: Expr) -> Expr:
    """The part of dividend / divisor that is exact: the sum of the terms that divide without a remainder."""
    terms = sympy.Add.make_args(sympy.expand(dividend))
    wholes = (term // divisor if term.is_Integer and divisor.is_Integer else term / divisor for term in terms)
    return sympy.Add(*filter(_is_whole, wholes))


def _floor_divided(dividend: Expr, divisor: Expr) -> Expr | None:
    """A simpler form of `dividend // divisor`, or None where there is none."""
    if divisor == 0:
        return None
    if dividend.is_Integer and divisor.is_Integer:
        return dividend // divisor
    if divisor.could_extract_minus_sign():
        return FloorDiv(-dividend, -divisor)
    if _is_whole(dividend / divisor):
        return dividend / divisor
    if divisor.is_Integer:
        number, rest = sympy.expand(dividend).as_coeff_Add()
        if all(term.could_extract_minus_sign() for term in sympy.Add.make_args(rest)):
            return -FloorDiv(divisor - 1 - dividend, divisor)
        if (common := sympy.gcd(rest.primitive()[0], divisor)) > 1:
            return FloorDiv(rest / common + number // common, divisor / common)
        if isinstance(rest, FloorDiv) and rest.args[1].is_Integer:
            return FloorDiv(rest.args[0] + number * rest.args[1], rest.args[1] * divisor)
    whole = _multiples_of(divisor, dividend)
    return whole + FloorDiv(sympy.expand(dividend - whole * divisor), divisor) if whole else None


def _remainder(dividend: Expr, divisor: Expr) -> Expr | None:
    if divisor == 0:
        return None
    quotient = FloorDiv(dividend, divisor)
    if not quotient.has(FloorDiv):
        return sympy.expand(dividend - quotient * divisor)
    whole = _multiples_of(divisor, dividend)
    return Mod(sympy.expand(dividend - whole * divisor), divisor) if whole else None


def _picking(pick: Callable[[int, int], int]) -> Callable[[Expr, Expr], Expr | None]:
    def picked(a: Expr, b: Expr) -> Expr | None:
        difference = sympy.expand(a - b)
        return b + pick(difference, 0) if difference.is_Integer else None

    return picked


def _function(name: str, plainer: Callable[[Expr, Expr], Expr | None]) -> Any:
    """SymPy calls `eval` whenever it builds such a node, and keeps the node where that gives None."""
    return type(name, (sympy.Function,), {"is_integer": True, "eval": classmethod(lambda _, a, b: plainer(a, b))})


FloorDiv = _function("FloorDiv", _floor_divided)
Mod = _function("Mod", _remainder)
Min = _function("min", _picking(min))
Max = _function("max", _picking(max))

_COMPUTED: dict[Any, Callable[[Value, Value], Value]] = {
    sympy.Add: lambda a, b: a + b,
    sympy.Mul: lambda a, b: a * b,
    FloorDiv: lambda a, b: a // b,
    Mod: lambda a, b: a % b,
    Min: smaller,
    Max: larger,
}


def _operands(expr: Expr) -> tuple[Any, list[Expr]]:
    """An expression's operation and its operands. A power is given as a product of equal factors."""
    return (sympy.Mul, [expr.base] * int(expr.exp)) if expr.is_Pow else (expr.func, list(expr.args))


def computed(expr: Expr, operand: Callable[[Expr], Value]) -> Value:
    """An operation's result from those of its operands, which are ints or dims of any domain."""
    function, operands = _operands(expr)
    return functools.reduce(_COMPUTED[function], map(operand, operands))


def _factor(expr: Expr) -> str:
    needs_brackets = expr.is_Add or isinstance(expr, FloorDiv | Mod) or expr.could_extract_minus_sign()
    return f"({source(expr)})" if needs_brackets else source(expr)


def _place_in_sum(term: Expr) -> tuple[bool, bool]:
    return term.is_Integer, term.could_extract_minus_sign()


def source(expr: Expr) -> str:
    """The expression as Python source, which is also valid as a rule."""
    if expr.is_Atom:
        return str(expr)
    number, rest = expr.as_coeff_Add()
    if number and isinstance(rest, FloorDiv) and rest.args[1].is_Integer:
        return source(FloorDiv(rest.args[0] + number * rest.args[1], rest.args[1], evaluate=False))
    if expr.is_Add:
        first, *others = sorted(expr.as_ordered_terms(), key=_place_in_sum)
        signed = (f" - {source(-term)}" if term.could_extract_minus_sign() else f" + {source(term)}" for term in others)
        return source(first) + "".join(signed)
    if expr.is_Mul or expr.is_Pow:
        number, factors = expr.as_coeff_mul()
        parts = [part for each in factors for part in (_operands(each)[1] if each.is_Pow else [each])]
        return {1: "", -1: "-"}.get(int(number), f"{number} * ") + " * ".join(map(_factor, parts))
    a, b = expr.args
    if isinstance(expr, Min | Max):
        return f"{expr.func}({source(a)}, {source(b)})"
    divisor = source(b) if b.is_Atom or isinstance(b, Min | Max) else f"({source(b)})"
    return f"{f'({source(a)})' if a.is_Add else source(a)} {'//' if isinstance(expr, FloorDiv) else '%'} {divisor}"
