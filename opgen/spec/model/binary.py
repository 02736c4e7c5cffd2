"""What one SoC's binary.json and simplified_key.ini say beyond the def."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal

from opgen.cann.binary import width_class
from opgen.diagnostics import Position
from opgen.spec.model.attrs import AttrValue
from opgen.spec.model.ports import Port, Row, Variable

_LONGEST_READABLE_SUFFIX = 80


@dataclass(frozen=True)
class BinaryPort:
    format_match: str | None = None
    """A key of `FORMAT_MATCH_MODES`."""
    dtype_match: str | None = None
    """A key of `DTYPE_MATCH_MODES`."""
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
    also_serves: tuple[Row, ...] = ()
    """The rows that `bin_query_dtype` and `bin_query_format` send to this binary."""
    position: Position | None = field(default=None, compare=False, repr=False)
    """Of its entry under `files` or `variants`. None for one that a row gets by default."""

    @property
    def ports(self) -> tuple[BinaryPort, ...]:
        return self.inputs + self.outputs


@dataclass(frozen=True)
class Binary:
    rows: tuple[BinaryRow, ...]
    optional_input_mode: str | None = None
    optional_output_mode: str | None = None
    simplified_key_mode: int | Literal["none"] = 0
    position: Position | None = field(default=None, compare=False, repr=False)

    @cached_property
    def has_own_keys(self) -> bool:
        """One `simplified_key` makes the runtime ask the operator's own code for the key of every call."""
        return any(binary.simplified_key for binary in self.rows)

    @cached_property
    def keys_optional_ports(self) -> bool:
        """Whether optional ports are part of the key by which a binary is found.

        They are not where an absent port keeps its place among the kernel's parameters.
        """
        return self.has_own_keys or (self.simplified_key_mode != 0 and self.optional_input_mode != "gen_placeholder")


def as_keyed(ports: Sequence[Port], settings: Sequence[BinaryPort], keys_optional_ports: bool) -> list[BinaryPort]:
    """The ports' settings as `lookup_key` needs them: an optional port that the key leaves out is marked absent."""
    return [
        replace(setting, absent=True) if port.may_be_absent and not keys_optional_ports else setting
        for port, setting in zip(ports, settings, strict=True)
    ]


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


def lookup_keys(binary: BinaryRow, ports: Sequence[Port], settings: Sequence[BinaryPort]) -> set[tuple[object, ...]]:
    """The keys under which a binary is found: that of its own row, and those of the rows that it also serves.

    For a port with a match mode, the binary's own row decides.
    """
    if not binary.also_serves:
        return {lookup_key(binary.row, ports, settings)}
    fixed = {port.dtype.name for port, setting in zip(ports, settings, strict=True) if setting.dtype_match}
    fixed |= {port.format.name for port, setting in zip(ports, settings, strict=True) if setting.format_match}
    kept = {name: binary.row[name] for name in fixed}
    return {lookup_key({**row, **kept}, ports, settings) for row in (binary.row, *binary.also_serves)}


def queried_key(row: Row, ports: Sequence[Port]) -> tuple[object, ...]:
    """The dtypes and formats of the row whose binary is to serve this one."""
    return tuple(
        (row[(port.bin_query_dtype or port.dtype).name], row[(port.bin_query_format or port.format).name])
        for port in ports
    )


def exact_key(row: Row, ports: Sequence[Port]) -> tuple[object, ...]:
    return tuple((port.dtype_in(row), port.format_in(row)) for port in ports)


def default_filename(op_type: str, row: Row, variables: Sequence[Variable]) -> str:
    """The name of a row's binary. It depends on the row's values, and not on its place among the rows."""
    suffix = "".join(f"_{row[variable.name]}" for variable in variables if not variable.fixed)
    if len(suffix) > _LONGEST_READABLE_SUFFIX:
        suffix = f"_{hashlib.sha256(suffix.encode()).hexdigest()[:32]}"
    return op_type + suffix
