"""The CMake starters of ops-cv and ops-transformer, under stand-ins for the repos' macros that glob as those do."""

import shutil
import subprocess

import pytest

from tests.support.projects import Tree

pytestmark = pytest.mark.skipif(not shutil.which("cmake"), reason="needs CMake")

SPEC = """\
op: Lift2D
category: ops
inputs:
  x: {dtype: float32}
outputs:
  y: {dtype: float32, shape: x.shape, value: x + 1}
socs: [ascend910b, ascend950]
frameworks: {tensorflow: Lift, onnx: {op: Lift, opsets: [1, 2]}}
"""
COMMON = """\
cmake_minimum_required(VERSION 3.19)
project(repo NONE)
set(OP_TILING_MODULE_NAME tiling)
set(OP_INFERSHAPE_MODULE_NAME infershape)
foreach(option ENABLE_TEST OP_HOST_UT BUILD_OPEN_PROJECT ENABLE_BUILT_IN)
    set(${option} ON)
endforeach()
function(take target)
    file(GLOB files ${ARGN})
    foreach(file ${files})
        file(APPEND ${CMAKE_BINARY_DIR}/taken "${target} ${file}\\n")
    endforeach()
endfunction()
function(target_sources target scope)
    take(${target} ${ARGN})
endfunction()
function(add_modules_ut_sources _ name _ _ _ folder)
    if(CMAKE_CURRENT_SOURCE_DIR MATCHES "/lift2d/tests/ut/op_host$" AND NOT ASCEND_OP_NAME STREQUAL "ALL")
        take(tests ${folder}/test_*_${name}.cpp)
    endif()
endfunction()
function(add_onnx_plugin_modules)
endfunction()
"""
CV = """\
add_custom_target(_obj)
function(find_value_by_key keys values key result)
    list(FIND keys ${key} index)
    list(GET values ${index} value)
    set(${result} ${value} PARENT_SCOPE)
endfunction()
function(add_all_modules_sources)
    cmake_parse_arguments(OP "" OPTYPE "ACLNNTYPE;COMPUTE_UNIT;TILING_DIR" ${ARGN})
    find_value_by_key("${OP_COMPUTE_UNIT}" "${OP_TILING_DIR}" ${ASCEND_COMPUTE_UNIT} arch)
    take(host op_host/${OP_OPTYPE}_def*.cpp op_host/*_infershape*.cpp op_host/${arch}/*_tiling*.cpp)
    take(graph op_graph/*_graph_*.cpp op_graph/*_proto*.h op_api/*.cpp)
endfunction()
add_subdirectory(ops/lift2d)
"""
TRANSFORMER = """\
set(ASCEND_OP_NAME ALL)
function(add_op_to_compiled_list)
endfunction()
function(add_modules_sources _ stem _ type)
    take(${type} ${stem}_def*.cpp)
    take(host *_infershape*.cpp *_tiling*.cpp op_api/*.cpp)
endfunction()
function(add_graph_plugin_sources)
    take(graph *_proto*.h)
endfunction()
"""
BY_PARTS = "".join(f"add_subdirectory(ops/lift2d/{part})\n" for part in ("tests", "op_host", "op_graph"))


def configure(tmp_path, layout, macros, also, *options):
    """Each target with a file that it takes, and the generated files that some target should."""
    tree = Tree(tmp_path)
    tree.write("lift.yaml", f"{SPEC}generate: {{also: [{also}]}}\n")
    tree.succeeds("generate", "lift.yaml", "--layout", layout, "--out", ".")
    tree.write("CMakeLists.txt", COMMON + macros)
    subprocess.run(["cmake", "-B", "build", *options], cwd=tmp_path, check=True, capture_output=True)
    lines = tree.read("build/taken").replace("op_host/../", "").replace(f"{tmp_path}/ops/lift2d/", "").splitlines()
    files = [path for path in tree.contents("ops/lift2d") if path.endswith((".cpp", "_proto.h"))]
    return [tuple(line.split()) for line in lines], [path for path in files if not path.startswith("op_kernel/")]


@pytest.mark.parametrize(("soc", "other_arch"), [("ascend910b", "arch35"), ("ascend950", "arch22")])
def test_ops_cv_takes_every_source_and_test_of_the_soc(tmp_path, soc, other_arch):
    taken, files = configure(tmp_path, "ops-cv", CV, "op_api, symbolic", f"-DASCEND_COMPUTE_UNIT={soc}")
    assert sorted(path for _, path in taken) == sorted(path for path in files if other_arch not in path)
    assert sum(target == "tests" for target, _ in taken) == 2


@pytest.mark.parametrize("adding", ["add_subdirectory(ops/lift2d)\n", BY_PARTS], ids=["attention", "others"])
@pytest.mark.parametrize(
    ("also", "targets"), [("symbolic", {"aclnn", "op_host_aclnn"}), ("op_api", {"aclnn_exclude", "op_host_aclnnExc"})]
)
def test_ops_transformer_takes_every_source_and_test(tmp_path, adding, also, targets):
    taken, files = configure(tmp_path, "ops-transformer", TRANSFORMER + adding, also)
    assert {path for _, path in taken} == set(files)
    assert ("host", "op_host/lift2d_infershape_dtype.cpp") in taken
    # `op_build` calls this operator's files lift2_d, and the build expects them under the name of the def.
    assert {target for target, path in taken if path == "op_host/lift2_d_def.cpp"} == targets
