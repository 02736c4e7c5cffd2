"""What a failed comparison tells its reader. The kernels here are Python functions, so nothing is compiled."""

import pytest

from opgen.infer.calls import Call, TensorDesc
from opgen.native.kernels.judging import judged
from opgen.native.kernels.runs import KernelRun
from tests.support.composed import composed, loaded_in, write_callees


@pytest.mark.parametrize(
    ("value", "wrong", "error", "blames_rounding"),
    [
        ("Relu(Add(x, x))", 1, 2**-8, True),
        ("Relu(Add(x, x))", 1, 1, False),
        ("Relu(Add(x, x))", 1000, 2**-8, False),
        ("Relu(x + x)", 1, 2**-8, False),
    ],
)
def test_only_a_composition_that_is_rarely_and_slightly_off_is_told_of_rounding(
    tmp_path, value, wrong, error, blames_rounding
):
    def kernel(run, inputs, expected):
        y = expected["y"].copy()
        y[y.argsort()[:wrong]] += error
        return {"y": y}

    write_callees(tmp_path)
    op = loaded_in(tmp_path, composed(value)).op
    outcome = judged("call", op, KernelRun("call", Call({"x": TensorDesc((1000,), "float16")})), kernel, False)
    assert (outcome.status, "give the output a `tolerance`" in outcome.message) == ("failed", blames_rounding)
