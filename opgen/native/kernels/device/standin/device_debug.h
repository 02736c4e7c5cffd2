// Printing and assertions.
#pragma once

#include <cstdio>

#include "standin/device_calls.h"

// A build for the chip drops the arguments of these three, so kernels get away with names there that do not exist.
#define ASSERT(...)
#define ASCENDC_ASSERT(...)
#define KERNEL_LOG(...)

#define ascendc_assert(condition, ...) standin::Assert(static_cast<bool>(condition), #condition)

namespace standin {
inline void Assert(bool holds, const char* condition, STANDIN_SITE)
{
    if (!holds) {
        Enter("ascendc_assert", site);
        Fail(Fault::LIMIT, "the assertion `%s` failed", condition);
    }
}
} // namespace standin

namespace AscendC {
// The C library's own, so that `using namespace AscendC` leaves the name with one meaning.
using ::printf;

template <typename... Args>
void PRINTF(const char* format, Args... args)
{
    printf(format, args..., 0);
}

// It reads the tensor unchecked, so that looking at a kernel changes none of its faults.
template <typename Tensor>
void DumpTensor(const Tensor& tensor, uint32_t label, uint32_t count)
{
    const auto* elements = reinterpret_cast<const typename Tensor::PrimType*>(tensor.GetPhyAddr());
    printf("DumpTensor %u:", label);
    for (uint32_t i = 0; i < count; ++i) {
        printf(" %.9g", static_cast<double>(elements[i]));
    }
    printf("\n");
}

inline void Trap(STANDIN_SITE)
{
    standin::Enter("Trap", site);
    standin::Fail(standin::Fault::LIMIT, "it called Trap");
}
} // namespace AscendC
