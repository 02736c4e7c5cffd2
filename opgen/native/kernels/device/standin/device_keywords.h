// The device compiler's keywords, and the macros that choose a kind of core. Every core here is a vector core.
#pragma once

#include <cstdint>

#include "standin/tables.h"

#define __global__
#define __aicore__
#define __vector__
#define __gm__
#define __ubuf__
#define __local_mem__
#define __sync_alias__
#define __sync_noalias__
#define __forceinline__ inline
#define __bf16 bfloat16_t
#define GM_ADDR uint8_t*
#define likely(condition) __builtin_expect(!!(condition), 1)
#define unlikely(condition) __builtin_expect(!!(condition), 0)

#if !STANDIN_IS_REGBASE
#define __CCE_AICORE__ 220
#define __DAV_C220_VEC__
#endif

#define KERNEL_TASK_TYPE_DEFAULT(type) static_assert(true)
#define KERNEL_TASK_TYPE(key, type) static_assert(true)
#define ASCEND_IS_AIV constexpr(true)
#define ASCEND_IS_AIC constexpr(false)
#define ASCEND_IS_NOT_AIV ASCEND_IS_AIC
#define ASCEND_IS_NOT_AIC ASCEND_IS_AIV

namespace AscendC {
constexpr int32_t MIX = 0;
constexpr int32_t AIC = 1;
constexpr int32_t AIV = 2;
} // namespace AscendC

constexpr int32_t g_coreType = AscendC::AIV;
