"""Turns the parts of a `value` that depend on no tensor into operations on numbers, which tiling then computes.

To the type checker `beta ** step` is a tensor, so only `value` may use it, and what is done to it has NumPy's meaning:
floats are compared as doubles, and dividing one by zero gives infinity. The operations chosen here keep that meaning.
"""

from dataclasses import replace
from itertools import takewhile
from typing import Any

from opgen.rules import tree
from opgen.rules.convert import convert, convert_all
from opgen.rules.dims import Opaque
from opgen.rules.errors import EvaluationError
from opgen.rules.operations import OPERATIONS, on_numbers
from opgen.rules.tree import Node
from opgen.rules.types import BOOL, FLOAT, INT, NUMBERS, TENSOR, Type
from opgen.rules.value_functions import VALUE_FUNCTIONS


def with_scalars(value: Node) -> Node:
    lets: dict[str, Node] = {}

    def visit(part: Any) -> Any:
        if isinstance(part, tuple):
            return tuple(map(visit, part))
        if not (isinstance(part, Node) and part.type.holds_tensor):
            return part
        if not isinstance(part, tree.Let):
            return _as_scalar(replace(part, **{name: visit(field) for name, field in vars(part).items()}))
        if part.name not in lets:
            meaning = visit(part.tree)
            lets[part.name] = replace(part, type=meaning.type, tree=meaning)
        return lets[part.name]

    result: Node = visit(value)
    return result


def _as_scalar(node: Node) -> Node:
    scalar = None
    if isinstance(node, tree.ValueCall):
        scalar = _apply(node.function, *node.args)
    elif isinstance(node, tree.If) and node.then.type == node.otherwise.type:
        scalar = _number(node)
    return replace(scalar, text=node.text) if scalar and not _never_has_result(scalar) else node


def _never_has_result(node: Node) -> bool:
    """Whether an operation on literals always fails, as `2 ** -3` does.

    Such a part stays a tensor, so that lowering reports why there is no kernel. As a number, it would make tiling
    refuse every call.
    """
    if isinstance(node, tree.Operation) and node.type == INT:
        literals = [arg.value for arg in node.args if isinstance(arg, tree.Const)]
        try:
            if len(literals) == len(node.args):
                OPERATIONS[node.function].apply(Opaque, *literals)
        except EvaluationError:
            return True
    return False


def _number(operand: Node | float | None) -> Node | None:
    """The operand as a tree of a plain number, or None for a tensor. A choice between an int and a float is a float."""
    if isinstance(operand, int | float):
        return tree.number(operand)
    if operand and operand.type == TENSOR and isinstance(choice := tree.resolved(operand), tree.If):
        return _apply("where", choice.condition, choice.then, choice.otherwise)
    return operand if operand and operand.type in NUMBERS else None


def _truth(number: Node) -> Node:
    zero = tree.Const(number.type, 0.0 if number.type == FLOAT else 0)
    return number if number.type == BOOL else _operation("not_equal", BOOL, number, zero)


def _widest(numbers: list[Node]) -> Type:
    return max((number.type for number in numbers), key=NUMBERS.index)


def _operation(name: str, result: Type, *operands: Node) -> Node:
    # On ints, and where NumPy agrees with them on floats, the rules' own operations serve.
    is_own = name in OPERATIONS and (operands[0].type != FLOAT or on_numbers(name) not in OPERATIONS)
    return tree.Operation(result, name if is_own else on_numbers(name), operands)


def _apply(name: str, *operands: Node | float | None) -> Node | None:
    """None where an operand is a tensor, or the function has no result for such numbers."""
    # It stops at the first tensor, or a chain of lets that each choose between tensors would take exponential time.
    element, args = VALUE_FUNCTIONS[name].element, list(filter(None, takewhile(bool, map(_number, operands))))
    if element is None or len(args) < len(operands):
        return None
    if name == "where":
        common = _widest(args[1:])
        return tree.If(common, _truth(args[0]), *convert_all(args[1:], common) or ())
    if formula := element.on_numbers if callable(element.on_numbers) else element.formula:
        floats = convert_all(args, FLOAT) if element.promotion == "float" else None
        result: Node | None = formula(_apply, *floats or args)
        return result
    if element.promotion == "logic":
        return _logic(name, tuple(map(_truth, args)))
    common = FLOAT if element.promotion in ("float", "quotient") else _widest(args)
    spelling = {BOOL: element.bools, INT: element.integers, FLOAT: element.floats}[common]
    if spelling is None:
        return None
    if spelling.form == "as":
        return _apply(spelling.text, *args)
    if spelling.form in ("unchanged", "zero"):
        return args[0] if spelling.form == "unchanged" else convert(tree.Const(BOOL, False), common)
    converted = convert_all(args, INT if common == BOOL else common) or ()
    return _operation(name, BOOL if element.promotion == "comparison" else common, *converted)


def _logic(name: str, args: tuple[Node, ...]) -> Node:
    if name in ("logical_and", "logical_or"):
        return tree.Logic(BOOL, "and" if name == "logical_and" else "or", args)
    return tree.Operation(BOOL, "not" if name == "logical_not" else "not_equal", args)
