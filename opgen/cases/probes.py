"""Many calls around the valid ones, for comparing two implementations of inference.

A check that only one of the two has must show, so calls are changed without regard to the rules. Those that the spec
still accepts are changed further. The same spec and hints always give the same calls.
"""

import random
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import product
from typing import Any, NamedTuple

from opgen.cann.attrs import ATTR_TYPES
from opgen.cann.dtypes import DTYPES
from opgen.cases import edge_shapes
from opgen.cases.candidates import inputs_read_by_rules, retyped, rules_of
from opgen.cases.derive import all_cases
from opgen.cases.samples import inputs_without_values
from opgen.infer.binding import bind, complete_variables, without_choices
from opgen.infer.calls import Call, CallError, Descs, TensorDesc, labelled, map_tensors, tensors_of
from opgen.infer.inference import infer
from opgen.rules import tree
from opgen.rules.evaluate import UNKNOWN_DIM, UNKNOWN_RANK
from opgen.rules.limits import INT_MAX
from opgen.spec.model import Operator

_CHANGED_CALLS = 1500
_RANGED_CALLS = 50
_MOST_RANK = 9
"""One more than CANN's kernels take."""
_MOST_ITEMS = 12
_DIMS = (2, 3, 4, 5, 6, 7, 8, 11, 13, 16, 32)
_SMALL = range(-5, 6)
_FOREIGN_DTYPES = ("float32", "float16", "int32", "int64", "bool", "double", "uint16")
_PLAIN_FORMATS = ("NCHW", "NHWC", "NCDHW", "NDHWC")

_Shape = tuple[int, ...]


class Probe(NamedTuple):
    call: Call
    outputs: Descs
    """The outputs to hand to an implementation. Only their number, dtypes and formats count."""
    is_faulty: bool
    """Whether it is wrong by the declared dtypes and formats, by its size, or because a case of the spec says so."""
    is_known: bool
    """Whether all its dims are known, and the integers of the inputs that rules read."""


class _Changes:
    """Each method gives a call that differs at random in one respect, or else the same call."""

    def __init__(self, op: Operator, hints: Sequence[int | float | str]) -> None:
        self._op = op
        self.random = random.Random(op.op)
        nodes = (node for rule in rules_of(op) for node in tree.walk(rule.tree))
        hints = [*hints, *(node.value for node in nodes if isinstance(node, tree.Const))]
        integers = {hint for hint in hints if type(hint) is int and abs(hint) < INT_MAX}
        self._integers = sorted({number + step for number in integers for step in (-1, 0, 1)}) or [0]
        self._floats = sorted({-1.0, 0.0, 0.5, 1.0, 2.0, *(hint for hint in hints if type(hint) is float)})
        self._strings = sorted({"", "other", *(hint for hint in hints if isinstance(hint, str))})

    def any(self, call: Call) -> Call:
        changes = [self._shape, self._dim, self._dim, self._axis, self._hidden, self._dtypes]
        changes += [self._attr] * min(len(self._op.attrs), 3)
        changes += [self._value] * 2 * any(desc.value is not None for _, desc in labelled(call.inputs))
        changes += [self._count] * any(port.kind != "required" for port in self._op.inputs)
        return self.random.choice(changes)(call)

    def _reshaped(self, call: Call, change_for: Callable[[_Shape], Callable[[_Shape], _Shape]]) -> Call:
        """One tensor gets another shape, and some of those that look related follow it."""
        descs = [desc for _, desc in labelled(call.inputs) if desc.value is None and desc.shape != UNKNOWN_RANK]
        if not descs:
            return call
        chosen = self.random.choice(descs)
        change, reach = change_for(chosen.shape), self.random.choice(("itself", "itself", "equal", "rank", "all"))

        def changed(desc: TensorDesc) -> TensorDesc:
            is_related = {"equal": desc.shape == chosen.shape, "rank": len(desc.shape) == len(chosen.shape)}
            follows = desc is chosen or (desc in descs and is_related.get(reach, reach == "all"))
            return replace(desc, shape=change(desc.shape)) if follows else desc

        return replace(call, inputs={name: map_tensors(changed, entry) for name, entry in call.inputs.items()})

    def _any_dim(self) -> int:
        return max(self.random.choice(self.random.choice((_DIMS, _DIMS, (1, 1, 0), self._integers))), 0)

    def _shape(self, call: Call) -> Call:
        shape = tuple(self.random.sample(_DIMS, self.random.randint(0, _MOST_RANK)))
        return self._reshaped(call, lambda _: lambda _: shape)

    def _dim(self, call: Call, dim: int | None = None) -> Call:
        new = self._any_dim() if dim is None else dim

        def change_for(first: _Shape) -> Callable[[_Shape], _Shape]:
            if not first:
                return lambda shape: shape
            axis, match = self.random.randrange(len(first)), self.random.choice(("front", "front", "back", "size"))

            def is_it(at: int, shape: _Shape) -> bool:
                matches = {"front": at == axis, "back": len(shape) - at == len(first) - axis}
                return matches.get(match, shape[at] == first[axis])

            return lambda shape: tuple(new if is_it(at, shape) else old for at, old in enumerate(shape))

        return self._reshaped(call, change_for)

    def _axis(self, call: Call) -> Call:
        added = (self._any_dim(),) * self.random.randint(0, 1)

        def change_for(first: _Shape) -> Callable[[_Shape], _Shape]:
            at = self.random.randint(0, len(first))
            return lambda shape: (*shape[:at], *added, *shape[at + (not added) :])[:_MOST_RANK]

        return self._reshaped(call, change_for)

    def _hidden(self, call: Call) -> Call:
        """Hides a rank, dims or values, as GE does in a dynamic graph."""
        match self.random.randrange(5):
            case 0:
                return self._reshaped(call, lambda _: lambda _: UNKNOWN_RANK)
            case 1:
                return self._reshaped(call, lambda _: lambda shape: (UNKNOWN_DIM,) * len(shape))
            case 2 if unknown := next(edge_shapes.unknown_values(call), None):
                return unknown
        return self._dim(call, UNKNOWN_DIM)

    def _dtypes(self, call: Call) -> Call:
        if plain := self.random.choice((None, None, self.random.choice(_PLAIN_FORMATS))):
            inputs = {n: map_tensors(lambda d: replace(d, format=plain), entry) for n, entry in call.inputs.items()}
            return replace(call, inputs=inputs)
        row = self.random.choice(self._op.rows)
        return replace(call, inputs={n: retyped(entry, self._op.input(n), row) for n, entry in call.inputs.items()})

    def _item(self, item_type: str, old: Any, choices: Sequence[Any] = ()) -> Any:
        if element := ATTR_TYPES[item_type].element:
            items, draw = list(old or ()), partial(self._item, element, None, choices)
            if items and self.random.random() < 0.7:
                at = self.random.randrange(len(items))
                items[at : at + 1] = [draw() for _ in range(self.random.choice((1, 1, 1, 0, 2)))]
                return tuple(items[:_MOST_ITEMS])
            return tuple(draw() for _ in range(self.random.randint(0, 6)))
        if choices and self.random.random() < 0.7:
            return self.random.choice(choices)
        options: dict[str, Sequence[Any]] = {
            "int": self.random.choice((_SMALL, _SMALL, _DIMS, self._integers, range(len(DTYPES)))),
            "float": self._floats,
            "bool": (False, True),
            "string": self._strings,
            "dtype": list(DTYPES),
        }
        return self.random.choice(options.get(item_type, (old,)))

    def _attr(self, call: Call) -> Call:
        attr = self.random.choice(self._op.attrs)
        value = self._item(attr.type, call.attrs.get(attr.name, attr.when_absent), attr.choices)
        return call if value is None else replace(call, attrs={**call.attrs, attr.name: value})

    def _value(self, call: Call) -> Call:
        def changed(desc: TensorDesc) -> TensorDesc:
            if desc.value is None or self.random.random() < 0.3:
                return desc
            value = tuple(filter(DTYPES[desc.dtype].holds, self._item("list_int", desc.value)))
            return replace(desc, value=value, shape=desc.shape if len(value) == desc.size else (len(value),))

        return replace(call, inputs={name: map_tensors(changed, entry) for name, entry in call.inputs.items()})

    def _count(self, call: Call) -> Call:
        """An optional input comes or goes. Dynamic ones get another number of tensors, alone or all together."""
        port = self.random.choice([port for port in self._op.inputs if port.kind != "required"])
        inputs, count = dict(call.inputs), self.random.randint(1, 4)
        if port.kind == "dynamic":
            for name in self.random.choice(([port.name], list(inputs))):
                if isinstance(entry := inputs[name], tuple):
                    inputs[name] = tuple(map(replace, (entry * count)[:count]))
        elif inputs.pop(port.name, None) is None:
            like = next((desc.shape for _, desc in labelled(inputs)), (1,))
            row = complete_variables(self._op, {self._op.input(n).dtype.name: d.dtype for n, d in _firsts(inputs)})
            inputs[port.name] = TensorDesc(like, port.dtype_in(row), port.format_in(row))
        return replace(call, inputs=inputs)


def _firsts(inputs: Descs) -> Iterator[tuple[str, TensorDesc]]:
    return ((name, desc) for name, entry in inputs.items() for desc in tensors_of(entry)[:1])


def _other_dtypes(op: Operator, call: Call) -> Iterator[Call]:
    """Each input with each dtype that it allows and some that it does not: alone, and with those that share it."""
    for name in call.inputs:
        variable = op.input(name).dtype
        sharing = [other for other in call.inputs if op.input(other).dtype.name == variable.name]
        for dtype in dict.fromkeys((*variable.values, *_FOREIGN_DTYPES)):
            for changed in ([name], sharing):
                inputs = dict(call.inputs)
                for each in changed:
                    row = {variable.name: dtype, op.input(each).format.name: op.rows[0][op.input(each).format.name]}
                    inputs[each] = retyped(inputs[each], op.input(each), row)
                yield replace(call, inputs=inputs)


class _Collection:
    """The probes so far, without repeats. The `valid` ones are those that further probes are made from."""

    def __init__(self, op: Operator) -> None:
        self._op = op
        self._declared = without_choices(op)
        self.probes: dict[str, Probe] = {}
        self.valid: list[Probe] = []

    def add(self, call: Call, like: Descs, is_faulty: bool = False) -> None:
        """`like` gives the outputs where the spec cannot tell them."""
        descs = [desc for _, desc in labelled(call.inputs)]
        fits = all(DTYPES[desc.dtype].holds(item) for desc in descs for item in desc.value or ())
        if (key := repr(call)) in self.probes or not fits or any(desc.has_names for desc in descs):
            return
        is_faulty |= any(desc.is_concrete and desc.size > INT_MAX for desc in descs)
        try:
            bind(self._declared, call)
        except CallError:
            is_faulty = True
        try:
            outputs: Descs | None = {name: entry or like[name] for name, entry in infer(self._op, call).items()}
        except CallError:
            outputs = None
        unread = inputs_read_by_rules(self._op).intersection(inputs_without_values(self._op, call))
        is_known = not unread and all(desc.is_concrete for desc in descs)
        self.probes[key] = probe = Probe(call, outputs or like, is_faulty, is_known)
        if outputs and probe.is_known and not is_faulty:
            self.valid.append(probe)


def instances(call: Call) -> Iterator[Call]:
    """Some of the calls that one with unknown dims or ranks stands for. The spec may refuse them."""
    descs = [desc for _, desc in labelled(call.inputs)]
    sizes = dict.fromkeys((2, 1, 64, *(dim for desc in descs for dim in desc.unnamed_shape if dim >= 0)))
    ranks = range(_MOST_RANK) if any(desc.shape == UNKNOWN_RANK for desc in descs) else [0]

    def filled(size: int, rank: int, desc: TensorDesc) -> TensorDesc:
        dims = (UNKNOWN_DIM,) * rank if desc.shape == UNKNOWN_RANK else desc.shape
        return replace(desc, shape=tuple(size if dim == UNKNOWN_DIM else dim for dim in dims))

    for size, rank in product(sizes, ranks):
        fill = partial(filled, size, rank)
        yield replace(call, inputs={name: map_tensors(fill, entry) for name, entry in call.inputs.items()})


def incomplete(op: Operator, probe: Probe) -> Iterator[Probe]:
    """The call with its inputs ending before each required one. No graph has such a call, but a unit test may."""
    for at, port in enumerate(op.inputs):
        if port.kind == "required":
            before = {each.name for each in op.inputs[:at]}
            inputs = {name: entry for name, entry in probe.call.inputs.items() if name in before}
            yield probe._replace(call=replace(probe.call, inputs=inputs), is_faulty=True)


def probes(op: Operator, hints: Sequence[int | float | str] = ()) -> list[Probe]:
    """Empty where no valid call is found. `hints` are numbers and strings that the other implementation mentions."""
    found, changes = _Collection(op), _Changes(op, hints)
    for case in all_cases(op):
        is_whole = all(port.may_be_absent or port.name in case.call.inputs for port in op.inputs)
        if is_whole and not case.has_ranges:
            found.add(case.call, case.given_outputs, case.written is not None and case.written.expect is None)
    if not found.valid:
        return []
    for probe in list(found.valid):
        found.add(replace(probe.call, output_dtypes={}), probe.outputs)
    first = found.valid[0]
    for call in _other_dtypes(op, replace(first.call, output_dtypes={})):
        found.add(call, first.outputs)
    for _ in range(_CHANGED_CALLS):
        # The early calls are the plain ones, and would soon be outnumbered.
        probe = changes.random.choice(changes.random.choice((found.valid, found.valid, found.valid[:1])))
        call = replace(probe.call, output_dtypes={})
        for _ in range(changes.random.choice((1, 1, 2))):
            call = changes.any(call)
        found.add(call, probe.outputs)
    for probe in found.valid[:: len(found.valid) // _RANGED_CALLS + 1]:
        if all(0 not in desc.shape and desc.size < 2**32 for _, desc in labelled(probe.call.inputs)):
            for call in (*edge_shapes.ranges(probe.call), *edge_shapes.unbounded_ranges(probe.call)):
                found.add(call, probe.outputs)
    return list(found.probes.values())
