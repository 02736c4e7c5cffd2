"""A formula takes the vector calls that a person would write for it."""

import pytest

from opgen.kernels.plan import device_plan
from tests.support.kernels import spec_of

ATTRS = "attrs: {alpha: {type: float}}"


@pytest.mark.parametrize(
    ("value", "dtype", "calls"),
    [
        ("a * sigmoid(alpha * a)", "float32", "Muls Exp Adds Div"),
        ("a * (1 + tanh(b))", "float32", "Muls Exp Adds Muls Div"),
        ("maximum(a, b)", "int8", "Cast Cast Max Cast"),
        ("minimum(a, 200)", "uint8", "Cast Duplicate Min Cast"),
        ("a - alpha", "float32", "Adds"),
        ("where(a > 0, a, 0)", "float32", "Compare Select"),
        ("a + b", "float16", "Add"),
        ("relu(a) * abs(b)", "float16", "Maxs Abs Mul"),
        # The sum would be rounded twice, and 0.1 is no float16.
        ("a * b + a", "float16", "Cast Cast Mul Add Cast"),
        ("a * 0.1", "float16", "Cast Muls Cast"),
        (("clip(rint(a), -128, 127)", "int8"), "float32", "Cast Cast Cast"),
        (("clip(rint(a), -127, 127)", "int8"), "float32", "Cast Maxs Cast Cast"),
        ("a / sum(a, -1, keepdims=True)", "float32", "Pass Load Take End Finish Pass Load Prepare WithRows Store End"),
    ],
)
def test_the_calls_of_a_formula(load, value, dtype, calls):
    op = load(spec_of([value], dtype, socs="ascend910b", extra=ATTRS))
    [schedule] = device_plan(op, "ascend910b").schedules(op.rows[0])
    assert [step.call for step in schedule.steps] == calls.split()


@pytest.mark.parametrize(
    ("values", "dtype", "temporaries"),
    [
        (["a / sqrt(sum(a * a, -1, keepdims=True))"], "float32", 0),
        (["(a + b) / sum((a + b) * (a + b), -1, keepdims=True)", "a + b"], "float32", 0),
        (["(a + b) / sum((a + b) * (a + b), -1, keepdims=True)", "a + b"], "float16", 2),
        (["(exp(a) if alpha > 0 else exp(a) * alpha) - max(a, -1, keepdims=True)"], "float32", 0),
    ],
)
def test_a_loop_takes_few_buffers_and_copies_none(load, values, dtype, temporaries):
    op = load(spec_of(values, dtype, socs="ascend910b", extra=ATTRS))
    [schedule] = device_plan(op, "ascend910b").schedules(op.rows[0])
    assert sum((each.role, each.level) == ("temporary", "tile") for each in schedule.buffers) == temporaries
    assert "DataCopy" not in [step.call for step in schedule.steps]


def test_integers_of_a_row_are_not_called_slow(load):
    spec = spec_of([("argmax(a, -1) // 2", "int32")], socs="ascend910b").replace("'a.shape'", "'a.shape[:-1]'")
    plan = device_plan(load(spec), "ascend910b")
    assert ("Scalar" in plan.calls, plan.slow) == (True, [])
