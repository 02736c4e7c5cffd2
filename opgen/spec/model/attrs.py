"""Attrs and their values."""

from dataclasses import dataclass, field
from typing import TypeAlias

from opgen.diagnostics import Position

AttrValue: TypeAlias = bool | int | float | str | tuple["AttrValue", ...]
"""A list is a tuple, a dtype is its name, and a float is as written: CANN rounds it to float32."""

_ZERO: dict[str, AttrValue] = {"int": 0, "float": 0.0, "bool": False, "string": "", "dtype": "float32"}


@dataclass(frozen=True)
class Attr:
    name: str
    index: int
    type: str
    """A key of `ATTR_TYPES`."""
    required: bool
    default: "AttrValue | None"
    """As written. CANN allows one on a required attr, where it has no effect, and none on an optional one."""
    position: Position = field(compare=False, repr=False)
    choices: "tuple[AttrValue, ...]" = ()
    """The values allowed; for a list, the values allowed for each item. Empty allows any."""
    doc: str = ""
    since: int = 0
    private: bool = False
    """Registered with `PrivateAttr`, and in no prototype, def or API."""

    @property
    def when_absent(self) -> "AttrValue | None":
        """The value of a call that leaves the attr out; None where such a call is refused."""
        if self.required:
            return None
        return zero_of(self.type) if self.default is None else self.default


def zero_of(attr_type: str) -> AttrValue:
    """What CANN holds for an optional attr that states no default."""
    return _ZERO.get(attr_type, ())
