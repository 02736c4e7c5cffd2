"""Refuses the calls that generated tiling refuses, and finds the row of the others."""

from collections.abc import Iterator

from opgen.diagnostics import listing
from opgen.infer.calls import CallError, Descs, TensorDesc, labelled, shape_fits, tensors_of
from opgen.infer.rows import rows_with
from opgen.rules import EvaluationError, Rule
from opgen.rules.evaluate import Evaluator
from opgen.rules.limits import INT_MAX
from opgen.spec.model import Operator, Port, SocSpec
from opgen.tiling.plan import TilingPlan, has_fixed_shape

Operand = tuple[Port, str, TensorDesc]
"""One tensor of a call: its port, its name in messages, and itself."""


def operands(ports: tuple[Port, ...], descs: Descs) -> Iterator[Operand]:
    for port in ports:
        if port.name in descs:
            for label, desc in labelled({port.name: descs[port.name]}):
                yield port, label, desc
        elif port.kind == "required":
            raise CallError(f"`{port.name}` is required, but was not given", port.position)


def _overflows(shape: tuple[int, ...]) -> bool:
    """Whether the product of the dims leaves int64 on the way, even if a later dim is 0.

    `gert::Shape::GetShapeSize` counts that as an overflow.
    """
    size = 1
    for dim in shape:
        size *= dim
        if size > INT_MAX:
            return True
    return False


def check_concrete(operand: Operand) -> None:
    port, label, desc = operand
    if not has_fixed_shape(port):
        return
    if not desc.is_concrete:
        raise CallError(f"`{label}` has shape {list(desc.shape)}, but tiling needs every dim", port.position)
    if _overflows(desc.shape):
        raise CallError(f"`{label}` has shape {list(desc.shape)}, whose size overflows int64", port.position)


def check_data(plan: TilingPlan, operand: Operand) -> None:
    port, label, desc = operand
    if not port.is_output and port.name in plan.read_inputs and desc.value is None and desc.size:
        raise CallError(f"tiling reads the data of `{label}`, but it is not a constant", port.position)


def _combination(port: Port, dtype: str, format_name: str) -> str:
    return f"{port.name} {dtype}" + ("" if format_name == "ND" else f" {format_name}")


def find_row(op: Operator, soc: SocSpec, given: list[Operand]) -> int:
    """The place of the first of the SoC's rows that has these dtypes and formats. Raises CallError if none has."""
    for index in rows_with(op, soc, ((port.dtype.name, desc.dtype) for port, _, desc in given)):
        if all(port.format.fits(desc.format, port.format_in(soc.rows[index])) for port, _, desc in given):
            return index
    ports = list({(port.is_output, port.name): port for port, _, _ in given}.values())
    call = ", ".join(dict.fromkeys(_combination(port, desc.dtype, desc.format) for port, _, desc in given))
    rows = (
        ", ".join(_combination(port, port.dtype_in(row), port.format_in(row)) for port in ports) for row in soc.rows
    )
    allowed = listing((f"({row})" for row in dict.fromkeys(rows)), most=6)
    raise CallError(f"{soc.name} has no kernel for ({call}); it has {allowed}", soc.position)


def _check_shapes(port: Port, rule: Rule, given: tuple[TensorDesc, ...], rules: Evaluator) -> None:
    expected = rules.shapes(rule) if port.kind == "dynamic" else [rules.shape(rule)]
    if expected is None:
        raise CallError(f"the number of tensors in `{port.name}` is unknown", port.position)
    if port.kind == "dynamic" and len(given) != len(expected):
        raise CallError(f"`{port.name}` has {len(given)} tensors, but must have {len(expected)}", port.position)
    for desc, shape in zip(given, expected, strict=False):
        if not shape_fits(desc.shape, shape):
            message = f"`{port.name}` has shape {list(desc.shape)}, but must have {list(shape)}"
            raise CallError(message, port.position)


def check_outputs(op: Operator, outputs: Descs, rules: Evaluator) -> None:
    for port in op.outputs:
        given = tensors_of(outputs.get(port.name))
        try:
            if dtype_rule := op.dtype_rule(port):
                for desc, dtype in zip(given, tensors_of(rules.result(dtype_rule)), strict=False):
                    if desc.dtype != dtype:
                        raise CallError(f"`{port.name}` is {desc.dtype}, but must be {dtype}", port.position)
            if port.shape and has_fixed_shape(port):
                _check_shapes(port, port.shape, given, rules)
        except EvaluationError as error:
            raise CallError(f"output `{port.name}`: {error}", port.position) from None
