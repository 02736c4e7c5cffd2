"""Ranges and named dims as users write them, in cases and on the command line."""

import pytest

from tests.support.cli import opgen

SPEC = """
op: Trim
inputs:
  x: {dtype: float32}
  other: {dtype: float32, kind: optional}
checks: [x.rank == 2, other is None or x.shape == other.shape]
outputs:
  y: {dtype: float32, shape: "(x.shape[0] - 2, x.shape[1] // 2)"}
"""


def with_case(tmp_path, case, command="test"):
    (tmp_path / "trim.yaml").write_text(f"{SPEC}cases:\n  it: {case}\n", "utf-8")
    return opgen(command, "trim.yaml", cwd=tmp_path)


@pytest.mark.parametrize(
    ("inputs", "expected", "passes"),
    [
        ("{x: [1~100, 4~-1]}", "[0~98, 2~-1]", True),
        ("{x: [１～１００, ' 4 ~ 5 ']}", "[0~98, 2]", True),
        ("{x: [1~100, 4]}", "[-1, 2]", True),
        ("{x: [1~100, 4]}", "[0~99, 2]", False),
        ("{x: [1~100, 4]}", "[98, 2]", False),
        ("{x: [-1, 4]}", "[0~98, 2]", False),
        ("{x: [N, H]}", "[N - 2, H // 2]", True),
        ("{x: [N, H]}", "['max(N - 2, 0)', 'ceil_div(H - 1, 2)']", True),
        ("{x: [N, H], other: [M, 8]}", "[M - 2, 4]", True),
        ("{x: [N, 2~9]}", "[N - 2, 1~4]", True),
        ("{x: [N, H]}", "[N - 2, (H + 1) // 2]", False),
        ("{x: [N, H]}", "[N, H // 2]", False),
        ("{x: [N, H]}", "[N - 2, 4]", False),
        # What the checks tell may be left out of an expectation, but nothing else may.
        ("{x: [-2], other: [5, 4]}", "[3, 2]", True),
        ("{x: [-2], other: [5, 4]}", "[-1, -1]", True),
        ("{x: [-2], other: [5, 4]}", "[3, -1]", True),
        ("{x: [-2], other: [5, 4]}", "[4, -1]", False),
        ("{x: [5, -1]}", "[-1, -1]", False),
    ],
)
def test_expectations(tmp_path, inputs, expected, passes):
    result = with_case(tmp_path, f"{{inputs: {inputs}, expect: {{y: {expected}}}}}")
    assert (result.status, "is expected" in result.out) == ((0, False) if passes else (1, True)), result


@pytest.mark.parametrize("inputs", ["{x: [0~1, 4]}", "{x: [N, 4], other: [N, 5]}"])
def test_a_refusal_can_be_expected(tmp_path, inputs):
    assert with_case(tmp_path, f"{{inputs: {inputs}, expect: error}}").status == 0


def test_every_bad_dim_of_a_case_is_named_in_one_run(tmp_path):
    case = "{inputs: {x: [9~3, 1~, 2N, 0.5, if, N]}, soc: ascend95, expect: {y: [M + 1, N +]}}"
    result = with_case(tmp_path, case, "lint")
    messages = ["9~3 has its minimum above", "`1~` needs a number on each side", "`2N` cannot name a dim"]
    messages += ["a dim cannot be `0.5`", "`if` cannot name", "`M + 1` is no expression", "`N +` is no expression"]
    assert [each for each in (*messages, "did you mean `ascend950`") if each not in result.out] == []
    assert result.status == 1


def run(tmp_path, *arguments):
    (tmp_path / "trim.yaml").write_text(SPEC)
    return opgen("run", "trim.yaml", *arguments, cwd=tmp_path)


@pytest.mark.parametrize(
    ("shape", "printed"),
    [
        ("1~100x4~-1", "y: float32[0~98, 2~-1]"),
        ("[1～100， 4]:fp32", "y: float32[0~98, 2]"),
        ("N,1~16", "y: float32[N - 2, 0~8]\nguard  N >= 2"),
        ("(batch, 宽)", "y: float32[batch - 2, 宽 // 2]"),
    ],
)
def test_run_infers_over_ranges_and_names(tmp_path, shape, printed):
    assert printed in run(tmp_path, "--infer", "-i", f"x={shape}").out


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--infer -i x=9~3,4", "`x`: the range 9~3 has its minimum above its maximum"),
        ("--infer -i x=1~", "write 1~-1 for no maximum"),
        ("--infer -i x=N-1,4", "`N-1` cannot name a dim"),
        ("--infer -i x=Nx3", "`Nx3` is neither a shape nor"),
        ("--infer -i x=float16", "`float16` is neither a shape nor"),
        ("-i x=[[1,2],[3,4]]", "write --data 'x=[[1,2],[3,4]]'"),
        ("-i x=0.5,-1", "write --data 'x=0.5,-1'"),
        ("-i x=3~8,4", "add --infer for ranges"),
        ("-i x=N,4", "add --infer for ranges"),
    ],
)
def test_run_names_a_bad_dim(tmp_path, arguments, message):
    result = run(tmp_path, *arguments.split())
    assert (result.status, message in result.err) == (2, True), result
