// Part of opgen's support library. Do not edit: `opgen generate` keeps it up to date.
// clang-format off

// What a Host CPU computation may need: narrow floats, places in its inputs, and NumPy's arithmetic.
#ifndef OPGEN_V1_HOST_ELEMENTS_H
#define OPGEN_V1_HOST_ELEMENTS_H

#include <algorithm>
#include <cmath>
#include <complex>
#include <cstdint>
#include <cstring>
#include <type_traits>
#include <vector>

namespace opgen_v1 {
namespace {
// Narrow floats are held as their bits. They are computed as float, and rounded once: to nearest, ties to even.
struct Float16 {
    uint16_t bits;
};

struct BFloat16 {
    uint16_t bits;
};

// Arithmetic on elements has its own namespace. Some functions of rules have the same names, and fail on an overflow
// where these wrap around.
namespace element {
template <typename To, typename From>
To BitCast(From value)
{
    To result;
    std::memcpy(&result, &value, sizeof(result));
    return result;
}

template <typename T>
float Widen(T value)
{
    if constexpr (std::is_same_v<T, BFloat16>) {
        return BitCast<float>(static_cast<uint32_t>(value.bits) << 16);
    } else if constexpr (std::is_same_v<T, Float16>) {
        const uint32_t sign = (value.bits & 0x8000U) << 16;
        const uint32_t magnitude = (value.bits & 0x7FFFU) << 13;
        if (magnitude >= 0x0F800000U) {
            return BitCast<float>(sign | magnitude | 0x7F800000U);
        }
        // Multiplying changes the exponent's bias, and is exact for subnormals too.
        return BitCast<float>(sign | magnitude) * 0x1p112f;
    } else {
        return value;
    }
}

// Drops the lowest `count` bits, rounding to nearest with ties to even.
inline uint32_t DropBits(uint32_t bits, uint32_t count)
{
    return (bits + (1U << (count - 1)) - 1 + ((bits >> count) & 1U)) >> count;
}

template <typename T>
T Narrow(float value)
{
    if constexpr (std::is_same_v<T, BFloat16>) {
        const uint32_t bits = BitCast<uint32_t>(value);
        return {static_cast<uint16_t>(std::isnan(value) ? (bits >> 16) | 0x40U : DropBits(bits, 16))};
    } else if constexpr (std::is_same_v<T, Float16>) {
        const float magnitude = std::fabs(value);
        uint32_t bits = std::isnan(value) ? 0x7E00U : 0x7C00U;
        if (magnitude < 0x1p-14f) {
            // Next to 0.5, a float's last place is that of a subnormal float16, so this addition does the rounding.
            bits = BitCast<uint32_t>(magnitude + 0.5f) - BitCast<uint32_t>(0.5f);
        } else if (magnitude < 65520.0f) {
            bits = DropBits(BitCast<uint32_t>(magnitude) - (112U << 23), 13);
        }
        return {static_cast<uint16_t>(std::signbit(value) ? bits | 0x8000U : bits)};
    } else {
        return value;
    }
}

// Where the element at `place` of a result comes from in an operand that is broadcast to it.
inline int64_t BroadcastPlace(int64_t place, const std::vector<int64_t>& result, const std::vector<int64_t>& operand)
{
    int64_t offset = 0;
    int64_t stride = 1;
    for (size_t back = 1; back <= operand.size() && place > 0; ++back) {
        const int64_t dim = result[result.size() - back];
        const int64_t own = operand[operand.size() - back];
        offset += own == 1 ? 0 : place % dim * stride;
        stride *= own;
        place /= dim;
    }
    return offset;
}

// A stretch of the result over which a broadcast operand either moves on with it or stands still, so that places are
// worked out once per run and not once per element.
struct Run {
    Run(const std::vector<int64_t>& resultDims, const std::vector<int64_t>& operandDims)
        : result(resultDims), operand(operandDims)
    {
        for (size_t back = 1; back <= result.size(); ++back) {
            const int64_t dim = result[result.size() - back];
            const int64_t moves = back <= operand.size() && operand[operand.size() - back] != 1 ? 1 : 0;
            if (dim != 1 && length > 1 && moves != step) {
                break;
            }
            step = dim == 1 ? step : moves;
            length *= dim;
        }
    }

    void Seek(int64_t start) { base = BroadcastPlace(start, result, operand) - start * step; }
    int64_t At(int64_t place) const { return base + place * step; }

    const std::vector<int64_t>& result;
    const std::vector<int64_t>& operand;
    int64_t length = 1;
    int64_t step = 0;
    int64_t base = 0;
};

// The index counted from the front of an axis of `size`, or -1 where it is outside [-size, size).
template <typename T, typename Size>
inline Size Position(T index, Size size)
{
    auto position = static_cast<std::conditional_t<(sizeof(T) > sizeof(Size)), int64_t, Size>>(index);
    if (std::is_signed_v<T> && position < 0) {
        position += size;
    }
    return static_cast<Size>(position >= 0 && position < size ? position : -1);
}

// Integers wrap, but signed overflow is undefined in C++. So they are computed as this type, which is never promoted.
template <typename T>
using Unsigned = std::conditional_t<sizeof(T) == sizeof(uint64_t), uint64_t, uint32_t>;

template <typename T>
inline T WrapAdd(T a, T b)
{
    return static_cast<T>(static_cast<Unsigned<T>>(a) + static_cast<Unsigned<T>>(b));
}

template <typename T>
inline T WrapSubtract(T a, T b)
{
    return static_cast<T>(static_cast<Unsigned<T>>(a) - static_cast<Unsigned<T>>(b));
}

template <typename T>
inline T WrapMultiply(T a, T b)
{
    return static_cast<T>(static_cast<Unsigned<T>>(a) * static_cast<Unsigned<T>>(b));
}

template <typename T>
inline T WrapNegate(T a)
{
    return static_cast<T>(0U - static_cast<Unsigned<T>>(a));
}

template <typename T>
inline T WrapAbs(T a)
{
    return a < 0 ? WrapNegate(a) : a;
}

// A negative exponent, which NumPy refuses, gives 1.
template <typename T>
inline T WrapPower(T base, T exponent)
{
    T result = 1;
    for (; exponent > 0; exponent /= 2) {
        result = exponent % 2 == 0 ? result : WrapMultiply(result, base);
        base = WrapMultiply(base, base);
    }
    return result;
}

template <typename T>
inline T ShiftLeft(T a, T count)
{
    return static_cast<T>(static_cast<uint64_t>(count) < sizeof(T) * 8 ? static_cast<Unsigned<T>>(a) << count : 0);
}

template <typename T>
inline T ShiftRight(T a, T count)
{
    if (static_cast<uint64_t>(count) < sizeof(T) * 8) {
        return static_cast<T>(a >> count);
    }
    return static_cast<T>(a < static_cast<T>(0) ? -1 : 0);
}

// Division by zero gives zero, as in NumPy. The lowest integer divided by -1 would overflow.
template <typename T>
inline T TruncatedRemainder(T a, T b)
{
    return static_cast<T>(b == 0 || (std::is_signed_v<T> && b == static_cast<T>(-1)) ? 0 : a % b);
}

// Has the sign of the divisor.
template <typename T>
inline T Remainder(T a, T b)
{
    const T rest = TruncatedRemainder(a, b);
    return static_cast<T>(rest != 0 && (rest > 0) != (b > 0) ? rest + b : rest);
}

// Division by zero gives zero, as in NumPy. The lowest integer divided by -1 wraps.
template <typename T>
inline T FloorDivide(T a, T b)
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
inline T FloatRemainder(T a, T b)
{
    const T rest = std::fmod(a, b);
    if (rest == 0) {
        return std::copysign(rest, b);
    }
    return (rest < 0) != (b < 0) ? rest + b : rest;
}

// Goes through the exact remainder, because a / b may already have been rounded up to a whole number.
template <typename T>
inline T FloatFloorDivide(T a, T b)
{
    if (b == 0) {
        return a / b;
    }
    const T rest = std::fmod(a, b);
    const T quotient = (a - rest) / b - (rest != 0 && (rest < 0) != (b < 0) ? 1 : 0);
    const T below = std::floor(quotient);
    return quotient - below > 0.5f ? below + 1 : below;
}

// A NaN in either operand wins, as in NumPy.
template <typename T>
inline T Maximum(T a, T b)
{
    return a > b || a != a ? a : b;
}

// A NaN in either operand wins, as in NumPy.
template <typename T>
inline T Minimum(T a, T b)
{
    return a < b || a != a ? a : b;
}

// Rounds toward zero and then wraps. Converting NaN or a huge number is undefined in C++, so those give zero.
template <typename T, typename From>
inline T Truncate(From value)
{
    constexpr float limit = 9223372036854775808.0f;
    if (value >= limit && value < 2 * limit) {
        return static_cast<T>(static_cast<uint64_t>(value));
    }
    return static_cast<T>(value >= -limit && value < limit ? static_cast<int64_t>(value) : 0);
}
} // namespace element
} // namespace
} // namespace opgen_v1

#endif // OPGEN_V1_HOST_ELEMENTS_H
