"""What a spec says about the data of its tests."""

import math
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from opgen.cann.dtypes import DTYPES
from opgen.diagnostics import Position

if TYPE_CHECKING:
    from opgen.rules import Rule


@dataclass(frozen=True)
class Sample:
    """How an input's elements are drawn."""

    position: Position = field(compare=False, repr=False)
    range: "tuple[Rule, Rule] | None" = None
    """The lowest and the highest element. Each rule gives an int or a float."""
    distinct: bool = False

    @property
    def input_values(self) -> frozenset[str]:
        """The inputs whose integers a bound reads. Those are drawn first."""
        return frozenset[str]().union(*(rule.input_values for rule in self.range or ()))


def range_held(dtype: str, low: float, high: float) -> tuple[float, float] | None:
    """The part of a range that a dtype holds, as ints where it holds only those. None where that is nothing."""
    record = DTYPES[dtype]
    lowest, highest = record.extremes
    low, high = max(low, lowest), min(high, highest)
    if low <= high and record.is_discrete:
        low, high = math.ceil(low), math.floor(high)
    return (low, high) if low <= high else None


def most_distinct(dtype: str, low: float, high: float) -> float:
    """An upper bound on the number of different elements in a range that the dtype holds."""
    if DTYPES[dtype].is_discrete or low == high:
        return int(high - low) + 1
    return 1 << (DTYPES[dtype].bits or 64)


@dataclass(frozen=True)
class OutputTolerance:
    """None leaves that figure to the dtype."""

    rtol: float | None = None
    atol: float | None = None

    def over(self, relative: float, absolute: float) -> tuple[float, float]:
        """The given relative and absolute tolerance, each replaced by this one's where it states one."""
        return relative if self.rtol is None else self.rtol, absolute if self.atol is None else self.atol
