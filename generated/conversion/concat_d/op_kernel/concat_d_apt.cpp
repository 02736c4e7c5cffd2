// Started by opgen from specs/concat_d.yaml. This file is yours: opgen will not write it again.

#include "kernel_operator.h"
#include "concat_d_tiling_data.h"
#include "concat_d_tiling_key.h"

template <uint64_t schMode>
__global__ __aicore__ void concat_d(GM_ADDR x, GM_ADDR y, GM_ADDR workspace, GM_ADDR tiling)
{
    REGISTER_TILING_DEFAULT(ConcatDTilingData);
    GET_TILING_DATA_WITH_STRUCT(ConcatDTilingData, tilingData, tiling);
    // opgen could not write this kernel: in `concatenate(tuple(reshape(x[i], shapes[i]) for i in range(len(x))), a)`,
    // the number of tensors is known only in a call.
    // TODO: compute the outputs in place of the lines below. The build defines DTYPE_<PORT> as each port's type.
    // The kernel also runs for empty tensors, with a totalNum of 0. Ascend C's calls are in the namespace AscendC.
    AscendC::printf("ConcatD has no kernel yet.\n");
    AscendC::printf("Fill in op_kernel/concat_d_apt.cpp.\n");
    AscendC::Trap();
}
