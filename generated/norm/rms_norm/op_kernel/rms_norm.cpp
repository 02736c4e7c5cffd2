// Started by opgen from specs/rms_norm.yaml. This file is yours: opgen will not write it again.

#include "kernel_operator.h"
#include "rms_norm_tiling_data.h"
#include "rms_norm_tiling_key.h"

template <uint64_t schMode>
__global__ __aicore__ void rms_norm(GM_ADDR x, GM_ADDR gamma, GM_ADDR y, GM_ADDR rstd, GM_ADDR workspace,
                                    GM_ADDR tiling)
{
    REGISTER_TILING_DEFAULT(RmsNormTilingData);
    GET_TILING_DATA_WITH_STRUCT(RmsNormTilingData, tilingData, tiling);
    // opgen could not write this kernel: `mean` is not element-wise.
    // TODO: compute the outputs in place of the lines below. The build defines DTYPE_<PORT> as each port's type.
    AscendC::printf("RmsNorm has no kernel yet.\n");
    AscendC::printf("Fill in op_kernel/rms_norm.cpp.\n");
    AscendC::Trap();
}
