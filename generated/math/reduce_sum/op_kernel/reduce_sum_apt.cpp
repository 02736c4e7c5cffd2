// Started by opgen from specs/reduce_sum.yaml. This file is yours: opgen will not write it again.

#include "kernel_operator.h"
#include "reduce_sum_tiling_data.h"
#include "reduce_sum_tiling_key.h"

template <uint64_t schMode>
__global__ __aicore__ void reduce_sum(GM_ADDR x, GM_ADDR axes, GM_ADDR y, GM_ADDR workspace, GM_ADDR tiling)
{
    REGISTER_TILING_DEFAULT(ReduceSumTilingData);
    GET_TILING_DATA_WITH_STRUCT(ReduceSumTilingData, tilingData, tiling);
    // opgen could not write this kernel: `sum` is not element-wise.
    // TODO: compute the outputs in place of the lines below. The build defines DTYPE_<PORT> as each port's type.
    AscendC::printf("ReduceSum has no kernel yet.\n");
    AscendC::printf("Fill in op_kernel/reduce_sum_apt.cpp.\n");
    AscendC::Trap();
}
