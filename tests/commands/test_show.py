import json

SPEC = """\
op: Pick
category: index
inputs:
  x: {dtype: [float16, float32], contiguous: auto}
  axes: {dtype: int64, kind: optional, value_depend: required}
outputs:
  y: {dtype: int32, kind: dynamic}
attrs:
  eps: {type: float, default: 0.1}
  limit: {type: float, default: .inf}
  to: {type: dtype, default: int32}
  sizes: {type: list_int}
socs:
  ascend950: {}
  ascend910b: {rows: [x: float32]}
generate: {only: [def, binary/ascend950]}
"""


def test_json_has_what_the_def_resolves_to(tree):
    tree.write("specs/scale.yaml", SPEC)
    (record,) = json.loads(tree.succeeds("show", "--format", "json").out)
    assert (record["folder"], record["op"], record["generate"]) == ("index/pick", "Pick", ["def", "binary/ascend950"])
    assert record["attrs"] == [
        {"name": "eps", "type": "float", "required": False, "default": 13421773 / 2**27},
        {"name": "limit", "type": "float", "required": False, "default": "inf"},
        {"name": "to", "type": "int", "required": False, "default": 3},
        {"name": "sizes", "type": "list_int", "required": True},
    ]
    assert record["socs"]["ascend950"]["inputs"][0] == {
        "name": "x",
        "kind": "required",
        "contiguous": "auto",
        "value_depend": None,
        "dtypes": ["float16", "float32"],
        "formats": ["ND", "ND"],
        "unknown_shape_formats": ["ND", "ND"],
    }
    assert record["socs"]["ascend910b"]["outputs"][0]["dtypes"] == ["int32"]
    assert record["socs"]["ascend910b"]["config"]["needCheckSupport.flag"] == "false"


def test_text_has_a_table_of_rows_for_each_soc(tree):
    tree.write("specs/scale.yaml", SPEC)
    assert "ascend910b: 1 row\n  x        axes   y\n  float32  int64  int32\n" in tree.succeeds("show").out


def test_a_bad_spec_does_not_spoil_the_json_of_the_others(tree):
    tree.write("specs/bad.yaml", "op: [")
    result = tree.run("show", "--format", "json")
    assert (result.status, "specs/bad.yaml" in result.err) == (1, True)
    (record,) = json.loads(result.out)
    assert "binary" in record["generate"]


def test_socs_with_equal_tables_share_them(tree):
    text = tree.succeeds("show").out
    assert "ascend910b, ascend950: 2 rows\n" in text
    assert text.count("precision_reduce.flag") == 1


def test_private_attrs_stand_apart_from_the_defs(tree):
    tree.write("specs/scale.yaml", SPEC.replace("socs:", "  _shift: {type: int, default: 3, private: true}\nsocs:"))
    (record,) = json.loads(tree.succeeds("show", "--format", "json").out)
    assert [attr["name"] for attr in record["attrs"]] == ["eps", "limit", "to", "sizes"]
    assert record["private_attrs"] == [{"name": "_shift", "type": "int", "required": False, "default": 3}]
    assert ["_shift", "private", "int", "3"] in map(str.split, tree.succeeds("show").out.splitlines())
