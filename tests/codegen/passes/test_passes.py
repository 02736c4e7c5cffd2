"""The generated passes, in C++ and in Python, run on models of GE."""

import os
import subprocess
from pathlib import Path

import pytest

from opgen.cann.dtypes import DTYPES
from opgen.cann.formats import FORMATS, format_enum
from opgen.codegen.job import Job
from opgen.codegen.layouts import LAYOUTS
from opgen.codegen.render import render
from opgen.spec.model import Selection
from opgen.spec.model.settings import Settings
from tests.codegen.passes.scenarios import CHIPS, INPUTS, SCENARIOS, SPECS
from tests.support.checkout import needs_gxx
from tests.support.composed import CALLEES, composed, loaded_in, operator_in, write_callees
from tests.support.ge_graphs import as_words, from_line, graph_of, spelt
from tests.support.ge_python_passes import loaded_passes

HERE = Path(__file__).parent
GE_HEADERS = (
    *("graph/ascend_string.h", "graph/types.h", "graph/tensor.h", "graph/graph.h", "graph/operator_factory.h"),
    *("ge/fusion/pass/pattern_fusion_pass.h", "ge/fusion/pass/decompose_pass.h", "ge/fusion/infer_shape_util.h"),
    "platform/platform_info.h",
)
WARNINGS = ("-Wall", "-Wextra", "-Wshadow", "-Werror")

pytestmark = pytest.mark.filterwarnings("ignore:overflow")


def operators(folder):
    write_callees(folder)
    return {name: operator_in(folder, text) for name, text in (CALLEES | SPECS).items()}


def pass_files(op, layout="ops-math"):
    settings = Settings(generate=Selection(only=("passes",)))
    return {file.path: file.text for file in render(Job(op, LAYOUTS[layout], settings, "spec.yaml")).files}


def write(folder, files):
    for path, text in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_text(text, "utf-8")


def all_passes(ops):
    """The files of all operators, and the text of one unit that holds their C++."""
    files = {path: text for name in SPECS for path, text in pass_files(ops[name]).items()}
    lines = [f'#include "support/opgen_v1_{name}.h"' for name in ("fuse", "decompose")]
    for number, path in enumerate(path for path in files if path.endswith(".cpp")):
        lines += [f"#define {name} {name}{number}" for name in ("Check", "Composed")]
        lines += [f'#include "{path}"', "#undef Check", "#undef Composed"]
    return files, "\n".join([*lines, ""])


def graphs_after(program, ops):
    graphs = [(soc, graph_of(before, ops, INPUTS)) for before, _, soc in SCENARIOS.values()]
    ran = subprocess.run([program], input=as_words(ops, graphs), capture_output=True, text=True)
    assert (ran.returncode, ran.stderr) == (0, "")
    return dict(zip(SCENARIOS, map(from_line, ran.stdout.splitlines()), strict=True))


def check(name, found, ops):
    before, after, _ = SCENARIOS[name]
    assert spelt(found, ops) == spelt(graph_of(after, ops, INPUTS), ops)
    for (node, index), (old, old_index) in zip(found.inputs, graph_of(before, ops, INPUTS).inputs, strict=True):
        if node.type in SPECS:
            assert node.outputs[index] == old.outputs[old_index]


@pytest.fixture(scope="module")
def ops(tmp_path_factory):
    return operators(tmp_path_factory.mktemp("specs"))


@pytest.fixture(scope="module")
def in_cpp(ops, tmp_path_factory):
    folder = tmp_path_factory.mktemp("passes")
    files, unit = all_passes(ops)
    dtypes = ", ".join(f"{dtype.enum} = {dtype.value}" for dtype in DTYPES.values())
    formats = ", ".join(f"{format_enum(name)} = {value}" for name, value in FORMATS.items())
    files |= {f"include/{header}": '#include "model.h"\n' for header in GE_HEADERS}
    files["include/enums.h"] = f"namespace ge {{ enum DataType {{{dtypes}}}; enum Format {{{formats}}}; }}\n"
    write(folder, files | {"main.cpp": unit + '#include "driver.inc"\n'})
    flags = ["-std=c++17", *WARNINGS, "-D_GLIBCXX_ASSERTIONS", "-isystem", "include", "-isystem", HERE / "ge"]
    built = subprocess.run(["g++", *flags, "main.cpp", "-o", "main"], cwd=folder, capture_output=True, text=True)
    assert built.returncode == 0, built.stderr[:5000]
    return graphs_after(folder / "main", ops)


@pytest.fixture(scope="module")
def in_python(ops):
    texts = [text for name in SPECS for path, text in pass_files(ops[name]).items() if path.endswith(".py")]
    with pytest.MonkeyPatch.context() as patch:
        yield loaded_passes(texts, ops, patch)


@needs_gxx
@pytest.mark.parametrize("name", SCENARIOS)
def test_cpp(name, in_cpp, ops):
    check(name, in_cpp[name], ops)


@pytest.mark.parametrize("name", SCENARIOS)
def test_python(name, in_python, ops):
    before, _, soc = SCENARIOS[name]
    check(name, in_python(graph_of(before, ops, INPUTS), CHIPS[soc]), ops)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_layout_whose_build_takes_no_passes_gets_a_project_for_them(ops, layout):
    files = {path for path in pass_files(ops["Norm"], layout) if "support" not in path}
    names = ["norm_pass.cpp", "norm_pass.py", *["CMakeLists.txt"] * (layout not in ("ops-math", "ops-nn", "ops-cv"))]
    assert files == {f"op_graph/fusion_pass/{name}" for name in names}


@needs_gxx
@pytest.mark.skipif("OPGEN_CANN_SOURCES" not in os.environ, reason="needs OPGEN_CANN_SOURCES")
def test_the_passes_compile_against_the_headers_of_ge(ops, tmp_path):
    files, unit = all_passes(ops)
    write(tmp_path, files | {"main.cpp": unit})
    folders = ("metadef/inc/external", "ge/inc/graph_metadef/external", "ge/inc/external", "runtime/pkg_inc")
    folders += ("metadef/inc", "metadef/pkg_inc")
    includes = [f"-isystem{Path(os.environ['OPGEN_CANN_SOURCES'], folder)}" for folder in folders]
    command = ["g++", "-std=c++17", "-fsyntax-only", "-D_GLIBCXX_USE_CXX11_ABI=0", *WARNINGS, *includes, "main.cpp"]
    built = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert built.returncode == 0, built.stderr[:5000]


@pytest.mark.parametrize(
    ("value", "inputs", "more", "words"),
    [
        ("x + 1", "x", "", "no `value` calls an operator"),
        ("Relu(x) + 1", "x", "", "the value of `y` is not the result of a call"),
        ("Relu(x + 1)", "x", "", "`x` of `Relu` is a formula"),
        ("Relu(Concat([x, x], axis=0))", "x", "", "`x` of `Concat` is dynamic"),
        ("Relu(x[0])", "x*", "", "`x` is dynamic"),
        ("Add(x, x.size)", "x", "", "`b` of `Add` is `x.size`, and not a constant"),
        ("Affine(x, gain=g * 2)", "x", "attrs: {g: {type: float}}", "`gain` of `Affine` is computed"),
        ("Relu(x)", "x w", "", "no call takes the input `w`"),
        ("Relu(x)", "x", "attrs: {g: {type: float}}", "no call takes the attr `g`"),
        ("Relu(x)", "x", "  z: {dtype: T, value: Relu(x)}", "`z` is the same result as `y`"),
        ("Cast(x, to=float32)", "x", "", "`y` is float16 in a row where `Cast` gives float32"),
        ("Add(Cast(x, to=t), 1)", "x", "attrs: {t: {type: dtype}}", "has a dtype that an attr chooses"),
        ("Relu(x if x.rank > 1 else Sqrt(x))", "x", "", "`Sqrt` is called only under a condition"),
    ],
)
def test_what_is_no_graph_gets_a_warning_and_no_pass(tmp_path, value, inputs, more, words):
    write_callees(tmp_path)
    loaded = loaded_in(tmp_path, composed(value, inputs, f"{more}\npasses: [fuse]").replace("uses: []\n", ""))
    assert {finding.rule for finding in loaded.findings} == {"pass-not-generated"}
    assert any(words in finding.message for finding in loaded.findings), loaded.findings
    assert not pass_files(loaded.op)
