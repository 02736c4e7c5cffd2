// Part of opgen's support library. Do not edit: `opgen generate` keeps it up to date.
// clang-format off

// Ascend C's vector calls on a given number of lanes, where a lane is one element's place in a buffer. Each call ends
// with a barrier, so that the next may read its result.
#ifndef OPGEN_V1_LANES_H
#define OPGEN_V1_LANES_H

#include <type_traits>

#include "kernel_operator.h"

// By default, some calls take a subnormal number for zero on some NPU architectures. These forms keep it.
#if defined(__NPU_ARCH__) && (__NPU_ARCH__ == 3510)
#define OPGEN_PRECISE(Name, ...) AscendC::Name<float, __VA_ARGS__ PRECISE_##Name>
namespace opgen_v1 {
constexpr AscendC::DivConfig PRECISE_Div = {AscendC::DivAlgo::PRECISION_0ULP_FTZ_FALSE};
constexpr AscendC::ExpConfig PRECISE_Exp = {AscendC::ExpAlgo::PRECISION_1ULP_FTZ_FALSE};
constexpr AscendC::LnConfig PRECISE_Ln = {AscendC::LnAlgo::PRECISION_1ULP_FTZ_FALSE};
constexpr AscendC::SqrtConfig PRECISE_Sqrt = {AscendC::SqrtAlgo::PRECISION_1ULP_FTZ_FALSE};
} // namespace opgen_v1
#else
#define OPGEN_PRECISE(Name, ...) AscendC::Name
#endif

#define OPGEN_CALL(Name, parameters, ...)            \
    template <typename T>                            \
    __aicore__ inline void Name parameters const     \
    {                                                \
        __VA_ARGS__;                                 \
        AscendC::PipeBarrier<PIPE_V>();              \
    }
#define OPGEN_UNARY(Name, ...) OPGEN_CALL(Name, (const Local<T>& to, const Local<T>& a), __VA_ARGS__)
#define OPGEN_BINARY(Name, ...) \
    OPGEN_CALL(Name, (const Local<T>& to, const Local<T>& a, const Local<T>& b), __VA_ARGS__)
#define OPGEN_WITH_SCALAR(Name) \
    OPGEN_CALL(Name, (const Local<T>& to, const Local<T>& a, T b), AscendC::Name(to, a, b, count))
#define OPGEN_WITH_WORK(Name)                                                            \
    OPGEN_CALL(Name, (const Local<T>& to, const Local<T>& a, const Local<uint8_t>& work), \
               AscendC::Name(to, a, work, static_cast<uint32_t>(count)))

namespace opgen_v1 {
using AscendC::CMPMODE;
using AscendC::RoundMode;

template <typename T>
using Local = AscendC::LocalTensor<T>;

// One bit for each lane.
using Mask = Local<uint8_t>;

template <typename Number>
__aicore__ inline Number CeilDivide(Number length, Number piece) { return (length + piece - 1) / piece; }

template <typename Number>
__aicore__ inline Number RoundUpTo(Number length, Number unit) { return CeilDivide(length, unit) * unit; }

template <typename Number>
__aicore__ inline Number Least(Number a, Number b) { return a < b ? a : b; }

template <typename To, typename From>
__aicore__ inline Local<To> As(const Local<From>& tensor) { return tensor.template ReinterpretCast<To>(); }

// Each method is the vector call of that name on the first `count` lanes, and writes its result to `to`.
struct Lanes {
    int32_t count;

    OPGEN_BINARY(Add, AscendC::Add(to, a, b, count))
    OPGEN_BINARY(Sub, AscendC::Sub(to, a, b, count))
    OPGEN_BINARY(Mul, AscendC::Mul(to, a, b, count))
    OPGEN_BINARY(Max, AscendC::Max(to, a, b, count))
    OPGEN_BINARY(Min, AscendC::Min(to, a, b, count))
    OPGEN_BINARY(Div, OPGEN_PRECISE(Div, )(to, a, b, count))
    OPGEN_WITH_SCALAR(Adds)
    OPGEN_WITH_SCALAR(Muls)
    OPGEN_WITH_SCALAR(Maxs)
    OPGEN_WITH_SCALAR(Mins)
    OPGEN_UNARY(Abs, AscendC::Abs(to, a, count))
    OPGEN_UNARY(Exp, OPGEN_PRECISE(Exp, )(to, a, count))
    OPGEN_UNARY(Ln, OPGEN_PRECISE(Ln, )(to, a, count))
    OPGEN_UNARY(Sqrt, OPGEN_PRECISE(Sqrt, )(to, a, count))
    OPGEN_WITH_WORK(Tanh)
    OPGEN_WITH_WORK(Erf)
    OPGEN_WITH_WORK(Sin)
    OPGEN_WITH_WORK(Cos)
    OPGEN_CALL(Power, (const Local<T>& to, const Local<T>& a, const Local<T>& b, const Local<uint8_t>& work),
               AscendC::Power(to, a, b, work, static_cast<uint32_t>(count)))

    OPGEN_CALL(Duplicate, (const Local<T>& to, T value), AscendC::Duplicate(to, value, count))
    OPGEN_CALL(CreateVecIndex, (const Local<T>& to), AscendC::CreateVecIndex(to, static_cast<T>(0), count))
    OPGEN_UNARY(DataCopy, AscendC::DataCopy(Words(to), Words(a), RoundUpTo(WordCount<T>(), 16)))

    // On the bits of any dtype, and on masks.
    OPGEN_BINARY(And, AscendC::And(Words(to), Words(a), Words(b), WordCount<T>()))
    OPGEN_BINARY(MaskAnd, AscendC::And(Words(to), Words(a), Words(b), CeilDivide(count, 16)))
    OPGEN_BINARY(Or, AscendC::Or(Words(to), Words(a), Words(b), WordCount<T>()))
    OPGEN_BINARY(MaskOr, AscendC::Or(Words(to), Words(a), Words(b), CeilDivide(count, 16)))
    OPGEN_UNARY(Not, AscendC::Not(Words(to), Words(a), WordCount<T>()))
    OPGEN_UNARY(MaskNot, AscendC::Not(Words(to), Words(a), CeilDivide(count, 16)))

    // Complex numbers, as pairs of floats.
    OPGEN_BINARY(PairAdd, AscendC::Add(As<float>(to), As<float>(a), As<float>(b), 2 * count))
    OPGEN_BINARY(PairSub, AscendC::Sub(As<float>(to), As<float>(a), As<float>(b), 2 * count))

    OPGEN_CALL(Compare, (const Mask& to, const Local<T>& a, const Local<T>& b, CMPMODE mode),
               AscendC::Compare(to, a, b, mode, WholeVectors<T>()))
    OPGEN_CALL(Compare, (const Mask& to, const Local<T>& a, T b, CMPMODE mode),
               AscendC::CompareScalar(to, a, b, mode, WholeVectors<T>()))
    OPGEN_CALL(Select, (const Local<T>& to, const Mask& mask, const Local<T>& a, const Local<T>& b),
               AscendC::Select(to, mask, a, b, AscendC::SELMODE::VSEL_TENSOR_TENSOR_MODE, count))
    OPGEN_CALL(Select, (const Local<T>& to, const Mask& mask, const Local<T>& a, T b),
               AscendC::Select(to, mask, a, b, AscendC::SELMODE::VSEL_TENSOR_SCALAR_MODE, count))

    template <typename To, typename From>
    __aicore__ inline void Cast(const Local<To>& to, const Local<From>& from, RoundMode mode) const
    {
        AscendC::Cast(to, from, mode, count);
        AscendC::PipeBarrier<PIPE_V>();
    }

private:
    template <typename T>
    __aicore__ inline static Local<uint16_t> Words(const Local<T>& tensor) { return As<uint16_t>(tensor); }

    template <typename T>
    __aicore__ inline int32_t WordCount() const { return CeilDivide(count * static_cast<int32_t>(sizeof(T)), 2); }

    // Compare takes only whole multiples of 256 bytes. Every buffer has room for them.
    template <typename T>
    __aicore__ inline uint32_t WholeVectors() const { return RoundUpTo<uint32_t>(count, 256 / sizeof(T)); }
};
} // namespace opgen_v1

#undef OPGEN_CALL
#undef OPGEN_UNARY
#undef OPGEN_BINARY
#undef OPGEN_WITH_SCALAR
#undef OPGEN_WITH_WORK

#endif // OPGEN_V1_LANES_H
