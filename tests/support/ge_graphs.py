"""Graphs of GE's nodes as plain data, written as Python expressions, for the tests of passes.

An attr holds what GE would: a dtype is its number, and a tensor is its description and its bytes.
"""

from dataclasses import dataclass, field
from itertools import count
from typing import NamedTuple

import numpy as np

from opgen.cann.dtypes import DTYPE_BY_VALUE, DTYPES
from opgen.cann.floats import to_float32
from opgen.cann.formats import FORMATS
from opgen.runtime.arrays import numpy_dtype

_NUMBERS = count()


class Desc(NamedTuple):
    dtype: int
    format: int
    shape: tuple


def desc(shape, dtype="float32", layout="ND"):
    return Desc(DTYPES[dtype].value, FORMATS[layout], tuple(shape))


@dataclass(eq=False)
class Node:
    type: str
    inputs: list
    """Pairs of a node and its output, or None."""
    outputs: list
    attrs: dict = field(default_factory=dict)
    after: list = field(default_factory=list)
    name: str = field(default_factory=lambda: f"node{next(_NUMBERS)}")


def nodes_of(last):
    """Each after those that it depends on."""
    found = {}
    for node in (*(edge[0] for edge in last.inputs if edge), *last.after):
        found |= dict.fromkeys(nodes_of(node))
    return [*found, last]


def attr_types(ops):
    """By op type and name."""
    types = {name: {attr.name: attr.type for attr in op.attrs} for name, op in ops.items()}
    return types | {"Data": {"index": "int"}, "Const": {"value": "tensor"}}


def graph_of(text, ops, inputs):
    """The last node of a graph. `c(numbers, dtype)` is a constant, and `after(a, b)` adds a control edge to `a`.

    An operator's outputs are described as its first input is, or as the list `out` says.
    """

    def constant(numbers, dtype="float32"):
        array = np.asarray(numbers).astype(numpy_dtype(dtype))
        own = desc(array.shape, dtype)
        return Node("Const", [], [own], {"value": (own, tuple(array.tobytes()))}), 0

    def after(tensor, before):
        tensor[0].after.append(before[0])
        return tensor

    def builder(op):
        def build(*given, out=None, **attrs):
            outputs = out or [given[0][0].outputs[given[0][1]]] * len(op.outputs)
            types = attr_types(ops)[op.op]
            attrs = {name: DTYPES[value].value if types[name] == "dtype" else value for name, value in attrs.items()}
            node = Node(op.op, [*given, *[None] * (len(op.inputs) - len(given))], outputs, attrs)
            return [(node, index) for index in range(len(outputs))] if outputs[1:] else (node, 0)

        return build

    data = {
        name: (Node("Data", [], [own], {"index": at}, name=name), 0) for at, (name, own) in enumerate(inputs.items())
    }
    names = {"c": constant, "after": after, "desc": desc, **data, **{name: builder(op) for name, op in ops.items()}}
    return Node("NetOutput", list(eval(f"[{text}]", names)), [])


def spelt(last, ops):
    """The graph's outputs as nested tuples, with every attr, dtype and format, so that two graphs can be compared."""

    def tensor(edge):
        if edge is None or edge[0].type == "Data":
            return edge and edge[0].name
        node, index = edge
        own = DTYPE_BY_VALUE[node.outputs[index][0]].name, node.outputs[index][1]
        if node.type == "Const":
            (dtype, _, shape), data = node.attrs["value"]
            return own, np.frombuffer(bytes(data), numpy_dtype(DTYPE_BY_VALUE[dtype].name)).reshape(shape).tolist()
        attrs = {attr.name: node.attrs.get(attr.name, attr.when_absent) for attr in ops[node.type].attrs}
        attrs = {name: to_float32(value) if isinstance(value, float) else value for name, value in attrs.items()}
        return node.type, index, own, [*map(tensor, node.inputs)], attrs

    return [*map(tensor, last.inputs)]


def as_words(ops, graphs):
    """What tests/codegen/passes/ge/driver.inc reads. A graph comes with the name of its SoC."""
    types = attr_types(ops)

    def counted(items):
        return [len(items), *items]

    def of_desc(own):
        return [own[0], own[1], *counted(own[2])]

    def of_attr(attr_type, value):
        if attr_type == "tensor":
            return [*of_desc(value[0]), *counted(value[1])]
        return counted(value) if attr_type == "list_int" else [int(value) if attr_type == "bool" else value]

    words = [len(types)]
    for name, attrs in types.items():
        ports = (len(ops[name].inputs), len(ops[name].outputs)) if name in ops else (0, 1)
        words += [name, *ports, len(attrs), *(word for pair in attrs.items() for word in pair)]
    for soc, last in graphs:
        nodes = nodes_of(last)[:-1]
        words += [soc or "-", len(nodes)]
        for node in nodes:
            edges = [
                word for at, edge in enumerate(node.inputs) if edge for word in (at, nodes.index(edge[0]), edge[1])
            ]
            words += [node.name, node.type, *counted(edges), *counted([*map(nodes.index, node.after)])]
            words += [len(node.outputs), *(word for own in node.outputs for word in of_desc(own)), len(node.attrs)]
            for name, value in node.attrs.items():
                words += [name, types[node.type][name], *of_attr(types[node.type][name], value)]
        words += [len(last.inputs), *(word for node, index in last.inputs for word in (nodes.index(node), index))]
    return " ".join(map(str, words))


def from_line(line):
    """The last node of a graph that the driver printed."""
    nodes = {
        name: Node(op_type, inputs, outputs, attrs, name=name) for name, op_type, inputs, outputs, attrs in eval(line)
    }
    for node in nodes.values():
        node.inputs = [edge and (nodes[edge[0]], edge[1]) for edge in node.inputs]
    return next(node for node in nodes.values() if node.type == "NetOutput")
