import json

import pytest
import yaml

from opgen.adopt.importing.result import Fate
from tests.support.hand_written import BINARY, BINARY_PATH, DEF, DEF_PATH, FILES, PROTO, PROTO_PATH

KINDS = {PROTO_PATH: "proto", DEF_PATH: "def", BINARY_PATH: "binary"}
INI_PATH = "op_host/config/ascend950/scale_simplified_key.ini"
ADD_CONFIG = 'this->AICore().AddConfig("ascend950");'
BOTH_ND = "Format({ge::FORMAT_ND, ge::FORMAT_ND})"


def edited(path, old, new):
    assert old in FILES[path]
    return FILES | {path: FILES[path].replace(old, new)}


def verdict_on(result, path):
    return next(verdict for verdict in result.verdicts if verdict.path == path)


def test_the_spec_reads_as_a_person_would_write_it(imported):
    assert imported(FILES).text.splitlines() == [
        "op: Scale",
        "category: math",
        "summary: Scales a tensor.",
        "description: |-",
        "  Third-party framework compatibility",
        "  None.",
        "",
        "types:",
        "  T: [float16, float32]",
        "inputs:",
        "  x: {dtype: T, doc: 输入.}",
        "attrs:",
        "  factor: {type: float, default: 0.1}",
        "  dst_type: {type: dtype, default: float16}",
        "outputs:",
        "  y: {dtype: T}",
        "unknown_shape_format: unset",
        "",
        "socs: [ascend950]",
        "binary: {attrs: {dst_type: float16}, files: {Scale_b: {T: float32}, Scale_a: {T: float16}}}",
        "generate: {only: [proto, def, binary]}",
    ]


@pytest.mark.parametrize(
    ("path", "old", "new", "fate", "words"),
    [
        (PROTO_PATH, "DT_FLOAT, DT_FLOAT16", "DT_FLOAT", Fate.DISAGREES, "inputs `x` would gain float16"),
        (PROTO_PATH, "DT_FLOAT, ", "DT_FLOAT, DT_IN16, ", Fate.DISAGREES, "would lose DT_IN16"),
        (PROTO_PATH, "Float, 0.1", "Float, 0.5", Fate.DISAGREES, "attrs `factor` default: 0.5"),
        (PROTO_PATH, ".INPUT(x", ".OPTIONAL_INPUT(x", Fate.DISAGREES, "kind: optional would become required"),
        (PROTO_PATH, ".INPUT(x", ".INPUT(input", Fate.DISAGREES, "name: input would become x"),
        (PROTO_PATH, "namespace ge {", "namespace ge {\nint Helper();", Fate.SAYS_MORE, "line 3"),
        (PROTO_PATH, "(Scale)", "(Other)", Fate.FOREIGN, "does not declare this operator"),
        (BINARY_PATH, '"float16"', '"int8"', Fate.DISAGREES, "`Scale_a` is for a row that the def lacks"),
        (BINARY_PATH, '"float16"', '"float32"', Fate.DISAGREES, "row 1 of the def has no binary"),
        (BINARY_PATH, "Scale_a", "Scale_b", Fate.DISAGREES, "two binaries are named `Scale_b`"),
        (BINARY_PATH, '"index": 0', '"index": 1', Fate.DISAGREES, "index: 1 would become 0"),
        (BINARY_PATH, '"index": 0', '"index": 0, "range": [[1, -1]]', Fate.DISAGREES, "range"),
        (BINARY_PATH, '"value": null', '"value": "high"', Fate.SAYS_MORE, "not of type float"),
        (BINARY_PATH, '"value": 1', '"value": 999', Fate.DISAGREES, "not a dtype"),
        (BINARY_PATH, '"value": 1', '"value": true', Fate.DISAGREES, "not a dtype"),
        (BINARY_PATH, ', "value": null', "", Fate.SAYS_MORE, "no `value`"),
        (BINARY_PATH, '"index": 0', '"index": false', Fate.UNREAD, "not an integer"),
        (
            PROTO_PATH,
            "    .ATTR(factor, Float, 0.1)",
            "#ifndef Q\n#define Q\n.ATTR(factor, Float, 0.1)\n#endif",
            Fate.SAYS_MORE,
            "#ifndef Q",
        ),
        (PROTO_PATH, "namespace ge {", "#undef LIMIT\nnamespace ge {", Fate.SAYS_MORE, "#undef LIMIT"),
        (PROTO_PATH, "namespace ge {", "#pragma pack(1)\nnamespace ge {", Fate.SAYS_MORE, "#pragma pack"),
        (PROTO_PATH, "0.1)", "V)\n#define V 0.5\n#undef V\n#define V 0.1\n", Fate.SAYS_MORE, "#define V 0.1"),
        (BINARY_PATH, '"op_list"', "op_list", Fate.UNREAD, "not JSON"),
        (DEF_PATH, ADD_CONFIG, f"{ADD_CONFIG} this->AICore().SetCheckSupport(Check);", Fate.SAYS_MORE, "C++ function"),
        (DEF_PATH, ADD_CONFIG, f"{ADD_CONFIG} Configure(this);", Fate.UNREAD, "Configure"),
        (DEF_PATH, ADD_CONFIG, f'{ADD_CONFIG} // this->AICore().AddConfig("mc62");', Fate.DISAGREES, "would lose mc62"),
        (BINARY_PATH, '"name": "factor"', '"name": "scale"', Fate.DISAGREES, "scale would become factor"),
        (DEF_PATH, "Float(0.1)", 'Float(0.1).Comment("How much.")', Fate.DISAGREES, "comment"),
    ],
)
def test_a_file_that_would_change_is_left_alone(imported, load, path, old, new, fate, words):
    result = imported(edited(path, old, new))
    verdict = verdict_on(result, path)
    assert verdict.fate is fate
    assert words in verdict.reason
    assert f"# Not adopted: {path}: " in result.text
    assert load(result.text).generate.only == tuple(kind for other, kind in KINDS.items() if other != path)


def test_an_operator_may_have_attrs_alone(imported):
    text = "\n".join(line for line in DEF.splitlines() if "put(" not in line)
    binary = json.loads(BINARY)
    binary["op_list"] = [binary["op_list"][0] | {"inputs": [], "outputs": []}]
    result = imported({DEF_PATH: text, BINARY_PATH: json.dumps(binary)})
    assert yaml.safe_load(result.text)["generate"] == {"only": ["def", "binary"]}


def test_an_optional_attr_without_a_default_gets_none(imported):
    attrs = yaml.safe_load(imported({DEF_PATH: DEF.replace("Float(0.1)", "Float()")}).text)["attrs"]
    assert attrs["factor"] == {"type": "float", "required": False}


@pytest.mark.parametrize(("path", "other"), [(DEF_PATH, "op_host/old_def.cpp"), (PROTO_PATH, "op_graph/old_proto.h")])
def test_a_file_is_not_renamed(imported, path, other):
    files = {other if name == path else name: text for name, text in FILES.items()}
    assert verdict_on(imported(files), other).fate is Fate.MISNAMED


@pytest.mark.parametrize(("path", "copy"), [(DEF_PATH, "op_host/old_def.cpp"), (PROTO_PATH, "op_host/scale_proto.h")])
def test_neither_of_two_registrations_is_adopted(imported, path, copy):
    result = imported(FILES | {copy: FILES[path]})
    assert verdict_on(result, path).reason == f"{copy} declares this operator too"
    assert KINDS[path] not in yaml.safe_load(result.text)["generate"]["only"]


def test_a_wider_prototype_gives_the_variable_and_the_def_the_rows(imported):
    result = imported(edited(PROTO_PATH, "TensorType({DT_FLOAT, DT_FLOAT16})", "TensorType::FLOAT()"))
    spec = yaml.safe_load(result.text)
    assert (spec["types"], spec["rows"]) == ({"T": ["FLOAT()"]}, [{"T": ["float16", "float32"]}])
    assert verdict_on(result, PROTO_PATH).fate is Fate.ADOPTED


def test_a_dtype_name_with_one_meaning_is_corrected(imported):
    verdict = verdict_on(imported(edited(PROTO_PATH, "DT_FLOAT,", "DT_FLOAT32,")), PROTO_PATH)
    assert (verdict.fate, verdict.reason) == (Fate.ADOPTED, "`DT_FLOAT32` will become `DT_FLOAT`")


@pytest.mark.parametrize(
    ("body", "mode"), [("default=None", "none"), ("default=0", None), ("default=1\nascend950=0", None)]
)
def test_an_ini_is_adopted_only_if_the_spec_must_say_it(imported, body, mode):
    result = imported(FILES | {INI_PATH: f"[Scale]\n{body}\n"})
    assert yaml.safe_load(result.text)["binary"].get("simplified_key_mode") == mode
    assert any(verdict.path == INI_PATH for verdict in result.verdicts) == bool(mode)


def test_a_soc_without_binary_json_does_not_get_one(imported):
    files = edited(DEF_PATH, ADD_CONFIG, f'{ADD_CONFIG}\nthis->AICore().AddConfig("ascend910b");')
    assert yaml.safe_load(imported(files).text)["generate"] == {"only": ["proto", "def", "binary/ascend950"]}


def test_bom_and_crlf_change_nothing(imported):
    saved = {path: "\ufeff" + text.replace("\n", "\r\n") for path, text in FILES.items()}
    assert imported(saved).text == imported(FILES).text


def test_an_operators_guard_around_the_whole_header_is_kept(imported, load):
    result = imported(
        FILES | {PROTO_PATH: f"#ifndef OPS_PROTO_DEF_SCALE\n#define OPS_PROTO_DEF_SCALE\n{PROTO}#endif\n"}
    )
    assert verdict_on(result, PROTO_PATH).fate is Fate.ADOPTED
    assert load(result.text).proto.guard


def test_the_repair_of_a_dtype_list_is_announced(imported):
    verdict = verdict_on(imported(edited(PROTO_PATH, "DT_FLOAT, ", "DT_FLOAT ")), PROTO_PATH)
    assert verdict.fate is Fate.ADOPTED
    assert "line 11 will be repaired" in verdict.reason


def test_a_misspelt_dtype_of_a_symbol_is_not_corrected(imported):
    """GE does compile the list of a `DATATYPE` clause."""
    text = PROTO.replace("TensorType({DT_FLOAT, DT_FLOAT16})", '"T"')
    text = text.replace(".OP_END", ".DATATYPE(T, TensorType({DT_FLOAT32, DT_FLOAT16})).OP_END")
    assert verdict_on(imported(FILES | {PROTO_PATH: text}), PROTO_PATH).is_refusal
