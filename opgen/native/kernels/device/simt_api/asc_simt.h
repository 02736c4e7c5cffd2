// SIMT: a call of a vector function runs its threads one after another. Its math functions are C's.
#pragma once

#include <math.h>

#include "standin/device_types.h"

static_assert(__NPU_ARCH__ == 3510, "this SoC has no SIMT");

#define __simt_vf__
#define __simt_callee__
#define __launch_bounds__(threads)

struct dim3 {
    explicit dim3(uint32_t count) : x(count) {}
    uint32_t x;
};

inline dim3 threadIdx(0);
inline dim3 blockDim(0);

struct alignas(8) float2 {
    float x;
    float y;
};

inline float2 make_float2(float x, float y)
{
    return {x, y};
}

template <auto function, typename... Args>
void asc_vf_call(dim3 threads, Args&&... args)
{
    standin::Require(threads.x >= 1 && threads.x <= 2048, "asc_vf_call is given %u threads, not 1 to 2048", threads.x);
    blockDim = threads;
    for (threadIdx.x = 0; threadIdx.x < threads.x; ++threadIdx.x) {
        function(args...);
    }
}
