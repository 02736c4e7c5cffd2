// Making contexts for tests.
#ifndef STANDIN_BUILDERS_H
#define STANDIN_BUILDERS_H

#include "standin/ranges.h"

namespace standin {
class NodeBuilder {
public:
    NodeBuilder();
    ~NodeBuilder();

    NodeBuilder& OpType(const ge::AscendString& type);
    NodeBuilder& OpName(const ge::AscendString& name);
    // Each port has one tensor.
    NodeBuilder& IONum(size_t inputs, size_t outputs);
    NodeBuilder& IOInstanceNum(const std::vector<uint32_t>& inputs, const std::vector<uint32_t>& outputs);
    template <typename T>
    NodeBuilder& AppendAttr(const T& value)
    {
        node_->attrs.Append(value);
        return *this;
    }
    NodeBuilder& AppendAttr(const ge::AscendString& text) { return AppendAttr(text.GetString()); }

protected:
    // Null unless HasContext.
    std::shared_ptr<Node> Finish() const;

    std::shared_ptr<Node> node_;
};

// Sizes the node's lists of tensors too.
void DeclarePorts(Node& node, const std::vector<uint32_t>& inputs, const std::vector<uint32_t>& outputs);
// False for an operator without inputs or without outputs, for which CANN builds no context either.
bool HasContext(const Node& node);
// GE hands over the data of a constant input only if the operator has declared that it reads it.
void HideUndeclaredData(Node& node, uint64_t declared);
} // namespace standin

namespace gert {
template <typename Context>
class ContextHolder {
public:
    explicit ContextHolder(std::shared_ptr<standin::Node> node)
        : node_(node), context_(node == nullptr ? nullptr : new Context(*node))
    {}
    // ops-nn's harness names the type, and ops-math's does not.
    template <typename Named = Context>
    Named* GetContext()
    {
        return context_.get();
    }

private:
    std::shared_ptr<standin::Node> node_;
    std::unique_ptr<Context> context_;
};

extern template class ContextHolder<InferDataTypeContext>;
extern template class ContextHolder<InferShapeRangeContext>;
extern template class ContextHolder<TilingContext>;

class OpInferDataTypeContextBuilder : public standin::NodeBuilder {
public:
    OpInferDataTypeContextBuilder& InputTensorDesc(size_t index, ge::DataType dtype, ge::Format origin,
                                                   ge::Format storage);
    OpInferDataTypeContextBuilder& OutputTensorDesc(size_t index, ge::Format origin, ge::Format storage);
    ContextHolder<InferDataTypeContext> Build();
};

class OpInferShapeRangeContextBuilder : public standin::NodeBuilder {
public:
    OpInferShapeRangeContextBuilder& InputTensorsRange(const std::vector<TensorRange*>& ranges);
    OpInferShapeRangeContextBuilder& OutputTensorDesc(size_t index, ge::DataType dtype, ge::Format origin,
                                                      ge::Format storage);
    ContextHolder<InferShapeRangeContext> Build();
};

class TilingContextFaker : public standin::NodeBuilder {
public:
    TilingContextFaker& SetOpType(const std::string& type);
    TilingContextFaker& IrInstanceNum(const std::vector<uint32_t>& inputs, const std::vector<uint32_t>& outputs);
    TilingContextFaker& InputTensors(const std::vector<Tensor*>& tensors);
    TilingContextFaker& OutputTensors(const std::vector<Tensor*>& tensors);
    TilingContextFaker& CompileInfo(const void* info);
    TilingContextFaker& PlatformInfo(const void* platform);
    TilingContextFaker& TilingData(const void* data);
    TilingContextFaker& Workspace(const ContinuousVector* sizes);
    ContextHolder<TilingContext> Build();
};
} // namespace gert

#endif
