"""The lowered form of a value: what one element of an output is, with every conversion explicit.

Besides NumPy's element-wise functions, whose operands have one dtype, `Expr.op` is one of:

| op          | args                       | value                                                      |
|-------------|----------------------------|------------------------------------------------------------|
| element     |                            | The flat position of the output element.                   |
| broadcast   | place                      | A `Stretch`: that position in an operand of smaller shape. |
| index_place | place                      | A `Take`: the position of the index that it uses.          |
| table_place | place, index               | A `Take`: the position that the index selects.             |
| take        | table_place, element there | A `Take`. The element is read only if the index is valid.  |
| load        | place                      | The input's name.                                          |
| literal     |                            | The number.                                                |
| parameter   |                            | The name of a `KernelParameter`.                                 |
| choice      | condition, then, otherwise | Only the branch that is taken may be computed.             |
| cast        | operand                    |                                                            |
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Literal, NamedTuple

from opgen.cann.dtypes import DTYPES

PLACE = "int64"
"""The dtype of a flat position."""


class Unsupported(Exception):
    """A value is beyond a back end. `reason` is a clause, such as "`sum` is not element-wise".

    It has a `hint` where the spec has only left something out.
    """

    def __init__(self, reason: str, hint: str = "") -> None:
        super().__init__(reason)
        self.reason, self.hint = reason, hint


class KernelParameter(NamedTuple):
    """Something that the host computes once per call, by a rule."""

    name: str
    kind: Literal["int", "float", "bool", "shape"]
    text: str


class Stretch(NamedTuple):
    """The names of two shape parameters."""

    result: str
    operand: str


class Take(NamedTuple):
    """The names of int parameters. `take` without an axis has only `axis_size`."""

    axis_size: str
    inner_size: str | None = None
    index_count: str | None = None


@dataclass(frozen=True, eq=False)
class Expr:
    """Equal expressions of one row are the same object, so they compare by identity."""

    op: str
    dtype: str
    args: tuple["Expr", ...] = ()
    value: bool | int | float | str | Stretch | Take | None = None
    weak: bool = False
    """A Python number, which takes the dtype of the tensor that it meets."""

    @property
    def family(self) -> str:
        return DTYPES[self.dtype].family

    @property
    def is_integer(self) -> bool:
        return DTYPES[self.dtype].is_integer


def walk(roots: Iterable[Expr]) -> Iterator[Expr]:
    """Each expression once, operands first."""
    found: dict[Expr, None] = {}
    _collect(roots, found)
    return iter(found)


def _collect(exprs: Iterable[Expr], found: dict[Expr, None]) -> None:
    for expr in exprs:
        if expr not in found:
            _collect(expr.args, found)
            found[expr] = None
