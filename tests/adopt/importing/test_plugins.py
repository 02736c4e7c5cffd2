"""A plugin is imported only where the generated one would do the same with every node."""

import pytest
import yaml

from opgen.adopt.importing.result import Fate
from tests.support.hand_written import FILES

TF_PATH, ONNX_PATH = "framework/scale_tf_plugin.cpp", "framework/scale_onnx_plugin.cpp"
TF = """\
#include "register/register.h"
namespace domi {
static Status Parse(const ge::Operator& from, ge::Operator& to)
{
    if (AutoMappingByOpFn(from, to) != SUCCESS) {
        return FAILED;
    }
    float gain = 0.1f;
    (void)to.GetAttr("gain", gain);
    (void)to.SetAttr("factor", gain);
    return SUCCESS;
}
REGISTER_CUSTOM_OP("Scale").FrameworkType(TENSORFLOW).OriginOpType({"Amplify", "AmplifyV2"})
    .ParseParamsByOperatorFn(Parse).ImplyType(ImplyType::TVM);
}
"""
ONNX = """\
#include "onnx_common.h"
namespace domi {
static Status Parse(const Message* from, ge::Operator& to)
{
    const auto* node = dynamic_cast<const ge::onnx::NodeProto*>(from);
    if (node == nullptr) {
        OP_LOGE(GetOpName(to).c_str(), "no node");
        return FAILED;
    }
    float factor = 0.01;
    for (const auto& attr : node->attribute()) {
        if (attr.name() == "alpha" && attr.type() == ge::onnx::AttributeProto::FLOAT) {
            factor = attr.f();
        }
    }
    to.SetAttr("factor", factor);
    return SUCCESS;
}
REGISTER_CUSTOM_OP("Scale").FrameworkType(ONNX)
    .OriginOpType({ge::AscendString("ai.onnx::7::LeakyRelu"), ge::AscendString("ai.onnx::6::LeakyRelu")})
    .ParseParamsFn(Parse).ImplyType(ImplyType::TVM);
}
"""
LEAKY = {"op": "LeakyRelu", "opsets": [6, 7], "attrs": {"factor": "alpha"}}


def outcome(imported, path, text):
    result = imported(FILES | {path: text})
    return next(verdict for verdict in result.verdicts if verdict.path == path), yaml.safe_load(result.text)


def test_plugins_become_frameworks(imported):
    spec = yaml.safe_load(imported(FILES | {TF_PATH: TF, ONNX_PATH: ONNX}).text)

    assert spec["frameworks"] == {
        "tensorflow": {"op": ["Amplify", "AmplifyV2"], "attrs": {"factor": "gain"}},
        "onnx": LEAKY,
    }
    assert {"tf_plugin", "onnx_plugin"} <= set(spec["generate"]["only"])


def test_each_run_of_opsets_and_each_domain_is_an_entry(imported):
    text = ONNX.replace("0.01", "0.1").replace("ai.onnx::7::", "npu::1::").replace("LeakyRelu", "Own")
    _, spec = outcome(imported, ONNX_PATH, text.replace("({ge", '({"npu::3::Own", ge'))

    attrs = {"factor": "alpha", "dst_type": None}
    assert spec["frameworks"]["onnx"] == [
        {"op": "Own", "opsets": [1, 1], "domain": "npu", "attrs": attrs},
        {"op": "Own", "opsets": [3, 3], "domain": "npu", "attrs": attrs},
        {"op": "Own", "opsets": [6, 6], "attrs": attrs},
    ]


@pytest.mark.parametrize(
    ("path", "old", "new", "reason"),
    [
        (ONNX_PATH, "0.01", "0.02", "for a node with no attrs, a generated one would give `factor` another value"),
        (ONNX_PATH, "= attr.f()", "= -attr.f()", "another value"),
        (ONNX_PATH, "= attr.f()", "= static_cast<int>(attr.f())", "another value"),
        (ONNX_PATH, "= attr.f()", "= attr.f() > 1e9 ? 0.0f : attr.f()", "line 13: `>` is applied"),
        (ONNX_PATH, "factor = attr.f();", "if (attr.f() == 77) return FAILED; factor = attr.f();", "attr's value"),
        (ONNX_PATH, "factor = attr.f();", "", "another value"),
        (ONNX_PATH, '"factor", factor', '"factor", nullptr', "a value that is not understood"),
        (ONNX_PATH, "float factor", "static float factor", "static variable"),
        (ONNX_PATH, "    return SUCCESS", 'to.SetAttr("tag", 1); return SUCCESS', "it sets `tag`"),
        (ONNX_PATH, "    return SUCCESS", "to.GetInputDesc(0); return SUCCESS", "`GetInputDesc` does more"),
        (ONNX_PATH, "    return SUCCESS", "while (true) {} return SUCCESS", "steps"),
        (ONNX_PATH, ".ImplyType", ".ParseOpToGraphFn(Parse).ImplyType", "`ParseOpToGraphFn` does more"),
        (ONNX_PATH, "ai.onnx::7::", "aten::", "is not of the form"),
        (ONNX_PATH, "REGISTER_", "int Other() { return 1; }\nREGISTER_", "other files can call `Other`"),
        (ONNX_PATH, '"Scale"', '"Other"', "does not register this operator"),
        (ONNX_PATH, "(ONNX)", "(ONNX", "not valid C++"),
        (TF_PATH, "0.1f", "0.2f", "another value"),
        (TF_PATH, '(void)to.GetAttr("gain", gain);', "", "it sets `factor` whatever the node holds"),
        (TF_PATH, '(void)to.GetAttr("gain", gain);', 'if (to.GetAttr("gain", gain)) return FAILED;', "it refuses"),
        (TF_PATH, "AutoMappingByOpFn(from, to) != SUCCESS", "false", "is not read from the node"),
        (TF_PATH, ".ImplyType", '.DelInputWithCond(1, "a", true).ImplyType', "`DelInputWithCond` does more"),
        (TF_PATH, "(TENSORFLOW)", "(ONNX)", "JSON"),
    ],
)
def test_a_plugin_that_does_anything_else_is_left_alone(imported, path, old, new, reason):
    text = {TF_PATH: TF, ONNX_PATH: ONNX}[path]
    assert old in text

    verdict, spec = outcome(imported, path, text.replace(old, new))

    assert verdict.is_refusal
    assert reason in verdict.reason
    assert "frameworks" not in spec
    assert not any("plugin" in kind for kind in spec["generate"]["only"])


def test_a_plugin_of_another_name_is_read_but_not_adopted(imported):
    verdict, spec = outcome(imported, "framework/leaky_onnx_plugin.cpp", ONNX)

    assert verdict.fate is Fate.MISNAMED
    assert spec["frameworks"] == {"onnx": LEAKY}
    assert "onnx_plugin" not in spec["generate"]["only"]


def test_another_imply_type_is_named(imported):
    verdict, _ = outcome(imported, TF_PATH, TF.replace("::TVM", "::CUSTOM"))

    assert verdict.fate is Fate.ADOPTED
    assert "CUSTOM will become TVM" in verdict.reason


def test_generating_in_place_replaces_the_plugins_and_they_import_again(tree):
    for path, text in (FILES | {TF_PATH: TF, ONNX_PATH: ONNX}).items():
        tree.write(f"math/scale/{path}", text)
    (tree / "specs/scale.yaml").unlink()
    assert "tf_plugin onnx_plugin" in tree.succeeds("import", "math/scale", "--out", "specs").err
    tree.succeeds("generate", "specs", "--out", ".")
    assert "OnnxNode" in tree.read(f"math/scale/{ONNX_PATH}")

    tree.succeeds("import", "math/scale", "--out", "again")
    tree.replace(f"math/scale/{TF_PATH}", "return node.Result()", "return SUCCESS")
    tree.succeeds("import", "math/scale", "--out", "edited")

    first, again, edited = (yaml.safe_load(tree.read(f"{out}/math/scale.yaml")) for out in ("specs", "again", "edited"))
    assert again["frameworks"] == first["frameworks"]
    assert edited["frameworks"] == {"onnx": LEAKY}


def test_a_plugin_in_the_common_folder_of_the_repo_is_read(tree):
    for path, text in FILES.items():
        tree.write(f"math/scale/{path}", text)
    tree.write("common/src/framework/leaky_onnx_plugin.cpp", ONNX)

    tree.succeeds("import", "math/scale", "--out", "imported")

    assert yaml.safe_load(tree.read("imported/math/scale.yaml"))["frameworks"] == {"onnx": LEAKY}
