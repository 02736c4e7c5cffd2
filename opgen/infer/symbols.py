"""Infers a call with named dims: the outputs' dims as expressions, and the guards under which those hold."""

import math
import random
from functools import partial
from typing import NamedTuple

import sympy

from opgen.infer.calls import CallError, CannotCompute, Expression
from opgen.infer.ranges import as_intervals, as_ranges, infer_ranges
from opgen.infer.shapes import CallRules, Extents
from opgen.rules import EvaluationError, Rule, Want
from opgen.rules.dims import UNKNOWN, Value, are_equal, meet
from opgen.rules.evaluate import UNKNOWN_DIM, UNKNOWN_RANK, Evaluator, Ports
from opgen.rules.intervals import Interval, bounds_of
from opgen.rules.symbols.algebra import Expr, source, symbol
from opgen.rules.symbols.domain import Inexpressible, Path, Symbolic, as_expr
from opgen.rules.symbols.evaluate import SymbolicEvaluator
from opgen.rules.symbols.facts import Facts, relation
from opgen.rules.symbols.guards import relations_in
from opgen.spec.dims import ANY_SIZE, Range, Shape, over_names

_SAMPLES = 200


def algebra_of(dim: float | str) -> Expr:
    """A number, a name or an Expression as SymPy's."""
    if not isinstance(dim, str):
        return sympy.sympify(dim)
    return dim.algebra if isinstance(dim, Expression) else symbol(dim)


def dim_of(expr: Expr) -> int | Expression:
    """The reverse of `algebra_of`."""
    if expr.is_Integer:
        return int(expr)
    text = Expression(source(expr))
    text.algebra = expr
    return text


def _is_nameless(expr: Expr) -> bool:
    """Whether it depends on a dim of -1, which has a symbol but no name that the caller knows."""
    return bool(expr.has(sympy.Dummy))


class Symbols(NamedTuple):
    """What inference had to assume of the named dims. The guards are those conditions, as text."""

    guards: tuple[str, ...]
    facts: Facts
    """What the guards say of the names."""
    has_exceptions: bool
    """Whether a call outside the guards may be valid too, with other shapes."""

    def is_value_of(self, dim: int | str, written: int | str) -> bool:
        """Whether an inferred dim equals one that a case writes, on seeded sizes that meet the guards."""
        names = [name for name in self.facts.names if not _is_nameless(name)]
        rng = random.Random(0)
        tried = []
        for _ in range(_SAMPLES):
            drawn = {name: self._drawn(name, rng) for name in self.facts.names}
            tried.append({str(name): int(self.facts.simplified(name).xreplace(drawn)) for name in names})
        for guard in self.guards:
            rule = over_names(guard, map(str, names), Want.CHECK)
            tried = [sizes for sizes in tried if _result(rule, sizes)] or tried
        ours, theirs = (over_names(str(each), map(str, names), Want.INT) for each in (dim, written))
        return all(_result(ours, sizes) == _result(theirs, sizes) for sizes in tried)

    def _drawn(self, name: Expr, rng: random.Random) -> Expr:
        low, high = bounds_of(self.facts.range_of(name))
        return sympy.Integer(rng.randint(int(low), int(min(high, low + rng.choice((4, 1000))))))


def _result(rule: Rule, sizes: dict[str, int]) -> Value:
    try:
        return Evaluator({}, sizes).result(rule)
    except EvaluationError:
        return None


class _Inputs:
    """The inputs' shapes as expressions. A dim of -1 gets a symbol too, as a check may show that it is a named one."""

    def __init__(self, rules: CallRules, refined: list[Shape]) -> None:
        self._rules = rules
        self._ranges: dict[Expr, Value] = {}
        self._shapes = [
            tuple(map(self._expr, *((desc.shape, as_intervals(desc)) if desc.has_names else (shape, shape)), shape))
            for desc, shape in zip(rules.tensors, refined, strict=True)
        ]
        self.hides_nameless = False

    def _expr(self, dim: Value, given: Value, refined: Value) -> Expr:
        if not isinstance(dim, str):
            expr = sympy.Dummy(integer=True) if isinstance(refined, Interval) else sympy.Integer(refined)
            self._ranges |= {expr: refined} if expr.is_Symbol else {}
            return expr
        expr = algebra_of(dim)
        for name in sorted(expr.free_symbols, key=str):
            self._ranges.setdefault(name, Interval(0, math.inf))
        if expr.is_Symbol:
            if are_equal(self._ranges[expr], given) is False:
                raise CallError(f"the dims that are named {dim} have ranges with no size in common")
            self._ranges[expr] = meet(self._ranges[expr], given)
        return expr

    def facts(self) -> Facts:
        """What is known before any rule runs: the range of each symbol, and that no dim is negative."""
        facts = Facts(tuple(sorted(self._ranges, key=_is_nameless)), self._ranges)
        for dim in (dim for shape in self._shapes for dim in shape if not dim.is_Atom):
            if not isinstance(is_size := relation(sympy.expand(dim), ">="), bool) and facts.holds(is_size) is UNKNOWN:
                facts = facts.assuming(is_size)
        return facts

    def on_path(self, path: Path) -> Ports:
        """The inputs as the evaluator takes them, with their dims simplified by what is known on that path."""

        def as_dim(dim: Expr) -> Value:
            dim = path.facts.simplified(dim)
            if dim.is_Integer:
                return int(dim)
            return UNKNOWN_DIM if self.hides_nameless and _is_nameless(dim) else Symbolic(dim, path)

        return self._rules.inputs_with([tuple(map(as_dim, shape)) for shape in self._shapes])


def _public(facts: Facts, dim: Value) -> int | Expression:
    """A dim as the caller gets it: an int, or the shorter of two spellings of its formula."""
    expr = facts.simplified(as_expr(dim))
    expr = min(expr, sympy.expand(expr), key=lambda form: len(source(form)))
    return dim_of(expr)


def _beside_ranges(shape: Shape, intervals: Shape, has_ranges: bool) -> tuple[Shape, tuple[Range, ...] | None]:
    """Merges one shape as inferred over names with the same as inferred over ranges. Either may know more."""
    numbers, ranges = as_ranges(intervals)
    if shape == UNKNOWN_RANK:
        return numbers, ranges if has_ranges else None
    if ranges is None:
        numbers, ranges = (UNKNOWN_DIM,) * len(shape), (ANY_SIZE,) * len(shape)
    dims = tuple(numbers[axis] if dim == UNKNOWN_DIM else dim for axis, dim in enumerate(shape))
    ranges = tuple((dim, dim) if isinstance(dim, int) and dim >= 0 else ranges[axis] for axis, dim in enumerate(dims))
    return dims, ranges if has_ranges else None


def infer_symbols(rules: CallRules) -> tuple[Extents, Symbols]:
    over_ranges = infer_ranges(rules)
    given = _Inputs(rules, over_ranges.inputs)
    scope = SymbolicEvaluator(given.on_path, rules.bound.attrs, rules.outputs, rules.soc, given.facts())
    try:
        rules.check(scope)
        # A guard cannot speak of a dim without a name. One of a check may be left out, but no shape may rest on one.
        given.hides_nameless = True
        shapes = rules.shapes(scope)
    except Inexpressible as error:
        raise CannotCompute(f"named dims cannot express a rule: {error}", rules.bound.op.position) from None
    has_ranges = any(desc.ranges is not None for desc in rules.tensors)
    extents = {
        name: [
            _beside_ranges(tuple(map(partial(_public, scope.facts), shape)), intervals, has_ranges)
            for shape, intervals in zip(each, over_ranges.outputs[name] or [UNKNOWN_RANK] * len(each), strict=False)
        ]
        for name, each in shapes.items()
    }
    named = (guard for guard in scope.guards if not any(_is_nameless(each.subject) for each in relations_in(guard)))
    return extents, Symbols(tuple(dict.fromkeys(map(str, named))), scope.facts, scope.has_exceptions)
