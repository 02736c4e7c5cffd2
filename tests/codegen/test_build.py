"""What CANN's build needs of the generated files. The expected names and faults are those that its tools give."""

import ast
import json
import re

import pytest

from opgen.cann.build import KNOWN_TO_COMPILER, TAKEN_ATTR_NAMES, UNKNOWN_TO_OP_INFO
from opgen.cann.dtypes import DTYPES
from opgen.cann.formats import FORMATS, MISSPELT_BY_OP_BUILD
from opgen.cann.names import op_build_name
from opgen.codegen.job import Job
from opgen.codegen.layouts import LAYOUTS
from opgen.codegen.render import render as render_job
from opgen.spec.model import Selection
from opgen.spec.model.settings import Settings
from tests.support.cli import opgen

X = "x: {dtype: [float16, float32]}"
BIAS = "bias: {dtype: float32, kind: optional}"


def spec_of(rest="", op="Demo", inputs=X, output="dtype: x"):
    return f"op: {op}\ninputs: {{{inputs}}}\noutputs: {{y: {{{output}}}}}\nsocs: [ascend950]\n{rest}"


def attr(text):
    return spec_of(f"attrs: {{{text}}}")


def binary(text, inputs=X):
    return spec_of(f"attrs: {{how: {{type: string}}, n: {{type: int}}}}\nbinary: {{{text}}}", inputs=inputs)


def extend(text, op="Demo"):
    return spec_of(f"config: {{extend: {{{text}}}}}", op)


@pytest.fixture
def findings(load):
    def findings(spec, layout="ops-math", **settings):
        job = Job(load(spec), LAYOUTS[layout], Settings(layout=layout, **settings), "spec.yaml")
        return [finding for finding in render_job(job).findings if not finding.rule.endswith("-not-generated")]

    return findings


def _stated(files):
    (text,) = (files[path] for path in files if path.endswith("_def.cpp"))
    return dict(re.findall(r'ExtendCfgInfo\("(.*?)", "(.*?)"\)', text))


@pytest.mark.parametrize(
    ("op", "name"),
    [("AddV2", "add_v2"), ("Scale2D", "scale2_d"), ("Conv2DV2", "conv2_dv2"), ("RNNGrad", "rnn_grad"), ("A_B", "a_b")],
)
def test_the_name_that_op_build_derives(op, name):
    assert op_build_name(op) == name


@pytest.mark.parametrize("layout", LAYOUTS)
def test_the_def_states_the_names_that_op_build_would_get_wrong(render, layout):
    files = render(spec_of(op="Scale2D"), layout)
    assert _stated(files) == {"opFile.value": "scale2d", "opInterface.value": "scale2d"}
    assert " scale2d(" in next(text for path, text in files.items() if path.endswith("op_kernel/scale2d.cpp"))
    assert _stated(render(spec_of(), layout)) == {}


def test_a_kernel_named_after_the_op_type_is_reached_from_the_file_named_after_the_folder(render, findings):
    spec = spec_of("name: doubler", op="TwiceOf")
    files = render(spec)
    assert _stated(files) == {"opFile.value": "doubler"}
    assert '#include "twice_of.cpp"' in files["op_kernel/doubler.cpp"]
    assert " twice_of(" in files["op_kernel/twice_of.cpp"]
    assert findings(spec) == []
    assert "op_kernel/doubler.cpp" not in render(spec, "aclnn-launch")


@pytest.mark.parametrize("kinds", ["only: [def]", "except: [kernel]"])
@pytest.mark.parametrize("name", ["scale2d", "scale2_d"])
def test_the_def_states_nothing_new_for_a_hand_written_kernel(render, kinds, name):
    assert _stated(render(spec_of(f"name: {name}\ngenerate: {{{kinds}}}", "Scale2D"))) == {}


def test_show_has_the_stated_names(tmp_path):
    (tmp_path / "a.yaml").write_text(spec_of(op="Scale2D"))
    (record,) = json.loads(opgen("show", "a.yaml", "--format", "json", cwd=tmp_path).out)
    assert record["socs"]["ascend950"]["config"]["opInterface.value"] == "scale2d"


SIZE = "op: Demo\ninputs: {n: {dtype: int32%s}}\noutputs: {y: {dtype: float32, shape: n.value}}\nsocs: [ascend950]"


@pytest.mark.parametrize(
    ("spec", "reason"),
    [
        (spec_of(op="Scale2D"), "writes aclnn_scale2_d.cpp"),
        (SIZE % "", "no int64 twin"),
        (SIZE % ", value_depend: undeclared", "the host reads `n`"),
        (attr("n: {type: int, since: 1}"), "`since` but is required"),
        (spec_of(output="dtype: x, since: 1"), "not an optional input"),
        (attr(r"pattern: {type: string, default: '\d+'}"), "into C++ unescaped"),
        (attr("out: {type: int}"), "named `out`"),
        (attr("ret: {type: int}"), "named `ret`"),
        (spec_of(inputs=f"{X}, y: {{dtype: x, kind: optional}}"), "the in-place `y` is optional"),
        (attr("Class: {type: int}"), "named `class`"),
        (attr("n_: {type: int}"), "a parameter would be named"),
    ],
)
def test_the_starter_has_no_api_derived_where_that_would_fail(render, spec, reason):
    text = render(spec)["CMakeLists.txt"]
    assert "    ACLNNTYPE aclnn_exclude\n" in text
    assert reason in text.replace("\n# ", " ")


def test_ops_nn_takes_a_derived_api_under_any_name(render):
    assert "    ACLNNTYPE aclnn\n" in render(spec_of(op="Scale2D"), "ops-nn")["CMakeLists.txt"]


def test_an_undeclared_dependency_reaches_inference_and_tiling_but_not_the_def(render, lint):
    spec = SIZE % ", value_depend: undeclared"
    files = render(spec)
    assert lint(spec) == []
    assert "ValueDepend" not in files["op_host/demo_def.cpp"]
    assert ".InputsDataDependency({0})" in files["op_host/demo_infershape.cpp"]
    assert any(re.search(r"DATA_INPUTS\b.*\{0\}", text) for text in files.values())


FAULTS = [
    *((attr(f"{name}: {{type: int}}"), "build-refuses", name) for name in ("lambda", "src", "kernel_name", "list")),
    (attr("x_in__: {type: int}"), "build-refuses", "x_in__"),
    (spec_of("attrs: {len: {type: int}}", inputs="x: {dtype: int8, kind: dynamic}"), "build-refuses", "`len`"),
    (attr("n: {type: float, default: inf}"), "build-refuses", "not finite"),
    (attr("n: {type: list_float, default: [1, nan]}"), "build-refuses", "not finite"),
    (attr("s: {type: string, default: 'a\"'}"), "build-refuses", "a quote"),
    *(
        (attr(f"s: {{type: string, default: '{text}'}}"), "build-refuses", "a backslash")
        for text in ("a\\", r"\x", '"#')
    ),
    (attr(r's: {type: string, default: "a\n"}'), "build-refuses", "a line break"),
    (attr(r"s: {type: string, default: '\x41'}"), "build-misreads", "as `A`"),
    (attr("s: {type: string, default: 'a\"\"c'}"), "build-misreads", "as `ac`"),
    (attr("s: {type: string, default: a=b}"), "build-misreads", "as `a`"),
    (attr("s: {type: string, default: a b}"), "build-misreads", "as `ab`"),
    (spec_of(op="Print"), "build-refuses", "`print`"),
    (spec_of(op="My_Op"), "unlisted-binary", "op type `My`"),
    (spec_of(output="dtype: x, init_value: 7"), "build-refuses", "only 0"),
    (spec_of(output="dtype: x, init_value: {dtype: float32, value: 1e-9}"), "build-misreads", "6 decimals"),
    (spec_of("opdef: {fallback: true}", output="dtype: x, kind: optional"), "build-refuses", "fallback"),
    (spec_of(inputs="x: {dtype: uint2}", output="dtype: int8"), "build-refuses", "uint2"),
    (spec_of(inputs="x: {dtype: qint8}", output="dtype: int8"), "build-refuses", "qint8"),
    (
        spec_of(
            "binary: {only_listed: true, files: {Demo_a: {x: int8}}}",
            "Demo",
            "x: {dtype: [int8, quint8]}",
            "dtype: bool",
        )
        + "\ngenerate: {except: binary}",
        "build-refuses",
        "quint8",
    ),
    (spec_of(inputs="x: {dtype: int8, format: NCL}"), "build-refuses", "NCL"),
    (spec_of(inputs=f"{X}, op_type: {{dtype: x}}"), "build-refuses", "`op_type`"),
    (extend("plain: 1"), "build-refuses", "`plain`"),
    (extend("heavyOp.flag: yes"), "build-refuses", "heavyOp"),
    (extend("opFile.value: demo_kernel"), "kernel-not-found", "folder `demo_kernel`"),
    (extend("opFile.value: demo_910b"), "kernel-not-found", "folder `demo_910b`"),
    (extend("opFile.value: scale2d_apt", "Scale2D"), "kernel-not-found", "folder `scale2_d`"),
    (extend("kernelSrc.value: other"), "kernel-not-found", "other.cpp"),
    (spec_of("config: {dynamic_shape: off}"), "kernel-not-found", "dynamic_shape"),
    (binary("files: {Demo_v1.2: {x: fp16}}"), "build-refuses", "name of a kernel"),
    (binary("files: {half_v1: {x: fp16}}"), "unlisted-binary", "op type `half`"),
    (binary("simplified_key_mode: 2"), "build-refuses", "simplified_key_mode"),
    (binary("shape: [4]"), "unlisted-binary", "`shape`"),
    (binary("simplified_key_mode: 1, attrs: {n: 1}"), "unlisted-binary", "the int `n`"),
    (binary("files: {Demo_a: {x: fp16, with: {absent: bias}}}", f"{X}, {BIAS}"), "unlisted-binary", "without `bias`"),
    (binary("simplified_key_mode: 1, variants: {a: {absent: bias}}", f"{X}, {BIAS}"), "unlisted-binary", "every input"),
    (
        binary("simplified_key_mode: 1, variants: {a: {}, b: {absent: x}}", "x: {dtype: int8, kind: optional}"),
        "build-refuses",
        "the only input",
    ),
    (binary("optional_input_mode: no_placeholder", f"{X}, {BIAS}"), "build-misreads", "ignores"),
    (binary("variants: {a: {attrs: {how: a}}, b: {attrs: {how: b}}}"), "duplicate-binary-key", "same lookup key"),
    (binary("variants: {a: {simplified_key: one}}"), "duplicate-binary-key", "same lookup key"),
    (binary("files: {Demo_a: {x: fp16, with: {attrs: {how: a}}}}"), "missing-binary-variant", "value of `how`"),
    (binary("files: {Demo_a: {x: fp16, with: {simplified_key: k}}}"), "missing-binary-variant", "`simplified_key`"),
    (binary("simplified_key_mode: 1", f"{X}, {BIAS}"), "missing-binary-variant", "leave `bias` out"),
    (binary("simplified_key_mode: 1", "x: {dtype: int8, kind: dynamic}"), "missing-binary-variant", "counts"),
    (spec_of(inputs="x: {dtype: float16, bin_query_dtype: bfloat16}"), "build-misreads", "not a row"),
    (spec_of(inputs=f"{X}, b: {{dtype: [int8, int32], kind: optional}}"), "shared-binary", "int32 for `b`"),
]


@pytest.mark.parametrize(("spec", "rule", "words"), FAULTS, ids=[words for _, _, words in FAULTS])
def test_faults(findings, spec, rule, words):
    (finding,) = findings(spec)
    assert finding.rule == rule
    assert words in finding.message


@pytest.mark.parametrize(
    ("spec", "layout"),
    [
        (attr("len: {type: int}, lambda: {type: list_string}"), "ops-math"),
        (attr("n: {type: float, default: inf, required: true}"), "ops-math"),
        (attr("lambda: {type: int}").replace("[ascend950]", "[]"), "ops-math"),
        (attr("s: {type: string, default: a b}"), "ops-nn"),
        (attr(r"s: {type: string, default: '\d+'}"), "ops-math"),
        (extend("opFile.value: demo_apt"), "ops-math"),
        (extend("opFile.value: demo_910b"), "ops-nn"),
        (extend("opFile.value: demo_kernel"), "aclnn-launch"),
        (extend("opFile.value: demo_kernel") + "\ngenerate: {only: [def]}", "ops-math"),
        (binary("simplified_key_mode: 1, variants: {a: {attrs: {how: a}}, b: {attrs: {how: b}}}"), "ops-math"),
        (binary("simplified_key_mode: 1, variants: {all: {}, bare: {absent: bias}}", f"{X}, {BIAS}"), "ops-math"),
        (binary("variants: {a: {attrs: {n: 1}, simplified_key: 'diy,{x}'}}"), "ops-math"),
    ],
)
def test_no_finding_where_the_build_copes_or_never_looks(findings, spec, layout):
    assert findings(spec, layout) == []


@pytest.mark.parametrize("layout", UNKNOWN_TO_OP_INFO)
@pytest.mark.parametrize("name", ["HASHTABLE_LOOKUP_KEYS", "FRACTAL_ZZ", "FRACTAL_DECONV_SP_STRIDE8_TRANS"])
def test_a_format_that_op_build_misspells_is_refused_even_without_a_binary(findings, name, layout):
    (finding,) = findings(spec_of("generate: {only: [def]}", inputs=f"x: {{dtype: int8, format: {name}}}"), layout)
    assert finding.rule == "build-refuses"
    assert name in finding.message


def test_no_finding_about_a_file_that_the_project_leaves_out(findings):
    assert findings(binary("simplified_key_mode: 2"), generate=Selection(only=("def",))) == []


def test_generate_writes_nothing_that_the_build_refuses_unless_told_to(tmp_path):
    (tmp_path / "a.yaml").write_text(attr("lambda: {type: int}"))
    assert opgen("generate", "a.yaml", "--out", "out", cwd=tmp_path).status == 1
    assert not list(tmp_path.rglob("*.cpp"))
    (tmp_path / "a.yaml").write_text(attr("lambda: {type: int}") + "  # opgen: ignore[build-refuses]")
    assert opgen("generate", "a.yaml", "--out", "out", cwd=tmp_path).status == 0


def test_lint_reports_it_too(tmp_path):
    (tmp_path / "a.yaml").write_text(attr("lambda: {type: int}"))
    result = opgen("lint", "a.yaml", "--format", "json", cwd=tmp_path)
    assert (result.status, result.out.count("build-refuses")) == (1, 1)


def _constant(path, name):
    assignments = (node for node in ast.parse(path.read_bytes()).body if isinstance(node, ast.Assign))
    return next(set(ast.literal_eval(node.value)) for node in assignments if node.targets[0].id == name)


@pytest.mark.parametrize("repo", ["ops-math", "ops-nn", "ops-cv"])
def test_the_tables_agree_with_the_scripts(cann_sources, repo):
    scripts = cann_sources / repo / "scripts/util"
    assert _constant(scripts / "opdesc_parser.py", "CONFLICT_KEYWORDS") <= TAKEN_ATTR_NAMES
    known = set().union(*(_constant(scripts / "parse_ini_to_json.py", name) for name in ("DTYPE_LIST", "FORMAT_LIST")))
    assert {*DTYPES, *FORMATS} - known == UNKNOWN_TO_OP_INFO[repo]


def test_the_misspelt_formats_agree_with_ge(cann_sources):
    table = (cann_sources / "metadef/base/type/types_impl.cc").read_text().partition("names[FORMAT_END]")[2]
    written = re.findall(r'"(\w+)"', table.partition("}")[0])
    assert {name for name, spelt in zip(FORMATS, written, strict=True) if name != spelt} == MISSPELT_BY_OP_BUILD


def test_the_dtypes_agree_with_the_compiler(cann_sources):
    checks = cann_sources / "asc-devkit/tools/build/asc_op_compile_base/common/utils/para_check.py"
    assert _constant(checks, "ALL_DTYPE_LIST") - {"float64"} == KNOWN_TO_COMPILER & {*DTYPES}
