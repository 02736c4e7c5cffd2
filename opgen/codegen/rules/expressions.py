"""Prints the tree of a rule as one C++ expression over the support library.

There, an error is a value that spreads like an unknown. So the order of evaluation does not matter, and lets and both
branches of a conditional are computed eagerly with the same result as Python's lazy evaluation.
"""

import math
from collections.abc import Mapping
from functools import partial, reduce
from typing import Protocol

from opgen.cann.floats import to_float32
from opgen.codegen import cpp
from opgen.codegen.rules.layout import Brackets, Chain, Code, Lambda, call, flat, text_literal
from opgen.rules import build, tree
from opgen.rules.limits import INT_MAX, INT_MIN
from opgen.rules.operations import OPERATIONS, Value
from opgen.rules.types import DTYPE, FLOAT, FORMAT, INT, Type

_TYPE_NAMES = {
    "int": "Int",
    "dtype": "Int",
    "format": "Int",
    "bool": "Bool",
    "float": "Float",
    "string": "String",
    "port": "Tensor<Int>",
}
_PRECEDENCE = {"||": 1, "&&": 1, "+": 3, "-": 3, "*": 4, "/": 4}
_COMPARISON = 2
_MEMBERS = {"rank": "Rank()", "size": "Size()"}

Variables = Mapping[str, str]


class Locals(Protocol):
    def named(self, node: tree.PortRef | tree.AttrRef | tree.Let) -> str:
        """The local that holds a port, attr or let."""

    def holding(self, node: tree.Operation) -> str | None:
        """The local that already holds this result, if there is one."""

    def variable(self, name: str, enclosing: Variables) -> str:
        """A name for a lambda's parameter that hides no other."""


def type_name(value_type: Type) -> str:
    if value_type.element is None:
        return _TYPE_NAMES[value_type.kind]
    return f"Tuple<{type_name(value_type.element)}>"


def literal(value: Value, value_type: Type) -> Code:
    """Integers, dtypes and formats are left bare, to convert where they are used."""
    if value_type.element is not None:
        items = tuple(literal(item, value_type.element) for item in value)
        return Brackets(f"{type_name(value_type)}{{", items, "}")
    match value_type.kind:
        case "dtype":
            return cpp.ge_dtype(value)
        case "format":
            return cpp.ge_format(value)
        case "bool":
            return f"Bool({cpp.bool_literal(value)})"
        case "float":
            return f"Float({float(value)!r})" if math.isfinite(value) else f"Float({cpp.float_literal(value)})"
        case "string":
            return call("String", text_literal(value))
    return {INT_MAX: "INT64_MAX", INT_MIN: "INT64_MIN"}.get(value, str(value))


def attr_literal(value: Value, value_type: Type) -> Code:
    """An attr's value as a rule sees it, which for a float is in the 32 bits that CANN stores."""
    if value_type == FLOAT:
        stored = to_float32(value)
        # The compiler warns of a literal that becomes zero or infinite.
        return f"Float({cpp.float_literal(value if 0 < abs(stored) < math.inf else stored)})"
    if value_type.element == FLOAT:
        return Brackets("Tuple<Float>{", tuple(attr_literal(item, FLOAT) for item in value), "}")
    return literal(value, value_type)


def _without_enum_conversion(node: tree.Node) -> tree.Node:
    """In C++, dtypes and formats already are their integers."""
    is_conversion = isinstance(node, tree.Operation) and not OPERATIONS[node.function].cpp
    return next(node.children()) if is_conversion else node


def _is_bare(node: tree.Node) -> bool:
    node = _without_enum_conversion(node)
    return isinstance(node, tree.Const) and node.type in (INT, DTYPE, FORMAT)


class ExpressionPrinter:
    def __init__(self, names: Locals) -> None:
        self._names = names

    def typed(self, node: tree.Node, variables: Variables) -> Code:
        """For places where C++ deduces the type from the expression."""
        code = self.print(node, variables)
        return call("Int", code) if _is_bare(node) else code

    def print(self, node: tree.Node, variables: Variables) -> Code:
        node = _without_enum_conversion(node)
        match node:
            case tree.Const():
                return literal(node.value, node.type)
            case tree.Unknown():
                return f"{type_name(node.type)}(UNKNOWN)"
            case tree.ItemRef():
                return variables[node.name]
            case tree.PortRef() | tree.AttrRef() | tree.Let():
                return self._names.named(node)
            case tree.IsAbsent():
                return f"{self._names.named(build.port('input', node.name))}.IsAbsent()"
            case tree.Field():
                return self._field(node, variables)
            case tree.TupleOf():
                return Brackets(f"{type_name(node.type)}{{", self._each(node.items, variables), "}")
            case tree.Operation():
                return self._names.holding(node) or self._call(node, variables)
            case tree.Logic():
                return _chain("&&" if node.operator == "and" else "||", self._each(node.operands, variables))
            case tree.If():
                function = "If<Int>" if _is_bare(node.then) or _is_bare(node.otherwise) else "If"
                return call(function, *self._each((node.condition, node.then, node.otherwise), variables))
            case tree.Generator():
                parts = [node.element] if node.condition is None else [node.condition, node.element]
                function = "Map" if node.condition is None else "MapIf"
                lambdas = (self._lambda(node, part, variables) for part in parts)
                return call(function, self.print(node.source, variables), *lambdas)
            case tree.Quantifier():
                function = "All" if node.operator == "and" else "Any"
                return call(function, self.print(node.source, variables), self._lambda(node, node.test, variables))
        raise TypeError(f"tensors have no C++ form outside kernels: {node!r}")

    def _each(self, nodes: tuple[tree.Node, ...], variables: Variables) -> tuple[Code, ...]:
        return tuple(self.print(node, variables) for node in nodes)

    def _field(self, node: tree.Field, variables: Variables) -> Code:
        port, member = self.print(node.port, variables), _MEMBERS.get(node.name, node.name)
        if isinstance(port, Brackets):
            return Brackets(port.opening, port.items, f"{port.closing}.{member}")
        return f"{port}.{member}"

    def _lambda(self, loop: tree.Generator | tree.Quantifier, result: tree.Node, variables: Variables) -> Code:
        name = self._names.variable(loop.variable, variables)
        code = self.typed(result, {**variables, loop.variable: name})
        parameter = f" {name}" if _reads(result, loop.variable) else ""
        return Lambda(f"[&](const {type_name(loop.source.type.item)}&{parameter})", code)

    def _call(self, node: tree.Operation, variables: Variables) -> Code:
        first, *others = node.args
        if node.function == "broadcast" and isinstance(first, tree.TupleOf) and len(first.items) > 1:
            return reduce(partial(call, "Broadcast"), self._each(first.items, variables))
        function = OPERATIONS[node.function].cpp
        is_operator = not function[0].isalpha()
        # Among bare integers, C++ would use its own operators, which do not check for overflow.
        needs_type = all(map(_is_bare, others)) and not function.endswith("<Int>")
        args = [(self.typed if needs_type else self.print)(first, variables), *self._each(tuple(others), variables)]
        if is_operator and not others:
            return _prefixed(function, args[0])
        if is_operator:
            # Compilers warn of `!a == b`.
            is_negation = isinstance(first, tree.Operation) and first.function == "not"
            return _chain(function, (Brackets("(", (args[0],), ")") if is_negation else args[0], args[1]))
        for default in reversed(OPERATIONS[node.function].cpp_defaults):
            if node.args[len(args) - 1] != tree.Const(INT, default):
                break
            args.pop()
        return call(function, *args)


def _prefixed(prefix: str, code: Code) -> Code:
    # Two minus signs in a row would be a decrement.
    if isinstance(code, Chain) or flat(code).startswith("-"):
        return Brackets(f"{prefix}(", (code,), ")")
    if isinstance(code, Brackets):
        return Brackets(prefix + code.opening, code.items, code.closing)
    return f"{prefix}{code}"


def _chain(operator: str, operands: tuple[Code, ...]) -> Chain:
    precedence = _PRECEDENCE.get(operator, _COMPARISON)
    parts: list[Code] = []
    for index, operand in enumerate(operands):
        if not isinstance(operand, Chain) or operand.precedence > precedence:
            parts.append(operand)
        elif index == 0 and operand.operator == operator and precedence != _COMPARISON:
            parts.extend(operand.operands)
        elif index == 0 and operand.precedence == precedence > _COMPARISON:
            parts.append(operand)
        else:
            parts.append(Brackets("(", (operand,), ")"))
    return Chain(operator, tuple(parts), precedence)


def _reads(node: tree.Node, variable: str) -> bool:
    if isinstance(node, tree.ItemRef):
        return node.name == variable
    if isinstance(node, tree.Generator | tree.Quantifier) and node.variable == variable:
        return _reads(node.source, variable)
    return any(_reads(child, variable) for child in node.children())
