import json

import pytest
import yaml

from tests.support.cli import opgen
from tests.support.hand_written import DEF, DEF_PATH, FILES, LICENCE, PROTO, PROTO_PATH, write_folder

SPEC = "specs/math/scale.yaml"


@pytest.fixture
def repo(tmp_path):
    write_folder(tmp_path / "my repo/math/scale", FILES)
    return tmp_path / "my repo"


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_import_then_generate_in_place(repo):
    before = contents(repo / "math")
    result = opgen("import", ".", cwd=repo)
    assert result.status == 0
    assert "      1      1      1  adopted\n" in result.err
    assert "opgen generate specs --out .\n" in result.err
    assert contents(repo / "math") == before

    assert opgen("generate", "specs", "--out", ".", cwd=repo).status == 0
    after = contents(repo / "math")
    assert {path.name for path in after.keys() - before.keys()} == {".opgen.json"}
    assert all(after[path] != before[path] for path in before)
    assert (repo / "math/scale" / DEF_PATH).read_text().startswith(LICENCE)
    assert opgen("audit", "--strict", cwd=repo).status == 0

    spec = (repo / SPEC).read_bytes()
    assert opgen("import", ".", "--out", "again", cwd=repo).status == 0
    assert (repo / "again/math/scale.yaml").read_bytes().splitlines()[-3:] == spec.splitlines()[-3:]


def test_an_edit_made_after_the_import_is_kept(repo):
    opgen("import", ".", cwd=repo)
    write_folder(repo / "math/scale", {DEF_PATH: DEF + "// mine\n"})
    assert opgen("generate", "specs", "--out", ".", cwd=repo).status == 1
    assert (repo / "math/scale" / DEF_PATH).read_text().endswith("// mine\n")


def test_a_file_that_is_not_adopted_is_named_and_never_written(repo):
    narrow = PROTO.replace("DT_FLOAT, ", "")
    write_folder(repo / "math/scale", {PROTO_PATH: narrow})
    result = opgen("import", ".", cwd=repo)
    assert (result.status, result.out) == (0, f"math/scale/{PROTO_PATH}: not adopted: inputs `x` would gain float32\n")
    assert opgen("generate", "specs", "--out", ".", "--force", cwd=repo).status == 0
    assert (repo / "math/scale" / PROTO_PATH).read_text(encoding="utf-8") == narrow


def test_a_spec_is_replaced_only_with_force(repo):
    opgen("import", ".", cwd=repo)
    assert opgen("import", ".", cwd=repo).status == 0
    (repo / SPEC).write_text("op: Mine\n")
    result = opgen("import", ".", cwd=repo)
    assert (result.status, (repo / SPEC).read_text()) == (1, "op: Mine\n")
    assert "error[spec-exists]" in result.out
    assert opgen("import", ".", "--force", cwd=repo).status == 0
    assert (repo / SPEC).read_bytes().startswith(b"op: Scale\n")


def test_it_goes_on_past_an_operator_that_it_cannot_read(repo):
    write_folder(repo / "math/broken", {"op_host/broken_def.cpp": "class {{{"})
    write_folder(repo / "math/graph_only", {"op_graph/graph_only_proto.h": "// Nothing yet."})
    result = opgen("import", ".", cwd=repo)
    assert result.status == 1
    assert "broken_def.cpp:1" in result.out
    assert "Passed over 1 folder with no AI Core def, and no prototype that a spec can hold.\n" in result.err
    assert "Imported 1 operator into specs: 1 error." in result.err
    assert (repo / SPEC).is_file()


def test_an_operator_with_only_a_prototype_gives_a_spec_without_socs(tmp_path):
    index = ".INPUT(at, TensorType({DT_INT32, DT_INT64}))\n    .OUTPUT"
    folder = write_folder(tmp_path / "math/scale", {PROTO_PATH: PROTO.replace(".OUTPUT", index)})

    assert opgen("import", ".", cwd=tmp_path).status == 0
    assert opgen("generate", "specs", "--out", ".", cwd=tmp_path).status == 0

    text = (tmp_path / SPEC).read_text("utf-8")
    spec = yaml.safe_load(text)
    assert "socs" not in spec
    assert "rows" not in spec
    assert spec["types"] == {"T": ["float32", "float16"]}
    assert spec["inputs"]["at"]["dtype"] == ["int32", "int64"]
    assert spec["attrs"]["dst_type"] == {"type": "dtype", "default": "float16"}
    assert "does not say which dtypes go together" in text
    assert {path.name for path in contents(folder)} == {"scale_proto.h", ".opgen.json"}


@pytest.mark.parametrize(
    "path", [".", "experimental/math", "experimental/math/scale", f"experimental/math/scale/{DEF_PATH}"]
)
def test_the_category_starts_at_the_top_of_the_repo(tmp_path, path):
    write_folder(tmp_path, {"build.sh": "", "cmake/func.cmake": ""})
    write_folder(tmp_path / "experimental/math/scale", FILES)
    assert opgen("import", path, cwd=tmp_path).status == 0
    assert b"category: experimental/math\n" in (tmp_path / "specs/experimental/math/scale.yaml").read_bytes()


def test_the_summary_counts_the_prototypes_that_will_be_corrected(tmp_path):
    write_folder(tmp_path / "math/scale", FILES | {PROTO_PATH: FILES[PROTO_PATH].replace("DT_FLOAT,", "DT_FLOAT32,")})
    result = opgen("import", "math/scale", cwd=tmp_path)
    assert "`DT_FLOAT32` will become `DT_FLOAT`" in result.out
    assert "faulty dtype list in 1 adopted prototype," in result.out + result.err


def test_code_that_is_not_understood_is_named_as_the_cause(tmp_path):
    write_folder(tmp_path / "math/scale", {DEF_PATH: FILES[DEF_PATH].replace("DataType(TYPES)", "DataType(Shared())")})
    result = opgen("import", "math/scale", cwd=tmp_path)
    assert result.status == 1
    assert result.out.count("error[cannot-import]: `Shared` is not a function") == 2


def test_a_repos_own_model_operator_is_passed_over(repo):
    write_folder(repo, {"build.sh": "", "cmake/func.cmake": ""})
    write_folder(repo / "scripts/template/scale", FILES)
    assert opgen("import", ".", cwd=repo).status == 0
    assert list((repo / "specs").rglob("*.yaml")) == [repo / SPEC]
    assert opgen("import", ".", "--out", "all", cwd=repo.parent).status == 0
    assert len(list((repo.parent / "all").rglob("*.yaml"))) == 1


def test_an_operator_under_a_folder_that_cannot_be_a_category(tmp_path):
    write_folder(tmp_path / "my ops/scale", FILES)
    assert opgen("import", "my ops/scale", cwd=tmp_path).status == 0
    assert opgen("generate", "specs", "--out", "my ops", cwd=tmp_path).status == 0
    assert b"Generated by opgen" in (tmp_path / "my ops/scale" / DEF_PATH).read_bytes()


def test_two_operators_cannot_share_a_spec(repo):
    write_folder(repo.parent / "other/math/scale", FILES)
    result = opgen("import", "my repo", "other", "--force", cwd=repo.parent)
    assert result.status == 1
    assert "also gives math/scale.yaml" in result.out


def test_msopgen_json(tmp_path):
    tensor = {"format": "ND", "type": ["fp16", "fp32"]}
    operator = {"op": "NegCustom", "input_desc": [{"name": "x", **tensor}], "output_desc": [{"name": "y", **tensor}]}
    (tmp_path / "neg.json").write_text(json.dumps([operator]))
    assert opgen("import", "neg.json", "--soc", "ai_core-Ascend910B", cwd=tmp_path).status == 0
    assert opgen("generate", cwd=tmp_path).status == 0
    assert 'AddConfig("ascend910b")' in (tmp_path / "generated/neg_custom/op_host/neg_custom_def.cpp").read_text()


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["missing"], "no such file"),
        (["../empty"], "found no operator"),
        ([".", "--soc", "ascend950"], "--soc is for msopgen JSON"),
        ([".", "--soc", "ascend95"], "did you mean `ascend950`"),
    ],
)
def test_it_cannot_run(repo, arguments, words):
    (repo.parent / "empty").mkdir()
    result = opgen("import", *arguments, cwd=repo)
    assert result.status == 2
    assert words in result.err


def adopt(repo, *options):
    imported = opgen("import", ".", *options, cwd=repo)
    assert imported.status == 0, imported.out
    return opgen("generate", "specs", "--out", ".", cwd=repo)


@pytest.mark.parametrize("path", [DEF_PATH, PROTO_PATH])
@pytest.mark.parametrize("comment", ["// 不要删除", "/* x */", "// ---- !!! ----"])
def test_a_comment_in_a_generated_file_survives_a_second_import(repo, path, comment):
    adopt(repo)
    adopt(repo, "--force")
    file = repo / "math/scale" / path
    file.write_bytes(file.read_bytes() + f"{comment}\n".encode())
    assert "error[spec-exists]" in opgen("import", ".", cwd=repo).out
    assert f"{path}:1:1: error[edited-file]" in opgen("generate", "specs", "--out", ".", cwd=repo).out
    assert adopt(repo, "--force").status == 0
    assert f"# {comment.strip('/* ')}\n" in (repo / SPEC).read_text("utf-8")


def test_an_edit_that_a_spec_can_say_is_taken_into_it(repo):
    adopt(repo)
    file = repo / "math/scale" / DEF_PATH
    line = 'this->AICore().AddConfig("ascend950");'
    file.write_text(file.read_text().replace(line, line + line.replace("950", "910b")))
    assert adopt(repo, "--force").status == 0
    assert "ascend910b" in (repo / SPEC).read_text("utf-8")
