import re
from pathlib import Path

import pytest

from opgen.codegen import infershape
from opgen.codegen.job import Job
from opgen.codegen.layouts import LAYOUTS
from opgen.spec.model.settings import Settings

SOURCE = "op_host/probe_infershape.cpp"
HEADER = "op_host/probe_shape_rules.h"


@pytest.fixture
def files(load):
    def files(shape, b="{dtype: int32}", extra=""):
        rule = f', shape: "{shape}"' if shape else ""
        op = load(
            "op: Probe\n"
            f"inputs: {{a: {{dtype: float32}}, b: {b}, c: {{dtype: int32}}}}\n"
            f"outputs: {{y: {{dtype: float32{rule}}}}}\n{extra}"
        )
        return {file.path: file for file in infershape.render(Job(op, LAYOUTS["ops-math"], Settings(), "probe.yaml"))}

    return files


@pytest.mark.parametrize(
    ("shape", "call"),
    [
        ("a.shape", "InferShape4Elewise(context)"),
        ("broadcast(a.shape, b.shape)", "InferShape4Broadcast(context)"),
        ("broadcast(a.shape, b.shape, c.shape)", "InferShape4Broadcast(context, 3)"),
    ],
)
def test_plain_rules_call_canns_helpers(files, shape, call):
    assert f"return Ops::Base::{call};" in files(shape)[SOURCE].text


@pytest.mark.parametrize(
    ("shape", "changes"),
    [
        ("b.shape", {}),
        ("broadcast(a.shape, c.shape)", {}),
        ("broadcast(a.shape, b.shape)", {"b": "{dtype: int32, kind: optional}"}),
        ("a.shape", {"extra": "checks: [a.rank > 0]"}),
        ("a.shape", {"extra": "attrs: {n: {type: int, choices: [1, 2]}}"}),
    ],
)
def test_canns_helpers_are_not_called_where_they_would_say_something_else(files, shape, changes):
    assert "Ops::Base" not in files(shape, **changes)[SOURCE].text


def test_only_what_the_rules_use_is_emitted(files):
    text = files("a.shape[:n]", extra="let: {n: c.rank, idle: b.size}")[SOURCE].text

    assert "const auto n = c.Rank();" in text
    assert "const auto c = call.Input(2);" in text
    assert not re.search(r"idle|auto b\b", text)


def test_dependence_on_data_is_declared(files):
    text = files("c.value + (unknown,)", b="{dtype: int32, value_depend: required}")[SOURCE].text

    assert ".InputsDataDependency({1, 2})\n    .OutputShapeDependOnCompute({0});" in text


def test_an_output_without_a_rule_gets_a_starter_that_takes_the_spec_from_a_header(files):
    made = files(None, extra="checks: ['c.value[0] > 0']")

    assert {path: file.starter for path, file in made.items()} == {SOURCE: True, HEADER: False}
    assert "y (IR index 0)" in made[SOURCE].text
    assert "c.value" not in made[SOURCE].text
    assert "the check `c.value[0] > 0` failed" in made[HEADER].text
    assert ".InputsDataDependency({2})" in made[HEADER].text


def test_awkward_names_and_long_text_fit_the_width(render):
    made = render((Path(__file__).parent / "awkward_inference.yaml").read_text(encoding="utf-8"))
    lines = [line for path, text in made.items() if re.search("infer(shape)?.cpp", path) for line in text.splitlines()]

    assert "    const auto context = call.OptionalInput(1);" in lines
    assert max(len(line.encode("gbk")) for line in lines) <= 120
