// Part of opgen's support library. Do not edit: `opgen generate` keeps it up to date.
// clang-format off

// The steps of a tiling function: CheckCall, Split and Commit.
//
// An operator's checks header defines its Plan, and beside it the two functions that these steps call:
//   void ApplyRules(TilingCall&, Plan&)
//   uint64_t EncodeKey(TilingCall&, const Key&)
#ifndef OPGEN_V1_TILING_H
#define OPGEN_V1_TILING_H

#include <algorithm>
#include <initializer_list>

#include "opgen_v1_plan.h"
#include "opgen_v1_tiling_call.h"

namespace opgen_v1 {
namespace {
inline bool IsOneOf(uint64_t value, std::initializer_list<uint64_t> values)
{
    return std::find(values.begin(), values.end(), value) != values.end();
}

template <typename Plan>
inline ge::graphStatus FollowSpec(const gert::TilingContext* context, Plan& plan)
{
    if (context == nullptr) {
        return Fail("Tiling", "the context is null");
    }
    TilingCall call(context);
    ApplyRules(call, plan);
    return call.Conclude();
}

// Refuses a call that the spec or this SoC's rows exclude. Otherwise, fills in all that the spec says of the plan, and
// its views of the call's ports and attrs.
template <typename Plan>
inline ge::graphStatus CheckCall(const gert::TilingContext* context, Plan& plan)
{
    const ge::graphStatus status = FollowSpec(context, plan);
    if (status == ge::GRAPH_SUCCESS) {
        plan.Read(ViewReader(context));
    }
    return status;
}

// Hands the plan to the runtime.
template <typename Plan>
inline ge::graphStatus Commit(gert::TilingContext* context, const Plan& plan)
{
    TilingCall call(context);
    const uint64_t key = EncodeKey(call, plan.key);
    if (call.Refused()) {
        return call.Conclude();
    }
    auto* data = context->GetTilingData<decltype(plan.data)>();
    size_t* workspaces = context->GetWorkspaceSizes(1);
    bool isSet = data != nullptr && workspaces != nullptr;
    if (isSet) {
        *data = plan.data;
        workspaces[0] = plan.platform.systemWorkspace + plan.ofLoops.workspace + plan.workspace;
    }
    isSet = isSet && context->SetTilingKey(key) == ge::GRAPH_SUCCESS;
    const uint32_t blockDim = plan.ofLoops.blockDim > 0 ? plan.ofLoops.blockDim : plan.blockDim;
    isSet = isSet && context->SetBlockDim(blockDim) == ge::GRAPH_SUCCESS;
    if (plan.isBatch || plan.ofLoops.isBatch) {
        isSet = isSet && context->SetScheduleMode(1) == ge::GRAPH_SUCCESS;
    }
    if (plan.platform.soc->isSimt) {
        // Only loops keep anything in UB, and what is not claimed serves the threads as their data cache.
        isSet = isSet && context->SetLocalMemorySize(plan.ofLoops.ubBytes) == ge::GRAPH_SUCCESS;
    }
    return isSet ? ge::GRAPH_SUCCESS : Fail(context->GetNodeName(), "the context did not take the tiling's results");
}

// The whole tiling function, where the spec leaves nothing to decide. An empty call gets one idle block.
template <typename Plan>
ge::graphStatus Tile(gert::TilingContext* context)
{
    Plan plan;
    const bool isPlanned =
        FollowSpec(context, plan) == ge::GRAPH_SUCCESS && (plan.isEmpty || Split(context, plan) == ge::GRAPH_SUCCESS);
    return isPlanned ? Commit(context, plan) : ge::GRAPH_FAILED;
}
} // namespace
} // namespace opgen_v1

#endif // OPGEN_V1_TILING_H
