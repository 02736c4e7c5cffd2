"""Rules for the shape, dtype and format of what a `value` computes, so that it can be another operator's input.

They use only what a spec's own `shape` may, so inference can evaluate them. Where there is no such rule, the result is
a `Lacking`, which matters only if something reads it.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace

from opgen.rules import build, tree
from opgen.rules.fold import FALSE, TRUE, Lacking, fold
from opgen.rules.printer import rule_text
from opgen.rules.substitute import free_names, substitute
from opgen.rules.tree import Node, resolved
from opgen.rules.types import DTYPE, FORMAT, INT, INTS, SHAPES, TENSOR, Type, tuple_of
from opgen.rules.value_functions import VALUE_FUNCTIONS

_REDUCTIONS = ("sum", "prod", "mean", "var", "std", "max", "min", "all", "any", "argmax", "argmin")
_SHAPE_KEEPING = ("flip", "roll", "tril", "triu", "sort", "argsort", "scatter", "softmax", "log_softmax")
_GIVING_PLACES = ("argmax", "argmin", "argsort", "nonzero", "arange")
_ONE, _OPEN = build.constant(1), build.constant(-1)

ND = tree.Const(FORMAT, "ND")


def _given(call: tree.ValueCall) -> dict[str, Node]:
    names = (parameter.name for parameter in VALUE_FUNCTIONS[call.function].parameters)
    return dict(zip(names, call.args, strict=False)) | dict(call.keywords)


def _integers(function: str, *operands: Node) -> Node:
    return tree.Operation(INT, function, operands)


def _by_axis(shape: Node, dim: Callable[[Node], Node]) -> Node:
    return build.generator("axis_", build.axes_of(shape), dim)


def _with_dim(shape: Node, axis: Node, dim: Node) -> Node:
    place = build.wrap(axis, build.length(shape))
    return _by_axis(shape, lambda each: build.conditional(build.equal(each, place), dim, build.index(shape, each)))


def _spliced(shape: Node, place: Node, dims: Node, dropped: int) -> Node:
    return build.concat(build.sliced(shape, stop=place), dims, build.sliced(shape, start=build.add(place, dropped)))


class Describer:
    """Derives the rule for the shape of a value.

    `named` turns a rule into a let. The shape of each let in a value becomes such a let, so that a formula which uses
    one many times still gets a small rule.
    """

    def __init__(self, named: Callable[[str, Node], Node]) -> None:
        self._named = named
        self._shapes: dict[str, Node] = {}

    def shape(self, value: Node) -> Node:
        """For a tuple of tensors, a tuple of shapes."""
        if isinstance(value, tree.Result):
            return value.shape
        if not isinstance(value, tree.Let):
            return fold(self._shape(value))
        if value.name not in self._shapes:
            self._shapes[value.name] = self._named(f"{value.name}_shape", self.shape(value.tree))
        return self._shapes[value.name]

    def _shape(self, value: Node) -> Node:
        wanted = SHAPES if value.type.holds_tensor and value.type.element else INTS
        found = None
        match value:
            case _ if not value.type.holds_tensor:
                firsts = (value, build.index(value, 0)) if value.type.nesting == 2 else (value,)[: value.type.nesting]
                return build.items_of(*map(build.length, firsts))
            case tree.Data():
                return build.shape_of(value.port)
            case tree.If():
                return tree.If(wanted, value.condition, self.shape(value.then), self.shape(value.otherwise))
            case tree.TupleOf():
                return tree.TupleOf(wanted, tuple(map(self.shape, value.items)))
            case tree.Generator() if not value.source.type.holds_tensor:
                return replace(value, type=wanted, element=self.shape(value.element))
            case tree.Operation():
                args = tuple(self.shape(arg) if arg.type.holds_tensor else arg for arg in value.args)
                return tree.Operation(wanted, value.function, args)
            case tree.Subscript():
                found = self._of_subscript(value)
            case tree.ValueCall():
                found = self._of_call(value)
        reason = f"no rule gives the shape of `{value.text or rule_text(value)}`"
        return found or Lacking(
            wanted, reason, "state it with `reshape(..., shape)`, or call an operator for that step"
        )

    def _of_call(self, call: tree.ValueCall) -> Node | None:
        function, given = VALUE_FUNCTIONS[call.function], _given(call)
        if function.elementwise:
            return build.broadcast(*(self.shape(given[p.name]) for p in function.parameters if p.kind == "tensor"))
        if call.function == "arange":
            return build.items_of(build.extreme("max", given["stop"], 0))
        if "shape" in given:
            dims = build.as_tuple(given["shape"])
            return self._reshaped(given["a"], dims) if call.function == "reshape" else dims
        shape, axis = self.shape(call.args[0]), given.get("axis")
        if call.function in _REDUCTIONS:
            return build.reduced(shape, axis or build.axes_of(shape), given.get("keepdims", FALSE))
        match call.function:
            case name if name in _SHAPE_KEEPING:
                return shape
            case "cumsum" | "cumprod":
                return shape if axis else build.items_of(build.product(shape))
            case "squeeze":
                return build.reduced(shape, axis, FALSE) if axis else build.without(shape, 1)
            case "expand_dims" if axis and axis.type == INT:
                return _spliced(shape, build.wrap(axis, build.add(build.length(shape), 1)), build.items_of(_ONE), 0)
            case "transpose" if "axes" in given:
                return build.generator("axis_", given["axes"], lambda each: build.index(shape, each))
            case "transpose":
                return build.backwards(shape)
            case "swapaxes":
                one, other = given["axis1"], given["axis2"]
                return _with_dim(_with_dim(shape, one, build.index(shape, other)), other, build.index(shape, one))
            case "take":
                indices = self.shape(given["indices"])
                return _spliced(shape, build.wrap(axis, build.length(shape)), indices, 1) if axis else indices
            case "take_along_axis" if axis:
                return build.broadcast(build.reduced(shape, axis, TRUE), self.shape(given["indices"]))
            case "matmul":
                return _of_product(shape, self.shape(given["b"]))
            case "concatenate":
                along = axis or build.constant(0)
                dims = build.generator("shape_", shape, lambda each: build.index(each, along))
                return _with_dim(build.index(shape, 0), along, _integers("sum", dims))
            case "stack":
                first = build.index(shape, 0)
                place = build.wrap(axis or 0, build.add(build.length(first), 1))
                return _spliced(first, place, build.items_of(build.length(shape)), 0)
            case "topk":
                return build.items_of(*[_with_dim(shape, axis or _OPEN, given["k"])] * 2)
            case "split" if (count := given["indices_or_sections"]).type == INT:
                axis = axis or build.constant(0)
                piece = _with_dim(shape, axis, _integers("floor_divide", build.index(shape, axis), count))
                return tree.Operation(SHAPES, "repeat", (build.items_of(piece), count))
        return None

    def _reshaped(self, operand: Node, dims: Node) -> Node:
        """The shape of `reshape(operand, dims)`.

        Where no rule gives the operand's shape and `dims` has no -1, it is `dims` alone. So `reshape` can state a shape
        that opgen cannot derive.
        """
        shape = self.shape(operand)
        if _OPEN not in tree.walk(dims) and any(isinstance(each, Lacking) for each in tree.walk(shape)):
            return dims
        rest = _integers("floor_divide", build.product(shape), build.product(build.without(dims, -1)))
        return build.generator("dim_", dims, lambda dim: build.conditional(build.equal(dim, _OPEN), rest, dim))

    def _of_subscript(self, node: tree.Subscript) -> Node | None:
        if any(isinstance(index, Node) and index.type == TENSOR for index in node.indices):
            return None
        shape, indices = self.shape(node.tensor), list(node.indices)
        split = indices.index("...") if "..." in indices else len(indices)
        before, after = (sum(index is not None for index in part) for part in (indices[:split], indices[split + 1 :]))

        def dims(part: list[Node | tree.Span | str | None], axis: int) -> Iterator[Node]:
            for index in part:
                if not isinstance(index, Node):
                    yield _cut(build.index(shape, axis), *index) if isinstance(index, tuple) else _ONE
                axis += index is not None

        spans = [index for index in indices if isinstance(index, tuple)]
        if any(step and resolved(step) != _ONE and (start or stop) for start, stop, step in spans):
            return None
        middle = build.sliced(shape, before, -after) if after else build.sliced(shape, before)
        ends = dims([*indices[:split]], 0), dims([*indices[split + 1 :]], -after)
        return build.concat(build.items_of(*ends[0]), middle, build.items_of(*ends[1]))


def _cut(size: Node, start: Node | None, stop: Node | None, step: Node | None) -> Node:
    """The length of a slice that has bounds or a step, but not both."""

    def clamped(bound: Node) -> Node:
        is_negative = tree.Operation(TRUE.type, "less", (bound, build.constant(0)))
        from_end = build.extreme("max", build.add(size, bound), 0)
        return build.conditional(is_negative, from_end, build.extreme("min", bound, size))

    if not (start or stop):
        return _integers("ceil_div", size, _integers("abs", step)) if step else size
    end = clamped(stop) if stop else size
    return build.extreme("max", _integers("subtract", end, clamped(start)), 0) if start else end


def _of_product(a: Node, b: Node) -> Node:
    """The shape of NumPy's matmul. An operand of rank 1 adds no axis to the result."""
    batch = build.broadcast(build.sliced(a, stop=-2), build.sliced(b, stop=-2))
    columns = build.conditional(build.equal(build.length(b), _ONE), build.items_of(), build.sliced(b, -1))
    return build.concat(batch, build.sliced(a, -2, -1), columns)


def stated_dtype(value: Node) -> Node | None:
    """The dtype that the value's last step fixes, whatever it computes from."""
    if result := tree.as_result(value):
        return result.dtype
    match resolved(value):
        case tree.Data(port=port):
            return tree.Field(DTYPE, port, "dtype")
        case tree.If() as choice if (then := stated_dtype(choice.then)) and (other := stated_dtype(choice.otherwise)):
            return fold(tree.If(DTYPE, choice.condition, then, other)) if then.type == DTYPE else None
        case tree.Operation(function="index", args=(tensors, place)):
            if (result := tree.as_result(tensors)) is not None:
                return _item_of(result.dtype, place)
            match resolved(tensors), resolved(place):
                case tree.ValueCall(function="topk"), tree.Const(value=1 | -1):
                    return tree.Const(DTYPE, "int64")
        case tree.ValueCall() as call:
            if VALUE_FUNCTIONS[call.function].gives_bools:
                return tree.Const(DTYPE, "bool")
            return tree.Const(DTYPE, "int64") if call.function in _GIVING_PLACES else _given(call).get("dtype")
    return None


def _item_of(dtypes: Node, place: Node) -> Node:
    """One item of a tuple of dtypes.

    Where all items are the same, the result does not read the tuple's length. Rows are evaluated without a call, and so
    without that length.
    """
    if isinstance(dtypes, tree.Generator) and dtypes.variable not in free_names(dtypes.element):
        return dtypes.element
    return fold(build.index(dtypes, place))


def first_dtype(value: Node) -> Node | None:
    """The dtype of the first tensor that the value is computed from. A bool tensor counts only if there is no other."""
    found = list(_first_facts(value, stated_dtype, DTYPE))
    return next((each for each in found if each != tree.Const(DTYPE, "bool")), next(iter(found), None))


def first_format(value: Node) -> Node:
    def own(node: Node) -> Node | None:
        if isinstance(node, tree.Data):
            return tree.Field(FORMAT, node.port, "format")
        return node.format if isinstance(node, tree.Result) else None

    return next(_first_facts(value, own, FORMAT), ND)


def _first_facts(value: Node, fact: Callable[[Node], Node | None], wanted: Type) -> Iterator[Node]:
    """The dtype or format, as `fact` gives it, of each tensor that the value is computed from.

    They come from left to right. The condition of a `where` is left out.
    """
    waiting, seen = [value], set()
    while waiting:
        node = waiting.pop()
        if not node.type.holds_tensor or id(node) in seen:
            continue
        seen.add(id(node))
        if found := fact(node):
            yield _item_of(found, build.constant(0)) if found.type == tuple_of(wanted) else found
        elif isinstance(node, tree.Generator) and not node.source.type.holds_tensor:
            first: dict[Node, Node] = {tree.ItemRef(node.source.type.item, node.variable): build.index(node.source, 0)}
            waiting.append(substitute(node.element, first))
        else:
            operands = [node.tree] if isinstance(node, tree.Let) else list(node.children())
            waiting += reversed(operands[isinstance(node, tree.ValueCall) and node.function == "where" :])
