"""Files that are no usable model, inputs from the command line, and running."""

import json
import os
import random
import shutil

import numpy as np
import onnx
import pytest

from opgen.graph import model as reading
from tests.support.checkout import ROOT
from tests.support.models import HEADER, random_model

ABS = "(float[N, 2] x) => (float[N, 2] y) { y = Abs(x) }"


@pytest.mark.parametrize(
    ("name", "data", "words"),
    [
        ("a.onnx", b"", "it has no graph"),
        ("a.onnx", b"op: Add\n", "of another format"),
        ("a.pt", b"PK\x03\x04" + bytes(range(200)), "of another format"),
        ("a.onnx", b"version https://git-lfs.github.com/spec/v1\n", "git lfs pull"),
        ("a.onnxtxt", f"{HEADER}model (float[2] x => ".encode(), "line: 2"),
        ("a.onnxtxt", b"\xff\x00\xfe", "no ONNX model"),
    ],
)
def test_a_file_that_is_no_model_is_named(tree, name, data, words):
    tree.write(name, data)
    result = tree.run("graph", name)
    assert (result.status, result.out.startswith(f"{name}:1:1: error[invalid-model]")) == (1, True)
    assert words in result.out


def test_the_text_form_may_come_from_windows(models):
    expected = models.run(ABS).out
    for encoding in ("utf-8-sig", "utf-16"):
        models.tree.write("A.ONNXTXT", f"# 模型\n{HEADER}\nmodel {ABS}\n".replace("\n", "\r\n").encode(encoding))
        assert models.tree.succeeds("graph", "A.ONNXTXT").out == expected


def test_every_fault_of_the_graph_is_named(models):
    text = "(float[2] x) => (float[2] y, float[2] lost) { a = Abs(b) b = Abs(a) y = Abs(x) y = other.Abs(none) }"
    assert sorted(message.splitlines()[0] for _, message in models.findings(text)) == [
        "node `y` (Abs) reads `none`, which is no input, initializer or result",
        "the graph has a cycle, through the nodes `a`, `b`",
        "the graph reads `lost`, which is no input, initializer or result",
        "the model states no opset for the domain `other`",
        "the tensor `y` has 2 sources",
    ]


def test_nodes_may_come_in_any_order(models):
    assert list(models.nodes("(float[2] x) => (float[2] y) { y = Abs(a) a = Neg(x) }")) == ["a", "y"]


def test_too_many_nodes_are_refused(models, monkeypatch):
    monkeypatch.setattr(reading, "MOST_NODES", 0)
    assert "opgen reads at most 0" in models.findings(ABS)[0][1]


def test_subgraphs_and_functions_are_left_to_onnx_with_a_warning(models):
    text = """(float[2] x, bool c) => (float[2] y) {
        z = If<then_branch = g () => (float[2] t) { t = Neg(x) }, else_branch = h () => (float[2] u) { u = Abs(x) }>(c)
        y = custom.Twice(z) }
        <domain: "custom", opset_import: ["": 21]> Twice (a) => (b) { b = Add(a, a) }"""
    result = models.run(text, "-d", "x=[1,2]", "-d", "c=true", "--run", "--save", "saved.onnx")
    assert (result.status, "[-2., -4.]" in result.out) == (0, True)
    assert "the nodes in its subgraphs are not checked" in result.out
    assert "the nodes in its function are not checked" in result.out
    onnx.checker.check_model(models.tree / "saved.onnx", full_check=True)
    assert "calls itself" in models.findings(text.replace("Add(a, a)", "custom.Twice(a)"))[0][1]


def test_a_sequence_goes_through_nodes_without_a_spec(models):
    text = """(float[2] x) => (float[?] y) <int64 first = {0}> {
        s = SequenceConstruct(x, x) y = SequenceAt(s, first) }"""
    assert models.shapes(text)["y"] == [2]
    assert "[3., 4.]" in models.run(text, "-d", "x=[3,4]", "--run").out


@pytest.fixture
def external(tree):
    model = onnx.parser.parse_model(f"{HEADER}model (float[300] x) => (float[300] y) {{ y = Add(x, w) }}")
    model.graph.initializer.append(onnx.numpy_helper.from_array(np.arange(300, dtype=np.float32), "w"))
    (tree / "models").mkdir()
    onnx.save(model, tree / "models/a.onnx", save_as_external_data=True, location="weights.bin")
    return tree


def relocate(tree, location):
    model = onnx.load(tree / "models/a.onnx", load_external_data=False)
    next(each for each in model.graph.initializer[0].external_data if each.key == "location").value = location
    tree.write("models/a.onnx", model.SerializeToString())


def test_external_data_is_read_and_saved_into_the_model(external):
    external.succeeds("graph", "models/a.onnx", "--out", "out", "--save", "b.onnx")
    x, y = (np.load(external / f"out/{name}.npy") for name in ("inputs/x", "y"))
    np.testing.assert_array_equal(y, x + np.arange(300, dtype=np.float32))
    assert onnx.numpy_helper.to_array(onnx.load(external / "b.onnx").graph.initializer[0])[-1] == 299
    for source in ("models/a.onnx", "models/weights.bin"):
        assert "would overwrite" in external.run("graph", "models/a.onnx", "--save", source).err


def test_external_data_must_be_whole_and_in_the_models_folder(external):
    def message():
        return external.run("graph", "models/a.onnx").out

    shutil.copy(external / "models/weights.bin", external / "weights.bin")
    external.write("models/weights.bin", bytes(100))
    assert "`weights.bin` is shorter than the model says" in message()
    (external / "models/weights.bin").unlink()
    assert "`weights.bin` is missing" in message()
    (external / "models/weights.bin").symlink_to(external / "weights.bin")
    assert "outside the model's folder" in message()
    for location in ("../weights.bin", str(external / "weights.bin")):
        relocate(external, location)
        assert "outside the model's folder" in message()


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (["-i", "z=2x2"], "the model has no input `z`"),
        (["--host-input", "z"], "the model has no input `z`"),
        (["-i", "x=2x3"], "given as float32[2, 3], but the model has float32[N, 2]"),
        (["-i", "x=2x2:float16"], "given as float16[2, 2]"),
        (["-i", "x=2x2", "-i", "x=2x2"], "given twice"),
        (["-i", "x=none.npy"], "cannot read none.npy"),
        (["--run"], "--run needs a size for each dim of `x`, float32[N, 2]"),
        (["--soc", "ascend911"], "is not a SoC"),
    ],
)
def test_wrong_options_are_refused(models, options, words):
    result = models.run(ABS, *options)
    assert (result.status, words in result.err) == (2, True), result.err


def test_a_named_dim_has_one_size_in_all_inputs(models):
    text = "(float[N] x, float[N] w) => (float[N] y) { y = Max(w, w) }"
    assert models.shapes(text, "-i", "x=3") == {"y": [3]}
    assert "`N` is given as 3, and in `w` as 4" in models.run(text, "-i", "x=3", "-i", "w=4").err


def test_out_gives_every_name_a_file_in_its_folder_and_spares_the_inputs(models):
    text = '(float[2] x) => (float[2] "../a/y:0", float[2] "a_Y_0") { "../a/y:0" = Neg(x) "a_Y_0" = Abs(x) }'
    assert models.run(text, "--out", "out").status == 0
    assert sorted(models.tree.contents("out")) == ["a_Y_0_.npy", "a_y_0.npy", "inputs/x.npy"]
    assert models.run(text, "--out", "out", "-i", "x=out/inputs/x.npy").status == 0
    assert "would overwrite" in models.run(text, "--out", "out", "-i", "x=out/a_y_0.npy").err


def test_data_for_which_a_node_has_no_result_is_a_finding(models):
    models.use("gather")
    text = "(float[2] x, int64[1] i) => (float[1] y) { y = Gather(x, i) }"
    assert [rule for rule, _ in models.findings(text, "-d", "i=[5]", "--run")] == ["refused-node"]


def test_a_node_that_nothing_can_compute_stops_a_run(models):
    result = models.run("(float[2] x) => (float[2] y) { y = custom.Other(x) }", "--run")
    assert (result.status, "node `y` (Other) cannot run" in result.err) == (2, True)


def test_an_operator_of_your_own_in_onnxs_domain_is_saved_in_another(models):
    models.spec("add_custom", (ROOT / "specs/add_custom.yaml").read_bytes())
    models.run("(float[2] x) => (float[2] y) { y = AddCustom(x, x) }", "--save", "saved.onnx")
    onnx.checker.check_model(models.tree / "saved.onnx")
    assert json.loads(models.tree.succeeds("graph", "saved.onnx", "--format=json").out)[0]["spec"]


@pytest.mark.skipif(not shutil.which("g++"), reason="needs g++")
def test_native_code_is_run_and_judged_by_the_spec(models):
    spec = (ROOT / "examples/graphs/specs/add.yaml").read_text()
    models.spec("add", spec)
    text = "(float[N] x) => (float[N] y) { s = Add(x, x) y = Neg(s) }"
    options = ["--native", "--host-input", "x", "-d", "x=[1,2]"]
    result = models.run(text, *options)
    assert (result.status, "[-2., -4.]" in result.out) == (0, True)
    assert "Ran 1 node by their Host CPU code, 1 in Python." in result.err

    models.tree.succeeds("generate")
    models.tree.succeeds("eject", "host_cpu", "specs/add.yaml")
    models.tree.replace("specs/add.yaml", "x1 + x2", "x1 - x2")
    assert [rule for rule, _ in models.findings(text, *options)] == ["native-result-differs"]


def test_damaged_models_end_without_a_traceback(models):
    models.use("add", "mul", "reshape", "gather", "concat", "reduce_mean", "pow", "div", "sqrt")
    rng, statuses = random.Random(0), set()
    for seed in range(int(os.environ.get("OPGEN_FUZZ_ROUNDS", "40"))):
        data = bytearray(random_model(2 * seed)[0].SerializeToString())
        for _ in range(rng.randint(1, 2)):
            data[rng.randrange(len(data))] = rng.choice([0, 1, 7, 127, rng.randrange(256)])
        models.tree.write("a.onnx", bytes(data))
        statuses.add(models.tree.run("graph", "a.onnx", "--run", "--save", "b.onnx").status)
    assert statuses >= {0, 1}
