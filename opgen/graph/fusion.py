"""Groups the nodes that one operator could replace, and says why their neighbours stay out.

A node joins the group that reads all its results, so a group ends in one node and nothing else needs an inner result.
As in GE's autofuse, vector nodes are grouped first. A convolution or matmul then takes the group that follows it, its
tail, if that is purely element-wise.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Literal

from opgen.cann.graph import CONVOLUTIONS, MATMULS
from opgen.graph.steps import Graph, Step
from opgen.infer.calls import tensors_of
from opgen.kernels.forms import REDUCTIONS
from opgen.rules import tree
from opgen.rules.value_functions import VALUE_FUNCTIONS
from opgen.spec.derived import once_per_operator
from opgen.spec.model import Operator

Kind = Literal["element-wise", "row-wise", "cube", "other"]
"""The cube is the unit of an NPU that multiplies matrices."""

LARGEST_GROUP = 24
"""The most nodes in a group, besides a convolution or matmul. More might nest more deeply than a rule can."""
_ALIGNING = {"reshape", "expand_dims"}
"""What a row-wise operator uses to line its weights up with an axis."""


@once_per_operator
def _kind_of_value(op: Operator) -> Kind:
    if not op.has_values or op.reference:
        return "other"
    nodes = [node for port in op.outputs if port.value for node in tree.walk(port.value.tree)]
    functions = {VALUE_FUNCTIONS[node.function] for node in nodes if isinstance(node, tree.ValueCall)}
    beyond = {function.name for function in functions if not function.elementwise}
    reducing = {name for name in beyond if name in REDUCTIONS or VALUE_FUNCTIONS[name].formula}
    if "matmul" in beyond:
        return "cube"
    if any(isinstance(node, tree.Subscript) for node in nodes) or beyond - reducing - _ALIGNING:
        return "other"
    return "row-wise" if reducing else "other" if beyond else "element-wise"


def _kind(step: Step) -> Kind:
    if {step.node.op, step.op_type} & (CONVOLUTIONS | MATMULS):
        return "cube"
    return _kind_of_value(step.op) if step.op else "other"


def has_cube(steps: Iterable[Step]) -> bool:
    return any(_kind(step) == "cube" for step in steps)


def _obstacle(graph: Graph, step: Step) -> str:
    """What keeps a node out of every group, as the rest of a sentence about it."""
    use = step.verdict.use
    if step.place == "host":
        return "runs on the host"
    if use is None:
        return "is refused" if step.verdict.refusal else "is not checked" if step.op else "has no spec"
    if step.place != "device":
        return "may not run on the device"
    if _kind(step) == "other":
        return "is neither element-wise nor row-wise"
    if not use.op.is_executable:
        return "has a spec with no `value` or `reference`"
    if any(port.kind == "dynamic" or port.in_place for port in use.op.ports):
        return "has a dynamic or in-place port, which GE's patterns cannot hold"
    for port, places in use.inputs.items():
        for name in (step.node.inputs[place] for place in tensors_of(places)):
            if use.op.input(port).value_depend and not (graph.has_data(name) and graph.tensors[name].has_all_items):
                return f"needs the data of `{name}`, which is no small constant"
    return ""


@dataclass(eq=False)
class _Group:
    steps: list[Step] = field(default_factory=list)
    """The last node first."""
    is_elementwise: bool = True


class _Grouping:
    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self._steps = [step for step in graph.steps if step.place != "folded"]
        self._obstacles = {step: _obstacle(graph, step) for step in self._steps}
        self._groups: dict[Step, _Group] = {}
        self._cubes: dict[_Group, list[Step]] = {}

    def groups(self) -> Iterator[_Group]:
        for step in reversed(self._steps):
            self._add(step)
        for group, cubes in self._cubes.items():
            self._add_cube(group, cubes)
        return (group for step, group in self._groups.items() if step is group.steps[0] and len(group.steps) > 1)

    def _add(self, step: Step) -> None:
        readers = [reader for name in step.node.results for reader in self._graph.readers[name]]
        if self._obstacles[step]:
            step.apart = f"it {self._obstacles[step]}" if any(each in self._groups for each in readers) else ""
            return
        step.apart = self._apart_from(step, readers)
        group = self._groups[readers[0]] if readers and not step.apart else _Group()
        if _kind(step) != "cube":
            group.steps.append(step)
            group.is_elementwise &= _kind(step) == "element-wise"
            self._groups[step] = group
        elif group.steps:
            self._cubes.setdefault(group, []).append(step)

    def _apart_from(self, step: Step, readers: list[Step]) -> str:
        """Why the node cannot join the group of its readers, or an empty text."""
        if not readers:
            return ""
        for name in step.node.results:
            if name in self._graph.outputs:
                return f"`{name}` is an output of the model"
        for reader in readers:
            if reader not in self._groups:
                obstacle = self._obstacles[reader] or "is a convolution or matmul, which takes only a tail"
                return f"`{reader.node.name}` {obstacle}"
        for reader in readers:
            if self._groups[reader] is not self._groups[readers[0]]:
                return f"both `{readers[0].node.name}` and `{reader.node.name}` need its result"
        if len(self._groups[readers[0]].steps) >= LARGEST_GROUP and _kind(step) != "cube":
            return f"a group has at most {LARGEST_GROUP} nodes"
        return ""

    def _add_cube(self, group: _Group, cubes: list[Step]) -> None:
        for cube in cubes:
            cube.apart = self._apart_from_tail(cube, group)
        fitting = [cube for cube in cubes if not cube.apart]
        if len(fitting) == 1:
            group.steps += fitting
            return
        # GE's solver would pick one. Left apart, the tail keeps a generated kernel.
        for cube in fitting:
            other = next(each for each in fitting if each is not cube)
            cube.apart = f"`{other.node.name}` has the same tail, which can join only one"

    def _apart_from_tail(self, cube: Step, tail: _Group) -> str:
        """Why a convolution or matmul cannot join its tail, or an empty text."""
        graph, node = self._graph, cube.node
        result = graph.tensors[node.outputs[0]] if node.outputs[0] else None
        if not tail.is_elementwise:
            return "its tail is not purely element-wise"
        if result is None or any(map(graph.is_used, node.results[1:])):
            return "autofuse takes only its first output, and another is used"
        shapes = [graph.tensors[name].sizes for name in (*node.reads[:2], node.outputs[0])]
        if {node.op, cube.op_type} & CONVOLUTIONS and not all(shape and len(shape) == 4 for shape in shapes):
            return "a convolution needs static 4-D shapes"
        if result.shape is None or any(
            graph.tensors[name].shape != result.shape for name in tail.steps[0].node.results
        ):
            return "its tail may broadcast its result"
        inner = {name for step in (cube, *tail.steps) for name in step.node.results}
        for name in (name for step in tail.steps for name in step.node.reads if name not in inner):
            tensor = graph.tensors[name]
            aligned = (1,) * (len(result.shape) - len(tensor.dims)) + tensor.dims
            is_number = tensor.size == 1 and graph.has_data(name)
            if not is_number and (tensor.shape is None or aligned[:-2] != result.shape[:-2]):
                return f"its tail broadcasts `{name}` along a batch axis"
        return ""


def form_groups(graph: Graph) -> None:
    """Sets each step's `group`. Groups are numbered from 1, in the order of their last nodes."""
    for number, group in enumerate(reversed(list(_Grouping(graph).groups())), 1):
        for step in group.steps:
            step.group = number
