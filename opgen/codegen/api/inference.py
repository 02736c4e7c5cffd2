"""The spec's inference as C++ functions over the support library's `ArgumentCall`, and the statement that makes one."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from opgen.cann.dtypes import DTYPES
from opgen.codegen.api.signature import Signature
from opgen.codegen.cpp import ge_dtype, ge_format
from opgen.codegen.rules import RuleBody, shape_rule
from opgen.codegen.rules.dtypes import DtypeInference, is_settled
from opgen.codegen.rules.expressions import attr_literal, type_name
from opgen.codegen.rules.layout import Code, braces, call, text_literal
from opgen.codegen.rules.readers import SocRead, rule_type
from opgen.rules.limits import INT_MAX, INT_MIN
from opgen.spec.model import Attr, Operator, Port


def is_told_by_caller(op: Operator, port: Port) -> bool:
    """Whether the tensor that the caller gives for this output decides its shape, dtype or format, or is resized."""
    has_dtype = port.dtype_from is not None or is_settled(op, port.dtype)
    return shape_rule(port) is None or port.depends_on_compute or not has_dtype or not is_settled(op, port.format)


def call_arguments(
    signature: Signature, read: Callable[..., Code], attrs: Mapping[Attr, Code], has_outputs: bool
) -> list[Code]:
    """What an `ArgumentCall` is made of. `read` gives the tensors of a parameter, which may be followed by a format."""

    def tensors(port: Port) -> Code:
        parameter = signature.of_port(port)
        if parameter.form == "integers":
            source = signature.dtype_source(port)
            dtype = ge_dtype(source) if isinstance(source, str) else call("SharedDtype", tensors(source))
            return call("ReadIntegerList", parameter.name, dtype)
        assumed = signature.assumed_format(port)
        return read(parameter) if assumed == "ND" else read(parameter, ge_format(assumed))

    def argument(port: Port) -> Code:
        return braces([text_literal(port.name), *([tensors(port)] if has_outputs or not port.is_output else [])])

    def value(attr: Attr) -> Code:
        item = type_name(rule_type(attr).innermost)
        if rule_type(attr).element is not None:
            return call(f"ReadList<{item}>", attrs[attr])
        return call(item, call("static_cast<float>", attrs[attr]) if attr.type == "float" else attrs[attr])

    ports = [braces(map(argument, side)) for side in (signature.op.inputs, signature.op.outputs)]
    return [*ports, *([braces(map(value, attrs))] if attrs else [])]


@dataclass(frozen=True)
class _ArgumentReader:
    in_template: bool = False
    """Whether the type of `call` depends on a template parameter."""

    def port(self, port: Port, reads_value: bool) -> Code:
        prefix = "Dynamic" if port.kind == "dynamic" else ""
        return f"call.{prefix}{port.side.capitalize()}({port.index})"

    def attr(self, attr: Attr) -> Code:
        if attr.private:
            default = attr_literal(attr.default, rule_type(attr))
            return call("Int", default) if attr.type == "int" else default
        return f"call.{'template ' * self.in_template}Attr<{type_name(rule_type(attr))}>({attr.index})"

    def soc(self) -> SocRead:
        return SocRead("call.Soc()", ("soc_name",))


class _ArgumentDtypes(DtypeInference):
    def bind_given(self, port: Port, variable: str) -> None:
        self.body.call("Bind", "call", variable, text_literal(port.name), f"call.Given({port.index})")

    def write(self, port: Port, variable: str, own_dtypes: Code | None) -> None:
        if own_dtypes is None:
            self.body.call("call.SetDtype", str(port.index), variable)
        else:
            self.body.call("call.SetDtypes", str(port.index), variable, own_dtypes)


def _integer_range(signature: Signature, port: Port) -> tuple[int, int]:
    """What a list of integers may hold, whichever dtype it gets."""
    source = signature.dtype_source(port)
    names = {source} if isinstance(source, str) else {port.dtype_in(row) for row in signature.rows}
    lows, highs = zip(*(DTYPES[name].limits for name in names), strict=True)
    return max(lows), min(*highs, INT_MAX)


def _shape_body(signature: Signature, in_template: bool) -> RuleBody:
    body = RuleBody(signature.op, _ArgumentReader(in_template))
    for port in (port for port, parameter in signature.inputs.items() if parameter.form == "integers"):
        low, high = _integer_range(signature, port)
        if low > INT_MIN:
            body.call("call.CheckFits", str(port.index), str(low), str(high))
    body.spec_checks()
    for port in signature.op.outputs:
        rule = shape_rule(port)
        if port.max_shape and rule and port.depends_on_compute:
            body.call("call.SetMaxShape", str(port.index), body.expression(port.max_shape), body.expression(rule))
            continue
        setter = "call.SetShapes" if rule is None or port.kind == "dynamic" else "call.SetShape"
        body.call(setter, str(port.index), f"call.GivenShapes({port.index})" if rule is None else body.expression(rule))
    return body


def reads_soc(rules: Mapping[str, RuleBody]) -> bool:
    """Whether the call must be told its SoC before these functions run."""
    return any("soc_name" in body.headers for body in rules.values())


def rule_functions(signature: Signature, any_domain: bool = False) -> dict[str, RuleBody]:
    """By name, in the order in which `Infer` takes them. With `any_domain`, the shapes' is a template over `Int`."""
    dtypes = _ArgumentDtypes(signature.op, RuleBody(signature.op, _ArgumentReader())).body
    shapes = _shape_body(signature, any_domain)
    return {"InferDtypes": dtypes} | ({} if shapes.is_empty else {"InferShapes": shapes})
