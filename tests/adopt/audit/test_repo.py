"""What the repo around an operator adds: the SoCs of its build, `ascendc_config.json` and the operator list."""

import json

import pytest

from opgen.adopt.audit.folder import audit_operator
from opgen.adopt.folders import find_folders
from tests.support.operators import binary, entry, write_operator

ADD = 'this->AICore().AddConfig("ascend950");'
CONFIG = "scripts/kernel/binary_config/ascendc_config.json"
LIST = "docs/op_list.md"
READS_CONFIGS = "set(binary_json ${OP_DIR}/op_host/config/${soc}/${name}_binary.json)"
HTML_LIST = """<table><tr><th rowspan="2">算子目录</th><th colspan="2">算子实现</th>
<th rowspan="2">算子执行硬件单元</th></tr>
<tr><th>op_kernel</th><th>op_host</th></tr>
<tr><td><a href="../math/blend/README.md">blend</a></td><td>√</td><td>√</td><td>AI CPU</td></tr></table>"""


@pytest.fixture
def audit(tmp_path):
    def run(files, *edits, place="math/blend"):
        for name, text in {"build.sh": "", "cmake/func.cmake": READS_CONFIGS, **files}.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(text, encoding="utf-8")
        findings = audit_operator(find_folders([write_operator(tmp_path / place, *edits)])[0])
        return [f"{finding.severity} {finding.rule}: {finding.message}" for finding in findings]

    return run


def config(*socs, indent=None, **settings):
    return {CONFIG: f"[\n{json.dumps({'name': 'Blend', 'compute_units': socs, **settings}, indent=indent)}\n]"}


def op_list(name, engine):
    return {LIST: f"| 算子目录 | 算子执行位置 |\n|-|-|\n| [{name}](../math/{name}/README.md) | {engine} |\n"}


@pytest.mark.parametrize(
    ("files", "start", "word"),
    [
        (config(auto_sync=False), "warning ascendc-config-mismatch", "settings for ascend950"),
        (config(compile_options={"ascend950_x": ["-O2"]}), "warning ascendc-config-mismatch", "for ascend950"),
        (config("ascend950", "mc62"), "warning ascendc-config-mismatch", "lists mc62"),
        (config("ascend950", indent=2), "error ascendc-config-mismatch", "one line"),
        (op_list("other", "AI Core"), "warning op-list-mismatch", "lacks `blend`"),
        (op_list("blend", "AI CPU"), "warning op-list-mismatch", "only on the AI CPU"),
        ({"docs/zh/op_list.md": HTML_LIST}, "warning op-list-mismatch", "only on the AI CPU"),
    ],
)
def test_a_register_disagrees(audit, files, start, word):
    (finding,) = audit(files)
    assert finding.startswith(start)
    assert word in finding


def test_registers_that_agree_or_do_not_apply(audit):
    assert audit(config("ascend950") | op_list("blend", "AI CORE/AI CPU")) == []
    assert audit({CONFIG: "[]"}) == []
    assert audit(config(compile_options={"ascend950": ["-O2"]})) == []
    assert audit(config(), ("op_kernel/CMakeLists.txt", "add_kernel_sources(AUTO_SYNC false)")) == []
    assert audit(config("mc62") | op_list("other", "AI Core"), place="experimental/math/blend") == []


@pytest.mark.parametrize(("socs", "count"), [('"ascend910_95" "ascend910b"', 0), ('"ascend950"', 1)])
def test_a_new_name_is_advised_only_where_the_build_has_it(audit, socs, count):
    edits = ("def", ADD, ADD + ADD.replace("950", "910_95")), ("cmake", None)
    assert len(audit({"build.sh": f"SUPPORT_COMPUTE_UNIT_SHORT=({socs})"}, *edits)) == count


def test_a_soc_of_the_build_is_known(audit):
    files = {"CMakeLists.txt": 'set(ASCEND_ALL_COMPUTE_UNIT\n  "ascend950;ascend999" CACHE STRING "all")'}
    assert audit(files, ("def", ADD, ADD + ADD.replace("950", "999")), ("cmake", None)) == []


@pytest.mark.parametrize(
    ("socs", "place", "severity"),
    [("ascend950", "math/blend", "error"), ("mc62", "math/blend", "warning"), ("ascend950", "math/mix", "warning")],
)
def test_a_binary_config_that_is_never_built_has_no_errors(audit, socs, place, severity):
    files = {"CMakeLists.txt": f'include(cmake/func.cmake)\nset(ASCEND_ALL_COMPUTE_UNIT "{socs}")'}
    (finding,) = audit(files, ("binary", binary(entry("float32"))), place=place)
    assert finding.startswith(f"{severity} def-row-without-binary")


@pytest.mark.parametrize(("cmake", "severity"), [("include(cmake/func.cmake)", "error"), ("", "warning")])
@pytest.mark.parametrize(
    "edit", [("binary", binary(entry("float32"))), ("binary", '"ND"', '"DN"'), ("ini", "[Other]\ndefault=1\n")]
)
def test_configs_have_errors_only_where_the_build_includes_what_reads_them(audit, cmake, severity, edit):
    (finding,) = audit({"CMakeLists.txt": cmake}, edit)
    assert finding.startswith(severity)


@pytest.mark.parametrize(("place", "severity"), [("math/blend", "error"), ("scripts/template/blend", "warning")])
def test_the_model_for_new_operators_has_no_errors(audit, place, severity):
    (finding,) = audit({}, ("proto", "Int, 1", "Bool, true"), place=place)
    assert finding.startswith(f"{severity} attr-type-mismatch")
