// Part of opgen's support library. Do not edit: `opgen generate` keeps it up to date.
// clang-format off

// Views of tensors, and the axes of a loop over them.
//
// A view starts as a whole tensor. Each move takes the shape that it results in, which the rules have already checked.
#ifndef OPGEN_V1_STRIDES_H
#define OPGEN_V1_STRIDES_H

#include "opgen_v1_loop_plan.h"
#include "opgen_v1_moves.h"

namespace opgen_v1 {
namespace {
// A view: where the elements of some shape lie in a tensor's memory. Offsets and strides count elements.
struct Strided {
    struct Axis {
        int64_t dim;
        int64_t stride;
    };

    // 0 along an axis to which the view is broadcast. Axes are counted from the innermost.
    int64_t Stride(size_t axis) const { return axis < axes.Size() && axes[axis].dim != 1 ? axes[axis].stride : 0; }

    Status status = KNOWN;
    SmallVector<Axis> axes;
    int64_t offset = 0;
    int64_t tableSize = 0;
    int64_t tableStride = 0;
};

// Gives the view another shape. `stride` is asked for each axis in turn.
template <typename StrideOf>
inline Strided Moved(const Strided& view, const Tuple<Int>& shape, StrideOf stride)
{
    Strided moved = view;
    moved.axes.Clear();
    moved.status = Spread(view, Prod(shape));
    for (int64_t axis = 0; moved.status.Known() && axis < shape.Size(); ++axis) {
        const int64_t dim = shape[shape.Size() - 1 - axis].value;
        moved.axes.Emplace(Strided::Axis{dim, stride(static_cast<size_t>(axis), dim)});
    }
    return moved;
}

inline Strided Whole(const Tuple<Int>& shape)
{
    // Without elements, the dims may be anything, and their product overflow.
    int64_t size = Prod(shape).Is(0) ? 0 : 1;
    return Moved(Strided(), shape, [&](size_t, int64_t dim) {
        const int64_t stride = size;
        size *= dim;
        return stride;
    });
}

// Broadcasts a view. It fails for shapes that do not broadcast, so that no access relies on the rules to stay in
// bounds.
inline Strided Stretched(const Strided& view, const Tuple<Int>& shape)
{
    bool fits = view.axes.Size() <= shape.items.Size();
    Strided stretched = Moved(view, shape, [&](size_t axis, int64_t dim) {
        fits = fits && (axis >= view.axes.Size() || view.axes[axis].dim == 1 || view.axes[axis].dim == dim);
        return view.Stride(axis);
    });
    stretched.status = fits || !stretched.status.Known() ? stretched.status : Status{"the shapes cannot broadcast"};
    return stretched;
}

// Reshapes a view to a shape that differs only in dims of 1. Any other reshape is of a whole tensor, and gives a whole
// one.
inline Strided Realigned(const Strided& view, const Tuple<Int>& shape)
{
    size_t next = 0;
    return Moved(view, shape, [&](size_t, int64_t dim) {
        while (next < view.axes.Size() && view.axes[next].dim == 1) {
            ++next;
        }
        return dim == 1 ? 0 : view.Stride(next++);
    });
}

inline size_t FromInnermost(const Strided& view, const Int& axis)
{
    return (axis.value < 0 ? 0 : view.axes.Size()) - 1 - static_cast<size_t>(axis.value);
}

// Slices a view along one axis.
inline Strided Cut(const Strided& view, const Tuple<Int>& shape, const Int& axis, const Int& start, const Int& step)
{
    const size_t cut = FromInnermost(view, axis);
    Strided part = Moved(view, shape, [&](size_t each, int64_t dim) {
        return view.Stride(each) * (each == cut && dim > 1 ? step.value : 1);
    });
    // A piece of a concatenation has its shape whatever the axis is, so no rule has refused a wrong one yet.
    if (part.status.Known() && cut >= view.axes.Size()) {
        part.status = Status{"an axis is out of range"};
    }
    if (part.status.Known()) {
        part.offset += Clamped(start.value, view.axes[cut].dim) * view.Stride(cut);
    }
    return part;
}

// The view of a `take` from a table. The axes of the indices replace `axis`, and have a stride of 0: whoever reads the
// view adds each index times `tableStride`.
inline Strided Taken(const Strided& table, const Tuple<Int>& shape, const Int& axis)
{
    const size_t first = FromInnermost(table, axis);
    const size_t count = shape.items.Size() + 1 - table.axes.Size();
    Strided taken = Moved(table, shape, [&](size_t each, int64_t) {
        return each < first ? table.Stride(each) : each < first + count ? 0 : table.Stride(each + 1 - count);
    });
    if (taken.status.Known()) {
        taken.tableSize = table.axes[first].dim;
        taken.tableStride = table.Stride(first);
    }
    return taken;
}

// For a tensor that only some calls use.
inline Strided When(const Bool& isUsed, const Strided& view)
{
    Strided unused;
    unused.offset = -1;
    unused.status = isUsed.status;
    return isUsed.Is(true) ? view : unused;
}

// Fills in the axes of a loop over `frame`, and each view's strides along them. Gives false where they are too many.
// `kept` is the frame with 1 for each dim that is reduced.
inline bool MergeAxes(const Tuple<Int>& frame, const Tuple<Int>& kept, const Strided* const* views, size_t count,
                      LoopShape& shape, ViewPlan* plans)
{
    for (size_t view = 0; view < count; ++view) {
        plans[view] = ViewPlan{views[view]->offset, {}, views[view]->tableSize, views[view]->tableStride, 0};
    }
    for (size_t axis = 0; axis < frame.items.Size(); ++axis) {
        const int64_t place = frame.Size() - 1 - static_cast<int64_t>(axis);
        const int64_t dim = frame[place].value;
        if (dim == 1) {
            continue;
        }
        const uint32_t isReduced = kept[place].value != dim;
        const int32_t last = shape.axes - 1;
        bool merges = last >= 0 && (shape.reduced >> last & 1) == isReduced;
        for (size_t view = 0; merges && view < count; ++view) {
            merges = views[view]->Stride(axis) == plans[view].strides[last] * shape.dims[last];
        }
        if (merges) {
            shape.dims[last] *= dim;
            continue;
        }
        if (shape.axes == MOST_LOOP_AXES) {
            return false;
        }
        for (size_t view = 0; view < count; ++view) {
            plans[view].strides[shape.axes] = views[view]->Stride(axis);
        }
        shape.reduced |= isReduced << shape.axes;
        shape.dims[shape.axes++] = dim;
    }
    shape.dims[shape.axes] = 1;
    return true;
}
} // namespace
} // namespace opgen_v1

#endif // OPGEN_V1_STRIDES_H
