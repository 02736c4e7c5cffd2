import re
from fnmatch import fnmatch

import pytest

from tests.support.tiling_specs import STARTED, WHOLE

INFERENCE = "tests/ut/op_host/test_pair_spec_infershape.cpp"
TILING = "tests/ut/op_host/arch35/test_pair_spec_tiling.cpp"

PAIR = """
op: Pair
types:
  T: [float16, float32, double]
inputs:
  a: {dtype: T}
  b: {dtype: T}
attrs:
  axis: {type: int, default: 0, choices: [0, 1]}
checks:
  - a.shape == b.shape
outputs:
  y: {dtype: T, shape: a.shape, value: a + b}
socs: [ascend950]
rows: [{T: [float16, float32]}]
cases:
  plain: {inputs: {a: [2, 3], b: [2, 3]}, expect: {y: [2, 3]}}
  shapes_differ: {inputs: {a: [2, 3], b: [3]}, expect: error}
  dtypes_differ: {inputs: {a: {shape: [1], dtype: float16}, b: {shape: [1], dtype: float32}}, expect: error}
  bad_axis: {inputs: {a: [1], b: [1]}, attrs: {axis: 2}, expect: error}
"""


def _verdicts(text):
    return dict(re.findall(r'^    \{"(\w+)",\s+(?:&\w+,\s+)?(\w+)', text, re.MULTILINE))


def _tests(files):
    return [path for path in files if path.startswith("tests/ut/")]


@pytest.mark.parametrize("layout", ["ops-math", "ops-nn"])
def test_both_repos_globs_find_the_files(render, layout):
    sources = [path for path in _tests(render(WHOLE, layout)) if path.endswith(".cpp")]
    globs = ["tests/ut/op_host/test_*_infershape.cpp", "tests/ut/op_host/arch??/test_*_tiling.cpp"]
    assert len(sources) == 3
    assert all(any(fnmatch(path, glob) for glob in globs) for path in sources)


def test_a_refusal_is_expected_of_the_stage_that_makes_it(render):
    verdicts = _verdicts(render(PAIR)[INFERENCE])
    assert [verdicts[name] for name in ("plain", "shapes_differ", "dtypes_differ", "bad_axis")] == [
        "ACCEPTED",
        "SHAPES_REFUSED",
        "DTYPES_REFUSED",
        "SHAPES_REFUSED",
    ]


def test_tiling_is_tested_on_every_row_and_every_guard(render):
    verdicts = _verdicts(render(PAIR)[TILING])
    accepted = ["plain", "row_1", "row_2", "scalar", "empty", "row_1_large"]
    refused = [
        "shapes_differ",
        "bad_axis",
        "outside_rows",
        "unknown_dims",
        "unknown_rank",
        "overflow",
        "wrong_shape_of_y",
    ]
    assert {verdicts[f"ascend950_{name}"] for name in accepted} == {"TILED"}
    assert {verdicts[f"ascend950_{name}"] for name in refused} == {"REFUSED"}


def test_the_authors_expectation_is_kept_even_where_it_is_wrong(render):
    files = render(PAIR.replace("expect: {y: [2, 3]}", "expect: {y: [9, 9]}").replace("b: [3]", "b: [2, 3]"))
    assert '{"y", {9, 9}, ge::DT_FLOAT16}' in files[INFERENCE]
    assert _verdicts(files[INFERENCE])["shapes_differ"] == "SHAPES_REFUSED"
    assert _verdicts(files[TILING])["ascend950_shapes_differ"] == "REFUSED"


def test_a_row_without_a_kernel_is_not_passed_off_as_a_refusal(render):
    files = render(PAIR + "tiling: {key: {K: {type: dtype, values: [float16], value: a.dtype}}}")
    assert _verdicts(files[TILING])["ascend950_row_2"] == "TILED"


def test_a_tiling_starter_is_asked_only_what_the_spec_states(render):
    text = render(STARTED)["tests/ut/op_host/arch35/test_started_spec_tiling.cpp"]
    assert re.findall(r"EXPECT_FIELD\((\w+)", text) == ["reduced"]


def test_an_infershape_starter_is_asked_only_the_authors_shapes(render):
    verdicts = _verdicts(render(PAIR.replace(", shape: a.shape, value: a + b", ""))[INFERENCE])
    assert (verdicts["plain"], verdicts["ascend950_row_1"]) == ("ACCEPTED", "DTYPES_ACCEPTED")


def test_a_kind_that_is_left_out_is_not_tested(render):
    files = render(PAIR + "generate: {except: [tiling, graph_infer]}")
    assert TILING not in files
    assert "graph_infer" not in files[INFERENCE]
    assert "dtypes_differ" not in _verdicts(files[INFERENCE])
    assert _tests(render(PAIR + "generate: {only: [ut, def]}")) == []


def test_any_case_name_becomes_one_that_gtest_takes(render):
    case = ": {inputs: {a: [1], b: [1]}, expect: {y: [1]}}\n"
    text = render(PAIR + "".join(f"  {name}{case}" for name in ("a-b", "a_b", "广播", "标量")))[INFERENCE]
    names = re.findall(r'^    \{"(.*?)", [A-Z]', text, re.MULTILINE)
    assert names[4:8] == ["a_b", "a_b_6", "case_7", "case_8"]


def test_ranges_are_in_the_table_of_inference_alone_and_names_in_none(render):
    cases = """\
  ranged: {inputs: {a: [1~16, 3], b: [8~-1, 3]}, expect: {y: [8~16, 3]}}
  named: {inputs: {a: [N, 3], b: [N, 3]}, expect: {y: [N, 3]}}
"""
    files = render(PAIR + cases)
    assert {"ranged", "ranges", "unbounded_ranges"} <= _verdicts(files[INFERENCE]).keys()
    assert '{{"y", {{8, 16}, 3}, ge::DT_FLOAT16}}' in files[INFERENCE]
    assert "named" not in files[INFERENCE] + files[TILING]
    assert "range" not in files[TILING]


def test_an_infershape_starter_is_asked_only_the_authors_ranges(render):
    text = render(PAIR.replace("shape: a.shape, ", "") + "  ranged: {inputs: {a: [1~4], b: [1~4]}}\n")[INFERENCE]
    assert [name for name in _verdicts(text) if "range" in name] == ["ranged"]


def test_a_row_without_a_call_is_named_with_the_rule_in_its_way(tree):
    tree.write("specs/scale.yaml", PAIR.replace("checks:", "checks:\n  - a.rank > 0 and a.dtype == float16"))
    result = tree.run("generate")
    assert result.status == 0
    output = result.out + result.err
    assert "scale.yaml:11:5: warning[no-valid-call]: the tests leave out ascend950_row_2" in output
    assert "stuck at the check `a.dtype == float16`" in output
