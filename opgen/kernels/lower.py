"""Lowers values whose outputs have one shape, so that each element is computed from its place alone, row by row."""

from collections.abc import Iterable, Sequence
from functools import partial
from typing import NamedTuple

from opgen.cann.names import camel_case
from opgen.kernels.builder import Builder
from opgen.kernels.elements import ElementLowering, Guards, Origin, PerRow, guarded, values_of
from opgen.kernels.expr import ELEMENT, Expr, Unsupported, checked_indices, walk
from opgen.kernels.parameters import Parameters
from opgen.kernels.shapes import Shape, Shapes, dims_of, input_read_by, same, shape_check
from opgen.rules import build, tree
from opgen.rules.printer import rule_text
from opgen.rules.tree import Node
from opgen.rules.types import TENSOR
from opgen.spec.model import Operator, Port, Row

Results = tuple[Expr, ...]
"""One element of each output, in the output's dtype."""


class Lowered(NamedTuple):
    results: Results
    origins: dict[Expr, Origin]
    builder: Builder


class LoweredValues:
    """For each row, the expression that gives one element of each output from that element's place.

    Making it raises Unsupported if no row could be computed so. `of(row)` raises it where only that row cannot.
    """

    def __init__(self, op: Operator, widest: str, parameters: Parameters | None = None) -> None:
        values = values_of(op)
        self.op = op
        self.shapes = Shapes(op)
        value_shapes = [self.shapes.of_value(value.tree) for value in values]
        for port, shape in zip(op.outputs, value_shapes, strict=True):
            if port.shape is None and not port.in_place:
                hint = f"give `{port.name}` the shape `{rule_text(dims_of(shape))}`"
                raise Unsupported(f"`{port.name}` has no `shape`", hint)
        self.shape = self.shapes.of_output(op.outputs[0])
        if not all(same(self.shape, self.shapes.of_output(port)) for port in op.outputs):
            raise Unsupported("the outputs differ in shape")
        self.checks = tuple(
            shape_check(port, dims_of(shape), dims_of(self.shape))
            for port, shape in zip(op.outputs, value_shapes, strict=True)
            if not same(shape, self.shape)
        )
        self._parameters = parameters = parameters or Parameters(op)
        self._derived: dict[str, str] = {}
        self._broadcasts: dict[object, tuple[str, str] | None] = {}
        self.table_sizes: dict[Node, None] = {}
        """The rules for those of the tables of `take`. Every place is in one of these, or below the outputs' size."""

        def lowered(row: Row, trees: Sequence[Node]) -> Lowered:
            return _RowLowering(self, row, parameters, widest).lowered(trees)

        if widest != "double" and any(value.as_written for value in values):
            # Users' starters and kernels may read the tiling field of any number that a value names, such as `alpha`
            # in `sqrt(alpha)`. So those fields come first, and what tiling computes from them follows.
            PerRow(op, partial(lowered, trees=[each.as_written or each.tree for each in values]))
        self.of = PerRow(op, partial(lowered, trees=[each.tree for each in values])).of
        self.parameters = tuple(parameters)

    def results(self, row: Row) -> Results:
        return self.of(row).results

    def derived(self, stem: str, suffix: str) -> str:
        """The name of a further tiling field. It is chosen late, and so takes none from a parameter."""
        if (name := stem + suffix) not in self._derived:
            self._derived[name] = self._parameters.claim(name)
        return self._derived[name]

    def broadcast_dims(self, name: str, shape: Shape, frame: "_Frame") -> tuple[str, str] | None:
        """The parameters with the frame's dims and the operand's, or None where the two shapes are the same.

        No dtype has a say in them, so all rows share them.
        """
        key = (name, shape, frame.name, frame.shape, frame.guards)
        if key not in self._broadcasts:
            self._broadcasts[key] = None if same(shape, frame.shape) else self._add_dims(name, shape, frame)
        return self._broadcasts[key]

    def _add_dims(self, name: str, shape: Shape, frame: "_Frame") -> tuple[str, str]:
        is_output = same(frame.shape, self.shape)
        # A shape that the outputs' own is made of fits it in every call, so all branches can share its parameter.
        always_fits = is_output and set(shape) <= set(frame.shape)
        whole = dims_of(self.shape) if is_output else frame.guarded(dims_of(frame.shape))
        operand = dims_of(shape) if always_fits else frame.guarded(dims_of(shape))
        return self._parameters.add(frame.name, whole), self._parameters.add(name, operand)

    def inputs_read(self, rows: Iterable[Row]) -> list[Port]:
        names = {expr.value for row in rows for expr in walk(self.results(row)) if expr.op == "load"}
        return [port for port in self.op.inputs if port.name in names]


class _Frame(NamedTuple):
    """Where an element is being computed: its place in a tensor of this shape, in calls that meet the guards."""

    name: str
    shape: Shape
    place: Expr
    guards: Guards = ()

    def guarded(self, rule: Node) -> Node:
        return guarded(rule, self.guards)


class _RowLowering(ElementLowering[_Frame]):
    def __init__(self, program: LoweredValues, row: Row, parameters: Parameters, widest: str) -> None:
        super().__init__(program.op, row, parameters, Builder(widest))
        self._program, self._shapes = program, program.shapes
        self._lets: dict[tuple[str, _Frame], Expr] = {}

    def lowered(self, values: Sequence[Node]) -> Lowered:
        element = self._build.index("range", value=ELEMENT)
        frame = _Frame(camel_case(self._op.outputs[0].name), self._program.shape, element)
        results = tuple(
            self._lower_as(value, frame, port.dtype_in(self._row))
            for value, port in zip(values, self._op.outputs, strict=True)
        )
        self._check_precision(results)
        written = {port.name for port in self._op.outputs if port.in_place}
        for expr in walk(results):
            if expr.op == "load" and expr.value in written and expr.args[0] is not element:
                raise Unsupported(f"`{expr.value}` is written in place while other elements of it are read")
        return Lowered(results, self.origins, self._build)

    def _within(self, frame: _Frame, guard: Node) -> _Frame:
        return frame._replace(guards=(*frame.guards, guard))

    def _lower(self, node: Node, frame: _Frame) -> Expr:
        self._count()
        match node:
            case _ if node.type != TENSOR:
                return self._scalar(node, frame.guards)
            case tree.Let():
                if (node.name, frame) not in self._lets:
                    self._lets[node.name, frame] = self._lower(node.tree, frame)
                    self._note(self._lets[node.name, frame], let=node.name)
                return self._lets[node.name, frame]
            case tree.Data():
                return self._load(node, frame)
            case tree.ValueCall(function="take"):
                return self._take(node, frame)
        return self._element(node, frame)

    def _load(self, node: tree.Data, frame: _Frame) -> Expr:
        port = self._op.input(input_read_by(node))
        name, shape = camel_case(port.name), self._shapes.of_value(node)
        if port.kind == "optional":
            # A rule that reads the shape of an absent input refuses the call, so this guards the load.
            self._parameters.add(name, frame.guarded(dims_of(shape)))
        place = self._place(name, shape, frame)
        return self._build.make("load", port.dtype_in(self._row), place, value=port.name)

    def _size(self, name: str, rule: Node, frame: _Frame) -> Expr:
        return self._build.index("parameter", value=self._parameters.add(name, frame.guarded(rule)))

    def _place(self, name: str, shape: Shape, frame: _Frame) -> Expr:
        """The place in an operand that is broadcast to the frame's shape."""
        if (parameters := self._program.broadcast_dims(name, shape, frame)) is None:
            return frame.place
        result, operand = (self._build.index("dims", value=each) for each in parameters)
        return self._build.index("offset", frame.place, result, self._build.index("strides", operand))

    def _take(self, call: tree.ValueCall, frame: _Frame) -> Expr:
        index = self._build.index
        table, indices = (self._shapes.of_value(arg) for arg in call.args)
        place = self._place("taken", self._shapes.of_value(call), frame)
        self._program.table_sizes[frame.guarded(build.product(dims_of(table)))] = None

        def position_at(index_place: Expr, size: Expr) -> Expr:
            taken = self._lower(call.args[1], frame._replace(name="index", shape=indices, place=index_place))
            return index("position", checked_indices(taken), size)

        if (cut := self._shapes.cut_by(call)) is None:
            position = table_place = position_at(place, self._size("axisSize", build.product(dims_of(table)), frame))
        else:
            # The result is (outer, count, inner), and the table (outer, size, inner).
            size = self._size("axisSize", cut.on, frame)
            inner = self._size("innerSize", build.product(cut.after) if cut.after else build.constant(1), frame)
            count = self._size("indexCount", build.product(dims_of(indices)), frame)
            row = index("floor_divide", place, inner)
            position = position_at(index("remainder", row, count), size)
            table_row = index("add", index("multiply", index("floor_divide", row, count), size), position)
            table_place = index("add", index("multiply", table_row, inner), index("remainder", place, inner))
        element = self._lower(call.args[0], frame._replace(name="table", shape=table, place=table_place))
        return self._build.make("guarded", element.dtype, position, element)
