import json

import pytest

SPEC = """
op: Pack
types: {T: [float16, bfloat16, float32]}
inputs:
  x: {dtype: T, kind: dynamic, format: [ND, NCHW]}
  bias: {dtype: [float32, int32], kind: optional}
attrs:
  axis: {type: int, default: 0}
  dst: {type: dtype, default: float32}
outputs:
  y: {dtype: T}
socs: [ascend950]
rows:
  - {T: [float16, bfloat16, float32], bias: float32, x.format: ND}
  - {T: float32, bias: int32, x.format: ND}
  - {T: float32, bias: float32, x.format: NCHW}
generate: {only: binary}
binary:
"""
FOLDER = "op_host/config/ascend950"


@pytest.fixture
def binaries(render):
    def binaries(section):
        document = json.loads(render(f"{SPEC}  {section}")[f"{FOLDER}/pack_binary.json"])
        return {entry["bin_filename"]: entry for entry in document["op_list"]}

    return binaries


def test_an_entry(binaries):
    tensor = {"dtype": "float16", "format": "ND", "shape": [-2]}
    section = "{attrs: {dst: bfloat16}, ports: {y: {format_match: fixed, shape: [-1]}}}"
    assert binaries(section)["Pack_float16_ND_float32"] == {
        "bin_filename": "Pack_float16_ND_float32",
        "inputs": [
            [{**tensor, "name": "x", "index": 0, "paramType": "dynamic"}],
            {**tensor, "name": "bias", "index": 1, "paramType": "optional", "dtype": "float32"},
        ],
        "outputs": [
            {
                **tensor,
                "name": "y",
                "index": 0,
                "paramType": "required",
                "shape": [-1],
                "format_match_mode": "FormatFixed",
            }
        ],
        "attrs": [{"name": "axis", "dtype": "int", "value": None}, {"name": "dst", "dtype": "int", "value": 27}],
    }


@pytest.mark.parametrize(
    ("section", "count"),
    [
        ("{}", 5),
        ("{format_match: agnostic}", 4),
        ("{ports: {x: {dtype_match: bytes}, y: {dtype_match: bytes}}}", 4),
        ("{format_match: agnostic, dtype_match: bytes}", 2),
    ],
)
def test_rows_that_the_runtime_cannot_tell_apart_share_a_binary(binaries, section, count):
    assert len(binaries(section)) == count


def test_a_row_that_no_listed_file_serves_gets_its_own(binaries):
    assert list(binaries("{format_match: agnostic, files: {Half: {T: fp16}, Pack_float32_ND_int32: {T: bf16}}}")) == [
        "Half",
        "Pack_float32_ND_int32",
        "Pack_float32_ND_float32",
        "Pack_float32_ND_int32_2",
    ]


def test_settings_of_single_files(binaries):
    files = """{attrs: {axis: 1}, only_listed: true, files: {
        A: {T: float16},
        B: {T: float16, with: {attrs: {axis: 2}, simplified_key: "diy,1/1"}},
        C: {T: float32, x.format: ND, with: {absent: bias}}}}"""
    found = binaries(files)
    assert {name: entry["attrs"][0]["value"] for name, entry in found.items()} == {"A": 1, "B": 2, "C": 1}
    assert [entry.get("simplified_key") for entry in found.values()] == [None, "diy,1/1", None]
    assert found["C"]["inputs"][1] is None


@pytest.mark.parametrize(("mode", "line"), [("0", None), ("1", "default=1"), ("None", "default=None")])
def test_the_ini_is_written_only_where_it_says_something(render, mode, line):
    ini = render(f"{SPEC}  simplified_key_mode: {mode}").get(f"{FOLDER}/pack_simplified_key.ini")
    assert ini.endswith(f"[Pack]\n{line}\n") if line else ini is None


@pytest.mark.parametrize(
    ("section", "rule", "words"),
    [
        ("{files: {A: {T: float32}}}", "conflicting-settings", "also give `bias`"),
        ("{files: {A: {T: float16, bias: int32}}}", "conflicting-settings", "not among the SoC's rows"),
        ("{files: {A: {TT: float16}}}", "unknown-name", "did you mean `T`"),
        ("{files: {A: {T: flaot16}}}", "unknown-dtype", "float16"),
        ("{files: {../A: {T: float16}}}", "invalid-name", "cannot name a binary"),
        ("{files: {A: {T: float16, with: {absent: x}}}}", "unknown-name", "an optional input"),
        ("{ports: {z: {dtype_match: bytes}}}", "unknown-name", "a port"),
        ("{attrs: {axis: high}}", "wrong-type", "int"),
        ("{only_listed: true}", "conflicting-settings", "no binary is listed"),
    ],
)
def test_mistakes(lint, section, rule, words):
    (finding,) = lint(f"{SPEC}  {section}")
    assert finding.rule == rule
    assert words in f"{finding.message} {finding.hint}"
