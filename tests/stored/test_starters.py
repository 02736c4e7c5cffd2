"""Starters that were filled in against the first release's headers go on working, and so do that release's files."""

import shutil
from pathlib import Path

import numpy as np
import pytest

from opgen.native.gtest import run_gtest
from opgen.native.kernels.programs import device_program
from opgen.native.toolchain import Program
from tests.support.checkout import needs_gxx
from tests.support.projects import Tree

HERE = Path(__file__).parent

FRESH = """\
op: Fresh
category: math
inputs:
  x: {dtype: float32}
outputs:
  y: {dtype: float32, shape: "x.shape[:8]"}
socs: [ascend950]
generate: {only: [infershape, tiling]}
"""

KERNEL_MAIN = """\
#include "tiled.cpp"
#include "standin/device_main.h"
void Enter(uint8_t** arguments) { tiled<true>(arguments[0], arguments[1], arguments[2], arguments[3]); }
const standin::Entry ENTRIES[] = {Enter};
int main(int argc, char** argv) { return standin::Main(argc, argv, ENTRIES); }
"""


@pytest.fixture
def project(tmp_path):
    return Tree(shutil.copytree(HERE / "v1", tmp_path / "v1"))


def texts(project, folder):
    return {path: data.decode() for path, data in project.contents(folder).items() if path.endswith((".h", ".cpp"))}


@pytest.mark.parametrize("setting", ["", "support: support\n"])
def test_the_project_regenerates_with_no_finding_and_its_starters_untouched(project, setting):
    starters = {path: data for path, data in project.contents().items() if b"Started by opgen" in data}
    assert len(starters) == 5
    project.append("opgen.yaml", setting)
    project.succeeds("generate", "--strict")
    assert project.succeeds("generate", "--check", "--strict").out == ""
    assert starters.items() <= project.contents().items()


@needs_gxx
def test_the_starters_pass_their_native_tests(project):
    project.succeeds("generate")
    report = project.succeeds("test", "--native", "--verbose", "specs/tiled.yaml", "specs/hosted.yaml").out
    for name in ("native/tiling/ascend910b", "native/tiling/ascend950", "native/host_cpu/row_1"):
        assert any(line.split()[0] == "passed" and name in line for line in report.splitlines() if line), report


@needs_gxx
@pytest.mark.parametrize("paths", [["specs/fresh.yaml"], []], ids=["as_released", "regenerated"])
def test_they_link_with_an_operator_of_this_release(project, toolchain, paths):
    project.write("specs/fresh.yaml", FRESH)
    project.succeeds("generate", *paths)
    files = texts(project, "ops") | {"test.cpp": (HERE / "test_starters.cpp").read_text()}
    assert ("opgen_v" in files["math/tiled/op_host/arch35/tiled_tiling_checks.h"]) == (not paths)
    units = [path for path in files if path.endswith(("_infershape.cpp", "_arch35.cpp", "test.cpp"))]
    program = toolchain.build(Program(files, units, libraries=("cann", "harness")))
    assert [(each.status, each.message) for each in run_gtest(toolchain, program)] == [("passed", "")] * 3


@needs_gxx
def test_the_kernel_starter_computes(project, toolchain):
    project.succeeds("generate")
    files = texts(project, "ops/math/tiled/op_kernel") | {"main.cpp": KERNEL_MAIN}
    program = device_program(files, ["main.cpp"], 3510)
    x = np.arange(700, dtype="float32")
    for name, array in {"in": x, "out": np.zeros_like(x), "tiling": np.array([700, 2, 512, 188, 1], "int64")}.items():
        array.tofile(project / name)
    finished = toolchain.run(toolchain.build(program), ["0", "2", "0", "in", "out", "-", "tiling"], project.root)
    assert finished.ok, finished.output
    np.testing.assert_array_equal(np.fromfile(project / "out", "float32"), x * 2)
