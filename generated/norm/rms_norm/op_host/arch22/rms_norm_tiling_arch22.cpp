// Started by opgen from specs/rms_norm.yaml. This file is yours: opgen will not write it again.

#include "rms_norm_tiling_checks.h"

namespace optiling {
namespace {
namespace spec = rms_norm_tiling;

ge::graphStatus Tiling4RmsNorm(gert::TilingContext* context)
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
    // TODO: the elements are now shared evenly among the cores. If the kernel works otherwise, set plan.blockDim and
    // plan.data here, from plan.platform and the context. Declare more fields under `tiling.data` in the spec.
    return spec::Commit(context, plan);
}
} // namespace

IMPL_OP_OPTILING(RmsNorm)
    .Tiling(Tiling4RmsNorm)
    .TilingParse<spec::Platform>(spec::ParsePlatform)
    .TilingInputsDataDependency(spec::DATA_INPUTS);
} // namespace optiling
