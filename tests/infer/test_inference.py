import pytest

from opgen.infer.calls import Call, CallError, TensorDesc
from opgen.infer.inference import infer

SPEC = """
    op: Pool
    types: {T: [float16, float32]}
    inputs:
      x: {dtype: T}
      bias: {dtype: T, kind: optional}
    attrs:
      axis: {type: int}
      mode: {type: string, default: max, choices: [max, mean]}
      steps: {type: list_int, default: [1], choices: [1, 2]}
      rate: {type: float, default: 0.1}
    checks:
      - {rule: x.rank >= 2, message: x needs two axes}
      - rate <= 0.1
    outputs:
      y: {dtype: T, shape: "reduce(x.shape, axis, False)"}
"""
X = TensorDesc((2, 3), "float16")


@pytest.mark.parametrize(
    ("inputs", "attrs", "message"),
    [
        ({}, {"axis": 0}, "input `x` is required"),
        ({"x": X, "bais": X}, {"axis": 0}, "no input `bais`; did you mean `bias`"),
        ({"x": (X,)}, {"axis": 0}, "`x` takes one tensor"),
        ({"x": TensorDesc((2, 3), "int8")}, {"axis": 0}, "`x` has dtype int8, but allows only float16, float32"),
        ({"x": TensorDesc((2, 3), "float16", "NZ")}, {"axis": 0}, "`x` has format FRACTAL_NZ, but allows only ND"),
        ({"x": X, "bias": TensorDesc((1,), "float32")}, {"axis": 0}, "`bias` has dtype float32, .* of `x`, float16"),
        ({"x": TensorDesc((2, 3), "float16", value=(1,))}, {"axis": 0}, r"1 integers as its value, but shape \[2, 3\]"),
        ({"x": X}, {}, r"attr `axis` \(int\) is required"),
        ({"x": X}, {"axis": 0, "mod": "max"}, "no attr `mod`; did you mean `mode`"),
        ({"x": X}, {"axis": 1.0}, "`axis` is 1.0, but must be a 64-bit int"),
        ({"x": X}, {"axis": True}, "`axis` is True"),
        ({"x": X}, {"axis": 2**63}, "must be a 64-bit int"),
        ({"x": X}, {"axis": 0, "mode": "min"}, "`mode` is 'min', but allows only 'max', 'mean'"),
        ({"x": X}, {"axis": 0, "steps": [1, 3]}, r"`steps` is \[1, 3\], but allows only 1, 2"),
        ({"x": X}, {"axis": 0, "steps": 1}, "must be a list_int"),
        ({"x": TensorDesc((2,), "float16")}, {"axis": 0}, r"x needs two axes \(x is float16\[2\]\)"),
        ({"x": X}, {"axis": 0, "rate": 0.5}, r"the check `rate <= 0.1` fails \(rate is 0.5\)"),
        ({"x": X}, {"axis": 2}, "the shape of `y`: axis 2 is out of range for rank 2"),
    ],
)
def test_a_refusal_says_what_it_got_and_what_is_allowed(load, inputs, attrs, message):
    with pytest.raises(CallError, match=message) as raised:
        infer(load(SPEC), Call(inputs, attrs))
    assert raised.value.position.path == "spec.yaml"


def test_nd_accepts_plain_formats_and_an_undecided_check_passes(load):
    inputs = {"x": TensorDesc((-2,), "float16", "NCHW"), "bias": TensorDesc((1,), "float16", "NHWC")}
    assert infer(load(SPEC), Call(inputs, {"axis": 0})) == {"y": TensorDesc((-2,), "float16", "ND")}


OUTPUT_DTYPES = """
    op: Convert
    types: {T: [float16, float32, int8], U: [int32, int64], V: [float16, float32]}
    formats: {F: [NCHW, NHWC]}
    inputs:
      x: {dtype: T, format: F}
      like: {dtype: V, kind: optional}
    attrs:
      to: {type: int, default: 0}
    outputs:
      fixed: {dtype: bool, shape: x.shape}
      shared: {dtype: T, format: F, shape: x.shape}
      ruled: {dtype: V, dtype_from: to, shape: x.shape}
      open: {dtype: U, shape: x.shape}
    rows:
      - {T: float16, U: int32}
      - {T: float32, U: [int64, int32]}
"""


def _dtypes(op, dtype, like=None, attrs=None, given=None):
    inputs = {"x": TensorDesc((2,), dtype, "NHWC")} | ({"like": TensorDesc((), like)} if like else {})
    outputs = infer(op, Call(inputs, attrs or {}, given or {}))
    assert outputs["shared"].format == "NHWC"
    return [desc.dtype for desc in outputs.values()]


def test_an_output_dtype_comes_from_an_input_a_rule_the_caller_or_a_row(load):
    op = load(OUTPUT_DTYPES)
    assert _dtypes(op, "float16") == ["bool", "float16", "float32", "int32"]
    assert _dtypes(op, "float32", attrs={"to": 1}) == ["bool", "float32", "float16", "int64"]
    assert _dtypes(op, "float32", like="float16")[2] == "float16"
    assert _dtypes(op, "float32", given={"open": "DT_INT32"})[3] == "int32"
    assert _dtypes(op, "int8", given={"open": "int64"})[3] == "int64"


@pytest.mark.parametrize(
    ("dtype", "options", "message"),
    [
        ("int8", {}, "no row gives output `open` a dtype where x is int8"),
        ("float16", {"attrs": {"to": 3}}, r"`ruled` has dtype int32, but allows only float16, float32 \(to is 3\)"),
        ("float16", {"attrs": {"to": 99}}, "99 is not the value of a dtype"),
        ("float16", {"given": {"open": "int8"}}, "`open` has dtype int8, but allows only int32, int64"),
        ("float16", {"given": {"shared": "int8"}}, "`shared` was given dtype int8, but this call makes it float16"),
    ],
)
def test_an_output_dtype_that_cannot_be_is_refused(load, dtype, options, message):
    with pytest.raises(CallError, match=message):
        _dtypes(load(OUTPUT_DTYPES), dtype, **options)


def test_outputs_without_a_shape_rule(load):
    op = load("""
        op: Update
        inputs:
          var: {dtype: float32}
        outputs:
          var: {}
          other: {dtype: int32}
          many: {dtype: int32, kind: dynamic}
    """)
    var = TensorDesc((2, -1), "float32")
    assert infer(op, Call({"var": var})) == {"var": var, "other": TensorDesc((-2,), "int32"), "many": ()}
