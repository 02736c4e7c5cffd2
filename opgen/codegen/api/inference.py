"""The spec's inference as C++ functions over `args`, a struct `Call` that has a field for each parameter.

The template that holds them defines `ReadAll(field[, format])` for tensors and lists of tensors,
`ReadIntegerList(field, dtype)` for value-dependent inputs, and `ReadList<T>(field)` for list attrs.
"""

from dataclasses import dataclass

from opgen.cann.dtypes import DTYPES
from opgen.codegen.api.signature import Signature
from opgen.codegen.cpp import ge_dtype, ge_format
from opgen.codegen.job import Job
from opgen.codegen.pasted_rules import RuleBody, helpers, shape_rule
from opgen.codegen.pasted_rules.dtypes import DtypeInference, is_settled, port_label
from opgen.codegen.pasted_rules.expressions import type_name
from opgen.codegen.pasted_rules.library import Helpers
from opgen.codegen.rules.layout import Brackets, Code, call, text_literal
from opgen.rules.limits import INT_MAX, INT_MIN
from opgen.rules.types import type_of_attr
from opgen.spec.model import Attr, Operator, Port

_RESERVED = ("args", "outputs")


def is_told_by_caller(op: Operator, port: Port) -> bool:
    """Whether the tensor that the caller gives for this output decides its shape, dtype or format."""
    has_dtype = port.dtype_from is not None or is_settled(op, port.dtype)
    return shape_rule(port) is None or not has_dtype or not is_settled(op, port.format)


@dataclass(frozen=True)
class CallReader:
    signature: Signature
    has_outputs: bool
    """Whether `Call` has the caller's outputs."""
    optional: str = ""
    """The function that turns an optional tensor into what `ReadAll` takes, if it needs one."""

    def tensors(self, port: Port) -> Code:
        parameter = self.signature.of_port(port)
        field = f"args.{parameter.name}"
        if parameter.form == "integers":
            source = self.signature.dtype_source(port)
            if isinstance(source, str):
                return call("ReadIntegerList", field, ge_dtype(source))
            return call("ReadIntegerList", field, Brackets("OnlyTensor(", (self.tensors(source),), ").dtype.value"))
        if parameter.may_be_absent and self.optional:
            field = f"{self.optional}({field})"
        assumed = self.signature.assumed_format(port)
        return call("ReadAll", field) if assumed == "ND" else call("ReadAll", field, ge_format(assumed))

    def port(self, port: Port, reads_value: bool) -> Code:
        if not port.is_output:
            return self.tensors(port) if port.kind == "dynamic" else call("OnlyTensor", self.tensors(port))
        if port.kind == "dynamic":
            return call("InferredTensors", f"outputs[{port.index}]")
        return call("Tensor", "Missing{}", f"outputs[{port.index}].dtypes.front()", "Missing{}")

    def attr(self, attr: Attr) -> Code:
        attr_type = type_of_attr(attr.type)
        assert attr_type is not None
        field, item = f"args.{self.signature.attrs[attr].name}", type_name(attr_type.innermost)
        if attr_type.element is not None:
            return call(f"ReadList<{item}>", field)
        return call(item, f"static_cast<float>({field})" if attr.type == "float" else field)


class _CallDtypes(DtypeInference):
    def __init__(self, reader: CallReader) -> None:
        self._reader = reader
        op = reader.signature.op
        super().__init__(op, RuleBody(op, reader, _RESERVED))

    def bind_input(self, port: Port, variable: str) -> None:
        self.body.call("BindTensors", "problem", variable, self._reader.tensors(port), port_label(port))

    def bind_format(self, port: Port, variable: str) -> None:
        self.body.call("BindTensorFormat", variable, self._reader.tensors(port))

    def bind_given(self, port: Port, variable: str) -> None:
        if self._reader.has_outputs:
            self.bind_input(port, variable)

    def write(self, port: Port, variable: str, own_dtypes: Code | None) -> None:
        target = ("problem", f"outputs[{port.index}]", variable)
        if own_dtypes is None:
            self.body.call("SetDtype", *target, port_label(port))
        else:
            self.body.call("SetDtypes", *target, own_dtypes, port_label(port))


def _integer_range(signature: Signature, port: Port) -> tuple[int, int]:
    """What a list of integers may hold, whichever dtype it gets."""
    source = signature.dtype_source(port)
    names = {source} if isinstance(source, str) else {port.dtype_in(row) for row in signature.rows}
    lows, highs = zip(*(DTYPES[name].limits for name in names), strict=True)
    return max(lows), min(*highs, INT_MAX)


def _shape_body(reader: CallReader) -> RuleBody:
    signature, op = reader.signature, reader.signature.op
    body = RuleBody(op, reader, _RESERVED)
    for port in (port for port, parameter in signature.inputs.items() if parameter.form == "integers"):
        low, high = _integer_range(signature, port)
        if low > INT_MIN:
            body.call("RequireWithin", "problem", reader.tensors(port), str(low), str(high), port_label(port))
    body.spec_checks()
    for port in op.outputs:
        rule = shape_rule(port)
        shapes: Code
        if rule is None:
            shapes = call("GivenShapes", reader.tensors(port))
        elif port.kind == "dynamic":
            shapes = body.expression(rule)
        else:
            shapes = Brackets("Shapes{", (body.expression(rule),), "}")
        body.call("SetShapes", "problem", f"outputs[{port.index}]", shapes, text_literal(f"the shape of {port.name}"))
    return body


class Inference:
    """`text` defines `Outputs` and `Infer`."""

    def __init__(self, job: Job, reader: CallReader) -> None:
        self._bodies = (_CallDtypes(reader).body, _shape_body(reader))
        texts = dict(zip(("InferDtypes", "InferShapes"), (body.text() for body in self._bodies), strict=True))
        functions = [
            {"name": name, "body": text, "reads_args": "args." in text, "writes_outputs": "outputs[" in text}
            for name, text in texts.items()
        ]
        runs_twice = "InferredTensors(" in texts["InferShapes"]
        self.text = job.text("op_api/infer.j2", functions=functions, runs_twice=runs_twice).rstrip()
        self.reads_lists = "ReadList<" in self.text

    def support(self, code: str) -> Helpers:
        """The rule helpers for `code`, which holds `text`."""
        return helpers(*self._bodies, code=code)
