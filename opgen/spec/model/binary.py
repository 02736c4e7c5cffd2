"""What one SoC's binary.json and simplified_key.ini say beyond the def."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from opgen.spec.model.attrs import AttrValue
from opgen.spec.model.ports import Row


@dataclass(frozen=True)
class BinaryPort:
    format_match: Literal["agnostic", "default", "fixed"] | None = None
    dtype_match: Literal["bytes"] | None = None
    shape: tuple[int, ...] = (-2,)
    absent: bool = False
    """An optional input that this binary is built without."""


@dataclass(frozen=True)
class BinaryRow:
    """One entry of `op_list`, with the file's settings and the row's own already merged."""

    row: Row
    filename: str
    inputs: tuple[BinaryPort, ...]
    outputs: tuple[BinaryPort, ...]
    attrs: Mapping[str, AttrValue] = field(default_factory=dict)
    """The values that the binary is built for. An attr left out matches any value."""
    simplified_key: str | None = None


@dataclass(frozen=True)
class Binary:
    rows: tuple[BinaryRow, ...]
    optional_input_mode: str | None = None
    optional_output_mode: str | None = None
    simplified_key_mode: int | None = None
    """None leaves the compiler's fallback, so that no ini is needed."""
