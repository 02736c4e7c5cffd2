"""The commands on a project whose composed operator uses specs outside it."""

import runpy

import numpy as np
import pytest

from tests.support.composed import composed, write_callees
from tests.support.projects import Tree

GOLDEN = "generated/fused/tests/assets/golden.py"
X = np.float32([1, -4, 2, 3])


@pytest.fixture
def project(tmp_path):
    write_callees(tmp_path / "plain")
    tree = Tree(tmp_path)
    tree.write("opgen.yaml", "version: 1\n")
    more = "attrs: {mode: {type: string, default: plain}}\nsocs: [ascend910b]"
    tree.write("specs/fused.yaml", composed("Relu(Affine(Smooth(x), mode=mode))", more=more, callees="../plain"))
    return tree


def golden(project):
    return runpy.run_path(str(project / GOLDEN))["fused_golden"](X).tolist()


def test_a_change_to_a_used_spec_or_its_reference_reaches_the_cache(project):
    project.succeeds("generate")
    assert golden(project) == [0, 0, 5]
    for name, old, new, expected in (
        ("relu.yaml", "relu(x)", "abs(x)", [3, 2, 5]),
        ("smooth.py", "np.ones(width)", "2 * np.ones(width)", [6, 4, 10]),
    ):
        project.succeeds("generate", "--check")
        project.replace(f"plain/{name}", old, new)
        assert project.run("generate", "--check").status == 1
        project.succeeds("generate")
        assert golden(project) == expected
    project.succeeds("lint")
    (project / "plain/smooth.py").unlink()
    assert [each["rule"] for each in project.findings("lint")] == ["unreadable-reference"]
    (project / "plain/relu.yaml").unlink()
    assert [each["rule"] for each in project.findings("lint")] == ["unusable-spec"]


def test_a_settled_plan_sees_a_change_to_a_used_spec(project):
    project.write("specs/fused.yaml", composed("Relu(x)", callees="../plain"))
    for _ in range(2):
        project.succeeds("generate")
    project.replace("plain/relu.yaml", "relu(x)", "abs(x)")
    assert project.run("generate", "--fail-on-change").status == 1
    assert golden(project) == [1, 4, 2, 3]


def test_a_callee_with_a_reference_leaves_a_starter_for_the_kernel(project):
    assert "`Smooth` has a Python reference" in project.succeeds("generate").out
    assert any(b"Started by opgen" in text for text in project.contents("generated/fused/op_kernel").values())
    project.succeeds("test")
    assert "Smooth  plain/smooth.yaml" in project.succeeds("show", "specs/fused.yaml").out


@pytest.mark.parametrize(
    ("name", "old", "new", "rules"),
    [
        ("relu.yaml", "op: Relu", "op: Relu\nsummary: Clips.", []),
        ("affine.yaml", "default: 1}", "default: 2}", ["changed-default"]),
        ("affine.yaml", "[plain, squared]", "[plain, cubed, squared]", []),
        ("affine.yaml", "[plain, squared]", "[plain]", ["dropped-choice"]),
        ("relu.yaml", "[float16, ", "[", ["invalid-call"]),
    ],
)
def test_breaking_reads_used_specs_as_they_were(project, name, old, new, rules):
    project.commit()
    project.replace(f"plain/{name}", old, new)
    assert [each["rule"] for each in project.findings("breaking", "--against", "HEAD")] == rules


def test_breaking_finds_a_used_spec_that_has_since_moved(project):
    project.commit()
    (project / "plain").rename(project / "moved")
    project.replace("specs/fused.yaml", "../plain", "../moved")
    project.replace("specs/fused.yaml", "float16, ", "")
    assert {each["rule"] for each in project.findings("breaking", "--against", "HEAD")} == {
        "dropped-dtype",
        "dropped-row",
    }
