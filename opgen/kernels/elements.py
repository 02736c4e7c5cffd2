"""Lowers the element-wise part of a value for one row: functions, conditionals and plain numbers, with their dtypes.

Where the elements of inputs come from is left to a subclass. It says where an element is being computed in an object of
its own, the *frame*, which the class here only passes down the tree.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import Generic, Literal, NamedTuple, TypeVar

from opgen.cann.dtypes import DTYPES
from opgen.cann.formats import PLAIN_FORMATS
from opgen.cann.names import camel_case
from opgen.kernels.builder import Builder
from opgen.kernels.expr import Expr, Unsupported
from opgen.kernels.parameters import Parameters
from opgen.rules import EvaluationError, Rule, build, tree
from opgen.rules.evaluate import UNKNOWN_RANK, Evaluator, TensorInfo
from opgen.rules.limits import INT_MAX, INT_MIN
from opgen.rules.printer import rule_text
from opgen.rules.tree import Node, resolved
from opgen.rules.types import INT, INTS, TENSOR
from opgen.spec.model import Operator, Port, Row

MAX_OPERATIONS = 500
"""The most operations in one row. A let counts again in each branch and each `take` that reads it."""

_FILLS = {"zeros_like": 0, "ones_like": 1}

Frame = TypeVar("Frame")
_Lowered = TypeVar("_Lowered")

Guards = tuple[Node, ...]
"""The conditions of the branches that lead to a part of a value. A call computes that part only if all hold."""


class Origin(NamedTuple):
    """Where an expression stands in the spec, for the names of locals and for messages: its let, and its text."""

    let: str = ""
    text: str = ""


def value_of(port: Port) -> Rule:
    if port.value is None:
        raise Unsupported(f"`{port.name}` has no `value`")
    if port.kind != "required":
        raise Unsupported(f"the output `{port.name}` is {port.kind}")
    if called := next((node for node in tree.walk(port.value.tree) if isinstance(node, tree.Invocation)), None):
        raise Unsupported(f"`{called.op}` has a Python reference in place of a `value`")
    return port.value


def has_plain_values(op: Operator) -> bool:
    """Whether every output is required and has a `value`, so that the author may expect generated code."""
    return bool(op.outputs) and all(port.value and port.kind == "required" for port in op.outputs)


def values_of(op: Operator) -> list[Rule]:
    if not op.outputs:
        raise Unsupported("the operator has no outputs")
    return [value_of(port) for port in op.outputs]


class PerRow(Generic[_Lowered]):
    """The result of `lower` for each row. Rows with the same dtypes share one.

    A row that cannot be lowered does not stop the others. Its Unsupported is kept, and `of` raises it.
    """

    def __init__(self, op: Operator, lower: Callable[[Row], _Lowered]) -> None:
        self._op = op
        self._rows: dict[tuple[str, ...], _Lowered | Unsupported] = {}
        for row in op.rows:
            if (dtypes := op.dtypes_in(row)) not in self._rows:
                self._rows[dtypes] = attempt(partial(lower, row))

    def __iter__(self) -> Iterator[_Lowered]:
        return (each for each in self._rows.values() if not isinstance(each, Unsupported))

    def of(self, row: Row) -> _Lowered:
        for port in self._op.ports:
            if port.format_in(row) not in PLAIN_FORMATS:
                raise Unsupported(f"`{port.name}` is stored as {port.format_in(row)}")
        lowered = self._rows[self._op.dtypes_in(row)]
        if isinstance(lowered, Unsupported):
            raise lowered
        return lowered


def attempt(make: Callable[[], _Lowered]) -> _Lowered | Unsupported:
    """The result of `make`, or the Unsupported that it raised."""
    try:
        return make()
    except Unsupported as error:
        return error


def guarded(rule: Node, guards: Guards) -> Node:
    """The rule as tiling may evaluate it in every call: an empty shape or zero where the guards do not hold.

    In such a call the rule itself might fail, as when it reads an input that is absent.
    """
    if not guards:
        return rule
    return build.conditional(build.conjunction(guards), rule, build.items_of() if rule.type == INTS else 0)


class ElementLowering(ABC, Generic[Frame]):
    def __init__(self, op: Operator, row: Row, parameters: Parameters, builder: Builder) -> None:
        self._op, self._row, self._parameters, self._build = op, row, parameters, builder
        self._operations = 0
        self.origins: dict[Expr, Origin] = {}
        self._first_in_double = ""

    @abstractmethod
    def _lower(self, node: Node, frame: Frame) -> Expr:
        """Lowers the nodes that the subclass knows, and passes the others to `_element`."""

    @abstractmethod
    def _within(self, frame: Frame, guard: Node) -> Frame:
        """The frame of one branch of a conditional."""

    def _element(self, node: Node, frame: Frame) -> Expr:
        if isinstance(node, tree.If):
            return self._choice(node, frame, None)
        assert isinstance(node, tree.ValueCall), "the shapes refuse everything else"
        try:
            expr = self._call(node, frame)
        except Unsupported as error:
            raise error.within(node.text) from None
        self._note(expr, text=node.text)
        return expr

    def _count(self) -> None:
        self._operations += 1
        if self._operations > MAX_OPERATIONS:
            raise Unsupported(f"it takes more than the limit of {MAX_OPERATIONS} operations", is_placed=True)

    def _note(self, expr: Expr, let: str = "", text: str = "") -> None:
        known = self.origins.get(expr, Origin())
        self.origins[expr] = Origin(known.let or let, known.text or text)
        if self._build.lost_double:
            self._first_in_double = self._first_in_double or text

    def _check_precision(self, results: Iterable[Expr]) -> None:
        if self._build.lost_double and any(result.family not in ("float", "complex") for result in results):
            reason = "NumPy would compute it in double, which the device lacks; say float32 with `astype`"
            raise Unsupported(reason).within(self._first_in_double)

    def _lower_as(self, node: Node, frame: Frame, dtype: str | None) -> Expr:
        """With a dtype, the branches of a conditional are converted one by one, so their own dtypes may differ."""
        meaning = resolved(node)
        if dtype and isinstance(meaning, tree.If) and meaning.type == TENSOR:
            return self._choice(meaning, frame, dtype)
        expr = self._lower(node, frame)
        return self._build.cast(expr, dtype) if dtype else expr

    def _call(self, call: tree.ValueCall, frame: Frame) -> Expr:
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
        given = self._parameters.named(bound.value)
        name = self._parameters.add(f"{given.name}Bound", build.extreme(pick, given.rule.tree, limit))
        return self._build.make("parameter", bound.dtype, value=name, weak=True)

    def _choice(self, node: tree.If, frame: Frame, dtype: str | None) -> Expr:
        self._count()
        condition = self._lower(node.condition, frame)
        if condition.op == "literal":
            return self._lower_as(node.then if condition.value else node.otherwise, frame, dtype)
        branches = [
            self._lower_as(branch, self._within(frame, guard), dtype)
            for branch, guard in ((node.then, node.condition), (node.otherwise, build.negated(node.condition)))
        ]
        then, otherwise = self._build.selected(branches)
        # The reference goes on in the dtype of the branch that it took, so no tensor may be promoted by the other.
        tensors = [then, *(branch for branch in branches if not branch.weak)]
        if not dtype and len({self._build.common([each])[0].dtype for each in tensors}) > 1:
            raise Unsupported(f"the branches of a conditional are {branches[0].dtype} and {branches[1].dtype}")
        is_number = all(branch.weak for branch in branches)
        return self._build.make("choice", then.dtype, condition, then, otherwise, weak=is_number)

    def _scalar(self, node: Node, guards: Guards, name: str = "scalar") -> Expr:
        """A plain number: a literal if the row decides it, or else a parameter that tiling computes."""
        known = self._known_for_row(node)
        if isinstance(known, int | float):
            return self._build.number(known)
        kind = node.type.kind
        rule = build.converted(node, INT) if kind == "bool" else node
        default = "condition" if kind == "bool" else name
        name = self._parameters.add(
            camel_case(node.name) if isinstance(node, tree.AttrRef | tree.Let) else default,
            rule if isinstance(node, tree.AttrRef) else guarded(rule, guards),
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

    def _may_hold(self, guards: Sequence[Node]) -> bool:
        return all(self._known_for_row(guard) is not False for guard in guards)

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
