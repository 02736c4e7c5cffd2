"""What `opgen test --native` reports of kernels."""

import re
from dataclasses import replace

import numpy as np
import pytest

from opgen.codegen.render import render
from opgen.infer.calls import CallError, TensorDesc
from opgen.native.kernels.check_device import check_device
from opgen.native.kernels.check_host import check_host
from opgen.native.kernels.device import cpu_seconds
from opgen.native.kernels.programs import device_program
from opgen.native.sources import Sources
from tests.support.checkout import SPECS
from tests.support.kernels import Built, job_of, spec_of

SAME_SHAPE = spec_of("a * b + 1", "float16", socs="ascend910b")
GATHER_ADDS = (SPECS / "gather_adds.yaml").read_text() + "rows: [{T: float32, indices: int32}]\n"
TOTAL = """
op: Total
inputs: {x: {dtype: float32}}
outputs: {y: {dtype: float32, shape: (), value: 'sum(flip(reshape(x, -1), 0))'}}
socs: [ascend910b]
host_cpu: true
"""
FILLED_IN = """const gert::Tensor* x = context->GetRequiredInputTensor(0);
    double total = 0;
    for (int64_t i = 0; i < x->GetShapeSize(); ++i) {
        total += x->GetData<float>()[i];
    }
    *const_cast<float*>(context->GetOutputTensor(0)->GetData<float>()) = total;
    return "";
    // TODO"""


def outcomes(text, toolchain, old="", new=""):
    job = job_of(text)
    files = render(job).files
    edited = [replace(file, text=file.text.replace(old, new)) for file in files]
    assert (edited != list(files)) == bool(old)
    sources = Sources(edited)
    checks = [check_device(job, soc, sources, ["opgen", "run"], toolchain) for soc in job.op.socs]
    return {outcome.name: outcome for check in (*checks, check_host(job, sources, toolchain)) for outcome in check}


def failures(found):
    return {name: outcome.message for name, outcome in found.items() if outcome.status == "failed"}


def test_every_row_and_case_is_run(toolchain):
    found = outcomes((SPECS / "add_custom.yaml").read_text(), toolchain)
    assert {outcome.status for outcome in found.values()} == {"passed"}, failures(found)
    expected = [f"row_{number}{variant}" for number in range(1, 11) for variant in ("", "_large", "_broadcast")]
    expected += ["row_1_empty", "four_numbers", "column_and_row", "shapes_that_do_not_broadcast"]
    assert sorted(found) == sorted(f"host_cpu/{name}" for name in expected)


def test_the_caller_may_choose_an_output_dtype(toolchain):
    found = outcomes(spec_of([("a", "[float16, int32]")], inputs="a", socs="", extra="host_cpu: true"), toolchain)
    assert failures(found) == {}
    assert found["host_cpu/row_2"].status == "passed"


def test_a_wrong_tile_offset_shows_only_with_several_tiles(toolchain):
    failed = failures(
        outcomes(
            SAME_SHAPE,
            toolchain,
            "Input<Element>(), InGm<Element>(address)",
            "Input<Element>(), InGm<Element>(address - offset_ * sizeof(Element))",
        )
    )
    assert not {"kernel/ascend910b_row_1", "kernel/ascend910b_row_1_single"} & set(failed)
    assert "`y0` differs in" in failed["kernel/ascend910b_row_1_tail"]
    assert "ascend910b_row_1_one_core" in failed["kernel/ascend910b_row_1_tail"]


def test_a_kernel_that_overfills_ub_fails(toolchain):
    failed = failures(outcomes(SAME_SHAPE, toolchain, "BUFFER_NUM = 2", "BUFFER_NUM = 3"))
    assert "but UB has 196352" in failed["kernel/ascend910b_row_1_one_core"]


@pytest.mark.parametrize(
    ("old", "new", "runs"),
    [
        ("position >= 0 && position < size ? position : -1", "position", ["index_past_end", "bad_index"]),
        ("position < size", "position <= size", ["index_past_end"]),
        ("position += size;", "position += size - 1;", ["negative_index"]),
    ],
)
def test_a_wrong_bounds_check_fails(toolchain, old, new, runs):
    if "address" not in toolchain.compiler.sanitizers:
        pytest.skip("the compiler has no AddressSanitizer")
    failed = failures(outcomes(GATHER_ADDS, toolchain, old, new))
    (name,) = (name for name in failed if "_row_" in name)
    assert re.findall(r"ascend950_row_1_(\w+)", f"{name} {failed[name]}") == runs


def test_starters_are_skipped_until_the_host_one_is_filled_in(toolchain):
    found = outcomes(TOTAL, toolchain)
    assert {name: outcome.status for name, outcome in found.items()} == {
        "kernel/ascend910b": "skipped",
        "host_cpu": "skipped",
    }
    filled = outcomes(TOTAL, toolchain, "// TODO: compute the outputs. Read", FILLED_IN)
    assert filled["host_cpu/row_1"].status == "passed"


def test_the_host_starter_refuses_with_what_to_fill_in(toolchain):
    with pytest.raises(CallError, match=r"fill in host_cpu/total_execute\.h"):
        Built(TOTAL, "host", toolchain)(x=np.float32([1]))


def test_the_kernel_starter_compiles_and_fails_with_what_to_fill_in(toolchain):
    files = {file.path: file.text for file in render(job_of(TOTAL)).files if file.path.startswith("op_kernel/")}
    files["main.cpp"] = """#include "op_kernel/total.cpp"
    #include "standin/device_main.h"
    #include "standin/tensor_files.h"
    const standin::Entry ENTRIES[] = {[](uint8_t** given) { total<0>(nullptr, nullptr, nullptr, given[0]); }};
    int main(int argc, char** argv) {
        const TotalTilingData tiling{};
        standin::Save("tiling", &tiling, sizeof(tiling));
        return standin::Main(argc, argv, ENTRIES);
    }"""
    finished = toolchain.run(toolchain.build(device_program(files, ["main.cpp"], 2201)), ["0", "1", "0", "tiling"])
    assert not finished.ok
    assert "Total has no kernel yet.\nFill in op_kernel/total.cpp." in finished.output


def test_a_larger_call_has_more_time_before_it_counts_as_hung():
    shapes = [(400_009,), (8_192, 8_192)]
    assert [cpu_seconds([TensorDesc(shape, "float32"), TensorDesc((3,), "int8")]) for shape in shapes] == [10, 680]
