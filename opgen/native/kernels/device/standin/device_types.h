// The device's number types.
#pragma once

#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <type_traits>

#include "standin/device_calls.h"
#include "standin/tables.h"

namespace standin {
// A subnormal number becomes a zero of its sign.
inline float Flushed(float value)
{
    return std::fpclassify(value) == FP_SUBNORMAL ? std::copysign(0.0f, value) : value;
}

// A function as the single instructions of NPU architecture 3510 compute it, which know no subnormal numbers.
template <auto function, typename... Operands>
float Flushing(Operands... operands)
{
    return Flushed(function(Flushed(operands)...));
}

// A 16-bit float with this many bits of fraction. Any number converts to the nearest one, and it computes as a float.
template <int FRACTION>
struct NarrowFloat {
    static constexpr int BIAS = (1 << (14 - FRACTION)) - 1;
    static constexpr int INFINITE = 0x7FFF >> FRACTION << FRACTION;

    NarrowFloat() = default;

    template <typename Number, typename = std::enable_if_t<std::is_convertible_v<Number, double>>>
    constexpr NarrowFloat(Number value) : bits(Nearest(static_cast<double>(value)))
    {
    }

    static constexpr NarrowFloat FromBits(uint16_t bits)
    {
        return __builtin_bit_cast(NarrowFloat, bits);
    }

    constexpr float Value() const
    {
        const uint32_t sign = uint32_t{bits & 0x8000u} << 16;
        const uint32_t magnitude = uint32_t{bits & 0x7FFFu} << (23 - FRACTION);
        if ((bits & INFINITE) == INFINITE) {
            return __builtin_bit_cast(float, sign | magnitude | 0x7F800000u);
        }
        // Read as a float, the bits have a float's bias. This power of two corrects that, for subnormal numbers too.
        constexpr float scale = __builtin_bit_cast(float, uint32_t{254 - BIAS} << 23);
        return __builtin_bit_cast(float, sign | magnitude) * scale;
    }

    constexpr operator float() const { return Value(); }
    constexpr NarrowFloat operator-() const { return FromBits(bits ^ 0x8000); }
    constexpr NarrowFloat& operator+=(float other) { return *this = Value() + other; }
    constexpr NarrowFloat& operator-=(float other) { return *this = Value() - other; }
    constexpr NarrowFloat& operator*=(float other) { return *this = Value() * other; }
    constexpr NarrowFloat& operator/=(float other) { return *this = Value() / other; }

    uint16_t bits;

private:
    // A tie goes to the even neighbour.
    static constexpr uint16_t Nearest(double value)
    {
        const auto wide = __builtin_bit_cast(uint64_t, value);
        const auto sign = static_cast<uint16_t>(wide >> 48 & 0x8000);
        const int exponent = static_cast<int>(wide >> 52 & 0x7FF) - 1023 + BIAS;
        const int dropped = 52 - FRACTION + (exponent < 1 ? 1 - exponent : 0);
        if (value != value || dropped > 53) {
            return value != value ? sign | INFINITE | 1 << (FRACTION - 1) : sign;
        }
        constexpr uint64_t one = 1;
        const uint64_t digits = (wide & ((one << 52) - 1)) | one << 52;
        const uint64_t steps = (digits + (one << (dropped - 1)) - 1 + (digits >> dropped & 1)) >> dropped;
        const uint64_t magnitude = (exponent < 1 ? 0 : static_cast<uint64_t>(exponent - 1) << FRACTION) + steps;
        return static_cast<uint16_t>(sign | (magnitude < INFINITE ? magnitude : INFINITE));
    }
};

// A dtype that generated kernels only copy. KIND makes distinct types of dtypes that have the same parts.
template <typename Part, int PARTS, int KIND = 0>
struct Opaque {
    Part parts[PARTS];
};
} // namespace standin

using half = standin::NarrowFloat<10>;
using bfloat16_t = standin::NarrowFloat<7>;
using float16_t = half;
using float32_t = float;

namespace AscendC {
// Two of these share a byte, so only tensors hold them.
struct int4b_t {};
} // namespace AscendC
using AscendC::int4b_t;

namespace standin {
template <typename T>
constexpr int64_t BITS = std::is_same_v<T, AscendC::int4b_t> ? 4 : 8 * sizeof(T);
} // namespace standin

#if STANDIN_IS_REGBASE
using complex32 = standin::Opaque<half, 2>;
using complex64 = standin::Opaque<float, 2>;
#define STANDIN_BYTE_FLOAT(T, value) using T = standin::Opaque<uint8_t, 1, value>;
STANDIN_BYTE_FLOATS(STANDIN_BYTE_FLOAT)
#endif
