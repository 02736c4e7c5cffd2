import re

import pytest

from opgen.tiling.key import encode_key, key_arguments
from tests.support.tiling_specs import KEYED, STARTED, WHOLE

SCALE = """
op: Scale
inputs:
  x: {dtype: [float16, double]}
outputs:
  y: {dtype: x, shape: x.shape, value: x * x}
socs: [ascend950, ascend310p]
"""


def _is_starter(text):
    return "This file is yours" in text


def _tiling_sources(files):
    return {path: text for path, text in files.items() if path.startswith("op_host") and "IMPL_OP_OPTILING" in text}


def test_each_arch_folder_registers_one_tiling_function(render):
    assert list(_tiling_sources(render(WHOLE))) == [
        "op_host/arch35/whole_tiling_arch35.cpp",
        "op_host/arch22/whole_tiling_arch22.cpp",
    ]


def test_a_spec_without_socs_has_no_tiling(render):
    assert [path for path in render(SCALE.replace("socs:", "#")) if "tiling" in path] == []


@pytest.mark.parametrize(
    ("text", "is_starter"),
    [
        (SCALE, False),
        (WHOLE, False),
        (STARTED, True),
        (SCALE.replace(", value: x * x", ""), True),
        (SCALE.replace("x * x", "x - mean(x)"), True),
        (SCALE + "tiling: {split: custom}", True),
        (SCALE + "tiling: {data: {depth: {}}}", True),
        (SCALE + "tiling: {key: {mode: {values: [1, 2]}}}", True),
        (SCALE + "tiling: {key: {mode: {values: [1]}}}", False),
    ],
    ids=["value", "declared", "reduction", "no_value", "not_elementwise", "custom", "field", "key", "fixed_key"],
)
def test_the_function_is_a_starter_unless_the_spec_says_everything(render, text, is_starter):
    files = render(text)
    assert {_is_starter(source) for source in _tiling_sources(files).values()} == {is_starter}
    assert not any(_is_starter(header) for path, header in files.items() if "_tiling_" in path and path.endswith(".h"))


def test_a_starter_names_what_is_left_to_set(render):
    assert (
        "TODO: set plan.data.rowsPerCore, plan.key.algorithm."
        in render(STARTED)["op_host/arch35/started_tiling_arch35.cpp"]
    )


def test_a_starter_holds_no_fact_that_an_edit_of_the_spec_would_outdate(render):
    edited = STARTED.replace("[float16, float32]", "[bfloat16]").replace("axes.value", "(0,)")
    assert _tiling_sources(render(edited)) == _tiling_sources(render(STARTED))


def test_socs_are_told_apart_only_where_they_differ(render):
    header = "op_host/arch22/scale_tiling_checks.h"
    alike = SCALE.replace("ascend950", "ascend310b")
    assert '"Ascend' not in render(alike)[header]
    assert '{"Ascend910B", ' in render(WHOLE)["op_host/arch22/whole_tiling_checks.h"]


def test_a_ports_dtype_takes_its_values_from_the_rows(render):
    header = render(SCALE + "tiling: {key: {T: {type: dtype, value: y.dtype}}}")["op_kernel/scale_tiling_key.h"]
    assert "ASCENDC_TPL_DATATYPE_DECL(T, C_DT_FLOAT16, C_DT_DOUBLE, ASCENDC_TPL_OUTPUT(0))" in header


def test_a_port_is_named_by_one_key_argument_only(render):
    twice = SCALE + "tiling: {key: {A: {type: dtype, value: x.dtype}, B: {type: dtype, value: x.dtype}}}"
    assert render(twice)["op_kernel/scale_tiling_key.h"].count("ASCENDC_TPL_INPUT(0)") == 1


def test_prose_stays_in_its_comment(render):
    section = 'tiling: {data: {a: {doc: "one */\\ntwo \\\\"}}, key: {b: {values: [1], doc: "three\\nfour \\\\"}}}'
    files = render(SCALE + section)
    assert "    // one * /\n    // two \\.\n    int64_t a = 0;" in files["op_kernel/scale_tiling_data.h"]
    assert "    // three\n    // four \\.\n" in files["op_kernel/scale_tiling_key.h"]


@pytest.mark.parametrize("spec", [KEYED, WHOLE, STARTED], ids=["keyed", "whole", "started"])
def test_lines_fit_with_long_names(render, spec):
    long = spec.replace("op: ", "op: MoeDistributeCombineAddRmsNormQuantGrad", 1)
    files = {path: text for path, text in render(long).items() if "tiling" in path or "tests/ut" in path}
    assert [line for text in files.values() for line in text.splitlines() if len(line) > 120] == []


def test_the_key_header_declares_what_canns_macro_packs_as_python_does(render, load):
    """CANN's GET_TPL_TILING_KEY(999, 1) gives 65550 for these declarations."""
    header = " ".join(render(KEYED)["op_kernel/keyed_tiling_key.h"].split())
    values = "1, 2, 101, 102, 103, 104, 109, 201, 202, 301, 302, 303, 304, 305, 999"
    first = header.index(f"ASCENDC_TPL_UINT_DECL(schMode, 16, ASCENDC_TPL_UI_LIST, {values})")
    assert first < header.index("ASCENDC_TPL_UINT_DECL(userDef, 8, ASCENDC_TPL_UI_LIST, 0, 1)")
    assert encode_key(key_arguments(load(KEYED)), [999, 1]) == 65550


def test_numbers_that_a_value_names_keep_their_fields_before_those_computed_from_them(render):
    spec = """
        op: Rooted
        inputs: {x: {dtype: float32}}
        attrs: {alpha: {type: float}, beta: {type: float}}
        outputs: {y: {dtype: x, shape: x.shape, value: x * sqrt(alpha) + exp(beta * 2) * x + (1 - beta)}}
        socs: [ascend950]
    """
    stores = re.findall(
        r'Store\(plan.data.(\w+), "\w+", (.*)\);', render(spec)["op_host/arch35/rooted_tiling_checks.h"]
    )

    assert stores[:3] == [("alpha", "alpha"), ("scalar", "beta * Float(2.0)"), ("scalar2", "Float(1.0) - beta")]
    assert [name for name, _ in stores[3:]] == ["scalar3", "scalar4"]


def test_tiling_finds_the_outputs_from_an_optional_one_on_by_their_instances(render):
    spec = """
        op: Masked
        inputs: {x: {dtype: float32}}
        outputs:
          first: {dtype: x, shape: x.shape}
          mask: {dtype: bool, kind: optional, shape: "(1,)"}
          last: {dtype: x, shape: x.shape}
        socs: [ascend950]
    """
    slots = re.findall(r'ExpectShape\((.*?), "', render(spec)["op_host/arch35/masked_tiling_checks.h"])

    assert slots == ["0", "call.OutputSlots(1)", "call.OutputSlots(2)"]
