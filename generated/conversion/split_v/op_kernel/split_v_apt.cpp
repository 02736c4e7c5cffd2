// Started by opgen from specs/split_v.yaml. This file is yours: opgen will not write it again.

#include "kernel_operator.h"
#include "split_v_tiling_data.h"
#include "split_v_tiling_key.h"

template <uint64_t schMode>
__global__ __aicore__ void split_v(GM_ADDR x, GM_ADDR size_splits, GM_ADDR split_dim, GM_ADDR y, GM_ADDR workspace,
                                   GM_ADDR tiling)
{
    REGISTER_TILING_DEFAULT(SplitVTilingData);
    GET_TILING_DATA_WITH_STRUCT(SplitVTilingData, tilingData, tiling);
    // opgen could not write this kernel: the output `y` is dynamic.
    // TODO: compute the outputs in place of the lines below. The build defines DTYPE_<PORT> as each port's type.
    // The kernel also runs for empty tensors, with a totalNum of 0. Ascend C's calls are in the namespace AscendC.
    AscendC::printf("SplitV has no kernel yet.\n");
    AscendC::printf("Fill in op_kernel/split_v_apt.cpp.\n");
    AscendC::Trap();
}
