import posixpath
import re

import pytest

from opgen.codegen import support
from opgen.codegen.render import render
from opgen.kernels.device import MAX_SIMT_RANK, QUEUE_DEPTH
from tests.support.checkout import SPECS
from tests.support.kernels import SWISH, job_of, spec_of

BOTH = "ascend910b, ascend950"
LOOPS = {"copies", "events", "lanes", "loop", "loop_plan", "sweep"}


def kernel_files(text, **options):
    return {file.path: file for file in render(job_of(text, **options)).files if file.kind == "kernel"}


def owners(text, **options):
    return {path: "user" if file.starter else "opgen" for path, file in kernel_files(text, **options).items()}


def warnings(text):
    return [finding.message for finding in render(job_of(text)).findings]


def test_archs_share_a_kernel_that_suits_both():
    assert owners(spec_of("a + b", socs=BOTH)) == {
        "op_kernel/sample.cpp": "opgen",
        "op_kernel/sample_vector.h": "opgen",
        "op_kernel/opgen_v1_lanes.h": "opgen",
        "op_kernel/opgen_v1_vector.h": "opgen",
    }


def test_one_entry_chooses_between_a_kernel_and_a_starter():
    spec = spec_of("tan(a)", socs=BOTH)
    assert owners(spec) == {
        "op_kernel/sample.cpp": "opgen",
        "op_kernel/arch35/sample_simt.h": "opgen",
        "op_kernel/opgen_v1_simt.h": "opgen",
        "op_kernel/arch22/sample_kernel.h": "user",
    }
    entry = kernel_files(spec)["op_kernel/sample.cpp"].text
    assert '== 3510\n#include "arch35/sample_simt.h"\n#else\n#include "arch22/sample_kernel.h"\n#endif' in entry


@pytest.mark.parametrize("layout", ["ops-math", "aclnn-launch"])
@pytest.mark.parametrize(
    ("spec", "expected"),
    [
        (spec_of("a / b", socs="ascend910b"), {"vector", "lanes"}),
        (spec_of("a + b", "int64", socs="ascend910b"), {"vector", "lanes", "scalars", "events"}),
        (spec_of("a + b", same_shape=False), LOOPS),
        (spec_of("a - sum(b)"), {*LOOPS, "rows"}),
        (spec_of("a - max(b)", "int32"), {*LOOPS, "rows", "scalars", "scalar_rows"}),
        (spec_of("tan(a) + b", "float16"), {"simt"}),
        (spec_of("a // b", "int32"), {"simt", "simt_arithmetic"}),
        (spec_of([("tan(a)", "int32")]), {"simt", "simt_arithmetic"}),
        (spec_of("cumsum(a, 0)"), set()),
    ],
)
def test_the_kernel_folder_is_whole_and_has_only_the_support_that_it_needs(spec, expected, layout):
    files = {file.path: file for file in render(job_of(spec, layout)).files if file.path.startswith("op_kernel/")}
    included = {
        posixpath.normpath(posixpath.join(posixpath.dirname(path), name))
        for path, file in files.items()
        for name in re.findall(rf'#include "(.*{support.NAMESPACE}_.*)"', file.text)
    }
    written = {path for path in files if support.NAMESPACE in path}
    assert included == written == {f"op_kernel/{support.file_name(header)}" for header in expected}


def test_the_headers_have_the_sizes_that_tiling_plans_with():
    assert f"BUFFER_NUM = {QUEUE_DEPTH};" in support.header_text("vector")
    assert f"MAX_AXES = {MAX_SIMT_RANK};" in support.header_text("simt")


def test_the_entry_follows_op_file_and_op_interface():
    spec = spec_of("a + b", extra="config: {extend: {opFile.value: sample_apt, opInterface.value: run_sample}}")
    entry = kernel_files(spec)["op_kernel/sample_apt.cpp"].text
    assert "void run_sample(GM_ADDR a, GM_ADDR b, GM_ADDR y0, GM_ADDR workspace, GM_ADDR tiling)" in entry


def test_threads_are_handed_only_pointers_and_their_range():
    kernel = kernel_files(spec_of("a + b", extra="kernel: simt", same_shape=False))[
        "op_kernel/arch35/sample_simt.h"
    ].text
    parameters = re.search(r"void ComputeElements\((.*?)\)", kernel, re.DOTALL)[1]
    types = {" ".join(parameter.split()[:-1]) for parameter in parameters.split(",")}
    assert types == {"__gm__ float*", "Place", "GM_ADDR"}


def test_branches_share_the_places_of_inputs_that_they_both_broadcast():
    spec = spec_of("a + b if flip else a - b", extra="attrs: {flip: {type: bool}}\nkernel: simt", same_shape=False)
    kernel = kernel_files(spec)["op_kernel/arch35/sample_simt.h"].text
    assert re.findall(r"Place (\w+)Place =", kernel) == ["a", "b"]


def test_a_comment_in_a_value_changes_no_file():
    def files(value):
        spec = SWISH.replace("x * sigmoid(alpha * x)", f"|\n      {value}")
        return {file.path: file for file in render(job_of(spec)).files}

    commented = files("x * (alpha  # the gain\n           + 1)")
    assert commented == files("x * (alpha + 1)")
    assert not any(file.starter for file in commented.values())


def test_an_entry_cannot_lead_out_of_its_folder():
    spec = spec_of("a + b", extra="config: {extend: {opFile.value: ../../elsewhere}}")
    assert kernel_files(spec) == {}
    assert "cannot be its entry" in warnings(spec)[0]


def test_an_entry_is_not_named_by_a_keyword():
    spec = spec_of("a ^ b", "int32").replace("op: Sample", "op: Xor")
    assert warnings(spec) == ["no kernel is written: `xor` in `op_kernel/xor.cpp` cannot be its entry"]
    renamed = kernel_files(spec + "\nconfig: {extend: {opInterface.value: xor_kernel}}")
    assert "void xor_kernel(" in renamed["op_kernel/xor.cpp"].text


def test_a_starter_has_the_whole_signature_and_says_why_it_is_one():
    spec = """
    op: Pick
    inputs:
      var: {dtype: float32}
      masks: {dtype: bool, kind: dynamic}
    outputs:
      var: {dtype: float32}
      picked: {dtype: float32, shape: "(unknown,)"}
    socs: [ascend950]
    """
    [starter] = kernel_files(spec).values()
    assert starter.starter
    names = ["var", "masks", "var_ref", "picked", "shapeOut", "workspace", "tiling"]
    assert re.findall(r"GM_ADDR (\w+)", starter.text) == names
    assert "`var` has no `value`" in starter.text
    assert 'AscendC::printf("Fill in op_kernel/pick.cpp.\\n");\n    AscendC::Trap();' in starter.text


def test_without_generated_tiling_the_kernel_is_a_starter_that_needs_none():
    [starter] = kernel_files(spec_of("a + b"), kinds=("kernel",)).values()
    assert starter.starter
    assert re.findall('#include "(.*)"', starter.text) == ["kernel_operator.h"]


@pytest.mark.parametrize(
    ("spec", "expected"),
    [
        (spec_of("a + b", "int64", socs=BOTH), "slow: in `a + b`, Ascend C's Add does not take int64 there"),
        (spec_of("a[..., ::2] + b[::2]"), "copies element by element, which is slow: a slice has a step"),
        (spec_of("b * tan(a)", socs=BOTH), "the kernel for ascend910b is a starter: in `tan(a)`, opgen has no"),
        (spec_of("cumsum(a, 0)", socs=BOTH), "for ascend910b, ascend950 is a starter: in `cumsum(a, 0)`"),
        (spec_of("tan(a)", extra="kernel: vector"), "ascend950 gets a simt kernel: no vector kernel"),
        (spec_of("a - sum(b)", extra="kernel: simt"), "`sum` is not element-wise"),
        (spec_of("a + b", socs="ascend910b", extra="kernel: simt"), "none of the operator's SoCs has SIMT"),
    ],
)
def test_a_surprise_is_a_warning(spec, expected):
    [message] = warnings(spec)
    assert expected in message


def test_a_forgotten_shape_is_named_with_the_rule_to_add():
    findings = render(job_of(SWISH.replace("    shape: x.shape\n", "").replace("kernel: simt\n", ""))).findings
    assert [(finding.message, finding.hint) for finding in findings] == [
        (f"the {what} is a starter: `y` has no `shape`", "give `y` the shape `x.shape`")
        for what in ("kernel", "Host CPU computation")
    ]


@pytest.mark.parametrize("spec", [spec_of("a - sum(b)"), spec_of("a + b", same_shape=False), SWISH])
def test_an_ordinary_spec_is_quiet(spec):
    assert warnings(spec) == []


@pytest.mark.parametrize(
    "spec",
    [
        SWISH,
        (SPECS / "add_v2.yaml").read_text(),
        (SPECS / "gather_adds.yaml").read_text(),
        (SPECS / "rms_norm.yaml").read_text(),
        (SPECS / "reduce_sum.yaml").read_text(),
        spec_of(
            "where(the_first_running_average > the_second_running_average, the_first_running_average, 0)",
            "float32, float16",
            "the_first_running_average the_second_running_average",
            BOTH,
            "kernel: simt\nhost_cpu: true",
        ),
    ],
)
def test_lines_fit_the_width(spec):
    files = [file for file in render(job_of(spec)).files if file.kind in ("kernel", "host_cpu")]
    assert [line for file in files for line in file.text.splitlines() if len(line) > 120] == []
