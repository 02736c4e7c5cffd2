"""A call of an operator, described without its data, and the error that refuses one."""

import math
import operator
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, TypeVar

from opgen.cann.dtypes import DTYPES, find_dtype
from opgen.cann.formats import FORMATS, find_format
from opgen.cann.socs import SOCS, current_name, find_soc
from opgen.diagnostics import Position, did_you_mean
from opgen.rules.evaluate import UNKNOWN_DIM, UNKNOWN_RANK
from opgen.rules.limits import INT_MAX
from opgen.spec.dims import UNBOUNDED, Range, Shape, checked_name, checked_range, range_text, shape_text
from opgen.spec.model import AttrValue

_Tensor = TypeVar("_Tensor")
_Changed = TypeVar("_Changed")


class CallError(ValueError):
    """A call that the spec refuses. `position` is the part of the spec, or of its reference, that refused it."""

    def __init__(self, message: str, position: Position | None = None) -> None:
        super().__init__(message)
        self.message = message
        self.position = position


class NoResult(CallError):
    """A valid call whose data has no result, as for an index out of range or the maximum of nothing."""


class CannotCompute(CallError):
    """A valid call that this spec, installation or machine cannot compute."""


def dtype_named(spelling: Any) -> str:
    """The canonical name for any spelling of a dtype, or for a NumPy dtype."""
    text = str(getattr(spelling, "__name__", spelling))
    name = find_dtype(text)
    if name is None:
        raise CallError(f"`{text}` is not a dtype; {did_you_mean(text, DTYPES)}")
    return name


def format_named(spelling: Any) -> str:
    name = find_format(str(spelling))
    if name is None:
        raise CallError(f"`{spelling}` is not a format; {did_you_mean(str(spelling), FORMATS)}")
    return name


def soc_named(spelling: Any) -> str | None:
    """The current name for any spelling of a SoC. None stays None."""
    name = None if spelling is None else find_soc(str(spelling))
    if name is None and spelling is not None:
        raise CallError(f"`{spelling}` is not a SoC; {did_you_mean(str(spelling), SOCS)}")
    return name and current_name(name)


class Expression(str):
    """A dim that inference gave as a formula over named dims, such as `2 * N`.

    A caller's string must be a plain name. Having this class, an output's dim can still go into the next call.
    """

    algebra: Any


def _checked_dim(dim: Any) -> int | str:
    if isinstance(dim, str):
        return dim if isinstance(dim, Expression) else checked_name(dim)
    return operator.index(dim)


def _checked_shape(shape: Any) -> Shape:
    if isinstance(shape, str):
        raise CallError(f"a shape is a sequence of integers or names, not the string {shape!r}")
    try:
        dims = tuple(map(_checked_dim, shape))
    except TypeError:
        raise CallError(f"a shape is a sequence of integers or names, not {shape!r}") from None
    except ValueError as error:
        raise CallError(str(error)) from None
    if dims != UNKNOWN_RANK and not all(isinstance(dim, str) or UNKNOWN_DIM <= dim <= INT_MAX for dim in dims):
        raise CallError(f"{list(dims)} is not a shape: a dim is -1 or 0 to 2**63 - 1, and an unknown rank is [-2]")
    return dims


def _checked_ranges(given: Any, shape: Shape) -> tuple[Range, ...]:
    try:
        pairs = [(operator.index(low), operator.index(high)) for low, high in given]
    except (TypeError, ValueError):
        raise CallError(f"`ranges` is a sequence of (minimum, maximum) pairs, not {given!r}") from None
    if len(pairs) != len(shape) or shape == UNKNOWN_RANK:
        raise CallError(f"`ranges` needs one pair for each dim of {shape_text(shape)}, but is {given!r}")
    for axis, (dim, bounds) in enumerate(zip(shape, pairs, strict=True)):
        try:
            checked_range(*bounds)
        except ValueError as error:
            raise CallError(f"dim {axis} of {shape_text(shape)}: {error}") from None
        if isinstance(dim, int) and dim != UNKNOWN_DIM and not range_holds(bounds, dim):
            raise CallError(
                f"dim {axis} of {shape_text(shape)} is {dim}, which its range {range_text(bounds)} excludes"
            )
    return tuple(pairs)


def range_holds(bounds: Range, size: int) -> bool:
    return bounds[0] <= size and (size <= bounds[1] or bounds[1] == UNBOUNDED)


def _flat_integers(value: Any) -> Iterator[int]:
    plain = value.tolist() if hasattr(value, "tolist") else value
    if isinstance(plain, list | tuple | range):
        for item in plain:
            yield from _flat_integers(item)
    elif isinstance(plain, int):
        yield int(plain)
    else:
        raise CallError(f"a tensor's value holds integers, not {plain!r}")


@dataclass(frozen=True)
class TensorDesc:
    """What is known of a tensor before it runs. In `shape`, -1 is an unknown dim and (-2,) an unknown rank.

    A dim may also be a name, such as "N". `value` holds the integers of a constant input, for rules that read them.
    `ranges` has the least and the greatest size of each dim, where a greatest of -1 is unbounded.
    """

    shape: Shape
    dtype: str
    format: str = "ND"
    value: tuple[int, ...] | None = None
    ranges: tuple[Range, ...] | None = None

    def __post_init__(self) -> None:
        object.__setattr__(self, "shape", _checked_shape(self.shape))
        if not (isinstance(self.dtype, str) and self.dtype in DTYPES):
            object.__setattr__(self, "dtype", dtype_named(self.dtype))
        if self.format != "ND":
            object.__setattr__(self, "format", format_named(self.format))
        if self.value is not None:
            object.__setattr__(self, "value", tuple(_flat_integers(self.value)))
        if self.ranges is not None:
            object.__setattr__(self, "ranges", _checked_ranges(self.ranges, self.shape))

    def __repr__(self) -> str:
        extras = {"value": self.value, "ranges": self.ranges}
        given = "".join(f", {name}={extra}" for name, extra in extras.items() if extra is not None)
        return f"TensorDesc(shape={self.shape}, dtype={self.dtype!r}, format={self.format!r}{given})"

    def __str__(self) -> str:
        return f"{self.dtype}{shape_text(self.shape, self.ranges)}" + ("" if self.format == "ND" else f" {self.format}")

    @cached_property
    def is_concrete(self) -> bool:
        return min(self.unnamed_shape, default=0) >= 0

    @cached_property
    def unnamed_shape(self) -> tuple[int, ...]:
        return tuple(UNKNOWN_DIM if isinstance(dim, str) else dim for dim in self.shape)

    @property
    def has_names(self) -> bool:
        return any(isinstance(dim, str) for dim in self.shape)

    @property
    def size(self) -> int:
        """The number of elements of a concrete shape."""
        return math.prod(self.unnamed_shape)


Descs = Mapping[str, TensorDesc | tuple[TensorDesc, ...]]
"""By port. A dynamic port has a tuple, and an absent optional input is left out."""


@dataclass(frozen=True)
class Call:
    inputs: Descs
    attrs: Mapping[str, AttrValue] = field(default_factory=dict)
    output_dtypes: Mapping[str, str] = field(default_factory=dict)
    """The dtypes that the caller gives to outputs."""
    soc: str | None = None
    """What rules read as `soc`. Without one, their results hold for any SoC."""


def tensors_of(entry: _Tensor | tuple[_Tensor, ...] | list[_Tensor] | None) -> tuple[_Tensor, ...]:
    """The tensors that one port has in a call."""
    if entry is None:
        return ()
    return tuple(entry) if isinstance(entry, (tuple, list)) else (entry,)


def map_tensors(
    change: Callable[[_Tensor], _Changed], entry: _Tensor | tuple[_Tensor, ...]
) -> _Changed | tuple[_Changed, ...]:
    """One port with each of its tensors changed. A dynamic port stays a tuple."""
    return tuple(map(change, entry)) if isinstance(entry, tuple) else change(entry)


def labelled(ports: Mapping[str, _Tensor | tuple[_Tensor, ...] | list[_Tensor]]) -> Iterator[tuple[str, _Tensor]]:
    """Every tensor with its name in messages: `x`, or `x[0]` on a dynamic port."""
    for name, entry in ports.items():
        if isinstance(entry, (tuple, list)):
            yield from ((f"{name}[{index}]", tensor) for index, tensor in enumerate(entry))
        else:
            yield name, entry


def shape_fits(concrete: tuple[int, ...], inferred: tuple[int, ...]) -> bool:
    """Whether a concrete shape is one of those that an inferred shape stands for."""
    if inferred == UNKNOWN_RANK:
        return True
    return len(concrete) == len(inferred) and all(
        expected in (dim, UNKNOWN_DIM) for dim, expected in zip(concrete, inferred, strict=True)
    )
