#include "standin/harness.h"
#include "standin/registry.h"

namespace gert {
template class ContextHolder<InferShapeRangeContext>;

OpInferShapeRangeContextBuilder& OpInferShapeRangeContextBuilder::InputTensorsRange(
    const std::vector<TensorRange*>& ranges)
{
    node_->largestInputs.clear();
    for (size_t index = 0; index < ranges.size(); ++index) {
        node_->inputs.at(index) = *ranges[index]->GetMin();
        node_->largestInputs.push_back(*ranges[index]->GetMax());
    }
    return *this;
}

OpInferShapeRangeContextBuilder& OpInferShapeRangeContextBuilder::OutputTensorDesc(size_t index, ge::DataType dtype,
                                                                                   ge::Format origin,
                                                                                   ge::Format storage)
{
    node_->outputs.at(index) = {{}, {origin, storage, {}}, kOnHost, dtype, nullptr};
    return *this;
}

ContextHolder<InferShapeRangeContext> OpInferShapeRangeContextBuilder::Build()
{
    if (const standin::Functions* functions = OpImplSpaceRegistryV2().GetOpImpl(node_->type.c_str())) {
        standin::HideUndeclaredData(*node_, functions->dataInputs);
    }
    return ContextHolder<InferShapeRangeContext>(Finish());
}

using Faker = InferShapeRangeContextFaker;

Faker& Faker::SetOpType(const std::string& type)
{
    OpType(type.c_str());
    return *this;
}

Faker& Faker::NodeIoNum(size_t inputs, size_t outputs)
{
    IONum(inputs, outputs);
    return *this;
}

Faker& Faker::NodeInputTd(int32_t index, ge::DataType dtype, ge::Format origin, ge::Format storage)
{
    node_->inputs.at(index) = {{}, {origin, storage, {}}, kOnHost, dtype, nullptr};
    return *this;
}

Faker& Faker::NodeOutputTd(int32_t index, ge::DataType dtype, ge::Format origin, ge::Format storage)
{
    OutputTensorDesc(index, dtype, origin, storage);
    return *this;
}

Faker& Faker::NodeAttrs(const std::vector<std::pair<std::string, standin::AnyValue>>& attrs)
{
    for (const auto& attr : attrs) {
        attr.second.append(node_->attrs);
    }
    return *this;
}

Faker& Faker::InputShapeRanges(const std::vector<Range<Shape>*>& ranges)
{
    node_->largestInputs = node_->inputs;
    for (size_t index = 0; index < ranges.size(); ++index) {
        if (ranges[index] != nullptr) {
            Tensor& least = node_->inputs.at(index);
            Tensor& most = node_->largestInputs.at(index);
            least.MutableOriginShape() = least.MutableStorageShape() = *ranges[index]->GetMin();
            most.MutableOriginShape() = most.MutableStorageShape() = *ranges[index]->GetMax();
        }
    }
    return *this;
}
} // namespace gert
