// Outputs of an aclnn function whose shapes the kernel decides.
//
// The kernel writes into the caller's own tensor, and reports its shape in a further one. The second phase waits for
// the stream, and opbase then gives the caller's tensor that shape.
#ifndef OPGEN_V1_ACLNN_RESIZED_H
#define OPGEN_V1_ACLNN_RESIZED_H

#include "opdev/tensor_view_utils.h"

#include "opgen_v1_aclnn.h"

namespace opgen_v1 {
namespace {
// Refuses a strided output. A copy into it would have to be planned in the first phase, before its shape is known.
inline void ExpectContiguous(AclnnCall& call, const char* name, const aclTensor* output)
{
    if (output != nullptr && !op::IsContiguous(output)) {
        call.Refuse({Blame::VALUES, name, "strided", "an output whose shape the kernel decides must be contiguous"});
    }
}

// Gives an output its view's shape as its storage shape. Tiling reads the latter, which PyTorch leaves flat.
inline void StoreAsViewed(const aclTensor* output)
{
    output->SetStorageShape(output->GetViewShape());
    output->SetOriginalShape(output->GetViewShape());
}

// The tensor in which the kernel reports `count` shapes. Each takes nine integers: its rank, and room for eight dims.
inline aclTensor* AllocateShapes(int64_t count, aclOpExecutor* executor)
{
    op::Shape shape;
    shape.AppendDim(9 * count);
    return executor->AllocTensor(shape, ge::DT_INT64, ge::FORMAT_ND);
}
} // namespace
} // namespace opgen_v1

#endif // OPGEN_V1_ACLNN_RESIZED_H
