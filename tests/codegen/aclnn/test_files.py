"""The text of the aclnn API and the plugin, and what keeps them from being written."""

import posixpath
import re

import pytest

from opgen.codegen.job import Job
from opgen.codegen.layouts import LAYOUTS
from opgen.codegen.render import render as render_job
from opgen.spec.model.settings import Settings
from tests.support.aclnn import AWKWARD, SPECS

DEFINITION = re.compile(r"^(?!ACLNN_API|aclnnStatus|TORCH_)[a-zA-Z][^(=\n]* ([A-Z]\w*)\(", re.MULTILINE)
ONE_INPUT = "op: Op\nsocs: ascend950\ninputs:\n  x: {dtype: float32}\n"


def api_files(render, text):
    files = render(text, "aclnn-launch")
    return {path: text for path, text in files.items() if path.startswith(("op_api/", "op_plugin/"))}


def with_long_names(text):
    text = re.sub(r"^op: (\w+)", r"op: \1FusedCrossEntropyLossWithMaxSumAndLabelSmoothing", text)
    names = "x|bias|axes|more|state|eps|mode|to|pads|scales|flags|y|cast|parts|open|weights|table"
    head, _, rest = text.partition("\ninputs:")
    return head + re.sub(rf"\b({names})\b", r"\1_of_the_previous_attention_layer_in_blocks", _ + rest)


@pytest.mark.parametrize(
    "text", [*SPECS.values(), *map(with_long_names, AWKWARD.values())], ids=lambda text: text[4:20]
)
def test_the_code_fits_the_width_and_has_nothing_idle(render, text):
    files = api_files(render, text)
    for path, code in files.items():
        assert max(map(len, code.splitlines())) <= 120, path
        assert not re.search(r"\{\s*\} // namespace|\n\n\n|\n\n\}|maybe_unused", code), path
    for folder in ("op_api", "op_plugin"):
        code = "".join(text for path, text in files.items() if path.startswith(folder))
        assert [name for name in DEFINITION.findall(code) if len(re.findall(rf"\b{name}\b", code)) < 2] == []


def test_the_layout_has_the_project_s_folders(render):
    files = render(SPECS["mul"], "aclnn-launch")
    assert {path.partition("/")[0] for path in files} == {
        *("CMakeLists.txt", "README.md", "op_api", "op_graph", "op_host", "op_kernel", "op_plugin", "support")
    }


@pytest.mark.parametrize("layout", ["ops-math", "ops-nn"])
def test_the_ops_layouts_have_the_api_only_when_asked(render, layout):
    assert not any(path.startswith("op_api") for path in render(SPECS["mul"], layout))
    files = render(SPECS["mul"] + "generate: {also: [op_api]}\n", layout)
    assert "op_api/aclnn_mul.cpp" in files
    assert "    ACLNNTYPE aclnn_exclude\n" in files["CMakeLists.txt"]


@pytest.mark.parametrize("layout", [name for name in LAYOUTS if name != "aclnn-launch"])
def test_elsewhere_a_plugin_includes_only_what_is_generated_or_comes_with_pytorch(render, layout):
    files = render(SPECS["distinct"] + "generate: {also: [op_plugin]}\n", layout)
    waiting, seen = [next(path for path in files if "op_plugin/" in path)], set()
    for path in waiting:
        for name in set(re.findall(r'#include "(?!torch_npu/)(.*)"', files[path])) - seen:
            seen.add(name)
            waiting.append(posixpath.normpath(f"{posixpath.dirname(path)}/{name}"))
    assert "support/opgen_v1_torch_launch.h" in waiting


@pytest.mark.parametrize(
    ("port", "reason"),
    [
        ("{dtype: float32, scalar: single}", "as a scalar"),
        ("{dtype: int64, value_depend: undeclared}", "as a tensor on the device"),
        ("{dtype: float32, format: NCHW}", "in a format that"),
    ],
)
def test_a_plugin_needs_op_api_where_a_derived_api_takes_a_port_in_another_form(load, port, reason):
    def rendered(kinds):
        op = load(f"{ONE_INPUT}  other: {port}\ngenerate: {{also: [{kinds}]}}\n")
        return render_job(Job(op, LAYOUTS["ops-math"], Settings(), "spec.yaml"))

    alone, both = rendered("op_plugin"), rendered("op_plugin, op_api")
    (finding,) = (each for each in alone.findings if each.rule == "api-not-generated")
    assert reason in finding.message and "also: [op_api]" in finding.hint
    assert ["op_plugin" in {file.kind for file in each.files} for each in (alone, both)] == [False, True]


def test_the_plugin_registers_in_the_namespace_of_the_settings(render):
    plugin = render(SPECS["mul"], "aclnn-launch", torch_namespace="my_ops")["op_plugin/mul_plugin.cpp"]
    assert re.findall(r"TORCH_LIBRARY_\w+\((\w+),", plugin) == ["my_ops"] * 3


def test_a_name_that_the_schema_reserves_gets_an_underscore(render):
    plugin = render(ONE_INPUT.replace("Op", "Assert").replace("x:", "in:"), "aclnn-launch")[
        "op_plugin/assert_plugin.cpp"
    ]
    assert 'm.def("assert_(Tensor in_) -> ()");' in plugin
    assert 'm.impl("assert_", AssertPlugin::Meta);' in plugin


def test_the_header_documents_each_parameter_as_text(render):
    header = api_files(render, SPECS["every"])["op_api/aclnn_every.h"]
    for line in ("[in] bias May be null.", "[in,out] state", "[in] count", "[out] y", "[out] open May be null."):
        assert f" * @param {line}\n" in header
    assert header.count("*/") == header.count("/*")


def test_the_widest_dtype_that_every_soc_has_is_that_of_a_list_of_integers(render):
    text = ONE_INPUT.replace("ascend950", "{ascend950: {}, ascend910b: {rows: [{axes: int32}]}}")
    header = api_files(render, text + "  axes: {dtype: [int32, int64], value_depend: required}\n")
    assert "ReadIntegerList(axes, ge::DT_INT32)" in header["op_api/op_api_common.h"]


@pytest.mark.parametrize(
    ("more", "kinds", "reason"),
    [
        ("  v: {dtype: float32, kind: virtual}", ("op_api", "op_plugin"), "`v` is virtual"),
        ("  s: {dtype: float32, value_depend: required}", ("op_api", "op_plugin"), "not one tensor of integers"),
        ("  w: {dtype: float16, format: FRACTAL_NZ}", ("op_api", "op_plugin"), "storage shape"),
        ("  s: {dtype: int8, kind: optional}\noutputs: {s: {}}", ("op_api", "op_plugin"), "in-place `s` is optional"),
        ("outputs: {y: {dtype: int8, shape: '(unknown,)'}}", ("op_api", "op_plugin"), "has no `max_shape`"),
        (
            "outputs: {y: {dtype: int8, format: NCHW, shape: unknown, max_shape: x.shape}}",
            ("op_api", "op_plugin"),
            "has a format other than ND",
        ),
        (
            "outputs: {y: {dtype: int8, kind: dynamic, shape: '((unknown,),)', max_shape: '(x.shape,)'}}",
            ("op_api", "op_plugin"),
            "is dynamic",
        ),
        ("attrs: {a: {type: list_list_int}}", ("op_api", "op_plugin"), "list_list_int attr `a`"),
        ("outputs: {y: {dtype: int8}}", ("op_plugin",), "`y` has no `shape` rule"),
        ("  q: {dtype: int4}", ("op_plugin",), "PyTorch has none of the dtypes of `q`"),
    ],
)
def test_what_cannot_be_passed_is_explained_and_not_written(load, more, kinds, reason):
    job = Job(load(f"{ONE_INPUT}{more}\n"), LAYOUTS["aclnn-launch"], Settings(), "spec.yaml")
    rendered = render_job(job)
    messages = [finding.message for finding in rendered.findings if finding.rule == "api-not-generated"]
    assert [message.split("`")[1] for message in messages] == list(kinds)
    assert all(reason in message for message in messages)
    assert any("give it one" in finding.hint for finding in rendered.findings) == ("`shape` rule" in reason)
    assert {"op_api", "op_plugin"} - {file.kind for file in rendered.files} == set(kinds)


def test_the_plugin_tells_autograd_of_itself_and_of_its_writes(render):
    """test_plugin_runs.py shows what these do, where there is PyTorch."""
    plain, in_place = (api_files(render, SPECS[name])[f"op_plugin/{name}_plugin.cpp"] for name in ("mul", "step"))
    assert 'OP.RefuseBackward(m, "opgen_ops");' in plain
    assert 'OP.RefuseBackward(m, "opgen_ops", opgen_v1::NoFormula());' in in_place
    assert re.findall(r"RaiseVersions\((\w+)\)", plain + in_place) == ["weights", "table"]


PADDED = (
    ONE_INPUT
    + """\
  pads: {dtype: [int32, int64], value_depend: required}
checks: ["%s"]
outputs: {y: {dtype: float32, shape: "%s"}}
"""
)


@pytest.mark.parametrize(
    ("check", "shape", "is_callable"),
    [
        ("pads.shape == (x.rank, 2)", "x.shape", False),
        ("pads.shape[0] == x.rank and pads.shape[1] == 2", "x.shape", False),
        ("pads.rank == 0", "x.shape", False),
        ("x.rank > 0", "(pads.shape[1],)", False),
        ("pads.size == 2 * x.rank", "x.shape", True),
        ("pads.rank <= 2 and pads.dtype == int64", "pads.shape", True),
        ("pads.rank == (1 if x.rank == 1 else 2)", "x.shape", True),
    ],
)
def test_a_constant_input_that_cannot_be_a_flat_list_is_explained(load, check, shape, is_callable):
    rendered = render_job(Job(load(PADDED % (check, shape)), LAYOUTS["aclnn-launch"], Settings(), "spec.yaml"))
    findings = [finding for finding in rendered.findings if finding.rule == "api-not-generated"]
    assert [(each.line, "with one dim" in each.message) for each in findings] == [(5, True)] * 2 * (not is_callable)
    assert ({"op_api", "op_plugin"} <= {file.kind for file in rendered.files}) == is_callable
