import pytest

SPEC = """\
op: Demo
inputs:
  x: {dtype: [float16, float32]}
attrs:
  mode: {type: string, default: SAME, choices: [SAME, VALID]}
  axis: {type: int, default: -1}
  dtypes: {type: list_dtype, default: [float16]}
  codes: {type: list_int, default: [1]}
outputs:
  y:
    dtype: [float16, float32]
"""


def shape(rule):
    return f"{SPEC}    shape: {rule}\n"


def with_bias(text):
    return text.replace("attrs:", "  bias: {dtype: x, kind: optional}\nattrs:")


def check(rule):
    return f"{SPEC}checks:\n  - {rule}\n"


@pytest.mark.parametrize(
    ("rule", "marked", "hint"),
    [
        ("dead-comparison", check("x.shape[0] != ‸-1"), "spread"),
        ("dead-comparison", check("x.shape != (‸-2,)"), "spread"),
        ("dead-comparison", check("not ‸-1 in x.shape[1:]"), "spread"),
        ("dead-comparison", check('mode == ‸"same"'), "`SAME`"),
        ("dead-comparison", check('mode in ("SAME", ‸"VALD")'), "`VALID`"),
        ("dead-comparison", check("x.dtype != ‸bfloat16"), "add the dtype"),
        ("dead-comparison", check("same") + 'let:\n  same: mode == ‸"same"\n', "`SAME`"),
        ("negative-dim", shape("(‸-1, x.rank)"), "`unknown`"),
        ("negative-dim", shape("x.shape if axis > 0 else (‸-2,)"), "`unknown`"),
        ("negative-dim", shape("x.shape + (‸-1,) * axis"), "`unknown`"),
        ("negative-dim", shape("‸rest") + "let:\n  rest: tuple(-1 for d in x.shape)\n", "`unknown`"),
        ("unguarded-optional", with_bias(check("‸bias.rank == 1 or axis == 0")), "`bias is None`"),
        ("unguarded-optional", with_bias(shape("‸same") + "let:\n  same: bias.shape\n"), "`bias is None`"),
        ("unguarded-optional", with_bias(check("bias is None or axis == 0\n  - ‸bias.rank == 1")), "`bias is None`"),
        ("unguarded-optional", with_bias(SPEC + "    value: x + ‸bias\n"), "`bias is None`"),
        ("ambiguous-extreme", SPEC + "    value: x - ‸max(x, 0)\n", "`maximum(...)`"),
        ("ambiguous-extreme", SPEC + "    value: low\nlet:\n  low: ‸min(x * x, axis)\n", "`axis=`"),
        ("bits-of-float", SPEC + "    value: 1 + (‸x ^ 2)\n", "`**`"),
        ("bits-of-float", SPEC + "    value: ‸axis * relu(x)^2 + 1\n", "`**`"),
        ("bits-of-float", SPEC + "    value: sum(‸gap^2)\nlet:\n  gap: x[0] - mean(x)\n", "`**`"),
        ("bits-of-float", SPEC + "    value: ‸1 << x\n", "power of 2"),
        ("rule-type", SPEC + "    value: ‸max(x, 0.5)\n", "`maximum(a, b)`"),
        ("rule-type", SPEC + "    value: ‸min(x, x)\n", "`minimum(a, b)`"),
        ("dead-rule", SPEC + "  z: {dtype: int32, dtype_from: ‸axis}\n", "remove the rule"),
        ("dead-rule", SPEC + "  z: {dtype: x, dtype_from: ‸axis}\n", "remove the rule"),
        ("dead-rule", SPEC + "  x: {dtype_from: ‸axis}\n", "remove the rule"),
        ("dead-rule", SPEC + "    dtype_from: axis\n  z: {dtype: y, dtype_from: ‸float16}\n", "remove the rule"),
        ("unreadable-attr", check("‸dtypes[0] == float16"), "list_int"),
        ("unreadable-attr", SPEC.replace("dtypes: {", "‸dtypes: {choices: [float16], "), "list_int"),
    ],
)
def test_a_rule_that_cannot_mean_what_it_says_is_reported(lint, rule, marked, hint):
    before = marked[: marked.index("‸")].split("\n")
    findings = lint(marked.replace("‸", ""))
    assert [(f.rule, f.line, f.column) for f in findings] == [(rule, len(before), len(before[-1]) + 1)]
    assert hint in findings[0].hint


@pytest.mark.parametrize(
    "text",
    [
        check('axis == -1 and x.shape[-1] == 1 and mode != "VALID" and x.dtype in (float16, fp32)'),
        check("len(dtypes) == len(codes) and codes[0] == float16"),
        shape("reduce(x.shape[:-1], (-1,), False) + (x.shape[-1], x.rank - 1)"),
        SPEC + "    dtype_from: dtypes[0]\n",
        SPEC + "    value: (x > 0) ^ (astype(x, int32) & 1)\n",
        SPEC + "    value: ~isnan(x) & (argmax(x) + sum(x > 0) + where(x, 1, 2) + argsort(x))\n",
        SPEC.replace("float32]}", "int32]}") + "    value: x ^ 2\n",
        SPEC + "    value: max(x, axis=0) + x.max(0) + amax(x, 0) + min(x, (0,)) + max(x, 0, True) + max(axis, 0)\n",
        SPEC + "    value: max(x) + max(x, None) + max(x, 0, keepdims=True) + maximum(x, 0) + sum(x, 0)\n",
        SPEC + "  z: {dtype: y, dtype_from: axis}\n",
        SPEC.replace("float32]}", "float32], kind: optional}") + "  z: {dtype: x, dtype_from: axis}\n",
        with_bias(check("bias is None or bias.rank == 1")),
        with_bias(check("axis > 0 and bias is not None\n  - bias.rank == 1")),
        with_bias(shape("bias.shape if axis > 0 else x.shape")),
        with_bias(SPEC + "    value: x if bias is None else biased\nlet:\n  biased: x + bias\n"),
    ],
)
def test_rules_that_look_alike_pass(lint, text):
    assert not lint(text)


def test_unit_tests_leave_out_a_dtype_list_that_their_harness_would_garble(render):
    cases = "cases:\n  given: {inputs: {x: [2]}, attrs: {dtypes: [float32, float16]}}\n"
    rules = shape("x.shape") + "    dtype_from: dtypes[-1]\n"

    def is_tested(text):
        return any('"given"' in content for path, content in render(text).items() if path.startswith("tests/ut"))

    assert is_tested(shape("x.shape") + cases)
    assert not is_tested(rules + cases)
