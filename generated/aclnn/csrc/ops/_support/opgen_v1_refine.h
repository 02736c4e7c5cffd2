// Part of opgen's support library. Do not edit: `opgen generate` keeps it up to date.
// clang-format off

// Narrows the ranges of a call's inputs to what its rules may accept.
//
// No rule is solved for its inputs. The rules are tried on a part of a range, and a part that they refuse is cut off.
// In this way `x.rank == 2` settles a rank that was unknown, and `x.shape == y.shape` gives a dim of x the size that it
// has in y.
#ifndef OPGEN_V1_REFINE_H
#define OPGEN_V1_REFINE_H

#include <vector>

#include "opgen_v1_intervals.h"

namespace opgen_v1 {
namespace {
using Ranges = Tuple<Interval>;

// The least number from `low` to `high` for which a test holds, or else `high`. The test must also hold for every
// number above one for which it does. The answer is mostly near `low`, so the search doubles its step from there.
template <typename Test>
Bound FirstWhere(Bound low, Bound high, Test holds)
{
    Bound step = 1;
    for (; step <= high - low && !holds(low + step - 1); step *= 2) {
        low += step;
    }
    for (high = std::min(high, low + step - 1); low < high;) {
        const Bound middle = std::floor((low + high) / 2);
        if (holds(middle)) {
            high = middle;
        } else {
            low = middle + 1;
        }
    }
    return low;
}

class Refiner {
public:
    // `accepts` tries the rules on `shapes` as they then are. It is false only where they refuse every such call.
    Refiner(std::vector<Ranges>& shapes, std::function<bool()> accepts)
        : shapes_(shapes), accepts_(std::move(accepts)),
          trialsLeft_(MAX_TRIED_TENSORS / std::max<int64_t>(static_cast<int64_t>(shapes.size()), 1))
    {}

    void Run()
    {
        // What is learnt of one tensor may tell more of an earlier one.
        bool hasNarrowed = true;
        for (size_t round = 0; round <= shapes_.size() && hasNarrowed; ++round) {
            hasNarrowed = false;
            for (Ranges& shape : shapes_) {
                hasNarrowed |= !shape.Known() && RefineRank(shape);
                for (size_t axis = 0; axis < shape.items.Size(); ++axis) {
                    hasNarrowed |= !shape.items[axis].Known() && RefineDim(shape.items[axis]);
                }
            }
        }
    }

private:
    // A dim has a maximum if the rules refuse every size from here on.
    static constexpr int64_t HUGE_DIM = int64_t(1) << 62;

    bool MayBeAccepted() { return --trialsLeft_ < 0 || accepts_(); }

    bool RefineRank(Ranges& shape)
    {
        Ranges possible(UNKNOWN);
        int count = 0;
        for (int64_t rank = 0; rank <= MAX_RANK && count < 2; ++rank) {
            shape = Repeat(Ranges{Between(0, NO_BOUND)}, rank);
            if (MayBeAccepted()) {
                possible = shape;
                ++count;
            }
        }
        shape = count == 1 && trialsLeft_ >= 0 ? possible : Ranges(UNKNOWN);
        return shape.Known();
    }

    bool RefineDim(Interval& dim)
    {
        const Bound low = dim.low;
        const Bound high = dim.high;
        const auto mayLieIn = [&](Bound from, Bound to) {
            dim = Between(from, to);
            return MayBeAccepted();
        };
        const Bound last = std::min<Bound>(high, INT64_MAX);
        const Bound least = FirstWhere(low, last, [&](Bound to) { return mayLieIn(low, to); });
        // These trials are open at the top, so that a maximum which overflows in a rule gives no bound, not a huge one.
        const Bound top = std::min(high, Bound(HUGE_DIM));
        Bound most = high;
        if (least < top && !mayLieIn(top, NO_BOUND)) {
            most = FirstWhere(least, top - 1, [&](Bound to) { return !mayLieIn(to + 1, NO_BOUND); });
        }
        dim = Between(least, most);
        return least != low || most != high;
    }

    std::vector<Ranges>& shapes_;
    std::function<bool()> accepts_;
    int64_t trialsLeft_;
};
} // namespace
} // namespace opgen_v1

#endif // OPGEN_V1_REFINE_H
