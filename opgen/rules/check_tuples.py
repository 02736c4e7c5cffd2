"""Type-checks tuple literals, generators, indexing and slices."""

import ast
from collections.abc import Sequence
from functools import partial
from typing import Literal

from opgen.rules import tree
from opgen.rules.check_operators import is_tensor
from opgen.rules.context import Context, gather
from opgen.rules.convert import unify
from opgen.rules.errors import RuleError
from opgen.rules.limits import INT_MAX, INT_MIN, MAX_TUPLE_DEPTH
from opgen.rules.tree import Node
from opgen.rules.types import BOOL, DTYPE, INT, INTS, TENSOR, Type, tuple_of
from opgen.rules.value_functions import VALUE_FUNCTIONS


def _tuple_type(context: Context, syntax: ast.expr, item: Type) -> Type:
    if item.nesting >= MAX_TUPLE_DEPTH:
        message = f"tuples nest deeper than the limit of {MAX_TUPLE_DEPTH}"
        raise context.source.refuse(syntax, "limit", message, "a tuple of shapes is the deepest that rules have")
    return tuple_of(item)


def expect_tuple(context: Context, syntax: ast.expr, node: Node) -> Node:
    if node.type.element is None:
        raise context.mismatch(syntax, node.type, INTS)
    return node


def without_data(context: Context, syntax: ast.expr, node: Node) -> Node:
    """Refuses a tuple of computed tensors where a rule would count or test them.

    Anything that is not tensor data must be known before a kernel runs.
    """
    if node.type.holds_tensor:
        message = f"{context.source.quote(syntax)} holds computed tensors, from which only tensors can be derived"
        raise context.ill_typed(syntax, message, "use the shapes of ports, or attrs")
    return node


def _unified(context: Context, syntax: ast.expr, nodes: Sequence[Node]) -> tuple[Type, tuple[Node, ...]]:
    unified = unify(nodes)
    if unified is None:
        kinds = " and ".join(dict.fromkeys(str(node.type) for node in nodes))
        hint = "the items of a tuple have one type; join tuples with `+`, as in `x.shape + (1,)`"
        raise context.ill_typed(syntax, f"{context.source.quote(syntax)} mixes {kinds}", hint)
    return unified


def check_items(context: Context, syntax: ast.expr, parts: Sequence[ast.expr]) -> Node:
    """The tuple of some expressions, of which `*items` stands for several."""
    nodes = context.check_all([part.value if isinstance(part, ast.Starred) else part for part in parts])
    pieces: list[Node] = []
    run: list[Node] = []
    for part, node in zip(parts, nodes, strict=True):
        if not isinstance(part, ast.Starred):
            run.append(node)
            continue
        if run:
            pieces.append(tuple_node(context, syntax, run))
        pieces.append(expect_tuple(context, part.value, node))
        run = []
    if run or not pieces:
        pieces.append(tuple_node(context, syntax, run))
    common, (joined, *others) = _unified(context, syntax, pieces)
    for piece in others:
        joined = tree.Operation(common, "concat", (joined, piece))
    return joined


def tuple_node(context: Context, syntax: ast.expr, nodes: Sequence[Node]) -> Node:
    if not nodes:
        return tree.TupleOf(INTS, ())
    item, items = _unified(context, syntax, nodes)
    return tree.TupleOf(_tuple_type(context, syntax, item), items)


def check_generator(context: Context, syntax: ast.GeneratorExp | ast.ListComp) -> Node:
    loop = syntax.generators[0]
    if len(syntax.generators) > 1 or loop.is_async:
        raise context.unsupported(syntax, "a generator has one `for`", "put one generator inside the other")
    target = loop.target
    if not isinstance(target, ast.Name):
        raise context.unsupported(target, "a generator has one variable", "loop over `range(len(items))` and index")

    def check_body(item: Type | None) -> list[Node]:
        with context.bind(target, item):
            return gather(context.later(syntax.elt), *(context.later(test, BOOL) for test in loop.ifs))

    try:
        source = expect_tuple(context, loop.iter, context.check(loop.iter))
    except RuleError as error:
        try:
            check_body(None)
        except RuleError as in_body:
            raise RuleError([*in_body.problems, *error.problems]) from None
        raise
    element, *tests = check_body(source.type.item)
    if not element.type.holds_tensor:
        without_data(context, loop.iter, source)
    condition = tree.Logic(BOOL, "and", tuple(tests)) if len(tests) > 1 else next(iter(tests), None)
    return tree.Generator(_tuple_type(context, syntax, element.type), target.id, source, condition, element)


def check_subscript(context: Context, syntax: ast.Subscript) -> Node:
    parts = syntax.slice.elts if isinstance(syntax.slice, ast.Tuple) else [syntax.slice]
    owner, *indices = gather(context.later(syntax.value), *(partial(_check_index, context, part) for part in parts))
    assert isinstance(owner, Node)
    if is_tensor(owner):
        subscript = tree.Subscript(TENSOR, context.expect(syntax.value, owner, TENSOR), tuple(indices))
        return _as_take(context, subscript) or subscript
    item = expect_tuple(context, syntax.value, owner).type.item
    if isinstance(indices[0], Node) and indices[0].type == TENSOR:
        message = f"{context.source.quote(parts[0])} is a tensor, but a tuple's index is an int"
        raise context.ill_typed(parts[0], message, "read `.value[0]` of an input; in `value`, use `take`")
    if isinstance(syntax.slice, ast.Tuple) or not isinstance(index := indices[0], Node | tuple):
        raise context.ill_typed(syntax, "a tuple takes one index or one slice", "write `[i]` or `[start:stop]`")
    if isinstance(index, Node):
        return _output_of_call(context, syntax, owner, index) or tree.Operation(item, "index", (owner, index))
    return tree.Operation(owner.type, "slice", (owner, *_with_bounds(*index)))


def _output_of_call(context: Context, syntax: ast.Subscript, owner: Node, index: Node) -> Node | None:
    """Resolves `Op(...)[i]` to that one result of the call, so that the other results need not be computed."""
    match tree.resolved(owner), tree.resolved(index):
        case tree.TupleOf(items=(tree.Result(), *_) as items), tree.Const(value=int(place)):
            if not -len(items) <= place < len(items):
                message = f"{context.source.quote(syntax.value)} has no item {place}"
                raise context.ill_typed(syntax, message, f"its items are 0 to {len(items) - 1}")
            return items[place]
    return None


def _as_take(context: Context, subscript: tree.Subscript) -> Node | None:
    """Turns `x[i]`, `x[:, i]` and `x[..., i]` into a `take`, which kernels can compute. None if `i` may be a mask."""
    *before, index = subscript.indices or (None,)
    if not (isinstance(index, Node) and index.type == TENSOR) or _may_hold_bools(context, index):
        return None
    if before != ["..."] and any(each != (None, None, None) for each in before):
        return None
    axis = tree.Const(INT, -1 if before == ["..."] else len(before))
    return tree.ValueCall(TENSOR, "take", (subscript.tensor, index), (("axis", axis),))


def _may_hold_bools(context: Context, tensor: Node) -> bool:
    """Whether bools occur anywhere in its computation."""
    for node in tree.walk(tensor):
        if isinstance(node, tree.Data):
            if any("bool" in (context.names.input_dtypes.get(name) or ["bool"]) for _, name in node.port.type.ports):
                return True
        elif isinstance(node, tree.ValueCall):
            if VALUE_FUNCTIONS[node.function].gives_bools:
                return True
        elif node.type == BOOL or (node.type == DTYPE and (not isinstance(node, tree.Const) or node.value == "bool")):
            return True
    return False


def _check_index(context: Context, syntax: ast.expr) -> Node | tree.Span | Literal["..."] | None:
    if isinstance(syntax, ast.Constant) and syntax.value in (None, Ellipsis):
        return None if syntax.value is None else "..."
    if not isinstance(syntax, ast.Slice):
        node = context.check(syntax)
        return context.expect(syntax, node, TENSOR if is_tensor(node) else INT)
    bounds = (syntax.lower, syntax.upper, syntax.step)
    given = iter(context.check_all([bound for bound in bounds if bound], INT))
    start, stop, step = (next(given) if bound else None for bound in bounds)
    return start, stop, step


def _with_bounds(start: Node | None, stop: Node | None, step: Node | None) -> tuple[Node, Node, Node]:
    """Fills in what a slice leaves out. Bounds are clamped, so the extreme integers stand for the two ends."""
    stride = step or tree.Const(INT, 1)

    def end(forwards: int, backwards: int) -> Node:
        if isinstance(stride, tree.Const):
            return tree.Const(INT, forwards if int(stride.value) > 0 else backwards)
        ascends = tree.Operation(BOOL, "greater", (stride, tree.Const(INT, 0)))
        return tree.If(INT, ascends, tree.Const(INT, forwards), tree.Const(INT, backwards))

    return start or end(0, INT_MAX), stop or end(INT_MAX, INT_MIN), stride
