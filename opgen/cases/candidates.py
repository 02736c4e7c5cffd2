"""The values worth trying for each input and attr of a call, most promising first."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any

from opgen.cann.attrs import ATTR_TYPES
from opgen.cann.dtypes import DTYPES
from opgen.infer.calls import Call, TensorDesc, tensors_of
from opgen.rules import Rule, tree
from opgen.spec.derived import once_per_operator
from opgen.spec.model import Attr, AttrValue, Operator, Port, Row

_Shape = tuple[int, ...]
_Integers = tuple[int, ...]

_LARGEST_CONSTANT = 4096
_RANKS = (2, 1, 3, 4, 5, 6)
# Equal dims come first: they meet most of the relations that operands have, stated in a check or not.
_SHAPES: tuple[_Shape, ...] = (
    *((4,) * rank for rank in _RANKS),
    (1,),
    (),
    *((dim,) * rank for dim in (2, 1, 3) for rank in _RANKS),
    *((dim,) * rank for dim in (8, 16, 32) for rank in (2, 1, 3)),
    (4, 2),
    (2, 4),
    (4, 1),
    (1, 4),
    (1, 1, 4, 4),
    (1, 4, 8, 8),
)
_INTEGER_LISTS: tuple[_Integers, ...] = (
    *((item,) * length for length in (1, 2, 4, 3, 5, 6, 8) for item in (1, 0, 2, 4)),
    *(tuple(reversed(range(length))) for length in range(2, 7)),
    (1, 2),
    (-1,),
    (16,),
    (),
)


def rules_of(op: Operator) -> Iterator[Rule]:
    """Every rule that a call can reach."""
    yield from (check.rule for check in op.checks)
    of_outputs = [rule for port in op.outputs for rule in (port.shape, port.dtype_from, port.value)]
    of_tiling = [part.value for part in op.tiling.data] + [part.value for part in op.tiling.key]
    yield from (rule for rule in (*of_outputs, *of_tiling, op.tiling.workspace) if rule)


def inputs_read_by_rules(op: Operator) -> frozenset[str]:
    """The inputs whose `.value` some rule reads."""
    return frozenset[str]().union(*(rule.input_values for rule in rules_of(op)))


@once_per_operator
def constant_inputs(op: Operator) -> frozenset[str]:
    """The inputs whose integers something reads before the kernel runs, or outside its data."""
    return inputs_read_by_rules(op) | {port.name for port in op.inputs if port.value_depend}


class Candidates:
    """`examples` are calls that were accepted. What they hold is tried first."""

    def __init__(self, op: Operator, examples: Sequence[Call]) -> None:
        self._op = op
        self._examples = examples
        self.constant_inputs = constant_inputs(op)

    @cached_property
    def _literals(self) -> list[bool | int | float | str]:
        nodes = (node for rule in rules_of(self._op) for node in tree.walk(rule.tree))
        wanted = ("int", "float", "string")
        return [node.value for node in nodes if isinstance(node, tree.Const) and node.type.kind in wanted]

    @cached_property
    def _integers(self) -> list[int]:
        """The integers that the rules mention, and their neighbours, which satisfy strict comparisons."""
        stated = [item for item in self._literals if isinstance(item, int) and abs(item) <= _LARGEST_CONSTANT]
        return list(dict.fromkeys([*stated, *(item + step for item in stated for step in (1, -1))]))

    def _shapes(self, earlier: Sequence[_Shape]) -> Iterator[_Shape]:
        yield from earlier
        for shape in earlier:
            yield from (shape[start:] for start in range(1, len(shape)))
            yield from (shape[:stop] for stop in range(1, len(shape)))
            yield from ((dim,) for dim in shape)
            yield shape[::-1]
        yield from _SHAPES
        for dim in (item for item in self._integers if item > 1):
            yield from ((dim,), (4, dim), (dim, 4), (4, 4, dim), (4, dim, 4), (4, 4, 4, dim), (4, dim, 4, 4))

    def _integer_lists(self, earlier: Sequence[_Shape]) -> Iterator[_Integers]:
        yield from _INTEGER_LISTS
        yield from earlier
        yield from ((item,) for item in self._integers)

    def _tensors(self, port: Port, row: Row, earlier: Sequence[_Shape]) -> Iterator[TensorDesc]:
        dtype, tensor_format = port.dtype_in(row), port.format_in(row)
        if port.name not in self.constant_inputs or not DTYPES[dtype].is_integer:
            for shape in [(1,)] if port.scalar else self._shapes(earlier):
                yield TensorDesc(shape, dtype, tensor_format)
            return
        for items in self._integer_lists(earlier):
            if DTYPES[dtype].family == "int" or min(items, default=0) >= 0:
                shapes: list[_Shape] = [(len(items),), *([()] if len(items) == 1 else [])]
                shapes += [(len(items) // 2, 2)] if items and len(items) % 2 == 0 else []
                yield from (TensorDesc(shape, dtype, tensor_format, items) for shape in shapes)

    def for_input(self, port: Port, row: Row, chosen: Mapping[str, Any]) -> Iterator[Any]:
        """Descs, tuples of them for a dynamic port, and last of all None for an optional one."""
        for example in self._examples:
            if port.name in example.inputs:
                yield retyped(example.inputs[port.name], port, row)
        descs = [desc for each in self._op.inputs for desc in tensors_of(chosen.get(each.name))]
        earlier = list(dict.fromkeys(desc.shape for desc in descs if desc.value is None))
        if port.kind == "dynamic":
            for count in (2, 1, 3, 4):
                yield from ((desc,) * count for desc in self._tensors(port, row, earlier))
        else:
            yield from self._tensors(port, row, earlier)
        if port.may_be_absent:
            yield None

    def _of_type(self, type_name: str, row: Row) -> Iterator[AttrValue]:
        output_dtypes = [port.dtype_in(row) for port in self._op.outputs]
        element = ATTR_TYPES[type_name].element
        if type_name == "int":
            yield from (1, 0, 2, -1, 4, 3, *(DTYPES[dtype].value for dtype in output_dtypes), *self._integers)
        elif type_name == "float":
            numbers = [float(item) for item in self._literals if not isinstance(item, str)]
            yield from (0.5, 1.0, 2.0, 0.0, -1.0, *numbers, *(number + 1 for number in numbers))
        elif type_name == "bool":
            yield from (False, True)
        elif type_name == "string":
            yield from (*(item for item in self._literals if isinstance(item, str)), "")
        elif type_name == "dtype":
            yield from (*output_dtypes, *(port.dtype_in(row) for port in self._op.inputs), "float32")
        elif type_name == "list_int":
            yield from self._integer_lists([])
        elif element:
            yield from ((item,) * length for length in (1, 2, 3, 4) for item in self._of_type(element, row))
        else:
            yield ()

    def for_attr(self, attr: Attr, row: Row) -> Iterator[AttrValue]:
        yield from (example.attrs[attr.name] for example in self._examples[:1] if attr.name in example.attrs)
        if attr.when_absent is not None:
            yield attr.when_absent
        yield from (example.attrs[attr.name] for example in self._examples[1:] if attr.name in example.attrs)
        if attr.choices and ATTR_TYPES[attr.type].element:
            yield from ((choice,) * length for length in (1, 2, 3, 4) for choice in attr.choices)
        else:
            yield from attr.choices or self._of_type(attr.type, row)


def retyped(entry: TensorDesc | tuple[TensorDesc, ...], port: Port, row: Row) -> TensorDesc | tuple[TensorDesc, ...]:
    """The same shapes and values, with the row's dtype and format."""
    dtype, tensor_format = port.dtype_in(row), port.format_in(row)
    descs = tuple(
        TensorDesc(desc.shape, dtype, tensor_format, desc.value if DTYPES[dtype].is_integer else None)
        for desc in tensors_of(entry)
    )
    return descs if isinstance(entry, tuple) else descs[0]
