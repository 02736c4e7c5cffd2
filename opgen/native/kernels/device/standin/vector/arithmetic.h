// Arithmetic and logic on each element: of one tensor, of two, or of a tensor and a scalar.
#pragma once

#include "standin/vector/operands.h"

namespace standin {
// FLUSHING takes subnormal numbers for zero, as NPU architecture 3510 does in some calls unless it is told to keep them.
// ROUNDING is a right shift that rounds to the nearest.
enum class Variant { PLAIN, FLUSHING, ROUNDING };

void Arithmetic(const char* name, Site site, const Lanes& lanes, const Operand& dst, const Operand& left,
                const Operand& right = {}, Variant variant = Variant::PLAIN);
} // namespace standin

// `Source` is T, or U where the sources may be narrower than the destination. The arguments after it are the template's
// parameters.
#define STANDIN_BINARY_COUNTED(Name, variant, Source, ...)                                                       \
    template <__VA_ARGS__>                                                                                       \
    void Name(const LocalTensor<T>& dst, const LocalTensor<Source>& src0, const LocalTensor<Source>& src1,       \
              int32_t count, STANDIN_SITE)                                                                       \
    {                                                                                                            \
        standin::Arithmetic(#Name, site, standin::Counted(count), dst, src0, src1, variant);                     \
    }

#define STANDIN_BINARY_MASKED(Name, variant, Source, ...)                                                        \
    template <__VA_ARGS__, bool isSetMask = true>                                                                \
    void Name(const LocalTensor<T>& dst, const LocalTensor<Source>& src0, const LocalTensor<Source>& src1,       \
              standin::Mask mask, uint8_t repeats, const BinaryRepeatParams& params, STANDIN_SITE)               \
    {                                                                                                            \
        standin::Arithmetic(#Name, site, {mask, repeats, isSetMask}, STANDIN_STRIDED(dst), STANDIN_STRIDED(src0), \
                            STANDIN_STRIDED(src1), variant);                                                     \
    }

#define STANDIN_UNARY_COUNTED(Name, variant, ...)                                                  \
    template <__VA_ARGS__>                                                                         \
    void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, int32_t count, STANDIN_SITE)   \
    {                                                                                              \
        standin::Arithmetic(#Name, site, standin::Counted(count), dst, src, {}, variant);          \
    }

#define STANDIN_UNARY_MASKED(Name, variant)                                                                          \
    template <typename T, bool isSetMask = true>                                                                     \
    void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, standin::Mask mask, uint8_t repeats,             \
              const UnaryRepeatParams& params, STANDIN_SITE)                                                         \
    {                                                                                                                \
        standin::Arithmetic(#Name, site, {mask, repeats, isSetMask}, STANDIN_STRIDED(dst), STANDIN_STRIDED(src), {}, \
                            variant);                                                                                \
    }

#define STANDIN_WITH_SCALAR(Name, Source, ...)                                                                     \
    template <__VA_ARGS__, bool isSetMask = true>                                                                  \
    void Name(const LocalTensor<T>& dst, const LocalTensor<Source>& src, standin::Scalar<Source> scalar,           \
              int32_t count, STANDIN_SITE)                                                                         \
    {                                                                                                              \
        standin::Arithmetic(#Name, site, standin::Counted(count, isSetMask), dst, src, standin::Operand(&scalar)); \
    }                                                                                                              \
    template <__VA_ARGS__, bool isSetMask = true>                                                                  \
    void Name(const LocalTensor<T>& dst, const LocalTensor<Source>& src, standin::Scalar<Source> scalar,           \
              standin::Mask mask, uint8_t repeats, const UnaryRepeatParams& params, STANDIN_SITE)                  \
    {                                                                                                              \
        standin::Arithmetic(#Name, site, {mask, repeats, isSetMask}, STANDIN_STRIDED(dst), STANDIN_STRIDED(src),   \
                            standin::Operand(&scalar));                                                            \
    }

#define STANDIN_BINARY(Name)                                             \
    STANDIN_BINARY_COUNTED(Name, standin::Variant::PLAIN, T, typename T) \
    STANDIN_BINARY_MASKED(Name, standin::Variant::PLAIN, T, typename T)

#define STANDIN_UNARY(Name)                                          \
    STANDIN_UNARY_COUNTED(Name, standin::Variant::PLAIN, typename T) \
    STANDIN_UNARY_MASKED(Name, standin::Variant::PLAIN)

// The algorithms that NPU architecture 3510 offers for a call. Only the one named FTZ_FALSE keeps subnormal numbers.
#define STANDIN_CONFIG(Name, exact)              \
    enum class Name##Algo { INTRINSIC, exact };  \
    struct Name##Config {                        \
        Name##Algo algo;                         \
    };                                           \
    constexpr Name##Config DEFAULT_##Name = {Name##Algo::INTRINSIC};

#define STANDIN_CONFIGURED(Name) (config.algo == Name##Algo::INTRINSIC ? standin::Variant::FLUSHING : standin::Variant::PLAIN)

#define STANDIN_FLUSHING(Name)                                                                                     \
    STANDIN_CONFIG(Name, PRECISION_1ULP_FTZ_FALSE)                                                                 \
    STANDIN_UNARY_COUNTED(Name, STANDIN_CONFIGURED(Name), typename T, const Name##Config& config = DEFAULT_##Name) \
    STANDIN_UNARY_MASKED(Name, standin::Variant::FLUSHING)

namespace AscendC {
STANDIN_UNARY(Abs)
STANDIN_UNARY(Relu)
STANDIN_UNARY(Reciprocal)
STANDIN_UNARY(Rsqrt)
STANDIN_UNARY(Not)

STANDIN_BINARY(Add)
STANDIN_BINARY(Sub)
STANDIN_BINARY(Mul)
STANDIN_BINARY(Max)
STANDIN_BINARY(Min)
STANDIN_BINARY(And)
STANDIN_BINARY(Or)
STANDIN_BINARY(AddRelu)
STANDIN_BINARY(SubRelu)
STANDIN_BINARY(FusedMulAdd)
STANDIN_BINARY(MulAddRelu)
STANDIN_BINARY(FusedMulAddRelu)
STANDIN_BINARY_COUNTED(MulAddDst, standin::Variant::PLAIN, U, typename T, typename U)
STANDIN_BINARY_MASKED(MulAddDst, standin::Variant::PLAIN, U, typename T, typename U)

STANDIN_WITH_SCALAR(Adds, T, typename T)
STANDIN_WITH_SCALAR(Muls, T, typename T)
STANDIN_WITH_SCALAR(Maxs, T, typename T)
STANDIN_WITH_SCALAR(Mins, T, typename T)
STANDIN_WITH_SCALAR(LeakyRelu, T, typename T)
STANDIN_WITH_SCALAR(ShiftLeft, T, typename T)
STANDIN_WITH_SCALAR(ShiftRight, T, typename T)
STANDIN_WITH_SCALAR(Axpy, U, typename T, typename U)

template <typename T, bool isSetMask = true>
void ShiftRight(const LocalTensor<T>& dst, const LocalTensor<T>& src, standin::Scalar<T> scalar, standin::Mask mask,
                uint8_t repeats, const UnaryRepeatParams& params, bool rounds, STANDIN_SITE)
{
    const auto variant = rounds && std::is_signed_v<T> ? standin::Variant::ROUNDING : standin::Variant::PLAIN;
    standin::Arithmetic("ShiftRight", site, {mask, repeats, isSetMask}, STANDIN_STRIDED(dst), STANDIN_STRIDED(src),
                        standin::Operand(&scalar), variant);
}

#if STANDIN_FLUSHES_SUBNORMALS
STANDIN_FLUSHING(Sqrt)
STANDIN_FLUSHING(Exp)
STANDIN_FLUSHING(Ln)
STANDIN_CONFIG(Div, PRECISION_0ULP_FTZ_FALSE)
STANDIN_BINARY_COUNTED(Div, STANDIN_CONFIGURED(Div), T, typename T, const DivConfig& config = DEFAULT_Div)
template <typename T, bool isSetMask = true, const DivConfig& config = DEFAULT_Div>
void Div(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1, standin::Mask mask,
         uint8_t repeats, const BinaryRepeatParams& params, STANDIN_SITE)
{
    standin::Arithmetic("Div", site, {mask, repeats, isSetMask}, STANDIN_STRIDED(dst), STANDIN_STRIDED(src0),
                        STANDIN_STRIDED(src1), STANDIN_CONFIGURED(Div));
}
#else
STANDIN_UNARY(Sqrt)
STANDIN_UNARY(Exp)
STANDIN_UNARY(Ln)
STANDIN_BINARY(Div)
#endif
} // namespace AscendC
