"""Prints the body of a vector kernel that is made of loops."""

import math
from collections.abc import Iterator

from opgen.cann.dtypes import DTYPES
from opgen.codegen.cpp import unique
from opgen.codegen.rules.layout import Code, call, statement
from opgen.codegen.values.names import INDENT, KernelNames
from opgen.codegen.values.steps import StepPrinter
from opgen.kernels.calls import literal
from opgen.kernels.device import LoopsPlan
from opgen.kernels.expr import Expr
from opgen.kernels.loops import Read, Temporary, View
from opgen.kernels.passes import is_by_vectors
from opgen.kernels.steps import Buffer, Step, stored_as
from opgen.spec.model import Row

_OPS = {"add": "Add", "multiply": "Mul", "maximum": "Max", "minimum": "Min"}
_TOTALS = {"add": "sum", "multiply": "product", "maximum": "max", "minimum": "min", "first": "first", "pick": "picked"}


def loop_headers(plan: LoopsPlan) -> list[str]:
    return [*_step_headers(plan), *(["gather"] if plan.gathers_by_threads else [])]


def _step_headers(plan: LoopsPlan) -> list[str]:
    steps = [step for row in plan.rows for schedule in plan.schedules(row) for step in schedule.steps]
    reductions = [step.expr for step in steps if step.call == "Take" and step.expr]
    if "SpreadRowsByLane" in plan.calls or not all(map(is_by_vectors, reductions)):
        return ["scalar_rows"]
    has_rows = any(loop.kept for loop in plan.program.loops)
    return ["rows" if has_rows else "copies", *(["scalars"] if "Scalar" in plan.calls else [])]


def loop_lines(plan: LoopsPlan, names: KernelNames) -> list[str]:
    loops = plan.program.loops
    lines = [
        f"{INDENT}if (tiling.totalNum == 0) {{",
        f"{INDENT * 2}return;",
        f"{INDENT}}}",
        f"{INDENT}const auto& plan = tiling.{plan.member};",
        f"{INDENT}Core core(pipe, plan.ubBytes, workspace);",
    ]
    for number, loop in enumerate(loops):
        if number and loop.stage != loops[number - 1].stage:
            lines.append(f"{INDENT}core.Meet();")
        depth = 2 if loops[1:] else 1
        body = [
            f"{INDENT * depth}Loop loop(core, plan.shapes[{number}]);",
            *names.branches(lambda row, at: list(_LoopPrinter(plan, number, names, row).lines(at)), depth),  # noqa: B023
        ]
        lines += [f"{INDENT}{{", *body, f"{INDENT}}}"] if loops[1:] else body
    return lines


class _LoopPrinter:
    def __init__(self, plan: LoopsPlan, number: int, names: KernelNames, row: Row) -> None:
        self._names, self._row, self._values = names, row, plan.program.of(row)
        self._loop, self._schedule = plan.program.loops[number], plan.schedules(row)[number]
        self._has_threads = plan.gathers_by_threads
        self._first_view = sum(len(loop.views) for loop in plan.program.loops[:number])
        self._reductions = {
            step.result: step.expr for step in self._schedule.steps if step.call == "Take" and step.expr
        }
        taken: set[str] = set()
        own = sorted((each for each in self._schedule.buffers if each.role in ("input", "output", "total")), key=_order)
        self._locals = {buffer: unique(self._stem(buffer), taken) for buffer in own}
        self._printer = StepPrinter(names, row, self._locals.__getitem__)

    def lines(self, depth: int) -> Iterator[str]:
        margin, steps = INDENT * depth, self._schedule.steps
        if not steps:
            return
        levels = dict.fromkeys(step.result.level for step in steps if step.result and _is_on_lanes(step))
        yield from (f"{margin}const Lanes& {level} = loop.{level};" for level in sorted(levels, reverse=True))
        for buffer in self._locals:
            yield from statement(margin, self._declaration(buffer))
        for buffer in (each for each in self._schedule.buffers if each.role in ("kept", "temporary")):
            size = [buffer.level.upper(), *([str(buffer.bytes_per_lane)] if buffer.is_work_space else [])]
            scratch = call(f"loop.Scratch<{self._printer.type(buffer)}>", *size)
            yield from statement(f"{margin}auto {self._printer.name(buffer)} = ", scratch)
        for buffer in (each for each in self._schedule.buffers if each.role == "constant"):
            value = self._printer.scalar(self._schedule.constants[buffer])
            constant = call(f"loop.Constant<{self._printer.type(buffer)}>", value)
            yield from statement(f"{margin}const auto {self._printer.name(buffer)} = ", constant)
        # A loop that reduces nothing has one tile in each group.
        yield f"{margin}while (loop.{'NextRows' if self._loop.kept else 'Next'}()) {{"
        yield from self._printer.lines(steps if self._loop.kept else steps[1:-1], depth + 1)
        yield margin + "}"

    def _view(self, buffer: Buffer) -> View:
        return self._loop.views[int(buffer.name)]

    def _stem(self, buffer: Buffer) -> str:
        if buffer.role == "total":
            return _TOTALS[str(self._reductions[buffer].value)]
        tensor = self._view(buffer).tensor
        stem = f"staged{tensor.number}" if isinstance(tensor, Temporary) else self._names.of(tensor).stem
        return stem + ("In" if buffer.role == "input" else "" if stem.endswith("Out") else "Out")

    def _type(self, view: View) -> str:
        if isinstance(view.tensor, Temporary):
            return self._names.computed(stored_as(self._values.temporaries[view.tensor]), self._row)
        return self._names.of(view.tensor).type

    def _address(self, view: View) -> str:
        if isinstance(view.tensor, Temporary):
            return f"core.workspace + plan.temporaries[{view.tensor.number}]"
        return f"{self._names.of(view.tensor).stem}Addr"

    def _read(self, buffer: Buffer) -> Read | None:
        return next((read for read in self._loop.reads if str(self._loop.number_of(read)) == buffer.name), None)

    def _declaration(self, buffer: Buffer) -> Code:
        name = self._locals[buffer]
        if buffer.role == "total":
            return self._total(name, self._reductions[buffer])
        view, read = self._view(buffer), self._read(buffer)
        indices = [read.indices] if read and read.indices else []
        types = ", ".join(map(self._type, (view, *indices)))
        place = f"plan.views[{self._first_view + int(buffer.name)}]"
        arguments = ("loop", buffer.level.upper(), self._address(view), place, *map(self._address, indices))
        kind = "Gathered" if indices and self._has_threads else buffer.role.capitalize()
        return call(f"{kind}<{types}> {name}", *arguments)

    def _total(self, name: str, reduction: Expr) -> Code:
        cpp_type, function = self._names.computed(reduction.dtype, self._row), str(reduction.value)
        if function in ("first", "pick"):
            return call(f"FirstPlace {name}" if function == "first" else f"Pick<{cpp_type}> {name}", "loop")
        if is_by_vectors(reduction):
            return call(f"Reduction<op::{_OPS[function]}> {name}", "loop")
        lowest, highest = DTYPES[reduction.dtype].limits if reduction.is_integer else (-math.inf, math.inf)
        identity = literal({"add": 0, "multiply": 1, "maximum": lowest, "minimum": highest}[function], reduction.dtype)
        return call(f"ScalarReduction<op::{_OPS[function]}, {cpp_type}> {name}", "loop", self._printer.scalar(identity))


def _order(buffer: Buffer) -> tuple[bool, int]:
    return buffer.role == "total", int(buffer.name)


def _is_on_lanes(step: Step) -> bool:
    return step.call not in ("Take", "Finish") and "Rows" not in step.call
