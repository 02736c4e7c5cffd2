// The pass that replaces a composition's graph of steps by its operator.
//
// GE's matcher only proposes places. It pairs the inputs that two nodes are given by their order and not their index,
// and lets others use any output of a pattern's last nodes. So every edge is compared again here. Constants are inputs
// of the pattern: as nodes of it, they would have to be of one dtype, and no other node could share them.
#ifndef OPGEN_V1_FUSE_H
#define OPGEN_V1_FUSE_H

#include <set>

#include "ge/fusion/pass/pattern_fusion_pass.h"

#include "opgen_v1_pass_call.h"

namespace opgen_v1 {
namespace passes {
namespace {
// What some nodes, one for each step, would be as a call of the operator.
class Match {
public:
    Match(const Composition& graph, const std::vector<ge::GNode>& steps)
        : graph_(graph), found_{Places(graph.optional.size()), Places(graph.constants.size()), steps}
    {
        for (const ge::GNode& node : steps) {
            names_.insert(NameOf(node));
        }
        for (const Declared& attr : graph.attrs) {
            attrs_.push_back(attr.usual);
        }
    }

    bool Holds()
    {
        if (!ReadEdges() || !IsClosed() || !ReadAttrs()) {
            return false;
        }
        PassCall call(found_.inputs, found_.At(graph_.outputs), attrs_);
        const auto fits = [&](const Row& row) { return call.Fits(row) && FitsInside(row) && IsForThisSoc(row); };
        return std::any_of(graph_.rows.begin(), graph_.rows.end(), fits) && call.Meets(graph_);
    }

    // A graph of the one fused node. GE wants it to have all inputs of the pattern, so it also has unused ones for the
    // constants.
    std::unique_ptr<ge::Graph> Replacement() const
    {
        GraphBuilder builder(graph_.type);
        Places inputs;
        for (const std::optional<Place>& input : found_.inputs) {
            inputs.push_back(input ? std::optional(builder.AddInput(input->Desc())) : std::nullopt);
        }
        for (const std::optional<Place>& constant : found_.constants) {
            builder.AddInput(constant->Desc());
        }
        ge::GNode node = builder.AddNode(graph_.type, inputs);
        for (size_t index = 0; index < attrs_.size(); ++index) {
            builder.SetAttr(node, graph_.attrs[index].name, attrs_[index]);
        }
        Places outputs;
        for (const Edge& edge : graph_.outputs) {
            builder.Describe(node, outputs.size(), found_.At(edge)->Desc());
            outputs.push_back(Place{node, static_cast<int32_t>(outputs.size())});
        }
        return builder.Finish(outputs);
    }

private:
    // Finds the operator's inputs and constants, and tells whether the nodes are connected exactly as the steps are.
    bool ReadEdges()
    {
        std::vector<Places> given;
        for (size_t number = 0; number < graph_.steps.size(); ++number) {
            const std::vector<Edge>& edges = graph_.steps[number].inputs;
            const std::optional<Places> producers = ProducersOf(found_.steps[number], edges.size());
            if (!producers) {
                return false;
            }
            for (size_t index = 0; index < edges.size(); ++index) {
                const Edge& edge = edges[index];
                if (edge.kind == Edge::Kind::INPUT || edge.kind == Edge::Kind::CONSTANT) {
                    const std::optional<Place>& producer = (*producers)[index];
                    const bool mayLack = edge.kind == Edge::Kind::INPUT && graph_.optional[edge.number];
                    if (producer ? names_.count(NameOf(producer->node)) > 0 : !mayLack) {
                        return false;
                    }
                    (edge.kind == Edge::Kind::INPUT ? found_.inputs : found_.constants)[edge.number] = producer;
                }
            }
            given.push_back(*producers);
        }
        for (size_t number = 0; number < given.size(); ++number) {
            if (given[number] != found_.At(graph_.steps[number].inputs)) {
                return false;
            }
        }
        return true;
    }

    // Whether other nodes need nothing of these but the operator's outputs.
    bool IsClosed() const
    {
        const Places outputs = found_.At(graph_.outputs);
        for (const ge::GNode& node : found_.steps) {
            if (!node.GetInControlNodes().empty() || !node.GetOutControlNodes().empty()) {
                return false;
            }
            for (int32_t output = 0; output < static_cast<int32_t>(node.GetOutputsSize()); ++output) {
                const auto times = std::count(outputs.begin(), outputs.end(), Place{node, output});
                for (const auto& consumer : node.GetOutDataNodesAndPortIndexs(output)) {
                    if (times != 1 && names_.count(NameOf(*consumer.first)) == 0) {
                        return false;
                    }
                }
            }
        }
        return true;
    }

    // Finds the operator's attrs, and tells whether the nodes' attrs agree with the steps. An attr is read from a
    // step's attr where possible, since one that is read from a constant has been rounded to that constant's dtype.
    bool ReadAttrs()
    {
        std::set<size_t> known;
        for (size_t number = 0; number < graph_.steps.size(); ++number) {
            for (const StepAttr& attr : graph_.steps[number].attrs) {
                const std::optional<AttrData> value = AttrOf(found_.steps[number], attr.declared);
                if (value && attr.passed && known.insert(*attr.passed).second) {
                    attrs_[*attr.passed] = *value;
                }
                if (!(value == (attr.passed ? attrs_[*attr.passed] : attr.value))) {
                    return false;
                }
            }
        }
        for (size_t number = 0; number < graph_.constants.size(); ++number) {
            const std::optional<ge::Tensor> tensor = ConstantAt(*found_.constants[number]);
            const bool isSmall = tensor && tensor->GetSize() <= MAX_TUPLE_LENGTH * sizeof(int64_t);
            const std::optional<Numbers> numbers = isSmall ? NumbersOf(*tensor) : std::nullopt;
            if (!numbers) {
                return false;
            }
            constants_.push_back(*numbers);
            if (const auto passed = graph_.constants[number].passed; passed && known.insert(*passed).second) {
                Approach(*numbers, attrs_[*passed]);
            }
        }
        return true;
    }

    // Whether the constants and the inner results are what the operator's kernel for that row takes them to be.
    bool FitsInside(const Row& row) const
    {
        for (size_t number = 0; number < constants_.size(); ++number) {
            const auto wanted =
                TensorOf(NumbersOf(graph_.constants[number], attrs_), ge::FORMAT_ND, row.constants[number]);
            if (!wanted || !(NumbersOf(*wanted) == constants_[number])) {
                return false;
            }
        }
        auto dtype = row.results.begin();
        for (size_t number = 0; number < graph_.steps.size(); ++number) {
            for (int32_t output = 0; output < static_cast<int32_t>(graph_.steps[number].formats.size());
                 ++output, ++dtype) {
                const Place result{found_.steps[number], output};
                const bool isUsed = !result.node.GetOutDataNodesAndPortIndexs(output).empty();
                if (isUsed && *dtype != ge::DT_UNDEFINED && result.Desc().GetDataType() != *dtype) {
                    return false;
                }
            }
        }
        return true;
    }

    const Composition& graph_;
    Instance found_;
    std::set<std::string> names_;
    std::vector<AttrData> attrs_;
    std::vector<Numbers> constants_;
};

class Fusion : public ge::fusion::PatternFusionPass {
public:
    explicit Fusion(Composition graph) : graph_(std::move(graph)) {}

protected:
    // One for each choice of optional inputs. None while an operator is not registered, as no graph then has it.
    std::vector<ge::fusion::PatternUniqPtr> Patterns() override
    {
        std::vector<ge::fusion::PatternUniqPtr> patterns;
        const auto optional = std::count(graph_.optional.begin(), graph_.optional.end(), true);
        for (uint32_t choice = 0; choice < (1U << optional); ++choice) {
            if (ge::fusion::PatternUniqPtr pattern = PatternWithout(choice)) {
                patterns.push_back(std::move(pattern));
            }
        }
        return patterns;
    }

    // Also builds the replacement. That may fail, which here only skips the match. If Replacement gave null, GE would
    // give up the whole graph.
    bool MeetRequirements(const std::unique_ptr<ge::fusion::MatchResult>& result) override
    {
        std::vector<ge::GNode> steps;
        for (size_t number = 0; number < graph_.steps.size(); ++number) {
            ge::fusion::NodeIo captured;
            if (result->GetCapturedTensor(number, captured) != ge::SUCCESS) {
                return false;
            }
            steps.push_back(captured.node);
        }
        Match match(graph_, steps);
        replacement_ = match.Holds() ? match.Replacement() : nullptr;
        return replacement_ != nullptr;
    }

    ge::fusion::GraphUniqPtr Replacement(const std::unique_ptr<ge::fusion::MatchResult>&) override
    {
        return std::move(replacement_);
    }

private:
    // The pattern that lacks some optional inputs. `absent` has a bit for each optional input, set if it is left out.
    ge::fusion::PatternUniqPtr PatternWithout(uint32_t absent) const
    {
        GraphBuilder builder(graph_.type);
        Instance instance;
        for (const bool isOptional : graph_.optional) {
            instance.inputs.push_back(isOptional && (absent & 1U) ? std::nullopt : std::optional(builder.AddInput()));
            absent >>= isOptional;
        }
        while (instance.constants.size() < graph_.constants.size()) {
            instance.constants.push_back(builder.AddInput());
        }
        std::vector<Edge> edges = graph_.outputs;
        for (const Step& step : graph_.steps) {
            instance.steps.push_back(builder.AddNode(step.type, instance.At(step.inputs)));
            edges.insert(edges.end(), step.inputs.begin(), step.inputs.end());
        }
        const std::unique_ptr<ge::Graph> built = builder.Finish(instance.At(graph_.outputs));
        if (built == nullptr) {
            return nullptr;
        }
        auto pattern = std::make_unique<ge::fusion::Pattern>(std::move(*built));
        for (size_t number = 0; number < instance.steps.size(); ++number) {
            // GE captures only a tensor that the pattern uses.
            const auto isOfStep = [&](const Edge& edge) {
                return edge.kind == Edge::Kind::RESULT && edge.number == number;
            };
            pattern->CaptureTensor(
                {instance.steps[number], std::find_if(edges.begin(), edges.end(), isOfStep)->output});
        }
        return pattern;
    }

    Composition graph_;
    std::unique_ptr<ge::Graph> replacement_;
};
} // namespace
} // namespace passes
} // namespace opgen_v1

#endif // OPGEN_V1_FUSE_H
