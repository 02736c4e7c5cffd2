"""A model of the part of GE's Python package that passes use, on the graphs of `ge_graphs`.

Like GE's, its matcher pairs the given inputs of two nodes by their order, and a tensor gives floats to six decimals.
"""

import enum
import sys
import types
from itertools import product

import numpy as np

from opgen.cann.dtypes import DTYPE_BY_VALUE
from opgen.cann.formats import FORMATS
from opgen.runtime.arrays import numpy_dtype
from tests.support.ge_graphs import Desc, Node, desc, nodes_of
from tests.support.ge_python import DataType

Format = enum.IntEnum("Format", {f"FORMAT_{name}": value for name, value in FORMATS.items()})


class TensorDesc:
    def __init__(self, shape, _layout, data_type):
        self.shape, self.data_type, self.origin_format = list(shape), DataType(data_type), Format.FORMAT_ND

    def set_origin_shape(self, _shape):
        return self

    def set_origin_format(self, layout):
        self.origin_format = Format(layout)
        return self


class Tensor:
    def __init__(self, data, _path, data_type, layout, shape):
        self.data_type, self.format, self.shape = DataType(data_type), layout, shape
        self.bytes = data if isinstance(data, bytes) else np.array(data, self._dtype).tobytes()

    @property
    def _dtype(self):
        return numpy_dtype(DTYPE_BY_VALUE[self.data_type].name)

    @property
    def data(self):
        return np.frombuffer(self.bytes, self._dtype).round(6).reshape(self.shape).tolist()

    def set_data_type(self, data_type):
        self.data_type = data_type
        return self


def _stored(value):
    if isinstance(value, Tensor):
        return Desc(value.data_type, value.format, tuple(value.shape)), tuple(value.bytes)
    return tuple(value) if isinstance(value, list) else value


class _Node:
    def __init__(self, node, last):
        self.node, self._last, self.name, self.type = node, last, node.name, node.type

    def get_inputs_size(self):
        return sum(map(bool, self.node.inputs))

    def get_outputs_size(self):
        return len(self.node.outputs)

    def get_in_data_nodes_and_port_indexes(self, index):
        if self.node.inputs[index] is None:
            raise RuntimeError("no such input")
        return _Node(self.node.inputs[index][0], self._last), self.node.inputs[index][1]

    def get_out_data_nodes_and_port_indexes(self, index):
        return [(_Node(node, self._last), 0) for node in nodes_of(self._last) if (self.node, index) in node.inputs]

    def get_in_control_nodes(self):
        return self.node.after

    def get_out_control_nodes(self):
        return [node for node in nodes_of(self._last) if self.node in node.after]

    def get_input_desc(self, index):
        producer, output = self.get_in_data_nodes_and_port_indexes(index)
        return producer.get_output_desc(output)

    def get_output_desc(self, index):
        dtype, layout, shape = self.node.outputs[index]
        return TensorDesc(shape, layout, dtype).set_origin_format(layout)

    def update_input_desc(self, index, given):
        assert self.node.inputs[index]
        assert isinstance(given, TensorDesc)

    def update_output_desc(self, index, given):
        self.node.outputs[index] = Desc(given.data_type, given.origin_format, tuple(given.shape))

    def has_attr(self, name):
        return name in self.node.attrs

    def get_attr(self, name):
        value = self.node.attrs[name]
        if name == "value":
            return Tensor(bytes(value[1]), None, *value[0][:2], list(value[0][2]))
        return list(value) if isinstance(value, tuple) else value

    def set_attr(self, name, value):
        self.node.attrs[name] = _stored(value)


def _holder(node, index=0):
    return types.SimpleNamespace(edge=(node, index), name=node.name)


class GraphBuilder:
    def __init__(self, _name):
        self._inputs = []

    def create_input(self, index):
        assert index == len(self._inputs)
        self._inputs.append(Node("Data", [], [desc(())]))
        return _holder(self._inputs[-1])

    def create_scalar_float(self, _value):
        return _holder(Node("Const", [], [desc(())]))

    def build_and_reset(self, outputs):
        last = Node("NetOutput", [each.edge for each in outputs], [])
        named = {node.name: _Node(node, last) for node in nodes_of(last)}
        return types.SimpleNamespace(last=last, inputs=self._inputs, find_node_by_name=named.__getitem__)


def _graph_builder(op):
    def build(*inputs, **attrs):
        assert len(inputs) == len(op.inputs)
        assert attrs.keys() <= {attr.name for attr in op.public_attrs}
        stored = {name: _stored(value) for name, value in attrs.items()}
        node = Node(op.op, [each and each.edge for each in inputs], [desc(())] * len(op.outputs), stored)
        holders = {port.name: _holder(node, port.index) for port in op.outputs}
        return types.SimpleNamespace(**holders) if op.outputs[1:] else _holder(node)

    return build


def _pattern(graph):
    captured = []
    return types.SimpleNamespace(graph=graph, captured=captured, capture_tensor=lambda each: captured.append(each.edge))


def _pairs(wanted, found, pairs):
    if pairs.setdefault(wanted, found)[0] is not found[0] or wanted[0].type == "Data":
        return pairs[wanted][0] is found[0]
    mine, theirs = ([*filter(None, edge[0].inputs)] for edge in (wanted, found))
    is_alike = (wanted[0].type, wanted[1], len(mine)) == (found[0].type, found[1], len(theirs))
    return is_alike and all(_pairs(*pair, pairs) for pair in zip(mine, theirs, strict=True))


def _replace(last, inputs, outputs, graph):
    new = dict(zip([(node, 0) for node in graph.inputs], inputs, strict=True))
    old = dict(zip(outputs, graph.last.inputs, strict=True))
    for nodes, edges in ((nodes_of(last), old), (nodes_of(graph.last), new)):
        for node in nodes:
            node.inputs = [edges.get(edge, edge) for edge in node.inputs]


class PatternFusionPass:
    def run_on(self, last, context):
        for pattern in self.patterns():
            while self._replaces_one(pattern, last, context):
                pass

    def _replaces_one(self, pattern, last, context):
        wanted = pattern.graph.last.inputs
        for nodes in product(nodes_of(last), repeat=len(wanted)):
            pairs = {}
            if all(_pairs(edge, (node, edge[1]), pairs) for edge, node in zip(wanted, nodes, strict=True)):
                captured = [types.SimpleNamespace(node=_Node(pairs[edge][0], last)) for edge in pattern.captured]
                match = types.SimpleNamespace(get_captured_tensor=captured.__getitem__)
                if self.meet_requirements(match, context):
                    inputs = [pairs[node, 0] for node in pattern.graph.inputs]
                    _replace(last, inputs, [pairs[edge] for edge in wanted], self.replacement(match, context))
                    return True
        return False


class DecomposePass:
    def run_on(self, last, context):
        for node in nodes_of(last):
            if node.type in self.op_types and self.meet_requirements(_Node(node, last), context):
                inputs, outputs = dict.fromkeys(filter(None, node.inputs)), range(len(node.outputs))
                _replace(last, inputs, [(node, at) for at in outputs], self.replacement(_Node(node, last), context))


def loaded_passes(texts, ops, monkeypatch):
    """A function that runs the passes of these files on a graph, for a chip."""
    passes = []

    def register(*, name, stage, op_types=()):
        return lambda cls: passes.append(type(name, (cls,), {"op_types": op_types})())

    ge = types.ModuleType("ge")
    plugin = types.SimpleNamespace(**{name: _graph_builder(op) for name, op in ops.items()})
    vars(ge).update(globals(), es=ge, passes=ge, __name__="ge", __spec__=None, create_pattern=_pattern)
    ge.list_plugins, ge.get_plugin = lambda: ["other", "ops"], {"other": object(), "ops": plugin}.get
    ge.register_fusion_pass = ge.register_decompose_pass = register
    ge.PassStage, ge.infer_shape = types.SimpleNamespace(AFTER_INFER_SHAPE=1), lambda graph, node: None
    for name in ("ge", "ge.es", "ge.passes", "ge.graph"):
        monkeypatch.setitem(sys.modules, name, ge)
    for text in texts:
        exec(text, {})

    def run(last, chip):
        def option(key):
            if key != "ge.socVersion" or not chip:
                raise RuntimeError("no such option")
            return chip

        for each in passes:
            each.run_on(last, types.SimpleNamespace(get_option_value=option))
        return last

    return run
