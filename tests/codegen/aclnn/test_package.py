"""The Python package of the PyTorch operators: its functions, and who owns its files. These need no PyTorch."""

import ast
import inspect
import subprocess
import sys
from unittest.mock import MagicMock

import pytest

from opgen.codegen.job import Job
from opgen.codegen.layouts import LAYOUTS
from opgen.codegen.op_plugin.python import function_of
from opgen.codegen.python_package import module
from opgen.spec.model.settings import Settings
from tests.support.aclnn import PLUGINS, SPECS, write_files
from tests.support.cli import opgen

ONE_INPUT = "op: Op\nsocs: ascend950\ninputs:\n  x: {dtype: float32}\n"


@pytest.fixture
def functions(load, monkeypatch):
    def functions(*specs, **settings):
        jobs = (Job(load(spec), LAYOUTS["aclnn-launch"], Settings(**settings), "spec.yaml") for spec in specs)
        text, names = module([function_of(job) for job in jobs], ""), {}
        assert max(map(len, text.splitlines())) <= 120
        exec(text, names)
        return names

    monkeypatch.setitem(sys.modules, "torch", MagicMock())
    return functions


def signature(function):
    return str(inspect.signature(function)).replace("'", "").replace("torch.", "")


def test_a_function_has_the_schema_s_parameters_with_types(functions):
    names = functions(*(SPECS[name] for name in PLUGINS))
    assert names["__all__"] == sorted(PLUGINS)
    assert signature(names["rms_norm"]) == "(x: Tensor, gamma: Tensor, epsilon: float = 1e-06) -> tuple[Tensor, Tensor]"
    assert signature(names["concat_d"]).startswith("(x: Sequence[Tensor], concat_dim: int")
    assert signature(names["step"]) == "(weights: Sequence[Tensor] | None, table: Tensor, at: Sequence[int]) -> None"
    assert signature(names["joined"]) == (
        "(before: Sequence[Tensor] | None, items: Sequence[Tensor], after: Sequence[Tensor] | None = None) -> Tensor"
    )
    every = inspect.signature(names["every"]).parameters
    assert [every[name].default for name in ("pads", "device", "args")] == [(1, 2), None, "same"]
    assert every["count"].kind == inspect.Parameter.KEYWORD_ONLY and "from_" in every


def test_a_list_before_a_required_attr_leaves_that_attr_its_position(functions):
    op = functions(ONE_INPUT + "  more: {dtype: float32, kind: dynamic}\nattrs: {n: {type: int}}\n")["op"]
    assert signature(op) == "(x: Tensor, more: Sequence[Tensor] | None, n: int) -> None"


def test_the_spec_s_text_stays_text_and_its_names_hide_nothing(functions):
    text = '""" + 1/0 + """ \\N{x} 中文 \\'
    spec = ONE_INPUT.replace("x: {", f"torch: {{doc: '{text}', ") + f"summary: '{text}'\n"
    op = functions(spec, torch_namespace="lambda")["op"]
    assert op.__doc__.split() == f"{text} Args: torch: {text} Dtypes: float32.".split()
    op(5)
    getattr(sys.modules["torch"].ops, "lambda").op.assert_called_once_with(5)


def generate(folder, *arguments, status=0):
    result = opgen("generate", *arguments, cwd=folder)
    assert result.status == status, result.out + result.err
    return result.out + result.err


def listed(path, name):
    assignments = (each for each in ast.parse(path.read_bytes()).body if isinstance(each, ast.Assign))
    return next(ast.literal_eval(each.value) for each in assignments if each.targets[0].id == name)


def test_the_aclnn_project_keeps_its_own_init_and_is_told_once_what_to_add(tmp_path):
    settings = "specs: specs\nout: .\nlayout: aclnn-launch\ngenerate: {only: [op_plugin]}\n"
    write_files(tmp_path, {"opgen.yaml": settings, "specs/mul.yaml": SPECS["mul"], "cann_bench/__init__.py": "a = 1\n"})
    assert "from ._operators import *" in generate(tmp_path, "--strict")
    assert "_operators" not in generate(tmp_path)
    assert (tmp_path / "cann_bench/__init__.py").read_text() == "a = 1\n"
    assert listed(tmp_path / "cann_bench/_operators.py", "__all__") == ["mul"]
    assert not list(tmp_path.rglob("setup.py"))


def test_a_new_spec_changes_only_the_module_and_an_edit_to_that_is_refused(tmp_path):
    settings = "specs: specs\nout: .\ngenerate: {only: [op_plugin]}\n"
    write_files(tmp_path, {"opgen.yaml": settings, "specs/mul.yaml": SPECS["mul"]})
    generate(tmp_path)
    package = tmp_path / "python/opgen_ops"
    built = subprocess.run([sys.executable, "setup.py", "build"], cwd=package.parent, capture_output=True, text=True)
    assert "torch_npu. Install what is missing" in built.stderr and "Traceback" not in built.stderr

    own = {"python/setup.py": "# mine\n", "python/opgen_ops/__init__.py": "# mine\n"}
    write_files(tmp_path, own | {"specs/sink.yaml": SPECS["sink"], "specs/told.yaml": SPECS["told"]})
    generate(tmp_path)
    assert {path: (tmp_path / path).read_text() for path in own} == own
    assert listed(package / "_operators.py", "__all__") == ["mul", "sink"]
    sources = [tmp_path / path for path in listed(package / "_operators.py", "_PLUGINS")]
    assert sorted(sources) == sorted(tmp_path.rglob("*_plugin.cpp"))

    text = (package / "_operators.py").read_text()
    (package / "_operators.py").write_text(text.replace("The product", "My product"))
    assert "edited-file" in generate(tmp_path, status=1)
    generate(tmp_path, "--force")
    assert (package / "_operators.py").read_text() == text


def modules(folder):
    return sorted(path.parent.name for path in folder.glob("python/*/_operators.py"))


@pytest.fixture
def packaged(tmp_path):
    settings = "specs: specs\nout: .\ngenerate: {only: [op_plugin]}\ntorch_namespace: first\n"
    write_files(tmp_path, {"opgen.yaml": settings, "specs/mul.yaml": SPECS["mul"]})
    generate(tmp_path)
    return tmp_path


def change_settings(folder, old, new):
    (folder / "opgen.yaml").write_text((folder / "opgen.yaml").read_text().replace(old, new))


def test_a_new_namespace_leaves_no_second_package_to_register_the_same_plugins(packaged):
    change_settings(packaged, "first", "second")
    assert "python/first/__init__.py:1:1: warning[left-behind]" in generate(packaged)
    assert modules(packaged) == ["second"]
    generate(packaged, "--check")


def test_the_module_goes_with_its_last_plugin(packaged):
    (packaged / "specs/mul.yaml").unlink()
    generate(packaged, "--prune")
    assert modules(packaged) == []
    built = subprocess.run([sys.executable, "setup.py"], cwd=packaged / "python", capture_output=True, text=True)
    assert built.stderr.startswith("No operator has a PyTorch plugin.")


def test_a_module_stays_while_its_plugins_are_only_left_out(packaged):
    change_settings(packaged, "op_plugin", "def")
    generate(packaged, "--prune")
    assert modules(packaged) == ["first"]


def test_an_edited_module_stays_under_the_old_namespace(packaged):
    (packaged / "python/first/_operators.py").write_text("mine(")
    change_settings(packaged, "first", "second")
    generate(packaged, "--force")
    assert modules(packaged) == ["first", "second"]


def test_a_project_without_plugins_has_no_package(generated):
    assert not list(generated.root.rglob("_operators.py"))
