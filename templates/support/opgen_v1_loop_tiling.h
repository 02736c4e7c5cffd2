// Plans a kernel that is made of loops: each loop's axes and tiles, the workspace, and the launch.
#ifndef OPGEN_V1_LOOP_TILING_H
#define OPGEN_V1_LOOP_TILING_H

#include <initializer_list>

#include "opgen_v1_loop_tiles.h"
#include "opgen_v1_strides.h"
#include "opgen_v1_tiling_call.h"

namespace opgen_v1 {
namespace {
// How a loop uses a view. Indices choose the lines of the view before them.
struct Access {
    Level level;
    bool isIndex;
    Strided view;
};

inline Access Elements(Level level, const Strided& view) { return {level, false, view}; }
inline Access Indices(Level level, const Strided& view) { return {level, true, view}; }

// Takes the loops, and their views, in the order in which the kernel numbers them.
template <typename Plan, typename Loops>
class LoopPlanner {
public:
    // `costs` has an entry for each loop, for the dtypes of this call. If it is null, the planner does nothing.
    LoopPlanner(TilingCall& call, Plan& plan, Loops& loops, const LoopCost* costs)
        : call_(call), plan_(plan), loops_(loops), costs_(costs)
    {
        if (costs != nullptr) {
            plan.ofLoops.blockDim = 1;
            plan.data.totalNum = plan.totalNum;
        }
    }

    // Makes room in the workspace for a tensor that one loop writes and a later one reads, after all cores have met.
    void AddTemporary(const Tuple<Int>& shape, int64_t elementBytes, const Bool& isUsed = true)
    {
        if (costs_ != nullptr) {
            loops_.temporaries[temporaries_++] = Reserve(If<Int>(isUsed, Prod(shape) * Int(elementBytes), 0));
            plan_.ofLoops.isBatch = true;
        }
    }

    void AddLoop(const Tuple<Int>& frame, std::initializer_list<Access> accesses, const Bool& runs = true)
    {
        Add(frame, frame, false, accesses, runs);
    }

    // `kept` is the frame with 1 for each dim that is reduced.
    void AddReduction(const Tuple<Int>& frame, const Tuple<Int>& kept, std::initializer_list<Access> accesses,
                      const Bool& runs = true)
    {
        Add(frame, kept, true, accesses, runs);
    }

private:
    // No two cores write to one cache line of different tensors.
    static constexpr int64_t WORKSPACE_ALIGN = 512;

    int64_t Reserve(const Int& bytes)
    {
        const auto start = static_cast<int64_t>(plan_.ofLoops.workspace);
        const Int end = (CeilDiv(bytes, Int(WORKSPACE_ALIGN)) * Int(WORKSPACE_ALIGN)) + Int(start);
        call_.Store(plan_.ofLoops.workspace, "workspace", end);
        return start;
    }

    void Add(const Tuple<Int>& frame, const Tuple<Int>& kept, bool reduces, std::initializer_list<Access> accesses,
             const Bool& runs)
    {
        if (costs_ == nullptr) {
            return;
        }
        const LoopCost& cost = costs_[count_];
        LoopShape& shape = loops_.shapes[count_++];
        ViewPlan* plans = loops_.views + views_;
        views_ += accesses.size();
        shape.parts = 1;
        if (!call_.Concrete(runs, "the condition of", "a loop")) {
            return;
        }
        call_.Concrete(Prod(frame) + Prod(kept), "the shape of", "a value");
        SmallVector<const Strided*> views;
        for (const Access& access : accesses) {
            call_.Succeeded(Stretched(access.view, frame).status, "the shape of", "a value");
            views.Emplace(&access.view);
        }
        if (!call_.Refused() && !MergeAxes(frame, kept, views.begin(), views.Size(), shape, plans)) {
            call_.Refuse({Blame::NOTHING, "", "", "the tensors have more than 8 axes that cannot be merged"});
        }
        if (!call_.Refused()) {
            ChooseAxes(shape, reduces, Follows(0, TILE, accesses, plans));
            const bool isLineReduced = (shape.reduced >> shape.tileAxes[LINE] & 1) != 0;
            const bool oneOuter = isLineReduced && !Follows(shape.tileAxes[OUTER], ROWS, accesses, plans);
            bool isSteady = true;
            for (int32_t view = 0; cost.smallViews >> view != 0; ++view) {
                isSteady = isSteady && ((cost.smallViews >> view & 1) == 0 || IsSameForAllRows(shape, plans[view]));
            }
            ChooseTiles(shape, cost, reduces, oneOuter, isSteady);
            for (int32_t view = 0; cost.smallViews >> view != 0; ++view) {
                plans[view].isSteady = isSteady ? cost.smallViews >> view & 1 : 0;
            }
        }
    }

    static bool IsSameForAllRows(const LoopShape& shape, const ViewPlan& view)
    {
        for (int32_t axis = 0; axis < shape.axes; ++axis) {
            if ((shape.reduced >> axis & 1) == 0 && view.strides[axis] != 0) {
                return false;
            }
        }
        return true;
    }

    // Whether lines along the axis can be copied: in each view, the elements lie side by side there, or are all the
    // same. With TILE this asks of all views, and with ROWS only of those that have one value for each row. On a SoC
    // with SIMT, tables and their indices do not count, as threads gather those elements wherever they lie.
    bool Follows(int32_t axis, Level level, std::initializer_list<Access> accesses, const ViewPlan* plans) const
    {
        for (const Access& access : accesses) {
            const int64_t stride = plans++->strides[axis];
            const bool isTable = &access + 1 != accesses.end() && (&access)[1].isIndex;
            if (plan_.platform.soc->isSimt && (isTable || access.isIndex)) {
                continue;
            }
            if ((level == TILE || access.level == ROWS) && stride > (access.isIndex ? 0 : 1)) {
                return false;
            }
        }
        return true;
    }

    // Chooses which of the loop's axes are the tile's LINE, OUTER and STEP. Each is the innermost axis that suits, or
    // else the spare one of length 1.
    static void ChooseAxes(LoopShape& shape, bool reduces, bool hasLines)
    {
        const auto first = [&shape](int32_t axis, uint32_t reduced) {
            while (axis < shape.axes && (shape.reduced >> axis & 1) != reduced) {
                ++axis;
            }
            return std::min(axis, shape.axes);
        };
        const int32_t next = hasLines ? 1 : 0;
        shape.tileAxes[LINE] = hasLines ? 0 : shape.axes;
        shape.tileAxes[OUTER] = first(next, 0);
        shape.tileAxes[STEP] = reduces ? first(next, 1) : first(next + 1, 0);
    }

    void ChooseTiles(LoopShape& shape, const LoopCost& cost, bool reduces, bool oneOuter, bool& isSteady)
    {
        const int64_t ubSize = plan_.platform.ubSize - plan_.platform.soc->ubReserved;
        TileChooser chooser(shape, cost, reduces, oneOuter, ubSize, plan_.platform.coreNum);
        const int64_t bytes = chooser.Choose(isSteady);
        if (bytes > ubSize) {
            const std::string size = Text(plan_.platform.ubSize);
            call_.Refuse({Blame::NOTHING, "", "", "the smallest tile does not fit " + size + " bytes of UB"});
        }
        const int32_t cores = shape.teams * shape.parts;
        if (shape.parts > 1) {
            shape.partials = Reserve(int64_t{2} * cores * shape.lanes[ROWS] * PARTIAL_BYTES);
            plan_.ofLoops.isBatch = true;
        }
        loops_.ubBytes = std::max(loops_.ubBytes, bytes);
        plan_.ofLoops.ubBytes = static_cast<uint32_t>(loops_.ubBytes);
        plan_.ofLoops.blockDim = std::max(plan_.ofLoops.blockDim, static_cast<uint32_t>(cores));
        plan_.data.usedCoreNum = plan_.ofLoops.blockDim;
    }

    TilingCall& call_;
    Plan& plan_;
    Loops& loops_;
    const LoopCost* costs_;
    size_t count_ = 0;
    size_t views_ = 0;
    size_t temporaries_ = 0;
};

// `costs` has an entry for each of `socs`: the costs of all loops, row by row, or null for a SoC with another kernel.
template <typename Plan, typename Loops, typename Soc>
inline LoopPlanner<Plan, Loops> PlanLoops(TilingCall& call, Plan& plan, Loops& loops, const Soc* socs,
                                          const LoopCost* const* costs)
{
    const LoopCost* own = call.Refused() ? nullptr : costs[plan.platform.soc - socs];
    const size_t count = std::extent<decltype(loops.shapes)>::value;
    return LoopPlanner<Plan, Loops>(call, plan, loops, own == nullptr ? nullptr : own + plan.row * count);
}
} // namespace
} // namespace opgen_v1

#endif // OPGEN_V1_LOOP_TILING_H
