"""The lowered form of a value: what one element of an output is, with every conversion explicit.

In a loop, a load reads a view. Elsewhere it reads at a place that follows from `i`, the range over the outputs'
elements. Ranks are known only at run time, so `i` counts through a whole shape in row-major order, and `offset` takes
it apart. A place is an index expression: one of dtype `INDEX`, made of the range, parameters, offsets and positions by
`add`, `multiply`, `floor_divide` and `remainder`.

Besides NumPy's element-wise functions, whose operands have one dtype, `Expr.op` is one of:

| op        | args                       | meaning, and `value`                                                        |
|-----------|----------------------------|-----------------------------------------------------------------------------|
| range     |                            | Where the range named `value` stands.                                       |
| parameter |                            | The number that the `KernelParameter` named `value` holds.                  |
| dims      |                            | The shape that the `KernelParameter` named `value` holds.                   |
| strides   | dims                       | Those of a row-major tensor, but 0 along a dim of 1.                        |
| offset    | place, dims, strides       | The place's coordinates in `dims`, times the strides, from the last axis.   |
| position  | index, size                | A tensor's element as an index from the front, or -1 if it is out of range. |
| guarded   | position, element          | The element, which may be computed only if the position is in range.        |
| load      | place                      | That element of the input named `value`.                                    |
| load      |                            | The element of the loop's view with the number `value`.                     |
| load      | indices                    | The same, for a view whose lines are chosen by indices.                     |
| indices   |                            | Stands for those, and has their dtype.                                      |
| reduce    | element                    | A row's elements, combined by the function `value`. With `first`, the first |
|           |                            | place at which the element is true.                                         |
| reduce    | element, index             | With `pick`, the row's element at that place.                               |
| literal   |                            | The number `value`.                                                         |
| choice    | condition, then, otherwise | Only the branch that is taken may be computed.                              |
| cast      | operand                    | The operand in this dtype.                                                  |
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from opgen.cann.dtypes import DTYPES
from opgen.rules.value_functions import VALUE_FUNCTIONS, Element, Spelling

INDEX = "index"
"""The dtype of places and sizes. A back end gives them as many bits as they need, and none is ever negative."""

ELEMENT = "i"
"""The name of the range over the outputs' elements."""


class Unsupported(Exception):
    """A back end cannot compute a value. `reason` is a clause, such as "`sum` is not element-wise".

    `hint` is set where the spec has only left something out, and says what to add. `remedy` says how the value could be
    written otherwise. `is_placed` is true once the reason names the part of the value at fault, or needs none.
    """

    def __init__(self, reason: str, hint: str = "", remedy: str = "", is_placed: bool = False) -> None:
        super().__init__(reason)
        self.reason, self.hint, self.remedy, self.is_placed = reason, hint, remedy, is_placed

    def within(self, text: str) -> "Unsupported":
        """Names the part of the value that is at fault, unless a smaller one has been."""
        if self.is_placed or not text:
            return self
        return Unsupported(f"in `{' '.join(text.split())}`, {self.reason}", self.hint, self.remedy, is_placed=True)


@dataclass(frozen=True, eq=False)
class Expr:
    """Equal expressions of one row are the same object, so they compare by identity."""

    op: str
    dtype: str
    args: tuple["Expr", ...] = ()
    value: bool | int | float | str | None = None
    weak: bool = False
    """Whether it is a Python number, which takes the dtype of the tensor that it meets."""

    @property
    def family(self) -> str:
        return INDEX if self.dtype == INDEX else DTYPES[self.dtype].family

    @property
    def is_integer(self) -> bool:
        return self.family in ("int", "uint")

    @property
    def element(self) -> Element:
        """How the back ends compute its function. For an op that is no function of NumPy's, the record is empty."""
        return element_of(self.op)

    @property
    def spelling(self) -> Spelling | None:
        return spelling_of(self.op, self.args[0].family) if self.args else None

    @property
    def is_output_place(self) -> bool:
        """Whether it is the place of the output element that is being computed."""
        return self.op == "range" and self.value == ELEMENT


def element_of(function: str) -> Element:
    record = VALUE_FUNCTIONS.get(function)
    return (record and record.element) or Element()


def spelling_of(function: str, family: str) -> Spelling | None:
    """How C++ spells the function for operands of that family of dtypes. None where opgen does not compile it."""
    element = element_of(function)
    return {
        "float": element.floats,
        "int": element.integers,
        "uint": element.integers,
        "bool": element.bools,
        "complex": element.complexes,
    }.get(family)


def walk(roots: Iterable[Expr]) -> Iterator[Expr]:
    """Each expression once, operands first."""
    found: dict[Expr, None] = {}
    _collect(roots, found)
    return iter(found)


def use_counts(roots: Sequence[Expr]) -> Counter[Expr]:
    """How often each expression is an operand, or one of the roots."""
    return Counter([*roots, *(arg for expr in walk(roots) for arg in expr.args)])


def reduction_depths(roots: Iterable[Expr]) -> dict[Expr, int]:
    """For each expression, operands first: how many reductions, one after the other, it takes to compute it.

    A mean has depth 1, and a variance, which needs the mean first, has 2. Reductions of one depth can share a pass.
    """
    depths: dict[Expr, int] = {}
    for expr in walk(roots):
        depths[expr] = max((depths[arg] for arg in expr.args), default=0) + (expr.op == "reduce")
    return depths


def checked_indices(indices: Expr) -> Expr:
    if not indices.is_integer:
        raise Unsupported(f"the indices of `take` are {indices.dtype}")
    return indices


def _collect(exprs: Iterable[Expr], found: dict[Expr, None]) -> None:
    for expr in exprs:
        if expr not in found:
            _collect(expr.args, found)
            found[expr] = None
