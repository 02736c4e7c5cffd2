// A stand-in for GE's custom operators on the host's CPU, after GE's API reference.
#pragma once

#include <cstdint>
#include <vector>

#include "exe_graph/runtime/host_cpu_op_execution_context.h"
#include "exe_graph/runtime/infer_datatype_context.h"
#include "exe_graph/runtime/infer_shape_context.h"

namespace ge {
enum class OpBackend : uint32_t { kDevice = 0, kHostCPU = 1 };

struct BaseCustomOp {
    virtual ~BaseCustomOp() = default;
};

struct HostCpuExecuteOp : virtual BaseCustomOp {
    virtual graphStatus Execute(gert::HostCpuOpExecutionContext* context) = 0;
};

struct ShapeInferOp : virtual BaseCustomOp {
    virtual graphStatus InferShape(gert::InferShapeContext* context) = 0;
    virtual graphStatus InferDataType(gert::InferDataTypeContext* context) = 0;
};

struct PortableOp : virtual BaseCustomOp {
    virtual graphStatus Serialize(std::vector<uint8_t>& buffer) = 0;
    virtual graphStatus Deserialize(const std::vector<uint8_t>& buffer) = 0;
};
} // namespace ge

namespace standin {
struct CustomOp {
    const char* type;
    ge::OpBackend backend;
    ge::BaseCustomOp* (*create)();
};

// A program holds one operator.
inline CustomOp customOp;
} // namespace standin

#define REG_OP_BACKEND(Class, type, backend)               \
    [[maybe_unused]] static const auto& registered##Class = \
        standin::customOp = {type, backend, []() -> ge::BaseCustomOp* { return new Class(); }}
