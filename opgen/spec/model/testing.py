"""What a spec says about the data of its tests."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from opgen.rules import Rule


@dataclass(frozen=True)
class Sample:
    """How an input's elements are drawn."""

    range: "tuple[Rule, Rule] | None" = None
    distinct: bool = False


@dataclass(frozen=True)
class OutputTolerance:
    """None leaves that figure to the dtype."""

    rtol: float | None = None
    atol: float | None = None
