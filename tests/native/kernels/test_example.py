"""The program of the kind `example`, built and run on the stand-ins."""

from dataclasses import replace

import pytest

from opgen.cann.platforms import platform_of
from opgen.codegen.render import render
from opgen.native.checks import checks_of
from opgen.native.kernels.check_example import check_example, run_example
from opgen.native.sources import Sources
from tests.support.checkout import SPECS
from tests.support.kernels import job_of, spec_of

pytestmark = pytest.mark.slow

KINDS = ("tiling", "kernel", "example")

FLAT = spec_of(["a * b + 1", ("a > b", "bool")], "float16", socs="ascend910b, ascend910_93, ascend950")

SIMT = """
op: Step
inputs:
  var: {dtype: bfloat16}
  bias: {dtype: bfloat16, kind: optional}
  scale: {dtype: float32}
attrs:
  mode: {type: string, default: plus, choices: [plus, minus]}
checks: ["broadcast(var.shape, scale.shape) == var.shape", "bias is None"]
outputs:
  var: {value: "var + scale if mode == 'plus' else var - scale"}
socs: [ascend950]
kernel: simt
"""

LOOPS = """
op: Center
inputs: {x: {dtype: float32}}
attrs: {axes: {type: list_int, default: [-1]}}
checks: [x.rank >= 1]
outputs:
  y: {dtype: float32, shape: x.shape, value: "x - mean(x, axis=axes, keepdims=True)"}
socs: [ascend910b]
"""


def sources_of(text, layout="ops-math", old="", new=""):
    job = job_of(text, layout, KINDS)
    files = render(job).files
    assert any(old in file.text for file in files)
    return job, Sources([replace(file, text=file.text.replace(old, new)) for file in files])


def run(text, toolchain, cores=None, **edit):
    job, sources = sources_of(text, **edit)
    soc = job.op.socs[0].name
    chip = platform_of(soc)
    chip = replace(chip, cores=cores, ub_size=chip.ub_size // 2) if cores else chip
    return run_example(job, sources, soc, chip, toolchain)


@pytest.mark.parametrize(
    ("text", "layout"),
    [(FLAT, "aclnn-launch"), (SIMT, "ops-nn"), ((SPECS / "gather_adds.yaml").read_text("utf-8"), "ops-math")],
    ids=["flat", "simt", "gather"],
)
def test_it_passes_on_every_soc(toolchain, text, layout):
    job, sources = sources_of(text, layout)

    outcomes = [(each.name, each.status, each.message) for each in check_example(job, sources, toolchain)]

    assert outcomes == [(f"example/{soc.name}", "passed", "") for soc in job.op.socs]


@pytest.mark.parametrize("cores", [6, 40])
def test_it_tiles_for_the_chip_that_it_finds(toolchain, cores):
    finished = run(LOOPS, toolchain, cores)

    lines = finished.output.splitlines()
    assert (finished.status, lines[-1]) == (0, "PASS: 3 of 3 calls match"), finished.output
    used = [int(line.split()[-2]) for line in lines if line.startswith("call 3: x=float32[3, 40009]")]
    assert f": {cores} vector cores" in lines[0]
    assert 3 < used[0] <= cores


def test_a_wrong_result_fails_it(toolchain):
    finished = run(FLAT, toolchain, old="tile.Mul(", new="tile.Add(")

    assert finished.status == 1
    assert "y0 at 0: got " in finished.output
    assert "y1: 0 of 100003 elements differ" in finished.output
    assert finished.output.splitlines()[-1] == "FAIL: 0 of 3 calls match"


@pytest.mark.parametrize("needed", ["__schedmode__(1)", "AscendC::SetSysWorkspaceForce(workspace);"])
def test_cores_that_meet_need_their_schedule_and_workspace(toolchain, needed):
    finished = run(LOOPS, toolchain, old=needed)

    assert finished.status == 1
    assert finished.output.splitlines()[-1].startswith("FAIL: the kernel gives the error")


def test_it_refuses_a_chip_of_another_architecture(toolchain):
    finished = run_example(*sources_of(LOOPS), "ascend910b", platform_of("ascend950"), toolchain)

    assert finished.status == 1
    assert finished.output == "FAIL: this build is for dav-2201, which is not the architecture of Ascend950\n"


def test_a_missing_example_is_a_gap_in_the_native_checks(toolchain):
    job = job_of(spec_of("cumsum(a, 0)"), kinds=("example",))

    outcomes = [each for check in checks_of(job, Sources(render(job).files), []) for each in check(toolchain)]

    assert [(each.status, each.is_gap) for each in outcomes if each.name == "native/example"] == [("skipped", True)]
