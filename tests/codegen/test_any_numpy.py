"""golden.py and the Python Host CPU form give what NumPy 2 does, also on the NumPy 1.26 that CANN's repos pin."""

import itertools
import json
import os
import pickle
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import opgen
from opgen.cann.dtypes import DTYPES
from opgen.cases.derive import derived_cases
from opgen.codegen import golden
from opgen.infer.calls import labelled
from opgen.rules.value_functions import VALUE_FUNCTIONS
from opgen.runtime.arrays import numpy_dtype
from opgen.runtime.random_inputs import random_inputs
from opgen.workspace.discovery import find_specs
from tests.support.aclnn import write_files
from tests.support.arrays import write_spec
from tests.support.checkout import ROOT, SPECS
from tests.support.plain_numpy import in_numpy
from tests.support.python_forms import outcome, outcomes, packed, unpacked
from tests.support.shipped_numpy import IN_NUMPY, expected_outputs


@pytest.fixture(params=["installed", "1.26"])
def run(request):
    """OPGEN_OLD_NUMPY is a folder that holds NumPy 1.26, which `.ci/run` installs."""
    if request.param == "installed":
        return outcomes
    folder = os.environ.get("OPGEN_OLD_NUMPY")
    if not folder or not Path(folder, "numpy").is_dir():
        pytest.skip("OPGEN_OLD_NUMPY holds no NumPy")

    def run(jobs):
        command = [sys.executable, "-c", "from tests.support.python_forms import serve; serve()"]
        environment = os.environ | {"PYTHONPATH": os.pathsep.join((folder, str(ROOT)))}
        done = subprocess.run(command, input=pickle.dumps(jobs), stdout=subprocess.PIPE, env=environment, check=True)
        version, results = pickle.loads(done.stdout)
        assert version.startswith("1.26.")
        return results

    return run


def agree(actual, expected):
    """Releases of NumPy round some float functions differently, by a few units in the last place."""
    if actual is None or expected is None or actual == expected:
        return actual == expected
    for one, other in zip(unpacked(actual), unpacked(expected), strict=True):
        if (one.dtype, one.shape) != (other.dtype, other.shape) or one.dtype.kind in "biu":
            is_same = packed(one) == packed(other)
        else:
            rtol = 8 * np.finfo(one.dtype).eps if one.dtype.kind in "fc" and one.itemsize > 2 else 0
            is_same = np.allclose(one.astype(complex), other.astype(complex), rtol, atol=0, equal_nan=True)
        if not is_same:
            return False
    return True


BOTH_FORMS = """
op: Both
inputs: {x: {dtype: %s}, z: {dtype: %s}}
outputs: {y: {dtype: %s, shape: x.shape, value: "%s"}}
host_cpu: {languages: [python]}
"""


@pytest.mark.parametrize(
    ("value", "x", "z", "y"),
    [
        ("(x - z) * 0.5", np.int8([-100]), np.int32(100), np.float32([-100])),
        ("floor(x) + z", np.int64([2**53 + 1]), np.int64(0), np.int64([2**53 + 1])),
        ("x + 100 + z", np.int8(100), np.int8(0), np.int32(-56)),
        ("x + z", np.float32([1]), np.float64(2**-30), np.float64([1 + 2**-30])),
        ("x == 0.1", np.float32(0.1), np.int8(0), np.bool_(True)),
    ],
)
def test_a_scalar_counts_by_its_dtype_and_not_its_value(run, render, tmp_path, value, x, z, y):
    write_files(tmp_path, render(BOTH_FORMS % (x.dtype, z.dtype, y.dtype, value)))
    calls = [(packed([x, z]), {})]
    jobs = [(tmp_path / path, calls) for path in ("tests/assets/golden.py", "host_cpu/both_op.py")]
    assert run(jobs) == [[packed([y])]] * 2


ITEMS = {
    "bool": [True, False, True],
    "int8": [-100, 3, 127],
    "uint8": [200, 0, 2],
    "int32": [100, -2, 70000],
    "int64": [3, 2**53 + 1, -1],
    "uint64": [2, 2**63 + 1, 0],
    "bfloat16": [0.1, -2.5, 300],
    "float32": [0.1, -np.inf, 2],
    "double": [0.1, 0, np.nan],
    "complex64": [3 - 4j, 0, -2j],
}
TENSORS = [
    np.array(items, numpy_dtype(name))[index] for name, items in ITEMS.items() for index in (slice(None), (0, ...))
]
# The last ml_dtypes for NumPy 1.26 lacks some of the rarer dtypes.
EVERYWHERE = {*ITEMS, "float16", "int16", "uint16", "uint32", "complex128", "float8_e4m3fn"}
NUMBERS = ("2", "-1", "300", "0.1", "0.5", "True")
OTHER_VALUES = [
    *("where(a != 0, a, b)", "clip(a, b, 100)", "clip(a, -300, 300)", "clip(a, 0.1, b)", "clip(2, a, b)"),
    *(f"{form.format(number)}" for number in NUMBERS for form in ("where(a != 0, a, {})", "full_like(a, {})")),
    *(f"pad(reshape(a, -1), 1, constant_values={number})" for number in NUMBERS),
    *("stack((a, a)) + b", "concatenate((reshape(a, -1), reshape(b, -1)))", "reshape(a, -1) @ reshape(b, -1)"),
    *(f"{name}(a) * b" for name in ("sum", "prod", "mean", "var", "std", "max", "min", "all", "argmax", "cumsum")),
    *("take(a, 0) - b", "reshape(a, -1)[0] * b", "full((), 3) * a", "arange(3) * a", "astype(2, int32) * a"),
    *("(1 if a.rank == 0 else b) + a", "floor(7) * a", "sigmoid(2) * a", "sign(-2) * a", "2**3 * a", "(1, 2, 3) * a"),
]


def _values():
    for name, function in VALUE_FUNCTIONS.items():
        if function.elementwise and [each.name for each in function.parameters] == ["a"]:
            yield f"{name}(a)"
        elif function.elementwise and [each.name for each in function.parameters] == ["a", "b"]:
            yield from (f"{name}(a, b)", f"{name}(3, a)", *(f"{name}(a, {number})" for number in NUMBERS))
    yield from OTHER_VALUES


@pytest.fixture(scope="module")
def every_function(load, render, tmp_path_factory):
    """Each value with its golden.py, its calls, and what NumPy's own operators give, in the dtype that they choose."""
    dtypes, found = f"{{dtype: [{', '.join(ITEMS)}]}}", []
    for value in _values():
        spec = f"""
            op: V
            inputs: {{a: {dtypes}, b: {dtypes}}}
            outputs: {{y: {{dtype: double, shape: unknown, value: {json.dumps(value)}}}}}
            generate: {{only: [golden]}}
        """
        # Without the last conversion, a result shows the dtype that it was computed in.
        text = render(spec)["tests/assets/golden.py"] + "\n_stored = lambda ys, _: [np.asarray(_wide(y)) for y in ys]\n"
        path = tmp_path_factory.mktemp("value") / "golden.py"
        path.write_text(text, "utf-8")
        calls = list(itertools.product(TENSORS, TENSORS if "b" in load(spec).outputs[0].value.inputs else TENSORS[:1]))
        found.append((value, path, calls, [outcome(in_numpy, value, *call) for call in calls]))
    return found


def test_every_function_on_every_pair_of_dtypes_with_scalars_and_numbers(run, every_function):
    results = run([(path, [(packed(list(call)), {}) for call in calls]) for _, path, calls, _ in every_function])
    wrong = {
        value: f"{call!r} gives {unpacked(actual)!r}, not {unpacked(wanted)!r}"
        for (value, _, calls, expected), outputs in zip(every_function, results, strict=True)
        for call, actual, wanted in zip(calls, outputs, expected, strict=True)
        if not agree(actual, wanted)
    }
    assert not wrong, "\n".join(f"{value}: {text}" for value, text in wrong.items())
    assert sum(each is not None for outputs in results for each in outputs) > 15_000


@pytest.mark.parametrize(
    "value",
    [
        "concatenate((softmax(x), log_softmax(x * z[0]), topk(x, 2)[0], topk(x, 3, largest=False)[1], x[z], x[x > 1]))",
        "concatenate(tuple(scatter(x, z, x[0], 0, how, False) for how in ('none', 'add', 'mean')))",
        "scatter(x, z, 2.5, reduce='max', include_self=False) + sum(nonzero(x)) + x[None][0, z]",
    ],
)
def test_the_functions_that_numpy_lacks(run, render, tmp_path, value):
    spec = BOTH_FORMS.replace("x.shape", "unknown") % ("[int8, bfloat16, float32]", "int32", "float32", value)
    write_files(tmp_path, render(spec))
    op, z = opgen.load(write_spec(tmp_path, spec)), np.int32([2, -1, 0])
    tensors = [np.array([-100, 100, 3], numpy_dtype(name)) for name in ("int8", "bfloat16", "float32")]
    [results] = run([(tmp_path / "tests/assets/golden.py", [(packed([x, z]), {}) for x in tensors])])
    for x, result in zip(tensors, results, strict=True):
        assert agree(result, packed([op.run({"x": x, "z": z})["y"]]))


def test_the_shipped_goldens(run, tmp_path):
    jobs, expected = [], []
    for spec in find_specs([SPECS / f"{name}.yaml" for name in IN_NUMPY]):
        op, calls = spec.load().op, []
        write_files(tmp_path / op.name, {file.path: file.text for file in golden.render(spec.job(op))})
        for case in derived_cases(op):
            descs = [desc for ports in (case.call.inputs, case.outputs or {}) for _, desc in labelled(ports)]
            if case.purpose in ("row", "scalar") and case.outputs and all(each.dtype in EVERYWHERE for each in descs):
                arrays, attrs = random_inputs(op, case.call), dict(case.call.attrs)
                outputs = expected_outputs(op, arrays, attrs, [desc.dtype for _, desc in labelled(case.outputs)])
                attrs |= {attr.name: DTYPES[attrs[attr.name]].value for attr in op.attrs if attr.type == "dtype"}
                attrs["output_dtypes"] = [array.dtype.name for array in outputs]
                if case.row:
                    attrs["input_formats"] = [port.format_in(case.row) for port in op.inputs]
                calls.append((packed([arrays.get(port.name) for port in op.inputs]), attrs))
                expected.append((op.name, case.name, packed(outputs)))
        jobs.append((tmp_path / op.name / "tests/assets/golden.py", calls))
    results = zip(itertools.chain(*run(jobs)), expected, strict=True)
    assert [names for actual, (*names, wanted) in results if not agree(actual, wanted)] == []
    assert any(name == "scalar" for _, name, _ in expected)


def test_a_golden_that_calls_its_reference(run, tmp_path):
    [spec] = find_specs([SPECS / "extend_conv2d.yaml"])
    write_files(tmp_path, {file.path: file.text for file in golden.render(spec.job(spec.load().op))})
    inputs = packed([np.float16([[[[1, 2, 3]]]]), np.float16([10, 1]).reshape(1, 2, 1, 1)])
    [[(y0, _)]] = run([(tmp_path / "tests/assets/golden.py", [(inputs, {"strides": [1, 1, 1, 1]})])])
    assert y0 == packed(np.float16([[[[12, 23]]]]))


def test_opgen_s_own_numpy_rounds_a_large_integer_exactly(tmp_path):
    assert '"numpy>=2.1"' in (ROOT / "pyproject.toml").read_text("utf-8")
    (tmp_path / "floor.yaml").write_text(BOTH_FORMS % ("int64", "int64", "int64", "floor(x)"))
    x = np.int64([2**53 + 1])
    assert opgen.load(tmp_path / "floor.yaml").run({"x": x, "z": x})["y"].tolist() == [2**53 + 1]
