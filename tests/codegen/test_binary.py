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
        ("{}", 4),
        ("{simplified_key_mode: 1}", 5),
        ("{simplified_key_mode: 1, optional_input_mode: gen_placeholder}", 4),
        ("{format_match: agnostic}", 3),
        ("{ports: {x: {dtype_match: bytes}, y: {dtype_match: bytes}}}", 3),
        ("{format_match: agnostic, dtype_match: bytes}", 2),
    ],
)
def test_rows_that_the_runtime_cannot_tell_apart_share_a_binary(binaries, section, count):
    assert len(binaries(section)) == count


def test_a_row_that_no_listed_file_serves_gets_its_own(binaries):
    files = "{Half: {T: fp16}, Pack_float32_ND_int32: {T: bf16}}"
    assert list(binaries(f"{{format_match: agnostic, simplified_key_mode: 1, files: {files}}}")) == [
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


def test_each_row_gets_each_variant_that_no_file_gives_it(binaries):
    found = binaries(
        """{format_match: agnostic, files: {Pack_own: {T: float16, with: {attrs: {axis: 0}, simplified_key: own}}},
        variants: {first: {attrs: {axis: 0}, simplified_key: "diy,{T}/{bias}/{x.format}"},
                   bare: {absent: bias, simplified_key: "diy,{T}"}}}"""
    )
    assert {name: entry["simplified_key"] for name, entry in found.items()} == {
        "Pack_own": "own",
        "Pack_bfloat16_ND_float32_first": "diy,27/0/2",
        "Pack_float32_ND_float32_first": "diy,0/0/2",
        "Pack_float32_ND_int32_first": "diy,0/3/2",
        "Pack_float16_ND_float32_bare": "diy,1",
        "Pack_bfloat16_ND_float32_bare": "diy,27",
        "Pack_float32_ND_float32_bare": "diy,0",
    }
    first, bare = found["Pack_float32_ND_int32_first"], found["Pack_float32_ND_float32_bare"]
    assert (first["attrs"][0]["value"], first["inputs"][1]["dtype"]) == (0, "int32")
    assert (bare["attrs"][0]["value"], bare["inputs"][1]) == (None, None)


def _entries(render, port, rest=""):
    spec = f"op: Move\ninputs: {{x: {port}}}\noutputs: {{y: {{dtype: bool}}}}\nsocs: ascend950\n{rest}"
    return json.loads(render(spec + "\ngenerate: {only: binary}")[f"{FOLDER}/move_binary.json"])["op_list"]


def test_a_row_that_is_looked_up_as_another_is_listed_in_that_ones_binary(render):
    (entry,) = _entries(render, "{dtype: [int32, int4], bin_query_dtype: int4}")
    (x,), (y,) = entry["inputs"], entry["outputs"]
    assert (x["dtype"], x["dtypeForBinQuery"], x["formatForBinQuery"]) == ("int4", ["int4", "int32"], ["ND", "ND"])
    assert y["dtypeForBinQuery"] == ["bool", "bool"]


def test_a_row_keeps_its_binary_where_a_match_mode_overrides_the_query(render):
    assert len(_entries(render, "{dtype: [int32, int4], bin_query_dtype: int4}", "binary: {dtype_match: bytes}")) == 2


def test_bytes_join_only_the_dtypes_that_the_compiler_joins(render):
    entries = _entries(render, "{dtype: [int8, bool, qint8, int4, float4_e2m1]}", "binary: {dtype_match: bytes}")
    assert [entry["inputs"][0]["dtype"] for entry in entries] == ["int8", "qint8", "int4", "float4_e2m1"]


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
        ("{variants: {a: {simplified_key: '{TT}'}}}", "unknown-name", "did you mean `T`"),
        ("{variants: {a/b: {}}}", "invalid-name", "cannot name a binary"),
        ("{variants: {a: {}}, files: {A: {T: fp16}}, only_listed: true}", "conflicting-settings", "`variants`"),
        ("{only_listed: true}", "conflicting-settings", "no binary is listed"),
    ],
)
def test_mistakes(lint, section, rule, words):
    (finding,) = lint(f"{SPEC}  {section}")
    assert finding.rule == rule
    assert words in f"{finding.message} {finding.hint}"
