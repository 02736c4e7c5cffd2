"""The shipped operators against implementations that share nothing with their specs."""

import itertools
import math

import ml_dtypes
import numpy as np
import pytest

from tests.support.arrays import assert_same_bits, shipped
from tests.support.checkout import SPECS
from tests.support.cli import opgen

BFLOAT16 = ml_dtypes.bfloat16


@pytest.fixture
def random():
    generator = np.random.default_rng(7)
    return lambda *shape, dtype=np.float32: (generator.standard_normal(shape) * 20).astype(np.float32).astype(dtype)


def test_every_shipped_spec_passes_its_cases_and_runs():
    result = opgen("test", SPECS)
    assert result.status == 0, result.out
    for path in SPECS.rglob("*.yaml"):
        assert path.name == "opgen.yaml" or opgen("run", path).status == 0


@pytest.mark.parametrize("dtype", [np.float32, np.float16, BFLOAT16])
def test_add_mul_and_sqrt_of_floats(random, dtype):
    a, b = random(3, 50, dtype=dtype), random(3, 50, dtype=dtype)
    wide_a, wide_b = a.astype(np.float64), b.astype(np.float64)
    assert_same_bits(shipped("aclnn/add").run({"x1": a, "x2": b})["y"], (wide_a + wide_b).astype(dtype))
    assert_same_bits(shipped("aclnn/mul").run({"x1": a, "x2": b})["y"], (wide_a * wide_b).astype(dtype))
    roots = [math.sqrt(item) if item >= 0 else math.nan for item in wide_a.flat]
    y = shipped("aclnn/sqrt").run({"x": a})["y"]
    assert (y.dtype, y.shape) == (dtype, a.shape)
    np.testing.assert_array_equal(y.astype(np.float64).ravel(), np.array(roots).astype(dtype).astype(np.float64))


def test_add_and_mul_of_integers_wrap():
    inputs = {"x1": np.int32([2**31 - 1, -7]), "x2": np.int32([2, 3])}
    assert_same_bits(shipped("aclnn/add").run(inputs)["y"], np.int32([1 - 2**31, -4]))
    assert_same_bits(shipped("aclnn/mul").run(inputs)["y"], np.int32([-2, -21]))


def test_random_scales_of_extend_conv2d_give_results_worth_comparing(tmp_path):
    assert opgen("run", SPECS / "extend_conv2d.yaml", "--out", tmp_path).status == 0
    for name in ("y0", "y1"):
        y = np.load(tmp_path / f"{name}.npy")
        assert np.isfinite(y).all() and len(np.unique(y)) > 20


@pytest.mark.parametrize("dtype", [np.float32, np.float16, BFLOAT16, np.int8, np.int64, np.complex64])
def test_add_v2(random, dtype):
    a, b = random(5, 1, 7, dtype=dtype), random(3, 1, dtype=dtype)
    assert_same_bits(shipped("add_v2").run({"x1": a, "x2": b})["y"], a + b)


@pytest.mark.parametrize(
    "x",
    [
        np.arange(2**16, dtype=np.uint16).view(np.float16),
        np.arange(2**16, dtype=np.uint16).view(BFLOAT16),
        np.uint32([0x7F800001, 0x7FC12345, 0xFFA00042, 0x80000000, 1]).view(np.float32),
    ],
    ids=["float16", "bfloat16", "float32"],
)
def test_tensor_redirect_keeps_nan_payloads_and_negative_zero(x):
    y = shipped("tensor_redirect").run({"x": x})["output_x"]
    assert_same_bits(y, x)
    assert not np.shares_memory(x, y)


@pytest.mark.parametrize(("axes", "keep_dims"), [((0, -1), False), ((1,), True), ((), False)])
def test_reduce_sum(random, axes, keep_dims):
    x = random(4, 300, 3, dtype=np.float16)
    y = shipped("reduce_sum").run({"x": x, "axes": np.int64(axes)}, {"keep_dims": keep_dims})["y"]
    expected = x.astype(np.float64).sum(axes, keepdims=keep_dims).astype(np.float16)
    np.testing.assert_allclose(y, expected, rtol=2**-10, atol=1e-3, strict=True)


def test_transpose_concat_split_and_gather(random):
    x = random(2, 5, 3, dtype=BFLOAT16)
    assert_same_bits(shipped("transpose").run({"x": x, "perm": np.int32([-1, 0, 1])})["y"], np.moveaxis(x, 2, 0))
    cut = {"x": x, "size_splits": np.int32([1, -1, 0]), "split_dim": np.int32(1)}
    parts = shipped("split_v").run(cut, {"num_split": 3})["y"]
    for part, expected in zip(parts, (x[:, :1], x[:, 1:], x[:, 5:]), strict=True):
        assert_same_bits(part, expected)
    assert_same_bits(shipped("concat_d").run({"x": parts}, {"concat_dim": -2})["y"], x)
    indices = np.uint32([[4, 0], [2, 2]])
    assert_same_bits(shipped("gather").run({"x": x, "indices": indices}, {"axis": 1})["y"], x[:, indices])


@pytest.mark.parametrize("source", [np.float32, np.float16, BFLOAT16, np.int32])
@pytest.mark.parametrize("target", [np.float16, BFLOAT16, np.int8, np.bool_, np.complex64, ml_dtypes.float8_e5m2])
def test_cast(random, source, target):
    x = random(50, dtype=source)
    assert_same_bits(shipped("cast").run({"x": x}, {"dst_type": target})["y"], x.astype(np.float32).astype(target))


def test_add_custom_and_gather_adds(random):
    x, y, indices = random(9, dtype=np.float16), random(2, 1, dtype=np.float16), np.int64([[8, -9], [3, 3]])
    assert_same_bits(shipped("add_custom").run({"x": x, "y": y})["z"], x + y)
    picked = shipped("gather_adds").run({"x": x, "indices": indices}, {"addend": 0.5})["y"]
    assert_same_bits(picked, x[indices] + np.float16(0.5))


def test_cast_to_hifloat8_breaks_ties_away_from_zero():
    pytest.importorskip("en_dtypes")
    y = shipped("cast").run({"x": np.float32([1.0625, -1.0625, 3])}, {"dst_type": "hifloat8"})["y"]
    assert y.astype(np.float32).tolist() == [1.125, -1.125, 3]


@pytest.mark.parametrize(("dtype", "rtol"), [(np.float32, 1e-5), (np.float16, 2**-10), (BFLOAT16, 2**-7)])
@pytest.mark.parametrize("normalized", [(16,), (5, 16)])
def test_rms_norm(random, dtype, rtol, normalized):
    torch = pytest.importorskip("torch")
    x, gamma = random(3, 5, 16, dtype=dtype), random(*normalized, dtype=dtype)
    outputs = shipped("rms_norm").run({"x": x, "gamma": gamma}, {"epsilon": 0.5})
    wide, scale = (torch.from_numpy(each.astype(np.float64)) for each in (x, gamma))
    expected = torch.nn.functional.rms_norm(wide, normalized, scale, eps=0.5).numpy()
    assert (outputs["y"].dtype, outputs["rstd"].dtype) == (dtype, np.float32)
    np.testing.assert_allclose(outputs["y"].astype(np.float64), expected, rtol=rtol, atol=1e-6)
    np.testing.assert_allclose((wide * scale).numpy() * outputs["rstd"], expected, rtol=1e-5)


def _torch_padding(sizes, taps, strides, dilations, pad_mode):
    """Left, right, top, bottom: for the SAME modes, the least that leaves one output for each stride."""
    if pad_mode in ("SPECIFIC", "VALID"):
        return [0, 3, 2, 1] if pad_mode == "SPECIFIC" else [0] * 4
    padding = []
    for size, tap, stride, dilation in reversed(list(zip(sizes, taps, strides, dilations, strict=True))):
        last_read = range(0, size, stride)[-1] + (tap - 1) * dilation
        halves = divmod(max(last_read - size + 1, 0), 2)
        padding += sorted((halves[0], sum(halves)), reverse=pad_mode == "SAME_LOWER")
    return padding


@pytest.mark.parametrize("pad_mode", ["SPECIFIC", "VALID", "SAME", "SAME_UPPER", "SAME_LOWER"])
@pytest.mark.parametrize(("x_format", "dtype"), [("NCHW", np.int8), ("NHWC", np.int8), ("NCHW", np.float16)])
def test_extend_conv2d(random, pad_mode, x_format, dtype):
    torch = pytest.importorskip("torch")
    op = shipped("extend_conv2d")
    for groups, strides, dilations in itertools.product((1, 2), ((1, 1), (2, 3)), ((1, 1), (2, 1))):
        x, kernels = random(2, 4, 9, 8, dtype=dtype), random(6, 4 // groups, 3, 2, dtype=dtype)
        bias = random(6, dtype=np.int32 if dtype is np.int8 else dtype)
        scales, slope = (random(6) / 400, np.float32([0.125])), np.float32([0.25])

        images, weights, addend = (torch.from_numpy(each.astype(np.float64)) for each in (x, kernels, bias))
        padded = torch.nn.functional.pad(images, _torch_padding((9, 8), (3, 2), strides, dilations, pad_mode), value=3)
        total = torch.nn.functional.conv2d(padded, weights, addend, strides, 0, dilations, groups)
        y0 = (total * torch.from_numpy(scales[0]).reshape(6, 1, 1)).relu().round().clamp(-128, 127).to(torch.int8)
        y1 = torch.nn.functional.leaky_relu(total * 0.125, 0.25).to(torch.float16)

        to_format = (0, 2, 3, 1) if x_format == "NHWC" else (0, 1, 2, 3)
        is_hwcn = x_format == "NHWC" or dtype is np.float16
        inputs = {
            "x": x.transpose(to_format),
            "filter": kernels.transpose(2, 3, 1, 0) if is_hwcn else kernels,
            "bias": bias,
            "scale0": scales[0].view(np.uint32).astype(np.int64),
            "scale1": scales[1].view(np.uint32).astype(np.int64),
            "relu_weight1": slope,
        }
        attrs = {
            "strides": np.take((1, 1, *strides), to_format),
            "dilations": np.take((1, 1, *dilations), to_format),
            **{"pads": [2, 1, 0, 3], "pad_mode": pad_mode, "groups": groups, "offset_x": 3},
            **{"dual_output": True, "enable_relu0": True, "enable_relu1": True, "dtype0": 2, "dtype1": 1},
        }
        outputs = op.run(inputs, attrs, formats={"x": x_format})
        assert_same_bits(outputs["y0"], y0.numpy().transpose(to_format))
        np.testing.assert_allclose(outputs["y1"], y1.numpy().transpose(to_format), rtol=2**-10, strict=True)
