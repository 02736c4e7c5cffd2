"""Which kernel a `take` gets, and when it is called slow."""

import pytest

from opgen.codegen.render import render
from opgen.kernels.plan import device_plan
from tests.support.kernels import job_of


def job(value, check="x.rank > 0", extra=""):
    return job_of(f"""
        op: Sample
        inputs: {{x: {{dtype: float32}}, at: {{dtype: int32}}, like: {{dtype: float32}}}}
        attrs: {{axis: {{type: int}}}}
        checks: [{check}]
        outputs: {{y: {{dtype: float32, shape: like.shape, value: '{value}'}}}}
        socs: [ascend910b, ascend950]
        {extra}
    """)


@pytest.mark.parametrize(
    ("value", "extra", "style"),
    [
        ("take(x, at) + 1", "", "vector"),
        ("exp(x[at]) if axis > 0 else x[at]", "", "vector"),
        ("take(x, at) + 1", "kernel: simt", "simt"),
        ("take(x, at, axis)", "", "simt"),
        ("take(x, at, axis)", "kernel: vector", "vector"),
        ("take(x, at) if axis > 0 else x[at]", "", "simt"),
        ("take(x * 2, at) + 1", "", "simt"),
        ("take(x, at + 1) + 1", "", "simt"),
    ],
)
def test_vector_calls_go_on_with_what_is_taken_straight_from_an_input(value, extra, style):
    op = job(value, extra=extra).op
    assert device_plan(op, "ascend950").style == style
    assert device_plan(op, "ascend950") is not device_plan(op, "ascend910b")


@pytest.mark.parametrize(
    ("value", "check", "is_slow"),
    [
        ("take(x, at)", "x.rank > 0", True),
        ("take(x, at, -1)", "x.rank > 0", True),
        ("x[..., at]", "x.rank > 0", True),
        ("take(x, at, 1)", "x.rank == 2", True),
        ("take(x, at, axis)", "x.rank == 1", True),
        ("x[at]", "x.rank == 1", True),
        ("x[at]", "x.rank > 0", False),
        ("take(x, at, 1)", "x.rank == 3", False),
        ("take(x, at, axis)", "x.rank == 2", False),
    ],
)
def test_a_take_of_single_elements_is_slow_without_simt(value, check, is_slow):
    findings = render(job(f"{value} + 1", check)).findings
    expected = "the kernel for ascend910b copies element by element, which is slow: a `take` picks single elements"
    assert [finding.message for finding in findings] == [expected] * is_slow
