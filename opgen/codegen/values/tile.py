"""Prints the vector calls that compute one tile."""

from opgen.cann.ascendc import SUBNORMAL_ALGORITHMS
from opgen.codegen.rules.layout import call, statement
from opgen.codegen.values.names import INDENT, KernelNames, float32_literal, integer_literal
from opgen.kernels.expr import Expr
from opgen.kernels.vector import Buffer, Schedule, Step
from opgen.spec.model import Row


def tile_lines(schedule: Schedule, names: KernelNames, row: Row, depth: int, keeps_subnormals: bool) -> list[str]:
    """With `keeps_subnormals`, the calls that would lose them go through the kernel's own wrappers."""
    margin = INDENT * depth
    lines, offset = [], 0
    for buffer in schedule.temporaries:
        is_bytes = buffer.dtype == "bool" or buffer.is_work_space
        cpp_type = "uint8_t" if is_bytes else names.computed(buffer.dtype, row)
        length = f"tileLength_ * {buffer.bytes_per_element}" if buffer.is_work_space else "tileLength_"
        take = call(f"scratch_.GetWithOffset<{cpp_type}>", length, f"tileLength_ * {offset}" if offset else "0")
        lines += statement(f"{margin}AscendC::LocalTensor<{cpp_type}> {_name(buffer, names)} = ", take)
        offset += buffer.bytes_per_element
    if any(_count(step).startswith("padded") for step in schedule.steps):
        lines.append(
            f"{margin}// Compare and DataCopy take only whole multiples of 256 bytes. Every buffer has room for them."
        )
        lines.append(f"{margin}const int32_t padded = (count + 255) / 256 * 256;")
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
        return "padded / 16" if step.result.dtype == "bool" else "count * 2"
    return "padded" if step.call in ("Compare", "DataCopy") else "count"


def _scalar(expr: Expr, cpp_type: str) -> str:
    if expr.op == "literal":
        assert isinstance(expr.value, int | float)
        return integer_literal(int(expr.value), cpp_type) if expr.is_integer else float32_literal(expr.value)
    return (
        f"tiling_->{expr.value}"
        if expr.op == "parameter"
        else f"static_cast<{cpp_type}>(tiling_->{expr.args[0].value})"
    )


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
