"""Each idiom must give input `x` the dtypes float32, float32, int8."""

from pathlib import Path

import pytest

from opgen.adopt.readers.opdef import read_def
from tests.support.operators import def_text, read_body

F, I8 = "ge::DT_FLOAT", "ge::DT_INT8"
LIST = f"{{{F}, {F}, {I8}}}"
VECTOR = "std::vector<ge::DataType>"
USE = 'this->Input("x").DataType(t);'

# Name: the constructor's body, then what stands before the class, then other members.
IDIOMS = {
    "literal": (f'this->Input("x").DataType({LIST});',),
    "comments": (f'Input("x") // first\n.DataType({{{F}, /* a, b */ {F}, {I8},}});',),
    "using namespace": ('Input("x").DataType({DT_FLOAT, DataType::DT_FLOAT, DT_INT8});', "using namespace ge;"),
    "global": (USE, f"static const {VECTOR} t = {LIST};"),
    "member": (USE, "", f"const {VECTOR} t = {LIST};"),
    "static member": ('Input("x").DataType(Op::t);', "", f"static inline const {VECTOR} t{LIST};"),
    "namespaces": (
        'Input("x").DataType(b::t);',
        f"namespace a {{ const {VECTOR} t = {{{I8}}}; }} namespace b {{ const {VECTOR} t = {LIST}; }}",
    ),
    "braced vector": ('Input("x").DataType({t});', f"const {VECTOR} t = {LIST};"),
    "filled": (f"{VECTOR} t(2, {F}); t.push_back({I8}); {USE}",),
    "filled from names": (f"{VECTOR} t(n, {F}); t.back(); t[2] = {I8}; {USE}", "constexpr size_t n = 7 / 2;"),
    "filled in braces": (f"size_t n = 2; {VECTOR} t{{n, {F}}}; t.emplace_back({I8}); {USE}",),
    "insert": (f"{VECTOR} t, u = {{{I8}}}; t.insert(t.end(), 2, {F}); t.insert(t.end(), u.begin(), u.end()); {USE}",),
    "copies are separate": (f"{VECTOR} t = {LIST}; auto u = t; u.clear(); {USE}",),
    "references are not": (f"{VECTOR} t = {{{F}, {F}}}; auto& u = t; u.push_back({I8}); {USE}",),
    "plain array": (f"ge::DataType a[] = {LIST}; {VECTOR} t(std::begin(a), std::end(a)); {USE}",),
    "global from an array": (USE, f"const ge::DataType a[3] = {LIST}; const {VECTOR} t(std::begin(a), std::end(a));"),
    "std::array": (
        f"{VECTOR} t(std::get<1>(both).begin(), both[1].end()); {USE}",
        f"""constexpr size_t N = 3;
        static constexpr std::array<std::array<ge::DataType, N>, 2> Make() {{
            std::array<ge::DataType, N> a{{}}, b{{}}; b[N - 1] = {I8}; return {{a, b}}; }}
        static constexpr auto both = Make();""",
    ),
    "helper": ('Input("x").DataType(Types(2));', f"static {VECTOR} Types(int n, ge::DataType last = {I8}) {{"
               f" {VECTOR} t(n, {F}); t.push_back(last); return t; }}"),
    "method": ('Add("x");', "", f"void Add(const std::string& n) {{ this->Input(n.c_str()).DataType({LIST}); }}"),
    "template": ("Add(*this);", f'template <typename T> inline void Add(T& op) {{ op.Input("x").DataType({LIST}); }}'),
    "lambda": (f'auto add = [this](const char* n) -> OpParamDef& {{ return Input(n); }}; add("x").DataType({LIST});',),
    "for": (f"{VECTOR} t; for (int i = 0; ; ++i) {{ if (i == 1) continue; if (i > 3) break;"
            f" t.push_back(i < 3 ? {F} : {I8}); }} {USE}",),
    "while": (f"{VECTOR} t; int i = 2; while (i-- > 0) t.push_back({F}); do t.push_back({I8}); while (false); {USE}",),
    "range for": (f"{VECTOR} t = {{{I8}, {I8}, {F}}}; for (auto& d : t) d = d == {F} ? {I8} : {F}; {USE}",),
    "switch and for_each": (
        f"{VECTOR} t, u = {{ge::DT_BF16, {F}, ge::DT_BOOL}};"
        f"std::for_each(u.cbegin(), u.cend(), [&t](ge::DataType d) {{ t.push_back(Wide(d)); }}); {USE}",
        f"inline ge::DataType Wide(ge::DataType d) {{ switch (d) {{ case ge::DT_BF16: case {F}: return {F};"
        f" default: break; }} return {I8}; }}",
    ),
    "transform": (f"{VECTOR} t; std::vector<int> u = {{0, 0, 2}}; std::transform(u.begin(), u.end(),"
                  f" std::back_inserter(t), [](int v) {{ return static_cast<ge::DataType>(v); }}); {USE}",),
    "map": (
        f'auto t = m.find("new") != m.end() && strcmp("a", "b") != 0 ? m.find("new")->second : m.at("old"); {USE}',
        f'static const std::map<std::string, {VECTOR}> m = {{{{"old", {{{I8}}}}}, {{"new", {LIST}}}}};',
    ),
    "map in key order": (
        f"{VECTOR} t; for (const auto& [key, d] : m) t.push_back(d); {USE}",
        f"const std::map<int, ge::DataType> m = {{{{9, {I8}}}, {{1, {F}}}, {{2, {F}}}}};",
    ),
    "struct": (
        f"{VECTOR} t; for (const Row& row : rows) t.push_back(row.in); {USE}",
        f"struct Row {{ ge::DataType in; int n = 1; }};"
        f"const std::vector<Row> rows = {{{{{F}}}, {{{F}, 2}}, {{{I8}}}}};",
    ),
    "class": (
        'Columns c(2); Input("x").DataType(c.Get());',
        f"class Columns {{ public: explicit Columns(size_t n) : t_(n, {F}) {{ t_.push_back({I8}); }}"
        f" {VECTOR} Get() const {{ return t_; }} private: {VECTOR} t_; }};",
    ),
    "alias and enum": (f"List t(TWO, {F}); t.push_back({I8}); {USE}",
                       f"using List = {VECTOR}; enum {{ ONE = 1, TWO }};"),
    "define": ('Input("x").DataType(TYPES);', f"#define TWO {F}, \\\n {F}\n#define TYPES {{TWO, {I8}}} // all"),
    "macro with arguments": (
        "PORT(In, x, DT(FLOAT), DT(FLOAT), DT(INT8));",
        "#define DT(n) ge::DT_##n\n#define PORT(side, n, ...) this->side##put(#n).DataType({__VA_ARGS__})",
    ),
    "disabled code": (f'#if 0\nnot C++ at all\n#else\nInput("x").DataType({LIST});\n#endif',),
}  # fmt: skip


@pytest.mark.parametrize("idiom", IDIOMS)
def test_idiom(idiom):
    file = read_body(*IDIOMS[idiom])
    assert (file.unread, file.extras, file.faults) == ((), (), ())
    assert [(port.name, port.dtypes) for port in file.defs[0].inputs] == [("x", ("float32", "float32", "int8"))]


def test_header_beside_the_file_can_hold_the_whole_class(tmp_path):
    (tmp_path / "shared.h").write_text(
        "#ifndef SHARED_H\n#define SHARED_H\n"
        "#define BEGIN(N) class My##N : public OpDef { public: explicit My##N(const char* n) : OpDef(n) {\n"
        '#define END this->AICore().AddConfig("ascend950"); } };\n#endif\n'
    )
    text = f'#include "shared.h"\nnamespace ops {{\nBEGIN(Op)\nInput("x").DataType({LIST});\nEND\nOP_ADD(MyOp);\n}}'
    file = read_def(tmp_path / "op_def.cpp", text)
    assert (file.unread, file.extras) == ((), ())
    assert (file.defs[0].op, list(file.defs[0].socs)) == ("MyOp", ["ascend950"])
    assert file.defs[0].inputs[0].position.line == 4


def test_base_class_and_constructor_outside_the_class():
    text = """
    class Base : public OpDef { public: explicit Base(const char* n) : OpDef(n) { Attr("a").Int(); } };
    class Op : public Base { public: explicit Op(const char* n); };
    Op::Op(const char* n) : Base(n) { Attr("b").Int(); }
    OP_ADD(Op);"""
    assert [attr.name for attr in read_def(Path("d.cpp"), text).defs[0].attrs] == ["a", "b"]


@pytest.mark.parametrize(
    ("call", "expected"),
    [
        ("Int(-7 / 2)", -3),
        ("Int(-7 % 2)", -1),
        ("Int(0x10 + 010 + 1'000LL)", 1024),
        ("Int(1 << 4 | 1)", 17),
        ("Int(static_cast<int8_t>(200))", -56),
        ("Int(std::numeric_limits<int64_t>::max())", 2**63 - 1),
        ("Int(INT32_MIN)", -(2**31)),
        ("Int(ge::DT_INT64)", 9),
        ("Float(0.1)", 0.10000000149011612),
        ("Float(1e39)", float("inf")),
        ("Bool(1)", True),
        (r'String("a\"\n" "\x41中")', 'a"\nA中'),
        ('String(R"(a\\n)")', "a\\n"),
        ("ListListInt({{1, 2}, {3}})", ((1, 2), (3,))),
        ("ListFloat({})", ()),
    ],
)
def test_values_follow_cpp(call, expected):
    default = read_body(f'Attr("a").AttrType(OPTIONAL).{call};').defs[0].attrs[0].default
    assert (default, type(default)) == (expected, type(expected))


def test_what_is_not_understood_is_reported_and_the_rest_is_read():
    file = read_body('Input("a").DataType(Elsewhere());\nInput("b").Sparkle();\ngoto end;\nAttr("c").Int();')
    assert [note.position.line for note in file.unread] == [6, 7, 8]
    assert "Elsewhere" in file.unread[0].message
    assert "Sparkle" in file.unread[1].message
    assert file.defs[0].attrs[0].name == "c"


@pytest.mark.parametrize(
    ("body", "before", "message"),
    [
        ("while (true) {}", "", "steps"),
        ("Loop();", "void Loop() { Loop(); }", "too deeply"),
        (f"{VECTOR} t(1LL << 40, {F});", "", "steps"),
        ('std::string s = "ab"; for (;;) s += s;', "", "steps"),
        ("int64_t n = 2; for (;;) n = n * n + 1;", "", "64 bits"),
        (
            "A9;",
            "#define A0 x x x x x x x x\n" + "".join(f"#define A{n + 1} {f'A{n} ' * 9}\n" for n in range(9)),
            "steps",
        ),
        ("std::unordered_set<int> s = {1, 2}; for (int i : s) {}", "", "order"),
        ('Input("x").DataType({ge::DT_FLOAT);', "", "not valid C++"),
        ("int z = 0; int n = 1 / z;", "", "1 / z"),
    ],
)
def test_refusals(body, before, message):
    assert message in read_body(body, before).unread[0].message


def test_code_with_other_effects_is_noted():
    body = '#ifdef FAST\nAttr("a").Int();\n#endif\nAICore().SetCheckSupport(Check);'
    before = "static int Check() { return 0; } static int done = []() { return Add(); }(); "
    before += "int Exported() { return 1; }"
    file = read_def(Path("d.cpp"), def_text(body, before) + "IMPL_OP(Op).InferShape(Infer);\n")
    assert file.unread == ()
    assert file.defs[0].attrs == ()
    assert file.defs[0].callbacks == ("SetCheckSupport",)
    for word in ("#ifdef FAST", "SetCheckSupport", "`done`", "`Exported`", "IMPL_OP"):
        assert sum(word in note.message for note in file.extras) == 1


def test_callbacks_need_not_be_understood():
    before = 'static int Tile(int n) { OP_CHECK_IF(n < 0, OP_LOGE("bad"), return -1); return 0; }'
    file = read_body("SetInferShape(ge::Elsewhere); AICore().SetTiling(Tile);", before)
    assert (file.unread, file.defs[0].callbacks) == ((), ("SetInferShape", "SetTiling"))
