"""Prints the loop of a vector kernel whose ports all have one shape."""

from collections.abc import Sequence

from opgen.codegen.cpp import fill
from opgen.codegen.values.names import INDENT, KernelNames, KernelPort
from opgen.codegen.values.steps import StepPrinter
from opgen.kernels.device import FlatPlan
from opgen.kernels.steps import SCRATCH, Buffer, Schedule
from opgen.spec.model import Row


def flat_lines(plan: FlatPlan, names: KernelNames) -> list[str]:
    inner = 2 * INDENT

    def scratch(row: Row, depth: int) -> list[str]:
        size = plan.schedules(row)[0].bytes_per_lane("tile", SCRATCH)
        return [f"{INDENT * depth}tiles.ReserveScratch(pipe, {size});"] if size else []

    sizes = [_listed("BYTES<", [each.type for each in ports], ">") for ports in (names.inputs, names.outputs)]
    return [
        fill(f"{INDENT}Tiles tiles(", ["pipe", "tiling", *sizes[0], *sizes[1]], ");", len(inner)),
        *names.branches(scratch, depth=1),
        fill(f"{INDENT}while (tiles.CopyIn<", _copied(names.inputs), ")) {", len(inner)),
        f"{inner}const Lanes tile = tiles.Current();",
        *(
            f"{inner}auto {each.stem}Local = tiles.{'Output' if each.is_output else 'Input'}<{each.type}>();"
            for each in names.ports
        ),
        *names.branches(lambda row, at: _tile_lines(plan.schedules(row)[0], names, row, at), depth=2),
        fill(f"{inner}tiles.CopyOut<", _copied(names.outputs), ");", len(inner + INDENT)),
        INDENT + "}",
    ]


def _listed(opening: str, items: Sequence[str], closing: str) -> list[str]:
    """The items with their brackets joined on, so that a line may break between any two."""
    listed = list(items) or [""]
    listed[0] = opening + listed[0]
    listed[-1] += closing
    return listed


def _copied(ports: Sequence[KernelPort]) -> list[str]:
    *types, last = [each.type for each in ports] or [""]
    return [*types, *_listed(f"{last}>(", [f"{each.stem}Addr" for each in ports], "")]


def _tile_lines(schedule: Schedule, names: KernelNames, row: Row, depth: int) -> list[str]:
    def name_of(buffer: Buffer) -> str:
        ports = names.inputs if buffer.role == "input" else names.outputs
        return next(f"{each.stem}Local" for each in ports if each.port.name == buffer.name)

    printer, lines = StepPrinter(names, row, name_of), []
    for buffer in (each for each in schedule.buffers if each.role == "temporary"):
        tiles = buffer.bytes_per_lane if buffer.is_work_space else ""
        lines.append(f"{INDENT * depth}auto {printer.name(buffer)} = tiles.Scratch<{printer.type(buffer)}>({tiles});")
    return [*lines, *printer.lines(schedule.steps, depth)]
