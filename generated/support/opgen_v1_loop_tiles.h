// Part of opgen's support library. Do not edit: `opgen generate` keeps it up to date.
// clang-format off

// Chooses the tile of one loop, and divides the tiles among the cores.
#ifndef OPGEN_V1_LOOP_TILES_H
#define OPGEN_V1_LOOP_TILES_H

#include <algorithm>

#include "opgen_v1_loop_plan.h"
#include "opgen_v1_plan.h"

namespace opgen_v1 {
namespace {
// What one loop takes of UB in one of the operator's rows. Sizes are in bytes for each lane, at each level.
struct LoopCost {
    int32_t loaded[2];  // for one buffer of every input
    int32_t stored[2];  // and of every output
    int32_t scratch[2]; // for all else
    int32_t small;      // of `loaded`, for the inputs that are broadcast to another's shape
    int32_t smallViews; // a bit for each of those
    int32_t align;      // the lanes that fill a block in its narrowest view
    int32_t passes;     // over each row
    int32_t storeDepth; // 1 where a pass goes by before outputs are written, in which the last ones leave UB
};

inline int64_t RoundedUp(int64_t length, int64_t unit) { return PiecesOf(length, unit) * unit; }

// Fills in the extents, buffers and teams of a LoopShape. It makes the tile as large as UB allows, one axis at a time.
class TileChooser {
public:
    // The axes of `shape` must be filled in already. With `oneOuter`, a tile has length 1 along OUTER.
    TileChooser(LoopShape& shape, const LoopCost& cost, bool reduces, bool oneOuter, int64_t ubSize, int64_t cores)
        : shape_(shape), cost_(cost), reduces_(reduces), oneOuter_(oneOuter), ubSize_(ubSize), cores_(cores)
    {}

    // Gives the bytes of UB that the tile takes, which are more than there are if not even the smallest fits.
    // `isSteady` says that the small inputs are the same for all rows. It is cleared unless a tile holds whole rows.
    int64_t Choose(bool& isSteady)
    {
        shape_.align = cost_.align;
        steady_ = isSteady ? cost_.small : 0;
        // With several passes, first try to hold whole rows, even at the cost of second buffers: reading a row only
        // once saves more than copying one tile while another is computed.
        if (!(cost_.passes > 1 && (HoldsRows(2, cost_.storeDepth) || HoldsRows(2, 1) || HoldsRows(1, 1)))) {
            isSteady = false;
            steady_ = 0;
            ChooseTile(2, 2);
        }
        shape_.groups = Pieces(false);
        shape_.tiles = Pieces(true);
        ChooseTeams();
        shape_.lanes[TILE] = static_cast<int32_t>(RoundedUp(TileLanes(), LANE_ALIGN));
        shape_.lanes[ROWS] = static_cast<int32_t>(RoundedUp(RowLanes(), LANE_ALIGN));
        shape_.workBytes = static_cast<int32_t>(WorkBytes());
        return Bytes();
    }

private:
    // One call of Brcb, which broadcasts a value for each line, takes at most this many. A copy takes not many more.
    static constexpr int64_t MOST_LINES = 2040;
    // Fewer lanes are not worth another core, and shorter lines are slow to copy.
    static constexpr int64_t FEWEST_LANES = 1024;
    static constexpr int64_t WIDE_LINE = 256;
    static constexpr int64_t VECTOR_FLOATS = 64;
    // What it costs for the cores of a team to meet, in tiles.
    static constexpr int64_t MEETING = 2;

    bool IsReduced(int32_t axis) const { return (shape_.reduced >> axis & 1) != 0; }
    bool IsLineReduced() const { return IsReduced(shape_.tileAxes[LINE]); }
    int64_t Dim(TileAxis axis) const { return std::max<int64_t>(shape_.dims[shape_.tileAxes[axis]], 1); }
    int64_t Extent(TileAxis axis) const { return shape_.extents[shape_.tileAxes[axis]]; }
    void Set(TileAxis axis, int64_t extent) { shape_.extents[shape_.tileAxes[axis]] = static_cast<int32_t>(extent); }

    // How many tiles cover the axes that are reduced, or those that are kept.
    int64_t Pieces(bool reduced) const
    {
        int64_t pieces = 1;
        for (int32_t axis = 0; axis < shape_.axes; ++axis) {
            pieces *= IsReduced(axis) == reduced ? PiecesOf(shape_.dims[axis], shape_.extents[axis]) : 1;
        }
        return pieces;
    }

    int64_t Plane() const { return Extent(OUTER) * RoundedUp(Extent(LINE), cost_.align); }
    int64_t TileLanes() const { return Extent(STEP) * Plane(); }
    int64_t RowLanes() const { return !reduces_ ? 0 : IsLineReduced() ? Extent(OUTER) : Plane(); }

    // The size of `Loop::work`. It must suffice for each of its uses: the partial results while a tile is reduced, one
    // block for each row's value while that is broadcast, and the results that arrive from a team's other cores.
    int64_t WorkBytes() const
    {
        // Ascend C lets no tensor start at the very end of another, so there is a block to spare.
        int64_t floats = Extent(STEP) / 2 * Plane() + 8;
        for (int64_t length = Extent(LINE); IsLineReduced() && length > VECTOR_FLOATS;) {
            length = 2 * PiecesOf(length, VECTOR_FLOATS);
            floats += Extent(OUTER) * RoundedUp(length, 8);
        }
        const int64_t forRows = RoundedUp(RowLanes(), 8) * (IsLineReduced() ? BLOCK_BYTES : PARTIAL_BYTES);
        return reduces_ ? std::max<int64_t>(floats * static_cast<int64_t>(sizeof(float)), forRows) : 0;
    }

    int64_t Bytes() const
    {
        const auto perLane = [this](Level level) {
            const int32_t copied = shape_.loadDepth * cost_.loaded[level] + shape_.storeDepth * cost_.stored[level];
            return copied + cost_.scratch[level] - (level == TILE ? (shape_.loadDepth - 1) * steady_ : 0);
        };
        return RoundedUp(TileLanes(), LANE_ALIGN) * perLane(TILE) + RoundedUp(RowLanes(), LANE_ALIGN) * perLane(ROWS) +
               WorkBytes();
    }

    // The longest extent of a kept axis that leaves work for every core.
    int64_t FairShare(TileAxis axis)
    {
        Set(axis, 1);
        const int64_t others = std::max<int64_t>(Pieces(false) / Dim(axis), 1);
        const int64_t lanes = axis == LINE ? Extent(STEP) * Extent(OUTER) : TileLanes();
        const int64_t least = std::max(PiecesOf(FEWEST_LANES, lanes), axis == LINE ? int64_t{WIDE_LINE} / 4 : 1);
        return std::max(Dim(axis) / PiecesOf(cores_, others), least);
    }

    // Makes the tile as long along the axis as UB allows, in pieces of about one length. Tells whether it is whole.
    bool Grow(TileAxis axis)
    {
        int64_t high = std::min(Dim(axis), axis == LINE ? ubSize_ : int64_t{MOST_LINES});
        high = axis == OUTER && oneOuter_ ? 1 : high;
        high = IsReduced(shape_.tileAxes[axis]) ? high : std::min(high, FairShare(axis));
        int64_t low = 1;
        while (low < high) {
            const int64_t middle = (low + high + 1) / 2;
            Set(axis, middle);
            if (Bytes() <= ubSize_) {
                low = middle;
            } else {
                high = middle - 1;
            }
        }
        const int64_t unit = axis == LINE && low < Dim(axis) && low > cost_.align ? cost_.align : 1;
        const int64_t pieces = PiecesOf(Dim(axis), low / unit * unit);
        Set(axis, RoundedUp(PiecesOf(Dim(axis), pieces), unit));
        return pieces == 1;
    }

    // Chooses the tile for these numbers of buffers, and tells whether it fits UB and holds whole rows.
    bool HoldsRows(int32_t loadDepth, int32_t storeDepth)
    {
        ChooseTile(loadDepth, storeDepth);
        return Pieces(true) <= 1 && Bytes() <= ubSize_;
    }

    void ChooseTile(int32_t loadDepth, int32_t storeDepth)
    {
        shape_.loadDepth = loadDepth;
        shape_.storeDepth = storeDepth;
        std::fill(std::begin(shape_.extents), std::end(shape_.extents), 1);
        if (!reduces_) {
            Grow(LINE) && Grow(OUTER) && Grow(STEP);
        } else if (IsLineReduced()) {
            Grow(LINE) && Grow(STEP) && Grow(OUTER);
        } else if (ChooseSteps()) {
            Grow(LINE) && Grow(OUTER);
        }
    }

    // For a loop whose lines are not reduced, so that a line crosses many rows. Lines are made wide, unless narrow ones
    // let a tile hold whole rows. Tells whether the tile is whole along STEP.
    bool ChooseSteps()
    {
        if (cost_.passes > 1 && Grow(STEP)) {
            return true;
        }
        Set(LINE, std::min(Dim(LINE), int64_t{WIDE_LINE}));
        return Grow(STEP);
    }

    // Where there are few rows and they are long, teams of several cores end sooner than single cores.
    void ChooseTeams()
    {
        int64_t best = INT64_MAX;
        for (int64_t parts = 1; parts <= std::min(cores_, std::max<int64_t>(shape_.tiles, 1)); ++parts) {
            const int64_t teams = std::max<int64_t>(std::min(cores_ / parts, shape_.groups), 1);
            const int64_t each = PiecesOf(shape_.tiles, parts) + (parts > 1 ? int64_t{MEETING} : 0);
            const int64_t time = PiecesOf(shape_.groups, teams) * each;
            if (time < best || (time == best && shape_.parts > 1)) {
                best = time;
                shape_.teams = static_cast<int32_t>(teams);
                shape_.parts = static_cast<int32_t>(parts);
            }
        }
    }

    LoopShape& shape_;
    const LoopCost& cost_;
    const bool reduces_;
    const bool oneOuter_;
    const int64_t ubSize_;
    const int64_t cores_;
    int32_t steady_ = 0;
};
} // namespace
} // namespace opgen_v1

#endif // OPGEN_V1_LOOP_TILES_H
