// Reads the nodes of GE's graphs, and builds new graphs of operators whose prototypes are registered.
#ifndef OPGEN_V1_PASS_GRAPHS_H
#define OPGEN_V1_PASS_GRAPHS_H

#include <memory>
#include <string>

#include "graph/graph.h"
#include "graph/operator_factory.h"

#include "opgen_v1_pass_constants.h"

namespace opgen_v1 {
namespace passes {
namespace {
inline std::string NameOf(const ge::GNode& node)
{
    ge::AscendString name;
    return node.GetName(name) == ge::GRAPH_SUCCESS ? name.GetString() : "";
}

// One output of a node. A graph's nodes have distinct names, and a GNode has no other identity.
struct Place {
    ge::GNode node;
    int32_t output;

    bool operator==(const Place& other) const { return output == other.output && NameOf(node) == NameOf(other.node); }
    bool operator!=(const Place& other) const { return !(*this == other); }

    ge::TensorDesc Desc() const
    {
        ge::TensorDesc desc;
        static_cast<void>(node.GetOutputDesc(output, desc));
        return desc;
    }
};

// Nothing stands for an absent input.
using Places = std::vector<std::optional<Place>>;

// The producers of a node's first `count` inputs. Nothing if it has another input, which a newer prototype may.
inline std::optional<Places> ProducersOf(const ge::GNode& node, size_t count)
{
    Places producers(count);
    // GE counts only the inputs that are given, and logs an error for an index that the node lacks.
    size_t unseen = node.GetInputsSize();
    for (size_t index = 0; index < count && unseen > 0; ++index) {
        const auto [producer, output] = node.GetInDataNodesAndPortIndexs(static_cast<int32_t>(index));
        ge::TensorDesc desc;
        if (producer != nullptr) {
            producers[index] = Place{*producer, output};
        }
        unseen -= producer != nullptr || node.GetInputDesc(static_cast<int32_t>(index), desc) == ge::GRAPH_SUCCESS;
    }
    return unseen == 0 ? std::optional(producers) : std::nullopt;
}

inline std::optional<ge::Tensor> ConstantAt(const Place& place)
{
    ge::AscendString type;
    ge::Tensor tensor;
    const bool isConstant = place.node.GetType(type) == ge::GRAPH_SUCCESS && (type == "Const" || type == "Constant");
    return isConstant && place.node.GetAttr("value", tensor) == ge::GRAPH_SUCCESS ? std::optional(tensor)
                                                                                  : std::nullopt;
}

// Nothing where the node lacks a required attr, or has it with another type.
inline std::optional<AttrData> AttrOf(ge::GNode node, const Declared& declared)
{
    AttrData value = declared.usual;
    if (!node.HasAttr(declared.name)) {
        return declared.isRequired ? std::nullopt : std::optional(value);
    }
    const auto read = [&](auto& given) {
        given = std::decay_t<decltype(given)>();
        return node.GetAttr(declared.name, given) == ge::GRAPH_SUCCESS;
    };
    return std::visit(read, value) ? std::optional(value) : std::nullopt;
}

// After the first step that fails, the others do nothing and `Finish` gives null.
class GraphBuilder {
public:
    explicit GraphBuilder(const char* name) : graph_(std::make_unique<ge::Graph>(name)) {}

    Place AddInput(const ge::TensorDesc& desc = {})
    {
        ge::GNode node = AddNode("Data", {});
        SetAttr(node, "index", inputs_++);
        Describe(node, 0, desc);
        return {node, 0};
    }

    Place AddConstant(std::optional<ge::Tensor> tensor)
    {
        ge::GNode node = AddNode("Const", {});
        isSound_ = isSound_ && tensor && node.SetAttr("value", *tensor) == ge::GRAPH_SUCCESS;
        Describe(node, 0, tensor ? tensor->GetTensorDesc() : ge::TensorDesc());
        return {node, 0};
    }

    ge::GNode AddNode(const char* type, const Places& inputs)
    {
        isSound_ = isSound_ && ge::OperatorFactory::IsExistOp(type);
        const std::string name = type + std::to_string(nodes_++);
        ge::GNode node =
            isSound_ ? graph_->AddNodeByOp(ge::OperatorFactory::CreateOperator(name.c_str(), type)) : ge::GNode();
        for (size_t index = 0; index < inputs.size() && isSound_; ++index) {
            if (std::optional<Place> source = inputs[index]) {
                const auto input = static_cast<int32_t>(index);
                isSound_ = graph_->AddDataEdge(source->node, source->output, node, input) == ge::GRAPH_SUCCESS &&
                           node.UpdateInputDesc(input, source->Desc()) == ge::GRAPH_SUCCESS;
            }
        }
        return node;
    }

    void SetAttr(const ge::GNode& node, const char* name, AttrData value)
    {
        isSound_ =
            isSound_ && std::visit([&](auto& each) { return node.SetAttr(name, each) == ge::GRAPH_SUCCESS; }, value);
    }

    void Describe(ge::GNode& node, size_t output, const ge::TensorDesc& desc)
    {
        isSound_ = isSound_ && node.UpdateOutputDesc(static_cast<int32_t>(output), desc) == ge::GRAPH_SUCCESS;
    }

    std::unique_ptr<ge::Graph> Finish(const Places& outputs)
    {
        std::vector<std::pair<ge::GNode, int32_t>> listed;
        for (const std::optional<Place>& output : outputs) {
            listed.emplace_back(output->node, output->output);
        }
        return isSound_ && graph_->SetOutputs(listed) == ge::GRAPH_SUCCESS ? std::move(graph_) : nullptr;
    }

private:
    std::unique_ptr<ge::Graph> graph_;
    int64_t inputs_ = 0;
    size_t nodes_ = 0;
    bool isSound_ = true;
};

// The tensors of one instance of a composition's graph.
struct Instance {
    Places inputs;
    Places constants;
    std::vector<ge::GNode> steps;

    std::optional<Place> At(const Edge& edge) const
    {
        switch (edge.kind) {
            case Edge::Kind::INPUT: return inputs[edge.number];
            case Edge::Kind::CONSTANT: return constants[edge.number];
            case Edge::Kind::RESULT: return Place{steps[edge.number], edge.output};
            default: return std::nullopt;
        }
    }

    Places At(const std::vector<Edge>& edges) const
    {
        Places places;
        for (const Edge& edge : edges) {
            places.push_back(At(edge));
        }
        return places;
    }
};
} // namespace
} // namespace passes
} // namespace opgen_v1

#endif // OPGEN_V1_PASS_GRAPHS_H
