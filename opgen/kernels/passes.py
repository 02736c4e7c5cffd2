"""Schedules one loop, for one row of dtypes, as passes over the rows of its frame.

A reduction must see a whole row before its result can be used. So a softmax takes one pass for the maximum, one for the
sum, and a last one that writes the output. Reductions that do not need each other share a pass.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import NamedTuple

from opgen.cann.ascendc import Instructions
from opgen.kernels.calls import literal
from opgen.kernels.expr import Expr, Unsupported, reduction_depths, walk
from opgen.kernels.extents import Extent, Extents, frontier
from opgen.kernels.loop_values import RowValues, reads_of
from opgen.kernels.loops import Level, Loop, Store
from opgen.kernels.simplify import Simplifier
from opgen.kernels.steps import BLOCKS, SCRATCH, Buffer, Schedule, Step, stored_as
from opgen.kernels.vector import Scheduler

BLOCK_BYTES = 32
_NO_LANE = float(1 << 24)
_VIEW_BITS = 31


class LoopCost(NamedTuple):
    """What tiling must know of a loop to size its tiles. opgen_v1_loop_tiles.h has the same struct, with comments.

    Each pair holds the bytes of UB for one lane of a tile, and for one row.
    """

    loaded: tuple[int, int]
    stored: tuple[int, int]
    scratch: tuple[int, int]
    small: int
    small_views: int
    align: int
    passes: int
    store_depth: int

    @staticmethod
    def of(loop: Loop, schedule: Schedule) -> "LoopCost":
        loaded, stored, scratch = (
            (schedule.bytes_per_lane("tile", roles), schedule.bytes_per_lane("rows", roles))
            for roles in (("input",), ("output",), SCRATCH)
        )
        copied = [each for each in schedule.buffers if each.role in ("input", "output")]
        numbers = {loop.number_of(read) for read in loop.small if not read.indices}.intersection(range(_VIEW_BITS))
        small = [each for each in copied if int(each.name) in numbers]
        calls = [step.call for step in schedule.steps]
        return LoopCost(
            loaded,
            stored,
            scratch,
            small=sum(each.bytes_per_lane for each in small),
            small_views=sum(1 << int(each.name) for each in small),
            align=BLOCK_BYTES // min([4, *(each.bytes_per_lane for each in copied)]),
            passes=calls.count("Pass"),
            store_depth=1 if "Prepare" in calls and "Pass" in calls[: calls.index("Prepare")] else 2,
        )


def is_by_vectors(reduction: Expr) -> bool:
    return reduction.dtype == "float32" and reduction.value in ("add", "maximum", "minimum")


def schedule_loop(
    loop: Loop, stores: Sequence[tuple[Store, Expr]], values: RowValues, instructions: Instructions
) -> Schedule:
    reads = reads_of(loop, (result for _, result in stores))

    def of_load(load: Expr) -> Extent:
        assert isinstance(load.value, int)
        return "small" if reads[load.value] in loop.small else reads[load.value].level

    extents, origins = Extents(of_load), dict(values.origins)
    results = Simplifier(values.builder, extents, origins).simplified([result for _, result in stores])
    outputs = [
        (Buffer("output", str(loop.number_of(store)), stored_as(result.dtype), store.level), result)
        for (store, _), result in zip(stores, results, strict=True)
    ]
    return _Passes(Scheduler(instructions, extents, origins), outputs).schedule()


def _is_worth_ub(small: Expr) -> bool:
    """Whether something that is computed from small operands should be kept from one tile to the next.

    An operand itself stays in UB anyway. A copy of it as float32 would save one call, but take more room than it does.
    """
    return (small.args[0] if small.op == "cast" and small.dtype == "float32" else small).op != "load"


def _prepared_late(steps: Sequence[Step]) -> tuple[Step, ...]:
    """Moves the opening `Prepare` of all outputs down to the first step or block that uses one of them.

    `Prepare` waits until the outputs' buffers are free. The later it comes, the longer the previous results have to
    leave UB.
    """
    prepare, *rest = steps
    depth = start = 0
    for number, step in enumerate(rest):
        start = number if depth == 0 else start
        if not set(step.buffers).isdisjoint(prepare.buffers):
            return tuple(rest) if step == prepare else (*rest[:start], prepare, *rest[start:])
        depth += (step.call in BLOCKS) - (step.call == "End")
    return tuple(steps)


class _Passes:
    def __init__(self, scheduler: Scheduler, outputs: Sequence[tuple[Buffer, Expr]]) -> None:
        self._scheduler, self._outputs, self._extents = scheduler, outputs, scheduler.extents
        self._exprs = list(walk(result for _, result in outputs))
        self._earlier: dict[Expr, Buffer] = {}
        """What the passes so far have computed, and is still there if UB holds the rows."""
        users = [expr for expr in self._exprs if self._extents(expr) != "small"]
        used = dict.fromkeys([*(arg for user in users for arg in user.args), *(result for _, result in outputs)])
        small = (expr for expr in self._exprs if expr in used and self._extents(expr) == "small" and _is_worth_ub(expr))
        self._kept = {
            expr: Buffer("kept", str(number), "bool" if expr.dtype == "bool" else stored_as(expr.dtype))
            for number, expr in enumerate(small)
        }

    def schedule(self) -> Schedule:
        has_rows = any(self._extents(expr) == "rows" for expr in self._exprs)
        has_rows |= any(output.level == "rows" for output, _ in self._outputs)
        self._add("Prepare", [output for output, _ in self._outputs if has_rows])
        self._load([expr for expr in self._exprs if self._extents(expr) == "rows"])
        depths = reduction_depths(self._exprs)
        reductions = [expr for expr in self._exprs if expr.op == "reduce"]
        for depth in sorted({depths[expr] for expr in reductions}):
            self._reduce({each: number for number, each in enumerate(reductions) if depths[each] == depth})
        if tiles := [result for output, result in self._outputs if output.level == "tile"]:
            with self._pass(tiles, [output for output, _ in self._outputs if output.level == "tile"]):
                self._store("tile")
        self._scheduler.level = "rows"
        self._store("rows")
        schedule = self._scheduler.schedule()
        return replace(schedule, steps=_prepared_late(schedule.steps)) if has_rows and self._outputs else schedule

    def _add(self, call: str, buffers: Sequence[Buffer]) -> None:
        if buffers:
            self._scheduler.steps.append(Step(call, None, tuple(buffers)))

    def _inputs(self, exprs: Sequence[Expr]) -> list[Buffer]:
        return list(dict.fromkeys(self._scheduler.input(expr) for expr in exprs if expr.op == "load"))

    def _load(self, exprs: Sequence[Expr]) -> None:
        self._add("Load", self._inputs(exprs))

    def _store(self, level: Level) -> None:
        outputs = [(output, result) for output, result in self._outputs if output.level == level]
        self._scheduler.store(outputs)
        self._add("Store", [output for output, _ in outputs])

    def _reduce(self, reductions: dict[Expr, int]) -> None:
        scheduler = self._scheduler
        totals = {each: Buffer("total", str(number), each.dtype, "rows") for each, number in reductions.items()}
        scheduler.level = "rows"
        indices = {each: tuple(map(scheduler.value, each.args[1:])) for each in reductions}
        with self._pass([each.args[0] for each in reductions]):
            for reduction, total in totals.items():
                scheduler.steps.append(
                    Step("Take", total, (self._taken(reduction), *indices[reduction]), expr=reduction)
                )
        for reduction, total in totals.items():
            scheduler.steps.append(Step("Finish", total, let=scheduler.let_of(reduction)))
            scheduler.held[reduction, "rows"] = total

    def _taken(self, reduction: Expr) -> Buffer:
        """The tile that a reduction takes in. For `first`, it holds the number of each lane whose element is true."""
        scheduler = self._scheduler
        tile = scheduler.value(reduction.args[0])
        if reduction.value == "first":
            numbers = scheduler.add("CreateVecIndex", "float32")
            return scheduler.emit("Select", "float32", tile, numbers, literal(_NO_LANE, "float32"))
        if not (reduction.is_integer or reduction.dtype == "float32"):
            raise Unsupported(f"opgen has no reduction of {reduction.dtype} for a device").within(
                scheduler.text_of(reduction)
            )
        if reduction.value != "pick" and not is_by_vectors(reduction):
            scheduler.note_slow(f"no vector call reduces {reduction.dtype} by `{reduction.value}`", reduction)
        return tile

    @contextmanager
    def _pass(self, roots: Sequence[Expr], outputs: Sequence[Buffer] = ()) -> Iterator[None]:
        """Opens a pass that computes `roots`, and loads what they read. The caller adds the steps that use them."""
        scheduler, extents = self._scheduler, self._extents
        leaves = list(frontier(roots, lambda expr: extents(expr) == "rows" or expr.op == "load"))
        scheduler.level = "rows"
        for expr in (leaf for leaf in leaves if extents(leaf) == "rows"):
            scheduler.prepare_spread(expr)
        scheduler.level = "tile"
        with scheduler.block("Pass"):
            # A pass that reads a small operand brings all that is kept up to date, as the next finds nothing new.
            reads_small = any(extents(leaf) == "small" for leaf in leaves)
            small = [expr for expr in self._exprs if extents(expr) == "small" and reads_small]
            self._load([*(leaf for leaf in leaves if extents(leaf) == "tile"), *small])
            self._add("Prepare", outputs)
            if reads_small and self._kept:
                self._compute_in("IfNew", self._kept, *self._inputs(list(walk(self._kept))))
            carried = set(frontier(roots, lambda expr: expr in self._earlier or extents(expr) != "tile"))
            self._compute_in("Again", {expr: held for expr, held in self._earlier.items() if expr in carried})
            yield
            for (expr, level), buffer in scheduler.held.items():
                if level == "tile" and buffer.role == "temporary" and extents(expr) == "tile":
                    self._earlier.setdefault(expr, buffer)

    def _compute_in(self, block: str, targets: dict[Expr, Buffer], *operands: Buffer) -> None:
        """Computes the targets in a block that runs only when their buffers no longer hold them."""
        if targets:
            with self._scheduler.block(block, *operands):
                for expr in (expr for expr in walk(targets) if expr in targets):
                    self._scheduler.into(expr, targets[expr])
            self._scheduler.held |= {(expr, "tile"): target for expr, target in targets.items()}
