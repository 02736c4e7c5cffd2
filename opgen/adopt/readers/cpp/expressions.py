"""Evaluates expressions. Whatever is outside the supported part of C++ raises Unsupported with its position."""

import re
from abc import abstractmethod
from collections import ChainMap
from dataclasses import replace
from typing import Any

from tree_sitter import Node

from opgen.adopt.readers.cpp import numbers, standard
from opgen.adopt.readers.cpp.objects import Closure, Frame, Instance, Objects
from opgen.adopt.readers.cpp.program import Alias, Class, Constant, CppVariable, Function
from opgen.adopt.readers.cpp.syntax import (
    as_arguments,
    children,
    not_understood,
    part,
    split_name,
    string_of,
    text_of,
    type_of,
)
from opgen.adopt.readers.cpp.values import Braced, CppMap, Cursor, Detached, Native, NotUnderstood, Place

# What Python raises where the C++ is ill-typed or undefined.
ILL_FORMED = (TypeError, ValueError, LookupError, ArithmeticError, AttributeError)

_NAMES = ("identifier", "qualified_identifier", "type_identifier")
_LITERALS = {"true": True, "false": False, "null": None}
_CASTS = ("static_cast", "const_cast", "reinterpret_cast")
_STORING = ("push_back", "emplace_back", "insert", "emplace", "assign")
_BUILT_IN_TYPES = {"float", "double", "bool", "DataType", "Format", *numbers.INTEGERS, *standard.STRINGS}
_BUILT_IN_TYPES |= standard.SEQUENCES | standard.TUPLES | standard.MAPS | standard.SETS
_NUMERIC_LIMIT = re.compile(r"(?:std::)?numeric_limits<\s*(?:std::)?(\w+)\s*>::(\w+)")
Template = tuple[Node, Frame] | None
"""A call's explicit template arguments, and where they are written."""

_WORD = re.compile(r"\w+")
_MOVED = object()
"""What `std::move` leaves behind. Nothing can be done with it."""


class Expressions(Objects):
    @abstractmethod
    def invoke(
        self, function: Any, arguments: list[Place], this: Instance | None = None, template: Template = None
    ) -> Any: ...

    def evaluate(self, node: Node, frame: Frame) -> Any:
        try:
            self.budget.spend()
            return self._evaluate(node, frame)
        except NotUnderstood as error:
            error.position = error.position or frame.unit.position(node)
            raise
        except ILL_FORMED:
            raise NotUnderstood(str(not_understood(node)), frame.unit.position(node)) from None

    def _evaluate(self, node: Node, frame: Frame) -> Any:
        kind = node.type
        if kind == "call_expression":
            return self._call(node, frame)
        if kind in _NAMES or kind in ("subscript_expression", "field_expression", "pointer_expression"):
            return self.place(node, frame).get()
        if kind in _LITERALS:
            return _LITERALS[kind]
        match kind:
            case "initializer_list":
                return self._braces(node, frame)
            case "string_literal" | "raw_string_literal" | "concatenated_string":
                return string_of(node)
            case "number_literal":
                return numbers.literal(text_of(node))
            case "this":
                return frame.this
            case "parenthesized_expression" | "condition_clause" | "comma_expression":
                return [self.evaluate(child, frame) for child in children(node)][-1]
            case "lambda_expression":
                return self._closure(node, frame)
            case "compound_literal_expression" | "cast_expression":
                value = self.evaluate(part(node, "value"), frame)
                return self.convert(type_of(part(node, "type")), value, frame)
            case "conditional_expression":
                return self._choose(node, frame)
            case "unary_expression":
                symbol, value = text_of(part(node, "operator")), self.evaluate(part(node, "argument"), frame)
                return not value if symbol == "!" else numbers.unary(symbol, value)
            case "binary_expression":
                return self._binary(node, frame)
            case "assignment_expression" | "update_expression":
                return self._assign(node, frame)
        raise not_understood(node)

    def _choose(self, node: Node, frame: Frame) -> Any:
        branches = [part(node, "consequence"), part(node, "alternative")]
        chosen, other = branches if self.evaluate(part(node, "condition"), frame) else reversed(branches)
        value = self.evaluate(chosen, frame)
        # The result has the common type of both branches, but the other one is evaluated only if that has no effect.
        if isinstance(value, int | float) and other.type in ("number_literal", *_NAMES):
            twin = self.evaluate(other, frame)
            if isinstance(twin, int | float) and numbers.common_type(value, twin) != numbers.common_type(value):
                return numbers.number_as(numbers.common_type(value, twin), value)
        return value

    def _closure(self, node: Node, frame: Frame) -> Closure:
        """It sees the names that are declared so far: copies of those that it captures by value."""
        captures = {"".join(capture.split()) for capture in text_of(part(node, "captures"))[1:-1].split(",")}
        if not all(re.fullmatch(r"=|&?\w*", capture) for capture in captures):
            raise not_understood(part(node, "captures"))
        words = set(_WORD.findall(text_of(node)))
        self.budget.spend_on_items(len(words))
        names = {name: frame.names[name] for name in words if name in frame.names}
        for name, place in names.items():
            if name in captures or ("=" in captures and f"&{name}" not in captures):
                names[name] = Place.of(self.copy(place.get()), place.type)
        return Closure(node, replace(frame, names=ChainMap(names)))

    def _braces(self, node: Node, frame: Frame) -> Braced:
        # Most of a def is lists of enumerators, and looking them up as text is many times faster than by node.
        words = "".join(text_of(node)[1:-1].split()).rstrip(",").split(",")
        constants = self.library.constants
        if all(word.startswith("ge::") and word[4:] in constants for word in words):
            self.budget.spend_on_items(len(words))
            return Braced(constants[word[4:]] for word in words)
        return Braced(self.evaluate(child, frame) for child in children(node))

    def place(self, node: Node, frame: Frame) -> Place:
        """What the expression refers to, or a temporary."""
        if node.type in _NAMES:
            return self._look_up(node, frame)
        if node.type == "subscript_expression":
            container = self.evaluate(part(node, "argument"), frame)
            (index,) = (self.evaluate(child, frame) for child in children(part(node, "indices")))
            return self._item(container, index, frame)
        if node.type == "field_expression":
            owner, name = self._owner(node, frame), text_of(part(node, "field"))
            if isinstance(owner, list):
                return Place(owner, ("first", "second").index(name))
            return owner.fields.get(name) or self._global(node, (owner.of.name, name), frame)
        if node.type == "pointer_expression":
            # A pointer is the object that it points to.
            target = self.place(part(node, "argument"), frame)
            cursor = target.get()
            if isinstance(cursor, int | float) and node.children[0].type == "&":
                raise NotUnderstood("a pointer to a number is not understood")
            if not isinstance(cursor, Cursor):
                return Place.detached(cursor)
            value = standard.target_of(cursor)
            return Place(cursor.holder, cursor.key) if isinstance(cursor.holder, list) else Place.detached(value)
        return Place.detached(self.evaluate(node, frame))

    def _item(self, container: Any, index: Any, frame: Frame) -> Place:
        if not isinstance(container, CppMap):
            return Place(container, standard.checked_index(container, index))
        if container.item_type is None:
            raise NotUnderstood("a set has no `[]`")
        if index not in container:
            container[index] = self.construct(container.item_type, [], frame)
        return Place(container, index, container.item_type)

    def _owner(self, member: Node, frame: Frame) -> Any:
        owner = self.evaluate(part(member, "argument"), frame)
        return standard.target_of(owner) if isinstance(owner, Cursor) else owner

    def _look_up(self, node: Node, frame: Frame) -> Place:
        names, _ = split_name(node)
        if node.type == "qualified_identifier" and node.child_by_field_name("scope") is None:
            return self._global(node, names, replace(frame, namespace=()))
        return (len(names) == 1 and self._local(names[0], frame)) or self._global(node, names, frame)

    def _local(self, name: str, frame: Frame) -> Place | None:
        return frame.names.get(name) or (frame.this.fields.get(name) if frame.this else None)

    def _global(self, node: Node, names: tuple[str, ...], frame: Frame) -> Place:
        entity = self.program.find_one(CppVariable, names, frame.namespace)
        if found := entity or self.program.find_one(Constant, names, frame.namespace):
            is_outside = len(names) == 1 and frame.namespace[: len(found.namespace)] != found.namespace
            if (is_outside and names[0] in self.library.constants) or self.program.may_mean_another(
                found, frame.unit, node
            ):
                raise NotUnderstood(f"`{names[-1]}` is declared more than once; write its namespace")
            return self.variable(found)
        for name in ("::".join(names[-2:]), names[-1]):
            if name in self.library.constants:
                return Place.of(self.library.constants[name])
        if functions := self.program.find(Function, names, frame.namespace):
            return Place.of(tuple(functions))
        position = frame.unit.position(node)
        value = standard.MACROS.get(names[-1], self.library.unknown_name(names[-1], position))
        if value is None:
            raise NotUnderstood(f"`{'::'.join(names)}` is not declared in this file or a header beside it", position)
        return Place.of(value)

    def _binary(self, node: Node, frame: Frame) -> Any:
        symbol = text_of(part(node, "operator"))
        left = self.evaluate(part(node, "left"), frame)
        if symbol in ("&&", "and"):
            return bool(left and self.evaluate(part(node, "right"), frame))
        if symbol in ("||", "or"):
            return bool(left or self.evaluate(part(node, "right"), frame))
        return self._operate(symbol, left, self.evaluate(part(node, "right"), frame))

    def _operate(self, symbol: str, left: Any, right: Any) -> Any:
        if isinstance(left, int | float) and isinstance(right, int | float):
            return numbers.binary(symbol, left, right)
        if isinstance(left, str) and isinstance(right, str):
            self.budget.spend_on_items(len(left) + len(right))
        elif symbol not in ("==", "!=") and not isinstance(left, Cursor):
            raise NotUnderstood(f"`{symbol}` is applied to something that is not a number")
        elif isinstance(left, Instance) and isinstance(right, Instance):
            raise NotUnderstood(f"`{symbol}` is applied to objects")
        return (numbers.COMPARISONS.get(symbol) or numbers.ARITHMETIC[symbol])(left, right)

    def _assign(self, node: Node, frame: Frame) -> Any:
        symbol = text_of(part(node, "operator"))
        if node.type == "update_expression":
            target = self.place(part(node, "argument"), frame)
            before = target.get()
            self._store(target, self._operate(symbol[0], before, 1), node, frame)
            return target.get() if node.children[0].type == symbol else before
        value = self.evaluate(part(node, "right"), frame)
        target = self.place(part(node, "left"), frame)
        if symbol != "=":
            value = self._operate(symbol[:-1], target.get(), value)
        self._store(target, value, node, frame)
        return target.get()

    def _store(self, target: Place, value: Any, node: Node, frame: Frame) -> None:
        before = target.get()
        if isinstance(target.holder, Detached) or (isinstance(before, Native) and not before.assignable):
            raise not_understood(node)
        target.holder[target.key] = numbers.number_like(before, self.convert(target.type, value, frame))

    def arguments(self, argument_list: Node, frame: Frame) -> list[Place]:
        if argument_list.type == "parameter_list":
            self.budget.spend(20)
            unit, argument_list = as_arguments(argument_list, frame.unit)
            frame = replace(frame, unit=unit)
        return [self.place(node, frame) for node in children(argument_list)]

    def _call(self, node: Node, frame: Frame) -> Any:
        callee, argument_list = part(node, "function"), part(node, "arguments")
        if callee.type == "field_expression":
            owner = self._owner(callee, frame)
            result = self._call_member(owner, part(callee, "field"), argument_list, frame)
            self._convert_items(part(callee, "argument"), owner, frame)
            return result
        if callee.type not in (*_NAMES, "template_function", "primitive_type"):
            return self.invoke(self.evaluate(callee, frame), self.arguments(argument_list, frame))
        names, template = split_name(callee)
        if len(names) == 1 and (local := self._local(names[0], frame)):
            return self.invoke(local.get(), self.arguments(argument_list, frame))
        if variable := self.program.find_one(CppVariable, names, frame.namespace):
            return self.invoke(self.variable(variable).get(), self.arguments(argument_list, frame))
        if self._is_type(names[-1]):
            values = [place.get() for place in self.arguments(argument_list, frame)]
            return self.construct(type_of(callee), values, frame)
        if functions := self.program.find(Function, names, frame.namespace):
            arguments = self.arguments(argument_list, frame)
            return self.invoke(tuple(functions), arguments, frame.this, template and (template, frame))
        if frame.this and frame.this.base and names[:-1] in ((), ("OpDef",)) and frame.this.base.has(names[-1]):
            return self._call_member(frame.this, callee, argument_list, frame)
        return self._call_standard(callee, self.arguments(argument_list, frame), frame)

    def _convert_items(self, written: Node, container: Any, frame: Frame) -> None:
        """A vector of numbers converts what is put into it."""
        if isinstance(container, list) and container and written.type in _NAMES:
            item_type = self.resolve(self.resolve(self.place(written, frame).type, frame).argument(0), frame)
            if isinstance(container[-1], int | float):
                container[-1] = numbers.number_as(item_type.name, container[-1])

    def _is_type(self, name: str) -> bool:
        own = any(isinstance(entity, Class | Alias) for entity in self.program.entities.get(name, ()))
        return own or name in _BUILT_IN_TYPES or name in self.library.classes

    def _call_member(self, owner: Any, label: Node, argument_list: Node, frame: Frame) -> Any:
        (*_, method), template = split_name(label)
        if isinstance(owner, Instance):
            if functions := self._methods(owner.of, method):
                arguments = self.arguments(argument_list, frame)
                return self.invoke(tuple(functions), arguments, owner, template and (template, frame))
            owner = owner.base
        is_callback = isinstance(owner, Native) and owner.takes_callback(method)
        values = [] if is_callback else [place.get() for place in self.arguments(argument_list, frame)]
        try:
            if isinstance(owner, Native):
                self.budget.spend_on_items(sum(len(value) for value in values if isinstance(value, list)))
                return owner.call(method, values, frame.unit.position(label))
            values = [self.copy(value) for value in values] if method in _STORING else values
            return standard.call_method(owner, method, values, self.budget)
        except NotUnderstood as error:
            error.position = error.position or frame.unit.position(label)
            raise

    def _methods(self, of: Class, name: str) -> list[Function]:
        self.budget.spend()
        found = self.program.find(Function, (of.name, name), of.scope)
        for base in of.bases:
            if not found and (parent := self.program.find_one(Class, (base,), of.namespace)):
                found = self._methods(parent, name)
        return found

    def _call_standard(self, callee: Node, places: list[Place], frame: Frame) -> Any:
        names, template = split_name(callee)
        values = [place.get() for place in places]
        if names[-1] == "move":
            (source,) = places
            if isinstance(values[0], list | CppMap | str):
                source.holder[source.key] = _MOVED
            return values[0]
        if template and names[-1] in ("min", "max"):
            values = [self.convert(type_of(children(template)[0]), value, frame) for value in values]
        if limit := _NUMERIC_LIMIT.fullmatch(text_of(callee)):
            return standard.numeric_limit(limit[1], limit[2])
        if template and names[-1] in _CASTS:
            return self.convert(type_of(children(template)[0]), values[0], frame)
        if template and names[-1] == "get":
            return values[0][standard.checked_index(values[0], self.evaluate(children(template)[0], frame))]
        return standard.call_function(
            names[-1], values, lambda function, item: self.invoke(function, [Place.detached(item)]), self.budget
        )
