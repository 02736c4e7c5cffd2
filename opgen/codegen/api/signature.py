"""The parameters of an operator's aclnn function, in `op_build`'s order: inputs, attrs, outputs.

Host code cannot read a device tensor, so an input whose data it needs is passed as a list of integers. An in-place
output is its input.
"""

from collections.abc import Iterator
from dataclasses import dataclass

from opgen.cann.dtypes import DTYPES
from opgen.codegen.api.lints import API_NOT_GENERATED
from opgen.codegen.rules.body import unique_name
from opgen.diagnostics import Finding, Position
from opgen.spec.model import Attr, Operator, Port

ACLNN_TYPES = {
    "tensor": "const aclTensor*",
    "tensors": "const aclTensorList*",
    "integers": "const aclIntArray*",
    "int": "int64_t",
    "dtype": "int64_t",
    "float": "double",
    "bool": "bool",
    "string": "const char*",
    "list_int": "const aclIntArray*",
    "list_dtype": "const aclIntArray*",
    "list_float": "const aclFloatArray*",
    "list_bool": "const aclBoolArray*",
}
"""By a parameter's form: one of the first three for a port, and its type for an attr."""

# The locals of the generated functions, and of CANN's macros inside them.
_LOCALS = (
    *("call", "problem", "outputs", "results", "row", "status", "options", "device", "stream"),
    *("executor", "uniqueExecutor", "workspace", "workspaceSize", "opArgCtx", "addToLaunchRet", "opDfxGuard"),
)


@dataclass(frozen=True)
class Parameter:
    name: str
    form: str
    may_be_absent: bool


class Signature:
    def __init__(self, op: Operator) -> None:
        self.op = op
        self._taken = set(_LOCALS)
        self.inputs = {port: self._of_port(port) for port in op.inputs if port.kind != "virtual"}
        self.attrs = {attr: Parameter(self.claim(attr.name), attr.type, not attr.required) for attr in op.attrs}
        self.outputs = {port: self._of_port(port) for port in op.outputs if not port.in_place}

    def claim(self, name: str) -> str:
        """A C++ name that no parameter or other local has."""
        local = unique_name(name, self._taken)
        self._taken.add(local)
        return local

    def of_output(self, port: Port) -> Parameter:
        return self.inputs[self.op.input(port.name)] if port.in_place else self.outputs[port]

    def _of_port(self, port: Port) -> Parameter:
        form = "tensors" if port.kind == "dynamic" else "integers" if is_read_on_host(self.op, port) else "tensor"
        return Parameter(self.claim(port.name), form, port.kind in ("optional", "virtual"))


def is_read_on_host(op: Operator, port: Port) -> bool:
    variants = [op.inputs, *(soc.inputs for soc in op.socs)]
    return not port.is_output and any(inputs[port.index].value_depend for inputs in variants)


def integer_dtype(op: Operator, port: Port) -> str:
    """The dtype that a list of integers gets as a tensor: the widest that has a row."""
    return max(dict.fromkeys(port.dtype_in(row) for row in op.rows), key=lambda name: DTYPES[name].bits or 0)


def assumed_format(op: Operator, port: Port) -> str:
    """What a tensor that arrives as ND is taken for. PyTorch's tensors always do."""
    return "ND" if "ND" in port.format.values else port.format_in(op.rows[0])


def _port_obstacle(op: Operator, port: Port) -> str | None:
    if port.depends_on_compute:
        return f"the kernel decides the shape of `{port.name}`"
    if port.in_place and (op.input(port.name).kind not in ("required", "dynamic") or op.input(port.name).value_depend):
        return f"the in-place `{port.name}` is optional or value-dependent"
    is_integer = all(DTYPES[port.dtype_in(row)].family in ("int", "uint") for row in op.rows)
    if is_read_on_host(op, port) and (port.kind == "dynamic" or not is_integer):
        return f"`{port.name}` is value-dependent, but is not one tensor of integers"
    return None


def _attr_obstacle(attr: Attr) -> str | None:
    is_passable = attr.type in ACLNN_TYPES and attr.type != "tensor"
    return None if is_passable else f"aclnn has no type for the {attr.type} attr `{attr.name}`"


def obstacles(op: Operator) -> list[tuple[Position, str]]:
    """Why the operator can have no generated aclnn API."""
    found = [(port.position, _port_obstacle(op, port)) for port in op.ports]
    found += [(attr.position, _attr_obstacle(attr)) for attr in op.attrs]
    return [(position, reason) for position, reason in found if reason]


def explain(kind: str, reasons: list[tuple[Position, str]]) -> Iterator[Finding]:
    for position, reason in reasons:
        hint = f"write it by hand, and add `generate: {{except: [{kind}]}}`"
        yield API_NOT_GENERATED.at(position, f"no `{kind}` is written: {reason}", hint)
