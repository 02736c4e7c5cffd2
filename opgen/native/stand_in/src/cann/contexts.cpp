#include "standin/contexts.h"

namespace standin {
namespace {
template <typename Items>
auto ItemOrNull(Items& items, size_t index)
{
    return index < items.size() ? &items[index] : nullptr;
}

void AddPort(std::vector<gert::AnchorInstanceInfo>& ports, size_t count)
{
    const size_t start = ports.empty() ? 0 : ports.back().start_ + ports.back().count_;
    ports.push_back({start, count});
}

const gert::Shape* OriginShapeOf(const gert::Tensor* tensor)
{
    return tensor == nullptr ? nullptr : &tensor->GetOriginShape();
}

const gert::StorageShape* ShapesOf(const gert::Tensor* tensor)
{
    return tensor == nullptr ? nullptr : &tensor->GetShape();
}

ge::DataType DtypeOf(const gert::Tensor* tensor)
{
    return tensor == nullptr ? ge::DT_UNDEFINED : tensor->GetDataType();
}
} // namespace

Node::Node() = default;
Node::~Node() = default;

void Node::AddInput(size_t count) { AddPort(inputPorts, count); }

void Node::AddOutput(size_t count) { AddPort(outputPorts, count); }

gert::Tensor* Node::Input(size_t index) { return ItemOrNull(inputs, index); }

gert::Tensor* Node::Output(size_t index) { return ItemOrNull(outputs, index); }

gert::Tensor* Node::InputAt(size_t irIndex, size_t instance)
{
    const gert::AnchorInstanceInfo* port = ItemOrNull(inputPorts, irIndex);
    return port != nullptr && instance < port->count_ ? Input(port->start_ + instance) : nullptr;
}
} // namespace standin

namespace gert {
size_t ComputeNodeInfo::GetInputsNum() const { return node_.inputs.size(); }

size_t ComputeNodeInfo::GetOutputsNum() const { return node_.outputs.size(); }

size_t ComputeNodeInfo::GetIrInputsNum() const { return node_.inputPorts.size(); }

size_t ComputeNodeInfo::GetIrOutputsNum() const { return node_.outputPorts.size(); }

const AnchorInstanceInfo* ComputeNodeInfo::GetInputInstanceInfo(size_t irIndex) const
{
    return standin::ItemOrNull(node_.inputPorts, irIndex);
}

const AnchorInstanceInfo* ComputeNodeInfo::GetOutputInstanceInfo(size_t irIndex) const
{
    return standin::ItemOrNull(node_.outputPorts, irIndex);
}

const char* ExtendedKernelContext::GetNodeType() const { return node_.type.c_str(); }

const char* ExtendedKernelContext::GetNodeName() const
{
    return (node_.name.empty() ? node_.type : node_.name).c_str();
}

const AnchorInstanceInfo* ExtendedKernelContext::GetIrInputInstanceInfo(size_t irIndex) const
{
    return info_.GetInputInstanceInfo(irIndex);
}

const AnchorInstanceInfo* ExtendedKernelContext::GetIrOutputInstanceInfo(size_t irIndex) const
{
    return info_.GetOutputInstanceInfo(irIndex);
}

const CompileTimeTensorDesc* ExtendedKernelContext::GetInputDesc(size_t index) const { return node_.Input(index); }

const CompileTimeTensorDesc* ExtendedKernelContext::GetOutputDesc(size_t index) const { return node_.Output(index); }

const CompileTimeTensorDesc* ExtendedKernelContext::GetDynamicInputDesc(size_t irIndex, size_t instance) const
{
    return node_.InputAt(irIndex, instance);
}

const Tensor* TensorContext::GetDynamicInputTensor(size_t irIndex, size_t instance) const
{
    return node_.InputAt(irIndex, instance);
}

const Shape* InferShapeContext::GetInputShape(size_t index) const { return standin::OriginShapeOf(node_.Input(index)); }

const Shape* InferShapeContext::GetDynamicInputShape(size_t irIndex, size_t instance) const
{
    return standin::OriginShapeOf(node_.InputAt(irIndex, instance));
}

Shape* InferShapeContext::GetOutputShape(size_t index)
{
    Tensor* output = node_.Output(index);
    return output == nullptr ? nullptr : &output->MutableOriginShape();
}

InferDataTypeContext::InferDataTypeContext(standin::Node& node)
    : ExtendedKernelContext(node), outputDtypes_(node.outputs.size(), ge::DT_MAX)
{}

ge::DataType InferDataTypeContext::GetInputDataType(size_t index) const { return standin::DtypeOf(node_.Input(index)); }

ge::DataType InferDataTypeContext::GetDynamicInputDataType(size_t irIndex, size_t instance) const
{
    return standin::DtypeOf(node_.InputAt(irIndex, instance));
}

ge::DataType InferDataTypeContext::GetOutputDataType(size_t index) const
{
    return index < outputDtypes_.size() ? outputDtypes_[index] : ge::DT_UNDEFINED;
}

ge::graphStatus InferDataTypeContext::SetOutputDataType(size_t index, ge::DataType dtype)
{
    if (index >= outputDtypes_.size()) {
        return ge::GRAPH_FAILED;
    }
    outputDtypes_[index] = dtype;
    return ge::GRAPH_SUCCESS;
}

const StorageShape* TilingContext::GetInputShape(size_t index) const { return standin::ShapesOf(node_.Input(index)); }

const StorageShape* TilingContext::GetOutputShape(size_t index) const { return standin::ShapesOf(node_.Output(index)); }

const StorageShape* TilingContext::GetDynamicInputShape(size_t irIndex, size_t instance) const
{
    return standin::ShapesOf(node_.InputAt(irIndex, instance));
}

void* TilingContext::ClaimTilingData(size_t bytes)
{
    if (node_.tilingData == nullptr || bytes > node_.tilingData->GetCapacity()) {
        return nullptr;
    }
    node_.tilingData->SetDataSize(bytes);
    return node_.tilingData->GetData();
}

size_t* TilingContext::GetWorkspaceSizes(size_t count)
{
    const bool fits = node_.workspaces != nullptr && node_.workspaces->SetSize(count) == ge::GRAPH_SUCCESS;
    return fits ? static_cast<size_t*>(node_.workspaces->MutableData()) : nullptr;
}

size_t TilingContext::GetWorkspaceNum() const { return node_.workspaces == nullptr ? 0 : node_.workspaces->GetSize(); }
} // namespace gert
