"""What the readers return. Two records are equal when CANN sees the same: positions and prose do not count.

Dtypes, formats and attr types have their canonical names. A name that does not exist stays as it was written, and
is among the file's `faults`.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, TypeAlias

from opgen.diagnostics import Finding, Position

Value: TypeAlias = "bool | int | float | str | tuple[Value, ...]"
"""An attr's value. Floats in C++ files are rounded to float32, as CANN stores them."""

PortKind = Literal["required", "optional", "dynamic", "virtual", "ignore"]

NOWHERE = Position("")


@dataclass(frozen=True)
class Note:
    position: Position
    message: str

    def __str__(self) -> str:
        return f"line {self.position.line}: {self.message}"


@dataclass(frozen=True, kw_only=True)
class FileRecord:
    path: str = field(default="", compare=False)
    unread: tuple[Note, ...] = field(default=(), compare=False)
    """What the reader did not understand. While there is any, the record may be incomplete."""
    extras: tuple[Note, ...] = field(default=(), compare=False)
    """What has an effect that the record does not hold, such as callbacks: more than a spec can say."""
    faults: tuple[Finding, ...] = field(default=(), compare=False)
    """What is wrong in this file by itself and cannot be told from the record, such as a call that CANN ignores."""


@dataclass(frozen=True)
class DefPort:
    """A port as CANN's library resolves it. `dtypes` and `formats` are columns of the table of rows."""

    name: str
    kind: PortKind = "required"
    dtypes: tuple[str, ...] = ()
    formats: tuple[str, ...] = ()
    unknown_shape_formats: tuple[str, ...] = ()
    dtypes_for_bin: tuple[str, ...] = ()
    formats_for_bin: tuple[str, ...] = ()
    auto_contiguous: bool = False
    ignore_contiguous: bool = False
    value_depend: Literal["optional", "required"] | None = None
    depend_scope: Literal["all", "tiling"] | None = None
    """None unless the port is value-dependent."""
    scalar: Literal["scalar", "scalar_list"] | None = None
    to_dtype: str | None = None
    to_port: str | None = None
    version: int = 0
    init_value: int | None = None
    """From `InitValue(uint64_t)`."""
    init_values: tuple[tuple[str, int | float], ...] = ()
    """From the `ScalarVar` overloads: a dtype and a number each."""
    shape_depends_on_compute: bool = False
    follow: tuple[str, Literal["all", "dtype", "format", "shape"]] | None = None
    comment: str = ""
    unknown_shape_list: tuple[str, ...] = ()
    """Never from a reader: where `import` sets `unknown_shape_formats` aside, as it is not as long as the rows."""
    kind_written: bool = field(default=False, compare=False)
    position: Position = field(default=NOWHERE, compare=False)
    dtypes_position: Position = field(default=NOWHERE, compare=False)
    unknown_shape_formats_position: Position = field(default=NOWHERE, compare=False)

    @property
    def contiguous(self) -> Literal["auto", "ignore"] | None:
        if self.auto_contiguous:
            return "auto"
        return "ignore" if self.ignore_contiguous else None


@dataclass(frozen=True)
class DefAttr:
    name: str
    type: str
    required: bool = True
    default: "Value | None" = None
    """What the library holds: the type's zero for an optional attr that states none, None for such a required one."""
    version: int = 0
    comment: str = ""
    default_written: bool = field(default=False, compare=False)
    position: Position = field(default=NOWHERE, compare=False)


@dataclass(frozen=True)
class DefSoc:
    """One `AddConfig`: the def's ports after this SoC's overrides."""

    config: Mapping[str, str]
    """By op-info key, such as `dynamicFormat.flag`."""
    inputs: tuple[DefPort, ...]
    outputs: tuple[DefPort, ...]
    position: Position = field(default=NOWHERE, compare=False)

    @property
    def ports(self) -> tuple[DefPort, ...]:
        return self.inputs + self.outputs


@dataclass(frozen=True)
class Def:
    """One class that `OP_ADD` registers."""

    op: str
    inputs: tuple[DefPort, ...] = ()
    """The ports before any SoC's overrides, expanded to rows where their lists agree in length, else as written."""
    outputs: tuple[DefPort, ...] = ()
    attrs: tuple[DefAttr, ...] = ()
    socs: Mapping[str, DefSoc] = field(default_factory=dict)
    """In the order of the `AddConfig` calls, which does not count."""
    aicpu: Mapping[str, str] | None = None
    """Op-info keys with the library's defaults filled in; None if `AICPU()` is never called."""
    host_cpu: Mapping[str, str] | None = None
    hccl_groups: tuple[str, ...] = ()
    hccl_servers: Mapping[str, str] = field(default_factory=dict)
    """`aicpu`, `aicore` or `ccu`, by SoC; the empty name stands for all."""
    format_match_mode: Literal["default", "strict"] | None = None
    fallback: bool = False
    launch_with_empty_outputs: bool = False
    comments: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """By `CommentSection`, in lower case."""
    callbacks: tuple[str, ...] = ()
    """The setters that were given a function, sorted. Each is among the file's `extras` too."""
    position: Position = field(default=NOWHERE, compare=False)


@dataclass(frozen=True, kw_only=True)
class DefFile(FileRecord):
    defs: tuple[Def, ...] = ()


@dataclass(frozen=True)
class ProtoPort:
    name: str
    kind: PortKind = "required"
    accepts: frozenset[str] = frozenset()
    """The dtypes, with groups expanded. Empty where the port has a symbol."""
    symbol: str | None = None
    """`T` for a port declared as `"T"`."""
    written: tuple[str, ...] = field(default=(), compare=False)
    """Dtypes and groups (keys of GROUPS) in the order written."""
    doc: str = field(default="", compare=False)
    position: Position = field(default=NOWHERE, compare=False)


@dataclass(frozen=True)
class ProtoSymbol:
    """A `DATATYPE` clause."""

    name: str
    form: Literal["TensorType", "ListTensorType", "Promote"] = "TensorType"
    accepts: frozenset[str] = frozenset()
    promotes: tuple[str, ...] = ()
    written: tuple[str, ...] = field(default=(), compare=False)
    position: Position = field(default=NOWHERE, compare=False)


@dataclass(frozen=True)
class ProtoAttr:
    name: str
    type: str
    required: bool = True
    default: "Value | None" = None
    """A dtype by its name. None if the attr is required, is a tensor, or has a default that is in `unread`."""
    doc: str = field(default="", compare=False)
    position: Position = field(default=NOWHERE, compare=False)


@dataclass(frozen=True)
class Proto:
    """One `REG_OP`."""

    op: str
    inputs: tuple[ProtoPort, ...] = ()
    outputs: tuple[ProtoPort, ...] = ()
    attrs: tuple[ProtoAttr, ...] = ()
    symbols: Mapping[str, ProtoSymbol] = field(default_factory=dict)
    graphs: tuple[tuple[str, PortKind], ...] = ()
    """`GRAPH` and `DYNAMIC_GRAPH` clauses. Each is among the file's `extras` too."""
    guard: str | None = None
    """The macro of an `#ifndef` around this operator alone, such as `OPS_PROTO_DEF_ADD`."""
    summary: str = field(default="", compare=False)
    description: str = field(default="", compare=False)
    """The rest of the doc comment, but for what went to ports and attrs."""
    comment: str = field(default="", compare=False)
    """The doc comment as written."""
    position: Position = field(default=NOWHERE, compare=False)


@dataclass(frozen=True, kw_only=True)
class ProtoFile(FileRecord):
    protos: tuple[Proto, ...] = ()
    include_guard: str | None = field(default=None, compare=False)
    guard_label: str = field(default="", compare=False)
    """The comment on the line of the include guard's `#endif`."""


JsonPath = tuple[str | int, ...]


@dataclass(frozen=True, slots=True)
class BinaryTensor:
    """None stands for a key that is absent."""

    name: str | None
    index: int | None
    dtype: str | None
    format: str | None
    kind: str | None
    """`paramType`."""
    shape: "Value | None"
    format_match_mode: str | None = None
    dtype_match_mode: str | None = None
    nested: bool = False
    """Written inside a list, as dynamic ports are."""
    other: tuple[tuple[str, Any], ...] = ()
    """All other keys, sorted, with lists as tuples."""


@dataclass(frozen=True, slots=True)
class BinaryAttr:
    name: str | None
    type: str | None
    value: "Value | None"
    """None for null, which matches every value."""
    other: tuple[tuple[str, Any], ...] = ()
    spelling: str | None = field(default=None, compare=False)
    """The type as written."""


@dataclass(frozen=True, slots=True)
class BinaryEntry:
    bin_filename: str | None
    inputs: tuple[BinaryTensor | None, ...]
    """None for null: an optional port that this binary is built without."""
    outputs: tuple[BinaryTensor | None, ...]
    attrs: tuple[BinaryAttr, ...] = ()
    simplified_key: str | None = None
    other: tuple[tuple[str, Any], ...] = ()


@dataclass(frozen=True, kw_only=True)
class BinaryFile(FileRecord):
    op: str | None = None
    entries: tuple[BinaryEntry, ...] = ()
    """One for each item of `op_list`. Compare them as a Counter to ignore their order."""
    optional_input_mode: str | None = None
    optional_output_mode: str | None = None
    other: tuple[tuple[str, Any], ...] = ()
    locate: Callable[[JsonPath], Position] = field(default=lambda path: NOWHERE, compare=False, repr=False)
    """Gives the Position of a JsonPath such as `("op_list", 0, "bin_filename")`."""


@dataclass(frozen=True)
class IniSection:
    name: str
    values: Mapping[str, str]
    position: Position = field(default=NOWHERE, compare=False)


@dataclass(frozen=True, kw_only=True)
class IniFile(FileRecord):
    sections: tuple[IniSection, ...] = ()


@dataclass(frozen=True)
class Word:
    text: str
    position: Position = field(default=NOWHERE, compare=False)


@dataclass(frozen=True)
class ReadmeRow:
    """A row of a README's parameter table. Dtypes and formats are as written."""

    name: Word
    role: Literal["input", "output", "in_place", "attr"] | None
    dtypes: tuple[Word, ...] = ()
    formats: tuple[Word, ...] = ()
    dtypes_complete: bool = True
    """False where the cell also holds prose, such as "same as x"."""


@dataclass(frozen=True, kw_only=True)
class ReadmeFile(FileRecord):
    tables: tuple[tuple[ReadmeRow, ...], ...] = ()


@dataclass(frozen=True, kw_only=True)
class CmakeFile(FileRecord):
    socs: tuple[Word, ...] | None = None
    """None where the file lists no SoCs, so that the build takes them from the def."""
