// Part of opgen's support library. Do not edit: `opgen generate` keeps it up to date.
// clang-format off

// What the scalar unit computes, one lane at a time, where the SoC has no vector call for it.
#ifndef OPGEN_V1_SCALARS_H
#define OPGEN_V1_SCALARS_H

#include "opgen_v1_events.h"
#include "opgen_v1_lanes.h"

namespace opgen_v1 {
// Integers wrap, but signed overflow is undefined in C++. So they are computed as this type, which is never promoted.
template <typename T>
using Unsigned = std::conditional_t<sizeof(T) == sizeof(uint64_t), uint64_t, uint32_t>;

template <typename T>
__aicore__ inline T WrapAdd(T a, T b)
{
    return static_cast<T>(static_cast<Unsigned<T>>(a) + static_cast<Unsigned<T>>(b));
}

template <typename T>
__aicore__ inline T WrapSubtract(T a, T b)
{
    return static_cast<T>(static_cast<Unsigned<T>>(a) - static_cast<Unsigned<T>>(b));
}

template <typename T>
__aicore__ inline T WrapMultiply(T a, T b)
{
    return static_cast<T>(static_cast<Unsigned<T>>(a) * static_cast<Unsigned<T>>(b));
}

template <typename T>
__aicore__ inline T WrapNegate(T a)
{
    return static_cast<T>(0U - static_cast<Unsigned<T>>(a));
}

template <typename T>
__aicore__ inline T WrapAbs(T a)
{
    return a < 0 ? WrapNegate(a) : a;
}

// A negative exponent, which NumPy refuses, gives 1.
template <typename T>
__aicore__ inline T WrapPower(T base, T exponent)
{
    T result = 1;
    for (; exponent > 0; exponent /= 2) {
        result = exponent % 2 == 0 ? result : WrapMultiply(result, base);
        base = WrapMultiply(base, base);
    }
    return result;
}

template <typename T>
__aicore__ inline T ShiftLeft(T a, T count)
{
    return static_cast<T>(static_cast<uint64_t>(count) < sizeof(T) * 8 ? static_cast<Unsigned<T>>(a) << count : 0);
}

template <typename T>
__aicore__ inline T ShiftRight(T a, T count)
{
    if (static_cast<uint64_t>(count) < sizeof(T) * 8) {
        return static_cast<T>(a >> count);
    }
    return static_cast<T>(a < static_cast<T>(0) ? -1 : 0);
}

// Division by zero gives zero, as in NumPy. The lowest integer divided by -1 would overflow.
template <typename T>
__aicore__ inline T TruncatedRemainder(T a, T b)
{
    return static_cast<T>(b == 0 || (std::is_signed_v<T> && b == static_cast<T>(-1)) ? 0 : a % b);
}

// Has the sign of the divisor.
template <typename T>
__aicore__ inline T Remainder(T a, T b)
{
    const T rest = TruncatedRemainder(a, b);
    return static_cast<T>(rest != 0 && (rest > 0) != (b > 0) ? rest + b : rest);
}

// Division by zero gives zero, as in NumPy. The lowest integer divided by -1 wraps.
template <typename T>
__aicore__ inline T FloorDivide(T a, T b)
{
    if (b == 0) {
        return 0;
    }
    if (std::is_signed_v<T> && b == static_cast<T>(-1)) {
        return WrapNegate(a);
    }
    return static_cast<T>(a % b != 0 && (a > 0) != (b > 0) ? a / b - 1 : a / b);
}

// A NaN in either operand wins, as in NumPy.
template <typename T>
__aicore__ inline T Maximum(T a, T b)
{
    return a > b || a != a ? a : b;
}

// A NaN in either operand wins, as in NumPy.
template <typename T>
__aicore__ inline T Minimum(T a, T b)
{
    return a < b || a != a ? a : b;
}

// Gives each lane in turn to a loop, between the vector calls before it and those after it.
class EachLane {
public:
    __aicore__ inline explicit EachLane(Lanes lanes) : count_(lanes.count) { Await<HardEvent::V_S>(); }

    __aicore__ inline bool Next()
    {
        if (++lane_ == count_) {
            Await<HardEvent::S_V>();
        }
        return lane_ < count_;
    }

    template <typename T>
    __aicore__ inline T Get(const Local<T>& tensor) const { return tensor.GetValue(lane_); }

    template <typename T, typename Value>
    __aicore__ inline void Set(const Local<T>& tensor, Value value) const
    {
        tensor.SetValue(lane_, static_cast<T>(value));
    }

    __aicore__ inline bool GetBit(const Mask& mask) const { return (mask.GetValue(lane_ / 8) >> lane_ % 8 & 1) != 0; }

    // A byte is written once its last lane is known, so a mask may be computed from itself.
    __aicore__ inline void SetBit(const Mask& mask, bool bit)
    {
        bits_ = static_cast<uint8_t>((lane_ % 8 == 0 ? 0 : bits_) | (bit ? 1 : 0) << lane_ % 8);
        if (lane_ % 8 == 7 || lane_ + 1 == count_) {
            mask.SetValue(lane_ / 8, bits_);
        }
    }

private:
    const int32_t count_;
    int32_t lane_ = -1;
    uint8_t bits_ = 0;
};
} // namespace opgen_v1

#endif // OPGEN_V1_SCALARS_H
