"""Prints the steps of a vector kernel. `tile` and `rows` are the support library's `Lanes` for each level."""

from collections.abc import Callable, Iterator

from opgen.codegen.comments import WIDTH, cpp_comment_lines
from opgen.codegen.rules.layout import Chain, Code, call, statement
from opgen.codegen.values.names import INDENT, KernelNames, float32_literal, integer_literal
from opgen.kernels.expr import Expr
from opgen.kernels.steps import Buffer, Step
from opgen.spec.model import Row

_MODES = {"Cast": "RoundMode", "Compare": "CMPMODE"}


class StepPrinter:
    """`name_of` names the inputs, outputs and totals."""

    def __init__(self, names: KernelNames, row: Row, name_of: Callable[[Buffer], str]) -> None:
        self._names, self._row, self._name_of = names, row, name_of

    def name(self, buffer: Buffer) -> str:
        if buffer.role not in ("temporary", "kept", "constant"):
            return self._name_of(buffer)
        plain = buffer.role if buffer.role != "temporary" else "row" if buffer.level == "rows" else "tmp"
        is_special = buffer.role == "temporary" and (buffer.dtype == "bool" or buffer.is_work_space)
        return (("mask" if buffer.dtype == "bool" else "work") if is_special else plain) + buffer.name

    def type(self, buffer: Buffer) -> str:
        return (
            "uint8_t"
            if buffer.dtype == "bool" or buffer.is_work_space
            else self._names.computed(buffer.dtype, self._row)
        )

    def scalar(self, expr: Expr) -> str:
        cpp_type = self._names.computed(expr.dtype, self._row)
        if expr.op == "negative":
            return (
                f"-({self.scalar(expr.args[0])})" if expr.args[0].op != "parameter" else f"-{self.scalar(expr.args[0])}"
            )
        if expr.op != "literal":
            return (
                f"tiling.{expr.value}"
                if expr.op == "parameter"
                else f"static_cast<{cpp_type}>(tiling.{expr.args[0].value})"
            )
        assert isinstance(expr.value, int | float)
        if expr.is_integer:
            return integer_literal(int(expr.value), cpp_type)
        return float32_literal(expr.value) if expr.dtype == "float32" else f"{cpp_type}({float32_literal(expr.value)})"

    def lines(self, steps: tuple[Step, ...], depth: int) -> Iterator[str]:
        for step in steps:
            depth -= step.call in ("Else", "End")
            margin = INDENT * depth
            if (opening := self._opening(step)) is not None:
                yield from statement(margin + opening[0], opening[1], opening[2])
                depth += 1
            elif step.call == "End":
                yield margin + "}"
            elif step.call == "Scalar":
                yield from _labelled(self._scalar_loop(step, margin), step.let, margin)
            else:
                yield from _labelled(statement(margin, self._call(step)), step.let, margin)

    def _opening(self, step: Step) -> tuple[str, Code, str] | None:
        match step.call, step.operands:
            case "Pass", _:
                return "while (", "loop.NextTile()", ") {"
            case "If" | "Unless", (Expr() as condition,):
                return "if (", f"tiling.{condition.args[0].value} {'!=' if step.call == 'If' else '=='} 0", ") {"
            case "Else", _:
                return "} else {", "", ""
            case "IfNew", _:
                return "if (", Chain("||", tuple(f"{self.name(each)}.IsNew()" for each in step.buffers)), ") {"
            case "Again", _:
                return "if (", "!loop.HoldsRows()", ") {"
        return None

    def _call(self, step: Step) -> Code:
        operands = [self.name(each) if isinstance(each, Buffer) else self.scalar(each) for each in step.operands]
        if step.result is None:
            return call(step.call, *(["loop"] if step.call != "Store" else []), *operands)
        result = self.name(step.result)
        if step.call in ("Take", "Finish"):
            return call(f"{result}.{step.call}", *operands)
        if "Rows" in step.call:
            return call(step.call + (f"<op::{step.mode}>" if step.mode else ""), "loop", result, *operands)
        mode = [f"{_MODES[step.call]}::{step.mode}"] if step.mode else []
        return call(f"{step.result.level}.{step.call}", result, *operands, *mode)

    def _scalar_loop(self, step: Step, margin: str) -> list[str]:
        assert step.result
        assert step.expr
        operands = [
            f"lane.Get{'Bit' * (each.dtype == 'bool')}({self.name(each)})"
            if isinstance(each, Buffer)
            else self.scalar(each)
            for each in step.operands
        ]
        setter = f"lane.Set{'Bit' * (step.result.dtype == 'bool')}"
        return [
            f"{margin}for (EachLane lane({step.result.level}); lane.Next();) {{",
            *statement(margin + INDENT, call(setter, self.name(step.result), _on_one_lane(step.expr, operands))),
            margin + "}",
        ]


def _on_one_lane(expr: Expr, operands: list[str]) -> Code:
    """A function of integers or bools, as the scalar unit computes it. Storing the result converts it."""
    if expr.op == "cast":
        return Chain("!=", (operands[0], "0")) if expr.dtype == "bool" else operands[0]
    if expr.op == "where":
        return Chain("?", (operands[0], Chain(":", tuple(operands[1:]))))
    assert expr.spelling, "the builder refuses a function that has none"
    form, text = expr.spelling
    if form == "call":
        return call(text, *operands)
    return Chain(text, tuple(operands)) if operands[1:] else text + operands[0]


def _labelled(lines: list[str], let: str, margin: str) -> list[str]:
    """The lines, with a comment that names the let which they compute."""
    if not let:
        return lines
    if len(lines[0]) + len(" // ") + 2 * len(let) <= WIDTH:
        return [f"{lines[0]} // {cpp_comment_lines(let, WIDTH)[0]}", *lines[1:]]
    return [*(f"{margin}// {line}" for line in cpp_comment_lines(let, WIDTH - len(margin) - 3)), *lines]
