"""A project that opgen 0.2 wrote still opens whole. It has the keys and record fields that format version 1 gained
after the first release."""

import json
import shutil
from pathlib import Path

import pytest

from tests.support.checkout import needs_gxx
from tests.support.projects import Tree

KERNEL = ["ops/math/scale/op_kernel/scale.cpp", "ops/math/scale/op_kernel/arch22/scale_vector.h"]
IMPORTED_DEF = "ops/math/imported/op_host/imported_def.cpp"


@pytest.fixture
def project(tmp_path):
    return Tree(shutil.copytree(Path(__file__).parent / "v1-opgen-0.2", tmp_path / "project"))


def test_it_regenerates_with_no_finding_and_keeps_what_is_the_users(project):
    ejected = [project.read(path) for path in KERNEL]
    project.succeeds("generate", "--strict")
    project.succeeds("generate", "--check", "--strict")
    assert [project.read(path) for path in KERNEL] == ejected
    assert "An example licence." in project.read(IMPORTED_DEF)
    assert "OP_ADD(PairGrad)" in project.read("ops/math/pair/op_host/pair_grad_def.cpp")
    binaries = json.loads(project.read("ops/math/scale/op_host/config/ascend910b/scale_binary.json"))["op_list"]
    assert [binary["attrs"][0]["value"] for binary in binaries] == [1.0, None]


@pytest.mark.parametrize("command", [("lint", "--strict"), ("audit", "ops", "--strict"), ("test",)], ids=lambda c: c[0])
def test_the_baseline_accepts_the_findings_of_each_command(project, command):
    project.succeeds(*command)
    (project / "opgen-baseline.json").unlink()
    assert project.run(*command).status == 1


def test_the_stored_base_tells_which_side_changed_what(project):
    project.replace("specs/math/imported.yaml", "x: {dtype: float32}", "x: {dtype: float32, contiguous: auto}")
    project.replace(IMPORTED_DEF, "this->AICore()", 'this->Attr("mode").Int();\n        this->AICore()')
    project.succeeds("import", "--update", "ops/math/imported")
    spec = project.read("specs/math/imported.yaml")
    assert "mode: {type: int}" in spec
    assert "contiguous: auto" in spec


def test_the_record_knows_which_tiling_the_ejected_kernel_needs(project):
    project.replace("specs/scale.yaml", "value: x * factor", "value: x + 1")
    assert "warning[kernel-of-other-tiling]" in project.succeeds("generate").out


@needs_gxx
def test_the_ejected_kernel_computes_with_regenerated_tiling(project):
    project.succeeds("generate")
    report = project.succeeds("test", "--native", "--verbose", "specs/scale.yaml").out
    assert any(line.split()[0] == "passed" and "native/kernel" in line for line in report.splitlines() if line), report
