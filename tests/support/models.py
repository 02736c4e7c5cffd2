"""ONNX models for tests: written in ONNX's text form, or drawn at random."""

import json
import random

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

from tests.support.checkout import ROOT

ONNX_SPECS = ROOT / "examples/onnx_ops/specs"
HEADER = '<ir_version: 10, opset_import: ["": 21, "custom": 1]>\n'


class Models:
    """A project to put specs and one model in."""

    def __init__(self, tree):
        self.tree = tree

    def use(self, *names):
        for name in names:
            self.tree.write(f"specs/{name}.yaml", (ONNX_SPECS / f"{name}.yaml").read_bytes())

    def spec(self, name, text):
        self.tree.write(f"specs/{name}.yaml", text)

    def run(self, text, *arguments):
        self.tree.write("model.onnxtxt", text if text.startswith("<") else f"{HEADER}model {text}")
        return self.tree.run("graph", "model.onnxtxt", *arguments)

    def nodes(self, text, *arguments):
        result = self.run(text, *arguments, "--format", "json")
        assert result.status == 0, result.err
        return {node["name"]: node for node in json.loads(result.out)}

    def column(self, key, text, *arguments):
        return {name: node[key] for name, node in self.nodes(text, *arguments).items()}

    def shapes(self, text, *arguments):
        return {
            each["name"]: each["shape"] for node in self.nodes(text, *arguments).values() for each in node["outputs"]
        }

    def findings(self, text, *arguments):
        results = json.loads(self.run(text, *arguments, "--format", "sarif").out)["runs"][0]["results"]
        return [(each["ruleId"], each["message"]["text"]) for each in results]


class _Drawing:
    """Keeps each float tensor's shape, for a batch of 2. The first dim is the batch, and stays so."""

    def __init__(self, seed):
        self.rng, self.data = random.Random(seed), np.random.default_rng(seed)
        self.nodes, self.constants = [], []
        self.shapes = {"x": (2, *(self.rng.randint(2, 6) for _ in range(self.rng.randint(1, 3))))}

    def constant(self, value, dtype=np.float32):
        name, array = f"c{len(self.constants) + len(self.nodes)}", np.asarray(value, dtype)
        if self.rng.random() < 0.3:
            return self.add("Constant", value=numpy_helper.from_array(array))
        self.constants.append(numpy_helper.from_array(array, name))
        return name

    def ints(self, value):
        return self.constant(value, np.int64)

    def weight(self, *shape):
        name = self.constant(self.data.uniform(-1, 1, shape))
        if self.rng.random() < 0.25:
            return self.add(self.rng.choice(["Mul", "Add", "Max"]), name, self.constant(0.5))
        return name

    def add(self, op, *inputs, **attrs):
        self.nodes.append(helper.make_node(op, inputs, [f"t{len(self.nodes)}"], **attrs))
        return self.nodes[-1].output[0]

    def unary(self, x, shape):
        op = self.rng.choice(["Relu", "Sigmoid", "Tanh", "Neg", "Erf", "Softplus", "Gelu", "Abs", "Sin", "Identity"])
        return self.add(op, x), shape

    def with_attr(self, x, shape):
        return self.add(self.rng.choice(["LeakyRelu", "Elu", "HardSigmoid"]), x, alpha=self.rng.random()), shape

    def binary(self, x, shape):
        alike = [name for name, other in self.shapes.items() if other == shape]
        tail = [dim if self.rng.random() < 0.7 else 1 for dim in shape[self.rng.randint(1, len(shape)) :]]
        operands = [x, self.rng.choice(alike) if self.rng.random() < 0.5 else self.weight(*tail)]
        self.rng.shuffle(operands)
        return self.add(self.rng.choice(["Add", "Sub", "Mul", "Add", "Mul", "Min"]), *operands), shape

    def select(self, x, shape):
        low = self.add("Clip", x, self.constant(-0.5), self.constant(0.25))
        return self.add("Where", self.add("Less", x, self.constant(0.25)), low, x), shape

    def norm(self, x, shape):
        mean = self.add("ReduceMean", self.add("Pow", x, self.constant(2)), self.ints([-1]))
        return self.add("Div", x, self.add("Sqrt", self.add("Add", mean, self.constant(0.01)))), shape

    def rows(self, x, shape):
        op = self.rng.choice(["Softmax", "LogSoftmax", "LayerNormalization"])
        if op == "LayerNormalization":
            return self.add(op, x, self.weight(shape[-1]), epsilon=0.01), shape
        return self.add(op, x, axis=self.rng.randrange(1, len(shape))), shape

    def reduce(self, x, shape):
        axis = self.rng.randrange(1, len(shape))
        op = self.rng.choice(["ReduceSum", "ReduceMean", "ReduceMax"])
        return self.add(op, x, self.ints([axis])), (*shape[:axis], 1, *shape[axis + 1 :])

    def product(self, x, shape):
        width = self.rng.randint(2, 6)
        if len(shape) == 2:
            return self.add("Gemm", x, self.weight(width, shape[1]), self.weight(width), transB=1), (2, width)
        if len(shape) == 4 and self.rng.random() < 0.7:
            return self.add("Conv", x, self.weight(width, shape[1], 3, 3), pads=[1] * 4), (2, width, *shape[2:])
        return self.add("MatMul", x, self.weight(shape[-1], width)), (*shape[:-1], width)

    def transpose(self, x, shape):
        order = [0, *self.rng.sample(range(1, len(shape)), len(shape) - 1)]
        return self.add("Transpose", x, perm=order), tuple(shape[axis] for axis in order)

    def join(self, x, shape):
        both = self.add("Concat", x, self.add("Neg", x), axis=-1)
        if self.rng.random() < 0.5:
            return self.add("Gather", both, self.ints([1, 0, -1]), axis=-1), (*shape[:-1], 3)
        return self.add("Slice", both, self.ints([1]), self.ints([99]), self.ints([-1])), (
            *shape[:-1],
            2 * shape[-1] - 1,
        )

    def reshape(self, x, shape):
        """By a shape that the model computes, as exporters write it."""
        batch = self.add("Unsqueeze", self.add("Gather", self.add("Shape", x), self.ints(0)), self.ints([0]))
        wanted = self.add("Concat", batch, self.ints([-1]), self.ints([shape[1]]), axis=0)
        return self.add("Reshape", x, wanted), (2, int(np.prod(shape[2:])), shape[1])

    def step(self):
        kinds = [self.unary, self.binary] * 3 + [self.with_attr, self.select, self.norm, self.rows, self.reduce]
        kinds += [self.product, self.product, self.transpose, self.join, self.reshape]
        source = self.rng.choice(list(self.shapes)[-2:] if self.rng.random() < 0.3 else list(self.shapes)[-1:])
        name, shape = self.rng.choice(kinds)(source, self.shapes[source])
        self.shapes[name] = shape


def random_model(seed):
    """With the data for its one input, `x`. An odd seed names the first dim."""
    drawing = _Drawing(seed)
    for _ in range(drawing.rng.randint(4, 12)):
        drawing.step()

    def described(name):
        return helper.make_tensor_value_info(
            name, TensorProto.FLOAT, ["N" if seed % 2 else 2, *drawing.shapes[name][1:]]
        )

    read = {name for node in drawing.nodes for name in node.input}
    outputs = [name for name in list(drawing.shapes)[1:] if name not in read or drawing.rng.random() < 0.1]
    graph = helper.make_graph(
        drawing.nodes, "random", [described("x")], list(map(described, outputs)), drawing.constants
    )
    model = helper.make_model(graph, ir_version=10, opset_imports=[helper.make_opsetid("", 21)])
    onnx.checker.check_model(model, full_check=True)
    return model, drawing.data.standard_normal(drawing.shapes["x"], np.float32)
