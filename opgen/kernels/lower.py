"""Lowers an operator's values, row by row. Its rows share one set of parameters and checks."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import Literal, NamedTuple

from opgen.cann.dtypes import DTYPES
from opgen.cann.formats import PLAIN_FORMATS
from opgen.cann.names import CPP_KEYWORDS, MACROS, camel_case
from opgen.kernels.builder import Builder
from opgen.kernels.expr import ELEMENT, Expr, KernelParameter, Unsupported, walk
from opgen.kernels.shapes import REDUCTIONS, Shape, Shapes, dims_of, input_read_by, same
from opgen.rules import EvaluationError, Rule, build, tree
from opgen.rules.evaluate import UNKNOWN_RANK, Evaluator, TensorInfo
from opgen.rules.formulas import as_tree
from opgen.rules.limits import INT_MAX, INT_MIN
from opgen.rules.printer import rule_text
from opgen.rules.tree import Node, resolved
from opgen.rules.types import BOOL, INT, INTS, TENSOR
from opgen.rules.value_functions import VALUE_FUNCTIONS
from opgen.spec.model import Check, Operator, Port, Row
from opgen.spec.model.tiling import SPLIT_FIELDS

MAX_OPERATIONS = 500
"""Per row, with a let counted again in each branch and `take` that reads it."""

_FILLS = {"zeros_like": 0, "ones_like": 1}

Results = tuple[Expr, ...]
"""One element of each output, in the output's dtype."""


def value_of(port: Port) -> Rule:
    if port.value is None:
        raise Unsupported(f"`{port.name}` has no `value`")
    if port.kind != "required":
        raise Unsupported(f"the output `{port.name}` is {port.kind}")
    return port.value


class LoweredValues:
    """Raises Unsupported for what no row could do; `results` raises it for what only that row cannot.

    A back end that has no loop for a `reduce` leaves `reduces` false, and the value is then refused at its reduction.
    """

    def __init__(self, op: Operator, widest: str, reduces: bool = False) -> None:
        if not op.outputs:
            raise Unsupported("the operator has no outputs")
        values = [value_of(port) for port in op.outputs]
        self.op = op
        self.shapes = Shapes(op, reduces)
        value_shapes = [self.shapes.of_value(value.tree) for value in values]
        for port, shape in zip(op.outputs, value_shapes, strict=True):
            if port.shape is None and not port.in_place:
                hint = f"give `{port.name}` the shape `{rule_text(dims_of(shape))}`"
                raise Unsupported(f"`{port.name}` has no `shape`", hint)
        self.shape = self.shapes.of_output(op.outputs[0])
        if not all(same(self.shape, self.shapes.of_output(port)) for port in op.outputs):
            raise Unsupported("the outputs differ in shape")
        self.checks = tuple(
            self._check(port, shape)
            for port, shape in zip(op.outputs, value_shapes, strict=True)
            if not same(shape, self.shape)
        )
        """What keeps every read inside its input, where the spec does not already prove it."""
        self._parameters: dict[str, KernelParameter] = {}
        self._results: dict[tuple[str, ...], Results | Unsupported] = {}
        if widest != "double" and any(value.as_written for value in values):
            # Users' starters and kernels may read the tiling field of any number that a value names, such as `alpha`
            # in `sqrt(alpha)`. So those fields come first, and what tiling computes from them follows.
            for row in op.rows:
                with suppress(Unsupported):
                    _RowLowering(self, row, widest).results([value.as_written or value.tree for value in values])
        for row in op.rows:
            if (dtypes := self.op.dtypes_in(row)) not in self._results:
                try:
                    self._results[dtypes] = _RowLowering(self, row, widest).results([value.tree for value in values])
                except Unsupported as error:
                    self._results[dtypes] = error

    @property
    def parameters(self) -> tuple[KernelParameter, ...]:
        return tuple(self._parameters.values())

    def results(self, row: Row) -> Results:
        for port in self.op.ports:
            if port.format_in(row) not in PLAIN_FORMATS:
                raise Unsupported(f"`{port.name}` is stored as {port.format_in(row)}")
        results = self._results[self.op.dtypes_in(row)]
        if isinstance(results, Unsupported):
            raise Unsupported(results.reason)
        return results

    def inputs_read(self, rows: Iterable[Row]) -> list[Port]:
        names = {expr.value for row in rows for expr in walk(self.results(row)) if expr.op == "load"}
        return [port for port in self.op.inputs if port.name in names]

    def _check(self, port: Port, shape: Shape) -> Check:
        rule = Rule.of(build.equal(dims_of(shape), dims_of(self.shape)))
        return Check(rule, f"the value of {port.name} must have its shape", self.op.outputs[0].position)

    def parameter(self, name: str, rule: Node) -> str:
        """Registers a parameter and gives its name. A shape's name leaves room for `<name>Dims` and `<name>Size`."""
        # As trees, 0.0 would equal -0.0.
        key = repr(rule)
        if key not in self._parameters:
            # The attr `default_` would otherwise be the field `default`.
            taken = {*SPLIT_FIELDS, *(field.name for field in self.op.tiling.data), *CPP_KEYWORDS, *MACROS}
            for known in self._parameters.values():
                taken |= _spellings(known.name, known.rule.tree)
            candidates = (f"{name}{number if number > 1 else ''}" for number in range(1, len(taken) + 2))
            free = next(candidate for candidate in candidates if taken.isdisjoint(_spellings(candidate, rule)))
            self._parameters[key] = KernelParameter(free, Rule.of(rule))
        return self._parameters[key].name


def _spellings(name: str, rule: Node) -> set[str]:
    return {f"{name}Dims", f"{name}Size"} if rule.type == INTS else {name}


class _Frame(NamedTuple):
    """Where an element is being computed: its place in a tensor of this shape, in calls that meet the guards."""

    name: str
    shape: Shape
    place: Expr
    guards: tuple[Node, ...] = ()
    reductions: int = 0
    """How many enclose it."""

    def guarded(self, rule: Node) -> Node:
        """The rule might refuse a call that does not meet the guards, so there it gives an empty shape or zero."""
        if not self.guards:
            return rule
        return build.conditional(build.conjunction(self.guards), rule, build.items_of() if rule.type == INTS else 0)


class _RowLowering:
    def __init__(self, program: LoweredValues, row: Row, widest: str) -> None:
        self._program, self._op, self._shapes, self._row = program, program.op, program.shapes, row
        self._build = Builder(widest)
        self._lets: dict[tuple[str, _Frame], Expr] = {}
        self._operations = 0

    def results(self, values: Sequence[Node]) -> Results:
        element = self._build.index("range", value=ELEMENT)
        frame = _Frame(camel_case(self._op.outputs[0].name), self._program.shape, element)
        results = tuple(
            self._lower_as(value, frame, port.dtype_in(self._row))
            for value, port in zip(values, self._op.outputs, strict=True)
        )
        if self._build.lost_double and any(result.family not in ("float", "complex") for result in results):
            raise Unsupported("NumPy would compute it in double, which the device lacks; say float32 with `astype`")
        written = {port.name for port in self._op.outputs if port.in_place}
        for expr in walk(results):
            if expr.op == "load" and expr.value in written and expr.args[0] is not element:
                raise Unsupported(f"`{expr.value}` is written in place while other elements of it are read")
        return results

    def _lower_as(self, node: Node, frame: _Frame, dtype: str | None) -> Expr:
        """With a dtype, the branches of a conditional are converted one by one, so their own dtypes may differ."""
        meaning = resolved(node)
        if isinstance(meaning, tree.If) and meaning.type == TENSOR:
            return self._choice(meaning, frame, dtype)
        expr = self._lower(node, frame)
        return self._build.cast(expr, dtype) if dtype else expr

    def _lower(self, node: Node, frame: _Frame) -> Expr:
        self._operations += 1
        if self._operations > MAX_OPERATIONS:
            raise Unsupported(f"it takes more than the limit of {MAX_OPERATIONS} operations")
        match node:
            case _ if node.type != TENSOR:
                return self._scalar(node, frame)
            case tree.Let():
                if (node.name, frame) not in self._lets:
                    self._lets[node.name, frame] = self._lower(node.tree, frame)
                return self._lets[node.name, frame]
            case tree.Data():
                return self._load(node, frame)
            case tree.If():
                return self._choice(node, frame, None)
            case tree.ValueCall(function="take"):
                return self._take(node, frame)
            case tree.ValueCall() if node.function in REDUCTIONS:
                return self._reduction(node, frame)
        assert isinstance(node, tree.ValueCall), "Shapes refuses everything else"
        function = VALUE_FUNCTIONS[node.function]
        if function.formula and not function.elementwise:
            return self._lower(as_tree(function.formula, node), frame)
        return self._call(node, frame)

    def _call(self, call: tree.ValueCall, frame: _Frame) -> Expr:
        if call.function == "astype":
            return self._lower_as(call.args[0], frame, self._dtype(call.args[1]))
        args = [self._lower(arg, frame) for arg in call.args]
        if call.function in (*_FILLS, "full_like"):
            fill = args[1] if args[1:] else self._build.number(_FILLS[call.function])
            return self._build.cast(fill, self._build.common(args[:1])[0].dtype)
        if call.function == "clip" and args[0].is_integer and not args[0].weak:
            lowest, highest = DTYPES[args[0].dtype].limits
            args[1:] = self._bounded(args[1], "max", lowest), self._bounded(args[2], "min", highest)
        return self._build.apply(call.function, *args)

    def _bounded(self, bound: Expr, pick: Literal["min", "max"], limit: int) -> Expr:
        """A bound of `clip` that lies beyond its tensor's dtype has no effect, so it must not wrap."""
        if not (bound.weak and bound.is_integer and INT_MIN < limit < INT_MAX):
            return bound
        if isinstance(bound.value, int):
            return self._build.number((min if pick == "min" else max)(bound.value, limit))
        if bound.op != "parameter":
            return self._build.apply(f"{pick}imum", bound, limit)
        # The host does this, because a vector call takes only a plain scalar.
        given = next(each for each in self._program.parameters if each.name == bound.value)
        name = self._program.parameter(f"{given.name}Bound", build.extreme(pick, given.rule.tree, limit))
        return self._build.make("parameter", bound.dtype, value=name, weak=True)

    def _load(self, node: tree.Data, frame: _Frame) -> Expr:
        port = self._op.input(input_read_by(node))
        name, shape = camel_case(port.name), self._shapes.of_value(node)
        if port.kind == "optional":
            # A rule that reads the shape of an absent input refuses the call, so this guards the load.
            self._program.parameter(name, frame.guarded(dims_of(shape)))
        place = self._place(name, shape, frame)
        return self._build.make("load", port.dtype_in(self._row), place, value=port.name)

    def _dims(self, name: str, rule: Node) -> Expr:
        return self._build.index("dims", value=self._program.parameter(name, rule))

    def _size(self, name: str, rule: Node, frame: _Frame) -> Expr:
        return self._build.index("parameter", value=self._program.parameter(name, frame.guarded(rule)))

    def _place(self, name: str, shape: Shape, frame: _Frame) -> Expr:
        """The place in an operand that is broadcast to the frame's shape."""
        if same(shape, frame.shape):
            return frame.place
        is_output = same(frame.shape, self._program.shape)
        # A shape that the outputs' own is made of fits it in every call, so all branches can share its parameter.
        always_fits = is_output and set(shape) <= set(frame.shape)
        whole = dims_of(self._program.shape) if is_output else frame.guarded(dims_of(frame.shape))
        result = self._dims(frame.name, whole)
        operand = self._dims(name, dims_of(shape) if always_fits else frame.guarded(dims_of(shape)))
        return self._build.index("offset", frame.place, result, self._build.index("strides", operand))

    def _take(self, call: tree.ValueCall, frame: _Frame) -> Expr:
        index = self._build.index
        table, indices = (self._shapes.of_value(arg) for arg in call.args)
        place = self._place("taken", self._shapes.of_value(call), frame)

        def position_at(index_place: Expr, size: Expr) -> Expr:
            taken = self._lower(call.args[1], frame._replace(name="index", shape=indices, place=index_place))
            if not taken.is_integer:
                raise Unsupported(f"the indices of `take` are {taken.dtype}")
            return index("position", taken, size)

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

    def _reduction(self, call: tree.ValueCall, frame: _Frame) -> Expr:
        """The result's place gives the coordinates on the axes that are left, and a new range those on the others."""
        index, shape = self._build.index, self._shapes.of_value(call.args[0])
        dims, left = dims_of(shape), self._shapes.left_by(call, build.constant(True, BOOL))

        def reduced_dim(axis: Node) -> Node:
            dim = build.index(dims, axis)
            return build.conditional(build.equal(dim, build.index(left, axis)), build.constant(1), dim)

        reduced = build.generator("axis_", build.axes_of(dims), reduced_dim)
        over = index("range", value=f"r{frame.reductions}")
        strides = index("strides", self._dims("operand", frame.guarded(dims)))
        result_place = self._place("result", self._shapes.of_value(call), frame)
        first = index("offset", result_place, self._dims("left", frame.guarded(left)), strides)
        place = index("add", first, index("offset", over, self._dims("reduced", frame.guarded(reduced)), strides))
        element = self._lower(call.args[0], _Frame("operand", shape, place, frame.guards, frame.reductions + 1))
        return self._build.reduce(call.function, over, self._size("count", build.product(reduced), frame), element)

    def _choice(self, node: tree.If, frame: _Frame, dtype: str | None) -> Expr:
        condition = self._scalar(node.condition, frame)
        if condition.op == "literal":
            return self._lower_as(node.then if condition.value else node.otherwise, frame, dtype)
        branches = [
            self._lower_as(branch, frame._replace(guards=(*frame.guards, guard)), dtype)
            for branch, guard in ((node.then, node.condition), (node.otherwise, build.negated(node.condition)))
        ]
        then, otherwise = self._build.selected(branches)
        # The reference goes on in the dtype of the branch that it took, so no tensor may be promoted by the other.
        tensors = [then, *(branch for branch in branches if not branch.weak)]
        if not dtype and len({self._build.common([each])[0].dtype for each in tensors}) > 1:
            raise Unsupported(f"the branches of a conditional are {branches[0].dtype} and {branches[1].dtype}")
        is_number = all(branch.weak for branch in branches)
        return self._build.make("choice", then.dtype, condition, then, otherwise, weak=is_number)

    def _scalar(self, node: Node, frame: _Frame) -> Expr:
        known = self._known_for_row(node)
        if isinstance(known, int | float):
            return self._build.number(known)
        kind = node.type.kind
        rule = build.converted(node, INT) if kind == "bool" else node
        default = "condition" if kind == "bool" else "scalar"
        name = self._program.parameter(
            camel_case(node.name) if isinstance(node, tree.AttrRef | tree.Let) else default,
            rule if isinstance(node, tree.AttrRef) else frame.guarded(rule),
        )
        dtype = self._build.widest if kind == "float" else "int64"
        parameter = self._build.make("parameter", dtype, value=name, weak=True)
        return self._build.make("cast", "bool", parameter, weak=True) if kind == "bool" else parameter

    def _dtype(self, node: Node) -> str:
        if isinstance(known := self._known_for_row(node), str):
            return known
        for port in self._op.outputs:
            if port.dtype_from is not None and resolved(port.dtype_from.tree) == resolved(node):
                return port.dtype_in(self._row)
        raise Unsupported(f"the row does not decide the dtype `{rule_text(node)}`")

    def _known_for_row(self, node: Node) -> object:
        """The result of a rule that reads nothing but dtypes, or else None."""
        if isinstance(node, tree.Const):
            return node.value
        for part in tree.walk(node):
            if isinstance(part, tree.AttrRef | tree.IsAbsent) or (isinstance(part, tree.PortRef) and part.type.element):
                return None
            if isinstance(part, tree.Field) and part.name != "dtype":
                return None
        inputs, outputs = (
            {port.name: TensorInfo(UNKNOWN_RANK, port.dtype_in(self._row)) for port in ports}
            for ports in (self._op.inputs, self._op.outputs)
        )
        try:
            return Evaluator(inputs, {}, outputs).evaluate(node, {})
        except EvaluationError:
            return None
