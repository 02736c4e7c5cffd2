// Ejected by opgen from specs/scale.yaml. This file is yours: opgen will not write it again.

#include "kernel_operator.h"
#include "scale_tiling_data.h"
#include "scale_tiling_key.h"
#include "arch22/scale_vector.h"

template <uint64_t schMode>
__global__ __aicore__ void scale(GM_ADDR x, GM_ADDR y, GM_ADDR workspace, GM_ADDR tiling)
{
    REGISTER_TILING_DEFAULT(ScaleTilingData);
    GET_TILING_DATA_WITH_STRUCT(ScaleTilingData, tilingData, tiling);
    KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_AIV_ONLY);
    opgen_v1::NsScale::RunVector(x, y, tilingData);
}
