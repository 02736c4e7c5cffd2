"""ONNX's own cases judge the specs in examples/onnx_ops, and find the slips that are planted in them."""

import re
import sys
from pathlib import Path

import pytest

from opgen.runtime.onnx_cases import onnx_outcomes
from tests.support.checkout import ROOT
from tests.support.cli import opgen

PROJECT = ROOT / "examples/onnx_ops"
SPECS = {path.stem: path.read_text("utf-8") for path in sorted(PROJECT.glob("specs/*.yaml"))}


@pytest.fixture
def judged(load):
    pytest.importorskip("onnx")

    def judged(name, old="", new=""):
        assert old in SPECS[name]
        op = load(SPECS[name].replace(old, new))
        return {outcome.name: outcome for outcome in onnx_outcomes(op, Path())}

    return judged


def statuses(outcomes):
    return {outcome.status for outcome in outcomes.values()}


def test_the_examples_pass(judged):
    results = {name: statuses(judged(name)) for name in SPECS}

    assert len(results) >= 25
    assert {name: found for name, found in results.items() if found - {"skipped"} != {"passed"}} == {}
    for name in ("conv", "mat_mul", "softmax", "layer_normalization", "gather", "global_average_pool"):
        assert results[name] == {"passed"}


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("elu", "slope * expm1(x)", "expm1(slope * x)"),
        ("softmax", "softmax(x, axis)", "softmax(x, -1)"),
        ("layer_normalization", "value: factor", "value: 1 / factor"),
        ("conv", "'SAME_LOWER')) // 2", "'SAME_UPPER')) // 2 + 1"),
        ("max_pool", "if ceil_mode else whole", "if False else whole"),
        ("gather", "indices.shape + x.shape[a + 1:]", "x.shape[a + 1:] + indices.shape"),
        (
            "gemm",
            "transpose_a: transA, transpose_b: transB}}",
            "transpose_a: transA, transpose_b: transB, alpha: beta}}",
        ),
        ("arg_max", "dtype: int64", "dtype: int32"),
    ],
)
def test_a_planted_slip_fails(judged, name, old, new):
    assert "failed" in statuses(judged(name, old, new))


def test_an_absent_attr_has_the_default_of_onnx(judged):
    assert judged("leaky_relu")["onnx/test_leakyrelu_default"].status == "passed"


@pytest.mark.parametrize(
    ("name", "old", "new", "case", "reason"),
    [
        ("max_pool", "", "", "maxpool_2d_uint8", "outside the prototype: input `x` has dtype uint8"),
        ("max_pool", "", "", "maxpool_with_argmax_2d_precomputed_pads", "the node has 2 outputs, and the spec 1"),
        ("max_pool", "n in (1, 2, 3)", "n == 2", "maxpool_1d_default", "a check refuses it"),
        ("elu", "slope: alpha", "slope: null", "elu", "the node sets `alpha`"),
        ("gelu", "[none, tanh]", "[none]", "gelu_tanh_1", "allows only 'none'"),
        ("softmax", "[13, 22]", "[1, 12]", "softmax_axis_0", "is not as in opsets 1 to 12"),
    ],
)
def test_what_the_spec_does_not_claim_is_skipped(judged, name, old, new, case, reason):
    outcome = judged(name, old, new)[f"onnx/test_{case}"]

    assert outcome.status == "skipped"
    assert reason in outcome.message


def test_without_a_value_shapes_are_still_judged(judged):
    value = "    value: a @ b"
    outcomes = judged("mat_mul", value, "")

    assert statuses(outcomes) == {"passed"}
    assert all("only shapes and dtypes" in outcome.warnings[0] for outcome in outcomes.values())
    assert "failed" in statuses(judged("mat_mul", f"else ())\n{value}", "else (1,))"))


def test_an_operator_of_another_domain_is_named_as_unjudged(judged):
    [outcome] = judged("elu", "op: Elu,", "op: Elu, domain: my.ops,").values()

    assert (outcome.status, outcome.message) == ("skipped", "ONNX has no cases for `Elu` in `my.ops`")


def test_the_command_counts_them():
    pytest.importorskip("onnx")

    result = opgen("test", "-v", PROJECT / "specs/max_pool.yaml")

    assert result.status == 0
    assert "passed onnx/test_maxpool_2d_default" in result.out
    assert re.search(r"\d+ passed, \d+ skipped", result.err)


def test_without_the_extra_one_line_says_how_to_get_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "onnx", None)

    result = opgen("test", PROJECT / "specs/elu.yaml")

    assert result.status == 0
    assert result.out.count(" -m pip install onnx") == 1
