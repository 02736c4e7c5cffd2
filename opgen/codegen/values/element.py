"""Prints the statements that compute and store element `i` of the outputs, for the host's CPU or a SIMT thread."""

from collections import ChainMap, Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from opgen.codegen.cpp import bool_literal, unique
from opgen.codegen.rules.layout import Brackets, Chain, Code, call, statement
from opgen.codegen.values.names import INDENT, KernelNames, float32_literal, integer_literal
from opgen.kernels.expr import INDEX, Expr, use_counts, walk
from opgen.kernels.lower import LoweredValues
from opgen.kernels.promotion import NARROW_FLOATS
from opgen.spec.model import Row

_CONDITIONAL, _LOGIC, _COMPARISON, _SUM, _PRODUCT, _UNARY, _ATOM = range(7)
_PRECEDENCES = {
    **dict.fromkeys(("&&", "||"), _LOGIC),
    **dict.fromkeys(("==", "!=", "<", "<=", ">", ">="), _COMPARISON),
    **dict.fromkeys("+-", _SUM),
    **dict.fromkeys("*/%", _PRODUCT),
}
_ON_INDICES = {"add": "+", "multiply": "*", "floor_divide": "/", "remainder": "%"}
_MOVES = ("where", "choice", "guarded")

Printed = tuple[Code, int]
"""An expression in C++, with the precedence of its outermost operator."""


def atom(code: Code) -> Printed:
    return code, _ATOM


class Stretch(NamedTuple):
    """The names of two shape parameters, of which the second is broadcast to the first."""

    result: str
    operand: str

    @staticmethod
    def of(offset: Expr) -> "Stretch":
        _, dims, strides = offset.args
        return Stretch(str(dims.value), str(strides.args[0].value))


class Dialect(NamedTuple):
    is_simt: bool
    data_suffix: str
    """What the name of the pointer to a port's elements ends in."""
    parameters: str
    """What comes before a parameter's name."""

    def math(self, name: str) -> str:
        return f"{name}f" if self.is_simt else f"std::{name}"


HOST = Dialect(is_simt=False, data_suffix="Data", parameters="parameters.")
SIMT = Dialect(is_simt=True, data_suffix="Gm", parameters="tiling->")


def element_lines(program: LoweredValues, names: KernelNames, dialect: Dialect, depth: int) -> list[str]:
    return names.branches(lambda row, at: ElementPrinter(names, dialect, row, at).lines(program.results(row)), depth)


def element_stretches(program: LoweredValues, names: KernelNames) -> list[Stretch]:
    """How operands are broadcast to the outputs' own shape."""
    exprs = walk(result for row in names.rows for result in program.results(row))
    return list(
        dict.fromkeys(Stretch.of(expr) for expr in exprs if expr.op == "offset" and expr.args[0].is_output_place)
    )


def needs_arithmetic(expr: Expr) -> bool:
    """Whether SIMT computes it with a function of the support header `simt_arithmetic`."""
    if expr.spelling is None:
        return _is_truncation(expr)
    return expr.spelling.form == "call" or expr.args[0].family == "complex"


def _is_truncation(expr: Expr) -> bool:
    return expr.op == "cast" and expr.is_integer and expr.args[0].family == "float"


def _operand(printed: Printed, least: int) -> Code:
    code, precedence = printed
    return code if precedence >= least else Brackets("(", (code,), ")")


def _prefixed(operator: str, printed: Printed) -> Printed:
    return Brackets(operator, (_operand(printed, _ATOM),), ""), _UNARY


def _infix(symbol: str, left: Printed, right: Printed, on_bools: bool = False) -> Printed:
    precedence = _PRECEDENCES[symbol]
    # Compilers warn of `a && b || c`, `a < b == c` and `!a == b`.
    least = {_LOGIC: _COMPARISON, _COMPARISON: _ATOM if on_bools else _SUM}.get(precedence, precedence)
    return Chain(symbol, (_operand(left, least), _operand(right, precedence + 1))), precedence


class ElementPrinter:
    _PLACE = "int64_t"

    def __init__(self, names: KernelNames, dialect: Dialect, row: Row, depth: int) -> None:
        self._names, self._dialect, self._row, self._depth = names, dialect, row, depth
        self._lines: list[str] = []
        self._locals: ChainMap[object, str] = ChainMap()
        self._taken: set[str] = set()
        self._uses: Counter[Expr] = Counter()

    def lines(self, results: Sequence[Expr]) -> list[str]:
        self._uses.update(use_counts(results))
        pairs = list(zip(results, self._names.outputs, strict=True))
        values = [self._stored(result, output.type)[0] for result, output in pairs]
        if len(values) > 1:
            # An output may share its memory with an input that another output still reads.
            values = [self._declare(f"{pair[1].stem}Result", value) for pair, value in zip(pairs, values, strict=True)]
        for output, value in zip(self._names.outputs, values, strict=True):
            self._add(f"{output.stem}{self._dialect.data_suffix}[i] = ", value)
        return self._lines

    def _add(self, start: str, code: Code = "", end: str = ";") -> None:
        self._lines += statement(INDENT * self._depth + start, code, end)

    def _declare(self, name: str, code: Code, cpp_type: str = "const auto") -> str:
        local = unique(name, self._taken)
        self._add(f"{cpp_type} {local} = ", code)
        return local

    @contextmanager
    def _block(self) -> Iterator[None]:
        self._depth, self._locals = self._depth + 1, self._locals.new_child()
        yield
        self._depth, self._locals = self._depth - 1, self._locals.parents

    def _type(self, expr: Expr) -> str:
        """An element that is only passed on keeps the type of its port."""
        if expr.op == "load":
            return self._names.input(expr.value).type
        if expr.op in _MOVES and len(types := {self._type(arg) for arg in expr.args[1:]}) == 1:
            return types.pop()
        return self._names.computed(expr.dtype, self._row)

    def _stored(self, expr: Expr, cpp_type: str) -> Printed:
        if expr.op == "cast" and expr.dtype in NARROW_FLOATS:
            return call(f"Narrow<{cpp_type}>", self._number(expr.args[0])[0]), _ATOM
        if expr.dtype == "float32" and self._names.may_be_narrow(cpp_type) and self._type(expr) != cpp_type:
            return call(f"Narrow<{cpp_type}>", self._number(expr)[0]), _ATOM
        return self._print(expr)

    def _number(self, expr: Expr) -> Printed:
        """An expression as an operand of arithmetic.

        A float32 is passed through `Widen` too if other rows have a narrow float there, so that they can share lines.
        """
        if expr.dtype == "float32" and self._names.may_be_narrow(self._type(expr)):
            return self._shared(expr, widened=True)
        return self._print(expr)

    def _print(self, expr: Expr) -> Printed:
        return self._shared(expr, widened=False)

    def _shared(self, expr: Expr, widened: bool) -> Printed:
        if (expr, widened) in self._locals:
            return self._locals[expr, widened], _ATOM
        printed = (call("Widen", self._compute(expr)[0]), _ATOM) if widened else self._compute(expr)
        if self._uses[expr] < 2 or isinstance(printed[0], str):
            return printed
        self._locals[expr, widened] = self._declare(self._name_of(expr), printed[0])
        return self._locals[expr, widened], _ATOM

    def _name_of(self, expr: Expr) -> str:
        load = expr.args[0] if expr.op == "cast" else expr
        common = "place" if expr.dtype == INDEX else "shared"
        return f"{self._names.input(load.value).stem}Value" if load.op == "load" else common

    def _field(self, name: object) -> str:
        return f"{self._dialect.parameters}{name}"

    def _compute(self, expr: Expr) -> Printed:
        match expr.op:
            case "range":
                return str(expr.value), _ATOM
            case "parameter":
                return self._field(expr.value), _ATOM
            case "literal":
                return self._literal(expr)
            case "load":
                pointer = self._names.input(expr.value).stem + self._dialect.data_suffix
                return Brackets(f"{pointer}[", (self._print(expr.args[0])[0],), "]"), _ATOM
            case "offset":
                return self._offset(expr), _ATOM
            case "position":
                return self._position(expr), _ATOM
            case "guarded":
                return self._guarded(expr)
            case _ if expr.dtype == INDEX:
                return _infix(_ON_INDICES[expr.op], self._print(expr.args[0]), self._print(expr.args[1]))
            case "choice":
                return self._choice(expr)
            case "cast":
                return self._cast(expr.args[0], expr)
            case "where":
                condition = _operand(self._print(expr.args[0]), _COMPARISON)
                then, otherwise = (_operand(self._moved(arg, expr), _LOGIC) for arg in expr.args[1:])
                return Chain("?", (condition, Chain(":", (then, otherwise)))), _CONDITIONAL
        return self._function(expr, [self._number(arg) for arg in expr.args])

    def _moved(self, branch: Expr, whole: Expr) -> Printed:
        return self._print(branch) if self._type(branch) == self._type(whole) else self._number(branch)

    def _literal(self, expr: Expr) -> Printed:
        assert isinstance(expr.value, int | float)
        if expr.dtype == "bool":
            return bool_literal(bool(expr.value)), _ATOM
        if expr.is_integer:
            return integer_literal(int(expr.value), self._type(expr)), _ATOM
        is_double = expr.dtype == "double" and abs(expr.value) < float("inf")
        text = repr(float(expr.value)) if is_double else float32_literal(expr.value)
        if expr.dtype == "double" and not is_double:
            return f"static_cast<double>({text})", _ATOM
        return text, _UNARY if text.startswith("-") else _ATOM

    def _offset(self, expr: Expr) -> Code:
        place, stretch = expr.args[0], Stretch.of(expr)
        if place.is_output_place:
            return f"{stretch.operand}Run.At(i)"
        return call("BroadcastPlace", self._print(place)[0], *(self._field(f"{name}Dims") for name in stretch))

    def _position(self, expr: Expr) -> str:
        if expr not in self._locals:
            code = call("Position", *(self._print(arg)[0] for arg in expr.args))
            self._locals[expr] = self._declare("position", code, f"const {self._PLACE}")
        return self._locals[expr]

    def _guarded(self, expr: Expr) -> Printed:
        position = self._position(expr.args[0])
        if not self._dialect.is_simt:
            self._add(f"if ({position} < 0) {{", end="")
            self._add(f"{INDENT}return false")
            self._add("}", end="")
            return self._print(expr.args[1])
        taken = self._declare("taken", "{}", self._type(expr))
        self._add(f"if ({position} >= 0) {{", end="")
        with self._block():
            self._add(f"{taken} = ", self._print(expr.args[1])[0])
        self._add("}", end="")
        self._locals[expr, False] = taken
        return taken, _ATOM

    def _choice(self, expr: Expr) -> Printed:
        condition = self._print(expr.args[0])[0]
        chosen = self._declare("chosen", "{}", self._type(expr))
        self._add("if (", condition, ") {")
        for branch, closing in zip(expr.args[1:], ("} else {", "}"), strict=True):
            with self._block():
                self._add(f"{chosen} = ", self._moved(branch, expr)[0])
            self._add(closing, end="")
        self._locals[expr, False] = chosen
        return chosen, _ATOM

    def _cast(self, operand: Expr, expr: Expr) -> Printed:
        if operand.dtype in NARROW_FLOATS:
            return call("Widen", self._print(operand)[0]), _ATOM
        value, cpp_type = self._number(operand), self._type(expr)
        if expr.dtype == "bool":
            return Chain("!=", (_operand(value, _SUM), "0")), _COMPARISON
        if expr.family == "complex" and self._dialect.is_simt:
            return call("make_float2", call("static_cast<float>", value[0]), "0.0f"), _ATOM
        if expr.dtype in NARROW_FLOATS:
            return call(f"Narrow<{cpp_type}>", value[0]), _ATOM
        function = "Truncate" if _is_truncation(expr) else "static_cast"
        return call(f"{function}<{cpp_type}>", value[0]), _ATOM

    def _function(self, expr: Expr, args: list[Printed]) -> Printed:
        assert expr.spelling is not None, "the builder refuses a function that has none"
        (form, text), first = expr.spelling, expr.args[0]
        if first.family == "complex" and self._dialect.is_simt:
            form, text = "call", str(expr.element.float2)
        if form == "operator":
            return _infix(text, args[0], args[1], first.dtype == "bool") if args[1:] else _prefixed(text, args[0])
        if form == "bits":
            bits = (
                Chain(text, tuple(_operand(arg, _UNARY) for arg in args)) if args[1:] else _prefixed(text, args[0])[0]
            )
            return call(f"static_cast<{self._type(expr)}>", bits), _ATOM
        return call(self._dialect.math(text) if form == "math" else text, *(code for code, _ in args)), _ATOM
