import shutil

import pytest

from tests.support.projects import Tree, git

X = "  x: {dtype: T, format: [NCHW, NHWC]}\n"
AXES = "  axes: {dtype: [int32, int64]}\n"
BIAS = "  bias: {dtype: T, kind: optional}\n"
Y = "  y: {dtype: T}\n"
MASK = "  mask: {dtype: bool, kind: optional}\n"
MODE = "  mode: {type: string, default: same, choices: [same, valid]}\n"
EPS = "  eps: {type: float, default: 0.1}\n"
GROUPS = "  groups: {type: int}\n"
SHIFT = "  shift: {type: int, default: 0, private: true}\n"
HINT = "  hint: {type: string, default: a, private: true}\n"
SPEC = f"""\
op: Pool
category: nn
types:
  T: [float16, float32, int8]
inputs:
{X}{AXES}{BIAS}outputs:
{Y}{MASK}attrs:
{MODE}{EPS}{GROUPS}{SHIFT}{HINT}socs: [ascend910b, ascend950]
rows:
  - T: [float16, float32]
"""
PATH = "specs/pool.yaml"

BREAKING = {
    "op type": ("op: Pool", "op: PoolV2\nname: pool", "removed-operator"),
    "op type and folder": ("op: Pool", "op: PoolV2", "removed-operator"),
    "input removed": (AXES, "", "removed-port"),
    "last optional input removed": (BIAS, "", "removed-port"),
    "output removed": (MASK, "", "removed-port"),
    "input renamed": ("  bias:", "  offset:", "renamed-port"),
    "output renamed": ("  y:", "  out:", "renamed-port"),
    "inputs swapped": (X + AXES, AXES + X, "moved-port"),
    "outputs swapped": (Y + MASK, MASK + Y, "moved-port"),
    "optional input inserted": (BIAS, BIAS.replace("bias", "scale") + BIAS, "moved-port"),
    "input made required": (BIAS, "  bias: {dtype: T}\n", "retyped-port"),
    "input made optional": ("int64]}", "int64], kind: optional}", "retyped-port"),
    "input made dynamic": ("int64]}", "int64], kind: dynamic}", "retyped-port"),
    "input made value-dependent": ("int64]}", "int64], value_depend: optional}", "retyped-port"),
    "output made required": (MASK, "  mask: {dtype: bool}\n", "retyped-port"),
    "required input added": (BIAS, BIAS + "  scale: {dtype: T}\n", "added-required-port"),
    "dynamic input added": (BIAS, BIAS + "  more: {dtype: T, kind: dynamic}\n", "added-required-port"),
    "required output added": (MASK, MASK + "  z: {dtype: T}\n", "added-required-port"),
    "attr removed": (EPS, "", "removed-attr"),
    "attr renamed": ("  eps:", "  epsilon:", "renamed-attr"),
    "attrs swapped": (MODE + EPS, EPS + MODE, "moved-attr"),
    "optional attr inserted": (EPS, EPS.replace("eps", "alpha") + EPS, "moved-attr"),
    "attr retyped": ("{type: int}", "{type: list_int}", "retyped-attr"),
    "required attr added": (GROUPS, GROUPS + "  axis: {type: int}\n", "added-required-attr"),
    "default removed": (", default: 0.1", "", "added-required-attr"),
    "default changed": ("default: 0.1", "default: 0.2", "changed-default"),
    "choice dropped": ("[same, valid]", "[same]", "dropped-choice"),
    "choices introduced": ("{type: int}", "{type: int, choices: [1]}", "dropped-choice"),
    "private attr removed": (SHIFT, "", "removed-attr"),
    "private attr renamed": ("  shift:", "  offset:", "removed-attr"),
    "private attr retyped": ("int, default: 0,", "float, default: 0,", "retyped-attr"),
    "private default changed": ("default: a,", "default: b,", "changed-default"),
    "attr made private": ("{type: int}", "{type: int, default: 1, private: true}", "removed-attr"),
    "private attr made required": (", default: 0, private: true", "", "added-required-attr"),
    "dtype dropped": (", int8]", "]", "dropped-dtype"),
    "port retyped": ("dtype: bool", "dtype: uint8", "dropped-dtype dropped-row dropped-row"),
    "format dropped": ("[NCHW, NHWC]", "NCHW", "dropped-format dropped-row dropped-row"),
    "row dropped": ("- T: [float16, float32]", "- T: float16", "dropped-row dropped-row"),
    "row dropped on one SoC": (
        "[ascend910b, ascend950]",
        "{ascend910b: {rows: [T: float16]}, ascend950: {}}",
        "dropped-row",
    ),
    "SoC dropped": ("ascend910b, ", "", "dropped-soc"),
}

SAFE = {
    "private attrs swapped": (SHIFT + HINT, HINT + SHIFT),
    "private attr inserted": (SHIFT, SHIFT.replace("shift", "scale") + SHIFT),
    "private attr made public": ("default: 0, private: true", "default: 0"),
    "optional input appended": (BIAS, BIAS + BIAS.replace("bias", "scale")),
    "optional attr appended": (GROUPS, GROUPS + "  axis: {type: int, default: 0}\n"),
    "attr given a default": ("{type: int}", "{type: int, default: 1}"),
    "output made optional": (Y, "  y: {dtype: T, kind: optional}\n"),
    "default respelt": ("default: 0.1", "default: 0.10000000149"),
    "choice added": ("[same, valid]", "[valid, same, full]"),
    "dtype added": ("int8]", "int8, int16]"),
    "dtypes respelt": ("[int32, int64]", "[DT_INT64, INT32]"),
    "formats widened to ND": ("[NCHW, NHWC]", "ND"),
    "rows added and reordered": ("- T: [float16, float32]", "- T: [int8, float32, float16]"),
    "SoC added": ("ascend910b, ", "ascend910_93, ascend910b, "),
    "variable renamed": ("T", "U"),
    "folder moved": ("category: nn", "category: pooling\nsummary: Moved."),
}


@pytest.fixture(scope="module")
def repo(tmp_path_factory):
    tree = Tree(tmp_path_factory.mktemp("repo"))
    tree.write("opgen.yaml", "specs: specs\n")
    tree.write(PATH, SPEC)
    tree.commit()
    return tree


@pytest.fixture
def tree(repo, tmp_path):
    return Tree(shutil.copytree(repo.root, tmp_path / "my 项目"))


def rules(tree, *arguments, against="HEAD"):
    return sorted(finding["rule"] for finding in tree.findings("breaking", "--against", against, *arguments))


@pytest.mark.parametrize(("old", "new", "expected"), BREAKING.values(), ids=BREAKING)
def test_a_breaking_change_is_an_error_that_says_who_breaks(tree, old, new, expected):
    tree.replace(PATH, old, new)
    findings = tree.findings("breaking", "--against", "HEAD")
    assert sorted(finding["rule"] for finding in findings) == expected.split()
    for finding in findings:
        assert finding["severity"] == "error"
        assert "saved graphs" in finding["message"] or "aclnn callers" in finding["message"]


@pytest.mark.parametrize(("old", "new"), SAFE.values(), ids=SAFE)
def test_a_safe_change_has_no_finding(tree, old, new):
    tree.replace(PATH, old, new)
    assert rules(tree) == []


def test_an_optional_output_is_a_warning(tree):
    tree.replace(PATH, MASK, MASK + MASK.replace("mask", "index"))
    assert "warning[added-optional-output]" in tree.succeeds("breaking", "--against", "HEAD").out
    assert tree.run("breaking", "--against", "HEAD", "--strict").status == 1


def test_ports_that_must_now_agree_are_reported(tree):
    tree.replace(PATH, BIAS, "  bias: {dtype: [float16, float32], kind: optional}\n")
    tree.commit()
    tree.write(PATH, SPEC)
    assert "`x` and `bias` must now agree in dtype" in tree.run("breaking", "--against", "HEAD").out


def test_a_finding_points_at_both_versions_and_can_be_accepted_on_its_line(tree):
    tree.replace(PATH, "default: 0.1}", "default: 0.2}")
    (finding,) = tree.findings("breaking", "--against", "HEAD")
    assert (finding["path"], finding["line"], finding["related"][0]["path"]) == (PATH, 14, f"HEAD:{PATH}")
    assert tree.run("breaking", "--against", "HEAD").status == 1
    tree.replace(PATH, "0.2}", "0.2}  # opgen: ignore[changed-default]")
    tree.succeeds("breaking", "--against", "HEAD")


def test_a_deleted_spec_is_a_removed_operator_and_a_new_one_is_safe(tree):
    tree.write("specs/other.yaml", SPEC.replace("Pool", "Other"))
    assert rules(tree) == []
    (tree / PATH).unlink()
    assert rules(tree) == ["removed-operator"]
    assert rules(tree, "specs/other.yaml") == []


@pytest.mark.parametrize("arguments", [(), ("specs/renamed.yaml",)])
def test_a_renamed_spec_is_still_compared(tree, arguments):
    (tree / PATH).unlink()
    tree.write("specs/renamed.yaml", SPEC.replace(EPS, ""))
    assert rules(tree, *arguments) == ["removed-attr"]


def test_specs_behind_a_link_are_compared(tree):
    tree.write("elsewhere/other.yaml", SPEC.replace("Pool", "Other"))
    (tree / "specs/linked").symlink_to("../elsewhere")
    tree.commit()
    tree.replace("elsewhere/other.yaml", EPS, "")
    assert rules(tree) == ["removed-attr"]


def test_specs_are_followed_to_another_folder(tree):
    shutil.rmtree(tree / "specs")
    tree.write("opgen.yaml", "specs: ops\n")
    tree.write("ops/pool.yaml", SPEC.replace(EPS, ""))
    assert rules(tree) == ["removed-attr"]


def test_a_project_below_the_top_of_the_checkout_and_an_older_ref(tree):
    tree.write("specs/own/opgen.yaml", "specs: .\n")
    tree.write("specs/own/other.yaml", SPEC.replace("Pool", "Other"))
    tree.commit()
    git(tree.root, "tag", "v1")
    tree.replace("specs/own/other.yaml", EPS, "")
    tree.commit()
    assert rules(tree, against="v1") == []
    assert rules(Tree(tree / "specs/own"), against="v1") == ["removed-attr"]


def test_a_folder_can_stand_for_the_earlier_version(tree, repo):
    shutil.rmtree(tree / ".git")
    tree.replace(PATH, EPS, "")
    assert rules(tree, against=repo.root) == rules(tree, against=repo / "specs") == ["removed-attr"]


def test_errors_on_either_side_are_not_taken_for_changes(tree):
    tree.replace(PATH, "int8", "in8")
    assert rules(tree) == ["unknown-dtype"]
    tree.commit()
    tree.write(PATH, SPEC)
    assert rules(tree) == ["not-compared"]


@pytest.mark.parametrize("ref", ["no-such-ref", "--all"])
def test_an_unknown_ref_cannot_run(tree, ref):
    result = tree.run("breaking", f"--against={ref}")
    assert result.status == 2
    assert "neither a git ref nor a folder" in result.err


def test_an_empty_ref_is_not_taken_for_the_current_folder(tree):
    result = tree.run("breaking", "--against", "")
    assert (result.status, "is empty" in result.err) == (2, True)


def test_a_project_that_has_moved_does_not_pass_in_silence(tree):
    tree.write("moved/opgen.yaml", "specs: specs\n")
    shutil.move(tree / "specs", tree / "moved/specs")
    assert rules(Tree(tree / "moved")) == ["not-compared"]
