"""What generated inference logs when it refuses a call: the kind of mistake, and the call in words."""

import re

import pytest

from opgen.native.toolchain import Program
from tests.support.checkout import needs_gxx

pytestmark = needs_gxx

SPEC = """
op: Picky
types: {T: [float16, float32]}
inputs:
  x: {dtype: T}
  w: {dtype: T}
attrs:
  axis: {type: int, default: 0, choices: [0, 1, 5]}
checks:
  - {rule: x.shape == w.shape, message: the shapes must agree}
  - {rule: w.format != NHWC, message: no NHWC}
outputs:
  y: {dtype: T, shape: "(x.shape[axis],)"}
socs: [ascend910b]
rows: [{T: float16}]
generate: {only: [infershape, graph_infer]}
"""

DRIVER = """
#include <cstdio>
#include "register/op_impl_registry.h"

void Run(int64_t columns, ge::DataType dtype, ge::Format format, int64_t axis)
{
    standin::Node node;
    const gert::StorageFormat plain(ge::FORMAT_ND, ge::FORMAT_ND, {});
    node.inputs.push_back(gert::Tensor({{2, 3}, {2, 3}}, plain, gert::kOnHost, ge::DT_FLOAT16, nullptr));
    const gert::StorageShape shape({2, columns}, {2, columns});
    node.inputs.push_back(gert::Tensor(shape, {format, format, {}}, gert::kOnHost, dtype, nullptr));
    node.outputs.push_back(gert::Tensor({}, plain, gert::kOnHost, ge::DT_FLOAT16, nullptr));
    node.AddInput(1);
    node.AddInput(1);
    node.AddOutput(1);
    node.attrs.Append(axis);
    const auto* op = gert::DefaultOpImplSpaceRegistryV2::GetInstance().GetSpaceRegistry()->GetOpImpl("Picky");
    gert::InferDataTypeContext dtypes(node);
    gert::InferShapeContext shapes(node);
    if (op->infer_datatype(&dtypes) == ge::GRAPH_SUCCESS) {
        op->infer_shape(&shapes);
    }
}

int main()
{
    Run(3, ge::DT_FLOAT16, ge::FORMAT_ND, 1);
    Run(3, ge::DT_INT8, ge::FORMAT_ND, 0);
    Run(3, ge::DT_FLOAT, ge::FORMAT_ND, 0);
    Run(3, ge::DT_FLOAT16, ge::FORMAT_ND, 2);
    Run(4, ge::DT_FLOAT16, ge::FORMAT_ND, 0);
    Run(3, ge::DT_FLOAT16, ge::FORMAT_NHWC, 0);
    Run(3, ge::DT_FLOAT16, ge::FORMAT_ND, 5);
}
"""


@pytest.fixture
def logged(render, toolchain):
    def logged(layout):
        files = render(SPEC, layout) | {"main.cpp": DRIVER}
        units = [path for path in files if path.endswith(".cpp")]
        done = toolchain.run(toolchain.build(Program(files, units, sanitize=False)), [], toolchain.folder())
        assert done.ok, done.output
        return [re.sub(r"^(.* logged the error:|\[\S*\]) ", "", line) for line in done.output.splitlines()]

    return logged


def test_with_opbase_each_kind_of_mistake_has_its_macro(logged):
    assert logged("ops-math") == [
        "w: wrong dtypes int8: its dtype must be one of float32, float16",
        "w: wrong dtypes float32: it must share its dtype with another tensor, which is float16",
        "axis: wrong values 2: axis must be among: 0, 1, 5",
        "x, w: wrong shapes [2, 3], [2, 4]: the shapes must agree",
        "w: wrong formats NHWC: no NHWC",
        "inputs: wrong shapes [2, 3], [2, 3]: the shape of y: an index is out of range",
    ]


def test_without_opbase_a_refusal_is_a_sentence(logged):
    assert logged("aclnn-launch")[3] == "the shapes must agree (x, w: [2, 3], [2, 4])"
