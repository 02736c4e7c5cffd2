// Part of opgen's support library. Do not edit: `opgen generate` keeps it up to date.
// clang-format off

// Runs an operator's dtype rules as GE's InferDataType function.
#ifndef OPGEN_V1_INFER_DTYPE_H
#define OPGEN_V1_INFER_DTYPE_H

#include "register/op_impl_registry.h"

#include "opgen_v1_context.h"
#include "opgen_v1_variables.h"

namespace opgen_v1 {
namespace {
// Shapes are not known yet when dtypes are inferred.
inline bool ReadInput(const gert::InferDataTypeContext* context, size_t index, Tensor<Int>& tensor)
{
    if (const auto* desc = context->GetInputDesc(index)) {
        ReadDesc(*desc, tensor);
    }
    tensor.dtype = context->GetInputDataType(index);
    return !tensor.dtype.Is(ge::DT_UNDEFINED);
}

inline void ReadOutput(const gert::InferDataTypeContext* context, size_t index, Tensor<Int>& tensor)
{
    tensor.dtype = context->GetOutputDataType(index);
}

class DtypeCall : public ContextCall<Int, gert::InferDataTypeContext> {
public:
    explicit DtypeCall(gert::InferDataTypeContext* context) : ContextCall(context, Blame::DTYPES) {}

    void SetDtype(Slots slots, const char* name, const Variable& variable)
    {
        for (size_t i = 0; i < slots.count; ++i) {
            Write(slots.first + i, name, DtypeOf(*this, variable, name));
        }
    }

    // For a dynamic output with a `dtype_from`.
    void SetDtypes(Slots slots, const char* name, const Variable& variable, const Tuple<Int>& ruled)
    {
        if (variable.Bound() || Succeeded(StatusAsOutputs(ruled, slots.count), "the dtype of", name)) {
            for (size_t i = 0; i < slots.count; ++i) {
                Write(slots.first + i, name, DtypeOf(*this, variable, name, At(ruled, static_cast<int64_t>(i))));
            }
        }
    }

private:
    void Write(size_t index, const char* name, int64_t dtype)
    {
        if (!Refused() && context_->SetOutputDataType(index, static_cast<ge::DataType>(dtype)) != ge::GRAPH_SUCCESS) {
            RefuseResult("the dtype of", name, "the output is missing");
        }
    }
};

template <void (*Rules)(DtypeCall&)>
ge::graphStatus InferDataTypeBy(gert::InferDataTypeContext* context)
{
    if (context == nullptr) {
        return Fail("InferDataType", "the context is null");
    }
    DtypeCall call(context);
    Rules(call);
    return call.Conclude();
}
} // namespace
} // namespace opgen_v1

#endif // OPGEN_V1_INFER_DTYPE_H
