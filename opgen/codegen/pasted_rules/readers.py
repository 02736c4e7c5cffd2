"""How printed rules get at ports and attrs: the interface, and the reader for GE's contexts."""

from typing import Literal, NamedTuple, Protocol

from opgen.codegen.pasted_rules.expressions import attr_literal, type_name
from opgen.codegen.rules.layout import Code, Lambda, call
from opgen.rules.types import type_of_attr
from opgen.spec.model import Attr, Operator, Port

# A dtype attr has 32 bits in a graph and 64 from aclnn. Its first 32 hold the value in both.
_STORED = {"int": "int64_t", "float": "float", "bool": "bool", "dtype": "int32_t"}
_SPECIAL_READS = {"string": "ReadStringAttr", "list_string": "ReadStringsAttr", "list_list_int": "ReadListsAttr"}


class Reader(Protocol):
    """Gives C++ expressions of the helpers' types: `Tensor`, `Int`, `Bool`, `Float`, `String` and `Tuple`s of them."""

    def port(self, port: Port, reads_value: bool) -> Code: ...

    def attr(self, attr: Attr) -> Code: ...


def output_slots(op: Operator, port: Port) -> tuple[str, str]:
    """C++ for the index of an output's first tensor among the node's, and for their number."""
    dynamic = [output.index for output in op.outputs if output.kind == "dynamic"]
    if len(dynamic) > 1:
        first = f"FirstOutput(context, {port.index})" if port.index > dynamic[0] else str(port.index)
        return first, f"CountOutputs(context, {port.index})" if port.kind == "dynamic" else "1"
    # Counting needs no record of output instances, which contexts built by test harnesses often lack.
    if port.kind == "dynamic":
        return str(port.index), f"OutputsBeyond(context, {len(op.outputs) - 1})"
    if dynamic and port.index > dynamic[0]:
        return f"OutputsBeyond(context, {len(op.outputs) - port.index})", "1"
    return str(port.index), "1"


class ContextReader(NamedTuple):
    """Reads from a pointer named `context`: an InferShapeContext, an InferDataTypeContext or a TilingContext."""

    op: Operator
    stage: Literal["infershape", "dtype", "tiling"]

    def port(self, port: Port, reads_value: bool) -> Code:
        if port.is_output:
            first, count = output_slots(self.op, port)
            if port.kind != "dynamic":
                return call("ReadOutput", "context", first)
            return _each(count, call("ReadOutput", "context", "i" if first == "0" else f"{first} + i"))
        read = "ReadDataInput" if reads_value else "ReadInput"
        if port.kind == "dynamic":
            return _each(f"CountInputs(context, {port.index})", call(read, "context", str(port.index), "i"))
        tensor = call(read, "context", str(port.index))
        return tensor if port.kind == "required" else call("Optional", tensor)

    def attr(self, attr: Attr) -> Code:
        attr_type = type_of_attr(attr.type)
        assert attr_type is not None
        args: list[Code] = ["context", str(attr.index)]
        if attr.when_absent is not None:
            args.append(attr_literal(attr.when_absent, attr_type))
        if attr.type in _SPECIAL_READS:
            return call(_SPECIAL_READS[attr.type], *args)
        function = "ReadAttr" if attr_type.element is None else "ReadListAttr"
        item = attr_type.innermost
        return call(f"{function}<{type_name(item)}, {_STORED[item.kind]}>", *args)


def _each(count: str, read: Code) -> Code:
    return call("ReadEach", count, Lambda("[&](size_t i)", read))
