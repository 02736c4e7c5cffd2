"""Decides which kernel each SoC gets, and what that kernel needs from tiling."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from opgen.cann.ascendc import DEVICE_TYPES, SELECT_RESERVE, SUBNORMAL_ALGORITHMS, Instructions
from opgen.cann.platforms import platform_of
from opgen.cann.socs import INSTRUCTIONS, arch_of, instructions_of
from opgen.diagnostics import listing
from opgen.kernels.expr import Expr, Unsupported, walk
from opgen.kernels.lower import LoweredValues, Results, value_of
from opgen.kernels.promotion import bits
from opgen.kernels.shapes import same
from opgen.kernels.tiles import largest_tile
from opgen.kernels.vector import Schedule, schedule
from opgen.rules import Rule, build, tree
from opgen.rules.types import FLOAT
from opgen.spec.derived import once_per_operator
from opgen.spec.model import Check, Operator, Port, Row, SocSpec, TilingField
from opgen.spec.model.binary import lookup_key, lookup_keys

Style = Literal["vector", "simt"]

MAX_RANK = 8
"""Of a shape that the SIMT kernel broadcasts to."""

QUEUE_DEPTH = 2


@dataclass(frozen=True, eq=False)
class DevicePlan:
    """One generated kernel, and the SoCs that run it."""

    style: Style
    socs: tuple[SocSpec, ...]
    kernels: "Kernels"

    @cached_property
    def rows(self) -> list[Row]:
        return [row for soc in self.socs for row in soc.rows]

    @cached_property
    def ports(self) -> list[Port]:
        """The inputs that the kernel reads, and then the outputs."""
        return [*self.kernels.program.inputs_read(self.rows), *self.kernels.op.outputs]

    @property
    def fields(self) -> tuple[TilingField, ...]:
        """Follow the split in the tiling data. They are the same for every SoC."""
        return self.kernels.fields

    @property
    def checks(self) -> tuple[Check, ...]:
        return self.kernels.program.checks

    @cached_property
    def expressions(self) -> list[Expr]:
        """Of all its rows."""
        return list(walk(result for row in self.rows for result in self.kernels.program.results(row)))

    @cached_property
    def calls(self) -> frozenset[str]:
        """The vector calls that any row makes."""
        rows = self.rows if self.style == "vector" else []
        return frozenset(step.call for row in rows for step in self.kernels.schedule(row).steps)

    @cached_property
    def flushing(self) -> list[SocSpec]:
        """The SoCs on which one of its calls would take a subnormal number for zero."""
        is_affected = not self.calls.isdisjoint(SUBNORMAL_ALGORITHMS)
        return [soc for soc in self.socs if is_affected and _instructions(soc).flushes_subnormals]

    def ub_reserved(self, soc: SocSpec) -> int:
        """Bytes of UB that the tiles may not use."""
        return SELECT_RESERVE if "Select" in self.calls and not _instructions(soc).is_regbase else 0

    def ub_bytes(self, row: Row) -> int:
        """Per element of a tile, over all buffers."""
        if self.style == "simt":
            return 0
        queued = sum(bits(port.dtype_in(row)) // 8 for port in self.ports)
        return QUEUE_DEPTH * queued + self.kernels.schedule(row).scratch_bytes


class Kernels:
    """The device kernels of one operator. SoCs that share an arch folder share their kernel and their tiling."""

    def __init__(self, op: Operator) -> None:
        self.op = op
        self.reasons: dict[str, str] = {}
        """By arch: why it gets a starter, or not the style that was tried first."""
        self._schedules: dict[Results, Schedule] = {}
        # Archs share a kernel only where their dtypes agree, as its text names types that not every arch has.
        sharing: dict[tuple[Style, frozenset[str]], list[SocSpec]] = {}
        for arch in dict.fromkeys(arch_of(soc.name) for soc in op.socs):
            socs = [soc for soc in op.socs if arch_of(soc.name) == arch]
            try:
                style = self._decide(arch, socs)
            except Unsupported as error:
                self.reasons[arch] = error.reason
            else:
                dtypes = frozenset(port.dtype_in(row) for soc in socs for row in soc.rows for port in op.ports)
                sharing.setdefault((style, dtypes), []).extend(socs)
        plans = [DevicePlan(style, tuple(socs), self) for (style, _), socs in sharing.items()]
        self.plans = {arch_of(soc.name): plan for plan in plans for soc in plan.socs}
        """By arch, for those that get a whole kernel."""

    @cached_property
    def program(self) -> LoweredValues:
        return LoweredValues(self.op, widest="float32")

    @cached_property
    def obstacle(self) -> Unsupported | None:
        """What keeps the value from every back end, whatever the SoC and row."""
        try:
            _ = self.program
        except Unsupported as error:
            return error
        return None

    @cached_property
    def fields(self) -> tuple[TilingField, ...]:
        return tuple(self._fields())

    def schedule(self, row: Row) -> Schedule:
        results = self.program.results(row)
        if results not in self._schedules:
            self._schedules[results] = schedule(results, self.op.outputs)
        return self._schedules[results]

    def _fields(self) -> Iterator[TilingField]:
        def field(name: str, dtype: str, rule: Rule, length: int | None = None) -> TilingField:
            return TilingField(name, dtype, length, rule, "", self.op.outputs[0].position)

        for parameter in self.program.parameters:
            name, rule = parameter
            if parameter.is_shape:
                yield field(f"{name}Size", "int64", Rule.of(build.product(rule.tree)))
                # Tiling fills the rest of the array with zeros, and refuses a shape that is longer.
                yield field(f"{name}Dims", "int64", Rule.of(build.backwards(rule.tree)), MAX_RANK)
            else:
                yield field(name, "float32" if rule.type == FLOAT else "int64", rule)

    def _decide(self, arch: str, socs: Sequence[SocSpec]) -> Style:
        if self.op.tiling.split == "custom":
            raise Unsupported("the spec asks for a custom split")
        if any(soc.kept_split for soc in socs):
            raise Unsupported("a starter of the kernel or its tiling has been edited")
        _ = self.program
        targets = [(soc, _instructions(soc)) for soc in socs]
        for soc in socs:
            self._check_ports(soc)
            self._check_binaries(soc)
        styles: list[Style] = ["vector"]
        if all(instructions.has_simt for _, instructions in targets):
            styles = ["simt", "vector"] if self.op.kernel == "simt" else ["vector", "simt"]
        failures = []
        for style in styles:
            try:
                for soc, instructions in targets:
                    self._check_style(style, soc, instructions)
            except Unsupported as error:
                failures.append(f"no {'SIMT' if style == 'simt' else style} kernel, as {error.reason}")
                self.reasons[arch] = "; ".join(failures)
            else:
                return style
        raise Unsupported(self.reasons[arch])

    def _check_ports(self, soc: SocSpec) -> None:
        read = {port.name for port in self.program.inputs_read(soc.rows)}
        always_given = {port.dtype for port in self.op.ports if port.kind == "required"}
        for port in (*(port for port in soc.inputs if port.name in read), *soc.outputs):
            if port.contiguous == "ignore" or port.scalar or port.kind == "virtual":
                raise Unsupported(f"`{port.name}` does not reach the kernel as a contiguous tensor")
            variable = (self.op.outputs if port.is_output else self.op.inputs)[port.index].dtype
            if port.dtype != variable:
                raise Unsupported(f"`{port.name}` has a dtype of its own on {soc.name}")
            if len({port.dtype_in(row) for row in self.op.rows}) > 1 and variable not in always_given:
                raise Unsupported(f"the build gives no dtype for `{port.name}` in a binary that leaves it out")
            for row in soc.rows:
                if port.dtype_in(row) not in DEVICE_TYPES:
                    raise Unsupported(f"a kernel cannot address single elements of {port.dtype_in(row)}")

    def _check_binaries(self, soc: SocSpec) -> None:
        """With `dtype_match: bytes` or `bin_query_dtype`, a binary built for one row's dtypes also runs for others."""
        for binary in soc.binary.rows:
            by_size = any(setting.dtype_match for setting in binary.ports)
            if not by_size and not binary.also_serves:
                continue
            keys = lookup_keys(binary, soc.ports, binary.ports)
            served = [row for row in soc.rows if lookup_key(row, soc.ports, binary.ports) in keys]
            if len({_on_bytes(self.program.results(row)) for row in served}) > 1:
                cause = "dtype_match: bytes" if by_size else "bin_query_dtype"
                raise Unsupported(f"`{cause}` gives one binary to dtypes that the value computes differently")

    def _check_style(self, style: Style, soc: SocSpec, instructions: Instructions) -> None:
        plan = DevicePlan(style, (soc,), self)
        if style == "simt":
            for expr in plan.expressions:
                _check_simt(expr)
            return
        for row in soc.rows:
            self.schedule(row).check(instructions)
            room = platform_of(soc.name).usable_ub - plan.ub_reserved(soc)
            if not largest_tile(room, plan.ub_bytes(row) + self.op.tiling.ub_scratch):
                raise Unsupported("its smallest tile does not fit UB")
            for port in plan.ports:
                if port.dtype_in(row) not in ("bool", *instructions.calls["DataCopy"]):
                    raise Unsupported(f"Ascend C's DataCopy does not take {port.dtype_in(row)} there")


def _instructions(soc: SocSpec) -> Instructions:
    instructions = instructions_of(soc.name)
    if instructions is None:
        raise Unsupported(f"opgen knows the Ascend C calls of {listing(INSTRUCTIONS)}, but not those of {soc.name}")
    return instructions


def _on_bytes(results: Results) -> tuple[object, ...]:
    """Is equal for rows whose kernels do the same to the same bytes."""
    return tuple(
        (expr.op, repr(expr.value), bits(expr.dtype))
        if expr.op in ("load", "guarded", "choice")
        else (expr.op, repr(expr.value), expr.dtype, *(arg.dtype for arg in expr.args))
        for expr in walk(results)
    )


def _check_simt(expr: Expr) -> None:
    """SIMT has neither double nor complex numbers. They are moved as integers, and complex64 is a float2."""
    is_moved = expr.op in ("load", "guarded", "where", "choice")
    for dtype in {expr.dtype, *(arg.dtype for arg in expr.args)}:
        if dtype == "complex128" or (dtype in ("double", "complex32") and not is_moved):
            raise Unsupported(f"SIMT cannot compute in {dtype}")
        if dtype == "complex64" and not (is_moved or expr.op == "cast" or expr.element.float2):
            raise Unsupported(f"`{expr.op}` is not compiled for complex64")


@once_per_operator
def kernels_of(op: Operator) -> Kernels:
    return Kernels(op)


def device_plan(op: Operator, soc: str) -> DevicePlan | None:
    """None where the kernel is a starter."""
    return kernels_of(op).plans.get(arch_of(soc))


def is_elementwise(op: Operator) -> bool:
    """Whether each output element depends only on the same element of inputs that have the outputs' one shape."""
    if kernels_of(op).obstacle:
        return False
    program = kernels_of(op).program
    nodes = [node for port in op.outputs for node in tree.walk(value_of(port).tree)]
    if any(isinstance(node, tree.ValueCall) and node.function == "take" for node in nodes):
        return False
    return all(same(program.shapes.of_value(node), program.shape) for node in nodes if isinstance(node, tree.Data))
