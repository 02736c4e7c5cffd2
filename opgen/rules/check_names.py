"""Type-checks the leaves of a rule: literals, names and the fields of a port."""

import ast
import keyword
import math

from opgen.cann.dtypes import DTYPES, find_dtype
from opgen.cann.formats import FORMATS, find_format
from opgen.cann.socs import current_name, find_soc
from opgen.diagnostics import did_you_mean, listing
from opgen.rules import build, tree
from opgen.rules.context import Context
from opgen.rules.errors import RuleError
from opgen.rules.limits import INT_MAX, INT_MIN
from opgen.rules.tree import Node
from opgen.rules.types import BOOL, DTYPE, FLOAT, FORMAT, INT, PORT, STRING, TENSOR, Type, type_of_attr

_FIELD_HABITS = {"ndim": "rank", "dim": "rank", "dims": "shape", "numel": "size", "data": "value", "type": "dtype"}


def check_literal(context: Context, syntax: ast.expr, value: object) -> Node:
    if isinstance(value, bool):
        return tree.Const(BOOL, value)
    if isinstance(value, int):
        if not INT_MIN <= value <= INT_MAX:
            message = f"{context.source.quote(syntax)} does not fit a 64-bit integer"
            raise context.source.refuse(syntax, "limit", message, "use a smaller number")
        return tree.Const(INT, value)
    if isinstance(value, float):
        return tree.Const(FLOAT, value)
    if isinstance(value, str) and value.isprintable():
        return tree.Const(STRING, value)
    if value is None:
        raise context.ill_typed(syntax, "`None` is not a value", "test an optional input with `is None`")
    message = f"rules have no literal such as {context.source.quote(syntax)}"
    raise context.unsupported(syntax, message, "use an int, a float, a bool or a printable string")


def check_name(context: Context, syntax: ast.Name) -> Node:
    for variable, item in reversed(context.variables):
        if variable == syntax.id:
            if item is None:
                raise RuleError
            return tree.ItemRef(item, variable)
    node = _spec_name(context, syntax, syntax.id)
    if node is None and syntax.id.endswith("_") and keyword.iskeyword(syntax.id[:-1]):
        node = _spec_name(context, syntax, syntax.id[:-1])
    node = node or _built_in_name(syntax.id)
    if node is None:
        own = [*(variable for variable, _ in context.variables), *context.names.all()]
        otherwise = f"the names here are {listing(own)}; a let must come before its users"
        hint = did_you_mean(syntax.id, [*DTYPES, *FORMATS, "unknown", "soc", *own], otherwise)
        if soc := find_soc(syntax.id):
            hint = f"a SoC's name is text: `soc == '{current_name(soc)}'`"
        raise context.source.refuse(syntax, "unknown-name", f"`{syntax.id}` is not a port, attr or let", hint)
    return node


def _spec_name(context: Context, syntax: ast.Name, name: str) -> Node | None:
    names = context.names
    if name in names.inputs:
        return build.port("input", name, names.inputs[name] == "dynamic")
    if name in names.attrs:
        attr_type = type_of_attr(names.attrs[name])
        if attr_type is None:
            message = f"rules cannot read `{name}`, an attr of type {names.attrs[name]}"
            raise context.ill_typed(syntax, message, "make it an input")
        return tree.AttrRef(attr_type, name)
    if name in names.lets:
        rule = names.lets[name]
        if rule is None:
            raise RuleError
        names.mentioned.add(name)
        return names.results.get(name) or tree.Let(rule.type, name, rule.tree)
    if name in names.outputs:
        return build.port("output", name, names.outputs[name] == "dynamic")
    return None


def _built_in_name(name: str) -> Node | None:
    if name == "unknown":
        return tree.Unknown(INT)
    if name == "soc":
        return tree.Soc(STRING, name)
    if name in ("true", "false"):
        return tree.Const(BOOL, name == "true")
    if name in ("pi", "inf", "nan"):
        return tree.Const(FLOAT, getattr(math, name))
    if dtype := find_dtype(name):
        return tree.Const(DTYPE, dtype)
    if tensor_format := find_format(name):
        return tree.Const(FORMAT, tensor_format)
    return None


def check_field(context: Context, syntax: ast.Attribute) -> Node:
    port = context.check(syntax.value)
    owner = context.source.quote(syntax.value)
    if syntax.attr == "T" and port.type in (PORT, TENSOR):
        return tree.ValueCall(TENSOR, "transpose", (context.expect(syntax.value, port, TENSOR),))
    if port.type != PORT:
        hint = "only a port has fields"
        if port.type.element == PORT:
            hint = f"pick one tensor, as in `[0].{syntax.attr}`, or use a generator"
        elif port.type == TENSOR:
            hint = "a computed tensor has no fields: use those of a port"
        raise context.ill_typed(syntax, f"{owner} is {port.type}, which has no `.{syntax.attr}`", hint)
    name = next((name for name in tree.FIELD_TYPES if name == syntax.attr), None)
    if name is None:
        hint = did_you_mean(_FIELD_HABITS.get(syntax.attr, syntax.attr), tree.FIELD_TYPES)
        raise context.source.refuse(syntax, "unknown-name", f"a tensor has no `.{syntax.attr}`", hint)
    if name == "value":
        _check_readable(context, syntax, port.type)
    return tree.Field(tree.FIELD_TYPES[name], port, name)


def _check_readable(context: Context, syntax: ast.Attribute, port: Type) -> None:
    for side, name in sorted(port.ports):
        if side == "output":
            raise context.ill_typed(syntax, f"`{name}` is an output, which has no `.value`", "read an input's")
        dtypes = context.names.input_dtypes.get(name)
        if dtypes and not any(DTYPES[dtype].is_integer for dtype in dtypes):
            message = f"`.value` reads integers, but `{name}` is {listing(dtypes)}"
            raise context.ill_typed(syntax, message, "give the input an integer dtype; in `value`, use its bare name")
