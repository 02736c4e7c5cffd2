"""Installs a generated Python package with pip, and calls through it into mocks of torch_npu and CANN's libraries."""

import ctypes
import importlib
import os
import re
import subprocess
import sys
import warnings

import pytest

from tests.support.aclnn import HERE, SPECS, built_once, write_files
from tests.support.checkout import ROOT, needs_gxx
from tests.support.cli import opgen

torch = pytest.importorskip("torch")
pytestmark = needs_gxx

BACKWARD = (ROOT / "docs/pytorch.md").read_text("utf-8").partition("## A backward operator")[2].partition("\n## ")[0]
NAMES = ("square", "square_grad", "every", "distinct", "sink")
PACKAGE_LIBRARY = "opp/vendors/second/op_api/lib/libcust_opapi.so"


def blocks(language):
    return re.findall(rf"```{language}\n(.*?)```", BACKWARD, re.DOTALL)


def _build(folder):
    specs = SPECS | dict(zip(NAMES[:2], blocks("yaml"), strict=True))
    mock = f'#include "{HERE}/torch_npu_mock.h"\n'
    files = {
        "opgen.yaml": "specs: specs\ntorch_namespace: my_ops\ngenerate: {only: [op_plugin]}\n",
        **{f"specs/{name}.yaml": specs[name] for name in NAMES},
        "site/torch_npu/__init__.py": "",
        "site/torch_npu/lib/empty.cpp": "",
        "site/torch_npu/include/torch_npu/csrc/core/npu/NPUStream.h": mock,
        "site/torch_npu/include/torch_npu/csrc/framework/OpCommand.h": mock,
        "opp/vendors/config.ini": "load_priority=first,second\n",
        PACKAGE_LIBRARY: "",
    }
    write_files(folder, files)
    result = opgen("generate", "--out", "out", cwd=folder)
    assert result.status == 0, result.out + result.err
    for arguments in (
        ["site/torch_npu/lib/empty.cpp", "-o", "site/torch_npu/lib/libtorch_npu.so"],
        [HERE / "opapi_mock.cpp", "-Wl,-soname,libnnopbase.so", "-o", "libnnopbase.so"],
        [HERE / "opapi_mock.cpp", "-DPACKAGE", "-L.", "-lnnopbase", "-o", PACKAGE_LIBRARY],
    ):
        subprocess.run(["g++", "-std=c++17", "-shared", "-fPIC", *arguments], cwd=folder, check=True)
    flags = dict.fromkeys(("CFLAGS", "CXXFLAGS"), "-O0 -g0")
    install = ["install", "--no-build-isolation", "--no-index", "--no-deps", "--target", "installed", "out/python"]
    environment = os.environ | flags | {"PYTHONPATH": str(folder / "site")}
    subprocess.run([sys.executable, "-m", "pip", *install], cwd=folder, env=environment, check=True)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return built_once(tmp_path_factory, "package", _build)


@pytest.fixture(scope="module")
def cann(folder):
    ctypes.CDLL(folder / "libnnopbase.so")
    library = ctypes.CDLL(folder / PACKAGE_LIBRARY)
    library.Shown.restype = ctypes.c_char_p
    return library


@pytest.fixture(scope="module")
def my_ops(folder, cann):
    """The CPU stands for the NPU."""
    with pytest.MonkeyPatch.context() as patch, torch.library._scoped_library("my_ops", "IMPL") as library:
        patch.syspath_prepend(folder / "installed")
        patch.setenv("ASCEND_CUSTOM_OPP_PATH", f"{folder}/none:")
        patch.setenv("ASCEND_OPP_PATH", f"{folder}/opp")
        package = importlib.import_module("my_ops")
        npu = torch._C.DispatchKeySet(torch._C.DispatchKey.PrivateUse1)
        for name in NAMES:
            op = getattr(torch.ops.my_ops, name).default
            library.impl(name, lambda *args, op=op, **attrs: op.redispatch(npu, *args, **attrs), "CPU")
        yield package


def test_each_argument_arrives_in_the_form_that_aclnn_takes(my_ops, cann):
    x, items = torch.zeros(3, 2, dtype=torch.uint16).T, [torch.zeros(6, dtype=torch.uint16)[2:]]
    my_ops.every(x, None, items, [0], None, torch.zeros(6), count=7)
    # The dtypes are aclDataType's values, and a tensor shows each dim with its stride.
    inputs = ["dtype 7 2/3 3/1 at 0 of 6", "null", "dtype 7 4/1 at 2 of 6;", "0;", "null", "dtype 0 6/1 at 0 of 6"]
    attrs = ["2", "1e-06", "inf", "0", 'a"b\\', "same", "3", "1;2;", "0.5;inf;", "1;0;", "7", "1;9;"]
    outputs = ["dtype 7 3/1 at 0 of 3", "dtype 3 1/4 2/2 2/1 at 0 of 4", "dtype 7 4/7 7/1 at 0 of 28;"]
    assert cann.Shown().decode().splitlines() == [*inputs, *attrs, *outputs, "dtype 9 1/1 at 0 of 1"]
    assert cann.LiveHandles() == 0


def test_a_list_may_be_none_and_a_failure_has_cann_s_reason_and_leaks_nothing(my_ops, cann):
    with pytest.raises(RuntimeError, match=r"aclnnEvery failed with status 161002\. the mock's reason"):
        my_ops.every(torch.zeros(2), None, None, [0], [1], torch.zeros(6), count=13)
    assert cann.Shown().decode().splitlines()[2:5] == ["", "0;", "1;"]
    assert cann.LiveHandles() == 0


def test_a_derived_api_gets_no_strides_that_it_would_misread(my_ops):
    assert my_ops.square(torch.arange(7.0)[1::2]).tolist() == [1, 9, 25]
    with pytest.raises(RuntimeError, match="every: state is written in place, and must be contiguous"):
        my_ops.every(torch.zeros(2), None, None, [0], None, torch.zeros(6)[::2], count=1)


def test_an_output_gets_the_shape_that_the_kernel_decides(my_ops, cann):
    assert [tuple(each.shape) for each in my_ops.distinct(torch.zeros(2, 3))] == [(2,), (2, 3), (2, 2)]
    assert cann.LiveHandles() == 0


def test_an_operator_that_no_package_has_is_not_taken_from_cann(my_ops):
    with pytest.raises(RuntimeError, match="aclnnSinkGetWorkspaceSize is in no installed operator package") as raised:
        my_ops.sink(torch.zeros(2))
    assert re.findall(r"(\w+)/op_api/lib/libcust_opapi.so", str(raised.value)) == ["none", "first", "second"]


def test_the_manual_s_backward_operator_gives_the_gradient_also_when_compiled(my_ops):
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", message="(?s).*Overriding a previously registered kernel")
        exec(blocks("py")[0], {})
    for square in (my_ops.square, torch.compile(my_ops.square, backend="aot_eager", dynamic=True, fullgraph=True)):
        x = torch.tensor([1.0, -2.0, 3.0], requires_grad=True)
        (3 * square(x)).sum().backward()
        assert x.grad.tolist() == [6, -12, 18]
    assert set(torch.library.opcheck(torch.ops.my_ops.square.default, (x,)).values()) == {"SUCCESS"}
