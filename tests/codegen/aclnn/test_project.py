"""Generated folders in the standalone ACLNN project."""

import re
import shutil
import subprocess

import pytest

from opgen.native import stand_in
from tests.support.aclnn import SPECS, write_files
from tests.support.checkout import ROOT, needs_gxx
from tests.support.cli import opgen

# Stands in for the project, which adds each folder and defines two macros. These write down their arguments.
MACROS = {
    "register_aclnn_op": "OP_TYPE HOST_SRCS API_SRCS KERNEL_DIR KERNEL_FILE TILING_INCLUDE_DIR API_INCLUDE_DIR",
    "register_aclnn_plugin": "PLUGIN_SRCS PLUGIN_INCLUDE_DIR",
}
RECORDER = """\
macro(%s %s)
    file(APPEND ${CMAKE_BINARY_DIR}/calls "%s\\n")
endmacro()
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
def test_each_folder_registers_every_source(tmp_path, soc, entry):
    project = tmp_path / "project"
    (tmp_path / "two_entries.yaml").write_text(TWO_ENTRIES)
    specs = [ROOT / "specs/aclnn/mul.yaml", *(ROOT / f"specs/{name}.yaml" for name in ("split_v", "add_custom"))]
    for spec in (*specs, tmp_path / "two_entries.yaml"):
        succeeds("generate", spec, "--layout", "aclnn-launch", "--out", project, cwd=tmp_path)
    assert {path.relative_to(project).parts[:2] for path in project.rglob("*") if path.is_file()} == {("csrc", "ops")}

    ops = project / "csrc/ops"
    lines = ["cmake_minimum_required(VERSION 3.16)", "project(recorder NONE)"]
    for macro, names in MACROS.items():
        lines.append(RECORDER % (macro, names, "|".join(f"${{{name}}}" for name in names.split())))
    lines += [f"add_subdirectory(csrc/ops/{name})" for name in ("add_custom", "mul", "split_v", "two_entries")]
    (project / "CMakeLists.txt").write_text("\n".join(lines))
    subprocess.run(["cmake", "-Werror=dev", "-S.", "-Bbuild", f"-DASCEND_COMPUTE_UNIT={soc}"], cwd=project, check=True)

    def sources(name, *folders):
        return ";".join(sorted(str(path) for folder in folders for path in (ops / name / folder).glob("*.cpp")))

    # AddCustom has no SoC, so it registers nothing. Without API sources, the project derives the API from the def.
    calls = [line.split("|") for line in (project / "build/calls").read_text().splitlines()]
    folders = {"Mul": "mul", "SplitV": "split_v", "TwoEntries": "two_entries"}
    for (op, name), call, plugin in zip(folders.items(), calls[::2], calls[1::2], strict=True):
        host, api = sources(name, "op_host", "op_graph"), sources(name, "op_api")
        assert call == [op, host, api, f"{name}/op_kernel", call[4], "op_kernel", "op_api"]
        assert plugin == [sources(name, "op_plugin"), "op_api"]
        assert host and bool(api) == bool(plugin[0]) == (op != "TwoEntries")
        assert (ops / call[3] / call[4]).is_file()
    assert calls[4][4] == entry


def test_the_project_s_macros_take_those_arguments(cann_sources):
    text = (cann_sources / "cann-bench/examples/aclnn_launch_example/cmake/func.cmake").read_text("utf-8")
    assert dict(re.findall(r"^macro\((\w+) (.*)\)", text, re.MULTILINE)) == MACROS
