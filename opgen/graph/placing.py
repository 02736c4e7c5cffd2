"""Host scheduling: in a dynamic graph, GE keeps small computations on the host, from the tensors that start there."""

import math
from collections.abc import Collection

from opgen.cann.graph import HOST_ELEMENTS, RELABELLERS, SHAPE_READERS
from opgen.graph.folding import host_kernel
from opgen.graph.steps import Answer, Graph, Place, Step
from opgen.graph.tensors import Tensor
from opgen.spec.dims import UNBOUNDED, range_of


def _is_dynamic(graph: Graph) -> Answer:
    """Whether GE sees unknown shapes. Sizes from `--input` are those of one run, and make no model static."""
    declared = [graph.model.inputs[name] for name in graph.inputs]
    if any(tensor.sizes is None for tensor in (*declared, *graph.inputs.values())):
        return Answer.YES
    unsure = [step for step in graph.steps if any(graph.tensors[name].sizes is None for name in step.node.results)]
    if any(step.op and any(port.depends_on_compute for port in step.op.outputs) for step in unsure):
        return Answer.YES
    return Answer.MAYBE if unsure else Answer.NO


def _is_small_output(tensor: Tensor) -> bool:
    """Whether GE lets the host compute it. One of unknown size passes if it has one dim, or small enough ranges."""
    if tensor.size is not None:
        return tensor.size <= HOST_ELEMENTS
    # GE writes an unknown rank as the one dim -2.
    if tensor.shape is None or len(tensor.shape) == 1:
        return True
    most = [(dim if isinstance(dim, tuple) else range_of(dim))[1] for dim in tensor.shape]
    return UNBOUNDED not in most and math.prod(most) <= HOST_ELEMENTS


def _too_large(name: str, tensor: Tensor) -> str:
    if tensor.size is None:
        return f"`{name}` has an unknown size"
    return f"`{name}` has {tensor.size:,} elements, and the host takes {HOST_ELEMENTS}"


class _Placing:
    def __init__(self, graph: Graph, host_inputs: Collection[str]) -> None:
        self._graph, self._is_dynamic = graph, _is_dynamic(graph)
        self._on_host = dict.fromkeys(host_inputs, Answer.YES)
        """The tensors on the host. Constants are not listed, as they alone draw no node there."""

    def place(self, step: Step) -> None:
        on_host, reason = self._moves(step)
        if on_host:
            self._on_host.update(dict.fromkeys(step.node.results, on_host))
        if step.place is None:
            step.place, step.reason = self._worded(step, on_host, reason)

    def _worded(self, step: Step, on_host: Answer, reason: str) -> tuple[Place, str]:
        if step.verdict.refusal:
            return "unknown", "it is refused"
        if on_host:
            return "host" if on_host is Answer.YES else "unknown", reason
        if step.op is None and step.op_type not in RELABELLERS | SHAPE_READERS:
            return "unknown", f"{step.reason or reason}; without a spec, a device kernel is up to the toolkit"
        return "device", step.reason or reason

    def _moves(self, step: Step) -> tuple[Answer, str]:
        """Whether GE moves the node to the host, and why."""
        graph, node = self._graph, step.node
        if not self._is_dynamic:
            return Answer.NO, "the graph is static"
        if step.op_type in SHAPE_READERS:
            return self._is_dynamic, "it reads only a shape"
        reached = max((self._on_host.get(name, Answer.NO) for name in node.reads), default=Answer.NO)
        if not reached:
            return Answer.NO, "no input comes from the host"
        answer = min(reached, self._is_dynamic)
        for name in node.reads:
            tensor = graph.tensors[name]
            answer = min(answer, max(self._on_host.get(name, Answer.NO), graph.constness.get(name, Answer.NO)))
            if not answer:
                return Answer.NO, f"`{name}` is on the device"
            if tensor.size is None or tensor.size > HOST_ELEMENTS:
                return Answer.NO, _too_large(name, tensor)
        # GE asks for the size of each of the prototype's inputs, and an absent one has none.
        if use := step.verdict.use:
            for port in use.op.inputs:
                if port.name not in use.inputs:
                    return Answer.NO, f"its input `{port.name}` is absent, and GE moves no such node to the host"
        for name in node.results:
            if not _is_small_output(graph.tensors[name]):
                return Answer.NO, _too_large(name, graph.tensors[name])
        kernel, clause = (Answer.YES, "it needs no kernel") if step.op_type in RELABELLERS else host_kernel(step)
        inputs = "its inputs are small and on the host" if answer is Answer.YES else "its inputs may be on the host"
        return min(answer, kernel), f"{inputs}, {'and' if kernel is Answer.YES else 'but'} {clause}"


def place(graph: Graph, host_inputs: Collection[str]) -> None:
    """Gives a place and a reason to each node that folding has left."""
    placing = _Placing(graph, host_inputs)
    for step in graph.steps:
        if step.place != "folded":
            placing.place(step)
