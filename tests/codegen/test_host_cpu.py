import inspect
import typing

import numpy as np
import pytest

from opgen.codegen.render import render
from tests.support.checkout import SPECS
from tests.support.ge_python import DataType, PythonOp, Tensor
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

COMPUTED = """
op: Tally
inputs:
  parts: {dtype: float32, kind: dynamic}
  bias: {dtype: float32, kind: optional}
  total: {dtype: float32}
attrs:
  mode: {type: string, choices: [sum, max]}
  dst_type: {type: dtype}
let:
  all_parts: concatenate(parts)
checks: [{rule: total.size == 1, message: total holds one number}]
outputs:
  total: {dtype: float32, value: 'total + (sum(all_parts) if mode == "sum" else max(all_parts))'}
  before: {dtype: float32, shape: total.shape, value: total}
  joined: {dtype: [float32, float16], dtype_from: dst_type, shape: '(unknown,)', value: all_parts}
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
    own = sorted(path for path, file in files.items() if file.kind != "support")
    assert own == ["host_cpu/CMakeLists.txt", "host_cpu/sample_compute.h", "host_cpu/sample_host_cpu.cpp"]
    assert not any("_proto.h" in file.text for file in files.values())


def test_the_library_links_the_registry_that_offline_models_need_before_any_shared_one():
    files, _ = rendered(spec_of("a + b", socs="", extra="host_cpu: true"))
    _, linked = files["host_cpu/CMakeLists.txt"].text.split("target_link_libraries(cust_opapi PRIVATE")
    assert linked.split()[0] == "custom_op_registry_static"


def test_a_dtype_beyond_the_back_end_gives_a_starter_and_a_warning():
    files, warnings = rendered(spec_of("a", "float32, string", socs="", extra="host_cpu: true"))
    assert [path for path, file in files.items() if file.starter] == ["host_cpu/sample_execute.h"]
    assert warnings == ["the Host CPU computation is a starter: the elements of string are not plain bytes"]


def test_a_value_that_is_beyond_loops_gives_a_starter_and_names_the_part():
    files, warnings = rendered(spec_of("a - cumsum(b * 2, 0)", socs="", extra="host_cpu: true"))
    reason = "in `cumsum(b * 2, 0)`, opgen has no loop for `cumsum`"
    assert reason in files["host_cpu/sample_execute.h"].text
    assert warnings == [f"the Host CPU computation is a starter: {reason}"]


def test_without_a_value_the_starter_is_no_surprise():
    assert rendered(PYTHON.replace("[python]", "[cpp]"))[1] == []


def test_narrow_floats_share_their_loops_and_a_value_of_the_row_is_computed_once_for_it():
    value = "a * rsqrt(mean(a * a, axis=-1, keepdims=True)) * (b if flag else 2)"
    extra = "attrs: {flag: {type: bool}}\nhost_cpu: true"
    files, warnings = rendered(spec_of(f"{value} if flag else {value} + 1", "float32, float16", socs="", extra=extra))
    roots = [line for line in files["host_cpu/sample_compute.h"].text.splitlines() if "std::sqrt" in line]
    assert not warnings
    assert [len(line) - len(line.lstrip()) for line in roots] == [8, 8]


@pytest.fixture
def python_op(monkeypatch):
    def loaded(text):
        [file] = (file for path, file in rendered(text)[0].items() if path.endswith("_op.py"))
        return PythonOp(file.text, monkeypatch)

    return loaded


def test_the_python_starter_registers_and_asks_to_be_filled_in(python_op):
    op = python_op(PYTHON)
    assert list(op.registered) == ["host", "Mix"]
    with pytest.raises(NotImplementedError, match=r"fill in host_cpu/mix_op\.py"):
        op(np.float32([1]), None, [], self=1.0, pads=[], dst_type=0)


def test_add_custom_in_python(python_op):
    add = python_op((SPECS / "add_custom.yaml").read_text())
    assert add(np.float32([1, 2, 3, 4]), np.float32([5, 6, 7, 8]))[0].tolist() == [6, 8, 10, 12]
    assert add(np.int8([[100], [1]]), np.int8([100, 2]))[0].tolist() == [[-56, 102], [101, 3]]
    assert add(np.float16([]), np.float16([1]))[0].shape == (0,)
    with pytest.raises(TypeError, match="no row has the dtypes"):
        add(np.uint16([1]), np.uint16([1]))


def test_python_computes_any_value_and_keeps_to_the_spec(python_op):
    op = python_op(COMPUTED)
    parts, total = [np.float32([1, 2]), np.float32([3])], np.float32([10])
    attrs = {"mode": "sum", "dst_type": DataType.DT_FLOAT16}
    _, before, joined = op(parts, None, total, **attrs)
    assert (total.tolist(), before.tolist(), joined.tolist(), joined.dtype) == ([16], [10], [1, 2, 3], np.float16)
    with pytest.raises(ValueError, match="mode must be among: sum, max"):
        op(parts, None, total, **attrs | {"mode": "min"})
    with pytest.raises(ValueError, match="total holds one number"):
        op(parts, None, np.float32([1, 2]), **attrs)


@pytest.mark.parametrize("output", ["dtype: float32}}", "dtype: float32, shape: from_.shape, value: from_}}"])
def test_the_python_signature_is_what_ge_binds(python_op, output):
    """GE refuses variadic or extra parameters, and compares each annotation with the prototype's kind or type."""
    op = python_op(PYTHON.replace("dtype: float32}}", output))
    hints = typing.get_type_hints(op.execute)
    parameters = inspect.signature(op.execute).parameters.values()
    positional, by_name = inspect.Parameter.POSITIONAL_OR_KEYWORD, inspect.Parameter.KEYWORD_ONLY
    assert [(each.kind, hints[each.name]) for each in parameters] == [
        *((positional, hint) for hint in (Tensor, Tensor | None, list[Tensor])),
        *((by_name, hint) for hint in (float, list[list[int]], DataType)),
    ]
    assert [each.name for each in parameters][3:] == ["self", "pads", "dst_type"]
    assert hints["return"] is type(None)


HIDDEN = """
op: Hidden
inputs: {x: {dtype: float32}}
attrs: {lambda: {type: float, default: 2.5, private: true}}
outputs: {y: {dtype: float32, shape: x.shape, value: "%s"}}
host_cpu: {languages: [cpp, python]}
"""


def test_a_private_attr_is_no_parameter_in_python_and_has_its_default(python_op):
    assert python_op(HIDDEN % "x * lambda_")(np.float32([2]))[0].tolist() == [5]


def test_only_the_cpp_form_can_ask_for_the_soc():
    files = rendered(HIDDEN % "x if soc == 'ascend950' else -x")[0]
    assert "a rule reads `soc`" in files["host_cpu/hidden_op.py"].text
    assert "CurrentSoc()" in files["host_cpu/hidden_host_cpu.cpp"].text
    assert "PRIVATE platform)" in files["host_cpu/CMakeLists.txt"].text


def test_an_attr_that_python_cannot_name_is_reported():
    files, warnings = rendered(PYTHON.replace("pads:", "lambda:"))
    assert "host_cpu/mix_op.py" not in files
    assert "`lambda` is a Python keyword" in warnings[0]
