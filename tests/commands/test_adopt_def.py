"""`opgen adopt def` takes a def out of a flat file, and loses nothing."""

import codecs

import pytest

from tests.support.flat_files import CALLBACKS, HEAD, def_of, flat
from tests.support.projects import Tree

HOST = "k/bend/op_host"
FLAT = f"{HOST}/bend.cpp"
ADOPT = ("adopt", "def", "specs", "--out", ".")
REST = (
    HEAD
    + """\
namespace ops {
IMPL_OP_INFERSHAPE(Bend).InferShape(ge::Infer);
IMPL_OP_OPTILING(Bend).Tiling(optiling::Tile);
} // namespace ops
"""
)


@pytest.fixture
def imported(tmp_path):
    def imported(files):
        tree = Tree(tmp_path)
        for path, text in files.items():
            (tree / path).parent.mkdir(parents=True, exist_ok=True)
            (tree / path).write_bytes(text if isinstance(text, bytes) else text.encode())
        tree.succeeds("import", ".")
        return tree

    return imported


def refusal(tree):
    before = tree.contents()
    result = tree.run(*ADOPT)
    assert result.status == 1
    assert tree.contents() == before
    return result.out


def test_tiling_and_inference_stay_and_stay_registered(imported):
    tree = imported({FLAT: flat("Bend")})
    assert "opgen adopt def specs --out ." in tree.succeeds("import", ".").err
    tree.succeeds(*ADOPT)
    assert tree.read(FLAT) == REST
    generated = tree.read(f"{HOST}/bend_def.cpp")
    assert generated.startswith("// Copyright (c) the authors of the kit.")
    assert "OP_ADD(Bend);" in generated
    assert "Not adopted" not in tree.read("specs/k/bend.yaml")
    before = tree.contents()
    tree.succeeds(*ADOPT)
    tree.succeeds("generate", "specs", "--out", ".", "--check", "--strict")
    assert tree.contents() == before


@pytest.mark.parametrize(
    "save",
    [
        lambda text: codecs.BOM_UTF8 + text.encode(),
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: text.encode("utf-16"),
    ],
    ids=["bom", "crlf", "utf-16"],
)
def test_the_file_stays_saved_as_it_was(imported, save):
    tree = imported({FLAT: save(flat("Bend"))})
    tree.succeeds(*ADOPT)
    assert (tree / FLAT).read_bytes() == save(REST)


UPDATE = ("import", "--update", ".")


def with_attr(name, default):
    return f'        this->Attr("{name}").AttrType(OPTIONAL).Int({default});\n'


def test_a_flat_file_merges_into_a_spec_that_adopts_nothing(imported):
    tree = imported({FLAT: flat("Bend")})
    (tree / FLAT).write_text(flat("Bend", body=CALLBACKS + with_attr("n", 3)), "utf-8")
    tree.succeeds(*UPDATE)
    assert "n: {type: int, default: 3}" in tree.read("specs/k/bend.yaml")


@pytest.mark.parametrize("generates", [True, False])
@pytest.mark.parametrize("callbacks", [CALLBACKS, ""], ids=["flat", "def alone"])
def test_a_merge_may_bring_the_file_back(imported, callbacks, generates):
    source = flat if callbacks else def_of
    tree = imported({FLAT: source("Bend", body=callbacks + with_attr("n", 3))})
    tree.succeeds(*ADOPT)
    (tree / FLAT).write_text(source("Bend", body=callbacks + with_attr("n", 4)), "utf-8")
    assert "this def takes the place of the generated one" in tree.succeeds(*UPDATE).out
    if generates:
        tree.succeeds("generate", "specs", "--out", ".")
    tree.succeeds(*ADOPT)
    assert ".Int(4)" in tree.read(f"{HOST}/bend_def.cpp")
    assert not callbacks or tree.read(FLAT) == REST


def test_a_linked_file_is_not_cut(imported):
    tree = imported({FLAT: flat("Bend")})
    (tree / FLAT).rename(tree / "shared.txt")
    (tree / FLAT).symlink_to(tree / "shared.txt")
    assert "it is a link to a file that others may share" in refusal(tree)


def test_a_file_with_bare_carriage_returns_is_imported(imported):
    assert "op: Bend" in imported({FLAT: flat("Bend").replace("\n", "\r").encode()}).read("specs/k/bend.yaml")


def test_operators_leave_a_file_one_by_one_and_each_def_stays_in_its_folder(imported):
    tree = imported({FLAT: flat("Bend", "BendGrad"), f"{HOST}/arch35/bend.cpp": flat("Bend", soc="ascend950")})
    tree.succeeds("adopt", "def", "specs/k/bend.yaml", "--out", ".")
    assert tree.read(FLAT) == REST + "\n" + def_of("BendGrad", CALLBACKS)
    tree.succeeds(*ADOPT)
    assert "OP_ADD" not in tree.read(FLAT)
    assert "IMPL_OP_OPTILING(BendGrad).Tiling(optiling::Tile);" in tree.read(FLAT)
    assert "OP_ADD(BendGrad)" in tree.read(f"{HOST}/bend_grad_def.cpp")
    assert tree.read(f"{HOST}/arch35/bend.cpp") == REST
    assert "ascend950" in tree.read(f"{HOST}/arch35/bend_def.cpp")
    tree.succeeds("generate", "specs", "--out", ".", "--check", "--strict")


def test_comments_in_the_class_move_into_the_spec(imported):
    tree = imported(
        {
            FLAT: flat("Bend").replace(
                '        this->Output("y")', '        // 结果 is never empty\n        this->Output("y")'
            )
        }
    )
    tree.succeeds(*ADOPT)
    assert "# y: 结果 is never empty\n" in tree.read("specs/k/bend.yaml")


def test_what_only_the_def_used_goes_with_it(imported):
    helpers = "static const std::vector<ge::Format> FORMATS = {ge::FORMAT_ND};\nstatic int Steps() { return 2; }\n"
    shared = "constexpr int MOST = 4;\nint Limit() { return MOST; }\n"
    text = flat("Bend", body=CALLBACKS + '        this->Attr("n").Int(Steps() + MOST);\n')
    text = text.replace("Format({ge::FORMAT_ND})", "Format(FORMATS)")
    tree = imported({FLAT: text.replace("namespace ops {\n", f"namespace ops {{\n{shared}{helpers}")})
    tree.succeeds(*ADOPT)
    assert tree.read(FLAT) == REST.replace("namespace ops {\n", f"namespace ops {{\n{shared}")


def test_a_function_that_is_registered_both_ways_is_not_registered_again(imported):
    own = "IMPL_OP_INFERSHAPE(Bend).InferShape(Infer);\n} // namespace ge"
    tree = imported({FLAT: flat("Bend").replace("} // namespace ge", own)})
    tree.succeeds(*ADOPT)
    assert tree.read(FLAT).count("IMPL_OP_INFERSHAPE") == 1


def test_a_file_with_only_a_def_gives_way_in_the_build_too(imported):
    tree = imported(
        {FLAT: "// Kept for the old chips.\n" + def_of("Bend"), f"{HOST}/CMakeLists.txt": "set(s bend.cpp)\n"}
    )
    tree.succeeds(*ADOPT)
    assert not (tree / FLAT).exists()
    assert tree.read(f"{HOST}/bend_def.cpp").startswith("// Kept for the old chips.")
    assert tree.read(f"{HOST}/CMakeLists.txt") == "set(s bend_def.cpp)\n"


def test_cmake_gets_the_new_source_wherever_it_names_the_old_one(imported):
    lines = [
        "set(host ${CMAKE_CURRENT_SOURCE_DIR}/bend/op_host)",
        'add_library(a {0}"${{host}}/bend.cpp" bend/op_kernel/bend.cpp)',
        "list(REMOVE_ITEM all",
        "    {1}${{TOP}}/op_host/bend.cpp) # old",
    ]
    old, new = ("", ""), ('"${host}/bend_def.cpp" ', "${TOP}/op_host/bend_def.cpp\n    ")
    before, after = ("\n".join([lines[0], *(line.format(*added) for line in lines[1:])]) for added in (old, new))
    tree = imported({FLAT: flat("Bend"), "k/bend/op_kernel/bend.cpp": "", "k/CMakeLists.txt": before})
    tree.succeeds(*ADOPT)
    assert tree.read("k/CMakeLists.txt") == after


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("other/CMakeLists.txt", "add_library(copied bend.cpp)\n"),
        (f"{HOST}/CMakeLists.txt", "configure_file(bend.cpp out/copy.cpp COPYONLY)\n"),
        ("Makefile", f"SOURCES = {FLAT}\n"),
    ],
)
def test_a_build_that_opgen_cannot_edit_must_know_the_new_source(imported, path, text):
    tree = imported({FLAT: flat("Bend"), path: text})
    assert f"{path}:1:" in refusal(tree)
    tree.write(path, text + text.replace("bend.cpp", "bend_def.cpp"))
    tree.succeeds(*ADOPT)


def test_an_emptied_file_stays_while_a_build_names_it(imported):
    tree = imported({FLAT: def_of("Bend"), "Makefile": f"SOURCES = {FLAT} {HOST}/bend_def.cpp\n"})
    tree.succeeds(*ADOPT)
    assert tree.read(FLAT).startswith("// The def is now in bend_def.cpp.")


def test_a_pattern_that_would_miss_the_new_source(imported):
    tree = imported({f"{HOST}/bend.cc": flat("Bend"), f"{HOST}/CMakeLists.txt": "file(GLOB sources *.cc)\n"})
    assert "would not take bend_def.cpp" in refusal(tree)


def with_body(body):
    return flat("Bend", body=body)


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (with_body(CALLBACKS + '#ifdef NEW\nthis->Attr("n").Int(1);\n#endif\n'), "`#ifdef NEW`"),
        (with_body(CALLBACKS + "this->AICore().SetCheckSupport(Check);\n"), "SetCheckSupport"),
        (with_body("if (true) this->SetInferShape(ge::Infer);\n"), "cannot tell which function"),
        (with_body(CALLBACKS + "this->SetInferShape(ge::Other);\n"), "cannot tell which function"),
        (with_body(CALLBACKS + 'static_assert(sizeof(int) == 4, "");\n'), "static_assert"),
        (
            with_body("this->SetInferShape(Own);\n").replace("public:", "public:\nstatic int Own(int) { return 0; }"),
            "`Own` may mean something only inside",
        ),
        (flat("Bend") + "size_t Size() { return sizeof(ops::Bend); }\n", "may use the class"),
        (flat("Bend") + "IMPL_OP_OPTILING(Bend).Tiling(Other);\n", "and with a setter in its def"),
        (
            "#ifdef NEW\nconstexpr int N = 1;\n#else\nconstexpr int N = 2;\n#endif\nconstexpr int M = N;\n"
            + with_body(CALLBACKS + 'this->Attr("n").Int(M);\n'),
            "uses `N`, which depends on `#ifdef NEW`",
        ),
        (
            flat("Bend").replace('Output("y").ParamType(REQUIRED)', 'Output("y").ParamType(REQUIRED).Follow("x")'),
            "its own inference from `Follow`",
        ),
    ],
    ids=lambda value: value if len(value) < 50 else "",
)
def test_nothing_changes_while_something_would_be_lost(imported, text, reason):
    assert reason in refusal(imported({FLAT: text}))


def test_a_def_that_has_changed_since_the_import_is_refused(imported):
    tree = imported({FLAT: flat("Bend")})
    tree.replace(FLAT, "DT_FLOAT", "DT_INT32")
    assert "int32 would become float32" in refusal(tree).replace("[", "").replace("]", "")


def test_no_other_file_is_overwritten(imported):
    tree = imported({FLAT: flat("Bend")})
    tree.write(f"{HOST}/bend_def.cpp", "int helper;\n")
    assert "would replace" in refusal(tree)
