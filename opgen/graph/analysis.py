"""Walks a model once: checks and infers each node, folds it where GE would, and then places and groups them all."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

import onnx

from opgen.cann.graph import RELABELLERS, SHAPE_READERS
from opgen.cann.socs import current_name
from opgen.diagnostics import Finding, listing
from opgen.graph import lints, standard
from opgen.graph.folding import Folding
from opgen.graph.fusion import form_groups
from opgen.graph.inference import Inference
from opgen.graph.matching import match_operators
from opgen.graph.model import Model
from opgen.graph.placing import place
from opgen.graph.steps import Answer, Graph, Step
from opgen.graph.tensors import Tensor, can_have_items, contradicts, from_array, from_onnx, refined
from opgen.infer.calls import labelled
from opgen.spec.dims import ANY_SIZE
from opgen.spec.model import Operator


def _constant(model: Model, stored: onnx.TensorProto) -> Tensor:
    """What is known of an initializer. Only a small one's data is read."""
    declared = onnx.helper.make_tensor_type_proto(stored.data_type, list(stored.dims))
    tensor = from_onnx(declared, lambda _: ANY_SIZE)
    return from_array(model.array(stored)) if can_have_items(tensor) else tensor


def _report_refusal(graph: Graph, step: Step) -> None:
    node, match, refusal = step.node, step.verdict.match, step.verdict.refusal
    if refusal:
        hint = "correct the model, or widen the spec" if match else "correct the model, or the shapes given to it"
        if match and match.is_namesake:
            hint += f"; it is used because its op type is `{node.op}`, so rename it if it is another operator"
        graph.report(lints.REFUSED_NODE, node, refusal.message, hint, refusal.position)


def _report_gaps(graph: Graph, step: Step, is_sound: bool) -> None:
    """Says why a node was not checked. After a refused node `is_sound` is false, and missing dtypes are no news."""
    model, node, rule = graph.model, step.node, lints.NODE_NOT_CHECKED
    if misfit := step.verdict.misfit:
        message = f"it is left to ONNX, as the spec with its op type is another operator: {misfit.message}"
        graph.report(rule, node, message, "if it is the same, map the attrs under `frameworks`", misfit.position)
    elif step.op is None and standard.has_inner_nodes(model, node):
        what = "function" if (node.domain, node.op) in model.functions else "subgraphs"
        hint = "inline it with onnx.inliner" if what == "function" else "save a subgraph as a model to check it"
        graph.report(rule, node, f"the nodes in its {what} are not checked, placed or fused", hint)
    elif step.op is None and not standard.is_defined(model, node):
        message = f"neither a spec nor ONNX's opset {model.opsets[node.domain]} of `{node.domain}` defines it"
        graph.report(rule, node, message, f"add a spec with `op: {node.op}`, or name it under a spec's `frameworks`")
    elif step.op and is_sound and not step.verdict.use:
        graph.report(rule, node, "the dtype of an input is unknown", "state it in the model's `value_info`")


def _take_results(graph: Graph, step: Step, trusts_shapes: bool) -> None:
    """Records the node's results, and fills in what they leave open from what the model states of them."""
    for name, tensor in zip(step.node.results, step.verdict.results, strict=True):
        stated = graph.model.declared.get(name)
        if stated and not trusts_shapes:
            stated = replace(stated, shape=None)
        if stated and step.op and step.verdict.use and contradicts(tensor, stated):
            message = f"its spec infers {tensor}, but the model states {stated}"
            graph.report(lints.OTHER_SHAPE, step.node, message, "correct one of them", step.op.position)
        graph.tensors[name] = refined(tensor, stated) if stated else tensor


def _check_rows(graph: Graph, step: Step) -> None:
    """Reports a node that is left on the device, but that its spec has no kernel or no row for."""
    op, verdict = step.op, step.verdict
    if not (op and verdict.call and verdict.inferred) or op.op in RELABELLERS | SHAPE_READERS:
        return
    socs = [each for each in op.socs if current_name(each.name) == graph.soc]
    if op.host_cpu and not op.socs:
        if not op.host_cpu.builtin:
            hint = "give the spec `socs`, so that it gets a device kernel"
            graph.report(lints.NODE_WITHOUT_KERNEL, step.node, "it stays on the device", hint, op.host_cpu.position)
    elif graph.soc and op.socs and not socs:
        message = f"its spec has no rows for {graph.soc}, only for {listing(each.name for each in op.socs)}"
        graph.report(lints.NODE_WITHOUT_ROW, step.node, message, "add the SoC to the spec's `socs`", op.position)
    elif not verdict.rows[socs[0].name if socs else None]:
        descs = (*labelled(verdict.call.inputs), *labelled(verdict.inferred.outputs))
        ports = listing(
            f"{name}: {desc.dtype}{'' if desc.format == 'ND' else f' {desc.format}'}" for name, desc in descs
        )
        message = f"{graph.soc if socs else 'its spec'} has no row with {ports}"
        graph.report(lints.NODE_WITHOUT_ROW, step.node, message, "add such a row", (socs[0] if socs else op).position)


def analyse(
    model: Model, specs: Sequence[Operator], inputs: Mapping[str, Tensor], host_inputs: Collection[str], soc: str | None
) -> tuple[Graph, list[Finding]]:
    """The graph, and the findings on how specs match the model. Those on nodes are in `Graph.findings`.

    `inputs` has each input that is no constant. Raises InvalidModel.
    """
    graph = Graph(model, soc, dict(inputs), dict(inputs))
    for name, stored in model.initializers.items():
        if name not in inputs:
            graph.tensors[name], graph.constness[name] = _constant(model, stored), Answer.YES
    matches, findings = match_operators(model, specs)
    inference, folding = Inference(model, matches, soc), Folding(graph)
    # The shapes that a model states were inferred from its own inputs.
    trusts_shapes = all(tensor.shape == model.inputs[name].shape for name, tensor in inputs.items())
    is_sound = True
    for node in model.nodes:
        step = Step(node, inference.verdict(node, {name: graph.tensors[name] for name in node.reads}))
        graph.steps.append(step)
        is_sound &= not step.verdict.refusal
        _report_refusal(graph, step)
        _report_gaps(graph, step, is_sound)
        _take_results(graph, step, trusts_shapes)
        folding.decide(step)
    place(graph, host_inputs)
    for step in graph.steps:
        if step.place in ("device", "unknown"):
            _check_rows(graph, step)
    form_groups(graph)
    return graph, findings
