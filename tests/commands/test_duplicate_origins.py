import pytest

from tests.support.projects import SPEC

ONNX = "onnx: {op: Relu, opsets: [6, 13]}"


def two_specs(tree, first, second):
    tree.write("specs/scale.yaml", f"{SPEC}frameworks:\n  {first}\n")
    tree.write("specs/twin.yaml", f"{SPEC.replace('Scale', 'Twin')}frameworks:\n  {second}\n")


@pytest.mark.parametrize(
    ("first", "second", "named"),
    [
        ("tensorflow: Relu", "tensorflow: [Relu6, Relu]", "TensorFlow's `Relu`"),
        (ONNX, "onnx: {op: Relu, opsets: [11, 14]}", "ONNX's `ai.onnx::11::Relu`"),
    ],
)
def test_two_specs_for_one_operator_get_one_warning(tree, first, second, named):
    two_specs(tree, first, second)
    (finding,) = tree.findings("lint")
    assert (finding["rule"], finding["path"], finding["line"]) == ("duplicate-origin", "specs/twin.yaml", 13)
    assert named in finding["message"]
    assert "warning[duplicate-origin]" in tree.succeeds("generate").out
    assert tree.run("generate", "--check", "--strict").status == 1


@pytest.mark.parametrize(
    "second",
    [
        "onnx: {op: Relu, opsets: [14, 22]}",
        "onnx: {op: Relu, domain: ours, opsets: [6, 13]}",
        "tensorflow: Relu",
        f"{ONNX}\ngenerate: {{except: [onnx_plugin]}}",
        f"{ONNX}  # opgen: ignore[duplicate-origin]",
    ],
)
def test_plugins_that_do_not_meet_get_no_warning(tree, second):
    two_specs(tree, ONNX, second)
    assert tree.findings("lint") == []


def test_the_settings_can_switch_the_warning_off(tree):
    two_specs(tree, ONNX, ONNX)
    tree.append("opgen.yaml", "lint: {ignore: [duplicate-origin]}\n")
    assert tree.findings("lint") == []
