"""What composed operators compute and infer, against NumPy."""

import ml_dtypes
import numpy as np
import pytest

import opgen
from opgen import CallError, TensorDesc
from opgen.cann.floats import to_narrow_float
from opgen.kernels.expr import walk
from opgen.kernels.plan import kernels_of
from opgen.runtime.api import Op
from opgen.spec.loader import load_spec
from opgen.spec.model.composition import FromCall, FromInput, FromNumbers
from tests.support.checkout import ROOT
from tests.support.composed import CALLEES, composed, loaded_in, operator_in, write_callees

NORM = ROOT / "examples/composed/specs/fused_rms_norm.yaml"

X = np.random.default_rng(0).uniform(-2, 2, (4, 6)).astype(np.float32)
W = np.linspace(-1, 1, 6, dtype=np.float32)

VALUES = {
    "Relu(Add(x, w))": lambda x, w: np.maximum(x + w, 0),
    "Mul(Div(x, Sqrt(Add(Mean(Pow(x, 2), [-1], keep=True), 1e-6))), w)": (
        lambda x, w: x / np.sqrt((x**2).mean(-1, keepdims=True) + 1e-6) * w
    ),
    "Add(Mean(x), w)": lambda x, w: x.mean() + w,
    "Add(Add(x, (0.5,)), w)": lambda x, w: x + 0.5 + w,
    "Mul(Add(x, ((1,), (2,), (3,), (4,))), w)": lambda x, w: (x + np.arange(1, 5)[:, None]) * w,
    "Affine(x, None, w)": lambda x, w: x + w,
    "Affine(x, w, gain=3, mode='squared')": lambda x, w: x * x * 3 * w,
    "Reshape(Add(x, w), (x.shape[1], 2, 2))": lambda x, w: (x + w).reshape(6, 2, 2),
    "Reshape(Mul(x, w).T, Shape(Relu(x)))": lambda x, w: (x * w).T.reshape(4, 6),
    "Concat([x, Relu(x), w[None]], axis=0)": lambda x, w: np.concatenate([x, np.maximum(x, 0), w[None]]),
    "Add(Split(x, count=2)[1], w)": lambda x, w: x[2:] + w,
    "Concat(Split(x * w, count=2), axis=1)": lambda x, w: np.concatenate(np.split(x * w, 2), 1),
    "Concat(Split(x * w, count=x.shape[0])[::-1], axis=-1)": lambda x, w: (x * w)[::-1].reshape(1, 24),
    "Mul(*Split(x * w, count=2))": lambda x, w: (x * w)[:2] * (x * w)[2:],
    "Concat(Split(x * w, count=1), axis=0)": lambda x, w: x * w,
    "Add(Split(x, count=x.rank)[-1], w)": lambda x, w: x[2:] + w,
    "Mean(reshape(pad(x * w, 1), (6, 8)), [0])": lambda x, w: np.pad(x * w, 1).mean(0),
    "Relu(Extremes(x * w)[0])": lambda x, w: np.maximum((x * w).max(-1), 0),
    "take(w, Extremes(x)[-1])": lambda x, w: w[x.argmax(-1)],
    "Sub(*(x, Relu(w)))": lambda x, w: x - np.maximum(w, 0),
    "2 * Relu(x - 1) + sum(Sigmoid(w))": lambda x, w: 2 * np.maximum(x - 1, 0) + (1 / (1 + np.exp(-w))).sum(),
    "Cast(Cast(x * w, to=int32), to=x.dtype)": lambda x, w: np.trunc(x * w),
    "Narrow(x * 9, output_dtypes=(int8,)) * w": lambda x, w: np.trunc(x * 9) * w,
    "Smooth(Relu(w), Mean(x), width=3) + 1": (
        lambda x, w: np.convolve(np.maximum(w, 0), np.ones(3), "valid") + x.mean() + 1
    ),
}


@pytest.mark.parametrize("value", VALUES)
def test_a_value_and_the_shape_that_is_left_to_it_are_those_of_numpy(compose, value):
    op, expected = compose(value, "x w", dtypes="float32"), VALUES[value](X, W)
    np.testing.assert_allclose(op.run({"x": X, "w": W})["y"], expected, rtol=1e-5, atol=1e-6)
    assert (
        op.infer({"x": TensorDesc(X.shape, "float32"), "w": TensorDesc(W.shape, "float32")})["y"].shape
        == expected.shape
    )


@pytest.mark.parametrize(
    "formula",
    [
        *("x[1:, ::2]", "x[..., -4:-1]", "x[None, 0, :9]", "x[:, None, ::-1]", "x[5:]", "x.T", "x @ w", "w @ x.T"),
        *("x[None] @ x.T", "sum(x, axis=0)", "max(x, axis=(0, 1), keepdims=True)", "mean(x)", "cumsum(x)", "sort(x)"),
        *(
            "reshape(x, (-1, 3))",
            "broadcast_to(w, (2, 6))",
            "expand_dims(x, -1)",
            "squeeze(x[:1])",
            "swapaxes(x, 0, -1)",
        ),
        *("transpose(x[None], (2, 0, 1))", "concatenate((x, x), 1)", "stack((x, x), -1)", "split(x, 2, 1)[0]"),
        *("take(x, argmax(x, 0), 0)", "where(x > 0, w, 1)", "take_along_axis(x, argsort(x), 1)"),
    ],
)
def test_a_formula_that_is_an_input_has_the_shape_that_numpy_gives_it(compose, formula):
    expected = eval(formula, {**vars(np), "x": X, "w": W})
    op = compose(f"Relu({formula})", "x w")
    assert (
        op.infer({"x": TensorDesc(X.shape, "float32"), "w": TensorDesc(W.shape, "float32")})["y"].shape
        == expected.shape
    )


def test_each_call_rounds_to_its_dtype_and_so_does_a_constant(compose):
    x = np.float16([2048, 1])
    assert compose("Sub(Add(x, 1), x)").run({"x": x})["y"].tolist() == [0, 1]
    assert compose("Relu(x) + 1 - x").run({"x": x})["y"].tolist() == [1, 1]
    assert compose("Mul(x, 1e-8)").run({"x": x})["y"].tolist() == [0, 0]


def test_checks_of_callees_refuse_calls_and_name_the_callee(compose):
    op = compose("Mean(Affine(x, None, b, mode=mode))", "x b", "attrs: {mode: {type: string, default: plain}}")
    with pytest.raises(CallError, match="Affine: bias must be as long as a row"):
        op.run({"x": X, "b": X})
    with pytest.raises(CallError, match="Affine: mode must be among: plain, squared"):
        op.run({"x": X, "b": W}, {"mode": "cubed"})


def test_an_inner_shape_rule_refuses_a_call_though_no_output_reads_it(compose):
    op = compose("x * sum(Add(x, w))", "x w", output="dtype: T\n    shape: x.shape")
    with pytest.raises(CallError, match=r"Add: .* cannot broadcast"):
        op.infer({"x": TensorDesc((4, 6), "float32"), "w": TensorDesc((5,), "float32")})


def test_a_call_in_one_branch_demands_nothing_of_the_other(compose):
    op = compose("x if b is None else shifted", "x b?", "let:\n  shifted: Affine(Relu(x), b)")
    np.testing.assert_array_equal(op.run({"x": X})["y"], X)
    np.testing.assert_allclose(op.run({"x": X, "b": W})["y"], np.maximum(X, 0) * W)
    with pytest.raises(CallError, match="Affine"):
        op.run({"x": X, "b": X})


def test_optional_and_dynamic_inputs_are_passed_on(compose):
    op = compose("Affine(Concat(xs, axis=0), None, b)", "xs* b?")
    np.testing.assert_array_equal(op.run({"xs": [X, X]})["y"], np.concatenate([X, X]))
    np.testing.assert_array_equal(op.run({"xs": [X], "b": W})["y"], X + W)


def test_an_optional_input_is_passed_on_to_a_python_reference(compose):
    op = compose("Smooth(x, b, width=1)", "x b?")
    np.testing.assert_array_equal(op.run({"x": W})["y"], W)
    np.testing.assert_array_equal(op.run({"x": W, "b": np.float32(2)})["y"], W + 2)


@pytest.mark.parametrize("count", ["2", "x.rank"])
def test_a_dynamic_output_takes_the_tensors_of_a_callee(compose, count):
    op = compose(f"Split(Relu(x), count={count})", output="dtype: T\n    kind: dynamic")
    np.testing.assert_array_equal(op.run({"x": X})["y"], np.split(np.maximum(X, 0), 2))


def test_an_empty_list_is_refused_by_the_rules_that_index_it(compose):
    with pytest.raises(CallError, match="index -1 is out of range"):
        compose("x + Concat([], axis=0)").infer({"x": TensorDesc((2,), "float32")})


def test_an_input_whose_integers_a_callee_reads_is_value_dependent(callees):
    text = composed("Mean(x, axes)").replace("inputs: {", "inputs: {axes: {dtype: int64}, ")
    assert operator_in(callees, text).input("axes").value_depend == "optional"


def test_an_output_takes_the_dtype_rule_and_the_bound_of_its_callee(compose):
    cast = compose("Cast(x, to=to)", more="attrs: {to: {type: dtype}}", output="dtype: [float16, int32]")
    assert cast.run({"x": X}, {"to": "int32"})["y"].dtype == np.int32
    found = compose("NonZero(Relu(x))", output="dtype: int64")
    assert found.infer({"x": TensorDesc((2, 3), "float32", ranges=((2, 2), (3, 3)))})["y"].ranges == ((0, 6), (2, 2))


def test_a_dtype_that_an_attr_chooses_is_checked_in_each_call(compose):
    op = compose("Add(Cast(x, to=to), x)", more="attrs: {to: {type: dtype}}")
    np.testing.assert_array_equal(op.run({"x": X}, {"to": "float32"})["y"], X + X)
    with pytest.raises(CallError, match="Add: b must have the dtype of a"):
        op.run({"x": X}, {"to": "float16"})


def test_a_callee_that_leaves_its_dtype_open_takes_that_of_its_first_row(compose):
    op = compose("Narrow(x)")
    assert op.run({"x": np.float32([1.5])})["y"].tolist() == [1.5]
    assert op.run({"x": np.float16([1.5])})["y"].tolist() == [1]


def test_unknown_and_named_dims_pass_through(compose):
    op = compose("Sub(x, Mean(Mul(x, x), (-1,), keep=True))")
    assert op.infer({"x": TensorDesc((-1, 6), "float32")})["y"].shape == (-1, 6)
    assert op.infer({"x": TensorDesc((-2,), "float32")})["y"].shape == (-2,)


def test_a_callee_without_a_value_still_gives_inference(compose):
    op = compose("Relu(Opaque(x))")
    assert op.infer({"x": TensorDesc((4, 6), "float32")})["y"].shape == (6,)
    with pytest.raises(CallError, match="has no `value`"):
        op.run({"x": X})


def test_callees_may_be_composed_and_lie_in_other_folders(tmp_path, monkeypatch):
    write_callees(tmp_path / "plain")
    inner = composed("Relu(Smooth(x, width=n))", more="attrs: {n: {type: int}}", op="Inner", callees="../plain")
    (tmp_path / "inner").mkdir()
    (tmp_path / "inner/inner.yaml").write_bytes(inner.replace("\n", "\r\n").encode("utf-8-sig"))
    outer = composed("Inner(Add(Inner(x, n=2), -1), n=3)", callees="plain").replace(
        "uses: [", "Uses: [inner\\inner.yaml, "
    )
    (tmp_path / "outer.yaml").write_text(outer, "utf-8")
    monkeypatch.chdir(tmp_path)
    op = opgen.load("outer.yaml")
    monkeypatch.chdir(tmp_path / "inner")
    first = np.maximum(np.convolve(W, np.ones(2), "valid"), 0) - 1
    np.testing.assert_allclose(op.run({"x": W})["y"], np.maximum(np.convolve(first, np.ones(3), "valid"), 0), atol=1e-6)


def test_names_of_the_caller_do_not_clash_with_those_of_a_callee(compose):
    op = compose("Concat([t, add1, Add(t, a)], axis=0)", "t a", "let: {add1: t * 2}")
    np.testing.assert_array_equal(op.run({"t": X, "a": W})["y"], np.concatenate([X, X * 2, X + W]))


def test_a_let_is_rewritten_inside_a_generator_whose_variable_it_also_has(tmp_path):
    lets = "let: {more: 'tuple(i + k for i in x.shape)'}\nattrs: {k: {type: int, default: 2}}"
    output = "{dtype: float32, shape: 'tuple(more[i] for i in range(x.rank))'}"
    (tmp_path / "grow.yaml").write_text(
        f"op: Grow\ninputs: {{x: {{dtype: float32}}}}\noutputs: {{y: {output}}}\n{lets}"
    )
    text = composed("Grow(a)", "a", dtypes="float32").replace("uses: []", "uses: grow.yaml")
    assert Op(operator_in(tmp_path, text), tmp_path).infer({"a": TensorDesc((1, 5), "float32")})["y"].shape == (3, 7)


def test_what_a_callee_tests_in_vain_is_no_finding_of_the_caller(callees):
    (callees / "half.yaml").write_text(CALLEES["Relu"].replace("relu(x)", "x // 2 if x.dtype == int32 else x / 2"))
    text = composed("r", more="let: {r: Relu(x)}").replace("relu.yaml", "half.yaml")
    assert not loaded_in(callees, text).findings
    assert [each.rule for each in loaded_in(callees, text.replace("(x)", "(x * (x.dtype == int32))")).findings] == [
        "dead-comparison"
    ]


def test_a_result_that_is_used_twice_is_computed_once(callees):
    lets = "".join(f"  v{n + 1}: Add(v{n}, Mul(v{n}, 0.5))\n" for n in range(12))
    op = operator_in(callees, composed("v12", more=f"let:\n  v0: Relu(x)\n{lets}socs: [ascend910b]"))
    assert len(op.composition.calls) == 25
    assert "ascend910b" in kernels_of(op).plans


def test_the_shipped_norm_is_one_loop_that_squares_by_a_product():
    op = load_spec(NORM.read_bytes(), str(NORM)).op
    loops = kernels_of(op).by_loops
    assert "ascend910b" in kernels_of(op).plans
    assert len(loops.loops) == 1
    assert not any(expr.op == "power" for row in op.rows for expr in walk(loops.results(row)))


def test_the_model_keeps_the_graph_of_calls(callees):
    op = operator_in(callees, composed("Affine(Mul(Relu(x), Relu(x)), None, (2.0,), gain=0.5)"))
    sources = [[[each.source for each in port] for port in call.inputs] for call in op.composition.calls]
    assert [call.callee.op for call in op.composition.calls] == ["Relu", "Mul", "Affine"]
    assert sources[:2] == [[[FromInput("x")]], [[FromCall(0, 0)], [FromCall(0, 0)]]]
    assert sources[2][:2] == [[FromCall(1, 0)], []]
    assert isinstance(sources[2][2][0], FromNumbers)
    assert {name: rule.value for name, rule in op.composition.calls[2].attrs.items()} == {"gain": 0.5, "mode": "plain"}
    assert op.composition.outputs == (FromCall(2, 0),)


@pytest.mark.parametrize("dtype", [np.float16, ml_dtypes.bfloat16])
def test_a_kernel_rounds_constants_as_numpy_does(dtype):
    numbers = np.random.default_rng(0).integers(0, 2**32, 5000, dtype=np.uint32).view(np.float32)
    numbers = np.concatenate(
        [numbers[~np.isnan(numbers)], np.float32([2049, 2051, 65519, 65520, 2**-25, -0.0, 3.4e38])]
    )
    with np.errstate(over="ignore"):
        expected = numbers.astype(dtype).astype(np.float32)
    found = np.float32([to_narrow_float(float(each), np.dtype(dtype).name) for each in numbers])
    assert found.tobytes() == expected.tobytes()
