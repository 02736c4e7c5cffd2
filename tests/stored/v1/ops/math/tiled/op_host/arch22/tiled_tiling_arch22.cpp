/**
 * An example licence.
 */

// Started by opgen from specs/tiled.yaml. This file is yours: opgen will not write it again.

#include "tiled_tiling_checks.h"

namespace optiling {
namespace {
namespace spec = tiled_tiling;

ge::graphStatus Tiling4Tiled(gert::TilingContext* context)
{
    spec::Plan plan;
    if (spec::CheckCall(context, plan) != ge::GRAPH_SUCCESS) {
        return ge::GRAPH_FAILED;
    }
    if (plan.isEmpty) {
        OP_LOGD(context->GetNodeName(), "There is nothing to compute: one idle block is launched.");
        return spec::Commit(context, plan);
    }
    if (spec::Split(context, plan) != ge::GRAPH_SUCCESS) {
        return ge::GRAPH_FAILED;
    }
    const spec::Row& row = plan.platform.soc->rows[plan.row];
    OP_CHECK_IF(row.dtypes[0] != ge::DT_FLOAT, OP_LOGE(context->GetNodeName(), "not float"), return ge::GRAPH_FAILED);
    plan.data.rowCount = static_cast<int64_t>(plan.platform.soc->rowCount);
    plan.key.isLarge = plan.totalNum > 1000;
    plan.workspace = 32 * static_cast<size_t>(plan.totalNum);
    return spec::Commit(context, plan);
}
} // namespace

IMPL_OP_OPTILING(Tiled)
    .Tiling(Tiling4Tiled)
    .TilingParse<spec::Platform>(spec::ParsePlatform)
    .TilingInputsDataDependency(spec::DATA_INPUTS);
} // namespace optiling
