// A Host CPU operator: the call that it executes, and the classes that GE registers.
#ifndef OPGEN_V1_HOST_CPU_H
#define OPGEN_V1_HOST_CPU_H

#include <algorithm>
#include <initializer_list>
#include <vector>

#include "graph/custom_op.h"

#include "opgen_v1_compute_call.h"
#include "opgen_v1_infer_dtype.h"
#include "opgen_v1_infershape.h"

namespace opgen_v1 {
namespace {
using HostContext = gert::HostCpuOpExecutionContext;

inline bool ReadInput(const HostContext* context, size_t index, Tensor<Int>& tensor)
{
    const gert::Tensor* input = context->GetInputTensor(index);
    if (input != nullptr) {
        tensor.dtype = input->GetDataType();
        tensor.format = ge::GetPrimaryFormat(input->GetOriginFormat());
        tensor.SetShape(input->GetOriginShape(), input->GetOriginShape().GetDimNum());
    }
    return input != nullptr;
}

inline void ReadOutput(const HostContext* context, size_t index, Tensor<Int>& tensor)
{
    ReadOutputDtype(context, index, tensor);
}

// Rules see an output by its dtype, which the call's row decides.
inline Tensor<Int> OutputOf(ge::DataType dtype)
{
    Tensor<Int> output;
    output.dtype = dtype;
    return output;
}

class HostCall;

// One row: the dtypes of the inputs and then of the outputs, and the function that computes on them. `compute` gives
// false for an index that is out of range. It is null where a starter computes.
template <size_t PORT_COUNT, typename Parameters = int>
struct HostRow {
    ge::DataType dtypes[PORT_COUNT];
    bool (*compute)(const HostCall&, const Parameters&);
};

class HostCall : public ComputeCall<HostContext> {
public:
    using ComputeCall::ComputeCall;

    // Gives an input's dtype, or unknown if it is absent. Refuses the call if a required input is absent, or if the
    // input lacks data or a concrete shape.
    Int Admit(size_t irIndex, const char* name, bool isRequired)
    {
        const gert::Tensor* input = context_->GetDynamicInputTensor(irIndex, 0);
        if (input == nullptr) {
            if (isRequired) {
                Refuse({Blame::VALUES, name, "absent", "the input is missing"});
            }
            return UNKNOWN;
        }
        if (!IsConcrete(input->GetOriginShape())) {
            RefuseResult("input", name, "its shape is unknown or too large");
        } else if (input->GetAddr() == nullptr && input->GetShapeSize() > 0) {
            RefuseResult("input", name, "it has no data");
        }
        return input->GetDataType();
    }

    // The first row with these dtypes, of which an unknown one fits any. Null where the call is refused.
    template <typename Row, size_t ROW_COUNT>
    const Row* FindRow(const Row (&rows)[ROW_COUNT], const char* names, const Tuple<Int>& given)
    {
        const auto fits = [](const Int& dtype, ge::DataType inRow) { return !dtype.Known() || dtype.Is(inRow); };
        const auto matches = [&](const Row& row) { return std::equal(given.begin(), given.end(), row.dtypes, fits); };
        const Row* row = std::find_if(rows, rows + ROW_COUNT, matches);
        if (Succeeded(given.status, "the dtype of", "an output") && row == rows + ROW_COUNT) {
            Refuse({Blame::DTYPES, names, Describe(Blame::DTYPES, given), "no row has these dtypes"});
        }
        return Refused() ? nullptr : row;
    }

    // Allocates the next output, so call it for each output in order. It does nothing once the call is refused.
    void Allocate(const char* name, const Tuple<Int>& dims, ge::DataType dtype)
    {
        gert::StorageShape shape;
        if (Encode(name, dims, shape)) {
            const auto* desc = context_->GetOutputDesc(outputs_.Size());
            const auto format = desc ? desc->GetFormat() : gert::StorageFormat(ge::FORMAT_ND, ge::FORMAT_ND, {});
            Keep(name, context_->MallocOutputTensor(outputs_.Size(), shape, format, dtype), "it cannot be allocated");
        }
    }

    // Gives the next output the memory of an input.
    void Reuse(const char* name, const Tuple<Int>& dims, size_t irIndex)
    {
        gert::StorageShape shape;
        if (Encode(name, dims, shape)) {
            const gert::Tensor* input = context_->GetDynamicInputTensor(irIndex, 0);
            const bool fits = input != nullptr && input->GetOriginShape() == shape.GetOriginShape();
            gert::Tensor* output =
                fits ? context_->MakeOutputRefInput(outputs_.Size(), InputSlots(irIndex).first) : nullptr;
            Keep(name, output, "it cannot take the place of its input");
        }
    }

    // For a computation that takes the size of its outputs, and has nothing to do without elements.
    template <typename Row, typename Parameters>
    void Compute(const Row& row, const Parameters& parameters)
    {
        if (AdmitLayouts() && OutputSize() > 0) {
            Run(row, parameters);
        }
    }

    // For a computation that is made of loops, whose outputs may differ in size.
    template <typename Row, typename Parameters>
    void ComputeLoops(const Row& row, const Parameters& parameters)
    {
        if (AdmitLayouts()) {
            Run(row, parameters);
        }
    }

    // Runs the computation that the user wrote in a starter. It returns the reason to refuse the call, or an empty
    // string.
    void Compute(std::string (*starter)(HostContext*))
    {
        const std::string problem = Refused() ? "" : starter(context_);
        if (!problem.empty()) {
            Refuse({Blame::NOTHING, "", "", problem});
        }
    }

    template <typename T>
    const T* InputData(size_t irIndex) const
    {
        const gert::Tensor* input = context_->GetDynamicInputTensor(irIndex, 0);
        return input == nullptr ? nullptr : input->GetData<T>();
    }

    template <typename T>
    T* OutputData(size_t index) const
    {
        return outputs_[index]->GetData<T>();
    }

    int64_t OutputSize() const { return outputs_[0]->GetShapeSize(); }

private:
    // A generated computation reads its inputs as row-major arrays. Gives whether the call is still not refused.
    bool AdmitLayouts()
    {
        for (size_t index = 0; index < context_->GetComputeNodeInputNum(); ++index) {
            const gert::Tensor* input = context_->GetInputTensor(index);
            if (input != nullptr && input->GetStorageShape() != input->GetOriginShape()) {
                RefuseResult("input", std::to_string(index).c_str(), "it is not stored in its origin shape");
            }
        }
        return !Refused();
    }

    template <typename Row, typename Parameters>
    void Run(const Row& row, const Parameters& parameters)
    {
        if (!row.compute(*this, parameters)) {
            Refuse({Blame::NOTHING, "", "", "an index is out of range"});
        }
    }

    // Whether every dim is known, and the elements can be counted.
    static bool IsConcrete(const gert::Shape& shape)
    {
        for (size_t axis = 0; axis < shape.GetDimNum(); ++axis) {
            if (shape[axis] < 0) {
                return false;
            }
        }
        return shape.GetShapeSize() >= 0;
    }

    bool Encode(const char* name, const Tuple<Int>& dims, gert::StorageShape& shape)
    {
        if (Succeeded(StatusAsShape(dims), "the shape of", name)) {
            EncodeShape(dims, shape.MutableOriginShape());
            shape.MutableStorageShape() = shape.GetOriginShape();
        }
        if (!IsConcrete(shape.GetOriginShape())) {
            RefuseResult("output", name, "it cannot be allocated");
        }
        return !Refused();
    }

    void Keep(const char* name, gert::Tensor* output, const char* failure)
    {
        outputs_.Emplace(output);
        if (output == nullptr) {
            RefuseResult("output", name, failure);
        }
    }

    SmallVector<gert::Tensor*> outputs_;
};

// The operator that GE executes. `Match` finds the call's row, and `Run` checks the call, allocates its outputs and
// computes them.
template <typename Row, const Row* (*Match)(HostCall&), void (*Run)(HostCall&, const Row&)>
class HostOp : public ge::HostCpuExecuteOp, public ge::PortableOp {
public:
    ge::graphStatus Execute(HostContext* context) override
    {
        if (context == nullptr) {
            return Fail("Execute", "the context is null");
        }
        HostCall call(context);
        if (const Row* row = Match(call)) {
            Run(call, *row);
        }
        return call.Conclude();
    }

    // The operator has no state to save in an offline model. It writes one byte, the version of that empty format.
    ge::graphStatus Serialize(std::vector<uint8_t>& buffer) override
    {
        buffer.assign(1, 0);
        return ge::GRAPH_SUCCESS;
    }

    ge::graphStatus Deserialize(const std::vector<uint8_t>& buffer) override
    {
        return buffer.empty() || buffer[0] == 0 ? ge::GRAPH_SUCCESS : ge::GRAPH_FAILED;
    }
};

// Adds shape and dtype inference to a HostOp whose spec has a shape rule for every output.
template <typename Op, void (*Shapes)(ShapeCall<Int>&), void (*Dtypes)(DtypeCall&)>
class WithInference : public Op, public ge::ShapeInferOp {
public:
    ge::graphStatus InferShape(gert::InferShapeContext* context) override { return InferShapeBy<Shapes>(context); }

    ge::graphStatus InferDataType(gert::InferDataTypeContext* context) override
    {
        return InferDataTypeBy<Dtypes>(context);
    }
};
} // namespace
} // namespace opgen_v1

#endif // OPGEN_V1_HOST_CPU_H
