"""Reads a plugin for TensorFlow or ONNX: its registrations, and what their functions do with a given node.

A parse function is run by the evaluator, on a model of the node and of the operator. Whatever else it touches, such as
a tensor's shape or a subgraph, is not understood.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple, NoReturn

from tree_sitter import Node

from opgen.adopt.readers.cpp.evaluator import CppEvaluator, evaluate_constant
from opgen.adopt.readers.cpp.expressions import ILL_FORMED
from opgen.adopt.readers.cpp.objects import Frame, Library
from opgen.adopt.readers.cpp.preprocess import Preprocessor
from opgen.adopt.readers.cpp.program import CppProgram
from opgen.adopt.readers.cpp.syntax import Declarator, Unit, children, require_valid, split_name, text_of
from opgen.adopt.readers.cpp.values import MOST_STEPS, Budget, CppType, Enumerator, Native, NotUnderstood, Place
from opgen.adopt.readers.opdef import other_code
from opgen.adopt.readers.records import FileRecord, Note
from opgen.adopt.readers.source import Source, excerpt, open_source
from opgen.cann.dtypes import DTYPES
from opgen.cann.formats import FORMATS, format_enum
from opgen.diagnostics import Position

ONNX_FIELDS = {"int": "i", "float": "f", "string": "s", "ints": "ints", "floats": "floats", "strings": "strings"}
"""The field of `AttributeProto` that holds each type."""

Ports = Mapping[str, Sequence[str]]
"""By side, the names of the prototype's ports. Empty where they are not known, or their places depend on the node."""


@dataclass(frozen=True)
class FormatName:
    name: str


_MACRO = "REGISTER_CUSTOM_OP"
_AUTO_MAPPINGS = ("AutoMappingByOpFn", "AutoMappingFn")
_PARSERS = ("ParseParamsFn", "ParseParamsByOperatorFn")
_LOGS = "".join(f"#define {stem}{level}(...)\n" for stem in ("OP_LOG", "GELOG") for level in "DIWE")
_TYPE_NUMBERS = {"float": 1, "int": 2, "string": 3, "floats": 6, "ints": 7, "strings": 8}
_WORDS = ("TENSORFLOW", "ONNX", "TVM", "CUSTOM", "AI_CPU", "kInput", "kOutput", *_AUTO_MAPPINGS)
CONSTANTS: dict[str, Any] = {
    **{word: word for word in _WORDS},
    **{dtype.enum: Enumerator(dtype.value, dtype.enum) for dtype in DTYPES.values()},
    **{format_enum(name): FormatName(name) for name in FORMATS},
    **{
        f"{stem}{name.upper()}": n
        for name, n in _TYPE_NUMBERS.items()
        for stem in ("", "AttributeProto_AttributeType_")
    },
    **dict.fromkeys(("SUCCESS", "GRAPH_SUCCESS"), 0),
    **dict.fromkeys(("FAILED", "GRAPH_FAILED", "PARAM_INVALID"), -1),
}


class Opaque:
    """A value that a function may pass on, but not look at."""

    def _looked_at(self, *_: object) -> NoReturn:
        raise NotUnderstood("what happens depends on an attr's value")

    __eq__ = __ne__ = __bool__ = _looked_at


@dataclass(eq=False)
class AnyName:
    """A name that equals none, and notes those that it is compared with."""

    asked: dict[str, None] = field(default_factory=dict)

    def __eq__(self, other: object) -> bool:
        self.asked[str(other)] = None
        return False


@dataclass
class NodeAttr(Native):
    """An `AttributeProto`."""

    name: str | AnyName
    type: str
    value: Any
    was_read: bool = False

    def copy(self) -> Native:
        return self

    def call(self, method: str, arguments: list[Any], position: Position) -> Any:
        if method in ("name", "type"):
            return self.name if method == "name" else _TYPE_NUMBERS.get(self.type, 0)
        wanted = method.removesuffix("_size")
        if wanted not in ONNX_FIELDS.values():
            return super().call(method, arguments, position)
        is_held = ONNX_FIELDS.get(self.type) == wanted
        self.was_read |= is_held
        value: Any = self.value if is_held else {"i": 0, "f": 0.0, "s": ""}.get(wanted, [])
        return len(value) if method != wanted else value[arguments[0]] if arguments else value


@dataclass
class OnnxNode(Native):
    attrs: list[NodeAttr]

    def copy(self) -> Native:
        return self

    def call(self, method: str, arguments: list[Any], position: Position) -> Any:
        if method == "attribute":
            return self.attrs[arguments[0]] if arguments else list(self.attrs)
        return len(self.attrs) if method == "attribute_size" else super().call(method, arguments, position)


@dataclass
class TfNode(Native):
    attrs: Mapping[str, Any]
    asked: dict[str, CppType] = field(default_factory=dict)
    """The attrs that were looked for, with the type of the variable that was to hold each."""


@dataclass
class TensorDesc(Native):
    """A copy of a port's description, with the formats that were set on it."""

    port: tuple[str, str]
    format: str | None = None
    origin_format: str | None = None

    def copy(self) -> "TensorDesc":
        return replace(self)

    def call(self, method: str, arguments: list[Any], position: Position) -> Any:
        match method, arguments:
            case "SetFormat", [FormatName(name)]:
                self.format = name
            case "SetOriginFormat", [FormatName(name)]:
                self.origin_format = name
            case _:
                raise NotUnderstood(f"`{method}` does more than a spec can say")


@dataclass
class Effect(Native):
    """The operator that a function fills in."""

    ports: Ports
    tensors: dict[tuple[str, str], TensorDesc] = field(default_factory=dict)
    """By side and port, the descriptions that were updated."""
    attrs: dict[str, Any] = field(default_factory=dict)
    counts: dict[tuple[str, str], str] = field(default_factory=dict)
    """By side and dynamic port, the attr that counts its tensors."""
    mapped: TfNode | None = None
    """The node whose attrs GE has copied."""
    is_refused: bool = False

    def copy(self) -> Native:
        """Copies of a `ge::Operator` are the same operator."""
        return self

    def _port(self, side: str, key: str | int) -> tuple[str, str]:
        names = dict(enumerate(self.ports[side]))
        if key not in (*names, *names.values()):
            raise NotUnderstood(f"the prototype has no {side} `{key}`")
        return side, key if isinstance(key, str) else names[key]

    def call(self, method: str, arguments: list[Any], position: Position) -> Any:
        side = "input" if "Input" in method else "output"
        match method, arguments:
            case "GetInputsSize" | "GetOutputsSize", [] if self.ports:
                return len(self.ports[side])
            case "GetInputDesc" | "GetOutputDesc" | "GetInputDescByName" | "GetOutputDescByName", [key] if self.ports:
                port = self._port(side, key)
                return self.tensors.get(port, TensorDesc(port)).copy()
            case "UpdateInputDesc" | "UpdateOutputDesc", [key, TensorDesc() as tensor]:
                if tensor.port != self._port(side, key):
                    raise NotUnderstood("it gives one port the description of another")
                self.tensors[tensor.port] = tensor.copy()
                return 0
            case "SetAttr", [str(name), value]:
                self.attrs[name] = list(value) if isinstance(value, list) else value
                return self
            case "GetName", [_]:
                return 0
        raise NotUnderstood(f"`{method}` does more than a spec can say")


@dataclass
class Registration(Native):
    op: str
    framework: str = ""
    origins: list[str] = field(default_factory=list)
    imply_type: str = "BUILDIN"
    parsers: dict[str, Any] = field(default_factory=dict)

    def call(self, method: str, arguments: list[Any], position: Position) -> Any:
        match method, arguments:
            case "FrameworkType", [str(framework)]:
                self.framework = framework
            case "ImplyType", [str(imply_type)]:
                self.imply_type = imply_type
            case "OriginOpType", [str(origin)]:
                self.origins.append(origin)
            case "OriginOpType", [list(origins)] if all(isinstance(origin, str) for origin in origins):
                self.origins += origins
            case _, [function] if method in _PARSERS:
                self.parsers[method] = function
            case _:
                raise NotUnderstood(f"`{method}` does more than a spec can say")
        return self


class _Evaluator(CppEvaluator):
    def _initialize(self, declared: CppType, declarator: Declarator, initializer: Node | None, frame: Frame) -> Place:
        place = super()._initialize(declared, declarator, initializer, frame)
        # A number that was never given a value must not become a default.
        return Place.of(Opaque(), declared) if initializer is None and isinstance(place.get(), int | float) else place

    def _call_member(self, owner: Any, label: Node, argument_list: Node, frame: Frame) -> Any:
        method = split_name(label)[0][-1]
        if method == "GetAttr" and isinstance(owner, TfNode | Effect):
            name, variable = self.arguments(argument_list, frame)
            return self._get_attr(owner, name.get(), variable)
        if method == "emplace_back" and len(children(argument_list)) == 5:
            return owner.append([place.get() for place in self.arguments(argument_list, frame)])
        return super()._call_member(owner, label, argument_list, frame)

    def _get_attr(self, owner: TfNode | Effect, name: str, variable: Place) -> int:
        node = owner if isinstance(owner, TfNode) else owner.mapped
        if node is None or (isinstance(owner, Effect) and name in owner.attrs):
            raise NotUnderstood(f"`{name}` is not read from the node")
        node.asked[name] = variable.type
        if name not in node.attrs:
            return -1
        variable.holder[variable.key] = self.copy(node.attrs[name])
        return 0

    def _call_standard(self, callee: Node, places: list[Place], frame: Frame) -> Any:
        name, values = split_name(callee)[0][-1], [place.get() for place in places]
        if name == "dynamic_cast":
            return values[0]
        if name.removesuffix("Dynamic") in _AUTO_MAPPINGS:
            return _auto_map(*values)
        return super()._call_standard(callee, places, frame)


def _auto_map(node: Any, effect: Any, counts: Any = ()) -> int:
    if not isinstance(node, TfNode) or not isinstance(effect, Effect) or effect != Effect(effect.ports):
        raise NotUnderstood("automatic mapping is understood only as the first step for a TensorFlow node")
    effect.mapped = node
    if isinstance(counts, Mapping):
        effect.counts = {(f"{side}put", port): attr for side, (port, attr) in counts.items()}
        return 0
    for side, port, port_length, attr, attr_length in counts:
        if (port_length, attr_length) != (len(port), len(attr)):
            raise NotUnderstood("a name's length is misstated, which GE refuses")
        effect.counts[side[1:].lower(), port] = attr
    return 0


class Parser(NamedTuple):
    """One registration."""

    op: str
    framework: str
    origins: tuple[str, ...]
    imply_type: str
    run: Callable[[OnnxNode | TfNode], Effect]
    """Raises NotUnderstood."""


@dataclass(frozen=True, kw_only=True)
class PluginFile(FileRecord):
    parsers: tuple[Parser, ...] = ()
    unused_code: Callable[[], list[Note]] = list
    """The functions that other files can call, and that no run has reached."""


def _parser(evaluator: _Evaluator, registration: Registration, ports: Ports) -> Parser:
    if len(registration.parsers) != 1:
        raise NotUnderstood("the registration needs exactly one function that parses attrs")
    [(method, function)] = registration.parsers.items()
    if registration.framework == "ONNX" and method != "ParseParamsFn":
        raise NotUnderstood("a function that reads the node as JSON is not understood")

    def run(node: OnnxNode | TfNode) -> Effect:
        effect = Effect(ports if isinstance(node, TfNode) else {})
        evaluator.budget.left = MOST_STEPS // 20
        try:
            if isinstance(function, str):
                status = _auto_map(node, effect)
            else:
                status = evaluator.invoke(function, [Place.of(node), Place.of(effect)])
        except (RecursionError, *ILL_FORMED):
            raise NotUnderstood("the function that parses attrs is not understood") from None
        if evaluator.statics:
            raise NotUnderstood("the function keeps a static variable from one node to the next")
        effect.is_refused = status != 0
        return effect

    return Parser(registration.op, registration.framework, tuple(registration.origins), registration.imply_type, run)


def _parsers(source: Source, program: CppProgram, ports: Ports) -> list[Parser]:
    budget = Budget()
    preprocessor = Preprocessor(source, budget, lambda text: evaluate_constant(text, Library({})))
    preprocessor.run(Source(source.path, _LOGS))
    preprocessor.run(source)
    units = [Unit(path, text) for path, text in preprocessor.units]
    for unit in units:
        program.add_unit(unit)
    require_valid(units[-1].root, units[-1], but_for_bodies=True)
    classes: dict[str, Any] = {_MACRO: lambda arguments: Registration(*arguments), "DynamicInputOutputInfo": list}
    evaluator = _Evaluator(program, Library(CONSTANTS, classes), budget)
    source.extras += other_code.load(evaluator)
    parsers = []
    for unit, namespace, node in program.statements:
        if node.type != "expression_statement" or not text_of(node).startswith(_MACRO):
            source.extras.append(Note(unit.position(node), f"the file also has `{excerpt(text_of(node))}`"))
            continue
        try:
            parsers.append(_parser(evaluator, evaluator.evaluate(children(node)[0], Frame(unit, namespace)), ports))
        except NotUnderstood as error:
            source.extras.append(Note(error.position or unit.position(node), str(error)))
    return parsers


def read_plugin(path: Path, ports: Ports) -> PluginFile:
    source, program = open_source(path), CppProgram()
    parsers: list[Parser] = []
    try:
        parsers = [] if source.unread else _parsers(source, program, ports)
    except (RecursionError, *ILL_FORMED):
        source.unread.append(Note(Position(source.path), "the code is nested too deeply, or is not valid C++"))
    except NotUnderstood as error:
        source.unread.append(Note(error.position or Position(source.path), str(error)))
    return PluginFile(
        parsers=tuple(parsers), unused_code=lambda: list(other_code.other_functions(program)), **source.notes()
    )
