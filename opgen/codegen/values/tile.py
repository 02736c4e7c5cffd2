"""Prints a vector kernel's loop over tiles, and the calls that compute one."""

from collections.abc import Sequence

from opgen.cann.ascendc import SUBNORMAL_ALGORITHMS
from opgen.codegen.cpp import fill
from opgen.codegen.rules.layout import call, statement
from opgen.codegen.values.names import INDENT, KernelNames, KernelPort, float32_literal, integer_literal
from opgen.kernels.expr import Expr
from opgen.kernels.plan import DevicePlan
from opgen.kernels.vector import Buffer, Schedule, Step
from opgen.spec.model import Row


def loop_lines(plan: DevicePlan, names: KernelNames) -> list[str]:
    schedule, inner = plan.kernels.schedule, 2 * INDENT

    def scratch(row: Row, depth: int) -> list[str]:
        size = schedule(row).scratch_bytes
        return [f"{INDENT * depth}tiles.ReserveScratch(pipe, {size});"] if size else []

    sizes = [_listed("BYTES<", [each.type for each in ports], ">") for ports in (names.inputs, names.outputs)]
    return [
        fill(f"{INDENT}Tiles tiles(", ["pipe", "tiling", *sizes[0], *sizes[1]], ");", len(inner)),
        *names.branches(scratch, depth=1),
        fill(f"{INDENT}while (const int32_t count = tiles.CopyIn<", _copied(names.inputs), ")) {", len(inner)),
        *(
            f"{inner}auto {each.stem}Local = tiles.{'Output' if each.is_output else 'Input'}<{each.type}>();"
            for each in names.ports
        ),
        *names.branches(lambda row, at: _tile_lines(schedule(row), names, row, at, bool(plan.flushing)), depth=2),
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


def _tile_lines(schedule: Schedule, names: KernelNames, row: Row, depth: int, keeps_subnormals: bool) -> list[str]:
    margin = INDENT * depth
    lines = []
    for buffer in schedule.temporaries:
        is_bytes = buffer.dtype == "bool" or buffer.is_work_space
        cpp_type = "uint8_t" if is_bytes else names.computed(buffer.dtype, row)
        tiles = buffer.bytes_per_element if buffer.is_work_space else ""
        lines.append(f"{margin}auto {_name(buffer, names)} = tiles.Scratch<{cpp_type}>({tiles});")
    for step in schedule.steps:
        prefix = "Precise" if keeps_subnormals and step.call in SUBNORMAL_ALGORITHMS else "AscendC::"
        lines += statement(margin, call(prefix + step.call, *_arguments(step, names, row)))
        # Also after the last call, as the next tile uses the same temporaries.
        lines.append(f"{margin}AscendC::PipeBarrier<PIPE_V>();")
    return lines


def _name(buffer: Buffer, names: KernelNames) -> str:
    if buffer.role == "temporary":
        return ("mask" if buffer.dtype == "bool" else "work" if buffer.is_work_space else "tmp") + buffer.name
    ports = names.inputs if buffer.role == "input" else names.outputs
    return next(f"{each.stem}Local" for each in ports if each.port.name == buffer.name)


def _as_bits(buffer: Buffer) -> str:
    """A port's type may depend on a template parameter."""
    return f".{'' if buffer.role == 'temporary' else 'template '}ReinterpretCast<uint16_t>()"


def _count(step: Step) -> str:
    if step.is_on_bits:
        return "Padded(count) / 16" if step.result.dtype == "bool" else "count * 2"
    return "Padded(count)" if step.call in ("Compare", "DataCopy") else "count"


def _scalar(expr: Expr, cpp_type: str) -> str:
    if expr.op == "literal":
        assert isinstance(expr.value, int | float)
        return integer_literal(int(expr.value), cpp_type) if expr.is_integer else float32_literal(expr.value)
    return f"tiling.{expr.value}" if expr.op == "parameter" else f"static_cast<{cpp_type}>(tiling.{expr.args[0].value})"


def _arguments(step: Step, names: KernelNames, row: Row) -> list[str]:
    operands = [
        _name(operand, names) + (_as_bits(operand) if step.is_on_bits else "")
        if isinstance(operand, Buffer)
        else _scalar(operand, names.computed(operand.dtype, row))
        for operand in (step.result, *step.operands)
    ]
    modes = {
        "Cast": [f"AscendC::RoundMode::{step.mode}"],
        "Compare": [f"AscendC::CMPMODE::{step.mode}"],
        "Select": ["AscendC::SELMODE::VSEL_TENSOR_TENSOR_MODE"],
    }
    return [*operands, *modes.get(step.call, []), _count(step)]
