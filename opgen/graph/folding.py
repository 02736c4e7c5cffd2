"""Constant folding: whether GE replaces a node by its results, and what those are."""

from dataclasses import replace

import numpy as np

from opgen.cann.builtins import builtin_op_types
from opgen.cann.dtypes import DTYPES
from opgen.cann.graph import SHAPE_READERS, folds_by_itself
from opgen.graph import standard
from opgen.graph.execution import execute_step
from opgen.graph.lints import NOT_FOLDED, REFUSED_NODE
from opgen.graph.steps import Answer, Graph, Step
from opgen.graph.tensors import Tensor, can_have_items, from_array
from opgen.infer.calls import CallError, CannotCompute
from opgen.runtime.arrays import Array, numpy_dtype

MOST_BYTES = 64 * 2**20
"""The most that opgen computes of one node's folded results."""
MOST_BYTES_IN_ALL = 2**30


def host_kernel(step: Step) -> tuple[Answer, str]:
    """Whether the host has code for the node, and a clause that says so."""
    op = step.op
    if op is None:
        return Answer.MAYBE, "only the toolkit knows whether it has a host kernel"
    if op.host_cpu and step.verdict.rows.get(None):
        return Answer.YES, "its spec has a Host CPU form"
    if op.op in builtin_op_types() or op.opdef.aicpu:
        return Answer.MAYBE, f"only the toolkit knows whether CANN's {op.op} has a host kernel"
    return Answer.NO, "its Host CPU form has no row for it" if op.host_cpu else "its spec has no `host_cpu`"


def _bytes(tensor: Tensor) -> int:
    return (tensor.size or 0) * max(DTYPES[tensor.dtype or "int64"].bits or 8, 8) // 8


class Folding:
    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self._bytes = 0

    def decide(self, step: Step) -> None:
        """Folds the node where GE would. Where GE would not although the inputs are constants, it notes the reason."""
        graph, node = self._graph, step.node
        folds, step.reason = self._folds(step)
        results = [graph.tensors[name] for name in node.results]
        if folds is Answer.YES and not self._compute(step):
            folds, step.reason = Answer.MAYBE, "GE would fold it, but opgen has not computed it"
        elif folds is not Answer.YES and not step.verdict.refusal and all(map(can_have_items, results)):
            self._carry(step)
        if folds:
            step.place = "folded" if folds is Answer.YES else "unknown"
            graph.constness.update(dict.fromkeys(node.results, folds))

    def _folds(self, step: Step) -> tuple[Answer, str]:
        graph, node = self._graph, step.node
        if step.verdict.refusal or not node.results:
            return Answer.NO, ""
        if node.is_onnx("Constant"):
            return Answer.YES, "it is a constant"
        if step.op_type in SHAPE_READERS and all(graph.tensors[name].sizes is not None for name in node.reads):
            return Answer.YES, "its input's shape is known"
        constant = min((graph.constness.get(name, Answer.NO) for name in node.reads), default=Answer.NO)
        if not constant:
            return Answer.NO, "" if node.reads else "GE folds no node without inputs"
        if all(graph.tensors[name].size == 0 for name in node.results):
            return Answer.NO, "its inputs are constants, but GE folds no empty outputs"
        kernel, clause = host_kernel(step)
        if kernel is not Answer.YES and folds_by_itself(step.op_type, graph.tensors[node.reads[0]].dtype):
            kernel, clause = Answer.YES, "GE computes it itself"
        inputs = "its inputs are constants" if constant is Answer.YES else "its inputs may be folded"
        return min(constant, kernel), f"{inputs}, {'and' if kernel is Answer.YES else 'but'} {clause}"

    def _compute(self, step: Step) -> bool:
        """Computes and stores a folded node's results. Where it cannot, it reports why and returns false."""
        graph, node = self._graph, step.node
        size = sum(_bytes(graph.tensors[name]) for name in node.results) if node.reads else 0
        if size > MOST_BYTES or self._bytes + size > MOST_BYTES_IN_ALL:
            limits = f"{MOST_BYTES >> 20} MiB for a node and {MOST_BYTES_IN_ALL >> 20} MiB in all"
            message = f"its results take {size:,} bytes, and opgen folds {limits}"
            graph.report(NOT_FOLDED, node, message, "have the exporter fold the model's constants")
            return False
        try:
            self._store(step, self._results(step))
        except CannotCompute as error:
            graph.report(NOT_FOLDED, node, error.message, "give its spec a `value` or a `reference`", error.position)
            return False
        except CallError as error:
            graph.report(REFUSED_NODE, node, error.message, "correct the node's constants", error.position)
            return False
        self._bytes += size
        return True

    def _results(self, step: Step) -> list[Array]:
        graph, node = self._graph, step.node
        tensors = [graph.tensors[name] for name in node.results]
        if node.is_onnx("Constant") and [attr.name for attr in node.proto.attribute] == ["value"]:
            return [graph.model.array(node.proto.attribute[0].t)]
        if step.op is None and all(tensor.has_all_items for tensor in tensors):
            return list(map(standard.array_of_items, tensors))
        return execute_step(graph, step, {name: self._input(name) for name in node.reads})

    def _input(self, name: str) -> Array:
        """An input's data. Where only its shape is known, and so read, it is zeros that take no memory."""
        tensor = self._graph.tensors[name]
        if self._graph.has_data(name):
            return self._graph.data(name)
        if tensor.has_all_items:
            return standard.array_of_items(tensor)
        return np.broadcast_to(np.zeros((), numpy_dtype(tensor.dtype or "bool")), tensor.sizes or ())

    def _carry(self, step: Step) -> None:
        """Computes the items of a small result that GE does not fold, as later shapes may still depend on them."""
        graph, node = self._graph, step.node
        is_known = all(graph.tensors[name].has_all_items for name in node.reads)
        is_news = not all(graph.tensors[name].has_all_items for name in node.results)
        if is_known and is_news and node.reads and standard.is_repeatable(graph.model, node):
            try:
                results = self._results(step)
            except CallError:
                return
            for name, array in zip(node.results, results, strict=True):
                graph.tensors[name] = replace(graph.tensors[name], items=from_array(array).items)

    def _store(self, step: Step, results: list[Array]) -> None:
        if not all(isinstance(each, np.ndarray) for each in results):
            raise CannotCompute("a result is no tensor")
        for name, array in zip(step.node.results, results, strict=True):
            known = self._graph.tensors[name]
            self._graph.computed[name] = array
            self._graph.tensors[name] = replace(from_array(array, known.format), foreign=known.foreign)
