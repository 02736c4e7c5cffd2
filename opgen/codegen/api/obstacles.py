"""Why an operator can have no generated aclnn API."""

from collections.abc import Iterator

from opgen.cann.dtypes import DTYPES
from opgen.cases.refusals import refuses_every_call
from opgen.codegen.api.lints import API_NOT_GENERATED
from opgen.codegen.api.signature import ACLNN_TYPES, is_read_on_host, plain_rows
from opgen.diagnostics import Finding, Position
from opgen.infer.calls import TensorDesc
from opgen.rules.evaluate import UNKNOWN_DIM
from opgen.spec.model import Attr, Operator, Port

Obstacle = tuple[Position, str]


def _cannot_be_resized(op: Operator, port: Port) -> str | None:
    """opbase gives the kernel's shape to the one tensor that the kernel wrote, so that must be the caller's own."""
    if port.kind == "dynamic" or port.in_place:
        return "is dynamic or in place"
    if any(port.format_in(row) != "ND" for row in plain_rows(op)):
        return "has a format other than ND"
    return None if port.max_shape else "has no `max_shape`"


def _port_obstacle(op: Operator, port: Port) -> str | None:
    if port.kind == "virtual":
        return f"`{port.name}` is virtual"
    if port.depends_on_compute and (reason := _cannot_be_resized(op, port)):
        return f"the kernel decides the shape of `{port.name}`, which {reason}"
    if port.in_place and (op.input(port.name).kind == "optional" or is_read_on_host(op, op.input(port.name))):
        return f"the in-place `{port.name}` is optional or value-dependent"
    is_integer = all(DTYPES[port.dtype_in(row)].is_integer for row in op.rows)
    if is_read_on_host(op, port) and (port.kind == "dynamic" or not is_integer):
        return f"`{port.name}` is value-dependent, but is not one tensor of integers"
    flat = (TensorDesc((UNKNOWN_DIM,), port.dtype_in(row), port.format_in(row)) for row in op.rows)
    if is_read_on_host(op, port) and all(refuses_every_call(op, port.name, desc) for desc in flat):
        return f"the value-dependent `{port.name}` would be passed as a list, but the rules refuse it with one dim"
    return None


def _attr_obstacle(attr: Attr) -> str | None:
    is_passable = attr.type in ACLNN_TYPES and attr.type != "tensor"
    return None if is_passable else f"aclnn cannot pass the {attr.type} attr `{attr.name}`"


def obstacles(op: Operator) -> list[Obstacle]:
    found = [(port.position, _port_obstacle(op, port)) for port in op.ports]
    found += [(attr.position, _attr_obstacle(attr)) for attr in op.public_attrs]
    if not plain_rows(op):
        found.append((op.position, "every row has a format whose storage shape the spec does not give"))
    if op.opdef.hccl_groups:
        found.append((op.position, "the operator needs an HCCL context"))
    return [(position, reason) for position, reason in found if reason]


def explain(kind: str, found: list[Obstacle], remedy: str = "") -> Iterator[Finding]:
    for position, reason in found:
        hint = remedy or f"write it by hand, and add `generate: {{except: [{kind}]}}`"
        yield API_NOT_GENERATED.at(position, f"no `{kind}` is written: {reason}", hint)
