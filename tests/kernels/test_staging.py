"""Which values share a loop, and which go through the workspace."""

import pytest

from opgen.kernels.expr import Unsupported
from opgen.kernels.staging import Staging

SPEC = """
op: Sample
inputs:
  x: {{dtype: float32}}
  z: {{dtype: float32}}
  gamma: {{dtype: float32}}
  bias: {{dtype: float32, kind: optional}}
  free: {{dtype: float32}}
  target: {{dtype: int64}}
attrs: {{axis: {{type: int}}, keep: {{type: bool}}, groups: {{type: int}}}}
checks:
  - z.shape == x.shape and gamma.shape == x.shape[-1:]
  - bias is None or bias.shape == x.shape[-1:]
let:
  h: x.shape[-1] // 2
  biased: x if bias is None else x + bias
  grouped: reshape(x, (x.shape[0], groups, x.shape[1] // groups, -1))
  normed: grouped - mean(grouped, axis=(2, 3), keepdims=True)
outputs:
{outputs}
"""


def staged(load, *values):
    outputs = (
        f"  y{n}: {{dtype: float32, shape: '{shape}', value: '{value}'}}" for n, (shape, value) in enumerate(values)
    )
    return Staging(load(SPEC.format(outputs="\n".join(outputs))))


@pytest.mark.parametrize(
    "values",
    [
        [("x.shape", "softmax(x * gamma + z, axis)")],
        [("x.shape", "biased / max(abs(biased), -1)[..., None]"), ("x.shape[:-1]", "max(abs(biased), -1)")],
        [("x.shape", "x + z"), ("reduce(x.shape, axis, keep)", "sqrt(sum(x * x, axis=axis, keepdims=keep))")],
        [("x.shape", "concatenate([x[..., h:] * x[..., :h], x[..., :h] - x[..., h:]], axis=-1)")],
        [("x.shape", "reshape(normed * reshape(free, (groups, x.shape[1] // groups, 1)), x.shape)")],
        [("target.shape", "squeeze(take_along_axis(log_softmax(x, 1), expand_dims(target, 1), 1), 1)")],
        [("(x.shape[0], 1)", "take_along_axis(x, reshape(target, (-1, 1)), 1)")],
        [("x.shape", "(x - mean(x, -1, keepdims=True)) * free")],
    ],
)
def test_one_loop_is_enough(load, values):
    staging = staged(load, *values)
    assert (len(staging.loops), staging.temporaries) == (1, [])


@pytest.mark.parametrize(
    ("value", "stages"),
    [
        # Where x has a last dim of 1, `free` may not, and the sum then has more elements than a row of x.
        ("x / sum(x * free, -1, keepdims=True)", [0, 1]),
        ("softmax(x, 0) + softmax(x, -1)", [0, 1]),
        ("x - sum(x, 0) * sum(z, 0)", [0, 1]),
        ("x * concatenate([z[..., h:], z[..., :h]], axis=-1)", [0, 0, 1]),
        ("x - max(x, -1, keepdims=True) if keep else x", [0, 0]),
    ],
)
def test_what_cannot_share_a_loop_gets_its_own(load, value, stages):
    assert [loop.stage for loop in staged(load, ("x.shape", value)).loops] == stages


@pytest.mark.parametrize(
    "check", ["z.shape == reduce(x.shape, (1,), False)", "reduce(x.shape, (1,), False) == z.shape"]
)
def test_either_side_of_a_check_may_say_that_a_tensor_has_an_element_for_each_row(load, check):
    outputs = "  y: {dtype: float32, shape: z.shape, value: 'sum(x * expand_dims(z, 1), 1) / sum(x, 1)'}"
    spec = SPEC.format(outputs=outputs).replace("z.shape == x.shape", check)
    assert len(Staging(load(spec)).loops) == 1


def test_what_both_branches_read_is_read_once_and_only_small_operands_are_kept(load):
    [loop] = staged(load, ("x.shape", "biased * gamma if keep else biased - z")).loops
    reads = {read.view.tensor.name: (len(read.guards), read in loop.small) for read in loop.reads}
    assert len(loop.reads) == 4
    assert reads == {"x": (0, False), "bias": (1, True), "gamma": (1, True), "z": (1, False)}


def test_operands_of_different_ranks_do_not_share_an_axis_that_counts_from_the_front(load):
    """(m, 1) and (p, 1, q) broadcast to (p, m, q)."""
    indices = "argmax(x, {0}, keepdims=True) + argmax(free, {0}, keepdims=True)"
    assert staged(load, ("x.shape", f"take_along_axis(free, {indices.format(-1)}, -1)")).loops
    with pytest.raises(Unsupported, match="a row may have several indices"):
        staged(load, ("x.shape", f"take_along_axis(free, {indices.format(1)}, 1)"))
