"""Executes nodes: by their specs, and by ONNX's evaluator where they have none that can run."""

from collections import Counter
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from opgen.graph import standard
from opgen.graph.lints import REFUSED_NODE
from opgen.graph.matching import Use
from opgen.graph.steps import Graph, Step
from opgen.graph.tensors import from_array
from opgen.infer.calls import Call, CallError, CannotCompute
from opgen.runtime.arrays import Arrays
from opgen.runtime.execution import execute

Replacement = Callable[[Step, Call, Arrays, Arrays], Arrays]
"""Computes a node in another way. It gets the call, the inputs, and the outputs that the spec gives."""


def execute_step(
    graph: Graph, step: Step, reads: Mapping[str, Any], replacement: Replacement | None = None
) -> list[Any]:
    """One array for each result. Raises CallError."""
    node, match = step.node, step.verdict.match
    if match is None or (not match.op.is_executable and standard.is_defined(graph.model, node)):
        return standard.execute(graph.model, node, reads)
    if not all(isinstance(data, np.ndarray) for data in reads.values()):
        raise CallError("an input is no tensor", match.op.position)
    use = step.verdict.use or Use.of(node, match)
    tensors = {name: from_array(data, graph.tensors[name].format) for name, data in reads.items()}
    call = use.call(node, tensors, graph.model.declared, graph.soc)
    arrays: Arrays = {
        port: list(entry) if isinstance(entry, tuple) else entry for port, entry in use.by_input(node, reads).items()
    }
    outputs = execute(use.op, call, arrays, match.path.parent)
    return use.results(replacement(step, call, arrays, outputs) if replacement else outputs)


def run(graph: Graph, inputs: Mapping[str, Any], replacement: Replacement | None = None) -> dict[str, Any] | None:
    """The model's outputs, or None after a finding. Raises CannotCompute and InvalidModel."""
    live = dict(inputs)
    waiting = Counter([*graph.outputs, *(name for step in graph.steps for name in set(step.node.reads))])
    for step in graph.steps:
        node = step.node
        reads = {name: live[name] if name in live else graph.data(name) for name in node.reads}
        try:
            # GE folds by the Host CPU code, so that too is run.
            if not all(name in graph.computed for name in node.results) or (replacement and step.verdict.use):
                live.update(zip(node.results, execute_step(graph, step, reads, replacement), strict=True))
        except CannotCompute as error:
            raise CannotCompute(f"{node} cannot run: {error.message}", error.position) from None
        except CallError as error:
            graph.report(REFUSED_NODE, node, error.message, "give the model other inputs", error.position)
            return None
        waiting.subtract(reads.keys())
        for name in (name for name in (*reads, *node.results) if not waiting[name]):
            live.pop(name, None)
    return {name: live[name] if name in live else graph.data(name) for name in graph.model.outputs}
