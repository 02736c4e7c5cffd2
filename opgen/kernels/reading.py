"""Reads NumPy's many ways to move and reduce elements as the few forms that loops are made of."""

from typing import TYPE_CHECKING

from opgen.kernels.expr import Unsupported
from opgen.kernels.forms import DROP_DIMS, KEEP_DIMS, REDUCTIONS, Joined, Move, Moved, Reduced
from opgen.rules import build, tree
from opgen.rules.formulas import as_tree
from opgen.rules.limits import INT_MAX
from opgen.rules.printer import rule_text
from opgen.rules.tree import Node, resolved
from opgen.rules.types import INT, TENSOR
from opgen.rules.value_functions import VALUE_FUNCTIONS

if TYPE_CHECKING:
    from opgen.kernels.form_shapes import FormShapes

_ZERO, _ONE, _END = map(build.constant, (0, 1, INT_MAX))

_OWN_KERNEL = "make that part an input, which another operator computes"


def _beyond(node: Node, reason: str, remedy: str = _OWN_KERNEL) -> Unsupported:
    return Unsupported(reason, remedy=remedy).within(node.text or rule_text(node))


class FormReader:
    def __init__(self, shapes: "FormShapes") -> None:
        self._shapes = shapes
        self._forms: dict[int, tuple[Node, Node]] = {}
        """By the node's id, which stays its own because the node is kept."""

    def form(self, node: Node) -> Node:
        """What the node stands for: a form, an input's data, a conditional, an element-wise call or a plain number."""
        node = resolved(node)
        if id(node) not in self._forms:
            read = self._read(node)
            self._forms[id(node)] = node, node if read is node else self.form(read)
        return self._forms[id(node)][1]

    def _read(self, node: Node) -> Node:
        match node:
            case tree.Subscript():
                return self._subscript(node)
            case tree.Operation(function="index") if node.type == TENSOR:
                return self._piece(node, resolved(node.args[0]), resolved(node.args[1]))
            case tree.ValueCall() if not VALUE_FUNCTIONS[node.function].elementwise:
                return self._call(node)
        return node

    def _call(self, call: tree.ValueCall) -> Node:
        function, shapes = VALUE_FUNCTIONS[call.function], self._shapes
        given = dict(zip((each.name for each in function.parameters), call.args, strict=False)) | dict(call.keywords)
        operand, axis = call.args[0], given.get("axis")
        if function.formula:
            return as_tree(function.formula, call)
        match call.function:
            case name if name in REDUCTIONS:
                return self._reduction(call, axis, resolved(given.get("keepdims", DROP_DIMS)))
            case "reshape":
                return self._reshaped(operand, build.as_tuple(given["shape"]))
            case "broadcast_to":
                wanted = shapes.of_rule(build.as_tuple(given["shape"]))
                return Moved(
                    TENSOR, operand, Move("stretch", shapes.dims(shapes.union(shapes.of_value(operand), wanted)))
                )
            case "expand_dims" if axis:
                return self._expanded(operand, axis)
            case "squeeze":
                return self._squeezed(operand, axis)
            case "take":
                return self._taken(operand, given["indices"], axis)
            case "take_along_axis" if axis:
                axes = shapes.axes(axis, shapes.dims_of_value(operand))
                if shapes.is_one_along(shapes.of_value(given["indices"]), axes):
                    return Reduced(TENSOR, "pick", operand, axes, given["indices"], text=call.text)
                remedy = (
                    "give the indices a new axis with `expand_dims`, or add a check that their dim on the axis is 1"
                )
                raise _beyond(call, "a row may have several indices, and a kernel takes one", remedy)
            case "concatenate":
                return Joined(TENSOR, self._pieces(call, operand), axis or _ZERO)
            case "stack":
                pieces = tuple(self._expanded(piece, axis or _ZERO) for piece in self._pieces(call, operand))
                return Joined(TENSOR, pieces, axis or _ZERO)
        raise _beyond(call, f"opgen has no loop for `{call.function}`")

    def _realigned(self, operand: Node, shape: Node) -> Node:
        return Moved(TENSOR, operand, Move("realign", shape))

    def _reshaped(self, operand: Node, dims: Node) -> Node:
        shape = build.on_shapes("reshaped", self._shapes.dims_of_value(operand), dims)
        return Moved(TENSOR, operand, Move("reshape", self._shapes.canonical(shape)))

    def _flat(self, operand: Node) -> Node:
        return self._reshaped(operand, build.items_of(build.product(self._shapes.dims_of_value(operand))))

    def _expanded(self, operand: Node, axis: Node) -> Node:
        dims = self._shapes.dims_of_value(operand)
        return self._realigned(operand, self._shapes.expanded(dims, self._shapes.axes(axis, dims, added=1)))

    def _squeezed(self, operand: Node, axis: Node | None) -> Node:
        shapes, dims = self._shapes, self._shapes.dims_of_value(operand)
        if axis is None:
            return self._realigned(operand, shapes.canonical(build.without(dims, 1)))
        axes = shapes.axes(axis, dims)
        left = shapes.reduced(dims, axes, DROP_DIMS)
        if shapes.is_one_along(shapes.of_value(operand), axes):
            return self._realigned(operand, left)
        # The rule for a reshape refuses a dim that is not 1.
        return self._realigned(operand, shapes.canonical(build.on_shapes("reshaped", dims, left)))

    def _reduction(self, call: tree.ValueCall, axis: Node | None, keep_dims: Node) -> Node:
        function, operand = call.function, call.args[0]
        shapes, dims = self._shapes, self._shapes.dims_of_value(operand)
        axes = shapes.axes(axis, dims) if axis else build.axes_of(dims)
        if axis is None and function.startswith("arg"):
            kept = Reduced(TENSOR, function, self._flat(operand), build.items_of(build.constant(-1)), text=call.text)
        else:
            kept = Reduced(TENSOR, function, operand, axes, text=call.text)
            if keep_dims == KEEP_DIMS:
                return kept
        return self._realigned(kept, shapes.reduced(dims, axes, keep_dims))

    def _taken(self, table: Node, indices: Node, axis: Node | None) -> Node:
        if axis is None:
            table, axis = self._flat(table), _ZERO
        shapes = self._shapes
        dims, own = shapes.dims_of_value(table), shapes.dims_of_value(indices)
        place = build.wrap(axis, build.length(dims))
        after = build.sliced(dims, start=build.add(place, 1))
        shape = shapes.canonical(build.concat(build.sliced(dims, stop=place), own, after))
        ones = build.generator("dim_", after, lambda _: _ONE)
        aligned = self._realigned(indices, shapes.canonical(build.concat(own, ones)))
        return Moved(TENSOR, table, Move("take", shape, (axis,)), Moved(TENSOR, aligned, Move("stretch", shape)))

    def _cut(self, operand: Node, axis: Node, start: Node, stop: Node, step: Node = _ONE) -> Node:
        shape = build.on_shapes("cut", self._shapes.dims_of_value(operand), axis, start, stop, step)
        return Moved(TENSOR, operand, Move("cut", self._shapes.canonical(shape), (axis, start, step)))

    def _subscript(self, node: tree.Subscript) -> Node:
        """Each index is applied in turn: those before `...` from the front, and then the others from the end."""
        indices = list(node.indices)
        split = indices.index("...") if "..." in indices else len(indices)
        result = node.tensor
        for part, first, direction in ((indices[:split], 0, 1), (indices[:split:-1], -1, -1)):
            number = first
            for index in part:
                result = self._indexed(node, result, build.constant(number), index)
                number += 0 if isinstance(index, Node) else direction
        return result

    def _indexed(self, whole: Node, operand: Node, axis: Node, index: Node | tree.Span | str | None) -> Node:
        if index is None:
            return self._expanded(operand, axis)
        if isinstance(index, tuple):
            start, stop, step = index
            stride = resolved(step or _ONE)
            if not (isinstance(stride, tree.Const) and int(stride.value) > 0):
                raise _beyond(whole, "the step of a slice is no positive literal")
            return self._cut(operand, axis, start or _ZERO, stop or _END, stride) if any(index) else operand
        if not isinstance(index, Node) or index.type != INT:
            raise _beyond(whole, "a tensor is an index among others", "use `take` or `take_along_axis`")
        dims = self._shapes.dims_of_value(operand)
        place = build.wrap(index, build.index(dims, axis))
        line = self._cut(operand, axis, place, build.add(place, 1))
        left = self._shapes.reduced(self._shapes.dims_of_value(line), build.items_of(axis), DROP_DIMS)
        return self._realigned(line, left)

    def _pieces(self, whole: Node, tensors: Node) -> tuple[Node, ...]:
        match listed := resolved(tensors):
            case tree.TupleOf(items=(_, *_)):
                return listed.items
            case tree.ValueCall(function="split") if (count := self._count(listed)) is not None:
                return tuple(self._piece(whole, listed, build.constant(number)) for number in range(count))
        raise _beyond(whole, "the number of tensors is known only in a call", "list the tensors one by one")

    def _count(self, split: tree.ValueCall) -> int | None:
        match resolved(split.args[1]):
            case tree.Const(value=int(count)) if 0 < count <= 64:
                return count
            case tree.TupleOf(items=items):
                return len(items) + 1
        return None

    def _piece(self, whole: Node, tensors: Node, index: Node) -> Node:
        if isinstance(tensors, tree.ValueCall) and tensors.function == "split":
            operand, sections = tensors.args
            axis = dict(tensors.keywords).get("axis", _ZERO)
            if sections.type.element:
                starts = build.concat(build.items_of(_ZERO), sections)
                stops = build.concat(sections, build.items_of(_END))
                return self._cut(operand, axis, build.index(starts, index), build.index(stops, index))
            # As a reshape, it refuses an axis that the sections do not divide.
            size = build.as_tuple(build.index(self._shapes.dims_of_value(operand), axis))
            length = build.index(build.on_shapes("reshaped", size, build.items_of(sections, build.constant(-1))), 1)
            number = build.wrap(index, sections)
            return self._cut(
                operand, axis, build.multiply(number, length), build.multiply(build.add(number, 1), length)
            )
        pieces = self._pieces(whole, tensors)
        if not (isinstance(index, tree.Const) and -len(pieces) <= int(index.value) < len(pieces)):
            raise _beyond(whole, "the index is known only in a call", "choose the tensor with `a if condition else b`")
        return pieces[int(index.value)]
