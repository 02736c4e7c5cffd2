import json

import pytest

from tests.support.checkout import SPECS
from tests.support.cli import opgen
from tests.support.operators import BINARY, PATHS, PROTO, write_operator

ERROR = ("proto", "Int, 1", "Bool, true")
OTHER_ERROR = ("binary", '"index": 1', '"index": 0')
WARNING = ("ini", "Blend", "Other")


def rules(*arguments, cwd):
    return [finding["rule"] for finding in json.loads(opgen("audit", "--format", "json", *arguments, cwd=cwd).out)]


def test_exit_status_and_summary(tmp_path):
    write_operator(tmp_path / "clean")
    write_operator(tmp_path / "warns", WARNING)
    write_operator(tmp_path / "a fault", ERROR)
    statuses = [opgen("audit", *words, cwd=tmp_path).status for words in (["clean"], ["warns"], ["warns", "--strict"])]
    assert statuses == [0, 0, 1]
    result = opgen("audit", cwd=tmp_path)
    assert result.status == 1
    assert "a fault/op_graph/blend_proto.h:27:11: error[attr-type-mismatch]" in result.out
    assert "a fault/op_host/blend_def.cpp:16" in result.out
    assert ["1", "attr-type-mismatch"] in [line.split() for line in result.err.splitlines()]
    assert "Audited 3 operators: 1 error, 1 warning." in result.err


def test_changed_files_audit_their_operators(tmp_path):
    write_operator(tmp_path / "a", ERROR)
    write_operator(tmp_path / "b", OTHER_ERROR)
    (tmp_path / "README.md").write_text("")
    assert rules(f"a/{PATHS['def']}", "a/README.md", "README.md", cwd=tmp_path) == ["attr-type-mismatch"]
    assert opgen("audit", "README.md", cwd=tmp_path).status == 0


@pytest.mark.parametrize("words", [["absent"], ["."], [".", "--baseline", "absent.json"]])
def test_cannot_run(words, tmp_path):
    assert opgen("audit", *words, cwd=tmp_path).status == 2


def test_what_opgen_generates_has_no_findings(tmp_path):
    assert opgen("generate", SPECS, "--out", tmp_path).status == 0
    result = opgen("audit", "--strict", tmp_path)
    assert (result.status, result.out) == (0, "")


def test_settings_switch_rules_off(tmp_path):
    write_operator(tmp_path / "a", ERROR, WARNING)
    (tmp_path / "opgen.yaml").write_text("lint:\n  ignore: [attr-type-mismatch]\n")
    assert rules(cwd=tmp_path) == ["ini-section-mismatch"]


def test_the_baseline_survives_line_shifts_and_a_move(tmp_path):
    repo = tmp_path / "repo"
    write_operator(repo / "a", ERROR)
    assert opgen("audit", "--update-baseline", cwd=repo).status == 0
    repo = repo.rename(tmp_path / "clone")
    write_operator(repo / "a", ("proto", "\n\n" + PROTO), ERROR)
    assert rules(cwd=repo) == rules(cwd=repo / "a") == rules(repo, cwd=tmp_path) == []
    write_operator(repo / "a", ERROR, OTHER_ERROR)
    assert rules(cwd=repo) == ["wrong-index"]


def test_the_baseline_follows_an_operator_that_moves_but_not_a_copy(tmp_path):
    write_operator(tmp_path / "experimental/blend", ERROR)
    opgen("audit", "--update-baseline", cwd=tmp_path)
    (tmp_path / "experimental").rename(tmp_path / "math")
    assert rules(cwd=tmp_path) == rules("math/blend", cwd=tmp_path) == []
    write_operator(tmp_path / "copy/blend", ERROR)
    assert rules(cwd=tmp_path) == ["attr-type-mismatch"]


def test_a_second_copy_of_an_accepted_finding_is_new(tmp_path):
    typo = "DT_FLOAT16}))\n    .ATTR"
    write_operator(tmp_path, ("proto", typo, typo.replace("16}", "16, DT_X}")))
    opgen("audit", "--update-baseline", cwd=tmp_path)
    write_operator(tmp_path, ("proto", typo, typo.replace("16}", "16, DT_X, DT_X}")))
    assert rules(cwd=tmp_path) == ["no-such-dtype"]


def test_an_update_replaces_only_the_audited_folders(tmp_path):
    write_operator(tmp_path / "a", ERROR)
    write_operator(tmp_path / "b", OTHER_ERROR)
    opgen("audit", "--baseline", "ci/known.json", "--update-baseline", cwd=tmp_path)
    write_operator(tmp_path / "a")
    assert "1 fixed finding" in opgen("audit", "--baseline", "ci/known.json", cwd=tmp_path).err
    opgen("audit", "a", "--baseline", "ci/known.json", "--update-baseline", cwd=tmp_path)
    assert json.loads((tmp_path / "ci/known.json").read_text()) == {
        "version": 1,
        "findings": [
            {"path": f"../b/{PATHS['binary']}", "rule": "wrong-index", "message": "`bias` is input 1, but has index 0"}
        ],
    }


@pytest.mark.parametrize("text", ["<<<<<<< HEAD", "[]", '{"version": 2}', '{"version": 1, "findings": [3]}'])
def test_a_bad_baseline_is_reported_and_kept(text, tmp_path):
    write_operator(tmp_path)
    (tmp_path / "opgen-baseline.json").write_text(text)
    assert rules("--update-baseline", cwd=tmp_path) == ["bad-baseline"]
    assert (tmp_path / "opgen-baseline.json").read_text() == text


ROWS = "ge::DT_FLOAT16}"


def with_rows(folder, *dtypes):
    """Both SoCs get the same binary.json, which lacks these rows."""
    add = 'this->AICore().AddConfig("ascend950");'
    return write_operator(
        folder,
        ("def", ROWS, "".join(f"ge::DT_{dtype}, " for dtype in dtypes) + ROWS),
        ("def", add, add + add.replace("ascend950", "ascend910b")),
        ("op_host/config/ascend910b/blend_binary.json", BINARY),
        *((kind, None) for kind in ("proto", "readme", "cmake")),
    )


def test_one_cause_is_one_finding_for_each_operator(tmp_path):
    for name in "ab":
        with_rows(tmp_path / name, "INT8", "INT16")
    first, second = json.loads(opgen("audit", "--format", "json", cwd=tmp_path).out)
    assert (first["path"][0], second["path"][0]) == ("a", "b")
    assert first["message"] == "no binary serves the rows (x: int16, y: int16), (x: int8, y: int8) (in 2 files)"
    assert any("ascend950" in note["path"] and "int8" in note["message"] for note in first["related"])


def test_the_baseline_holds_each_case_of_a_cause(tmp_path):
    """The entries are as the first release wrote them, when it reported each row of each file."""
    entries = [
        {"path": f"op_host/config/{soc}/blend_binary.json", "rule": "def-row-without-binary", "message": message}
        for soc in ("ascend910b", "ascend950")
        for message in ("no binary serves x: int8, y: int8", "no binary serves x: int16, y: int16")
    ]
    (tmp_path / "opgen-baseline.json").write_text(json.dumps({"version": 1, "findings": entries}))
    assert rules(cwd=with_rows(tmp_path, "INT8", "INT16")) == rules(cwd=with_rows(tmp_path, "INT8")) == []
    (new,) = json.loads(opgen("audit", "--format", "json", cwd=with_rows(tmp_path, "INT8", "INT32")).out)
    assert new["message"] == "no binary serves x: int32, y: int32 (in 2 files)"
