"""Each function here is written for its test. What a recovered rule must give is worked out from the C++."""

import pytest
import yaml

import opgen
from opgen.adopt.folders import find_folders
from opgen.adopt.importing.folder import import_folder
from tests.support.hand_written import write_folder

DEF_PATH, CODE_PATH = "op_host/scale_def.cpp", "op_host/scale_infershape.cpp"
ATTRS = """
this->Attr("axis").AttrType(OPTIONAL).Int(0);
this->Attr("mode").AttrType(OPTIONAL).String("none");
this->Attr("sizes").AttrType(OPTIONAL).ListInt({1});
this->Attr("dst_type").AttrType(OPTIONAL).Int(0);
"""


def port(side, name, kind="REQUIRED", dtypes="DT_FLOAT, DT_FLOAT16"):
    formats = ", ".join(["ge::FORMAT_ND"] * len(dtypes.split()))
    listed = dtypes.replace("DT_", "ge::DT_")
    return f'this->{side}("{name}").ParamType({kind}).DataType({{{listed}}}).Format({{{formats}}});\n'


PORTS = port("Input", "x") + port("Input", "from") + port("Input", "bias", "OPTIONAL") + port("Output", "y")


def definition(ports=PORTS, more=""):
    return f"""namespace ops {{
class Scale : public OpDef {{
public:
    explicit Scale(const char* name) : OpDef(name) {{ {ports} {ATTRS} {more} this->AICore().AddConfig("ascend950"); }}
}};
OP_ADD(Scale);
}}"""


def function(body):
    return f"""static ge::graphStatus Infer(gert::InferShapeContext* context) {{
const gert::Shape* x = context->GetInputShape(0); OP_CHECK_NULL_WITH_CONTEXT(context, x);
auto w = context->GetInputShape(1); auto y = context->GetOutputShape(0); auto attrs = context->GetAttrs();
{body}
return ge::GRAPH_SUCCESS;
}}"""


def code(body, above=""):
    return f"namespace ops {{ {above} {function(body)}\nIMPL_OP_INFERSHAPE(Scale).InferShape(Infer);\n}}"


@pytest.fixture
def recovered(imported):
    return lambda text, ports=PORTS, **more: imported({DEF_PATH: definition(ports), CODE_PATH: text, **more}).text


def shape_rule(text):
    return yaml.safe_load(text)["outputs"]["y"].get("shape")


def remarks(text):
    return " ".join(line.lstrip("# ") for line in text.splitlines() if line.startswith("#"))


EACH_DIM = "for (size_t i = 0; i < x->GetDimNum(); ++i)"
REFUSE = 'OP_LOGE(context, "no"), return ge::GRAPH_FAILED'


@pytest.mark.parametrize(
    ("body", "rule"),
    [
        ("*y = *x;", "x.shape"),
        ('OP_LOGD(context, "a; %s", Ops::Base::ToString(*x).c_str()); *y = *w;', "from_.shape"),
        ("if (x == nullptr || !y) { return ge::GRAPH_FAILED; } *y = *x;", "x.shape"),
        ("return Ops::Base::InferShape4Elewise(context);", "x.shape"),
        ("const size_t n = 2; return InferShape4Broadcast(context, n);", "broadcast(x.shape, from_.shape)"),
        (f"OP_CHECK_IF(!BroadcastShape(x, w, y), {REFUSE});", "broadcast(x.shape, from_.shape)"),
        (f"y->SetDimNum(x->GetDimNum()); {EACH_DIM} {{ auto d = x->GetDim(i); y->SetDim(i, d); }}", "x.shape"),
        (f"y->SetDimNum(0); {EACH_DIM} y->AppendDim((*x)[i]);", "x.shape"),
        ("if (IsUnknownRank(*x)) { SetUnknownRank(*y); return GRAPH_SUCCESS; } *y = *x;", "x.shape"),
        ("y->SetDimNum(0);", "()"),
        ("y->SetDimNum(2); y->SetDim(1, 8); y->SetDim(0, w->GetDim(0));", "(from_.shape[0], 8)"),
        ("*y = gert::Shape({1, 2});", "(1, 2)"),
        ("gert::Shape copy = *x; auto& same = *y; same = copy; copy.SetDimNum(0);", "x.shape"),
        ("auto p = x; p = w; *y = *p;", "from_.shape"),
        ("*y = *x; y->AppendDim(3);", "x.shape + (3,)"),
        ('*y = *x; if (strcmp(attrs->GetStr(1), "none") != 0) y->SetScalar();', "() if mode != 'none' else x.shape"),
    ],
)
def test_common_ways_to_set_a_shape_give_the_plain_rule_and_nothing_else(recovered, body, rule):
    text = recovered(code(body))
    assert (shape_rule(text), yaml.safe_load(text).get("checks"), remarks(text)) == (rule, None, "")


@pytest.mark.parametrize(
    ("body", "calls"),
    [
        (
            "*y = *x; size_t last = x->GetDimNum() - 1; y->SetDim(last, x->GetDim(last) / 2);",
            [({"x": (3, 7)}, {}, (3, 3)), ({"x": ()}, {}, ())],
        ),
        (
            f"""int64_t rank = x->GetDimNum(); int64_t a = *attrs->GetAttrPointer<int64_t>(0);
            OP_CHECK_IF(a < -rank || a >= rank, {REFUSE}); if (a < 0) a += rank; *y = *x; y->SetDim(a, 1);""",
            [({"x": (3, 7)}, {"axis": -1}, (3, 1)), ({"x": (3, 7)}, {}, (1, 7)), ({"x": (3, 7)}, {"axis": 2}, None)],
        ),
        # The rank is unsigned, so a negative axis compares as a huge one.
        (
            f"OP_CHECK_IF(*attrs->GetInt(0) >= x->GetDimNum(), {REFUSE}); *y = *x;",
            [({"x": (3, 7)}, {"axis": 1}, (3, 7)), ({"x": (3, 7)}, {"axis": -1}, None)],
        ),
        (
            f"""auto b = context->GetOptionalInputShape(2); *y = *x;
            OP_CHECK_IF(b != nullptr && b->GetDimNum() != 1, {REFUSE});""",
            [({"x": (3,)}, {}, (3,)), ({"x": (3,), "bias": (4,)}, {}, (3,)), ({"x": (3,), "bias": ()}, {}, None)],
        ),
        (
            f"{EACH_DIM} {{ if (x->GetDim(i) != -1 && x->GetDim(i) > 9) return GRAPH_FAILED; }} *y = *x;",
            [({"x": (9, 1)}, {}, (9, 1)), ({"x": (1, 10)}, {}, None), ({"x": (-1, 2)}, {}, (-1, 2))],
        ),
        (
            f"""OP_CHECK_IF(x->GetDimNum() < w->GetDimNum(), {REFUSE}); y->SetDimNum(x->GetDimNum());
            {EACH_DIM} y->SetDim(i, i < x->GetDimNum() - w->GetDimNum() ? x->GetDim(i) : 1);""",
            [({"x": (2, 3, 4), "from": (3, 4)}, {}, (2, 1, 1)), ({"x": (2,), "from": (3, 4)}, {}, None)],
        ),
        (
            "y->SetDimNum(1); y->SetDim(0, 5); for (size_t i = 1; i < x->GetDimNum(); i++) y->AppendDim((*x)[i]);",
            [({"x": (2, 3, 4)}, {}, (5, 3, 4)), ({"x": ()}, {}, (5,))],
        ),
        (
            """auto sizes = attrs->GetListInt(2); y->SetDimNum(sizes->GetSize());
            for (size_t i = 0; i < sizes->GetSize(); ++i) y->SetDim(i, sizes->GetData()[i] + 1);""",
            [({}, {"sizes": [4, 5]}, (5, 6))],
        ),
        (
            f"gert::Shape both; OP_CHECK_IF(!BroadcastShape(x, w, &both), {REFUSE}); *y = *x;",
            [({"x": (3,), "from": (2, 1)}, {}, (3,)), ({"x": (3,), "from": (2,)}, {}, None)],
        ),
        (
            "if (InferShape4Broadcast(context) != GRAPH_SUCCESS) return GRAPH_FAILED; y->SetScalar();",
            [({"x": (3,), "from": (1,)}, {}, ()), ({"x": (3,), "from": (2,)}, {}, None)],
        ),
        (
            """const std::set<int64_t> allowed = {1, 4}; *y = *x;
            if (allowed.count(x->GetDimNum()) == 0) return GRAPH_FAILED;""",
            [({"x": (3,)}, {}, (3,)), ({"x": (3, 3)}, {}, None)],
        ),
    ],
)
def test_recovered_rules_and_checks_give_what_the_code_gives(recovered, tmp_path, body, calls):
    (spec := tmp_path / "scale.yaml").write_text(recovered(code(body)))
    op = opgen.load(spec)
    for shapes, attrs, expected in calls:
        inputs = {name: opgen.TensorDesc(shape, "float32") for name, shape in ({"x": (), "from": ()} | shapes).items()}
        if expected is None:
            with pytest.raises(opgen.CallError):
                op.infer(inputs, attrs)
        else:
            assert op.infer(inputs, attrs)["y"].shape == expected


def test_a_refusal_keeps_the_first_message_that_it_logs(recovered):
    helper = """bool Same(const gert::Shape& a, const gert::Shape& b) {
    if (a.GetDimNum() != b.GetDimNum()) return false;
    for (size_t i = 0; i < a.GetDimNum(); ++i) if (a[i] != b[i]) return false;
    return true; }
    bool Valid(const gert::Shape* x, const gert::Shape* w) {
    OP_CHECK_IF(!Same(*x, *w), OP_LOGE("Scale", "形状 must agree"), return false); return true; }"""
    text = recovered(code(f"OP_CHECK_IF(!Valid(x, w), {REFUSE}); *y = *x;", helper))
    assert yaml.safe_load(text)["checks"] == [{"rule": "x.shape == from_.shape", "message": "形状 must agree"}]


@pytest.mark.parametrize(
    ("body", "reason"),
    [
        ("*y = *x; Mystery(y);", "`Mystery` is not a function"),
        ("if (x->GetDimNum() == 7) { Mystery(); } *y = *x;", "`Mystery` is not a function"),
        ("if (IsUnknownRank(*x)) { return Mystery(); } *y = *x;", "`Mystery` is not a function"),
        (f"{EACH_DIM} if (x->GetDim(i) == -1) {{ Mystery(); }} *y = *x;", "`Mystery` is not a function"),
        ("y->SetDimNum(2); y->SetDim(0, 1);", "not every dim"),
        ("y->AppendDim(1);", "before it is set"),
        ("y->SetDimNum(x->GetShapeSize());", "a number of elements"),
        ("if (x->GetDimNum() == 1) { *y = *x; }", "for some calls only"),
        ("y->SetDimNum(1); y->SetDim(0, -1);", "leaves a dim of `y` unknown"),
        ("", "gives `y` no shape"),
        ("*y = gert::Shape({*attrs->GetInt(0) / 2});", "may be negative"),
        ("*y = *x; if (*attrs->GetBool(0)) y->SetScalar();", "is read as `bool`"),
        (f"int64_t n = 0; {EACH_DIM} n += x->GetDim(i); *y = gert::Shape({{n}});", "from turn to turn"),
        (f"*y = *x; {EACH_DIM} y->SetDim(i, y->GetDim(0) + 1);", "reads a shape that it changes"),
        ("*y = *x; int64_t n = x->GetDim(0); while (n > 0) { n--; }", "how often this loop runs"),
        ("*y = *x; auto n = x->GetDim(0); for (int i = 0; i < 60; ++i) n = n * n;", "too involved"),
        ("*y = *x; BroadcastShape(x, y, y);", "overwrites"),
        ("if (!BroadcastShape(x, w, y)) { *y = *x; }", "cannot be broadcast"),
        ("*y = *x; calls += 1;", "outlives the call"),
        ("static int64_t n = 0; n += 1; *y = gert::Shape({n});", "outlives the call"),
        ("static gert::Shape s; s.AppendDim(x->GetDim(0)); *y = s;", "outlives the call"),
        ("if (x->GetDimNum() == 1) last = *x; *y = last;", "outlives the call"),
        ("const_cast<gert::Shape*>(x)->SetDim(0, 1); *y = *context->GetInputShape(0);", "outlives the call"),
        ("static size_t n = x->GetDimNum(); *y = gert::Shape({n});", "what the first call gave it"),
        ("static gert::Shape first = *x; *y = first;", "what the first call gave it"),
        ("*y = *x; for (size_t i = 0; i < y->GetDimNum(); ++i) y->AppendDim(1);", "tells how often it runs"),
        ("*y = *x; if ((*x)[0] == -1 && (*x)[1] == -1 && (*x)[2] == -1) Mystery();", "`Mystery` is not a function"),
        ('int n = 0; OP_LOGD(context, "%d", n++); *y = *x;', "a message changes a variable"),
        ("return InferShape4Broadcast(context, 4);", "refuses every call"),
        ("\n#ifdef FAST\n*y = *w;\n#else\n*y = *x;\n#endif\n", "depends on how the file is built"),
    ],
)
def test_a_function_that_is_not_wholly_understood_gives_only_a_remark(recovered, body, reason):
    text = recovered(code(body, "static int calls = 0; gert::Shape last;"))
    assert shape_rule(text) is None
    assert "checks" not in yaml.safe_load(text)
    assert remarks(text).startswith(f"No shape rule: {CODE_PATH}:")
    assert reason in remarks(text)


def test_the_files_own_logging_macros_are_followed(recovered):
    macro = "\n#define FAIL_IF(c, text, ...) if (c) { OP_LOGE(context, text, ##__VA_ARGS__); return GRAPH_FAILED; }\n"
    body = 'FAIL_IF(x->IsScalar(), "x is a scalar"); FAIL_IF(w->GetDim(0) > 4, "%" PRId64, w->GetDim(0)); *y = *x;'
    checks = yaml.safe_load(recovered(code(body, macro)))["checks"]
    assert checks == [{"rule": "x.rank != 0", "message": "x is a scalar"}, "from_.shape[0] <= 4"]


def test_the_remark_has_the_line_of_what_is_not_understood(recovered):
    assert f"{CODE_PATH}:6:" in remarks(recovered(code("*y = *x;\n\nMystery(y);")))


@pytest.mark.parametrize(
    "body",
    [
        "*y = *x; if (IsUnknownRank(*w)) SetUnknownRank(*y);",
        "*y = *x; if (IsUnknownShape(*x)) return GRAPH_FAILED;",
        f"y->SetDimNum(x->GetDimNum()); {EACH_DIM} y->SetDim(i, x->GetDim(i) < 0 ? 1 : x->GetDim(i));",
    ],
)
def test_a_branch_for_unknowns_that_the_rule_does_not_match_is_named(recovered, body):
    text = recovered(code(body))
    assert shape_rule(text) == "x.shape"
    assert remarks(text).startswith(f"Compare: {CODE_PATH}:")


@pytest.mark.parametrize(
    ("text", "rule"),
    [
        ("IMPL_OP_INFERSHAPE(Scale)\n  .InferShape(Ops::Base::InferShape4Elewise);", "x.shape"),
        (
            "IMPL_OP(Scale).InputsDataDependency({1}).InferShape(InferShape4Broadcast);",
            "broadcast(x.shape, from_.shape)",
        ),
        ("IMPL_OP(Scale).InferShape([](gert::InferShapeContext* c) { return InferShape4Elewise(c); });", "x.shape"),
        ("\ufeff" + code("*y = *x; // 输出").replace("\n", "\r\n"), "x.shape"),
        ("// IMPL_OP_INFERSHAPE(Scale).InferShape(InferShape4Elewise);", None),
        ("IMPL_OP_INFERSHAPE(ScaleV2).InferShape(InferShape4Elewise);", None),
    ],
)
def test_registrations(recovered, text, rule):
    assert shape_rule(recovered(text)) == rule


def test_an_arch_that_infers_otherwise_leaves_no_rule(recovered):
    text = recovered(code("*y = *x;"), **{"op_host/arch35/scale_infershape.cpp": code("*y = *w;")})
    assert shape_rule(text) is None
    assert "a second function is registered" in remarks(text)


def test_inference_in_the_defs_own_file(imported):
    text = f"namespace ge {{ {function('*y = *w;')} }}\n" + definition(more="this->SetInferShape(ge::Infer);")
    assert shape_rule(imported({"op_host/scale.cpp": text}).text) == "from_.shape"


def test_a_family_shares_a_file_and_helpers_keep_their_own_constants(tmp_path):
    files = {
        "build.sh": "",
        "cmake/func.cmake": "",
        "common/inc/copy.h": "#define NOT_NULL OP_CHECK_NULL_WITH_CONTEXT\nvoid Copy(gert::InferShapeContext* c);",
        "common/inc/copy.cpp": """#include "copy.h"\nstatic const int IN = 1;
            void Copy(gert::InferShapeContext* c) { *c->GetOutputShape(0) = *c->GetInputShape(IN); }""",
        f"math/scale/{DEF_PATH}": definition(),
        "math/family/op_host/family_infershape.cpp": '#include "copy.h"\n'
        + code("NOT_NULL(context, y); Copy(context);", "static const int IN = 0;"),
    }
    (folder,) = find_folders([write_folder(tmp_path, files) / "math" / "scale"])
    assert shape_rule(import_folder(folder, "math/scale").text) == "from_.shape"


def test_a_header_in_the_projects_include_folder_is_found(recovered):
    files = {"CMakeLists.txt": "", "include/kit/copy.h": "#define COPY(from, to) *to = *from;"}
    assert shape_rule(recovered('#include "kit/copy.h"\n' + code("COPY(w, y)"), **files)) == "from_.shape"


def test_an_in_place_output_needs_no_rule(recovered):
    text = recovered(code("*y = *x;"), PORTS.replace('Output("y")', 'Output("x")'))
    assert "shape" not in yaml.safe_load(text)["outputs"]["x"]
    assert remarks(text) == ""


def test_an_index_after_an_optional_input_counts_only_what_is_there(recovered):
    ports = port("Input", "x") + port("Input", "bias", "OPTIONAL") + port("Input", "z") + port("Output", "y")
    assert shape_rule(recovered(code("*y = *w;"), ports)) == "z.shape if bias is None else bias.shape"


def test_a_list_of_tensors_is_copied(recovered):
    text = """graphStatus Each(gert::InferShapeContext* c) {
    auto n = c->GetIrInputInstanceInfo(0)->GetInstanceNum();
    if (n != c->GetComputeNodeOutputNum()) return GRAPH_FAILED;
    for (uint32_t i = 0; i < n; i++) *c->GetOutputShape(i) = *c->GetDynamicInputShape(0, i);
    return GRAPH_SUCCESS; }
    IMPL_OP_INFERSHAPE(Scale).InferShape(Each);"""
    spec = recovered(text, port("Input", "x", "DYNAMIC") + port("Output", "y", "DYNAMIC"))
    assert (shape_rule(spec), remarks(spec)) == ("tuple(each.shape for each in x)", "")


def test_a_prototype_in_another_order_leaves_the_indices_in_doubt(recovered):
    proto = """REG_OP(Scale).INPUT(from, TensorType({DT_FLOAT, DT_FLOAT16}))
    .INPUT(x, TensorType({DT_FLOAT, DT_FLOAT16}))
    .OUTPUT(y, TensorType({DT_FLOAT, DT_FLOAT16})).OP_END_FACTORY_REG(Scale)"""
    text = recovered(code("*y = *x;"), **{"op_graph/scale_proto.h": proto})
    assert shape_rule(text) is None
    assert "inputs in different orders" in remarks(text)


CAST = port("Input", "x", dtypes="DT_FLOAT, DT_FLOAT16, DT_FLOAT16")
CAST += port("Output", "y", dtypes="DT_INT8, DT_INT8, DT_INT32")
WANTED = "auto wanted = static_cast<ge::DataType>(*c->GetAttrs()->GetAttrPointer<int32_t>(3));"


def dtype_code(body):
    return {
        "op_graph/scale_graph_infer.cpp": f"""graphStatus Types(gert::InferDataTypeContext* c) {{
        {body} return GRAPH_SUCCESS; }}
        IMPL_OP(Scale).InferDataType(Types);"""
    }


def test_a_dtype_that_an_attr_names_is_recovered_with_its_check(recovered):
    body = (
        f"{WANTED} if (wanted != DT_INT8 && wanted != DT_INT32) return GRAPH_FAILED; c->SetOutputDataType(0, wanted);"
    )
    spec = yaml.safe_load(recovered("", CAST, **dtype_code(body)))
    assert spec["outputs"]["y"].pop("dtype_from") == "dst_type"
    assert spec.pop("checks") == ["dst_type in (int8, int32)"]
    assert spec == yaml.safe_load(recovered("", CAST))


@pytest.mark.parametrize(
    ("body", "reason"),
    [
        ("c->SetOutputDataType(0, DT_INT8);", "the def has `y` int32"),
        (f"{WANTED} if (wanted != DT_INT8) return GRAPH_FAILED; c->SetOutputDataType(0, wanted);", "has `y` int32"),
        (
            f"{WANTED} if (c->GetInputDataType(0) == DT_FLOAT) return GRAPH_FAILED; c->SetOutputDataType(0, wanted);",
            "refuses the call with `x` float32",
        ),
    ],
)
def test_a_dtype_rule_that_would_narrow_the_def_is_left_out(recovered, body, reason):
    text = recovered("", CAST, **dtype_code(body))
    assert yaml.safe_load(text) == yaml.safe_load(recovered("", CAST))
    assert reason in remarks(text)


def test_a_dtype_that_the_spec_says_already_gets_no_rule(recovered):
    assert recovered("", **dtype_code("c->SetOutputDataType(0, c->GetInputDataType(0));")) == recovered("")
