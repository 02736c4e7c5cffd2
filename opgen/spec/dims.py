"""Dims as users write them, in cases and on the command line: `8`, `-1`, the range `1~16` or `1~-1`, or a name."""

import keyword
import unicodedata
from collections.abc import Iterable, Sequence
from typing import Any

from opgen.rules import Rule, Scope, Want
from opgen.rules.limits import INT_MAX
from opgen.spec import scalars

Range = tuple[int, int]
"""The least and the greatest size of a dim."""
Shape = tuple[Any, ...]
"""Ints, and strings for named dims."""

UNBOUNDED = -1
ANY_SIZE = (0, UNBOUNDED)

_CALLED_IN_RESULTS = ("min", "max")


def range_text(bounds: Range) -> str:
    return f"{bounds[0]}~{bounds[1]}"


def checked_range(low: int, high: int) -> Range:
    """The range, if its bounds are valid. Raises ValueError, as the functions below do."""
    if not (0 <= low <= INT_MAX and UNBOUNDED <= high <= INT_MAX):
        raise ValueError(f"the range {low}~{high} needs bounds from 0 to 2**63 - 1, or -1 for no maximum")
    if low > high != UNBOUNDED:
        raise ValueError(f"the range {low}~{high} has its minimum above its maximum")
    return low, high


def checked_name(name: str) -> str:
    # Python reads an identifier in this normal form, so any other would not name itself in a result.
    if not name.isidentifier() or name != unicodedata.normalize("NFKC", name):
        raise ValueError(f"`{name}` cannot name a dim, as it is no identifier")
    if keyword.iskeyword(name) or name in _CALLED_IN_RESULTS:
        raise ValueError(f"`{name}` cannot name a dim, as it is one of Python's own words")
    return name


def over_names(text: str, names: Iterable[str], want: Want) -> Rule:
    """An expression over the names of dims, as a rule that has those as its attrs. Raises RuleError."""
    return Scope({}, {}, dict.fromkeys(names, "int"), {}).compile(text, want)


def read_dim(text: str) -> int | Range | str:
    """Text that is neither a number nor a range comes back as text, unchecked."""
    # A Chinese keyboard types a full-width tilde, and often letters too.
    text = unicodedata.normalize("NFKC", text).strip()
    first, tilde, last = text.partition("~")
    low, high = scalars.to_int(first), scalars.to_int(last)
    if not tilde:
        return text if low is None else low
    if low is None or high is None:
        raise ValueError(f"the range `{text}` needs a number on each side; write 1~-1 for no maximum")
    return checked_range(low, high)


def range_of(dim: int | str) -> Range:
    """The range of a dim for which no range is given: its one size, or any size if it is unknown or named."""
    return (dim, dim) if isinstance(dim, int) and dim >= 0 else ANY_SIZE


def shape_and_ranges(dims: Sequence[int | Range | str]) -> tuple[Shape, tuple[Range, ...] | None]:
    """A shape and its ranges as GE holds them: a dim with a range is -1, and if one dim has a range, all have one."""
    shape = tuple((dim[0] if dim[0] == dim[1] else -1) if isinstance(dim, tuple) else dim for dim in dims)
    if not any(isinstance(dim, tuple) for dim in dims):
        return shape, None
    return shape, tuple(dim if isinstance(dim, tuple) else range_of(dim) for dim in dims)


def shape_text(shape: Shape, ranges: Sequence[Range] | None = None) -> str:
    dims = (range_text(ranges[axis]) if dim == -1 and ranges else str(dim) for axis, dim in enumerate(shape))
    return f"[{', '.join(dims)}]"
