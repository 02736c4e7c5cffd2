// Part of opgen's support library. Do not edit: `opgen generate` keeps it up to date.
// clang-format off

// What every SIMT kernel may need: its share of the work, narrow floats, and places in its inputs.
#ifndef OPGEN_V1_SIMT_H
#define OPGEN_V1_SIMT_H

#include <type_traits>

#include "kernel_operator.h"
#include "simt_api/asc_bf16.h"
#include "simt_api/asc_fp16.h"
#include "simt_api/asc_simt.h"

namespace opgen_v1 {
// The most threads that leave each one 64 registers, which 64-bit places need.
constexpr uint32_t THREAD_NUM = 512;
// The length of a shape in the tiling data.
constexpr int32_t MAX_AXES = 8;

// Runs `Compute(arguments..., begin, end)` on this core's threads, with its share of the outputs' elements.
template <auto Compute, typename Tiling, typename... Arguments>
__aicore__ inline void Launch(const Tiling& tiling, Arguments... arguments)
{
    const int64_t core = AscendC::GetBlockIdx();
    if (core < tiling.usedCoreNum) {
        const int64_t begin = core * tiling.blockFactor;
        const int64_t length = core == tiling.usedCoreNum - 1 ? tiling.tailBlockFactor : tiling.blockFactor;
        asc_vf_call<Compute>(dim3(THREAD_NUM), arguments..., begin, begin + length);
    }
}

template <typename T>
__simt_callee__ __aicore__ inline float Widen(T value)
{
    if constexpr (std::is_same_v<T, half>) {
        return __half2float(value);
    } else if constexpr (std::is_same_v<T, bfloat16_t>) {
        return __bfloat162float(value);
    } else {
        return value;
    }
}

// Rounds to nearest, ties to even.
template <typename T>
__simt_callee__ __aicore__ inline T Narrow(float value)
{
    if constexpr (std::is_same_v<T, half>) {
        return __float2half_rn(value);
    } else if constexpr (std::is_same_v<T, bfloat16_t>) {
        return __float2bfloat16_rn(value);
    } else {
        return value;
    }
}

// Where the element at `place` of a result comes from in an operand. Dims are innermost first, then zeros.
__simt_callee__ __aicore__ inline int64_t BroadcastPlace(
    int64_t place, __tiling_data_ptr__ int64_t* result, __tiling_data_ptr__ int64_t* operand)
{
    int64_t offset = 0;
    int64_t stride = 1;
    for (int32_t axis = 0; axis < MAX_AXES && operand[axis] > 0; ++axis) {
        const int64_t rest = place / result[axis];
        offset += operand[axis] == 1 ? 0 : (place - rest * result[axis]) * stride;
        stride *= operand[axis];
        place = rest;
    }
    return offset;
}

// The index counted from the front of an axis of `size`, or -1 where it is outside [-size, size).
template <typename T>
__simt_callee__ __aicore__ inline int64_t Position(T index, int64_t size)
{
    int64_t position = static_cast<int64_t>(index);
    if (std::is_signed_v<T> && position < 0) {
        position += size;
    }
    return position >= 0 && position < size ? position : -1;
}
} // namespace opgen_v1

#endif // OPGEN_V1_SIMT_H
