"""Host CPU operators that slice, gather and reduce, against NumPy."""

import math
import os
import random

import numpy as np
import pytest

from opgen.infer.calls import CallError
from tests.support.ge_python import PythonOp
from tests.support.kernels import Built
from tests.support.random_formulas import OUTPUTS, random_call, random_spec

pytestmark = pytest.mark.slow

ATTRS = """
attrs:
  axes: {type: list_int, default: [-1]}
  axis: {type: int, default: -1}
  flag: {type: bool, default: false}
"""
LEFT = "reduce(x.shape, axes, False)"
SIZES = [((67, 3), (1,)), ((5, 301), (0,)), ((1, 1), (0, 1)), ((6, 5, 7, 9), (0, 2)), ((4, 33), ()), ((), ())]


def host(inputs, outputs, toolchain, extra=""):
    lines = ["op: Sample", "inputs:", *(f"  {name}: {{dtype: {dtype}}}" for name, dtype in inputs.items()), "outputs:"]
    lines += [
        f"  {name}: {{dtype: {dtype}, shape: '{shape}', value: '{value}'}}"
        for name, (dtype, shape, value) in outputs.items()
    ]
    return Built("\n".join([*lines, "host_cpu: true", ATTRS, extra]), "host", toolchain)


def reductions(results):
    return {f"y_{name}": (dtype, LEFT, f"{name}(x, axis=axes)") for name, dtype in results.items()}


def normal(*shape):
    return np.asarray(np.random.default_rng(shape).normal(size=shape))


@pytest.fixture(scope="module")
def totals(toolchain):
    outputs = reductions(dict.fromkeys(("sum", "mean", "prod"), "T"))
    outputs["picked"] = ("T", "(1,)", "take_along_axis(concatenate([reshape(x, -1), one]) * 2, place[None], 0)")
    types = "types: {T: [float32, double, complex64]}\nchecks: [place.shape == (), 'one.shape == (1,)']"
    built = host({"x": "T", "one": "T", "place": "int32"}, outputs, toolchain, types)
    return lambda x, axes: built({"axes": axes}, x=x, one=np.ones(1, x.dtype), place=np.array(0, np.int32))


@pytest.mark.parametrize(("dtype", "rtol"), [("float32", 1e-5), ("float64", 1e-13), ("complex64", 1e-5)])
def test_sums_and_products(totals, dtype, rtol):
    for shape, axes in SIZES:
        x = np.asarray(1 + normal(*shape) * (0.01j if dtype == "complex64" else 0.01), dtype)
        actual = totals(x, axes)
        assert actual.pop("picked") == x.flat[0] * 2
        for name, result in actual.items():
            np.testing.assert_allclose(result, getattr(np, name[2:])(x, axis=axes), rtol=rtol, strict=True)


@pytest.mark.parametrize("dtype", ["float32", "float64"])
def test_a_long_sum_is_rounded_once(totals, dtype):
    x = np.full(300_000, 0.1, dtype)
    assert totals(x, (0,))["y_sum"] == np.array(math.fsum(x), dtype)
    assert totals(np.array([1, np.inf, 1], dtype), (0,))["y_sum"] == np.inf
    assert np.isnan(totals(np.array([-np.inf, np.inf, 1], dtype), (0,))["y_sum"])


def test_the_totals_of_nothing(totals):
    actual = totals(np.ones((2, 0), np.float32), (1,))
    np.testing.assert_array_equal(
        [actual[name] for name in ("y_sum", "y_prod", "y_mean")], [[0, 0], [1, 1], [np.nan] * 2]
    )
    actual = totals(np.ones((0, 2), np.float32), (1,))
    assert (actual["y_sum"].shape, actual["picked"].tolist()) == ((0,), [2])


@pytest.fixture(scope="module")
def extremes(toolchain):
    outputs = reductions({"max": "T", "min": "T", "sum": "int64", "prod": "int64", "var": "double", "all": "bool"})
    outputs |= {
        f"y_{name}": ("int64", "reduce(x.shape, axis, False)", f"{name}(x, axis)") for name in ("argmax", "argmin")
    }
    outputs["flat"] = ("int32", "()", "argmax(x) if flag else 0 * sum(x > 0)")
    return host({"x": "T"}, outputs, toolchain, "types: {T: [float16, int8, int64, bool]}")


@pytest.mark.parametrize("dtype", ["float16", "int8", "int64", "bool"])
def test_an_extreme_is_the_first_of_equals_or_a_nan_and_integers_wrap(extremes, dtype):
    for shape, axes in SIZES[:-2]:
        x = np.rint(normal(*shape) * 2).astype(dtype)
        x.flat[x.size // 2 :: 53] = {"float16": np.nan, "int8": -128, "int64": 2**62 + 1, "bool": True}[dtype]
        actual = extremes({"axes": axes, "axis": axes[0], "flag": True}, x=x)
        for name in ("max", "min", "all", *(() if dtype == "float16" else ("sum", "prod"))):
            np.testing.assert_array_equal(actual[f"y_{name}"], getattr(np, name)(x, axis=axes), name, strict=True)
        np.testing.assert_allclose(actual["y_var"], x.astype(float).var(axes), rtol=1e-5)
        np.testing.assert_array_equal(actual["y_argmax"], x.argmax(axes[0]))
        np.testing.assert_array_equal(actual["y_argmin"], x.argmin(axes[0]))
        assert actual["flat"] == x.argmax()


def test_an_extreme_of_nothing_refuses_the_call_as_numpy_does(extremes):
    assert extremes(x=np.ones((0, 3), np.int8))["y_max"].shape == (0,)
    for shape, attrs in [((3, 0), {}), ((0, 0), {}), ((0, 3), {"axis": 0}), ((0, 3), {"flag": True})]:
        with pytest.raises(CallError, match="needs at least one element"):
            extremes(attrs, x=np.ones(shape, np.int8))


def test_what_has_a_result_for_nothing_gives_it(toolchain):
    outputs = reductions({"all": "bool", "any": "bool"}) | {"y": ("float32", "x.shape", "softmax(x)")}
    actual = host({"x": "float32"}, outputs, toolchain)(x=np.ones((2, 0), np.float32))
    assert [each.tolist() for each in actual.values()] == [[True, True], [False, False], [[], []]]


def test_any_index_out_of_range_refuses_the_call(toolchain):
    outputs = {
        "rows": ("float32", "(1,) + table.shape[1:]", "take(-table, ids, 0)[:1] if flag else table[ids][:1] + 1"),
        "twice": ("float32", "()", "sum(take(table[0], take(places, ids[:1] + 1)))"),
        "picked": ("float32", "(table.shape[0], 1)", "take_along_axis(-table, places[:, None], -1)"),
    }
    checks = "checks: [table.rank == 2, ids.rank == 1, 'places.shape == table.shape[:1]']"
    built = host({"table": "float32", "ids": "int64", "places": "int32"}, outputs, toolchain, checks)
    table, ids, places = np.float32(normal(4, 5)), np.int64([-3, 3, -4]), np.int32([4, -5, 2, -1])
    actual = built(table=table, ids=ids, places=places)
    np.testing.assert_array_equal(actual["rows"], table[[-3]] + 1)
    assert actual["twice"] == table[0, 2]
    np.testing.assert_array_equal(actual["picked"][:, 0], -table[range(4), places])
    unread = ({"ids": np.int64([0, 0, bad])} for bad in (4, -5, -(2**63)))
    for given in (*unread, {"ids": np.int64([3])}, {"places": np.int32([0, 0, 0, 5])}):
        with pytest.raises(CallError, match="an index is out of range"):
            built(**{"table": table, "ids": ids, "places": places} | given)


def test_inputs_are_read_before_they_are_written_in_place(toolchain):
    outputs = {
        "x": ("float32", "x.shape", "x - mean(x, axis=-1, keepdims=True)"),
        "before": ("float32", "x.shape", "x - max(x, axis=-1, keepdims=True)"),
    }
    x = np.float32(normal(5, 7))
    actual = host({"x": "float32"}, outputs, toolchain)(x=x.copy())
    np.testing.assert_allclose(actual["x"], x - x.mean(-1, keepdims=True), atol=1e-6)
    np.testing.assert_array_equal(actual["before"], x - x.max(-1, keepdims=True))
    outputs = {"x": ("T", "x.shape", "concatenate([x[1:], x[:1]])"), "y": ("T", "x.shape", "x[:1] if flag else x")}
    rolled = host({"x": "T"}, outputs, toolchain, "types: {T: [float16, float32, bool]}")
    for each in (x, np.float16(x), x > 0):
        actual = rolled(x=each.copy())
        np.testing.assert_array_equal(actual["x"], np.roll(each, -1, 0), strict=True)
        np.testing.assert_array_equal(actual["y"], each, strict=True)


def test_a_branch_that_is_not_taken_need_not_fit_the_call(toolchain):
    value = "x[..., 5] - max(x, axis=7) + take(x, ids) if flag else min(x, axis=-1)"
    built = host({"x": "float32", "ids": "int32, kind: optional"}, {"y": ("float32", "x.shape[:-1]", value)}, toolchain)
    x = np.float32(normal(3, 4))
    np.testing.assert_array_equal(built(x=x)["y"], x.min(-1))
    with pytest.raises(CallError, match="out of range"):
        built({"flag": True}, x=x)


@pytest.mark.parametrize("seed", range(int(os.environ.get("OPGEN_FORMULAS", 6)) // OUTPUTS))
def test_a_random_formula_agrees_with_the_reference_in_both_forms(seed, toolchain, monkeypatch):
    text = random_spec(seed) + "\nhost_cpu: {languages: [cpp, python]}"
    built, rng = Built(text, "host", toolchain), random.Random(seed)
    in_python = PythonOp(built.files["host_cpu/formula_op.py"], monkeypatch)
    for _ in range(6):
        arrays, attrs, _ = random_call(built.op, rng)
        about = f"{text}\n{attrs}, { ({name: each.shape for name, each in arrays.items()}) }"
        forms = (
            list(built(attrs, **arrays).values()),
            in_python(*(arrays.get(p.name) for p in built.op.inputs), **attrs),
        )
        for expected, *results in zip(built.reference(attrs, **arrays).values(), *forms, strict=True):
            scale = 0 if expected.dtype == np.int64 else 2e-5 * max(np.abs(expected).max(initial=0), 1)
            for actual in results:
                np.testing.assert_allclose(actual, expected, rtol=0, atol=scale, err_msg=about, strict=True)
