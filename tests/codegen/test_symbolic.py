"""The file of the kind `symbolic`, and its warnings. tests/native/test_symbolic.py runs it."""

import re
import subprocess
from fnmatch import fnmatch

import pytest

from opgen.codegen.layouts import LAYOUTS
from tests.support.checkout import needs_gxx

SPEC = """\
op: Halve
category: math
inputs:
  x: {dtype: float32}
attrs:
  scale: {type: float, default: 0.5}
let:
  width: x.shape[-1]
outputs:
  y: {dtype: float32, shape: "(width // 2,)"}
generate: {only: [infershape, symbolic]}
cases:
  odd:
    inputs: {x: [3, 7]}
    expect: {y: [3]}
"""
RULE = "(width // 2,)"
PATH = "op_host/halve_infershape_symbolic.cpp"


@pytest.fixture
def tree(tree):
    tree.write("specs/scale.yaml", SPEC)
    return tree


def warnings(tree, old, new):
    tree.write("specs/scale.yaml", SPEC.replace(old, new).partition("cases:")[0])
    return re.findall(r"warning\[symbols-declined\]: (.*)", tree.succeeds("generate").out)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_it_is_written_on_request_where_the_build_finds_shape_inference(render, layout):
    usual = render(SPEC.replace("generate: {only: [infershape, symbolic]}", ""), layout)
    asked = render(SPEC.replace("only: [infershape, symbolic]", "also: [symbolic]"), layout)

    assert [path.removeprefix("../../") for path in asked.keys() - usual.keys() if path.endswith(".cpp")] == [PATH]
    assert fnmatch(PATH, "op_host/*_infershape*.cpp")


@needs_gxx
def test_it_compiles_to_nothing_without_the_toolkits_header(render):
    command = ["g++", "-std=c++11", "-Werror", "-E", "-P", "-x", "c++", "-"]

    assert subprocess.run(command, input=render(SPEC)[PATH], capture_output=True, text=True, check=True).stdout == ""


@pytest.mark.parametrize(
    ("rule", "named"),
    [
        ("(width, unknown)", "the kernel decides the shape of `y`"),
        ("(1 if width * scale > 2 else 2,)", "`width` is a symbol"),
        ("tuple(d for d in x.shape if (d + 1) / 2 > scale)", "`d + 1` is a symbol"),
    ],
)
def test_a_warning_names_the_part_that_symbols_cannot_express(tree, rule, named):
    (message,) = warnings(tree, RULE, rule)

    assert named in message


def test_an_output_without_a_rule_is_named(tree):
    (message,) = warnings(tree, f', shape: "{RULE}"', "")

    assert "`y` has no shape rule" in message


@pytest.mark.parametrize("rule", [RULE, "(width if len(x.shape) * scale > x.rank / 2 else 1,)"])
def test_ranks_and_attrs_are_never_symbols(tree, rule):
    assert warnings(tree, RULE, rule) == []


@needs_gxx
def test_the_native_test_runs_the_file_as_it_is_on_disk(tree):
    tree.succeeds("generate")
    assert "passed native/symbolic" in tree.run("test", "--native", "-v").out

    tree.replace(f"generated/math/halve/{PATH}", "FloorDiv(", "CeilDiv(")
    result = tree.run("test", "--native")

    assert result.status == 1
    assert "FAILED native/inference/odd" in result.out
    assert "symbolic inference gives [[Ceiling(s1 / 2)]]" in result.out
