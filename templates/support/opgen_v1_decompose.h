// The pass that replaces a composed operator by its graph of steps.
#ifndef OPGEN_V1_DECOMPOSE_H
#define OPGEN_V1_DECOMPOSE_H

#include "ge/fusion/infer_shape_util.h"
#include "ge/fusion/pass/decompose_pass.h"

#include "opgen_v1_pass_call.h"

namespace opgen_v1 {
namespace passes {
namespace {
// Where the pass applies. An operator that also has a fusion pass is decomposed only where the SoC has no kernel for
// the call. Otherwise each pass would undo the other.
enum Where { ON_EVERY_SOC, UNLESS_THE_SOC_HAS_A_KERNEL };

class Decomposition : public ge::fusion::DecomposePass {
public:
    Decomposition(const std::vector<ge::AscendString>& types, Composition graph, Where where)
        : DecomposePass(types), graph_(std::move(graph)), where_(where)
    {}

protected:
    // Also builds the replacement. That may fail, which here only skips the node. If Replacement gave null, GE would
    // give up the whole graph.
    bool MeetRequirements(const ge::GNode& node) override
    {
        const std::optional<Places> inputs = ProducersOf(node, graph_.optional.size());
        if (!inputs || node.GetOutputsSize() != graph_.outputs.size()) {
            return false;
        }
        Places outputs;
        while (outputs.size() < graph_.outputs.size()) {
            outputs.push_back(Place{node, static_cast<int32_t>(outputs.size())});
        }
        std::vector<AttrData> attrs;
        for (const Declared& declared : graph_.attrs) {
            const std::optional<AttrData> value = AttrOf(node, declared);
            if (!value) {
                return false;
            }
            attrs.push_back(*value);
        }
        PassCall call(*inputs, outputs, attrs);
        const Row* row = RowFor(call);
        replacement_ = row != nullptr && call.Meets(graph_) ? Steps(*inputs, attrs, *row) : nullptr;
        return replacement_ != nullptr && ge::fusion::InferShapeUtil::InferShape(*replacement_, node) == ge::SUCCESS;
    }

    ge::fusion::GraphUniqPtr Replacement(const ge::GNode&) override { return std::move(replacement_); }

private:
    const Row* RowFor(const PassCall& call) const
    {
        const Row* first = nullptr;
        for (const Row& row : graph_.rows) {
            if (call.Fits(row) && where_ == UNLESS_THE_SOC_HAS_A_KERNEL && IsForThisSoc(row)) {
                return nullptr;
            }
            first = first == nullptr && call.Fits(row) ? &row : first;
        }
        return first;
    }

    // Builds the graph of steps that takes the place of a node with these inputs and attrs. Null where that fails.
    std::unique_ptr<ge::Graph> Steps(const Places& inputs, const std::vector<AttrData>& attrs, const Row& row) const
    {
        const auto format = [&](const FormatSource& source) {
            return source.input && inputs[*source.input] ? OriginFormat(*inputs[*source.input]) : source.fixed;
        };
        GraphBuilder builder(graph_.type);
        Instance instance;
        for (const std::optional<Place>& input : inputs) {
            // A tensor that the node takes twice is one input of the replacement.
            const auto first = static_cast<size_t>(std::find(inputs.begin(), inputs.end(), input) - inputs.begin());
            const bool isNew = input && first == instance.inputs.size();
            instance.inputs.push_back(isNew ? builder.AddInput(input->Desc()) : input ? instance.inputs[first] : input);
        }
        for (const ConstantEntry& constant : graph_.constants) {
            const ge::DataType dtype = row.constants[instance.constants.size()];
            instance.constants.push_back(
                builder.AddConstant(TensorOf(NumbersOf(constant, attrs), format(constant.format), dtype)));
        }
        auto dtype = row.results.begin();
        for (const Step& step : graph_.steps) {
            ge::GNode node = builder.AddNode(step.type, instance.At(step.inputs));
            for (const StepAttr& attr : step.attrs) {
                builder.SetAttr(node, attr.declared.name, attr.passed ? attrs[*attr.passed] : attr.value);
            }
            // Inference gives shapes, but no formats, and no dtype that an operator leaves to its caller.
            for (size_t output = 0; output < step.formats.size(); ++output, ++dtype) {
                const ge::DataType given = *dtype == ge::DT_UNDEFINED ? ge::DT_FLOAT : *dtype;
                builder.Describe(node, output, Described({}, format(step.formats[output]), given));
            }
            instance.steps.push_back(node);
        }
        return builder.Finish(instance.At(graph_.outputs));
    }

    Composition graph_;
    Where where_;
    std::unique_ptr<ge::Graph> replacement_;
};
} // namespace
} // namespace passes
} // namespace opgen_v1

#endif // OPGEN_V1_DECOMPOSE_H
