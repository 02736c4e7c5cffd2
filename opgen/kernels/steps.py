"""A vector kernel's steps, and the buffers in UB that they work on."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

from opgen.cann.ascendc import BYTE_FLOATS, WORK_BYTES
from opgen.kernels.expr import Expr
from opgen.kernels.loops import Level
from opgen.kernels.promotion import bits

_STORED = {"complex32": "uint32", "complex64": "uint64"} | dict.fromkeys(("bool", *BYTE_FLOATS), "uint8")

TOTAL_BYTES = 12
"""The most that a reduction keeps for each row."""

SCRATCH = ("temporary", "kept", "total", "constant")
"""The roles of the buffers that are not copied."""

BLOCKS = ("Pass", "If", "Unless", "IfNew", "Again")
"""The steps that an End closes."""


def stored_as(dtype: str) -> str:
    """The dtype of a tile in memory. Not every SoC can move these under their own names."""
    return _STORED.get(dtype, dtype)


class Buffer(NamedTuple):
    """`dtype` is bool for a mask, which has one bit an element.

    `name` is a port's, or a view's number, for an input or an output. A `kept` buffer holds what follows from small
    operands alone, from one tile to the next. A `total` holds the results of a reduction, and a `constant` one
    number for every row.
    """

    role: Literal["input", "output", "temporary", "kept", "total", "constant"]
    name: str
    dtype: str
    level: Level = "tile"

    @property
    def is_work_space(self) -> bool:
        """The temporary space of a high-level call, which has the call's name as its dtype."""
        return self.dtype in WORK_BYTES

    @property
    def bytes_per_lane(self) -> int:
        return TOTAL_BYTES if self.role == "total" else WORK_BYTES.get(self.dtype) or bits(self.dtype) // 8


class Step(NamedTuple):
    """`call` is a vector call of the support library's `Lanes`, or else one of these.

    | call                         | Does                                                                          |
    |------------------------------|-------------------------------------------------------------------------------|
    | Scalar                       | Computes `expr` of the operands lane by lane, on the scalar unit.             |
    | WithRows                     | The call `mode` of a tile and its rows' values.                               |
    | SpreadRows, SpreadRowsByLane | Gives each lane of a tile the value of its row.                               |
    | Take, Finish                 | Adds a tile to the reduction `expr`, whose total is the result, and ends it.  |
    | Load, Prepare, Store         | Copies inputs in, gives outputs free buffers, and copies those out.           |
    | Pass                         | Opens a block that runs for each tile of the rows.                            |
    | If, Else, Unless             | Open the branches for a condition.                                            |
    | IfNew, Again                 | Open a block for when an input has changed, and for rows that UB cannot hold. |
    | End                          | Closes a block.                                                               |
    """

    call: str
    result: Buffer | None = None
    operands: tuple[Buffer | Expr, ...] = ()
    """An operand that is an expression, and not a buffer, is a scalar."""
    mode: str | None = None
    expr: Expr | None = None
    let: str = ""
    """The spec's name for the result."""

    @property
    def buffers(self) -> list[Buffer]:
        return [each for each in (*self.operands, self.result) if isinstance(each, Buffer)]


@dataclass(frozen=True)
class Schedule:
    steps: tuple[Step, ...]
    slow: tuple[str, ...]
    """What the scalar unit computes for every element of a tile, and why."""
    constants: Mapping[Buffer, Expr]

    @cached_property
    def buffers(self) -> tuple[Buffer, ...]:
        return tuple(dict.fromkeys(buffer for step in self.steps for buffer in step.buffers))

    def bytes_per_lane(self, level: Level, roles: Collection[str]) -> int:
        """An input or an output counts once, however many buffers it gets."""
        return sum(each.bytes_per_lane for each in self.buffers if each.level == level and each.role in roles)
