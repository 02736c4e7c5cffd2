import ast
import csv
import io
import runpy
import subprocess
import sys

import numpy as np
import pytest

import opgen
from opgen.cann.dtypes import DTYPES
from opgen.cases.derive import derived_cases
from opgen.codegen import golden
from opgen.infer.calls import labelled, tensors_of
from opgen.runtime.arrays import has_numpy_dtype, numpy_dtype
from opgen.runtime.random_inputs import random_inputs
from opgen.workspace.discovery import find_specs
from tests.support.arrays import assert_same_bits, write_spec
from tests.support.checkout import SPECS
from tests.support.shipped_numpy import IN_NUMPY, expected_outputs


def _written(path, folder):
    [spec] = find_specs([path])
    op = spec.load().op
    for file in golden.render(spec.job(op)):
        (folder / file.path).parent.mkdir(parents=True, exist_ok=True)
        (folder / file.path).write_text(file.text, encoding="utf-8")
    return op, folder / "tests/assets/golden.py"


@pytest.mark.parametrize("path", sorted(SPECS.glob("*.yaml")), ids=lambda path: path.stem)
def test_both_conventions_give_what_numpy_does_on_every_row(tmp_path, path):
    op, file = _written(path, tmp_path)
    module = runpy.run_path(str(file))
    function = module[module["__golden__"]["kernel"][op.name]]
    method = module[module["__spec__"][op.name]].golden
    cases = [case for case in derived_cases(op) if case.row]
    cases = [case for case in cases if all(has_numpy_dtype(port.dtype_in(case.row)) for port in op.ports)]
    assert cases
    for case in cases:
        arrays = random_inputs(op, case.call)
        outputs = [desc for _, desc in labelled(case.outputs)]
        inputs = [arrays.get(port.name) for port in op.inputs]
        attrs = dict(case.call.attrs)
        attrs |= {attr.name: DTYPES[attrs[attr.name]].value for attr in op.attrs if attr.type == "dtype"}
        attrs["input_formats"] = [port.format_in(case.row) for port in op.inputs]
        dtypes = [numpy_dtype(desc.dtype).name for desc in outputs]
        for results in (tensors_of(function(*inputs, **attrs)), method(*inputs, **attrs, output_dtypes=dtypes)):
            assert [(each.shape, each.dtype.name) for each in results] == [
                (desc.shape, dtype) for desc, dtype in zip(outputs, dtypes, strict=True)
            ]
            if op.name in IN_NUMPY:
                expected = expected_outputs(op, arrays, case.call.attrs, [desc.dtype for desc in outputs])
                for result, array in zip(results, expected, strict=True):
                    assert_same_bits(result, array)


def test_a_golden_runs_without_opgen_and_without_its_spec(tmp_path):
    _, file = _written(SPECS / "extend_conv2d.yaml", tmp_path)
    script = f"""
import runpy, sys, numpy as np
sys.modules["opgen"] = None
golden = runpy.run_path({str(file)!r})["extend_conv2d_golden"]
y0, _ = golden(np.float16([[[[1, 2, 3]]]]), np.float16([10, 1]).reshape(1, 2, 1, 1), strides=[1, 1, 1, 1], other=0)
assert y0.tolist() == [[[[12, 23]]]] and y0.dtype == np.float16
"""
    subprocess.run([sys.executable, "-c", script], check=True, cwd=tmp_path)


AWKWARD = r"""
    op: Awkward
    summary: "ends \"\"\" early \\"
    inputs:
      first: {dtype: [float16, float32], kind: optional}
      from: {dtype: [float16, float32]}
    attrs:
      lambda: {type: float, default: .inf}
      kwargs: {type: string, default: "it's \"quoted\"\n"}
      np: {type: int}
    outputs:
      y: {dtype: [int8, int32], shape: "from_.shape + (2,)", value: "full(y.shape, minimum(lambda_, np))"}
    socs: [ascend950, ascend910b]
    rows: [{from: float16, y: int8}, {from: float32, y: int32}]
    cases:
      odd: {inputs: {from: [3]}, attrs: {np: 5, lambda: .inf, kwargs: "inf,\"\n"}, expect: {y: [3, 2]}}
"""


def test_awkward_names_and_text_and_a_dtype_from_the_rows(tmp_path):
    path = write_spec(tmp_path, AWKWARD)
    function = runpy.run_path(str(_written(path, tmp_path)[1]))["awkward_golden"]
    assert function.__doc__ == 'ends """ early \\'
    x = np.float32([0])
    assert_same_bits(function(None, x, np=5), np.int32([[5, 5]]))
    assert_same_bits(function(None, np.float16(x), np=5, **{"lambda": 3}), np.int8([[3, 3]]))
    assert_same_bits(opgen.load(path).run({"from": x}, {"np": 5})["y"], np.int32([[5, 5]]))


MIXED = """
    op: Mixed
    types: {T: [float16, float32]}
    inputs: {a: {dtype: T}, b: {dtype: T, kind: optional}, more: {dtype: [int8, int32], kind: dynamic}}
    outputs: {y: {dtype: T, shape: a.shape, value: a if b is None else a + b}}
"""
HALF, FLOAT, DOUBLE = np.float16([1]), np.float32([1]), np.float64([1])


@pytest.mark.parametrize(
    ("inputs", "keywords", "message"),
    [
        ((HALF, FLOAT, []), {}, "`b` has dtype float32, but must have that of `a`, float16"),
        ((DOUBLE, None, []), {}, "`a` has dtype double, but allows only float16, float32"),
        ((HALF, None, [np.int8(1), np.int32(1)]), {}, "`more` has dtype int32, but must have that of `more`, int8"),
        ((HALF, HALF, []), {"output_dtypes": ["float32"]}, "`y` has dtype float32, but must have that of `a`"),
        ((HALF, None, []), {"input_dtypes": ["complex32", "int8", "int8"]}, "`a` has dtype complex32"),
    ],
)
def test_dtypes_that_the_prototype_refuses_are_refused(tmp_path, inputs, keywords, message):
    function = runpy.run_path(str(_written(write_spec(tmp_path, MIXED), tmp_path)[1]))["mixed_golden"]
    with pytest.raises(TypeError, match=message):
        function(*inputs, **keywords)


def test_ttk_may_name_a_dtype_for_an_absent_input_and_may_promote_a_call(tmp_path):
    function = runpy.run_path(str(_written(write_spec(tmp_path, MIXED), tmp_path)[1]))["mixed_golden"]
    assert_same_bits(function(FLOAT, None, [], input_dtypes=("float32", "float16", ("int8",))), FLOAT)
    assert_same_bits(function(DOUBLE, DOUBLE, [], output_dtypes=["float64"], golden_mode="Promote"), DOUBLE * 2)


PRIVATE = """
    op: Hidden
    inputs: {x: {dtype: float32}}
    attrs: {_shift: {type: list_int, default: [5], private: true}, _top: {type: float, default: .inf, private: true}}
    outputs: {y: {dtype: float32, shape: x.shape%s}}
    socs: [ascend910b, ascend910_95]
    cases:
      plain: {inputs: {x: [1]}, attrs: {_shift: [5]}, expect: {y: [1]}}
      shifted: {inputs: {x: [1]}, attrs: {_shift: [6]}, expect: {y: [1]}}
"""


@pytest.mark.parametrize("source", ["value", "reference"])
def test_the_soc_is_ttk_s_or_the_first_and_a_private_attr_has_its_default(tmp_path, source):
    formula = "x * (2 if soc == 'ascend950' else 3) + _shift[0] + 1 / _top"
    (tmp_path / "ref.py").write_text(f"def f(x, _shift, _top, soc):\n    return {formula}\n")
    spec = PRIVATE % f', value: "{formula}"' if source == "value" else PRIVATE % "" + "    reference: ref.py:f"
    path = write_spec(tmp_path, spec)
    function = runpy.run_path(str(_written(path, tmp_path)[1]))["hidden_golden"]
    assert function(FLOAT, _shift=[0]).tolist() == opgen.load(path).run({"x": FLOAT})["y"].tolist() == [8]
    assert [function(FLOAT, short_soc_version=name)[0] for name in ("Ascend950", "Ascend910_95")] == [7, 7]
    assert opgen.load(path).run({"x": FLOAT}, {"_shift": [1]})["y"].tolist() == [4]
    lines = _lines((tmp_path / "tests/st/arch22/ttk_kernel_hidden_spec.csv").read_text())
    assert "hidden_shifted" not in lines
    assert lines["hidden_plain"]["attributes"] == {}


def _lines(text):
    lines = list(csv.DictReader(io.StringIO(text)))
    return {
        line.pop("testcase_name"): {key: ast.literal_eval(cell) for key, cell in line.items() if key != "op_name"}
        for line in lines
    }


def test_the_csv_holds_literals_for_each_arch(render):
    files = render(AWKWARD + "    generate: {only: [golden]}")
    lines = _lines(files["tests/st/arch22/ttk_kernel_awkward_spec.csv"])
    assert [name for name in lines if "row" in name] == [f"awkward_ascend910b_row_{n}" for n in (1, 2, 3, 4)]
    assert lines["awkward_odd"] == {
        "input_shapes": (None, (3,)),
        "input_dtypes": ("float16", "float16"),
        "input_formats": ("ND", "ND"),
        "output_shapes": ((3, 2),),
        "output_dtypes": ("int8",),
        "output_formats": ("ND",),
        "attributes": {"lambda": float("inf"), "kwargs": 'inf,"\n', "np": 5},
        "input_data_ranges": ((-1, 1), (-1, 1)),
        "soc_series": ("Ascend910B",),
    }


def test_the_csv_keeps_indices_in_range_and_gives_constants(tmp_path):
    for name in ("gather", "split_v"):
        _written(SPECS / f"{name}.yaml", tmp_path)
    lines = _lines((tmp_path / "tests/st/arch35/ttk_kernel_gather_spec.csv").read_text())
    assert lines["gather_embedding_table"]["input_data_ranges"][1] == (0, 99999)
    assert not any("unknown" in name or "overflow" in name or "range" in name for name in lines)
    line = _lines((tmp_path / "tests/st/arch35/ttk_kernel_split_v_spec.csv").read_text())["split_v_values"]
    assert line["attributes"] == {"num_split": 2, "size_splits": [1, 2], "split_dim": [0]}
    assert line["output_shapes"] == (((1,), (2,)),)


def test_a_missing_reference_is_a_finding_and_nothing_to_run_yields_nothing(tmp_path, render):
    text = "{op: A, inputs: {x: {dtype: int8}}, outputs: {y: {dtype: int8}}, generate: {only: [golden]}%s}"
    assert render(text % "") == {}
    [spec] = find_specs([write_spec(tmp_path, text % ", reference: 'ref.py:f'")])
    assert next(golden.render(spec.job(spec.load().op))).rule == "unreadable-reference"
