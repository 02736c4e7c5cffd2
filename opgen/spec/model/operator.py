"""The operator, and its settings for each SoC."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal

from opgen.diagnostics import Position
from opgen.spec.model.attrs import Attr
from opgen.spec.model.binary import Binary
from opgen.spec.model.cases import Case
from opgen.spec.model.composition import Composition
from opgen.spec.model.frameworks import Frameworks
from opgen.spec.model.kinds import Selection
from opgen.spec.model.ports import Port, Row, Variable
from opgen.spec.model.tiling import Tiling

if TYPE_CHECKING:
    from opgen.rules import Rule


@dataclass(frozen=True)
class Check:
    rule: "Rule"
    message: str | None
    position: Position = field(compare=False, repr=False)

    @property
    def failure(self) -> str:
        """What tiling and generated code say of a call that fails it."""
        return self.message or f"the check `{self.rule.one_line}` failed"


@dataclass(frozen=True)
class Config:
    flags: Mapping[str, bool]
    """By key of `FLAGS`. An unset flag is left out."""
    extend: Mapping[str, str]
    """`ExtendCfgInfo`."""


@dataclass(frozen=True)
class SocSpec:
    """Everything about one SoC, with the top-level settings already applied."""

    name: str
    inputs: tuple[Port, ...]
    outputs: tuple[Port, ...]
    rows: tuple[Row, ...]
    config: Config
    binary: Binary
    position: Position = field(compare=False, repr=False)
    kept_split: Literal["elementwise", "plain"] | None = None
    """The split that the user's own kernel was written for, if there is such a kernel. No key of a spec sets it."""

    @property
    def ports(self) -> tuple[Port, ...]:
        return self.inputs + self.outputs

    def own(self, port: Port) -> Port:
        """One of the operator's ports, with this SoC's settings."""
        return (self.outputs if port.is_output else self.inputs)[port.index]


@dataclass(frozen=True)
class ProtoExtras:
    symbols: tuple[str, ...] = ()
    """The dtype variables that `REG_OP` declares with `DATATYPE`."""
    promote: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    guard: bool = False
    """Whether `OPS_PROTO_DEF_<OP>` guards the `REG_OP`."""


@dataclass(frozen=True)
class OpDefExtras:
    strict_formats: bool = False
    fallback: bool = False
    launch_when_empty: bool = False
    hccl_groups: tuple[str, ...] = ()
    hccl_servers: Mapping[str, str] = field(default_factory=dict)
    """`aicpu`, `aicore` or `ccu`, by SoC or for `default`."""
    callbacks: Mapping[str, str] = field(default_factory=dict)
    """The names of the user's C++ functions, by hook: `check_support`, `select_format`, `support_info`,
    `spec_info` or `generalize`."""
    aicpu: Mapping[str, str] = field(default_factory=dict)
    """The AI CPU engine's op-info keys and values."""
    own_ports: Literal["none", "placeholders"] | tuple[Row, ...] | None = None
    """What the def declares outside its SoCs' configs, where that is not the first SoC's rows."""


@dataclass(frozen=True)
class HostCpu:
    position: Position = field(compare=False, repr=False)
    builtin: bool = False
    """The op type is one of CANN's own, so no prototype is emitted."""
    languages: tuple[Literal["cpp", "python"], ...] = ("cpp",)


@dataclass(frozen=True)
class Operator:
    op: str
    name: str
    category: str
    """Empty, or folders joined by `/`."""
    summary: str
    description: str
    variables: tuple[Variable, ...]
    """Those that ports use, in the order declared."""
    inputs: tuple[Port, ...]
    outputs: tuple[Port, ...]
    attrs: tuple[Attr, ...]
    lets: Mapping[str, "Rule"]
    checks: tuple[Check, ...]
    socs: tuple[SocSpec, ...]
    rows: tuple[Row, ...]
    """Every SoC's rows, each once and in order. Without SoCs, the top-level rows."""
    tiling: Tiling
    reference: tuple[str, str] | None
    """A Python file, relative to the spec's folder, and a function in it."""
    cases: tuple[Case, ...]
    generate: Selection
    proto: ProtoExtras
    opdef: OpDefExtras
    kernel: Literal["vector", "simt"] | None
    """The style preferred where `value` compiles to both."""
    host_cpu: HostCpu | None
    position: Position = field(compare=False, repr=False)
    """Of the op type. Its path is the spec's."""
    host_folder: str = ""
    """For an operator that shares the folder `category` with others: `op_host` or a folder below it. Else empty."""
    frameworks: Frameworks = field(default_factory=Frameworks)
    composition: Composition = field(default_factory=Composition)
    derived: dict[object, object] = field(default_factory=dict, init=False, compare=False, repr=False)
    """What `once_per_operator` remembers."""

    @property
    def folder(self) -> str:
        return f"{self.category}/{self.name}" if self.category else self.name

    @property
    def ports(self) -> tuple[Port, ...]:
        return self.inputs + self.outputs

    @property
    def public_attrs(self) -> tuple[Attr, ...]:
        """Those of the prototype, the def and the APIs. Private ones come after them."""
        return tuple(attr for attr in self.attrs if not attr.private)

    @property
    def has_values(self) -> bool:
        return bool(self.outputs) and all(port.value for port in self.outputs)

    @property
    def is_executable(self) -> bool:
        return self.reference is not None or self.has_values

    def input(self, name: str) -> Port:
        return next(port for port in self.inputs if port.name == name)

    def soc(self, name: str) -> SocSpec:
        return next(soc for soc in self.socs if soc.name == name)

    def binders(self, variable: Variable) -> Iterator[Port]:
        """The inputs that give `variable` its value in a call, when they are present."""
        return (port for port in self.inputs if variable in (port.dtype, port.format))

    def dtype_rule(self, output: Port) -> "Rule | None":
        """The output's `dtype_from`, or None if a fixed dtype or an input decides the dtype."""
        if output.dtype.fixed or any(self.binders(output.dtype)):
            return None
        return output.dtype_from

    def dtypes_in(self, row: Row) -> tuple[str, ...]:
        """One for each port."""
        return tuple([row[port.dtype.name] for port in self.ports])
