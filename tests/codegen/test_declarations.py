import math
import re
from pathlib import Path

import pytest

from opgen.adopt.readers.opdef import read_def
from opgen.adopt.readers.proto import read_proto
from tests.support.rare_spec import AWKWARD, RARE_SPEC

PLAIN = """
    op: Scale
    types: {T: [float16, float32, int32]}
    inputs:
      x: {dtype: T, doc: The tensor to scale.}
    attrs:
      factor: {type: float, default: 2}
    outputs:
      y: {dtype: T}
    generate: {only: [proto, def, cmake]}
"""


@pytest.fixture(scope="module")
def rare(render):
    return render(RARE_SPEC)


@pytest.fixture(scope="module")
def definition(rare):
    file = read_def(Path("rare_def.cpp"), rare["op_host/rare_def.cpp"])
    assert not file.unread
    assert not file.faults
    return file.defs[0]


@pytest.fixture(scope="module")
def proto(rare):
    file = read_proto(Path("rare_proto.h"), rare["op_graph/rare_proto.h"])
    assert (file.unread, file.extras, file.faults) == ((), (), ())
    return file.protos[0]


def by_name(entries):
    return {entry.name: entry for entry in entries}


def test_ports_hold_their_columns_and_settings(definition):
    inputs = by_name(definition.socs["ascend950"].inputs)
    assert inputs["x"].dtypes == ("float16", "float32", "float32")
    assert inputs["x"].formats == inputs["x"].unknown_shape_formats == ("FRACTAL_NZ", "ND", "ND")
    assert (inputs["x"].contiguous, inputs["other"].contiguous) == ("auto", "ignore")
    assert inputs["other"].unknown_shape_formats == ("NCHW", "ND", "ND")
    assert inputs["weight"].unknown_shape_formats == ()
    assert inputs["weight"].dtypes_for_bin == ("int8", "int32", "int32")
    assert inputs["weight"].formats_for_bin == ("FRACTAL_NZ",) * 3
    assert (inputs["sizes"].value_depend, inputs["sizes"].depend_scope, inputs["sizes"].version) == (
        "required",
        "tiling",
        1,
    )
    assert (inputs["alpha"].scalar, inputs["alpha"].to_port) == ("scalar", "x")
    assert (inputs["betas"].scalar, inputs["betas"].to_dtype) == ("scalar_list", "float32")
    assert [inputs[name].kind for name in ("sizes", "many", "hidden")] == ["optional", "dynamic", "virtual"]

    outputs = by_name(definition.socs["ascend950"].outputs)
    assert outputs["y"].init_value == 7
    assert outputs["found"].init_values == (("int32", -1),)
    assert outputs["parts"].init_values == (("float16", 0.5), ("float32", 1), ("float32", 1))
    assert (outputs["x"].follow, outputs["parts"].follow) == (("x", "all"), ("alpha", "dtype"))
    assert [port.shape_depends_on_compute for port in outputs.values()] == [False, False, True, False]


def test_an_override_keeps_what_the_soc_does_not_change(definition):
    soc = definition.socs["ascend910b"]
    inputs, outputs = by_name(soc.inputs), by_name(soc.outputs)
    assert (inputs["x"].dtypes, inputs["x"].contiguous, inputs["x"].unknown_shape_formats) == (("float32",), None, ())
    assert (inputs["other"].contiguous, inputs["alpha"].scalar, inputs["many"].kind) == ("ignore", "scalar", "dynamic")
    assert (inputs["sizes"].kind, inputs["sizes"].depend_scope) == ("required", "tiling")
    assert (outputs["y"].init_value, outputs["parts"].init_values) == (7, ())
    assert soc.config == {
        "dynamicCompileStatic.flag": "true",
        "dynamicFormat.flag": "false",
        "dynamicRankSupport.flag": "true",
        "dynamicShapeSupport.flag": "true",
        "needCheckSupport.flag": "false",
        "opFile.value": 'rare_"910b"',
    }


def test_a_soc_can_be_free_of_a_value_dependence(render):
    spec = """
        op: Pick
        inputs: {k: {dtype: int64, value_depend: optional}}
        socs: {ascend950: {}, ascend910b: {inputs: {k: {value_depend: unset}}}}
        generate: {only: def}
    """
    socs = read_def(Path("pick_def.cpp"), render(spec)["op_host/pick_def.cpp"]).defs[0].socs
    assert {name: soc.inputs[0].value_depend for name, soc in socs.items()} == {
        "ascend950": "optional",
        "ascend910b": None,
    }


def test_the_rest_of_the_def(definition, rare):
    assert (definition.format_match_mode, definition.fallback, definition.launch_with_empty_outputs) == (
        "strict",
        True,
        True,
    )
    assert definition.hccl_groups == ("group", "group_tp")
    assert definition.hccl_servers == {"": "aicpu", "ascend950": "ccu"}
    assert definition.aicpu["opInfo.opsFlag"] == "OPS_FLAG_OPEN"
    assert definition.callbacks == ("SetCheckSupport", "SetOpSelectFormat", "SetParamGeneralize")
    assert (
        "ge::graphStatus CheckRare(const ge::Operator& op, ge::AscendString& result);" in rare["op_host/rare_def.cpp"]
    )


def test_defaults_are_the_same_in_both_files(definition, proto):
    expected = {
        "group_tp": AWKWARD,
        "count": -(2**63),
        "epsilon": pytest.approx(1e-6),
        "limit": -math.inf,
        "keep": False,
        "mode": "no",
        "pads": (0,),
        "empty": (),
        "scales": (1.0, 0.5),
        "flags": (True, False),
        "pairs": ((1, 2),),
    }
    in_def = {attr.name: attr.default for attr in definition.attrs if not attr.required}
    in_proto = {attr.name: attr.default for attr in proto.attrs if not attr.required}
    assert in_def == expected | {"dst_type": 27, "dtypes": (1, 2)}
    assert in_proto == expected | {
        "dst_type": "bfloat16",
        "dtypes": ("float16", "int8"),
        "names": ("a", "b"),
        "table": None,
    }
    assert (by_name(definition.attrs)["ignored"].default, by_name(proto.attrs)["ignored"].required) == (3, True)


def test_symbols_groups_and_the_guard(proto):
    inputs = by_name(proto.inputs)
    assert [port.symbol for port in proto.outputs] == ["T3", "T1", None, "T1"]
    assert [port.kind for port in proto.outputs] == ["required", "required", "required", "dynamic"]
    assert proto.symbols["T3"].promotes == ("T1", "T2")
    assert proto.symbols["T1"].accepts == {"float16", "float32"}
    assert inputs["hidden"].kind == "optional"
    assert inputs["many"].written == ("NumberType",)
    assert inputs["hidden"].accepts == {"int32", "int64", "bool"}
    assert proto.guard == "OPS_PROTO_DEF_RARE"


def test_prose_stays_inside_the_doc_comment(rare):
    text = rare["op_graph/rare_proto.h"]
    comment, code = text[text.index("/**") + 3 :].split("*/", 1)
    assert code.startswith("\n#ifndef OPS_PROTO_DEF_RARE\n#define OPS_PROTO_DEF_RARE\nREG_OP(Rare)")
    assert "第一行：说明。" in comment
    assert "/*" not in comment
    assert "\\\n" not in comment
    assert comment.index("@par Outputs") < comment.index("@par Third-party")


def test_the_doc_comment_states_what_the_prose_does_not(render):
    text = render(PLAIN)["op_graph/scale_proto.h"]
    assert "@li x: The tensor to scale. Must be one of the following types: float16, float32, int32.\n" in text
    assert '@li y: A tensor. Has the same type as "x".\n' in text
    assert "@li factor: Defaults to 2.0f.\n" in text


def test_long_values_are_wrapped(render):
    words = "many words " * 30 + "end"
    attrs = f"{{text: {{type: string, default: {words}}}, pads: {{type: list_int, default: {list(range(99))}}}}}"
    files = render(
        f"{{op: Wide, inputs: {{x: {{dtype: [ALL, int4]}}}}, attrs: {attrs}, generate: {{only: [proto, def]}}}}"
    )
    assert max(len(line) for text in files.values() for line in text.splitlines()) <= 120
    defaults = [words, tuple(range(99))]
    assert [attr.default for attr in read_def(Path("d"), files["op_host/wide_def.cpp"]).defs[0].attrs] == defaults
    assert [attr.default for attr in read_proto(Path("p"), files["op_graph/wide_proto.h"]).protos[0].attrs] == defaults


def test_the_build_can_grep_every_soc(rare):
    socs = re.findall(r'\.AddConfig\("(\w+)"', rare["op_host/rare_def.cpp"])
    assert socs == ["ascend950", "ascend910_93", "ascend910b"]


@pytest.mark.parametrize("layout", ["ops-math", "ops-nn"])
def test_cmake_pairs_each_soc_with_its_tiling_folder(render, layout):
    text = render(PLAIN + "    socs: [ascend910b, ascend950]", layout)["CMakeLists.txt"]
    assert 'set(SUPPORT_COMPUTE_UNIT "ascend910b" "ascend950")\nset(SUPPORT_TILING_DIR "arch22" "arch35")\n' in text
    assert "add_all_modules_sources(\n    OPTYPE scale\n    ACLNNTYPE aclnn\n" in text


def test_cmake_asks_for_no_aclnn_api_that_cannot_be_derived(render, rare):
    assert "    ACLNNTYPE aclnn_exclude\n" in rare["CMakeLists.txt"]
    assert "    ACLNNTYPE aclnn_exclude\n)" in render(PLAIN)["CMakeLists.txt"]
