"""Chooses the vector calls that compute one function on a SoC, from buffers that already hold its operands.

A bool is a mask from the moment that it is read until it is written.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterator

from opgen.cann.ascendc import WORK_BYTES, Instructions
from opgen.cann.dtypes import DTYPES
from opgen.kernels.expr import Expr, Unsupported
from opgen.kernels.loops import Level
from opgen.kernels.promotion import NARROW_FLOATS, bits
from opgen.kernels.simplify import ANY_ZERO, negated
from opgen.kernels.steps import Buffer, Step, stored_as
from opgen.rules.value_functions import VectorCall

_COMMUTING = ("Add", "Mul", "Max", "Min")
_FROM_FLOAT32 = ("int8", "uint8", "int16", "int32", "int64")
_FLOATS = ("float32", "float16")
_MIRRORED = {"LT": "GT", "GT": "LT", "LE": "GE", "GE": "LE"}


def literal(value: float, dtype: str) -> Expr:
    return Expr("literal", dtype, value=value)


def is_scalar(expr: Expr) -> bool:
    """Whether the scalar unit can pass it to a vector call. That unit converts only int64 and float32."""
    if expr.op == "negative":
        return expr.dtype == "float32" and is_scalar(expr.args[0])
    is_source = expr.op in ("literal", "parameter")
    is_converted = expr.op == "cast" and expr.args[0].op == "parameter" and expr.args[0].is_integer
    is_number = expr.is_integer or expr.dtype == "float32"
    return ((is_source or is_converted) and is_number) or (expr.op, expr.dtype) == ("literal", "float16")


class Calls(ABC):
    """Appends the steps for one function at a time. `vector.Scheduler` decides their order.

    The methods raise Unsupported for a call that the SoC lacks.
    """

    def __init__(self, instructions: Instructions) -> None:
        self._instructions = instructions
        self.steps: list[Step] = []
        self.level: Level = "tile"
        self.constants: dict[Buffer, Expr] = {}
        self._buffer_count = 0

    @abstractmethod
    def value(self, expr: Expr) -> Buffer:
        """The buffer that holds the expression at the current level."""

    @abstractmethod
    def of_rows(self, expr: Expr) -> Buffer | None:
        """For a tile's operand that is the same all along each row, the buffer with the rows' values."""

    @abstractmethod
    def integer_cast(self, source: Buffer, dtype: str) -> Buffer:
        """Converts between two integer dtypes for which the SoC has no Cast."""

    def temporary(self, dtype: str) -> Buffer:
        self._buffer_count += 1
        return Buffer("temporary", str(self._buffer_count), dtype, self.level)

    def add(self, call: str, dtype: str, *operands: Buffer | Expr, mode: str | None = None) -> Buffer:
        """Appends a step without asking whether the SoC has the call, and returns the buffer of its result."""
        self.steps.append(Step(call, result := self.temporary(dtype), operands, mode))
        return result

    def emit(self, call: str, dtype: str, *operands: Buffer | Expr, mode: str | None = None) -> Buffer:
        """Like `add`, but first checks that the SoC has the call for these dtypes, and gives it any work space."""
        decisive = operands[0].dtype if call == "Compare" else dtype
        if call == "Cast":
            if (operands[0].dtype, dtype, mode) not in self._instructions.casts:
                raise Unsupported(f"Ascend C's Cast does not turn {operands[0].dtype} into {dtype} there")
        elif call in ("And", "Or", "Not"):
            call = f"Mask{call}" if dtype == "bool" else call
        elif decisive not in self._instructions.calls[call]:
            raise Unsupported(f"Ascend C's {call} does not take {decisive} there")
        elif call == "Duplicate" and self.level == "rows":
            assert isinstance(operands[0], Expr)
            self.constants[buffer := Buffer("constant", str(len(self.constants)), dtype, "rows")] = operands[0]
            return buffer
        return self.add(call, dtype, *operands, *([self.temporary(call)] if call in WORK_BYTES else []), mode=mode)

    def filled(self, value: float, dtype: str = "float32") -> Buffer:
        return self.emit("Duplicate", dtype, literal(value, dtype))

    def function(self, expr: Expr) -> Buffer:
        if is_scalar(expr):
            return self.emit("Duplicate", expr.dtype, expr)
        if "complex" in (expr.family, *(arg.family for arg in expr.args)) and expr.op != "where":
            return self._on_pairs(expr)
        match expr.op:
            case "literal" if expr.dtype == "bool":
                return self.as_mask(self.filled(float(bool(expr.value))))
            case "cast":
                return self._cast(expr.args[0], expr.dtype)
            case "where":
                return self._where(*expr.args)
            case "logical_xor":
                return self._exclusive(*map(self.value, expr.args))
            case "negative":
                return self._negated(self.value(expr.args[0]))
            case "abs" if expr.is_integer:
                operand = self.value(expr.args[0])
                return self.emit("Max", expr.dtype, operand, self._negated(operand))
        if expr.element.vector is None:
            raise Unsupported(f"opgen has no vector call for `{expr.op}` on {(*expr.args, expr)[0].dtype}")
        return self._called(expr.element.vector, expr)

    def as_mask(self, number: Buffer) -> Buffer:
        return self._compared(self.converted(number, "float32"), literal(0.0, "float32"), "NE")

    def as_number(self, tile: Buffer) -> Buffer:
        if tile.dtype != "bool":
            return tile
        return self.emit("Select", "float32", tile, self.filled(1.0), literal(0.0, "float32"))

    def converted(self, source: Buffer, dtype: str) -> Buffer:
        casts = list(_casts(source.dtype, dtype))
        ends = [source.dtype, *(target for target, _ in casts)]
        if not {(start, *cast) for start, cast in zip(ends, casts, strict=False)} <= self._instructions.casts:
            integers = [each for each in (source.dtype, dtype) if DTYPES[each].is_integer]
            if len(integers) == 2:
                return self.integer_cast(source, dtype)
            if integers and integers[0] not in ("int64", "uint64"):
                return self.converted(self.converted(source, "int64"), dtype)
        for target, mode in casts:
            source = self.emit("Cast", target, source, mode=mode)
        return source

    def _on_pairs(self, expr: Expr) -> Buffer:
        """Adds or subtracts complex numbers as pairs of floats."""
        if expr.op not in ("add", "subtract") or expr.dtype != "complex64":
            raise Unsupported(f"opgen has no vector call for `{expr.op}` on complex numbers")
        call = "PairAdd" if expr.op == "add" else "PairSub"
        return self.add(call, stored_as(expr.dtype), *map(self.value, expr.args))

    def _called(self, call: VectorCall, expr: Expr) -> Buffer:
        if call.name == "Compare" and call.mode:
            return self._comparison(call.mode, *expr.args)
        if call.name == "Cast" and call.mode:
            return self._rounded(self.value(expr.args[0]), call.mode, keeps_sign=expr.value != ANY_ZERO)
        if (
            call.name in ("Max", "Min")
            and bits(expr.dtype) == 8
            and expr.dtype not in self._instructions.calls[call.name]
        ):
            extreme = self.emit(call.name, "float16", *map(self._as_half, expr.args))
            return self.emit("Cast", expr.dtype, extreme, mode="CAST_TRUNC")
        if len(expr.args) == 2:
            result = self._binary(call.name, expr.dtype, *expr.args)
        else:
            result = self.emit(call.name, expr.dtype, self.value(expr.args[0]))
        return self.emit("Muls", expr.dtype, result, literal(call.factor, expr.dtype)) if call.factor else result

    def _as_half(self, byte: Expr) -> Buffer:
        """An 8-bit integer as float16, which holds all of them exactly."""
        if isinstance(byte.value, int) and byte.op == "literal":
            return self.filled(float(byte.value), "float16")
        return self.converted(self.value(byte), "float16")

    def _comparison(self, mode: str, left: Expr, right: Expr) -> Buffer:
        if is_scalar(left):
            left, right, mode = right, left, _MIRRORED.get(mode, mode)
        first = self.as_number(self.value(left))
        takes_scalar = is_scalar(right) and right.dtype == "float32"
        return self._compared(first, right if takes_scalar else self.as_number(self.value(right)), mode)

    def _compared(self, left: Buffer, right: Buffer | Expr, mode: str) -> Buffer:
        if mode == "NE" and left.dtype == "float32":
            # On NPU architecture 2201, NE is false where either side is NaN.
            return self.emit("Not", "bool", self._compared(left, right, "EQ"))
        return self.emit("Compare", "bool", left, right, mode=mode)

    def _rounded(self, operand: Buffer, mode: str, keeps_sign: bool) -> Buffer:
        """Cast turns -0 into +0, so the operand's sign bit is put back."""
        sign = self.emit("And", "float32", operand, self.filled(-0.0)) if keeps_sign else None
        rounded = self.emit("Cast", "float32", operand, mode=mode)
        return self.emit("Or", "float32", rounded, sign) if sign else rounded

    def _negated(self, operand: Buffer) -> Buffer:
        if operand.dtype in _FLOATS:
            return self.emit("Muls", operand.dtype, operand, literal(-1.0, operand.dtype))
        return self.emit("Sub", operand.dtype, self.filled(0, operand.dtype), operand)

    def _binary(self, call: str, dtype: str, left: Expr, right: Expr) -> Buffer:
        if call == "Sub" and dtype in _FLOATS and is_scalar(right):
            call, right = "Add", negated(right)
        if call in _COMMUTING and (is_scalar(left) or (self.of_rows(left) and not is_scalar(right))):
            left, right = right, left
        if call in _COMMUTING and is_scalar(right) and dtype in self._instructions.calls[f"{call}s"]:
            return self.emit(f"{call}s", dtype, self.value(left), right)
        if call in (*_COMMUTING, "Sub", "Div") and dtype == "float32" and (rows := self.of_rows(right)):
            return self.add("WithRows", dtype, self.value(left), rows, mode=call)
        # The operand that takes no work is filled in last, so that it holds its buffer for the shortest time.
        second = self.value(right) if is_scalar(left) else None
        return self.emit(call, dtype, self.value(left), second or self.value(right))

    def _exclusive(self, left: Buffer, right: Buffer) -> Buffer:
        not_both = self.emit("Not", "bool", self.emit("And", "bool", left, right))
        return self.emit("And", "bool", self.emit("Or", "bool", left, right), not_both)

    def _where(self, condition: Expr, then: Expr, otherwise: Expr) -> Buffer:
        mask = self.value(condition)
        numbers = [
            branch.value for branch in (then, otherwise) if branch.op == "literal" and isinstance(branch.value, int)
        ]
        if then.dtype in _FROM_FLOAT32 and len(numbers) == 2 and max(map(abs, numbers)) <= 2**24:
            # Not every SoC selects among integers.
            other = literal(float(numbers[1]), "float32")
            return self.converted(
                self.emit("Select", "float32", mask, self.filled(float(numbers[0])), other), then.dtype
            )
        first = self.value(then)
        if then.dtype in ("bool", *NARROW_FLOATS):
            wide = [self.converted(self.as_number(branch), "float32") for branch in (first, self.value(otherwise))]
            chosen = self.emit("Select", "float32", mask, *wide)
            return self.as_mask(chosen) if then.dtype == "bool" else self.converted(chosen, then.dtype)
        takes_scalar = is_scalar(otherwise) and otherwise.dtype == "float32"
        return self.emit("Select", first.dtype, mask, first, otherwise if takes_scalar else self.value(otherwise))

    def _cast(self, operand: Expr, dtype: str) -> Buffer:
        if dtype == "bool" and operand.op == "parameter" and operand.is_integer:
            return self.as_mask(self.value(Expr("cast", "float32", (operand,))))
        source = self.value(operand)
        return self.as_mask(source) if dtype == "bool" else self.converted(self.as_number(source), dtype)


def _casts(source: str, target: str) -> Iterator[tuple[str, str]]:
    """The Cast calls that lead from one dtype to another, each as its target and its rounding mode.

    Between 8-bit integers and float32, the way is through float16.
    """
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
