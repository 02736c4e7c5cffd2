import re
import shlex

import numpy as np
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
    assert "there is no opgen.yaml" in empty.succeeds("new", "MyOp").err
    empty.succeeds("generate")


def test_init_says_where_to_go_and_new_is_quiet_there(empty):
    assert "`cd 'my ops'`" in empty.succeeds("init", "my ops").err
    assert "opgen.yaml" not in Tree(empty / "my ops").succeeds("new", "MyOp").err


def test_a_second_init_says_how_to_change_the_layout(tree):
    assert "to start over" in tree.run("init", "--layout", "msopgen").err
    assert "to start over" not in tree.run("init").err


def test_new_takes_no_file_name(empty):
    result = empty.run("new", "specs/my_op.yaml")
    assert result.status == 2
    assert "`specs/my_op.yaml` names a file" in result.err


def test_the_check_that_a_new_spec_suggests_works(empty):
    empty.succeeds("new", "MyOp")
    empty.succeeds("run", "specs/my_op.yaml", "-i", "x=[]")
    empty.replace("specs/my_op.yaml", "# checks:\n#   -", "checks:\n  -")
    empty.succeeds("test")
    assert "x.rank >= 1" in empty.run("run", "specs/my_op.yaml", "-i", "x=[]").err


def test_the_examples_in_the_help_of_run_work_on_a_new_spec(empty):
    empty.succeeds("new", "MyOp")
    np.save(empty / "a.npy", np.float32([1, 2]))
    examples = re.findall(r"^ +opgen (run .*)", empty.succeeds("run", "--help").out, re.MULTILINE)
    assert len(examples) == 3
    for example in examples:
        # Compiling is left to the tests of `--native`.
        empty.succeeds(*shlex.split(example.replace(" --native", "")))
    assert np.load(empty / "results/y.npy").tolist() == [2, 4]


def test_nothing_is_overwritten(tree):
    before = tree.stamps()
    assert tree.run("init").status == tree.run("new", "Scale").status == 2
    assert tree.stamps() == before


@pytest.mark.parametrize("arguments", [["../Up"], ["2Fast"], ["a: b"], [""], ["Op", "--category", "../up"]])
def test_a_bad_name_writes_nothing(empty, arguments):
    assert empty.run("new", *arguments).status == 2
    assert empty.contents() == {}
