"""The generated InferDataType and InferShape, run on the stand-in's contexts, give what `infer` does."""

import random
from dataclasses import replace
from pathlib import Path

from opgen.cann.dtypes import DTYPES
from opgen.codegen import cpp, graph_infer, infershape
from opgen.codegen.job import Job
from opgen.codegen.layouts import LAYOUTS
from opgen.infer.calls import Call, CallError, TensorDesc, tensors_of
from opgen.infer.inference import infer
from opgen.native.toolchain import Program
from opgen.spec.model.settings import Settings
from tests.support.checkout import needs_gxx
from tests.support.library import library_files

pytestmark = needs_gxx

ATTR_TYPES = {
    "int": "int64_t",
    "dtype": "int64_t",
    "string": "std::string",
    "list_int": "Ints",
    "list_float": "std::vector<float>",
    "list_bool": "std::vector<bool>",
    "list_list_int": "std::vector<Ints>",
}

DRIVER = """
#include <iostream>
#include "register/op_impl_registry.h"
using Ints = std::vector<int64_t>;

gert::Tensor Input(const Ints& dims, ge::DataType dtype, ge::Format format, void* data)
{
    gert::StorageShape shape;
    for (int64_t dim : dims) {
        shape.MutableOriginShape().AppendDim(dim);
        shape.MutableStorageShape().AppendDim(dim);
    }
    return gert::Tensor(shape, gert::StorageFormat(format, format, {}), gert::kOnHost, dtype, data);
}

void Run(standin::Node& node, const Ints& inputs, const Ints& outputs, const Ints& given)
{
    for (int64_t count : inputs) { node.AddInput(count); }
    for (size_t port = 0; port < outputs.size(); ++port) {
        node.AddOutput(outputs[port]);
        const auto dtype = static_cast<ge::DataType>(given[port]);
        node.outputs.insert(node.outputs.end(), outputs[port], Input({}, dtype, ge::FORMAT_ND, nullptr));
    }
    const auto* op = gert::DefaultOpImplSpaceRegistryV2::GetInstance().GetSpaceRegistry()->GetOpImpl("Awkward");
    gert::InferDataTypeContext dtypes(node);
    for (size_t i = 0; i < node.outputs.size(); ++i) { dtypes.SetOutputDataType(i, node.outputs[i].GetDataType()); }
    const bool hasDtypes = op->infer_datatype(&dtypes) == ge::GRAPH_SUCCESS;
    for (size_t i = 0; i < node.outputs.size(); ++i) {
        node.outputs[i] = Input({}, dtypes.GetOutputDataType(i), ge::FORMAT_ND, nullptr);
    }
    gert::InferShapeContext shapes(node);
    std::string text = "refused";
    if (hasDtypes && op->infer_shape(&shapes) == ge::GRAPH_SUCCESS) {
        text = "";
        for (size_t i = 0; i < node.outputs.size(); ++i) {
            text += std::to_string(dtypes.GetOutputDataType(i)) + ":";
            for (size_t axis = 0; axis < shapes.GetOutputShape(i)->GetDimNum(); ++axis) {
                text += std::to_string(shapes.GetOutputShape(i)->GetDim(axis)) + ",";
            }
            text += " ";
        }
    }
    std::cout << "result " << text << std::endl;
}
"""


def random_call(rng):
    def mostly(*usual, rarely):
        return rarely if rng.random() < 0.06 else rng.choice(usual)

    def tensor(dtype, tensor_format="ND"):
        dims = tuple(rng.choice((-1, 0, 1, 2, 3)) for _ in range(mostly(0, 1, 2, rarely=3)))
        return TensorDesc(mostly(dims, rarely=(-2,)), dtype, tensor_format)

    integers = mostly("int8", "int64", "uint16", rarely="uint64")
    data = tuple(mostly(0, 5, 100, rarely=-1 if integers[0] == "i" else 7) for _ in range(rng.randint(0, 2)))
    shared = rng.choice(("int8", "int32"))
    inputs = {
        "from": tensor(mostly("float16", "float16", "float32", rarely="double"), rng.choice(("ND", "NCHW", "NHWC"))),
        "Tensor": tuple(tensor(mostly(shared, rarely="int8")) for _ in range(rng.randint(1, 3))),
        "problem": TensorDesc((len(data),), integers, value=rng.choice((data, data, None))),
    }
    if rng.random() < 0.4:
        inputs["context"] = tensor(mostly("float16", rarely="float32"))
    attrs = {
        "max": rng.choice((-5, 5)),
        "Int": mostly((), (1, 3), rarely=(4,)),
        "scale": mostly(0.1, 0.05, rarely=0.2),
        "scales": mostly((), (0.5, 2.0), rarely=(1.0, -1.0)),
        "keep": rng.random() < 0.5,
        "keeps": rng.choice(((), (True, False, True))),
        "mode": mostly("模式", "模式", 'a"b\\ %s */', rarely="other"),
        "pads": rng.choice((((1,), (), (4, 5)), ((2,),))),
        "to": mostly("float16", "float32", "int8", rarely="int64"),
    }
    return Call(inputs, rng.choice((attrs, attrs, attrs, {})), rng.choice(({}, {}, {"by_row": "float16"})))


def literal(value):
    if isinstance(value, tuple | list):
        return "{" + ", ".join(map(literal, value)) + "}"
    if isinstance(value, str):
        return cpp.string_literal(value)
    return cpp.float_literal(value) if isinstance(value, float) else str(value).lower()


def function_for(index, op, call):
    lines = ["standin::Node node;"]
    for desc in (desc for port in op.inputs for desc in tensors_of(call.inputs.get(port.name))):
        if desc.value:
            lines.append(f"{desc.dtype}_t data[] = {literal(desc.value)};")
        described = (literal(desc.shape), cpp.ge_dtype(desc.dtype), cpp.ge_format(desc.format))
        lines.append(f"node.inputs.push_back(Input({', '.join(described)}, {'data' if desc.value else 'nullptr'}));")
    for attr in op.attrs if call.attrs else ():
        value = DTYPES[call.attrs[attr.name]].value if attr.type == "dtype" else call.attrs[attr.name]
        items = literal(value if isinstance(value, tuple) else (value,))
        if attr.type == "list_list_int":
            items = "{" + ", ".join(f"Ints{literal(item)}" for item in value) + "}"
        lines.append(f"node.attrs.Append({ATTR_TYPES.get(attr.type, attr.type)}{items});")
    inputs = [len(tensors_of(call.inputs.get(port.name))) for port in op.inputs]
    outputs = [{"each": len(call.inputs.get("Tensor", ())), "pair": 2}.get(port.name, 1) for port in op.outputs]
    given = [DTYPES[call.output_dtypes.get(port.name, "undefined")].value for port in op.outputs]
    lines.append(f"Run(node, {literal(inputs)}, {literal(outputs)}, {literal(given)});")
    return f"void Call{index}()\n{{\n" + "\n".join(lines) + "\n}\n"


def in_python(op, call):
    try:
        outputs = infer(op, call)
    except CallError:
        return "refused"
    descs = (desc for port in op.outputs for desc in tensors_of(outputs[port.name]))
    return "".join(f"{DTYPES[desc.dtype].value}:{''.join(f'{dim},' for dim in desc.shape)} " for desc in descs)


def in_cpp(op, calls, toolchain):
    job = Job(op, replace(LAYOUTS["ops-math"], has_opbase=False), Settings(), "awkward.yaml")
    files = {file.path: file.text for kind in (infershape, graph_infer) for file in kind.render(job)}
    functions = "".join(function_for(index, op, call) for index, call in enumerate(calls))
    files["main.cpp"] = f"{DRIVER}{functions}int main() {{ {' '.join(f'Call{i}();' for i in range(len(calls)))} }}\n"
    units = list(files)
    files |= library_files("infer_ranges", "infer_dtype", folder="support/")
    program = toolchain.build(Program(files, units, flags=["-Wall", "-Wextra", "-Werror"], sanitize=False))
    done = toolchain.run(program, [], toolchain.folder())
    assert done.ok, done.output
    return [line.removeprefix("result ") for line in done.output.splitlines() if line.startswith("result ")]


def test_every_kind_of_port_attr_and_dtype_source(load, toolchain):
    op = load((Path(__file__).parent / "awkward_inference.yaml").read_text(encoding="utf-8"))
    rng = random.Random(1)
    calls = [random_call(rng) for _ in range(80)]
    expected = [in_python(op, call) for call in calls]
    assert in_cpp(op, calls, toolchain) == expected
    assert 20 <= expected.count("refused") <= 60


OPEN_OUTPUTS = """
op: Awkward
types: {R: [int32, float32]}
inputs:
  x: {dtype: [int8, float16, complex64, double]}
outputs:
  y: {dtype: [float16, float32, int8], shape: ()}
  z: {dtype: [int32, float32], shape: ()}
  shared: {dtype: R, shape: ()}
  ruled: {dtype: R, shape: (), dtype_from: int32}
socs: [ascend950]
rows:
  - {x: int8, y: int8, z: int32}
  - {x: float16, y: float16, z: float32}
  - {x: float16, y: float32, z: int32}
  - {x: complex64, y: float32, z: [int32, float32]}
cases:
  outside: {inputs: {x: {shape: [], dtype: int8}}, output_dtypes: {y: float32}}
  inside: {inputs: {x: {shape: [], dtype: float16}}, output_dtypes: {y: float32}}
"""


def test_the_float32_that_ge_presets_yields_to_the_rows_and_to_a_rule(load, toolchain):
    op = load(OPEN_OUTPUTS)
    presets = {port.name: "float32" for port in op.outputs}
    table = [
        ("int8", {}, "int8", "int32"),
        ("float16", {}, "float32", "int32"),
        ("complex64", {}, "float32", "float32"),
        ("float16", {"y": "float16"}, "float16", "float32"),
        # No row matches these, so there is nothing to yield to.
        ("double", {}, "float32", "float32"),
        ("int8", {"y": "float16"}, "float16", "float32"),
    ]
    calls = [Call({"x": TensorDesc((), x)}, {}, presets | given) for x, given, _, _ in table]
    expected = ["".join(f"{DTYPES[name].value}: " for name in (y, z, "int32", "int32")) for _, _, y, z in table]
    assert in_cpp(op, calls, toolchain) == expected


def test_the_unit_test_expects_no_float32_that_a_graph_would_not_keep(render):
    text = render(OPEN_OUTPUTS)["tests/ut/op_host/test_awkward_spec_infershape.cpp"]
    assert ('"inside"' in text, '"outside"' in text) == (True, False)
