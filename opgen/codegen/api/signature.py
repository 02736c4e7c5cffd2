"""The parameters of an operator's aclnn function, in `op_build`'s order: inputs, attrs, outputs.

Host code cannot read a device tensor, so an input whose data it needs is passed as a list of integers. An in-place
output is its input. A private attr is no parameter.
"""

from dataclasses import dataclass

from opgen.cann.dtypes import DTYPES
from opgen.cann.formats import PLAIN_FORMATS
from opgen.cann.names import LOWER_CASE_MACROS
from opgen.codegen.rules import shape_rule
from opgen.codegen.rules.body import unique_name
from opgen.spec.model import Operator, Port, Row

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

_OWN_LOCALS = ("api", "args", "i", "outputs", "problem", "row", "status", "queued", "executor", "uniqueExecutor")
# What opbase's macros and the ACLNN project's ACLNN_CMD declare or call.
_MACRO_NAMES = (
    *("workspaceSize", "opArgCtx", "addToLaunchRet", "opDfxGuard", "call", "device", "aclGetRecentErrMsg"),
    *("getWorkspaceSizeFuncAddr", "opApiFuncAddr", "initMemAddr", "unInitMemAddr", "releaseMemAddr"),
    *("initMemFunc", "unInitMemFunc"),
)


@dataclass(frozen=True)
class ApiParameter:
    name: str
    form: str
    may_be_absent: bool
    is_resized: bool = False
    """Whether it is an output that comes with its `max_shape`, and has the shape that the kernel decided afterwards."""

    @property
    def declaration(self) -> str:
        return f"{'aclTensor*' if self.is_resized else ACLNN_TYPES[self.form]} {self.name}"

    @property
    def is_pointer(self) -> bool:
        return ACLNN_TYPES[self.form].endswith("*")


class Signature:
    """Needs an operator without obstacles."""

    def __init__(self, op: Operator) -> None:
        self.op = op
        self.rows = plain_rows(op)
        self._taken = {*_OWN_LOCALS, *_MACRO_NAMES, *LOWER_CASE_MACROS}
        self.inputs = {port: self._of_port(port) for port in op.inputs}
        self.attrs = {
            each: ApiParameter(self.claim(each.name), each.type, not each.required) for each in op.public_attrs
        }
        self.outputs = {port: self._of_port(port) for port in op.outputs if not port.in_place}

    @property
    def given(self) -> list[ApiParameter]:
        return [*self.inputs.values(), *self.attrs.values()]

    @property
    def parameters(self) -> list[ApiParameter]:
        return [*self.given, *self.outputs.values()]

    @property
    def resized(self) -> dict[Port, ApiParameter]:
        return {port: parameter for port, parameter in self.outputs.items() if parameter.is_resized}

    def claim(self, name: str) -> str:
        """A C++ name that no parameter or other local has."""
        local = unique_name(name, self._taken)
        self._taken.add(local)
        return local

    def of_port(self, port: Port) -> ApiParameter:
        if port.in_place:
            return self.inputs[self.op.input(port.name)]
        return self.outputs[port] if port.is_output else self.inputs[port]

    def names_its_axes(self, port: Port) -> bool:
        """Whether some row gives it a format other than ND."""
        return any(port.format_in(row) != "ND" for row in self.rows)

    def assumed_format(self, port: Port) -> str:
        """What an input that arrives as ND is taken for. PyTorch's tensors always do."""
        formats = [port.format_in(row) for row in self.rows]
        return "ND" if port.is_output or "ND" in formats else formats[0]

    def dtype_source(self, port: Port) -> Port | str:
        """For a list of integers: the tensor whose dtype it must share, or else its dtype."""
        for other in self.op.binders(port.dtype):
            if other.kind == "required" and self.inputs[other].form == "tensor":
                return other
        dtypes = dict.fromkeys(port.dtype_in(row) for row in self.rows)
        everywhere = set(dtypes).intersection(*({port.dtype_in(row) for row in soc.rows} for soc in self.op.socs))
        return max(dtypes, key=lambda name: (name in everywhere, DTYPES[name].family == "int", DTYPES[name].bits))

    def _of_port(self, port: Port) -> ApiParameter:
        form = "tensors" if port.kind == "dynamic" else "integers" if is_read_on_host(self.op, port) else "tensor"
        # The kernel writes an optional output even if the caller wants none, so something must give its shape.
        is_needed = port.is_output and (shape_rule(port) is None or port.depends_on_compute)
        return ApiParameter(
            self.claim(port.name), form, port.kind == "optional" and not is_needed, port.depends_on_compute
        )


def _on_each_soc(op: Operator, port: Port) -> list[Port]:
    return [soc.own(port) for soc in op.socs]


def is_read_on_host(op: Operator, port: Port) -> bool:
    return not port.is_output and any(each.value_depend for each in (port, *_on_each_soc(op, port)))


def keeps_strides(op: Operator, port: Port) -> bool:
    """Whether every kernel takes this input as it lies in memory."""
    return all(each.contiguous == "ignore" for each in _on_each_soc(op, port))


def plain_rows(op: Operator) -> list[Row]:
    """The rows that the API offers. A spec does not give the storage shapes of formats such as FRACTAL_NZ."""
    return [row for row in op.rows if all(port.format_in(row) in PLAIN_FORMATS for port in op.ports)]
