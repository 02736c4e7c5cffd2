"""Each mistake in a composition gives one finding, at its place."""

import pytest

from opgen.spec.compose.uses import MAX_USES_DEPTH
from tests.support.composed import CALLEES, composed, loaded_in, write_callees

# The part of the value that the finding points at, its rule, and some of its words.
MISTAKES = {
    "Add(x)": ("Add(x)", "invalid-call", "needs the input `b`"),
    "Add(x, None)": ("None", "invalid-call", "needs the input `b`"),
    "Relu(x, 7)": ("7", "invalid-call", "is given 2 inputs, but has 1"),
    "Affine(x, gian=2)": ("2", "invalid-call", "did you mean `gain`"),
    "Affine(x, bias=x)": ("x)", "invalid-call", "inputs go by position"),
    "Add(x, b=7)": ("7", "invalid-call", "`b` is an input of `Add`, and cannot be given by name"),
    "Affine(x, gain='big')": ("'big'", "invalid-call", "is a float, but"),
    "Affine(x, gain=x)": ("x)", "invalid-call", "is a float, but"),
    "1 + Affine(x, gain=-1)": ("Affine", "invalid-call", "the check `gain > 0` failed"),
    "Affine(x, mode='cubed')": ("Affine", "invalid-call", "mode must be among"),
    "Concat([x, x])": ("Concat", "invalid-call", "needs the attr `axis`"),
    "Concat(x, axis=0)": ("x, axis", "invalid-call", "takes a list"),
    "Relu(Extremes(x))": ("Extremes", "invalid-call", "is several tensors"),
    "Extremes(x)[2]": ("Extremes", "rule-type", "has no item 2"),
    "Relu('x')": ("'x'", "rule-type", "a tensor is needed"),
    "Relu(y)": ("y)", "rule-type", "is an output"),
    "Relu(x) + Tanh(x)": ("Tanh", "unknown-name", "name its spec under `uses`"),
    "Mean(x, Extremes(x)[1])": ("Mean", "invalid-call", "reads the integers of `axes`"),
    "Mean(x, (0.5,))": ("Mean", "invalid-call", "reads the integers of `axes`"),
    "Reshape(NonZero(x), (2,))": ("Reshape", "invalid-call", "only the kernel decides"),
    "Reshape(x, y.shape)": ("Reshape", "invalid-call", "the shape of the output `y`"),
    "Split(x, count=0)[0]": ("Split", "invalid-call", "gives no tensors"),
    "Add(x, ((1, 2), (3,)))": ("((1", "invalid-call", "differ in length"),
    "Mean(pad(x, 1))": ("Mean", "invalid-call", "no rule gives the shape of `pad(x, 1)`"),
    "stack([Relu(x * k) for k in range(2)])": ("Relu", "invalid-call", "once for each `k`"),
    "Add(x, Extremes(x)[1])": ("Add", "invalid-call", "get float16 and int64, in the row {T: float16} and 1 more"),
    "Narrow(Extremes(x)[1])": ("Narrow", "invalid-call", "`x` of `Narrow` cannot be int64"),
    "Narrow(x, output_dtypes=(float16,))": ("Narrow", "callee-without-row", "no row {x: float16, y: float16}"),
    "Narrow(x, output_dtypes=())": ("())", "invalid-call", "does not match the outputs"),
}


def _only(findings):
    assert len(findings) == 1, "\n".join(map(str, findings))
    return findings[0]


@pytest.mark.parametrize("value", MISTAKES)
def test_a_wrong_call(callees, value):
    part, rule, words = MISTAKES[value]
    text = composed(value)
    finding = _only(loaded_in(callees, text).findings)
    assert (finding.rule, words in f"{finding.message} {finding.hint}") == (rule, True), finding
    assert text.splitlines()[finding.line - 1][finding.position.column - 1 :].startswith(part)


def test_every_wrong_argument_is_reported_in_one_run(callees):
    assert len(loaded_in(callees, composed("Add(Relu(), Affine(z, gain='a', other=1))")).findings) == 4


def test_a_call_is_no_shape_or_check(callees):
    finding = _only(loaded_in(callees, composed("x", more="checks: [Relu(x)]")).findings)
    assert finding.rule == "rule-type"


def test_an_optional_input_cannot_go_unguarded_to_a_required_one(callees):
    assert "unguarded-optional" in {each.rule for each in loaded_in(callees, composed("Add(x, b)", "x b?")).findings}


@pytest.mark.parametrize(
    ("entry", "rule", "words"),
    [
        ("sqrt.yaml", "unused-name", "no rule calls `Sqrt`"),
        ("missing.yaml", "unusable-spec", "No such file"),
        (".", "unusable-spec", "it is not a file"),
        ('"a\\0b"', "unusable-spec", "not text"),
        ("faulty.yaml", "unusable-spec", "faulty.yaml has an error in line 2"),
        ("above_faulty.yaml", "unusable-spec", "/faulty.yaml has an error in line 2"),
        ("twin.yaml", "unusable-spec", "describe `Relu`"),
        ("fused.yaml", "cyclic-uses", "fused.yaml -> fused.yaml"),
        ("sub/../back.yaml", "cyclic-uses", "fused.yaml -> back.yaml -> fused.yaml"),
    ],
)
def test_a_wrong_entry_of_uses(tmp_path, entry, rule, words):
    write_callees(tmp_path)
    (tmp_path / "sub").mkdir()
    (tmp_path / "faulty.yaml").write_text("op: Faulty\ninputs: {x: {dtype: flaot16}}")
    (tmp_path / "twin.yaml").write_text(CALLEES["Relu"])
    for name, used in (("back", "fused"), ("above_faulty", "faulty")):
        (tmp_path / f"{name}.yaml").write_text(CALLEES["Sqrt"] + f"uses: {used}.yaml")
    text = composed("Relu(x)" if rule == "unused-name" else "Relu(Other(x))").replace("yaml]", f"yaml, {entry}]")
    finding = _only(loaded_in(tmp_path, text).findings)
    assert (finding.rule, finding.line, words in finding.message) == (rule, 2, True), finding
    assert finding.position.column == text.splitlines()[1].rindex(entry + "]") + 1


def _tower(folder, levels, value):
    write_callees(folder)
    below = "relu.yaml", "Relu"
    for level in range(levels):
        text = composed(value.replace("Below", below[1]), op=f"Level{level}")
        text = text.replace("./relu.yaml", "").replace("uses: [", f"uses: [{below[0]}, ").replace(", ]", "]")
        below = f"level{level}.yaml", f"Level{level}"
        (folder / below[0]).write_text(text)
    return loaded_in(folder, text)


def test_specs_use_each_other_only_so_deep(tmp_path):
    assert _tower(tmp_path, MAX_USES_DEPTH, "Below(x)").op
    assert "deeper than the limit" in _only(_tower(tmp_path, MAX_USES_DEPTH + 1, "Below(x)").findings).message


def test_a_composition_that_doubles_at_each_level_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr("opgen.spec.compose.calls.MAX_LETS", 64)
    assert "limit" in _only(_tower(tmp_path, 15, "Below(x + 1) * Below(x + 2)").findings).message


@pytest.mark.parametrize(("count", "step"), [(60, "Relu(v{})"), (200, "Relu(x + {0}) + Sqrt(x + {0})")])
def test_too_long_a_chain_and_too_many_calls_are_refused(callees, count, step):
    lets = "".join(f"  v{n + 1}: {step.format(n)}\n" for n in range(count))
    findings = loaded_in(callees, composed(f"v{count}", more=f"let:\n  v0: x\n{lets}")).findings
    assert {finding.rule for finding in findings} == {"limit-exceeded"}
