// Started by opgen from specs/cast.yaml. This file is yours: opgen will not write it again.

#include "kernel_operator.h"
#include "cast_tiling_data.h"
#include "cast_tiling_key.h"

template <uint64_t schMode>
__global__ __aicore__ void cast(GM_ADDR x, GM_ADDR y, GM_ADDR workspace, GM_ADDR tiling)
{
    REGISTER_TILING_DEFAULT(CastTilingData);
    GET_TILING_DATA_WITH_STRUCT(CastTilingData, tilingData, tiling);
    // opgen could not write this kernel: no vector kernel, as hifloat8 can be copied, but not computed; no SIMT
    // kernel, as hifloat8 can be copied, but not computed.
    // TODO: compute the outputs in place of the lines below. The build defines DTYPE_<PORT> as each port's type.
    // The kernel also runs for empty tensors, with a totalNum of 0. Ascend C's calls are in the namespace AscendC.
    AscendC::printf("Cast has no kernel yet.\n");
    AscendC::printf("Fill in op_kernel/cast_apt.cpp.\n");
    AscendC::Trap();
}
