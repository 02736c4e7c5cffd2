"""How often an expression's value changes while a vector kernel runs."""

from collections.abc import Callable, Iterable, Iterator
from typing import Literal

from opgen.kernels.expr import Expr

Extent = Literal["scalar", "rows", "small", "tile"]
"""How often a value changes.

`scalar` never does. `rows` changes from one row of a loop to the next. `small` changes only when another part of a
broadcast operand is loaded. `tile` changes from element to element.
"""


class Extents:
    """Gives each expression its extent, from those that `of_load` gives to the loads in it."""

    def __init__(self, of_load: Callable[[Expr], Extent] = lambda load: "tile") -> None:
        self._of_load = of_load
        self._known: dict[Expr, Extent] = {}

    def __call__(self, expr: Expr) -> Extent:
        if expr not in self._known:
            self._known[expr] = self._found(expr)
        return self._known[expr]

    def _found(self, expr: Expr) -> Extent:
        if expr.op in ("load", "reduce"):
            return self._of_load(expr) if expr.op == "load" else "rows"
        varying: set[Extent] = {self(arg) for arg in expr.args if self(arg) != "scalar"}
        # A conditional may choose the branch without the small operand, whose arrival would have computed it.
        if len(varying) > 1 or (expr.op == "choice" and "small" in varying):
            return "tile"
        return varying.pop() if varying else "scalar"


def frontier(roots: Iterable[Expr], stops: Callable[[Expr], bool]) -> Iterator[Expr]:
    """The outermost expressions that `stops` holds for, each once."""
    seen: set[Expr] = set()
    pending = list(roots)[::-1]
    while pending:
        if (expr := pending.pop()) not in seen:
            seen.add(expr)
            if stops(expr):
                yield expr
            else:
                pending += expr.args[::-1]
