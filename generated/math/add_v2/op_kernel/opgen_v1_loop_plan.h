// Part of opgen's support library. Do not edit: `opgen generate` keeps it up to date.
// clang-format off

// What tiling tells a kernel that is made of loops. Host and device both include this file.
//
// A loop runs over the elements of one shape, its *frame*, and may reduce some of its axes. A *row* is the elements
// that a reduction combines. Each tensor that the loop reads or writes is a *view*: a first element, and a stride for
// each axis.
//
// A *tile* is the part of the frame that a core holds at one time in its unified buffer (UB), and a *lane* is one
// element's place in a buffer there. The rows that lie in the same tiles are a *group*. A *team* of cores takes one
// group at a time. A team has several cores only where they share the tiles of long rows.
#ifndef OPGEN_V1_LOOP_PLAN_H
#define OPGEN_V1_LOOP_PLAN_H

#include <cstdint>

namespace opgen_v1 {
// Axes are counted from the innermost, after those that every view steps through as one have been merged. Behind the
// last comes an axis of length 1.
constexpr int32_t MOST_LOOP_AXES = 8;

// A tile has three axes, and lies in UB as [STEP][OUTER][LINE], with each line padded to whole blocks. In a loop that
// reduces, STEP is a reduced axis, OUTER is a kept one, and LINE may be either.
enum TileAxis : int32_t { LINE, OUTER, STEP };

// A buffer has a lane for each element of a tile, or one for each of its rows.
enum Level : int32_t { TILE, ROWS };

constexpr int32_t BLOCK_BYTES = 32;
// Buffers hold a multiple of this many lanes: whole vectors in any dtype, and whole blocks of a mask.
constexpr int32_t LANE_ALIGN = 256;
// The room for each row that a core has in the workspace, where cores share rows.
constexpr int32_t PARTIAL_BYTES = 8;

struct ViewPlan {
    int64_t offset; // negative for a tensor that this call does not use
    int64_t strides[MOST_LOOP_AXES + 1];
    int64_t tableSize; // of the axis that indices choose from
    int64_t tableStride;
    int64_t isSteady; // an input that is the same for all rows has only one buffer
};

struct LoopShape {
    int64_t dims[MOST_LOOP_AXES + 1];
    int64_t groups;   // of rows that share their tiles
    int64_t tiles;    // that each group takes
    int64_t partials; // where in the workspace the cores of a team meet
    int32_t extents[MOST_LOOP_AXES + 1]; // of a whole tile, along each axis
    int32_t tileAxes[3];
    int32_t axes;
    uint32_t reduced; // a bit for each axis
    int32_t align;    // lines are padded to a multiple of this many lanes
    int32_t lanes[2]; // of a buffer at each level
    int32_t loadDepth;  // the buffers of each input
    int32_t storeDepth; // and of each output
    int32_t workBytes;
    int32_t teams; // which divide the groups among them
    int32_t parts; // the cores of a team, which divide each group's tiles
};

template <int32_t LOOPS, int32_t VIEWS, int32_t TEMPORARIES = 1>
struct LoopPlan {
    int64_t ubBytes;
    int64_t temporaries[TEMPORARIES]; // where in the workspace each tensor lies that one loop leaves for another
    LoopShape shapes[LOOPS];
    ViewPlan views[VIEWS];
};
} // namespace opgen_v1

#endif // OPGEN_V1_LOOP_PLAN_H
