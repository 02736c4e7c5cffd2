"""Checks the arguments of a call against the callee's prototype: inputs by position, and attrs by name."""

import ast
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from opgen.cann.floats import to_float32
from opgen.diagnostics import did_you_mean, listing
from opgen.rules import RuleError, build, tree
from opgen.rules.context import Context, gather
from opgen.rules.convert import convert
from opgen.rules.fold import fold, is_literal, literal_value
from opgen.rules.syntax import spelt_in_rules
from opgen.rules.tree import Node, resolved
from opgen.rules.types import DTYPE, FLOAT, INT, PORT, TENSOR, TENSORS, tuple_of, type_of_attr
from opgen.spec.model import Attr, Operator, Port

OUTPUT_DTYPES = "output_dtypes"
"""The keyword that gives the outputs' dtypes, for a callee that leaves them to its caller."""


class Given(NamedTuple):
    """A call as it was written, with the callee's defaults filled in."""

    inputs: tuple[Node | None, ...]
    attrs: tuple[tuple[str, Node], ...]
    output_dtypes: Node | None


def refuse(context: Context, syntax: ast.expr, message: str, hint: str) -> RuleError:
    return context.source.refuse(syntax, "call", message, hint)


def _usage(op: Operator) -> str:
    inputs = [f"[{port.name}, ...]" if port.kind == "dynamic" else port.name for port in op.inputs]
    attrs = [f"{spelt_in_rules(attr.name)}=..." for attr in op.attrs if attr.required]
    return f"write `{op.op}({', '.join(inputs + attrs)})`"


def given_arguments(context: Context, syntax: ast.Call, op: Operator) -> Given:
    """Raises RuleError with every problem of the arguments."""
    inputs: list[Node | None] = []
    named: dict[str, Node] = {}
    gather(
        lambda: inputs.extend(_inputs(context, syntax, op)),
        *(partial(_keyword, context, keyword, op, named) for keyword in syntax.keywords),
        partial(_check_required_attrs, context, syntax, op),
    )
    attrs = {attr.name: named.get(attr.name) or _default(attr) for attr in op.attrs}
    dtypes = None if OUTPUT_DTYPES in attrs else named.get(OUTPUT_DTYPES)
    return Given(tuple(inputs), tuple((name, node) for name, node in attrs.items() if node), dtypes)


def _unpacked(context: Context, part: ast.expr) -> list[tuple[ast.expr, Node | None]]:
    if isinstance(part, ast.Constant) and part.value is None:
        return [(part, None)]
    if not isinstance(part, ast.Starred):
        return [(part, _listed(context, part))]
    items = resolved(context.check(part.value))
    if not isinstance(items, tree.TupleOf):
        message = f"{context.source.quote(part.value)} is not a tuple whose length is known before a call"
        raise refuse(context, part, message, "pick its items one by one, as in `[0]`")
    return [(part, item) for item in items.items]


def _listed(context: Context, part: ast.expr) -> Node:
    node = context.check(part)
    return fold(node) if isinstance(part, ast.List | ast.Tuple) and node.type.holds_tensor else node


def _inputs(context: Context, syntax: ast.Call, op: Operator) -> Iterator[Node | None]:
    given = [each for parts in gather(*(partial(_unpacked, context, part) for part in syntax.args)) for each in parts]
    if len(given) > len(op.inputs):
        message = f"`{op.op}` is given {len(given)} inputs, but has {len(op.inputs)}"
        raise refuse(context, given[len(op.inputs)][0], message, f"{_usage(op)}; attrs go by name")
    given += [(syntax, None)] * (len(op.inputs) - len(given))
    # An input that is wrongly given by name has a problem of its own, and is not also missing.
    named = {keyword.arg for keyword in syntax.keywords} - {spelt_in_rules(attr.name) for attr in op.attrs}
    ports = [port for port in op.inputs if port.name not in named]
    yield from gather(*(partial(_input, context, op, port, *given[port.index]) for port in ports))


def _input(context: Context, op: Operator, port: Port, syntax: ast.expr, node: Node | None) -> Node | None:
    if node is None:
        if not port.may_be_absent:
            raise refuse(context, syntax, f"`{op.op}` needs the input `{port.name}`", _usage(op))
        return None
    if port.kind == "dynamic":
        if isinstance(resolved(node), tree.PortRef) and node.type == tuple_of(PORT):
            context.expect(syntax, node, TENSORS)
            return resolved(node)
        if not node.type.element:
            raise refuse(context, syntax, f"`{port.name}` of `{op.op}` is dynamic, and takes a list", _usage(op))
        return context.expect(syntax, node, TENSORS)
    if node.type == TENSORS:
        message = f"{context.source.quote(syntax)} is several tensors, but `{port.name}` of `{op.op}` is one"
        raise refuse(context, syntax, message, "pick one, as in `[0]`, or pass them all with `*`")
    if node.type.nesting == 2 and is_literal(rows := fold(node)) and len(set(map(len, literal_value(rows)))) != 1:
        raise refuse(context, syntax, f"the rows of {context.source.quote(syntax)} differ in length", "even them out")
    return context.expect(syntax, node, TENSOR)


def _check_required_attrs(context: Context, syntax: ast.Call, op: Operator) -> None:
    written = {keyword.arg for keyword in syntax.keywords}
    if missing := [f"`{attr.name}`" for attr in op.attrs if attr.required and spelt_in_rules(attr.name) not in written]:
        raise refuse(context, syntax, f"`{op.op}` needs the attr {listing(missing)}", _usage(op))


def _keyword(context: Context, keyword: ast.keyword, op: Operator, named: dict[str, Node]) -> None:
    name, syntax = keyword.arg or "**", keyword.value
    attr = next((attr for attr in op.attrs if spelt_in_rules(attr.name) == name), None)
    if (attr.name if attr else name) in named:
        raise refuse(context, syntax, f"`{op.op}` is given `{name}` twice", "remove one")
    if attr:
        named[attr.name] = _attr(context, syntax, op, attr)
    elif name == OUTPUT_DTYPES:
        dtypes = named[name] = fold(context.later(syntax, tuple_of(DTYPE))())
        if not (isinstance(dtypes, tree.TupleOf) and len(dtypes.items) == len(op.outputs)):
            hint = f"list one for each of {listing(port.name for port in op.outputs)}"
            raise refuse(context, syntax, f"`{name}` does not match the outputs of `{op.op}`", hint)
    elif any(port.name == name for port in op.inputs):
        hint = f"inputs go by position, with `None` for an absent one: {_usage(op)}"
        raise refuse(context, syntax, f"`{name}` is an input of `{op.op}`, and cannot be given by name", hint)
    else:
        hint = did_you_mean(name, [attr.name for attr in op.attrs], "it has none" if not op.attrs else "")
        raise refuse(context, syntax, f"`{op.op}` has no attr `{name}`", hint)


def _attr(context: Context, syntax: ast.expr, op: Operator, attr: Attr) -> Node:
    wanted, node = type_of_attr(attr.type), context.check(syntax)
    if wanted is None:
        raise refuse(context, syntax, f"a rule cannot give `{attr.name}`, an attr of type {attr.type}", "leave it out")
    # Many operators keep a dtype in an int attr.
    converted = convert(node, wanted, enums=wanted.innermost in (INT, DTYPE))
    if converted is None:
        message = f"`{attr.name}` of `{op.op}` is {wanted}, but {context.source.quote(syntax)} is {node.type}"
        raise refuse(context, syntax, message, f"write {wanted} here")
    if not is_literal(converted := fold(converted)):
        return converted
    return _constant(literal_value(converted), attr) or converted


def _default(attr: Attr) -> Node | None:
    return _constant(attr.when_absent, attr)


def _constant(value: object, attr: Attr) -> Node | None:
    """As CANN stores it, which is a float in 32 bits. None for an attr that rules cannot read."""
    wanted = type_of_attr(attr.type)
    if wanted and wanted.innermost == FLOAT:
        value = tuple(map(to_float32, value)) if isinstance(value, tuple) else to_float32(value)  # type: ignore[arg-type]
    return build.constant(value, wanted) if wanted else None
