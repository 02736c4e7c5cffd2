"""When the kind `example` writes its program, and what it says where it does not."""

import subprocess
import sys

import pytest

from opgen.codegen.layouts import LAYOUTS
from opgen.codegen.render import render
from tests.support.checkout import SPECS
from tests.support.kernels import job_of, spec_of

KINDS = ("tiling", "kernel", "example")


def rendered(text, layout="ops-math", kinds=KINDS):
    files, findings = render(job_of(text, layout, kinds))
    messages = [each.message for each in findings if "example" in each.message]
    return [file.text for file in files if file.kind == "example"], messages


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout_writes_it_only_when_asked(layout):
    text = spec_of("a + b", socs="ascend910b, ascend950")
    (program,), messages = rendered(text, layout)

    assert not messages
    assert rendered(text, layout, kinds=None) == ([], [])
    assert all(f"--npu-arch=dav-{arch} -DEXAMPLE_ARCH={arch} " in program for arch in (2201, 3510))
    assert max(map(len, program.splitlines())) <= 120


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (spec_of("cumsum(a, 0)"), "the kernel is a starter ("),
        (spec_of("a + b", socs=""), "the spec has no `socs`"),
        (spec_of("a + b", "complex64"), "no valid call was found"),
        (spec_of("a", inputs="a", extra="checks: [a.rank == 1 and a.rank == 2]"), "no valid call was found"),
        (spec_of('a if soc == "ascend950" else b'), "a rule reads `soc`"),
        (spec_of("a + b", extra="attrs: {to: {type: list_dtype, default: []}}"), "it cannot pass an attr"),
    ],
)
def test_a_finding_says_why_there_is_none(text, reason):
    programs, (message,) = rendered(text)

    assert not programs
    assert message.startswith(f"no example is written: {reason}")


def test_it_needs_the_generated_tiling():
    _, messages = rendered(spec_of("a + b"), kinds=("kernel", "example"))

    assert messages == ["no example is written: it needs the kinds `kernel` and `tiling`"]


def test_a_soc_with_a_starter_is_left_out():
    (program,), messages = rendered(spec_of("a + b", socs="ascend310p, ascend950"))

    assert messages == ["the example leaves out ascend310p: its kernel is a starter"]
    assert "ascend310p" not in program


def test_writing_it_loads_no_numpy():
    script = f"""
import sys
from pathlib import Path
from opgen.codegen.job import Job
from opgen.codegen.layouts import LAYOUTS
from opgen.codegen.render import render
from opgen.spec.loader import load_spec
from opgen.spec.model.settings import Settings
op = load_spec(Path({str(SPECS / "gather_adds.yaml")!r}).read_bytes(), "spec.yaml").op
files = render(Job(op, LAYOUTS["ops-math"], Settings(), "spec.yaml")).files
print(any(file.kind == "example" for file in files), "numpy" in sys.modules)
"""
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout == "True False\n"
