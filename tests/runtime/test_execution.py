import re
import sys

import numpy as np
import pytest

import opgen
from opgen import CallError
from tests.support.arrays import shipped, write_spec

X = np.float32([1, 2, 3])


def test_an_in_place_output_reads_the_input_as_it_was(tmp_path):
    spec = """
        op: Step
        inputs: {var: {dtype: float32}}
        outputs:
          var: {value: var + 1}
          before: {dtype: float32, shape: var.shape, value: var}
          again: {dtype: float32, shape: var.shape, value: var}
    """
    var = X.copy()
    outputs = opgen.load(write_spec(tmp_path, spec)).run({"var": var})
    assert outputs["var"].tolist() == [2, 3, 4]
    outputs["before"] += 10
    assert var.tolist() == outputs["again"].tolist() == [1, 2, 3]


def test_names_that_python_or_the_printer_use(tmp_path):
    spec = """
        op: Names
        inputs: {from: {dtype: float32}, np: {dtype: float32}, max: {dtype: float32}, max_: {dtype: float32}}
        attrs: {lambda: {type: float, default: 2}}
        let: {sum: "max(from_.shape)"}
        outputs:
          y: {dtype: float32, shape: np.shape, value: "maximum(from_, np) * lambda_ + max - max_ + sum + y.size"}
    """
    outputs = opgen.load(write_spec(tmp_path, spec)).run({"from": X, "np": -X, "max": X, "max_": X * 0})
    assert outputs["y"].tolist() == [9, 12, 15]


def test_a_value_that_contradicts_the_shape_rule_is_refused(tmp_path):
    spec = "{op: A, inputs: {x: {dtype: float32}}, outputs: {y: {dtype: float32, shape: x.shape, value: sum(x)}}}"
    with pytest.raises(CallError, match=r"gives `y` as float32\[\], but the rules infer float32\[3\]"):
        opgen.load(write_spec(tmp_path, spec)).run({"x": X})


BOUNDED = """
    op: Bounded
    inputs: {x: {dtype: float32}}
    outputs: {y: {dtype: float32, %s}}
"""


@pytest.mark.parametrize(
    ("output", "message"),
    [
        ("shape: '(unknown,)', max_shape: '(x.size - 1,)', value: 'x[x > 0]'", r"shape \[4\], but .* is \[3\]"),
        ("shape: '(unknown, unknown)', max_shape: '(9, 1)', value: 'nonzero(x) * 1.0'", None),
        ("shape: unknown, max_shape: '(3,)', value: 'x[x > 0]'", r"shape \[4\], but .* is \[3\]"),
        (
            "kind: dynamic, shape: '((unknown,),) * 2', max_shape: '((4,), (3,))', value: '(x[x > 0], x[x > 0])'",
            r"shape \[4\], but .* is \[3\]",
        ),
    ],
)
def test_a_result_must_fit_its_max_shape(tmp_path, output, message):
    op = opgen.load(write_spec(tmp_path, BOUNDED % output))
    assert op.run({"x": np.float32([1, 2, 3, 0])})
    with pytest.raises(CallError, match=message or r"shape \[1, 2\], but its `max_shape` is \[9, 1\]"):
        op.run({"x": np.float32([1, 2, 3, 4] if message else [[1]])})


def test_a_value_that_reads_the_soc_needs_one(tmp_path):
    op = opgen.load(write_spec(tmp_path, BOUNDED % "shape: x.shape, value: x if soc == 'ascend950' else -x"))
    with pytest.raises(CallError, match="a rule reads `soc`, but the call and the spec name none"):
        op.run({"x": np.float32([1])})


def test_a_spec_without_values_says_what_it_lacks(tmp_path):
    spec = "{op: A, inputs: {x: {dtype: float32}}, outputs: {y: {dtype: float32, shape: x.shape}}}"
    with pytest.raises(CallError, match="output `y` has no `value`, and the spec names no `reference`"):
        opgen.load(write_spec(tmp_path, spec)).run({"x": X})


def test_scalars_empty_tensors_and_other_byte_orders():
    add = shipped("add_v2")
    scalar = add.run({"x1": np.float32(1), "x2": np.float32(2)})["y"]
    assert isinstance(scalar, np.ndarray) and scalar.tolist() == 3
    assert add.run({"x1": np.zeros((0, 3), np.float32), "x2": X})["y"].shape == (0, 3)
    assert add.run({"x1": X.astype(">f4"), "x2": X})["y"].tolist() == [2, 4, 6]


def test_an_output_too_large_for_memory_is_refused():
    column = np.zeros((2**22, 1), np.int8)
    with pytest.raises(CallError, match="the outputs are too large"):
        shipped("add_v2").run({"x1": column, "x2": column.T})


def test_hifloat8_names_its_package_and_the_python_that_lacks_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "en_dtypes", None)
    with pytest.raises(CallError, match=re.escape(sys.executable) + "'? -m pip install en-dtypes"):
        shipped("cast").run({"x": X}, {"dst_type": "hifloat8"})


REFERENCE_SPEC = """
    op: Scale
    inputs:
      x: {dtype: float32}
      bias: {dtype: float32, kind: optional}
    attrs:
      factor: {type: float, default: 2}
      lambda: {type: int, default: 1}
    outputs:
      y: {dtype: float32, shape: x.shape}
    reference: ref.py:scale
"""


@pytest.mark.parametrize(
    "source",
    [
        "def scale(x, bias, factor): return x * factor",
        "def scale(a, b, /, *, lambda_, factor): return [a * factor * lambda_]",
        "def scale(x, factor, bias=None): return {'y': x * factor}",
        "def scale(x, bias, **kw): return (x * kw['factor'] * kw['lambda']).astype(kw['output_dtypes'][0])",
        "def scale(x, bias):\n    x *= 2\n    return x",
        "\ufeff# 中文\r\nfrom dataclasses import dataclass\r\n"
        "@dataclass\r\nclass A: n: 'int'\r\nscale = lambda x, bias: x * A(2).n",
    ],
)
def test_a_reference_takes_what_it_names(tmp_path, monkeypatch, source):
    monkeypatch.chdir(tmp_path)
    op = opgen.load(write_spec(tmp_path, REFERENCE_SPEC, source).name)
    monkeypatch.chdir("/")
    x = X.copy()
    assert op.run({"x": x})["y"].tolist() == [2, 4, 6]
    assert x.tolist() == [1, 2, 3]
    assert not (tmp_path / "__pycache__").exists()


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("def scale(x, bias):\n    return x.reshape(7)", r"raised ValueError: .*ref\.py:2: return x\.reshape\(7\)"),
        ("\nimport no_such_module", r"raised ModuleNotFoundError: .*ref\.py:1.* -m pip install"),
        ("def scale(x, bias): ...".encode("utf-16-le").decode(), "save it as UTF-8"),
        ("def scale(x, bias):\n    raise SystemExit(3)", r"raised SystemExit: 3 .*ref\.py:2"),
        ("x = 1\ndef scale(:", r"syntax error at .*ref\.py:2"),
        ("def scaled(x, bias): ...", "has no function `scale`; did you mean `scaled`"),
        ("def scale(x): ...", r"cannot be called: TypeError.* may be `\(x, bias, \*, factor, lambda_\)`"),
        ("def scale(x, bias): return {'y': [[1], [1, 2]]}", "what the reference gives for `y` is not an array"),
        ("def scale(x, bias): yield x", "what the reference gives for `y` has the NumPy dtype object"),
        ("def scale(x, bias): ...", "gives nothing for `y`"),
        ("def scale(x, bias): return x, x", "returned 2 results"),
        ("def scale(x, bias): return {'z': x}", r"returned \['z'\]"),
        ("def scale(x, bias): return x.astype('f8')", r"gives `y` as double\[3\], but the rules infer float32\[3\]"),
        ("def scale(x, bias): return x[:2]", r"gives `y` as float32\[2\]"),
        (None, "cannot read the reference"),
    ],
)
def test_a_faulty_reference_is_named(tmp_path, source, message):
    op = opgen.load(write_spec(tmp_path, REFERENCE_SPEC, source))
    with pytest.raises(CallError, match=message):
        op.run({"x": X})
