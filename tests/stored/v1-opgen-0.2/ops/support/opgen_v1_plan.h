// Part of opgen's support library. Do not edit: `opgen generate` keeps it up to date.
// clang-format off

// What tiling decides for a call, and how it shares the elements among the cores.
#ifndef OPGEN_V1_PLAN_H
#define OPGEN_V1_PLAN_H

#include <algorithm>

#include "opgen_v1_platform.h"
#include "opgen_v1_views.h"

namespace opgen_v1 {
namespace {
template <typename Row, typename Data, typename Key>
struct PlanOf {
    PlatformOf<Row> platform;
    size_t row = 0;             // the call's place among platform.soc->rows
    int64_t totalNum = 0;       // the elements to share among the cores
    bool isEmpty = false;       // there are none, so the kernel has nothing to do
    bool hasEmptyInput = false; // an empty input need not mean that: a sum of nothing is 0
    Data data;
    Key key; // the kernel's template arguments
    uint32_t blockDim = 1;
    size_t workspace = 0; // in bytes, beyond the system's own
    bool isBatch = false; // all blocks start together, which SyncAll needs
    // What the loops of a generated kernel need. They take the place of the split, and of `blockDim`.
    struct {
        uint32_t blockDim = 0; // 0 without loops
        size_t workspace = 0;  // lies before the plan's own
        uint32_t ubBytes = 0;
        bool isBatch = false;
    } ofLoops;

    // An operator's plan hides this with one that fills in its `inputs`, `outputs` and `attrs`.
    void Read(const ViewReader&) {}
};

// Each core starts at a multiple of this many elements, so that no two cores write to one cache line.
constexpr int64_t CORE_ALIGN = 512;
// A tile is a multiple of this many elements: whole vectors in any dtype, and whole blocks of a mask.
constexpr int64_t TILE_ALIGN = 256;

inline int64_t PiecesOf(int64_t length, int64_t piece) { return length / piece + (length % piece == 0 ? 0 : 1); }

// Only the tiling data of an operator with tiles has the field `ubFactor`.
template <typename Data>
inline auto SetTileLength(Data* data, int64_t length) -> decltype(void(data->ubFactor = length))
{
    data->ubFactor = static_cast<decltype(data->ubFactor)>(length);
}

inline void SetTileLength(void*, int64_t) {}

// Shares the elements of a call that is not empty among the cores, and cuts each share into tiles that fit UB.
template <typename Plan>
inline ge::graphStatus Split(const gert::TilingContext* context, Plan& plan)
{
    if (plan.isEmpty) {
        return Fail(context->GetNodeName(), "an empty tensor cannot be split");
    }
    if (plan.ofLoops.blockDim > 0) {
        return ge::GRAPH_SUCCESS;
    }
    auto& data = plan.data;
    const auto& platform = plan.platform;
    const int64_t chunks = PiecesOf(plan.totalNum, CORE_ALIGN);
    const int64_t chunksPerCore = PiecesOf(chunks, platform.coreNum);
    data.totalNum = plan.totalNum;
    data.usedCoreNum = PiecesOf(chunks, chunksPerCore);
    // Rounding up the share of a single core could overflow.
    data.blockFactor = data.usedCoreNum == 1 ? data.totalNum : chunksPerCore * CORE_ALIGN;
    data.tailBlockFactor = data.totalNum - (data.usedCoreNum - 1) * data.blockFactor;
    plan.blockDim = static_cast<uint32_t>(data.usedCoreNum);

    const int64_t ubBytes = platform.soc->rows[plan.row].ubBytes;
    if (ubBytes == 0) {
        return ge::GRAPH_SUCCESS;
    }
    const int64_t fitting = (platform.ubSize - platform.soc->ubReserved) / ubBytes / TILE_ALIGN;
    if (fitting == 0) {
        return Fail(context->GetNodeName(), "the smallest tile does not fit " + Text(platform.ubSize) + " bytes of UB");
    }
    SetTileLength(&data, std::min(fitting, PiecesOf(data.blockFactor, TILE_ALIGN)) * TILE_ALIGN);
    return ge::GRAPH_SUCCESS;
}
} // namespace
} // namespace opgen_v1

#endif // OPGEN_V1_PLAN_H
