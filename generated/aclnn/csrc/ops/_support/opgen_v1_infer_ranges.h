// Part of opgen's support library. Do not edit: `opgen generate` keeps it up to date.
// clang-format off

// Runs an operator's shape rules on ranges of shapes: as GE's InferShapeRange function, and where an InferShape
// function has unknown dims that the checks may tell more about.
#ifndef OPGEN_V1_INFER_RANGES_H
#define OPGEN_V1_INFER_RANGES_H

#include "opgen_v1_infershape.h"
#include "opgen_v1_refine.h"

namespace opgen_v1 {
namespace {
// Stands in for GE's context, so that the rules can be tried on ranges other than the node's.
class RangeNode {
public:
    explicit RangeNode(const gert::InferShapeContext* context)
        : RangeNode(context, [context](size_t index) { return context->GetInputTensor(index); })
    {
        for (size_t index = 0; index < inputs.size(); ++index) {
            SetInput(index, context->GetInputShape(index), context->GetInputShape(index));
        }
    }

    explicit RangeNode(const gert::InferShapeRangeContext* context)
        : RangeNode(context, [context](size_t index) -> const gert::Tensor* {
              const auto* range = context->GetInputTensorRange(index);
              return range == nullptr ? nullptr : range->GetMax();
          })
    {
        for (size_t index = 0; index < inputs.size(); ++index) {
            const auto* range = context->GetInputShapeRange(index);
            SetInput(index, range == nullptr ? nullptr : range->GetMin(), range == nullptr ? nullptr : range->GetMax());
        }
    }

    bool Has(size_t index) const { return index < inputs.size() && given_[index] != Given::NOTHING; }
    bool IsConcrete() const { return std::count(given_.begin(), given_.end(), Given::RANGES) == 0; }

    // An input's data, if the node gave the input one exact shape. A shape that only a trial has made exact has none.
    const gert::Tensor* GetInputTensor(size_t index) const
    {
        return given_[index] == Given::SHAPE ? tensorAt_(index) : nullptr;
    }

    const gert::ExtendedKernelContext* const node;
    std::vector<Ranges> inputs;
    std::vector<Ranges> outputs;

private:
    enum class Given { NOTHING, SHAPE, RANGES };

    RangeNode(const gert::ExtendedKernelContext* context, std::function<const gert::Tensor*(size_t)> tensorAt)
        : node(context), inputs(context->GetComputeNodeInputNum()),
          outputs(context->GetComputeNodeOutputNum(), Ranges(UNKNOWN)), given_(inputs.size(), Given::NOTHING),
          tensorAt_(std::move(tensorAt))
    {}

    void SetInput(size_t index, const gert::Shape* least, const gert::Shape* most)
    {
        if (least == nullptr || most == nullptr || node->GetInputDesc(index) == nullptr) {
            return;
        }
        const size_t rank = least->GetDimNum();
        Ranges& shape = inputs[index];
        shape.Reset(rank != most->GetDimNum() || (rank == 1 && (*least)[0] == UNKNOWN_RANK) ? UNKNOWN : KNOWN);
        for (size_t axis = 0; axis < rank; ++axis) {
            shape.Append(DimBetween((*least)[axis], (*most)[axis]));
        }
        given_[index] = (shape == shape).Is(true) ? Given::SHAPE : Given::RANGES;
    }

    std::vector<Given> given_;
    std::function<const gert::Tensor*(size_t)> tensorAt_;
};

template <>
struct ShapeContext<Interval> {
    using Type = RangeNode;
};

inline const gert::ExtendedKernelContext* NodeOf(const RangeNode* ranges) { return ranges->node; }

inline bool ReadInput(const RangeNode* ranges, size_t index, Tensor<Interval>& tensor)
{
    if (ranges->Has(index)) {
        ReadDesc(*ranges->node->GetInputDesc(index), tensor);
        tensor.shape = ranges->inputs[index];
    }
    return ranges->Has(index);
}

inline void ReadOutput(const RangeNode* ranges, size_t index, Tensor<Interval>& tensor)
{
    ReadOutputDtype(ranges->node, index, tensor);
}

// Never fails. If the node lacks that output, InferShape reports it.
inline bool WriteShape(RangeNode* ranges, size_t index, const Ranges& shape)
{
    if (index < ranges->outputs.size()) {
        ranges->outputs[index] = shape;
    }
    return true;
}

using RangeRules = void (*)(ShapeCall<Interval>&);

// Narrows the inputs, unless the rules refuse them as they are, and runs `call` on what is left.
inline void RunRefined(RangeRules rules, RangeNode& ranges, ShapeCall<Interval>& call)
{
    rules(call);
    if (call.Refused() || ranges.IsConcrete()) {
        return;
    }
    Refiner(ranges.inputs, [&] {
        ShapeCall<Interval> trial(&ranges);
        rules(trial);
        return !trial.Refused();
    }).Run();
    rules(call);
}

template <RangeRules Rules>
ge::graphStatus InferShapeRangeBy(gert::InferShapeRangeContext* context)
{
    if (context == nullptr) {
        return Fail("InferShapeRange", "the context is null");
    }
    RangeNode ranges(context);
    ShapeCall<Interval> call(&ranges);
    RunRefined(Rules, ranges, call);
    for (size_t index = 0; index < ranges.outputs.size() && !call.Refused(); ++index) {
        auto* range = context->GetOutputShapeRange(index);
        if (range == nullptr || range->GetMin() == nullptr || range->GetMax() == nullptr) {
            return Fail(context->GetNodeName(), "an output has no range to fill in");
        }
        // An unknown rank has no ranges.
        const Ranges& shape = ranges.outputs[index];
        range->GetMin()->SetDimNum(0);
        range->GetMax()->SetDimNum(0);
        for (const Interval& dim : shape) {
            range->GetMin()->AppendDim(Minimum(dim));
            range->GetMax()->AppendDim(Maximum(dim));
        }
    }
    return call.Conclude();
}

inline Int AsInt(const Interval& dim) { return Minimum(dim) == Maximum(dim) ? Int(Maximum(dim)) : Int(UNKNOWN); }

// Replaces the outputs' shapes by more precise ones, where inference on ranges finds any. If that refuses the call, the
// shapes stay as they are: while dims are unknown, GE's graphs may hold placeholders in attrs, with which no concrete
// call would pass.
[[gnu::cold, gnu::noinline]] inline void RefineShapes(RangeRules rules, gert::InferShapeContext* context)
{
    RangeNode ranges(context);
    if (ranges.IsConcrete()) {
        return;
    }
    ShapeCall<Interval> call(&ranges);
    RunRefined(rules, ranges, call);
    for (size_t index = 0; index < ranges.outputs.size() && !call.Refused(); ++index) {
        if (ranges.outputs[index].Known()) {
            WriteShape(context, index, Map(ranges.outputs[index], AsInt));
        }
    }
}

// InferShapeBy, for rules whose checks read shapes. Where one stays open, the rules run again on ranges.
template <void (*Rules)(ShapeCall<Int>&), RangeRules OnRanges>
[[gnu::flatten]] ge::graphStatus InferRefinedShapeBy(gert::InferShapeContext* context)
{
    if (context == nullptr) {
        return Fail("InferShape", "the context is null");
    }
    ShapeCall<Int> call(context);
    Rules(call);
    if (call.HasOpenChecks() && !call.Refused()) {
        RefineShapes(OnRanges, context);
    }
    return call.Conclude();
}

// The rule of an operator whose one output is the broadcast of its first inputs.
template <size_t Count>
void BroadcastInputs(ShapeCall<Interval>& call)
{
    Ranges shape;
    for (size_t index = 0; index < Count; ++index) {
        shape = Broadcast(shape, call.Input(index).shape);
    }
    call.SetShape(0, "the output", shape);
}
} // namespace
} // namespace opgen_v1

#endif // OPGEN_V1_INFER_RANGES_H
