"""The layout `msopgen`, whose operators share the project's op_host, op_kernel and framework."""

import json
import os
import re
import shutil
import subprocess

import pytest

from tests.support.checkout import needs_gxx
from tests.support.projects import Tree

SPEC = """\
op: {op}
inputs:
  x: {{dtype: float32}}
outputs:
  y: {{dtype: float32, shape: x.shape{value}}}
socs: [{socs}]
"""
# In the manner of msopgen: one file, whose def names the functions.
HAND_WRITTEN = """\
#include "register/op_def_registry.h"
namespace ops {
class Theirs : public OpDef {
public:
    explicit Theirs(const char* name) : OpDef(name)
    {
        this->Input("x").ParamType(REQUIRED).DataType({ge::DT_FLOAT}).Format({ge::FORMAT_ND});
        this->Output("y").ParamType(REQUIRED).DataType({ge::DT_FLOAT}).Format({ge::FORMAT_ND});
        this->AICore().SetTiling(optiling::Tile).AddConfig("ascend310p");
        // this->AICore().AddConfig("ascend910");
    }
};
OP_ADD(Theirs);
}
"""
THEIR_FILES = {
    "CMakeLists.txt": "project(theirs)\n",
    "CMakePresets.json": json.dumps({"ASCEND_COMPUTE_UNIT": {"type": "STRING", "value": "ascend310p;ascend910b"}}),
    "build.sh": "cmake .\n",
    "op_host/CMakeLists.txt": "aux_source_directory(. sources)\n",
    "op_host/theirs.cpp": HAND_WRITTEN,
    "op_kernel/theirs.cpp": "// Their kernel.\n",
}
# Stands in for the toolkit's CMake package. Its functions write down their arguments.
TOOLKIT = """\
set(vendor_name customize)
set(ASCEND_AUTOGEN_PATH ${CMAKE_BINARY_DIR}/autogen)
set(ASCEND_AUTOGEN_GROUPPROTO_PATH ${CMAKE_BINARY_DIR}/autogen)
foreach(name package package_add code_gen kernel_sources kernel_library)
    cmake_language(EVAL CODE "function(npu_op_${name})
        file(APPEND \\${CMAKE_BINARY_DIR}/calls \\"${name};\\${ARGV}\\n\\")
    endfunction()")
endforeach()
add_library(customize_ascendc_cust_opapi OBJECT op_host/theirs.cpp)
function(npu_op_library name)
    add_library(${name} OBJECT ${PROJECT_SOURCE_DIR}/op_host/theirs.cpp)
    file(APPEND ${CMAKE_BINARY_DIR}/calls "library;${ARGV}\\n")
endfunction()
"""

needs_cmake = pytest.mark.skipif(not (shutil.which("cmake") and shutil.which("make")), reason="needs CMake and make")


def add_spec(tree, op, value="x + 1", socs="ascend910b", more=""):
    tree.write(f"specs/{op.lower()}.yaml", SPEC.format(op=op, value=value and f", value: {value}", socs=socs) + more)


def rules(tree, *arguments):
    return re.findall(r"(?:error|warning)\[([\w-]+)\]", tree.run(*arguments).out)


def run(tree, *command, **environment):
    others = {name: value for name, value in os.environ.items() if name != "ASCEND_HOME_PATH"}
    return subprocess.run(command, cwd=tree.root, env=others | environment, capture_output=True, text=True, check=False)


@pytest.fixture
def project(tmp_path):
    tree = Tree(tmp_path / "my 项目")
    tree.root.mkdir()
    tree.succeeds("init", "--layout", "msopgen")
    add_spec(tree, "Bump")
    add_spec(tree, "Raw", value="")
    tree.succeeds("generate", "--strict")
    return tree


@pytest.fixture
def theirs(tmp_path):
    tree = Tree(tmp_path)
    for path, text in THEIR_FILES.items():
        tree.write(path, text)
    tree.succeeds("init", "--layout", "msopgen")
    return tree


def test_a_new_spec_or_soc_changes_no_build_file(project):
    before = project.contents()
    add_spec(project, "Later", socs="ascend950")
    project.succeeds("generate", "--strict")
    changed = {path for path, data in before.items() if project.contents()[path] != data}
    assert not [path for path in changed if "CMake" in path or path == "build.sh"]
    assert {"op_host/later_def.cpp", "op_kernel/later.cpp", "ops/later/.opgen.json"} <= project.contents().keys()
    project.succeeds("generate", "--check")


@pytest.mark.skipif(os.name != "posix", reason="needs a shell")
def test_without_a_toolkit_the_script_says_so(project):
    result = run(project, "./build.sh")
    assert result.returncode == 1
    assert "needs the CANN toolkit" in result.stderr
    assert "needs a path without spaces" in result.stderr


@pytest.mark.skipif(os.name != "posix", reason="needs a shell")
def test_the_script_has_help_without_a_toolkit(project):
    result = run(project, "./build.sh", "--help")
    assert (result.returncode, result.stderr) == (0, "")
    assert "-Dvendor_name" in result.stdout


def test_a_list_of_files_that_is_cut_short_names_every_starter(project):
    for op in ("Alpha", "Beta", "Gamma", "Delta"):
        add_spec(project, op)
    add_spec(project, "Zzz", value="")
    *lines, last = project.succeeds("generate").out.splitlines()
    assert re.fullmatch(r"and \d+ more", last)
    starters = [line.split()[1] for line in lines if "a starter" in line]
    assert starters == ["op_host/zzz_tiling.cpp", "op_kernel/zzz.cpp"]


@needs_cmake
def test_without_a_toolkit_cmake_says_so(project):
    assert "The CANN toolkit is missing" in run(project, "cmake", "--preset", "default").stderr


@needs_cmake
@needs_gxx
def test_the_build_finds_every_source_and_soc(project, tmp_path):
    home = tmp_path / "toolkit"
    Tree(home).write("compiler/tikcpp/ascendc_kernel_cmake/asc-config.cmake", TOOLKIT)
    project.write("op_host/theirs.cpp", HAND_WRITTEN)
    add_spec(project, "Later", socs="ascend950", more="frameworks: {tensorflow: Later}\n")
    project.succeeds("generate")

    result = run(project, "cmake", "--preset", "default", ASCEND_HOME_PATH=str(home))

    assert result.returncode == 0, result.stderr
    assert "Building for ascend910b;ascend950;ascend310p\n" in result.stdout
    lines = project.read("build_out/calls").replace(f"{project.root.as_posix()}/", "").splitlines()
    calls = [line.split(";") for line in lines]
    libraries = {call[2]: set(call[3:]) for call in calls if call[0] == "library"}
    sources = {path for path in project.contents() if path.endswith(".cpp")}
    host = {path for path in sources if path.startswith("op_host/")}
    assert libraries == {
        "GRAPH": host,
        "TILING": host,
        "ACLNN": {path for path in sources if "/op_api/" in path},
        "TF_PLUGIN": {"framework/tf_plugin/later_tf_plugin.cpp"},
    }
    derived, whole = ({word for word in call if word in host} for call in calls if call[0] == "code_gen")
    assert whole == host
    assert whole - derived == {f"op_host/{name}_def.cpp" for name in ("bump", "later", "raw")}


def test_an_edit_in_a_shared_folder_is_refused_and_can_be_ejected(project):
    project.append("op_host/bump_def.cpp", "// mine\n")
    assert rules(project, "generate") == ["edited-file"]
    project.succeeds("eject", "def", "specs/bump.yaml")
    project.succeeds("generate", "--force")
    assert project.read("op_host/bump_def.cpp").endswith("// mine\n")


def test_a_deleted_spec_takes_only_its_own_files_along(project):
    before = project.contents()
    (project / "specs/bump.yaml").unlink()
    assert rules(project, "generate") == ["orphaned-folder"]
    project.succeeds("generate", "--prune")
    after = project.contents()
    assert not [path for path in after if "bump" in path]
    assert all(after[path] == data for path, data in before.items() if "raw" in path or "CMake" in path)


def test_one_prune_also_removes_the_headers_that_only_files_in_shared_folders_used(project):
    add_spec(project, "Later", more="frameworks: {onnx: {op: Relu, opsets: [6, 13]}}\n")
    project.succeeds("generate")
    assert (project / "ops/_support/opgen_v1_onnx_node.h").exists()
    (project / "specs/later.yaml").unlink()
    project.succeeds("generate", "--prune")
    assert not (project / "ops/_support/opgen_v1_onnx_node.h").exists()
    project.succeeds("generate", "--check")


def test_work_in_a_shared_folder_is_shown_its_place_under_a_new_op_type(project):
    project.append("op_kernel/raw.cpp", "// mine\n")
    project.replace("specs/raw.yaml", "op: Raw", "op: Cooked")
    assert "move its code into op_kernel/cooked.cpp\n" in project.succeeds("generate").out
    project.succeeds("generate", "--prune")
    assert project.read("op_kernel/raw.cpp").endswith("// mine\n")


def test_work_is_shown_its_place_in_another_layout(project):
    project.append("op_host/raw_tiling.cpp", "// mine\n")
    project.replace("opgen.yaml", "layout: msopgen", "layout: aclnn-launch")
    assert "move its code into csrc/ops/raw/op_host/raw_tiling.cpp\n" in project.succeeds("generate").out


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
def test_git_ignores_what_the_builds_leave(project):
    left = [
        "build_out/a.run",
        "python/build/a.cpp",
        "python/opgen_ops.egg-info/PKG-INFO",
        "python/opgen_ops/_C.abi3.so",
    ]
    run(project, "git", "init")
    assert run(project, "git", "check-ignore", *left, *project.contents()).stdout.split() == left


def test_a_new_name_needs_only_the_folder_moved(project):
    project.append("specs/bump.yaml", "name: lift\n")
    assert "second-registration" in rules(project, "generate")
    (project / "ops/bump").rename(project / "ops/lift")
    project.succeeds("generate", "--strict")
    assert not list((project / "op_host").glob("bump*"))


def test_a_deleted_starter_comes_back_beside_the_tiling_of_others(project):
    project.write("op_host/other_tiling.cpp", "IMPL_OP_OPTILING(Other).Tiling(Tile);\n")
    (project / "op_host/raw_tiling.cpp").unlink()
    project.replace("specs/raw.yaml", "x.shape", "x.shape, value: x * 2")
    project.succeeds("generate", "--strict")
    assert project.read("op_kernel/raw.cpp").startswith("// Generated by opgen")


def test_a_renamed_starter_is_not_started_again(project):
    (project / "op_host/raw_tiling.cpp").rename(project / "op_host/mine.cpp")
    project.succeeds("generate", "--strict")
    assert not (project / "op_host/raw_tiling.cpp").exists()


def test_two_specs_cannot_yield_one_kernel_file(project):
    for op in ("One", "Two"):
        add_spec(project, op, more="config: {extend: {opFile.value: same}}\n")
    assert rules(project, "generate") == ["duplicate-folder"]
    assert not (project / "op_kernel/same.cpp").exists()


@pytest.mark.parametrize("path", ["../../build.sh", "../../op_host/../build.sh", "../raw/README.md"])
def test_a_record_reaches_no_other_file_of_the_project(project, path):
    project.replace("ops/bump/.opgen.json", '"README.md"', json.dumps(path))
    assert rules(project, "generate") == ["bad-record"]


def test_import_and_audit_see_each_operator(project):
    assert "2 operators: no findings" in project.succeeds("audit", "--strict", ".").err
    before = project.read("op_host/bump_def.cpp").partition("\n")[2]
    for name in ("specs", "ops", "python"):
        shutil.rmtree(project / name)
    project.succeeds("import", ".")
    project.succeeds("generate", "--strict")
    assert sorted(path.name for path in (project / "specs").glob("*.yaml")) == ["bump.yaml", "raw.yaml"]
    assert "../../op_host/bump_def.cpp" in project.read("ops/bump/.opgen.json")
    assert before in project.read("op_host/bump_def.cpp")


@needs_gxx
def test_native_tests_run_an_operators_own_files_as_they_are_on_disk(project):
    project.write("op_host/raw_tiling.cpp", "not C++")
    project.succeeds("eject", "kernel", "specs/bump.yaml")
    assert "passed native/kernel/" in project.succeeds("test", "--native", "--verbose", "specs/bump.yaml").out
    project.append("op_kernel/bump/bump_vector.h", "#error planted\n")
    result = project.run("test", "--native", "specs/bump.yaml")
    assert result.status == 1
    assert "op_kernel/bump/bump_vector.h:" in result.out


def test_a_project_of_msopgen_keeps_every_file(theirs):
    theirs.succeeds("import", ".")
    add_spec(theirs, "Bump")
    theirs.succeeds("generate", "--strict", "--force", "--prune")
    assert {path: theirs.read(path) for path in THEIR_FILES} == THEIR_FILES
    assert (theirs / "specs/theirs.yaml").is_file()
    assert (theirs / "op_host/bump_def.cpp").is_file()


@pytest.mark.parametrize(("kind", "more"), [("def", []), ("tiling", ["stale-def"])])
def test_what_their_file_registers_is_not_registered_again(theirs, kind, more):
    """Where the def stays theirs, it is also compared with the spec, which has another SoC."""
    add_spec(theirs, "Theirs", more=f"generate: {{only: [{kind}]}}\n")
    assert rules(theirs, "generate", "--force") == ["second-registration", *more]


def test_a_soc_that_their_presets_lack_is_named(theirs):
    add_spec(theirs, "Bump", socs="ascend910b, ascend950")
    (finding,) = theirs.findings("lint")
    assert (finding["rule"], finding["message"]) == ("stale-cmake-socs", "the project is not built for ascend950")


def test_an_api_that_their_build_cannot_derive_is_named(theirs):
    add_spec(theirs, "Bump", value="", more="attrs: {ret: {type: int, default: 1}}\n")
    assert "stale-cmake-api" in rules(theirs, "lint")
    shutil.rmtree(theirs / "op_host")
    (theirs / "opgen.yaml").unlink()
    theirs.succeeds("init", "--layout", "msopgen")
    assert "stale-cmake-api" not in rules(theirs, "lint")
