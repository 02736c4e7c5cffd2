"""A repo that has just been imported: the baseline of each command, and what `breaking` cannot see."""

import json
import re
import shlex
import shutil

import pytest

from tests.support.checkout import ROOT
from tests.support.operators import PATHS, write_operator
from tests.support.projects import SPEC, Tree, git

BASELINE = "opgen-baseline.json"
WARNS = SPEC.replace("ascend950", "ascend910_95")
FAILS = SPEC + "cases:\n  wrong: {inputs: {x: {shape: [2]}}, expect: {y: {shape: [3]}}}\n"
KEPT_PROTO = ("proto", "Int, 1", "Bool, true")


@pytest.fixture
def tree(tmp_path):
    tree = Tree(tmp_path / "repo")
    tree.write("opgen.yaml", "out: .\n")
    return tree


def commands(tree):
    return [entry.get("command") for entry in json.loads(tree.read(BASELINE))["findings"]]


def test_the_documented_job_passes_after_the_documented_steps(tree):
    page = (ROOT / "docs/ci.md").read_text(encoding="utf-8")
    old_name = ("def", "ascend950", "ascend910_95")
    write_operator(tree / "math/blend", KEPT_PROTO, old_name, *((kind, None) for kind in ("binary", "ini", "cmake")))
    tree.commit()
    git(tree.root, "tag", "base")
    tree.succeeds("import", ".", "--out", "specs")
    tree.succeeds("generate")
    # Compiling is left to the tests of `--native`.
    page = re.sub(r"origin/\$\{\{.*?\}\}", "base", page).replace(" --native", "")
    job = [shlex.split(line) for line in re.findall(r"- run: opgen (.*)", page)]
    assert [words[0] for words in job if tree.run(*words).status] == ["lint", "audit"]
    for line in re.findall(r"^opgen (.*--update-baseline)", page, re.MULTILINE):
        tree.succeeds(*shlex.split(line))
    assert [tree.run(*words).status for words in job] == [0] * 5


def test_the_baseline_accepts_old_warnings_and_no_error(tree):
    tree.write("specs/scale.yaml", WARNS)
    tree.succeeds("lint", "--update-baseline")
    tree.write("specs/scale.yaml", "\n\n" + WARNS)
    assert "1 finding in the baseline" in tree.succeeds("lint", "--strict").err
    assert "renamed-soc" not in tree.succeeds("generate", "--strict").out
    tree.write("specs/other.yaml", WARNS.replace("Scale", "Other"))
    assert [finding["path"] for finding in tree.findings("lint")] == ["specs/other.yaml"]
    tree.write("specs/scale.yaml", "op: [")
    assert tree.run("lint", "--update-baseline").status == 1
    assert commands(tree) == ["lint", "lint"]
    tree.write("specs/scale.yaml", SPEC)
    assert "1 fixed finding" in tree.succeeds("lint", "--strict").err


def test_each_command_replaces_only_its_own_entries(tree):
    write_operator(tree.root, KEPT_PROTO)
    tree.write("specs/scale.yaml", FAILS.replace("ascend950", "ascend910_95"))
    for command in ("lint", "test", "audit", "lint"):
        tree.succeeds(command, "--update-baseline")
    assert set(commands(tree)) == {None, "test", "lint"}


def test_an_accepted_failure_is_a_skip_and_a_new_one_fails(tree):
    tree.write("specs/scale.yaml", FAILS)
    assert tree.run("test").status == 1
    tree.succeeds("test", "--update-baseline")
    assert "skipped wrong\n    it fails, which the baseline accepts" in tree.succeeds("test").out
    tree.replace("specs/scale.yaml", "wrong:", "also_wrong:")
    assert tree.run("test").status == 1
    tree.write("specs/scale.yaml", "op: [")
    assert tree.run("test", "--update-baseline").status == 1


@pytest.mark.parametrize("against", ["HEAD", "../earlier"])
def test_breaking_names_the_files_that_it_cannot_see(tree, against):
    write_operator(tree / "math/blend", KEPT_PROTO)
    tree.succeeds("import", ".", "--out", "specs")
    tree.succeeds("generate")
    shutil.copytree(tree.root, tree / "../earlier")
    tree.commit()
    proto = f"math/blend/{PATHS['proto']}"
    result = tree.succeeds("breaking", "--strict", "--against", against)
    assert f"1 hand-written file: {proto}." in result.err
    tree.replace(proto, "Bool, true", "Bool, false")
    (finding,) = tree.findings("breaking", "--against", against)
    assert (finding["rule"], finding["path"]) == ("kept-file-changed", proto)


@pytest.mark.parametrize("against", ["HEAD", "../earlier"])
def test_breaking_names_a_hand_written_file_that_was_deleted(tree, against):
    write_operator(tree / "math/blend", KEPT_PROTO)
    tree.succeeds("import", ".", "--out", "specs")
    tree.succeeds("generate")
    declaring = {"op_api/aclnn_blend.h": "", "op_host/arch35/more.cpp": "OP_ADD(More);"}
    others = {"op_host/blend_tiling.cpp": "", "tests/ut/op_api/aclnn_mock.h": "", "../other/op_graph/other_proto.h": ""}
    for path, text in (declaring | others).items():
        tree.write(f"math/blend/{path}", text)
    shutil.copytree(tree.root, tree / "../earlier")
    tree.commit()
    for path in (*declaring, *others, PATHS["proto"], PATHS["def"], PATHS["binary"]):
        (tree / "math/blend" / path).unlink()
    findings = tree.findings("breaking", "--against", against)
    assert {each["path"] for each in findings} == {f"math/blend/{path}" for path in (*declaring, PATHS["proto"])}
    assert all(each["rule"] == "kept-file-changed" and "was deleted" in each["message"] for each in findings)
    assert tree.run("breaking", "--strict", "--against", against).status == 1
