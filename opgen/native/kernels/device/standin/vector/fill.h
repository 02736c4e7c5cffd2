// Calls that fill a tensor: with one value, with a progression, or with copies of another's elements.
#pragma once

#include "standin/vector/operands.h"

namespace standin {
// The source is a tensor or a scalar.
void Assign(const char* name, Site site, const Lanes& lanes, const Operand& dst, const Operand& src);
void Progression(const char* name, Site site, const Lanes& lanes, const Operand& dst, const Operand& first,
                 const Operand& step);
void FillBlocks(Site site, const Operand& dst, View src, size_t repeats);
void Stretch(const char* name, Site site, const Operand& dst, View src, const uint32_t* dstShape, const uint32_t* srcShape,
             int rank, int axis, View work);
} // namespace standin

#define STANDIN_PROGRESSION(Name)                                                                                     \
    template <typename T>                                                                                             \
    void Name(const LocalTensor<T>& dst, standin::Scalar<T> first, standin::Scalar<T> step, int32_t count, STANDIN_SITE) \
    {                                                                                                                 \
        standin::Progression(#Name, site, standin::Counted(count), dst, standin::Operand(&first),                     \
                             standin::Operand(&step));                                                                \
    }

#define STANDIN_BROADCAST(Name)                                                                                       \
    template <typename T, int32_t rank, int32_t axis, bool isReuseSource = false>                                     \
    void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const uint32_t* dstShape, const uint32_t* srcShape, \
              const LocalTensor<uint8_t>& work, STANDIN_SITE)                                                         \
    {                                                                                                                 \
        standin::Stretch(#Name, site, dst, src.view, dstShape, srcShape, rank, axis, work.view);                      \
    }                                                                                                                 \
    template <typename T, int32_t rank, int32_t axis, bool isReuseSource = false>                                     \
    void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const uint32_t* dstShape, const uint32_t* srcShape, \
              STANDIN_SITE)                                                                                           \
    {                                                                                                                 \
        standin::Stretch(#Name, site, dst, src.view, dstShape, srcShape, rank, axis, {});                             \
    }

namespace AscendC {
struct CopyRepeatParams {
    uint16_t dstStride = 1;
    uint16_t srcStride = 1;
    uint16_t dstRepeatSize = 8;
    uint16_t srcRepeatSize = 8;

    CopyRepeatParams() = default;
    CopyRepeatParams(uint16_t dstBlock, uint16_t srcBlock, uint16_t dstRepeat, uint16_t srcRepeat)
        : dstStride(dstBlock), srcStride(srcBlock), dstRepeatSize(dstRepeat), srcRepeatSize(srcRepeat)
    {}
};

struct BrcbRepeatParams {
    uint16_t dstBlkStride = 1;
    uint16_t dstRepStride = 8;

    BrcbRepeatParams() = default;
    BrcbRepeatParams(uint16_t dstBlock, uint16_t dstRepeat) : dstBlkStride(dstBlock), dstRepStride(dstRepeat) {}
};

STANDIN_PROGRESSION(Arange)
STANDIN_PROGRESSION(ArithProgression)
STANDIN_BROADCAST(Broadcast)
STANDIN_BROADCAST(BroadCast)

template <typename T>
void Duplicate(const LocalTensor<T>& dst, standin::Scalar<T> scalar, int32_t count, STANDIN_SITE)
{
    standin::Assign("Duplicate", site, standin::Counted(count), dst, standin::Operand(&scalar));
}

template <typename T, bool isSetMask = true>
void Duplicate(const LocalTensor<T>& dst, standin::Scalar<T> scalar, standin::Mask mask, uint8_t repeats,
               uint16_t blockStride, uint8_t repeatStride, STANDIN_SITE)
{
    standin::Assign("Duplicate", site, {mask, repeats, isSetMask}, {dst, blockStride, repeatStride},
                    standin::Operand(&scalar));
}

template <typename T, bool isSetMask = true>
void Copy(const LocalTensor<T>& dst, const LocalTensor<T>& src, standin::Mask mask, uint8_t repeats,
          const CopyRepeatParams& params, STANDIN_SITE)
{
    standin::Assign("Copy", site, {mask, repeats, isSetMask}, {dst, params.dstStride, params.dstRepeatSize},
                    {src, params.srcStride, params.srcRepeatSize});
}

template <typename T>
void CreateVecIndex(const LocalTensor<T>& dst, standin::Scalar<T> first, uint32_t count, STANDIN_SITE)
{
    const T step = 1;
    standin::Progression("CreateVecIndex", site, standin::Counted(count), dst, standin::Operand(&first),
                         standin::Operand(&step));
}

template <typename T>
void CreateVecIndex(const LocalTensor<T>& dst, standin::Scalar<T> first, standin::Mask mask, uint8_t repeats,
                    uint16_t blockStride, uint8_t repeatStride, STANDIN_SITE)
{
    const T step = 1;
    standin::Progression("CreateVecIndex", site, {mask, repeats, true}, {dst, blockStride, repeatStride},
                         standin::Operand(&first), standin::Operand(&step));
}

// Each repeat takes 8 elements, and fills a block with each.
template <typename T>
void Brcb(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint8_t repeats, const BrcbRepeatParams& params,
          STANDIN_SITE)
{
    standin::FillBlocks(site, STANDIN_STRIDED(dst), src.view, repeats);
}
} // namespace AscendC
