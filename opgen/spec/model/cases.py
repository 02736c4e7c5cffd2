"""Named example calls."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from opgen.diagnostics import Position

if TYPE_CHECKING:
    from opgen.spec.dims import Range, Shape
from opgen.spec.model.attrs import AttrValue

Number = bool | int | float | complex


@dataclass(frozen=True)
class CaseTensor:
    """An input always has its shape, dtype and format. In an expectation, None means that it is not compared."""

    shape: "Shape | None" = None
    """An input's dim may be a name, and an expected one an expression over the inputs' names."""
    dtype: str | None = None
    format: str | None = None
    data: tuple[Number, ...] | None = None
    """Flat, in row-major order."""
    ranges: "tuple[Range, ...] | None" = None

    @property
    def known_size(self) -> int:
        """The number of its elements, or 0 where a dim is unknown or a name."""
        return math.prod(dim if isinstance(dim, int) and dim > 0 else 0 for dim in self.shape or ())


@dataclass(frozen=True)
class Case:
    """A dynamic port has a tuple of tensors; an absent optional input and an attr at its default are left out."""

    name: str
    inputs: Mapping[str, CaseTensor | tuple[CaseTensor, ...]]
    attrs: Mapping[str, AttrValue]
    output_dtypes: Mapping[str, str]
    """The dtypes that the caller gives to outputs."""
    expect: Mapping[str, CaseTensor | tuple[CaseTensor, ...]] | None
    """None where the call must be refused."""
    position: Position = field(compare=False, repr=False)
    soc: str | None = None
    """What rules read as `soc`."""
