// The device's number types, and the state of the launch.
#pragma once

#include <cmath>
#include <cstdarg>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <type_traits>

#include "standin/tables.h"

namespace standin {
struct Region {
    uint8_t* start;
    size_t size;
};

struct Launch {
    int64_t block;
    size_t ubSize;
    Region regions[512]; // the tensors in GM
    size_t regionCount;
};

inline Launch launch;

inline void Require(bool holds, const char* format, ...)
{
    if (!holds) {
        va_list args;
        va_start(args, format);
        std::fprintf(stderr, "the kernel failed in block %d: ", static_cast<int>(launch.block));
        std::vfprintf(stderr, format, args);
        std::fputc('\n', stderr);
        va_end(args);
        std::_Exit(1);
    }
}

// The bytes from an address in GM to the end of its tensor.
inline size_t RoomAt(const void* address)
{
    for (size_t i = 0; i < launch.regionCount; ++i) {
        const auto start = reinterpret_cast<uintptr_t>(launch.regions[i].start);
        const size_t offset = reinterpret_cast<uintptr_t>(address) - start;
        if (offset < launch.regions[i].size) {
            return launch.regions[i].size - offset;
        }
    }
    return 0;
}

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

// A 16-bit float with this many bits of fraction. It has no arithmetic, so a kernel must widen it first.
template <int FRACTION>
struct NarrowFloat {
    static constexpr int BIAS = (1 << (14 - FRACTION)) - 1;
    static constexpr int INFINITE = 0x7FFF >> FRACTION << FRACTION;

    // `round` takes a number to a whole one.
    static NarrowFloat From(float value, double (*round)(double))
    {
        const int sign = std::signbit(value) ? 0x8000 : 0;
        if (!std::isfinite(value)) {
            return {static_cast<uint16_t>(sign | INFINITE | (std::isnan(value) ? 1 << (FRACTION - 1) : 0))};
        }
        const int own = value == 0 ? 1 - BIAS : std::ilogb(value);
        const int exponent = own < 1 - BIAS ? 1 - BIAS : own;
        const int steps = static_cast<int>(std::fabs(round(std::ldexp(double{value}, FRACTION - exponent))));
        const int magnitude = ((exponent + BIAS - 1) << FRACTION) + steps;
        return {static_cast<uint16_t>(sign | (magnitude < INFINITE ? magnitude : INFINITE))};
    }

    float Value() const
    {
        const int exponent = (bits & 0x7FFF) >> FRACTION;
        const int steps = (bits & ((1 << FRACTION) - 1)) | (exponent > 0 ? 1 << FRACTION : 0);
        float magnitude = std::ldexp(static_cast<float>(steps), (exponent > 0 ? exponent : 1) - BIAS - FRACTION);
        if ((bits & 0x7FFF) >= INFINITE) {
            magnitude = (bits & 0x7FFF) == INFINITE ? INFINITY : NAN;
        }
        return bits & 0x8000 ? -magnitude : magnitude;
    }

    uint16_t bits;
};

// A dtype that generated kernels only copy.
template <typename Part, int PARTS, int KIND = 0>
struct Opaque {
    Part parts[PARTS];
};
} // namespace standin

using half = standin::NarrowFloat<10>;
using bfloat16_t = standin::NarrowFloat<7>;

#if STANDIN_IS_REGBASE
using complex32 = standin::Opaque<half, 2>;
using complex64 = standin::Opaque<float, 2>;
#define STANDIN_BYTE_FLOAT(T, value) using T = standin::Opaque<uint8_t, 1, value>;
STANDIN_BYTE_FLOATS(STANDIN_BYTE_FLOAT)
#endif
