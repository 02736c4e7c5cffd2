import pytest

from tests.support.tiling_specs import KEYED, STARTED, WHOLE

HEAD = """\
op: Tiled
inputs:
  x: {dtype: [float16, float32]}
outputs:
  y: {dtype: x, shape: x.shape}
socs: [ascend950]
tiling:
"""


@pytest.mark.parametrize("text", [KEYED, WHOLE, STARTED], ids=["keyed", "whole", "started"])
def test_whole_sections_lint_clean(lint, text):
    assert lint(text) == []


@pytest.mark.parametrize(
    ("section", "rule", "message"),
    [
        ("data: {totalNum: x.size}", "duplicate-name", "`totalNum` is a field of opgen's own split"),
        ("data: {a: {type: float16}}", "invalid-value", "tiling data cannot hold float16"),
        ("data: {a: {type: float32, length: 2, value: x.shape}}", "conflicting-settings", "an array of floats"),
        ("data: {a: {type: TCubeTiling, value: 0}}", "conflicting-settings", "cannot fill a TCubeTiling"),
        ("data: {a: {type: Mc2InitTiling}}", "invalid-value", "must open the tiling data"),
        ("data: {a: {type: CubeTiling}}", "unknown-dtype", "`CubeTiling` is not a dtype"),
        ("data: {a: x.shape}", "rule-type", "an int is needed"),
        ("key: {T: {type: dtype, values: [fp16, fp8_e8m0]}}", "key-dtype", "`T` takes float8_e8m0, which"),
        ("key: {mode: {}}", "missing-key", "`mode` needs `values`"),
        ("key: {mode: {values: [1, 0x1]}}", "invalid-value", "`0x1` is listed twice"),
        ("key: {mode: {values: [-1]}}", "wrong-type", "`-1` is not a uint"),
        ("key: {mode: {type: bool, values: [2]}}", "wrong-type", "`2` is not a bool"),
        ("key: {mode: {type: bool, bits: 2}}", "conflicting-settings", "always takes 1"),
        ("key: {mode: {bits: 1, values: [1, 2, 3]}}", "conflicting-settings", "1 bits cannot tell 3 values apart"),
        ("key: {a: {bits: 64, values: [1]}, b: {type: bool}}", "conflicting-settings", "the key needs 65 bits"),
        ("key: {mode: {values: [1, 2], value: 1 if x.rank > 1 else 3}}", "invalid-value", "no kernel for 3"),
        ("key: {tiling: {values: [1]}}", "reserved-name", "a parameter of the kernel's entry"),
        ("key: {x: {values: [1]}}", "reserved-name", "`x` is also a parameter"),
        ("{key: {mode: {values: [1]}}, select: [{mood: 1}]}", "unknown-name", "`mood` is not an argument"),
        ("{key: {mode: {values: [1]}}, select: [{mode: 2}]}", "invalid-value", "2 is not among the `values`"),
        ("{split: custom, ub_scratch: 4}", "conflicting-settings", "the split is custom"),
    ],
)
def test_a_mistake_is_reported_where_it_stands(lint, section, rule, message):
    [finding] = lint(f"{HEAD}  {section}\n")
    assert (finding.rule, finding.line) == (rule, 8)
    assert message in finding.message
    assert finding.hint


def test_key_values_take_any_spelling(load):
    op = load(HEAD + "  key: {a: {type: dtype, values: [fp16, DT_FLOAT]}, b: {type: bool, values: [True]}}\n")
    assert [argument.values for argument in op.tiling.key] == [("float16", "float32"), (1,)]


def test_a_key_takes_its_dtypes_from_the_rows_and_not_the_prototype(lint):
    text = HEAD.replace("float32", "complex128") + "  key: {T: {type: dtype, value: y.dtype}}\n"
    assert [finding.rule for finding in lint(text)] == ["key-dtype"]
    assert lint(text + "rows: [{x: float16}]") == []


def test_a_struct_takes_any_spelling(load):
    op = load(HEAD + "  data: {a: {type: 'AscendC::tiling::TCubeTiling'}, b: {type: TopKTiling, length: 2}}\n")
    assert [(field.dtype, field.is_struct) for field in op.tiling.data] == [("TCubeTiling", True), ("TopkTiling", True)]


def test_a_bare_field_with_a_float_is_told_to_name_its_type(lint):
    [finding] = lint(f"{HEAD}  data: {{share: 1 / x.size}}\n")
    assert "`{type: float32, value: ...}`" in finding.hint
