// Runs one call of the registered Host CPU operator, as GE would: saved and restored, inferred, and then executed.
//
// The call is in the file `call`, and outputs become out0, out1 .... The file `result` gets a line of dtype and dims for
// each output, as executed and then as inferred. A call that Execute refuses ends with status 3.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "graph/custom_op.h"
#include "platform/platform_info.h"
#include "standin/call_file.h"
#include "standin/tensor_files.h"

namespace standin {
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

inline int Main(const char* type, const char* soc)
{
    fe::OptionalInfo options = {soc};
    fe::PlatformInfoManager::Instance().platform_info_map_[soc].str_info.short_soc_version = soc;
    fe::PlatformInfoManager::Instance().SetOptionalCompilationInfo(options);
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
    ReadCall(executed);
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
        ReadCall(inferred);
        if (!Infer(*inference, inferred)) {
            return Fail("inference refuses a call that Execute accepts");
        }
        Describe(result, inferred);
    }
    return std::fclose(result);
}
} // namespace standin
