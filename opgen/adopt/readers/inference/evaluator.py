"""Evaluates inference for any call at once: the C++ evaluator, with pointers and with values that are rule trees."""

from typing import Any

from tree_sitter import Node

from opgen.adopt.readers.cpp.evaluator import CppEvaluator
from opgen.adopt.readers.cpp.expressions import Template
from opgen.adopt.readers.cpp.numbers import UInt64, common_type
from opgen.adopt.readers.cpp.objects import Closure, Frame, Instance
from opgen.adopt.readers.cpp.program import Constant, CppProgram, CppVariable, Function
from opgen.adopt.readers.cpp.syntax import (
    Declarator,
    children,
    not_understood,
    part,
    split_name,
    string_of,
    text_of,
    type_of,
)
from opgen.adopt.readers.cpp.values import Budget, CppMap, CppType, Cursor, Detached, Enumerator, NotUnderstood, Place
from opgen.adopt.readers.inference import terms
from opgen.adopt.readers.inference.context import AttrItems, Attrs
from opgen.adopt.readers.inference.library import LOGGING, TO_TEXT, Helpers
from opgen.adopt.readers.inference.paths import NeedsFork
from opgen.adopt.readers.inference.scalars import Pointer, Term, Text, condition_of, operate, value_of
from opgen.adopt.readers.inference.shapes import Shape, State
from opgen.adopt.readers.inference.sources import Sources
from opgen.rules import tree
from opgen.rules.types import BOOL

_READING = {"size", "length", "empty", "begin", "end", "cbegin", "cend", "at", "front", "back", "find", "count"}
_READING |= {"contains"}
_WRITING = {"copy", "fill", "fill_n", "transform", "move"}
_NAMED = ("identifier", "qualified_identifier", "template_function")


def _assigns(node: Node) -> bool:
    return node.type in ("assignment_expression", "update_expression") or any(map(_assigns, node.named_children))


def _depends_on_call(value: object) -> bool:
    if isinstance(value, Shape):
        return any(isinstance(node, tree.Field | tree.AttrRef) for node in tree.walk(value.rule()))
    return any(map(_depends_on_call, value)) if isinstance(value, list) else isinstance(value, Term | Pointer)


class InferenceExpressions(CppEvaluator):
    def __init__(self, program: CppProgram, sources: Sources) -> None:
        self.state = State()
        self._helpers = Helpers(self.state)
        super().__init__(program, self._helpers.library, Budget())
        self._sources = sources
        self._lasting: list[object] = []
        """Variables that outlive a call, and their values."""
        self.complaint: str | None = None
        """The first error that was logged. Empty where its text depends on the call."""

    def variable(self, entity: CppVariable | Constant) -> Place:
        is_new = isinstance(entity, CppVariable) and entity.place is None
        place = super().variable(entity)
        if is_new:
            self._keep(place)
        return place

    def _keep(self, place: Place) -> None:
        value = place.get()
        self._lasting += (place.holder, value)
        if isinstance(value, Shape):
            value.outlives_the_call = True

    def _change(self, holder: object) -> None:
        if any(holder is each for each in self._lasting):
            raise NotUnderstood("a variable is changed that outlives the call")
        self.state.change(holder)

    def _declare(self, declarator: Declarator, place: Place, frame: Frame) -> None:
        if any(place is each for each in self.statics.values()):
            if _depends_on_call(place.get()):
                raise NotUnderstood("a static variable keeps what the first call gave it")
            self._keep(place)
        if not declarator.reference:
            self.state.made(place.holder)
        super()._declare(declarator, place, frame)

    def convert(self, written: CppType, value: Any, frame: Frame) -> Any:
        if isinstance(value, Term):
            return value.converted(self.resolve(written, frame).name)
        if isinstance(value, Pointer) and written.name == "bool":
            return value_of(condition_of(value), self.state)
        return super().convert(written, value, frame)

    def _evaluate(self, node: Node, frame: Frame) -> Any:
        if node.type == "char_literal":
            return Text()
        if node.type != "unary_expression":
            return super()._evaluate(node, frame)
        symbol = text_of(part(node, "operator"))
        if symbol == "!":
            return value_of(terms.negation(condition_of(self.evaluate(part(node, "argument"), frame))), self.state)
        if symbol == "-":
            return self._operate("-", 0, self.evaluate(part(node, "argument"), frame))
        return super()._evaluate(node, frame)

    def place(self, node: Node, frame: Frame) -> Place:
        if node.type == "parenthesized_expression" and len(inner := children(node)) == 1:
            return self.place(inner[0], frame)
        if node.type != "pointer_expression":
            return super().place(node, frame)
        target = self.place(part(node, "argument"), frame)
        if node.children[0].type == "&":
            return Place.detached(Pointer(target, self.state))
        pointer = target.get()
        if isinstance(pointer, AttrItems):
            return Place.detached(pointer[0])
        if not isinstance(pointer, Pointer):
            raise not_understood(node)
        return pointer.target

    def _owner(self, member: Node, frame: Frame) -> Any:
        owner = super()._owner(member, frame)
        return owner.target.get() if isinstance(owner, Pointer) else owner

    def _item(self, container: Any, index: Any, frame: Frame) -> Place:
        if isinstance(container, Shape | AttrItems):
            return Place(container, index, CppType("int64_t"))
        return super()._item(container, index, frame)

    def _binary(self, node: Node, frame: Frame) -> Any:
        symbol = text_of(part(node, "operator"))
        if symbol not in ("&&", "and", "||", "or"):
            return super()._binary(node, frame)
        is_and = symbol in ("&&", "and")
        left = self.state.facts.simplified(condition_of(self.evaluate(part(node, "left"), frame)))
        if left not in (terms.TRUE, terms.FALSE):
            try:
                with self.state.assuming(left if is_and else terms.negation(left)):
                    right = self.state.facts.simplified(condition_of(self.evaluate(part(node, "right"), frame)))
                return value_of(terms.logic("and" if is_and else "or", (left, right)), self.state)
            except NeedsFork:
                pass
        if self.state.decide(left) != is_and:
            return not is_and
        return value_of(condition_of(self.evaluate(part(node, "right"), frame)), self.state)

    def _operate(self, symbol: str, left: Any, right: Any) -> Any:
        pair = (left, right)
        if symbol in ("==", "!="):
            if (left is None or right is None) and not any(isinstance(each, Pointer | Term) for each in pair):
                return (left is right) == (symbol == "==")
            if isinstance(left, Shape) and isinstance(right, Shape):
                same = terms.comparison("equal" if symbol == "==" else "not_equal", left.rule(), right.rule())
                return value_of(self.state.facts.simplified(same), self.state)
        if symbol in ("+", "<<") and any(isinstance(each, Text | str) for each in pair):
            return left + right if isinstance(left, str) and isinstance(right, str) else Text()
        if any(isinstance(each, Term | Pointer) for each in pair):
            return operate(symbol, left, right, self.state)
        return super()._operate(symbol, left, right)

    def _assign(self, node: Node, frame: Frame) -> Any:
        if text_of(part(node, "operator")) != "=":
            return super()._assign(node, frame)
        value = self.evaluate(part(node, "right"), frame)
        target = self.place(part(node, "left"), frame)
        self._store(target, value, node, frame)
        return self.convert(target.type, value, frame)

    def _store(self, target: Place, value: Any, node: Node, frame: Frame) -> None:
        value = self.convert(target.type, value, frame)
        if not isinstance(target.holder, list | dict):
            target.holder[target.key] = value
        elif isinstance(before := target.get(), Shape):
            before.assign(value)
        elif isinstance(target.holder, Detached):
            raise not_understood(node)
        else:
            self._change(target.holder)
            if target.type.name == "auto" and isinstance(before, Term | int) and isinstance(value, Term | int):
                value = self.convert(CppType(type_name(before)), value, frame)
            target.holder[target.key] = value

    def _call(self, node: Node, frame: Frame) -> Any:
        callee = part(node, "function")
        name = split_name(callee)[0][-1] if callee.type in _NAMED else ""
        if not LOGGING.fullmatch(name) and name not in TO_TEXT:
            return super()._call(node, frame)
        arguments = children(part(node, "arguments"))
        if any(map(_assigns, arguments)):
            raise NotUnderstood("a message changes a variable")
        if "LOGE" in name and self.complaint is None:
            is_plain = name == "OP_LOGE" and len(arguments) == 2 and arguments[1].type == "string_literal"
            self.complaint = string_of(arguments[1]).strip() if is_plain else ""
        return Text()

    def _call_member(self, owner: Any, label: Node, argument_list: Node, frame: Frame) -> Any:
        (*_, method), template = split_name(children(label)[0] if label.type == "dependent_name" else label)
        if isinstance(owner, Attrs) and method == "GetAttrPointer" and template:
            (index,) = (place.get() for place in self.arguments(argument_list, frame))
            return owner.pointer(index, self.resolve(type_of(children(template)[0]), frame).name)
        if isinstance(owner, Text | Term) and method in ("c_str", "str", "GetString"):
            return owner
        if isinstance(owner, CppMap) and method in ("count", "find", "at"):
            (wanted,) = (place.get() for place in self.arguments(argument_list, frame))
            key = next((key for key in owner if wanted == key), None)
            if method == "at":
                return owner[key]
            return UInt64(key is not None) if method == "count" else Cursor(owner, key)
        if isinstance(owner, list | CppMap) and method not in _READING:
            self._change(owner)
        return super()._call_member(owner, label, argument_list, frame)

    def _call_standard(self, callee: Node, places: list[Place], frame: Frame) -> Any:
        names, template = split_name(callee)
        name, values = names[-1], [place.get() for place in places]
        if name.endswith("_cast") and template and isinstance(values[0], AttrItems):
            if type_of(children(template)[0].child_by_field_name("type")).name != "int64_t":
                raise NotUnderstood("the items of a list attr have 64 bits")
            return values[0]
        if name in self._helpers.functions:
            if template:
                values = [self.convert(type_of(children(template)[0]), value, frame) for value in values]
            return self._helpers.functions[name](*values)
        if name in _WRITING:
            self._change(places)
        try:
            return super()._call_standard(callee, places, frame)
        except NotUnderstood:
            if (found := self._sources.defined_elsewhere(self.program, names, frame.namespace)) is None:
                raise
        # What is static in one file has nothing to do with its namesakes in another.
        here = self.program
        self.program, functions = found
        try:
            return self.invoke(functions, places)
        finally:
            self.program = here

    def invoke(
        self, function: Any, arguments: list[Place], this: Instance | None = None, template: Template = None
    ) -> Any:
        if isinstance(function, Pointer):
            function = function.target.get()
        if isinstance(function, Closure | tuple):
            return super().invoke(function, arguments, this, template)
        return function(*(place.get() for place in arguments))

    def call_registered(self, written: Node, context: Pointer, frame: Frame) -> Any:
        """Calls what a registration names: a function, an instance of a template or a lambda."""
        arguments = [Place.of(context)]
        if written.type not in _NAMED:
            return self.invoke(self.evaluate(written, frame), arguments)
        names, template = split_name(written)
        if functions := self.program.find(Function, names, frame.namespace):
            return self.invoke(tuple(functions), arguments, None, template and (template, frame))
        return self._call_standard(written, arguments, frame)

    def _enter(
        self, function: Function, arguments: list[Place], this: Instance | None, template: Template = None
    ) -> Frame:
        frame = super()._enter(function, arguments, this, template)
        head = function.node.parent
        for parameter in children(part(head, "parameters")) if head and head.type == "template_declaration" else ():
            name, default = (parameter.child_by_field_name(each) for each in ("declarator", "default_value"))
            if name and default and text_of(name) not in frame.names:
                frame.names[text_of(name)] = Place.of(self.evaluate(default, frame))
        return frame


def type_name(value: Term | int) -> str:
    if isinstance(value, Term):
        return "bool" if value.node.type == BOOL else value.cpp_type
    return "bool" if isinstance(value, bool) else "DataType" if isinstance(value, Enumerator) else common_type(value)
