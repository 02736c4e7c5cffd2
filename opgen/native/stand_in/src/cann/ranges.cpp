#include "standin/ranges.h"

namespace gert {
InferShapeRangeContext::InferShapeRangeContext(standin::Node& node)
    : ExtendedKernelContext(node), outputEnds_(2 * node.outputs.size())
{
    for (size_t index = 0; index < node.largestInputs.size(); ++index) {
        Tensor& least = node.inputs.at(index);
        Tensor& most = node.largestInputs[index];
        tensors_.emplace_back(&least, &most);
        shapes_.emplace_back(&least.MutableOriginShape(), &most.MutableOriginShape());
    }
    for (size_t index = 0; index < outputEnds_.size(); index += 2) {
        outputs_.emplace_back(&outputEnds_[index], &outputEnds_[index + 1]);
    }
}

InferShapeRangeContext::~InferShapeRangeContext() = default;

size_t InferShapeRangeContext::IndexOf(size_t irIndex, size_t instance) const
{
    const Tensor* input = node_.InputAt(irIndex, instance);
    return input == nullptr ? SIZE_MAX : static_cast<size_t>(input - node_.inputs.data());
}

const Range<Shape>* InferShapeRangeContext::GetInputShapeRange(size_t index) const
{
    return index < shapes_.size() ? &shapes_[index] : nullptr;
}

const Range<Shape>* InferShapeRangeContext::GetDynamicInputShapeRange(size_t irIndex, size_t instance) const
{
    return GetInputShapeRange(IndexOf(irIndex, instance));
}

const Range<Shape>* InferShapeRangeContext::GetRequiredInputShapeRange(size_t irIndex) const
{
    return GetDynamicInputShapeRange(irIndex, 0);
}

const Range<Shape>* InferShapeRangeContext::GetOptionalInputShapeRange(size_t irIndex) const
{
    return GetDynamicInputShapeRange(irIndex, 0);
}

const TensorRange* InferShapeRangeContext::GetInputTensorRange(size_t index) const
{
    return index < tensors_.size() ? &tensors_[index] : nullptr;
}

const TensorRange* InferShapeRangeContext::GetDynamicInputTensorRange(size_t irIndex, size_t instance) const
{
    return GetInputTensorRange(IndexOf(irIndex, instance));
}

const TensorRange* InferShapeRangeContext::GetRequiredInputTensorRange(size_t irIndex) const
{
    return GetDynamicInputTensorRange(irIndex, 0);
}

const TensorRange* InferShapeRangeContext::GetOptionalInputTensorRange(size_t irIndex) const
{
    return GetDynamicInputTensorRange(irIndex, 0);
}

Range<Shape>* InferShapeRangeContext::GetOutputShapeRange(size_t index)
{
    return index < outputs_.size() ? &outputs_[index] : nullptr;
}
} // namespace gert
