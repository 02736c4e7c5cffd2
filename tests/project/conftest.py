import pytest

from tests.support.projects import SPEC, Tree


@pytest.fixture
def tree(tmp_path):
    """A project with one spec, under a path with a space and Chinese text."""
    tree = Tree(tmp_path / "my 项目")
    tree.write("opgen.yaml", "specs: specs\n")
    tree.write("specs/scale.yaml", SPEC)
    return tree


@pytest.fixture
def generated(tree):
    tree.succeeds("generate")
    return tree
