"""One generated kernel for a device, in each of the forms that it can have, and what it needs from tiling."""

from collections.abc import Iterator
from functools import cached_property
from typing import ClassVar, Literal

from opgen.cann.ascendc import DATA_CACHE_RESERVE, SELECT_RESERVE, Instructions
from opgen.cann.platforms import platform_of
from opgen.cann.socs import INSTRUCTIONS, instructions_of
from opgen.diagnostics import listing
from opgen.kernels.dividers import DividerField
from opgen.kernels.expr import INDEX, Expr, Unsupported, walk
from opgen.kernels.extents import Extents
from opgen.kernels.limits import check_binaries, check_ports, check_simt
from opgen.kernels.loop_values import LoopValues
from opgen.kernels.loops import Read
from opgen.kernels.lower import LoweredValues
from opgen.kernels.passes import LoopCost, schedule_loop
from opgen.kernels.promotion import bits
from opgen.kernels.simplify import Simplifier
from opgen.kernels.steps import SCRATCH, Schedule, stored_as
from opgen.kernels.tiles import TILE_ALIGN, largest_tile
from opgen.kernels.vector import Scheduler, schedule_tile
from opgen.rules import Rule, build
from opgen.rules.types import FLOAT
from opgen.spec.model import Check, Port, Row, SocSpec, TilingField

MAX_SIMT_RANK = 8
"""The highest rank of a shape that the SIMT kernel broadcasts to."""

QUEUE_DEPTH = 2

_WORK_BYTES = 10
"""More than a loop's own work space takes for each lane of its smallest tile."""


def instructions_for(soc: SocSpec) -> Instructions:
    instructions = instructions_of(soc.name)
    if instructions is None:
        raise Unsupported(f"opgen knows the Ascend C calls of {listing(INSTRUCTIONS)}, but not those of {soc.name}")
    return instructions


class DevicePlan:
    """A kernel, and the SoCs that run it. `check` raises Unsupported where one of them cannot."""

    style: ClassVar[Literal["vector", "simt"]] = "vector"

    def __init__(self, program: LoweredValues | LoopValues, socs: tuple[SocSpec, ...]) -> None:
        self.program, self.op, self.socs = program, program.op, socs
        self._schedules: dict[tuple[str, ...], tuple[Schedule, ...]] = {}

    @cached_property
    def rows(self) -> list[Row]:
        return [row for soc in self.socs for row in soc.rows]

    @cached_property
    def ports(self) -> list[Port]:
        """The inputs that the kernel reads, and then the outputs."""
        return [*self.program.inputs_read(self.rows), *self.op.outputs]

    @cached_property
    def fields(self) -> tuple[TilingField, ...]:
        """The fields that the kernel needs in the tiling data, after those of the split."""
        return tuple(self._fields())

    @property
    def checks(self) -> tuple[Check, ...]:
        return self.program.checks

    @cached_property
    def calls(self) -> frozenset[str]:
        """The names of the steps that the kernel takes in any row."""
        return frozenset(step.call for row in self.rows for each in self.schedules(row) for step in each.steps)

    @property
    def slow(self) -> list[str]:
        """What the scalar unit computes for every element, in any row."""
        return list(dict.fromkeys(reason for row in self.rows for each in self.schedules(row) for reason in each.slow))

    def schedules(self, row: Row) -> tuple[Schedule, ...]:
        """The steps for that row's dtypes: one schedule for each loop, and none for a SIMT kernel."""
        if (dtypes := self.op.dtypes_in(row)) not in self._schedules:
            self._schedules[dtypes] = self._scheduled(row, instructions_for(self.socs[0]))
        return self._schedules[dtypes]

    def ub_reserved(self, soc: SocSpec) -> int:
        """Bytes of UB that the tiles may not use."""
        selects = not self.calls.isdisjoint(("Select", "Power"))
        return SELECT_RESERVE if selects and not instructions_for(soc).is_regbase else 0

    def ub_bytes(self, row: Row) -> int:
        """The bytes that one element of a tile takes in all buffers together. It is 0 where the split has no tiles."""
        return 0

    def check(self, may_be_slow: bool) -> None:
        for soc in self.socs:
            check_ports(self.op, soc, self.program.inputs_read(soc.rows))
            check_binaries(soc, self.program.results)
        if not may_be_slow and any(each.slow for row in self.rows for each in self.schedules(row)):
            raise Unsupported("it would compute element by element")
        for soc in self.socs:
            for row in soc.rows:
                self._check_row(soc, row)

    def merged_with(self, other: "DevicePlan") -> "DevicePlan | None":
        """One plan for the SoCs of both, or None if one source file cannot serve them.

        They must take the same steps. They must also have the same dtypes, since the source names those, and not every
        NPU architecture has every type.
        """

        def dtypes(plan: DevicePlan) -> set[str]:
            return {port.dtype_in(row) for row in plan.rows for port in plan.op.ports}

        def steps(schedules: tuple[Schedule, ...]) -> list[object]:
            return [(step.call, step.mode, step.buffers) for schedule in schedules for step in schedule.steps]

        if type(other) is not type(self) or dtypes(other) != dtypes(self):
            return None
        if any(steps(self._schedules.get(key, each)) != steps(each) for key, each in other._schedules.items()):
            return None
        merged = self._for_socs(self.socs + other.socs)
        merged._schedules = self._schedules | other._schedules
        return merged

    def _for_socs(self, socs: tuple[SocSpec, ...]) -> "DevicePlan":
        return type(self)(self.program, socs)

    def _scheduled(self, row: Row, instructions: Instructions) -> tuple[Schedule, ...]:
        return ()

    def _least_bytes(self, row: Row) -> int:
        return self.ub_bytes(row) + self.op.tiling.ub_scratch

    def _check_row(self, soc: SocSpec, row: Row) -> None:
        for port in self.ports:
            if stored_as(port.dtype_in(row)) not in instructions_for(soc).calls["DataCopyPad"]:
                raise Unsupported(f"Ascend C's DataCopyPad does not take {port.dtype_in(row)} there")
        if not largest_tile(platform_of(soc.name).usable_ub - self.ub_reserved(soc), self._least_bytes(row)):
            raise Unsupported(f"its smallest tile, of {TILE_ALIGN} elements, does not fit UB")

    def _fields(self) -> Iterator[TilingField]:
        def field(name: str, dtype: str, rule: Rule, length: int | None = None) -> TilingField:
            return TilingField(name, dtype, length, rule, "", self.op.outputs[0].position)

        for parameter in self.program.parameters:
            name, rule = parameter
            if parameter.is_shape:
                yield field(f"{name}Size", "int64", Rule.of(build.product(rule.tree)))
                # Tiling fills the rest of the array with zeros, and refuses a shape that is longer.
                yield field(f"{name}Dims", "int64", Rule.of(build.backwards(rule.tree)), MAX_SIMT_RANK)
            else:
                yield field(name, "float32" if rule.type == FLOAT else "int64", rule)


class SimtPlan(DevicePlan):
    """Each thread computes one element at a time, from GM to GM."""

    style = "simt"
    program: LoweredValues

    @property
    def expressions(self) -> list[Expr]:
        """Every expression that the kernel computes in any row."""
        return list(walk(result for row in self.rows for result in self.program.results(row)))

    @property
    def table_field(self) -> str | None:
        """The field with the size of the largest table, which the kernel's places must be wide enough for."""
        return self.program.derived("largest", "Table") if self.program.table_sizes else None

    def _fields(self) -> Iterator[TilingField]:
        own = {field.name: field for field in super()._fields()}
        yield from own.values()
        position = self.op.outputs[0].position
        if self.table_field:
            first, *others = self.program.table_sizes
            largest = Rule.of(build.extreme("max", first, *others) if others else first)
            yield TilingField(self.table_field, "int64", None, largest, "", position)
        on_places = (expr for expr in self.expressions if expr.dtype == INDEX)
        divisors = (expr.args[1] for expr in on_places if expr.op in ("offset", "floor_divide", "remainder"))
        for stem, is_shape in dict.fromkeys((str(each.value), each.op == "dims") for each in divisors):
            of = own[f"{stem}Dims" if is_shape else stem]
            name = self.program.derived(stem, "Dividers" if is_shape else "Divider")
            doc = f"A multiplier and a shift, to divide by {'each of ' if is_shape else ''}{of.name}."
            yield DividerField(name, "int64", 2 * (of.length or 1), of.value, doc, position, of.name)

    def _check_row(self, soc: SocSpec, row: Row) -> None:
        for expr in walk(self.program.results(row)):
            check_simt(expr)


class FlatPlan(DevicePlan):
    """For ports that all have one shape: each core takes one run of their elements."""

    program: LoweredValues

    def ub_bytes(self, row: Row) -> int:
        queued = sum(bits(port.dtype_in(row)) // 8 for port in self.ports)
        return QUEUE_DEPTH * queued + self.schedules(row)[0].bytes_per_lane("tile", SCRATCH)

    def _scheduled(self, row: Row, instructions: Instructions) -> tuple[Schedule, ...]:
        results, origins, builder = self.program.of(row)
        extents = Extents()
        simple = Simplifier(builder, extents, origins).simplified(results)
        return (schedule_tile(Scheduler(instructions, extents, origins), simple, self.op.outputs),)


class LoopsPlan(DevicePlan):
    """Loops over views. `member` is the field of the tiling data that has their plan."""

    program: LoopValues

    def __init__(self, program: LoopValues, socs: tuple[SocSpec, ...], member: str) -> None:
        super().__init__(program, socs)
        self.member = member
        self._costs: dict[tuple[str, ...], tuple[LoopCost, ...]] = {}

    @property
    def may_meet(self) -> bool:
        """Whether its cores may wait for each other."""
        return any(loop.kept or loop.stage for loop in self.program.loops)

    @property
    def takes(self) -> list[Read]:
        return [read for loop in self.program.loops for read in loop.reads if read.indices]

    @property
    def gathers_by_threads(self) -> bool:
        return bool(self.takes) and instructions_for(self.socs[0]).has_simt

    @property
    def single_takes(self) -> list[Read]:
        """The `take`s that copy one element at a time in every call, which is slow."""
        shapes = self.program.staging.shapes
        return [] if self.gathers_by_threads else [each for each in self.takes if shapes.is_last(*each.view.taken_axis)]

    @property
    def has_gaps(self) -> bool:
        """Whether a slice is sure to skip elements along the last axis, so that each is copied by itself."""
        cuts = (move for loop in self.program.loops for view in loop.views for move in view.moves if move.kind == "cut")
        is_last = self.program.staging.shapes.is_last
        return any(cut.args[2] != build.constant(1) and is_last(cut.args[0], cut.shape) for cut in cuts)

    def ub_reserved(self, soc: SocSpec) -> int:
        return super().ub_reserved(soc) + (DATA_CACHE_RESERVE if self.gathers_by_threads else 0)

    def merged_with(self, other: DevicePlan) -> DevicePlan | None:
        is_alike = isinstance(other, LoopsPlan) and other.gathers_by_threads == self.gathers_by_threads
        return super().merged_with(other) if is_alike else None

    def _for_socs(self, socs: tuple[SocSpec, ...]) -> DevicePlan:
        return LoopsPlan(self.program, socs, self.member)

    def costs(self, row: Row) -> tuple[LoopCost, ...]:
        if (dtypes := self.op.dtypes_in(row)) not in self._costs:
            self._costs[dtypes] = tuple(map(LoopCost.of, self.program.loops, self.schedules(row)))
        return self._costs[dtypes]

    def layout(self, row: Row) -> str:
        """In words, what a kernel that was generated for this plan relies on."""
        return "; ".join(
            f"{len(loop.views)} views, {cost.loaded}, {cost.stored} and {cost.scratch} bytes of UB a lane"
            for loop, cost in zip(self.program.loops, self.costs(row), strict=True)
        )

    def _scheduled(self, row: Row, instructions: Instructions) -> tuple[Schedule, ...]:
        values = self.program.of(row)
        loops = zip(self.program.loops, values.loops, strict=True)
        return tuple(schedule_loop(loop, stores, values, instructions) for loop, stores in loops)

    def _least_bytes(self, row: Row) -> int:
        loops = (QUEUE_DEPTH * sum(cost.loaded + cost.stored) + sum(cost.scratch) for cost in self.costs(row))
        return max(loops) + _WORK_BYTES
