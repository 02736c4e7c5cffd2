import re

import pytest

from opgen.adopt.readers.code.constants import Constants
from opgen.adopt.readers.code.folder import CodeFolder
from opgen.adopt.readers.code.registrations import registrations_in


@pytest.fixture
def read(tmp_path):
    def read(text, header=""):
        (tmp_path / "op_host").mkdir()
        (tmp_path / "op_host/a.cpp").write_text(f'#include "b.h"\n{text}')
        (tmp_path / "op_host/b.h").write_text(f'#include "b.h"\n{header}')
        folder = CodeFolder(tmp_path)
        return folder, folder.host[0]

    return read


@pytest.mark.parametrize(
    ("header", "code", "value"),
    [
        ("", "void f() { use(0x10U); }", 16),
        ("", "void f() { use(010); }", 8),
        ("const int A = 1, B = A + 2;", "void f() { use(B << 1); }", 6),
        ("constexpr static unsigned int A{4};", "void f() { use(A); }", 4),
        ("#define A 3 // three", "void f() { use(A); }", 3),
        ("#define A 1 + 2", "void f() { use(A * 2); }", None),
        ("enum { A = 2, B, C };", "void f() { use(C); }", 4),
        ("enum class In : int { X, Y };\nenum class Out { Y };", "void f() { use(static_cast<int>(In::Y)); }", 1),
        ("enum class In { X, Y };\nconst int Y = 5;", "void f() { use(Y); }", 5),
        ("namespace a { const int N = 1; } namespace b { const int N = 2; }", "void f() { use(b::N); }", 2),
        ("namespace a { const int N = 1; } namespace b { const int N = 2; }", "void f() { use(N); }", None),
        ("#ifdef X\nconst int N = 1;\n#else\nconst int N = 2;\n#endif", "void f() { use(N); }", None),
        ("const int N = 1;", "void f() { const int N = 2; { const int N = 3; } use(N); }", 2),
        ("", "void g() { const int N = 2; } void f() { use(N); }", None),
        ("const int at = 1;", "void f(int at) { use(at); }", None),
        ("const int AT = 1;", "void f() { for (int AT = 0; AT < 9; ++AT) { use(AT); } }", None),
        ("", "void f(const int at = 1) { use(at); }", None),
        ("struct S { static const int N = 7; };", "void S::f() { use(N); }", 7),
        ("const int A = B; const int B = A;", "void f() { use(A); }", None),
        ("const int A = count();", "void f() { use(A); }", None),
        ("", "void f() { use(1 / 0); }", None),
    ],
)
def test_a_constant_has_its_value_or_none(read, header, code, value):
    folder, file = read(code, header)
    [call] = file.calls(re.compile(r"use\("))
    assert Constants(folder).value(call.arguments[0]) == value


def test_definitions_have_their_names_and_classes(read):
    _, file = read(
        "namespace n {\n#define RUN(T) do { go<T>(); } while (0)\n"
        "template <class T> class A : public B<T> { A() : x_(1) {} int In() { if (x_) { } } };\n"
        "template <class T> __aicore__ inline std::vector<int> A<T>::Out(int a) const { }\n}"
    )
    found = [(each.owner, each.name) for each in file.definitions]
    assert found == [("", "RUN"), ("", "A"), ("A", "A"), ("A", "In"), ("A", "Out")]


def test_a_registration_has_its_chain(read):
    _, file = read("// IMPL_OP(Old).Tiling(f);\nIMPL_OP_OPTILING(New)\n .Tiling(n::f) // why\n .TilingParse<Info>(g);")
    [registration] = registrations_in(file)
    assert registration.op == "New"
    assert [registration.given(method).text for method in ("Tiling", "TilingParse")] == ["n::f", "g"]
    assert registration.given("InferShape") is None
