"""Writes a pattern of nodes as a spec that is composed of theirs."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import numpy as np

from opgen.cann.attrs import ATTR_TYPES
from opgen.cann.dtypes import DTYPES
from opgen.cann.names import snake_case
from opgen.cann.socs import current_name
from opgen.graph.fusion import has_cube
from opgen.graph.patterns import Group, Member, Pattern
from opgen.graph.steps import Graph
from opgen.graph.tensors import Tensor
from opgen.rules.syntax import spelt_in_rules
from opgen.runtime.values.printer import tuple_text
from opgen.spec.model import Operator
from opgen.spec.onnx.mapping import as_stored
from opgen.spec.write import Document

_USUAL_SOC = "ascend910b"
_MOST_IN_CASE = 16
"""The most integers of a constant that the case writes out. As indices or bits, they must not be random."""
_LONGEST_INLINE = 50
"""A longer call gets a name under `let`."""


def _literal(value: object, type_name: str) -> str:
    """A value as a rule writes it. `type_name` is an attr's type, or a tensor's dtype."""
    if isinstance(value, tuple | list):
        element = ATTR_TYPES[type_name].element if type_name in ATTR_TYPES else None
        return tuple_text(_literal(item, element or type_name) for item in value)
    if isinstance(value, float) and type_name != "double":
        # The shortest text that gives the same 32 bits.
        return repr(float(str(np.float32(value))))
    return str(value) if type_name == "dtype" else repr(value)


def _fresh(wanted: str, taken: Iterable[str]) -> str:
    used = set(taken)
    names = (wanted if number == 1 else f"{wanted}{number}" for number in range(1, len(used) + 2))
    return next(name for name in names if name not in used)


class _Composition:
    """Names a group's tensors as ports, and writes its nodes as nested calls of their operators."""

    def __init__(self, graph: Graph, group: Group) -> None:
        self._graph, self._group = graph, group
        self.ports: dict[str, str] = {}
        """By the model's name of the tensor."""
        for name in group.inputs:
            self.ports[name] = _fresh(self._wanted_name(name), self.ports.values())
        for name in group.outputs:
            self.ports[name] = _fresh("y", self.ports.values())
        self.lets: dict[str, str] = {}
        self.values = {name: spelt_in_rules(self.ports[name]) for name in group.inputs}
        """The text that stands for each tensor."""
        reads = Counter([*group.outputs, *(name for member in group.members for name in member.arguments.values())])
        for member in group.members:
            self._add(member, sum(reads[name] for name in member.step.node.results))

    def _wanted_name(self, tensor: str) -> str:
        """An input is named after the port that reads it, unless that has a single letter, as `a` or `x1` has."""
        port = next(port for each in self._group.members for port, name in each.arguments.items() if name == tensor)
        is_telling = len(port.rstrip("0123456789")) > 1
        return port if is_telling else "weight" if self._graph.has_data(tensor) else "x"

    def _add(self, member: Member, reads: int) -> None:
        op, node = member.use.op, member.step.node
        text = self._call(member)
        if reads > 1 or (len(text) > _LONGEST_INLINE and member is not self._group.members[-1]):
            name = _fresh(f"after_{snake_case(op.op)}", (*self.ports.values(), *self.lets))
            self.lets[name], text = text, name
        for place, result in enumerate(node.outputs):
            if result:
                self.values[result] = text if len(op.outputs) == 1 else f"{text}[{member.use.output_port(place).index}]"

    def _call(self, member: Member) -> str:
        op, given = member.use.op, member.use.attrs
        arguments = [self._argument(member, port.name) for port in op.inputs]
        while arguments and arguments[-1] == "None":
            arguments.pop()
        for attr in op.attrs:
            if attr.name in given and as_stored(given[attr.name]) != as_stored(attr.when_absent):
                arguments.append(f"{spelt_in_rules(attr.name)}={_literal(given[attr.name], attr.type)}")
        return f"{op.op}({', '.join(arguments)})"

    def _argument(self, member: Member, port: str) -> str:
        if port not in member.arguments:
            return "None"
        if port not in member.literals:
            return self.values[member.arguments[port]]
        name = member.arguments[port]
        return _literal(self._graph.data(name).tolist(), str(self._graph.tensors[name].dtype))


def _socs(graph: Graph, ops: Iterable[Operator]) -> list[str]:
    """The SoC of `--soc`, or else those that all the operators have."""
    listed = [[current_name(soc.name) for soc in op.socs] for op in ops if op.socs]
    shared = [soc for soc in (listed[0] if listed else [_USUAL_SOC]) if all(soc in each for each in listed)]
    return [graph.soc] if graph.soc else shared


def _case_shape(tensor: Tensor) -> list[int]:
    return [-2] if tensor.shape is None else [dim if isinstance(dim, int) else -1 for dim in tensor.shape]


def _case_input(graph: Graph, name: str) -> object:
    tensor = graph.tensors[name]
    if graph.has_data(name) and DTYPES[str(tensor.dtype)].is_integer and 0 < len(tensor.items or ()) <= _MOST_IN_CASE:
        return {"data": graph.data(name).tolist()}
    return _case_shape(tensor)


def _shape_checks(graph: Graph, pattern: Pattern, ports: Sequence[str]) -> Iterator[str]:
    """Checks that an input's shape equals that of the largest input, or its last dims, where all groups agree.

    With them, the kernel need not allow for every broadcast. An input with a named dim gets none: a pass could not
    decide that check, and so would not fuse the very model that the spec was made from.
    """
    calls = [[graph.tensors[name] for name in group.inputs] for group in pattern.groups]
    if any(tensor.shape is None for tensors in calls for tensor in tensors) or has_cube(pattern.groups[0].steps):
        return
    main = max(range(len(ports)), key=lambda place: sum(dim != 1 for dim in calls[0][place].dims))
    for place, port in enumerate(ports):
        pairs, rank = [(tensors[place].dims, tensors[main].dims) for tensors in calls], len(calls[0][place].dims)
        if place == main or any(tensors[place].sizes is None for tensors in calls):
            continue
        if all(own == whole for own, whole in pairs):
            yield f"{port}.shape == {ports[main]}.shape"
        elif rank and all(own == whole[-rank:] and len(own) == rank for own, whole in pairs):
            yield f"{port}.shape == {ports[main]}.shape[-{rank}:]"


def composed_spec(graph: Graph, pattern: Pattern, folder: Path) -> Document:
    """The spec of a pattern, for a file in `folder`. Its one case has the shapes of the first group."""
    group = pattern.groups[0]
    composition = _Composition(graph, group)
    names, tensors = composition.ports, graph.tensors
    ops = {member.use.match.path: member.use.op for member in group.members}
    [(usual, _)] = Counter(tensors[name].dtype for name in names).most_common(1)

    def port(name: str, tensor_format: str | None) -> Document:
        dtype = "T" if tensors[name].dtype == usual else tensors[name].dtype
        return {"dtype": dtype} | ({} if tensor_format in (None, "ND") else {"format": tensor_format})

    case: Document = {"inputs": {names[name]: _case_input(graph, name) for name in group.inputs}}
    if all(tensors[name].sizes is not None for name in names):
        case["expect"] = {names[name]: _case_shape(tensors[name]) for name in group.outputs}
    document = {
        "op": pattern.op,
        "summary": f"{', '.join(member.use.op.op for member in group.members)} as one operator.",
        "uses": [Path(os.path.relpath(path.resolve(), folder.resolve())).as_posix() for path in ops],
        "types": {"T": [usual]},
        "inputs": {names[name]: port(name, desc.format) for name, desc in group.inputs.items()},
        "let": composition.lets,
        "checks": list(_shape_checks(graph, pattern, [spelt_in_rules(names[name]) for name in group.inputs])),
        "outputs": {
            names[name]: port(name, tensors[name].format) | {"value": composition.values[name]}
            for name in group.outputs
        },
        "socs": _socs(graph, ops.values()),
        "passes": ["fuse"],
        "cases": {"from_model": case},
    }
    return {key: value for key, value in document.items() if value}
