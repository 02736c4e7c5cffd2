"""Times `opgen graph` on models of 10,000 and 100,000 nodes, with the specs of examples/onnx_ops.

A model is a stack of layers: a decomposed norm, a gated product, and a reshape by a shape that the model computes.
"""

import sys
import tempfile
from pathlib import Path

import numpy as np
import onnx
from measure import OPGEN, measure
from onnx import TensorProto, helper, numpy_helper

SETTINGS = Path(__file__).parent.parent / "examples/onnx_ops/opgen.yaml"
NODES, MOST_SECONDS, MOST_GROWTH = 10_000, 5, 12
NODES_IN_A_LAYER, WIDTHS, RUNS = 20, 16, 3


def layer(number: int, width: int, next_width: int) -> tuple[list[onnx.NodeProto], list[TensorProto]]:
    def own(name: str) -> str:
        return {"x": f"x{number}", "y": f"x{number + 1}"}.get(name, f"{name}_{number}")

    def node(op: str, inputs: str, output: str, **attrs: object) -> onnx.NodeProto:
        return helper.make_node(op, list(map(own, inputs.split())), [own(output)], f"/{number}/{output}", **attrs)

    floats = {"epsilon": np.float32(1e-6), "weight": np.ones(width), "down": np.ones((4, next_width))}
    floats |= {"gate": np.ones((width, 4)), "up": np.ones((width, 4))}
    integers = {"last": [-1], "leading": [0, 1], "width": [next_width]}
    constants = [numpy_helper.from_array(np.asarray(data, np.float32), own(name)) for name, data in floats.items()]
    constants += [numpy_helper.from_array(np.asarray(data, np.int64), own(name)) for name, data in integers.items()]
    nodes = [
        node("Constant", "", "two", value=numpy_helper.from_array(np.asarray(2, np.float32))),
        node("Pow", "x two", "squares"),
        node("ReduceMean", "squares last", "mean"),
        node("Add", "mean epsilon", "shifted"),
        node("Sqrt", "shifted", "root"),
        node("Div", "x root", "unit"),
        node("Mul", "unit weight", "normed"),
        node("MatMul", "normed gate", "g"),
        node("MatMul", "normed up", "u"),
        node("Sigmoid", "g", "s"),
        node("Mul", "g s", "silu"),
        node("Mul", "silu u", "gated"),
        node("MatMul", "gated down", "projected"),
        node("Relu", "projected", "positive"),
        node("Abs", "positive", "same"),
        node("Shape", "x", "shape"),
        node("Gather", "shape leading", "rows"),
        node("Concat", "rows width", "wanted", axis=0),
        node("Reshape", "same wanted", "reshaped"),
        node("Softmax", "reshaped", "y"),
    ]
    return nodes, constants


def model(count: int, rows: list[int] | list[str]) -> onnx.ModelProto:
    layers = count // NODES_IN_A_LAYER
    widths = [8 + number % WIDTHS for number in range(layers + 1)]
    parts = [layer(number, widths[number], widths[number + 1]) for number in range(layers)]
    first, last = (
        helper.make_tensor_value_info(f"x{at}", TensorProto.FLOAT, [*rows, widths[at]]) for at in (0, layers)
    )
    nodes, constants = ([each for part in parts for each in part[side]] for side in (0, 1))
    graph = helper.make_graph(nodes, "layers", [first], [last], constants)
    return helper.make_model(graph, opset_imports=[helper.make_opsetid("", 21)])


def main() -> None:
    print(
        f"| Dims | {NODES:,} nodes, s (at most {MOST_SECONDS}) | Ten times as many (at most {MOST_GROWTH} times) | MB |"
    )
    print("|---|---|---|---|")
    holds = True
    with tempfile.TemporaryDirectory() as folder:
        for title, rows in (("Numbers", [2, 16]), ("Names", ["batch", "length"])):
            best = []
            for count in (NODES, 10 * NODES):
                onnx.save(model(count, rows), path := Path(folder, "model.onnx"))
                runs = [measure([*OPGEN, "graph", path, "--config", SETTINGS]) for _ in range(RUNS)]
                best.append(min(runs, key=lambda run: run.seconds))
            small, large = best
            growth = large.seconds / small.seconds
            print(f"| {title} | {small.seconds:.1f} | {growth:.1f} times | {large.megabytes:.0f} |", flush=True)
            holds &= small.seconds <= MOST_SECONDS and growth <= MOST_GROWTH
    sys.exit(not holds)


if __name__ == "__main__":
    main()
