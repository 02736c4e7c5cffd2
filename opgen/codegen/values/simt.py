"""Prints what a SIMT thread does for element `i`. Its places are of the type `Place`, and it never divides them."""

from opgen.codegen.rules.layout import Chain, Code, call, statement
from opgen.codegen.values.element import SIMT, ElementPrinter, Printed, Stretch, atom, element_stretches
from opgen.codegen.values.names import INDENT, KernelNames
from opgen.kernels.expr import INDEX, Expr
from opgen.kernels.lower import LoweredValues
from opgen.spec.model import Row

_DIVISIONS = ("floor_divide", "remainder")


def simt_lines(program: LoweredValues, names: KernelNames, depth: int) -> list[str]:
    lines = []
    for stretch in element_stretches(program, names):
        is_whole = " == ".join(_field(f"{name}Size") for name in (stretch.operand, stretch.result))
        code = Chain("?", (is_whole, Chain(":", ("i", _broadcast(program, "i", stretch)))))
        lines += statement(f"{INDENT * depth}const Place {stretch.operand}Place = ", code)
    return lines + names.branches(
        lambda row, at: _SimtPrinter(program, names, row, at).lines(program.results(row)), depth
    )


def _field(name: object) -> str:
    return f"{SIMT.parameters}{name}"


def _broadcast(program: LoweredValues, place: Code, stretch: Stretch) -> Code:
    fields = (f"{stretch.result}Dims", program.derived(stretch.result, "Dividers"), f"{stretch.operand}Dims")
    return call("BroadcastPlace", place, *map(_field, fields))


class _SimtPrinter(ElementPrinter):
    _PLACE = "Place"

    def __init__(self, program: LoweredValues, names: KernelNames, row: Row, depth: int) -> None:
        super().__init__(names, SIMT, row, depth)
        self._program = program

    def _compute(self, expr: Expr) -> Printed:
        if expr.dtype == INDEX and expr.op == "parameter":
            return atom(f"static_cast<Place>({_field(expr.value)})")
        if expr.dtype == INDEX and expr.op in _DIVISIONS:
            place, divisor = self._print(expr.args[0])[0], str(expr.args[1].value)
            divider = _field(self._program.derived(divisor, "Divider"))
            if expr.op == "remainder":
                return atom(call("Remainder", place, _field(divisor), divider))
            return atom(call("Quotient", place, divider))
        return super()._compute(expr)

    def _offset(self, expr: Expr) -> Code:
        place, stretch = expr.args[0], Stretch.of(expr)
        if place.is_output_place:
            return f"{stretch.operand}Place"
        return _broadcast(self._program, self._print(place)[0], stretch)
