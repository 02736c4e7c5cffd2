// Runs one call of the registered Host CPU operator, as GE would: saved and restored, inferred, and then executed.
//
// The file `call` holds, as numbers: each input's tensors (dtype, format, rank, dims), each output's (dtype, format),
// and the attrs. Inputs are the files in0, in1 ..., and outputs become out0, out1 .... The file `result` gets a line of
// dtype and dims for each output, as executed and then as inferred. A call that Execute refuses ends with status 3.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "graph/custom_op.h"
#include "standin/node.h"
#include "standin/tensor_files.h"

namespace standin {
template <typename T>
T Next(std::FILE* call)
{
    char word[64] = "";
    if (std::fscanf(call, "%63s", word) != 1) {
        std::exit(2);
    }
    return std::is_floating_point_v<T> ? static_cast<T>(std::atof(word)) : static_cast<T>(std::atoll(word));
}

template <typename T, T (*next)(std::FILE*) = Next<T>>
std::vector<T> NextList(std::FILE* call)
{
    std::vector<T> items;
    for (size_t count = Next<size_t>(call); count > 0; --count) {
        items.push_back(next(call));
    }
    return items;
}

inline std::string NextText(std::FILE* call)
{
    const std::vector<char> bytes = NextList<char>(call);
    return {bytes.begin(), bytes.end()};
}

inline void ReadTensor(std::FILE* call, gert::Tensor& tensor, const char* path)
{
    const auto dtype = static_cast<ge::DataType>(Next<int>(call));
    const auto format = static_cast<ge::Format>(Next<int>(call));
    gert::StorageShape shape;
    for (const int64_t dim : NextList<int64_t>(call)) {
        shape.MutableOriginShape().AppendDim(dim);
        shape.MutableStorageShape().AppendDim(dim);
    }
    size_t size = 0;
    void* bytes = path == nullptr ? nullptr : Load(path, size);
    tensor = gert::Tensor(shape, gert::StorageFormat(format, format, {}), gert::kOnHost, dtype, bytes);
}

// `readAttrs` is the operator's own, as only the spec knows their types.
inline void ReadCall(Node& node, void (*readAttrs)(std::FILE*, Node&))
{
    std::FILE* call = Open("call", "r");
    for (const size_t count : NextList<size_t>(call)) {
        node.AddInput(count);
        node.inputs.resize(node.inputs.size() + count);
    }
    for (const size_t count : NextList<size_t>(call)) {
        node.AddOutput(count);
        node.outputs.resize(node.outputs.size() + count);
    }
    for (size_t i = 0; i < node.inputs.size(); ++i) {
        ReadTensor(call, node.inputs[i], ("in" + std::to_string(i)).c_str());
    }
    for (gert::Tensor& output : node.outputs) {
        ReadTensor(call, output, nullptr);
    }
    readAttrs(call, node);
    std::fclose(call);
}

inline void Describe(std::FILE* result, const Node& node)
{
    for (const gert::Tensor& output : node.outputs) {
        std::fprintf(result, "%d", static_cast<int>(output.GetDataType()));
        for (size_t axis = 0; axis < output.GetOriginShape().GetDimNum(); ++axis) {
            std::fprintf(result, " %lld", static_cast<long long>(output.GetOriginShape().GetDim(axis)));
        }
        std::fputc('\n', result);
    }
}

inline bool Infer(ge::ShapeInferOp& op, Node& node)
{
    gert::InferDataTypeContext dtypes(node);
    for (size_t i = 0; i < node.outputs.size(); ++i) {
        dtypes.SetOutputDataType(i, node.outputs[i].GetDataType()); // as the caller gave it
    }
    if (op.InferDataType(&dtypes) != ge::GRAPH_SUCCESS) {
        return false;
    }
    for (size_t i = 0; i < node.outputs.size(); ++i) {
        node.outputs[i].SetDataType(dtypes.GetOutputDataType(i));
    }
    gert::InferShapeContext shapes(node);
    return op.InferShape(&shapes) == ge::GRAPH_SUCCESS;
}

inline int Fail(const char* what)
{
    std::fprintf(stderr, "%s\n", what);
    return 1;
}

inline int Main(const char* type, void (*readAttrs)(std::FILE*, Node&))
{
    if (customOp.create == nullptr || customOp.type != std::string(type) ||
        customOp.backend != ge::OpBackend::kHostCPU) {
        return Fail("the op type is not registered for the host's CPU");
    }
    const std::unique_ptr<ge::BaseCustomOp> saved(customOp.create());
    const std::unique_ptr<ge::BaseCustomOp> op(customOp.create());
    std::vector<uint8_t> state;
    if (dynamic_cast<ge::PortableOp&>(*saved).Serialize(state) != ge::GRAPH_SUCCESS ||
        dynamic_cast<ge::PortableOp&>(*op).Deserialize(state) != ge::GRAPH_SUCCESS) {
        return Fail("the operator cannot be saved and restored");
    }

    static Node executed;
    ReadCall(executed, readAttrs);
    gert::HostCpuOpExecutionContext context(executed);
    if (dynamic_cast<ge::HostCpuExecuteOp&>(*op).Execute(&context) != ge::GRAPH_SUCCESS) {
        return 3;
    }
    std::FILE* result = Open("result", "w");
    Describe(result, executed);
    for (size_t i = 0; i < executed.outputs.size(); ++i) {
        const gert::Tensor& output = executed.outputs[i];
        const size_t size = output.GetAddr() == nullptr ? 0 : context.ByteSize(output.GetShape(), output.GetDataType());
        Save(("out" + std::to_string(i)).c_str(), output.GetAddr(), size);
    }

    if (auto* inference = dynamic_cast<ge::ShapeInferOp*>(op.get())) {
        static Node inferred;
        ReadCall(inferred, readAttrs);
        if (!Infer(*inference, inferred)) {
            return Fail("inference refuses a call that Execute accepts");
        }
        Describe(result, inferred);
    }
    return std::fclose(result);
}
} // namespace standin
