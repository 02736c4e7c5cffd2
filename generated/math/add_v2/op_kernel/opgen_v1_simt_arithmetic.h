// Part of opgen's support library. Do not edit: `opgen generate` keeps it up to date.
// clang-format off

// NumPy's arithmetic for SIMT kernels, where C++'s own differs from it or is missing.
#ifndef OPGEN_V1_SIMT_ARITHMETIC_H
#define OPGEN_V1_SIMT_ARITHMETIC_H

#include "opgen_v1_simt.h"

namespace opgen_v1 {
// Integers wrap, but signed overflow is undefined in C++. So they are computed as this type, which is never promoted.
template <typename T>
using Unsigned = std::conditional_t<sizeof(T) == sizeof(uint64_t), uint64_t, uint32_t>;

template <typename T>
__simt_callee__ __aicore__ inline T WrapAdd(T a, T b)
{
    return static_cast<T>(static_cast<Unsigned<T>>(a) + static_cast<Unsigned<T>>(b));
}

template <typename T>
__simt_callee__ __aicore__ inline T WrapSubtract(T a, T b)
{
    return static_cast<T>(static_cast<Unsigned<T>>(a) - static_cast<Unsigned<T>>(b));
}

template <typename T>
__simt_callee__ __aicore__ inline T WrapMultiply(T a, T b)
{
    return static_cast<T>(static_cast<Unsigned<T>>(a) * static_cast<Unsigned<T>>(b));
}

template <typename T>
__simt_callee__ __aicore__ inline T WrapNegate(T a)
{
    return static_cast<T>(0U - static_cast<Unsigned<T>>(a));
}

template <typename T>
__simt_callee__ __aicore__ inline T WrapAbs(T a)
{
    return a < 0 ? WrapNegate(a) : a;
}

// A negative exponent, which NumPy refuses, gives 1.
template <typename T>
__simt_callee__ __aicore__ inline T WrapPower(T base, T exponent)
{
    T result = 1;
    for (; exponent > 0; exponent /= 2) {
        result = exponent % 2 == 0 ? result : WrapMultiply(result, base);
        base = WrapMultiply(base, base);
    }
    return result;
}

template <typename T>
__simt_callee__ __aicore__ inline T ShiftLeft(T a, T count)
{
    return static_cast<T>(static_cast<uint64_t>(count) < sizeof(T) * 8 ? static_cast<Unsigned<T>>(a) << count : 0);
}

template <typename T>
__simt_callee__ __aicore__ inline T ShiftRight(T a, T count)
{
    if (static_cast<uint64_t>(count) < sizeof(T) * 8) {
        return static_cast<T>(a >> count);
    }
    return static_cast<T>(a < static_cast<T>(0) ? -1 : 0);
}

// Division by zero gives zero, as in NumPy. The lowest integer divided by -1 would overflow.
template <typename T>
__simt_callee__ __aicore__ inline T TruncatedRemainder(T a, T b)
{
    return static_cast<T>(b == 0 || (std::is_signed_v<T> && b == static_cast<T>(-1)) ? 0 : a % b);
}

// Has the sign of the divisor.
template <typename T>
__simt_callee__ __aicore__ inline T Remainder(T a, T b)
{
    const T rest = TruncatedRemainder(a, b);
    return static_cast<T>(rest != 0 && (rest > 0) != (b > 0) ? rest + b : rest);
}

// Division by zero gives zero, as in NumPy. The lowest integer divided by -1 wraps.
template <typename T>
__simt_callee__ __aicore__ inline T FloorDivide(T a, T b)
{
    if (b == 0) {
        return 0;
    }
    if (std::is_signed_v<T> && b == static_cast<T>(-1)) {
        return WrapNegate(a);
    }
    return static_cast<T>(a % b != 0 && (a > 0) != (b > 0) ? a / b - 1 : a / b);
}

// Has the sign of the divisor.
template <typename T>
__simt_callee__ __aicore__ inline T FloatRemainder(T a, T b)
{
    const T rest = fmodf(a, b);
    if (rest == 0) {
        return copysignf(rest, b);
    }
    return (rest < 0) != (b < 0) ? rest + b : rest;
}

// Goes through the exact remainder, because a / b may already have been rounded up to a whole number.
template <typename T>
__simt_callee__ __aicore__ inline T FloatFloorDivide(T a, T b)
{
    if (b == 0) {
        return a / b;
    }
    const T rest = fmodf(a, b);
    const T quotient = (a - rest) / b - (rest != 0 && (rest < 0) != (b < 0) ? 1 : 0);
    const T below = floorf(quotient);
    return quotient - below > 0.5f ? below + 1 : below;
}

// A NaN in either operand wins, as in NumPy.
template <typename T>
__simt_callee__ __aicore__ inline T Maximum(T a, T b)
{
    return a > b || a != a ? a : b;
}

// A NaN in either operand wins, as in NumPy.
template <typename T>
__simt_callee__ __aicore__ inline T Minimum(T a, T b)
{
    return a < b || a != a ? a : b;
}

// Rounds toward zero and then wraps. Converting NaN or a huge number is undefined in C++, so those give zero.
template <typename T, typename From>
__simt_callee__ __aicore__ inline T Truncate(From value)
{
    constexpr float limit = 9223372036854775808.0f;
    if (value >= limit && value < 2 * limit) {
        return static_cast<T>(static_cast<uint64_t>(value));
    }
    return static_cast<T>(value >= -limit && value < limit ? static_cast<int64_t>(value) : 0);
}

__simt_callee__ __aicore__ inline float2 ComplexAdd(float2 a, float2 b)
{
    return make_float2(a.x + b.x, a.y + b.y);
}

__simt_callee__ __aicore__ inline float2 ComplexSubtract(float2 a, float2 b)
{
    return make_float2(a.x - b.x, a.y - b.y);
}

__simt_callee__ __aicore__ inline float2 ComplexMultiply(float2 a, float2 b)
{
    return make_float2(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);
}

__simt_callee__ __aicore__ inline float2 ComplexNegate(float2 a)
{
    return make_float2(-a.x, -a.y);
}
} // namespace opgen_v1

#endif // OPGEN_V1_SIMT_ARITHMETIC_H
