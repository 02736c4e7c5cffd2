import pytest

from opgen.infer.calls import Call, TensorDesc
from opgen.infer.inference import infer

HEAD = """\
op: Hidden
inputs:
  x: {dtype: float32}
outputs:
  y: {dtype: float32, shape: x.shape}
socs: [ascend950, ascend910b]
"""
PRIVATE = "{type: string, default: a, private: true}"


@pytest.mark.parametrize(
    ("text", "at", "message"),
    [
        ("attrs: {a: {type: int, private: true}}", "a: {", "has no default"),
        ("attrs: {a: {type: dtype, default: int8, private: true}}", "dtype", "cannot be of type dtype"),
        ("attrs: {a: {type: int, default: 0, required: true, private: true}}", "true, private", "cannot be required"),
        ("attrs: {a: {type: int, default: 0, since: 2, private: true}}", "2", "no version of the aclnn API"),
        (f"attrs: {{a: {PRIVATE}, b: {{type: int}}}}", "a: {", "stands before `b`"),
        (f"binary: {{attrs: {{a: b}}}}\nattrs: {{a: {PRIVATE}}}", "a: b", "no binary can be built"),
    ],
)
def test_a_misuse_is_reported_where_it_stands(lint, text, at, message):
    [finding] = lint(f"{HEAD}{text}\n")
    assert (finding.rule, finding.line) == ("invalid-private-attr", 7)
    assert text[finding.position.column - 1 :].startswith(at)
    assert message in finding.message and finding.hint


def test_a_private_attr_is_no_hccl_group(lint):
    [finding] = lint(f"{HEAD}attrs: {{a: {PRIVATE}}}\nopdef: {{hccl_groups: [a]}}\n")
    assert finding.message == "`a` is not a string attr of the def"


def test_a_private_attr_may_follow_one_that_the_def_lacks(lint):
    assert lint(f"{HEAD}attrs: {{names: {{type: list_string, default: []}}, a: {PRIVATE}}}\n") == []


@pytest.mark.parametrize(
    ("check", "rule", "message", "hint"),
    [
        ("soc != 'ascend905'", "dead-comparison", "`ascend905` is not a SoC", "did you mean `ascend950`?"),
        ("'Ascend910B' != soc", "dead-comparison", "in lower case", "write `ascend910b`"),
        ("soc != 'ascend910_95'", "dead-comparison", "present name", "write `ascend950`"),
        ("soc in ('ascend950', 'ascend310p')", "dead-comparison", "none of the operator's", "ascend950, ascend910b"),
        ("soc != ascend950", "unknown-name", "`ascend950` is not a port", "`soc == 'ascend950'`"),
        ("soc != 950", "rule-type", "compares", "the same type"),
    ],
)
def test_a_comparison_that_no_soc_meets(lint, check, rule, message, hint):
    [finding] = lint(f'{HEAD}checks: ["{check}"]\n')
    assert (finding.rule, finding.line) == (rule, 7)
    assert message in finding.message and hint in finding.hint


def test_socs_that_a_let_lists_are_checked_too(lint):
    [finding] = lint(f"{HEAD}let: {{recent: \"('ascend950', 'ascend95')\"}}\nchecks: [soc in recent]\n")
    assert finding.message == "`ascend95` is not a SoC"


def test_without_socs_a_rule_may_name_any(lint):
    assert lint(HEAD.replace("socs: [ascend950, ascend910b]", "checks: [soc != 'kirinx90']")) == []


@pytest.mark.parametrize(("soc", "shape"), [("ascend950", (1, 3)), ("ascend910b", (2, 3)), (None, (-1, 3))])
def test_a_result_without_a_soc_holds_for_all(load, soc, shape):
    op = load(HEAD.replace("x.shape", "\"(1, 3) if soc == 'ascend950' else x.shape\""))
    assert infer(op, Call({"x": TensorDesc((2, 3), "float32")}, soc=soc))["y"].shape == shape


@pytest.mark.parametrize("own", ["attrs: {soc: {type: int, default: 7}}", "let: {soc: 7}"])
def test_the_specs_own_name_comes_first(load, own):
    op = load(HEAD.replace("x.shape", '"(soc,)"') + own)
    assert infer(op, Call({"x": TensorDesc((2,), "float32")}, soc="ascend950"))["y"].shape == (7,)
