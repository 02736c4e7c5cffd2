// The tiling of ClipByNorm. The generated header checks the call, and `Split` shares the elements among the cores.

#include "clip_by_norm_tiling_checks.h"

namespace optiling {
namespace {
namespace spec = clip_by_norm_tiling;

// Each core leaves its sum in this much of the workspace.
constexpr int64_t SLOT_BYTES = 32;
// A tile is a multiple of this many elements, and so also holds the slots of 128 cores.
constexpr int64_t TILE_STEP = 1024;

ge::graphStatus Tiling4ClipByNorm(gert::TilingContext* context)
{
    spec::Plan plan;
    if (spec::CheckCall(context, plan) != ge::GRAPH_SUCCESS) {
        return ge::GRAPH_FAILED;
    }
    // The cores share x. An empty one still has a norm, so its one block needs buffers and a slot too.
    plan.totalNum = plan.inputs.x.size;
    plan.isEmpty = plan.totalNum == 0;
    if (!plan.isEmpty && spec::Split(context, plan) != ge::GRAPH_SUCCESS) {
        return ge::GRAPH_FAILED;
    }
    // The kernel's two queues hold two tiles of x's dtype each, and its two buffers a tile of floats each.
    const int64_t elementBytes = 4 * ge::GetSizeByDataType(plan.inputs.x.dtype) + 2 * sizeof(float);
    const int64_t fitting = (plan.platform.ubSize - SLOT_BYTES) / elementBytes / TILE_STEP;
    plan.data.tileLength = std::min(fitting, plan.data.blockFactor / TILE_STEP + 1) * TILE_STEP;
    plan.workspace = plan.blockDim * SLOT_BYTES;
    return spec::Commit(context, plan);
}
} // namespace

IMPL_OP_OPTILING(ClipByNorm)
    .Tiling(Tiling4ClipByNorm)
    .TilingParse<spec::Platform>(spec::ParsePlatform)
    .TilingInputsDataDependency(spec::DATA_INPUTS);
} // namespace optiling
