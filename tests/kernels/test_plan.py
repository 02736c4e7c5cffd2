import pytest

from opgen.kernels.plan import device_plan, is_elementwise, kernels_of
from tests.support.kernels import SWISH, spec_of

BOTH = "ascend910b, ascend950"
BY_SIZE = "binary: {dtype_match: bytes}"


def reasons(op):
    return "".join(obstacle.reason for obstacle in kernels_of(op).obstacles.values())


def styles(op):
    return [plan and plan.style for plan in (device_plan(op, soc.name) for soc in op.socs)]


@pytest.mark.parametrize(
    ("spec", "expected"),
    [
        (spec_of("a + b", socs=BOTH), ["vector", "vector"]),
        (spec_of("a + b", socs=BOTH, extra="kernel: simt"), ["vector", "simt"]),
        (spec_of("a + b", socs=BOTH, same_shape=False), ["vector", "vector"]),
        (spec_of("a + b", "int64", socs=BOTH), ["vector", "vector"]),
        (spec_of("a * b", "int8", socs=BOTH), ["vector", "simt"]),
        (spec_of("a * b", "int8", socs=BOTH, extra="kernel: vector"), ["vector", "vector"]),
        (spec_of("a - sum(b)", socs=BOTH, extra="kernel: simt"), ["vector", "vector"]),
        (spec_of("take(a, b)", "int32", socs=BOTH).replace("'a.shape'", "b.shape"), ["vector", "simt"]),
        (spec_of("tan(a)", socs=BOTH), [None, "simt"]),
        (spec_of("a + b", "double", socs=BOTH), [None, None]),
        (spec_of("a", "double", socs=BOTH), ["vector", "vector"]),
        (spec_of("a + b", socs=BOTH, extra="tiling: {split: custom}"), [None, None]),
        (spec_of("a", "float16, bfloat16, int16, float32", socs=BOTH, extra=BY_SIZE), ["vector", "vector"]),
        (spec_of("a + b", "float16, float32", socs=BOTH, extra=BY_SIZE), ["vector", "vector"]),
        (spec_of("a + b", socs="ascend910b, ascend310p, ascend950"), ["vector", None, "vector"]),
    ],
)
def test_each_soc_gets_the_kernel_that_it_can_run(load, spec, expected):
    assert styles(load(spec)) == expected


@pytest.mark.parametrize(
    ("spec", "reason"),
    [
        (spec_of("a - cumsum(b, 0) * 2"), "in `cumsum(b, 0)`, opgen has no loop for `cumsum`"),
        (spec_of("a[::-1]"), "in `a[::-1]`, the step of a slice is no positive literal"),
        (spec_of("1 + tan(a * 2)", socs="ascend910b"), "in `tan(a * 2)`, opgen has no vector call for `tan`"),
        (spec_of("take_along_axis(a, b, 0)", "int32"), "a row may have several indices"),
        (spec_of(["a"] * 50, "int64", socs="ascend910b"), "its smallest tile, of 256 elements, does not fit UB"),
        (spec_of([f"a - sum(b, {axis})" for axis in range(9)]), "the limit of 32 views"),
        (spec_of("a + b", socs="ascend310p"), "but not those of ascend310p"),
        (spec_of("a + b", "float8_e5m2"), "float8_e5m2 can be copied, but not computed"),
        (spec_of("a", "int4"), "cannot address single elements of int4"),
        (spec_of("a + b", "double"), "SIMT cannot compute in double"),
        (spec_of("a / b", "int32"), "in `a / b`, NumPy would compute it in double"),
        (spec_of("a - mean(b) + 1", "int32"), "in `mean(b)`, NumPy would compute it in double"),
        (spec_of("a - max(b)", "complex64"), "in `max(b)`, `max` is not compiled for complex64"),
        (spec_of("a - sum(b)", "complex64"), "in `sum(b)`, opgen has no reduction of complex64"),
        (spec_of("a * [1.0, 2.0]"), "`(1.0, 2.0)` is a list, which a kernel cannot read as a tensor"),
        (spec_of("[a, b][1]"), "`(a, b)[1]` takes an input out of a list"),
        (spec_of("a + b", "float16, bfloat16", extra=BY_SIZE), "gives one binary to dtypes"),
        (spec_of("take(a, b)", "int32, uint32", extra=BY_SIZE), "gives one binary to dtypes"),
        (spec_of("a * 2**-3"), "2 ** -3 is no 64-bit integer"),
        (spec_of("a * 10**400"), "10 ** 400 is no 64-bit integer"),
        (spec_of([("(a if a.rank > 1 else 0.5) * 2", "float32")], "int8"), "the branches of a conditional are int8"),
        (spec_of("a - b", "bool"), "`subtract` is not compiled for bool"),
        (spec_of("take(a, b)"), "the indices of `take` are float32"),
        (spec_of("a").replace("a: {dtype: T", "a: {format: FRACTAL_NZ, dtype: T"), "`a` is stored as FRACTAL_NZ"),
    ],
)
def test_a_starter_has_its_reason(load, spec, reason):
    op = load(spec)
    assert styles(op) == [None]
    assert reason in reasons(op)


@pytest.mark.parametrize(("value", "expected"), [("a", "vector"), ("a + a", None)])
def test_a_row_that_is_sent_to_another_rows_binary_must_compute_alike(load, value, expected):
    op = load(f"""
    op: Sample
    types: {{T: [float32, int32]}}
    inputs: {{a: {{dtype: T, bin_query_dtype: float32}}}}
    outputs: {{y: {{dtype: T, bin_query_dtype: float32, shape: a.shape, value: {value}}}}}
    socs: [ascend910b]
    """)
    assert styles(op) == [expected]
    assert ("`bin_query_dtype` gives one binary" in reasons(op)) == (expected is None)


def test_ub_counts_both_buffers_of_each_queue_and_the_temporaries(load):
    op = load(SWISH)
    plan = device_plan(op, "ascend910b")
    # Two ports with two buffers each. The sigmoid needs one float32 tile, and narrow floats one more for x.
    assert {row["T"]: plan.ub_bytes(row) for row in op.rows} == {
        "float32": 16 + 4,
        "float16": 8 + 8,
        "bfloat16": 8 + 8,
    }
    assert [field.name for field in plan.fields] == ["alpha"]


@pytest.mark.parametrize(("value", "expected"), [("a + b", [0, 0]), ("where(a > b, a, 0)", [8192, 0])])
def test_select_reserves_ub_on_ascend910b_only(load, value, expected):
    op = load(spec_of(value, socs=BOTH))
    assert [device_plan(op, soc.name).ub_reserved(soc) for soc in op.socs] == expected


def test_a_shape_that_the_spec_does_not_prove_is_checked(load):
    proved = load(spec_of("a + b"))
    unproved = load(spec_of("a + b").replace("checks: [a.shape == b.shape]\n", ""))
    assert device_plan(proved, "ascend950").checks == ()
    [check] = device_plan(unproved, "ascend950").checks
    assert (check.message, check.rule.input_shapes) == ("the value of y0 must have its shape", {"a", "b"})
    assert (is_elementwise(proved), is_elementwise(unproved)) == (True, False)


def test_lets_that_double_at_each_level_are_lowered_once_or_refused(load):
    def chain(step):
        lets = [f"  v{level + 1}: {step.replace('V', f'v{level}')}" for level in range(24)]
        extra = "\n".join(["attrs: {flag: {type: bool, default: true}}", "let:", "  v0: a * 2", *lets])
        return load(spec_of("v24", extra=extra))

    assert styles(chain("V * V")) == ["vector"]
    assert styles(chain("V + 1 if flag else V * 2")) == ["vector"]
    assert styles(chain("V + b[:1] if flag else V * 2")) == ["vector"]
    assert "limit of 500 operations" in reasons(chain("V if flag else V"))
    assert "limit of 32 views" in reasons(chain("V - max(V, 0) if flag else V"))


def test_a_shape_that_doubles_at_each_level_is_refused(load):
    lets = [f"  v{level + 1}: take(v{level}, b, axis=1)" for level in range(24)]
    op = load(spec_of("v24", "int32", extra="\n".join(["let:", "  v0: a * 2", *lets])))
    assert "limit of 32 views" in reasons(op)
