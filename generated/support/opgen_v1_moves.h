// Part of opgen's support library. Do not edit: `opgen generate` keeps it up to date.
// clang-format off

// The shapes of slices, reshapes and concatenations in a `value`. They are needed only once every dim is known.
#ifndef OPGEN_V1_MOVES_H
#define OPGEN_V1_MOVES_H

#include "opgen_v1_shapes.h"

namespace opgen_v1 {
namespace {
// A bound of a slice as a place from the front, within an axis of that size.
inline int64_t Clamped(int64_t bound, int64_t size)
{
    return bound < 0 ? std::max<int64_t>(bound + size, 0) : std::min(bound, size);
}

inline Tuple<Int> WithDim(const Tuple<Int>& shape, const Int& axis, const Int& dim)
{
    const Int place = Wrap<Int>(axis, Len<Int>(shape));
    return Slice(shape, 0, place) + Tuple<Int>{dim} + Slice(shape, place + 1);
}

// The step is positive.
inline Tuple<Int> CutShape(const Tuple<Int>& shape, const Int& axis, const Int& start, const Int& stop, const Int& step)
{
    const Int size = At(shape, axis);
    if (!Spread(size, start, stop).Known()) {
        return Spread(size, start, stop);
    }
    const Int span = std::max<int64_t>(Clamped(stop.value, size.value) - Clamped(start.value, size.value), 0);
    return WithDim(shape, axis, CeilDiv(span, step));
}

// One of the dims may be negative, and then takes what the others leave.
inline Tuple<Int> ReshapedShape(const Tuple<Int>& shape, const Tuple<Int>& dims)
{
    const auto isOpen = [](const Int& dim) { return dim < 0; };
    const Int given = Prod(MapIf(dims, [](const Int& dim) { return dim >= 0; }, [](const Int& dim) { return dim; }));
    const Int rest = FloorDiv(Prod(shape), given);
    const Tuple<Int> result = Map(dims, [&](const Int& dim) { return If(isOpen(dim), rest, dim); });
    const Int open = Sum(Map(dims, [&](const Int& dim) { return ToInt<Int>(isOpen(dim)); }));
    return If(open <= 1 && Prod(result) == Prod(shape), result, Tuple<Int>(Status{"a reshape changes the size"}));
}

inline Tuple<Int> ExpandedShape(const Tuple<Int>& shape, const Tuple<Int>& axes)
{
    const Int rank = Len<Int>(shape) + Len<Int>(axes);
    const Tuple<Int> added = Map(axes, [&](const Int& axis) { return Wrap<Int>(axis, rank); });
    Tuple<Int> result(Spread(rank, added));
    int64_t next = 0;
    for (int64_t axis = 0; result.Known() && axis < rank.value; ++axis) {
        result.Append(In(Int(axis), added).Is(true) ? Int(1) : At(shape, next++));
    }
    return result;
}

inline Tuple<Int> JoinedShape(const Tuple<Tuple<Int>>& shapes, const Int& axis)
{
    const Int length = Sum(Map(shapes, [&](const Tuple<Int>& shape) { return At(shape, axis); }));
    const Tuple<Int> result = WithDim(At(shapes, 0), axis, length);
    const Bool fit = All(shapes, [&](const Tuple<Int>& shape) { return WithDim(shape, axis, length) == result; });
    return If(fit, result, Tuple<Int>(Status{"the shapes cannot be concatenated"}));
}
} // namespace
} // namespace opgen_v1

#endif // OPGEN_V1_MOVES_H
