"""What one SoC's binary.json and simplified_key.ini say beyond the def."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import field
from typing import Literal

from opgen.cann.binary import width_class
from opgen.frozen import frozen
from opgen.spec.model.attrs import AttrValue
from opgen.spec.model.ports import Port, Row, Variable

_LONGEST_READABLE_SUFFIX = 80


@frozen
class BinaryPort:
    format_match: str | None = None
    """A key of `FORMAT_MATCH_MODES`."""
    dtype_match: str | None = None
    """A key of `DTYPE_MATCH_MODES`."""
    shape: tuple[int, ...] = (-2,)
    absent: bool = False
    """An optional input that this binary is built without."""


@frozen
class BinaryRow:
    """One entry of `op_list`, with the file's settings and the row's own already merged."""

    row: Row
    filename: str
    inputs: tuple[BinaryPort, ...]
    outputs: tuple[BinaryPort, ...]
    attrs: Mapping[str, AttrValue] = field(default_factory=dict)
    """The values that the binary is built for. An attr left out matches any value."""
    simplified_key: str | None = None


@frozen
class Binary:
    rows: tuple[BinaryRow, ...]
    optional_input_mode: str | None = None
    optional_output_mode: str | None = None
    simplified_key_mode: int | Literal["none"] = 0


def lookup_key(row: Row, ports: Sequence[Port], settings: Sequence[BinaryPort]) -> tuple[object, ...]:
    """What the runtime compares when it looks for a binary: one binary serves all rows with its key."""
    return tuple(
        (
            width_class(port.dtype_in(row)) if setting.dtype_match else port.dtype_in(row),
            None if setting.format_match == "agnostic" else port.format_in(row),
        )
        for port, setting in zip(ports, settings, strict=True)
        if not setting.absent
    )


def default_filename(op_type: str, row: Row, variables: Sequence[Variable]) -> str:
    """It depends on its own row alone, so that adding a row renames no binary."""
    suffix = "".join(f"_{row[variable.name]}" for variable in variables if not variable.fixed)
    if len(suffix) > _LONGEST_READABLE_SUFFIX:
        suffix = f"_{hashlib.sha256(suffix.encode()).hexdigest()[:32]}"
    return op_type + suffix
