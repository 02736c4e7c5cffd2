"""Describes each group of nodes without its tensors' names, so that groups which are alike become one operator."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from opgen.cann.builtins import builtin_op_types
from opgen.cann.dtypes import DTYPES
from opgen.graph.matching import Use
from opgen.graph.steps import Graph, Step
from opgen.graph.tensors import Tensor
from opgen.infer.calls import TensorDesc, tensors_of

_LONGEST_NAME = 48


class Member(NamedTuple):
    """One node of a group."""

    step: Step
    use: Use
    arguments: dict[str, str]
    """The tensor at each input that is present, by port."""
    literals: frozenset[str]
    """The ports whose constants are written into the operator."""


@dataclass(frozen=True, eq=False)
class Group:
    """The nodes that one call of a new operator replaces."""

    number: int
    members: tuple[Member, ...]
    """Each after those that it reads, in an order that depends only on the edges."""
    inputs: dict[str, TensorDesc]
    """By the model's names, in the order of their first use."""
    outputs: tuple[str, ...]

    @property
    def steps(self) -> list[Step]:
        return [member.step for member in self.members]


@dataclass(frozen=True, eq=False)
class Pattern:
    """A new operator, and the groups that are calls of it."""

    op: str
    groups: list[Group]


def _is_number(graph: Graph, name: str) -> bool:
    tensor = graph.tensors[name]
    is_plain = DTYPES[str(tensor.dtype)].is_integer or DTYPES[str(tensor.dtype)].family == "float"
    return is_plain and tensor.shape == () and tensor.has_all_items and graph.has_data(name)


def _member(graph: Graph, step: Step) -> Member:
    use = step.verdict.use
    assert use is not None
    arguments = {port: step.node.inputs[place] for port, places in use.inputs.items() for place in tensors_of(places)}
    numbers = {port for port, name in arguments.items() if _is_number(graph, name)}
    # A number has no dtype, so the port must get one from elsewhere.
    bound = {use.op.input(port).dtype for port in arguments if port not in numbers}
    literals = {port for port in numbers if use.op.input(port).dtype.fixed or use.op.input(port).dtype in bound}
    literals |= {port for port in arguments if use.op.input(port).value_depend}
    return Member(step, use, arguments, frozenset(literals))


def _group(graph: Graph, number: int, steps: list[Step]) -> Group:
    source_of = {name: step for step in steps for name in step.node.results}
    members: dict[Step, Member] = {}
    inputs: dict[str, TensorDesc] = {}

    def visit(step: Step) -> None:
        member = _member(graph, step)
        assert step.verdict.call is not None
        for port, name in member.arguments.items():
            if name in source_of and source_of[name] not in members:
                visit(source_of[name])
            elif name not in source_of and port not in member.literals:
                inputs.setdefault(name, tensors_of(step.verdict.call.inputs[port])[0])
        members[step] = member

    visit(steps[-1])
    results = steps[-1].node.results
    return Group(number, tuple(members.values()), inputs, tuple(filter(graph.is_used, results)) or results)


def _likeness(graph: Graph, group: Group) -> Iterator[object]:
    """A key that is equal for groups which differ only in names and shapes."""
    results = (name for member in group.members for name in member.step.node.results)
    numbers = {name: number for number, name in enumerate((*group.inputs, *results))}
    yield tuple((desc.dtype, desc.format) for desc in group.inputs.values())
    yield tuple((numbers[name], graph.tensors[name].dtype) for name in group.outputs)
    for _, use, arguments, literals in group.members:
        yield use.match, repr(use.attrs), tuple(use.outputs)
        for port, name in arguments.items():
            tensor: Tensor = graph.tensors[name]
            yield port, repr((tensor.dtype, tensor.shape, tensor.items)) if port in literals else numbers[name]


def _op_type(group: Group, taken: Collection[str]) -> str:
    ops = [member.use.op.op for member in group.members]
    stem = "".join(ops)
    if len(stem) > _LONGEST_NAME:
        stem = f"{ops[0]}To{ops[-1]}"
    names = (stem if number == 1 else f"{stem}V{number}" for number in range(1, len(taken) + 100))
    return next(name for name in names if name not in taken and name not in builtin_op_types())


def find_patterns(graph: Graph, taken: Collection[str]) -> list[Pattern]:
    """Sorts the graph's groups into patterns. `taken` are the op types that a new operator must not have."""
    steps: dict[int, list[Step]] = {}
    for step in graph.steps:
        if step.group:
            steps.setdefault(step.group, []).append(step)
    patterns: dict[tuple[object, ...], Pattern] = {}
    names = {*taken, *(node.op for node in graph.model.nodes)}
    for group in (_group(graph, number, steps[number]) for number in sorted(steps)):
        likeness = tuple(_likeness(graph, group))
        if likeness not in patterns:
            patterns[likeness] = Pattern(_op_type(group, names), [])
            names.add(patterns[likeness].op)
        patterns[likeness].groups.append(group)
    return list(patterns.values())
