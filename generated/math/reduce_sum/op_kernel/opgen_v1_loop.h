// Part of opgen's support library. Do not edit: `opgen generate` keeps it up to date.
// clang-format off

// One core's walk through its share of a loop. The core takes a group of rows at a time, and makes one or more passes
// over the group's tiles. opgen_v1_loop_plan.h explains these words.
#ifndef OPGEN_V1_LOOP_H
#define OPGEN_V1_LOOP_H

#include "opgen_v1_events.h"
#include "opgen_v1_lanes.h"
#include "opgen_v1_loop_plan.h"

namespace opgen_v1 {
// What all loops of a kernel share.
struct Core {
    __aicore__ inline Core(AscendC::TPipe& pipe, int64_t ubBytes, GM_ADDR workspace)
        : loads(pipe), stores(pipe), workspace(AscendC::GetUserWorkspace(workspace))
    {
        pipe.InitBuffer(ub, static_cast<uint32_t>(ubBytes));
    }

    // Waits until every core has written all that it was given so far.
    __aicore__ inline void Meet() const
    {
        AscendC::PipeBarrier<PIPE_ALL>();
        AscendC::SyncAll();
    }

    // Before ascend950, DataCopyPad does not take VECCALC.
    AscendC::TBuf<AscendC::TPosition::VECIN> ub;
    Lag<HardEvent::V_MTE2> loads;
    Lag<HardEvent::MTE3_V> stores;
    GM_ADDR workspace;
};

// The lanes that a buffer has in use, as [steps][lines][length]. Lines start `pitch` lanes apart.
struct Box {
    int32_t steps;
    int32_t lines;
    int32_t length;
    int32_t pitch;

    __aicore__ inline int32_t Plane() const { return lines * pitch; }
};

// Where a view has the elements of a box.
struct Place {
    int64_t offset;
    int64_t stepStride;
    int64_t lineStride;
    int64_t laneStride;
};

// A kernel calls NextRows for each group of rows, and within that NextTile for each tile of each pass.
class Loop {
public:
    __aicore__ inline Loop(Core& core, const LoopShape& plan) : core(core), plan(plan)
    {
        const auto block = static_cast<int32_t>(AscendC::GetBlockIdx());
        team = block / plan.parts;
        part = block % plan.parts;
        if (team < plan.teams) {
            group_ = Share(plan.groups, plan.teams, team);
            endGroup_ = Share(plan.groups, plan.teams, team + 1);
        }
        // Teams meet in every round, and SyncAll needs all cores. So one without rows goes through the motions.
        rounds_ = plan.parts > 1 ? CeilDivide<int64_t>(plan.groups, plan.teams) : endGroup_ - group_;
        for (int32_t& length : lengths_) {
            length = 1;
        }
        work = Carve<uint8_t>(plan.workBytes);
    }

    // Takes a new buffer from UB, which is `times` as long as an ordinary one of that level.
    template <typename T>
    __aicore__ inline Local<T> Scratch(Level level, int32_t times = 1) { return Carve<T>(plan.lanes[level] * times); }

    // Takes a new buffer from UB, and fills it with this value for every row.
    template <typename T>
    __aicore__ inline Local<T> Constant(T value)
    {
        const Local<T> buffer = Scratch<T>(ROWS);
        if (plan.lanes[ROWS] > 0) {
            const int32_t line = IsLineReduced() ? 1 : RoundUpTo(plan.extents[plan.tileAxes[LINE]], plan.align);
            Lanes{plan.extents[plan.tileAxes[OUTER]] * line}.Duplicate(buffer, value);
        }
        return buffer;
    }

    // Moves to this core's next group of rows. After the last one, it waits for all copies and gives false.
    __aicore__ inline bool NextRows()
    {
        if (rounds_-- == 0) {
            core.loads.Drain();
            core.stores.Drain();
            AscendC::PipeBarrier<PIPE_ALL>();
            return false;
        }
        hasRows = group_ < endGroup_;
        if (hasRows) {
            Seek(group_++, false);
        }
        firstTile_ = nextTile_ = hasRows ? Share(plan.tiles, plan.parts, part) : 0;
        endTile_ = hasRows ? Share(plan.tiles, plan.parts, part + 1) : 0;
        rows.count = IsLineReduced() ? Length(OUTER) : BoxOf(ROWS).Plane();
        return true;
    }

    // Moves to the next tile of the group, and gives false after the last. The call after that starts another pass.
    __aicore__ inline bool NextTile()
    {
        if (nextTile_ == endTile_) {
            nextTile_ = firstTile_;
            return false;
        }
        Seek(nextTile_++, true);
        const Box box = BoxOf(TILE);
        tile.count = box.steps * box.Plane();
        return true;
    }

    // For a loop that reduces nothing, where each group is one tile.
    __aicore__ inline bool Next() { return NextRows() && NextTile(); }

    // Whether this core has all it needs of the rows in one tile, so that what one pass computed is there for the next.
    __aicore__ inline bool HoldsRows() const { return endTile_ - firstTile_ == 1; }

    __aicore__ inline bool IsLineReduced() const { return IsReduced(plan.tileAxes[LINE]); }
    __aicore__ inline int64_t Start(TileAxis axis) const { return starts_[plan.tileAxes[axis]]; }

    // The part of a buffer at that level that the current tile fills. Where lines are reduced, each line gives one
    // row's value, and those values form a single line.
    __aicore__ inline Box BoxOf(Level level) const
    {
        const bool isTurned = level == ROWS && IsLineReduced();
        const int32_t length = Length(isTurned ? OUTER : LINE);
        return {level == TILE ? Length(STEP) : 1, isTurned ? 1 : Length(OUTER), length, RoundUpTo(length, plan.align)};
    }

    __aicore__ inline Place PlaceOf(const ViewPlan& view, Level level) const
    {
        int64_t offset = view.offset;
        for (int32_t axis = 0; axis < plan.axes; ++axis) {
            offset += starts_[axis] * view.strides[axis];
        }
        const int32_t* axes = plan.tileAxes;
        const TileAxis lanes = level == ROWS && IsLineReduced() ? OUTER : LINE;
        return {offset, view.strides[axes[STEP]], view.strides[axes[OUTER]], view.strides[axes[lanes]]};
    }

    Core& core;
    const LoopShape& plan;
    int32_t team;
    int32_t part;
    int32_t meetings = 0;
    bool hasRows = false;
    Lanes tile{};
    Lanes rows{};
    Local<uint8_t> work; // for use within one step

private:
    // Divides `total` into shares that differ by at most 1, and gives the start of the share with that number.
    __aicore__ inline static int64_t Share(int64_t total, int64_t shares, int64_t number)
    {
        return total / shares * number + Least(number, total % shares);
    }

    __aicore__ inline bool IsReduced(int32_t axis) const { return (plan.reduced >> axis & 1) != 0; }
    __aicore__ inline int32_t Length(TileAxis axis) const { return lengths_[plan.tileAxes[axis]]; }

    // Moves to the piece with that number, of the reduced axes or of the kept ones.
    __aicore__ inline void Seek(int64_t number, bool reduced)
    {
        for (int32_t axis = 0; axis < plan.axes; ++axis) {
            if (IsReduced(axis) == reduced) {
                const int64_t extent = plan.extents[axis];
                const int64_t pieces = CeilDivide(plan.dims[axis], extent);
                starts_[axis] = number % pieces * extent;
                lengths_[axis] = static_cast<int32_t>(Least(extent, plan.dims[axis] - starts_[axis]));
                number /= pieces;
            }
        }
    }

    // Takes the next `count` elements of UB. A loop that this call does not run has no lanes, and gets no buffers.
    template <typename T>
    __aicore__ inline Local<T> Carve(uint32_t count)
    {
        const uint32_t start = used_;
        used_ += count * sizeof(T);
        return count > 0 ? core.ub.GetWithOffset<T>(count, start) : Local<T>();
    }

    int64_t starts_[MOST_LOOP_AXES + 1] = {};
    int32_t lengths_[MOST_LOOP_AXES + 1];
    int64_t group_ = 0;
    int64_t endGroup_ = 0;
    int64_t rounds_ = 0;
    int64_t firstTile_ = 0;
    int64_t nextTile_ = 0;
    int64_t endTile_ = 0;
    uint32_t used_ = 0;
};
} // namespace opgen_v1

#endif // OPGEN_V1_LOOP_H
