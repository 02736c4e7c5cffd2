// Lets an example launch a kernel directly, with <<<>>>. CANN's kernel build would define these macros, set the
// workspace and copy the tiling data. A direct launch does none of that, so it is done here.
#ifndef OPGEN_V1_EXAMPLE_KERNEL_H
#define OPGEN_V1_EXAMPLE_KERNEL_H

#include "kernel_operator.h"

#ifndef GET_TILING_DATA_PTR_WITH_STRUCT
#define __tiling_data_ptr__ __gm__ const
#define GET_TILING_DATA_PTR_WITH_STRUCT(Struct, name, address) \
    __tiling_data_ptr__ Struct* name = reinterpret_cast<__tiling_data_ptr__ Struct*>(address)
#endif

#ifdef __NPU_ARCH__
namespace opgen_v1 {
template <typename Data>
__aicore__ inline void EnterDirectly(GM_ADDR workspace, GM_ADDR tiling, Data& data)
{
    // GetUserWorkspace ignores its argument, and counts from this address.
    AscendC::SetSysWorkspaceForce(workspace);
    for (uint32_t i = 0; i < sizeof(Data); ++i) {
        reinterpret_cast<uint8_t*>(&data)[i] = tiling[i];
    }
}
} // namespace opgen_v1
#endif

#endif // OPGEN_V1_EXAMPLE_KERNEL_H
