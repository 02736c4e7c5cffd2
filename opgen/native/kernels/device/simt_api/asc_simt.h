// SIMT (single instruction, multiple threads). Here a vector function runs its threads one after another.
//
// The math functions are C's, except that some take a subnormal number for zero, as Ascend C documents. The chip's `/`
// does so too, which the stand-in cannot copy.
#pragma once

#include <math.h>

#include "standin/device_calls.h"
#include "standin/device_types.h"

static_assert(STANDIN_HAS_SIMT, "this SoC has no SIMT");

#define __simt_vf__
#define __simt_callee__
#define __launch_bounds__(threads)

#define sqrtf standin::Flushing<::sqrtf>
#define expf standin::Flushing<::expf>
#define exp2f standin::Flushing<::exp2f>
#define expm1f standin::Flushing<::expm1f>
#define powf standin::Flushing<::powf>
#define atan2f standin::SimtAtan2

namespace standin {
// What a SIMT kernel may claim of the 256 KiB of UB: 8 KiB are reserved, and the data cache needs at least 32.
constexpr size_t SIMT_MOST_UB = (256 - 8 - 32) * 1024;

inline float SimtAtan2(float y, float x)
{
    const bool areSubnormal = Flushed(y) != y && Flushed(x) != x;
    return areSubnormal ? NAN : std::atan2(Flushed(y), x);
}
} // namespace standin

struct dim3 {
    dim3(uint32_t x, uint32_t y = 1, uint32_t z = 1, STANDIN_SITE) : x(x), y(y), z(z), site(site) {}
    uint32_t x, y, z;
    standin::Site site; // for asc_vf_call, whose parameters leave no room for one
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

inline unsigned int __umulhi(unsigned int x, unsigned int y)
{
    return static_cast<unsigned int>(uint64_t{x} * y >> 32);
}

inline unsigned long long __umul64hi(unsigned long long x, unsigned long long y)
{
    return __extension__ static_cast<unsigned long long>(static_cast<unsigned __int128>(x) * y >> 64);
}

template <auto function, typename... Args>
void asc_vf_call(dim3 threads, Args&&... args)
{
    const unsigned long long count = 1ULL * threads.x * threads.y * threads.z;
    standin::Enter("asc_vf_call", threads.site);
    standin::Require(count >= 1 && count <= 2048, "asc_vf_call is given %llu threads, not 1 to 2048", count);
    standin::Require(standin::UbSize() <= standin::SIMT_MOST_UB, "it leaves the data cache less than 32 KiB of UB");
    blockDim = threads;
    const auto all = [&] {
        for (uint32_t number = 0; number < count; ++number) {
            threadIdx = dim3(number % threads.x, number / threads.x % threads.y, number / threads.x / threads.y);
            function(args...);
        }
    };
    standin::RunThreads([](const void* run) { (*static_cast<decltype(&all)>(run))(); }, &all, threads.site);
}
