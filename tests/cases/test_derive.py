import re
from pathlib import Path

import pytest

from opgen.cases.derive import all_cases, derived_cases, rows_without_calls
from opgen.infer.calls import labelled
from opgen.infer.inference import infer
from tests.support.checkout import SPECS

DEMANDING = Path(__file__).parent / "demanding"

BINARY = """
    op: Add
    types: {T: [float16, float32, int32]}
    inputs: {a: {dtype: T}, b: {dtype: T}}
    outputs:
      y: {dtype: T, shape: "broadcast(a.shape, b.shape)"}
    socs:
      ascend950: {}
      ascend910b: {rows: [{T: float32}]}
"""


def test_every_row_and_every_awkward_shape_gets_a_case(load):
    op = load(BINARY)
    cases = {case.name: case for case in derived_cases(op)}
    accepted = {
        soc.name: [name for name, case in cases.items() if case.soc in (None, soc.name) and case.tiles_on(op, soc)]
        for soc in op.socs
    }
    assert accepted == {
        "ascend950": ["ascend950_row_1", "ascend950_row_2", "ascend950_row_3", "scalar", "empty"],
        "ascend910b": ["ascend910b_row_1"],
    }
    assert [cases[f"ascend950_row_{n}"].outputs["y"].dtype for n in (1, 2, 3)] == ["float16", "float32", "int32"]
    shapes = {name: case.outputs["y"].shape for name, case in cases.items() if case.soc is None}
    assert shapes == {
        "scalar": (),
        "empty": (0, 4),
        "unknown_dims": (-1, -1),
        "unknown_rank": (-2,),
        "ranges": (-1, -1),
        "unbounded_ranges": (-1, 4),
        "overflow": (2**32, 2**32),
    }


def test_outside_the_rows_stays_inside_the_prototype_where_it_can(load):
    op = load(BINARY)
    cases = {case.name: case for case in derived_cases(op)}
    assert cases["ascend910b_outside_rows"].outputs["y"].dtype == "float16"
    assert cases["ascend950_outside_rows"].outputs is None
    assert cases["ascend950_outside_rows"].call.inputs["a"].dtype == "double"


def test_calls_are_found_for_required_attrs_and_related_shapes(load):
    op = load("""
        op: Awkward
        inputs:
          a: {dtype: float32}
          b: {dtype: float32}
          bias: {dtype: float32, kind: optional}
          never: {dtype: float32, kind: optional}
        attrs:
          heads: {type: int}
          mode: {type: string}
          window: {type: list_int}
          to: {type: dtype}
        checks:
          - a.rank == 3 and a.shape[2] == 24
          - b.shape == a.shape[::-1]
          - heads > 5 and a.shape[2] % heads == 0
          - mode == "fast"
          - len(window) == 3 and min(window) > 1
          - bias is None or bias.shape == (a.shape[2],)
          - never is None
        outputs:
          y: {dtype: [float16, int8], dtype_from: to, shape: a.shape}
    """)
    rows = [case for case in derived_cases(op) if case.purpose == "row"]
    assert [case.call.attrs["to"] for case in rows] == ["float16", "int8"]
    shapes = {name: desc.shape for name, desc in rows[0].call.inputs.items()}
    assert shapes == {"a": (4, 4, 24), "b": (24, 4, 4), "bias": (24,)}
    assert rows[0].call.attrs["heads"] in (6, 8, 12, 24)
    assert rows[0].call.attrs | {"heads": 6} == {"heads": 6, "mode": "fast", "window": (2, 2, 2), "to": "float16"}


@pytest.mark.parametrize("path", sorted(SPECS.glob("*.yaml")), ids=lambda path: path.stem)
def test_the_shipped_specs_need_no_cases_to_cover_their_rows(load, path):
    op = load(re.sub(r"(?ms)^cases:.*?(?=^\S|\Z)", "", path.read_text()))
    assert not op.cases
    rows = [case for case in derived_cases(op) if case.purpose == "row"]
    assert [case.row for case in rows] == ([row for soc in op.socs for row in soc.rows] or list(op.rows))
    assert all(desc.size > 0 for case in rows for _, desc in labelled(case.outputs))


@pytest.mark.parametrize("path", sorted(DEMANDING.glob("*.yaml")), ids=lambda path: path.stem)
def test_windows_matmuls_and_attention_get_a_small_call_with_every_input(load, path):
    op = load(path.read_text())
    rows = [case for case in derived_cases(op) if case.purpose == "row"]
    assert [case.row for case in rows] == list(op.rows)
    for case in rows:
        assert list(case.call.inputs) == [port.name for port in op.inputs]
        assert all(
            0 < desc.size <= 1 << 16 for _, desc in (*labelled(case.call.inputs), *labelled(infer(op, case.call)))
        )


def test_the_call_for_a_pooling_has_a_real_window(load):
    case = derived_cases(load((DEMANDING / "max_pool3d.yaml").read_text()))[0]
    assert case.call.attrs["ksize"] == case.call.attrs["strides"] == (1, 2, 2, 2, 1)
    assert (case.call.inputs["x"].shape, case.outputs["y"].shape) == ((4, 4, 4, 4, 4), (4, 2, 2, 2, 4))


def test_the_call_for_a_row_can_meet_its_samples(load):
    op = load("""
        op: Store
        inputs:
          cache: {dtype: float32}
          slots: {dtype: int32, sample: {range: [0, "cache.shape[0] - 1"], distinct: true}}
          repeats: {dtype: int32, sample: {range: [7, 9]}}
        checks: ["slots.shape == (10,)"]
        outputs: {y: {dtype: float32, shape: repeats.value}}
    """)
    inputs = derived_cases(op)[0].call.inputs
    assert inputs["cache"].shape[0] >= 10
    assert set(inputs["repeats"].value) <= {7, 8, 9}


def test_ranges_are_derived_around_the_first_rows_call(load):
    op = load("""
        op: Trim
        inputs: {x: {dtype: float32}}
        outputs: {y: {dtype: x, shape: "(x.shape[0] - 2, 2 * x.shape[1])"}}
    """)
    cases = {case.name: case for case in derived_cases(op)}
    assert cases["ranges"].call.inputs["x"].ranges == ((1, 8), (1, 12))
    assert cases["ranges"].outputs["y"].ranges == ((0, 6), (2, 24))
    assert cases["unbounded_ranges"].outputs["y"].ranges == ((2, -1), (8, 8))


def test_each_soc_that_a_rule_tells_apart_gets_its_cases(load):
    op = load("""
        op: BySoc
        inputs: {x: {dtype: float32}}
        checks: ["soc != 'ascend310p'", "soc != 'ascend910b' or x.rank == 3"]
        outputs: {y: {dtype: x, shape: "x.shape + (2,) if soc == 'ascend950' else x.shape"}}
        socs: [ascend950, ascend910b]
        cases: {plain: {inputs: {x: [5]}}}
    """)
    cases = {case.name: case for case in all_cases(op)}
    shapes = {name: case.outputs and case.outputs["y"].shape for name, case in cases.items()}
    assert shapes["ascend950_row_1"] == (5, 2)
    assert len(shapes["ascend910b_row_1"]) == 3
    assert (shapes["ascend950_scalar"], shapes["ascend910b_scalar"], shapes["on_ascend310p"]) == ((2,), None, None)
    assert shapes["unknown_soc"] == shapes["plain"] == (-2,)
    on_950, on_910b = (cases["plain"].on(op, soc) for soc in op.socs)
    assert (on_950.given_outputs["y"].shape, on_910b.outputs) == ((5, 2), None)


def test_a_search_that_cannot_succeed_ends(load):
    names = [f"x{index}" for index in range(8)]
    op = load(f"""
        op: Hopeless
        inputs: {{{", ".join(f"{name}: {{dtype: [int8, int16]}}" for name in names)}}}
        checks: ["{" + ".join(f"{name}.size" for name in names)} == 1000003", "x0.size * x0.size % 4 == 3"]
        outputs: {{y: {{dtype: int8, shape: x0.shape}}}}
        rows: [{{{", ".join(f"{name}: int8" for name in names)}}}]
    """)
    assert derived_cases(op) == []
    (missing,) = rows_without_calls(op)
    assert "stuck at the check `x0.size * x0.size % 4 == 3`" in missing.problem


def test_a_case_keeps_its_name_and_its_author_has_the_last_word(load):
    op = load(BINARY + "    cases:\n      Scalar: {inputs: {a: [], b: [2]}, expect: {y: [7]}}\n")
    cases = {case.name: case for case in all_cases(op)}
    assert cases["Scalar"].outputs["y"].shape == (7,)
    assert cases["derived_scalar"].outputs["y"].shape == ()
