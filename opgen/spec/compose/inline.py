"""Rewrites a callee's rules in the caller's terms, for one call."""

from collections.abc import Callable, Sequence

from opgen.rules import Rule, build, tree
from opgen.rules.described import ND
from opgen.rules.fold import FALSE, TRUE, Lacking, Operand, fold
from opgen.rules.substitute import substitute
from opgen.rules.tree import Node
from opgen.rules.types import BOOL, DTYPE, FORMAT, INTS, PORT, SHAPES, TENSOR, TENSORS, tuple_of, type_of_attr
from opgen.spec.compose.arguments import Given
from opgen.spec.compose.operands import Bound, rounded
from opgen.spec.model import Operator, Port, Variable


class Inlined:
    """`named` turns a rule into a let of the caller's, or gives a rule back that is too plain to need one."""

    def __init__(self, op: Operator, given: Given, inputs: Sequence[Bound], named: Callable[[str, Node], Node]) -> None:
        self.op, self.given, self.inputs, self._named = op, given, inputs, named
        self._replacements: dict[Node, Node] = {}
        self._invocation: Node | None = None
        for port, bound in zip(op.inputs, inputs, strict=True):
            self._replacements[build.port("input", port.name, port.kind == "dynamic")] = bound.port
            self._replacements[tree.IsAbsent(BOOL, port.name)] = bound.is_absent
        for name, value in given.attrs:
            attr_type = type_of_attr(next(attr.type for attr in op.attrs if attr.name == name))
            assert attr_type is not None
            self._replacements[tree.AttrRef(attr_type, name)] = named(name, value)
        # As in inference: dtypes come first, shapes may read them, and values may read both.
        self._decided: dict[str, Node] = {}
        self.dtypes = [self._dtype(port) for port in op.outputs]
        self.formats = [self._format(port) for port in op.outputs]
        self._show_outputs([self._no_shape(port) for port in op.outputs])
        self.shapes = [named(f"{port.name}_shape", self._shape(port)) for port in op.outputs]
        self._show_outputs(self.shapes)

    def rule(self, rule: Rule | Node) -> Node:
        root = (rule.as_written or rule.tree) if isinstance(rule, Rule) else rule
        for let in tree.walk(root):
            if isinstance(let, tree.Let) and let not in self._replacements:
                meaning = self._rewritten(let.tree)
                # A tensor may have turned out to be a number, which can stand wherever the tensor did.
                named = self._named(let.name, meaning)
                self._replacements[let] = named if named.type == let.type else tree.Let(let.type, let.name, named)
        return self._rewritten(root)

    def _rewritten(self, root: Node) -> Node:
        """A composed callee has many lets, and a substitution takes time for each replacement that it is given."""
        leaves = (node for node in tree.own_nodes(root) if next(node.children(), None) is None)
        return fold(substitute(root, {node: self._replacements[node] for node in leaves if node in self._replacements}))

    def results(self, port: Port, text: str) -> list[tuple[Node, Node, Node]]:
        """The value, shape and dtype of each of the output's tensors, or of all at once if only a call tells how many.

        A value is rounded to its dtype, as the separate operator stores it.
        """
        dtype, shape = self.dtypes[port.index], self.shapes[port.index]
        value = self.rule(port.value) if port.value else self._by_reference(port)
        if port.kind != "dynamic":
            return [(rounded(value, dtype, text), shape, dtype)]
        value = self._named(port.name, value)

        def tensor(place: Node) -> Node:
            return fold(rounded(build.index(value, place), _item(dtype, place), text))

        if isinstance(listed := tree.resolved(shape), tree.TupleOf):
            places = map(build.constant, range(len(listed.items)))
            return [(tensor(at), self._named("shape", fold(_item(shape, at))), fold(_item(dtype, at))) for at in places]
        dtypes = build.generator("place_", build.axes_of(shape), lambda place: _item(dtype, place))
        return [(build.generator("place_", build.axes_of(shape), tensor), shape, dtypes)]

    def _by_reference(self, port: Port) -> Node:
        if self._invocation is None:
            pairs = list(zip(self.op.inputs, self.inputs, strict=True))
            inputs = tuple((each.name, bound.is_absent, _data(bound)) for each, bound in pairs)
            formats = tuple(map(_format_if_given, self.inputs))
            call = tree.Invocation(TENSORS, self.op.op, inputs, self.given.attrs, formats, tuple(self.dtypes))
            self._invocation = self._named("outputs", call)
        wanted = TENSORS if port.kind == "dynamic" else TENSOR
        return tree.Operation(wanted, "index", (self._invocation, build.constant(port.index)))

    def _of_inputs(self, variable: Variable, otherwise: Callable[[], Node]) -> Node:
        """The dtype or format that the first input which is present gives to a variable."""
        candidates = []
        for port in self.op.binders(variable):
            bound = self.inputs[port.index]
            candidates += [(bound.is_absent, getattr(each, variable.sort)) for each in bound.arguments[:1]]
        found = next((fact for is_absent, fact in candidates if is_absent == FALSE), None)
        if found is None:
            found = otherwise()
            for is_absent, fact in reversed(candidates):
                found = tree.If(fact.type, is_absent, found, fact)
        return found

    def _dtype(self, port: Port) -> Node:
        def own() -> Node:
            if port.dtype_from:
                return self.rule(port.dtype_from)
            if stated := self.given.output_dtypes:
                return fold(build.index(stated, port.index))
            return self._from_first_row(port.dtype)

        if port.dtype.fixed:
            return tree.Const(DTYPE, port.dtype.fixed)
        dtype = self._decided.get(port.dtype.name) or self._of_inputs(port.dtype, own)
        return self._decided.setdefault(port.dtype.name, dtype) if dtype.type == DTYPE else dtype

    def _from_first_row(self, variable: Variable) -> Node:
        known = {
            port.dtype.name: bound.arguments[0].dtype
            for port, bound in zip(self.op.inputs, self.inputs, strict=True)
            if bound.arguments and bound.is_absent == FALSE and not port.dtype.fixed
        } | self._decided
        firsts: dict[tuple[str, ...], str] = {}
        for row in self.op.rows:
            firsts.setdefault(tuple(row[name] for name in known), row[variable.name])
        usual = next(iter(firsts.values()), variable.values[0])
        found: Node = tree.Const(DTYPE, usual)
        dtypes = tree.TupleOf(tuple_of(DTYPE), tuple(known.values()))
        for dtype in dict.fromkeys(each for each in firsts.values() if each != usual):
            keys = [key for key, each in firsts.items() if each == dtype]
            matches = build.among(dtypes, build.constant(keys, tuple_of(dtypes.type)))
            found = tree.If(DTYPE, matches, tree.Const(DTYPE, dtype), found)
        return fold(found)

    def _format(self, port: Port) -> Node:
        """GE lets a format that only names axes pass through an operator that takes any, so ND is the first input's."""
        if port.format.fixed == "ND":
            pairs = zip(self.op.inputs, self.inputs, strict=True)
            plain = (bound for each, bound in pairs if each.format.fixed == "ND" and bound.is_absent == FALSE)
            return next((argument.format for bound in plain for argument in bound.arguments), ND)
        first = tree.Const(FORMAT, port.format.values[0])
        return first if port.format.fixed else self._of_inputs(port.format, lambda: first)

    def _no_shape(self, port: Port) -> Node:
        reason = f"the spec of `{self.op.op}` does not give the shape of `{port.name}`"
        return Lacking(SHAPES if port.kind == "dynamic" else INTS, reason, "give that output a `shape` there")

    def _shape(self, port: Port) -> Node:
        if port.shape is None and port.in_place:
            return self.rule(build.shape_of(build.port("input", port.name, port.kind == "dynamic")))
        return self.rule(port.shape) if port.shape else self._no_shape(port)

    def _show_outputs(self, shapes: Sequence[Node]) -> None:
        for port, shape in zip(self.op.outputs, shapes, strict=True):
            dtype, tensor_format = self.dtypes[port.index], self.formats[port.index]

            def operand(shape: Node, dtype: Node) -> Node:
                # No rule can read an output's data or integers.
                return Operand(PORT, FALSE, shape, dtype, tensor_format, FALSE)  # noqa: B023

            if port.kind == "dynamic":
                places = build.axes_of(shape)
                shown = build.generator("place_", places, lambda at: operand(build.index(shape, at), _item(dtype, at)))  # noqa: B023
            else:
                shown = operand(shape, dtype)
            self._replacements[build.port("output", port.name, port.kind == "dynamic")] = shown


def _item(rule: Node, place: Node) -> Node:
    """A dynamic output may have one dtype for all its tensors."""
    return build.index(rule, place) if rule.type.element else rule


def _data(bound: Bound) -> Node | None:
    if bound.is_absent == TRUE:
        return None
    if bound.port.type.element:
        return fold(build.generator("each", bound.port, lambda each: tree.Data(TENSOR, each)))
    return fold(tree.Data(TENSOR, bound.port))


def _format_if_given(bound: Bound) -> Node:
    return fold(tree.If(FORMAT, bound.is_absent, ND, bound.arguments[0].format)) if bound.arguments else ND
