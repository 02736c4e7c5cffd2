"""Variables, rows and ports."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal

from opgen.cann.formats import format_fits
from opgen.diagnostics import Position
from opgen.spec.model.testing import OutputTolerance, Sample

if TYPE_CHECKING:
    from opgen.rules import Rule

PortKind = Literal["required", "optional", "dynamic", "virtual"]

Row = Mapping[str, str]
"""One combination that a kernel implements: a value for every variable of the operator, by the variable's name."""


@dataclass(frozen=True)
class Variable:
    """A dtype or format that ports share. A fixed dtype or format is a variable with one value."""

    name: str
    sort: Literal["dtype", "format"]
    values: tuple[str, ...]
    """What the prototype accepts, with groups expanded."""
    written: tuple[str, ...]
    """The same, with GE's groups (keys of `GROUPS`) left as they were written."""
    position: Position = field(compare=False, repr=False)

    @property
    def fixed(self) -> str | None:
        return self.values[0] if len(self.values) == 1 else None

    def fits(self, given: str, value: str) -> bool:
        """Whether a call's dtype or format selects `value`."""
        return format_fits(given, value) if self.sort == "format" else given == value

    def accepts(self, given: str) -> bool:
        return given in self.values or any(self.fits(given, value) for value in self.values)


@dataclass(frozen=True)
class InitValue:
    """What an output's memory holds before the kernel starts. Without a dtype, it is `InitValue(uint64_t)`."""

    value: int | float
    dtype: str | None = None


@dataclass(frozen=True)
class Follow:
    port: str
    aspect: Literal["all", "dtype", "format", "shape"] = "all"


@dataclass(frozen=True)
class Port:
    name: str
    is_output: bool
    index: int
    """The IR index: the place among the inputs, or among the outputs."""
    kind: PortKind
    dtype: Variable
    format: Variable
    unknown_shape_format: Variable | None
    """`format` itself unless the spec says otherwise; None leaves `UnknownShapeFormat` unset."""
    position: Position = field(compare=False, repr=False)
    doc: str = ""
    unknown_shape_list: tuple[str, ...] = ()
    """In place of `unknown_shape_format`: a list that does not follow the rows, as some adopted defs have."""
    in_place: bool = False
    """An output that is named like an input."""
    contiguous: Literal["auto", "ignore"] | None = None
    value_depend: Literal["optional", "required", "undeclared"] | None = None
    """Already `optional` where only a rule's `.value` implies it. With `undeclared`, the def does not say so."""
    value_depend_scope: Literal["all", "tiling"] = "all"
    scalar: Literal["single", "list"] | None = None
    scalar_to: str | None = None
    """The name of an input, or else a dtype."""
    init_value: InitValue | tuple[InitValue, ...] | None = None
    """A tuple has one entry per row."""
    follow: Follow | None = None
    since: int = 0
    bin_query_dtype: Variable | None = None
    bin_query_format: Variable | None = None
    shape: "Rule | None" = None
    max_shape: "Rule | None" = None
    """The bound of a shape that the kernel decides."""
    dtype_from: "Rule | None" = None
    value: "Rule | None" = None
    sample: Sample | None = None
    tolerance: OutputTolerance | None = None

    @property
    def side(self) -> Literal["input", "output"]:
        return "output" if self.is_output else "input"

    @property
    def may_be_absent(self) -> bool:
        return self.kind in ("optional", "virtual")

    @property
    def declared_value_depend(self) -> str | None:
        """The argument of the def's `ValueDepend`."""
        return None if self.value_depend == "undeclared" else self.value_depend

    @property
    def depends_on_compute(self) -> bool:
        return self.shape is not None and self.shape.uses_unknown

    def dtype_in(self, row: Row) -> str:
        return row[self.dtype.name]

    def format_in(self, row: Row) -> str:
        return row[self.format.name]
