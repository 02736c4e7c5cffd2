"""Type-checks operators. On numbers and tuples they become an `Operation`, and on a tensor a `ValueCall`."""

import ast
from functools import partial

from opgen.rules import tree
from opgen.rules.check_names import check_literal
from opgen.rules.context import Context, gather
from opgen.rules.convert import as_data, convert, convert_all, may_hold_enum, unify
from opgen.rules.errors import RuleError
from opgen.rules.tree import Node
from opgen.rules.types import BOOL, DTYPE, FLOAT, FORMAT, INT, NUMBERS, PORT, STRING, TENSOR, Type, tuple_of

_FUNCTIONS: dict[type[ast.AST], str] = {
    ast.Add: "add",
    ast.Sub: "subtract",
    ast.Mult: "multiply",
    ast.Div: "divide",
    ast.FloorDiv: "floor_divide",
    ast.Mod: "remainder",
    ast.Pow: "power",
    ast.MatMult: "matmul",
    ast.BitAnd: "bitwise_and",
    ast.BitOr: "bitwise_or",
    ast.BitXor: "bitwise_xor",
    ast.LShift: "left_shift",
    ast.RShift: "right_shift",
    ast.Eq: "equal",
    ast.NotEq: "not_equal",
    ast.Lt: "less",
    ast.LtE: "less_equal",
    ast.Gt: "greater",
    ast.GtE: "greater_equal",
}
_ON_FLOATS = ("add", "subtract", "multiply", "divide")
_ON_INTS = (*_ON_FLOATS, "floor_divide", "remainder")


def is_tensor(node: Node) -> bool:
    return node.type in (PORT, TENSOR)


def _on_tensors(context: Context, function: str, parts: list[ast.expr], operands: list[Node]) -> Node:
    steps = (partial(context.expect, part, operand, TENSOR) for part, operand in zip(parts, operands, strict=True))
    return tree.ValueCall(TENSOR, function, tuple(gather(*steps)))


def _on_numbers(function: str, operands: list[Node], compares: bool = False) -> Node | None:
    if not all(operand.type in NUMBERS for operand in operands):
        return None
    common = FLOAT if function == "divide" or any(operand.type == FLOAT for operand in operands) else INT
    args = convert_all(operands, common)
    assert args is not None
    return tree.Operation(BOOL if compares else common, function, args)


def check_unary(context: Context, syntax: ast.UnaryOp) -> Node:
    inner = syntax.operand
    if isinstance(syntax.op, ast.Not):
        return tree.Operation(BOOL, "not", (context.later(inner, BOOL)(),))
    if isinstance(syntax.op, ast.USub) and isinstance(inner, ast.Constant) and isinstance(inner.value, int | float):
        return check_literal(context, syntax, -inner.value)
    operand = context.check(inner)
    if not is_tensor(operand) and operand.type not in NUMBERS:
        raise context.mismatch(inner, operand.type, INT)
    if isinstance(syntax.op, ast.UAdd):
        return operand
    if isinstance(syntax.op, ast.Invert):
        return _on_tensors(context, "invert", [inner], [operand])
    return _on_numbers("negative", [operand]) or _on_tensors(context, "negative", [inner], [operand])


def check_binary(context: Context, syntax: ast.BinOp) -> Node:
    parts = [syntax.left, syntax.right]
    operands = context.check_all(parts)
    function = _FUNCTIONS[type(syntax.op)]
    if any(is_tensor(operand) for operand in operands):
        return _on_tensors(context, function, parts, operands)
    if all(operand.type in NUMBERS for operand in operands):
        supported = _ON_FLOATS if any(operand.type == FLOAT for operand in operands) else _ON_INTS
        node = _on_numbers(function, operands) if function in supported else None
        return node or _on_tensors(context, function, parts, operands)
    node = _on_tuples(function, *operands)
    if node is not None:
        return node
    left, right = (operand.type for operand in operands)
    hint = "arithmetic takes numbers; tuples join with `+` and repeat with `*`"
    if function == "add" and (left.element == right or right.element == left):
        hint = "a tuple of one item is written `(item,)`"
    raise context.ill_typed(syntax, f"{context.source.quote(syntax)} combines {left} with {right}", hint)


def _on_tuples(function: str, left: Node, right: Node) -> Node | None:
    if function == "add" and left.type.element and right.type.element:
        unified = unify([left, right])
        return unified and tree.Operation(unified[0], "concat", unified[1])
    if function == "multiply":
        items, times = (left, right) if left.type.element else (right, left)
        count = convert(times, INT)
        if items.type.element and count:
            return tree.Operation(items.type, "repeat", (items, count))
    return None


def check_logic(context: Context, syntax: ast.BoolOp) -> Node:
    operands = tuple(context.check_all(syntax.values, BOOL))
    return tree.Logic(BOOL, "and" if isinstance(syntax.op, ast.And) else "or", operands)


def check_conditional(context: Context, syntax: ast.IfExp) -> Node:
    then, condition, otherwise = gather(
        context.later(syntax.body), context.later(syntax.test, BOOL), context.later(syntax.orelse)
    )
    unified = unify([then, otherwise])
    if unified is None:
        message = f"one branch is {then.type}, and the other is {otherwise.type}"
        raise context.ill_typed(syntax, message, "give both branches the same type")
    result, (then, otherwise) = unified
    if result.innermost == PORT:
        # A choice between ports is a choice between their data: an unknown condition could not describe it.
        result = as_data(result)
        then, otherwise = context.expect(syntax.body, then, result), context.expect(syntax.orelse, otherwise, result)
    return tree.If(result, condition, then, otherwise)


def check_comparison(context: Context, syntax: ast.Compare) -> Node:
    if any(isinstance(operator, ast.Is | ast.IsNot) for operator in syntax.ops):
        return _check_presence(context, syntax)
    parts = [syntax.left, *syntax.comparators]
    operands = context.check_all(parts)
    links = gather(
        *(
            partial(_compare, context, syntax, operator, parts[index : index + 2], operands[index : index + 2])
            for index, operator in enumerate(syntax.ops)
        )
    )
    if len(links) == 1:
        return links[0]
    if any(link.type == TENSOR for link in links):
        raise context.ill_typed(syntax, "comparisons of tensors do not chain", "write `(a < b) & (b < c)`")
    return tree.Logic(BOOL, "and", tuple(links))


def _check_presence(context: Context, syntax: ast.Compare) -> Node:
    other = syntax.comparators[0]
    if len(syntax.ops) > 1 or not isinstance(other, ast.Constant) or other.value is not None:
        raise context.unsupported(syntax, "`is` only tests for `None`", "compare with `==`")
    port = context.check(syntax.left)
    if not isinstance(port, tree.PortRef) or context.names.inputs.get(port.name) != "optional":
        message = f"{context.source.quote(syntax.left)} is not an optional input, so it is never `None`"
        raise context.ill_typed(syntax, message, "remove the test, or give the input `kind: optional`")
    absent = tree.IsAbsent(BOOL, port.name)
    return absent if isinstance(syntax.ops[0], ast.Is) else tree.Operation(BOOL, "not", (absent,))


def _compare(
    context: Context, syntax: ast.Compare, operator: ast.cmpop, parts: list[ast.expr], operands: list[Node]
) -> Node:
    left, right = operands
    if isinstance(operator, ast.In | ast.NotIn):
        found = _membership(context, syntax, left, right)
        return found if isinstance(operator, ast.In) else tree.Operation(BOOL, "not", (found,))
    function = _FUNCTIONS[type(operator)]
    if is_tensor(left) or is_tensor(right):
        return _on_tensors(context, function, parts, operands)
    if isinstance(operator, ast.Eq | ast.NotEq):
        unified = unify(operands)
        if unified is None or unified[0].innermost in (PORT, TENSOR):
            raise _incomparable(context, syntax, left.type, right.type)
        return tree.Operation(BOOL, function, unified[1])
    node = _on_numbers(function, operands, compares=True)
    if node is None:
        message = f"{context.source.quote(syntax)} orders {left.type} and {right.type}, but only numbers have an order"
        raise context.ill_typed(syntax, message, "for each item of a tuple, write `all(d > 0 for d in dims)`")
    return node


def _membership(context: Context, syntax: ast.Compare, item: Node, items: Node) -> Node:
    if items.type.element is None:
        message = f"`in` needs a tuple on its right, not {items.type}"
        raise context.ill_typed(syntax, message, "a tuple of one item is written `(item,)`")
    enums = may_hold_enum(item) or may_hold_enum(items)
    for common in (item.type, items.type.element):
        as_enum = enums and common == INT
        left, right = convert(item, common, as_enum), convert(items, tuple_of(common), as_enum)
        if left and right and common.innermost not in (PORT, TENSOR):
            return tree.Operation(BOOL, "in", (left, right))
    raise _incomparable(context, syntax, item.type, items.type.element)


def _incomparable(context: Context, syntax: ast.Compare, left: Type, right: Type) -> RuleError:
    hint = "compare values of the same type"
    if STRING in (left, right) and {left, right} & {DTYPE, FORMAT}:
        hint = "dtypes and formats are bare names, such as `float16` or `NCHW`; a string attr is compared in quotes"
    return context.ill_typed(syntax, f"{context.source.quote(syntax)} compares {left} with {right}", hint)
