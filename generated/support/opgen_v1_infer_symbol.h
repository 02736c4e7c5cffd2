// Part of opgen's support library. Do not edit: `opgen generate` keeps it up to date.
// clang-format off

// Runs an operator's rules as GE's InferSymbol function.
//
// Any error from that function ends the graph's compilation, and hints that fail a check are no proof that the graph is
// wrong. So it only ever succeeds or declines, and leaves it to InferShape and tiling to refuse a call.
//
// GE's expressions are weak symbols, which a machine that only runs models lacks. None may be built at load time.
#ifndef OPGEN_V1_INFER_SYMBOL_H
#define OPGEN_V1_INFER_SYMBOL_H

#include "exe_graph/runtime/infer_symbol_context.h"
#include "register/op_impl_registry.h"

#include "opgen_v1_context.h"
#include "opgen_v1_symbols.h"

namespace opgen_v1 {
namespace {
// One of GE's expressions as an integer of rules. `least` is a lower bound that it is known to have, if any.
inline Symbolic ReadInteger(const ge::Expression& expression, const Int& least)
{
    if (!expression.IsValid() || (expression.IsConstExpr() && !ConstantOf(expression).Known())) {
        return NO_SYMBOLS;
    }
    int64_t number = 0;
    const Int hint = expression.GetHint(number) ? Int(number) : Int(UNKNOWN);
    return (hint < least).Is(true) ? Symbolic(NO_SYMBOLS) : Symbolic(Term{expression, hint, least});
}

// An input that is there may still lack symbols, such as after a node that has declined.
inline bool ReadInput(const gert::InferSymbolContext* context, size_t index, Tensor<Symbolic>& tensor)
{
    const auto* desc = context->GetInputDesc(index);
    const gert::SymbolTensor* source = context->GetInputSymbolTensor(index);
    if (desc == nullptr) {
        return false;
    }
    ReadDesc(*desc, tensor);
    tensor.shape.Reset(source != nullptr ? KNOWN : NO_SYMBOLS);
    for (size_t axis = 0; tensor.shape.Known() && axis < source->GetOriginSymbolShape().GetDimNum(); ++axis) {
        tensor.shape.Append(ReadInteger(source->GetOriginSymbolShape().GetDim(axis), 0));
    }
    // For some inputs, GE has one symbol for the sum of the elements.
    const bool hasValue = source != nullptr && source->HasValue() && source->GetValueCount() <= MAX_TUPLE_LENGTH &&
                          Prod(tensor.shape).Is(static_cast<int64_t>(source->GetValueCount()));
    tensor.value.Reset(hasValue ? KNOWN : NO_SYMBOLS);
    for (size_t i = 0; tensor.value.Known() && i < source->GetValueCount(); ++i) {
        tensor.value.Append(ReadInteger(source->GetValue(i), UNKNOWN));
    }
    // GE shows a constant scalar with the shape [1], so the rank of such an input is in doubt.
    if (hasValue && tensor.shape.Size() == 1 && tensor.shape[0].Is(1) && source->GetValue(0).IsConstExpr()) {
        tensor.shape.Reset(NO_SYMBOLS);
    }
    return true;
}

template <>
inline Symbolic Tensor<Symbolic>::Size() const
{
    return value.Known() ? Symbolic(value.Size()) : Prod(shape);
}

inline void ReadOutput(const gert::InferSymbolContext* context, size_t index, Tensor<Symbolic>& tensor)
{
    ReadOutputDtype(context, index, tensor);
}

// One run of the rules. It changes nothing in GE.
class SymbolCall : public ContextCall<Symbolic, gert::InferSymbolContext> {
public:
    explicit SymbolCall(gert::InferSymbolContext* context)
        : ContextCall(context), shapes(context->GetComputeNodeOutputNum())
    {}

    // As in InferShape, a check that cannot be decided yet passes.
    void Check(const Bool& holds)
    {
        if (holds.status.reason != NO_SYMBOLS.reason) {
            Need(holds, "a check fails");
        }
    }

    void SetShape(Slots slots, const Tuple<Symbolic>& shape)
    {
        Need(All(shape, [](const Symbolic& dim) { return dim >= 0; }), "an output has a negative dim");
        Need(shape.Size() <= MAX_RANK, "an output has more dims than CANN allows");
        if (status.Known() && slots.count > 0 && slots.first < shapes.size()) {
            for (const Symbolic& dim : shape) {
                shapes[slots.first].push_back(dim.Expression());
            }
            ++set_;
        }
    }

    void SetShapes(Slots slots, const Tuple<Tuple<Symbolic>>& given)
    {
        Need({given.items.Size() == slots.count, given.status}, "the node has another number of tensors");
        for (size_t i = 0; status.Known() && i < slots.count; ++i) {
            SetShape(slots.first + i, given.items[i]);
        }
    }

    template <typename Rules>
    void Run(Rules rules)
    {
        rules(*this);
        Need(set_ == shapes.size(), "the rules do not give the shape of every output");
    }

    Status status = KNOWN; // the first reason to decline
    std::vector<std::vector<ge::Expression>> shapes;

private:
    // Notes the first reason to decline: `otherwise` if the condition is false, or else why it could not be computed.
    void Need(const Bool& holds, const char* otherwise)
    {
        if (status.Known() && !holds.Is(true)) {
            status = holds.Known() ? Status{otherwise} : holds.status;
        }
    }

    size_t set_ = 0;
};

// GE then goes on as if the operator had no such function.
inline ge::graphStatus Decline(const gert::InferSymbolContext* context, const char* reason)
{
#ifdef OP_LOGI
    OP_LOGI(context->GetNodeName(), "no symbolic shapes: %s", *reason != '\0' ? reason : "a symbol has no hint");
#endif
    static_cast<void>(context);
    static_cast<void>(reason);
    return ge::GRAPH_NOT_CHANGED;
}

template <void (*Rules)(SymbolCall&)>
ge::graphStatus InferSymbolBy(gert::InferSymbolContext* context)
{
    if (context == nullptr || context->GetComputeNodeInfo() == nullptr) {
        return ge::GRAPH_NOT_CHANGED;
    }
    Questions questions;
    SymbolCall call(context);
    call.Run(Rules);
    if (!call.status.Known()) {
        return Decline(context, call.status.reason);
    }
    questions.Prune([&call, context]() -> Status {
        SymbolCall again(context);
        again.Run(Rules);
        return again.status.Known() && again.shapes != call.shapes ? UNKNOWN : again.status;
    });
    if (!questions.Guard()) {
        return Decline(context, "GE cannot guard a condition");
    }
    for (size_t index = 0; index < call.shapes.size(); ++index) {
        gert::SymbolShape* output = context->GetOutputSymbolShape(index);
        if (output == nullptr) {
            return Decline(context, "an output is missing");
        }
        output->Clear();
        for (const ge::Expression& dim : call.shapes[index]) {
            output->AppendDim(dim);
        }
    }
    return ge::GRAPH_SUCCESS;
}
} // namespace
} // namespace opgen_v1

#endif // OPGEN_V1_INFER_SYMBOL_H
