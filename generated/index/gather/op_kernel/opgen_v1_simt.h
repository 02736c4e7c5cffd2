// Part of opgen's support library. Do not edit: `opgen generate` keeps it up to date.
// clang-format off

// What every SIMT kernel may need: its share of the work, narrow floats, and places in its inputs. In such a kernel
// (single instruction, multiple threads) each thread computes one element at a time. A *place* is an element's index in
// its flattened tensor.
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
// The most elements whose places have 32 bits. It leaves room for each thread's step past the end.
constexpr int64_t MOST_NARROW = INT32_MAX - THREAD_NUM;

// Runs `Compute(arguments..., begin, end)` on this core's threads, with its share of the outputs' elements.
template <auto Compute, typename Place = int64_t, typename Tiling, typename... Arguments>
__aicore__ inline void Launch(const Tiling& tiling, Arguments... arguments)
{
    const int64_t core = AscendC::GetBlockIdx();
    if (core < tiling.usedCoreNum) {
        const int64_t begin = core * tiling.blockFactor;
        const int64_t length = core == tiling.usedCoreNum - 1 ? tiling.tailBlockFactor : tiling.blockFactor;
        asc_vf_call<Compute>(dim3(THREAD_NUM), arguments..., static_cast<Place>(begin),
                             static_cast<Place>(begin + length));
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

// Divides `place` by the number for which tiling has made the divider: a fraction and a shift, where `1 / divisor` is
// `(1 + fraction) / 2^shift`. The fraction is cut to the bits of a place and rounded up. Its error is then small enough
// for the result to be exact, provided that the divisor fits a `Place` and `place` is not negative.
template <typename Place>
__simt_callee__ __aicore__ inline Place Quotient(Place place, __tiling_data_ptr__ int64_t* divider)
{
    const auto dividend = static_cast<std::make_unsigned_t<Place>>(place);
    const auto fraction = static_cast<uint64_t>(divider[0]);
    const auto shift = static_cast<uint32_t>(divider[1]);
    if constexpr (std::is_same_v<Place, int32_t>) {
        const uint32_t multiplier = static_cast<uint32_t>(fraction >> 32) + 1;
        return static_cast<Place>((dividend + __umulhi(2 * dividend, multiplier)) >> shift);
    } else {
        return static_cast<Place>((dividend + __umul64hi(2 * dividend, fraction + 1)) >> shift);
    }
}

template <typename Place>
__simt_callee__ __aicore__ inline Place Remainder(Place place, int64_t divisor, __tiling_data_ptr__ int64_t* divider)
{
    return place - Quotient(place, divider) * static_cast<Place>(divisor);
}

// Where the element at `place` of a result comes from in an operand. Dims are innermost first, then zeros.
template <typename Place>
__simt_callee__ __aicore__ inline Place BroadcastPlace(Place place, __tiling_data_ptr__ int64_t* result,
    __tiling_data_ptr__ int64_t* dividers, __tiling_data_ptr__ int64_t* operand)
{
    Place offset = 0;
    Place stride = 1;
    for (int32_t axis = 0; axis < MAX_AXES && operand[axis] > 0; ++axis) {
        const auto dim = static_cast<Place>(operand[axis]);
        const Place rest = Quotient(place, dividers + 2 * axis);
        offset += dim == 1 ? 0 : (place - rest * static_cast<Place>(result[axis])) * stride;
        stride *= dim;
        place = rest;
    }
    return offset;
}

// The index counted from the front of an axis of `size`, or -1 where it is outside [-size, size).
template <typename T, typename Size>
__simt_callee__ __aicore__ inline Size Position(T index, Size size)
{
    auto position = static_cast<std::conditional_t<(sizeof(T) > sizeof(Size)), int64_t, Size>>(index);
    if (std::is_signed_v<T> && position < 0) {
        position += size;
    }
    return static_cast<Size>(position >= 0 && position < size ? position : -1);
}
} // namespace opgen_v1

#endif // OPGEN_V1_SIMT_H
