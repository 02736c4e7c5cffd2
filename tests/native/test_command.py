"""`opgen test --native`, as a user runs it. CI runs it on every shipped spec."""

import re

import pytest

from opgen.codegen.layouts import LAYOUTS
from opgen.codegen.templates import BUILT_IN
from tests.support.projects import Tree
from tests.support.rare_spec import RARE_SPEC

SPEC = """\
op: Grow
category: math
types:
  T: [float16, float32, int32]
inputs:
  x: {dtype: T}
  extra: {dtype: int64}
outputs:
  y: {dtype: T, shape: x.shape + extra.value}
socs: [ascend950]
rows:
  - T: [float16, float32]
cases:
  行与列:
    inputs: {x: [2], extra: {shape: [1], data: [3]}}
    expect: {y: [2, 3]}
"""
SAME_SHAPE = """\
op: Grow
category: math
inputs:
  x: {dtype: float32}
outputs:
  y: {dtype: float32, shape: x.shape}
socs: [ascend950]
tiling: {split: elementwise}
generate: {only: [tiling]}
"""

FOLDER = "generated/math/grow"
INFERSHAPE = f"{FOLDER}/op_host/grow_infershape.cpp"
TILING = f"{FOLDER}/op_host/arch35/grow_tiling_arch35.cpp"
WHOLE_TILING = "spec::Tile<spec::Plan>"
LAST_STEP = "    return spec::Commit(context, plan);\n}"


@pytest.fixture
def tree(tmp_path):
    tree = Tree(tmp_path / "my project 算子")
    tree.write("specs/grow.yaml", SPEC)
    return tree


@pytest.fixture
def generated(tree):
    tree.succeeds("generate")
    return tree


def failure(tree):
    result = tree.run("test", "--native")
    assert result.status == 1, result.out + result.err
    return result.out


def override(tree, template, old, new):
    tree.write("opgen.yaml", "templates: own\n")
    tree.write(f"own/{template}", (BUILT_IN / template).read_text())
    tree.replace(f"own/{template}", old, new)


def fill_in(tree, code, before=""):
    tree.replace(TILING, LAST_STEP, f"    {code}\n{LAST_STEP}")
    tree.write(TILING, before + tree.read(TILING))
    return tree.read(TILING).split(code)[0].count("\n") + 1


def after_tiling(tree, code):
    """Edits a tiling function that the spec defines fully."""
    function = f"[](gert::TilingContext* context) {{ auto status = {WHOLE_TILING}(context); {code} return status; }}"
    tree.replace(TILING, WHOLE_TILING, function)


def test_every_stage_runs_and_nothing_is_written(tree):
    before = tree.stamps()
    out = tree.succeeds("test", "--native", "--verbose").out
    for name in ("proto", "def", "inference/行与列", "inference/unknown_rank", "tiling/ascend950_row_2"):
        assert f"passed native/{name}\n" in out
    assert tree.stamps() == before


@pytest.mark.parametrize("layout", sorted(set(LAYOUTS) - {"ops-math"}))
@pytest.mark.slow
def test_other_layouts_pass(tree, layout):
    tree.write("opgen.yaml", f"layout: {layout}\n")
    out = tree.succeeds("test", "--native", "--verbose").out
    assert "passed native/inference/行与列\n" in out
    assert "passed native/tiling/ascend950_row_2\n" in out


def test_each_arch_folder_is_a_program_of_its_own(tree):
    tree.write("specs/grow.yaml", SAME_SHAPE.replace("[ascend950]", "[ascend910b, ascend950]"))
    out = tree.succeeds("test", "--native", "--verbose").out
    assert "passed native/tiling/ascend910b_row_1\n" in out
    assert "passed native/tiling/ascend950_row_1\n" in out


def test_a_wrong_expectation_fails_in_cpp_too(tree):
    tree.replace("specs/grow.yaml", "[2, 3]", "[2, 4]")
    said = (
        "FAILED native/inference/行与列 (specs/grow.yaml:14)\n    the shape of output 0 is [2, 3], but must be [2, 4]"
    )
    assert said in failure(tree)


def test_a_bug_in_the_template_of_inference_fails(tree):
    bug = '{{ body.text() }}\n    call.SetShape(0, "y", Tuple<Int>{2, 3, 1});'
    override(tree, "infershape/rules.cpp.j2", "{{ body.text() }}", bug)
    assert "the shape of output 0 is [2, 3, 1], but must be [2, 3]" in failure(tree)


def test_a_bug_in_the_template_of_tiling_fails(tree):
    tree.write("specs/grow.yaml", SAME_SHAPE)
    override(tree, "tiling/checks.h.j2", "SOCS, plan);", "SOCS, plan);\n    plan.totalNum += 1;")
    out = failure(tree)
    assert "FAILED native/tiling/ascend950_row_1" in out
    assert "(in data.tailBlockFactor)" in out


def test_a_bug_in_inference_on_disk_fails(generated):
    generated.replace(INFERSHAPE, ".InputsDataDependency({1})", "")
    out = failure(generated)
    assert "input 1 shows no data: it is not registered as a data dependency" in out
    assert f"edited by hand, and tested as on disk: {INFERSHAPE}" in out


RANGED = """\
op: Grow
category: math
inputs:
  x: {dtype: float32}
attrs:
  _edge: {type: int, default: 1, private: true}
checks: [x.rank == 2]
outputs:
  y: {dtype: float32, shape: "(x.shape[0] - 2 * _edge, x.shape[1] * (2 if soc == 'ascend950' else 3))"}
  z: {dtype: float32, shape: x.shape}
socs: [ascend950, ascend910b]
generate: {only: [infershape, ut]}
cases:
  ranged: {inputs: {x: [1~100, 4~-1]}, attrs: {_edge: 2}, soc: ascend910b, expect: {y: [0~96, 12~-1]}}
  too_short: {inputs: {x: [0~1, 4]}, expect: error}
  loose: {inputs: {x: [-2]}, expect: {z: [-2]}}
"""


def test_ranges_are_tested_for_each_soc_and_fail_on_ges_fallback(tree):
    tree.write("specs/grow.yaml", RANGED)
    passed = tree.succeeds("test", "--native", "--verbose").out
    for name in ("ranged", "too_short", "loose", "ascend950_ranges", "ascend910b_unbounded_ranges", "unknown_soc"):
        assert re.search(rf"passed native/\S*/{name}$", passed, re.MULTILINE)
    override(tree, "infershape/registration.j2", ".InferShapeRange(InferShapeRangeBy<{{ range_rules }}>)", "")
    assert re.search(r"FAILED native/\S*/ranged\b", failure(tree))


def test_a_bug_in_tiling_on_disk_fails(tree):
    tree.write("specs/grow.yaml", SAME_SHAPE)
    tree.succeeds("generate")
    after_tiling(tree, "context->SetBlockDim(context->GetBlockDim() + 1);")
    assert "context->GetBlockDim() is 2, but must be 1" in failure(tree)


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("plan.blockDim = 9999;", "tiling sets 9999 blocks, and the chip has 72 cores"),
        ("plan.blockDim = 0;", "tiling sets 0 blocks"),
        ("context->SetBlockDim(73);", "tiling sets 73 blocks"),
        ("context->SetTilingKey(1168);", "no kernel has the tiling key 1168"),
        ("spec::Commit(context, plan); return context->SetTilingKey(1168);", "no kernel has the tiling key 1168"),
        ("context->SetLocalMemorySize(1 << 20);", "tiling claims more UB than the chip has"),
    ],
)
def test_a_starter_whose_launch_cannot_run_fails(generated, code, message):
    fill_in(generated, code)
    assert message in failure(generated)


def test_a_key_must_be_one_that_is_selected(tree):
    key = "tiling: {key: {a: {bits: 2, values: [5, 6, 7]}, b: {type: bool}}, select: [{a: 5}, {a: 7, b: true}]}\n"
    tree.write("specs/grow.yaml", SPEC + key)
    tree.succeeds("generate")
    fill_in(tree, "for (int key = 0; key < 8; ++key) context->SetTilingKey(key);")
    assert set(re.findall(r"no kernel has the tiling key (\d+)", failure(tree))) == {"1", "2", "3", "5", "7"}


def test_a_simt_kernel_claims_no_ub(tree):
    simt = SAME_SHAPE.replace("x.shape}", "x.shape, value: x * x}").replace(
        "tiling: {split: elementwise}", "kernel: simt"
    )
    tree.write("specs/grow.yaml", simt)
    tree.succeeds("generate")
    after_tiling(tree, "status = context->GetLocalMemorySize() == 0 ? status : ge::GRAPH_FAILED;")
    tree.succeeds("test", "--native")


def test_a_def_that_disagrees_with_the_spec_fails(generated):
    path = f"{FOLDER}/op_host/grow_def.cpp"
    generated.replace(path, "ge::DT_FLOAT16", "ge::DT_BF16")
    assert "the def has: ascend950 input x required DT_BF16/ND DT_FLOAT/ND" in failure(generated)


def test_the_rare_keys_of_prototype_and_def_are_understood(tree):
    # The build would refuse two of its defaults, an initial value and the fallback.
    spec = re.sub(r"(group_tp|limit): \{", r"\g<0>required: true, ", RARE_SPEC).replace("value: 7", "value: 0")
    spec = spec.replace("fallback: true", "fallback: false")
    tree.write("specs/grow.yaml", re.sub(r"  callbacks: .*\n", "", spec))
    assert "passed native/proto\n  passed native/def\n" in tree.succeeds("test", "--native", "-v").out
    tree.write("specs/grow.yaml", spec)
    assert "the def's callbacks need GE's graph API" in tree.succeeds("test", "--native").out


def test_a_broken_template_is_a_failure_at_its_line(tree):
    override(tree, "tiling/data.h.j2", "#ifndef {{ op.name", "#ifndef {{ op.nam")
    assert "FAILED native/generate (own/tiling/data.h.j2:1)" in failure(tree)


def test_a_broken_template_of_the_tests_is_a_failure_even_where_they_are_left_out(tree):
    override(tree, "ut/signature.j2", "namespace {{", "{{ missing }}")
    tree.write("specs/grow.yaml", tree.read("specs/grow.yaml") + "generate: {except: [ut]}\n")
    assert "FAILED native/generate (own/ut/signature.j2:" in failure(tree)


def test_stale_files_of_opgens_are_not_what_is_tested(generated):
    generated.replace("specs/grow.yaml", "[float16, float32]\n", "[float32]\n")
    generated.succeeds("test", "--native")


def test_a_starter_runs_as_it_is_on_disk_with_the_users_other_files(generated):
    generated.write("generated/common/limits.h", "constexpr int MOST = 5;\n")
    helper = '#include "../../../common/limits.h"\nbool Fits(long size) { return size <= MOST; }\n'
    generated.write(f"{FOLDER}/op_host/grow_tiling_limits.cpp", "// 上限\r\n".encode("gbk") + helper.encode())
    fill_in(generated, 'OP_CHECK_IF(!Fits(plan.totalNum), OP_LOGE(context, "too big"), return ge::GRAPH_FAILED);')
    generated.write(TILING, "\ufeffbool Fits(long);\r\n" + generated.read(TILING))
    assert "is GRAPH_FAILED, but must be GRAPH_SUCCESS\n    Grow logged the error: too big" in failure(generated)
    generated.write("generated/common/limits.h", "constexpr long MOST = 1L << 62;\n")
    generated.succeeds("test", "--native")


def test_a_renamed_starter_is_found(generated):
    (generated / TILING).rename((generated / TILING).with_name("my_tiling.cpp"))
    assert "passed native/tiling/ascend950_row_1" in generated.succeeds("test", "--native", "-v").out


def test_a_crash_names_its_case_and_its_line(generated, toolchain):
    line = fill_in(generated, "plan.blockDim = context->GetInputShape(7)->GetStorageShape().GetDimNum();")
    out = failure(generated)
    assert "FAILED native/tiling/ascend950_行与列 (specs/grow.yaml:14)\n    it crashed" in out
    assert f"{TILING}:{line}" in out or not toolchain.compiler.sanitizers


@pytest.mark.parametrize(
    ("before", "code", "lack"),
    [
        ('#include "lib/matmul/matmul_tiling.h"\n', "", "the header `lib/matmul/matmul_tiling.h`"),
        ("", "context->GetInputStride(0);", "the name `GetInputStride`"),
    ],
)
def test_code_that_needs_more_of_cann_is_skipped_with_its_name(generated, before, code, lack):
    fill_in(generated, code or ";", before)
    out = generated.succeeds("test", "--native").out
    assert f"{lack}, which opgen's stand-in for CANN does not have\n    {TILING}:" in out
    assert "FAILED native/tiling " in generated.run("test", "--native", "--strict").out


def test_code_that_needs_an_absent_part_of_its_repo_is_skipped_with_the_header(generated):
    header = "math/other/op_host/other_limits.h"
    fill_in(generated, ";", f'#include "{header}"\n')
    out = generated.succeeds("test", "--native").out
    assert f"the header `{header}`, from a part of its repo that was not found\n    {TILING}:1:" in out
    generated.write("generated/math/other/op_host/other_limit.h", "")
    assert f"it does not compile\n    {TILING}:1:" in failure(generated)


def test_such_code_can_be_fenced_off(generated):
    fill_in(generated, "\n#ifndef OPGEN_STAND_IN\ncontext->GetInputStride(0);\n#endif")
    generated.succeeds("test", "--native")


def test_a_plain_mistake_is_not_blamed_on_the_stand_in(generated):
    line = fill_in(generated, "plan.blokDim = 1;")
    assert f"it does not compile\n    {TILING}:{line}:" in failure(generated)


def test_without_a_compiler_it_cannot_run(tree, monkeypatch):
    monkeypatch.setenv("PATH", str(tree.root))
    monkeypatch.delenv("CXX", raising=False)
    result = tree.run("test", "--native")
    assert result.status == 2
    assert "--native needs a C++17 compiler" in result.err
    assert "install g++" in result.err
