"""Writes a model as GE would hold it: folded, with each group as one call of a function, and with all its shapes."""

from collections.abc import Iterator, Sequence

import onnx
from onnx import helper, numpy_helper

from opgen.graph import standard
from opgen.graph.model import opset_ids
from opgen.graph.patterns import Group, Pattern
from opgen.graph.steps import Graph, Step
from opgen.graph.tensors import Dim
from opgen.spec.model.frameworks import ONNX_DOMAIN

_OWN_DOMAIN = "opgen"
_IR_WITH_FUNCTIONS = 8


def _copied(graph: Graph, step: Step) -> onnx.NodeProto:
    """The node, moved to opgen's domain if only a spec defines it, as ONNX's checker would refuse it in ONNX's.

    opgen still finds its spec when it reads the model back, by the op type.
    """
    node = onnx.NodeProto()
    node.CopyFrom(step.node.proto)
    if step.node.domain == ONNX_DOMAIN:
        is_own = step.op and step.op.op == step.node.op and not step.op.frameworks.onnx
        node.domain = _OWN_DOMAIN if is_own and not standard.is_defined(graph.model, step.node) else ""
    return node


def _function(graph: Graph, pattern: Pattern, opsets: Sequence[onnx.OperatorSetIdProto]) -> onnx.FunctionProto:
    group = pattern.groups[0]
    nodes = [_copied(graph, member.step) for member in group.members]
    constants: dict[str, onnx.NodeProto] = {}
    for node, member in zip(nodes, group.members, strict=True):
        for port, place in member.use.inputs.items():
            if port in member.literals and isinstance(place, int):
                # The tensor may be an input of the function too.
                value, name = numpy_helper.from_array(graph.data(node.input[place])), f"{node.input[place]}/value"
                constants[name], node.input[place] = helper.make_node("Constant", [], [name], value=value), name
    body = [*constants.values(), *nodes]
    return helper.make_function(_OWN_DOMAIN, pattern.op, list(group.inputs), group.outputs, body, opsets)


def _nodes(graph: Graph, patterns: Sequence[Pattern]) -> Iterator[tuple[onnx.NodeProto, Sequence[str]]]:
    """The saved model's nodes, each with the tensors that it reads. A group stands where its last node stood."""
    ends: dict[Step, tuple[str, Group]] = {
        group.members[-1].step: (pattern.op, group) for pattern in patterns for group in pattern.groups
    }
    for step in graph.steps:
        if step in ends:
            op, group = ends[step]
            inputs = list(group.inputs)
            yield helper.make_node(op, inputs, group.outputs, f"{op}_{group.number}", domain=_OWN_DOMAIN), inputs
        elif step.place != "folded" and not step.group:
            yield _copied(graph, step), step.node.reads


def _constant(graph: Graph, name: str) -> onnx.TensorProto:
    if name in graph.computed:
        return numpy_helper.from_array(graph.computed[name], name)
    graph.model.embed(graph.model.initializers[name])
    return graph.model.initializers[name]


def _assumed(graph: Graph) -> set[str]:
    """The tensors whose named dims rest on an assumption that a valid run may break, as where a dim is broadcast.

    Runtimes trust a model's names: onnxruntime shares memory among tensors that have the same.
    """
    names: set[str] = set()
    for step in graph.steps:
        symbols = step.verdict.inferred.symbols if step.verdict.inferred else None
        if (symbols and symbols.has_exceptions) or not names.isdisjoint(step.node.reads):
            names.update(step.node.results)
    return names


def saved_model(graph: Graph, patterns: Sequence[Pattern]) -> onnx.ModelProto:
    """Raises InvalidModel."""
    original = graph.model.proto
    written = {identifier: name for name, identifier in graph.model.dim_names.items()}
    assumed = _assumed(graph)

    def name_of(dim: Dim) -> str | None:
        return written.get(dim, dim) if isinstance(dim, str) else None

    def described(name: str, stated: onnx.ValueInfoProto | None = None) -> onnx.ValueInfoProto:
        tensor = graph.tensors[name].without_names() if name in assumed else graph.tensors[name]
        if stated is not None and (tensor.shape is None or tensor.dtype is None):
            return stated
        return helper.make_value_info(name, tensor.as_onnx(name_of), stated.doc_string if stated else "")

    nodes = list(_nodes(graph, patterns))
    read = dict.fromkeys([*(name for _, reads in nodes for name in reads), *graph.model.outputs])
    inner = (name for node, _ in nodes for name in node.output if name and name not in graph.outputs)
    body = helper.make_graph(
        [node for node, _ in nodes],
        original.graph.name or "graph",
        [described(each.name, each) for each in original.graph.input if each.name in graph.inputs],
        [described(each.name, each) for each in original.graph.output],
        [_constant(graph, name) for name in read if graph.has_data(name)],
        original.graph.doc_string,
        [described(name) for name in inner if graph.tensors[name].dtype],
    )
    versions = dict(graph.model.opsets)
    if any(node.domain == _OWN_DOMAIN for node, _ in nodes):
        versions.setdefault(_OWN_DOMAIN, 1)
    opsets = opset_ids(versions)
    kept = ("producer_name", "producer_version", "domain", "model_version", "doc_string", "metadata_props")
    return onnx.ModelProto(
        ir_version=max(original.ir_version, _IR_WITH_FUNCTIONS),
        graph=body,
        opset_import=opsets,
        functions=[*original.functions, *(_function(graph, pattern, opsets) for pattern in patterns)],
        **{field: getattr(original, field) for field in kept},
    )
