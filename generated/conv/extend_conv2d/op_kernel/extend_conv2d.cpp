// Started by opgen from specs/extend_conv2d.yaml. This file is yours: opgen will not write it again.

#include "kernel_operator.h"
#include "extend_conv2d_tiling_data.h"
#include "extend_conv2d_tiling_key.h"

template <uint64_t schMode>
__global__ __aicore__ void extend_conv2d(GM_ADDR x, GM_ADDR filter, GM_ADDR bias, GM_ADDR offset_w, GM_ADDR scale0,
                                         GM_ADDR relu_weight0, GM_ADDR clip_value0, GM_ADDR scale1,
                                         GM_ADDR relu_weight1, GM_ADDR clip_value1, GM_ADDR y0, GM_ADDR y1,
                                         GM_ADDR workspace, GM_ADDR tiling)
{
    REGISTER_TILING_DEFAULT(ExtendConv2DTilingData);
    GET_TILING_DATA_WITH_STRUCT(ExtendConv2DTilingData, tilingData, tiling);
    // opgen could not write this kernel: `y0` has no `value`.
    // TODO: compute the outputs in place of the lines below. The build defines DTYPE_<PORT> as each port's type.
    // The kernel also runs for empty tensors, with a totalNum of 0. Ascend C's calls are in the namespace AscendC.
    AscendC::printf("ExtendConv2D has no kernel yet.\n");
    AscendC::printf("Fill in op_kernel/extend_conv2d.cpp.\n");
    AscendC::Trap();
}
