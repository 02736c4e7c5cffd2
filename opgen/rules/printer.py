"""Prints a tree as rule text on one line, with the brackets that it needs.

Conversions have no spelling. They are left out, and compiling the text puts them back.
"""

from collections.abc import Iterable
from typing import Literal

from opgen.rules import tree
from opgen.rules.limits import INT_MAX, INT_MIN
from opgen.rules.syntax import spelt_in_rules
from opgen.rules.tree import Node
from opgen.rules.types import INT, STRING, TENSOR

_CONDITIONAL, _OR, _AND, _NOT, _COMPARISON, _SUM, _PRODUCT, _UNARY, _ATOM = range(9)
_ORDERS = {"less": "<", "less_equal": "<=", "greater": ">", "greater_equal": ">="}
_OPERATORS = {
    _COMPARISON: {"equal": "==", "not_equal": "!=", "in": "in", **_ORDERS},
    _SUM: {"add": "+", "subtract": "-", "concat": "+"},
    _PRODUCT: {"multiply": "*", "divide": "/", "floor_divide": "//", "remainder": "%"},
}
_CONVERSIONS = ("bool_to_int", "int_to_float", "int_to_dtype", "dtype_to_int", "format_to_int")

_Printed = tuple[str, int]
"""Rule text, and the precedence of its outermost operator."""


def rule_text(node: Node) -> str:
    return _print(node)[0]


def _at(least: int, node: Node) -> str:
    text, precedence = _print(node)
    return text if precedence >= least else f"({text})"


def _listed(nodes: Iterable[Node]) -> str:
    return ", ".join(map(rule_text, nodes))


def _print(node: Node) -> _Printed:
    match node:
        case tree.Const():
            text = repr(node.value) if node.type == STRING else str(node.value)
            return text, _UNARY if text.startswith("-") else _ATOM
        case tree.Unknown():
            return "unknown", _ATOM
        case tree.PortRef() | tree.AttrRef() | tree.Let() | tree.ItemRef():
            return spelt_in_rules(node.name), _ATOM
        case tree.Data():
            return _print(node.port)
        case tree.Field():
            return f"{_at(_ATOM, node.port)}.{node.name}", _ATOM
        case tree.IsAbsent():
            return f"{spelt_in_rules(node.name)} is None", _COMPARISON
        case tree.TupleOf():
            return f"({_listed(node.items)}{',' if len(node.items) == 1 else ''})", _ATOM
        case tree.Logic():
            precedence = _AND if node.operator == "and" else _OR
            return f" {node.operator} ".join(_at(precedence + 1, each) for each in node.operands), precedence
        case tree.If():
            return f"{_at(_OR, node.then)} if {_at(_OR, node.condition)} else {rule_text(node.otherwise)}", _CONDITIONAL
        case tree.Generator():
            condition = f" if {_at(_OR, node.condition)}" if node.condition else ""
            return f"tuple({rule_text(node.element)} {_loop(node)}{condition})", _ATOM
        case tree.Quantifier():
            return f"{'all' if node.operator == 'and' else 'any'}({rule_text(node.test)} {_loop(node)})", _ATOM
        case tree.Subscript():
            return f"{_at(_ATOM, node.tensor)}[{', '.join(map(_index, node.indices)) or '()'}]", _ATOM
        case tree.Invocation():
            inputs = [rule_text(data) if data else "None" for _, _, data in node.inputs]
            attrs = [f"{spelt_in_rules(name)}={rule_text(each)}" for name, each in node.attrs]
            return f"{node.op}({', '.join(inputs + attrs)})", _ATOM
        case tree.ValueCall():
            arguments = [*map(rule_text, node.args), *(f"{name}={rule_text(each)}" for name, each in node.keywords)]
            # Between plain numbers, an operator would not give a tensor.
            infix = any(arg.type == TENSOR for arg in node.args) and _infix(node.function, node.args)
            return infix or (f"{node.function}({', '.join(arguments)})", _ATOM)
    assert isinstance(node, tree.Operation)
    return _infix(node.function, node.args) or _operation(node.function, node.args)


def _loop(node: tree.Generator | tree.Quantifier) -> str:
    return f"for {node.variable} in {_at(_OR, node.source)}"


def _index(index: Node | tree.Span | Literal["..."] | None) -> str:
    if isinstance(index, tuple):
        return ":".join(_at(_OR, bound) if bound else "" for bound in (index if index[2] else index[:2]))
    return rule_text(index) if isinstance(index, Node) else str(index)


def _infix(function: str, args: tuple[Node, ...]) -> _Printed | None:
    if function == "negative":
        return f"-{_at(_UNARY, args[0])}", _UNARY
    for precedence, symbols in _OPERATORS.items():
        if function in symbols:
            # Comparisons would chain.
            left = _at(precedence + (precedence == _COMPARISON), args[0])
            return f"{left} {symbols[function]} {_at(precedence + 1, args[1])}", precedence
    return None


def _operation(function: str, args: tuple[Node, ...]) -> _Printed:
    first = args[0]
    match function:
        case _ if function in _CONVERSIONS:
            return _print(first)
        case "not" if isinstance(first, tree.IsAbsent):
            return f"{spelt_in_rules(first.name)} is not None", _COMPARISON
        case "not":
            return f"not {_at(_NOT, first)}", _NOT
        case "repeat":
            return f"{_at(_PRODUCT, first)} * {_at(_UNARY, args[1])}", _PRODUCT
        case "index":
            return f"{_at(_ATOM, first)}[{rule_text(args[1])}]", _ATOM
        case "slice":
            return f"{_at(_ATOM, first)}[{_index(_without_defaults(*args[1:]))}]", _ATOM
        case "broadcast" | "min" | "max" if isinstance(first, tree.TupleOf) and len(first.items) > 1:
            return f"{function}({_listed(first.items)})", _ATOM
        case "range" if args[2] == tree.Const(INT, 1):
            return f"range({_listed(args[1:2] if first == tree.Const(INT, 0) else args[:2])})", _ATOM
        case "broadcast":
            return f"broadcast(*{_at(_ATOM, first)})", _ATOM
    # An operation with NumPy's meaning on plain numbers is what the value function of that name compiles to.
    return f"{function.removeprefix('np.')}({_listed(args)})", _ATOM


def _without_defaults(start: Node, stop: Node, step: Node) -> tree.Span:
    def given(bound: Node, default: int) -> Node | None:
        return None if isinstance(bound, tree.Const) and bound.value == default else bound

    if not isinstance(step, tree.Const):
        return start, stop, step
    first, last = (0, INT_MAX) if int(step.value) > 0 else (INT_MAX, INT_MIN)
    return given(start, first), given(stop, last), given(step, 1)
