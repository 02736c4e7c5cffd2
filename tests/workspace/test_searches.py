"""Every command that searches a tree follows symbolic links, and names what it cannot look at."""

import os
from pathlib import Path

import pytest

from tests.support.hand_written import FILES, PROTO, PROTO_PATH, write_folder
from tests.support.projects import SPEC

FAULTY = FILES | {PROTO_PATH: PROTO.replace("DT_FLOAT, ", "DT_IN16, ")}


@pytest.fixture
def forbid(monkeypatch):
    """Makes a folder unreadable, which its permissions cannot do for root."""
    scandir = os.scandir

    def forbid(name):
        def guarded(path):
            if Path(path).name == name:
                raise PermissionError(13, "Permission denied", str(path))
            return scandir(path)

        monkeypatch.setattr(os, "scandir", guarded)

    return forbid


@pytest.mark.parametrize("command", ["lint", "generate", "show", "test"])
def test_a_linked_folder_of_specs_is_searched(tree, command):
    tree.write("elsewhere/bad.yaml", SPEC.replace("Scale", "Bad").replace("int32", "in32"))
    (tree / "specs/more").symlink_to("../elsewhere")
    result = tree.run(command)
    assert result.status == 1
    assert "specs/more/bad.yaml:4" in result.out + result.err


def test_links_in_a_circle_give_each_spec_once_under_its_own_name(tree):
    tree.write("specs/real/other.yaml", SPEC.replace("Scale", "Other"))
    tree.write("outside/third.yaml", SPEC.replace("Scale", "Third"))
    tree.write("not_a_spec.yaml", "a: b\n")
    links = {"specs/alias": "real", "specs/up": "..", "specs/out": "../outside", "outside/back": "../specs"}
    for link, target in links.items():
        (tree / link).symlink_to(target)
    assert "3 specs" in tree.succeeds("generate", "--strict").err
    assert "specs/real/other.yaml" in tree.read("generated/math/other/op_host/other_def.cpp")
    tree.succeeds("generate", "--check", "--strict")


@pytest.mark.parametrize("command", ["lint", "generate", "show", "test"])
def test_a_broken_link_among_the_specs_is_named(tree, command):
    (tree / "specs/more").symlink_to("../gone")
    result = tree.run(command)
    assert result.status == 1
    assert "specs/more:1:1: error[unreadable-file]" in result.out + result.err


def test_a_link_to_itself_is_a_broken_one(tree):
    (tree / "specs/loop").symlink_to("loop")
    (tree / "specs/a.b").symlink_to("a.b")
    assert [(each["rule"], each["path"]) for each in tree.findings("lint")] == [("unreadable-file", "specs/loop")]


def test_a_linked_folder_of_operators_is_audited_and_imported(tree, tmp_path):
    write_folder(tree / "math/scale", FILES)
    write_folder(tmp_path / "outside/scale", FAULTY)
    (tree / "alias").symlink_to("math")
    (tree / "more").symlink_to(tmp_path / "outside")
    assert {finding["path"].partition("/")[0] for finding in tree.findings("audit")} == {"more"}
    tree.succeeds("import", ".", "--out", "imported")
    assert {name for name in tree.contents("imported") if ".yaml" in name} == {"math/scale.yaml", "more/scale.yaml"}


@pytest.mark.parametrize("command", ["audit", "import"])
def test_a_broken_link_among_the_operators_is_named(tree, command):
    write_folder(tree / "math/scale", FILES)
    (tree / "more").symlink_to("gone")
    assert "more:1:1: warning[unsearched-folder]" in tree.succeeds(command, ".").out


@pytest.mark.parametrize("command", ["lint", "generate", "show", "test", "audit", "import"])
def test_a_folder_that_cannot_be_read_stops_the_command(tree, forbid, command):
    write_folder(tree / "math/scale", FILES)
    (tree / "specs/locked").mkdir()
    forbid("locked")
    result = tree.run(command, ".")
    assert result.status == 2
    assert "locked: Permission denied" in result.err


def test_a_folder_that_may_hide_an_orphan_is_named(generated, forbid):
    (generated / "generated/locked").mkdir()
    forbid("locked")
    assert "generated/locked:1:1: warning[unsearched-folder]" in generated.succeeds("generate", "--check").out


def test_a_registration_behind_a_link_is_seen(tree):
    tree.write("shared/old.cpp", "IMPL_OP_INFERSHAPE(Scale).InferShape(Shape);")
    (tree / "generated/math/scale/op_host").mkdir(parents=True)
    (tree / "generated/math/scale/op_host/shared").symlink_to(tree / "shared")
    assert "error[second-registration]" in tree.run("generate").out


def test_what_one_project_ignores_is_still_audited_in_another(tree):
    for project in ("lax", "strict"):
        write_folder(tree / project / "math/scale", FAULTY)
    rules = {finding["rule"] for finding in tree.findings("audit", "lax")}
    tree.write("lax/opgen.yaml", f"lint: {{ignore: [{', '.join(rules)}]}}\n")
    assert {finding["path"].partition("/")[0] for finding in tree.findings("audit", "lax", "strict")} == {"strict"}
