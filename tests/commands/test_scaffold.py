import pytest

from tests.support.projects import Tree


@pytest.fixture
def empty(tmp_path):
    return Tree(tmp_path)


@pytest.mark.parametrize("layout", ["ops-math", "ops-nn", "ops-cv", "ops-transformer"])
def test_a_new_project_and_spec_work_as_they_are(empty, layout):
    empty.succeeds("init", "--layout", layout)
    empty.succeeds("lint")
    empty.succeeds("new", "leaky_scale", "--category", "activation")
    assert "op: LeakyScale\n" in empty.read("specs/leaky_scale.yaml")
    for arguments in (["lint", "--strict"], ["generate", "--strict"], ["generate", "--check"], ["test"]):
        empty.succeeds(*arguments)
    assert (empty / "generated/activation/leaky_scale/op_host/leaky_scale_def.cpp").is_file()


def test_new_needs_no_settings(empty):
    empty.succeeds("new", "MyOp")
    empty.succeeds("generate")


def test_nothing_is_overwritten(tree):
    before = tree.stamps()
    assert tree.run("init").status == tree.run("new", "Scale").status == 2
    assert tree.stamps() == before


@pytest.mark.parametrize("arguments", [["../Up"], ["2Fast"], ["a: b"], [""], ["Op", "--category", "../up"]])
def test_a_bad_name_writes_nothing(empty, arguments):
    assert empty.run("new", *arguments).status == 2
    assert empty.contents() == {}
