// Started by opgen from specs/transpose.yaml. This file is yours: opgen will not write it again.

#include "kernel_operator.h"
#include "transpose_tiling_data.h"
#include "transpose_tiling_key.h"

template <uint64_t schMode>
__global__ __aicore__ void transpose(GM_ADDR x, GM_ADDR perm, GM_ADDR y, GM_ADDR workspace, GM_ADDR tiling)
{
    REGISTER_TILING_DEFAULT(TransposeTilingData);
    GET_TILING_DATA_WITH_STRUCT(TransposeTilingData, tilingData, tiling);
    // opgen could not write this kernel: in `transpose(x, order)`, opgen has no loop for `transpose`.
    // TODO: compute the outputs in place of the lines below. The build defines DTYPE_<PORT> as each port's type.
    // The kernel also runs for empty tensors, with a totalNum of 0. Ascend C's calls are in the namespace AscendC.
    AscendC::printf("Transpose has no kernel yet.\n");
    AscendC::printf("Fill in op_kernel/transpose_apt.cpp.\n");
    AscendC::Trap();
}
