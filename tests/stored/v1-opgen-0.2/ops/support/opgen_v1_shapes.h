// Part of opgen's support library. Do not edit: `opgen generate` keeps it up to date.
// clang-format off

// The shape functions of rules.
#ifndef OPGEN_V1_SHAPES_H
#define OPGEN_V1_SHAPES_H

#include "opgen_v1_tuples.h"

namespace opgen_v1 {
namespace {
template <typename Dim>
inline Dim Wrap(const Index& axis, const Index& rank)
{
    if (axis.Known() && axis.value >= 0 && !rank.Known() && !rank.status.Failed()) {
        return axis.value;
    }
    if (!axis.Known() || !rank.Known()) {
        return Spread(axis, rank);
    }
    if (rank.value <= 0 || axis.value < -rank.value || axis.value >= rank.value) {
        return Status{"an axis is out of range"};
    }
    return axis.value < 0 ? axis.value + rank.value : axis.value;
}

// The number of places that a sliding window takes.
template <typename Dim>
inline Dim Window(const Like<Dim>& size, const Like<Dim>& kernel, const Like<Dim>& stride, const Like<Dim>& dilation,
                  const Like<Dim>& padBefore, const Like<Dim>& padAfter)
{
    const Bool standsStill = stride <= 0;
    if (standsStill.Is(true) || standsStill.status.Failed()) {
        return standsStill.Known() ? Status{"the stride of a window is not positive"} : standsStill.status;
    }
    const Dim span = dilation * (kernel - 1) + 1;
    return FloorDiv(size + padBefore + padAfter - span, stride) + 1;
}

// An unknown dim beside any dim but 1 gives that dim, as in CANN's own helper.
template <typename Dim>
inline Dim BroadcastDims(const Dim& a, const Dim& b)
{
    if (a.Is(1) || b.Is(1)) {
        return a.Is(1) ? b : a;
    }
    const Bool equal = a == b;
    if (equal.Is(true)) {
        return a;
    }
    return If(b == 1, a, If(a == 1, b, If<Dim>(equal, Meet(a, b), Status{"the shapes cannot broadcast"})));
}

template <typename Dim>
inline Tuple<Dim> Broadcast(const Tuple<Dim>& a, const Tuple<Dim>& b)
{
    Tuple<Dim> result(Spread(a, b));
    for (int64_t back = std::max(a.Size(), b.Size()); result.Known() && back > 0; --back) {
        const Dim one = 1;
        result.Append(BroadcastDims(back <= a.Size() ? a[a.Size() - back] : one,
                                    back <= b.Size() ? b[b.Size() - back] : one));
    }
    return result;
}

template <typename Dim>
inline Tuple<Dim> Broadcast(const Tuple<Tuple<Dim>>& shapes)
{
    Tuple<Dim> result(shapes.status);
    for (const Tuple<Dim>& shape : shapes) {
        result = Broadcast(result, shape);
    }
    return result;
}

// Reduces over the axes that are known. Beside an unknown axis, any other dim may have become 1 too.
template <typename Dim>
inline Tuple<Dim> ReduceKnown(const Tuple<Dim>& shape, const Tuple<Dim>& axes, bool keepDims, bool areAllKnown)
{
    Tuple<Dim> result;
    SmallVector<bool> isReduced;
    for (int64_t i = 0; i < shape.Size(); ++i) {
        isReduced.Emplace(false);
    }
    for (const Dim& axis : axes) {
        // A scalar accepts axis 0.
        const Index wrapped = shape.Size() == 0 && axis.Is(0) ? Int(UNKNOWN) : Wrap<Int>(axis, shape.Size());
        if (wrapped.Known()) {
            isReduced[static_cast<size_t>(wrapped.value)] = true;
        } else if (wrapped.status.Failed()) {
            result.Reset(wrapped.status);
        }
    }
    for (int64_t i = 0; i < shape.Size(); ++i) {
        if (!isReduced[static_cast<size_t>(i)]) {
            result.Append(keepDims && !areAllKnown ? Join(shape[i], Dim(1)) : shape[i]);
        } else if (keepDims) {
            result.Append(1);
        }
    }
    return result;
}

template <typename Dim>
inline Tuple<Dim> Reduce(const Tuple<Dim>& shape, const Tuple<Dim>& axes, const Bool& keepDims)
{
    if (!shape.Known() || Spread(axes, keepDims).Failed()) {
        return Spread(shape, axes, keepDims);
    }
    if (!keepDims.Known()) {
        return If(keepDims, Reduce(shape, axes, true), Reduce(shape, axes, false));
    }
    const auto isKnown = [](const Dim& axis) { return axis.Known(); };
    const bool areAllKnown = axes.Known() && std::all_of(axes.begin(), axes.end(), isKnown);
    if (areAllKnown || keepDims.value) {
        return ReduceKnown(shape, axes, keepDims.value, areAllKnown);
    }
    const Tuple<Dim> kept = ReduceKnown(shape, axes, false, false);
    if (kept.Size() == 0) {
        return kept;
    }
    // An unknown axis may repeat another, so the rank is known only where exactly one dim must go.
    const bool dropsOne = axes.Known() && (axes.Size() == 1 || shape.Size() == 1);
    return dropsOne ? Join(Slice(kept, 0, -1), Slice(kept, 1)) : Tuple<Dim>(UNKNOWN);
}

// A dim, where `most` is its bound in a `max_shape`.
template <typename Dim>
inline Dim Bounded(const Dim& dim, const Dim& most)
{
    if ((most < dim).Is(true) || (most < 0).Is(true)) {
        return Status{"a dim of its max_shape is too small"};
    }
    return Meet(dim, Join(Dim(0), most));
}

// A shape or a tuple of shapes, where `most` is its `max_shape`.
template <typename T>
inline Tuple<T> Bounded(const Tuple<T>& shape, const Tuple<T>& most)
{
    if (!most.Known() || shape.status.Failed()) {
        return most.status.Failed() ? most : shape;
    }
    Tuple<T> bounded(shape.Known() && shape.Size() != most.Size() ? Status{"its max_shape has another length"} : KNOWN);
    for (int64_t i = 0; bounded.Known() && i < most.Size(); ++i) {
        bounded.Append(Bounded(shape.Known() ? shape[i] : T(UNKNOWN), most[i]));
    }
    return bounded;
}
} // namespace
} // namespace opgen_v1

#endif // OPGEN_V1_SHAPES_H
