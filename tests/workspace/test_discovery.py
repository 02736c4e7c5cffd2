import shutil

import pytest

from tests.support.cli import opgen
from tests.support.projects import DEF, SPEC, Tree


@pytest.mark.parametrize("with_settings", [True, False])
def test_output_depends_neither_on_the_current_folder_nor_on_spelling(tree, tmp_path, with_settings):
    tree.append("opgen.yaml", "license_header: Ours\n")
    if not with_settings:
        (tree / "opgen.yaml").unlink()
    (tmp_path / "link").symlink_to(tree.root)
    runs = [
        (tree.root, []),
        (tree.root, ["./specs/../specs/"]),
        (tree / "specs", ["."]),
        (tmp_path, [tree / "specs"]),
        (tmp_path, ["link/specs", tree / "specs/scale.yaml"]),
    ]
    outputs = []
    for number, (cwd, paths) in enumerate(runs):
        assert opgen("generate", *paths, "--out", tmp_path / f"out{number}", cwd=cwd).status == 0
        outputs.append(Tree(tmp_path / f"out{number}").contents())
    assert all(output == outputs[0] for output in outputs)
    assert b"from specs/scale.yaml." in outputs[0]["math/scale/op_host/scale_def.cpp"]
    assert not any(str(tmp_path).encode() in data for data in outputs[0].values())


def test_a_moved_project_is_up_to_date(generated, tmp_path):
    Tree(shutil.move(generated.root, tmp_path / "elsewhere")).succeeds("generate", "--check")


def test_settings_are_found_from_a_subfolder(tree):
    assert opgen("generate", cwd=tree / "specs").status == 0
    assert (tree / DEF).exists()


def test_only_specs_are_found(tree):
    for name in ("specs/.hidden.yaml", "specs/.git/a.yaml", "specs/notes.txt", "specs/own/a.yaml", "ci.yaml"):
        tree.write(name, "not: a spec")
    tree.write("specs/own/opgen.yaml", "specs: .")
    tree.write("specs/deep/OTHER.YML", SPEC.replace("Scale", "Other"))
    for arguments in ((), (".",), ("specs",), ("opgen.yaml",)):
        assert "Checked 2 specs" in tree.succeeds("lint", *arguments).err
    assert tree.run("lint", "specs/own").status == 1


def test_config_replaces_the_nearest_settings(tree):
    tree.write("specs/nn.yaml", "specs: .\nout: ../nn\nlicense_header: Chosen\n")
    tree.succeeds("generate", "--config", "specs/nn.yaml")
    assert "Chosen" in tree.read("nn/math/scale/op_host/scale_def.cpp")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["lint", "nowhere"], "no such file"),
        (["lint", "empty"], "no specs in empty"),
        (["generate", "empty"], "no specs in empty"),
        (["lint", "--config", "nowhere.yaml"], "no such settings file"),
        (["generate", "--layout", "ops-mat"], "did you mean `ops-math`"),
        (["generate", "--out", "opgen.yaml"], "is a file"),
    ],
)
def test_what_cannot_run_exits_with_2(tree, arguments, cause):
    (tree / "empty").mkdir()
    result = tree.run(*arguments)
    assert result.status == 2
    assert cause in result.err


def test_an_unreadable_spec_is_one_finding_among_others(tree):
    (tree / "specs/broken.yaml").symlink_to("nowhere")
    tree.replace("specs/scale.yaml", "int32", "in32")
    assert [finding["rule"] for finding in tree.findings("lint")] == ["unreadable-file", "unknown-dtype"]


@pytest.mark.parametrize("category", ["math", "Math"])
def test_two_specs_cannot_claim_one_folder(tree, category):
    tree.write("specs/twin.yaml", SPEC.replace("math", category))
    (finding,) = tree.findings("lint")
    assert (finding["rule"], finding["path"], finding["line"]) == ("duplicate-folder", "specs/twin.yaml", 1)
    assert finding["related"][0]["path"] == "specs/scale.yaml"
    assert tree.run("generate").status == 1
    assert not (tree / "generated").exists()


def test_one_op_type_may_have_two_folders(tree):
    tree.write("specs/twin.yaml", SPEC.replace("math", "experimental/math"))
    assert tree.findings("lint") == []


def test_an_unknown_rule_in_the_settings_is_reported_with_the_other_faults(tree):
    tree.append("opgen.yaml", "lint:\n  ignore: [left-behind, unused-nam]\nlayout: nn\n")
    rule, layout = tree.findings("lint")
    assert (rule["rule"], rule["line"], rule["column"]) == ("invalid-ignore", 3, 25)
    assert rule["hint"] == "did you mean `unused-name`?"
    assert layout["line"] == 4
    assert tree.run("generate").status == 1


def test_a_rule_that_guards_edits_cannot_be_switched_off(generated):
    generated.append("opgen.yaml", "lint: {ignore: [edited-file]}\n")
    result = generated.run("generate")
    assert (result.status, "`edited-file` cannot be switched off" in result.err) == (1, True)


def test_warnings_fail_only_when_strict(tree):
    tree.append("specs/scale.yaml", "let: {spare: x.rank}\n")
    tree.succeeds("lint")
    assert tree.run("lint", "--strict").status == 1
    assert tree.run("generate", "--strict").status == 1
    assert not (tree / "generated").exists()
    tree.append("opgen.yaml", "lint: {ignore: [unused-name]}\n")
    tree.succeeds("lint", "--strict")


@pytest.mark.parametrize("typed", ["ScaleRows", "scale_rows", "scale_rows.yaml", "specs/scale_row.yml"])
def test_a_missing_path_suggests_the_spec_that_was_meant(tree, typed):
    tree.write("specs/math/scale_rows.yaml", SPEC)
    result = tree.run("show", typed)
    assert (result.status, "did you mean `specs/math/scale_rows.yaml`?" in result.err) == (2, True)
    assert "did you mean" not in tree.run("show", "elsewhere").err
