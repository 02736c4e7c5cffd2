from xml.etree import ElementTree

import pytest

from tests.support.arrays import write_spec
from tests.support.cli import opgen

SPEC = """
op: Pick
types: {T: [float32, int32]}
inputs: {x: {dtype: T}, indices: {dtype: int32}}
outputs:
  y:
    dtype: T
    shape: indices.shape + x.shape[1:]
    value: take(x, indices, 0)
socs: [ascend950]
"""


def _test(tmp_path, text, *options):
    return opgen("test", write_spec(tmp_path, text).name, *options, cwd=tmp_path)


def test_a_spec_without_cases_is_tested(tmp_path):
    result = _test(tmp_path, SPEC, "-v")
    assert result.status == 0
    for name in ("ascend950_row_1", "ascend950_row_2", "ascend950_outside_rows", "empty", "unknown_rank", "overflow"):
        assert f"passed {name}\n" in result.out
    assert "skipped scalar\n    the rules accept this call, but it has no result" in result.out


@pytest.mark.parametrize(
    ("case", "message"),
    [
        ("{inputs: {x: [5, 2], indices: [3]}, expect: {y: [3, 5]}}", "is float32[3, 2], but float32[3, 5] is expected"),
        ("{inputs: {x: [5], indices: [3]}, expect: error}", "must be refused, but gives y float32[3]"),
        ("{inputs: {x: [5], indices: {data: [4]}}, expect: error}", "must be refused"),
        ("{inputs: {x: [5], indices: {data: [5]}}, expect: {y: [1]}}", "index 5 is out of range"),
        ("{inputs: {x: {data: [7, 8]}, indices: {data: [1]}}, expect: {y: {data: [7]}}}", "got 8, expected 7"),
    ],
)
def test_a_wrong_expectation_fails_at_its_line(tmp_path, case, message):
    result = _test(tmp_path, f"{SPEC}cases:\n  mine: {case}\n")
    assert result.status == 1
    assert "FAILED mine (spec.yaml:11)" in result.out and message in result.out


def test_a_call_that_is_refused_only_for_its_data(tmp_path):
    assert _test(tmp_path, SPEC + "cases: {far: {inputs: {x: [5], indices: {data: [5]}}, expect: error}}").status == 0


def test_a_broken_reference_is_not_taken_for_a_refusal(tmp_path):
    case = "cases: {far: {inputs: {x: [5], indices: {data: [5]}}, expect: error}}"
    assert "FAILED far" in _test(tmp_path, f"{SPEC}reference: missing.py:f\n{case}").out


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (SPEC.replace("x.shape[1:]", "x.shape"), "the value gives `y` as float32[4, 4, 4], but the rules infer"),
        (SPEC + "checks: [x.dtype != int32]", "no call that the rules accept for the row {T: int32}"),
        (SPEC + "tiling: {workspace: 1 - x.size}", "tiling on ascend950 refuses a valid call"),
    ],
)
def test_derived_cases_find_faults(tmp_path, text, message):
    result = _test(tmp_path, text)
    assert result.status == 1
    assert message in result.out


def test_junit_holds_every_outcome_and_a_spec_that_does_not_load(tmp_path):
    write_spec(tmp_path, SPEC + "cases: {wrong: {inputs: {x: [5], indices: [3]}, expect: {y: [4]}}}")
    (tmp_path / "bad <&>.yaml").write_text('{op: Bad, inputs: {x: {dtype: "a\\x01"}}}')
    result = opgen("test", ".", "--junit", "reports/junit.xml", cwd=tmp_path)
    assert result.status == 1 and "unknown-dtype" in result.out
    root = ElementTree.parse(tmp_path / "reports/junit.xml").getroot()
    failed = [(case.get("classname"), case.get("name")) for case in root.iter("testcase") if case.findall("failure")]
    assert failed == [("bad <&>.yaml", "load"), ("spec.yaml", "wrong")]
    assert (root.get("tests"), root.get("failures"), root.get("skipped")) == ("12", "2", "1")


@pytest.mark.parametrize("rule", [', shape: "(unknown,)"', ""])
@pytest.mark.parametrize(("expected", "status"), [("{data: [3, 1]}", 0), ("[2]", 0), ("[3]", 1), ("{data: [3]}", 1)])
def test_a_shape_that_only_running_tells(tmp_path, rule, expected, status):
    spec = f"""
        op: Positive
        inputs: {{x: {{dtype: int32}}}}
        outputs: {{y: {{dtype: int32{rule}}}}}
        reference: ref.py:positive
        socs: [ascend950]
        cases: {{some: {{inputs: {{x: {{data: [3, -2, 1]}}}}, expect: {{y: {expected}}}}}}}
    """
    write_spec(tmp_path, spec, "def positive(x): return x[x > 0]")
    assert opgen("test", "spec.yaml", cwd=tmp_path).status == status


def test_a_shape_that_nothing_can_tell_is_skipped(tmp_path):
    ports = "inputs: {x: {dtype: int32}}, outputs: {y: {dtype: int32}}"
    result = _test(tmp_path, f"{{op: A, {ports}, cases: {{mine: {{inputs: {{x: [2]}}, expect: {{y: [2]}}}}}}}}")
    assert result.status == 0 and "skipped mine\n    `y` has no `shape` rule" in result.out


@pytest.mark.parametrize(
    ("checks", "body", "outcome"),
    [
        ("[]", "x + bias", "FAILED without_optional"),
        ("[]", "x if bias is None else x + bias", "passed without_optional"),
        ("[bias is not None]", "x + bias", "passed without_optional"),
    ],
)
def test_a_call_without_the_optional_inputs_must_run_or_be_refused(tmp_path, checks, body, outcome):
    (tmp_path / "add.py").write_text(f"def add(x, bias):\n    return {body}\n")
    spec = f"""
        op: Biased
        inputs: {{x: {{dtype: float32}}, bias: {{dtype: float32, kind: optional}}}}
        outputs: {{y: {{dtype: float32, shape: x.shape}}}}
        checks: {checks}
        reference: add.py:add
        cases: {{both: {{inputs: {{x: [2], bias: [2]}}}}}}
    """
    assert outcome in _test(tmp_path, spec, "-v").out


@pytest.mark.parametrize(("keepdims", "warns"), [(False, True), (True, False)])
def test_a_value_that_works_only_on_equal_dims_is_warned_of(tmp_path, keepdims, warns):
    text = f"""
op: Centre
inputs: {{x: {{dtype: float32}}}}
outputs: {{y: {{dtype: float32, shape: x.shape, value: "x - max(x, axis=-1, keepdims={keepdims})"}}}}
socs: [ascend910b]
"""
    result = _test(tmp_path, text)
    assert result.status == 0
    assert ("the rules accept a call with unequal dims, but it has no result" in result.out) == warns


@pytest.mark.parametrize(
    ("shape", "checks", "warns"),
    [("x.shape", "", True), ("x.shape", "w.shape == x.shape", False), ("broadcast(x.shape, w.shape)", "", False)],
)
def test_a_shape_that_leaves_an_input_out_of_the_broadcast_is_warned_of(tmp_path, shape, checks, warns):
    text = f"""
op: Weigh
inputs: {{x: {{dtype: float32}}, w: {{dtype: float32}}}}
checks: [{checks}]
outputs: {{y: {{dtype: float32, shape: "{shape}", value: x * w}}}}
"""
    result = _test(tmp_path, text)
    assert (result.status, "the rules accept inputs of unequal shapes" in result.out) == (0, warns)


def test_a_case_with_named_dims_stands_beside_random_integers(tmp_path):
    (tmp_path / "same.py").write_text("def same(x):\n    return x\n")
    text = """
op: Same
inputs: {x: {dtype: int32, sample: {range: [0, 999], distinct: true}}}
outputs: {y: {dtype: int32, shape: x.shape}}
reference: same.py:same
cases: {named: {inputs: {x: [N, 4]}, expect: {y: [N, 4]}}}
"""
    result = _test(tmp_path, text, "-v")
    assert (result.status, "passed named\n" in result.out, "passed row_1\n" in result.out) == (0, True, True)


def test_a_missing_package_is_no_refusal_of_the_call(tmp_path):
    (tmp_path / "same.py").write_text("def same(x):\n    import no_such_package\n")
    text = """
op: Same
inputs: {x: {dtype: int32}}
outputs: {y: {dtype: int32, shape: x.shape}}
reference: same.py:same
cases: {refused: {inputs: {x: {data: [1]}}, expect: error}}
"""
    assert "FAILED refused" in _test(tmp_path, text).out
