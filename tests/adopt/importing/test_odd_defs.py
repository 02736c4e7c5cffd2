"""Defs and binary.json files that CANN tolerates are adopted: as they are, or with a correction that is announced."""

import json
import re

import pytest
import yaml

from opgen.adopt.importing.adoption import files_of
from opgen.adopt.importing.result import Fate
from opgen.spec.loader import load_spec
from tests.support.hand_written import BINARY, BINARY_PATH, DEF, DEF_PATH, FILES, PROTO, PROTO_PATH

BOTH_ND = "Format({ge::FORMAT_ND, ge::FORMAT_ND})"
ADD_CONFIG = 'this->AICore().AddConfig("ascend950");'
OVERRIDES = (
    f'OpAICoreConfig config; config.Input("x").DataType(TYPES).{BOTH_ND}; config.Output("y").DataType(TYPES).{BOTH_ND};'
    'this->AICore().AddConfig("ascend950", config);'
)


def outcome(result, path):
    verdict = next(verdict for verdict in result.verdicts if verdict.path == path)
    return verdict.fate, verdict.reason


@pytest.fixture
def regenerated(load):
    def regenerated(result, path=DEF_PATH):
        return "".join(next(file.text for file in files_of(load(result.text), "s") if file.path == path).split())

    return regenerated


def test_a_repeated_row_is_dropped(imported, load):
    result = imported({DEF_PATH: DEF.replace("ge::DT_FLOAT16", "ge::DT_FLOAT")})
    assert outcome(result, DEF_PATH) == (Fate.ADOPTED, "1 repeated row of ascend950 will be dropped")
    assert len(load(result.text).rows) == 1


@pytest.mark.parametrize("formats", [["ND"], ["ND", "NCHW", "ND"]])
def test_an_unknown_shape_format_of_another_length_stays_as_it_is(imported, regenerated, formats):
    call = f".UnknownShapeFormat({{{','.join(f'ge::FORMAT_{name}' for name in formats)}}})"
    result = imported({DEF_PATH: DEF.replace(BOTH_ND, BOTH_ND + call, 1)})
    assert outcome(result, DEF_PATH) == (Fate.ADOPTED, "")
    assert yaml.safe_load(result.text)["inputs"]["x"]["unknown_shape_format"] == formats
    assert regenerated(result).count(call) == 1


@pytest.mark.parametrize(
    ("own", "said", "written"),
    [
        (None, "none", None),
        (".DataType({ge::DT_MAX}).Format({ge::FORMAT_END})", "placeholders", "DT_MAX"),
        (".DataType({ge::DT_INT8}).Format({ge::FORMAT_ND})", [{"T": "int8"}], "DT_INT8"),
    ],
)
def test_own_ports_that_no_soc_has_stay_as_they_are(imported, regenerated, own, said, written):
    text = re.sub(r'(this->(?:In|Out)put\("\w"\)).*', rf"\1{own};" if own else "", DEF).replace(ADD_CONFIG, OVERRIDES)
    result = imported({DEF_PATH: text})
    assert outcome(result, DEF_PATH) == (Fate.ADOPTED, "")
    assert yaml.safe_load(result.text)["opdef"] == {"own_ports": said}
    own_dtypes = re.findall(r"this->(?:In|Out)put[^;]*?DataType\(\{ge::(\w+)\}", regenerated(result))
    assert own_dtypes == ([written] * 2 if written else [])


@pytest.mark.parametrize(
    ("more", "rule"),
    [
        ("opdef: {own_ports: none}", "conflicting-settings"),
        ("socs: [ascend950]\nopdef: {own_ports: nothing}", "unknown-name"),
        ("socs: [ascend950]\nopdef: {own_ports: [{x: int8}]}", "row-outside-prototype"),
        ("outputs: {y: {dtype: x, unknown_shape_format: [ND, DN]}}", "unknown-format"),
    ],
)
def test_a_spec_that_misuses_those_keys_gets_a_finding(more, rule):
    loaded = load_spec(f"op: Odd\ninputs: {{x: {{dtype: [float16, float32]}}}}\n{more}\n".encode(), "odd.yaml")
    assert [finding.rule for finding in loaded.findings if finding.severity == "error"] == [rule]


def test_a_computed_soc_is_spelt_out_only_if_it_has_binaries(imported):
    text = DEF.replace(ADD_CONFIG, 'const char* soc = "ascend950"; this->AICore().AddConfig(soc);')
    reason = "the build's search for `AddConfig` will find ascend950 too"
    assert outcome(imported(FILES | {DEF_PATH: text}), DEF_PATH) == (Fate.ADOPTED, reason)
    assert outcome(imported({DEF_PATH: text}), DEF_PATH)[0] is Fate.DISAGREES


def test_a_ports_other_name_in_binary_json_is_corrected(imported, regenerated):
    result = imported(FILES | {BINARY_PATH: BINARY.replace('"y"', '"out"')})
    assert outcome(result, BINARY_PATH) == (Fate.ADOPTED, "output `out` will be named `y`")
    assert '"out"' not in regenerated(result, BINARY_PATH)


def with_second_input(dtypes="TYPES"):
    return DEF.replace("this->Output", f'this->Input("z").DataType({dtypes}).{BOTH_ND};\nthis->Output')


def test_swapped_names_in_binary_json_are_not_corrected(imported):
    binary = json.loads(BINARY)
    for entry in binary["op_list"]:
        entry["inputs"] = [entry["inputs"][0] | {"name": "z"}, entry["inputs"][0] | {"index": 1}]
    result = imported({DEF_PATH: with_second_input(), BINARY_PATH: json.dumps(binary)})
    assert outcome(result, BINARY_PATH)[0] is Fate.DISAGREES


@pytest.mark.parametrize(
    ("name", "count", "reason"), [("Scale_b", 2, "`Scale_b` will be listed once"), ("Other", 3, "")]
)
def test_a_repeated_entry_of_binary_json_does_not_block(imported, regenerated, name, count, reason):
    binary = json.loads(BINARY)
    binary["op_list"].append(binary["op_list"][0] | {"bin_filename": name})
    result = imported(FILES | {BINARY_PATH: json.dumps(binary)})
    assert outcome(result, BINARY_PATH) == (Fate.ADOPTED, reason)
    assert regenerated(result, BINARY_PATH).count("bin_filename") == count


@pytest.mark.parametrize("name", ["x", "input"])
def test_a_spec_accepts_what_either_the_prototype_or_the_def_does(imported, load, name):
    proto = PROTO.replace("x, TensorType({DT_FLOAT, DT_FLOAT16", f"{name}, TensorType({{DT_FLOAT, DT_INT16")
    op = load(imported({DEF_PATH: DEF, PROTO_PATH: proto}).text)
    assert set(op.inputs[0].dtype.values) == {"float32", "int16", "float16"}
    assert [op.inputs[0].dtype_in(row) for row in op.rows] == ["float16", "float32"]


@pytest.mark.parametrize(
    ("doc", "is_tied"),
    [
        ("A tensor.", False),
        ("Has the same shape as x.", False),
        ('Has the same type as "x".', True),
        ("Its dtype must be the same as that of x.", True),
    ],
)
def test_inputs_that_merely_agree_in_every_row_are_not_tied(imported, load, doc, is_tied):
    proto = PROTO.replace("    .OUTPUT", "    .INPUT(z, TensorType({DT_FLOAT, DT_FLOAT16}))\n    .OUTPUT")
    result = imported({DEF_PATH: with_second_input(), PROTO_PATH: proto.replace("输入.", f"输入.\n* z: {doc}")})
    op = load(result.text)
    x, z, y = (port.dtype for port in op.ports)
    assert (x is z, x is y) == (is_tied, True)
    assert [op.dtypes_in(row) for row in op.rows] == [("float16",) * 3, ("float32",) * 3]
    assert outcome(result, PROTO_PATH)[0] is outcome(result, DEF_PATH)[0] is Fate.ADOPTED
