// Vector calls, in their forms that take a count. Results follow the tables of edge values in Ascend C's reference, in
// the default mode, which passes infinities and NaN on and lets integers wrap.
#pragma once

#include <limits>

#include "standin/device_dtypes.h"
#include "standin/device_tensors.h"

namespace AscendC {
enum class RoundMode { CAST_NONE, CAST_RINT, CAST_FLOOR, CAST_CEIL, CAST_TRUNC };
enum class CMPMODE { LT, GT, EQ, LE, GE, NE };
enum class SELMODE { VSEL_TENSOR_TENSOR_MODE };
} // namespace AscendC

namespace standin {
using AscendC::LocalTensor;

constexpr size_t SELECT_RESERVE = STANDIN_IS_REGBASE ? 0 : 8192;

// The operands of one call. A source may be the destination itself, where `inPlace`, but never a shifted part of it.
class Operands {
public:
    Operands(const char* call, int64_t count, bool inPlace = true) : call_(call, Site()), inPlace_(inPlace)
    {
        Require(count > 0, "%s is given a count of %d", call, static_cast<int>(count));
    }

    template <typename T>
    T* Write(const LocalTensor<T>& tensor, size_t count)
    {
        length_ = count * sizeof(T);
        start_ = call_.Write(tensor.view, length_);
        return reinterpret_cast<T*>(start_);
    }

    template <typename T>
    const T* Read(const LocalTensor<T>& tensor, size_t count) const
    {
        const uint8_t* start = call_.Read(tensor.view, count * sizeof(T));
        const size_t length = count * sizeof(T);
        const bool isApart = start + length <= start_ || start_ + length_ <= start;
        const bool isSame = start == start_ && length == length_;
        Require(isApart || (isSame && inPlace_), "%s's destination overlaps a source", call_.name);
        return reinterpret_cast<const T*>(start);
    }

private:
    Call call_;
    bool inPlace_;
    uint8_t* start_ = nullptr;
    size_t length_ = 0;
};

template <typename T>
using Wrapping = std::conditional_t<std::is_integral_v<T>, uint64_t, T>;

template <typename T>
T Sum(T a, T b) { return static_cast<T>(Wrapping<T>(a) + Wrapping<T>(b)); }
template <typename T>
T Difference(T a, T b) { return static_cast<T>(Wrapping<T>(a) - Wrapping<T>(b)); }
template <typename T>
T Product(T a, T b) { return static_cast<T>(Wrapping<T>(a) * Wrapping<T>(b)); }
template <typename T>
T Quotient(T a, T b) { return a / b; }
template <typename T>
T Larger(T a, T b) { return a > b || a != a || (a == b && std::signbit(b)) ? a : b; } // +0 is larger than -0
template <typename T>
T Smaller(T a, T b) { return a < b || a != a || (a == b && std::signbit(a)) ? a : b; }
template <typename T>
T Both(T a, T b) { return static_cast<T>(a & b); }
template <typename T>
T Either(T a, T b) { return static_cast<T>(a | b); }
template <typename T>
T Inverse(T a) { return static_cast<T>(~a); }

// Tanh is no instruction, but this formula. Its error is small beside 1, but not beside a result near zero.
inline float TanhByExp(float x)
{
    const float grown = expf(2 * Larger(Smaller(x, 8.8f), -8.8f));
    return (grown - 1) / (grown + 1);
}

template <typename T>
void Map(const char* name, const LocalTensor<T>& dst, const LocalTensor<T>& src, int64_t count, T (*function)(T),
         bool inPlace = true)
{
    RequireDtype<T>(name);
    Operands call(name, count, inPlace);
    T* out = call.Write(dst, count);
    const T* in = call.Read(src, count);
    for (int64_t i = 0; i < count; ++i) {
        out[i] = function(in[i]);
    }
}

// Without `right`, the second operand is `scalar`.
template <typename T>
void Zip(const char* name, const LocalTensor<T>& dst, const LocalTensor<T>& left, const LocalTensor<T>* right, T scalar,
         int64_t count, T (*function)(T, T))
{
    RequireDtype<T>(name);
    Operands call(name, count);
    T* out = call.Write(dst, count);
    const T* a = call.Read(left, count);
    const T* b = right == nullptr ? nullptr : call.Read(*right, count);
    for (int64_t i = 0; i < count; ++i) {
        out[i] = function(a[i], b == nullptr ? scalar : b[i]);
    }
}

inline void HighLevel(const char* name, const LocalTensor<float>& dst, const LocalTensor<float>& src,
                      const LocalTensor<uint8_t>& work, size_t leastRepeats, int64_t count, float (*function)(float))
{
    Operands withWork(name, count, false);
    Require(work.length >= leastRepeats * REPEAT_BYTES, "%s's temporary buffer is too small", name);
    std::memset(withWork.Write(work, work.length), 0xFF, work.length);
    withWork.Read(dst, count);
    withWork.Read(src, count);
    Map(name, dst, src, count, function, false);
}

using Rounding = double (*)(double);

inline Rounding RoundingOf(AscendC::RoundMode mode)
{
    const Rounding roundings[] = {nearbyint, nearbyint, floor, ceil, trunc};
    return roundings[static_cast<int>(mode)];
}

// A float that is out of an integer's range saturates, and NaN gives 0. Rounding a float to a float never gives -0.
template <typename To, typename From>
To Converted(From value, Rounding round)
{
    if constexpr (std::is_class_v<To>) {
        return To::From(static_cast<float>(value), round);
    } else if constexpr (std::is_integral_v<From>) {
        return static_cast<To>(value);
    } else if constexpr (std::is_integral_v<To>) {
        const double whole = std::isnan(value) ? 0 : round(value);
        using Limits = std::numeric_limits<To>;
        return whole <= Limits::min() ? Limits::min() : whole >= Limits::max() ? Limits::max() : static_cast<To>(whole);
    } else {
        return static_cast<To>(round(value) + 0.0);
    }
}
} // namespace standin

#define STANDIN_BINARY(Name, function)                                                                              \
    template <typename T>                                                                                           \
    void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1, const int32_t& count) \
    {                                                                                                               \
        standin::Zip(#Name, dst, src0, &src1, T{}, count, standin::function<T>);                                    \
    }

#define STANDIN_WITH_SCALAR(Name, function)                                                                \
    template <typename T>                                                                                  \
    void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const T& scalar, const int32_t& count) \
    {                                                                                                      \
        standin::Zip<T>(#Name, dst, src, nullptr, scalar, count, standin::function<T>);                    \
    }

#define STANDIN_UNARY(Name, function)                                                     \
    template <typename T>                                                                 \
    void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const int32_t& count) \
    {                                                                                     \
        standin::Map<T>(#Name, dst, src, count, function);                                \
    }

// The algorithms that NPU architecture 3510 offers for a call. Only those named FTZ_FALSE keep subnormal numbers.
#define STANDIN_CONFIG(Name, ...)                                      \
    enum class Name##Algo { INTRINSIC, __VA_ARGS__ };                  \
    struct Name##Config {                                              \
        Name##Algo algo;                                               \
    };                                                                 \
    constexpr Name##Config DEFAULT_##Name = {Name##Algo::INTRINSIC};

#define STANDIN_FLUSHING(Name, function)                                                               \
    STANDIN_CONFIG(Name, PRECISION_1ULP_FTZ_FALSE)                                                     \
    template <typename T, const Name##Config& config = DEFAULT_##Name>                                 \
    void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const int32_t& count)              \
    {                                                                                                  \
        if constexpr (config.algo == Name##Algo::INTRINSIC) {                                          \
            standin::Map<T>(#Name, dst, src, count, standin::Flushing<function, T>);                   \
        } else {                                                                                       \
            standin::Map<T>(#Name, dst, src, count, function);                                         \
        }                                                                                              \
    }

namespace AscendC {
STANDIN_BINARY(Add, Sum)
STANDIN_BINARY(Sub, Difference)
STANDIN_BINARY(Mul, Product)
STANDIN_BINARY(Max, Larger)
STANDIN_BINARY(Min, Smaller)
STANDIN_BINARY(And, Both)
STANDIN_BINARY(Or, Either)
STANDIN_WITH_SCALAR(Adds, Sum)
STANDIN_WITH_SCALAR(Muls, Product)
STANDIN_WITH_SCALAR(Maxs, Larger)
STANDIN_WITH_SCALAR(Mins, Smaller)
STANDIN_UNARY(Abs, fabsf)
STANDIN_UNARY(Not, standin::Inverse<T>)

#if STANDIN_FLUSHES_SUBNORMALS
STANDIN_FLUSHING(Sqrt, sqrtf)
STANDIN_FLUSHING(Exp, expf)
STANDIN_FLUSHING(Ln, logf)
STANDIN_CONFIG(Div, PRECISION_0ULP_FTZ_FALSE)

template <typename T, const DivConfig& config = DEFAULT_Div>
void Div(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1, const int32_t& count)
{
    T (*const flushing)(T, T) = standin::Flushing<standin::Quotient<T>, T, T>;
    const auto function = config.algo == DivAlgo::INTRINSIC ? flushing : &standin::Quotient<T>;
    standin::Zip("Div", dst, src0, &src1, T{}, count, function);
}
#else
STANDIN_UNARY(Sqrt, sqrtf)
STANDIN_UNARY(Exp, expf)
STANDIN_UNARY(Ln, logf)
STANDIN_BINARY(Div, Quotient)
#endif

template <typename T>
void Tanh(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& work, uint32_t count)
{
    standin::HighLevel("Tanh", dst, src, work, 1, count, standin::TanhByExp);
}

template <typename T>
void Erf(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& work, uint32_t count)
{
    standin::HighLevel("Erf", dst, src, work, 3, count, erff);
}

template <typename T>
void Duplicate(const LocalTensor<T>& dst, const T& scalar, const int32_t& count)
{
    standin::RequireDtype<T>("Duplicate");
    T* out = standin::Operands("Duplicate", count).Write(dst, count);
    for (int32_t i = 0; i < count; ++i) {
        out[i] = scalar;
    }
}

template <typename To, typename From>
void Cast(const LocalTensor<To>& dst, const LocalTensor<From>& src, const RoundMode& mode, uint32_t count)
{
    const char* modes[] = {"NONE", "RINT", "FLOOR", "CEIL", "TRUNC"};
    standin::RequireCast<To, From>(modes[static_cast<int>(mode)]);
    standin::Operands call("Cast", count);
    To* out = call.Write(dst, count);
    const From* in = call.Read(src, count);
    const standin::Rounding round = standin::RoundingOf(mode);
    for (uint32_t i = 0; i < count; ++i) {
        if constexpr (!std::is_class_v<From>) {
            out[i] = standin::Converted<To>(in[i], round);
        } else if constexpr (std::is_same_v<To, float>) {
            out[i] = in[i].Value();
        } else {
            out[i] = standin::Converted<To>(in[i].Value(), round);
        }
    }
}

template <typename T>
void Compare(const LocalTensor<uint8_t>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1, CMPMODE mode,
             uint32_t count)
{
    standin::Require(count * sizeof(T) % standin::REPEAT_BYTES == 0, "Compare's length is not a multiple of 256 bytes");
    standin::RequireDtype<T>("Compare");
    standin::Require(STANDIN_IS_REGBASE || !std::is_integral_v<T> || mode == CMPMODE::EQ,
                     "Compare takes integers only with EQ on this SoC");
    standin::Operands call("Compare", count, false);
    uint8_t* out = static_cast<uint8_t*>(std::memset(call.Write(dst, count / 8), 0, count / 8));
    const T* a = call.Read(src0, count);
    const T* b = call.Read(src1, count);
    for (uint32_t i = 0; i < count; ++i) {
        // NPU architecture 2201 departs from IEEE 754: with a NaN on either side, NE is false too.
        const bool differ = STANDIN_IS_REGBASE ? a[i] != b[i] : a[i] < b[i] || a[i] > b[i];
        const bool answers[] = {(a[i] < b[i]), (a[i] > b[i]), a[i] == b[i], a[i] <= b[i], a[i] >= b[i], differ};
        out[i / 8] |= answers[static_cast<int>(mode)] << i % 8;
    }
}

template <typename T>
void Select(const LocalTensor<T>& dst, const LocalTensor<uint8_t>& mask, const LocalTensor<T>& src0,
            const LocalTensor<T>& src1, SELMODE, uint32_t count)
{
    standin::Require(standin::SELECT_RESERVE <= standin::FreeUb().Size(),
                     "Select needs 8 KiB of UB that no buffer takes");
    standin::RequireDtype<T>("Select");
    standin::Operands call("Select", count);
    T* out = call.Write(dst, count);
    const uint8_t* bits = call.Read(mask, (count + 7) / 8);
    const T* a = call.Read(src0, count);
    const T* b = call.Read(src1, count);
    for (uint32_t i = 0; i < count; ++i) {
        out[i] = (bits[i / 8] >> i % 8) & 1 ? a[i] : b[i];
    }
}
} // namespace AscendC
