// Part of opgen's support library. Do not edit: `opgen generate` keeps it up to date.
// clang-format off

// A call that GE describes with one of its contexts.
//
// For each kind of context, its own header says how one tensor is read, by two overloads:
//   bool ReadInput(const Context*, size_t index, Tensor<Dim>&)     false where the node has no such tensor
//   void ReadOutput(const Context*, size_t index, Tensor<Dim>&)
// `index` counts the node's tensors, and `irIndex` the operator's ports. They differ after an optional or dynamic port.
#ifndef OPGEN_V1_CONTEXT_H
#define OPGEN_V1_CONTEXT_H

#include "exe_graph/runtime/extended_kernel_context.h"

#include "opgen_v1_attrs.h"
#include "opgen_v1_log.h"

namespace opgen_v1 {
namespace {
// The places of one port's tensors among the node's inputs, or among its outputs.
struct Slots {
    Slots(size_t start, size_t length = 1) : first(start), count(length) {}
    size_t first;
    size_t count;
};

inline Slots SlotsOf(const gert::AnchorInstanceInfo* instances)
{
    return instances == nullptr ? Slots(0, 0) : Slots(instances->GetInstanceStart(), instances->GetInstanceNum());
}

inline ge::graphStatus Fail(const char* node, const std::string& reason)
{
    Log(node, {Blame::NOTHING, "", "", reason});
    return ge::GRAPH_FAILED;
}

template <typename Dim>
inline void ReadDesc(const gert::CompileTimeTensorDesc& desc, Tensor<Dim>& tensor)
{
    tensor.dtype = desc.GetDataType();
    tensor.format = ge::GetPrimaryFormat(desc.GetOriginFormat());
}

template <typename Dim>
inline void ReadOutputDtype(const gert::ExtendedKernelContext* context, size_t index, Tensor<Dim>& tensor)
{
    const auto* desc = context->GetOutputDesc(index);
    if (desc != nullptr && desc->GetDataType() != ge::DT_UNDEFINED) {
        tensor.dtype = desc->GetDataType();
    }
}

template <typename Dim>
inline void ReadData(const gert::Tensor* source, Tensor<Dim>& tensor)
{
    switch (source == nullptr ? ge::DT_UNDEFINED : source->GetDataType()) {
        case ge::DT_INT8: return tensor.SetValue(source->GetData<int8_t>());
        case ge::DT_INT16: return tensor.SetValue(source->GetData<int16_t>());
        case ge::DT_INT32: return tensor.SetValue(source->GetData<int32_t>());
        case ge::DT_INT64: return tensor.SetValue(source->GetData<int64_t>());
        case ge::DT_UINT8: return tensor.SetValue(source->GetData<uint8_t>());
        case ge::DT_UINT16: return tensor.SetValue(source->GetData<uint16_t>());
        case ge::DT_UINT32: return tensor.SetValue(source->GetData<uint32_t>());
        case ge::DT_UINT64: return tensor.SetValue(source->GetData<uint64_t>());
        default: return tensor.SetValue(static_cast<const int64_t*>(nullptr));
    }
}

// Pass WITH_DATA to read an input's integers as well as its shape. That is valid only for an input that is declared as
// a data dependency, since only for such a one does the context hold a whole gert::Tensor.
struct WithData {};
constexpr WithData WITH_DATA{};

// The node behind a context. A context that is not one of GE's must overload this, and have a GetInputTensor.
inline const gert::ExtendedKernelContext* NodeOf(const gert::ExtendedKernelContext* context) { return context; }

// Reads the ports and attrs of a call from a context, as tensors and values over the domain `Dim`.
template <typename Dim, typename Context>
class ContextCall : public Call, public AttrReader<Dim> {
public:
    explicit ContextCall(Context* context, Blame usual = Blame::SHAPES)
        : Call(usual), AttrReader<Dim>(NodeOf(context)), context_(context)
    {}

    template <typename... Data>
    Tensor<Dim> Input(size_t irIndex, Data... data) const
    {
        return SingleInput(irIndex, false, data...);
    }

    template <typename... Data>
    Tensor<Dim> OptionalInput(size_t irIndex, Data... data) const
    {
        return SingleInput(irIndex, true, data...);
    }

    template <typename... Data>
    Tuple<Tensor<Dim>> DynamicInput(size_t irIndex, Data... data) const
    {
        Tuple<Tensor<Dim>> tensors;
        const Slots slots = InputSlots(irIndex);
        for (size_t i = 0; i < slots.count && tensors.Known(); ++i) {
            if (!Read(slots.first + i, tensors.items.Emplace(), data...)) {
                tensors.Reset(NO_INPUT);
            }
        }
        return tensors;
    }

    Tensor<Dim> Output(Slots slots) const
    {
        Tensor<Dim> tensor;
        if (slots.count > 0) {
            ReadOutput(context_, slots.first, tensor);
        }
        return tensor;
    }

    Tuple<Tensor<Dim>> DynamicOutput(Slots slots) const
    {
        Tuple<Tensor<Dim>> tensors;
        for (size_t i = 0; i < slots.count; ++i) {
            ReadOutput(context_, slots.first + i, tensors.items.Emplace());
        }
        return tensors;
    }

    Slots InputSlots(size_t irIndex) const { return SlotsOf(Node()->GetIrInputInstanceInfo(irIndex)); }
    Slots OutputSlots(size_t irIndex) const { return SlotsOf(Node()->GetIrOutputInstanceInfo(irIndex)); }

    // The slots of the only dynamic output, which has `before` plain outputs in front of it and `after` behind.
    // Counting needs no record of output instances, which the contexts that test harnesses build often lack.
    Slots SlotsBetween(size_t before, size_t after) const
    {
        return {before, std::max(Node()->GetComputeNodeOutputNum(), before + after) - before - after};
    }
    // The slot of a plain output behind the only dynamic one. `back` is 1 for the last output.
    Slots SlotFromEnd(size_t back) const { return std::max(Node()->GetComputeNodeOutputNum(), back) - back; }

    // Logs the refusal, if there is one.
    ge::graphStatus Conclude() const
    {
        if (Refused()) {
            Report(Why());
        }
        return Refused() ? ge::GRAPH_FAILED : ge::GRAPH_SUCCESS;
    }

protected:
    Context* context_;

private:
    const gert::ExtendedKernelContext* Node() const { return NodeOf(context_); }

    bool Read(size_t index, Tensor<Dim>& tensor) const { return ReadInput(context_, index, tensor); }

    bool Read(size_t index, Tensor<Dim>& tensor, WithData) const
    {
        const bool isThere = Read(index, tensor);
        if (isThere) {
            ReadData(context_->GetInputTensor(index), tensor);
        }
        return isThere;
    }

    template <typename... Data>
    Tensor<Dim> SingleInput(size_t irIndex, bool isOptional, Data... data) const
    {
        Tensor<Dim> tensor;
        const Slots slots = InputSlots(irIndex);
        if (slots.count == 0 || !Read(slots.first, tensor, data...)) {
            tensor.SetMissing(isOptional);
        }
        return tensor;
    }

    // A refusal that names no port shows all inputs.
    [[gnu::cold, gnu::noinline]] void Report(Refusal why) const
    {
        if (why.blame != Blame::NOTHING && why.names.empty()) {
            why.names = "inputs";
            for (size_t index = 0; index < Node()->GetComputeNodeInputNum(); ++index) {
                Tensor<Dim> tensor;
                Read(index, tensor);
                AddToList(why.given, Describe(why.blame, tensor));
            }
        }
        Log(Node()->GetNodeName(), why);
    }
};
} // namespace
} // namespace opgen_v1

#endif // OPGEN_V1_CONTEXT_H
