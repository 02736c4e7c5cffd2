"""Runs statements, functions and constructors: the top layer of the evaluator."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Literal

from tree_sitter import Node

from opgen.adopt.readers.cpp import standard
from opgen.adopt.readers.cpp.expressions import ILL_FORMED, Expressions, Template
from opgen.adopt.readers.cpp.objects import Closure, Frame, Instance, Library
from opgen.adopt.readers.cpp.program import Class, Constant, CppProgram, CppVariable, Function, parameters_of
from opgen.adopt.readers.cpp.syntax import (
    Declarator,
    Unit,
    children,
    declarator_of,
    not_understood,
    part,
    require_valid,
    split_name,
    text_of,
    type_of,
)
from opgen.adopt.readers.cpp.values import Braced, Budget, CppType, NotUnderstood, Place
from opgen.adopt.readers.records import Note
from opgen.adopt.readers.source import excerpt

_WITHOUT_EFFECT = ("comment", "using_declaration", "static_assert_declaration")
_LOCAL_TYPES = ("alias_declaration", "type_definition", "struct_specifier", "class_specifier", "enum_specifier")


@dataclass(frozen=True)
class _Jump:
    kind: Literal["break", "continue", "return"]
    value: Any = None


class CppEvaluator(Expressions):
    def __init__(self, program: CppProgram, library: Library, budget: Budget) -> None:
        super().__init__(program, library, budget)
        self.skipped: list[Note] = []
        """Statements of a library class's subclass's constructor that failed. The ones after them still run."""
        self.statics: dict[Node, Place] = {}

    def variable(self, entity: CppVariable | Constant) -> Place:
        frame = Frame(entity.unit, entity.namespace)
        if isinstance(entity, Constant):
            return Place.of(entity.offset + (self.evaluate(entity.base, frame) if entity.base else 0))
        entity.used = True
        if entity.place is None:
            require_valid(entity.node, entity.unit)
            entity.place = self._initialize(entity.type, entity.declarator, entity.initializer, frame)
        return entity.place

    def _initialize(self, declared: CppType, declarator: Declarator, initializer: Node | None, frame: Frame) -> Place:
        if initializer is None:
            return Place.of(self.construct(declared, [], frame), declared)
        if initializer.type in ("argument_list", "parameter_list"):
            values = [place.get() for place in self.arguments(initializer, frame)]
            return Place.of(self.construct(declared, values, frame), declared)
        return self._bind(declared, declarator, self.place(initializer, frame), frame)

    def _bind(self, declared: CppType, declarator: Declarator, given: Place, frame: Frame) -> Place:
        value = given.get()
        if declarator.reference and not isinstance(value, Braced):
            return given
        if declarator.pointer and not declarator.sizes:
            return Place.of(value)
        return Place.of(self.convert(declared, value, frame), declared)

    def _declare(self, declarator: Declarator, place: Place, frame: Frame) -> None:
        if declarator.name is None:
            return
        if declarator.name.type != "structured_binding_declarator":
            frame.names[text_of(declarator.name)] = place
            return
        value = place.get()
        parts = value.fields.values() if isinstance(value, Instance) else (Place(value, i) for i in range(len(value)))
        frame.names.update(zip(map(text_of, children(declarator.name)), parts, strict=True))

    def invoke(
        self, function: Any, arguments: list[Place], this: Instance | None = None, template: Template = None
    ) -> Any:
        if isinstance(function, Closure):
            signature = declarator_of(function.node.child_by_field_name("declarator"))
            frame = function.frame.inner()
            self._pass(parameters_of(signature.parameters), arguments, frame)
            jump = self._execute(part(function.node, "body"), frame)
            value = jump and jump.value
            returns = _trailing_type(function.node.child_by_field_name("declarator"))
            return self.convert(returns, value, frame) if returns and isinstance(value, int | float) else value
        chosen = _overload(function, len(arguments))
        frame = self._enter(chosen, arguments, this, template)
        jump = self._execute(part(chosen.node, "body"), frame)
        value = jump and jump.value
        return self.convert(chosen.returns, value, frame) if chosen.returns else value

    def _enter(
        self, function: Function, arguments: list[Place], this: Instance | None, template: Template = None
    ) -> Frame:
        require_valid(function.node, function.unit)
        function.used = True
        frame = Frame(function.unit, function.namespace, this)
        if template:
            self._pass_template(function, *template, frame)
        self._pass(function.parameters, arguments, frame)
        return frame

    def _pass_template(self, function: Function, arguments: Node, caller: Frame, frame: Frame) -> None:
        parameters = children(part(function.node.parent or function.node, "parameters"))
        for parameter, argument in zip(parameters, children(arguments), strict=False):
            given = type_of(argument) if argument.type == "type_descriptor" else argument
            if name := parameter.child_by_field_name("declarator"):
                frame.names[text_of(name)] = Place.of(self.constant(given, caller))
            else:
                frame.types[text_of(children(parameter)[0])] = self.resolve(type_of(argument), caller)

    def _pass(self, parameters: list[Node], arguments: list[Place], frame: Frame) -> None:
        for index, parameter in enumerate(parameters):
            given = arguments[index] if index < len(arguments) else self.place(part(parameter, "default_value"), frame)
            declarator = declarator_of(parameter.child_by_field_name("declarator"))
            declared = declarator.full_type(type_of(parameter.child_by_field_name("type")))
            self._declare(declarator, self._bind(declared, declarator, given, frame), frame)

    def instantiate(self, of: Class, arguments: list[Any]) -> Instance:
        instance = Instance(of)
        self._construct(instance, of, [Place.of(argument) for argument in arguments])
        return instance

    def _construct(self, instance: Instance, of: Class, arguments: list[Place]) -> None:
        self.budget.spend()
        if self.program.has_special_members(of):
            raise NotUnderstood(f"`{of.name}` has its own destructor, copy constructor or assignment")
        constructors = self.program.find(Function, (of.name, of.name), of.scope)
        if not constructors:
            self._construct_aggregate(instance, of, arguments)
            return
        constructor = _overload(constructors, len(arguments))
        frame = self._enter(constructor, arguments, instance)
        lists = [child for child in constructor.node.named_children if child.type == "field_initializer_list"]
        items = [children(item) for initializers in lists for item in children(initializers)]
        given = {split_name(item[0])[0][-1]: item[-1] for item in items}
        if of.name in given:
            raise NotUnderstood(f"one constructor of `{of.name}` calls another")
        for base in of.bases:
            self._construct_base(instance, base, self.arguments(given[base], frame) if base in given else [])
        for member in of.fields:
            initializer = given.get(member.name, member.initializer)
            instance.fields[member.name] = self._initialize(member.type, member.declarator, initializer, frame)
        body = part(constructor.node, "body")
        if instance.base is None:
            self._execute(body, frame)
        else:
            self._execute_what_can_be(body, frame)

    def _construct_aggregate(self, instance: Instance, of: Class, arguments: list[Place]) -> None:
        frame = Frame(of.unit, of.scope, instance)
        for base in of.bases:
            self._construct_base(instance, base, arguments)
            arguments = []
        for index, member in enumerate(of.fields):
            if index < len(arguments):
                instance.fields[member.name] = self._bind(member.type, member.declarator, arguments[index], frame)
            else:
                instance.fields[member.name] = self._initialize(
                    member.type, member.declarator, member.initializer, frame
                )

    def _construct_base(self, instance: Instance, name: str, arguments: list[Place]) -> None:
        if name in self.library.classes:
            instance.base = self.library.classes[name]([argument.get() for argument in arguments])
        elif base := self.program.find_one(Class, (name,), instance.of.namespace):
            self._construct(instance, base, arguments)
        else:
            raise NotUnderstood(f"the base class `{name}` is not declared in this file or a header beside it")

    def _execute_what_can_be(self, body: Node, frame: Frame) -> None:
        for statement in children(body):
            try:
                if self._execute(statement, frame):
                    return
            except NotUnderstood as error:
                if self.budget.left < 0:
                    raise
                self.skipped.append(Note(error.position or frame.unit.position(statement), str(error)))

    def _execute(self, node: Node, frame: Frame) -> _Jump | None:
        try:
            self.budget.spend()
            return self._execute_statement(node, frame)
        except NotUnderstood as error:
            error.position = error.position or frame.unit.position(node)
            raise
        except ILL_FORMED:
            raise NotUnderstood(str(not_understood(node)), frame.unit.position(node)) from None

    def _execute_all(self, statements: Iterable[Node], frame: Frame) -> _Jump | None:
        return next(filter(None, (self._execute(statement, frame) for statement in statements)), None)

    def _execute_statement(self, node: Node, frame: Frame) -> _Jump | None:
        match node.type:
            case "expression_statement":
                for expression in children(node):
                    self.evaluate(expression, frame)
            case "declaration":
                self._execute_declaration(node, frame)
            case "compound_statement" | "else_clause":
                return self._execute_all(children(node), frame.inner())
            case "return_statement":
                return _Jump("return", next((self.evaluate(child, frame) for child in children(node)), None))
            case "break_statement":
                return _Jump("break")
            case "continue_statement":
                return _Jump("continue")
            case "if_statement":
                holds = self.evaluate(part(node, "condition"), frame)
                branch = node.child_by_field_name("consequence" if holds else "alternative")
                return self._execute(branch, frame) if branch else None
            case "switch_statement":
                return self._switch(node, frame.inner())
            case "for_statement" | "while_statement" | "do_statement":
                return self._repeat(part(node, "body"), self._turns(node, frame.inner()))
            case "for_range_loop":
                return self._repeat(part(node, "body"), self._range_turns(node, frame))
            case kind if kind in _LOCAL_TYPES:
                if not any(entity.node == node for entities in self.program.entities.values() for entity in entities):
                    self.program.add(frame.unit, node, frame.namespace)
            case kind if kind not in _WITHOUT_EFFECT:
                raise not_understood(node)
        return None

    def _execute_declaration(self, node: Node, frame: Frame) -> None:
        is_static = any(child.type == "storage_class_specifier" for child in node.children)
        for written in node.children_by_field_name("declarator"):
            declarator = declarator_of(written)
            declared = declarator.full_type(type_of(node.child_by_field_name("type")))
            initializer = declarator.value or declarator.parameters
            place = self.statics.get(written) or self._initialize(declared, declarator, initializer, frame)
            # Each instance of a template has its own.
            if is_static and not frame.types:
                self.statics[written] = place
            self._declare(declarator, place, frame)

    def _switch(self, node: Node, frame: Frame) -> _Jump | None:
        value = self.evaluate(part(node, "condition"), frame)
        cases = [(case.child_by_field_name("value"), case) for case in children(part(node, "body"))]
        starts = [index for index, (label, _) in enumerate(cases) if label and self.evaluate(label, frame) == value]
        starts += [index for index, (label, _) in enumerate(cases) if label is None]
        reached = cases[starts[0] :] if starts else []
        jump = self._execute_all((item for label, case in reached for item in children(case) if item != label), frame)
        return None if jump and jump.kind == "break" else jump

    def _repeat(self, body: Node, turns: Iterable[Frame]) -> _Jump | None:
        for frame in turns:
            jump = self._execute(body, frame)
            if jump and jump.kind != "continue":
                return jump if jump.kind == "return" else None
        return None

    def _turns(self, loop: Node, frame: Frame) -> Iterable[Frame]:
        start, condition, update = map(loop.child_by_field_name, ("initializer", "condition", "update"))
        if start:
            (self._execute if start.type == "declaration" else self.evaluate)(start, frame)
        if loop.type == "do_statement":
            yield frame
        while condition is None or self.evaluate(condition, frame):
            yield frame
            if update:
                self.evaluate(update, frame)

    def _range_turns(self, loop: Node, frame: Frame) -> Iterable[Frame]:
        items = standard.items_of(self.evaluate(part(loop, "right"), frame))
        declarator = declarator_of(part(loop, "declarator"))
        declared = declarator.full_type(type_of(loop.child_by_field_name("type")))
        for index in range(len(items)):
            turn = frame.inner()
            self._declare(declarator, self._bind(declared, declarator, Place(items, index), turn), turn)
            yield turn


def _trailing_type(signature: Node | None) -> CppType | None:
    arrows = [child for child in children(signature) if child.type == "trailing_return_type"] if signature else []
    return type_of(children(arrows[0])[0]) if arrows else None


def _overload(functions: Iterable[Function], count: int) -> Function:
    fitting = [function for function in functions if function.takes(count)]
    if len(fitting) != 1:
        raise NotUnderstood(
            f"{len(fitting)} functions of this name take {count} arguments, and opgen needs exactly one"
        )
    return fitting[0]


def evaluate_constant(text: str, library: Library) -> Any:
    """The value of one expression that uses only the library's names. Raises Unsupported."""
    unit = Unit("", f"auto value = {text}\n;")
    program = CppProgram()
    try:
        program.add(unit, unit.root)
        variable = None if unit.root.has_error else program.find_one(CppVariable, ("value",), ())
        if variable is not None:
            return CppEvaluator(program, library, Budget()).variable(variable).get()
    except (RecursionError, *ILL_FORMED):
        pass
    raise NotUnderstood(f"`{excerpt(text)}` is not understood")
