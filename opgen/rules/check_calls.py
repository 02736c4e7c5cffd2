"""Type-checks calls: the built-ins and shape functions, and the value functions where an argument is a tensor."""

import ast
from collections.abc import Callable, Sequence
from functools import partial
from typing import Literal, NamedTuple

from opgen.diagnostics import did_you_mean, listing
from opgen.rules import tree
from opgen.rules.check_operators import is_tensor
from opgen.rules.check_tuples import check_items, expect_tuple, tuple_node, without_data
from opgen.rules.context import Context, gather
from opgen.rules.convert import convert
from opgen.rules.errors import RuleError
from opgen.rules.operations import OPERATIONS
from opgen.rules.tree import Node
from opgen.rules.types import BOOL, DTYPE, FLOAT, INT, INTS, SHAPES, STRING, TENSOR, TENSORS, Type, tuple_of
from opgen.rules.value_functions import OTHER_SPELLINGS, VALUE_FUNCTIONS, Parameter, ParameterKind, ValueFunction

_ACCEPTED: dict[ParameterKind, tuple[Type, ...]] = {
    "tensor": (TENSOR,),
    "tensors": (TENSORS,),
    "int": (INT,),
    "ints": (INTS,),
    "int or ints": (INTS, INT),
    "pairs": (SHAPES, INTS, INT),
    "number": (FLOAT, INT, BOOL),
    "bool": (BOOL,),
    "dtype": (DTYPE,),
    "string": (STRING,),
}


# What Python and NumPy users reach for. The closest spelling would mislead them: `int` is not `rint`.
_IN_PLACE_OF = {
    "list": "write `tuple(...)`; a shape is one already",
    "int": "divide with `//` or `ceil_div`; for a tensor, write `astype(x, int32)`",
    "float": "`/` gives a float; for a tensor, write `astype(x, float32)`",
    "reversed": "write `items[::-1]`",
    "swish": "write `silu(x)`",
    **dict.fromkeys(("gather", "index_select"), "write `x[indices]`, `take` or `take_along_axis`"),
    "masked_select": "write `x[mask]`",
    **dict.fromkeys(
        ("scatter_add", "scatter_reduce", "index_add", "index_copy", "index_put", "put_along_axis"),
        "write `scatter(x, indices, updates, axis)`, with `reduce='add'` to add",
    ),
    "broadcast_shapes": "write `broadcast(a.shape, b.shape)`",
    **dict.fromkeys(("enumerate", "zip"), "loop over `range(len(items))` and index"),
    **{name: f"write `x.{name}`" for name in ("shape", "rank", "size", "dtype")},
}
_MODULES = ("np", "numpy", "math", "torch", "F", "tf")
_CONVERSIONS = {"float": "float32", "half": "float16", "int": "int32", "long": "int64", "to": "..."}


class _Argument(NamedTuple):
    keyword: str | None
    syntax: ast.expr
    node: Node | None
    """None for the literal `None`."""


class _Call(NamedTuple):
    context: Context
    syntax: ast.Call
    name: str
    arguments: Sequence[_Argument]

    def refuse(self, message: str, usage: str) -> RuleError:
        return self.context.ill_typed(self.syntax, message, f"write `{self.name}({usage})`")

    def positional(self, usage: str, most: int | None = 1) -> list[tuple[ast.expr, Node]]:
        """The arguments of a built-in, which takes no keywords."""
        plain = [(given.syntax, given.node) for given in self.arguments if given.node and not given.keyword]
        if not plain or len(plain) < len(self.arguments) or (most is not None and len(plain) > most):
            raise self.refuse(f"`{self.name}` does not take these arguments", usage)
        return plain

    def only_tuple(self) -> tuple[ast.expr, Node]:
        [(syntax, node)] = self.positional("items")
        return syntax, expect_tuple(self.context, syntax, node)


def check_call(context: Context, syntax: ast.Call) -> Node:
    if isinstance(syntax.func, ast.Name) and syntax.func.id in context.names.operators:
        return context.names.operators[syntax.func.id](context, syntax)
    name, parts = _callee(context, syntax)
    if name == "broadcast" and not syntax.keywords and parts:
        return _broadcast(context, syntax, parts)
    if name in ("min", "max") and any(isinstance(part, ast.Starred) for part in parts):
        parts = [ast.copy_location(ast.Tuple(parts, ast.Load()), syntax)]
    given = [*((None, part) for part in parts), *((keyword.arg or "**", keyword.value) for keyword in syntax.keywords)]
    steps = (partial(_argument, context, keyword, part) for keyword, part in given)
    _, *arguments = gather(partial(_check_known, context, syntax.func, name), *steps)
    call = _Call(context, syntax, name, [argument for argument in arguments if argument])
    on_tensors = any(argument.node and is_tensor(argument.node) for argument in call.arguments[:1])
    if name in VALUE_FUNCTIONS and (on_tensors or name not in _BUILT_INS):
        return _value_call(call, VALUE_FUNCTIONS[name])
    return _BUILT_INS[name](call)


def _callee(context: Context, syntax: ast.Call) -> tuple[str, list[ast.expr]]:
    """The function's name and its positional arguments. `x.sum(0)` is `sum(x, 0)`."""
    function = syntax.func
    if isinstance(function, ast.Name):
        return OTHER_SPELLINGS.get(function.id, function.id), syntax.args
    if not isinstance(function, ast.Attribute):
        raise context.unsupported(function, f"{context.source.quote(function)} is not a function", "call one by name")
    owner = function.value
    if isinstance(owner, ast.Name) and owner.id in _MODULES and owner.id not in context.names.all():
        raise context.unsupported(function, "rules have no modules", f"write `{function.attr}` without `{owner.id}.`")
    if function.attr in _CONVERSIONS:
        hint = f"write `.astype({_CONVERSIONS[function.attr]})`"
        raise context.source.refuse(function, "unknown-name", f"a tensor has no `.{function.attr}`", hint)
    if function.attr not in VALUE_FUNCTIONS:
        context.check(function)
        message = f"{context.source.quote(function)} is not a function"
        raise context.ill_typed(syntax, message, "remove the brackets; index a shape with `[...]`")
    return function.attr, [owner, *syntax.args]


def _check_known(context: Context, syntax: ast.expr, name: str) -> None:
    if name not in _BUILT_INS and name not in VALUE_FUNCTIONS:
        known = [*context.names.operators, *_BUILT_INS, *VALUE_FUNCTIONS]
        hint = _IN_PLACE_OF.get(name) or did_you_mean(name, known, "docs/rules.md lists the functions")
        if name[0].isupper():
            hint += "; to call an operator, name its spec under `uses`"
        raise context.source.refuse(syntax, "unknown-name", f"`{name}` is not a function", hint)


def _argument(context: Context, keyword: str | None, syntax: ast.expr) -> _Argument:
    is_none = isinstance(syntax, ast.Constant) and syntax.value is None
    return _Argument(keyword, syntax, None if is_none else context.check(syntax))


def signature(parameters: Sequence[Parameter]) -> str:
    return ", ".join(each.name if each.default is None else f"{each.name}={each.default}" for each in parameters)


def _bind(call: _Call, parameters: Sequence[Parameter]) -> dict[str, _Argument]:
    names = [parameter.name for parameter in parameters]
    usage = signature(parameters)
    bound: dict[str, _Argument] = {}
    for position, argument in enumerate(call.arguments):
        if argument.keyword is None and position >= len(names):
            raise call.refuse(f"`{call.name}` is given too many arguments", usage)
        name = argument.keyword or names[position]
        if name not in names:
            raise call.refuse(f"`{call.name}` has no parameter `{name}`", usage)
        if name in bound:
            raise call.refuse(f"`{call.name}` is given `{name}` twice", usage)
        bound[name] = argument
    missing = [f"`{each.name}`" for each in parameters if each.default is None and each.name not in bound]
    if missing:
        raise call.refuse(f"`{call.name}` needs {' and '.join(missing)}", usage)
    return bound


def _accept(call: _Call, parameter: Parameter, argument: _Argument) -> Node:
    accepted = _ACCEPTED[parameter.kind]
    if argument.node is None:
        message = f"`{parameter.name}` of `{call.name}` cannot be `None`"
        raise call.context.ill_typed(argument.syntax, message, f"write {accepted[0]} here")
    if argument.node.type in accepted:
        given = tree.resolved(argument.node)
        if parameter.choices and isinstance(given, tree.Const) and given.value not in parameter.choices:
            message = f"`{parameter.name}` of `{call.name}` cannot be {given.value!r}"
            raise call.context.ill_typed(argument.syntax, message, f"it is one of {listing(parameter.choices)}")
        return argument.node
    for wanted in accepted:
        if converted := convert(argument.node, wanted, enums=wanted == DTYPE):
            return converted
    raise call.context.mismatch(argument.syntax, argument.node.type, accepted[0])


def _accept_all(call: _Call, parameters: Sequence[Parameter]) -> dict[Parameter, Node]:
    bound = _bind(call, parameters)
    given = [each for each in parameters if each.name in bound and (bound[each.name].node or each.default != "None")]
    nodes = gather(*(partial(_accept, call, parameter, bound[parameter.name]) for parameter in given))
    return dict(zip(given, nodes, strict=True))


def _value_call(call: _Call, function: ValueFunction) -> Node:
    if function.name == "clip" and (one_sided := _one_sided_clip(call, function)):
        return one_sided
    if function.name == "gelu" and len(call.arguments) > 1:
        hint = "for the approximation, write `gelu_tanh(a)`; to let an attr choose, use `... if condition else ...`"
        raise call.context.ill_typed(call.syntax, "`gelu` takes one tensor, and computes with `erf`", hint)
    if _looks_built_in(call) and (second := call.arguments[1].node) and (second.type == FLOAT or is_tensor(second)):
        raise _misused_extreme(call)
    nodes = _accept_all(call, function.parameters)
    args = tuple(node for parameter, node in nodes.items() if parameter.default is None)
    keywords = tuple((parameter.name, node) for parameter, node in nodes.items() if parameter.default is not None)
    result = TENSORS if function.gives_tuple else TENSOR
    return tree.ValueCall(result, function.name, args, keywords, _looks_built_in(call))


def _looks_built_in(call: _Call) -> bool:
    """Whether it is written like Python's `min(a, b)` or `max(a, b)`."""
    syntax = call.syntax
    if not (isinstance(syntax.func, ast.Name) and syntax.func.id in ("min", "max")) or syntax.keywords:
        return False
    second = call.arguments[1].node if len(call.arguments) == 2 else None
    return second is not None and second.type.element is None


def _one_sided_clip(call: _Call, clip: ValueFunction) -> Node | None:
    """Turns a `clip` with only one bound into `maximum` or `minimum`, so that no back end meets a bound of None."""
    tensor, *bounds = clip.parameters
    nodes = _accept_all(call, [tensor, *(Parameter(bound.name, default="None") for bound in bounds)])
    if len(nodes) != 2:
        return None
    function = "maximum" if any(parameter.name == "min" for parameter in nodes) else "minimum"
    return tree.ValueCall(TENSOR, function, tuple(nodes.values()))


def _by_signature(parameters: Sequence[Parameter], result: Type, call: _Call) -> Node:
    args = [
        tree.TupleOf(INTS, (node,)) if parameter.kind == "int or ints" and node.type == INT else node
        for parameter, node in _accept_all(call, parameters).items()
    ]
    return tree.Operation(result, call.name, tuple(args))


def _broadcast(context: Context, syntax: ast.Call, parts: list[ast.expr]) -> Node:
    if any(isinstance(part, ast.Starred) for part in parts):
        shapes = context.expect(syntax, check_items(context, syntax, parts), SHAPES)
    else:
        shapes = tree.TupleOf(SHAPES, tuple(context.check_all(parts, INTS)))
    return tree.Operation(INTS, "broadcast", (shapes,))


def _misused_broadcast(call: _Call) -> Node:
    raise call.refuse("`broadcast` takes one or more shapes", "x1.shape, x2.shape")


def _len(call: _Call) -> Node:
    return tree.Operation(INT, "len", (without_data(call.context, *call.only_tuple()),))


def _fold(call: _Call) -> Node:
    syntax, items = call.only_tuple()
    if items.type.innermost.kind in ("port", "tensor"):
        message = f"`{call.name}` takes a tuple of ints or one tensor, not {items.type}"
        raise call.refuse(message, "stack(tensors), axis=0")
    return tree.Operation(INT, call.name, (call.context.expect(syntax, items, INTS),))


def _misused_extreme(call: _Call) -> RuleError:
    message = f"`{call.name}` compares numbers, or reduces one tensor"
    return call.context.ill_typed(call.syntax, message, f"element by element, write `{call.name}imum(a, b)`")


def _extreme(call: _Call) -> Node:
    given = call.positional("a, b", most=None)
    if any(is_tensor(node) for _, node in given):
        raise _misused_extreme(call)
    syntax, items = given[0]
    if len(given) > 1:
        syntax, items = call.syntax, tuple_node(call.context, call.syntax, [node for _, node in given])
    result = FLOAT if items.type.element == FLOAT else INT
    return tree.Operation(result, call.name, (call.context.expect(syntax, items, tuple_of(result)),))


def _abs(call: _Call) -> Node:
    [(syntax, number)] = call.positional("number")
    result = FLOAT if number.type == FLOAT else INT
    return tree.Operation(result, "abs", (call.context.expect(syntax, number, result),))


def _range(call: _Call) -> Node:
    given = call.positional("start, stop, step", most=3)
    bounds = gather(*(partial(call.context.expect, syntax, node, INT) for syntax, node in given))
    if len(bounds) == 1:
        bounds.insert(0, tree.Const(INT, 0))
    if len(bounds) == 2:
        bounds.append(tree.Const(INT, 1))
    return tree.Operation(INTS, "range", tuple(bounds))


def _quantifier(call: _Call) -> Node:
    syntax, items = call.only_tuple()
    items = call.context.expect(syntax, items, tuple_of(BOOL))
    operator: Literal["and", "or"] = "and" if call.name == "all" else "or"
    if not isinstance(items, tree.Generator):
        return tree.Quantifier(BOOL, operator, "item", items, tree.ItemRef(BOOL, "item"))
    test = items.element
    if items.condition and operator == "and":
        test = tree.Logic(BOOL, "or", (tree.Operation(BOOL, "not", (items.condition,)), test))
    elif items.condition:
        test = tree.Logic(BOOL, "and", (items.condition, test))
    return tree.Quantifier(BOOL, operator, items.variable, items.source, test)


_BUILT_INS: dict[str, Callable[[_Call], Node]] = {
    "len": _len,
    "min": _extreme,
    "max": _extreme,
    "abs": _abs,
    "sum": _fold,
    "prod": _fold,
    "all": _quantifier,
    "any": _quantifier,
    "range": _range,
    "tuple": lambda call: call.only_tuple()[1],
    "broadcast": _misused_broadcast,
    **{name: partial(_by_signature, *each.signature) for name, each in OPERATIONS.items() if each.signature},
}
