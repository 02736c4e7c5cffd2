"""The spec's inference as two C++ functions over a struct `Call`, which has a field for each parameter.

The template that holds them defines `ReadAll(field, format)` for tensors and lists of tensors, `ReadAll(field, dtype,
format)` for lists of integers, and `ReadList<T>(field)` for list attrs.
"""

from dataclasses import dataclass

from opgen.codegen.api.signature import Signature, assumed_format, integer_dtype
from opgen.codegen.rules import RuleBody, shape_rule
from opgen.codegen.rules.dtypes import DtypeInference, is_settled, port_label
from opgen.codegen.rules.expressions import literal, type_name
from opgen.codegen.rules.layout import Brackets, Code, call, text_literal
from opgen.rules.types import DTYPE, FORMAT, type_of_attr
from opgen.spec.model import Attr, Operator, Port

_RESERVED = ("call", "outputs")


def is_told_by_caller(op: Operator, port: Port) -> bool:
    """Whether inference reads the tensor that the caller gives for this output."""
    return shape_rule(port) is None or (port.dtype_from is None and not is_settled(op, port.dtype))


@dataclass(frozen=True)
class CallReader:
    signature: Signature
    ge_enums: bool
    has_outputs: bool
    """Whether `Call` has the caller's outputs."""

    def tensors(self, port: Port) -> Code:
        op = self.signature.op
        parameter = self.signature.of_output(port) if port.is_output else self.signature.inputs.get(port)
        if parameter is None:
            return "Tuple<Tensor>()"
        dtype = [literal(integer_dtype(op, port), DTYPE, self.ge_enums)] if parameter.form == "integers" else []
        return call("ReadAll", f"call.{parameter.name}", *dtype, self.format(assumed_format(op, port)))

    def format(self, name: str) -> Code:
        return literal(name, FORMAT, self.ge_enums)

    def port(self, port: Port, reads_value: bool) -> Code:
        if not port.is_output:
            return self.tensors(port) if port.kind == "dynamic" else call("OnlyTensor", self.tensors(port))
        if port.kind == "dynamic":
            # Their number comes from the shape rule, after the checks. Tiling decides a check that reads them.
            return "Missing{}"
        return call("Tensor", "Missing{}", f"outputs[{port.index}].dtypes.front()", "Missing{}")

    def attr(self, attr: Attr) -> Code:
        attr_type = type_of_attr(attr.type)
        assert attr_type is not None
        field, item = f"call.{self.signature.attrs[attr].name}", type_name(attr_type.innermost)
        if attr_type.element is not None:
            return call(f"ReadList<{item}>", field)
        return call(item, f"static_cast<float>({field})" if attr.type == "float" else field)


class _CallDtypes(DtypeInference):
    def __init__(self, reader: CallReader) -> None:
        self._reader = reader
        op = reader.signature.op
        super().__init__(op, RuleBody(op, reader, _RESERVED, reader.ge_enums), reader.ge_enums)

    def bind_input(self, port: Port, variable: str) -> None:
        self.body.call("BindTensors", "problem", variable, self._reader.tensors(port), port_label(port))

    def bind_format(self, port: Port, variable: str) -> None:
        self.body.call("BindTensorFormat", variable, self._reader.tensors(port), self._reader.format("ND"))

    def bind_given(self, port: Port, variable: str) -> None:
        if self._reader.has_outputs:
            self.bind_input(port, variable)

    def write(self, port: Port, variable: str, own_dtypes: Code | None) -> None:
        target = ("problem", f"outputs[{port.index}]", variable)
        if own_dtypes is None:
            self.body.call("SetDtype", *target, port_label(port))
        else:
            self.body.call("SetDtypes", *target, own_dtypes, port_label(port))


def _shape_body(reader: CallReader) -> RuleBody:
    op = reader.signature.op
    body = RuleBody(op, reader, _RESERVED, reader.ge_enums)
    body.spec_checks()
    for port in op.outputs:
        rule = shape_rule(port)
        shapes: Code
        if rule is None:
            shapes = call("GivenShapes", reader.tensors(port))
        else:
            shapes = (
                body.expression(rule) if port.kind == "dynamic" else Brackets("Shapes{", (body.expression(rule),), "}")
            )
        body.call("SetShapes", "problem", f"outputs[{port.index}]", shapes, text_literal(f"the shape of {port.name}"))
    return body


def inference_bodies(reader: CallReader) -> tuple[RuleBody, RuleBody]:
    """Those of `InferDtypes` and `InferShapes`, which templates/op_api/infer.j2 lays out."""
    return _CallDtypes(reader).body, _shape_body(reader)
