"""One small bad spec beside each finding. `‸` marks the place that it must point at."""

import pytest

PORTS = "inputs:\n  x: {dtype: [float16, float32]}\noutputs:\n  y: {dtype: x}\n"
OP = "op: Demo\n" + PORTS
ONE_INPUT = "op: Demo\ninputs:\n  x: "
ONE_OUTPUT = "op: Demo\ninputs:\n  x: {dtype: float16}\noutputs:\n  y:\n    dtype: float16\n    "

BAD = [
    ("yaml-syntax", "op: Demo\n‸\tname: a\n", "spaces"),
    ("yaml-syntax", OP + "summary: note‸: this\n", "quote"),
    ("yaml-syntax", OP + "summary: ‸*missing\n", "&missing"),
    ("yaml-syntax", OP + "x-loop: &a [‸*a]\n", "&a"),
    ("yaml-syntax", OP + "summary: a‸\x01b\n", "remove"),
    ("yaml-syntax", OP + "---\n‸op: Other\n", "file of its own"),
    ("yaml-syntax", OP + "attrs: {keep: {type: bool}}\nchecks:\n- ‸! keep\n", "`not`"),
    ("yaml-syntax", OP + "attrs: {keep: {type: bool}}\nchecks:\n- ‸!keep\n", "`not`"),
    ("yaml-syntax", "op：Demo\ninputs‸:\n", "ASCII"),
    ("yaml-syntax", "op:Demo\ninputs‸:\n", "space"),
    ("yaml-syntax", "op:\xa0Demo\ninputs‸:\n", "plain space"),
    ("yaml-syntax", OP + "‸<<<<<<< HEAD\nname: a\n=======\nname: b\n>>>>>>> other\n", "merge conflict"),
    ("yaml-syntax", "‸```yaml\n" + OP + "```\n", "Markdown"),
    ("unquoted-comma", "op: A\noutputs:\n  y: {dtype: int8, shape: ‸broadcast(a, b)}\n", "quote"),
    ("unquoted-comma", ONE_INPUT + "{dtype: int8, doc: ‸One, two, three.}\n", "quote"),
    ("unsupported-version", "version: ‸2\nop: Demo\nfuture: 1\n", "upgrade"),
    ("unknown-key", ONE_INPUT + "{‸dtpye: float16}\n", "`dtype`"),
    ("unknown-key", "op: Demo\n‸input:\n  x: {dtype: int8}\nchecks: [x.rank > 0]\n", "`inputs`"),
    ("duplicate-key", ONE_INPUT + "{dtype: int8}\n  ‸x: {dtype: int8}\n", "rename"),
    ("duplicate-key", OP + "‸OP: Other\n", "remove"),
    ("missing-key", "op: Demo\ninputs:\n  ‸x: {doc: A tensor.}\n", "dtype"),
    ("missing-key", "op: Demo\noutputs:\n  ‸y: {doc: A tensor.}\n", "dtype"),
    ("missing-key", "op: ‸Demo\n", "inputs"),
    ("wrong-type", "op: Demo\ninputs: ‸[x]\n", "`name: ...`"),
    ("wrong-type", ONE_INPUT + "‸int8\n", "`{dtype: ...}`"),
    ("wrong-type", OP + "checks: ‸x.rank > 1\n", "`- `"),
    ("wrong-type", "op: A\ntypes: {T: int8}\ninputs:\n  x: {dtype: [‸T]}\n", "without brackets"),
    ("unknown-key", ONE_INPUT + "{dtype: int8, ‸shape: [2]}\n", "`checks`"),
    ("unknown-key", ONE_INPUT + "{dtype: int8}\noutputs: {y: {dtype: x, ‸formula: x + 1}}\n", "`value`"),
    ("unknown-key", ONE_INPUT + "{dtype: int8}\ncases: {one: {inputs: {x: [2]}, ‸outputs: error}}\n", "`expect`"),
    ("unknown-key", ONE_INPUT + "{dtype: int8}\ncases: {one: {inputs: {x: {‸values: [2]}}}}\n", "`data`"),
    ("unknown-soc", ONE_INPUT + "{dtype: int8}\nsocs: [‸910b]\n", "did you mean `ascend910b`"),
    ("unknown-key", ONE_INPUT + "{‸dtype:int8}\n", "space"),
    ("unknown-key", ONE_INPUT + "{dtype: int8, ‸optional: true}\n", "`kind: optional`"),
    ("unknown-name", OP + "generate: {except: [‸tests]}\n", "cmake"),
    ("unknown-name", ONE_OUTPUT + "shape: ‸shape(x)\n", "`x.shape`"),
    ("unknown-name", ONE_OUTPUT + "shape: (‸int(x.size / 2),)\n", "`//`"),
    ("wrong-type", ONE_OUTPUT + "shape: ‸[2, 3]\n", "(2, 3)"),
    ("wrong-type", OP + "attrs:\n  n: {type: int, default: ‸1.5}\n", "integer"),
    ("wrong-type", OP + "attrs:\n  n: {type: int, default: ‸9223372036854775808}\n", "64 bits"),
    ("wrong-type", OP + "attrs:\n  n: {type: float, default: ‸1e39}\n", "float32"),
    ("wrong-type", OP + "attrs:\n  n: {type: list_int, default: ‸1}\n", "brackets"),
    ("wrong-type", OP + "attrs:\n  n: {type: list_int, default: [1, ‸a]}\n", "integer"),
    ("wrong-type", "op: A\ntypes: {T: int8}\ninputs:\n  x: {dtype: T, format: ‸T}\n", "formats"),
    ("invalid-value", ONE_INPUT + "{dtype: int8, kind: ‸dynamc}\nchecks:\n- len(x) > 0\n", "`dynamic`"),
    ("invalid-value", OP + "attrs:\n  n: {type: ‸flot}\nchecks: [n > 0]\n", "`float`"),
    ("invalid-value", OP + "reference: ‸../other.py:f\n", "beside"),
    ("invalid-value", OP + "rows: \n- {x: float16}\nconfig: {dynamic_format: ‸maybe}\n", "unset"),
    ("unknown-dtype", ONE_INPUT + "{dtype: [bfloat16, ‸flaot16]}\nrows: [{x: float16}]\n", "`float16`"),
    ("invalid-value", OP + "host_cpu: {languages: [CPP, ‸pyton]}\n", "`python`"),
    ("invalid-value", OP + "host_cpu: {languages: ‸pyton}\n", "`python`"),
    ("unknown-dtype", ONE_INPUT + "{dtype: ‸DT_IN16}\n", "`int16`"),
    ("unknown-dtype", ONE_INPUT + "{dtype: [‸float16，float32]}\n", "ASCII commas"),
    ("unknown-format", ONE_INPUT + "{dtype: int8, format: ‸FRACTL_NZ}\n", "`FRACTAL_NZ`"),
    ("unknown-soc", OP + "socs: [‸kirinx9030]\n", "`kirin9030`"),
    ("renamed-soc", OP + "socs: [‸ascend910_95]\n", "`ascend950`"),
    ("unknown-name", ONE_OUTPUT + "shape: x.shape + ‸xx.shape\n", "`x`"),
    ("unknown-name", ONE_OUTPUT + "shape: >\n      x.shape\n      + ‸xx.shape\n", "`x`"),
    ("unknown-name", ONE_OUTPUT + 'shape: "x.shape + ‸xx.shape"\n', "`x`"),
    ("unknown-name", OP + "rows: [{‸y: float16}]\n", "the variable `x`"),
    ("unknown-name", OP + "socs:\n  ascend950:\n    inputs: {‸xx: {contiguous: auto}}\n", "`x`"),
    ("unknown-name", OP + "generate: {only: [‸protto]}\n", "`proto`"),
    ("unknown-name", OP + "socs: [ascend950]\ngenerate: {only: [‸binary/ascend910b]}\n", "`ascend950`"),
    ("unknown-name", OP + "cases:\n  a: {inputs: {x: [1]}, expect: {‸z: [1]}}\n", "y"),
    ("duplicate-name", OP + "attrs:\n  ‸x: {type: int}\n", "rename"),
    ("duplicate-name", OP + "let:\n  ‸y: 1\n", "rename"),
    ("duplicate-name", OP + "socs: [ascend950, ‸Ascend950]\n", "remove"),
    ("duplicate-value", ONE_INPUT + "{dtype: [half, ‸fp16]}\n", "remove"),
    ("invalid-name", OP + "category: ‸../up\n", "joined"),
    ("invalid-name", OP + "category: ‸/abs\n", "joined"),
    ("invalid-name", OP + "category: ‸a\\b\n", "joined"),
    ("invalid-name", OP + "name: ‸a/b\n", "letters"),
    ("invalid-name", 'op: ‸"Demo\\n"\n' + PORTS, "letters"),
    ("invalid-name", "op: Demo\ninputs:\n  ‸输入: {dtype: int8}\n", "ASCII"),
    ("reserved-name", "op: Demo\ninputs:\n  ‸class: {dtype: int8}\n", "another"),
    ("reserved-name", "op: Demo\ninputs:\n  ‸workspace: {dtype: int8}\n", "another"),
    ("reserved-name", "op: ‸OpDef\n" + PORTS, "another"),
    ("reserved-name", ONE_INPUT + "{dtype: int8}\n  ‸X: {dtype: int8}\n", "rename"),
    ("reserved-name", OP + "attrs:\n  keep_dims: {type: bool}\n  ‸keepDims: {type: bool}\n", "rename"),
    ("duplicate-row", OP + "rows:\n- x: [float16, float32]\n- ‸x: half\n", "remove"),
    ("row-outside-prototype", OP + "rows:\n- x: [float16, ‸int8]\n", "float32"),
    ("row-outside-prototype", "op: A\ninputs: {a: {dtype: [int8, bool]}, b: {dtype: int8}}\nrows: [{b: ‸a}]\n", "int8"),
    ("unused-name", OP + "types:\n  ‸T: [int8]\n", "remove"),
    ("unused-name", OP + "let:\n  ‸n: x.rank\n", "remove"),
    ("kind-without-key", OP + "generate: {also: [‸host_cpu]}\n", "`host_cpu: true`"),
    ("kind-without-key", OP + "host_cpu: false\ngenerate: {also: ‸host_cpu}\n", "`host_cpu: true`"),
    ("kind-without-key", OP + "frameworks: {tensorflow: A}\ngenerate: {also: [tf_plugin, ‸onnx_plugin]}\n", "{onnx:"),
    ("default-outside-choices", OP + "attrs:\n  m: {type: string, default: ‸same, choices: [SAME]}\n", "`SAME`"),
    ("attr-not-in-def", OP + "attrs:\n  ‸t: {type: tensor}\n  n: {type: int}\n", "move"),
    ("conflicting-settings", ONE_INPUT + "{dtype: int8}\noutputs:\n  x: {dtype: ‸int16}\n", "remove"),
    ("conflicting-settings", "op: A\ninputs:\n  ‸x: {dtype: int8, scalar_to: int8}\n", "scalar"),
    ("conflicting-settings", ONE_INPUT + "{dtype: int8}\noutputs:\n  ‸y: {dtype: bool, follow: x}\n", "share"),
    ("conflicting-settings", OP + "config:\n  extend: {‸dynamicFormat.flag: 'true'}\n", "dynamic_format"),
    (
        "format-forced-to-nd",
        "op: A\ninputs:\n  ‸x: {dtype: int64, format: NCHW}\nchecks:\n- x.value[0] > 0\n",
        "remove",
    ),
    ("value-depend-dtypes", "op: A\ninputs:\n  ‸x: {dtype: int32, value_depend: required}\nsocs: ascend950\n", "int64"),
    ("value-depend-dtypes", "op: A\ninputs:\n  ‸x: {dtype: half, value_depend: required}\nsocs: ascend950\n", "only"),
    ("invalid-case", OP + "cases:\n  ‸a: {expect: {y: [1]}}\n", "inputs"),
    ("invalid-case", OP + "cases:\n  a: {inputs: {x: {shape: [1], dtype: ‸int8}}}\n", "expect: error"),
    ("invalid-case", OP + "cases:\n  a: {inputs: {x: ‸[2, -2]}}\n", "[-2]"),
    ("invalid-case", OP + "cases:\n  a: {inputs: {x: {data: ‸[[1], [1, 2]]}}}\n", "equally"),
    ("invalid-case", OP + "cases:\n  a: {inputs: {x: {shape: [3], ‸data: [1, 2]}}}\n", "shape"),
    ("invalid-case", ONE_INPUT + "{dtype: int8}\ncases:\n  a: {inputs: {x: {‸data: [128]}}}\n", "dtype"),
    ("invalid-case", ONE_INPUT + "{dtype: int8, kind: dynamic}\ncases:\n  a: {inputs: {x: ‸[2, 3]}}\n", "list"),
]


@pytest.mark.parametrize(("rule", "marked", "hint"), BAD, ids=[f"{row[0]}-{i}" for i, row in enumerate(BAD)])
def test_one_mistake_gives_one_finding_at_its_place(lint, rule, marked, hint):
    before = marked[: marked.index("‸")].split("\n")
    findings = lint(marked.replace("‸", ""))
    assert [(f.rule, f.line, f.column) for f in findings] == [(rule, len(before), len(before[-1]) + 1)]
    assert hint in findings[0].hint


def test_mistakes_of_every_stage_are_reported_in_one_run(lint):
    findings = lint("""
        op: Demo
        op: Again
        sumary: Text.
        inputs:
          x: {dtype: [flaot16, float32], contiguous: 3}
          class: {dtype: int8}
        outputs:
          y: {dtype: int8, shape: x.rank}
        socs: [ascend951]
        rows: [{class: bool}]
    """)
    assert [(f.line, f.rule) for f in findings] == [
        (2, "duplicate-key"),
        (3, "unknown-key"),
        (5, "unknown-dtype"),
        (5, "invalid-value"),
        (6, "reserved-name"),
        (8, "rule-type"),
        (9, "unknown-soc"),
        (10, "row-outside-prototype"),
    ]


def test_a_comment_switches_a_rule_off_for_its_line_only(lint):
    findings = lint("""
        op: Demo
        inputs:
          class: {dtype: int8}  # opgen: ignore[reserved-name, duplicate-row]
          union: {dtype: int8}
    """)
    assert [(f.line, f.rule) for f in findings] == [(4, "reserved-name")]


def test_a_fatal_rule_says_that_it_cannot_be_switched_off(lint):
    (finding,) = lint(ONE_INPUT + "{dtype: flaot16}  # opgen: ignore[unknown-dtype]\n")
    assert "cannot be switched off" in finding.hint


def test_a_key_that_is_let_pass_is_not_taken_for_a_similar_one(load):
    assert load(OP + "names: other  # opgen: ignore[unknown-key]\n").name == "demo"


@pytest.mark.parametrize("elements", ["[0.5, 2]", "[1, -2]", "[-3]", "[[0.5]]"])
def test_elements_written_as_a_shape_are_pointed_to_data(lint, elements):
    findings = lint(f"op: A\ninputs: {{x: {{dtype: float32}}}}\ncases:\n  one: {{inputs: {{x: {elements}}}}}\n")
    assert findings
    assert all("`data`" in finding.hint for finding in findings)
