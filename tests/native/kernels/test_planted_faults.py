"""The shipped hand-written operator is sound, and each fault that is planted in it fails with its file and line."""

import json
import shlex
import shutil

import numpy as np
import pytest

from tests.support.checkout import ROOT
from tests.support.projects import Tree

KERNEL = "ops/optim/clip_by_norm/op_kernel/clip_by_norm.cpp"
TILING = "ops/optim/clip_by_norm/op_host/arch22/clip_by_norm_tiling_arch22.cpp"
RUN = ("run", "specs/clip_by_norm.yaml", "--native", "--soc", "ascend910b", "-i", "x=3000:float32")

# The fault, the file and its edit, and the code in the line that must be named.
FAULTS = [
    ("unwritten-read", KERNEL, "Duplicate(sums, 0.0f, tile_);", "", "ReduceSum(slot, sums, wide, tile_);"),
    ("out-of-bounds", KERNEL, "y_[offset], tile, Elements(count)", "y_[offset], tile, Elements(tile_)", "y_[offset]"),
    ("misaligned", KERNEL, "Sqrt(slot, slot, 1);", "Sqrt(slot[1], slot, 1);", "Sqrt(slot[1]"),
    ("pipe-race", KERNEL, "Await<HardEvent::MTE2_V>(pipe_);", "", "ReduceSum(slot, sums, wideBuffer_"),
    ("core-race", KERNEL, "if (GetBlockIdx() == 0) {", "{", "DataCopyPad(norm_"),
    ("unwritten-output", KERNEL, "tile, Elements(count));", "tile, Elements(count - 1));", "DataCopyPad(y_"),
    ("event-ids", KERNEL, "InitBuffer(inQueue_, BUFFERS,", "InitBuffer(inQueue_, 9,", "InitBuffer(inQueue_"),
    ("schedule", TILING, "plan.isEmpty = plan", "plan.isBatch = false;\n    plan.isEmpty = plan", "SyncAll();"),
    ("hang", KERNEL, "    SetFlag<EVENT>(id);\n", "", "WaitFlag<EVENT>(id);"),
    ("hang", KERNEL, "SyncAll();", "if (GetBlockIdx() > 0) SyncAll();", "SyncAll();"),
]


@pytest.fixture(scope="module")
def copy(tmp_path_factory):
    """One for all tests, so that its tiling is compiled once."""
    return Tree(shutil.copytree(ROOT / "examples/clip_by_norm", tmp_path_factory.mktemp("planted") / "my 算子"))


@pytest.fixture
def project(copy):
    before = {path: copy.read(path) for path in (KERNEL, TILING)}
    yield copy
    for path, text in before.items():
        copy.write(path, text)


def line_of(project, code):
    (number,) = (number for number, line in enumerate(project.read(KERNEL).splitlines(), 1) if code in line)
    return number


@pytest.mark.parametrize(("fault", "path", "old", "new", "code"), FAULTS, ids=[each[0] for each in FAULTS])
def test_a_planted_fault_fails_with_its_line(project, fault, path, old, new, code):
    project.replace(path, old, new)
    result = project.run(*RUN)
    assert result.status == 1
    assert f"\n{KERNEL}:{line_of(project, code)}: {fault}" in result.err


def test_run_saves_the_kernels_outputs_and_counts(project, tmp_path):
    out = project.succeeds(*RUN, "--out", tmp_path).out
    assert "y: the kernel's result matches in 3000 elements" in out
    assert "these are counts, not times" in out
    x = np.load(tmp_path / "inputs/x.npy")
    np.testing.assert_allclose(np.load(tmp_path / "y.npy"), x / np.linalg.norm(x), rtol=1e-5)
    costs = json.loads((tmp_path / "cost.json").read_text())
    assert list(costs) == ["gm_read_bytes", "gm_written_bytes", "vector_calls", "vector_elements", "cores", "ub_bytes"]
    # Six cores take 512 elements each. Each reads its share twice and all six slots, and has six tiles and a slot.
    assert (costs["cores"], costs["ub_bytes"]) == (6, 6 * 1024 * 4 + 32)
    assert costs["gm_read_bytes"] == 2 * x.nbytes + 6 * 6 * 32
    assert costs["gm_written_bytes"] == x.nbytes + 6 * 32 + 4


def test_a_fault_in_a_later_tile_is_found_and_its_command_repeats_it(project):
    project.replace(KERNEL, "DataCopyPad(tile, x_[offset]", "DataCopyPad(tile, x_[offset == 0 ? 0 : offset - 8]")
    result = project.run("test", "--native", "--verbose")
    assert result.status == 1
    assert "passed native/kernel/ascend910b_row_1_tail\n" in result.out
    failure = result.out.split("FAILED native/kernel/ascend910b_row_1_one_core")[1].splitlines()
    command = next(line for line in failure if "repeat it with: opgen" in line).split("opgen ", 1)[1]
    again = project.run(*shlex.split(command))
    assert again.status == 1
    assert failure[1].split("`y` ")[1] in again.out
    assert failure[2].strip() in again.out


def test_a_mask_of_one_word_is_enough_for_floats(project):
    masked = "uint64_t mask[1] = {1}; Sqrt(slot, slot, mask, 1, {1, 1, 8, 8});"
    project.replace(KERNEL, "Sqrt(slot, slot, 1);", masked)
    project.succeeds(*RUN)


def test_a_key_that_is_declared_twice_counts_once(project):
    declaration = "ASCENDC_TPL_ARGS_DECL(ClipByNorm, ASCENDC_TPL_UINT_DECL(schMode, 8, ASCENDC_TPL_UI_LIST, 0));"
    project.append(KERNEL, f"{declaration}\n")
    project.succeeds(*RUN)


def test_a_file_that_is_not_cpp_fails(project):
    project.write(KERNEL, "this is not a kernel\n")
    result = project.run(*RUN)
    assert result.status == 1
    assert f"it does not compile\n{KERNEL}:1:" in result.err


@pytest.mark.parametrize(("name", "status", "said"), [("Mmad", 2, "needs the name `Mmad`"), ("Mool", 1, "'Mool'")])
def test_only_a_name_of_canns_keeps_a_kernel_from_being_judged(project, name, status, said):
    project.replace(KERNEL, "Mul(wide,", f"{name}(wide,")
    result = project.run(*RUN)
    assert result.status == status
    assert said in result.err
