"""Legal C++ whose meaning is easy to get wrong. The reader must follow it exactly, or say that it cannot."""

import pytest

from opgen.adopt.readers.opdef import read_def
from tests.support.operators import def_text, read_body

A = 'Attr("a").AttrType(OPTIONAL).'
V = "std::vector<int64_t> v = {1, 2};"
M = "std::map<int, int> m = {{1, 2}};"

# Name: the default by C++'s rules, the constructor's body, and what stands before the class.
FOLLOWED = {
    "float arithmetic": (0.0, f"{A}Float(0.1f + 0.2f - 0.3f);"),
    "float against double": (False, f"{A}Bool(0.1f == 0.1);"),
    "negated unsigned": (2**32 - 1, f"{A}Int(-1u);"),
    "inverted unsigned": (2**32 - 1, f"{A}Int(~0U);"),
    "hexadecimal is unsigned": (2**31, f"{A}Int(-0x80000000);"),
    "decimal is not": (-(2**31), f"{A}Int(-2147483648);"),
    "shift of an int": (-(2**31), f"{A}Int(1 << 31);"),
    "shift of a long": (2**31, f"{A}Int(1LL << 31);"),
    "unsigned": (2**32 - 1, f"unsigned n = 1; {A}Int(n - 2);"),
    "unsigned char": (44, f"unsigned char n = 300; {A}Int(n);"),
    "size is unsigned": (True, f"std::vector<int> v; {A}Bool(v.size() - 1 > 0);"),
    "size counts bytes": (3, f'{A}Int(std::string("中").size());'),
    "type of a conditional": (0.5, f"{A}Float((true ? 1 : 2.0) / 2);"),
    "type of auto": (2.0, f"auto n = 1; n = 2.5; {A}Float(n);"),
    "type of an item": (2.0, f"{V} v.push_back(2.5); {A}Float(v[2]);"),
    "type of max": (0.5, f"{A}Float(std::max<float>(1, 0) / 2);"),
    "type of a lambda": (2.0, f"auto f = []() -> int {{ return 2.5; }}; {A}Float(f());"),
    "static local": (2, f"Next(); {A}Int(Next());", "static int Next() { static int n = 0; return ++n; }"),
    "capture by value": (11, f"int n = 1; auto f = [n] {{ return n; }}; auto g = [=] {{ return n; }}; n = 2;"
                             f"{A}Int(10 * f() + g());"),
    "capture by reference": (2, f"int n = 1; auto f = [=, &n] {{ return n; }}; n = 2; {A}Int(f());"),
    "name after a lambda": (1, f"auto f = [] {{ return k; }}; const int k = 2; {A}Int(f());", "const int k = 1;"),
    "long escapes": ("😀A", A + r'String("\U0001F600\x0041");'),
    "global name": (1, f"const int n = 3; {A}Int(::n);", "} const int n = 1; namespace ops { const int n = 2;"),
    "template value": (4, f"{A}Int(F<4>());", "const int N = 1; template <int N> static int F() { return N; }"),
    "template type": (0.5, f"{A}Float(F<float>(1));", "template <class T> static T F(T v) { return v / 2; }"),
    "initialiser with an effect": (2, f"{A}Int(n);", "static int n = 1; static int m = ++n;"),
    "initialisers come first": (1, f"n = 5; {A}Int(m);", "static int n = 1; static int m = n;"),
    "static object": (4, f"{A}Int(n);", "static int n = 1; struct R { R(int v) { n = v; } }; static R r(4);"),
}  # fmt: skip

REFUSED = {
    "write to at": (f"{V} auto& r = v.at(0); r = 7;",),
    "write to back": (f"{V} v.back() = 7;",),
    "write to a conditional": ("int p = 1, q = 2; (p ? p : q) = 9;",),
    "write in for_each": (f"{V} std::for_each(v.begin(), v.end(), [](int64_t& i) {{ i *= 2; }});",),
    "write to a map's entry": (f"{M} for (auto& [key, value] : m) value = 5;",),
    "write through find": (f"{M} m.find(1)->second++;",),
    "write through a pointer": (f"{V} auto* p = &v; *p = {{3}};",),
    "pointer to a number": ("int n = 1; int* p = &n;",),
    "use after move": (f"{V} auto w = std::move(v); {A}ListInt(v);",),
    "capture with a value": ("int n = 1; auto f = [n = 5] { return n; };",),
    "null character": (A + r'String("a\0b");',),
    "unknown escape": (A + r'String("\e");',),
    "bytes that are not text": (A + r'String("\xff");',),
    "namesake of a dtype": ('Input("x").DataType({DT_INT8});', "enum class K { DT_INT8 = 9 }; using namespace ge;"),
    "using": (f"using o::n; {A}Int(n);", "const int n = 1; namespace o { const int n = 2; }"),
    "declared below": ("F();", "} const int n = 1; namespace ops { static int F() { return n; } const int n = 2;"),
    "copy constructor": ("S s;", "struct S { int v = 1; S() {} S(const S& o) { v = 9; } };"),
    "destructor": ("S s;", "static int n; struct S { ~S() { n = 1; } };"),
    "delegation": ("S s;", "struct S { int u = 1; S() : S(5) {} S(int v) : u(v) {} };"),
    "own operator": ("S s{1}, t{2}; s == t;", "struct S { int v; bool operator==(const S&) const { return true; } };"),
    "braces left out": ("int m[2][2] = {1, 2, 3, 4};",),
    "include in the constructor": ('#include "ports.h"',),
    "include in a list": (f'{A}ListInt({{1,\n#include "more.inc"\n}});',),
}  # fmt: skip

NOTED = {
    "object of an unknown class": 'static Registrar r("Op");',
    "the same without arguments": "static Registrar r;",
    "call of a template": "static int r = Register<int>();",
    "constructor that registers": "struct R { R() { Register(); } }; static R r;",
    "constructor attribute": "static __attribute__((constructor)) void Init() {}",
    "default for a macro": "#ifndef N\n#define N 3\n#endif",
    "elif": "#if 0\n#elif FAST\n#endif",
    "source that is not found": '#include "infer.cpp"',
    "config of another operator": "REGISTER_OP_AICORE_CONFIG(Other, ascend910b, Config);",
}


@pytest.mark.parametrize("name", FOLLOWED)
def test_followed(name):
    expected, *code = FOLLOWED[name]
    file = read_body(*code)
    assert (file.unread, file.extras) == ((), ())
    default = file.defs[0].attrs[0].default
    assert (default, type(default)) == (expected, type(expected))


@pytest.mark.parametrize("name", REFUSED)
def test_refused(name):
    (note,) = read_body(*REFUSED[name]).unread
    assert "not valid C++" not in note.message


@pytest.mark.parametrize("name", NOTED)
def test_noted(name):
    file = read_body("", NOTED[name])
    assert (len(file.unread), len(file.extras)) == (0, 1)


@pytest.mark.parametrize("code", ["IMPL_OP(Op).InferShape(Infer);", "int Exported() { return 1; }", "Registrar r;"])
def test_what_an_included_file_does_is_noted(tmp_path, code):
    (tmp_path / "more.h").write_text(code)
    (note,) = read_def(tmp_path / "op_def.cpp", '#include "more.h"\n' + def_text("")).extras
    assert note.position.path == str(tmp_path / "more.h")
