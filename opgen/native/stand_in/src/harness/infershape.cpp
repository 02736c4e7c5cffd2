#include "standin/gtest.h"
#include "standin/harness.h"
#include "standin/registry.h"

namespace standin {
template <typename T>
AnyValue AnyValue::CreateFrom(const T& value)
{
    return {[value](gert::RuntimeAttrs& attrs) { attrs.Append(value); }};
}

// The harnesses take no other types.
template AnyValue AnyValue::CreateFrom(const int64_t&);
template AnyValue AnyValue::CreateFrom(const float&);
template AnyValue AnyValue::CreateFrom(const bool&);
template AnyValue AnyValue::CreateFrom(const std::string&);
template AnyValue AnyValue::CreateFrom(const std::vector<int64_t>&);
template AnyValue AnyValue::CreateFrom(const std::vector<float>&);
template AnyValue AnyValue::CreateFrom(const std::vector<bool>&);
template AnyValue AnyValue::CreateFrom(const std::vector<std::vector<int64_t>>&);
} // namespace standin

namespace gert {
InfershapeContextPara::TensorDescription::TensorDescription(const StorageShape& shape, ge::DataType dtype,
                                                            ge::Format format, bool isConstant, void* data)
    : tensor(shape, {format, format, {}}, kOnHost, dtype, isConstant ? data : nullptr)
{}

InfershapeContextPara::OpAttr::OpAttr(const std::string&, const standin::AnyValue& given) : value(given) {}

InfershapeContextPara::InfershapeContextPara(const std::string& type, const Tensors& inputs, const Tensors& outputs,
                                             const std::vector<OpAttr>& attrs, const Counts& inputCounts,
                                             const Counts& outputCounts)
{
    node.type = type;
    if (inputCounts.empty() && outputCounts.empty()) {
        standin::DeclarePorts(node, Counts(inputs.size(), 1), Counts(outputs.size(), 1));
    } else {
        standin::DeclarePorts(node, inputCounts, outputCounts);
    }
    for (size_t index = 0; index < inputs.size(); ++index) {
        node.inputs.at(index) = inputs[index].tensor;
    }
    for (size_t index = 0; index < outputs.size(); ++index) {
        node.outputs.at(index) = outputs[index].tensor;
        node.outputs[index].GetShape() = {};
    }
    for (const OpAttr& attr : attrs) {
        attr.value.append(node.attrs);
    }
}

InfershapeContextPara::~InfershapeContextPara() = default;
} // namespace gert

void ExecuteTestCase(gert::InfershapeContextPara& call, ge::graphStatus expectedStatus,
                     const std::vector<std::vector<int64_t>>& expectedShapes)
{
    const standin::Functions* functions = gert::OpImplSpaceRegistryV2().GetOpImpl(call.node.type.c_str());
    if (functions == nullptr || functions->infer_shape == nullptr) {
        return standin::Fail("no InferShape function is registered for " + call.node.type);
    }
    if (!standin::HasContext(call.node)) {
        return standin::Fail("shape inference cannot be called");
    }
    standin::HideUndeclaredData(call.node, functions->dataInputs);
    gert::InferShapeContext context(call.node);
    const ge::graphStatus status = functions->infer_shape(&context);
    if (status != expectedStatus) {
        return standin::Fail(standin::Mismatch("the status of shape inference", status, "be", expectedStatus));
    }
    for (size_t index = 0; status != ge::GRAPH_FAILED && index < expectedShapes.size(); ++index) {
        const gert::Shape& shape = call.node.outputs.at(index).GetOriginShape();
        const std::vector<int64_t> dims(&shape[0], &shape[0] + shape.GetDimNum());
        if (dims != expectedShapes[index]) {
            const std::string subject = "the shape of output " + std::to_string(index);
            standin::Fail(standin::Mismatch(subject.c_str(), dims, "be", expectedShapes[index]));
        }
    }
    if (standin::afterInferShape != nullptr) {
        standin::afterInferShape(call.node, *functions);
    }
}
