// Part of opgen's support library. Do not edit: `opgen generate` keeps it up to date.
// clang-format off

// Runs an operator's shape rules as GE's InferShape function.
//
// The rules are a template over the domain of dims. To run them on another domain, name its context in ShapeContext,
// and overload ReadInput, ReadOutput and WriteShape for the two.
#ifndef OPGEN_V1_INFERSHAPE_H
#define OPGEN_V1_INFERSHAPE_H

// Starters count on these.
#include <cmath>
#include <vector>

#include "register/op_impl_registry.h"

#include "opgen_v1_context.h"

namespace opgen_v1 {
namespace {
template <typename Dim>
struct ShapeContext;

template <>
struct ShapeContext<Int> {
    using Type = gert::InferShapeContext;
};

inline bool ReadInput(const gert::InferShapeContext* context, size_t index, Tensor<Int>& tensor)
{
    const gert::Shape* shape = context->GetInputShape(index);
    const auto* desc = context->GetInputDesc(index);
    if (shape == nullptr || desc == nullptr) {
        return false;
    }
    ReadDesc(*desc, tensor);
    tensor.SetShape(*shape, shape->GetDimNum());
    return true;
}

// GE infers dtypes before shapes.
inline void ReadOutput(const gert::InferShapeContext* context, size_t index, Tensor<Int>& tensor)
{
    ReadOutputDtype(context, index, tensor);
}

// False where the node has no such output.
inline bool WriteShape(gert::InferShapeContext* context, size_t index, const Tuple<Int>& shape)
{
    gert::Shape* output = context->GetOutputShape(index);
    if (output != nullptr) {
        EncodeShape(shape, *output);
    }
    return output != nullptr;
}

template <typename Dim>
class ShapeCall : public ContextCall<Dim, typename ShapeContext<Dim>::Type> {
public:
    using ContextCall<Dim, typename ShapeContext<Dim>::Type>::ContextCall;

    void SetShape(Slots slots, const char* name, const Tuple<Dim>& shape)
    {
        if (!SetOptionalShape(slots, name, shape)) {
            this->RefuseResult("the shape of", name, "the output is missing");
        }
    }

    // False where it sets nothing.
    bool SetOptionalShape(Slots slots, const char* name, const Tuple<Dim>& shape)
    {
        return this->Succeeded(StatusAsShape(shape), "the shape of", name) && slots.count > 0 &&
               WriteShape(this->context_, slots.first, shape);
    }

    void SetShapes(Slots slots, const char* name, const Tuple<Tuple<Dim>>& shapes)
    {
        if (!this->Succeeded(StatusAsOutputs(shapes, slots.count), "the shape of", name)) {
            return;
        }
        const Tuple<Dim> unknown(UNKNOWN);
        for (size_t i = 0; i < slots.count; ++i) {
            SetShape(slots.first + i, name, shapes.Known() ? shapes.items[i] : unknown);
        }
    }
};

// `flatten` inlines the helpers into the rules, where most of their tests on constants then vanish.
template <void (*Rules)(ShapeCall<Int>&)>
[[gnu::flatten]] ge::graphStatus InferShapeBy(gert::InferShapeContext* context)
{
    if (context == nullptr) {
        return Fail("InferShape", "the context is null");
    }
    ShapeCall<Int> call(context);
    Rules(call);
    return call.Conclude();
}
} // namespace
} // namespace opgen_v1

#endif // OPGEN_V1_INFERSHAPE_H
