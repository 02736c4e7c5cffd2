"""The kernels of examples/llm_kernels on ascend910b, each against its formula in float64 NumPy."""

import math
import shutil

import numpy as np
import pytest
from ml_dtypes import bfloat16

from opgen.kernels.plan import device_plan
from tests.support.checkout import ROOT
from tests.support.kernels import Built
from tests.support.projects import Tree

PROJECT = ROOT / "examples/llm_kernels"
MAX_LINES = 300
RTOL = {"float32": 1e-5, "float16": 2**-10, "bfloat16": 2**-7}


@pytest.fixture
def build(toolchain):
    def build(name, loops=1):
        built = Built((PROJECT / f"specs/{name}.yaml").read_text("utf-8"), "ascend910b", toolchain)
        kernels = [text for path, text in built.files.items() if path.endswith(f"{name}_vector.h")]
        assert 0 < max(text.count("\n") for text in kernels) <= MAX_LINES
        assert len(device_plan(built.op, "ascend910b").schedules(built.op.rows[0])) == loops
        return built

    return build


@pytest.fixture
def draw():
    random = np.random.default_rng(0)
    return lambda shape, dtype=np.float32, low=-4, high=4: np.asarray(random.uniform(low, high, shape)).astype(dtype)


def wide(*arrays):
    return [array.astype(float) for array in arrays]


def assert_close(actual, expected, atol=0.0):
    """`atol` is for results in which terms cancel."""
    assert actual.shape == np.shape(expected)
    smallest = 2**-24 if actual.dtype == np.float16 else 0
    np.testing.assert_allclose(actual.astype(float), expected, rtol=RTOL[actual.dtype.name], atol=atol + smallest)


def assert_quantized(outputs, rows, scale):
    assert_close(outputs["scale"], scale)
    assert (outputs["y"].dtype, outputs["y"].shape) == (np.int8, rows.shape)
    # Beside a tie, either neighbour will do.
    assert np.abs(outputs["y"] - rows / scale[..., None]).max() <= 0.5001


def logistic(x):
    return np.exp(-np.logaddexp(0, -x))


def rms_normalized(x, epsilon):
    return x / np.sqrt(np.mean(x**2, -1, keepdims=True) + epsilon)


def test_the_project_has_no_findings(tmp_path):
    tree = Tree(shutil.copytree(PROJECT, tmp_path / "project"))
    tree.succeeds("lint", "--strict")
    generated = tree.succeeds("generate")
    assert "warning[" not in generated.out + generated.err


def test_every_spec_has_a_test():
    assert {f"test_{path.stem}" for path in PROJECT.glob("specs/*.yaml")} <= set(globals())


def test_exp(build, draw):
    kernel, x = build("exp"), draw((7, 301))
    assert_close(kernel(x=x)["y"], np.exp(x.astype(float)))
    assert_close(kernel({"base": 3.0, "scale": 0.25, "shift": -2.0}, x=x)["y"], 3 ** (x.astype(float) / 4 - 2))


def test_gelu(build, draw):
    kernel, x = build("gelu"), draw((3, 777), low=-7, high=7)
    (z,) = wide(x)
    assert_close(kernel(x=x)["y"], z * np.vectorize(math.erfc)(-z / math.sqrt(2)) / 2, atol=5e-7)
    # (1 + tanh(u)) / 2 is the logistic function of 2u, which does not cancel.
    expected = z * logistic(math.sqrt(8 / math.pi) * (z + 0.044715 * z**3))
    assert_close(kernel({"approximate": "tanh"}, x=x)["y"], expected)


def test_masked_scale(build, draw):
    x, mask = draw((5, 333), np.float16), draw((5, 333), np.uint8, 0, 256)
    assert_close(build("masked_scale")({"scale": -0.3}, x=x, mask=mask)["y"], x.astype(float) * mask * -0.3)


def test_mish(build, draw):
    x = np.concatenate([draw(999, low=-60, high=60), np.float32([0, 1e-9, -1e-9, 1e30, np.inf])])
    (z,) = wide(x)
    assert_close(build("mish")(x=x)["y"], z * np.tanh(np.logaddexp(0, z)))


def test_sigmoid(build, draw):
    x = np.concatenate([draw(999, bfloat16, -30, 30), np.array([np.inf, -np.inf], bfloat16)])
    assert_close(build("sigmoid")(x=x)["y"], logistic(x.astype(float)))


def test_swi_glu(build, draw):
    kernel = build("swi_glu")
    for shape, dim in [((9, 602), -1), ((6, 35), 0), ((3, 10, 7), 1), ((501, 2), 1)]:
        x = draw(shape, np.float16)
        gate, other = np.split(x.astype(float), 2, dim)
        assert_close(kernel({"dim": dim}, x=x)["y"], gate * logistic(gate) * other)


def test_apply_adam_w(build, draw):
    kernel = build("apply_adam_w")
    arrays = {name: draw((4, 251)) for name in ("var", "grad", "m")} | {"v": draw((4, 251), low=0)}
    var, grad, m, v = wide(*arrays.values())
    for decay, step, sign in [(0.0, 1, -1), (0.25, 7, -1), (0.25, 2, 1)]:
        attrs = {"lr": 0.125, "beta1": 0.75, "beta2": 0.875, "weight_decay": decay, "step": step, "maximize": sign > 0}
        first, second = (3 * m + grad) / 4 / (1 - 0.75**step), (7 * v + grad**2) / 8 / (1 - 0.875**step)
        expected = var + sign * (first / (np.sqrt(second) + 1e-8) + decay * var) / 8
        assert_close(kernel(attrs, **arrays)["y"], expected, atol=1e-6)


def test_apply_rotary_pos_emb(build, draw):
    kernel = build("apply_rotary_pos_emb", loops=2)
    parts = {"half": (np.s_[..., :6], np.s_[..., 6:]), "interleaved": (np.s_[..., ::2], np.s_[..., 1::2])}
    for mode, (real, imaginary) in parts.items():
        for layout, table in [(0, (5, 6)), (1, (5, 6)), (0, (2, 5, 6)), (1, (2, 5, 6))]:
            cos, sin = draw(table), draw(table)
            turn = (cos.astype(float) + 1j * sin)[..., None, :]
            heads = {"query": draw((2, 5, 4, 12)), "key": draw((2, 5, 3, 12))}
            laid_out = {name: x.swapaxes(1, 1 + layout).copy() for name, x in heads.items()}
            outputs = kernel({"layout": layout, "rotary_mode": mode}, cos=cos, sin=sin, **laid_out)
            for name, x in heads.items():
                actual, expected = outputs[f"{name}_out"].swapaxes(1, 1 + layout), (x[real] + 1j * x[imaginary]) * turn
                assert_close(actual[real], expected.real, atol=2e-6)
                assert_close(actual[imaginary], expected.imag, atol=2e-6)


def test_arg_max(build, draw):
    kernel = build("arg_max")
    for shape, dim, keepdim in [
        ((9, 301), -1, False),
        ((301, 9), 0, True),
        ((3, 50, 7), 1, False),
        ((40_009,), 0, False),
    ]:
        x = draw(shape, np.float16)
        x.flat[1500:1502] = np.nan
        actual = kernel({"dim": dim, "keepdim": keepdim}, x=x)["indices"]
        np.testing.assert_array_equal(actual, np.argmax(x.astype(float), dim, keepdims=keepdim), strict=True)


def test_cross_entropy_loss(build, draw):
    kernel = build("cross_entropy_loss", loops=2)
    for shape, ignored in [((37, 101), -100), ((3, 11, 5, 7), 4), ((3, 20_011), -1)]:
        x, target = draw(shape, low=-30, high=30), draw(shape[:1] + shape[2:], np.int64, 0, shape[1])
        target.flat[::3] = ignored
        logits = np.moveaxis(x.astype(float), 1, -1)
        chosen = np.sum(logits, -1, where=np.arange(shape[1]) == target[..., None])
        losses = (np.logaddexp.reduce(logits, -1) - chosen) * (target != ignored)
        for name, expected in {"none": losses, "sum": losses.sum(), "mean": losses[target != ignored].mean()}.items():
            actual = kernel({"reduction": name, "ignore_index": ignored}, x=x, target=target)["loss"]
            assert_close(actual, expected, atol=1e-6)


def test_dynamic_quant(build, draw):
    kernel = build("dynamic_quant")
    for shape in [(2, 9, 67), (2, 30_011)]:
        x = draw(shape, bfloat16)
        x[0] = 0
        (rows,) = wide(x)
        assert_quantized(kernel(x=x), rows, np.abs(rows).max(-1).clip(1e-12) / 127)


def test_group_norm(build, draw):
    kernel = build("group_norm")
    for shape, groups in [((2, 6, 5, 7), 3), ((9, 10), 2), ((1, 4, 9001), 1)]:
        x, gamma, beta = draw(shape, low=-2), draw(shape[1]), draw(shape[1])
        rows = x.astype(float).reshape(shape[0], groups, -1)
        normal = (rows - rows.mean(-1, keepdims=True)) / np.sqrt(rows.var(-1, keepdims=True) + 0.125)
        expected = np.moveaxis(np.moveaxis(normal.reshape(shape), 1, -1) * gamma + beta, -1, 1)
        assert_close(kernel({"num_groups": groups, "epsilon": 0.125}, x=x, gamma=gamma, beta=beta)["y"], expected, 5e-6)


def test_maximum(build, draw):
    kernel = build("maximum")
    for shapes in [((7, 301), (7, 301)), ((7, 301), (301,)), ((2, 1, 5), (3, 1)), ((), (9,))]:
        x1, x2 = (draw(shape, np.int8, -128, 128) for shape in shapes)
        np.testing.assert_array_equal(kernel(x1=x1, x2=x2)["y"], np.maximum(x1, x2), strict=True)


def test_rms_norm(build, draw):
    kernel = build("rms_norm")
    for shape in [(2, 9, 67), (501, 2), (2, 30_011)]:
        # Their squares are beyond float16.
        x, gamma = draw(shape, np.float16, -6e4, 6e4), draw(shape[-1], np.float16)
        assert_close(kernel({"epsilon": 1e8}, x=x, gamma=gamma)["y"], rms_normalized(x.astype(float), 1e8) * gamma)


def test_softmax(build, draw):
    kernel = build("softmax")
    for shape, dim in [((9, 301), -1), ((301, 9), 0), ((3, 50, 7), -2), ((2, 30_011), 1)]:
        x = draw(shape, low=490, high=510)
        (z,) = wide(x)
        assert_close(kernel({"dim": dim}, x=x)["y"], np.exp(z) / np.exp(z).sum(dim, keepdims=True))


def test_add_rms_norm_dynamic_quant(build, draw):
    kernel = build("add_rms_norm_dynamic_quant")
    for shape in [(2, 9, 67), (2, 30_011)]:
        arrays = {"x1": draw(shape, np.float16), "x2": draw(shape, np.float16), "gamma": draw(shape[-1], np.float16)}
        x1, x2, gamma = wide(*arrays.values())
        outputs, rows = kernel({"epsilon": 0.5}, **arrays), rms_normalized(x1 + x2, 0.5) * gamma
        assert_close(outputs["x_out"], x1 + x2)
        assert_quantized(outputs, rows, np.abs(rows).max(-1) / 127)


def test_dequant_swiglu_quant(build, draw):
    kernel = build("dequant_swiglu_quant")
    for tokens, width, is_left, smooths in [(9, 67, True, False), (301, 3, False, True), (2, 9001, True, True)]:
        x = draw((tokens, 2 * width), np.int32, -200, 200)
        scales = {"weight_scale": draw((1, 2 * width), low=0, high=0.01), "activation_scale": draw(tokens)}
        scales |= {"quant_scale": draw((1, width))} if smooths else {}
        floats = x.astype(float) * scales["weight_scale"] * scales["activation_scale"][:, None]
        gate, other = np.split(floats, 2, 1)[:: 1 if is_left else -1]
        rows = gate * logistic(gate) * other * scales.get("quant_scale", 1)
        assert_quantized(kernel({"activate_left": is_left}, x=x, **scales), rows, np.abs(rows).max(-1) / 127)
