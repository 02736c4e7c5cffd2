import pytest

from opgen.infer.calls import Call, CallError, TensorDesc
from opgen.tiling.compute import tile
from opgen.tiling.key import encode_key, key_arguments
from tests.support.checkout import SPECS
from tests.support.tiling_specs import KEYED, STARTED, WHOLE

MIB = 1024 * 1024


def _whole(shape, dtype="float32", tensor_format="ND", **attrs):
    desc = TensorDesc(shape, dtype, tensor_format)
    return Call({"x": desc, "other": desc}, attrs)


def _started(shape, axes=(0,)):
    return Call({"x": TensorDesc(shape, "float16", "NCHW"), "axes": TensorDesc((1,), "int32", value=axes)})


def test_a_listed_uint_is_stored_as_its_place(load):
    assert encode_key(key_arguments(load(KEYED)), [999, 1]) == 65550


@pytest.mark.parametrize(("shape", "key"), [((0, 3), 14 + (1 << 16)), ((3,), 0), ((2, 3), 7)])
def test_rules_pick_the_key(load, shape, key):
    assert tile(load(KEYED), "ascend950", Call({"x": TensorDesc(shape, "float16")})).key == key


def test_dtypes_and_formats_are_stored_as_their_enum_values(load):
    tiled = tile(load(WHOLE), "ascend950", _whole((10, 200), "int64", "NCHW", fast=True))
    assert tiled.key_values == {"D_T": "int64", "isFast": 1, "layout": "NCHW", "width": 32}
    assert tiled.key == 9 | 1 << 8 | 0 << 9 | 2 << 17


def test_fields_and_workspace_follow_their_rules(load):
    tiled = tile(load(WHOLE), "Ascend310P", _whole((3, 7), "float16", alpha=0.5))
    assert tiled.data == {
        "totalNum": 21,
        "usedCoreNum": 1,
        "blockFactor": 21,
        "tailBlockFactor": 21,
        "ubFactor": 256,
        "columns": 7,
        "rank": 2,
        "dims": (3, 7, 0),
        "scale": 0.5,
    }
    assert (tiled.blocks, tiled.workspace, tiled.is_complete) == (1, 2 * MIB + 84, True)


def test_an_empty_output_launches_one_block_and_leaves_every_field_zero(load):
    tiled = tile(load(WHOLE), "ascend950", _whole((0, 7)))
    assert tiled.blocks == 1
    assert set(tiled.data.values()) == {0, (0, 0, 0)}


def test_an_empty_input_with_elements_to_write_is_split(load):
    assert tile(load(STARTED), "ascend950", _started((0, 5))).split.total == 5


def test_the_largest_of_several_outputs_is_split(load):
    inputs = {
        "x": TensorDesc((9,), "int32"),
        "size_splits": TensorDesc((3,), "int32", value=(0, 7, 2)),
        "split_dim": TensorDesc((1,), "int32", value=(0,)),
    }
    op = load((SPECS / "split_v.yaml").read_text(encoding="utf-8"))
    assert tile(op, "ascend950", Call(inputs, {"num_split": 3})).split.total == 7


def test_what_a_starter_decides_is_left_open(load):
    tiled = tile(load(STARTED), "ascend910b", _started((4, 6)))
    assert (tiled.key, tiled.data["rowsPerCore"], tiled.data["reduced"]) == (None, None, 4)
    assert tiled.describe().splitlines()[:3] == [
        "tiling on ascend910b (48 cores, 196352 bytes of UB), as the starter is first written",
        "  key              set by the starter",
        "  blocks           1",
    ]


@pytest.mark.parametrize(
    ("soc", "call", "message"),
    [
        (
            "ascend910b",
            _whole((4,), "int64"),
            r"ascend910b has no kernel for \(x int64, other int64, y int64\); it has",
        ),
        ("ascend910_93", _whole((4,), "int8"), "ascend910_93 has no kernel"),
        ("ascend910", _whole((4,)), "no kernel for the SoC `ascend910`; did you mean `ascend910b`"),
        ("ascend950", _whole((0, -1)), "`x` has shape .0, -1., but tiling needs every dim"),
        ("ascend950", _whole((-2,)), "needs every dim"),
        ("ascend950", _whole((2**62, 4, 0)), "overflows int64"),
        ("ascend950", _whole((2**31,)), "`dims` is int32, and cannot hold 2147483648"),
        ("ascend950", _whole((100, 1), extra=254), "`rank` is uint8, and cannot hold 256"),
        ("ascend950", _whole((1, 1, 1, 1)), "`dims` holds 3 items, not 4"),
        ("ascend950", _whole((1,), extra=5), "the workspace cannot be -1 bytes"),
        ("ascend950", _whole((1,), tensor_format="NHWC"), "no kernel has the tiling key"),
    ],
)
def test_refusals_say_why(load, soc, call, message):
    with pytest.raises(CallError, match=message):
        tile(load(WHOLE), soc, call)


def test_a_wrong_output_shape_is_refused(load):
    with pytest.raises(CallError, match=r"`y` has shape \[3, 2\], but must have \[2, 3\]"):
        tile(load(WHOLE), "ascend950", _whole((2, 3)), {"y": TensorDesc((3, 2), "float32")})


def test_a_failed_check_is_refused(load):
    call = Call({"x": TensorDesc((2,), "float32"), "other": TensorDesc((1,), "float32")})
    with pytest.raises(CallError, match=r"x\.shape == other\.shape"):
        tile(load(WHOLE), "ascend950", call, {"y": TensorDesc((2,), "float32")})


def test_an_output_dtype_that_contradicts_its_rule_is_refused(load):
    op = load((SPECS / "cast.yaml").read_text(encoding="utf-8"))
    call = Call({"x": TensorDesc((2,), "float32")}, {"dst_type": "float16"})
    with pytest.raises(CallError, match="`y` is int32, but must be float16"):
        tile(op, "ascend950", call, {"y": TensorDesc((2,), "int32")})


def test_data_that_a_rule_reads_must_be_given(load):
    with pytest.raises(CallError, match="tiling reads the data of `axes`, but it is not a constant"):
        tile(load(STARTED), "ascend950", _started((4, 6), None), {"y": TensorDesc((6,), "float16")})


def test_a_shape_that_the_kernel_decides_is_not_checked_and_the_inputs_are_split(load):
    op = load("""
        op: Unique
        inputs: {x: {dtype: int32}}
        outputs: {y: {dtype: int32, shape: "(unknown,)"}}
        socs: [ascend950]
    """)
    assert tile(op, "ascend950", Call({"x": TensorDesc((5, 3), "int32")})).split.total == 15


WORKSPACE_BY = """
op: Copy
inputs: {x: {dtype: [float16, float32]}}
attrs: {copies: {type: int, default: 1}}
outputs: {y: {dtype: float32, shape: x.shape}}
socs: [ascend950]
tiling: {workspace: "RULE"}
"""


@pytest.mark.parametrize(
    ("rule", "expected"),
    [("x.size * copies", [6, 6, 12, 8]), ("x.size * copies * (2 if x.dtype == float16 else 4)", [12, 24, 48, 32])],
)
def test_a_call_gets_its_own_result_whatever_was_tiled_before(load, rule, expected):
    op = load(WORKSPACE_BY.replace("RULE", rule))
    calls = [((6,), "float16", 1), ((6,), "float32", 1), ((6,), "float32", 2), ((4,), "float32", 2)]
    tiled = [tile(op, "ascend950", Call({"x": TensorDesc(shape, dtype)}, {"copies": n})) for shape, dtype, n in calls]
    assert [each.workspace - each.platform.system_workspace for each in tiled] == expected
    assert [each.row for each in tiled] == [0, 1, 1, 1]
