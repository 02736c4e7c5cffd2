"""No command overwrites a file that it was given to read."""

import numpy as np
import pytest

from tests.support.projects import SPEC, Tree


@pytest.fixture
def tree(tmp_path):
    tree = Tree(tmp_path)
    tree.write("double.yaml", SPEC.replace("shape: x.shape", "shape: x.shape, value: x * 2"))
    return tree


def assert_refused(tree, *arguments):
    before = tree.stamps()
    result = tree.run(*arguments)
    assert (result.status, tree.stamps()) == (2, before)
    assert "would overwrite" in result.err


@pytest.mark.parametrize("compared", ["y=D/y.bin", "D/../D/y.bin", "link/y.bin", "D/inputs/x.bin"])
def test_run_does_not_save_over_the_file_that_it_judges(tree, compared):
    for name in ("D/y.bin", "D/inputs/x.bin"):
        tree.write(name, np.array([9, 9], "float16").tobytes())
    (tree / "link").symlink_to("D")
    assert_refused(tree, "run", "double.yaml", "-d", "x=[1,2]", "--out", "D", "--raw", "--compare", compared)


def test_run_does_not_save_over_it_by_way_of_a_new_folder(tree):
    tree.write("D/y.bin", np.array([9, 9], "float16").tobytes())
    assert_refused(tree, "run", "double.yaml", "-d", "x=[1,2]", "--out", "N/../D", "--raw", "--compare", "D/y.bin")


def test_run_does_not_save_over_its_input(tree):
    tree.succeeds("run", "double.yaml", "-d", "x=[1,2]", "--out", "D")
    assert_refused(tree, "run", "double.yaml", "-i", "x=D/y.npy", "--out", "D")


def test_run_repeats_a_saved_call_beside_the_file_that_it_judges(tree):
    tree.succeeds("run", "double.yaml", "-d", "x=[1,2]", "--out", "D")
    tree.write("D/kernel.bin", np.array([2, 4], "float16").tobytes())
    (tree / "D/y.npy").unlink()
    tree.succeeds("run", "double.yaml", "-i", "x=D/inputs/x.npy", "--out", "D", "--compare", "D/kernel.bin")
    assert [np.load(tree / name).tolist() for name in ("D/inputs/x.npy", "D/y.npy")] == [[1, 2], [2, 4]]


def test_a_report_is_not_written_over_a_spec(tree):
    tree.write("other.yaml", SPEC)
    assert_refused(tree, "test", "--junit", "double.yaml", "other.yaml")


def test_a_report_replaces_only_a_report(tree):
    tree.write("kernel.cpp", "// mine\n")
    assert_refused(tree, "test", "--junit", "kernel.cpp", "double.yaml")
    for _ in range(2):
        tree.succeeds("test", "--junit", "report", "double.yaml")
