"""The checks of inference, tiling, kernel and L0 code, on a small operator in which each test plants one fault."""

import json
import random

import pytest

from opgen.adopt.audit.folder import audit_operator
from opgen.adopt.folders import find_folders
from opgen.commands.audit import audit as audit_paths
from opgen.commands.baseline import BaselineChoice
from opgen.diagnostics.grouping import grouped
from tests.support.operators import tensor

COLUMNS = ".DataType({ge::DT_FLOAT, ge::DT_FLOAT16}).Format({ge::FORMAT_ND, ge::FORMAT_ND});"
DEF = f"""\
class Warp : public OpDef {{
public:
    explicit Warp(const char* name) : OpDef(name)
    {{
        Input("image").ParamType(REQUIRED){COLUMNS}
        Input("flow").ParamType(REQUIRED){COLUMNS}
        Input("mask").ParamType(OPTIONAL){COLUMNS}
        Input("fill").ParamType(OPTIONAL){COLUMNS}
        Output("warped").ParamType(REQUIRED){COLUMNS}
        Attr("steps").AttrType(OPTIONAL).Int(1);
        Attr("wrap").AttrType(OPTIONAL).Bool(false);
        Attr("sizes").AttrType(OPTIONAL).ListInt({{1}});
        AICore().AddConfig("ascend910b");
    }}
}};
OP_ADD(Warp);
"""
TILING = """\
#include "warp_indexes.h"
namespace optiling {
static ge::graphStatus Plan(gert::TilingContext* context)
{
    auto attrs = context->GetAttrs();
    auto flow = context->GetInputShape(INPUT_FLOW_INDEX);
    OP_CHECK_IF(flow == nullptr, OP_LOGE(context, "no flow; (see GetInputShape(9)"), return ge::GRAPH_FAILED);
    auto mask = context->GetOptionalInputShape(2);
    // BODY
    context->SetTilingKey(KEY_PLAIN);
    return ge::GRAPH_SUCCESS;
}
IMPL_OP_OPTILING(Warp).Tiling(Plan);
}
"""
INDEXES = "constexpr size_t INPUT_FLOW_INDEX = 1;\nenum class AttrAt { STEPS, WRAP };\n#define KEY_PLAIN (10 + 1)\n"
INFER = "IMPL_OP_INFERSHAPE(Warp).InferShape(InferShape4Broadcast);\n"
PARAMETERS = "GM_ADDR image, GM_ADDR flow, GM_ADDR mask, GM_ADDR fill, GM_ADDR warped"
KERNEL = f"""\
#include "warp_steps.h"
extern "C" __global__ __aicore__ void warp({PARAMETERS}, GM_ADDR workspace, GM_ADDR tiling)
{{
    if (TILING_KEY_IS(11)) {{
        Steps<float> op;
        op.Run();
    }} else if (TILING_KEY_IS(12)) {{
    }}
}}
"""
STEPS = """\
template <typename T> class Steps { __aicore__ inline void Run(); };
template <typename T>
__aicore__ inline void Steps<T>::Run()
{
    // RUN
}
__aicore__ inline void Unused() { SyncAll(); }
"""
L0 = """\
static const std::initializer_list<op::DataType> AICORE_DTYPE_SUPPORT_LIST = {op::DataType::DT_FLOAT};
bool Fits(const aclTensor* image) { return CheckType(image->GetDataType(), AICORE_DTYPE_SUPPORT_LIST); }
void Launch() { ADD_TO_LAUNCHER_LIST_AICORE(Warp, OP_INPUT(image, flow, mask, fill), OP_OUTPUT(warped)); }
"""
PROTO = """\
REG_OP(Warp).INPUT(image, TensorType::ALL()).INPUT(flow, TensorType::ALL())
    .OPTIONAL_INPUT(mask, TensorType::ALL()).OPTIONAL_INPUT(fill, TensorType::ALL()).OUTPUT(warped, TensorType::ALL())
    .ATTR(steps, Type, DT_FLOAT16).ATTR(wrap, Bool, false).ATTR(sizes, ListInt, {1}).OP_END_FACTORY_REG(Warp)
"""
FILES = {
    "def": ("op_host/warp_def.cpp", DEF),
    "tiling": ("op_host/warp_tiling.cpp", TILING),
    "indexes": ("op_host/warp_indexes.h", INDEXES),
    "infer": ("op_host/warp_infershape.cpp", INFER),
    "kernel": ("op_kernel/warp.cpp", KERNEL),
    "steps": ("op_kernel/warp_steps.h", STEPS),
    "l0": ("op_api/warp.cpp", L0),
}

SYNC = ("steps", "// RUN", "AscendC::SyncAll<true>();")
THIRD_INPUT = ("def", '"mask").ParamType(OPTIONAL)', '"mask").ParamType(REQUIRED)')
INT64 = ("l0", "DT_FLOAT}", "DT_FLOAT, op::DataType::DT_INT64}")
ADD_950 = ("def", 'AddConfig("ascend910b")', 'AddConfig("ascend910b").AddConfig("ascend950")')
OWN_API = ("CMakeLists.txt", "add_modules_sources(OPTYPE warp ACLNNTYPE aclnn_exclude)")
OTHER_INFERENCE = ("infer", "(Warp)", "(Wrap)")
NO_INFERENCE = ("infer", INFER, "")
FOUR_ATTRS = ("l0", "OP_OUTPUT(warped)", "OP_OUTPUT(warped), OP_ATTR(steps, wrap, sizes, Pick(a, b))")


def binaries(*dtypes):
    kinds = {"image": "required", "flow": "required", "mask": "optional", "fill": "optional"}
    attrs = {"steps": "int", "wrap": "bool", "sizes": "list_int"}
    entries = [
        {
            "bin_filename": f"Warp_{dtype}",
            "inputs": [tensor(name, at, dtype) | {"paramType": kinds[name]} for at, name in enumerate(kinds)],
            "outputs": [tensor("warped", 0, dtype)],
            "attrs": [{"name": name, "dtype": attr_type, "value": None} for name, attr_type in attrs.items()],
        }
        for dtype in dtypes
    ]
    return ("op_host/config/ascend910b/warp_binary.json", json.dumps({"op_type": "Warp", "op_list": entries}))


def api_lists(*names):
    lists = (f"const std::initializer_list<DataType> {name} = {{DT_FLOAT, DT_INT64}};" for name in names)
    return ("op_api/aclnn_warp.cpp", "\n".join(lists))


def body(code):
    return ("tiling", "// BODY", code)


def write(folder, *edits):
    """An edit is (file, old, new), or (path, text) for a further file."""
    texts = dict(FILES.values())
    for name, *change in edits:
        if len(change) == 1:
            texts[name] = change[0]
        else:
            assert change[0] in texts[FILES[name][0]]
            texts[FILES[name][0]] = texts[FILES[name][0]].replace(*change)
    for path, text in texts.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(text if isinstance(text, bytes) else text.encode())
    return folder


def findings_in(folder):
    operators = [each for found in find_folders([folder]) for each in found.by_operator()]
    return [finding for each in operators for finding in grouped(audit_operator(each))]


@pytest.fixture
def audit(tmp_path):
    return lambda *edits: findings_in(write(tmp_path / "warp", *edits))


# The only finding, words of its message, and the edits that cause it.
FAULTS = [
    ("error attr-read-type", "`wrap`, is a bool", body("attrs->GetAttrPointer<int64_t>(1);")),
    ("error attr-read-type", "`wrap`", body("attrs->GetInt(static_cast<size_t>(AttrAt::WRAP)); attrs->GetStr(1);")),
    ("warning attr-read-type", "`wrap`", body("attrs->GetInt(1);"), OWN_API, NO_INFERENCE),
    ("error attr-read-type", "`wrap`", body("attrs->GetInt(1);"), OWN_API),
    ("error attr-read-type", "`wrap`", body("attrs->GetInt(1);"), NO_INFERENCE),
    ("error attr-read-type", "`wrap`", body("attrs->GetFloat(1);"), OWN_API, NO_INFERENCE),
    ("error attr-read-type", "`wrap`", body("attrs->GetInt(1);"), OWN_API, NO_INFERENCE,
     ("op_graph/warp_proto.h", PROTO)),
    ("error attr-read-type", "`steps`, is an int", body("context->GetAttrs()->GetListInt(0);")),
    ("error attr-read-type", "`sizes`", body("attrs->GetAttrPointer<gert::TypedContinuousVector<int32_t>>(2);")),
    ("error attr-read-type", "`sizes`", body("const int WRAP_INDEX = 2; attrs->GetBool(WRAP_INDEX);")),
    ("warning index-name", "`WRAP_INDEX` is 0", body("const int WRAP_INDEX = 0; attrs->GetBool(WRAP_INDEX);")),
    ("warning attr-read-narrow", "`steps`", body("attrs->GetAttrPointer<int>(0); attrs->GetAttrPointer<uint32_t>(0);")),
    ("error index-past-last", "no attr 3: the last is 2, `sizes`", body("attrs->GetBool(3);")),
    ("error index-past-last", "1 output, but its code asks for those at 1, 2",
     body("context->GetOutputShape(1); context->GetOutputDesc(2);")),
    ("error index-past-last", "no input 4", body("const int at = 2 * 2; context->GetInputDesc(at);")),
    ("error index-past-last", "no input 4", body("auto p = context->GetInputShape(4); size = p->GetSize();")),
    ("error index-past-last", "no input 4",
     body("auto p = context->GetInputShape(4); if (p == nullptr) { return ge::GRAPH_FAILED; }")),
    ("warning index-past-last", "no input 4",
     body("auto p = context->GetInputShape(4); if (p != nullptr) { context->GetInputDesc(4)->GetDataType(); }")),
    ("error index-past-last", "no attr 3", body("attrs->GetBool(3);"), OWN_API),
    ("warning index-past-last", "no attr 3", body("attrs->GetBool(3);"), FOUR_ATTRS),
    ("warning index-past-last", "no attr 3", body("attrs->GetBool(3);"), OWN_API, ("l0", "(Warp,", "(WarpV2,")),
    ("error index-past-last", "no attr 4", body("attrs->GetBool(4);"), OWN_API, FOUR_ATTRS),
    ("error index-past-last", "no attr 3", body("attrs->GetBool(3);"), OWN_API, FOUR_ATTRS,
     ("op_graph/warp_proto.h", PROTO)),
    ("error attr-read-type", "`wrap`", body("auto p = attrs->GetInt(1); CHECK_NULL(context, p); wrap = *p;")),
    ("error attr-read-type", "`wrap`", body("member_ = attrs->GetInt(1);")),
    ("warning index-past-last", "no input 7", body("context->GetOptionalInputDesc(7);")),
    ("warning index-name", "is input `image`, but `flow` is input 1", ("indexes", "INDEX = 1", "INDEX = 0")),
    ("warning index-name", "`kWrapIdx` is 0, which is attr `steps`",
     body("const int kWrapIdx{0}; attrs->GetInt(kWrapIdx);")),
    ("error input-after-optional", "`fill` is read", body("context->GetInputShape(3); context->GetInputDesc(3);")),
    ("warning input-after-optional", "`mask` is absent",
     body("auto m = context->GetInputDesc(2); OP_CHECK_NULL_WITH_CONTEXT(context, m); context->GetInputDesc(3);")),
    ("error registered-for-other-op", "inference is registered for `Wrap`", OTHER_INFERENCE),
    ("warning registered-for-other-op", "`Wrap`", OTHER_INFERENCE, OWN_API),
    ("error registered-for-other-op", "`Wrap`", OTHER_INFERENCE, OWN_API,
     ("l0", "{ ADD_TO", "{ INFER_SHAPE(Warp, OP_INPUT(image)); ADD_TO")),
    ("error registered-for-other-op", "tiling is registered for `WarpCustom`", ("tiling", "(Warp)", "(WarpCustom)")),
    ("warning broadcast-omits-input", "`mask`", THIRD_INPUT),
    ("warning broadcast-omits-input", "`mask`", THIRD_INPUT, ("infer", "(InferShape4Broadcast)", "(Infer)"),
     ("infer", "IMPL", "int Infer(Context* c) { return Ops::Base::InferShape4Broadcast(c); }\nIMPL")),
    ("error kernel-entry-name", "`twist`, but the build calls `warp`", ("kernel", "void warp", "void twist")),
    ("error kernel-entry-count", "6 parameters, but the build passes 7", ("kernel", "GM_ADDR fill, ", "")),
    ("error kernel-entry-count", "`warped`, `shapes`",
     ("def", 'Output("warped")', 'Output("warped").OutputShapeDependOnCompute()')),
    ("error kernel-entry-order", "`image` as `flowGm`", ("kernel", "image, GM_ADDR flow", "flowGm, GM_ADDR imageGm")),
    ("error kernel-entry-order", "`mask` as `fill`", ADD_950,
     ("op_kernel/warp_apt.cpp", KERNEL.replace("mask, GM_ADDR fill", "fill, GM_ADDR mask"))),
    ("error tiling-key-not-in-kernel", "key 13", ("indexes", "10 + 1", "10 + 3")),
    ("error tiling-key-not-in-kernel", "key 14",
     body("uint64_t key = 0; if (mask) { key = 12; } else { key = 14; } context->SetTilingKey(key);")),
    ("warning repeated-tiling-key", "key 11", ("kernel", "IS(12)", "IS(11)")),
    ("warning repeated-tiling-key", "key 12", ("kernel", "IS(12)", "IS(12) || TILING_KEY_IS(12UL)")),
    ("error sync-without-batch-mode", "`SyncAll`", SYNC),
    ("error sync-without-batch-mode", "`SyncAll`", SYNC, body("context->SetScheduleMode(0); // SetScheduleMode(1)")),
    ("error sync-without-batch-mode", "for ascend910b", SYNC,
     ("op_host/arch35/warp_more.cpp", "void More(Context* context) { context->SetScheduleMode(1); }")),
    ("error sync-without-batch-mode", "`SyncAll`",
     ("steps", "// RUN", "\n#ifndef __CCE_KT_TEST__\nSyncAll();\n#endif")),
    ("warning sync-without-batch-mode", "`SyncAll`", SYNC,
     ("indexes", "constexpr", '#include "mat_mul/op_host/mat_mul_tiling.h"\nconstexpr')),
    ("error l0-dtype-without-row", "int64", INT64),
    ("warning l0-dtype-without-row", "int64", INT64, api_lists("X_DTYPES_ASCEND950")),
    ("error l0-dtype-without-row", "int64", INT64, api_lists("X_DTYPES_ASCEND950", "X_DTYPES")),
    ("error l0-dtype-without-row", "int64", INT64, api_lists("ASCEND910B_DTYPES")),
    ("error l0-dtype-without-row", "int64", INT64, api_lists("X_DTYPES_ASCEND950"), ADD_950),
    ("error l0-dtype-without-row", "int64", INT64, binaries("float32", "float16")),
    ("warning def-row-without-binary", "float16", OWN_API, binaries("float32")),
    ("error def-row-without-binary", "float32", OWN_API, binaries("float16")),
    ("error l0-dtype-without-row", "on ascend950", INT64, ADD_950, ("l0", "AICORE_DTYPE", "REGBASE_DTYPE")),
    ("warning not-understood", "UTF-8", SYNC, ("op_host/warp_more.cpp", "// 批量\nSetScheduleMode(1)".encode("gbk"))),
]  # fmt: skip

SOUND = {
    "as it is": [],
    "right types": [body("attrs->GetInt(0); attrs->GetBool(1); attrs->GetAttrPointer<gert::ContinuousVector>(2);")],
    "a pointer that is only tested": [body("OP_CHECK_NULL_WITH_CONTEXT(context, attrs->GetAttrPointer<bool>(0));")],
    "a variable that is only tested": [body("const int64_t* p = attrs->GetInt(1); CHECK_NULL(context, p);")],
    "keys of a test on the CPU": [("indexes", "10 + 1", "0"), ("kernel", "    if (", "#ifdef __CCE_KT_TEST__\nif ("),
                                  ("kernel", "    }\n}", "}\n#endif\n}")],
    "a list for a SoC that the code asks for": [INT64, ("l0", "return Check", "return IsRegBase() && Check")],
    "a template's type": [body("attrs->GetAttrPointer<T>(1);")],
    "a dtype attr": [("op_graph/warp_proto.h", PROTO), body("attrs->GetAttrPointer<int32_t>(0);")],
    "a private attr": [body("attrs->GetInt(3);"), ("infer", ".InferShape", '.PrivateAttr("hint", 0L).InferShape')],
    "counted attrs": [body("if (attrs->GetAttrNum() > 3) { attrs->GetInt(3); }")],
    "a second try": [body("auto wrap = attrs->GetBool(1); if (wrap == nullptr) { wrap = attrs->GetStr(0); }")],
    "dead code": [body("\n#if 0\nattrs->GetInt(1);\n#endif\n/* attrs->GetInt(1); */")],
    "a function that nothing calls": [("tiling", "IMPL", "void Old(Attrs* attrs) { attrs->GetInt(1); }\nIMPL")],
    "a dynamic input": [("def", '"flow").ParamType(REQUIRED)', '"flow").ParamType(DYNAMIC)'),
                        body("context->GetInputShape(6);")],
    "a needed optional input": [body("OP_CHECK_NULL_WITH_CONTEXT(context, mask); context->GetInputShape(3);")],
    "every optional input is read": [body("context->GetOptionalInputShape(3); context->GetOptionalInputShape(4);")],
    "tiling for two operators": [body("attrs->GetInt(3);"),
                                 ("tiling", "IMPL", "IMPL_OP_OPTILING(WarpV2).Tiling(Plan);\nIMPL")],
    "a test of the op type": [body('if (strcmp(context->GetNodeType(), "WarpV2") == 0) { attrs->GetInt(3); }')],
    "another operator's inference": [("op_host/bend_infershape.cpp", INFER.replace("Warp", "Bend"))],
    "a counted broadcast": [THIRD_INPUT, ("infer", "(InferShape4Broadcast)", "(Infer)"),
                            ("infer", "IMPL", "int Infer(Context* c) { return InferShape4Broadcast(c, 3); }\nIMPL")],
    "parameters of other names": [("kernel", PARAMETERS, "GM_ADDR a, GM_ADDR b, GM_ADDR c, GM_ADDR d, GM_ADDR image")],
    "parameters in a macro": [("kernel", PARAMETERS, "WARP_PORTS")],
    "a stated entry": [("kernel", "void warp", "void twist"),
                       ("def", 'AICore().AddConfig("ascend910b")',
                        'OpAICoreConfig c; c.ExtendCfgInfo("opInterface.value", "twist"); '
                        'AICore().AddConfig("ascend910b", c)')],
    "a key that is unknown": [("indexes", "10 + 1", "13"), ("kernel", "IS(12)", "IS(ELSEWHERE)")],
    "a key that is added to": [body("int key = 0; key = 10; key += 2; context->SetTilingKey(key);")],
    "one key for each dtype": [("kernel", "} else if (TILING_KEY_IS(12))", "\n#else\n} else if (TILING_KEY_IS(11))")],
    "a key with a condition": [("kernel", "if (TILING_KEY_IS(11))", "if (TILING_KEY_IS(11) && isSmall)"),
                               ("kernel", "IS(12)", "IS(11)")],
    "batch mode": [SYNC, body("constexpr uint32_t BATCH = 1; context->SetScheduleMode(BATCH);")],
    "one block": [SYNC, body("context->SetBlockDim(1);")],
    "a list for another SoC": [INT64, ("l0", "AICORE_DTYPE", "ASCEND950_DTYPE")],
    "a list for the AI CPU": [INT64, ("l0", "AICORE_DTYPE", "AICPU_DTYPE")],
}  # fmt: skip


@pytest.mark.parametrize(("expected", "words", "edits"), [(fault[0], fault[1], fault[2:]) for fault in FAULTS])
def test_a_fault_is_one_finding(audit, expected, words, edits):
    [finding] = audit(*edits)
    assert f"{finding.severity} {finding.rule}" == expected
    assert words in finding.message
    assert finding.hint


@pytest.mark.parametrize("edits", SOUND.values(), ids=SOUND)
def test_sound_or_doubtful_code_has_no_finding(audit, edits):
    assert audit(*edits) == []


def l0_with(*dtypes):
    return ("l0", "DT_FLOAT}", f"DT_FLOAT, {', '.join(dtypes)}}}")


def cases(first, second):
    return body(first), body(f"{first} {second}")


# One case of a cause, and the same with a further case.
CAUSES = {
    "attr-read-type": cases("attrs->GetInt(1);", "attrs->GetInt(1);"),
    "attr-read-narrow": cases("attrs->GetAttrPointer<int>(0);", "attrs->GetAttrPointer<int>(0);"),
    "index-past-last": cases("attrs->GetBool(3);", "attrs->GetBool(4);"),
    "index-name": cases("const int WRAP_IDX = 0; attrs->GetInt(WRAP_IDX);",
                        "const int STEPS_IDX = 1; attrs->GetBool(STEPS_IDX);"),
    "input-after-optional": cases("context->GetInputShape(3);", "context->GetInputDesc(3);"),
    "tiling-key-not-in-kernel": cases("context->SetTilingKey(13);", "context->SetTilingKey(14);"),
    "l0-dtype-without-row": (l0_with("DT_INT64"), l0_with("DT_INT64", "DT_INT8")),
}  # fmt: skip


@pytest.mark.parametrize("rule", CAUSES)
def test_a_baseline_knows_each_case_of_a_cause(tmp_path, rule):
    def new_rules(edit, update=False):
        choice = BaselineChoice(tmp_path / "baseline.json", update)
        return [finding.rule for finding in audit_paths([write(tmp_path / "warp", edit)], None, choice).findings]

    one, two = CAUSES[rule]
    assert [finding.rule for finding in findings_in(write(tmp_path / "warp", two))] == [rule]
    new_rules(one, update=True)
    assert new_rules(one) == []
    assert new_rules(two) == [rule]
    new_rules(two, update=True)
    assert new_rules(one) == []


def test_an_l0_dtype_that_has_a_binary_does_no_harm(audit):
    findings = audit(INT64, binaries("float32", "float16", "int64"))
    expected = {("warning", "l0-dtype-without-row"), ("warning", "binary-row-not-in-def")}
    assert {(finding.severity, finding.rule) for finding in findings} == expected


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_finding_points_at_the_call_however_the_file_is_saved(audit, encoding):
    text = TILING.replace("// BODY", "/* 步数 */ attrs -> GetFloat (\n0);").replace("\n", "\r\n")
    [finding] = audit(("op_host/warp_tiling.cpp", text.encode(encoding)))
    assert (finding.line, finding.column) == (9, len("    /* 步数 */ attrs -> ") + 1)
    assert finding.related[0].position.line == 10


def test_tiling_that_another_folder_holds_may_set_the_mode(tmp_path):
    shared = [("op_host/base.h", ""), ("op_host/base.cpp", "void Base(C* c) { c->SetScheduleMode(1); }")]
    write(tmp_path / "base", *shared)
    folder = write(tmp_path / "warp", SYNC, ("tiling", "namespace", '#include "../../base/op_host/base.h"\nnamespace'))
    assert findings_in(folder) == []


def test_each_operator_of_a_flat_project_has_its_own_code(tmp_path):
    def flat(op, code):
        definition = DEF.replace("AICore()", "AICore().SetTiling(optiling::Plan); AICore()")
        tiling = TILING.replace("// BODY", code).replace("IMPL_OP_OPTILING(Warp).Tiling(Plan);", "")
        return (tiling + definition).replace("Warp", op)

    texts = {
        "CMakePresets.json": "{}",
        "build.sh": "",
        "op_host/warp_indexes.h": INDEXES,
        "op_host/warp.cpp": flat("Warp", "attrs->GetFloat(0);"),
        "op_host/bend.cpp": flat("Bend", "context->SetScheduleMode(1);"),
        "op_kernel/warp.cpp": KERNEL,
        "op_kernel/bend.cpp": KERNEL.replace("void warp", "void bend"),
        "op_kernel/warp_steps.h": STEPS.replace(*SYNC[1:]),
    }
    for path, text in texts.items():
        (tmp_path / path).parent.mkdir(exist_ok=True)
        (tmp_path / path).write_text(text)
    found = [(finding.path, finding.rule) for finding in findings_in(tmp_path)]
    warp = str(tmp_path / "op_host/warp.cpp")
    assert found == [(warp, "attr-read-type"), (warp, "sync-without-batch-mode")]


def test_damaged_code_gives_findings_with_positions(tmp_path):
    rng = random.Random(16)
    pieces = ["(", ")", "{", "}", '"', "/*", "#if 0\n", "#else\n", ",", ";", "<", "::", "=", "\\\n", "enum ", "值", ""]
    for _ in range(100):
        name = rng.choice([name for name in FILES if name != "def"])
        path, text = FILES[name]
        for _ in range(4):
            at = rng.randrange(len(text) + 1)
            text = text[:at] + rng.choice(pieces) + text[at + rng.choice([0, 1, 8]) :]
        for finding in findings_in(write(tmp_path, SYNC, body("attrs->GetInt(1);"), (path, text))):
            assert finding.line >= 1
            assert finding.hint
