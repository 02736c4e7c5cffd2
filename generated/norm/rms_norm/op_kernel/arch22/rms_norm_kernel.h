// Started by opgen from specs/rms_norm.yaml. This file is yours: opgen will not write it again.

#ifndef RMS_NORM_KERNEL_H_
#define RMS_NORM_KERNEL_H_

#include "kernel_operator.h"
#include "../rms_norm_tiling_data.h"

namespace NsRmsNorm {

__aicore__ inline void Run(GM_ADDR x, GM_ADDR gamma, GM_ADDR y, GM_ADDR rstd, GM_ADDR workspace,
                           const RmsNormTilingData& tiling)
{
    // opgen could not write this kernel: opgen knows the Ascend C calls of ascend910_93, ascend910b, ascend950, but
    // not those of ascend310p; opgen knows the Ascend C calls of ascend910_93, ascend910b, ascend950, but not those of
    // ascend910; opgen knows the Ascend C calls of ascend910_93, ascend910b, ascend950, but not those of kirinx90;
    // opgen knows the Ascend C calls of ascend910_93, ascend910b, ascend950, but not those of kirin9030.
    // TODO: compute the outputs in place of the lines below. The build defines DTYPE_<PORT> as each port's type.
    // The kernel also runs for empty tensors, with a totalNum of 0. Ascend C's calls are in the namespace AscendC.
    AscendC::printf("RmsNorm has no kernel yet.\n");
    AscendC::printf("Fill in rms_norm_kernel.h.\n");
    AscendC::Trap();
}

} // namespace NsRmsNorm

#endif // RMS_NORM_KERNEL_H_
