"""An index of what the files declare outside function bodies. Nothing is evaluated until it is used."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from itertools import takewhile
from typing import TypeVar

from tree_sitter import Node

from opgen.adopt.readers.cpp.syntax import Declarator, Unit, children, declarator_of, part, split_name, text_of, type_of
from opgen.adopt.readers.cpp.values import CppType, NotUnderstood, Place

Namespace = tuple[str, ...]

_NAME_OR_CALL = re.compile(r"(?!void$)[\w:]+(?:\(.*\)|\[.*\])?", re.DOTALL)
_USING = re.compile(rb"\busing\s+(?:namespace\s+)?([\w:]+)\s*;")
_WITHOUT_EFFECT = {"comment", "using_declaration", "static_assert_declaration", "access_specifier"}
_WITHOUT_EFFECT |= {"namespace_alias_definition", "friend_declaration"}


@dataclass(eq=False)
class Entity:
    """A class counts as a namespace, so methods and static members are found as other names are."""

    name: str
    namespace: Namespace
    unit: Unit
    node: Node
    used: bool = field(default=False, kw_only=True)


@dataclass(eq=False)
class CppVariable(Entity):
    type: CppType
    declarator: Declarator
    initializer: Node | None
    place: Place | None = None


@dataclass(eq=False)
class Constant(Entity):
    """An enumerator: `offset` past the last value written in its enum."""

    base: Node | None
    offset: int


@dataclass(eq=False)
class Function(Entity):
    parameters: list[Node]
    returns: CppType | None
    """None where it returns a reference or a pointer."""

    def takes(self, count: int) -> bool:
        needed = sum(parameter.type == "parameter_declaration" for parameter in self.parameters)
        return needed <= count <= len(self.parameters)


@dataclass(eq=False)
class Class(Entity):
    bases: list[str]
    fields: list[CppVariable] = field(default_factory=list)

    @property
    def scope(self) -> Namespace:
        return (*self.namespace, self.name)


@dataclass(eq=False)
class Alias(Entity):
    type: CppType


E = TypeVar("E", bound=Entity)


def parameters_of(parameter_list: Node | None) -> list[Node]:
    return [node for node in children(parameter_list) if text_of(node) != "void"] if parameter_list else []


class CppProgram:
    def __init__(self) -> None:
        self.entities: dict[str, list[Entity]] = defaultdict(list)
        self.statements: list[tuple[Unit, Namespace, Node]] = []
        """What stands outside functions and declares nothing, such as a registering macro."""
        self.variables: list[CppVariable] = []
        """Those outside functions and objects, in the order of their initialisation."""
        self.usings: set[Namespace] = set()
        """What any `using` names, whatever its scope."""

    def add_unit(self, unit: Unit) -> None:
        self.usings |= {tuple(name.decode().strip(":").split("::")) for name in _USING.findall(unit.data)}
        self.add(unit, unit.root)

    def find(self, kind: type[E], names: tuple[str, ...], inside: Namespace) -> list[E]:
        """The entities that a name can mean. One in no enclosing namespace is taken to be visible through `using`."""
        qualifier = names[:-1]
        found = [
            entity
            for entity in self.entities.get(names[-1], ())
            if isinstance(entity, kind) and (not qualifier or entity.namespace[-len(qualifier) :] == qualifier)
        ]
        if len(found) < 2:
            return found
        nearness = [_nearness(entity.namespace[: len(entity.namespace) - len(qualifier)], inside) for entity in found]
        return [
            entity
            for entity, near in zip(found, nearness, strict=True)
            if near == max(nearness) or (near < 0 and self._is_brought_in(entity))
        ]

    def _is_brought_in(self, entity: Entity) -> bool:
        """Whether a `using` may let the entity hide one that is nearer."""
        paths = (entity.namespace, (*entity.namespace, entity.name))
        return any(path[-len(using) :] == using for path in paths for using in self.usings)

    def may_mean_another(self, entity: Entity, unit: Unit, use: Node) -> bool:
        """Outside classes, a name cannot mean what is declared below its use."""
        is_below = entity.unit is unit and entity.node.start_byte > use.start_byte
        has_namesake = any(other.namespace != entity.namespace for other in self.entities[entity.name])
        return is_below and has_namesake and not (entity.namespace and self.find(Class, entity.namespace[-1:], ()))

    def has_special_members(self, of: Class) -> bool:
        """Whether copying, assigning or destroying an object of the class runs code of its own."""
        for function in self.find(Function, (of.name, of.name), of.scope):
            if [type_of(each.child_by_field_name("type")).name for each in function.parameters] == [of.name]:
                return True
        special = (self.find(Function, (of.name, name), of.scope) for name in (f"~{of.name}", "operator="))
        return any(children(part(function.node, "body")) for functions in special for function in functions)

    def find_one(self, kind: type[E], names: tuple[str, ...], inside: Namespace) -> E | None:
        found = self.find(kind, names, inside)
        if len(found) > 1:
            raise NotUnderstood(f"`{names[-1]}` is declared more than once")
        return found[0] if found else None

    def add(self, unit: Unit, node: Node, namespace: Namespace = (), owner: Class | None = None) -> None:
        kind = node.type
        if kind in ("translation_unit", "declaration_list", "field_declaration_list"):
            for child in node.named_children:
                self.add(unit, child, namespace, owner)
        elif kind in ("namespace_definition", "linkage_specification"):
            name = node.child_by_field_name("name")
            inner = (*namespace, *text_of(name).replace(" ", "").split("::")) if name else namespace
            self.add(unit, node.named_children[-1], inner)
        elif kind == "template_declaration":
            self.add(unit, node.named_children[-1], namespace, owner)
        elif kind in ("class_specifier", "struct_specifier"):
            self._add_class(unit, node, namespace)
        elif kind == "enum_specifier":
            self._add_enum(unit, node, namespace)
        elif kind == "function_definition":
            self._add_function(unit, node, namespace)
        elif kind in ("declaration", "field_declaration"):
            self._add_variables(unit, node, namespace, owner)
        elif kind in ("alias_declaration", "type_definition"):
            name = node.child_by_field_name("name") or node.child_by_field_name("declarator") or node
            self._declare(Alias(text_of(name), namespace, unit, node, type_of(node.child_by_field_name("type"))))
        elif kind not in _WITHOUT_EFFECT and text_of(node) != ";":
            self.statements.append((unit, namespace, node))

    def _declare(self, entity: Entity) -> None:
        self.entities[entity.name].append(entity)

    def _add_class(self, unit: Unit, node: Node, namespace: Namespace) -> None:
        name, body = node.child_by_field_name("name"), node.child_by_field_name("body")
        if name is None or body is None:
            return
        clauses = [child for child in node.named_children if child.type == "base_class_clause"]
        bases = [type_of(base).name for clause in clauses for base in children(clause) if "access" not in base.type]
        declared = Class(text_of(name), namespace, unit, node, bases)
        self._declare(declared)
        self.add(unit, body, declared.scope, declared)

    def _add_enum(self, unit: Unit, node: Node, namespace: Namespace) -> None:
        name, body = node.child_by_field_name("name"), node.child_by_field_name("body")
        scope = (*namespace, text_of(name)) if name else namespace
        base, offset = None, 0
        for enumerator in children(body) if body else ():
            if value := enumerator.child_by_field_name("value"):
                base, offset = value, 0
            label = text_of(enumerator.child_by_field_name("name") or enumerator)
            self._declare(Constant(label, scope, unit, enumerator, base, offset))
            offset += 1

    def _add_function(self, unit: Unit, node: Node, namespace: Namespace) -> None:
        declarator = declarator_of(node.child_by_field_name("declarator"))
        if declarator.name is None or node.child_by_field_name("body") is None:
            return
        names, _ = split_name(declarator.name)
        returns = None if declarator.reference or declarator.pointer else type_of(node.child_by_field_name("type"))
        parameters = parameters_of(declarator.parameters)
        self._declare(Function(names[-1], namespace + names[:-1], unit, node, parameters, returns))

    def _add_variables(self, unit: Unit, node: Node, namespace: Namespace, owner: Class | None) -> None:
        type_node = node.child_by_field_name("type")
        if type_node and type_node.type in ("class_specifier", "struct_specifier", "enum_specifier"):
            self.add(unit, type_node, namespace)
        is_static = any(text_of(child) == "static" for child in takewhile(lambda c: c != type_node, node.children))
        for written in node.children_by_field_name("declarator"):
            declarator = declarator_of(written)
            if declarator.name is None or (declarator.parameters and not looks_like_arguments(declarator.parameters)):
                continue
            names, _ = split_name(declarator.name)
            initializer = declarator.value or declarator.parameters or node.child_by_field_name("default_value")
            full_type = declarator.full_type(type_of(type_node))
            variable = CppVariable(names[-1], namespace + names[:-1], unit, node, full_type, declarator, initializer)
            if owner and not is_static:
                owner.fields.append(variable)
            elif not (owner and initializer is None):
                self._declare(variable)
                self.variables.append(variable)


def looks_like_arguments(parameter_list: Node) -> bool:
    """Whether the `(a, b)` of what parses as a function's declaration may be a constructor's arguments."""
    parameters = children(parameter_list)
    return bool(parameters) and all(_NAME_OR_CALL.fullmatch(text_of(parameter)) for parameter in parameters)


def _nearness(namespace: Namespace, inside: Namespace) -> int:
    return len(namespace) if inside[: len(namespace)] == namespace else -1
