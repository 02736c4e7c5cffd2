import re

import pytest

from opgen.cann.dtypes import DTYPE_BY_ENUM, GROUPS, find_dtype, find_group
from opgen.cann.formats import FORMATS, find_format
from opgen.cann.names import snake_case


@pytest.mark.parametrize(
    ("spelling", "name"),
    [
        ("DT_FLOAT", "float32"),
        ("ge::DT_BF16", "bfloat16"),
        ("fp16", "float16"),
        ("Half", "float16"),
        ("float64", "double"),
        ("FLOAT", "float32"),
        ("DT_IN16", None),
    ],
)
def test_dtype_spellings(spelling, name):
    assert find_dtype(spelling) == name


def test_the_float_group_needs_more_than_its_bare_name():
    assert [find_group(text) for text in ("FLOAT", "FLOAT()", "numbertype")] == [None, "FLOAT", "NumberType"]


def test_format_spellings():
    assert [find_format(text) for text in ("ge::FORMAT_ND", "c1hwncoc0", "N")] == ["ND", "C1HWNCoC0", None]


@pytest.mark.parametrize(
    ("op_type", "folder"),
    [
        ("AddV2", "add_v2"),
        ("ConcatD", "concat_d"),
        ("ExtendConv2D", "extend_conv2d"),
        ("Conv2DV2", "conv2d_v2"),
        ("BNTrainingReduce", "bn_training_reduce"),
        ("MaxPool3DWithArgmaxV2", "max_pool3d_with_argmax_v2"),
    ],
)
def test_snake_case(op_type, folder):
    assert snake_case(op_type) == folder


def header(cann_sources, name):
    return next((cann_sources / "metadef").glob(f"inc/**/graph/{name}")).read_text("utf-8")


def test_enum_values_are_those_of_metadef(cann_sources):
    text = header(cann_sources, "c_types.h")
    dtypes = {enum: int(value) for enum, value in re.findall(r"C_(DT_\w+) = (\d+)", text)}
    assert {enum: dtype.value for enum, dtype in DTYPE_BY_ENUM.items()} == dtypes
    assert [*FORMATS, "END", "MAX"] == re.findall(r"^\s+C_FORMAT_(\w+)", text, re.MULTILINE)


def test_groups_are_those_of_metadef(cann_sources):
    found = re.findall(r"TensorType (\w+)\(\) \{\s*return TensorType\{(.*?)\}", header(cann_sources, "types.h"), re.S)
    groups = {name: {DTYPE_BY_ENUM[enum].name for enum in re.findall(r"DT_\w+", body)} for name, body in found}
    assert {name: set(dtypes) for name, dtypes in GROUPS.items()} == groups
