"""What GE hands to an inference function: the context, with a call's inputs, attrs and outputs."""

import re
from typing import Any

from opgen.adopt.readers.cpp.numbers import UInt32, UInt64
from opgen.adopt.readers.cpp.values import CppType, Native, NotUnderstood, Place
from opgen.adopt.readers.inference import terms
from opgen.adopt.readers.inference.scalars import Pointer, Term, Text, node_of, value_of
from opgen.adopt.readers.inference.shapes import Shape, State
from opgen.adopt.readers.inference.tuples import Filled
from opgen.diagnostics import Position
from opgen.rules import build, tree
from opgen.rules.tree import Node
from opgen.rules.types import BOOL, DTYPE, FORMAT, INT, INTS, type_of_attr
from opgen.spec.model import Operator, Port

SUCCESS, FAILED = UInt32(0), UInt32(0xFFFFFFFF)

_INPUT = re.compile(r"Get(Required|Optional|Dynamic|)Input(Shape|DataType|Desc|Tensor)")
_GETTERS = {"GetInt": "int64_t", "GetBool": "bool", "GetFloat": "float", "GetStr": "char"}
_GETTERS["GetListInt"] = "TypedContinuousVector"
_WHOLE_NUMBERS = ("int64_t", "int32_t", "int", "uint64_t", "uint32_t", "size_t", "DataType")
_READ_AS = {"int": _WHOLE_NUMBERS, "dtype": _WHOLE_NUMBERS, "bool": ("bool",), "float": ("float",), "string": ("char",)}
_READ_AS["list_int"] = ("ContinuousVector", "TypedContinuousVector")


class Getters(Native):
    """An object whose methods take nothing and change nothing."""

    def __init__(self, **results: Any) -> None:
        self._results = results

    def call(self, method: str, arguments: list[Any], position: Position) -> Any:
        is_known = method in self._results and not arguments
        return self._results[method] if is_known else super().call(method, arguments, position)


class AttrItems:
    """The data of a list attr."""

    def __init__(self, attr: Node, state: State) -> None:
        self._attr, self._state = attr, state

    def __getitem__(self, index: Any) -> Any:
        return value_of(terms.item(self._attr, node_of(index)), self._state)


class Attrs(Native):
    def __init__(self, op: Operator, state: State) -> None:
        self._attrs, self._state = op.attrs, state

    def call(self, method: str, arguments: list[Any], position: Position) -> Any:
        match method, arguments:
            case "GetAttrNum", []:
                return UInt64(len(self._attrs))
            case _, [int(index)] if method in _GETTERS:
                return self.pointer(index, _GETTERS[method])
        return super().call(method, arguments, position)

    def pointer(self, index: int, cpp_type: str) -> Any:
        """GE fills in the defaults, so an attr is never missing."""
        if not 0 <= index < len(self._attrs):
            raise NotUnderstood(f"the operator has no attr {index}")
        attr, state = self._attrs[index], self._state
        seen_as = type_of_attr(attr.type)
        if seen_as is None or cpp_type not in _READ_AS.get(attr.type, ()):
            raise NotUnderstood(f"the {attr.type} attr `{attr.name}` is read as `{cpp_type}`")
        node = tree.AttrRef(seen_as, attr.name)
        if seen_as == INTS:
            size = Term(terms.length(node), state, "uint64_t")
            return state.pointer(Getters(GetSize=size, GetData=AttrItems(node, state)))
        value = Term(node, state)
        return value if attr.type == "string" else state.pointer(value.converted(cpp_type))


class _Tensors:
    """The shapes of a dynamic output, which can only be assigned whole."""

    def __init__(self, filled: Filled, state: State) -> None:
        self._filled, self._state = filled, state

    def __setitem__(self, index: Any, shape: Shape) -> None:
        self._state.put(self._filled, node_of(index), shape.rule())


class Context(Native):
    def __init__(self, op: Operator, state: State, infers_shapes: bool) -> None:
        self._op, self._state, self._infers_shapes = op, state, infers_shapes
        self._shapes = [Shape(state) for _ in op.outputs]
        self._dtypes: dict[int, Node] = {}
        is_list = [port.kind for port in op.outputs] == ["dynamic"]
        self._tensors = Filled() if is_list else None

    def results(self) -> dict[str, Node]:
        """The shape or the dtype of each output that was given one."""
        outputs = self._op.outputs
        if self._tensors:
            if not self._tensors.writes:
                return {}
            self._tensors.resize(count := self._tensors.writes[-1].stop)
            if terms.mentions(count, build.port("output", outputs[0].name, is_dynamic=True)):
                raise NotUnderstood(f"the number of tensors in `{outputs[0].name}` is taken from the caller")
            return {outputs[0].name: self._tensors.rule(self._state.facts)}
        shapes = {at: shape.rule() for at, shape in enumerate(self._shapes) if not shape.is_untouched}
        return {outputs[at].name: node for at, node in (shapes | self._dtypes).items()}

    def call(self, method: str, arguments: list[Any], position: Position) -> Any:
        state = self._state
        if found := _INPUT.fullmatch(method):
            is_offered = found[2] == "Desc" or (found[2] == "DataType") != self._infers_shapes
            if is_offered:
                return self._describe(found[2], *self._input(found[1], *arguments))
        match method, arguments:
            case "GetNodeName" | "GetNodeType", []:
                return Text()
            case "GetAttrs", []:
                return state.pointer(Attrs(self._op, state))
            case "GetOutputShape", [index] if self._infers_shapes:
                return self.output_shape(index)
            case "SetOutputDataType", [index, dtype] if not self._infers_shapes:
                return self._set_dtype(index, node_of(dtype, DTYPE))
            case "GetIrInputInstanceInfo", [int(index)] if 0 <= index < len(self._op.inputs):
                return state.pointer(Getters(GetInstanceNum=self._count(self._op.inputs[index : index + 1])))
            case "GetComputeNodeInputNum", []:
                return self._count(self._op.inputs)
            case "GetComputeNodeOutputNum", []:
                return self._count(self._op.outputs)
        return super().call(method, arguments, position)

    def _count(self, ports: tuple[Port, ...]) -> Any:
        total = terms.ZERO
        for port in ports:
            if port.kind == "dynamic":
                total = terms.plus(total, terms.length(build.port(port.side, port.name, is_dynamic=True)))
            elif not self._state.decide(_absence(port)):
                total = terms.plus(total, terms.ONE)
        return value_of(total, self._state, "uint64_t")

    def _input(self, addressing: str, index: Any, within: Any = 0) -> tuple[Node | None, Node]:
        """A tensor, and when it is missing. `GetInputShape` counts tensors, and the other getters count ports."""
        inputs = self._op.inputs
        if not addressing:
            for at, port in enumerate(inputs):
                if port.kind == "dynamic" and at == len(inputs) - 1:
                    return self._input("Dynamic", at, index)
                if port.kind == "dynamic" or not isinstance(index, int):
                    raise NotUnderstood("which input has this index depends on the call")
                if index == 0 and at == len(inputs) - 1:
                    return self._input("Optional", at)
                if not self._state.decide(_absence(port)):
                    if index == 0:
                        return build.port("input", port.name), terms.FALSE
                    index -= 1
            return None, terms.TRUE
        if not isinstance(index, int) or not 0 <= index < len(inputs):
            raise NotUnderstood("the operator has no input with this index")
        port = inputs[index]
        if port.kind != "dynamic":
            return (build.port("input", port.name), _absence(port)) if within == 0 else (None, terms.TRUE)
        tensors, place = build.port("input", port.name, is_dynamic=True), node_of(within)
        is_beyond = terms.comparison("less_equal", terms.length(tensors), place)
        return terms.item(tensors, place), self._state.facts.simplified(is_beyond)

    def _describe(self, aspect: str, tensor: Node | None, is_missing: Node) -> Any:
        state = self._state
        if aspect == "DataType":
            if tensor is None or state.decide(is_missing):
                return Term(build.constant("undefined", DTYPE), state, "int")
            return Term(tree.Field(DTYPE, tensor, "dtype"), state, "int")
        if tensor is None:
            return None
        shape = Shape(state, tree.Field(INTS, tensor, "shape"))
        shape.outlives_the_call = True
        if aspect == "Shape":
            return state.pointer(shape, is_missing)
        getters: dict[str, Any] = {
            "GetDataType": Term(tree.Field(DTYPE, tensor, "dtype"), state, "int"),
            "GetOriginFormat": Term(tree.Field(FORMAT, tensor, "format"), state, "int"),
        }
        if aspect == "Tensor":
            getters |= {"GetOriginShape": shape, "GetShapeSize": Term(tree.Field(INT, tensor, "size"), state)}
        return state.pointer(Getters(**getters), is_missing)

    def _output(self, index: Any) -> int | None:
        outputs = self._op.outputs
        if not isinstance(index, int) or any(port.kind == "dynamic" for port in outputs[: index + 1]):
            raise NotUnderstood("which output has this index depends on the call")
        return index if 0 <= index < len(outputs) else None

    def output_shape(self, index: Any) -> Pointer | None:
        if self._tensors:
            return Pointer(Place(_Tensors(self._tensors, self._state), index, CppType("Shape")), self._state)
        at = self._output(index)
        return None if at is None else self._state.pointer(self._shapes[at])

    def _set_dtype(self, index: Any, dtype: Node) -> int:
        if self._tensors:
            self._state.put(self._tensors, node_of(index), dtype)
        elif (at := self._output(index)) is None:
            return FAILED
        else:
            self._state.change(self._dtypes)
            self._dtypes[at] = dtype
        return SUCCESS


def _absence(port: Port) -> Node:
    """A prototype has no optional output, so in a graph every output is there."""
    return tree.IsAbsent(BOOL, port.name) if port.may_be_absent and not port.is_output else terms.FALSE
