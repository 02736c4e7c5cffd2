"""Generated folders in the standalone ACLNN project."""

import shutil
import subprocess

import pytest

from opgen.native import stand_in
from tests.support.aclnn import SPECS, write_files
from tests.support.checkout import ROOT, needs_gxx
from tests.support.cli import opgen

# The project's own CMakeLists.txt needs the toolkit. This one calls the same two files, and writes down their lists.
LISTS = """\
cmake_minimum_required(VERSION 3.16)
project(lists NONE)
include(${PROJECT}/cmake/func.cmake)
add_subdirectory(${PROJECT}/csrc/ops ops)
foreach(name HOST_OPS_SRCS API_OPS_SRCS AUTO_API_HOST_SRCS PLUGIN_SRCS KERNEL_OPS_INFO)
    file(WRITE ${CMAKE_BINARY_DIR}/${name} "${ALL_${name}}")
endforeach()
"""
TWO_ENTRIES = """\
op: TwoEntries
inputs: {x: {dtype: float32}}
outputs: {y: {dtype: float32, shape: x.shape}}
socs:
  ascend910b:
  ascend950: {config: {extend: {opFile.value: two_entries_apt}}}
generate: {except: [op_api, op_plugin]}
"""


def succeeds(*arguments, cwd):
    result = opgen(*arguments, cwd=cwd)
    assert result.status == 0, result.out + result.err
    return result


def contents(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_a_new_project_in_this_layout_generates_and_passes_the_audit(tmp_path):
    succeeds("init", "--layout", "aclnn-launch", "--out", ".", cwd=tmp_path)
    assert "\ntorch_namespace: opgen_ops\n" in (tmp_path / "opgen.yaml").read_text()
    succeeds("new", "MyScale", "--category", "math", cwd=tmp_path)
    for name in ("add", "gather", "rms_norm", "split_v"):
        (tmp_path / f"specs/{name}.yaml").write_text(SPECS[name], "utf-8")
    succeeds("generate", cwd=tmp_path)
    assert (tmp_path / "csrc/ops/my_scale/op_plugin/my_scale_plugin.cpp").is_file()
    assert "5 operators: no findings" in succeeds("audit", "--strict", "csrc/ops", cwd=tmp_path).err


@needs_gxx
@pytest.mark.parametrize("name", ["every", "add", "gather"])
def test_host_files_are_cpp11_as_the_toolkit_compiles_them_for_op_build(render, tmp_path, name):
    files = render(SPECS[name], "aclnn-launch")
    units = [path for path in files if path.startswith(("op_host/", "op_graph/")) and path.endswith(".cpp")]
    files["host.cpp"] = stand_in.includes(units)
    write_files(tmp_path, files | {f"include/{path}": text for path, text in stand_in.headers().items()})
    flags = ["-std=c++11", "-pedantic-errors", "-fsyntax-only", "-isystem", "include"]
    subprocess.run(["g++", *flags, "host.cpp"], cwd=tmp_path, check=True)


@pytest.mark.skipif(not shutil.which("cmake"), reason="needs CMake")
@pytest.mark.parametrize(("soc", "entry"), [("ascend910b", "two_entries.cpp"), ("ascend950", "two_entries_apt.cpp")])
def test_the_project_s_macros_register_every_source(cann_sources, tmp_path, soc, entry):
    project = tmp_path / "project"
    shutil.copytree(cann_sources / "cann-bench/examples/aclnn_launch_example", project)
    before = contents(project)
    (tmp_path / "two_entries.yaml").write_text(TWO_ENTRIES)
    # The project has an Add and a Sqrt of its own, and AddCustom has no SoC.
    specs = [ROOT / "specs/aclnn/mul.yaml", *(ROOT / f"specs/{name}.yaml" for name in ("split_v", "add_custom"))]
    for spec in (*specs, tmp_path / "two_entries.yaml"):
        succeeds("generate", spec, "--layout", "aclnn-launch", "--out", project, cwd=tmp_path)
    after = contents(project)
    assert {path: after[path] for path in before} == before
    assert {path.parts[:2] for path in after.keys() - before.keys()} == {("csrc", "ops")}

    (tmp_path / "CMakeLists.txt").write_text(LISTS)
    command = ["cmake", "-Werror=dev", "-S.", "-Bbuild", f"-DPROJECT={project}", f"-DASCEND_COMPUTE_UNIT={soc}"]
    subprocess.run(command, cwd=tmp_path, check=True)

    def listed(name):
        return sorted((tmp_path / "build" / name).read_text().split(";"))

    def sources(*patterns):
        return sorted(str(path) for pattern in patterns for path in (project / "csrc/ops").glob(f"{pattern}/*.cpp"))

    unregistered = sources("add_custom/op_*")
    assert listed("HOST_OPS_SRCS") == [path for path in sources("*/op_host", "*/op_graph") if path not in unregistered]
    assert listed("API_OPS_SRCS") == sources("*/op_api")
    assert listed("PLUGIN_SRCS") == sources("*/op_plugin")
    assert listed("AUTO_API_HOST_SRCS") == sources("two_entries/op_host", "two_entries/op_graph")
    kernels = {op: (folder, file) for op, folder, file in (info.split("|") for info in listed("KERNEL_OPS_INFO"))}
    assert kernels.keys() == {"Add", "Sqrt", "Mul", "SplitV", "TwoEntries"}
    assert all(project.joinpath("csrc/ops", *kernel).is_file() for kernel in kernels.values())
    assert kernels["TwoEntries"] == ("two_entries/op_kernel", entry)
