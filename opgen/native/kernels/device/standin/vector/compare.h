// Comparisons, which give one bit for each element, and Select, which chooses by such bits.
#pragma once

#include "standin/vector/operands.h"

namespace AscendC {
enum class CMPMODE : uint8_t { LT, GT, EQ, LE, GE, NE };
enum class SELMODE : uint8_t { VSEL_CMPMASK_SPR, VSEL_TENSOR_SCALAR_MODE, VSEL_TENSOR_TENSOR_MODE };
} // namespace AscendC

namespace standin {
void CompareEach(const char* name, Site site, const Lanes& lanes, View bits, const Operand& left, const Operand& right,
                 AscendC::CMPMODE mode);
void SelectEach(Site site, const Lanes& lanes, const Operand& dst, View bits, const Operand& ifSet, const Operand& ifClear,
                AscendC::SELMODE mode);
} // namespace standin

#define STANDIN_COMPARE_WITH_SCALAR(Name)                                                                              \
    template <typename T, typename U>                                                                                  \
    void Name(const LocalTensor<U>& dst, const LocalTensor<T>& src, standin::Scalar<T> scalar, CMPMODE mode,           \
              uint32_t count, STANDIN_SITE)                                                                            \
    {                                                                                                                  \
        standin::CompareEach(#Name, site, standin::Counted(count), dst.view, src, standin::Operand(&scalar), mode);    \
    }                                                                                                                  \
    template <typename T, typename U, bool isSetMask = true>                                                           \
    void Name(const LocalTensor<U>& dst, const LocalTensor<T>& src, standin::Scalar<T> scalar, CMPMODE mode,           \
              standin::Mask mask, uint8_t repeats, const UnaryRepeatParams& params, STANDIN_SITE)                      \
    {                                                                                                                  \
        standin::CompareEach(#Name, site, {mask, repeats, isSetMask}, dst.view, STANDIN_STRIDED(src),                  \
                             standin::Operand(&scalar), mode);                                                         \
    }

namespace AscendC {
STANDIN_COMPARE_WITH_SCALAR(Compares)
STANDIN_COMPARE_WITH_SCALAR(CompareScalar)

template <typename T, typename U>
void Compare(const LocalTensor<U>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1, CMPMODE mode,
             uint32_t count, STANDIN_SITE)
{
    standin::CompareEach("Compare", site, standin::Counted(count), dst.view, src0, src1, mode);
}

template <typename T, typename U, bool isSetMask = true>
void Compare(const LocalTensor<U>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1, CMPMODE mode,
             standin::Mask mask, uint8_t repeats, const BinaryRepeatParams& params, STANDIN_SITE)
{
    standin::CompareEach("Compare", site, {mask, repeats, isSetMask}, dst.view, STANDIN_STRIDED(src0),
                         STANDIN_STRIDED(src1), mode);
}

template <typename T, typename U>
void Select(const LocalTensor<T>& dst, const LocalTensor<U>& bits, const LocalTensor<T>& src0, const LocalTensor<T>& src1,
            SELMODE mode, uint32_t count, STANDIN_SITE)
{
    standin::SelectEach(site, standin::Counted(count), dst, bits.view, src0, src1, mode);
}

template <typename T, typename U>
void Select(const LocalTensor<T>& dst, const LocalTensor<U>& bits, const LocalTensor<T>& src0, standin::Scalar<T> scalar,
            SELMODE mode, uint32_t count, STANDIN_SITE)
{
    standin::SelectEach(site, standin::Counted(count), dst, bits.view, src0, standin::Operand(&scalar), mode);
}

template <typename T, typename U, bool isSetMask = true>
void Select(const LocalTensor<T>& dst, const LocalTensor<U>& bits, const LocalTensor<T>& src0, const LocalTensor<T>& src1,
            SELMODE mode, standin::Mask mask, uint8_t repeats, const BinaryRepeatParams& params, STANDIN_SITE)
{
    standin::SelectEach(site, {mask, repeats, isSetMask}, STANDIN_STRIDED(dst), bits.view, STANDIN_STRIDED(src0),
                        STANDIN_STRIDED(src1), mode);
}

template <typename T, typename U, bool isSetMask = true>
void Select(const LocalTensor<T>& dst, const LocalTensor<U>& bits, const LocalTensor<T>& src0, standin::Scalar<T> scalar,
            SELMODE mode, standin::Mask mask, uint8_t repeats, const BinaryRepeatParams& params, STANDIN_SITE)
{
    standin::SelectEach(site, {mask, repeats, isSetMask}, STANDIN_STRIDED(dst), bits.view, STANDIN_STRIDED(src0),
                        standin::Operand(&scalar), mode);
}
} // namespace AscendC
