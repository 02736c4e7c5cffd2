"""`frameworks` in a spec: its findings, `show`, `breaking`, and the table of ONNX's operators."""

import json
import runpy

import pytest

from opgen.commands.breaking.compare import breaking_changes
from opgen.spec.onnx.operators import DTYPE_BY_NUMBER
from tests.support.checkout import ROOT

HEAD = """\
op: Mine
inputs:
  x: {dtype: float32}
outputs:
  y: {dtype: float32}
attrs:
  slope: {type: float, default: 1}
  grid: {type: list_list_int, default: []}
  _hidden: {type: int, default: 0, private: true}
frameworks:
"""
ELU = "onnx: {op: Elu, opsets: [6, 22], attrs: {slope: alpha}}"


def pointed_at(text, finding):
    return text.splitlines()[finding.position.line - 1][finding.position.column - 1 :]


@pytest.mark.parametrize(
    ("entry", "rule", "place"),
    [
        ("onnx: {op: Elu, opsets: [22, 6]}", "invalid-value", "[22, 6]"),
        ("onnx: {op: Elu, opsets: [6]}", "invalid-value", "[6]"),
        ("onnx: {op: Elu, opsets: [6, 7, 8]}", "invalid-value", "[6, 7, 8]"),
        ("onnx: {op: Elu, opsets: []}", "invalid-value", "opsets"),
        ("onnx: {op: Elu, opsets: [0, 6]}", "invalid-value", "0, 6"),
        ("onnx: {op: Elu, opsets: [6, 99999999999]}", "invalid-value", "999"),
        ("onnx: {op: Elu, opsets: [6, last]}", "wrong-type", "last"),
        ("onnx: {op: Elu, opsets: 6}", "wrong-type", "6"),
        ("onnx: {op: Elu}", "missing-key", "onnx"),
        ("onnx: Elu", "wrong-type", "Elu"),
        ("onnx: [Elu]", "wrong-type", "Elu"),
        ("onnx: {op: 'ai.onnx::6::Elu', opsets: [6, 6]}", "invalid-name", "'ai"),
        ("onnx: {op: Elu, opsets: [6, 6], domain: 'a b'}", "invalid-name", "'a b"),
        ("onnx: [{op: Elu, opsets: [6, 9]}, {op: Elu, opsets: [9, 12]}]", "conflicting-settings", "Elu, opsets: [9"),
        ("onnx: {op: Elu, opsets: [6, 6], attrs: {slop: alpha}}", "unknown-name", "slop"),
        ("onnx: {op: Elu, opsets: [6, 6], attrs: {slope: alfa}}", "unknown-to-framework", "alfa"),
        ("onnx: {op: Elu, opsets: [6, 6], attrs: {slope: [a]}}", "wrong-type", "[a]"),
        ("onnx: {op: Elu, opsets: [6, 6], attrs: {_hidden: alpha}}", "invalid-private-attr", "_hidden"),
        ("onnx: {op: Softmax, opsets: [13, 13], attrs: {slope: axis}}", "framework-attr-type", "axis"),
        ("onnx: {op: Own, opsets: [1, 1], attrs: {grid: cells}}", "framework-attr-type", "cells"),
        ("onnx: {op: Sofmax, opsets: [13, 13]}", "unknown-to-framework", "Sofmax"),
        ("onnx: {op: Gelu, opsets: [13, 20]}", "unknown-to-framework", "[13"),
        ("onnx: {op: MaxPool, opsets: [12, 12]}", "unconvertible-node", "MaxPool"),
        ("onnx: {op: Add, opsets: [14, 14]}", "unconvertible-node", "Add"),
        ("tensorflow: [Elu, Elu]", "duplicate-value", "Elu]"),
        ("tensorflow: ''", "invalid-name", "''"),
        ("tensorflow:", "missing-key", "tensorflow"),
        ("tensorflow: {op: Elu, attrs: {x: N}}", "unknown-name", "x"),
        ("tensorflow: {op: Elu, attrs: {grid: cells}}", "framework-attr-type", "grid"),
        ("tensorflow: {op: Elu, defaults: {slope: steep}}", "wrong-type", "steep"),
        ("tensorflow: {op: Elu, defaults: {slope: {a: 1}}}", "wrong-type", "{a"),
        ("tensorflow: {op: Elu, defaults: {slop: 1}}", "unknown-name", "slop"),
        ("tensorflow: {op: Elu, defaults: {grid: []}}", "framework-attr-type", "grid"),
        ("tensorflow: {op: Elu, defaults: {_hidden: 1}}", "invalid-private-attr", "_hidden"),
        (
            "tensorflow: {op: Elu, attrs: {slope: null}, defaults: {slope: null}}",
            "conflicting-settings",
            "slope: null}}",
        ),
        ("onnx: {op: Elu, opsets: [6, 6], defaults: {slope: null}}", "conflicting-settings", "slope"),
        ("tensorflow: {op: Elu, formats: {z: NHWC}}", "unknown-name", "z"),
        ("tensorflow: {op: Elu, formats: {x: NHCW}}", "unknown-format", "NHCW"),
        ("tensorflow: {op: Elu, formats: {x: [ND]}}", "wrong-type", "[ND"),
        ("caffe: Elu", "unknown-key", "caffe"),
    ],
)
def test_a_mistake_is_one_finding_at_its_place(lint, entry, rule, place):
    text = f"{HEAD}  {entry}\n"

    [finding] = lint(text)

    assert finding.rule == rule
    assert pointed_at(text, finding).startswith(place)


@pytest.mark.parametrize(
    "entry",
    [
        ELU,
        "onnx: {op: Elu, opsets: [6, 6], domain: '', attrs: {slope: null}}",
        "onnx: {op: NPUElu, opsets: [6, 6]}",
        "onnx: {op: Sofmax, opsets: [1, 1], domain: my.ops}",
        "tensorflow: {op: [Elu, 'Addons>Elu'], attrs: {slope: alpha}}",
    ],
)
def test_sound_entries_have_no_finding(lint, entry):
    assert lint(f"{HEAD}  {entry}\n") == []


def test_a_required_attr_needs_a_source_in_every_opset(lint):
    spec = "op: Sum\ninputs: {x: {dtype: int8}}\nattrs: {axes: {type: list_int}}\nframeworks:\n  onnx: "

    assert lint(spec + "{op: ReduceSum, opsets: [1, 12]}") == []
    [finding] = lint(spec + "{op: ReduceSum, opsets: [1, 13]}")
    assert finding.message == "`axes` is required, but ONNX's ReduceSum of opset 13 does not give it"


def test_dynamic_ports_must_be_countable(lint):
    spec = "op: Join\ninputs: {x: {dtype: int8, kind: dynamic}, last: {dtype: int8}}\nframeworks:\n  "

    assert [each.rule for each in lint(spec + "onnx: {op: Sum, opsets: [8, 8]}")] == ["unconvertible-node"]
    assert [each.rule for each in lint(spec + "tensorflow: AddN")] == ["unknown-to-framework"]
    assert lint(spec + "tensorflow: AddN\nattrs: {N: {type: int}}") == []


def test_show_resolves_the_defaults(tree):
    tree.write("specs/scale.yaml", f"{HEAD}  tensorflow: Elu\n  {ELU}\n")

    [record] = json.loads(tree.succeeds("show", "--format", "json").out)

    assert record["frameworks"] == {
        "tensorflow": {"op": ["Elu"], "attrs": {"slope": "slope", "grid": "grid"}},
        "onnx": [{"op": "Elu", "domain": "ai.onnx", "opsets": [6, 22], "attrs": {"slope": "alpha"}}],
    }
    assert {"tf_plugin", "onnx_plugin"} <= set(record["generate"])
    assert "ai.onnx, opsets 6 to 22  slope: alpha" in tree.succeeds("show").out


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        (ELU, ELU.replace("[6, 22]", "[1, 25]") + "\n  tensorflow: Elu", []),
        (ELU, ELU.replace("[6, 22]", "[8, 22]"), [("dropped-origin", "in opset 6, 7,")]),
        (ELU, ELU.replace("alpha", "null"), [("remapped-attr", "`slope` no longer comes from the attr `alpha`")]),
        ("tensorflow: [A, B]", "tensorflow: B", [("dropped-origin", "TensorFlow's `A`")]),
        ("tensorflow: A", "tensorflow: {op: A, attrs: {slope: alpha}}", [("remapped-attr", "the attr `slope`")]),
        ("tensorflow: A", "tensorflow: {op: A, defaults: {slope: 1}}", []),
        ("tensorflow: {op: A, defaults: {slope: null}}", "tensorflow: A", []),
        ("tensorflow: A", "tensorflow: {op: A, defaults: {slope: null}}", [("remapped-attr", "another default")]),
        (ELU, ELU.replace("}}", "}, defaults: {slope: 2}}"), [("remapped-attr", "`slope` has another default")]),
        ("tensorflow: {op: A, formats: {x: NHWC}}", "tensorflow: A", [("remapped-attr", "`x` gets another format")]),
    ],
)
def test_breaking_changes(load, old, new, expected):
    findings = list(breaking_changes(load(f"{HEAD}  {old}"), load(f"{HEAD}  {new}")))

    assert [finding.rule for finding in findings] == [rule for rule, _ in expected]
    assert all(words in finding.message for finding, (_, words) in zip(findings, expected, strict=True))


@pytest.mark.parametrize(
    ("old", "new", "entry", "rule"),
    [
        ("float, default: 1", "float", "attrs: {slope: null}", "missing-key"),
        ("default: 1", "default: 1, choices: [1]", "defaults: {slope: 2}", "default-outside-choices"),
        ("x: {", "x: {kind: dynamic, ", "attrs: {x: null}", "wrong-type"),
        ("x: {", "x: {kind: optional, ", "formats: {x: NHWC}", "conflicting-settings"),
    ],
)
def test_what_the_attr_or_the_port_rules_out(lint, old, new, entry, rule):
    text = f"{HEAD.replace(old, new)}  tensorflow: {{op: A, {entry}}}\n"

    assert [finding.rule for finding in lint(text) if finding.position.line == 11] == [rule]


def test_show_has_defaults_and_formats(tree):
    tree.write("specs/scale.yaml", HEAD + "  tensorflow: {op: A, defaults: {slope: .inf}, formats: {x: nhwc}}")

    assert 'defaults {"slope": "inf"}; formats {"x": "NHWC"}' in tree.succeeds("show").out


def test_the_tables_are_those_of_onnx():
    onnx = pytest.importorskip("onnx")
    from opgen.cann.dtypes import find_dtype

    ours = json.loads((ROOT / "opgen/spec/onnx/operators.json").read_text("utf-8"))
    installed = runpy.run_path(str(ROOT / "scripts/onnx_table.py"))["table"]()
    # The last opset of a release may still change.
    settled = min(ours["last_opset"], onnx.defs.onnx_opset_version())

    def before(table):
        return {(op, since): each for op in table for since, each in table[op].items() if int(since) < settled}

    assert before(ours["operators"]) == before(installed)
    for number in set(DTYPE_BY_NUMBER) & set(onnx.TensorProto.DataType.values()) - {onnx.TensorProto.STRING}:
        assert find_dtype(onnx.helper.tensor_dtype_to_np_dtype(number).name) == DTYPE_BY_NUMBER[number]
