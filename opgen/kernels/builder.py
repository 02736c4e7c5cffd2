"""Builds typed expressions as the reference runtime would compute them, and spells rarer functions in common ones."""

import math
from collections.abc import Callable, Sequence
from functools import reduce

from opgen.cann.dtypes import DTYPES
from opgen.cann.floats import to_narrow_float
from opgen.kernels.expr import INDEX, Expr, Unsupported, element_of, spelling_of
from opgen.kernels.promotion import COMPUTED, NARROW_FLOATS, bits, inexact, promote, rank
from opgen.rules import EvaluationError
from opgen.rules.dims import Opaque
from opgen.rules.operations import OPERATIONS


class Builder:
    """Makes the expressions of one row, so that equal ones are one object.

    `widest` is the widest float of the target: double, or float32 on a device. There float32 stands in wherever NumPy
    would promote to double, and `lost_double` records that it did.
    """

    def __init__(self, widest: str) -> None:
        self.widest = widest
        self.lost_double = False
        self._made: dict[object, Expr] = {}

    def make(self, op: str, dtype: str, *args: Expr, value: float | str | None = None, weak: bool = False) -> Expr:
        # By its text, because 0.0 equals -0.0 and NaN does not equal itself.
        key = (op, dtype, args, repr(value), weak)
        if key not in self._made:
            self._made[key] = Expr(op, dtype, args, value, weak)
        return self._made[key]

    def number(self, value: float) -> Expr:
        dtype = "bool" if isinstance(value, bool) else "int64" if isinstance(value, int) else self.widest
        return self.make("literal", dtype, value=value, weak=True)

    def cast(self, expr: Expr, dtype: str) -> Expr:
        if expr.dtype == dtype:
            return self.make(expr.op, dtype, *expr.args, value=expr.value)
        if dtype in NARROW_FLOATS:
            return self.make("cast", dtype, self.cast(expr, "float32"))
        if dtype not in COMPUTED:
            raise Unsupported(f"{dtype} can be copied, but not computed")
        if expr.dtype in NARROW_FLOATS:
            if expr.op == "cast" and isinstance(number := expr.args[0].value, float):
                return self.cast(self.make("literal", "float32", value=to_narrow_float(number, expr.dtype)), dtype)
            return self.cast(self.make("cast", "float32", expr), dtype)
        if expr.dtype not in COMPUTED:
            raise Unsupported(f"{expr.dtype} can be copied, but not computed")
        if expr.family == "complex" and DTYPES[dtype].family != "complex":
            raise Unsupported(f"{expr.dtype} would lose its imaginary part as {dtype}")
        if expr.op == "literal" and (literal := _converted(expr.value, dtype)) is not None:
            return self.make("literal", dtype, value=literal)
        if picks_among_literals(expr):
            # `where(c, 1, 0)` is int64, which few vector calls take.
            condition, *branches = expr.args
            return self.make("where", dtype, condition, *(self.cast(branch, dtype) for branch in branches))
        return self.make("cast", dtype, expr)

    def common(self, operands: Sequence[Expr]) -> list[Expr]:
        """The operands in the one dtype that NumPy would compute them in."""
        widened = [self._widened(operand) for operand in operands]
        strong = [operand.dtype for operand in widened if not operand.weak]
        dtype = reduce(promote, strong, "bool")
        for operand in widened:
            if operand.weak and rank(operand.dtype) > rank(dtype):
                dtype = "double" if strong and operand.family == "float" else operand.dtype
        return [self.cast(operand, self._available(dtype)) for operand in widened]

    def selected(self, operands: Sequence[Expr]) -> list[Expr]:
        """Like `common`, for operands that are only passed on, so that equal dtypes keep every bit."""
        if len({operand.dtype for operand in operands}) == 1:
            return [self.cast(operand, operand.dtype) for operand in operands]
        return self.common(operands)

    def apply(self, function: str, *operands: Expr | float) -> Expr:
        args = [operand if isinstance(operand, Expr) else self.number(operand) for operand in operands]
        result = self._spelled_out(function, args) or self._primitive(function, args)
        if all(arg.weak for arg in args):
            return self.make(result.op, result.dtype, *result.args, value=result.value, weak=True)
        return result

    def index(self, op: str, *args: Expr, value: str | None = None) -> Expr:
        return self.make(op, INDEX, *args, value=value)

    def reduce(self, function: str, element: Expr, count: Callable[[], Expr]) -> Expr:
        """NumPy's reduction of that name, along a row of `count` elements."""

        def combined(by: str, each: Expr) -> Expr:
            return self.make("reduce", each.dtype, each, value=by)

        element = self._widened(element)
        if element.family == "complex" and function not in ("sum", "prod", "mean"):
            raise Unsupported(f"`{function}` is not compiled for {element.dtype}")
        if element.dtype == "bool":
            function = {"max": "any", "min": "all"}.get(function, function)
        match function:
            case "sum" | "prod":
                total = {"bool": "int64", "int": "int64", "uint": "uint64"}.get(element.family, element.dtype)
                return combined("add" if function == "sum" else "multiply", self.cast(element, total))
            case "max" | "min":
                return combined(f"{function}imum", element)
            case "all" | "any":
                ones = self.cast(self.cast(element, "bool"), "float32")
                return self.apply("greater", combined("minimum" if function == "all" else "maximum", ones), 0)
            case "mean":
                dtype = element.dtype if element.family in ("float", "complex") else self._available("double")
                return self.apply("divide", combined("add", self.cast(element, dtype)), count())
            case "var" | "std":
                deviation = self.apply("subtract", element, self.reduce("mean", element, count))
                variance = self.reduce("mean", self.apply("square", deviation), count)
                return variance if function == "var" else self.apply("sqrt", variance)
        # `argmax` and `argmin` give the first place at which the extreme, or a NaN, is met.
        is_met = self.apply("equal", element, self.reduce(function.removeprefix("arg"), element, count))
        if element.family == "float":
            is_met = self.apply("logical_or", is_met, self.apply("isnan", element))
        return self.make("reduce", "int64", is_met, value="first")

    def pick(self, element: Expr, index: Expr) -> Expr:
        """The element of a row that stands at `index`."""
        number = self.cast(element, "float32") if element.dtype == "bool" else self._widened(element)
        picked = self.make("reduce", number.dtype, number, index, value="pick")
        return self.cast(picked, "bool") if element.dtype == "bool" else picked

    def _widened(self, expr: Expr) -> Expr:
        return expr if expr.dtype in COMPUTED else self.cast(expr, "float32")

    def _available(self, dtype: str) -> str:
        if dtype != "double" or self.widest == "double":
            return dtype
        self.lost_double = True
        return self.widest

    def _as_floats(self, args: Sequence[Expr]) -> list[Expr]:
        """The tensors are converted first, so that a number beside one need not fit its integer dtype."""

        def as_float(arg: Expr) -> Expr:
            return self.cast(arg, self._available(inexact(arg.dtype)))

        converted = [arg if arg.weak else as_float(self._widened(arg)) for arg in args]
        return [as_float(arg) for arg in self.common(converted)]

    def _spelled_out(self, function: str, args: list[Expr]) -> Expr | None:
        """The function written in terms of simpler ones, or None where a back end computes it directly."""
        apply, first = self.apply, args[0]
        element = element_of(function)
        if element.formula:
            result: Expr = element.formula(apply, *(self._as_floats(args) if element.promotion == "float" else args))
            return result
        match function:
            case "reciprocal" if first.family in ("float", "complex"):
                return apply("divide", 1, first)
            case "clip":
                number, low, high = self.common(args)
                return apply("minimum", apply("maximum", number, low), high)
            case "sign" if first.family in ("float", "int", "uint"):
                return self._sign(self._widened(first))
            case "isnan" | "isinf" | "isfinite":
                return self._classified(function, self._widened(first))
            case "power" if all(arg.op == "literal" and arg.weak and arg.is_integer for arg in args):
                return self.number(_integer_power(*(arg.value for arg in args)))
            case "power" if (exponent := self._widened(args[1])).op == "literal":
                return self._small_power(self.common(args)[0], exponent.value)
        return None

    def _sign(self, number: Expr) -> Expr:
        # What is left is NaN, or a zero, whose sign NumPy drops.
        rest = self.apply("abs", number) if number.family == "float" else number
        if number.family != "uint":
            rest = self.apply("where", self.apply("less", number, 0), -1, rest)
        return self.apply("where", self.apply("greater", number, 0), 1, rest)

    def _classified(self, function: str, number: Expr) -> Expr:
        if number.family == "complex":
            raise Unsupported(f"`{function}` is not compiled for {number.dtype}")
        if number.family != "float":
            return self.make("literal", "bool", value=function == "isfinite")
        if function == "isnan":
            return self.apply("not_equal", number, number)
        comparison = "greater" if function == "isinf" else "less_equal"
        return self.apply(comparison, self.apply("abs", number), DTYPES[number.dtype].extremes[1])

    def _small_power(self, base: Expr, exponent: object) -> Expr | None:
        if exponent in (2, 3):
            square = self.apply("square", base)
            return square if exponent == 2 else self.apply("multiply", square, base)
        if base.family == "float" and exponent in (0.5, -0.5, -1):
            return self.apply("sqrt" if exponent == 0.5 else "rsqrt" if exponent == -0.5 else "reciprocal", base)
        return None

    def _primitive(self, function: str, args: list[Expr]) -> Expr:
        """A function that back ends compute directly, with its operands converted as NumPy would."""
        if function == "where":
            then, otherwise = self.selected(args[1:])
            return self.make(function, then.dtype, self.cast(args[0], "bool"), then, otherwise)
        promotion = element_of(function).promotion
        if promotion == "logic":
            args = [self.cast(arg, "bool") for arg in args]
        elif promotion == "comparison" and all(arg.is_integer for arg in args):
            args = self._compared(args)
        elif promotion == "quotient" and all(arg.family not in ("float", "complex") for arg in args):
            # Not by way of their common dtype, which 256 in `x / 256` does not fit where x is uint8.
            args = [self.cast(arg, self._available("double")) for arg in args]
        else:
            args = self._as_floats(args) if promotion == "float" else self.common(args)
        return self._on_one_dtype(function, args)

    def _compared(self, args: list[Expr]) -> list[Expr]:
        """NumPy compares integers by value, even where one does not fit the other's dtype."""
        common = self.common(args)
        dtype = common[0].dtype
        numbers = [arg.value if arg.op == "literal" else None for arg in args if arg.weak]
        if common[0].is_integer and all(isinstance(each, int) and DTYPES[dtype].holds(each) for each in numbers):
            return common
        if any(arg.dtype == "uint64" for arg in args):
            raise Unsupported("uint64 is compared with a signed integer")
        return [self.cast(arg, "int64") for arg in args]

    def _on_one_dtype(self, function: str, args: list[Expr]) -> Expr:
        first, promotion = args[0], element_of(function).promotion
        spelling = spelling_of(function, first.family)
        if spelling is None:
            raise Unsupported(f"`{function}` is not compiled for {first.dtype}")
        if spelling.form == "unchanged" or (function, first.family) == ("abs", "uint"):
            return first
        if spelling.form == "zero":
            return self.cast(self.number(0), first.dtype)
        if spelling.form == "as":
            return self._on_one_dtype(spelling.text, args)
        if promotion == "part" and first.family == "complex":
            return self.make(function, "float32" if bits(first.dtype) == 64 else "double", first)
        return self.make(function, "bool" if promotion == "comparison" else first.dtype, *args)


def picks_among_literals(expr: Expr) -> bool:
    return expr.op == "where" and all(arg.op == "literal" or picks_among_literals(arg) for arg in expr.args[1:])


def _integer_power(base: object, exponent: object) -> int:
    try:
        power: int = OPERATIONS["power"].apply(Opaque, base, exponent)
    except EvaluationError as error:
        raise Unsupported(str(error)) from None
    return power


def _converted(value: object, dtype: str) -> float | None:
    assert isinstance(value, int | float)
    family = DTYPES[dtype].family
    if family == "bool":
        return bool(value)
    if DTYPES[dtype].is_integer:
        return DTYPES[dtype].wrapped(int(value)) if math.isfinite(value) else None
    return float(value) if family == "float" else None
