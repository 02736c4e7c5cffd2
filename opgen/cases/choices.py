"""A call that is being made up, held as a set of small choices, and an evaluator for rules on such a draft.

Each choice is one number or word. Some choices are lengths, which say how many further choices there are: a port's
number of tensors says how many ranks, a rank how many dims, and the length of a list how many items.
"""

import math
from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Any, Literal, NamedTuple

from opgen.cann.attrs import ATTR_TYPES
from opgen.cann.dtypes import DTYPES
from opgen.cann.floats import to_float32
from opgen.infer.calls import Call, TensorDesc, tensors_of
from opgen.rules import EvaluationError, tree
from opgen.rules.dims import UNKNOWN, Dim, Value
from opgen.rules.evaluate import UNKNOWN_RANK, Evaluator, TensorInfo, Variables
from opgen.rules.intervals import Interval
from opgen.spec.model import Attr, AttrValue, Operator, Port, Row

Path = tuple[Any, ...]
"""A name, then indices. `("x",)` is the number of x's tensors, `("x", 0)` the first one's rank, `("x", 0, 2)` a dim,
and `("x", 0, "value", 2)` an element of a constant. `("pads",)` is an attr or its length, and `("pads", 1)` an item."""
Chosen = dict[Path, Any]

_ANY_INT = Interval.anything()
_ANY_DIM = Interval(1, math.inf)


class Slot(NamedTuple):
    """A choice to make."""

    path: Path
    owner: Port | Attr
    kind: Literal["count", "rank", "dim", "length", "item"]
    type: str = "int"
    """The attr type of an item."""
    among: int = 1
    """How many items its list has."""


def _flat(path: Path, value: AttrValue) -> Iterator[tuple[Path, Any]]:
    yield path, len(value) if isinstance(value, tuple) else value
    for index, item in enumerate(value if isinstance(value, tuple) else ()):
        yield from _flat((*path, index), item)


def choices_of_attrs(attrs: Mapping[str, AttrValue | None]) -> Chosen:
    return {path: item for name, value in attrs.items() if value is not None for path, item in _flat((name,), value)}


def choices_of(call: Call) -> Chosen:
    """Takes a finished call apart into its choices."""
    chosen = choices_of_attrs(call.attrs)
    for name, entry in call.inputs.items():
        chosen.update(_flat((name,), tuple(desc.shape for desc in tensors_of(entry))))
        for index, desc in enumerate(tensors_of(entry)):
            chosen.update(((name, index, "value", place), item) for place, item in enumerate(desc.value or ()))
    return chosen


class Draft:
    """The choices that are made so far, for the dtypes and formats of one row."""

    def __init__(self, op: Operator, row: Row, constants: frozenset[str], soc: str | None) -> None:
        self.op = op
        self.row = row
        self.soc = soc
        self.chosen: Chosen = {}
        self.constants = {name for name in constants if DTYPES[op.input(name).dtype_in(row)].is_integer}
        self.owners: dict[str, Port | Attr] = {each.name: each for each in op.inputs}
        self.owners.update((attr.name, attr) for attr in op.attrs)

    def _attr_slots(self, attr: Attr, path: Path, type_name: str, lengths: bool) -> Iterator[Slot]:
        element = ATTR_TYPES[type_name].element
        # A word or a flag mostly decides which lengths are needed, so it comes with them.
        if lengths == (element is not None or type_name in ("string", "bool", "dtype")):
            yield Slot(path, attr, "length" if element else "item", type_name, self.chosen.get(path[:-1], 1))
        for index in range(self.chosen[path]) if element else ():
            yield from self._attr_slots(attr, (*path, index), str(element), lengths)

    def _port_slots(self, port: Port, lengths: bool) -> Iterator[Slot]:
        """The choices of a port: either those that are lengths, or the others.

        The dims of a constant input count as lengths, since they say how many elements must be chosen.
        """
        name, is_constant = port.name, port.name in self.constants
        if lengths and not port.may_be_absent:
            yield Slot((name,), port, "count")
        for index in range(self.chosen[name,]):
            if lengths:
                yield Slot((name, index), port, "rank")
            dims = [(name, index, axis) for axis in range(self.chosen[name, index])]
            if lengths == is_constant:
                yield from (Slot(path, port, "length" if is_constant else "dim") for path in dims)
            size = math.prod(self.chosen[path] for path in dims) if is_constant and not lengths else 0
            yield from (Slot((name, index, "value", place), port, "item", among=size) for place in range(size))

    def slots(self, stuck: Counter[Path]) -> Iterator[Slot]:
        """In the order of choosing. Each must be chosen before the next is asked for.

        Lengths come first. Of the numbers, those go first at which the search got `stuck` most often, and then attrs
        and constants, from which dims tend to follow. Optional inputs come last, so that they are present wherever the
        rest of the call allows.
        """
        required = [port for port in self.op.inputs if not port.may_be_absent]

        def of_attrs(lengths: bool) -> Iterator[Slot]:
            return (slot for attr in self.op.attrs for slot in self._attr_slots(attr, (attr.name,), attr.type, lengths))

        yield from (slot for port in required for slot in self._port_slots(port, lengths=True))
        yield from of_attrs(lengths=True)
        numbers = [*of_attrs(lengths=False), *(slot for port in required for slot in self._port_slots(port, False))]
        yield from sorted(numbers, key=lambda slot: (-stuck[slot.path], slot.kind == "dim"))
        optional = [port for port in self.op.inputs if port.may_be_absent]
        yield from (Slot((port.name,), port, "count") for port in optional)
        for port in sorted(optional, key=lambda port: -sum(stuck[path] for path in stuck if path[0] == port.name)):
            yield from self._port_slots(port, lengths=True)
            yield from self._port_slots(port, lengths=False)

    def attr(self, path: Path, type_name: str) -> Value:
        value = self.chosen.get(path, _ANY_INT if type_name == "int" else UNKNOWN)
        element = ATTR_TYPES[type_name].element
        if element is None or value is UNKNOWN:
            return value
        return tuple(self.attr((*path, index), element) for index in range(value))

    def _tensor(self, port: Port, index: int) -> TensorInfo:
        chosen, name = self.chosen, port.name
        rank = chosen.get((name, index))
        shape = UNKNOWN_RANK if rank is None else tuple(chosen.get((name, index, i), _ANY_DIM) for i in range(rank))
        value = None
        if name in self.constants and rank is not None and not any(isinstance(dim, Dim) for dim in shape):
            value = tuple(chosen.get((name, index, "value", place), _ANY_INT) for place in range(math.prod(shape)))
        return TensorInfo(shape, port.dtype_in(self.row), port.format_in(self.row), value)

    def tensors(self, port: Port) -> list[TensorInfo] | None:
        """What is known of the port's tensors so far. None until their number is chosen."""
        count = self.chosen.get((port.name,), 1 if port.kind == "required" else None)
        return None if count is None else [self._tensor(port, index) for index in range(count)]

    def call(self) -> Call:
        """The finished call. Every choice must have been made."""
        inputs: dict[str, TensorDesc | tuple[TensorDesc, ...]] = {}
        for port in self.op.inputs:
            descs = [TensorDesc(*_described(info)) for info in self.tensors(port) or ()]
            if descs:
                inputs[port.name] = tuple(descs) if port.kind == "dynamic" else descs[0]
        values = ((attr, self.attr((attr.name,), attr.type)) for attr in self.op.attrs)
        return Call(inputs, {attr.name: value for attr, value in values if value != attr.when_absent}, soc=self.soc)


def _described(info: TensorInfo) -> tuple[Any, ...]:
    return info.shape, info.dtype, info.format, info.value


def _as_stored(value: Value) -> Value:
    if isinstance(value, tuple):
        return tuple(map(_as_stored, value))
    return to_float32(value) if isinstance(value, float) else value


class DraftEvaluator(Evaluator):
    """Evaluates rules on a draft, with a range or UNKNOWN in place of each choice that is still open.

    So a rule that fails here fails however the draft is completed.
    """

    def __init__(self, draft: Draft, outputs: Mapping[str, TensorInfo]) -> None:
        super().__init__({}, {}, outputs, Interval, draft.soc)
        self._draft = draft

    def _input(self, name: str) -> Value:
        port = self._draft.op.input(name)
        tensors = self._draft.tensors(port)
        if tensors is None or port.kind == "dynamic":
            return UNKNOWN if tensors is None else tuple(tensors)
        if not tensors:
            raise EvaluationError(f"the optional input `{name}` is absent")
        return tensors[0]

    def _value(self, node: tree.Node, variables: Variables) -> Value:
        match node:
            case tree.PortRef(side="input"):
                return self._input(node.name)
            case tree.IsAbsent():
                count = self._draft.chosen.get((node.name,))
                return UNKNOWN if count is None else count == 0
            case tree.AttrRef() if not isinstance(node, tree.Soc):
                attr = self._draft.owners[node.name]
                assert isinstance(attr, Attr)
                return _as_stored(self._draft.attr((node.name,), attr.type))
            case tree.Field(name="value"):
                tensor = self.evaluate(node.port, variables)
                if isinstance(tensor, TensorInfo) and tensor.value is not None:
                    return tensor.value
        return super()._value(node, variables)
