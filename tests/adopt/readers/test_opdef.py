"""The expected tables are what CANN's own `OpDef` library resolves these defs to."""

from pathlib import Path

import pytest

from opgen.adopt.readers.opdef import read_def
from tests.support.operators import DEF, read_body

ADD = 'AICore().AddConfig("ascend950");'
TWO = "DataType({ge::DT_FLOAT, ge::DT_INT8})"
NCHW = "Format({ge::FORMAT_NCHW, ge::FORMAT_NCHW})"


def ports(body, soc="ascend950"):
    file = read_body(body)
    assert (file.unread, file.faults) == ((), ())
    return {port.name: port for port in file.defs[0].socs[soc].ports}


def test_lists_multiply_the_columns_and_the_last_varies_fastest():
    table = ports(
        f'Input("a").{TWO}; Input("b").DataTypeList({{ge::DT_INT32, ge::DT_INT64}});'
        f'Output("y").Follow("b").DataTypeForBinQuery({{ge::DT_BOOL, ge::DT_BF16}});'
        f'Output("z").{TWO}.FormatList({{ge::FORMAT_NCHW, ge::FORMAT_NHWC}}); {ADD}'
    )
    assert table["a"].dtypes == ("float32",) * 4 + ("int8",) * 4
    assert table["b"].dtypes == table["y"].dtypes == ("int32", "int32", "int64", "int64") * 2
    assert table["y"].dtypes_for_bin == ("bool", "bool", "bfloat16", "bfloat16") * 2
    assert table["z"].formats == ("NCHW", "NHWC") * 4
    assert table["a"].formats == ("ND",) * 8


def test_value_depend_and_scalars_force_nd():
    table = ports(
        f'Input("a").{TWO}.{NCHW}; Input("v").{TWO}.{NCHW}.ValueDepend(REQUIRED, DependScope::TILING);'
        f'Input("s").Scalar().To("a"); Input("t").ScalarList().To(ge::DT_INT64); {ADD}'
    )
    assert [table[name].formats[0] for name in "avst"] == ["NCHW", "ND", "ND", "ND"]
    assert (table["v"].value_depend, table["v"].depend_scope) == ("required", "tiling")
    assert (table["s"].dtypes, table["t"].dtypes) == (("float32", "int8"), ("int64", "int64"))


def test_an_override_resets_what_it_does_not_restate_and_the_config_is_copied():
    body = (
        f'Input("a").ParamType(OPTIONAL).{TWO}.{NCHW}.AutoContiguous().ValueDepend(OPTIONAL).Version(2); {ADD}'
        'OpAICoreConfig c; c.DynamicFormatFlag(true).ExtendCfgInfo("opFile.value", "a");'
        'c.Input("a").DataType({ge::DT_BF16}).Format({ge::FORMAT_ND});'
        'AICore().AddConfig("ascend910b", c); c.DynamicFormatFlag(false);'
    )
    base, override = ports(body)["a"], ports(body, "ascend910b")["a"]
    assert (base.kind, base.contiguous, base.version) == ("optional", "auto", 2)
    assert (override.kind, override.contiguous, override.version) == ("required", None, 0)
    assert (override.dtypes, override.value_depend) == (("bfloat16",), "optional")
    socs = read_body(body).defs[0].socs
    assert socs["ascend910b"].config == {"dynamicFormat.flag": "true", "opFile.value": "a"}
    assert [key for key, value in socs["ascend950"].config.items() if value == "false"] == ["needCheckSupport.flag"]
    assert len(socs["ascend950"].config) == 6


def test_attrs_stay_required_until_marked():
    attrs = read_body('Attr("a").Int(3); Attr("b").AttrType(OPTIONAL).String(); Attr("c").ListInt();').defs[0].attrs
    assert [(attr.required, attr.default) for attr in attrs] == [(True, 3), (False, ""), (True, None)]


def test_rare_settings():
    (opdef,) = read_body(
        f'Output("y").{TWO}.InitValue({{ScalarType::FLOAT32, 1}}).OutputShapeDependOnCompute().Comment("why");'
        f'Output("z").{TWO}.InitValue(0).ParamType(VIRTUAL);'
        'MC2().HcclGroup({"g", "h"}); MC2().HcclServerType(HcclServerType::CCU, "ascend950");'
        "FormatMatchMode(FormatCheckOption::STRICT).EnableFallBack(); AICore().LaunchWithZeroEleOutputTensors(true);"
        'Comment(CommentSection::BRIEF, "short"); AICPU().UserDefined(true).ExtendCfgInfo("opInfo.x", "1");'
    ).defs
    y, z = opdef.outputs
    assert (y.init_values, y.shape_depends_on_compute, y.comment) == ((("float32", 1.0),), True, "why")
    assert (z.init_value, z.kind) == (0, "virtual")
    assert (opdef.hccl_groups, opdef.hccl_servers) == (("g", "h"), {"ascend950": "ccu"})
    assert (opdef.format_match_mode, opdef.fallback, opdef.launch_with_empty_outputs) == ("strict", True, True)
    assert (opdef.comments, opdef.host_cpu) == ({"brief": ("short",)}, None)
    assert {
        "opInfo.userDefined": "True",
        "opInfo.engine": "DNN_VM_AICPU",
        "opInfo.x": "1",
    }.items() < opdef.aicpu.items()


def test_a_config_registered_by_macro():
    before = "REGISTER_OP_AICORE_CONFIG(Op, kirinx90, []() { OpAICoreConfig c; c.DynamicFormatFlag(true); return c; });"
    assert read_body(f'Input("a").{TWO};', before).defs[0].socs["kirinx90"].config == {"dynamicFormat.flag": "true"}


@pytest.mark.parametrize(
    ("body", "rule"),
    [
        (f'Input("a").{TWO}.Format({{ge::FORMAT_ND}});', "misaligned-lists"),
        (f'Input("a").{TWO}.DataTypeList({{ge::DT_BOOL}});', "rejected-call"),
        (f'Input("a").{TWO}.FormatList({{ge::FORMAT_ND, ge::FORMAT_ND}});', "rejected-call"),
        (f'Input("a").{TWO}.Format({{}});', "rejected-call"),
        (f'Input("a").{TWO}.Follow("b");', "rejected-call"),
        (f'Input("a").{TWO}.To("b");', "rejected-call"),
        ('Input("a");', "incomplete-port"),
        (
            f'Input("a").{TWO}.{NCHW}; OpAICoreConfig c; c.Input("a").{TWO}; AICore().AddConfig("mc62", c);',
            "incomplete-port",
        ),
        (f'Input("a").{TWO}; Input("a").{TWO};', "repeated-declaration"),
        (ADD, "repeated-declaration"),
        ('Input("a").DataType({ge::DT_IN8});', "no-such-dtype"),
        ('Input("a").DataType({ge::DT_INT8}).Format({ge::FORMAT_DN});', "no-such-format"),
    ],
)
def test_faults(body, rule):
    assert [(fault.rule, fault.line) for fault in read_body(body + ADD).faults] == [(rule, 6)]


def test_too_many_rows_are_refused():
    body = "".join(f'Input("a{n}").DataTypeList({{ge::DT_INT32, ge::DT_INT64}});' for n in range(40))
    assert "20,000 rows" in read_body(body + ADD).unread[0].message


def test_an_op_type_that_is_not_text():
    assert "not a name" in read_def(Path("d.cpp"), DEF.replace("OpDef(name)", "OpDef(TYPES)")).unread[0].message


def test_equality_is_of_meaning():
    def read(text):
        return read_def(Path("d.cpp"), text)

    respelt = "\n\n" + DEF.replace("Format(FORMATS)", "FormatList({ge::FORMAT_ND})").replace(".ParamType(REQUIRED)", "")
    assert read(respelt) == read(DEF) != read(DEF.replace("0.5f", "0.6f"))
