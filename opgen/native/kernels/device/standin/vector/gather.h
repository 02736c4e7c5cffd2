// Calls that pick elements: by their offsets, or by a pattern of bits.
#pragma once

#include "standin/vector/operands.h"

namespace AscendC {
struct GatherMaskParams {
    uint8_t src0BlockStride = 1;
    uint16_t repeatTimes = 0;
    uint16_t src0RepeatStride = 8;
    uint8_t src1RepeatStride = 8;

    GatherMaskParams() = default;
    GatherMaskParams(uint8_t src0Block, uint16_t repeats, uint16_t src0Repeat, uint8_t src1Repeat)
        : src0BlockStride(src0Block), repeatTimes(repeats), src0RepeatStride(src0Repeat), src1RepeatStride(src1Repeat)
    {}
};
} // namespace AscendC

namespace standin {
void GatherAt(Site site, const Lanes& lanes, const Operand& dst, View src, const Operand& offsets);

// The pattern is a tensor of bits, or a scalar that numbers a fixed one. Gives how many elements it kept.
uint64_t GatherWhere(Site site, const Operand& dst, View src, const Operand& pattern, bool isCounted, size_t count,
                     const AscendC::GatherMaskParams& params);
} // namespace standin

namespace AscendC {
// Offsets count bytes.
template <typename T>
void Gather(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint32_t>& offsets, uint32_t base,
            uint32_t count, STANDIN_SITE)
{
    standin::GatherAt(site, standin::Counted(count), dst, src.view + base, offsets);
}

template <typename T>
void Gather(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint32_t>& offsets, uint32_t base,
            standin::Mask mask, uint8_t repeats, uint16_t repeatStride, STANDIN_SITE)
{
    standin::GatherAt(site, {mask, repeats, true}, {dst, 1, repeatStride}, src.view + base, offsets);
}

template <typename T, typename U>
void GatherMask(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<U>& pattern, bool isCounted,
                uint32_t count, const GatherMaskParams& params, uint64_t& kept, STANDIN_SITE)
{
    kept = standin::GatherWhere(site, dst, src.view, pattern, isCounted, count, params);
}

template <typename T>
void GatherMask(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint8_t pattern, bool isCounted, uint32_t count,
                const GatherMaskParams& params, uint64_t& kept, STANDIN_SITE)
{
    kept = standin::GatherWhere(site, dst, src.view, standin::Operand(&pattern), isCounted, count, params);
}
} // namespace AscendC
