#include "standin/builders.h"

#include <cstdio>
#include <numeric>

#include "standin/registry.h"

namespace standin {
namespace {
void CopyTensors(const std::vector<gert::Tensor*>& given, std::vector<gert::Tensor>& tensors)
{
    for (size_t index = 0; index < given.size(); ++index) {
        tensors.at(index) = *given[index];
    }
}
} // namespace

bool HasContext(const Node& node)
{
    const bool hasPorts = !node.inputPorts.empty() && !node.outputPorts.empty();
    if (!hasPorts) {
        std::fputs("CANN's test harness makes no context for an operator without inputs or without outputs\n", stderr);
    }
    return hasPorts;
}

void DeclarePorts(Node& node, const std::vector<uint32_t>& inputs, const std::vector<uint32_t>& outputs)
{
    for (const uint32_t count : inputs) {
        node.AddInput(count);
    }
    for (const uint32_t count : outputs) {
        node.AddOutput(count);
    }
    node.inputs.resize(std::accumulate(inputs.begin(), inputs.end(), size_t{0}));
    node.outputs.resize(std::accumulate(outputs.begin(), outputs.end(), size_t{0}));
}

void HideUndeclaredData(Node& node, uint64_t declared)
{
    for (size_t port = 0; port < node.inputPorts.size(); ++port, declared >>= 1) {
        for (size_t instance = 0; gert::Tensor* input = node.InputAt(port, instance); ++instance) {
            if (input->GetAddr() != nullptr && (declared & 1) == 0) {
                std::fprintf(stderr, "input %zu shows no data: it is not registered as a data dependency\n", port);
                *input = {input->GetShape(), input->GetFormat(), gert::kOnDeviceHbm, input->GetDataType(), nullptr};
                if (const size_t index = input - node.inputs.data(); index < node.largestInputs.size()) {
                    gert::Tensor& most = node.largestInputs[index];
                    most = {most.GetShape(), most.GetFormat(), gert::kOnDeviceHbm, most.GetDataType(), nullptr};
                }
            }
        }
    }
}

NodeBuilder::NodeBuilder() : node_(std::make_shared<Node>()) {}
NodeBuilder::~NodeBuilder() = default;

NodeBuilder& NodeBuilder::OpType(const ge::AscendString& type)
{
    node_->type = type.GetString();
    return *this;
}

NodeBuilder& NodeBuilder::OpName(const ge::AscendString& name)
{
    node_->name = name.GetString();
    return *this;
}

NodeBuilder& NodeBuilder::IONum(size_t inputs, size_t outputs)
{
    return IOInstanceNum(std::vector<uint32_t>(inputs, 1), std::vector<uint32_t>(outputs, 1));
}

NodeBuilder& NodeBuilder::IOInstanceNum(const std::vector<uint32_t>& inputs, const std::vector<uint32_t>& outputs)
{
    DeclarePorts(*node_, inputs, outputs);
    return *this;
}

std::shared_ptr<Node> NodeBuilder::Finish() const { return HasContext(*node_) ? node_ : nullptr; }
} // namespace standin

namespace gert {
template class ContextHolder<InferDataTypeContext>;
template class ContextHolder<TilingContext>;

OpInferDataTypeContextBuilder& OpInferDataTypeContextBuilder::InputTensorDesc(size_t index, ge::DataType dtype,
                                                                              ge::Format origin, ge::Format storage)
{
    node_->inputs.at(index) = {{}, {origin, storage, {}}, kOnHost, dtype, nullptr};
    return *this;
}

OpInferDataTypeContextBuilder& OpInferDataTypeContextBuilder::OutputTensorDesc(size_t index, ge::Format origin,
                                                                               ge::Format storage)
{
    node_->outputs.at(index) = {{}, {origin, storage, {}}, kOnHost, ge::DT_FLOAT, nullptr};
    return *this;
}

ContextHolder<InferDataTypeContext> OpInferDataTypeContextBuilder::Build()
{
    return ContextHolder<InferDataTypeContext>(Finish());
}

TilingContextFaker& TilingContextFaker::SetOpType(const std::string& type)
{
    OpType(type.c_str());
    return *this;
}

TilingContextFaker& TilingContextFaker::IrInstanceNum(const std::vector<uint32_t>& inputs,
                                                      const std::vector<uint32_t>& outputs)
{
    IOInstanceNum(inputs, outputs);
    return *this;
}

TilingContextFaker& TilingContextFaker::InputTensors(const std::vector<Tensor*>& tensors)
{
    standin::CopyTensors(tensors, node_->inputs);
    return *this;
}

TilingContextFaker& TilingContextFaker::OutputTensors(const std::vector<Tensor*>& tensors)
{
    standin::CopyTensors(tensors, node_->outputs);
    return *this;
}

TilingContextFaker& TilingContextFaker::CompileInfo(const void* info)
{
    node_->compileInfo = info;
    return *this;
}

TilingContextFaker& TilingContextFaker::PlatformInfo(const void* platform)
{
    node_->platform = static_cast<fe::PlatFormInfos*>(const_cast<void*>(platform));
    return *this;
}

TilingContextFaker& TilingContextFaker::TilingData(const void* data)
{
    node_->tilingData = static_cast<gert::TilingData*>(const_cast<void*>(data));
    return *this;
}

TilingContextFaker& TilingContextFaker::Workspace(const ContinuousVector* sizes)
{
    node_->workspaces = const_cast<ContinuousVector*>(sizes);
    return *this;
}

ContextHolder<TilingContext> TilingContextFaker::Build()
{
    if (const standin::Functions* functions = OpImplSpaceRegistryV2().GetOpImpl(node_->type.c_str())) {
        standin::HideUndeclaredData(*node_, functions->dataInputs | functions->tilingDataInputs);
    }
    const bool knowsChip = node_->compileInfo != nullptr && node_->platform != nullptr;
    return ContextHolder<TilingContext>(knowsChip ? Finish() : nullptr);
}
} // namespace gert
