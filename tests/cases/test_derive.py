import re

import pytest

from opgen.cases.derive import all_cases, derived_cases
from opgen.infer.calls import labelled
from tests.support.checkout import SPECS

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


def test_a_search_that_cannot_succeed_ends(load):
    names = [f"x{index}" for index in range(8)]
    op = load(f"""
        op: Hopeless
        inputs: {{{", ".join(f"{name}: {{dtype: [int8, int16]}}" for name in names)}}}
        checks: ["{" + ".join(f"{name}.size" for name in names)} == 1000003"]
        outputs: {{y: {{dtype: int8, shape: x0.shape}}}}
        rows: [{{{", ".join(f"{name}: int8" for name in names)}}}]
    """)
    assert derived_cases(op) == []


def test_a_case_keeps_its_name_and_its_author_has_the_last_word(load):
    op = load(BINARY + "    cases:\n      Scalar: {inputs: {a: [], b: [2]}, expect: {y: [7]}}\n")
    cases = {case.name: case for case in all_cases(op)}
    assert cases["Scalar"].outputs["y"].shape == (7,)
    assert cases["derived_scalar"].outputs["y"].shape == ()
