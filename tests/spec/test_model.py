"""What a sound spec means."""

import pytest

from opgen.spec.loader import load_spec
from opgen.spec.model import CaseTensor, Follow, InitValue
from opgen.spec.schema import SPEC_SCHEMA, settings_schema

TWO_VARIABLES = """
op: Demo
types: {A: [int8, int16], B: [float16, float32, int8, int16]}
inputs: {a: {dtype: A}, b: {dtype: B}}
"""


def pairs(op):
    return [f"{row['A']} {row['B']}" for row in op.rows]


def test_without_rows_the_first_variable_declared_varies_slowest(load):
    assert pairs(load(TWO_VARIABLES)) == [
        f"{a} {b}" for a in ("int8", "int16") for b in ("float16", "float32", "int8", "int16")
    ]


def test_the_first_variable_written_varies_slowest_and_unbound_ones_come_last(load):
    op = load(TWO_VARIABLES + "rows: [{B: [float32, float16]}]")
    assert pairs(op) == ["int8 float32", "int16 float32", "int8 float16", "int16 float16"]


def test_a_tied_variable_adds_no_rows(load):
    op = load(TWO_VARIABLES + "rows: [{B: A}, {A: int8, B: float16}]")
    assert pairs(op) == ["int8 int8", "int16 int16", "int8 float16"]


def test_a_socs_own_settings_replace_the_shared_ones(load):
    op = load("""
        op: Demo
        inputs: {x: {dtype: [int8, int16], contiguous: auto}}
        config: {dynamic_format: off, precision_reduce: unset, extend: {opFile.value: demo}}
        socs:
          ascend950:
          Ascend910B:
            rows: [{x: int16}]
            config: {need_check_support: true}
            inputs: {x: {contiguous: unset, kind: optional}}
    """)
    shared, own = op.socs
    assert [row["x"] for row in shared.rows] == ["int8", "int16"]
    assert shared.config.flags["dynamic_format"] is False
    assert "precision_reduce" not in shared.config.flags
    assert (own.name, [row["x"] for row in own.rows], own.config.extend) == ("ascend910b", ["int16"], {})
    assert list(own.config.flags.values()) == [True] * 6
    assert [(soc.inputs[0].contiguous, soc.inputs[0].kind) for soc in op.socs] == [
        ("auto", "required"),
        (None, "optional"),
    ]


def test_groups_expand_and_keep_their_name(load):
    (port,) = load("op: Demo\ninputs: {x: {dtype: [IndexNumberType, bool]}}").inputs
    assert (port.dtype.values, port.dtype.written) == (("int32", "int64", "bool"), ("IndexNumberType", "bool"))


def test_an_in_place_output_shares_variables_and_shape(load):
    op = load("op: Demo\ninputs: {from: {dtype: [int8, int16], format: [NCHW, NHWC]}}\noutputs: {from: }")
    (source,), (result,) = op.inputs, op.outputs
    assert (result.in_place, result.dtype, result.format) == (True, source.dtype, source.format)
    assert result.shape.text == "from_.shape"
    assert len(op.rows) == 4


def test_reading_an_inputs_value_declares_the_dependence_on_every_soc(load):
    op = load("""
        op: Demo
        inputs: {size: {dtype: int64}}
        outputs: {y: {dtype: int8, shape: size.value}}
        socs: [ascend950]
    """)
    assert op.inputs[0].value_depend == op.socs[0].inputs[0].value_depend == "optional"


@pytest.mark.parametrize(
    ("attr_type", "written", "value"),
    [
        ("float", "1e-6", 1e-6),
        ("float", "1", 1.0),
        ("float", "-.inf", float("-inf")),
        ("string", "no", "no"),
        ("string", "010", "010"),
        ("string", "null", "null"),
        ("string", '""', ""),
        ("int", "010", 10),
        ("int", "0x10", 16),
        ("int", "'3'", 3),
        ("bool", "No", False),
        ("dtype", "ge::DT_BF16", "bfloat16"),
        ("dtype", "3", "int32"),
        ("ListListInt", "[[1], []]", ((1,), ())),
    ],
)
def test_a_default_is_read_as_the_type_of_its_attr(load, attr_type, written, value):
    op = load(f"op: Demo\ninputs: {{x: {{dtype: int8}}}}\nattrs: {{a: {{type: {attr_type}, default: {written}}}}}")
    assert (op.attrs[0].default, type(op.attrs[0].default), op.attrs[0].required) == (value, type(value), False)


def test_anchors_aliases_and_merge_keys(load):
    op = load("""
        op: Demo
        x-port: &port {dtype: int8, contiguous: auto}
        inputs:
          a: *port
          b: {contiguous: ignore, <<: *port}
    """)
    assert [(port.name, port.contiguous, port.position.line) for port in op.inputs] == [
        ("a", "auto", 4),
        ("b", "ignore", 5),
    ]


def test_the_rare_settings(load):
    op = load("""
        op: Demo
        types: {A: [int8], B: [int8], C: [int8]}
        inputs:
          a: {dtype: A, unknown_shape_format: unset}
          b: {dtype: B, scalar: single, scalar_to: a, since: 2, unknown_shape_format: NCHW}
        outputs:
          y: {dtype: C, follow: {port: a, aspect: dtype}, init_value: {dtype: fp32, value: 0.5}}
        attrs:
          group: {type: string, required: true, default: all}
          n: {type: int, required: false}
        proto: {promote: {C: [A, B]}}
        opdef: {hccl_groups: group}
    """)
    a, b = op.inputs
    assert (a.unknown_shape_format, op.rows[0][b.unknown_shape_format.name]) == (None, "NCHW")
    assert (b.scalar, b.scalar_to, b.since) == ("single", "a", 2)
    assert (op.outputs[0].follow, op.outputs[0].init_value) == (Follow("a", "dtype"), InitValue(0.5, "float32"))
    assert [attr.when_absent for attr in op.attrs] == [None, 0]
    assert (op.proto.symbols, op.opdef.hccl_groups) == (("A", "B", "C"), ("group",))


def test_a_case_takes_what_it_leaves_out_from_the_first_row_that_fits(load):
    op = load(
        TWO_VARIABLES
        + """
rows: [{A: int8, B: float16}, {A: int16, B: float32}]
cases:
  plain: {inputs: {a: [1], b: []}}
  second_row: {inputs: {a: {data: [[1, 2]]}, b: {shape: [1], dtype: float32}}}
  no_row: {inputs: {a: [1], b: {shape: [1], dtype: int8, format: NCHW}}}
"""
    )
    plain, second_row, no_row = (case.inputs for case in op.cases)
    assert plain == {"a": CaseTensor((1,), "int8", "ND"), "b": CaseTensor((), "float16", "ND")}
    assert second_row["a"] == CaseTensor((1, 2), "int16", "ND", (1, 2))
    assert no_row == {"a": CaseTensor((1,), "int8", "ND"), "b": CaseTensor((1,), "int8", "NCHW")}


CLEAN = "op: Demo\nsummary: 逐元素相加。\ninputs:\n  x: {dtype: [float16, double], kind: optional}\nsocs: [ascend950]\n"
RESPELT = (
    "OP: Demo\n\nSummary: 逐元素相加。\n"
    "Inputs:\n  x: {DType: [ge::DT_FLOAT16, FLOAT64], Kind: OPTIONAL, format: FORMAT_nd}\n"
    "socs: [Ascend950]\n"
)


@pytest.mark.parametrize(
    "data",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.replace("\n", "\r\n").encode(),
        f"---\n{CLEAN}---\n".encode(),
        RESPELT.encode(),
    ],
)
def test_a_file_as_users_save_it_means_the_same(data):
    assert load_spec(data, "a.yaml").op == load_spec(CLEAN.encode(), "a.yaml").op is not None


def test_another_encoding_is_named_as_the_cause():
    (finding,) = load_spec(CLEAN.encode("gbk"), "a.yaml").findings
    assert (finding.rule, finding.line) == ("encoding", 2)


def undescribed(schema, path=""):
    for key, child in schema.get("properties", {}).items():
        if not child.get("description"):
            yield f"{path}.{key}"
        yield from undescribed(child, f"{path}.{key}")
    for keyword in ("items", "additionalProperties"):
        if isinstance(schema.get(keyword), dict):
            yield from undescribed(schema[keyword], f"{path}.*")


@pytest.mark.parametrize("schema", [SPEC_SCHEMA, settings_schema(["ops-math"])])
def test_the_schema_is_valid_and_describes_every_key(schema):
    from jsonschema import Draft7Validator

    Draft7Validator.check_schema(schema)
    assert list(undescribed(schema)) == []
