"""The plugins, built against PyTorch with only ACLNN_CMD replaced. The CPU stands for the NPU."""

import subprocess
import sys
import types
from pathlib import Path

import pytest

from opgen.codegen.job import Job
from opgen.codegen.layouts import LAYOUTS
from opgen.codegen.op_plugin.python import function_of
from opgen.codegen.python_package import module
from opgen.spec.model.settings import Settings
from tests.support.aclnn import HERE, PLUGINS, SPECS, built_once, project_files, write_files

# Registered before the plugin of Mul is.
EARLIER_FORMULA = """
#include <ATen/ATen.h>
#include <ATen/core/dispatch/Dispatcher.h>
#include <torch/library.h>
TORCH_LIBRARY_IMPL(opgen_ops, Autograd, m) {
    m.impl("mul", [](const at::Tensor& a, const at::Tensor& b) {
        if (a.requires_grad()) { return a * b; }
        const at::AutoDispatchBelowAutograd below;
        const auto op = c10::Dispatcher::singleton().findSchemaOrThrow("opgen_ops::mul", "");
        return op.typed<at::Tensor(const at::Tensor&, const at::Tensor&)>().call(a, b);
    });
}
"""


@pytest.fixture(scope="session")
def package(load, render, tmp_path_factory):
    """The generated module. All plugins are in one translation unit, as PyTorch's headers take most of the time."""
    torch = pytest.importorskip("torch")

    def build(folder):
        files, home = project_files(render, PLUGINS, "op_plugin"), Path(torch.__file__).parent
        main = [EARLIER_FORMULA]
        main += [f'#include "{path}"' for path in files if path.endswith(".cpp")]
        main += ["TORCH_LIBRARY_IMPL(opgen_ops, CPU, m) {"]
        main += [f'm.impl("{name}", {load(SPECS[name]).op}Plugin::Npu);' for name in PLUGINS]
        files["main.cpp"] = "\n".join([*main, "}"])
        files["csrc/ops/_common/aclnn_common.h"] = '#include "aclnn_common_mock.h"\n'
        write_files(folder, files)
        flags = ["-std=c++17", "-O0", "-Wall", "-Wextra", "-Werror", "-shared", "-fPIC", f"-I{HERE}"]
        flags += ["-isystem", home / "include", f"-D_GLIBCXX_USE_CXX11_ABI={int(torch.compiled_with_cxx11_abi())}"]
        libraries = [f"-L{home / 'lib'}", "-ltorch_cpu", "-lc10"]
        subprocess.run(["g++", *flags, "main.cpp", *libraries, "-o", "plugins.so"], cwd=folder, check=True)

    torch.ops.load_library(built_once(tmp_path_factory, "plugins", build) / "plugins.so")
    jobs = (Job(load(SPECS[name]), LAYOUTS["aclnn-launch"], Settings(), "spec.yaml") for name in PLUGINS)
    operators = sys.modules["opgen_ops"] = types.ModuleType("opgen_ops")
    exec(module([function_of(job) for job in jobs], ""), vars(operators))
    return operators


@pytest.fixture(scope="session")
def ops(package):
    return pytest.importorskip("torch").ops.opgen_ops


@pytest.fixture
def launched(tmp_path, monkeypatch):
    monkeypatch.setenv("ACLNN_CMD_LOG", str(tmp_path / "log"))
    return lambda: (tmp_path / "log").read_text().splitlines()
