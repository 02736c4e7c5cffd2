"""What the compiled prototype and def must declare, in the lines that the stand-in prints for them."""

from collections.abc import Iterator
from difflib import ndiff

from opgen.cann.attrs import ATTR_TYPES
from opgen.cann.dtypes import DTYPES
from opgen.native.messages import shortened
from opgen.spec.model import Attr, Operator, Port, Variable


def _attr(attr: Attr, type_name: str) -> str:
    return f"attr {attr.name} {'required' if attr.required else 'optional'} {type_name}"


def _dtypes(variable: Variable) -> str:
    return " ".join(DTYPES[name].enum for name in variable.values)


def _proto_kind(port: Port) -> str:
    """The port's kind as REG_OP states it. REG_OP has no virtual ports and no optional outputs."""
    if not port.may_be_absent:
        return port.kind
    return "required" if port.is_output else "optional"


def _proto_lines(op: Operator) -> Iterator[str]:
    symbols = {*op.proto.symbols, *op.proto.promote}
    for port in op.ports:
        dtypes = port.dtype.name if port.dtype.name in symbols else _dtypes(port.dtype)
        yield f"{port.side} {port.name} {_proto_kind(port)} {dtypes}"
    yield from (_attr(attr, ATTR_TYPES[attr.type].proto) for attr in op.public_attrs)
    variables = {variable.name: variable for variable in op.variables}
    yield from (
        f"symbol {name} {_dtypes(variables[name])}" for name in op.proto.symbols if name not in op.proto.promote
    )


def _def_lines(op: Operator) -> Iterator[str]:
    yield from (_attr(attr, name) for attr in op.public_attrs if (name := ATTR_TYPES[attr.type].opdef))
    for soc in op.socs:
        for port in soc.ports:
            rows = (f"{DTYPES[port.dtype_in(row)].enum}/{port.format_in(row)}" for row in soc.rows)
            yield f"{soc.name} {port.side} {port.name} {port.kind} {' '.join(rows)}"


def disagreement(op: Operator, kind: str, printed: str) -> str:
    """How the `proto` or the `def` differs from the spec. Empty where it does not."""
    expected = [f"op {op.op}", *(_proto_lines(op) if kind == "proto" else _def_lines(op))]
    declared = [line.removeprefix(f"{kind} ") for line in printed.splitlines() if line.startswith(f"{kind} ")]
    # Order counts among the inputs, the outputs, the attrs and one SoC's ports, but not between them.
    expected, declared = (sorted(lines, key=lambda line: line.partition(" ")[0]) for lines in (expected, declared))
    labels = {"-": "the spec has", "+": f"the {kind} has"}
    lines = [f"{labels[line[0]]}: {line[2:]}" for line in ndiff(expected, declared) if line[0] in labels]
    return shortened(lines)
