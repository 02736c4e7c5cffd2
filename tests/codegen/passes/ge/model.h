// A model of what passes use of GE: graphs, registered prototypes, a pattern matcher and the two kinds of pass.
//
// Like GE's, the matcher pairs the inputs that two nodes are given by their order. It lets anything use inner results.
#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "enums.h"

namespace fe {
struct PlatformInfo {
    struct {
        std::string short_soc_version;
    } str_info;
};
struct OptionalInfo {};
struct PlatformInfoManager {
    static PlatformInfoManager& Instance();
    uint32_t GetPlatformInfoWithOutSocVersion(PlatformInfo& platform, OptionalInfo&);
};
} // namespace fe

namespace ge {
using graphStatus = uint32_t;
using Status = uint32_t;
constexpr uint32_t GRAPH_SUCCESS = 0, SUCCESS = 0;
inline int32_t GetPrimaryFormat(int32_t format) { return format & 0xff; }

struct AscendString {
    AscendString(const char* given = "") : text(given) {}
    const char* GetString() const { return text.c_str(); }
    bool operator==(const AscendString& other) const { return text == other.text; }
    std::string text;
};

struct Shape {
    explicit Shape(std::vector<int64_t> given = {}) : dims(given) {}
    std::vector<int64_t> GetDims() const { return dims; }
    std::vector<int64_t> dims;
};

struct TensorDesc {
    TensorDesc() = default;
    TensorDesc(Shape given, Format, DataType type) : shape(given), dtype(type) {}
    Shape GetShape() const { return shape; }
    DataType GetDataType() const { return dtype; }
    Format GetOriginFormat() const { return origin; }
    void SetOriginShape(const Shape&) {}
    void SetOriginFormat(Format format) { origin = format; }
    Shape shape;
    DataType dtype = DT_FLOAT;
    Format origin = FORMAT_ND;
};

struct Tensor {
    Tensor(TensorDesc given = {}, std::vector<uint8_t> data = {}) : desc(given), bytes(data) {}
    TensorDesc GetTensorDesc() const { return desc; }
    const uint8_t* GetData() const { return bytes.data(); }
    size_t GetSize() const { return bytes.size(); }
    TensorDesc desc;
    std::vector<uint8_t> bytes;
};

struct Node;
struct Graph;
using Source = std::pair<Node*, int32_t>;

struct Node {
    std::string name, type;
    std::vector<Source> inputs;
    std::vector<TensorDesc> outputs;
    std::map<std::string, std::pair<const std::type_info*, std::shared_ptr<void>>> attrs = {};
    std::vector<Node*> after = {};
    Graph* graph = nullptr;
};
using Operator = Node;

struct OperatorFactory {
    inline static std::map<std::string, std::pair<size_t, size_t>> ports;
    static bool IsExistOp(const char* type) { return ports.count(type) > 0; }
    static Operator CreateOperator(const char* name, const char* type)
    {
        return {name, type, std::vector<Source>(ports.at(type).first), std::vector<TensorDesc>(ports.at(type).second)};
    }
};

struct GNode {
    using Ptr = std::shared_ptr<GNode>;
    static Ptr Of(Node* node) { return node ? std::make_shared<GNode>(GNode{node}) : nullptr; }

    graphStatus GetName(AscendString& name) const { return name = node->name.c_str(), 0; }
    graphStatus GetType(AscendString& type) const { return type = node->type.c_str(), 0; }
    size_t GetInputsSize() const
    {
        return node->inputs.size() - std::count(node->inputs.begin(), node->inputs.end(), Source());
    }
    size_t GetOutputsSize() const { return node->outputs.size(); }
    graphStatus GetInputDesc(int32_t index, TensorDesc&) const { return node->inputs.at(index).first == nullptr; }
    graphStatus UpdateInputDesc(int32_t, const TensorDesc&) { return 0; }
    graphStatus GetOutputDesc(int32_t index, TensorDesc& desc) const { return desc = node->outputs.at(index), 0; }
    graphStatus UpdateOutputDesc(int32_t index, const TensorDesc& desc) { return node->outputs.at(index) = desc, 0; }
    std::pair<Ptr, int32_t> GetInDataNodesAndPortIndexs(int32_t index) const
    {
        return {Of(node->inputs.at(index).first), node->inputs[index].second};
    }
    std::vector<std::pair<Ptr, int32_t>> GetOutDataNodesAndPortIndexs(int32_t index) const;
    std::vector<Ptr> GetInControlNodes() const { return std::vector<Ptr>(node->after.size()); }
    std::vector<Ptr> GetOutControlNodes() const;
    bool HasAttr(const AscendString& name) { return node->attrs.count(name.text) > 0; }

    template <typename T>
    graphStatus GetAttr(const AscendString& name, T& value) const
    {
        const auto found = node->attrs.find(name.text);
        if (found == node->attrs.end() || *found->second.first != typeid(T)) {
            return 1;
        }
        return value = *static_cast<T*>(found->second.second.get()), 0;
    }

    template <typename T>
    graphStatus SetAttr(const AscendString& name, T& value) const
    {
        return node ? node->attrs[name.text] = {&typeid(T), std::make_shared<T>(value)}, 0 : 1;
    }

    Node* node = nullptr;
};

struct Graph {
    explicit Graph(const char*) {}
    GNode AddNodeByOp(const Operator& op)
    {
        nodes.push_back(new Node(op));
        nodes.back()->graph = this;
        return {nodes.back()};
    }
    graphStatus AddDataEdge(GNode& from, int32_t output, GNode& to, int32_t input)
    {
        return to.node->inputs.at(input) = {from.node, output}, 0;
    }
    graphStatus AddControlEdge(GNode& from, GNode& to) { return to.node->after.push_back(from.node), 0; }
    graphStatus SetOutputs(const std::vector<std::pair<GNode, int32_t>>& outputs)
    {
        last = AddNodeByOp({"output", "NetOutput", {}, {}}).node;
        for (const auto& [from, index] : outputs) {
            last->inputs.emplace_back(from.node, index);
        }
        return 0;
    }
    std::vector<GNode> GetDirectNode() const
    {
        std::vector<GNode> listed;
        for (Node* node : nodes) {
            listed.push_back({node});
        }
        return listed;
    }
    void Relink(Source from, Source to)
    {
        for (Node* node : nodes) {
            std::replace(node->inputs.begin(), node->inputs.end(), from, to);
        }
    }

    std::vector<Node*> nodes;
    Node* last = nullptr;
};
using GraphPtr = std::shared_ptr<Graph>;

inline std::vector<std::pair<GNode::Ptr, int32_t>> GNode::GetOutDataNodesAndPortIndexs(int32_t index) const
{
    std::vector<std::pair<Ptr, int32_t>> consumers;
    for (Node* other : node->graph->nodes) {
        consumers.resize(consumers.size() + std::count(other->inputs.begin(), other->inputs.end(), Source(node, index)),
                         {Of(other), 0});
    }
    return consumers;
}

inline std::vector<GNode::Ptr> GNode::GetOutControlNodes() const
{
    std::vector<Ptr> later;
    for (Node* other : node->graph->nodes) {
        later.resize(later.size() + std::count(other->after.begin(), other->after.end(), node));
    }
    return later;
}

enum class CustomPassStage { kAfterInferShape };

namespace fusion {
using GraphUniqPtr = std::unique_ptr<Graph>;

struct NodeIo {
    GNode node;
    int64_t index;
};

struct Pattern {
    explicit Pattern(Graph&& given) : graph(given) {}
    void CaptureTensor(const NodeIo& tensor) { captured.emplace_back(tensor.node.node, tensor.index); }
    Graph graph;
    std::vector<Source> captured;
};
using PatternUniqPtr = std::unique_ptr<Pattern>;

struct MatchResult {
    Status GetCapturedTensor(size_t index, NodeIo& tensor) const
    {
        const Source found = pairs.at(pattern->captured.at(index));
        return tensor = {{found.first}, found.second}, 0;
    }
    bool Pair(Source wanted, Source found)
    {
        if (pairs.emplace(wanted, found).first->second.first != found.first || wanted.first->type == "Data") {
            return pairs[wanted].first == found.first;
        }
        std::vector<Source> mine = wanted.first->inputs, theirs = found.first->inputs;
        for (auto* inputs : {&mine, &theirs}) {
            inputs->erase(std::remove(inputs->begin(), inputs->end(), Source()), inputs->end());
        }
        return wanted.first->type == found.first->type && wanted.second == found.second &&
               std::equal(mine.begin(), mine.end(), theirs.begin(), theirs.end(),
                          [&](Source a, Source b) { return Pair(a, b); });
    }
    const Pattern* pattern;
    std::map<Source, Source> pairs;
};

struct FusionBasePass {
    virtual ~FusionBasePass() = default;
    virtual void Run(Graph& graph) = 0;

    static void Replace(Graph& graph, std::vector<Node*> old, const std::vector<Source>& inputs,
                        const std::vector<Source>& outputs, Graph& by)
    {
        static int count = 0;
        size_t seen = 0;
        for (Node* node : by.nodes) {
            int64_t index = 0;
            if (node->type == "Data" && GNode{node}.GetAttr("index", index) == 0 && ++seen) {
                by.Relink({node, 0}, inputs.at(index));
            } else if (node != by.last) {
                node->name += "_" + std::to_string(count++);
                (node->graph = &graph)->nodes.push_back(node);
            }
        }
        if (seen != inputs.size() || by.last->inputs.size() != outputs.size()) {
            std::abort();
        }
        for (size_t index = 0; index < outputs.size(); ++index) {
            graph.Relink(outputs[index], by.last->inputs[index]);
        }
        for (Node* node : old) {
            graph.nodes.erase(std::remove(graph.nodes.begin(), graph.nodes.end(), node), graph.nodes.end());
        }
    }
};

struct PatternFusionPass : FusionBasePass {
    void Run(Graph& graph) override
    {
        for (const PatternUniqPtr& pattern : Patterns()) {
            while (Extend(graph, {pattern.get(), {}}, 0)) {}
        }
    }

protected:
    virtual std::vector<PatternUniqPtr> Patterns() = 0;
    virtual bool MeetRequirements(const std::unique_ptr<MatchResult>&) = 0;
    virtual GraphUniqPtr Replacement(const std::unique_ptr<MatchResult>&) = 0;

private:
    // Finds the pattern's outputs from this one on, and replaces the first whole match that meets the requirements.
    bool Extend(Graph& graph, const MatchResult& match, size_t output)
    {
        const std::vector<Source>& wanted = match.pattern->graph.last->inputs;
        if (output < wanted.size()) {
            const std::vector<Node*> nodes = graph.nodes;
            return std::any_of(nodes.begin(), nodes.end(), [&](Node* node) {
                MatchResult more = match;
                return more.Pair(wanted[output], {node, wanted[output].second}) && Extend(graph, more, output + 1);
            });
        }
        const auto result = std::make_unique<MatchResult>(match);
        if (!MeetRequirements(result)) {
            return false;
        }
        std::vector<Source> inputs, outputs;
        std::vector<Node*> old;
        for (Node* node : match.pattern->graph.nodes) {
            node->type == "Data" ? inputs.push_back(match.pairs.at({node, 0})) : void();
        }
        for (const auto& [mine, theirs] : match.pairs) {
            mine.first->type != "Data" ? old.push_back(theirs.first) : void();
        }
        for (const Source& each : wanted) {
            outputs.push_back(match.pairs.at(each));
        }
        Replace(graph, old, inputs, outputs, *Replacement(result));
        return true;
    }
};

struct DecomposePass : FusionBasePass {
    explicit DecomposePass(const std::vector<AscendString>& types) : type_(types.at(0).text) {}
    void Run(Graph& graph) override
    {
        for (const GNode& each : graph.GetDirectNode()) {
            if (each.node->type == type_ && MeetRequirements(each)) {
                std::vector<Source> inputs, outputs;
                for (const Source& input : each.node->inputs) {
                    input.first && !std::count(inputs.begin(), inputs.end(), input) ? inputs.push_back(input) : void();
                }
                while (outputs.size() < each.GetOutputsSize()) {
                    outputs.emplace_back(each.node, outputs.size());
                }
                Replace(graph, {each.node}, inputs, outputs, *Replacement(each));
            }
        }
    }

protected:
    virtual bool MeetRequirements(const GNode&) = 0;
    virtual GraphUniqPtr Replacement(const GNode&) = 0;

private:
    std::string type_;
};

struct InferShapeUtil {
    static Status InferShape(const Graph&, const GNode&) { return SUCCESS; }
};

struct Registration {
    inline static std::vector<FusionBasePass*> passes;
    int Stage(CustomPassStage) { return passes.push_back(pass), 0; }
    FusionBasePass* pass;
};
} // namespace fusion
} // namespace ge

#define REG_FUSION_PASS(Pass) [[maybe_unused]] static int registered##Pass = ::ge::fusion::Registration{new Pass()}
#define REG_DECOMPOSE_PASS(Pass, types) \
    [[maybe_unused]] static int registered##Pass = ::ge::fusion::Registration { new Pass(types) }

inline void Register(const std::string& type, size_t inputs, size_t outputs)
{
    ge::OperatorFactory::ports[type] = {inputs, outputs};
}

inline void RunPasses(const ge::GraphPtr& graph)
{
    for (ge::fusion::FusionBasePass* pass : ge::fusion::Registration::passes) {
        pass->Run(*graph);
    }
}
