/**
 * An example licence.
 */

// Started by opgen from specs/shaped.yaml. This file is yours: opgen will not write it again.

#include "shaped_shape_rules.h"

namespace ops {
static ge::graphStatus InferShape4Shaped(gert::InferShapeContext* context)
{
    // This runs the spec's checks, and sets each output that has a `shape` rule.
    if (ShapedShapeRules::Apply(context) != ge::GRAPH_SUCCESS) {
        return ge::GRAPH_FAILED;
    }

    gert::Shape* count = context->GetOutputShape(1);
    OP_CHECK_NULL_WITH_CONTEXT(context, count);
    count->SetDimNum(0);
    count->AppendDim(static_cast<int64_t>(context->GetInputShape(0)->GetDimNum()));
    return ge::GRAPH_SUCCESS;
}

// clang-format off
IMPL_OP_INFERSHAPE(Shaped)
    .InferShape(InferShape4Shaped)
    SHAPED_DATA_DEPENDENCIES;
// clang-format on
} // namespace ops
