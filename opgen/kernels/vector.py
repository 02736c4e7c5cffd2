"""Schedules one row's same-shape value as Ascend C vector calls on the buffers of one tile.

A bool is a mask, with one bit an element, from the moment that it is read until it is written.
"""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from opgen.cann.ascendc import BYTE_FLOATS, WORK_BYTES, Instructions
from opgen.kernels.expr import Expr, Unsupported, walk
from opgen.kernels.lower import Results
from opgen.kernels.promotion import NARROW_FLOATS, bits
from opgen.rules.value_functions import VectorCall
from opgen.spec.model import Port

_WITH_SCALAR = ("Add", "Mul", "Max", "Min")
_FROM_FLOAT32 = ("int8", "uint8", "int16", "int32", "int64")
_OBSTACLES = {
    "offset": "it broadcasts an input (unless a check such as `a.shape == b.shape` rules that out)",
    "guarded": "it uses `take`",
    "choice": "it has a conditional",
}


class Buffer(NamedTuple):
    """`dtype` is bool for a mask. `name` is the port's, or a temporary's number."""

    role: Literal["input", "output", "temporary"]
    name: str
    dtype: str

    @property
    def is_work_space(self) -> bool:
        """The temporary space of a high-level call, which has the call's name as its dtype."""
        return self.dtype in WORK_BYTES

    @property
    def bytes_per_element(self) -> int:
        return WORK_BYTES.get(self.dtype) or bits(self.dtype) // 8


class Step(NamedTuple):
    call: str
    result: Buffer
    operands: tuple[Buffer | Expr, ...]
    """An expression is a scalar."""
    mode: str | None = None

    @property
    def is_on_bits(self) -> bool:
        """Whether it combines the bits of masks or floats, which it sees as uint16."""
        return self.call in ("And", "Or", "Not") and self.result.dtype in ("bool", "float32")

    @property
    def dtype(self) -> str:
        """The dtype that the call is instantiated with."""
        decisive = self.operands[0] if self.call in ("Compare", "Cast") else self.result
        return "uint16" if self.is_on_bits else decisive.dtype


class Schedule(NamedTuple):
    steps: tuple[Step, ...]
    temporaries: tuple[Buffer, ...]

    @property
    def scratch_bytes(self) -> int:
        """Per element of the tile."""
        return sum(buffer.bytes_per_element for buffer in self.temporaries)

    def check(self, instructions: Instructions) -> None:
        for step in self.steps:
            if step.call == "Cast":
                if (step.dtype, step.result.dtype, step.mode) not in instructions.casts:
                    raise Unsupported(f"Ascend C's Cast does not turn {step.dtype} into {step.result.dtype} there")
            elif step.dtype not in instructions.calls[step.call]:
                raise Unsupported(f"Ascend C's {step.call} does not take {step.dtype} there")


def stored_as(dtype: str) -> str:
    """The dtype of a port's tile. Not every SoC can move these under their own names."""
    return "uint8" if dtype in ("bool", *BYTE_FLOATS) else dtype


def schedule(results: Results, outputs: Sequence[Port]) -> Schedule:
    for expr in walk(results):
        if expr.op in _OBSTACLES:
            raise Unsupported(_OBSTACLES[expr.op])
    scheduler = _Scheduler()
    for result, port in zip(results, outputs, strict=True):
        scheduler.store(result, Buffer("output", port.name, stored_as(result.dtype)))
    return _share_temporaries(scheduler.steps)


def _literal(value: float, dtype: str) -> Expr:
    return Expr("literal", dtype, value=value)


def _is_scalar(expr: Expr) -> bool:
    """Whether the scalar unit can pass it to a vector call. That unit converts only int64 and float32."""
    is_source = expr.op in ("literal", "parameter")
    is_converted = expr.op == "cast" and expr.args[0].op == "parameter" and expr.args[0].is_integer
    return (is_source or is_converted) and (expr.is_integer or expr.dtype == "float32")


class _Scheduler:
    def __init__(self) -> None:
        self.steps: list[Step] = []
        self._buffers: dict[Expr, Buffer] = {}

    def store(self, expr: Expr, output: Buffer) -> None:
        if expr.dtype == "bool" and expr.op != "load":
            source = self._converted(self._as_number(self._tile(expr)), "uint8")
        else:
            source = self._input(expr) if expr.op == "load" else self._tile(expr)
        if source.role == "temporary" and self.steps[-1].result == source:
            self.steps[-1] = self.steps[-1]._replace(result=output)
            self._buffers = {known: output if held == source else held for known, held in self._buffers.items()}
        else:
            self.steps.append(Step("DataCopy", output, (source,)))

    def _emit(self, call: str, dtype: str, *operands: Buffer | Expr, mode: str | None = None) -> Buffer:
        result = Buffer("temporary", str(len(self.steps)), dtype)
        if call in WORK_BYTES:
            operands = (*operands, Buffer("temporary", f"{result.name}w", call))
        self.steps.append(Step(call, result, operands, mode))
        return result

    def _filled(self, value: float, dtype: str) -> Buffer:
        return self._emit("Duplicate", dtype, _literal(value, dtype))

    def _tile(self, expr: Expr) -> Buffer:
        if expr not in self._buffers:
            self._buffers[expr] = self._computed(expr)
        return self._buffers[expr]

    @staticmethod
    def _input(load: Expr) -> Buffer:
        return Buffer("input", str(load.value), stored_as(load.dtype))

    def _computed(self, expr: Expr) -> Buffer:
        if _is_scalar(expr):
            return self._emit("Duplicate", expr.dtype, expr)
        match expr.op:
            case "load":
                return self._as_mask(self._input(expr)) if expr.dtype == "bool" else self._input(expr)
            case "literal" if expr.dtype == "bool":
                return self._as_mask(self._filled(float(bool(expr.value)), "float32"))
            case "cast":
                return self._cast(expr.args[0], expr.dtype)
            case "where":
                return self._where(*expr.args)
            case "logical_xor":
                return self._exclusive(*map(self._tile, expr.args))
            case "negative" if expr.family != "complex":
                return self._negated(self._tile(expr.args[0]))
            case "abs" if expr.is_integer:
                operand = self._tile(expr.args[0])
                return self._emit("Max", expr.dtype, operand, self._negated(operand))
        if expr.element.vector is None or (len(expr.args) == 1 and expr.args[0].family == "complex"):
            raise Unsupported(f"opgen has no vector call for `{expr.op}` on {(*expr.args, expr)[0].dtype}")
        return self._called(expr.element.vector, expr)

    def _called(self, call: VectorCall, expr: Expr) -> Buffer:
        if call.name == "Compare" and call.mode:
            left, right = (self._as_number(self._tile(arg)) for arg in expr.args)
            return self._compared(left, right, call.mode)
        if call.name == "Cast" and call.mode:
            return self._rounded(self._tile(expr.args[0]), call.mode)
        if len(expr.args) == 2:
            result = self._binary(call.name, expr.dtype, *expr.args)
        else:
            result = self._emit(call.name, expr.dtype, self._tile(expr.args[0]))
        return self._emit("Muls", expr.dtype, result, _literal(call.factor, expr.dtype)) if call.factor else result

    def _compared(self, left: Buffer, right: Buffer, mode: str) -> Buffer:
        if mode == "NE" and left.dtype == "float32":
            # On NPU architecture 2201, NE is false where either side is NaN.
            return self._emit("Not", "bool", self._compared(left, right, "EQ"))
        return self._emit("Compare", "bool", left, right, mode=mode)

    def _rounded(self, operand: Buffer, mode: str) -> Buffer:
        """Cast turns -0 into +0, so the operand's sign bit is put back."""
        sign = self._emit("And", "float32", operand, self._filled(-0.0, "float32"))
        return self._emit("Or", "float32", self._emit("Cast", "float32", operand, mode=mode), sign)

    def _negated(self, operand: Buffer) -> Buffer:
        if operand.dtype == "float32":
            return self._emit("Muls", operand.dtype, operand, _literal(-1.0, operand.dtype))
        return self._emit("Sub", operand.dtype, self._filled(0, operand.dtype), operand)

    def _binary(self, call: str, dtype: str, left: Expr, right: Expr) -> Buffer:
        if call == "Sub" and right.op == "literal" and dtype == "float32":
            assert isinstance(right.value, float)
            call, right = "Add", _literal(-right.value, dtype)
        if call in _WITH_SCALAR and _is_scalar(left):
            left, right = right, left
        if call in _WITH_SCALAR and _is_scalar(right):
            return self._emit(f"{call}s", dtype, self._tile(left), right)
        return self._emit(call, dtype, self._tile(left), self._tile(right))

    def _exclusive(self, left: Buffer, right: Buffer) -> Buffer:
        not_both = self._emit("Not", "bool", self._emit("And", "bool", left, right))
        return self._emit("And", "bool", self._emit("Or", "bool", left, right), not_both)

    def _where(self, condition: Expr, then: Expr, otherwise: Expr) -> Buffer:
        mask = self._tile(condition)
        numbers = [branch.value for branch in (then, otherwise) if isinstance(branch.value, int)]
        if then.dtype in _FROM_FLOAT32 and len(numbers) == 2 and max(map(abs, numbers)) <= 2**24:
            # Not every SoC selects among integers.
            filled = [self._filled(float(number), "float32") for number in numbers]
            return self._converted(self._emit("Select", "float32", mask, *filled), then.dtype)
        branches = [self._tile(then), self._tile(otherwise)]
        if then.dtype in ("bool", *NARROW_FLOATS):
            wide = [self._converted(self._as_number(branch), "float32") for branch in branches]
            chosen = self._emit("Select", "float32", mask, *wide)
            return self._as_mask(chosen) if then.dtype == "bool" else self._converted(chosen, then.dtype)
        return self._emit("Select", branches[0].dtype, mask, *branches)

    def _cast(self, operand: Expr, dtype: str) -> Buffer:
        source = self._tile(operand)
        return self._as_mask(source) if dtype == "bool" else self._converted(self._as_number(source), dtype)

    def _as_mask(self, number: Buffer) -> Buffer:
        wide = self._converted(number, "float32")
        return self._compared(wide, self._filled(0.0, "float32"), "NE")

    def _as_number(self, tile: Buffer) -> Buffer:
        if tile.dtype != "bool":
            return tile
        return self._emit("Select", "float32", tile, self._filled(1.0, "float32"), self._filled(0.0, "float32"))

    def _converted(self, source: Buffer, dtype: str) -> Buffer:
        for target, mode in _casts(source.dtype, dtype):
            source = self._emit("Cast", target, source, mode=mode)
        return source


def _casts(source: str, target: str) -> Iterator[tuple[str, str]]:
    """Each dtype on the way, and its rounding. Between 8-bit integers and float32, the way is through float16."""
    if source == target:
        return
    if source == "float32":
        mode = "CAST_RINT" if target in NARROW_FLOATS else "CAST_TRUNC"
        if bits(target) == 8:
            yield "float16", mode
        yield target, mode
    elif target == "float32":
        if bits(source) == 8:
            yield "float16", "CAST_NONE"
        yield target, "CAST_RINT" if bits(source) > 16 else "CAST_NONE"
    else:
        yield target, "CAST_NONE"


def _share_temporaries(steps: Sequence[Step]) -> Schedule:
    """Gives each result a buffer whose last reader has run. Simple calls may write over their own operand."""
    last_read = {operand: number for number, step in enumerate(steps) for operand in step.operands}
    slots: list[Buffer] = []
    held: dict[Buffer, Buffer] = {}

    def placed(buffer: Buffer) -> Buffer:
        if buffer.role == "temporary" and buffer not in held:
            free = (slot for slot in slots if slot.dtype == buffer.dtype and slot not in held.values())
            held[buffer] = next(free, Buffer("temporary", str(len(slots)), buffer.dtype))
            if held[buffer] not in slots:
                slots.append(held[buffer])
        return held.get(buffer, buffer)

    def release(number: int) -> None:
        for buffer in [buffer for buffer in held if last_read.get(buffer) == number]:
            del held[buffer]

    shared = []
    for number, step in enumerate(steps):
        operands = tuple(placed(operand) if isinstance(operand, Buffer) else operand for operand in step.operands)
        if step.call not in (*WORK_BYTES, "Cast"):
            release(number)
        shared.append(step._replace(result=placed(step.result), operands=operands))
        release(number)
    return Schedule(tuple(shared), tuple(slots))
