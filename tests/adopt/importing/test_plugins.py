"""A plugin is imported only where the generated one would do the same with every node."""

import pytest
import yaml

from opgen.adopt.importing.result import Fate
from tests.support.cli import opgen
from tests.support.hand_written import FILES, PROTO, PROTO_PATH, write_folder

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
END = "    return SUCCESS"
READ = '(void)to.GetAttr("gain", gain);'
FORMAT = """ge::TensorDesc x = to.GetInputDesc(0);
x.SetFormat(ge::FORMAT_NHWC); x.SetOriginFormat(ge::FORMAT_NHWC); to.UpdateInputDesc("x", x);"""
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
        (ONNX_PATH, "factor = 0.01", "factor", "a value that is not understood"),
        (ONNX_PATH, "= attr.f()", "= -attr.f()", "another value"),
        (ONNX_PATH, "= attr.f()", "= static_cast<int>(attr.f())", "another value"),
        (ONNX_PATH, "= attr.f()", "= attr.f() > 1e9 ? 0.0f : attr.f()", "line 13: `>` is applied"),
        (ONNX_PATH, "factor = attr.f();", "if (attr.f() == 77) return FAILED; factor = attr.f();", "attr's value"),
        (ONNX_PATH, "factor = attr.f();", "", "it takes a node with `alpha`"),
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
        (TF_PATH, "gain = 0.1f", "gain", "a value that is not understood"),
        (TF_PATH, '"factor", gain', '"factor", 2', "another value or type"),
        (TF_PATH, END, FORMAT.replace("x.SetOriginFormat(ge::FORMAT_NHWC);", "") + END, "not its origin format"),
        (TF_PATH, END, FORMAT.replace("UpdateInputDesc", "UpdateOutputDesc") + END, "the prototype has no output `x`"),
        (TF_PATH, END, FORMAT.replace("GetInputDesc", "GetOutputDesc") + END, "the description of another"),
        (TF_PATH, END, FORMAT.replace("x.SetFormat", "x.SetDataType") + END, "`SetDataType` does more"),
        (TF_PATH, END, f'if (to.GetAttr("gain", gain) == 0) {{ {FORMAT} }}' + END, "formats of other tensors"),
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


@pytest.mark.parametrize(
    ("path", "old", "new", "keys"),
    [
        (TF_PATH, "0.1f", "0.2f", {"defaults": {"factor": 0.2}}),
        (TF_PATH, READ, "", {"attrs": {"factor": None}}),
        (TF_PATH, READ, "gain = -3;", {"attrs": {"factor": None}, "defaults": {"factor": -3}}),
        (TF_PATH, READ, 'if (to.GetAttr("gain", gain)) return FAILED;', {"defaults": {"factor": None}}),
        (TF_PATH, END, FORMAT + END, {"formats": {"x": "NHWC"}}),
        (TF_PATH, END, FORMAT.replace('to.UpdateInputDesc("x", x);', "") + END, {}),
        (ONNX_PATH, "0.01", "0.1", {"defaults": {"factor": 0.1}}),
        (ONNX_PATH, END, 'to.SetAttr("dst_type", ge::DT_INT8);' + END, {"defaults": {"dst_type": "int8"}}),
    ],
)
def test_defaults_constants_and_formats_are_imported_and_survive_generating(tree, path, old, new, keys):
    text, key, plain = {
        TF_PATH: (TF, "tensorflow", {"op": ["Amplify", "AmplifyV2"], "attrs": {"factor": "gain"}}),
        ONNX_PATH: (ONNX, "onnx", LEAKY),
    }[path]
    write_folder(tree / "math/scale", FILES | {path: text.replace(old, new)})

    tree.succeeds("import", "math/scale", "--out", "first")
    tree.succeeds("generate", "first", "--out", ".")
    tree.succeeds("import", "math/scale", "--out", "again")

    assert "opgen_v1" in tree.read(f"math/scale/{path}")
    for out in ("first", "again"):
        assert yaml.safe_load(tree.read(f"{out}/math/scale.yaml"))["frameworks"] == {key: plain | keys}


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


SHARED_PROTO = "common/inc/op_graph/all_proto.h"
SHARED_PLUGIN = "common/src/framework/leaky_onnx_plugin.cpp"
OWN = {f"math/scale/{path}": text for path, text in FILES.items()}


def specs_of_repo(tree, files):
    write_folder(tree / "repo", {"build.sh": "", "cmake/a.cmake": ""} | files)
    tree.succeeds("import", "repo", "--out", "imported")
    paths = (tree / "imported").rglob("*.yaml")
    return {path.relative_to(tree / "imported").as_posix(): yaml.safe_load(path.read_bytes()) for path in paths}


@pytest.mark.parametrize(
    ("files", "name", "adopted"),
    [
        ({f"math/scale/{PROTO_PATH}": PROTO, f"math/scale/{ONNX_PATH}": ONNX}, "math/scale", ["proto", "onnx_plugin"]),
        ({SHARED_PROTO: PROTO, f"math/scale/{ONNX_PATH}": ONNX}, "math/scale", ["onnx_plugin"]),
        (OWN | {f"math/scale_v2/{ONNX_PATH}": ONNX}, "math/scale", ["proto", "def", "binary"]),
        (OWN | {SHARED_PROTO: PROTO, SHARED_PLUGIN: ONNX}, "math/scale", ["proto", "def", "binary"]),
        (
            {SHARED_PROTO: PROTO, SHARED_PLUGIN: ONNX, f"math/b/{PROTO_PATH}": PROTO.replace("Scale", "B")},
            "common/scale",
            [],
        ),
    ],
)
def test_a_plugin_is_found_wherever_its_operator_is_declared(tree, files, name, adopted):
    specs = specs_of_repo(tree, files)

    assert [path for path, spec in specs.items() if spec["op"] == "Scale"] == [f"{name}.yaml"]
    assert specs[f"{name}.yaml"]["frameworks"] == {"onnx": LEAKY}
    assert specs[f"{name}.yaml"]["generate"] == {"only": adopted}
    tree.succeeds("generate", "imported", "--out", "repo")


def test_a_copy_of_an_operator_does_not_take_the_plugin_of_the_original(tree):
    copy = {f"math/scale_v2/{path}": text for path, text in FILES.items()}

    specs = specs_of_repo(tree, OWN | copy | {f"math/scale/{ONNX_PATH}": ONNX})

    assert [path for path, spec in specs.items() if "frameworks" in spec] == ["math/scale.yaml"]


def test_an_operator_without_a_folder_gets_no_spec_if_its_plugin_gives_nothing(tree):
    files = {SHARED_PROTO: PROTO, SHARED_PLUGIN: ONNX.replace("= attr.f()", "= -attr.f()")}

    assert list(specs_of_repo(tree, files | {f"math/b/{PROTO_PATH}": PROTO.replace("Scale", "B")})) == ["math/b.yaml"]


@pytest.mark.parametrize(
    ("text", "origin"),
    [
        (ONNX, "ai.onnx::6::LeakyRelu"),
        (ONNX.replace('"Scale"', '"Other"'), "ai.onnx::6::LeakyRelu"),
        (TF, "AmplifyV2"),
        (ONNX.replace("::6::", "::8::").replace("::7::", "::9::"), None),
        (TF.replace('"AmplifyV2"', '/* "AmplifyV2" */ "Louder"'), None),
        (TF.replace("TENSORFLOW", "ONNX"), None),
        (f"/* {TF} */", None),
    ],
)
def test_generate_refuses_a_second_plugin_for_one_origin(tree, text, origin):
    ports = {"inputs": {"x": {"dtype": "float32"}}, "outputs": {"y": {"dtype": "float32"}}}
    frameworks = {"tensorflow": "AmplifyV2", "onnx": {"op": "LeakyRelu", "opsets": [6, 7]}}
    spec = {"op": "Scale", "category": "math", **ports, "frameworks": frameworks}
    tree.write("mine/scale.yaml", yaml.safe_dump(spec | {"generate": {"only": ["tf_plugin", "onnx_plugin"]}}))
    tree.write("math/scale/framework/old.cpp", text)

    result = opgen("generate", "mine", "--out", ".", cwd=tree / ".")

    assert result.status == bool(origin)
    assert (f"plugin of `{origin}`" in result.out and "second-registration" in result.out) == bool(origin)
