import pytest

from opgen.adopt.audit.folder import audit_operator
from opgen.adopt.folders import find_folders
from tests.support.operators import BINARY, DEF, PROTO, README, binary, entry, tensor, write_operator

NO_BINARY, NO_PROTO, NO_README = ("binary", None), ("proto", None), ("readme", None)
ADD = 'this->AICore().AddConfig("ascend950");'
MODE = 'this->Attr("mode").AttrType(OPTIONAL).Int(1);'
PROTO_Y = ".OUTPUT(y, TensorType({DT_FLOAT, DT_FLOAT16}))"
AICPU_DEF = DEF.replace(ADD, "this->AICPU();").replace(MODE, "")
OWN_API = ("cmake", "ACLNNTYPE aclnn", "ACLNNTYPE aclnn_exclude")
REQUIRED_BIAS = [("def", "ParamType(OPTIONAL)", "ParamType(REQUIRED)"), NO_PROTO]
STRING_DEFAULTS = [
    ("def", "Float(0.5f)", 'String("a")'),
    ("proto", "Float, 0.5", 'String, "b"'),
    ("proto", "The weight.", 'Defaults to "b".'),
    NO_BINARY,
]


def with_tensors(dtype, **keys):
    changed = entry(dtype)
    for item in changed["inputs"] + changed["outputs"]:
        item.update(keys)
    return changed


def override(calls):
    port = f'Input("bias"){calls}.DataType(TYPES).Format(FORMATS)'
    return f'OpAICoreConfig config; config.{port}; this->AICore().AddConfig("ascend910b", config);'


def binaries(*entries):
    return ("binary", binary(*entries))


def tiling(read):
    body = f"auto attrs = context->GetAttrs(); auto value = attrs->{read}; return *value;"
    text = f"int Tile(gert::TilingContext* context) {{ {body} }}\nIMPL_OP_OPTILING(Blend).Tiling(Tile);"
    return ("op_host/blend_tiling.cpp", text)


@pytest.fixture
def audit(tmp_path):
    return lambda *edits: audit_operator(find_folders([write_operator(tmp_path, *edits)])[0])


# The only finding, a word of its message, and the edits that cause it.
FAULTS = [
    ("error op-type-mismatch", "Mix", ("proto", "(Blend)", "(Mix)")),
    ("error op-type-mismatch", "Mix", ("binary", '"Blend"', '"Mix"')),
    ("error port-mismatch", "lacks input `bias`", ("proto", ".OPTIONAL_INPUT(bias", "// ")),
    ("error port-mismatch", "def lacks output `z`", ("proto", PROTO_Y, PROTO_Y + PROTO_Y.replace("(y,", "(z,"))),
    ("error port-mismatch", "lacks output `y`", binaries(entry("float32"), entry("float16") | {"outputs": []})),
    ("error port-mismatch", "`z`", NO_BINARY,
     ("def", ADD, 'OpAICoreConfig c; c.Output("z").DataType(TYPES); AICore().AddConfig("ascend950", c);')),
    ("warning port-name-mismatch", "`out`", ("proto", "(y,", "(out,")),
    ("warning port-name-mismatch", "`out`", ("binary", '"y"', '"out"')),
    ("error port-kind-mismatch", "dynamic", ("proto", ".INPUT", ".DYNAMIC_INPUT")),
    ("error port-kind-mismatch", "`bias` is required", ("binary", '"optional"', '"required"')),
    ("warning port-kind-mismatch", "`bias` is required", ("binary", '"optional"', '"required"'), OWN_API),
    ("error attr-mismatch", "before", ("proto", ".ATTR(mode, Int, 1)", ""),
     ("proto", PROTO_Y, PROTO_Y + ".ATTR(mode, Int, 1)")),
    ("warning attr-mismatch", "lacks attr `mode`", ("proto", ".ATTR(mode, Int, 1)", "")),
    ("warning attr-mismatch", "lacks attr `mode`", ("proto", ".ATTR(mode, Int, 1)", ""), tiling("GetFloat(0)")),
    ("error attr-mismatch", "lacks attr `mode`", ("proto", ".ATTR(mode, Int, 1)", ""), tiling("GetInt(1)")),
    ("warning attr-mismatch", "lacks attr `mode`", ("proto", ".ATTR(mode, Int, 1)", ""), tiling("GetInt(Next())")),
    ("warning attr-mismatch", "lacks attr `mode`", ("proto", ".ATTR(mode, Int, 1)", ""),
     tiling("GetInt(1); if (value == nullptr) { return 1; }")),
    ("warning port-kind-mismatch", "`x` is dynamic",
     binaries(*(entry(dtype) | {"inputs": [tensor("x", 0, dtype, "dynamic"), None]}
                for dtype in ("float32", "float16")))),
    ("warning attr-mismatch", "def lacks attr `mode`", ("def", MODE, ""), NO_BINARY),
    ("warning attr-mismatch", "`alpha`, `mode`", binaries(entry("float32"), entry("float16") | {"attrs": []})),
    ("error attr-mismatch", "`alpha`, `mode`", binaries(entry("float32"), entry("float16") | {"attrs": []}), NO_PROTO,
     ("def", "AttrType(OPTIONAL).Int", "Int")),
    ("error attr-mismatch", "def lacks attr `mode`", ("def", MODE, ""), NO_PROTO),
    ("warning attr-mismatch", "before",
     binaries(entry("float32"), entry("float16") | {"attrs": entry("float16")["attrs"][::-1]})),
    ("error attr-name-mismatch", "`way`", ("proto", "(mode,", "(way,")),
    ("warning attr-name-mismatch", "`way`", ("binary", '"mode"', '"way"')),
    ("warning attr-kind-mismatch", "`mode`", ("def", "AttrType(OPTIONAL).Int", "Int")),
    ("warning attr-kind-mismatch", "`mode`", ("proto", ".ATTR(mode, Int, 1)", ".REQUIRED_ATTR(mode, Int)")),
    ("error attr-type-mismatch", "bool", ("proto", "Int, 1", "Bool, true")),
    ("warning attr-type-mismatch", "str", ("binary", '"int"', '"str"')),
    ("warning attr-default-mismatch", "0.1 in the prototype and to 0.5", ("proto", "0.5", "0.1")),
    ("warning attr-default-mismatch", "1e-07", ("proto", "0.5", "0.0000001"),
     ("proto", "The weight.", 'The weight. Defaults to "1e-7".')),
    ("error attr-default-mismatch", "0.1", ("proto", "0.5", "0.1"), ("proto", "The weight.", "Default: 0.5.")),
    ("error attr-default-mismatch", '"b"', *STRING_DEFAULTS),
    ("warning attr-default-mismatch", '"b"', *STRING_DEFAULTS, OWN_API),
    ("error port-kind-mismatch", "`bias` is optional", *REQUIRED_BIAS),
    ("warning port-kind-mismatch", "`bias` is optional", *REQUIRED_BIAS, OWN_API),
    ("warning attr-default-mismatch", "to 0 in the def", ("def", "Int(1)", "Int()")),
    ("warning attr-default-mismatch", "0.500000119", ("proto", "0.5", "0.5000001")),
    ("warning dtype-not-in-prototype", "float16 for `y`", ("proto", PROTO_Y, ".OUTPUT(y, TensorType({DT_FLOAT}))")),
    ("error dtype-not-in-prototype", "float16",
     ("proto", PROTO_Y, '.OUTPUT(y, "T").DATATYPE(T, TensorType({DT_FLOAT}))')),
    ("warning dtype-not-in-prototype", "AI CPU", ("op_kernel_aicpu/blend_aicpu_def.cpp",
     DEF.replace(ADD, "AICPU();").replace('"y").ParamType(REQUIRED).DataType(TYPES)', '"y").DataType({ge::DT_INT8})'))),
    ("warning no-such-dtype", "`DT_FLAOT16` is not a dtype, in output `y`",
     ("proto", PROTO_Y, PROTO_Y.replace("FLOAT16", "FLAOT16"))),
    ("error no-such-dtype", "in symbol `T`",
     ("proto", PROTO_Y, '.OUTPUT(y, "T").DATATYPE(T, TensorType({DT_FLOAT, DT_FLAOT16}))')),
    ("error no-such-dtype", "in `mode`", ("proto", "Int, 1", "Type, DT_FLAOT16"), ("def", None)),
    ("error no-such-dtype", "in `x`, `bias`, `y`", ("def", "DT_FLOAT16", "DT_FLAOT16")),
    ("error no-such-format", "in input `x`", ("binary", '"ND"', '"DN"')),
    ("error malformed-clause", "of `ATTR` are malformed, in attr `mode`", ("proto", "Int, 1", "Int")),
    ("error malformed-clause", "not an attr type, in attr `mode`", ("proto", "Int, 1", "Integer, 1")),
    ("error unknown-json-key", "in input `x`", ("binary", '"index": 0', '"index": 0, "colour": 1'), ("def", None)),
    ("warning port-kind-mismatch", "`bias` is required", ("proto", ".OPTIONAL_INPUT", ".INPUT")),
    ("error port-kind-mismatch", "`x` is optional", ("proto", ".INPUT", ".OPTIONAL_INPUT")),
    ("warning port-mismatch", "AI CPU def lacks input `bias`",
     ("op_kernel_aicpu/a_def.cpp", AICPU_DEF.replace('this->Input("bias")', "// ").replace("this->Attr", "// "))),
    ("error port-name-mismatch", "`out`",
     binaries(entry("float32"), entry("float16") | {"outputs": [tensor("out", 0, "float16")]})),
    ("error wrong-index", "`y`",
     binaries(entry("float32"), entry("float16") | {"outputs": [tensor("y", 1, "float16")]})),
    ("warning soc-mismatch", "config/mc62", ("op_host/config/mc62/blend_binary.json", BINARY)),
    ("warning soc-mismatch", "config/ascend910_95", NO_BINARY, ("ini", None),
     ("op_host/config/ascend910_95/blend_binary.json", BINARY)),
    ("error ragged-unknown-shape-format", "`x`",
     ("def", 'Input("x")', 'Input("x").UnknownShapeFormat({ge::FORMAT_ND})')),
    ("warning repeated-row", "x: float32", ("def", "ge::DT_FLOAT,", "ge::DT_FLOAT, ge::DT_FLOAT,")),
    ("warning repeated-row", "Again",
     binaries(entry("float32"), entry("float16"), entry("float16") | {"bin_filename": "Again"})),
    ("warning binary-row-not-in-def", "x: int8", binaries(entry("float32"), entry("float16"), entry("int8"))),
    ("warning binary-row-not-in-def", "FRACTAL_NZ",
     binaries(entry("float32"), entry("float16"),
              with_tensors("float32", format="FRACTAL_NZ") | {"bin_filename": "Z"})),
    ("error def-row-without-binary", "x: float16", binaries(entry("float32"))),
    ("warning def-row-without-binary", "x: float16", binaries(entry("float32")), OWN_API),
    ("warning port-name-mismatch", "`out`", OWN_API,
     binaries(entry("float32"), entry("float16") | {"outputs": [tensor("out", 0, "float16")]})),
    ("warning wrong-index", "`y`", OWN_API,
     binaries(entry("float32"), entry("float16") | {"outputs": [tensor("y", 1, "float16")]})),
    ("error repeated-bin-filename", "Blend_float32", ("binary", "Blend_float16", "Blend_float32")),
    ("warning wrong-index", "`bias`", ("binary", '"index": 1', '"index": 0')),
    ("error soc-mismatch", "config/ascend950", ("def", "ascend950", "mc62"), ("cmake", "ascend950", "mc62")),
    ("warning soc-mismatch", "mc62", ("cmake", '"ascend950"', "ascend950 mc62")),
    ("warning soc-mismatch", "mc62", ("def", ADD, ADD + ADD.replace("ascend950", "mc62"))),
    ("error soc-mismatch", "mc62", ("def", ADD, ADD + ADD.replace("ascend950", "mc62")),
     ("op_host/arch35/a_tiling.cpp", "")),
    ("error unknown-soc", "ascend905", ("def", ADD, ADD + ADD.replace("950", "905")), ("cmake", None)),
    ("warning renamed-soc", "ascend910_95", ("def", ADD, ADD + ADD.replace("950", "910_95")), ("cmake", None)),
    ("warning ini-section-mismatch", "Other", ("ini", "Blend", "Other")),
    ("error ini-section-mismatch", "Other", ("ini", "[Other]\ndefault=1\n")),
    ("warning readme-name", "input_1", ("readme", "| x |", "| input_1 |")),
    ("warning readme-dtype", "leaves out float16", ("readme", "FLOAT、FLOAT16", "FLOAT")),
    ("warning readme-dtype", "BFOAT16", ("readme", "FLOAT、", "BFOAT16、FLOAT、")),
    ("warning readme-dtype", "NCWH", ("readme", "FLOAT32 | ND", "FLOAT32 | NCWH")),
    ("warning not-understood", "Mystery", ("def", MODE, "Mystery(this);")),
]  # fmt: skip


@pytest.mark.parametrize("fault", FAULTS, ids=lambda fault: f"{fault[0]}: {fault[1]}")
def test_fault(audit, fault):
    expected, word, *edits = fault
    findings = audit(*edits)
    assert [f"{finding.severity} {finding.rule}" for finding in findings] == [expected]
    assert word in findings[0].message
    assert findings[0].hint


WITHOUT_BIAS = entry("float16") | {"inputs": [tensor("x", 0, "float16"), None]}
ONLY_IN_CONFIG = [
    ("def", "this->Input", "c.Input"),
    ("def", "this->Output", "c.Output"),
    ("def", "    {\n", "{ OpAICoreConfig c;"),
    ("def", '"ascend950"', '"ascend950", c'),
]

CONVENTIONS = {
    "files that agree": [],
    "a wider prototype": [("proto", "TensorType({DT_FLOAT, DT_FLOAT16})", "TensorType::NumberType()")],
    "Type against Int": [("proto", "Int, 1", "Type, DT_FLOAT16")],
    "an output optional in the def": [("def", '"y").ParamType(REQUIRED)', '"y").ParamType(OPTIONAL)'), NO_BINARY],
    "a port that one SoC requires on purpose": [
        ("def", ADD, f"{ADD} {override('.ParamType(REQUIRED)')}"),
        ("cmake", None),
    ],
    "DtypeByte": [
        ("def", "ge::DT_FLOAT,", "ge::DT_BF16,"),
        binaries(with_tensors("int16", dtype_match_mode="DtypeByte")),
        NO_PROTO,
        NO_README,
    ],
    "FormatAgnostic": [
        ("def", "FORMAT_ND", "FORMAT_FRACTAL_NZ"),
        binaries(*(with_tensors(dtype, format_match_mode="FormatAgnostic") for dtype in ("float32", "float16"))),
    ],
    "ND serves a plain format": [("def", "FORMAT_ND", "FORMAT_NCHW")],
    "dtypeForBinQuery": [binaries(with_tensors("float16", dtypeForBinQuery=["float16", "float32"]))],
    "an absent optional input": [binaries(entry("float32"), WITHOUT_BIAS)],
    "keys of its own": [binaries(entry("float32") | {"simplified_key": "diy,0"})],
    "spellings of attr types": [("binary", '"int"', '"int64"')],
    "a prototype that a pass turns into the def's operator": [
        ("proto", "(Blend)", "(Mix)"),
        ("op_graph/fusion_pass/mix_pass.cpp", 'void Run() { Replace("Mix", "Blend"); }\nREG_FUSION_PASS(MixPass);'),
    ],
    "only a def": [NO_BINARY, NO_PROTO, NO_README],
    "only a prototype": [("def", None)],
    "ports only in the config": ONLY_IN_CONFIG,
    "an AI CPU def without attrs": [("op_kernel_aicpu/a_def.cpp", AICPU_DEF.replace("this->Attr", "// "))],
    "a table of settings": [
        ("readme", README + "\n| 参数名 | 输入/输出 | 数据类型 |\n|-|-|-|\n| crop | 属性 | BOOL |\n")
    ],
    "only a table of files": [("readme", "| Name | Kind |\n|-|-|\n| data | Input |\n")],
    "a table in a code block": [("readme", f"~~~\n{README.replace('| x |', '| z |')}~~~\n")],
    "a table of symbols": [
        ("readme", "| x |", "| V(b,q) |"),
        ("readme", "| y |", "| O(b,q) |"),
        ("readme", "alpha", "q"),
    ],
    "a README in aclnn style": [("readme", "| x |", "| self |"), ("readme", "FLOAT16、FLOAT32", "FLOAT16")],
    "a README of the aclnn header": [
        ("readme", "| x |", "| other |"),
        ("op_api/aclnn_blend.h", "int aclnnBlendGetWorkspaceSize(const aclTensor* other);"),
    ],
}


@pytest.mark.parametrize("convention", CONVENTIONS)
def test_convention_is_silent(audit, convention):
    assert audit(*CONVENTIONS[convention]) == []


def test_a_finding_shows_both_sides(audit):
    (finding,) = audit(("proto", "Int, 1", "Int, 2"))
    (related,) = finding.related
    assert (finding.path.endswith("blend_proto.h"), finding.line, finding.column) == (True, 27, 11)
    assert (related.position.path.endswith("blend_def.cpp"), related.position.line) == (True, 16)


def test_a_port_that_one_soc_requires_by_omission(audit):
    (finding,) = audit(("def", ADD, f"{ADD} {override('')}"), ("cmake", None))
    assert finding.rule == "port-kind-mismatch"


def test_a_def_without_a_prototype_is_compared_with_the_repos_shared_one(tmp_path):
    shared = "common/inc/op_graph/all_proto_extend.h"
    (tmp_path / shared).parent.mkdir(parents=True)
    (tmp_path / shared).write_text(PROTO.replace("Int, 1", "Int, 2"), encoding="utf-8")
    (folder,) = find_folders([write_operator(tmp_path / "math/blend", NO_PROTO)])
    (finding,) = audit_operator(folder)
    assert (finding.rule, finding.path, finding.line) == ("attr-default-mismatch", str(folder.defs[0]), 16)
    assert (finding.related[0].position.path, finding.related[0].position.line) == (str(tmp_path / shared), 27)
