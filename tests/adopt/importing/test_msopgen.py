import copy
import json
import random

import pytest
import yaml

from opgen.adopt.importing.msopgen import import_msopgen
from opgen.adopt.importing.result import Imported
from tests.support.cli import opgen
from tests.support.spec_mutations import mutated

OPERATOR = {
    "op": "PickCustom",
    "language": "cpp",
    "input_desc": [
        {"name": "x", "param_type": "required", "format": ["ND", "NCHW"], "type": ["fp16", "float"]},
        {"name": "index", "param_type": "optional", "format": "ND", "type": "int32"},
    ],
    "output_desc": [{"name": "y", "param_type": "dynamic", "format": ["ND"], "type": ["half", "float32"]}],
    "attr": [
        {"name": "axis", "param_type": "required", "type": "int"},
        {"name": "mode", "param_type": "optional", "type": "string", "default_value": "模式"},
    ],
}
TEXT = json.dumps([OPERATOR], indent=2, ensure_ascii=False)
SPEC = """\
op: PickCustom

types:
  T: [float16, float32]
inputs:
  x: {dtype: T, format: [ND, NCHW]}
  index: {dtype: int32, kind: optional}
attrs:
  axis: {type: int}
  mode: {type: string, default: 模式}
outputs:
  y: {dtype: T, kind: dynamic}

socs: [ascend910b]
rows:
  - {T: float16, x.format: ND}
  - {T: float32, x.format: NCHW}
"""


@pytest.fixture
def outcomes(tmp_path):
    def outcomes(content):
        path = tmp_path / "my ops.json"
        path.write_bytes(content if isinstance(content, bytes) else json.dumps(content, indent=2).encode())
        return list(import_msopgen(path, ["ascend910b"]))

    return outcomes


def other_case(text):
    for word in ("op", "input_desc", "name", "param_type", "type", "required", "optional", "fp16", "string"):
        text = text.replace(f'"{word}"', f'"{word.upper()}"')
    return text.replace('"NCHW"', '" nchw"').replace("default_value", "defaultValue")


@pytest.mark.parametrize(
    "data",
    [
        TEXT.encode(),
        TEXT.encode("utf-8-sig"),
        TEXT.encode("utf-16"),
        TEXT.replace("\n", "\r\n").encode(),
        other_case(TEXT).encode(),
        json.dumps(OPERATOR).encode(),
    ],
    ids=["plain", "bom", "utf-16", "crlf", "letter case", "no list"],
)
def test_a_file_as_people_save_it(outcomes, data):
    (result,) = outcomes(data)
    assert (result.folder, result.text) == ("pick_custom", SPEC)


@pytest.mark.parametrize(
    ("attr_type", "written", "default"),
    [
        ("list_int", "{0,1}", [0, 1]),
        ("listInt", "[]", []),
        ("list_int", "1, 2", [1, 2]),
        ("list_int", [3], [3]),
        ("list_list_int", "{{1, 2}, {3}}", [[1, 2], [3]]),
        ("list_float", "{0.5f, 1}", [0.5, 1.0]),
        ("list_bool", "[True, false]", [True, False]),
        ("bool", "False", False),
        ("bool", True, True),
        ("float", "1e-5f", 1e-5),
        ("float", 2, 2.0),
        ("int", "-1", -1),
        ("int", 2.0, 2),
        ("int", "", None),
        ("string", "", ""),
        ("str", "1.0", "1.0"),
        ("type", "DT_FLOAT16", "float16"),
        ("type", 27, "bfloat16"),
    ],
)
def test_defaults(outcomes, attr_type, written, default):
    attr = {"name": "a", "param_type": "optional", "type": attr_type, "default_value": written}
    (result,) = outcomes(OPERATOR | {"attr": [attr]})
    assert repr(yaml.safe_load(result.text)["attrs"]["a"].get("default")) == repr(default)


@pytest.mark.parametrize(
    ("port", "rows"),
    [
        ({"type": ["IndexNumberType", "bool"], "format": ["ND", "NCHW"]}, ["int32 ND", "int64 ND", "bool NCHW"]),
        ({"type": ["I8_NHWC", "F16_5HD", "BOOL_Default"]}, ["int8 NHWC", "float16 NC1HWC0", "bool ND"]),
        ({"type": ["fp16", "fp16"], "format": "ND"}, ["float16 ND"]),
    ],
)
def test_types(outcomes, load, port, rows):
    (result,) = outcomes({"op": "One", "input_desc": [{"name": "x", **port}]})
    op = load(result.text)
    assert [f"{op.inputs[0].dtype_in(row)} {op.inputs[0].format_in(row)}" for row in op.rows] == rows


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ('"fp16"', '"flaot16"', "did you mean `float16`"),
        ('"NCHW"', '"NCWH"', "is not a format"),
        ('"dynamic"', '"dynamc"', "did you mean `dynamic`"),
        ('"output_desc"', '"outputs_desc"', "did you mean `output_desc`"),
        ('"name": "index"', '"name": "x"', "`x` is declared twice"),
        ('"name": "axis"', '"name": "axis", "NAME": "dim"', "`NAME` is given twice"),
        ('"type": "int"', '"type": "integral"', "is not an attr type"),
        ('"type": "int"', '"type": "int", "default_value": "1.5"', "is not of type int"),
        ('"language": "cpp",', '"language": "cpp",,', "this is not JSON"),
        ('"PickCustom"', '"../Pick"', "cannot be a name"),
    ],
)
def test_a_mistake_is_reported_on_its_line(outcomes, old, new, words):
    line = TEXT[: TEXT.index(old)].count("\n") + 1
    findings = outcomes(TEXT.replace(old, new).encode())
    assert any(finding.line == line and words in f"{finding.message} {finding.hint}" for finding in findings)
    assert not any(isinstance(finding, Imported) for finding in findings)


def test_every_fault_is_reported_and_other_operators_go_on(outcomes):
    faulty = copy.deepcopy(OPERATOR)
    faulty["input_desc"][0]["type"].append("int8")
    faulty["input_desc"][1]["type"] = ["int8", "int16", "int32"]
    first, second, result = outcomes([faulty, OPERATOR])
    assert first.message == "`x` has 3 types and 2 formats"
    assert second.message == "`y` has 2 types, and `index` has 3"
    assert result.text == SPEC


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (TEXT.replace("模式", "中文").encode("gbk"), "not UTF-8"),
        (b"[" * 100_000, "nested too deeply"),
        (b" " * 2_000_001, "larger than"),
        (b"[]", "describes no operator"),
        (b"7", "an object is expected"),
    ],
    ids=["gbk", "deep", "large", "empty", "number"],
)
def test_a_file_that_cannot_be_read(outcomes, data, words):
    (finding,) = outcomes(data)
    assert words in finding.message


JUNK = [
    None,
    True,
    -1,
    1e999,
    10**30,
    "",
    " ",
    "{",
    "{1,",
    "all",
    "x",
    "class",
    "\0",
    "\ud800",
    [],
    [[]],
    {},
    [None],
    ["ND"] * 3,
]


def with_junk(value, generator):
    if generator.random() < 0.04:
        return generator.choice(JUNK)
    if isinstance(value, dict):
        return {key: with_junk(item, generator) for key, item in value.items() if generator.random() > 0.02}
    return [with_junk(item, generator) for item in value] if isinstance(value, list) else value


def test_mutations_give_a_sound_spec_or_findings(outcomes, lint):
    generator = random.Random(3)
    specs = 0
    for _ in range(300):
        for content in (mutated(TEXT, generator).encode(), with_junk([OPERATOR], generator)):
            results = outcomes(content)
            assert results
            for result in results:
                if isinstance(result, Imported):
                    specs += 1
                    assert not [finding for finding in lint(result.text) if finding.severity == "error"]
                else:
                    assert result.message
                    assert result.hint
    assert specs > 30


def test_the_samples_of_msopgen(cann_sources, tmp_path):
    samples = [path for path in (cann_sources / "msopgen").rglob("*.json") if '"param_type"' in path.read_text()]
    if not samples:
        pytest.skip("there is no checkout of msopgen")
    for number, sample in enumerate(samples):
        specs = tmp_path / str(number)
        assert opgen("import", sample, "--out", specs, "--soc", "ascend910b", cwd=tmp_path).status == 0
        assert opgen("generate", specs, "--out", specs / "out", cwd=tmp_path).status == 0
