"""Kernels that are a person's: one in the older style that opgen had no part in, a starter, and an ejected one."""

import shutil
from pathlib import Path

import numpy as np
import pytest

from tests.support.projects import Tree

PICK = """\
op: Pick
category: index
types: {T: [float32, int32]}
inputs:
  xs: {dtype: T, kind: dynamic}
  bias: {dtype: T, kind: optional}
attrs:
  floor: {type: float, default: 0}
  mode: {type: string, default: above, choices: [above, from]}
checks:
  - bias is None or bias.shape == (1,)
outputs:
  y: {dtype: T, shape: '(unknown,)', max_shape: '(sum(x.size for x in xs),)'}
  dropped: {dtype: int32, shape: '(1,)', init_value: 0}
reference: pick.py:pick
socs: [ascend910b]
generate: {only: [def]}
"""
REFERENCE = """\
import numpy as np

def pick(xs, bias=None, *, floor, mode):
    flat = np.concatenate([x.ravel() for x in xs])
    kept = flat[flat > floor if mode == "above" else flat >= floor]
    return kept + (0 if bias is None else bias[0]), np.int32([flat.size - kept.size])
"""
FOLDER = "generated/index/pick"
KERNEL = f"{FOLDER}/op_kernel/pick.cpp"
RUN = ("run", "specs/pick.yaml", "--native", "--soc", "ascend910b", "-d", "xs=[1,5,2]:int32", "-d", "xs=[7,2]:int32")

HALVE = """\
op: Halve
category: math
inputs: {x: {dtype: float32}}
outputs: {y: {dtype: float32, shape: x.shape, value: x * 0.5}}
socs: [ascend910b]
generate: {only: [tiling, kernel]}
"""


@pytest.fixture(scope="module")
def older(tmp_path_factory):
    tree = Tree(tmp_path_factory.mktemp("older"))
    tree.write("specs/pick.yaml", PICK)
    tree.write("specs/pick.py", REFERENCE)
    shutil.copytree(Path(__file__).with_name("older_style"), tree / FOLDER)
    return tree


@pytest.fixture
def pick(older):
    before = older.read(KERNEL)
    yield older
    older.write(KERNEL, before)


def test_the_older_style_runs_on_every_row_and_branch(pick):
    out = pick.succeeds("test", "--native", "--strict", "--verbose").out
    for name in ("row_1", "row_2_long_rows", "row_1_empty", "row_1_without_bias", "row_1_mode_2"):
        assert f"passed native/kernel/ascend910b_{name}\n" in out


def test_an_output_has_the_shape_that_the_kernel_reports(pick, tmp_path):
    pick.succeeds(*RUN, "-d", "bias=[10]", "-a", "floor=2", "-a", "mode=from", "--out", tmp_path)
    assert np.load(tmp_path / "y.npy").tolist() == [15, 12, 17, 12]
    assert np.load(tmp_path / "dropped.npy").tolist() == [1]


@pytest.mark.parametrize(
    ("new", "said"),
    [
        ("shape.SetValue(1, length + 1);", "gives `y` a shape [6], but its `max_shape` is [5]"),
        ("shape.SetValue(1, length - 1);", "is int32[4], but int32[5] is expected"),
        ("", "does not report the shape of `y`"),
    ],
)
def test_a_wrong_shape_fails(pick, new, said):
    pick.replace(KERNEL, "shape.SetValue(1, length);", new)
    result = pick.run(*RUN)
    assert result.status == 1
    assert said in result.out + result.err


def test_a_kernel_reaches_other_kernels_headers_as_in_the_repos_builds(pick):
    shared, other = "generated/common/inc/op_kernel/sizes.h", "generated/math/other/op_kernel/arch22/other.h"
    pick.write(shared, '#include "op_kernel/math_util.h"\nconstexpr int THREE = Ops::Base::CeilDiv(5, 2);\n')
    pick.write(other, '#include "../../inc/sizes.h"\nconstexpr int SIX = 2 * THREE;\n')
    pick.replace(KERNEL, "#if ORIG", '#include "../other/arch22/other.h"\nstatic_assert(SIX == 6);\n#if ORIG')
    pick.succeeds(*RUN)
    pick.append(other, "this is not C++\n")
    assert f"it does not compile\n{other}:3:" in pick.run(*RUN).err


def test_the_calls_that_get_one_rows_result_wrong_give_one_failure(pick):
    pick.replace(KERNEL, "value + added", "value + added + 1")
    failures = [line.split()[1] for line in pick.run("test", "--native").out.splitlines() if "FAILED" in line]
    assert {"native/kernel/ascend910b_row_1", "native/kernel/ascend910b_row_2"} <= set(failures)
    assert not any(name.endswith(("_tail", "_rows", "_cores")) for name in failures)


def test_the_calls_that_tiling_refuses_for_one_reason_give_one_failure(pick):
    tiling = f"{FOLDER}/op_host/pick_tiling.cpp"
    before = pick.read(tiling)
    pick.write(
        tiling, before.replace("count > 15", "lengths[0] > 999").replace('are too many tensors"', 'are %d", *lengths')
    )
    try:
        out = pick.run("test", "--native").out
    finally:
        pick.write(tiling, before)
    assert out.count("FAILED native/kernel") == out.count("tiling refuses a call that the spec accepts") == 1
    assert "the same holds for" in out


def test_tiling_sees_the_data_of_an_input_that_only_the_def_depends_on(tmp_path):
    tree = Tree(tmp_path)
    tree.write("specs/pick.yaml", PICK.replace("kind: optional", "kind: optional, value_depend: optional"))
    tree.write("specs/pick.py", REFERENCE)
    shutil.copytree(Path(__file__).with_name("older_style"), tree / FOLDER)
    floor = "context->GetOptionalInputTensor(1)->GetData<int32_t>()[0]"
    tree.replace(f"{FOLDER}/op_host/pick_tiling.cpp", "*context->GetAttrs()->GetFloat(0)", floor)
    tree.succeeds(*RUN, "-d", "bias=[2]", "-a", "floor=2")


def test_each_soc_is_compared_with_its_own_result(tmp_path):
    """The kernel is the same for both, and so right for one."""
    tree = Tree(tmp_path)
    tree.write("specs/pick.yaml", PICK.replace("[ascend910b]", "[ascend910b, ascend910_93]").replace(", int32]}", "]}"))
    tree.write("specs/pick.py", REFERENCE.replace("mode):", "mode, soc):").replace("kept +", "kept + ('93' in soc) +"))
    shutil.copytree(Path(__file__).with_name("older_style"), tree / FOLDER)
    out = tree.run("test", "--native").out
    assert "FAILED native/kernel/ascend910_93_row_1 " in out
    assert "FAILED native/kernel/ascend910b" not in out
    run = ("run", "specs/pick.yaml", "--native", "-d", "xs=[1,5,2]", "--soc")
    assert [tree.run(*run, soc).status for soc in ("ascend910b", "ascend910_93")] == [0, 1]


def test_strict_fails_on_a_file_that_is_not_compiled(pick):
    extra = f"{FOLDER}/op_api/aclnn_pick.cpp"
    pick.write(extra, "not C++")
    try:
        assert f"skipped native/files\n    these are neither compiled nor run here:\n    {extra}\n" in (
            pick.succeeds("test", "--native").out
        )
        assert "FAILED native/files" in pick.run("test", "--native", "--strict").out
    finally:
        (pick / extra).unlink()


def test_an_untouched_starter_is_skipped_unless_strict_and_a_broken_one_fails(tmp_path):
    tree, kernel = Tree(tmp_path), "generated/math/halve/op_kernel/halve.cpp"
    tree.write("specs/halve.yaml", HALVE.replace("x * 0.5", "sort(x)"))
    tree.succeeds("generate")
    assert f"untouched starter: fill in {kernel}\n" in tree.succeeds("test", "--native").out
    assert "FAILED native/kernel/ascend910b " in tree.run("test", "--native", "--strict").out
    tree.append(kernel, "this is not C++\n")
    result = tree.run("test", "--native")
    assert result.status == 1
    assert f"it does not compile\n    {kernel}:{len(tree.read(kernel).splitlines())}:" in result.out


def test_an_ejected_kernel_runs_as_it_is_on_disk(tmp_path):
    tree, run = Tree(tmp_path), ("run", "specs/halve.yaml", "--native", "--soc", "ascend910b", "-d", "x=[2,4]")
    tree.write("specs/halve.yaml", HALVE)
    tree.succeeds("generate")
    tree.succeeds("eject", "kernel", "specs/halve.yaml")
    tree.succeeds(*run)
    tree.replace("generated/math/halve/op_kernel/arch22/halve_vector.h", "0.5f", "0.25f")
    assert "at [0]: got 0.5, expected 1," in tree.run(*run).out


def test_int4_is_packed_two_to_a_byte(tmp_path):
    tree, kernel = Tree(tmp_path), "generated/math/halve/op_kernel/halve.cpp"
    tree.write("specs/halve.yaml", HALVE.replace("float32", "int4").replace("x * 0.5", "flip(x)"))
    tree.succeeds("generate")
    swap = "static_assert(AscendC::IsSameType<DTYPE_X, int4b_t>::value);"
    swap += "y[0] = x[0] >> 4 | (x[0] & 15) << 4;"
    tree.replace(kernel, "AscendC::Trap();", swap)
    tree.succeeds("run", "specs/halve.yaml", "--native", "--soc", "ascend910b", "-d", "x=[3,-2]")


def test_ejecting_one_socs_kernel_leaves_the_others_an_untouched_starter(tmp_path):
    tree = Tree(tmp_path)
    tree.write("specs/halve.yaml", HALVE.replace("x * 0.5", "'arctan2(x, x)'").replace("b]", "b, ascend950]"))
    tree.succeeds("generate")
    tree.succeeds("eject", "kernel", "specs/halve.yaml")
    result = tree.run("run", "specs/halve.yaml", "--native", "--soc", "ascend910b")
    assert (result.status, "untouched starter" in result.err) == (2, True)


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (("run", "specs/pick.yaml", "--native"), "add --soc SOC"),
        (("run", "specs/pick.yaml", "--cores", "2"), "add --native"),
        (("run", "specs/pick.yaml", "--native", "--soc", "ascend950"), "no kernel for the SoC `ascend950`"),
        (("test", "--strict"), "add --native"),
    ],
)
def test_options_that_do_not_fit_are_refused(pick, arguments, said):
    result = pick.run(*arguments)
    assert result.status == 2
    assert said in result.err
