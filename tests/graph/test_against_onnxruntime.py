"""onnxruntime judges what `--run` computes and what `--save` writes, and ONNX's inference judges the shapes."""

import json
import os
import shutil
import warnings

import numpy as np
import onnx
import pytest

from tests.support.models import ONNX_SPECS, random_model

onnxruntime = pytest.importorskip("onnxruntime")

MODELS = int(os.environ.get("OPGEN_MODELS", "12"))


def results_of(model, x):
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    options.log_severity_level, options.intra_op_num_threads = 3, 1
    runner = onnxruntime.InferenceSession(model.SerializeToString(), options, ["CPUExecutionProvider"])
    return dict(zip((each.name for each in runner.get_outputs()), runner.run(None, {"x": x}), strict=True))


def assert_close(found, expected):
    assert found.keys() == expected.keys()
    for name, array in expected.items():
        np.testing.assert_allclose(found[name], array, rtol=1e-4, atol=1e-4, strict=True, err_msg=name)


def run_by_opgen(tree, file, names, *options):
    result = tree.succeeds("graph", file, "-i", "x=x.npy", "--out", "out", *options)
    return {name: np.load(tree / f"out/{name}.npy") for name in names}, result.err


def check_shapes(nodes, model, x):
    """With the names' sizes put in, each is the one that running gives. None says less than ONNX's inference."""
    ours = {output["name"]: output for node in nodes for output in node["outputs"]}
    exposed = onnx.ModelProto()
    exposed.CopyFrom(model)
    exposed.graph.ClearField("output")
    exposed.graph.output.extend(onnx.ValueInfoProto(name=name) for name in ours)
    dims = model.graph.input[0].type.tensor_type.shape.dim
    sizes = {dim.dim_param: size for dim, size in zip(dims, x.shape, strict=True) if dim.dim_param}
    for name, array in results_of(exposed, x).items():
        assert tuple(eval(str(dim), {}, sizes) for dim in ours[name]["shape"]) == array.shape, name
        assert ours[name]["dtype"] == array.dtype.name
    inferred = onnx.shape_inference.infer_shapes(model, strict_mode=True, data_prop=True)
    for tensor in inferred.graph.value_info:
        for theirs, dim in zip(tensor.type.tensor_type.shape.dim, ours[tensor.name]["shape"], strict=False):
            if theirs.HasField("dim_value") or theirs.dim_param in sizes:
                assert dim == (theirs.dim_param or theirs.dim_value), tensor.name


def judge(tree, model, x):
    """Returns the nodes. The model runs as it is, and as saved, where the fused specs stand for its groups."""
    shutil.copytree(ONNX_SPECS, tree / "specs", dirs_exist_ok=True)
    onnx.save(model, tree / "model.onnx")
    np.save(tree / "x.npy", x)
    expected = results_of(model, x)
    assert_close(run_by_opgen(tree, "model.onnx", expected)[0], expected)

    written = tree.succeeds("graph", "model.onnx", "--fuse", "specs/fused", "--save", "saved.onnx", "--format=json")
    nodes, saved = json.loads(written.out), onnx.load(tree / "saved.onnx")
    check_shapes(nodes, model, x)
    onnx.checker.check_model(saved, full_check=True)
    assert_close(results_of(saved, x), expected)
    kept = sum(node["place"] != "folded" and not node["group"] for node in nodes)
    assert len(saved.graph.node) == kept + len({node["group"] for node in nodes} - {None})
    assert_close(run_by_opgen(tree, "saved.onnx", expected, "--strict")[0], expected)
    if saved.functions:
        tree.succeeds("lint", "--strict", "specs/fused")
    return nodes


@pytest.mark.parametrize("seed", range(MODELS))
def test_a_random_model(models, seed):
    judge(models.tree, *random_model(seed))


def test_a_saved_model_also_runs_where_an_assumption_on_its_dims_fails(models):
    models.use("add")
    text = """(float[N, M] x) => (float[?, ?] y) {
        a = Abs(x) b = Sin(a) t = Transpose(b) c = Add(b, t) d = Sin(c) e = Cos(d) y = Abs(e) }"""
    assert "assuming" in models.run(text, "--save", "saved.onnx").out
    saved, x = onnx.load(models.tree / "saved.onnx"), np.ones((1, 5), np.float32)
    assert results_of(saved, x)["y"].shape == (5, 5)
    assert [dim.dim_param for dim in saved.graph.value_info[0].type.tensor_type.shape.dim] == ["N", "M"]


def exported(tree, module, x, **options):
    import torch

    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        torch.onnx.export(
            module.eval(), (x,), tree / "torch.onnx", input_names=["x"], output_names=["y"], dynamo=False, **options
        )
    return onnx.load(tree / "torch.onnx"), x.numpy()


def transformer_block(torch, width=32, heads=4):
    nn = torch.nn

    class Block(nn.Module):
        def __init__(self):
            super().__init__()
            self.first, self.second = (nn.Parameter(torch.rand(width) + 0.5) for _ in range(2))
            self.qkv, self.out = nn.Linear(width, 3 * width), nn.Linear(width, width)
            self.gate, self.up = (nn.Linear(width, 2 * width, bias=False) for _ in range(2))
            self.down = nn.Linear(2 * width, width, bias=False)

        def norm(self, x, weight):
            return x * torch.rsqrt(x.pow(2).mean(-1, keepdim=True) + 1e-6) * weight

        def forward(self, x):
            batch, length, size = x.shape
            parts = self.qkv(self.norm(x, self.first)).split(width, -1)
            q, k, v = (part.view(batch, length, heads, -1).transpose(1, 2) for part in parts)
            attended = torch.softmax(q @ k.transpose(-1, -2) / (size // heads) ** 0.5, -1) @ v
            x = x + self.out(attended.transpose(1, 2).reshape(batch, length, size))
            normed = self.norm(x, self.second)
            return x + self.down(nn.functional.silu(self.gate(normed)) * self.up(normed))

    return Block()


@pytest.mark.parametrize(("opset", "axes"), [(17, None), (20, {"x": {0: "batch", 1: "length"}})])
def test_a_transformer_block_gets_a_spec_for_its_norm_and_one_for_its_gate(models, opset, axes):
    torch, tree = pytest.importorskip("torch"), models.tree
    torch.manual_seed(0)
    model, x = exported(tree, transformer_block(torch), torch.randn(2, 6, 32), opset_version=opset, dynamic_axes=axes)

    nodes = judge(tree, model, x)

    groups = [[node["op"] for node in nodes if node["group"] == number] for number in range(1, 9)]
    assert groups.count(["Pow", "ReduceMean", "Add", "Sqrt", "Div", "Mul", "Mul"]) == 2
    assert groups.count(["Sigmoid", "Mul", "Mul"]) == 1
    if shutil.which("g++") and not axes:
        # Each kernel takes seconds to compile. ONNX runs the functions of the other groups.
        for path in tree.contents("specs/fused").keys() - {
            "pow_reduce_mean_add_sqrt_div_mul_mul.yaml",
            "sigmoid_mul_mul.yaml",
        }:
            (tree / "specs/fused" / path).unlink()
        if "OPGEN_MODELS" in os.environ:
            assert "skipped" not in tree.succeeds("test", "--native", "specs/fused").out
        outputs, notes = run_by_opgen(tree, "saved.onnx", ["y"], "--native")
        assert "Ran 3 nodes by their kernel on ascend910b" in notes
        assert_close(outputs, results_of(model, x))


def test_a_cnn_gets_its_convolution_fused_with_a_starter_for_the_kernel(models):
    torch, tree = pytest.importorskip("torch"), models.tree
    torch.manual_seed(0)
    nn = torch.nn
    first = [nn.Conv2d(3, 8, 3, padding=1), nn.BatchNorm2d(8), nn.ReLU(), nn.MaxPool2d(2)]
    second = [nn.Conv2d(8, 16, 3), nn.SiLU(), nn.AdaptiveAvgPool2d(1), nn.Flatten(), nn.Linear(16, 10), nn.Softmax(-1)]

    nodes = judge(tree, *exported(tree, nn.Sequential(*first, *second), torch.randn(2, 3, 16, 16)))

    assert [node["op"] for node in nodes if node["group"] == 1] == ["Conv", "Relu"]
    tree.succeeds("test", "specs/fused/conv_relu.yaml")
    tree.succeeds("generate", "specs/fused/conv_relu.yaml")
    files = tree.contents("generated/conv_relu")
    assert b"Started by opgen" not in files["op_host/conv_relu_infershape.cpp"]
    assert any(b"Started by opgen" in text for path, text in files.items() if path.startswith("op_kernel/"))
