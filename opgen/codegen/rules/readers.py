"""How printed rules get at ports and attrs: the interface, and the reader for GE's contexts."""

from dataclasses import dataclass
from typing import NamedTuple, Protocol

from opgen.cann.names import pascal_case
from opgen.codegen.rules.expressions import attr_literal
from opgen.codegen.rules.layout import Code, call
from opgen.rules.types import Type, type_of_attr
from opgen.spec.model import Attr, Operator, Port


def rule_type(attr: Attr) -> Type:
    """Of an attr that rules can read."""
    attr_type = type_of_attr(attr.type)
    assert attr_type is not None
    return attr_type


class SocRead(NamedTuple):
    code: Code
    headers: tuple[str, ...] = ()
    """The support headers that it needs, which only an operator whose rules read `soc` includes."""


class Reader(Protocol):
    """Gives C++ expressions of the support library's types: `Tensor`, `Int`, `Bool`, `Float`, `String` and `Tuple`."""

    def port(self, port: Port, reads_value: bool) -> Code: ...

    def attr(self, attr: Attr) -> Code: ...

    def soc(self) -> SocRead: ...


@dataclass(frozen=True)
class ContextReader:
    """Reads from a `ContextCall`."""

    op: Operator

    def slots(self, output: Port) -> str:
        """Where an output's tensors are among the node's."""
        dynamic = [port.index for port in self.op.outputs if port.kind == "dynamic"]
        after = len(self.op.outputs) - output.index - 1
        if not dynamic or output.index < dynamic[0]:
            return str(output.index)
        if len(dynamic) > 1:
            return f"call.OutputSlots({output.index})"
        if output.kind == "dynamic":
            return f"call.SlotsBetween({output.index}, {after})"
        return f"call.SlotFromEnd({after + 1})"

    def port(self, port: Port, reads_value: bool) -> Code:
        if port.is_output:
            return call("call.DynamicOutput" if port.kind == "dynamic" else "call.Output", self.slots(port))
        read = "DynamicInput" if port.kind == "dynamic" else "OptionalInput" if port.may_be_absent else "Input"
        return call(f"call.{read}", str(port.index), *(["WITH_DATA"] if reads_value else []))

    def attr(self, attr: Attr) -> Code:
        fallback = [] if attr.when_absent is None else [attr_literal(attr.when_absent, rule_type(attr))]
        return call(f"call.{pascal_case(attr.type)}Attr", str(attr.index), *fallback)

    def soc(self) -> SocRead:
        return SocRead("CurrentSoc()", ("soc",))
