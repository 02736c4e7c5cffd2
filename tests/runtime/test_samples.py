"""`sample` and `tolerance`, and the warnings about data that could hide a fault."""

import ast
import csv
import io

import ml_dtypes
import numpy as np
import pytest

from opgen.cann.dtypes import DTYPES
from opgen.cases.draws import CannotDraw
from opgen.infer.calls import Call, TensorDesc
from opgen.runtime.arrays import has_numpy_dtype, numpy_dtype
from opgen.runtime.random_inputs import random_inputs
from tests.support.cli import opgen


def spec(x="", y="", value="x", dtype="float32", more=""):
    return (
        f"op: Demo\ninputs:\n  x: {{dtype: {dtype}, {x}}}\n"
        f"outputs:\n  y: {{dtype: x, shape: x.shape, value: '{value}', {y}}}\nsocs: [ascend910b]\n{more}"
    )


def drawn(load, sample, dtype, shape):
    op = load(spec(f"sample: {sample}", dtype=dtype))
    return random_inputs(op, Call({"x": TensorDesc(shape, dtype)}))["x"]


def csv_lines(files):
    (text,) = (text for path, text in files.items() if path.endswith(".csv"))
    return list(csv.DictReader(io.StringIO(text)))


@pytest.mark.parametrize(
    ("dtype", "low", "high"),
    [
        ("float16", 1e-8, 1e-6),
        ("bfloat16", 0.3, 0.31),
        ("double", -5, 2),
        ("int8", 3, 9),
        ("uint64", 2**63, 2**64 - 2048),
    ],
)
def test_elements_stay_in_the_range_after_rounding_and_spread_over_it(load, dtype, low, high):
    bounds = [float(each) if each >= 2**63 else each for each in (low, high)]
    numbers = drawn(load, f"{{range: {bounds}}}", dtype, (2000,)).astype(np.float64)
    assert low <= numbers.min() < low + (high - low) / 4
    assert high - (high - low) / 4 < numbers.max() <= high


@pytest.mark.parametrize(
    ("sample", "dtype", "shape"),
    [
        ("{distinct: true}", "bfloat16", (40, 100)),
        ("{distinct: true}", "int32", (1000,)),
        ("{distinct: true}", "int8", (256,)),
        ("{distinct: true}", "int64", ()),
        ("{distinct: true}", "complex64", (9,)),
        ("{distinct: true, range: [1, 2]}", "float16", (1025,)),
        ("{distinct: true, range: [0, x.size - 1]}", "int64", (6, 7)),
    ],
)
def test_distinct_elements_differ_in_their_own_dtype(load, sample, dtype, shape):
    array = drawn(load, sample, dtype, shape)
    assert (array.shape, array.dtype) == (shape, numpy_dtype(dtype))
    assert len(set(array.ravel().tolist())) == array.size


@pytest.mark.parametrize(
    ("sample", "dtype", "reason"),
    [
        ("{distinct: true, range: [1, 2]}", "float16", "too few values"),
        ("{distinct: true, range: [0, x.rank]}", "int32", "at most 2 can be distinct"),
        ("{range: [x.size, x.rank]}", "int32", "no int32 lies in the range 1026 to 1"),
        ("{range: [0, 1 // (x.rank - 1)]}", "int32", "zero"),
        ("{range: [0, 'x.value[0]']}", "int32", "its own data"),
    ],
)
def test_a_sample_that_a_call_cannot_meet_is_named(load, sample, dtype, reason):
    with pytest.raises(CannotDraw, match=reason):
        drawn(load, sample, dtype, (1026,))


def test_a_bound_reads_the_drawn_data_of_another_input_and_makes_it_no_constant(load, render):
    text = """
        op: Demo
        inputs:
          x: {dtype: int32, sample: {range: [0, 'n.value[0] - 1']}}
          n: {dtype: int32, sample: {range: [2, 9]}}
        outputs:
          y: {dtype: int32, shape: x.shape, value: x}
        socs: [ascend910b]
        """
    op = load(text)
    assert op.input("n").value_depend is None
    call = Call({"x": TensorDesc((500,), "int32"), "n": TensorDesc((1,), "int32")})
    for seed in range(4):
        arrays = random_inputs(op, call, seed)
        assert set(arrays["x"].tolist()) == set(range(arrays["n"][0]))
    assert csv_lines(render(text))[0]["input_data_ranges"] == "((0, 8), (9, 9))"


@pytest.mark.parametrize(
    ("table", "axis", "length"),
    [("x", 1, 50), ("x * 2", 1, 50), ("x.T", 0, 50), ("x.reshape((-1, 2))", 0, 75), ("sum(x, axis=0)", 0, 50)],
)
def test_indices_cover_the_axis_that_the_value_shows(load, table, axis, length):
    op = load(
        "op: Demo\ninputs:\n  x: {dtype: float32}\n  i: {dtype: int32}\n"
        f"outputs:\n  y: {{dtype: x, value: 'take({table}, i, {axis})'}}\n"
    )
    call = Call({"x": TensorDesc((3, 50), "float32"), "i": TensorDesc((2000,), "int32")})
    assert set(random_inputs(op, call)["i"].tolist()) == set(range(length))


@pytest.mark.parametrize(
    ("rule", "marked", "words"),
    [
        ("unmet-sample", spec("‸sample: {range: [2, 1]}"), "is empty"),
        ("unmet-sample", spec("‸sample: {range: [0, 1e5]}", dtype="[float32, float16]"), "what float16 holds"),
        ("unmet-sample", spec("‸sample: {range: [-1, 5]}", dtype="uint8"), "0 to 255"),
        ("unmet-sample", spec("‸sample: {range: [0.1, 0.9]}", dtype="int8"), "no value of int8"),
        ("unmet-sample", spec("‸sample: {range: [3, 3], distinct: true}"), "at most 1"),
        ("unmet-sample", spec("‸sample: {range: [0, 'x.value[0]']}", dtype="int32"), "its own data"),
        (
            "unmet-sample",
            spec("‸sample: {distinct: true}", dtype="int8", more="cases:\n  big: {inputs: {x: [300]}}"),
            "the case `big` needs 300",
        ),
        ("invalid-value", spec(y="tolerance: {rtol: ‸-0.1}"), "at least 0"),
        ("invalid-value", spec(y="tolerance: {atol: ‸.inf}"), "finite"),
        ("invalid-value", spec(y="tolerance: {atol: ‸.nan}"), "finite"),
        ("lax-tolerance", spec(y="tolerance: {rtol: ‸5}"), "zero matches"),
    ],
)
def test_misuse_gets_one_finding_at_its_place(lint, rule, marked, words):
    before = marked[: marked.index("‸")].split("\n")
    (finding,) = lint(marked.replace("‸", ""))
    assert (finding.rule, finding.line, finding.column) == (rule, len(before), len(before[-1]) + 1)
    assert words in finding.message + finding.hint


@pytest.mark.parametrize("dtype", [name for name, each in DTYPES.items() if each.family == "float" and each.numpy])
def test_the_largest_float_is_numpys(dtype):
    if not has_numpy_dtype(dtype):
        pytest.skip(f"{dtype} is not installed")
    if DTYPES[dtype].bits > 8:
        assert DTYPES[dtype].largest == float(ml_dtypes.finfo(numpy_dtype(dtype)).max)
    else:
        every = np.arange(1 << DTYPES[dtype].bits, dtype=np.uint8).view(numpy_dtype(dtype)).astype(np.float64)
        assert DTYPES[dtype].extremes == (every[np.isfinite(every)].min(), every[np.isfinite(every)].max())


def test_an_outputs_tolerance_judges_files_and_cases_and_reaches_ttk(tmp_path, render):
    case = "cases:\n  near: {inputs: {x: {data: [100]}}, expect: {y: {data: [100.5]}}}"
    loose = spec(y="tolerance: {rtol: 0.01}", more=case)
    (tmp_path / "loose.yaml").write_text(loose)
    (tmp_path / "tight.yaml").write_text(spec(more=case))
    np.save(tmp_path / "y.npy", np.float32([100.5]))
    judge = ("-d", "x=[100]", "--compare", "y.npy")
    assert "rtol 0.01, atol 1e-05" in opgen("run", "loose.yaml", *judge, cwd=tmp_path).out
    commands = [("run", "loose.yaml", *judge), ("test", "loose.yaml")]
    commands += [("run", "tight.yaml", *judge), ("test", "tight.yaml"), ("run", "loose.yaml", *judge, "--rtol", "0")]
    assert [opgen(*command, cwd=tmp_path).status for command in commands] == [0, 0, 1, 1, 1]
    line = csv_lines(render(loose))[0]
    assert ast.literal_eval(line["precision_tolerances"]) == ((0.01, 0),)
    assert ast.literal_eval(line["absolute_precision"]) == (1e-5,)


@pytest.mark.parametrize("command", ["run", "test"])
def test_many_nans_get_a_warning_even_in_one_element_until_a_sample_avoids_them(tmp_path, command):
    case = "cases:\n  one: {inputs: {x: {data: [4]}}, expect: {y: {data: [2]}}}"
    for sample, warns in (("", True), ("sample: {range: [0, 9]}", False)):
        (tmp_path / "demo.yaml").write_text(spec(sample, value="sqrt(x)", more=case))
        result = opgen(command, "demo.yaml", cwd=tmp_path)
        assert (result.status, "much of `y` NaN" in result.out + result.err) == (0, warns)


def test_a_guessed_index_gets_a_warning_until_a_sample_gives_its_range(tmp_path):
    (tmp_path / "pick.py").write_text("def pick(x, i):\n    return x.ravel()[i]\n")
    text = (
        "op: Pick\ninputs:\n  x: {dtype: float32}\n  i: {dtype: int32, SAMPLE}\n"
        "outputs:\n  y: {dtype: x, shape: i.shape}\nreference: pick.py:pick\n"
    )

    def warnings(sample, shape):
        (tmp_path / "pick.yaml").write_text(text.replace("SAMPLE", sample))
        return opgen("run", "pick.yaml", "-i", f"x={shape}", "-i", "i=20", cwd=tmp_path).err

    assert "only one value" in warnings("", "1x50")
    assert "from 0 to 7" in warnings("", "8x50")
    assert warnings("sample: {range: [0, x.size - 1]}", "1x50") == ""


@pytest.mark.parametrize(("bounds", "count"), [("[1]", 1), ("[1, 2, 3]", 3)])
def test_a_range_needs_two_bounds(lint, bounds, count):
    inputs = f"inputs: {{x: {{dtype: float32, sample: {{range: {bounds}}}}}}}"
    spec = f"op: Draw\n{inputs}\noutputs: {{y: {{dtype: x, shape: x.shape}}}}\n"
    assert f"`range` needs 2 items, not {count}" in [finding.message for finding in lint(spec)]
