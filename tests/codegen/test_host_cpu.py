import importlib
import inspect
import sys
import types
import typing

import pytest

from opgen.codegen.render import render
from tests.support.kernels import job_of, spec_of

PYTHON = """
op: Mix
inputs:
  from: {dtype: float32}
  bias: {dtype: float32, kind: optional}
  parts: {dtype: float32, kind: dynamic}
attrs:
  self: {type: float}
  pads: {type: list_list_int}
  dst_type: {type: dtype, default: float16}
outputs: {y: {dtype: float32}}
host_cpu: {languages: [python]}
"""


def rendered(text):
    result = render(job_of(text))
    return {file.path: file for file in result.files}, [finding.message for finding in result.findings]


def test_it_is_off_unless_the_spec_asks():
    files, _ = rendered(spec_of("a + b", socs=""))
    assert not any(path.startswith("host_cpu/") for path in files)


def test_a_built_in_op_type_gets_no_prototype():
    files, _ = rendered(spec_of("a + b", socs="", extra="host_cpu: {builtin: true}"))
    assert sorted(files) == ["host_cpu/CMakeLists.txt", "host_cpu/sample_compute.h", "host_cpu/sample_host_cpu.cpp"]
    assert not any("_proto.h" in file.text for file in files.values())


def test_a_dtype_beyond_the_back_end_gives_a_starter_and_a_warning():
    files, warnings = rendered(spec_of("a", "float32, string", socs="", extra="host_cpu: true"))
    assert [path for path, file in files.items() if file.starter] == ["host_cpu/sample_execute.h"]
    assert warnings == ["the Host CPU computation is a starter: the elements of string are not plain bytes"]


def test_a_value_that_is_not_elementwise_gives_a_quiet_starter():
    files, warnings = rendered(spec_of("a - sum(b)", socs="", extra="host_cpu: true"))
    assert "`sum` is not element-wise" in files["host_cpu/sample_execute.h"].text
    assert warnings == []


@pytest.fixture
def python_op(monkeypatch):
    """The generated class, and the stand-in for GE's modules that it was loaded with."""
    ge = types.ModuleType("ge")
    ge.Tensor, ge.DataType = type("Tensor", (), {}), type("DataType", (), {})
    registered = {}
    ge.register_op_impl = lambda *, op_type: lambda cls: registered.setdefault(op_type, cls)
    for name in ("ge", "ge.custom_op", "ge.graph", "ge.runtime"):
        monkeypatch.setitem(sys.modules, name, ge)
    files, _ = rendered(PYTHON)
    exec(files["host_cpu/mix_op.py"].text, {})
    return registered["Mix"](), ge


def test_python_takes_inputs_by_position_and_attrs_by_keyword(python_op):
    op, ge = python_op
    parameters = inspect.signature(op.execute).parameters.values()
    assert [each.name for each in parameters if each.kind is each.KEYWORD_ONLY] == ["self", "pads", "dst_type"]
    hints = list(typing.get_type_hints(op.execute).values())
    assert hints == [ge.Tensor, ge.Tensor | None, list[ge.Tensor], float, list[list[int]], ge.DataType, type(None)]
    with pytest.raises(NotImplementedError, match=r"fill in host_cpu/mix_op\.py"):
        op.execute(1, None, [], self=1.0, pads=[], dst_type=0)


def test_ge_accepts_the_python_signature(python_op, cann_sources, monkeypatch):
    package = types.ModuleType("real_custom_op")
    package.__path__ = [str(cann_sources / "ge/api/python/ge/ge/custom_op")]
    monkeypatch.setitem(sys.modules, package.__name__, package)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    real = importlib.import_module("real_custom_op._signature")
    inputs = [{"kind": kind} for kind in (real.InputType.REQUIRED, real.InputType.OPTIONAL, real.InputType.DYNAMIC)]
    attrs = {"self": real.AttrType.FLOAT, "pads": real.AttrType.LIST_LIST_INT, "dst_type": real.AttrType.DATA_TYPE}
    prototype = {"inputs": inputs, "attrs": [{"name": name, "type": kind} for name, kind in attrs.items()]}
    descriptor = types.SimpleNamespace(op_type="Mix", descriptor_key="")

    real._validate_args_signature(python_op[0].execute, prototype, descriptor, method_name="execute")
    inputs.reverse()
    with pytest.raises(TypeError):
        real._validate_args_signature(python_op[0].execute, prototype, descriptor, method_name="execute")


def test_an_attr_that_python_cannot_name_is_reported():
    files, warnings = rendered(PYTHON.replace("pads:", "lambda:"))
    assert "host_cpu/mix_op.py" not in files
    assert "`lambda` is a Python keyword" in warnings[0]
