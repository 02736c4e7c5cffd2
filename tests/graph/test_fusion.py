"""Which nodes are grouped, why others stay out, and the specs that `--fuse` writes."""

import shutil

import numpy as np
import pytest
import yaml

import opgen
from opgen.graph.fusion import LARGEST_GROUP
from tests.support.checkout import ROOT


@pytest.fixture
def project(models):
    models.use(
        "add", "mul", "relu", "sigmoid", "softmax", "mat_mul", "conv", "transpose", "reduce_sum", "where", "less"
    )
    return models


def test_a_chain_and_a_diamond_are_one_group_each(project):
    text = """(float[2, 3] x) => (float[3, 2] y) {
        a = Relu(x) b = Softmax(a) t = Transpose(b) s = Sigmoid(t) r = Relu(t) y = Mul(s, r) }"""
    assert project.column("group", text) == {"a": 1, "b": 1, "t": None, "s": 2, "r": 2, "y": 2}
    assert "`b` is not fused onwards: `t` is neither element-wise nor row-wise" in project.run(text).out


@pytest.mark.parametrize(
    ("outputs", "more", "reason"),
    [
        ("float[2] y, float[2] a", "", "`a` is an output of the model"),
        ("float[2] y, float[2] z", "z = Sigmoid(a)", "both `y` and `z` need its result"),
        ("float[2] y, float[2] z", "z = Sin(a)", "`z` has no spec"),
    ],
)
def test_a_result_that_something_else_needs_ends_a_group(project, outputs, more, reason):
    nodes = project.nodes(f"(float[2] x) => ({outputs}) {{ a = Relu(x) y = Mul(a, a) {more} }}")
    assert {node["group"] for node in nodes.values()} == {None}
    assert nodes["a"]["reason"].endswith(f"not fused onwards, as {reason}")


def test_a_subgraph_that_reads_a_result_needs_it(project):
    branch = "g () => (float[2] t) { t = Neg(a) }"
    text = f"""(float[2] x, bool c) => (float[2] y, float[2] z) {{
        a = Relu(x) y = Mul(a, a) z = If<then_branch = {branch}, else_branch = {branch}>(c) }}"""
    assert project.column("group", text)["a"] is None


def test_axes_that_are_no_constant_keep_a_reduction_out(project):
    nodes = project.nodes("(float[2, 3] x, int64[1] axes) => (float[?, ?] y) { a = Relu(x) y = ReduceSum(a, axes) }")
    assert nodes["a"]["reason"].endswith("`y` needs the data of `axes`, which is no small constant")


MATMUL = "(float[{}] x, float[4, 5] w, float[{}] other) => (float[?] y) {{ m = MatMul(x, w) {} }}"
CONV = "(float[{}] x, float[{}] w) => (float[?] y) {{ m = Conv(x, w) y = Relu(m) }}"


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (MATMUL.format("3, 4", "5", "a = Add(m, other) y = Relu(a)"), None),
        (MATMUL.format("2, 3, 4", "2, 1, 5", "y = Add(m, other)"), None),
        (MATMUL.format("2, 3, 4", "5", "y = Add(m, other)"), "its tail broadcasts `other` along a batch axis"),
        (MATMUL.format("1, 4", "3, 5", "y = Add(m, other)"), "its tail may broadcast its result"),
        (MATMUL.format("3, 4", "5", "a = Relu(m) y = Softmax(a)"), "its tail is not purely element-wise"),
        (
            MATMUL.format("3, 4", "5", "n = MatMul(x, w) y = Mul(m, n)"),
            "`n` has the same tail, which can join only one",
        ),
        (CONV.format("1, 2, 5, 5", "3, 2, 3, 3"), None),
        (CONV.format("N, 2, 5, 5", "3, 2, 3, 3"), "a convolution needs static 4-D shapes"),
        (CONV.format("1, 2, 5", "3, 2, 3"), "a convolution needs static 4-D shapes"),
    ],
)
def test_a_convolution_or_matmul_takes_its_tail_under_autofuses_conditions(project, text, reason):
    nodes = project.nodes(text)
    assert (nodes["m"]["group"] == nodes["y"]["group"] == 1) == (reason is None)
    assert nodes["m"]["reason"].partition("not fused onwards, as ")[2] == (reason or "")


def test_a_matmul_takes_no_head(project):
    groups = project.column("group", "(float[2, 2] x) => (float[2, 2] y) { a = Relu(x) y = MatMul(a, x) }")
    assert groups == {"a": None, "y": None}


def test_a_second_output_must_be_unused(tree):
    shutil.copytree(ROOT / "examples", tree / "examples")
    shutil.copytree(ROOT / "specs", tree / "specs", dirs_exist_ok=True)
    model = "examples/graphs/conv.onnxtxt"
    assert [node["group"] for node in tree.findings("graph", model)] == [1, 1, 2, 2, 2]
    tree.replace(model, "=> (", "=> (int8[1, 2, 6, 6] unused, ")
    assert [node["group"] for node in tree.findings("graph", model)] == [None, None, 1, 1, 1]


def test_groups_that_are_alike_get_one_spec_which_computes_them(project):
    text = """(float[2, 3] x, float[5] w, float16[5] h) => (float[2, 3] y, float[5] z, float[5] v, float16[5] u)
        <float half = {0.5}, float third = {0.3}> {
        a = Mul(x, half) y = Relu(a) b = Mul(w, half) z = Relu(b) c = Mul(w, third) v = Relu(c)
        d = Mul(h, h) u = Relu(d) }"""
    assert "MulRelu could replace group 1, 2" in project.run(text, "--fuse", "specs/fused").out

    assert sorted(project.tree.contents("specs/fused")) == ["mul_relu.yaml", "mul_relu_v2.yaml", "mul_relu_v3.yaml"]
    project.tree.succeeds("lint", "--strict")
    project.tree.succeeds("test", "specs/fused")
    spec = yaml.safe_load(project.tree.read("specs/fused/mul_relu_v2.yaml"))
    assert spec["outputs"]["y"]["value"] == "Relu(Mul(x, 0.3))"
    assert spec["cases"]["from_model"] == {"inputs": {"x": [5]}, "expect": {"y": [5]}}
    result = opgen.load(project.tree / "specs/fused/mul_relu.yaml").run({"x": np.float32([-2, 4])})
    assert result["y"].tolist() == [0, 2]


def test_a_number_is_written_out_only_where_its_dtype_follows(project):
    text = """(float[3] x) => (float[3] y) <float zero = {0}, float one = {1}> {
        c = Less(x, zero) y = Where(c, one, zero) }"""
    project.run(text, "--fuse", "fused", "--soc", "ascend950")
    spec = yaml.safe_load(project.tree.read("fused/less_where.yaml"))
    assert (spec["outputs"]["y"]["value"], spec["socs"]) == ("Where(Less(x, 0.0), weight, weight2)", ["ascend950"])


def test_a_long_chain_is_cut_into_specs_that_load(project):
    chain = " ".join(f"t{number + 1} = Add(t{number}, t0)" for number in range(2 * LARGEST_GROUP + 3))
    text = f"(float[2] t0) => (float[2] t{2 * LARGEST_GROUP + 3}) {{ {chain} }}"
    assert set(project.column("group", text, "--fuse", "specs/fused").values()) == {1, 2, 3}
    project.tree.succeeds("lint", "--strict")


def test_fusing_again_changes_nothing_and_never_replaces_an_edit(project):
    text, path = "(float[2] x) => (float[2] y) { a = Sigmoid(x) y = Mul(a, x) }", "specs/fused/sigmoid_mul.yaml"
    assert project.run(text, "--fuse", "specs/fused").status == project.run(text, "--fuse", "specs/fused").status == 0
    project.tree.append(path, "# Tuned.\n")

    assert [rule for rule, _ in project.findings(text, "--fuse", "specs/fused")] == ["group-not-written"]
    assert list(project.tree.contents("specs/fused")) == ["sigmoid_mul.yaml"]
    assert project.tree.read(path).endswith("# Tuned.\n")


def test_a_shape_that_is_folded_needs_no_result(project):
    text = "(float[{}] x) => (float[?] y, int64[1] s) {{ a = Relu(x) s = Shape(a) y = Sigmoid(a) }}"
    assert project.column("group", text.format(2), "--save", "saved.onnx", "--strict") == {"a": 1, "s": None, "y": 1}
    assert project.column("reason", text.format("N"))["a"].endswith("as `s` runs on the host")


def test_a_fused_spec_that_gets_no_kernel_is_named(project):
    result = project.run("(double[2] x) => (double[2] y) { a = Sigmoid(x) y = Mul(a, x) }", "--fuse", "fused")
    assert "Wrote fused/sigmoid_mul.yaml, whose kernel is a starter: " in result.err


@pytest.mark.parametrize(("rows", "checks"), [(2, ["x2.shape == x.shape"]), ("N", [])])
def test_a_fused_spec_checks_only_dims_that_its_pass_can_see(project, rows, checks):
    tensor = f"float[{rows}, 3]"
    text = f"({tensor} x, {tensor} w, float[3] b) => ({tensor} y) {{ a = Mul(x, w) y = Add(a, b) }}"
    project.run(text, "--fuse", "fused")
    assert yaml.safe_load(project.tree.read("fused/mul_add.yaml"))["checks"] == [*checks, "x3.shape == x.shape[-1:]"]


def test_a_node_without_inputs_joins_its_reader(project):
    outputs = "outputs:\n  y: {dtype: float32, shape: (), value: exp(1.0)}\n"
    frameworks = "frameworks:\n  onnx: {op: Euler, domain: custom, opsets: [1, 1]}\n"
    project.spec("euler", f"op: Euler\ninputs: {{}}\n{outputs}socs: [ascend910b, ascend950]\n{frameworks}")
    text = "(float[2] x) => (float[2] y) { e = custom.Euler() y = Mul(x, e) }"
    assert project.column("group", text) == {"e": 1, "y": 1}
    result = project.run(text, "--fuse", "specs/fused")
    assert result.status == 0, result.out + result.err
    (path,) = (project.tree / "specs/fused").glob("*.yaml")
    assert opgen.load(path).run({"x": np.float32([1, 2])})["y"] == pytest.approx([np.e, 2 * np.e])
