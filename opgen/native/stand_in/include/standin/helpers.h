// opbase's helpers for shapes and integers.
#ifndef STANDIN_HELPERS_H
#define STANDIN_HELPERS_H

#include <limits>

#include "standin/contexts.h"

namespace Ops::Base {
// These three read their inputs by position among the node's tensors, and write the first output.
ge::graphStatus InferShape4Elewise(gert::InferShapeContext* context);
ge::graphStatus InferShape4Broadcast(gert::InferShapeContext* context);
ge::graphStatus InferShape4Broadcast(gert::InferShapeContext* context, size_t inputCount);
bool BroadcastShape(const gert::Shape* first, const gert::Shape* second, gert::Shape* result);

bool IsUnknownRank(const gert::Shape& shape);
bool IsUnknownShape(const gert::Shape& shape);
void SetUnknownRank(gert::Shape& shape);
void SetUnknownShape(int64_t rank, gert::Shape& shape);

// A divisor of 0 is no error to these. FloorDiv rounds towards zero.
template <typename T>
T FloorDiv(T number, T divisor)
{
    return divisor == 0 ? number : number / divisor;
}

template <typename T>
T FloorAlign(T number, T step)
{
    return FloorDiv(number, step) * step;
}

template <typename T>
T CeilDiv(T number, T divisor)
{
    const bool roundedDown = divisor != 0 && number % divisor != 0 && (number > 0) == (divisor > 0);
    return FloorDiv(number, divisor) + (roundedDown ? 1 : 0);
}

template <typename T>
T CeilAlign(T number, T step)
{
    T aligned;
    return __builtin_mul_overflow(CeilDiv(number, step), step, &aligned) ? std::numeric_limits<T>::max() : aligned;
}
} // namespace Ops::Base

#endif
