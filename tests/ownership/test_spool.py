import pytest

from opgen.commands import generate
from opgen.ownership import spool
from opgen.workspace import parallel
from tests.support.projects import SPEC


@pytest.fixture
def project(tree):
    for name in ("First", "Second", "Third", "Fourth", "Fifth"):
        text = SPEC.replace("op: Scale", f"op: {name}") + "generate: {only: [def, proto]}\n"
        tree.write(f"specs/{name.lower()}.yaml", text)
    return tree


def test_a_run_too_large_for_memory_gives_the_same_files_and_diff(project, monkeypatch):
    diff = project.run("generate", "--diff").out
    project.succeeds("generate", "--out", "small")
    monkeypatch.setattr(spool, "_MOST_BYTES_IN_MEMORY", 100)
    monkeypatch.setattr(generate, "_PLANS_IN_MEMORY", 4)
    monkeypatch.setattr(parallel, "_workers", lambda: 2)
    monkeypatch.setattr(parallel, "_SAMPLE_SECONDS", 0)
    monkeypatch.setattr(parallel, "_WORTH_A_POOL_SECONDS", 0)

    assert "OP_ADD(Fifth)" in diff
    assert project.run("generate", "--diff").out == diff
    project.succeeds("generate", "--out", "large")
    assert project.contents("large") == project.contents("small")
