"""Leaves a node to the `onnx` library, which infers and executes it as a model of that one node."""

import warnings
from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any

import numpy as np
import onnx
from onnx import helper

from opgen.graph.model import Model, Node, opset_ids, stored_domain, subgraphs
from opgen.graph.tensors import Dim, Tensor, from_onnx
from opgen.infer.calls import CallError, CannotCompute
from opgen.runtime.arrays import Array, numpy_dtype
from opgen.spec.dims import ANY_SIZE

_RANDOM = ("RandomNormal", "RandomNormalLike", "RandomUniform", "RandomUniformLike", "Bernoulli", "Multinomial")


@cache
def has_schema(domain: str, op: str, opset: int) -> bool:
    return bool(onnx.defs.has(op, opset, stored_domain(domain)))


def is_defined(model: Model, node: Node) -> bool:
    """Whether ONNX, or a function of the model, says what the node computes."""
    return has_schema(node.domain, node.op, model.opsets[node.domain]) or (node.domain, node.op) in model.functions


def has_inner_nodes(model: Model, node: Node) -> bool:
    return (node.domain, node.op) in model.functions or bool(subgraphs(node.proto))


def is_repeatable(model: Model, node: Node) -> bool:
    """Whether the same inputs surely give the same results."""
    return not (node.is_onnx(*_RANDOM, "Dropout") or has_inner_nodes(model, node))


def _alone(
    model: Model, node: Node, inputs: Sequence[onnx.ValueInfoProto], constants: Sequence[onnx.TensorProto] = ()
) -> onnx.ModelProto:
    outputs = [onnx.ValueInfoProto(name=name) for name in node.results]
    graph = onnx.GraphProto(node=[node.proto], input=inputs, output=outputs, initializer=constants)
    graph.node[0].domain = stored_domain(node.domain)
    opsets = opset_ids(model.opsets)
    functions = model.proto.functions if has_inner_nodes(model, node) else ()
    return onnx.ModelProto(ir_version=onnx.IR_VERSION, graph=graph, opset_import=opsets, functions=functions)


def array_of_items(tensor: Tensor) -> Array:
    """The data of a tensor whose items are all known numbers."""
    return np.array(tensor.items, numpy_dtype(str(tensor.dtype))).reshape(tensor.sizes)


def infer(model: Model, node: Node, reads: Mapping[str, Tensor]) -> list[Tensor]:
    """What ONNX infers for each of the node's results. Raises CallError.

    ONNX passes the names of dims on, but computes nothing with them. Expressions and ranges go through it as names.
    """
    dims: dict[str, Dim] = {str(dim): dim for tensor in reads.values() for dim in tensor.dims if dim != ANY_SIZE}
    inputs = [
        onnx.ValueInfoProto(name=name, type=tensor.as_onnx(lambda dim: None if dim == ANY_SIZE else str(dim)))
        for name, tensor in reads.items()
    ]
    constants = [
        onnx.numpy_helper.from_array(array_of_items(tensor), name)
        for name, tensor in reads.items()
        if tensor.has_all_items
    ]
    try:
        inferred = onnx.shape_inference.infer_shapes(_alone(model, node, inputs, constants), True, True)
    except (onnx.shape_inference.InferenceError, onnx.checker.ValidationError, ValueError) as error:
        raise CallError(f"ONNX refuses it: {str(error).rpartition('Error]')[2].rpartition('):')[2].strip()}") from None
    results = [from_onnx(each.type, lambda name: dims.get(name, ANY_SIZE)) for each in inferred.graph.output]
    # ONNX does not count the elements, and an exporter writes the sizes that it traced into such a shape.
    if node.is_onnx("Reshape") and results:
        before, after = reads[node.reads[0]], results[0]
        if None not in (before.size, after.size) and before.size != after.size:
            raise CallError(f"{before} cannot be reshaped to {after}")
    return results


def execute(model: Model, node: Node, reads: Mapping[str, Any]) -> list[Any]:
    """One array for each result, or a list for a sequence. Raises CannotCompute."""
    # It takes as long to import as a small model takes to read.
    from onnx.reference import ReferenceEvaluator

    if not is_defined(model, node):
        raise CannotCompute("neither a spec nor ONNX says what it computes")
    # The evaluator expands some operators by the dtypes of their inputs.
    inputs = [
        helper.make_tensor_value_info(name, helper.np_dtype_to_tensor_dtype(data.dtype), data.shape)
        if isinstance(data, np.ndarray)
        else onnx.ValueInfoProto(name=name)
        for name, data in reads.items()
    ]
    try:
        with np.errstate(all="ignore"), warnings.catch_warnings():
            warnings.simplefilter("ignore")
            results = ReferenceEvaluator(_alone(model, node, inputs)).run(None, dict(reads))
    except Exception as error:  # Each of its operators raises whatever NumPy does.
        raise CannotCompute(f"ONNX's evaluator fails: {error.__cause__ or error}") from None
    return [np.asarray(each) if isinstance(each, np.generic) else each for each in results]
