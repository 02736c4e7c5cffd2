"""The value functions that NumPy lacks, and indexing by a tensor: at their edges, and against loops and PyTorch."""

import json
import math

import ml_dtypes
import numpy as np
import pytest

import opgen
from opgen.infer.calls import Call
from opgen.kernels.plan import device_plan
from opgen.runtime.random_inputs import random_inputs
from tests.support.arrays import assert_same_bits, write_spec

NAN, INF = math.nan, math.inf
DTYPES = "[float32, bfloat16, int8, int32, int64, uint64, bool]"
SPEC = """
op: V
inputs: {x: {dtype: %s}, i: {dtype: %s, kind: optional}, u: {dtype: %s, kind: optional}}
attrs: {how: {type: string, default: none}, own: {type: bool, default: true}, axis: {type: int, default: 0}}
outputs: {y: {dtype: %s, shape: unknown, value: %s}}
rows: [{x: float32, i: int32, u: float32}]
"""


@pytest.fixture
def value(tmp_path):
    def value(text, dtype="float32"):
        op = opgen.load(write_spec(tmp_path, SPEC % (DTYPES, DTYPES, DTYPES, dtype, json.dumps(text))))
        return lambda x, i=None, u=None, **attrs: op.run({"x": x, "i": i, "u": u}, attrs)["y"]

    return value


@pytest.mark.parametrize(
    ("text", "x", "expected"),
    [
        ("relu(x)", [NAN, -INF, INF], [NAN, 0, INF]),
        *(
            (f"{name}(x)", [NAN, -INF, INF, -200, 200], [NAN, NAN, INF, 0, 200])
            for name in ("silu", "gelu", "gelu_tanh")
        ),
        ("softmax(x)", [[1000, -INF], [NAN, 0], [INF, 0], [-INF, -INF]], [[1, 0], *[[NAN, NAN]] * 3]),
        ("log_softmax(x)", [[1000, -INF], [0, -500], [INF, 0]], [[0, -INF], [0, -500], [NAN, NAN]]),
        ("softmax(x, (0, 1))", [[3, 3], [3, 3]], [[0.25, 0.25], [0.25, 0.25]]),
        ("softmax(x) + log_softmax(x)", [[], []], [[], []]),
        ("softmax(astype(x, int8))", [-128, 127], [0, 1]),
        ("topk(x, 4)[1]", [1, NAN, 5, 5, INF, NAN], [1, 5, 4, 2]),
        ("topk(x, 4, largest=False)[1]", [NAN, 0.0, -0.0, 0.0], [1, 2, 3, 0]),
        ("topk(astype(x, int8), 1, 0)[0]", [[-128, 3], [-127, 2]], [[-127, 3]]),
        ("topk(x, 0)[0]", [1, 2], []),
        ("nonzero(x)", [[0, NAN], [2, -0.0]], [[0, 1], [1, 0]]),
        ("nonzero(x)", 7, [[]]),
        ("x[x > 1]", [[1, 2], [3, NAN]], [2, 3]),
        ("scatter(x, (0, -3), (nan, 9), reduce='max')", [1, 2, 3], [NAN, 2, 3]),
        ("scatter(x, (2, -1), 7)", [1, 2, 3], [1, 2, 7]),
        ("scatter(astype(x, int8), (0, 0), -2, reduce='mean')", [0, 5], [-2, 5]),
    ],
)
def test_edges(value, text, x, expected):
    np.testing.assert_array_equal(value(text)(np.float32(x)), np.float32(expected), strict=True)


@pytest.mark.parametrize(
    "text",
    [
        *("x[i]", "x[:, i]", "x[..., i]", "x[i, i]", "x[i, :, i[0]]", "x[1, i]", "x[None, ..., i, ::-1]"),
        *("x[x > 9]", "x[:, x[0] % 2 == 0]", "x[i[0] > 0, i[1]]", "x[..., None][i, ..., 0]", "x[i[0, 0]]"),
    ],
)
def test_indexing_by_a_tensor_is_numpys(value, text):
    x, i = np.arange(24, dtype=np.float32).reshape(2, 3, 4), np.int32([[1, -2], [0, -1]])
    assert_same_bits(value(text)(x, i), eval(text))


@pytest.mark.parametrize(
    ("text", "i", "message"),
    [
        ("x[i]", np.int32([2]), "index 2 is out of range for an axis of size 2"),
        ("x[..., None, i]", np.int32([-4]), "index -4 is out of range for an axis of size 3"),
        ("x[i, :0]", np.uint64([2**64 - 1]), "is out of range"),
        ("x[i]", np.float32([0]), "indices must be integers"),
        ("x[i, i, i]", np.int32([0]), "3 axes are indexed, but the tensor has 2"),
        ("x[i]", np.bool_([1, 0, 1]), "boolean index did not match"),
        ("topk(x, 4)[0]", None, "cannot take 4 elements from an axis of size 3"),
        ("topk(x, -1)[0]", None, "cannot take -1 elements"),
        ("scatter(x, i, 1)", np.int32([2]), "index 2 is out of range"),
        ("scatter(x, i, 1)", np.int32([[0] * 4]), r"shape \(1, 4\) do not fit into \(2, 3\)"),
        ("scatter(x, i, 1)", np.int32([[[0]]]), "have rank 3, not 1 or 2"),
        ("scatter(x, i, 1, reduce=how)", np.int32([0]), "no reduction 'sum'"),
    ],
)
def test_refusals(value, text, i, message):
    with pytest.raises(opgen.CallError, match=message):
        value(text)(np.ones((2, 3), np.float32), i, how="sum")


@pytest.mark.parametrize("text", ["scatter(x, (0,), x[:1])", "topk(x, 1)[0]", "x[x != x]"])
def test_what_is_only_moved_keeps_its_bits(value, text):
    x = np.uint16([0x7F81]).view(ml_dtypes.bfloat16)
    assert_same_bits(value(text, "bfloat16")(x), x)


COMBINED = {"none": lambda terms: terms[-1], "add": sum, "mul": math.prod, "max": max, "min": min, "mean": np.mean}


def scatter_calls():
    rng = np.random.default_rng(3)
    for axis, shape in ((0, (7, 4)), (1, (2, 9)), (-1, (3, 0)), (0, (5,))):
        x = rng.integers(-4, 5, (3, 4)).astype(np.float32)
        updates = rng.integers(-3, 4, shape if shape[1:] else (*shape, 4)).astype(np.float32)
        yield x, rng.integers(-3, 3, shape), updates, axis


@pytest.mark.parametrize("how", COMBINED)
@pytest.mark.parametrize("own", [True, False])
def test_scatter_against_a_loop(value, how, own):
    run = value("scatter(x, i, u, axis, how, own)")
    for x, indices, updates, axis in scatter_calls():
        terms, expected = {}, x.copy()
        for source in np.ndindex(updates.shape):
            target = list(source)
            target[axis] = indices[source[: indices.ndim]] % x.shape[axis]
            terms.setdefault(tuple(target), [x[tuple(target)]] * own).append(updates[source])
        for target, found in terms.items():
            expected[target] = COMBINED[how](found)
        np.testing.assert_allclose(run(x, indices, updates, axis=axis, how=how, own=own), expected, rtol=1e-6)


def test_against_pytorch(value):
    torch = pytest.importorskip("torch")
    functions = torch.nn.functional
    x = np.random.default_rng(5).normal(0, 3, (4, 9)).astype(np.float32)
    x[0, 3], x[1, 2], x[2, 1] = NAN, -INF, 0
    for text, function in {
        **{f"{name}(x)": getattr(functions, name) for name in ("relu", "silu", "gelu")},
        "gelu_tanh(x)": lambda a: functions.gelu(a, approximate="tanh"),
        "softmax(x)": lambda a: a.softmax(-1),
        "log_softmax(x, 0)": lambda a: a.log_softmax(0),
        "topk(x, 3)[0]": lambda a: a.topk(3)[0],
        "topk(x, 2, 0, False)[1]": lambda a: a.topk(2, 0, False)[1],
        "nonzero(x)": torch.nonzero,
    }.items():
        np.testing.assert_allclose(value(text)(x), function(torch.tensor(x)), rtol=1e-5, atol=1e-6, err_msg=text)
    run = value("scatter(x, i, u, axis, how, own)")
    for x, indices, updates, axis in list(scatter_calls())[:3]:
        for how, theirs in {"add": "sum", "mul": "prod", "max": "amax", "min": "amin", "mean": "mean"}.items():
            for own, dtype in ((True, np.float32), (False, np.float32), (False, np.int32)):
                arrays = x.astype(dtype), indices % x.shape[axis], updates.astype(dtype)
                first, *others = map(torch.tensor, arrays)
                expected = first.scatter_reduce(axis, *others, theirs, include_self=own)
                np.testing.assert_allclose(run(*arrays, axis=axis, how=how, own=own), expected, rtol=1e-6)


@pytest.mark.parametrize("text", ["scatter(x, i, 1)", "x[i, i]", "x[:, i]"])
def test_random_indices_are_in_range(load, text):
    op = load(SPEC % ("float32", "int32", "float32", "float32", json.dumps(text)))
    call = Call({"x": opgen.TensorDesc((5, 5), "float32"), "i": opgen.TensorDesc((200,), "int32")}, {})
    assert set(random_inputs(op, call)["i"].tolist()) == set(range(5))


def test_no_name_is_reserved(tmp_path):
    spec = """
        op: V
        inputs: {softmax: {dtype: float32}, _a: {dtype: float32}}
        attrs: {relu: {type: bool, default: true}, topk: {type: int, default: 1}}
        let: {silu: "relu(softmax - _a) if relu else softmax", scatter: "softmax(silu * _a, axis=_a.rank - 1)"}
        outputs: {gelu: {dtype: float32, shape: "(topk,)", value: "topk(scatter, topk)[0]"}}
    """
    inputs = {"softmax": np.float32([-5, -7]), "_a": np.float32([1, 1])}
    assert opgen.load(write_spec(tmp_path, spec)).run(inputs)["gelu"].tolist() == [0.5]


@pytest.mark.parametrize(("index", "has_kernel"), [("i", True), ("i * 2 - 1", True), ("i > 0", False)])
def test_an_index_that_is_no_mask_gets_the_kernel_of_take(load, index, has_kernel):
    op = load(f"""
        op: V
        inputs: {{x: {{dtype: float32}}, i: {{dtype: int32}}}}
        outputs: {{y: {{dtype: float32, shape: "i.shape + x.shape[1:]", value: "x[{index}]"}}}}
        socs: [ascend950]
    """)
    assert (device_plan(op, "ascend950") is not None) == has_kernel
