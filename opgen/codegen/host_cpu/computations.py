"""The two forms in which a value is compiled for the host's CPU.

Where each element of the outputs follows from its place alone, it is computed so, with no tensor in between: a `take`
then computes only the elements that it takes. All else runs as loops over views.
"""

from abc import ABC, abstractmethod
from typing import Any, ClassVar

from opgen.cann.dtypes import DTYPES
from opgen.codegen.cpp import fill
from opgen.codegen.host_cpu.loop_lines import loop_lines
from opgen.codegen.host_cpu.loop_plan import LoopPlan
from opgen.codegen.rules import RuleBody
from opgen.codegen.rules.layout import text_literal
from opgen.codegen.values.element import HOST, element_lines, element_stretches
from opgen.codegen.values.names import KernelNames
from opgen.kernels.expr import Unsupported
from opgen.kernels.loop_values import LoopValues
from opgen.kernels.lower import LoweredValues
from opgen.kernels.parameters import KernelParameter, Parameters
from opgen.rules.types import FLOAT, INT, INTS
from opgen.spec.model import Check, Operator

HOST_TYPES = {name: dtype.host for name, dtype in DTYPES.items() if dtype.host}
_PARAMETERS = {INT: "int64_t", FLOAT: "double", INTS: "std::vector<int64_t>"}


def computation_of(op: Operator) -> "Computation":
    """Raises Unsupported for a value that is beyond both forms."""
    try:
        return _ByElement(op)
    except Unsupported as error:
        if error.hint:
            raise
    return _ByLoops(op)


def _field(parameter: KernelParameter) -> str:
    return f"{parameter.name}Dims" if parameter.is_shape else parameter.name


class Computation(ABC):
    header: ClassVar[str]
    """The support header that it needs."""
    method: ClassVar[str]
    """The method of `HostCall` that runs it."""
    extras: ClassVar[dict[str, str]] = {}
    """What its function takes between the tensors and `parameters`: each declaration, and its argument."""

    def __init__(self, program: LoweredValues | LoopValues, checks: tuple[Check, ...]) -> None:
        op = program.op
        if any(port.value and port.value.output_shapes for port in op.outputs):
            raise Unsupported("it reads the shape of an output")
        ports = [*program.inputs_read(op.rows), *op.outputs]
        for dtype in {port.dtype_in(row): None for row in op.rows for port in ports}:
            if dtype not in HOST_TYPES:
                raise Unsupported(f"the elements of {dtype} are not plain bytes")
        self.names, self.checks = KernelNames(op, ports, op.rows, HOST_TYPES, {}), checks
        self._parameters = program.parameters

    @property
    def fields(self) -> list[tuple[str, str]]:
        """The type and the name of each member of the struct `Parameters`."""
        return [(_PARAMETERS[each.rule.type], _field(each)) for each in self._parameters]

    def fill_in(self, body: RuleBody) -> None:
        """Adds the statements that give the fields their values."""
        for each in self._parameters:
            field = _field(each)
            body.call("call.Store", f"parameters.{field}", text_literal(field), body.expression(each.rule))

    @abstractmethod
    def statements(self) -> dict[str, Any]:
        """What the template needs for the body of its function."""


class _ByElement(Computation):
    header, method = "host_elements", "Compute"
    extras: ClassVar[dict[str, str]] = {"int64_t total": "call.OutputSize()"}

    def __init__(self, op: Operator) -> None:
        self._program = LoweredValues(op, widest="double")
        super().__init__(self._program, self._program.checks)

    def statements(self) -> dict[str, Any]:
        stretches = element_stretches(self._program, self.names)
        lengths = [f"{each.operand}Run.length" for each in stretches]
        return {
            "has_loops": False,
            "stretches": stretches,
            "run_length": fill("    const int64_t length = std::min({", lengths, "});", 8),
            "body": element_lines(self._program, self.names, HOST, depth=3 if stretches else 2),
        }


class _ByLoops(Computation):
    header, method = "host_loops", "ComputeLoops"

    def __init__(self, op: Operator) -> None:
        parameters = Parameters(op)
        self._plan = LoopPlan(LoopValues(op, "double", parameters), parameters)
        super().__init__(self._plan.program, self._plan.checks)

    @property
    def fields(self) -> list[tuple[str, str]]:
        return [*super().fields, *self._plan.members]

    def fill_in(self, body: RuleBody) -> None:
        super().fill_in(body)
        self._plan.add_to(body)

    def statements(self) -> dict[str, Any]:
        return {"has_loops": True, "body": loop_lines(self._plan, self.names)}
