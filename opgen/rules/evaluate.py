"""Evaluates the rules of one call, with unknown dims, ranks and data.

    evaluator = Evaluator({"x": TensorInfo((8, -1), "float16")}, {"axis": -1})
    evaluator.passes(check)   # False only if every concrete call that fits fails it
    evaluator.shape(rule)     # (8, -1)
    evaluator.result(rule)    # an int, float, bool, str, tuple or UNKNOWN

Each raises EvaluationError where the rule has no result. Lets are computed on first use and then kept.
Tensors are not computed here: `opgen.runtime.values` prints a `value` as Python, which calls the same operations.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from opgen.cann.dtypes import DTYPE_BY_VALUE
from opgen.cann.floats import to_float32
from opgen.rules import tree
from opgen.rules.dims import UNKNOWN, Dim, Opaque, Value, join
from opgen.rules.errors import EvaluationError
from opgen.rules.limits import MAX_RANK, MAX_STEPS
from opgen.rules.operations import OPERATIONS, _integers_of, check_length
from opgen.rules.rule import Rule
from opgen.rules.types import DTYPE, FLOAT, INT, Type

UNKNOWN_DIM = -1
UNKNOWN_RANK = (-2,)

_STEPS_PER_NODE = 10

Variables = Mapping[str, Value]


@dataclass(frozen=True)
class TensorInfo:
    """What rules can read of one tensor. Its shape is as in a graph: -1 is an unknown dim, (-2,) an unknown rank."""

    shape: tuple[int | Dim, ...]
    dtype: str
    format: str = "ND"
    value: Sequence[int] | None = None
    """The integers of a constant input, flat."""


Ports = Mapping[str, TensorInfo | Sequence[TensorInfo] | None]


@dataclass(frozen=True)
class _AbsentPort:
    name: str


class _TooMuchWork(EvaluationError):
    """Ends the call even inside a branch that might not be taken."""


class Evaluator:
    """`inputs` leaves out absent inputs, and `attrs` holds the defaults too, with dtypes by canonical name or value.

    `outputs` is read only when a rule names an output, so it may be filled in as dtypes and shapes are inferred.
    `domain` is the class of the dims in these shapes that are neither numbers nor unknown, and of those in results.
    """

    def __init__(
        self,
        inputs: Ports,
        attrs: Mapping[str, object],
        outputs: Ports | None = None,
        domain: type[Dim] = Opaque,
        soc: str | None = None,
    ) -> None:
        self._soc = soc
        self._domain = domain
        self._ports = {"input": inputs, "output": {} if outputs is None else outputs}
        self._attrs = attrs
        self._lets: dict[str, Value] = {}
        self._failed_lets: dict[str, EvaluationError] = {}
        self.steps = 0

    def result(self, rule: Rule) -> Value:
        return self.evaluate(rule.tree, {})

    def holds(self, check: Rule) -> Value:
        return self.result(check)

    def passes(self, check: Rule) -> bool:
        """A check that cannot be decided yet passes."""
        return self.holds(check) is not False

    def shape(self, rule: Rule) -> tuple[int, ...]:
        return _encode_shape(self.result(rule))

    def shapes(self, rule: Rule) -> list[tuple[int, ...]] | None:
        """The shapes of a dynamic output, or None while their number is unknown."""
        shapes = self.result(rule)
        return None if shapes is UNKNOWN else [_encode_shape(shape) for shape in shapes]

    def evaluate(self, node: tree.Node, variables: Variables) -> Value:
        self._spend(_STEPS_PER_NODE)
        value = self._value(node, variables)
        return self._domain.anything() if value is UNKNOWN and node.type == INT else value

    def apply(self, node: tree.Operation, operands: list[Value]) -> Value:
        return OPERATIONS[node.function].apply(self._domain, *operands)

    def _value(self, node: tree.Node, variables: Variables) -> Value:
        # The commonest nodes come first.
        match node:
            case tree.Operation():
                return self._call(node, variables)
            case tree.Field():
                return self._counted(_field(self.evaluate(node.port, variables), node.name, self._domain))
            case tree.PortRef():
                return self._port(node)
            case tree.Const():
                return node.value
            case tree.Unknown():
                return UNKNOWN
            case tree.ItemRef():
                return variables[node.name]
            case tree.IsAbsent():
                return self._ports["input"].get(node.name) is None
            case tree.Soc():
                return self._soc or UNKNOWN
            case tree.AttrRef():
                return self._attr(node)
            case tree.Let():
                return self._let(node)
            case tree.TupleOf():
                return tuple(self._each(node.items, variables))
            case tree.Logic():
                return self._logic(node.operator, [(operand, variables) for operand in node.operands])
            case tree.If():
                return self._conditional(node, variables)
            case tree.Generator():
                return self._generator(node, variables)
            case tree.Quantifier():
                bindings = self._bindings(node, variables)
                if bindings is None:
                    return UNKNOWN
                return self._logic(node.operator, [(node.test, binding) for binding in bindings])
            case tree.Data() | tree.ValueCall() | tree.Subscript() | tree.Invocation():
                raise EvaluationError("tensors are not available during inference")
        raise TypeError(f"not a node of a rule: {node!r}")

    def _each(self, nodes: Sequence[tree.Node], variables: Variables) -> list[Value]:
        return [self.evaluate(node, variables) for node in nodes]

    def _spend(self, steps: int) -> None:
        self.steps += steps
        if self.steps > MAX_STEPS:
            raise _TooMuchWork(f"the rules need more than the limit of {MAX_STEPS:,} steps")

    def _counted(self, value: Value) -> Value:
        if isinstance(value, tuple):
            self._spend(sum(len(item) + 1 if isinstance(item, tuple) else 1 for item in value))
        return value

    def _call(self, node: tree.Operation, variables: Variables) -> Value:
        args = self._each(node.args, variables)
        if node.function in ("index", "len"):
            return self.apply(node, args)
        return self._counted(self.apply(node, list(map(self._counted, args))))

    def _port(self, node: tree.PortRef) -> Value:
        port = self._ports[node.side].get(node.name)
        if port is None and node.side == "output":
            return UNKNOWN
        if node.type.kind == "tuple":
            assert not isinstance(port, TensorInfo)
            return tuple(port or ())
        return _AbsentPort(node.name) if port is None else port

    def _attr(self, node: tree.AttrRef) -> Value:
        value = self._attrs.get(node.name)
        if value is None:
            raise EvaluationError(f"attr `{node.name}` has no value")
        return self._counted(_attr_value(value, node.type))

    def _let(self, node: tree.Let) -> Value:
        if node.name in self._failed_lets:
            raise self._failed_lets[node.name]
        if node.name not in self._lets:
            try:
                self._lets[node.name] = self.evaluate(node.tree, {})
            except EvaluationError as error:
                self._failed_lets[node.name] = error
                raise
        return self._lets[node.name]

    def _attempt(self, node: tree.Node, variables: Variables) -> Value:
        """The value of a node that a concrete call might never reach, or the error if it has none."""
        try:
            return self.evaluate(node, variables)
        except _TooMuchWork:
            raise
        except EvaluationError as error:
            return error

    def _logic(self, operator: str, operands: list[tuple[tree.Node, Variables]]) -> Value:
        decisive = operator == "or"
        result: Value = not decisive
        for node, variables in operands:
            answer = self._attempt(node, variables) if result is UNKNOWN else self.evaluate(node, variables)
            # A call gets past a failing operand only if an unknown one before it was decisive.
            if answer is decisive or isinstance(answer, EvaluationError):
                return decisive
            if answer is UNKNOWN:
                result = UNKNOWN
        return result

    def _conditional(self, node: tree.If, variables: Variables) -> Value:
        condition = self.evaluate(node.condition, variables)
        if condition is not UNKNOWN:
            return self.evaluate(node.then if condition else node.otherwise, variables)
        then = self._attempt(node.then, variables)
        if isinstance(then, EvaluationError):
            return self.evaluate(node.otherwise, variables)
        otherwise = self._attempt(node.otherwise, variables)
        return then if isinstance(otherwise, EvaluationError) else join(self._counted(then), otherwise, self._domain)

    def _bindings(self, node: tree.Generator | tree.Quantifier, variables: Variables) -> list[Variables] | None:
        items = self.evaluate(node.source, variables)
        if items is UNKNOWN:
            return None
        self._spend(len(items))
        return [{**variables, node.variable: item} for item in items]

    def _generator(self, node: tree.Generator, variables: Variables) -> Value:
        bindings = self._bindings(node, variables)
        if bindings is None:
            return UNKNOWN
        items = []
        for binding in bindings:
            wanted = node.condition is None or self.evaluate(node.condition, binding)
            if wanted is UNKNOWN:
                return UNKNOWN
            if wanted:
                items.append(self.evaluate(node.element, binding))
        return tuple(items)


def _attr_value(value: Value, value_type: Type) -> Value:
    if value_type.element is not None:
        return tuple(_attr_value(item, value_type.element) for item in value)
    if value_type == FLOAT:
        return to_float32(value)
    if value_type == DTYPE and value in DTYPE_BY_VALUE:
        return DTYPE_BY_VALUE[value].name
    return value


def _present(port: TensorInfo | _AbsentPort) -> TensorInfo:
    if isinstance(port, _AbsentPort):
        raise EvaluationError(f"the optional input `{port.name}` is absent; test `{port.name} is None` first")
    return port


def _field(port: Value, name: tree.FieldName, domain: type[Dim]) -> Value:
    if port is UNKNOWN:
        return UNKNOWN
    tensor = _present(port)
    if name in ("dtype", "format"):
        return getattr(tensor, name)
    shape = _decode_shape(tensor.shape)
    if name == "shape":
        return shape
    if shape is UNKNOWN:
        return UNKNOWN
    if name == "rank":
        return len(shape)
    size = OPERATIONS["prod"].evaluate(shape)
    if name == "size":
        return size
    if isinstance(size, Dim):
        return UNKNOWN
    check_length(size)
    return (domain.anything(),) * size if tensor.value is None else _integers_of(tensor.value)


def _decode_shape(dims: Sequence[int | Dim]) -> Value:
    if tuple(dims) == UNKNOWN_RANK:
        return UNKNOWN
    if any(isinstance(dim, int) and dim < UNKNOWN_DIM for dim in dims):
        raise EvaluationError(f"{list(dims)} is not a shape: only -1 and [-2] may be negative")
    return tuple(UNKNOWN if dim == UNKNOWN_DIM else dim for dim in dims)


def _encode_shape(shape: Value) -> tuple[int, ...]:
    if shape is UNKNOWN:
        return UNKNOWN_RANK
    if len(shape) > MAX_RANK:
        raise EvaluationError(f"the shape has {len(shape)} dims, and CANN allows {MAX_RANK}")
    if any((dim < 0) is True for dim in shape):
        raise EvaluationError(f"the shape {list(shape)} has a negative dim")
    return tuple(UNKNOWN_DIM if dim is UNKNOWN else dim for dim in shape)
