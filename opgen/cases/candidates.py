"""The values worth trying for each choice of a call, most promising first."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from itertools import pairwise
from typing import Any, Literal

from opgen.cann.dtypes import DTYPES
from opgen.cases.choices import Draft, Slot, choices_of, choices_of_attrs
from opgen.cases.conditions import MOST_DIM
from opgen.infer.calls import Call, TensorDesc, tensors_of
from opgen.rules import Rule, tree
from opgen.rules.limits import MAX_RANK
from opgen.spec.derived import once_per_operator
from opgen.spec.model import Attr, Operator, Port, Row

Guess = Literal["twos", "ones", "countdown"]
"""What the search tries first in a list of integers: [2, 2, 2], [1, 1, 1] or [2, 1, 0].

A window of twos tests more than one of ones. A countdown is a valid permutation of axes.
"""

Solver = Callable[[int, int], Iterator[int]]
"""Gives a few integers from one bound towards the other that the conditions allow."""

_MOST_LENGTH = 64
_MOST_ITEM = 2**31
_USUAL = {
    "count": (2, 1, 3, 4),
    "rank": (2, 1, 3, 4, 5, 0, 6, 7, 8),
    "length": (1, 2, 4, 3, 5, 6, 8, 0),
    "dim": (4, 2, 1, 3, 8),
    "item": (1, 0, 2, 4, 3, -1),
}
_LIMITS = {"count": (1, _MOST_LENGTH), "rank": (0, MAX_RANK), "length": (0, _MOST_LENGTH), "dim": (1, MOST_DIM)}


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
    """Proposes options for the choices of a call. What the `examples`, which are valid calls, hold comes first."""

    def __init__(self, op: Operator, examples: Sequence[Call]) -> None:
        self._op = op
        self._defaults = choices_of_attrs({attr.name: attr.when_absent for attr in op.attrs})
        given = [choices_of(call) for call in examples]
        self._known = [*given[:1], self._defaults, *given[1:]]
        self._read_by_shapes = {
            name for port in op.outputs if port.shape for name in port.shape.attrs | port.shape.input_values
        }

    @cached_property
    def _read_by_size(self) -> set[str]:
        """The inputs, after the first, whose size the rules read but never their shape. A bias is one."""
        fields = [node for rule in rules_of(self._op) for node in tree.walk(rule.tree) if isinstance(node, tree.Field)]
        sized, shaped = (
            {name for node in fields if node.name in kinds for _, name in node.port.type.ports}
            for kinds in (("size",), ("shape", "rank"))
        )
        return sized - shaped - {port.name for port in self._op.inputs[:1]}

    @cached_property
    def _literals(self) -> list[bool | int | float | str]:
        nodes = (node for rule in rules_of(self._op) for node in tree.walk(rule.tree))
        wanted = ("int", "float", "string")
        return [node.value for node in nodes if isinstance(node, tree.Const) and node.type.kind in wanted]

    def has_example(self, port: Port) -> bool:
        return any((port.name,) in each for each in self._known)

    def _first_guesses(self, slot: Slot, draft: Draft, guess: Guess) -> Iterator[int]:
        """Proposes the ranks and dims of the tensors that are already chosen.

        Equal tensors meet most of the relations that operands must have, whether or not a check states them.
        """
        name, *indices = slot.path
        data = [port.name for port in self._op.inputs if port.name not in draft.constants and not port.scalar]
        if isinstance(slot.owner, Port) and indices and indices[0]:
            twin = draft.chosen.get((name, indices[0] - 1, *indices[1:]))
            yield from () if twin is None else (twin,)
        if slot.kind == "rank" and name in draft.constants:
            yield 1
        elif slot.kind == "rank":
            yield from [1] * (name in self._read_by_size)
            yield from (draft.chosen[each, 0] for each in data if (each, 0) in draft.chosen)
        elif slot.kind == "dim":
            yield _USUAL["dim"][0]
            yield from [dim for path, dim in draft.chosen.items() if len(path) == 3 and path[0] in data and dim > 1]
        elif slot.kind == "item" and indices and guess == "countdown":
            yield slot.among - 1 - indices[-1]
        elif slot.kind == "item" and indices and guess == "twos" and name in self._read_by_shapes:
            yield 2

    def _integers(self, slot: Slot, draft: Draft, guess: Guess, solve: Solver) -> Iterator[int]:
        for port in self._op.outputs if slot.kind == "item" else ():
            if port.dtype_from and slot.path[0] in port.dtype_from.attrs:
                yield DTYPES[port.dtype_in(draft.row)].value
        yield from self._first_guesses(slot, draft, guess)
        yield from _USUAL[slot.kind]
        if slot.kind in ("dim", "item"):
            yield from solve(5, MOST_DIM if slot.kind == "dim" else _MOST_ITEM)
            yield from solve(-2, -_MOST_ITEM) if slot.kind == "item" else ()
            # A later choice may need this one to be a multiple of something.
            yield from (16, 32, 64, 128, 256, 1024)
        yield from (item + step for step in (0, 1) for item in self._literals if type(item) is int)

    def _words(self, slot: Slot, row: Row) -> Iterator[Any]:
        """The options for an item that is not an integer: usual values, and those that the rules mention."""
        if slot.type == "float":
            yield from (0.5, 1.0, 2.0, 0.0, -1.0)
            stated = sorted({float(item) for item in self._literals if not isinstance(item, str)})
            yield from (*stated, *(sum(pair) / 2 for pair in pairwise(stated)))
            yield from (number + step for number in stated for step in (1, -1))
        elif slot.type == "bool":
            yield from (False, True)
        elif slot.type == "string":
            yield from (*(item for item in self._literals if isinstance(item, str)), "")
        elif slot.type == "dtype":
            yield from (*(port.dtype_in(row) for port in (*self._op.outputs, *self._op.inputs)), "float32", *DTYPES)
        else:
            yield ()

    def _fixed(self, slot: Slot) -> Sequence[Any]:
        """All the options, where the declaration leaves only a few."""
        owner = slot.owner
        if isinstance(owner, Attr):
            return owner.choices if slot.kind == "item" else ()
        if slot.kind == "count" and owner.kind != "dynamic":
            return (1, 0) if owner.may_be_absent else (1,)
        return (1,) if owner.scalar and slot.kind in ("rank", "dim", "length") else ()

    def for_slot(self, slot: Slot, draft: Draft, guess: Guess, solve: Solver) -> Iterator[Any]:
        """The options for one choice, most promising first. An option may come twice."""
        low, high = _LIMITS.get(slot.kind, DTYPES["int64"].limits)
        if slot.kind == "item" and isinstance(slot.owner, Port):
            low, high = DTYPES[slot.owner.dtype_in(draft.row)].limits
        known = (each[slot.path] for each in self._known if slot.path in each)
        yield from (item for item in known if slot.kind != "item" or slot.type != "int" or low <= item <= high)
        if fixed := self._fixed(slot):
            yield from fixed
        elif slot.kind == "item" and slot.type != "int":
            yield from self._words(slot, draft.row)
        else:
            yield from (item for item in self._integers(slot, draft, guess, solve) if low <= item <= high)


def retyped(entry: TensorDesc | tuple[TensorDesc, ...], port: Port, row: Row) -> TensorDesc | tuple[TensorDesc, ...]:
    """The same shapes and values, with the row's dtype and format."""
    dtype, tensor_format = port.dtype_in(row), port.format_in(row)
    descs = tuple(
        TensorDesc(desc.shape, dtype, tensor_format, desc.value if DTYPES[dtype].is_integer else None)
        for desc in tensors_of(entry)
    )
    return descs if isinstance(entry, tuple) else descs[0]
