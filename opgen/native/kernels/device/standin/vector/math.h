// The high-level functions of each element. Ascend C builds them from instructions, in a temporary buffer that is either
// a parameter or the part of UB that no buffer has taken. Without a count, they take the whole source.
#pragma once

#include "standin/vector/operands.h"

namespace standin {
void MathFunction(const char* name, Site site, const Operand& dst, const Operand& left, const Operand& right, View work,
                  size_t count);
} // namespace standin

// The four forms of a function. `parameters` and `operands` are lists in brackets, and `whole` gives the default count.
#define STANDIN_UNBRACKETED(...) __VA_ARGS__
#define STANDIN_MATH_FORM(Name, parameters, operands, work, count, ...)                          \
    template <typename T, bool isReuseSource = false, bool isFast = false>                       \
    void Name(const LocalTensor<T>& dst, STANDIN_UNBRACKETED parameters, __VA_ARGS__)            \
    {                                                                                            \
        standin::MathFunction(#Name, site, dst, STANDIN_UNBRACKETED operands, work, count);      \
    }

#define STANDIN_MATH_FORMS(Name, parameters, operands, whole)                                                         \
    STANDIN_MATH_FORM(Name, parameters, operands, work.view, count, const LocalTensor<uint8_t>& work, uint32_t count, \
                      STANDIN_SITE)                                                                                   \
    STANDIN_MATH_FORM(Name, parameters, operands, work.view, whole.GetSize(), const LocalTensor<uint8_t>& work,       \
                      STANDIN_SITE)                                                                                   \
    STANDIN_MATH_FORM(Name, parameters, operands, standin::FreeUb(), count, uint32_t count, STANDIN_SITE)             \
    STANDIN_MATH_FORM(Name, parameters, operands, standin::FreeUb(), whole.GetSize(), STANDIN_SITE)

#define STANDIN_MATH(Name) STANDIN_MATH_FORMS(Name, (const LocalTensor<T>& src), (src, {}), src)
#define STANDIN_MATH_OF_TWO(Name) \
    STANDIN_MATH_FORMS(Name, (const LocalTensor<T>& src0, const LocalTensor<T>& src1), (src0, src1), src0)

#define STANDIN_CLAMP(Name)                                                                                          \
    STANDIN_MATH_FORM(Name, (const LocalTensor<T>& src), (src, standin::Operand(&bound)), work.view, count,          \
                      const LocalTensor<uint8_t>& work, standin::Scalar<T> bound, uint32_t count, STANDIN_SITE)      \
    STANDIN_MATH_FORM(Name, (const LocalTensor<T>& src), (src, standin::Operand(&bound)), standin::FreeUb(), count,  \
                      standin::Scalar<T> bound, uint32_t count, STANDIN_SITE)

namespace AscendC {
STANDIN_MATH(Tanh)
STANDIN_MATH(Erf)
STANDIN_MATH(Erfc)
STANDIN_MATH(Sigmoid)
STANDIN_MATH(Silu)
STANDIN_MATH(Gelu)
STANDIN_MATH(Sin)
STANDIN_MATH(Cos)
STANDIN_MATH(Tan)
STANDIN_MATH(Asin)
STANDIN_MATH(Acos)
STANDIN_MATH(Atan)
STANDIN_MATH(Sinh)
STANDIN_MATH(Cosh)
STANDIN_MATH(Asinh)
STANDIN_MATH(Acosh)
STANDIN_MATH(Atanh)
STANDIN_MATH(Log)
STANDIN_MATH(Log2)
STANDIN_MATH(Log10)
STANDIN_MATH(Floor)
STANDIN_MATH(Ceil)
STANDIN_MATH(Round)
STANDIN_MATH(Trunc)
STANDIN_MATH(Frac)
STANDIN_MATH(Sign)
STANDIN_MATH_OF_TWO(Fmod)
STANDIN_MATH_OF_TWO(Xor)
STANDIN_MATH_OF_TWO(Power)
STANDIN_MATH_FORMS(Power, (const LocalTensor<T>& src, standin::Scalar<T> exponent), (src, standin::Operand(&exponent)), src)
STANDIN_MATH_FORMS(Power, (standin::Scalar<T> base, const LocalTensor<T>& src), (standin::Operand(&base), src), src)

// The high-level Exp differs from the instruction by its number of Taylor terms, which makes it no less exact.
template <typename T, uint8_t terms, bool isReuseSource = false>
void Exp(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& work, uint32_t count,
         STANDIN_SITE)
{
    standin::MathFunction("Exp", site, dst, src, {}, work.view, count);
}

template <typename T, uint8_t terms, bool isReuseSource = false>
void Exp(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t count, STANDIN_SITE)
{
    standin::MathFunction("Exp", site, dst, src, {}, standin::FreeUb(), count);
}

STANDIN_CLAMP(ClampMax)
STANDIN_CLAMP(ClampMin)
STANDIN_MATH_FORM(Swish, (const LocalTensor<T>& src), (src, standin::Operand(&beta)), {}, count, uint32_t count,
                  standin::Scalar<T> beta, STANDIN_SITE)
} // namespace AscendC
