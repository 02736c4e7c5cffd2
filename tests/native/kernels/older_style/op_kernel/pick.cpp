// Keeps the elements of a list of tensors that reach a floor, and counts the others onto `dropped`.
#include "kernel_operator.h"
#include "kernel_operator_list_tensor_intf.h"

#if ORIG_DTYPE_XS == DT_INT32
using Element = int32_t;
#else
using Element = DTYPE_XS;
#endif

extern "C" __global__ __aicore__ void pick(GM_ADDR xs, GM_ADDR bias, GM_ADDR y, GM_ADDR dropped, GM_ADDR shapes,
                                           GM_ADDR workspace, GM_ADDR tiling)
{
    using namespace AscendC;
    GET_TILING_DATA(data, tiling);
    GlobalTensor<Element> x, kept;
    GlobalTensor<int32_t> others;
    GlobalTensor<uint64_t> shape;
    kept.SetGlobalBuffer(reinterpret_cast<__gm__ Element*>(y));
    others.SetGlobalBuffer(reinterpret_cast<__gm__ int32_t*>(dropped));
    shape.SetGlobalBuffer(reinterpret_cast<__gm__ uint64_t*>(shapes));
    Element added = 0;
    if constexpr (TILING_KEY_IS(101)) {
        x.SetGlobalBuffer(reinterpret_cast<__gm__ Element*>(bias));
        added = x.GetValue(0);
    }
    uint64_t length = 0;
    for (uint32_t tensor = 0; tensor < data.lengths.count; ++tensor) {
        x.SetGlobalBuffer(ListTensorDesc(xs).GetDataPtr<Element>(tensor));
        for (int32_t i = 0; i < data.lengths.each[tensor]; ++i) {
            const Element value = x.GetValue(i);
            if (data.isStrict ? value > data.floor : value >= data.floor) {
                kept.SetValue(length++, value + added);
            } else {
                others.SetValue(0, others.GetValue(0) + 1);
            }
        }
    }
    shape.SetValue(0, 0x80000000 | 1);
    shape.SetValue(1, length);
}

#ifndef ASCENDC_CPU_DEBUG
void launch_pick(void* stream, uint8_t** arguments)
{
    pick<<<1, nullptr, stream>>>(arguments[0], arguments[1], arguments[2], arguments[3], arguments[4], arguments[5],
                                 arguments[6]);
}
#endif
