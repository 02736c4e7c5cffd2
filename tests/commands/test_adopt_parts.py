"""What `opgen adopt` decides without a compiler: the edit of `generate`, the calls, and the sort of a difference."""

from pathlib import Path

import pytest

from opgen.adopt.readers.code.file import open_code
from opgen.cases.probes import Probe, probes
from opgen.commands.adopt.differences import TestedUnknown as InTest
from opgen.commands.adopt.differences import Trial, differences
from opgen.commands.adopt.handover import edited_spec
from opgen.commands.adopt.inference_split import without_inference
from opgen.commands.adopt.proposal import Proposal
from opgen.diagnostics import Position
from opgen.infer.calls import Call, TensorDesc
from opgen.native.probing import Answer
from opgen.spec.loader import load_spec
from opgen.workspace.discovery import find_specs
from tests.support.projects import SPEC

REFUSES, CRASHES = "refuses", "crashes"


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("generate: {only: def}\n", "generate: {only: [def, infershape]}\n"),
        ("generate:\n  only:\n    - def  # first\n", "generate:\n  only:\n    - def  # first\n    - infershape\n"),
        ("generate: {except: [InferShape, ut]}  # why\n", "generate: {except: [ut]}  # why\n"),
        ("generate: {except: [infershape]}\n", ""),
        ("", ""),
    ],
)
def test_the_spec_comes_to_generate_the_kind(tmp_path, before, after):
    (tmp_path / "scale.yaml").write_text(SPEC + before)
    [spec] = find_specs([tmp_path / "scale.yaml"])
    assert edited_spec(spec, Proposal(kinds=["infershape"])).decode() == SPEC + after


@pytest.mark.parametrize(
    ("shape", "is_faulty", "old", "new", "rule", "heading"),
    [
        ((2, 3), False, [2, 3], [3, 2], "changed-result", "the results differ"),
        ((2, 3), False, [2, 3], REFUSES, "new-refusal", "only the spec refuses"),
        ((2, 3), True, REFUSES, [2, 3], "lost-check", "only the hand-written code refuses"),
        ((2, -1), False, [-1, -1], [2, -1], "changed-unknowns", "the spec knows more dims"),
        ((-1,), False, [-1], [-2], "changed-unknowns", "the spec knows fewer dims"),
        ((-2,), False, REFUSES, [-2], "changed-unknowns", "only the hand-written code refuses while"),
        ((-1, 3), False, [-1, 3], REFUSES, "changed-unknowns", "the spec refuses a faulty call before"),
        ((-1, 3), False, [-1, 3], [3, -1], "changed-unknowns", "the results for unknown dims differ"),
        ((-1, -1), False, [1, -1], [-1, -1], "changed-unknowns", "the hand-written code takes an unknown for a size"),
        ((-2,), False, [], [-2], "changed-unknowns", "the hand-written code takes an unknown for a size"),
        ((2, 3), True, [2, 3], REFUSES, None, "the spec treats a faulty call differently"),
        ((2, 3), False, [2, -1], REFUSES, None, "the spec treats a faulty call differently"),
        ((2, 3), False, CRASHES, REFUSES, None, "the hand-written code gives no usable result"),
        ((-2,), False, [-2, 1], [-2], None, "the hand-written code gives no usable result"),
    ],
)
def test_sorts_of_difference(shape, is_faulty, old, new, rule, heading):
    said = difference(shape, is_faulty, old, new, [])
    assert getattr(said, "rule", None) == rule
    assert getattr(said, "message", said).startswith(heading)


@pytest.mark.parametrize(
    ("new", "tested", "severity"),
    [([2, -1], (), "warning"), ([2, -1], (-2,), "warning"), ([2, -1], (-1,), "error"), ([-2], (), "error")],
)
def test_knowing_more_matters_only_to_a_test(new, tested, severity):
    in_tests = [InTest(dim, Position("test.cpp"), False) for dim in tested]
    assert difference((2, -1), False, [-1, -1], new, in_tests).severity == severity


@pytest.mark.parametrize(("tested", "severity"), [((), "warning"), ((-1,), "error")])
def test_a_dim_computed_from_minus_one_matters_only_to_a_test(tested, severity):
    in_tests = [InTest(dim, Position("test.cpp"), False) for dim in tested]
    assert difference((-1, 3), False, [0, 3], [-1, 3], in_tests).severity == severity


@pytest.mark.parametrize(("may_expect_refusal", "severity"), [(False, "warning"), (True, "error")])
def test_accepting_more_matters_only_to_a_test_of_refusals(may_expect_refusal, severity):
    in_tests = [InTest(-1, Position("test.cpp"), may_expect_refusal)]
    assert difference((2, -1), False, REFUSES, [2, -1], in_tests).severity == severity


def difference(shape, is_faulty, old, new, tested):
    desc = TensorDesc(shape, "float32")
    answers = (Answer(each, [], "") if isinstance(each, str) else Answer("accepts", [each], "") for each in (old, new))
    trial = Trial("shapes", Probe(Call({"x": desc}), {"y": desc}, is_faulty, desc.is_concrete), *answers)
    [said] = differences(load_spec(SPEC.encode(), "scale.yaml").op, [trial], Position("scale.cpp"), (), tested)
    return said


def test_calls_reach_beyond_what_the_spec_accepts():
    inputs = "  x: {dtype: T}\n  bias: {dtype: T, kind: optional}\n  rest: {dtype: T, kind: dynamic}\n"
    more = "attrs:\n  mode: {type: string, default: a}\nchecks: [x.rank == 2]\n"
    op = load_spec((SPEC.replace("  x: {dtype: T}\n", inputs) + more).encode(), "scale.yaml").op
    found = probes(op, ["nearest", 4096])
    calls = [probe.call for probe in found]
    shapes = {call.inputs["x"].shape for call in calls}
    assert {len(shape) for shape in shapes} == set(range(10))
    assert {-2, -1, 0, 1, 4095, 4096, 4097} <= {dim for shape in shapes for dim in shape}
    assert {"bias" in call.inputs for call in calls} == {False, True}
    assert {len(call.inputs["rest"]) for call in calls} == {1, 2, 3, 4}
    assert any(call.attrs.get("mode") == "nearest" for call in calls)
    assert any(call.inputs["x"].ranges for call in calls)
    assert {probe.is_faulty for probe in found if probe.call.inputs["x"].dtype == "bool"} == {True}
    assert found == probes(op, ["nearest", 4096])


def test_only_what_shapes_alone_use_is_cut_out():
    shared = "constexpr int X = 0; // both\nstatic int Both() { return X; }\n"
    own = "constexpr int Y = 1; // shapes\n// Helps.\nstatic int Helper() { return Y + Both(); }\n"
    own += "int Shapes(C* c)\n{\n    return Helper();\n}\n"
    dtypes = "int Dtypes(D* d) { return Both(); }\n"
    chain = (
        "IMPL_OP_INFERSHAPE(A)\n    .InferShape(Shapes)\n    .InferDataType(Dtypes)\n    .InputsDataDependency({Y});\n"
    )
    rest = without_inference(open_code(Path("a.cpp"), f"namespace ops {{\n{shared}{own}{dtypes}{chain}}}\n"), "A", True)
    assert rest == f"namespace ops {{\n{shared}{dtypes}IMPL_OP(A)\n    .InferDataType(Dtypes);\n}}\n"
